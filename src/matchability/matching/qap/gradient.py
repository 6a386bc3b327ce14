"""The gradient of FAQ's objective, kept up to date without a matrix product."""

import numpy as np

from matchability.core.compiled import kernel
from matchability.core.graph import Graph
from matchability.matching.qap.objective import Objective

# Above this product of the two densities, BLAS beats adding up weighted rows.
DENSE_PRODUCT = 0.02
# Temporary arrays have this many rows, so that memory stays at one matrix.
ROWS_AT_ONCE = 64


class Gradient:
    """Half the objective's gradient: `matrix` is (Σ (APBᵀ + AᵀPB) + L) / 2.

    It is affine in P, so a step towards a permutation Q blends in the gradient at Q. Row i of AQB
    is the sum of the rows Q(k) of B over the neighbours k of i.
    """

    def __init__(self, objective: Objective) -> None:
        self._terms = []  # (share, A, B) for each product APB
        for a, b in objective.layers:
            if a.directed or b.directed:
                self._terms += [(0.5, a, _reversed(b)), (0.5, _reversed(a), b)]
            else:
                self._terms += [(1.0, a, b)]
        plain = all(a.weights is None and b.weights is None for a, b in objective.layers)
        self._bits = [_pack(b.indptr, b.indices) for _, _, b in self._terms] if plain else []
        self._linear = None if objective.linear is None else objective.linear.tocoo()
        # Counts of neighbours are exact in single precision.
        self.matrix = np.zeros((objective.n, objective.n), np.float32 if plain else np.float64)

    def start_at_barycentre(self) -> None:
        """Set P to 1/n everywhere."""
        self.matrix.fill(0)
        for share, a, b in self._terms:
            out_strength = share * np.bincount(a.sources, a.weights, minlength=a.n) / a.n
            in_strength = np.bincount(b.indices, b.weights, minlength=b.n)
            for first in range(0, a.n, ROWS_AT_ONCE):
                rows = slice(first, first + ROWS_AT_ONCE)
                self.matrix[rows] += np.outer(out_strength[rows], in_strength)
        self._add_linear(1.0)

    def move_towards(self, permutation: np.ndarray, step: float) -> None:
        """Replace P by (1 − step) P + step Q."""
        for term, (share, a, b) in enumerate(self._terms):
            keep, share = 1.0 if term else 1.0 - step, share * step
            images = permutation[a.indices]
            if self._bits:
                _blend_bit_rows(self.matrix, keep, share, a.indptr, images, self._bits[term])
            elif len(a.indices) * len(b.indices) > DENSE_PRODUCT * a.n**4:
                self.matrix *= keep
                self.matrix += (share * a.adjacency.toarray()) @ b.adjacency.toarray()[permutation]
            else:
                rows = a.indptr, images, share * a.adjacency.data
                _blend_weighted_rows(
                    self.matrix, keep, *rows, b.indptr, b.indices, b.adjacency.data
                )
        self._add_linear(step)

    def _add_linear(self, share: float) -> None:
        if self._linear is not None:
            self.matrix[self._linear.coords] += share / 2 * self._linear.data


def _reversed(graph: Graph) -> Graph:
    return Graph.from_matrix(graph.adjacency.T, directed=True) if graph.directed else graph


@kernel
def _pack(indptr: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """Pack each row into `width` bytes: column j is bit j // width of byte j % width."""
    n = len(indptr) - 1
    width = 8 * ((n + 63) // 64)
    bits = np.zeros((n, width), np.uint8)
    for row in range(n):
        bit = 0
        for column in indices[indptr[row] : indptr[row + 1]]:
            while column >= (bit + 1) * width:
                bit += 1
            bits[row, column - bit * width] |= 1 << bit
    return bits.view(np.uint64)


@kernel
def _blend_bit_rows(
    matrix: np.ndarray,
    keep: float,
    share: float,
    indptr: np.ndarray,
    images: np.ndarray,
    bits: np.ndarray,
) -> None:
    """Set each row to keep · row + share · (the sum of its neighbours' images' rows of bits).

    A shift and a mask turn a word into eight byte-wide counters, so a vector instruction adds up
    to 64 columns, and all of B stays in the processor's cache.
    """
    n, words = bits.shape
    lanes = np.empty((8, words), np.uint64)
    counts = lanes.reshape(-1).view(np.uint8)
    low_bits = np.uint64(0x0101010101010101)
    for row in range(n):
        target = matrix[row]
        old, new = np.float32(keep), np.float32(share)
        # A byte counts to 255.
        for first in range(indptr[row], indptr[row + 1], 255):
            lanes[:] = 0
            for image in images[first : min(first + 255, indptr[row + 1])]:
                source = bits[image]
                for bit in range(8):
                    lane, shift = lanes[bit], np.uint64(bit)
                    for word in range(words):
                        lane[word] += (source[word] >> shift) & low_bits
            for column in range(n):
                target[column] = old * target[column] + new * np.float32(counts[column])
            old = np.float32(1)
        if indptr[row] == indptr[row + 1] and keep != 1:
            target *= old


@kernel
def _blend_weighted_rows(
    matrix: np.ndarray,
    keep: float,
    indptr: np.ndarray,
    images: np.ndarray,
    shares: np.ndarray,
    b_indptr: np.ndarray,
    b_indices: np.ndarray,
    b_weights: np.ndarray,
) -> None:
    """As `_blend_bit_rows`, with a share for each neighbour and sparse, weighted rows of B."""
    for row in range(len(matrix)):
        target = matrix[row]
        for column in range(len(target)):
            target[column] *= keep
        for edge in range(indptr[row], indptr[row + 1]):
            for entry in range(b_indptr[images[edge]], b_indptr[images[edge] + 1]):
                target[b_indices[entry]] += shares[edge] * b_weights[entry]
