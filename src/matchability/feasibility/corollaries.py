"""The rates of Corollaries 6, 7, 8 and 12 of Arroyo et al., as ratios at a finite n.

An ω or o condition has no constant, so a ratio of 1 marks a scale, not a threshold.
"""

import math
from typing import NamedTuple

import numpy as np

from matchability.channel.rates import Rate, as_rates, rate_range
from matchability.channel.sampling import flip
from matchability.core.checks import check_count, check_number
from matchability.core.conversion import GraphLike, as_graph
from matchability.core.errors import InputError
from matchability.core.graph import Graph
from matchability.core.seeding import Seed
from matchability.models import MAX_VERTICES


class NewmanWattsRatios(NamedTuple):
    """Not consistent if `failure` tends to 0; consistent if `success` → ∞ and `lattice` → 0."""

    failure: float
    success: float
    lattice: float


class RegularRatios(NamedTuple):
    """If `degree` grows like a power of n and `noise` ≥ 1, at most about `misplaced` err."""

    degree: float
    noise: float
    misplaced: float


def bernoulli_ratio(n: int, probabilities: Rate, p: float) -> float:
    """Return Corollary 6, α (½ − p) / √(ln n / n), with α ≤ Λ ≤ 1 − α. Consistent if it tends to ∞.

    >>> round(bernoulli_ratio(10_000, 0.3, 0.1), 2)
    3.95
    """
    margin = _margin(n, p)
    # One number needs no array as long as the vertices.
    size = 2 if np.isscalar(probabilities) else check_count("n", n, 2, MAX_VERTICES)
    least, largest = rate_range(size, as_rates("probabilities", probabilities, size))
    return float(min(least, 1 - largest) * margin / np.sqrt(math.log(n) / n))


def gnm_ratio(n: int, m: int, p: float) -> float:
    """Return Corollary 7, for G(n, m): Corollary 6 at the density m / C(n, 2).

    That is about 2m (½ − p) / (n^1.5 √(ln n)). The paper prints √(n ln n) as the divisor, which
    admits graphs with isolated vertices.

    >>> round(gnm_ratio(10_000, 10_000, 0.1), 4)
    0.0026
    """
    _margin(n, p)
    pairs = float(n) * (n - 1) / 2
    return bernoulli_ratio(n, check_number("m", m, 0, pairs) / pairs, p)


def newman_watts_ratios(n: int, neighbours: int, shortcuts: float, p: float) -> NewmanWattsRatios:
    """Return Corollary 8: β / s (Eq. 4), β / √s (Eq. 5) and d / (βn), with s = ln n / ((½ − p)² n).

    The arguments are those of `newman_watts`, so d = 2 · `neighbours`. Eq. 5 also needs β ≤ ½.

    >>> np.round(newman_watts_ratios(10_000, 5, 0.1, 0.1), 2).tolist()
    [17.37, 1.32, 0.01]
    """
    root, shortcuts = matchable_noise(n, p), check_number("shortcuts", shortcuts, 0, 1)
    check_number("neighbours", neighbours, 0, n / 2)
    lattice = 2 * neighbours / (shortcuts * n) if shortcuts else np.inf
    return NewmanWattsRatios(shortcuts / root**2, shortcuts / root, lattice)


def regular_ratios(n: int, degree: int, p: float) -> RegularRatios:
    """Return Corollary 12: d / n^(2/3), (½ − p) / √(13 ln n / d), and n^(2/3).

    >>> np.round(regular_ratios(8000, 2000, 0.1), 2).tolist()
    [5.0, 1.65, 400.0]
    """
    margin, scale = _margin(n, p), n ** (2 / 3)
    check_number("degree", degree, 0, n - 1)
    return RegularRatios(
        degree / scale, float(margin * np.sqrt(degree / (13 * math.log(n)))), scale
    )


def matchable_noise(n: int, p: float) -> float:
    """Return β = √(ln n / ((½ − p)² n)), the scale of Eq. 5.

    >>> round(matchable_noise(10_000, 0.1), 4)
    0.0759
    """
    margin = _margin(n, p)
    return float(np.sqrt(math.log(n) / n) / margin) if margin else np.inf


def make_matchable(a: GraphLike, p: float, ratio: float = 1.0, seed: Seed = None) -> Graph:
    """Flip pairs at `ratio` · `matchable_noise(n, p)`, so that the result survives a channel at p.

    This is the remark after Corollary 8. The flips give each vertex a signature, so they help only
    against a copy corrupted from the result, not one corrupted from `a`.

    >>> from matchability.feasibility.symmetry import orbit_ceiling
    >>> orbit_ceiling(make_matchable(np.zeros((200, 200)), p=0.05, seed=1))
    1.0
    """
    graph = as_graph(a)
    rate = check_number("ratio", ratio) * matchable_noise(graph.n, p)
    if not 0 <= rate <= 0.5:
        raise InputError(
            f"{graph.n} vertices at p = {p} and ratio = {ratio} call for a flip rate of "
            f"{rate:.3g}, but it must be from 0 to ½"
        )
    return flip(graph, rate, seed=seed)


def _margin(n: int, p: float) -> float:
    check_number("n", n, 2, 1e100)
    return 0.5 - check_number("p", p, 0, 0.5)
