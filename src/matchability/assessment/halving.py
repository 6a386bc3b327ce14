"""The noise at which a share falls below half."""

import numpy as np

HALF = 0.5


def halving_noise(p: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Interpolate between the last level at half or more and the next, in each column of `shares`.

    Row i is for the ascending level `p[i]`. A column that never reaches half gives 0, and one that
    ends at half or more gives the last level.

    >>> halving_noise(np.array([0.1, 0.3]), np.array([[1, 1, 0.4], [0, 0.5, 0]])).tolist()
    [0.2, 0.3, 0.0]
    """
    held, columns = shares >= HALF, np.arange(shares.shape[1])
    last = len(p) - 1 - held[::-1].argmax(axis=0)
    following = np.minimum(last + 1, len(p) - 1)
    before, after = shares[last, columns], shares[following, columns]
    way = (before - HALF) / np.where(before > after, before - after, 1)
    return np.where(held.any(axis=0), p[last] + way * (p[following] - p[last]), 0)
