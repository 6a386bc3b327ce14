"""Kernels that visit a graph's small subgraphs, in memory linear in the edges."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from matchability.core.compiled import kernel
from matchability.core.errors import InputError
from matchability.core.graph import Graph

MAX_STEPS = 30_000_000_000
# One vertex in so many is tried first, to refuse a long count early.
PROBE = 64
# Starting on a row costs about as much as reading this many of its entries.
VISIT = 16


def count_maps(pattern: Graph, graph: Graph) -> int:
    """Count the homomorphisms of a connected pattern of 3 or more vertices, by backtracking.

    A clique is followed only towards vertices of higher degree, so it is met once, and no hub's
    neighbours are read in full (Chiba and Nishizeki, 1985).
    """
    adjacent = np.zeros((pattern.n, pattern.n), bool)
    adjacent[pattern.sources, pattern.indices] = True
    order = [int(pattern.degrees.argmax())]
    while len(order) < pattern.n:
        ties = pattern.n * adjacent[order].sum(axis=0) + pattern.degrees
        ties[order] = -1
        order.append(int(ties.argmax()))
    earlier = np.tril(adjacent[order][:, order])
    anchors = (earlier * np.arange(pattern.n)).max(axis=1)
    needs = earlier @ (1 << np.arange(pattern.n)) & ~(1 << anchors)
    rows = _upward(graph) if is_clique(pattern) else _unsigned(graph)
    arguments = *rows, anchors, needs, int(np.bitwise_or.reduce(needs))
    for stride, steps in ((PROBE, MAX_STEPS // PROBE), (1, 2 * MAX_STEPS)):
        marks, stack = np.zeros(graph.n, np.uint8), np.zeros((3, pattern.n), np.uint64)
        count = _backtrack(*arguments, marks, stack, stride, steps)
        if count < 0:
            raise _too_long()
    return count * math.factorial(pattern.n) if is_clique(pattern) else count


def is_clique(graph: Graph) -> bool:
    """Whether all pairs of a simple graph are edges."""
    return 2 * graph.m == graph.n * (graph.n - 1)


def count_triangles(graph: Graph) -> int:
    """Count the triangles, each from its vertex of lowest degree."""
    starts, higher = _upward(graph)
    if graph.m**1.5 > MAX_STEPS and np.diff(starts)[higher[:-1]].sum() > MAX_STEPS:
        raise _too_long()
    sketches = np.empty((graph.n, 4), np.int64)
    return _triangles(starts, higher, sketches, np.zeros(graph.n, np.uint8))


def count_squares(graph: Graph) -> int:
    """Count the cycles of length 4, each from its vertex of highest degree."""
    rows, ranks = _unsigned(graph), _ranks(graph)
    # A path reads and writes several arrays, so it counts as three steps.
    if 3 * np.diff(_upward(graph)[0]).astype(float) @ graph.degrees > MAX_STEPS:
        raise _too_long()
    return _squares(*rows, ranks, np.zeros(graph.n, np.int64), np.zeros(graph.n, np.int64))


def balls(graph: Graph, radius: int) -> Iterator[np.ndarray]:
    """Yield the edges within `radius` of each vertex, numbered as met. The array is reused."""
    rows = *_unsigned(graph), *_upward(graph)
    numbers, members = np.full(graph.n, -1, np.int32), np.empty(graph.n, np.uint32)
    edges = np.empty((graph.m, 2), np.int32)
    for root in range(graph.n):
        yield edges[: _ball(*rows, root, radius, numbers, members, edges)]


def _too_long() -> InputError:
    return InputError(f"this count needs over {MAX_STEPS:,} steps, which is the limit")


def _unsigned(graph: Graph) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows in a form that spares a kernel its tests for a negative index."""
    return graph.indptr.view(np.uint64), graph.indices.view(np.uint32)


def _ranks(graph: Graph) -> np.ndarray:
    return graph.degrees << 32 | np.arange(graph.n)


def _upward(graph: Graph) -> tuple[np.ndarray, np.ndarray]:
    """Return each edge in the row of its end of lower degree."""
    starts, higher = np.zeros(graph.n + 1, np.uint64), np.empty(graph.m + 1, np.uint32)
    _keep_higher(*_unsigned(graph), _ranks(graph), starts, higher)
    return starts, higher


@kernel
def _keep_higher(
    indptr: np.ndarray,
    indices: np.ndarray,
    ranks: np.ndarray,
    starts: np.ndarray,
    higher: np.ndarray,
) -> None:
    count = np.uint64(0)
    for u in range(len(ranks)):
        for edge in range(indptr[u], indptr[u + 1]):
            higher[count] = indices[edge]
            count += np.uint64(ranks[indices[edge]] > ranks[u])
        starts[u + 1] = count


