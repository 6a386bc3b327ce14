"""The noise model that the matcher fits to a pair, and the forms that its two stages need.

In each layer an edge is lost at one rate and added at another, so every conserved edge adds the
same log odds ratio to the likelihood. Weights count by their quantile within their own graph, which
makes the units irrelevant: the two quantiles of a conserved edge differ by a Laplace variable.
"""

from concurrent.futures import CancelledError
from dataclasses import replace
from functools import cached_property
from threading import Event

import numpy as np
import scipy.sparse as sp
from scipy.special import rel_entr

from matchability.core.graph import Graph
from matchability.core.overlap import disagreements, edge_images, overlap, pair_table
from matchability.matching.model.problem import Problem
from matchability.matching.qap.objective import Objective
from matchability.matching.search.signatures import signatures
from matchability.matching.search.soft import View
from matchability.matching.search.swaps import Scores, Side

# The soft assignment sees a weighted layer as its edges above each of these quantiles.
LEVELS = (0.0, 0.5, 0.75)
LEVEL_SHARE = 0.5
TRIANGLE_SHARE = 0.7
SLOPES = np.append(0, 2.0 ** np.arange(-1, 10, 0.5))


class Model:
    """A problem's graphs with their weights ranked, and its similarities in nats.

    Setting `abandoned` ends the searches on it.
    """

    def __init__(self, problem: Problem, abandoned: Event | None = None) -> None:
        self.problem, self.abandoned = problem, abandoned or Event()
        self.layers = [(_ranked(a), _ranked(b)) for a, b in problem.sparse_layers]
        self.bonus = sp.csr_array((problem.n, problem.n))
        if problem.similarity is not None:
            self.bonus = problem.similarity * _nats_per_similarity(problem.similarity)
        self.views = [view for a, b in self.layers for view in _views(a, b)]
        self._ranks = [
            _ranks_on(support, [layer[side] for layer in self.layers])
            for side, support in enumerate(problem.supports)
        ]
        self._kinds_per_layer = [1 + a.directed for a, _ in self.layers]
        ends = np.cumsum(self._kinds_per_layer)
        self._reverse = np.concatenate(
            [kinds[::-1] for kinds in np.split(np.arange(ends[-1]), ends)]
        )

    @cached_property
    def triangle_view(self) -> View:
        """The edges in many triangles, which tell vertices apart where degrees do not."""
        a, b = map(_in_many_triangles, self.problem.supports)
        return View(a, b, TRIANGLE_SHARE)

    @cached_property
    def signatures(self) -> tuple[np.ndarray, np.ndarray]:
        """What can be said of each graph's vertices without any matching."""
        return signatures(*self.problem.supports)

    def stop_if_abandoned(self) -> None:
        """End a search on another thread, which Ctrl-C does not reach."""
        if self.abandoned.is_set():
            raise CancelledError

    @cached_property
    def plain_sides(self) -> tuple[Side, Side]:
        """The two graphs as the swaps take them."""
        return self.sides(sp.csr_array(self.bonus.shape))

    def sides(self, extra_bonus: sp.csr_array) -> tuple[Side, Side]:
        """Return the two graphs for the swaps, with this added to the similarities."""
        bonus = self.bonus + extra_bonus
        bonus.sort_indices()
        a, b = (
            Side(
                g.indptr,
                g.indices,
                ranks,
                x.indptr.astype(np.int64),
                x.indices.astype(np.int32),
                x.data,
            )
            for g, ranks, x in zip(
                self.problem.supports, self._ranks, (bonus, bonus.T.tocsr()), strict=True
            )
        )
        return a, b

    def fit(self, mapping: np.ndarray) -> Scores:
        """Estimate what a conserved edge of each layer is worth, if this mapping is right."""
        bases, slopes = [], []
        for a, b in self.layers:
            table = self._table(a, b, mapping)
            (neither, only_b), (only_a, both) = table + 1
            slope, offset, _ = weight_agreement(a, b, mapping)
            bases.append(max(np.log(both * neither / (only_a * only_b)), 0.5) + offset)
            slopes.append(slope)
        kinds = self._kinds_per_layer
        return Scores(np.repeat(bases, kinds), np.repeat(slopes, kinds), self._reverse)

    def objective(self) -> Objective:
        """Return the problem's objective, with log n nats of similarity worth one typical edge."""
        layers = self.problem.layers
        if self.problem.similarity is None:
            return Objective(layers)
        edge = np.mean(
            [_typical_weight(a) * _typical_weight(b) * (2 - a.directed) for a, b in layers]
        )
        return Objective(layers, self.bonus * (edge / np.log(self.problem.n + 1)))

    def score(self, mapping: np.ndarray) -> float:
        """Return the mapping's log likelihood ratio against independence, at its own best rates."""
        total = self.bonus_of(mapping)
        for a, b in self.layers:
            table = self._table(a, b, mapping)
            independent = np.outer(table.sum(axis=1), table.sum(axis=0)) / max(table.sum(), 1)
            if table[1, 1] > independent[1, 1]:
                total += rel_entr(table, independent).sum()
            total += table[1, 1] * weight_agreement(a, b, mapping)[2]
        return total

    def _table(self, a: Graph, b: Graph, mapping: np.ndarray) -> np.ndarray:
        # Products of these counts pass 2⁶³ at 80,000 vertices.
        return pair_table(a, b, mapping, self.problem.size).astype(float)

    def bonus_of(self, mapping: np.ndarray) -> float:
        """Return the sum of the matched pairs' similarities, in nats."""
        return Objective(self.layers, self.bonus).linear_part(mapping)

    def is_perfect(self, mapping: np.ndarray) -> bool:
        """Whether no mapping is better: in each layer, one graph has all its edges conserved."""
        return self.problem.similarity is None and all(
            a.weights is None and overlap(a, b, mapping) == min(len(a.indices), len(b.indices))
            for a, b in self.layers
        )

    def is_isomorphism(self, mapping: np.ndarray) -> bool:
        """Whether the graphs are the same, weights' ranks included, and nothing else counts."""
        return self.problem.similarity is None and all(
            len(a.indices) == len(b.indices) and disagreements(a, b, mapping) < 1e-9
            for a, b in self.layers
        )


