"""How well a mapping aligns two graphs."""

import numpy as np

from matchability.core.compiled import kernel
from matchability.core.graph import Graph


def overlap(a: Graph, b: Graph, mapping: np.ndarray) -> float:
    """Return Σ A[i, k] B[mapping[i], mapping[k]] over ordered pairs."""
    images = edge_images(a, b, mapping)
    conserved = images >= 0
    if a.weights is None and b.weights is None:
        return float(np.count_nonzero(conserved))
    products = np.ones(np.count_nonzero(conserved))
    if a.weights is not None:
        products *= a.weights[conserved]
    if b.weights is not None:
        products *= b.weights[images[conserved]]
    return float(products.sum())


def disagreements(a: Graph, b: Graph, mapping: np.ndarray) -> float:
    """Count the vertex pairs that are an edge in one graph and not in the other.

    With weights, this is the sum of squared differences. Pairs are ordered if either graph is
    directed. The edges of unmatched vertices disagree.
    """
    squares = _sum_of_squares(a) + _sum_of_squares(b) - 2 * overlap(a, b, mapping)
    if not (a.directed or b.directed):
        # Each pair was counted from both ends, and each loop only once.
        loops_a, loops_b = _loop_weights(a), _loop_weights(b)
        shared = loops_a[mapping >= 0] @ loops_b[mapping[mapping >= 0]]
        squares = (squares + loops_a @ loops_a + loops_b @ loops_b - 2 * shared) / 2
    return round(squares) if a.weights is None and b.weights is None else max(float(squares), 0.0)


def pair_table(a: Graph, b: Graph, mapping: np.ndarray) -> np.ndarray:
    """Count the pairs of matched vertices by [is an edge, has an edge as image]. No loops."""
    paired, matched = mapping >= 0, np.zeros(b.n, bool)
    matched[mapping[paired]] = True
    size, both = np.count_nonzero(paired), np.count_nonzero(edge_images(a, b, mapping) >= 0)
    only_a = np.count_nonzero(paired[a.sources] & paired[a.indices]) - both
    only_b = np.count_nonzero(matched[b.sources] & matched[b.indices]) - both
    table = [[size * (size - 1) - both - only_a - only_b, only_b], [only_a, both]]
    return np.array(table) // (1 if a.directed else 2)


def conserved_degrees(a: Graph, b: Graph, mapping: np.ndarray) -> np.ndarray:
    """Return each vertex's number of edges that map onto edges of `b`."""
    return np.bincount(a.sources[edge_images(a, b, mapping) >= 0], minlength=a.n)


def edge_images(a: Graph, b: Graph, mapping: np.ndarray) -> np.ndarray:
    """Return, for each entry of `a.indices`, the entry of `b.indices` that it maps to, or −1."""
    return _images(a.indptr, a.indices, b.indptr, b.indices, np.asarray(mapping, np.int64))


def _loop_weights(graph: Graph) -> np.ndarray:
    vertices = np.arange(graph.n + 1)
    entries = _images(
        vertices, vertices[:-1].astype(np.int32), graph.indptr, graph.indices, vertices[:-1]
    )
    return (entries >= 0) * (1.0 if graph.weights is None else graph.weights[entries])


def _sum_of_squares(graph: Graph) -> float:
    return len(graph.indices) if graph.weights is None else float(graph.weights @ graph.weights)


@kernel
def _images(
    a_indptr: np.ndarray,
    a_indices: np.ndarray,
    b_indptr: np.ndarray,
    b_indices: np.ndarray,
    mapping: np.ndarray,
) -> np.ndarray:
    """Mark each row of `b` in a table, or bisect it where it is much longer than that of `a`."""
    images = np.full(len(a_indices), -1)
    marks = np.full(len(b_indptr), -1)
    for row, image in enumerate(mapping):
        if image < 0:
            continue
        first, last = b_indptr[image], b_indptr[image + 1]
        marked = last - first < 50 * (a_indptr[row + 1] - a_indptr[row])
        for entry in range(first, last if marked else first):
            marks[b_indices[entry]] = entry
        for edge in range(a_indptr[row], a_indptr[row + 1]):
            column = mapping[a_indices[edge]]
            low, high = (marks[column], 0) if marked else (first, last)
            while not marked and low < high:
                middle = (low + high) >> 1
                low, high = (middle + 1, high) if b_indices[middle] < column else (low, middle)
            if first <= low < last and b_indices[low] == column:
                images[edge] = low
    return images