@kernel
def _backtrack(
    indptr: np.ndarray,
    indices: np.ndarray,
    anchors: np.ndarray,
    needs: np.ndarray,
    marking: int,
    marks: np.ndarray,
    stack: np.ndarray,
    stride: int,
    steps: Any,
) -> int:
    """Count the maps that start at every `stride`th vertex, or return −1 if the steps run out.

    The image at each depth is a neighbour of that at the depth `anchors[depth]`, and of those at
    the depths in the bits of `needs[depth]`. Bit d of `marks[v]` is set if v is next to image d.
    """
    images, places, ends = stack[0], stack[1], stack[2]
    count, last, one = 0, len(anchors) - 1, np.uint64(1)
    for root in range(stride // 2, len(marks), stride):
        depth, entering, images[0] = 0, True, root
        while depth >= 0:
            # The marks of an image are set on entering it, and cleared on leaving.
            if marking >> depth & 1:
                first, end = indptr[images[depth]], indptr[images[depth] + one]
                steps -= np.int64(end - first)
                for edge in range(first, end):
                    marks[indices[edge]] ^= 1 << depth
            if entering:
                depth += 1
                anchor = images[anchors[depth]]
                places[depth], ends[depth] = indptr[anchor], indptr[anchor + one]
                steps -= VISIT + np.int64(ends[depth] - places[depth])
            elif depth == 0:
                break
            need, wanted, entering = needs[depth], needs[last], False
            for place in range(places[depth], ends[depth]):
                if marks[indices[place]] & need != need:
                    continue
                images[depth] = indices[place]
                if depth < last - 1:
                    places[depth], entering = place + one, True
                    break
                # The last image is only counted.
                anchor = images[anchors[last]]
                steps -= VISIT + np.int64(indptr[anchor + one] - indptr[anchor])
                for edge in range(indptr[anchor], indptr[anchor + one]):
                    count += marks[indices[edge]] & wanted == wanted
            if steps < 0:
                return -1
            depth -= not entering
    return count


@kernel
def _triangles(
    starts: np.ndarray, higher: np.ndarray, sketches: np.ndarray, marks: np.ndarray
) -> int:
    """Count the higher neighbours that the ends of each edge share.

    A sketch is four words, in each of which those neighbours set a hashed bit. In a sparse graph,
    most pairs of sketches share no bit in some word, which spares a short, unpredictable loop.
    """
    for u in range(len(marks)):
        a = b = c = d = 0
        for edge in range(starts[u], starts[u + 1]):
            mixed = higher[edge] * 0x9E3779B1
            a, b = a | 1 << (mixed >> 8 & 63), b | 1 << (mixed >> 14 & 63)
            c, d = c | 1 << (mixed >> 20 & 63), d | 1 << (mixed >> 26 & 63)
        sketches[u, 0], sketches[u, 1], sketches[u, 2], sketches[u, 3] = a, b, c, d
    count = 0
    for u in range(len(marks)):
        a, b, c, d, marked = sketches[u, 0], sketches[u, 1], sketches[u, 2], sketches[u, 3], False
        for edge in range(starts[u], starts[u + 1]):
            v = higher[edge]
            shared = (a & sketches[v, 0] != 0) + (b & sketches[v, 1] != 0)
            if shared + (c & sketches[v, 2] != 0) + (d & sketches[v, 3] != 0) == 4:
                if not marked:
                    for own in range(starts[u], starts[u + 1]):
                        marks[higher[own]], marked = 1, True
                for onward in range(starts[v], starts[v + 1]):
                    count += marks[higher[onward]]
        if marked:
            for own in range(starts[u], starts[u + 1]):
                marks[higher[own]] = 0
    return count


@kernel
def _squares(
    indptr: np.ndarray, indices: np.ndarray, ranks: np.ndarray, seen: np.ndarray, paths: np.ndarray
) -> int:
    """Count the pairs of two-step paths from a vertex to another, all through lower ranks."""
    count = 0
    for u in range(len(ranks)):
        for edge in range(indptr[u], indptr[u + 1]):
            v = indices[edge]
            if ranks[v] > ranks[u]:
                continue
            for onward in range(indptr[v], indptr[v + 1]):
                w = indices[onward]
                before = paths[w] * (seen[w] == u)
                count += before * (ranks[w] < ranks[u])
                seen[w], paths[w] = u, before + 1
    return count


@kernel
def _ball(
    indptr: np.ndarray,
    indices: np.ndarray,
    starts: np.ndarray,
    higher: np.ndarray,
    root: int,
    radius: int,
    numbers: np.ndarray,
    members: np.ndarray,
    edges: np.ndarray,
) -> int:
    """Search breadth first, fill in the ball's edges, and return their number."""
    numbers[root], members[0] = 0, root
    inner, size, count = 0, 1, 0
    for _ in range(radius):
        first, inner = inner, size
        for u in members[first:inner]:
            for edge in range(indptr[u], indptr[u + 1]):
                if numbers[indices[edge]] < 0:
                    numbers[indices[edge]], members[size] = size, indices[edge]
                    size += 1
    for u in members[:size]:
        for edge in range(starts[u], starts[u + 1]):
            if numbers[higher[edge]] >= 0:
                edges[count, 0], edges[count, 1] = numbers[u], numbers[higher[edge]]
                count += 1
    for u in members[:size]:
        numbers[u] = -1
    return count
