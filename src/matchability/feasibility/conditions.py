"""Theorems 4 and 11 and Remark 5 of Arroyo et al., evaluated on one simple graph.

The theorems are about sequences of graphs, so each condition gives a ratio, not a yes or no. Rates
are as in `corrupt`, and at most ½. As in Remark 5, a condition for success uses the largest rate,
and one for failure the least. The estimate is the mapping with the fewest disagreements.
"""

from dataclasses import dataclass
from numbers import Integral

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import logsumexp, xlogy
from scipy.stats import binom

from matchability.channel.rates import Rate, rate_range
from matchability.core.checks import check_number
from matchability.core.conversion import GraphLike
from matchability.core.errors import InputError
from matchability.core.graph import Graph
from matchability.core.seeding import Seed
from matchability.core.simple import as_simple_graph
from matchability.feasibility.bounds import checked_counts
from matchability.feasibility.enumeration import MAX_ENUMERATED, all_shuffles
from matchability.feasibility.shuffles import shuffle_sizes
from matchability.feasibility.worst_case import disjoint_swaps, worst_shuffles


@dataclass(frozen=True)
class Condition:
    """A `ratio`, the shuffle size `k` and `disagreements` that set it, and its `kind`.

    The kind is "exact", or "upper bound" if a search stood in for a minimum over shuffles.
    """

    ratio: float
    k: int
    disagreements: int
    kind: str


@dataclass(frozen=True)
class FailureBounds:
    """Bounds on the probability that the truth is not the only mapping with fewest disagreements.

    `lower` is the chance that the worst shuffle found ties with the truth or beats it. `union` sums
    that chance over all shuffles. `proof` is the looser sum of Appendix A.1. The last two need
    every shuffle, so above 9 vertices they are the trivial bound, 1.
    """

    lower: float
    union: float
    proof: float


def consistency(
    a: GraphLike,
    p: Rate = 0.0,
    *,
    lost: Rate = None,
    added: Rate = None,
    k0: int = 2,
    seed: Seed = None,
) -> Condition:
    """Return Theorem 4 (i) as a ratio; with `k0` above 2, Theorem 11.

        the least, over k ≥ k0, of  min Xₖ · ln(1 / (4p(1 − p))) / (6k ln n)

    If the exact ratio is above 1, the estimate misplaces `k0` or more vertices with probability at
    most n⁻³. An upper bound above 1 proves nothing; below 1, it shows that the theorem is silent.

    >>> from matchability.models import ring_lattice
    >>> consistency(ring_lattice(8, 1), 0.01)
    Condition(ratio=0.0, k=6, disagreements=0, kind='exact')
    """
    graph = as_simple_graph(a, least=2)
    _, largest = _rates_to_half(graph.n, p, lost, added)
    if not (isinstance(k0, Integral) and 2 <= k0 <= graph.n):
        raise InputError(f"k0 must be a whole number from 2 to the {graph.n} vertices, not {k0!r}")
    worst = _worst_from(graph, k0, seed)
    exponents = -xlogy(worst["minimum"], 4 * largest * (1 - largest))
    return _least(worst, abs(exponents) / (6 * worst["k"] * np.log(graph.n)), graph.n)


def many_swaps(
    a: GraphLike, p: Rate = 0.0, *, lost: Rate = None, added: Rate = None, share: float = 0.5
) -> Condition:
    """Return Theorem 4 (ii) as a ratio: max X · (½ − p)² / ln n, over disjoint swaps.

    The swaps are cheap ones that move a `share` of the vertices. If the ratio tends to 0, and p to
    ½ faster than some power of n, the estimate is not consistent. Other swaps may cost less.

    >>> from matchability.models import ring_lattice
    >>> round(many_swaps(ring_lattice(1000, 5), 0.4).ratio, 4)
    0.0058
    """
    graph = as_simple_graph(a, least=2)
    least, _ = _rates_to_half(graph.n, p, lost, added)
    if check_number("share", share, 0, 1) == 0:
        raise InputError("share must be above 0")
    swaps = disjoint_swaps(graph)["disagreements"]
    most = int(swaps[: int(np.ceil(share * graph.n / 2))].max())
    kind = "exact" if most == swaps.min() else "upper bound"
    return Condition(float(most * (0.5 - least) ** 2 / np.log(graph.n)), 2, most, kind)


