"""Pairs that the graphs' symmetries make equally likely, whatever a chain happened to sample."""

import numpy as np
import scipy.sparse as sp

from matchability.core.graph import Graph
from matchability.feasibility.symmetry import orbits
from matchability.matching.model.problem import Problem
from matchability.matching.search.greedy import as_matrix

# How many of its equally likely partners are listed as a vertex's candidates.
LISTED = 10


class Symmetry:
    """The orbits of both graphs, under the symmetries that keep all that is known."""

    def __init__(self, problem: Problem) -> None:
        self.a, self.b = _orbits(problem, 0), _orbits(problem, 1)
        self.a_sizes, self.b_sizes = np.bincount(self.a), np.bincount(self.b)

    def folded(self, pairs: sp.csr_array) -> sp.csr_array:
        """Return each vertex's probability of having its partner in each orbit of `b`."""
        entries = pairs.tocoo()
        shares = entries.data / self.a_sizes[self.a[entries.row]]
        shape = len(self.a_sizes), len(self.b_sizes)
        return sp.csr_array((shares, (self.a[entries.row], self.b[entries.col])), shape)

    def at(self, folded: sp.csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Return these pairs' probabilities."""
        if not len(rows):
            return np.zeros(0)
        return folded[self.a[rows], self.b[columns]] / self.b_sizes[self.b[columns]]

    def unfolded(self, folded: sp.csr_array, mapping: np.ndarray) -> sp.csr_array:
        """Return the probabilities of a mapping's pairs, and of a few in each likely orbit."""
        members, sizes, n = np.argsort(self.b, kind="stable"), self.b_sizes, len(self.b)
        some = members[np.arange(n) - np.repeat(sizes.cumsum() - sizes, sizes) < LISTED]
        spread = sp.csr_array((np.ones(len(some)), (self.b[some], some)), (len(sizes), n))
        likely = (folded > 1e-3)[self.a] @ spread
        pairs = (likely + as_matrix(mapping, likely.shape)).tocoo()
        # A pair that no chain confirms is still possible.
        pairs.data = self.at(folded, *pairs.coords).clip(min(1e-3, 1 / n) / n, 1)
        return pairs.tocsr()

    def partnered(self, folded: sp.csr_array) -> list[np.ndarray]:
        """Return the probability that each vertex of `a`, and each of `b`, has a partner."""
        return [folded.sum(axis=1)[self.a], (self.a_sizes @ folded / self.b_sizes)[self.b]]


def _orbits(problem: Problem, side: int) -> np.ndarray:
    """Fold the layers into the weights of one graph, and the side information into its loops."""
    graphs, n = [layer[side] for layer in problem.layers], problem.shape[side]
    given = np.flatnonzero(problem.known >= 0)
    marks = np.zeros((n, 2 + len(problem.traits)))
    marks[problem.known[given] if side else given, 0] = np.arange(1, len(given) + 1)
    # Sums with generic factors are equal only where all their terms are.
    factors = np.random.default_rng(0).uniform(1, 2, problem.shape[1] + len(graphs))
    if problem.similarity is not None:
        rows = problem.similarity.T.tocsr() if side else problem.similarity
        marks[:, 1] = rows @ factors[: rows.shape[1]]
    for column, trait in enumerate(problem.traits, start=2):
        marks[:, column] = trait.b if side else trait.a
    if len(graphs) == 1 and not marks.any():
        return orbits(graphs[0])
    folded = (
        sp.diags_array(np.e * np.unique(marks, axis=0, return_inverse=True)[1])
        + graphs[0].adjacency
    )
    for graph, factor in zip(graphs[1:], factors[::-1], strict=False):
        folded += factor * graph.adjacency
    return orbits(Graph.from_matrix(folded))
