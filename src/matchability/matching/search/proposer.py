"""Suggest where a chain might start. Nothing here decides an answer or a confidence.

The soft assignment solves a window of bounded size. Small graphs fit it whole. In large ones it
holds the free vertices of highest degree, from which the match then grows outwards.
"""

from collections.abc import Callable
from functools import cache, cached_property, partial
from threading import Lock

import numpy as np
import scipy.sparse as sp

from matchability.core.graph import Graph
from matchability.matching.model.fitting import Fit, Model
from matchability.matching.model.traits import quantiles
from matchability.matching.search.greedy import pair_off
from matchability.matching.search.growth import grow
from matchability.matching.search.plans import Plan
from matchability.matching.search.sampler import pair_worths
from matchability.matching.search.signatures import signatures
from matchability.matching.search.soft import View, soft_assignment

# The soft assignment sees a weighted layer as its edges above each of these quantiles.
WEIGHT_LEVELS = (0.0, 0.5, 0.75)
TRIANGLE_SHARE = 0.7


class Proposer:
    """Proposes for one model, and keeps what all its proposals share."""

    def __init__(self, model: Model, check: Callable[[], None]) -> None:
        self.model, self.check = model, check
        self._lock, self._compute_signatures = (
            Lock(),
            cache(partial(signatures, *model.problem.supports)),
        )

    @property
    def _signatures(self) -> tuple[np.ndarray, np.ndarray]:
        with self._lock:  # They are too large to compute on two threads at once.
            return self._compute_signatures()

    @cached_property
    def _views(self) -> dict[bool, list[View]]:
        """The kinds of edge, without and with their weights."""
        layers = self.model.problem.sparse_layers
        return {
            weighted: [view for a, b in layers for view in _views(a, b, weighted)]
            for weighted in (False, True)
        }

    @cached_property
    def _triangles(self) -> View:
        """The edges in many triangles, which tell vertices apart where degrees do not."""
        sides = []
        for edges in self.model.edges:
            graph, counts = edges.support, edges.triangles
            many = counts > np.quantile(np.append(counts, 0), 0.6)
            sides.append(_kept(graph, many))
        return View(sides[0], sides[1], TRIANGLE_SHARE)

    def propose(
        self,
        plan: Plan,
        fit: Fit,
        roots: np.ndarray,
        start: sp.csr_array | None,
        avoided: sp.csr_array | None,
        rng: np.random.Generator,
    ) -> tuple[np.ndarray, float]:
        """Return a partial matching that extends `roots`, and the steps that it took."""
        a, b = self.model.problem.supports
        rows = np.flatnonzero(roots < 0)
        columns = np.setdiff1d(np.arange(b.n), roots)
        if plan.schedule is None or not len(rows):
            return roots if start is None else pair_off(start, roots), 0
        is_whole = len(rows) * len(columns) <= plan.side**2
        if not is_whole:
            rows = _highest(rows, a.degrees, plan.side)
            columns = _highest(columns, b.degrees, plan.side**2 // len(rows))
        views = self._views[plan.hints and (fit.is_hoped or bool(fit.terms.slopes.any()))]
        prior = self._prior(plan, fit, views, rows, columns, roots, rng)
        if not is_whole:
            first, second = self._signatures[0][rows], self._signatures[1][columns]
            # Minus the squared distance, less a term that is the same throughout a row.
            prior += 2 * first @ second.T - (second**2).sum(axis=1)
        views = [*views, self._triangles] if plan.schedule.triangles else views
        views = [view.restricted(rows, columns) for view in views]
        probabilities, steps = soft_assignment(
            views,
            prior,
            None if start is None else start[rows][:, columns],
            None if avoided is None else avoided[rows][:, columns],
            plan.schedule,
            rng,
            self.check,
        )
        row, column = np.nonzero(probabilities > 0.02)
        likely = sp.coo_array(
            (probabilities[row, column], (rows[row], columns[column])), (a.n, b.n)
        )
        mapping = pair_off(likely, roots)
        if not is_whole:
            mapping = grow(a, b, self._signatures, mapping, rows[mapping[rows] >= 0], roots)
        entries = sum(view.a.nnz * len(columns) + view.b.nnz * len(rows) for view in views)
        return mapping, steps * (prior.size * (1 + len(views)) + entries / 15) + 200 * len(
            a.indices
        ) * (not is_whole)

    def _prior(
        self,
        plan: Plan,
        fit: Fit,
        views: list[View],
        rows: np.ndarray,
        columns: np.ndarray,
        roots: np.ndarray,
        rng: np.random.Generator,
    ) -> np.ndarray:
        """Score the window's pairs by their hints, and by their edges to the roots."""
        prior, anchors = np.zeros((len(rows), len(columns)), np.float32), np.flatnonzero(roots >= 0)
        if plan.hints and self.model.problem.similarity is not None:
            prior += fit.terms.similarity[self.model.hints.levels[rows][:, columns].toarray()]
        if plan.hints and self.model.problem.traits:
            pair_worths(fit.a, fit.b, fit.terms, rows, columns, prior)
        prior = np.maximum(prior, -100, out=prior)
        contrast = plan.schedule.contrast if plan.schedule else 0
        # Each search trusts the roots in its own measure, or all would make the same mistakes.
        trust = rng.standard_exponential(len(anchors), np.float32)
        for view in views if len(anchors) else []:
            worth = np.log1p(contrast * view.b.shape[0] ** 2 / max(view.b.nnz, 1))
            near = view.a[rows][:, anchors] * (trust * np.float32(view.share * worth))
            prior += (near @ view.b[columns][:, roots[anchors]].T).toarray()
        return prior


def _views(a: Graph, b: Graph, weighted: bool) -> list[View]:
    """Split a layer into unweighted views: by weight, and by direction."""
    levels = WEIGHT_LEVELS if weighted and a.weights is not None else WEIGHT_LEVELS[:1]
    ranks = [np.ones(len(g.indices)) if g.weights is None else quantiles(g.weights) for g in (a, b)]
    views: list[View] = []
    for level in levels:
        first, second = _kept(a, ranks[0] > level), _kept(b, ranks[1] > level)
        if views and (first.nnz in (0, views[-1].a.nnz) or second.nnz in (0, views[-1].b.nnz)):
            continue
        if level == 0 and len(levels) > 1 and second.nnz == b.n * (b.n - 1):
            continue  # a complete graph's edges say nothing
        views.append(View(first, second, 1.0 if len(levels) == 1 else 0.5))
    if a.directed:
        views += [View(view.a.T.tocsr(), view.b.T.tocsr(), view.share) for view in views]
    return views


def _kept(graph: Graph, entries: np.ndarray) -> sp.csr_array:
    indptr = np.append(0, entries.cumsum())[graph.indptr]
    return sp.csr_array((np.ones(indptr[-1], bool), graph.indices[entries], indptr), (graph.n,) * 2)


def _highest(vertices: np.ndarray, priority: np.ndarray, count: int) -> np.ndarray:
    return np.sort(vertices[np.argsort(-priority[vertices], kind="stable")[:count]])
