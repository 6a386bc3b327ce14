"""The case without noise, which needs no search and includes graphs where no vertex stands out."""

from collections import defaultdict

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components
from scipy.special import gammaln

from matchability.core.graph import Graph
from matchability.core.overlap import disagreements
from matchability.feasibility.symmetry import orbits
from matchability.matching.model.problem import Problem

# igraph's search is cubic in the number of twins and of like components. This is about 300 of them.
MOST_LOG_SYMMETRY = 1500


def exact_copy(problem: Problem) -> np.ndarray | None:
    """Return an isomorphism, if the graphs have one layer and one is found."""
    a, b = problem.layers[0]
    if len(problem.layers) > 1 or not np.array_equal(np.sort(a.degrees), np.sort(b.degrees)):
        return None
    # An orbit of the two graphs side by side holds each vertex's possible partners.
    both = Graph.from_matrix(sp.block_diag([a.adjacency, b.adjacency]))
    first, second = orbits(both).reshape(2, -1)
    if not np.array_equal(np.sort(first), np.sort(second)):
        return None
    x, y = problem.supports
    mapping = _walk(x, y, first, second)
    if disagreements(a, b, mapping) > 1e-9:
        if _log_twin_swaps(x) + 5 * connected_components(x.adjacency)[0] > MOST_LOG_SYMMETRY:
            return None
        same, images, _ = x.to_igraph().isomorphic_bliss(y.to_igraph(), return_mapping_12=True)
        if not same or disagreements(a, b, mapping := np.array(images)) > 1e-9:
            return None
    return mapping


def _log_twin_swaps(graph: Graph) -> float:
    """Return the log of the number of ways to permute twins."""
    tags = np.random.default_rng(0).integers(2**30, size=graph.n).astype(float)
    sums = graph.adjacency @ tags
    return sum(gammaln(np.unique_counts(keys).counts + 1).sum() for keys in (sums, sums + tags))


def _walk(a: Graph, b: Graph, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Pair the vertices within their orbits, depth first, each beside its paired neighbours.

    That is an isomorphism where the symmetries are those of twins, trees and small components.
    """
    mapping = np.argsort(second, kind="stable")[np.argsort(np.argsort(first, kind="stable"))]
    moving = np.flatnonzero(np.bincount(first)[first] > 1)
    images = mapping[moving]
    a_rows, b_rows = (
        graph.adjacency[vertices][:, vertices].tolil().rows
        for graph, vertices in ((a, moving), (b, images))
    )
    orbit = first[moving].tolist()
    free = defaultdict(list)  # by orbit, and by a neighbour or −1 for anywhere
    for vertex, row in enumerate(b_rows):
        for neighbour in (-1, *row):
            free[orbit[vertex], neighbour].append(vertex)
    paired: dict[int, int] = {}
    taken: set[int] = set()
    stack = list(range(len(moving)))
    while stack:
        if (vertex := stack.pop()) in paired:
            continue
        beside = {paired[other] for other in a_rows[vertex] if other in paired}
        choices = min((free[orbit[vertex], image] for image in beside or [-1]), key=len)
        while choices and choices[-1] in taken:
            choices.pop()
        fitting = (
            c for c in reversed(choices) if c not in taken and taken & {*b_rows[c]} == beside
        )
        if (choice := next(fitting, None)) is None:
            return mapping
        paired[vertex] = choice
        taken.add(choice)
        stack += a_rows[vertex]
    mapping[moving[list(paired)]] = images[list(paired.values())]
    return mapping
