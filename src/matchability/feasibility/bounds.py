"""The flip probability up to which the most likely matching is the true one."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from matchability.core.checks import check_count, finite_array
from matchability.core.errors import InputError


def noise_bound(disagreements: ArrayLike, k: ArrayLike, n: int) -> np.ndarray:
    """Return the largest p that Theorem 4 allows, if every k-shuffle makes this many disagreements.

        p = ½ − ½ √(1 − exp(−6k ln n / X))

    This solves Eq. 1 of Arroyo et al. for p; their printed Eq. 3 and 8 do not. X counts unordered
    pairs. The bound is 0 at X = 0 and rises to ½.

    >>> noise_bound([0, 132], k=2, n=500).round(4).tolist()
    [0.0, 0.1715]
    """
    counts, sizes = checked_counts(disagreements, k)
    with np.errstate(divide="ignore", over="ignore"):
        exponent = -6 * sizes * np.log(check_count("n", n, 2, 2**63)) / counts
    # The formula, rearranged so that a tiny bound is not lost to cancellation.
    return np.exp(exponent) / (2 + 2 * np.sqrt(-np.expm1(exponent)))


def checked_counts(disagreements: ArrayLike, k: ArrayLike = 2) -> tuple[np.ndarray, np.ndarray]:
    """Return the disagreements and the sizes of some shuffles as arrays of one shape."""
    counts, sizes = finite_array("the disagreements", disagreements), finite_array("k", k)
    if (counts < 0).any() or (sizes < 1).any() or (sizes > 2**63).any():
        raise InputError("the disagreements must be at least 0, and k a number of vertices")
    try:
        counts, sizes = np.broadcast_arrays(counts, sizes)
    except ValueError:
        raise InputError("there must be one k, or one for each count of disagreements") from None
    return counts, sizes


def tolerated_noise_table(frame: pd.DataFrame, k0: int) -> pd.DataFrame:
    """Return the noise tolerated when recovering every vertex, and all but fewer than `k0`.

    `frame` comes from `shuffle_statistics`. If it has a `network` column, the result has that too,
    and a row for each network; otherwise one row. Columns:

    - `p_all`: the least `p_bound` over all k;
    - `k0`;
    - `p_from_k0`: the least over k ≥ k0, or NaN if there is no such k.

    >>> tolerated_noise_table(pd.DataFrame({"k": [2, 8, 32], "p_bound": [0, 0.2, 0.1]}), k0=8)
       p_all  k0  p_from_k0
    0    0.0   8        0.1
    """
    check_count("k0", k0, 1)
    if not (isinstance(frame, pd.DataFrame) and {"k", "p_bound"} <= set(frame)):
        raise InputError("the table must have the columns k and p_bound")
    bounds = pd.DataFrame(
        {"p_all": frame["p_bound"], "p_from_k0": frame["p_bound"].where(frame["k"] >= k0)}
    )
    if "network" in frame:
        least = (
            bounds.groupby(frame["network"].array, sort=False).min().reset_index(names="network")
        )
    else:
        least = bounds.min().to_frame().T
    least.insert(least.shape[1] - 1, "k0", k0)
    return least
