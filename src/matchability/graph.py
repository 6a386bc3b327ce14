"""The one graph type, and conversion from the types that users have."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike

from matchability.errors import InputError

# A Graph, an igraph or NetworkX graph, a SciPy sparse matrix or a NumPy array.
GraphLike = Any


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """A graph in compressed sparse rows. Build one with `as_graph` or `Graph.from_edges`.

    The neighbours of vertex i are `indices[indptr[i]:indptr[i + 1]]`, ascending and distinct. An
    undirected edge is stored at both ends, and a loop once. `weights` is None when all are 1,
    which takes two thirds off the memory of a dense graph.
    """

    indptr: np.ndarray  # int64
    indices: np.ndarray  # int32
    weights: np.ndarray | None  # float64, never zero
    labels: Sequence[Any]
    directed: bool = False

    @classmethod
    def from_edges(cls, n: int, edges: ArrayLike, labels: Sequence[Any] | None = None) -> "Graph":
        """Build a simple undirected graph from pairs of vertex numbers, less repeats and loops."""
        source, target = np.asarray(edges, dtype=np.int64).reshape(-1, 2).T
        distinct = source != target
        source, target = source[distinct], target[distinct]
        ends = np.concatenate([source, target]), np.concatenate([target, source])
        present = sp.csr_array((np.ones(2 * len(source), dtype=bool), ends), shape=(n, n))
        return cls.from_matrix(present, labels, directed=False)

    @classmethod
    def from_matrix(
        cls, matrix: Any, labels: Sequence[Any] | None = None, directed: bool | None = None
    ) -> "Graph":
        """Build a graph from a copy of its adjacency matrix; by default, directed if asymmetric."""
        shape = np.shape(matrix)
        if len(shape) != 2 or shape[0] != shape[1]:
            raise InputError(f"an adjacency matrix must be square, but this has shape {shape}")
        rows = sp.csr_array(matrix, dtype=np.float64, copy=True)
        rows.sum_duplicates()
        rows.eliminate_zeros()
        if not np.isfinite(rows.data).all():
            raise InputError("an edge weight is NaN or infinite")
        return cls(
            indptr=rows.indptr.astype(np.int64),
            indices=rows.indices.astype(np.int32, copy=False),
            weights=None if (rows.data == 1).all() else rows.data,
            labels=range(shape[0]) if labels is None else labels,
            directed=(rows != rows.T).nnz > 0 if directed is None else directed,
        )

    @property
    def n(self) -> int:
        """The number of vertices."""
        return len(self.indptr) - 1

    @property
    def m(self) -> int:
        """The number of edges, loops included."""
        return len(self.indices) if self.directed else (len(self.indices) + self.loops) // 2

    @property
    def loops(self) -> int:
        """The number of vertices that are their own neighbour."""
        return int(np.count_nonzero(self.sources == self.indices))

    @property
    def degrees(self) -> np.ndarray:
        """Each vertex's number of neighbours (out-neighbours, if directed)."""
        return np.diff(self.indptr)

    @property
    def sources(self) -> np.ndarray:
        """The vertex that each entry of `indices` is a neighbour of."""
        return np.repeat(np.arange(self.n, dtype=np.int32), self.degrees)

    @cached_property
    def adjacency(self) -> sp.csr_array:
        """The adjacency matrix, as a SciPy CSR array of float64."""
        data = np.ones(len(self.indices)) if self.weights is None else self.weights.copy()
        indptr = self.indptr.astype(sp.get_index_dtype(maxval=len(data)))
        return sp.csr_array((data, self.indices.copy(), indptr), shape=(self.n, self.n))

    def edges(self) -> np.ndarray:
        """Return the edges as an m x 2 array; an undirected edge once, smaller end first."""
        pairs = np.column_stack([self.sources, self.indices])
        return pairs if self.directed else pairs[pairs[:, 0] <= pairs[:, 1]]

    def simple(self) -> "Graph":
        """Return the graph without its direction, weights and loops."""
        if not self.directed and self.weights is None and not self.loops:
            return self
        return Graph.from_edges(self.n, self.edges(), self.labels)

    def subgraph(self, vertices: ArrayLike) -> "Graph":
        """Return the graph on these vertices, in this order. A permutation reorders the graph."""
        kept = np.asarray(vertices, dtype=np.int64)
        labels = [self.labels[vertex] for vertex in kept]
        return Graph.from_matrix(self.adjacency[kept][:, kept], labels, self.directed)

    def to_igraph(self) -> Any:
        """Return the structure, without labels or weights, as an igraph graph."""
        import igraph

        return igraph.Graph(n=self.n, edges=self.edges(), directed=self.directed)

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        weighted = "" if self.weights is None else ", weighted"
        return f"<Graph: {self.n} vertices, {self.m} edges, {kind}{weighted}>"


def as_graph(graph: GraphLike) -> Graph:
    """Convert a graph argument, leaving the caller's object untouched.

    >>> as_graph([[0, 1], [1, 0]])
    <Graph: 2 vertices, 1 edges, undirected>
    """
    if isinstance(graph, Graph):
        return graph
    if hasattr(graph, "get_adjacency_sparse"):
        weight = "weight" if graph.is_weighted() else None
        labels = graph.vs["name"] if graph.is_named() else None
        return Graph.from_matrix(graph.get_adjacency_sparse(weight), labels, graph.is_directed())
    if hasattr(graph, "adj"):
        import networkx

        matrix = networkx.to_scipy_sparse_array(graph)
        return Graph.from_matrix(matrix, list(graph), graph.is_directed())
    return Graph.from_matrix(graph if sp.issparse(graph) else np.asarray(graph))
