"""How sure each pair is.

Samples around an answer say which pairs are firm, if the answer as a whole is right. A failed
search looks just as firm, so more is asked: that the answer is significant, that partners are more
alike than look-alikes within one graph, and that a search with other settings arrives at it too.
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from matchability.core.graph import Graph
from matchability.feasibility.symmetry import orbits
from matchability.matching.confidence.significance import look_alike_ratio, significance
from matchability.matching.model.edge_model import Model
from matchability.matching.model.problem import Problem
from matchability.matching.search.run import Run

# Trust rises from none to full across each of these ranges. Unrelated graphs stay below the first
# unless they are clustered alike, and then they stay below the second.
SIGNIFICANCE = (0.87, 1.0)
AGREEMENT = (0.45, 0.8)
# And it falls across this one, which unrelated graphs with one geometry exceed.
LOOK_ALIKE_RATIO = (1.3, 1.7)


@dataclass(frozen=True, eq=False)
class Verdict:
    """The likely pairs' probabilities, and how far the best run as a whole can be trusted."""

    probabilities: sp.csr_array
    trust: float
    agreement: float
    related: bool


class Judge:
    """Weighs the runs on one problem against each other."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._orbits = _orbits(model.problem, 0), _orbits(model.problem, 1)

    def verdict(self, best: Run, confirming: Run) -> Verdict:
        """Judge the best run, with the help of another."""
        model = self.model
        problem, vertices = model.problem, np.arange(model.problem.n)
        isomorphic = model.is_isomorphism(best.mapping)
        answer = sp.csr_array((np.ones(problem.n), (vertices, best.mapping)))
        rows, columns = (answer + best.marginals + confirming.marginals).tocoo().coords
        first, second = (
            self._shared(marginals, rows, columns)
            for marginals in (
                [answer] * 2 if isomorphic else [best.marginals, confirming.marginals]
            )
        )
        chosen = (columns == best.mapping[rows]) & (problem.known[rows] < 0) & (rows < problem.size)
        agreement = min(1.0, (second[chosen].sum() + 1e-9) / (first[chosen].sum() + 1e-9))
        trust = 1.0
        if not isomorphic:
            trust *= np.interp(significance(model, best.mapping), SIGNIFICANCE, (0, 1))
            trust *= np.interp(agreement, AGREEMENT, (0, 1))
        if trust and not isomorphic:
            trust *= np.interp(look_alike_ratio(model, best.mapping), LOOK_ALIKE_RATIO, (1, 0))
        guess = 1 / max(int((problem.known < 0).sum()), 1)
        probabilities = trust * (first + second) / 2 + (1 - trust) * guess
        probabilities[problem.known[rows] >= 0] = 1.0
        matrix = sp.csr_array((probabilities.clip(1e-9, 1), (rows, columns)), shape=answer.shape)
        # Two empty or complete graphs are the same, but that shows nothing.
        related = trust >= 0.5 and any(len(a.indices) for a, _ in model.layers)
        return Verdict(matrix, float(trust), float(agreement), bool(related))

    def _shared(self, marginals: sp.csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Return these pairs' probabilities, each shared evenly among the pairs symmetric to it."""
        a, b = self._orbits
        entries = marginals.tocoo()
        totals = sp.csr_array((entries.data, (a[entries.row], b[entries.col])), marginals.shape)
        return totals[a[rows], b[columns]] / np.bincount(a)[a[rows]] / np.bincount(b)[b[columns]]


def _orbits(problem: Problem, side: int) -> np.ndarray:
    """Fold the layers into the weights of one graph, and the side information into its loops."""
    graphs = [layer[side] for layer in problem.layers]
    marks = np.zeros(problem.n)
    given = np.flatnonzero(problem.known >= 0)
    marks[problem.known[given] if side else given] = np.arange(1, len(given) + 1)
    if len(graphs) == 1 and not marks.any() and problem.similarity is None:
        return orbits(graphs[0])
    # Sums with generic factors are equal only where all their terms are.
    factors = np.random.default_rng(0).uniform(1, 2, problem.n + len(graphs))
    if problem.similarity is not None:
        rows = problem.similarity.T.tocsr() if side else problem.similarity
        marks += np.pi * rows @ factors[: problem.n] / np.abs(rows.data).max()
    folded = sp.diags_array(np.e * marks) + graphs[0].adjacency
    for graph, factor in zip(graphs[1:], factors[problem.n :], strict=False):
        folded += factor * graph.adjacency
    return orbits(Graph.from_matrix(folded))
