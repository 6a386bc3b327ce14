"""How well a mapping aligns two graphs."""

import numpy as np

from matchability.compiled import kernel
from matchability.graph import Graph


def overlap(a: Graph, b: Graph, mapping: np.ndarray) -> float:
    """Return Σ A[i, k] B[mapping[i], mapping[k]] over ordered pairs, which FAQ maximises."""
    return _overlap(
        a.indptr, a.indices, entry_weights(a), b.indptr, b.indices, entry_weights(b), mapping
    )


def disagreements(a: Graph, b: Graph, mapping: np.ndarray) -> float:
    """Count the vertex pairs that are an edge in one graph and not in the other.

    With weights, this is the sum of squared differences. Pairs are ordered if either graph is
    directed. The edges of unmatched vertices disagree.
    """
    squares = _sum_of_squares(a) + _sum_of_squares(b) - 2 * overlap(a, b, mapping)
    if not (a.directed or b.directed):
        # Each pair was counted from both ends, and each loop only once.
        loops_a, loops_b = loop_weights(a), loop_weights(b)
        shared = loops_a[mapping >= 0] @ loops_b[mapping[mapping >= 0]]
        squares = (squares + loops_a @ loops_a + loops_b @ loops_b - 2 * shared) / 2
    return round(squares) if a.weights is None and b.weights is None else max(float(squares), 0.0)


def entry_weights(graph: Graph) -> np.ndarray:
    """Return the weights as kernels take them: an empty array stands for all ones."""
    return np.empty(0) if graph.weights is None else graph.weights


def loop_weights(graph: Graph) -> np.ndarray:
    """Return the diagonal of the adjacency matrix."""
    return _diagonal(graph.indptr, graph.indices, entry_weights(graph))


def _sum_of_squares(graph: Graph) -> float:
    return len(graph.indices) if graph.weights is None else float(graph.weights @ graph.weights)


@kernel
def _entry(
    indptr: np.ndarray, indices: np.ndarray, weights: np.ndarray, row: int, column: int
) -> float:
    low, high = indptr[row], indptr[row + 1]
    while low < high:
        middle = (low + high) >> 1
        if indices[middle] == column:
            return weights[middle] if len(weights) else 1.0
        low, high = (middle + 1, high) if indices[middle] < column else (low, middle)
    return 0.0


@kernel
def _diagonal(indptr: np.ndarray, indices: np.ndarray, weights: np.ndarray) -> np.ndarray:
    diagonal = np.empty(len(indptr) - 1)
    for row in range(len(diagonal)):
        diagonal[row] = _entry(indptr, indices, weights, row, row)
    return diagonal


@kernel
def _overlap(
    a_indptr: np.ndarray,
    a_indices: np.ndarray,
    a_weights: np.ndarray,
    b_indptr: np.ndarray,
    b_indices: np.ndarray,
    b_weights: np.ndarray,
    mapping: np.ndarray,
) -> float:
    """Look up the image of each edge of `a`, so that a dense `b` costs only a logarithm."""
    total = 0.0
    for row in range(len(mapping)):
        if mapping[row] >= 0:
            for edge in range(a_indptr[row], a_indptr[row + 1]):
                image = _entry(
                    b_indptr, b_indices, b_weights, mapping[row], mapping[a_indices[edge]]
                )
                total += image * a_weights[edge] if len(a_weights) else image
    return total
