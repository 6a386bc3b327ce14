"""Scoring the maximum likelihood estimate, or what stands in for it, against the truth."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from matchability.core.graph import Graph
from matchability.core.overlap import disagreements
from matchability.matching.mle import maximum_likelihood
from matchability.matching.qap.faq import faq

EXACT, FROM_TRUTH, BLIND = "exact", "from the truth", "blind"
type Row = dict[str, Any]


@dataclass(frozen=True)
class Trials:
    """One replicate's sizes and random numbers, and whether it runs the slow, blind matcher."""

    vertices: int
    exact_vertices: int
    blind: bool
    rng: np.random.Generator

    def exact(self, a: Graph, b: Graph, truth: np.ndarray, p: Any = 0.25) -> Row:
        """Score all the optima. Recovery means that the truth is the only one.

        Every p below ½ has the same optima; None is an unknown p.
        """
        estimate = maximum_likelihood(a, b, p, exact=True, seed=self.rng)
        optima = estimate.optima
        # A list that was cut short is no fair sample of the optima.
        mappings = optima.mappings if optima and optima.complete else estimate.mapping
        return _score(EXACT, mappings == truth, bool(optima and len(optima.mappings) == 1))

    def from_truth(self, a: Graph, b: Graph, truth: np.ndarray) -> Row:
        """Look for a rival to the truth among all swaps, and by FAQ started there.

        A rival proves that the exact estimate fails, so this recovers at least as often as that.
        The accuracy is FAQ's.
        """
        mapping = faq(a, b, start=truth).mapping
        correct = mapping == truth
        beaten = not correct.all() and disagreements(a, b, mapping) <= disagreements(a, b, truth)
        recovered = not beaten and swap_margin(a, b, truth) > 0
        return {**_score(FROM_TRUTH, correct), "recovered": float(recovered)}

    def blindly(self, a: Graph, b: Graph, truth: np.ndarray, p: Any = 0.25) -> Iterator[Row]:
        """Score one search by `match`, which never sees the truth, if this replicate runs it."""
        seed = int(self.rng.integers(2**63))  # Drawn in any case, to leave later draws the same.
        if self.blind:
            estimate = maximum_likelihood(a, b, p, exact=False, restarts=1, seed=seed)
            yield _score(BLIND, estimate.mapping == truth)

    def stand_ins(self, a: Graph, b: Graph, truth: np.ndarray) -> list[Row]:
        """Score both stand-ins for the exact estimate."""
        return [self.from_truth(a, b, truth), *self.blindly(a, b, truth)]


def swap_margin(a: Graph, b: Graph, mapping: np.ndarray) -> int:
    """Return the least rise in disagreements when two vertices exchange their partners.

    >>> path = Graph.from_edges(3, [(0, 1), (1, 2)])
    >>> swap_margin(path, path, np.array([0, 1, 2])), swap_margin(path, path, np.array([1, 0, 2]))
    (0, -2)
    """
    first, second = a.adjacency.toarray(), b.adjacency.toarray()[np.ix_(mapping, mapping)]
    shared = first @ second
    half = shared.diagonal()[:, np.newaxis] - shared - first * second
    return int(2 * (half + half.T)[np.triu_indices(a.n, 1)].min())


def _score(method: str, correct: np.ndarray, unique: bool = True) -> Row:
    return {
        "method": method,
        "recovered": float(unique and correct.all()),
        "accuracy": correct.mean(),
        "misplaced": (1 - correct.mean()) * correct.shape[-1],
    }
