"""How likely a mapping is under the channel (Section 2 of Arroyo et al.). Graphs are simple."""

from typing import Literal, NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike
from scipy.special import xlog1py, xlogy

from matchability.channel.rates import BlockRates, Rate, channel_rates, correlated_rates
from matchability.core.conversion import GraphLike
from matchability.core.errors import InputError
from matchability.core.graph import Graph
from matchability.core.simple import as_simple_graph, as_simple_pair


class FlipRates(NamedTuple):
    """The share flipped of all pairs, of the edges, and of the others; NaN if there are none."""

    p: float
    lost: float
    added: float


def log_likelihood(
    a: GraphLike,
    b: GraphLike,
    mapping: ArrayLike,
    p: Rate = 0.0,
    *,
    lost: Rate = None,
    added: Rate = None,
) -> float:
    """Return ln P(b | a), if vertex i of `a` is `mapping[i]` of `b`. Rates are as in `corrupt`.

        ℓ = Σ ln r over the pairs that disagree + Σ ln(1 − r) over those that agree

    where r is the pair's `lost` rate if it is an edge of `a`, and its `added` rate otherwise.

    >>> edge, empty = [[0, 1], [1, 0]], [[0, 0], [0, 0]]
    >>> round(log_likelihood(edge, empty, [0, 1], 0.1), 4)
    -2.3026
    """
    edges, removed, new = _changes(a, b, mapping)
    losing, adding = channel_rates(edges.shape[0], p, lost, added)
    non_edges = adding.pair_counts() - _by_block(edges, adding)
    of_edges = _binomial(_by_block(removed, losing), _by_block(edges, losing), losing.table)
    # Each pair is counted from both ends.
    return (of_edges + _binomial(_by_block(new, adding), non_edges, adding.table)) / 2


def correlated_log_likelihood(
    a: GraphLike, b: GraphLike, mapping: ArrayLike, probabilities: Rate, correlation: Rate
) -> float:
    """Return ln P(a, b) for R-correlated Bernoulli(Λ) graphs: ln P(a) + ln P(b | a).

    >>> edge = [[0, 1], [1, 0]]
    >>> round(correlated_log_likelihood(edge, edge, [0, 1], 0.5, 1.0), 4)
    -0.6931
    """
    a = as_simple_graph(a)
    lost, added = correlated_rates(a.n, probabilities, correlation)
    of_a = log_likelihood(Graph.from_edges(a.n, []), a, np.arange(a.n), added=probabilities)
    return of_a + log_likelihood(a, b, mapping, lost=lost, added=added)


def estimate_rates(a: GraphLike, b: GraphLike, mapping: ArrayLike) -> FlipRates:
    """Return the most likely rates for a mapping: p̂ = disagreements / pairs, and likewise by kind.

    A mapping that was chosen for its few disagreements makes these too low.

    >>> path, edge = Graph.from_edges(3, [(0, 1), (1, 2)]), Graph.from_edges(3, [(0, 1)])
    >>> estimate_rates(path, edge, [0, 1, 2])
    FlipRates(p=0.3333333333333333, lost=0.5, added=0.0)
    """
    flips, trials = _totals(a, b, mapping)
    with np.errstate(invalid="ignore"):
        return FlipRates(*(flips / trials).tolist())


def profile_log_likelihood(
    a: GraphLike,
    b: GraphLike,
    mapping: ArrayLike,
    model: Literal["uniform", "two rates", "heterogeneous", "correlated"] = "uniform",
) -> float:
    """Return a mapping's log-likelihood at the rates that suit it best.

    With D disagreements among N pairs, the models are:

    - `uniform`, one p from 0 to 1: D ln(D / N) + (N − D) ln(1 − D / N);
    - `two rates`, `lost` and `added`: that sum for the edges, plus that for the other pairs;
    - `heterogeneous`, a free rate of at most ½ for each pair: −D ln 2;
    - `correlated`, a free Λ and R for each pair, as the likelihood of both graphs: −D ln 4.

    >>> round(profile_log_likelihood([[0, 1], [1, 0]], np.zeros((2, 2)), [0, 1], "correlated"), 4)
    -1.3863
    """
    flips, trials = _totals(a, b, mapping)
    best = flips / np.maximum(trials, 1)
    profiles = {
        "uniform": _binomial(flips[0], trials[0], best[0]),
        "two rates": _binomial(flips[1:], trials[1:], best[1:]),
        "heterogeneous": -flips[0] * np.log(2),
        "correlated": -flips[0] * np.log(4),
    }
    if model not in profiles:
        raise InputError(f"there is no model {model!r}; choose from {', '.join(profiles)}")
    return float(profiles[model])


def _changes(a: GraphLike, b: GraphLike, mapping: ArrayLike) -> tuple[sp.csr_array, ...]:
    """Return the edges of `a`, those that `b` lacks and those that it adds, in the order of `a`."""
    a, b = as_simple_pair(a, b)
    order = np.asarray(mapping)
    if order.shape != (a.n,) or not np.array_equal(np.sort(order), np.arange(a.n)):
        raise InputError(f"mapping must be a permutation: each number from 0 to {a.n - 1}, once")
    difference = a.adjacency - b.subgraph(order).adjacency
    return a.adjacency, difference > 0, difference < 0


def _totals(a: GraphLike, b: GraphLike, mapping: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Count the flips and the trials among all pairs, the edges, and the other pairs."""
    edges, removed, new = _changes(a, b, mapping)
    pairs = edges.shape[0] * (edges.shape[0] - 1)
    flips = np.array([removed.nnz + new.nnz, removed.nnz, new.nnz])
    return flips / 2, np.array([pairs, edges.nnz, pairs - edges.nnz]) / 2


def _by_block(pairs: sp.csr_array, rates: BlockRates) -> np.ndarray:
    rows, columns = pairs.nonzero()
    cells = rates.blocks[rows] * len(rates.table) + rates.blocks[columns]
    return np.bincount(cells, minlength=rates.table.size).reshape(rates.table.shape)


def _binomial(flips: np.ndarray, trials: np.ndarray, rate: np.ndarray) -> float:
    return float(np.sum(xlogy(flips, rate) + xlog1py(trials - flips, -rate)))
