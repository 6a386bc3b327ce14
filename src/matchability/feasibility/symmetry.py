"""Vertices that a graph's symmetries make interchangeable, which no matcher can tell apart."""

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from matchability.graph import Graph, GraphLike, as_graph


def orbits(graph: GraphLike) -> np.ndarray:
    """Number each vertex by its automorphism orbit, from 0, in order of first appearance.

    Automorphisms keep weights, loops and direction. Twins are merged before igraph's search (BLISS;
    Junttila and Kaski, 2007), which would otherwise return a whole permutation for each of them.

    >>> orbits([[0, 1, 0], [1, 0, 1], [0, 1, 0]]).tolist()
    [0, 1, 0]
    """
    graph = as_graph(graph)
    if graph.n == 0:
        return np.empty(0, dtype=np.int64)
    reduced, colours = _as_coloured(graph)
    merged_into = np.arange(graph.n)
    size = None
    while size != reduced.n:
        size = reduced.n
        for adjacent in (False, True):
            reduced, colours, classes = _merge_twins(reduced, colours, adjacent)
            merged_into = classes[merged_into]
    return pd.factorize(_search_orbits(reduced, colours)[merged_into])[0]


def orbit_ceiling(graph: GraphLike) -> float:
    """Return orbits / n: the most that a matcher blind to the truth can expect to get right.

    Within an orbit all assignments are equally likely, so one vertex of each is right on average.

    >>> orbit_ceiling([[0, 1], [1, 0]])
    0.5
    """
    orbit = orbits(graph)
    return len(np.unique(orbit)) / len(orbit) if len(orbit) else np.nan


def _as_coloured(graph: Graph) -> tuple[Graph, np.ndarray]:
    """Return a simple graph with vertex colours, whose first n vertices have the same orbits.

    A loop becomes a colour. A weighted edge becomes a path through a vertex coloured by the weight,
    and an arc a path through two, of which the first has that colour.
    """
    entries = (graph.adjacency if graph.directed else sp.triu(graph.adjacency)).tocoo()
    source, target, weight = entries.row, entries.col, entries.data
    loop = source == target
    plain = ~loop & (weight == 1) & (not graph.directed)
    marked = ~loop & ~plain
    path = [source[marked]]
    colours = [(0, loop_weight) for loop_weight in graph.adjacency.diagonal().tolist()]
    for step in range(1, 3 if graph.directed else 2):
        path.append(len(colours) + np.arange(marked.sum()))
        colours += [(step, value) for value in weight[marked].tolist()]
    path.append(target[marked])
    edges = np.column_stack(
        [np.concatenate([source[plain], *path[:-1]]), np.concatenate([target[plain], *path[1:]])]
    )
    return Graph.from_edges(len(colours), edges), _number(colours)


def _merge_twins(
    graph: Graph, colours: np.ndarray, adjacent: bool
) -> tuple[Graph, np.ndarray, np.ndarray]:
    """Keep one of each class of vertices with the same colour and neighbours.

    `adjacent` twins count as their own neighbours. Returns the smaller graph, colours that also
    record each class's size, and each old vertex's class.
    """
    rows = graph.adjacency + sp.eye_array(graph.n, format="csr") if adjacent else graph.adjacency
    rows.sort_indices()
    spans = zip(colours.tolist(), rows.indptr[:-1].tolist(), rows.indptr[1:].tolist(), strict=True)
    classes = _number([(colour, rows.indices[i:j].tobytes()) for colour, i, j in spans])
    _, kept, sizes = np.unique(classes, return_index=True, return_counts=True)
    return graph.subgraph(kept), pd.factorize(colours[kept] * (graph.n + 1) + sizes)[0], classes


def _search_orbits(graph: Graph, colours: np.ndarray) -> np.ndarray:
    """Join each vertex to its images under the generators of the automorphism group."""
    links = [np.empty((0, 2), dtype=np.int64)]
    for image in map(np.array, graph.to_igraph().automorphism_group(color=colours.tolist())):
        moved = np.flatnonzero(image != np.arange(graph.n))
        links.append(np.column_stack([moved, image[moved]]))
    return connected_components(Graph.from_edges(graph.n, np.concatenate(links)).adjacency)[1]


def _number(keys: list) -> np.ndarray:
    """Number equal keys alike, in order of first appearance."""
    numbers: dict = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])
