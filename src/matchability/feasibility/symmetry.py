"""Vertices that a graph's symmetries make interchangeable, which no matcher can tell apart.

A colour is a 64-bit hash of what is known about a vertex. Two different things get the same
colour with a probability of about 2⁻⁶⁴.
"""

from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components
lazy import igraph

from matchability.core.compiled import kernel
from matchability.core.conversion import GraphLike, as_graph
from matchability.core.graph import Graph

# A path would take n / 2 rounds of refining or folding. These limits leave it to the search.
MAX_REFINEMENTS = 20
LEAST_SHRINKAGE = 0.02


def orbits(graph: GraphLike) -> np.ndarray:
    """Number each vertex by its automorphism orbit, from 0, in order of first appearance.

    Automorphisms keep weights, loops and direction. igraph's search (BLISS; Junttila and Kaski,
    2007) returns a whole permutation for each symmetry, so it gets only what cheaper steps leave:
    colour refinement sets aside the vertices that are unlike all others, twins and leaves are
    folded away, and each remaining component is searched alone.

    >>> orbits([[0, 1, 0], [1, 0, 1], [0, 1, 0]]).tolist()
    [0, 1, 0]
    """
    graph = as_graph(graph)
    orbit = np.arange(graph.n)
    colours, alike = _refine(graph)
    if not len(alike):
        return orbit
    found = _coloured_orbits(*_as_simple(graph.subgraph(alike), colours[alike]))
    orbit[alike] = graph.n + pd.factorize(found[: len(alike)])[0]
    return pd.factorize(orbit)[0]


def orbit_ceiling(graph: GraphLike) -> float:
    """Return orbits / n: the most that a matcher blind to the truth can expect to get right.

    Within an orbit all assignments are equally likely, so one vertex of each is right on average.

    >>> orbit_ceiling([[0, 1], [1, 0]])
    0.5
    """
    orbit = orbits(graph)
    return len(np.unique(orbit)) / len(orbit) if len(orbit) else np.nan


def _refine(graph: Graph) -> tuple[np.ndarray, np.ndarray]:
    """Colour each vertex by its surroundings, and return the vertices that symmetries may move.

    Their colours record their edges to all the others, which can therefore be left out.
    """
    colours, classes = _hash(graph.degrees), 0
    for _ in range(MAX_REFINEMENTS):
        colours = _with_neighbours(graph, colours)
        ordered = np.sort(colours)
        before, classes = classes, 1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))
        if classes >= graph.n:
            return colours, np.empty(0, np.int64)
        if classes == before:
            break
    numbers = pd.factorize(colours)[0]
    # Once more, so that the colours name the vertices that the last round set apart.
    return _with_neighbours(graph, colours), np.flatnonzero(np.bincount(numbers)[numbers] > 1)


def _as_simple(graph: Graph, colours: np.ndarray) -> tuple[Graph, np.ndarray]:
    """Return a simple graph with colours, whose first n vertices have the same orbits.

    The colours already record the loops. A weighted edge becomes a path through a vertex coloured
    by the weight, and an arc a path through two, which differ in colour.
    """
    if graph.weights is None and not graph.directed:
        return graph.simple(), colours
    (source, target), weight = graph.edges().T, graph.edge_weights()
    plain = (weight == 1) & (not graph.directed)
    marked = (source != target) & ~plain
    path = [source[marked]]
    for step in range(1, 3 if graph.directed else 2):
        path.append(len(colours) + np.arange(marked.sum()))
        colours = np.append(colours, _hash(weight[marked].view(np.uint64), step))
    path.append(target[marked])
    edges = np.column_stack(
        [np.concatenate([source[plain], *path[:-1]]), np.concatenate([target[plain], *path[1:]])]
    )
    return Graph.from_edges(len(colours), edges), colours


def _coloured_orbits(graph: Graph, colours: np.ndarray) -> np.ndarray:
    """Return a hash of each vertex's orbit: of the vertex it is folded into, and of its role."""
    hosts, roles, size = np.arange(graph.n), np.zeros(graph.n, np.uint64), np.inf
    while graph.m and graph.n < (1 - LEAST_SHRINKAGE) * size:
        size = graph.n
        for find in (_apart_twins, _adjacent_twins, _leaves):
            host, role = find(graph, colours)
            stays = host == np.arange(graph.n)
            if not stays.all():
                guests = np.zeros(graph.n, np.uint64)
                np.add.at(guests, host, _hash(colours, role))
                graph, colours = graph.subgraph(np.flatnonzero(stays)), _hash(guests[stays])
                hosts, roles = (stays.cumsum() - 1)[host[hosts]], _hash(roles, role[hosts])
    return _hash(_component_orbits(graph, colours)[hosts], roles)


