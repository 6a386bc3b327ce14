"""The talk's examples as graphons. A block model is a `StepGraphon`."""

import numpy as np
from numpy.typing import ArrayLike

from matchability.errors import InputError
from matchability.graphons.graphon import FunctionGraphon, Graphon, StepGraphon, finite_array


def constant(value: float = 1.0) -> StepGraphon:
    """Return the limit of Erdős-Rényi graphs.

    >>> constant(0.5).mean
    0.5
    """
    return StepGraphon([[value]])


def power_law(exponent: float) -> FunctionGraphon:
    """Return (1 − β)² (xy)^−β, of mean 1. Degrees have the tail Pr(d ≥ k d̄) ~ k^(−1/β).

    It is unbounded, and square-integrable for β < ½.

    >>> round(power_law(0.25).l2_norm, 4)
    1.125
    """
    if not 0 <= exponent < 1:
        raise InputError(f"the exponent must be at least 0 and below 1, not {exponent}")

    def factor(x: np.ndarray) -> np.ndarray:
        return (1 - exponent) * np.maximum(x, 1e-100) ** -exponent

    return FunctionGraphon(lambda x, y: factor(x) * factor(y), bound=factor)


def expected_degrees(degrees: ArrayLike) -> FunctionGraphon:
    """Return the graphon that is dᵢ dⱼ / Σd on equal intervals (Chung and Lu's model).

    Sample it with `positions=(np.arange(n) + 0.5) / n` to give vertex i the expected degree dᵢ.

    >>> float(expected_degrees([1, 1, 2])(0.0, 0.9))
    0.5
    """
    wanted = finite_array("the degrees", degrees)
    if wanted.ndim != 1 or not wanted.any() or wanted.min() < 0:
        raise InputError("the degrees must be a list of numbers, none negative and not all zero")
    n, total = len(wanted), wanted.sum()

    def degree(x: np.ndarray) -> np.ndarray:
        return wanted[np.minimum((x * n).astype(np.int64), n - 1)]

    return FunctionGraphon(
        lambda x, y: degree(x) * degree(y) / total, bound=lambda x: degree(x) / np.sqrt(total)
    )


EXAMPLES: dict[str, Graphon] = {
    "constant": constant(0.5),
    "product": FunctionGraphon(lambda x, y: x * y, bound=lambda x: x),
    "blocks": StepGraphon([[0.6, 0.2], [0.2, 0.6]]),
    "difference": FunctionGraphon(lambda x, y: np.abs(x - y), bound=1),
    "waves": FunctionGraphon(lambda x, y: (1 + np.sin(5 * np.pi * (x + y - 1) + 1)) / 2, bound=1),
    "power-law": power_law(0.25),
}
