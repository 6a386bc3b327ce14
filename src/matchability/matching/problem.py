"""Bring two graphs, and what else is known about them, into the one form that is solved."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from matchability.errors import InputError
from matchability.graph import Graph, GraphLike, as_graph
from matchability.matching.objective import Objective


@dataclass(frozen=True, eq=False)
class Problem:
    """A matching problem. The first graph is the smaller, padded with isolated vertices."""

    layers: list[tuple[Graph, Graph]]
    size: int  # the first graph's own vertices
    known: np.ndarray  # each vertex's partner, if given, or −1
    similarity: sp.csr_array | None
    start: sp.csr_array | None  # rows and columns sum to at most 1

    @property
    def n(self) -> int:
        """The number of vertices, padding included."""
        return len(self.known)

    @cached_property
    def loopless(self) -> list[tuple[Graph, Graph]]:
        """The layers without their loops."""
        return [(_without_loops(a), _without_loops(b)) for a, b in self.layers]

    @cached_property
    def supports(self) -> tuple[Graph, Graph]:
        """Each graph as a simple one, with an edge wherever any layer has one."""
        if len(self.layers) == 1:
            return self.layers[0][0].simple(), self.layers[0][1].simple()
        a, b = (np.vstack([g.edges() for g in side]) for side in zip(*self.layers, strict=True))
        return Graph.from_edges(self.n, a), Graph.from_edges(self.n, b)

    @cached_property
    def objective(self) -> Objective:
        """What decides between two answers."""
        return Objective(self.layers, self.similarity)

    def reordered(self, order: np.ndarray) -> "Problem":
        """Return the problem with vertex `order[j]` of the second graph renumbered j."""
        return Problem(
            layers=[(a, b.subgraph(order)) for a, b in self.layers],
            size=self.size,
            known=np.append(np.argsort(order), -1)[self.known],
            similarity=None if self.similarity is None else self.similarity[:, order],
            start=None if self.start is None else self.start[:, order],
        )

    def unknown(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the vertices of each graph that are in no known pair, padding included."""
        return np.flatnonzero(self.known < 0), np.setdiff1d(np.arange(self.n), self.known)


def comparable_layers(a: GraphLike, b: GraphLike) -> tuple[list[tuple[Graph, Graph]], list[str]]:
    """Pair up the layers, and drop what only one graph has. Also return a note on each drop."""
    a_layers, b_layers = as_layers(a, "a"), as_layers(b, "b")
    if len(a_layers) != len(b_layers):
        raise InputError(f"a has {len(a_layers)} layers of edges, but b has {len(b_layers)}")
    layers, notes = [], []
    for first, second in zip(a_layers, b_layers, strict=True):
        if first.directed != second.directed:
            notes.append(f"only {'a' if first.directed else 'b'} is directed: direction is ignored")
            first, second = _undirected(first), _undirected(second)
        if (first.weights is None) != (second.weights is None):
            notes.append(
                f"only {'b' if first.weights is None else 'a'} has weights: they are ignored"
            )
            first, second = replace(first, weights=None), replace(second, weights=None)
        layers.append((first, second))
    return layers, list(dict.fromkeys(notes))


def pose(layers: list[tuple[Graph, Graph]], known: Any, similarity: Any, start: Any) -> Problem:
    """Check the side information, and turn the problem round if `a` is the larger graph."""
    a, b = layers[0]
    n, turned = max(a.n, b.n), a.n > b.n
    pairs = _checked_pairs(known, a, b, "known")
    partners = np.full(n, -1)
    partners[pairs[:, int(turned)]] = pairs[:, int(not turned)]

    def placed(matrix: sp.csr_array | None) -> sp.csr_array | None:
        if matrix is None or not matrix.nnz:
            return None
        matrix.resize((n, n))
        return matrix.T.tocsr() if turned else matrix

    return Problem(
        layers=[(_padded(y, n), x) if turned else (_padded(x, n), y) for x, y in layers],
        size=min(a.n, b.n),
        known=partners,
        similarity=placed(_checked_matrix(similarity, a, b, "similarity")),
        start=placed(_checked_start(start, a, b)),
    )


def as_layers(graph: GraphLike, name: str) -> list[Graph]:
    """A list of graphs is a graph in layers. A list of rows of numbers is a matrix."""
    if isinstance(graph, np.ndarray) and graph.ndim == 3:
        graph = list(graph)
    layered = isinstance(graph, list | tuple) and len(graph) > 0 and _is_graph(graph[0])
    layers = [as_graph(layer) for layer in graph] if layered else [as_graph(graph)]
    if len(layers) == 1:
        return layers
    if len({layer.n for layer in layers if isinstance(layer.labels, range)}) > 1:
        raise InputError(f"the layers of {name} differ in size, and have no labels to go by")
    # An edge list omits the vertices that have no edge in its layer.
    labels = list(dict.fromkeys(label for layer in layers for label in layer.labels))
    return [_on_vertices(layer, labels) for layer in layers]