def near_symmetry(a: GraphLike, seed: Seed = None) -> Condition:
    """Return Theorem 4 (iii): the least X of any shuffle, which is its ratio to a constant.

    If it stays bounded as n grows, and p stays away from 0, the estimate is not consistent.

    >>> near_symmetry([[0, 1, 0], [1, 0, 1], [0, 1, 0]])
    Condition(ratio=0.0, k=2, disagreements=0, kind='exact')
    """
    graph = as_simple_graph(a, least=2)
    worst = _worst_from(graph, 2, seed)
    return _least(worst, worst["minimum"], graph.n)


def failure_bounds(
    a: GraphLike, p: Rate = 0.0, *, lost: Rate = None, added: Rate = None, seed: Seed = None
) -> FailureBounds:
    """Bound the probability that the estimate fails, from below and from above.

    >>> failure_bounds([[0, 1], [1, 0]], 0.01)
    FailureBounds(lower=1.0, union=1.0, proof=1.0)
    """
    graph = as_simple_graph(a, least=2)
    least, largest = _rates_to_half(graph.n, p, lost, added)
    worst = _worst_from(graph, 2, seed)
    lower = float(rival_probability(worst["minimum"], least).max())
    if graph.n > MAX_ENUMERATED:
        return FailureBounds(lower, 1.0, 1.0)
    counts = np.bincount(all_shuffles(graph).disagreements[1:])
    union = float(counts @ rival_probability(np.arange(len(counts)), largest))
    proof = proof_bound(worst["minimum"], worst["k"], graph.n, largest)
    return FailureBounds(lower, min(union, 1.0), min(proof, 1.0))


def rival_probability(disagreements: ArrayLike, p: float) -> np.ndarray:
    """Return P(Binomial(X, p) ≥ X / 2): a shuffle with X disagreements ties or beats the truth.

    >>> rival_probability([0, 2], 0.1).round(4).tolist()
    [1.0, 0.19]
    """
    counts = checked_counts(disagreements)[0].round()
    return binom.sf(np.ceil(counts / 2) - 1, counts, check_number("p", p, 0, 1))


def proof_bound(minima: ArrayLike, ks: ArrayLike, n: int, p: float) -> float:
    """Return Σₖ nᵏ (4p(1 − p))^(Xₖ / 2), from Appendix A.1, for p ≤ ½.

    It bounds the chance that a shuffle of one of the sizes `ks` ties with the truth or beats it, if
    `minima` are the least X at those sizes, or lower bounds on them.

    >>> round(proof_bound([40], [2], 100, 0.1), 7)
    1.34e-05
    """
    (counts, sizes), p = checked_counts(minima, ks), check_number("p", p, 0, 0.5)
    terms = sizes * np.log(check_number("n", n, 2)) + xlogy(counts / 2, 4 * p * (1 - p))
    with np.errstate(over="ignore"):
        return float(np.exp(logsumexp(terms)))


def _rates_to_half(n: int, p: Rate, lost: Rate, added: Rate) -> tuple[float, float]:
    least, largest = rate_range(n, p, lost, added)
    if largest > 0.5:
        raise InputError(
            f"the theorems need rates of at most ½, not {largest}; "
            "for a uniform p above ½, use 1 − p"
        )
    return least, largest


def _worst_from(graph: Graph, k0: int, seed: Seed) -> pd.DataFrame:
    """Search the sizes from k0 up: all of them in a tiny graph, and otherwise a spread."""
    spread = range(graph.n) if graph.n <= MAX_ENUMERATED else shuffle_sizes(graph.n)
    return worst_shuffles(graph, sorted({k0, graph.n, *(k for k in spread if k > k0)}), seed=seed)


def _least(worst: pd.DataFrame, ratios: pd.Series, n: int) -> Condition:
    row = ratios.idxmin()
    kind = "exact" if n <= MAX_ENUMERATED or ratios[row] == 0 else "upper bound"
    return Condition(float(ratios[row]), int(worst["k"][row]), int(worst["minimum"][row]), kind)
