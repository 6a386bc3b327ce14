"""Every shuffle of a tiny graph."""

from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from matchability.core.conversion import GraphLike
from matchability.core.errors import InputError
from matchability.core.simple import as_simple_graph

MAX_ENUMERATED = 9


class Shuffles(NamedTuple):
    """A row for each permutation, the identity first: its images, its k and its X."""

    images: np.ndarray
    moved: np.ndarray
    disagreements: np.ndarray


def all_shuffles(a: GraphLike) -> Shuffles:
    """Return all n! shuffles of a simple graph of at most 9 vertices.

    >>> all_shuffles([[0, 1, 0], [1, 0, 1], [0, 1, 0]]).disagreements.tolist()
    [0, 2, 2, 2, 2, 0]
    """
    graph = as_simple_graph(a)
    if graph.n > MAX_ENUMERATED:
        raise InputError(f"enumeration is limited to {MAX_ENUMERATED} vertices, not {graph.n}")
    images, absent = _permutations(graph.n), graph.adjacency.toarray() == 0
    lost = np.zeros(len(images), np.int64)
    for u, v in graph.edges():
        lost += absent[images[:, u], images[:, v]]
    return Shuffles(images, (images != np.arange(graph.n)).sum(axis=1), 2 * lost)


@cache
def _permutations(n: int) -> np.ndarray:
    images = np.array(list(permutations(range(n))), dtype=np.int8)
    images.flags.writeable = False
    return images