def _on_vertices(graph: Graph, labels: list) -> Graph:
    place = {label: vertex for vertex, label in enumerate(graph.labels)}
    if len(place) < graph.n:
        raise InputError("layers are joined by label, but a layer has one label twice")
    order = [place.setdefault(label, len(place)) for label in labels]
    return replace(_padded(graph, len(labels)).subgraph(order), labels=labels)


def _is_graph(item: Any) -> bool:
    return np.ndim(item) == 2 if isinstance(item, Sequence | np.ndarray) else not np.isscalar(item)


def _undirected(graph: Graph) -> Graph:
    if not graph.directed:
        return graph
    if graph.weights is None:
        both = graph.adjacency.maximum(graph.adjacency.T)
    else:
        both = graph.adjacency + graph.adjacency.T - sp.diags_array(graph.adjacency.diagonal())
    return Graph.from_matrix(both, graph.labels, directed=False)


def _without_loops(graph: Graph) -> Graph:
    if not graph.loops:
        return graph
    matrix = graph.adjacency - sp.diags_array(graph.adjacency.diagonal())
    return Graph.from_matrix(matrix, directed=graph.directed)


def _padded(graph: Graph, n: int) -> Graph:
    return replace(graph, indptr=np.pad(graph.indptr, (0, n - graph.n), "edge"), labels=range(n))


def _checked_pairs(pairs: Any, a: Graph, b: Graph, name: str) -> np.ndarray:
    """Return pairs as vertex numbers. Whole numbers are vertex numbers; the rest are labels."""
    if hasattr(pairs, "itertuples"):
        pairs = pairs.iloc[:, :2].itertuples(index=False)
    rows = [] if pairs is None else list(pairs.items() if hasattr(pairs, "items") else pairs)
    if any(np.isscalar(row) or len(row) != 2 for row in rows):
        raise InputError(f"{name} must be pairs: a vertex of a, then its partner in b")
    numbers = np.empty((len(rows), 2), np.int64)
    for side, graph in enumerate((a, b) if rows else ()):
        by_label = {label: vertex for vertex, label in enumerate(graph.labels)}
        seen = set()
        for index, item in enumerate(row[side] for row in rows):
            vertex = int(item) if isinstance(item, int | np.integer) else by_label.get(item, -1)
            if not 0 <= vertex < graph.n:
                raise InputError(f"{name} names {item}, which is no vertex of {'ab'[side]}")
            if vertex in seen:
                raise InputError(f"{name} has vertex {graph.labels[vertex]} of {'ab'[side]} twice")
            seen.add(vertex)
            numbers[index, side] = vertex
    return numbers


def _checked_matrix(matrix: Any, a: Graph, b: Graph, name: str) -> sp.csr_array | None:
    if matrix is None:
        return None
    if np.shape(matrix) != (a.n, b.n):
        raise InputError(
            f"{name} needs a row for each vertex of a and a column for each of b, "
            f"{a.n} x {b.n}, but has shape {np.shape(matrix)}"
        )
    checked = sp.csr_array(matrix if sp.issparse(matrix) else np.asarray(matrix, float))
    checked = checked.astype(np.float64, copy=True)
    checked.sum_duplicates()
    if not np.isfinite(checked.data).all():
        raise InputError(f"{name} holds NaN or an infinite value")
    return checked


def _checked_start(start: Any, a: Graph, b: Graph) -> sp.csr_array | None:
    """Read a mapping, with −1 for no guess, or a matrix of non-negative weights."""
    if start is not None and np.ndim(start) == 1:
        if len(start) != a.n:
            raise InputError(f"start has {len(start)} entries, but a has {a.n} vertices")
        guesses = [(vertex, guess) for vertex, guess in enumerate(start) if guess != -1]
        pairs = _checked_pairs(guesses, a, b, "start")
        start = sp.csr_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(a.n, b.n))
    matrix = _checked_matrix(start, a, b, "start")
    if matrix is None or not matrix.nnz:
        return None
    if matrix.data.min() < 0:
        raise InputError("start holds a negative value")
    return matrix / max(matrix.sum(axis=0).max(), matrix.sum(axis=1).max(), 1e-300)
