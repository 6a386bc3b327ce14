"""The flip probability up to which the most likely matching is the true one."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def noise_bound(disagreements: ArrayLike, k: ArrayLike, n: int) -> np.ndarray:
    """Return the largest p that Theorem 4 allows, if every k-shuffle makes this many disagreements.

        p = ½ − ½ √(1 − exp(−6k ln n / X))

    This solves Eq. 1 of Arroyo et al. for p; their printed Eq. 3 and 8 do not. X counts unordered
    pairs. The bound is 0 at X = 0 and rises to ½.

    >>> noise_bound([0, 132], k=2, n=500).round(4).tolist()
    [0.0, 0.1715]
    """
    with np.errstate(divide="ignore"):
        exponent = -6 * np.asarray(k) * np.log(n) / np.asarray(disagreements, dtype=np.float64)
    # The formula, rearranged so that a tiny bound is not lost to cancellation.
    return np.exp(exponent) / (2 + 2 * np.sqrt(-np.expm1(exponent)))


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
