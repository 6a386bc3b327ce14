"""Left convergence: counts and densities of small patterns."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy.sparse as sp

from matchability.conversion import GraphLike
from matchability.errors import InputError
from matchability.graph import Graph
from matchability.graphons.graphon import GraphonLike, graph_or_steps, simple_graph
from matchability.graphons.spectral import as_operator

MAX_PATTERN = 7
MAX_BRANCHES = 200_000
MAX_PATHS = 300_000_000

PATTERNS = {
    "edge": [(0, 1)],
    "wedge": [(0, 1), (1, 2)],
    "triangle": [(0, 1), (1, 2), (0, 2)],
    "square": [(0, 1), (1, 2), (2, 3), (0, 3)],
    "K4": [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)],
}


def homomorphism_density(pattern: GraphLike | str, host: GraphonLike) -> float:
    """Return t(F, W) = ∫ ∏ W(xᵢ, xⱼ), over the edges ij of the pattern, for a graph or graphon.

    The pattern is a small graph, or one of edge, wedge, triangle, square and K4.

    >>> round(27 * homomorphism_density("triangle", lambda x, y: x * y), 9)
    1.0
    """
    shape, host = _pattern(pattern), graph_or_steps(host)
    if isinstance(host, Graph):
        matrix, sizes = as_operator(host, np.float64), np.full(host.n, 1 / host.n)
    else:
        matrix, sizes = host.values, host.sizes
    return _homomorphisms(shape.n, list(map(tuple, shape.edges())), matrix, sizes)


def subgraph_count(pattern: GraphLike | str, graph: GraphLike) -> int:
    """Return N(F, G), the number of subgraphs isomorphic to the pattern, induced or not.

    Injective maps are counted from homomorphisms by Möbius inversion (Lovász, Large Networks and
    Graph Limits, 5.2.3), so no copy is listed. The count is exact below 2⁵³ homomorphisms.

    >>> subgraph_count("square", 1 - np.eye(5))
    15
    """
    shape, host = _pattern(pattern), simple_graph(graph)
    matrix, ones = as_operator(host, np.float64), np.ones(host.n)
    coefficients: Counter = Counter()
    for classes in _partitions(shape.n):
        edges = frozenset(tuple(sorted((classes[u], classes[v]))) for u, v in shape.edges())
        if all(u != v for u, v in edges):
            sizes = Counter(classes).values()
            moebius = math.prod((-1) ** (size - 1) * math.factorial(size - 1) for size in sizes)
            coefficients[len(sizes), edges] += moebius
    injections = sum(
        coefficient * round(_homomorphisms(order, list(edges), matrix, ones))
        for (order, edges), coefficient in coefficients.items()
    )
    return injections // shape.to_igraph().count_automorphisms()


def subgraph_density(pattern: GraphLike | str, host: GraphonLike) -> float:
    """Return the talk's N(F, G) / n^v(F); for a graphon its limit, t(F, W) / automorphisms of F.

    >>> subgraph_density("edge", [[0, 1], [1, 0]])
    0.25
    """
    shape, host = _pattern(pattern), graph_or_steps(host)
    if isinstance(host, Graph):
        return subgraph_count(shape, host) / host.n**shape.n
    return homomorphism_density(shape, host) / shape.to_igraph().count_automorphisms()


def _pattern(pattern: GraphLike | str) -> Graph:
    if isinstance(pattern, str):
        if pattern not in PATTERNS:
            raise InputError(f"there is no pattern {pattern!r}; choose from {', '.join(PATTERNS)}")
        return Graph.from_edges(int(np.max(PATTERNS[pattern])) + 1, PATTERNS[pattern])
    shape = simple_graph(pattern)
    if shape.n > MAX_PATTERN:
        raise InputError(f"the pattern has {shape.n} vertices; the limit is {MAX_PATTERN}")
    return shape


def _partitions(n: int) -> Iterator[tuple[int, ...]]:
    """Yield each partition of n items, as the class of each item."""
    if n == 0:
        yield ()
        return
    for classes in _partitions(n - 1):
        for last in range(max(classes, default=-1) + 2):
            yield (*classes, last)


def _homomorphisms(order: int, edges: list, matrix: Any, sizes: np.ndarray) -> float:
    return _contract(dict.fromkeys(range(order), sizes), dict.fromkeys(edges, matrix), 1)


def _contract(weights: dict[int, np.ndarray], links: dict[tuple, Any], branches: int) -> float:
    """Sum, over all maps, the product of the vertices' weights and the links' matrix entries.

    A vertex with two links or fewer is summed out by a matrix product. A link (u, v) has u < v.
    """
    total = 1.0
    while weights:
        vertex = min(weights, key=lambda v: sum(v in link for link in links))
        weight = weights.pop(vertex)
        around = {
            sum(link) - vertex: links.pop(link) if link[0] == vertex else links.pop(link).T
            for link in sorted(links)
            if vertex in link
        }
        if len(around) > 2:
            return total * _branch(weight, around, weights, links, branches)
        if len(around) == 2:
            (u, left), (v, right) = sorted(around.items())
            paths = _product(left.T * weight, right)
            links[u, v] = links[u, v] * paths if (u, v) in links else paths
        elif around:
            ((u, matrix),) = around.items()
            weights[u] = weights[u] * (weight @ matrix)
        else:
            total *= weight.sum()
    return float(total)


def _branch(weight: np.ndarray, around: dict, weights: dict, links: dict, branches: int) -> float:
    """Try each image of one vertex, which confines its neighbours to that image's neighbours."""
    branches *= len(weight)
    if branches > MAX_BRANCHES:
        raise InputError(f"this pattern needs over {MAX_BRANCHES:,} partial maps on this host")
    around, links = (
        {key: matrix.tocsr() if sp.issparse(matrix) else matrix for key, matrix in group.items()}
        for group in (around, links)
    )
    total = 0.0
    for image in np.flatnonzero(weight):
        kept: dict[int, Any] = dict.fromkeys(weights, slice(None))
        confined = dict(weights)
        for vertex, matrix in around.items():
            row = matrix[[image]].toarray()[0] if sp.issparse(matrix) else matrix[image]
            kept[vertex] = np.flatnonzero(row)
            confined[vertex] = (weights[vertex] * row)[kept[vertex]]
        if all(map(len, confined.values())):
            cut = {(u, v): matrix[kept[u]][:, kept[v]] for (u, v), matrix in links.items()}
            total += weight[image] * _contract(confined, cut, branches)
    return total


def _product(left: Any, right: Any) -> Any:
    if sp.issparse(left) and left.shape[0] * right.shape[1] > MAX_PATHS:
        paths = left.count_nonzero(axis=0).astype(float) @ right.count_nonzero(axis=1)
        if paths > MAX_PATHS:
            raise InputError(f"this count needs {paths:,.0f} paths; the limit is {MAX_PATHS:,}")
    return left @ right
