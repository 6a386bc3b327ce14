"""The case without noise, which needs no search and includes graphs where no vertex stands out."""

from collections import defaultdict

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from matchability.core.graph import Graph
from matchability.feasibility.symmetry import orbits
from matchability.matching.confidence.significance import log_twin_swaps
from matchability.matching.model.edge_model import Model
from matchability.matching.search.run import Run

# igraph's search is cubic in the number of twins and of like components. This is about 300 of them.
MOST_LOG_SYMMETRY = 1500
# How many of its equally likely partners are listed as a vertex's candidates.
LISTED = 10


def exact_copy(model: Model) -> Run | None:
    """Return an isomorphism, if the caller gave no hints and one is found."""
    problem = model.problem
    a, b = problem.supports
    hinted = (
        (problem.known >= 0).any() or problem.similarity is not None or problem.start is not None
    )
    if hinted or not np.array_equal(np.sort(a.degrees), np.sort(b.degrees)):
        return None
    # An orbit of the two graphs side by side holds each vertex's possible partners.
    both = sp.block_diag([graph.adjacency for graph in model.layers[0]])
    first, second = orbits(Graph.from_matrix(both)).reshape(2, -1)
    if not np.array_equal(np.sort(first), np.sort(second)):
        return None
    mapping = _walk(a, b, first, second)
    if not model.is_isomorphism(mapping):
        symmetry = log_twin_swaps(a, np.arange(a.n)) + 5 * connected_components(a.adjacency)[0]
        if symmetry > MOST_LOG_SYMMETRY:
            return None
        same, images, _ = a.to_igraph().isomorphic_bliss(b.to_igraph(), return_mapping_12=True)
        if not same or not model.is_isomorphism(mapping := np.array(images)):
            return None
    members, sizes = np.argsort(second, kind="stable"), np.bincount(second)
    offsets = np.arange(LISTED) % sizes[first, np.newaxis]
    partners = members[(sizes.cumsum() - sizes)[first, np.newaxis] + offsets]
    pairs = np.repeat(np.arange(a.n), LISTED), partners.ravel()
    return Run(mapping, sp.csr_array((np.full(partners.size, 1 / LISTED), pairs), (a.n, a.n)), 0)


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