def _apart_twins(graph: Graph, colours: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Send each vertex to the first with its colour and neighbours. Twins have one role."""
    neighbours = _neighbour_sums(graph, _hash(np.arange(graph.n)))
    return _first_alike(_hash(colours, neighbours)), np.zeros(graph.n, np.uint64)


def _adjacent_twins(graph: Graph, colours: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `_apart_twins`, with each vertex counted as its own neighbour."""
    names = _hash(np.arange(graph.n))
    neighbours = _neighbour_sums(graph, names) + names
    return _first_alike(_hash(colours, neighbours)), np.ones(graph.n, np.uint64)


def _leaves(graph: Graph, colours: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Send each leaf to its neighbour, unless that is a leaf too. Its role is its colour."""
    host = np.arange(graph.n)
    leaves = np.flatnonzero(graph.degrees == 1)
    parents = graph.indices[graph.indptr[leaves]]
    host[leaves] = np.where(graph.degrees[parents] > 1, parents, leaves)
    return host, colours * (host != np.arange(graph.n))


def _component_orbits(graph: Graph, colours: np.ndarray) -> np.ndarray:
    """Return a hash of each vertex's orbit. Components that are listed alike share one search."""
    found = colours.copy()
    if not graph.m:
        return found
    component = connected_components(graph.adjacency)[1]
    order = np.lexsort((colours, component))
    edges = graph.subgraph(order).edges()
    starts = np.append(0, np.bincount(component).cumsum())
    edge_starts = np.searchsorted(edges[:, 0], starts)
    searched: dict[tuple[bytes, bytes], np.ndarray] = {}
    for index in np.flatnonzero(np.diff(edge_starts)).tolist():
        vertices = order[starts[index] : starts[index + 1]]
        own = edges[edge_starts[index] : edge_starts[index + 1]] - starts[index]
        key = colours[vertices].tobytes(), own.tobytes()
        if key not in searched:
            searched[key] = _search(own, colours[vertices], alone=len(starts) == 2)
        found[vertices] = searched[key]
    return found


def _search(edges: np.ndarray, colours: np.ndarray, alone: bool) -> np.ndarray:
    """Return a hash of each vertex's orbit that is the same in every copy of this component.

    That takes a second search, for a canonical form, unless the component is `alone`.
    """
    n, ranks = len(colours), np.unique(colours, return_inverse=True)[1].tolist()
    graph = igraph.Graph(n, zip(*edges.T.tolist(), strict=True))
    orbit = np.arange(n)
    for images in graph.automorphism_group(color=ranks):
        moves = orbit, orbit[images]
        if (moves[0] != moves[1]).any():
            orbit = connected_components(sp.coo_array((np.ones(n), moves), (n, n)))[1][orbit]
    if alone:
        return _hash(orbit)
    # Vertex i of the canonical form is `vertices[i]`, as `permute_vertices` reads it.
    vertices = np.array(graph.canonical_permutation(color=ranks))
    places = np.argsort(vertices)
    form = np.append(_hash(*np.sort(places[edges]).T), _hash(colours, places)).sum()
    return _hash(_first_alike(orbit[vertices]), form)[places]


def _with_neighbours(graph: Graph, colours: np.ndarray) -> np.ndarray:
    """Return a hash of each vertex's colour, and of its edges and the colours at their ends."""
    return _hash(colours * np.uint64(0xD1342543DE82EF95) + _neighbour_sums(graph, colours))


def _neighbour_sums(graph: Graph, hashes: np.ndarray) -> np.ndarray:
    weights = np.empty(0, np.uint64)
    if graph.weights is not None:
        weights = _hash(graph.weights.view(np.uint64)) | np.uint64(1)
    sums = np.zeros(graph.n, np.uint64)
    _add_up(graph.indptr, graph.indices, weights, graph.directed, hashes, sums)
    return sums


@kernel
def _add_up(
    indptr: np.ndarray,
    indices: np.ndarray,
    weights: np.ndarray,
    directed: bool,
    hashes: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add each neighbour's hash, times the weight's. Loops and incoming arcs count differently.

    On a small graph, building a SciPy matrix would take longer than the whole refinement.
    """
    for u in range(len(sums)):
        total = np.uint64(0)
        for edge in range(np.uint64(indptr[u]), np.uint64(indptr[u + 1])):
            v = np.uint32(indices[edge])
            weight = weights[edge] if len(weights) else np.uint64(1)
            total += weight * (np.uint64(0x2545F4914F6CDD1D) if v == u else hashes[v])
            if directed:
                sums[v] += weight * hashes[u] * np.uint64(0x5851F42D4C957F2D)
        sums[u] += total


def _first_alike(keys: np.ndarray) -> np.ndarray:
    """Return the first position of each key."""
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return first[inverse]


def _hash(*columns: Any) -> np.ndarray:
    """Hash each row of these integer columns, with the mixing step of SplitMix64."""
    mixed = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        mixed += np.asarray(column, np.uint64)
        mixed += 0x9E3779B97F4A7C15
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
            mixed ^= mixed >> shift
            mixed *= factor
        mixed ^= mixed >> 31
    return mixed
