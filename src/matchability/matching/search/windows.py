"""Apply the soft assignment to graphs of any size, through a window of bounded memory.

Small graphs fit the window whole. In large ones it first holds the vertices of highest degree, from
which the match grows outwards. Later it holds those that the current mapping explains worst, with
the well explained as known pairs.
"""

import numpy as np
import scipy.sparse as sp

from matchability.core.graph import Graph
from matchability.core.overlap import conserved_degrees
from matchability.matching.model.edge_model import Model
from matchability.matching.qap.assignment import assign
from matchability.matching.search.growth import grow
from matchability.matching.search.soft import Schedule, soft_assignment

# A window holds this share of the vertices, within these bounds.
WINDOW_SHARE = 0.35
WINDOW = (600, 6000)
# A search regrows its answer up to four times, within this many cells in all.
REGROWTH_CELLS = 210_000_000
# The share of the vertices, best explained first, that a mapping is regrown from.
ROOTS = 0.3
# Smaller probabilities are dropped once a window is solved.
LEAST_PROBABILITY = 0.05


class Windows:
    """The soft assignments of one search. `likely` holds the latest probabilities of each row."""

    def __init__(
        self, model: Model, schedule: Schedule, whole: bool, rng: np.random.Generator
    ) -> None:
        self.model, self.schedule, self.whole, self.rng = model, schedule, whole, rng
        problem = model.problem
        self._open_rows, self._open_columns = problem.unknown()
        self._rows = self._open_rows[self._open_rows < problem.size]
        self._size = int(np.clip(WINDOW_SHARE * problem.n, *WINDOW))
        self.likely, self.steps = sp.csr_array((problem.n, problem.n)), 0
        self._visits = np.zeros(problem.n)
        cells = problem.open_cells if whole else self._size**2
        self.regrowths = int(np.clip(REGROWTH_CELLS // max(cells, 1), 1, 4))

    def first_guess(self) -> np.ndarray:
        """Return a permutation found from nothing but what the caller knew."""
        problem = self.model.problem
        rows, columns, mapping = self._rows, self._open_columns, problem.known.copy()
        mapping[self._open_rows] = self.rng.permutation(columns)
        if self.whole:
            return self._solve(rows, columns, mapping, problem.known >= 0, problem.start)
        a, b = problem.supports
        rows = _highest(rows, a.degrees, self._size // 2)
        columns = _highest(columns, b.degrees, (self._size // 2) ** 2 // len(rows))
        mapping = self._solve(rows, columns, mapping, problem.known >= 0, problem.start)
        return grow(a, b, self.model.signatures, mapping, rows, problem.known)

    def regrow(self, mapping: np.ndarray) -> np.ndarray:
        """Solve again, with the best explained vertices as known pairs.

        A search from nothing starts in many places at once, and some of them grow wrong regions
        that no single swap undoes. The right regions are better explained, and now take over.
        """
        problem = self.model.problem
        a, b = problem.supports
        explained, trusted = _explained(a, b, mapping), problem.known >= 0
        roots = _highest(self._rows, explained, int(ROOTS * len(self._rows)))
        if self.whole:
            trusted[roots] = True
            columns = np.setdiff1d(self._open_columns, mapping[roots])
            return self._solve(np.setdiff1d(self._rows, roots), columns, mapping, trusted, None)
        doubt = 1 - explained / max(explained[roots].mean(), 1e-9)
        rows = _highest(self._rows, doubt * np.sqrt(a.degrees) / 3**self._visits, self._size)
        self._visits[rows] += 1
        trusted |= doubt < 0.4
        trusted[rows] = False
        return self._solve(rows, np.sort(mapping[rows]), mapping, trusted, None)

    def _solve(
        self,
        rows: np.ndarray,
        columns: np.ndarray,
        mapping: np.ndarray,
        trusted: np.ndarray,
        start: sp.csr_array | None,
    ) -> np.ndarray:
        """Match `rows` among `columns`, given the partners of the `trusted` vertices."""
        if not len(rows):
            return mapping
        # Noise blurs triangles more than edges, so they only serve to find a start.
        triangles = self.schedule.triangles and self.whole and not trusted.any()
        views = self.model.views + ([self.model.triangle_view] if triangles else [])
        probabilities, steps = soft_assignment(
            [view.restricted(rows, columns) for view in views],
            self._evidence_from_outside(rows, columns, mapping, trusted),
            None if start is None else start[rows][:, columns],
            self.schedule,
            self.rng,
            self.model.stop_if_abandoned,
        )
        row, column = np.nonzero(probabilities > LEAST_PROBABILITY)
        likely = probabilities[row, column], (rows[row], columns[column])
        # Rounding turns the near ties of symmetric vertices into exact ones, which cost no time.
        probabilities *= 4096
        partners = columns[assign(np.rint(probabilities, out=probabilities))]
        # Vertices outside the window that lose their partner take the ones set free.
        mapping, outside = mapping.copy(), ~np.isin(np.arange(len(mapping)), rows)
        mapping[outside & np.isin(mapping, partners)] = np.setdiff1d(mapping[rows], partners)
        mapping[rows] = partners
        earlier = sp.diags_array(outside.astype(float)) @ self.likely
        self.likely = earlier + sp.csr_array(likely, shape=earlier.shape)
        self.steps += steps
        return mapping

    def _evidence_from_outside(
        self, rows: np.ndarray, columns: np.ndarray, mapping: np.ndarray, trusted: np.ndarray
    ) -> np.ndarray | None:
        """Score the window's pairs by similarity, trusted neighbours and the other neighbours."""
        model, anchors = self.model, np.flatnonzero(trusted)
        if self.whole and not len(anchors) and not model.bonus.nnz:
            return None
        evidence = model.bonus[rows][:, columns].astype(np.float32).toarray()
        for view in model.views if len(anchors) else []:
            worth = np.log1p(self.schedule.contrast * len(mapping) ** 2 / max(view.b.nnz, 1))
            near = view.a[rows][:, anchors] * np.float32(view.share * worth)
            evidence += (near @ view.b[columns][:, mapping[anchors]].T).toarray()
        if not self.whole:
            first, second = model.signatures[0][rows], model.signatures[1][columns]
            # Minus the squared distance, less a term that is the same throughout a row.
            evidence += 2 * first @ second.T - (second**2).sum(axis=1)
        return evidence


def _explained(a: Graph, b: Graph, mapping: np.ndarray) -> np.ndarray:
    """Return the share of the edges at and around each vertex that both graphs have."""
    kept = conserved_degrees(a, b, mapping)
    share = kept / np.maximum(a.degrees + b.degrees[mapping] - kept, 1)
    for _ in range(2):
        share = (share + a.adjacency @ share / np.maximum(a.degrees, 1)) / 2
    return share


def _highest(vertices: np.ndarray, priority: np.ndarray, count: int) -> np.ndarray:
    return np.sort(vertices[np.argsort(-priority[vertices], kind="stable")[:count]])