def weight_agreement(a: Graph, b: Graph, mapping: np.ndarray) -> tuple[float, float, float]:
    """Fit the log likelihood ratio, offset − slope · |difference|, of conserved edges' ranks.

    Returns the slope, the offset and the ratio's mean over those edges.
    """
    if a.weights is None or b.weights is None:
        return 0.0, 0.0, 0.0
    images = edge_images(a, b, mapping)
    if not (images >= 0).any():
        return 0.0, 0.0, 0.0
    observed = np.abs(a.weights[images >= 0] - b.weights[images[images >= 0]]).mean()
    grid = np.linspace(0, 1, 64)
    by_chance = np.abs(
        np.subtract.outer(*(np.quantile(x, grid, method="nearest") for x in (a.weights, b.weights)))
    )
    offsets = -np.log(np.exp(-np.outer(SLOPES, by_chance)).mean(axis=1) + 1e-9)
    best = np.argmax(offsets - SLOPES * observed)
    return SLOPES[best], offsets[best], offsets[best] - SLOPES[best] * observed


def _typical_weight(graph: Graph) -> float:
    return 1.0 if graph.weights is None else float(np.abs(graph.weights).mean())


def _ranked(graph: Graph) -> Graph:
    """Replace the weights by their quantiles. Equal weights share the middle one."""
    if graph.weights is None:
        return graph
    _, value, counts = np.unique(graph.weights, return_inverse=True, return_counts=True)
    return replace(graph, weights=((counts.cumsum() - counts / 2) / len(value))[value])


def _views(a: Graph, b: Graph) -> list[View]:
    """Split a layer into unweighted views: by weight, and by direction."""
    levels = LEVELS if a.weights is not None and b.weights is not None else LEVELS[:1]
    views: list[View] = []
    for level in levels:
        first, second = (graph.adjacency > level for graph in (a, b))
        if views and (first.nnz in (0, views[-1].a.nnz) or second.nnz in (0, views[-1].b.nnz)):
            continue
        if level == 0 and len(levels) > 1 and second.nnz == b.n * (b.n - 1):
            continue  # a complete graph's edges say nothing
        views.append(View(first, second, 1.0 if len(levels) == 1 else LEVEL_SHARE))
    if a.directed:
        views += [View(view.a.T.tocsr(), view.b.T.tocsr(), view.share) for view in views]
    return views


def _in_many_triangles(graph: Graph) -> sp.csr_array:
    triangles = (graph.adjacency @ graph.adjacency) * graph.adjacency
    in_none = np.zeros(len(graph.indices) - triangles.nnz + 1)
    return triangles > np.quantile(np.append(triangles.data, in_none), 0.6)


def _ranks_on(support: Graph, layers: list[Graph]) -> np.ndarray:
    """Return a column for each layer and direction, with a row for each entry of the support."""
    columns = []
    for layer in layers:
        ways = [layer, Graph.from_matrix(layer.adjacency.T)] if layer.directed else [layer]
        for way in ways:
            entries = edge_images(support, way, np.arange(support.n))
            columns.append(np.append(way.adjacency.data, -1)[entries])
    return np.column_stack(columns).astype(np.float32)


def _nats_per_similarity(similarity: sp.csr_array) -> float:
    """Scale the similarities so that a vertex's best partner gains log n over an average one."""
    leads = similarity.max(axis=1).toarray() - similarity.mean(axis=1)
    leads = leads[leads > 1e-9 * np.abs(similarity.data).max()]
    return np.log(similarity.shape[0]) / leads.mean() if len(leads) else 0.0
