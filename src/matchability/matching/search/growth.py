"""Grow a match outwards from a few pairs, surest pair first, in time that follows the edges."""

import heapq

import numpy as np

from matchability.core.compiled import float_kernel
from matchability.core.graph import Graph
from matchability.core.overlap import conserved_degrees

# In nats: an edge to a matched vertex that both graphs have, and one that only one has.
CONSERVED, BROKEN = 6.0, 2.0
# A lead over the next candidate counts up to this much.
CLEAR = 20.0
# A hub's neighbours are too many to be candidates. The sampler weighs those edges later.
LONGEST_ROW = 1000
MOST_COMPARED = 64


def grow(
    a: Graph,
    b: Graph,
    signatures: tuple[np.ndarray, np.ndarray],
    mapping: np.ndarray,
    seeds: np.ndarray,
    known: np.ndarray,
) -> np.ndarray:
    """Return a partial matching grown from the `known` partners, and from those of the `seeds`.

    A seed is only a proposal. A wrong one gives poor candidates, which wait while the right ones
    spread. This is percolation matching (Yartseva and Grossglauser, 2013), but signatures let one
    matched neighbour do, where counting alone needs two.
    """
    first, second = signatures
    distances = ((first[seeds] - second[mapping[seeds]]) ** 2).sum(axis=1, dtype=np.float64)
    merits = CONSERVED * conserved_degrees(a, b, mapping)[seeds] - distances
    given = np.flatnonzero(known >= 0)
    return _grow(
        (a.indptr, a.indices, first),
        (b.indptr, b.indices, second),
        np.append(given, seeds),
        np.append(known[given], mapping[seeds]),
        np.append(np.full(len(given), 1e30), merits),
    )


@float_kernel
def _grow(
    a: tuple, b: tuple, rows: np.ndarray, columns: np.ndarray, merits: np.ndarray
) -> np.ndarray:
    n = max(len(a[0]), len(b[0]))
    mapping, taken = np.full(len(a[0]) - 1, -1), np.zeros(n, np.bool_)
    around = np.zeros((2, n), np.int64)  # each vertex's matched neighbours, in either graph
    common, listed = np.zeros(n, np.int64), np.empty(n, np.int64)
    wanted = np.full(n, -1)  # each vertex's latest proposal, which outdates its others
    heap = [(-merits[index], rows[index], columns[index]) for index in range(len(rows))]
    heapq.heapify(heap)
    for index in range(len(rows)):
        wanted[rows[index]] = columns[index]
    waking = [n][:0]  # empty, but with a type
    while heap:
        _, vertex, image = heapq.heappop(heap)
        if mapping[vertex] >= 0 or wanted[vertex] != image:
            continue
        if taken[image]:
            waking.append(vertex)
        else:
            mapping[vertex], taken[image] = image, True
            for edge in range(b[0][image], b[0][image + 1]):
                around[1, b[1][edge]] += 1
            for edge in range(a[0][vertex], a[0][vertex + 1]):
                other = a[1][edge]
                count = around[0, other] = around[0, other] + 1
                # A vertex looks again only when its matched neighbours have doubled.
                if mapping[other] < 0 and (count < 4 or count & (count - 1) == 0):
                    waking.append(other)
        while waking and not (heap and heap[0][0] < -1e29):  # Known pairs come first.
            vertex = waking.pop()
            if mapping[vertex] < 0:
                merit, image = _propose(a, b, vertex, mapping, taken, around, common, listed)
                if image >= 0:
                    wanted[vertex] = image
                    heapq.heappush(heap, (-merit, vertex, image))
    return mapping


@float_kernel
def _propose(
    a: tuple,
    b: tuple,
    vertex: int,
    mapping: np.ndarray,
    taken: np.ndarray,
    around: np.ndarray,
    common: np.ndarray,
    listed: np.ndarray,
) -> tuple[float, int]:
    """Return the merit of a vertex's best free partner, and that partner, or −1."""
    count = most = 0
    for edge in range(a[0][vertex], a[0][vertex + 1]):
        image = mapping[a[1][edge]]
        if image >= 0 and b[0][image + 1] - b[0][image] <= LONGEST_ROW:
            for other in b[1][b[0][image] : b[0][image + 1]]:
                if not taken[other]:
                    listed[count] = other
                    count += common[other] == 0
                    common[other] += 1
                    most = max(most, common[other])
    enough = 1 if count <= MOST_COMPARED else max(2, most - 1)
    best, second, chosen, compared = -1e20, -1e20, -1, 0
    for other in listed[:count]:
        shared, common[other] = common[other], 0
        compared += shared >= enough
        if shared >= enough and compared <= MOST_COMPARED:
            distance = np.float32(0)
            for column in range(a[2].shape[1]):
                distance += (a[2][vertex, column] - b[2][other, column]) ** 2
            broken = around[0, vertex] + around[1, other] - 2 * shared
            score = CONSERVED * shared - BROKEN * broken - distance
            second = max(second, min(best, score))
            if score > best:
                best, chosen = score, other
    return best + min(best - second, CLEAR), chosen
