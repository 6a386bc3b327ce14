"""Drawing shuffles and counting their disagreements.

One shuffle costs the degrees of the moved vertices. Where those add up to more than the words in
the adjacency matrix at one bit a pair, whole bit rows are compared instead. Both counts are exact,
and see the same shuffles.
"""

import numpy as np

from matchability.core.compiled import kernel
from matchability.core.graph import Graph


def sample_disagreements(graph: Graph, k: int, samples: int, seed: int) -> np.ndarray:
    """Return the disagreements of `samples` uniform shuffles that each move exactly k vertices."""
    words = -(-graph.n // 64)
    moved_degrees = k * len(graph.indices) / graph.n
    if graph.weights is None and not graph.directed and moved_degrees > 64 * words**2:
        bits = _bit_rows(graph.indptr, graph.indices)
        return _sample_by_bits(bits, graph.n, k, samples, np.random.default_rng(seed))
    # An arc into a moved vertex is in the transpose's row; the seed repeats the shuffles there.
    matrices = [graph.adjacency, graph.adjacency.T.tocsr()] if graph.directed else [graph.adjacency]
    counts = np.zeros(samples)
    for rows in matrices:
        indptr, indices = rows.indptr.astype(np.uint64), rows.indices.astype(np.uint32)
        counts += _sample_by_rows(
            indptr, indices, rows.data, k, samples, np.random.default_rng(seed)
        )
    return counts


@kernel
def _draw_shuffle(order: np.ndarray, image: np.ndarray, k: int, rng: np.random.Generator) -> None:
    """Replace the last shuffle by a new one: `order[:k]` are moved, and v goes to `image[v]`.

    A random sequence of k vertices is cut into cycles. Uniform cuts of what remains would give a
    uniform permutation, so cutting afresh after any cycle of length 1 gives a uniform derangement.
    """
    for i in range(k):
        image[order[i]] = order[i]
    for i in range(k):
        j = i + int(rng.random() * (len(order) - i))
        order[i], order[j] = order[j], order[i]
    start = 0
    while start < k:
        last = start + int(rng.random() * (k - start))
        if last == start:
            start = 0
            continue
        for i in range(start, last):
            image[order[i]] = order[i + 1]
        image[order[last]] = order[start]
        start = last + 1


@kernel
def _sample_by_rows(
    indptr: np.ndarray,
    indices: np.ndarray,
    weights: np.ndarray,
    k: int,
    samples: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Count from the edges of the moved vertices alone.

    With a = A[u, v] and b = A[σu, σv], Σ|a| = Σ|b| over the pairs that σ moves. So Σ|a − b| is also
    the sum of |a − b| + |a| − |b|, whose terms vanish unless (u, v) is an edge.
    """
    n = len(indptr) - 1
    order, image = np.arange(n).astype(np.uint32), np.arange(n).astype(np.uint32)
    image_row = np.zeros(n)
    counts = np.zeros(samples)
    for sample in range(samples):
        _draw_shuffle(order, image, k, rng)
        total = 0.0
        for u in order[:k]:
            first, stop = indptr[image[u]], indptr[image[u] + 1]
            for edge in range(first, stop):
                image_row[indices[edge]] = weights[edge]
            for edge in range(indptr[u], indptr[u + 1]):
                v = indices[edge]
                a, b = weights[edge], image_row[image[v]]
                # An edge between two moved vertices is met from both ends.
                total += (abs(a - b) + abs(a) - abs(b)) * (0.5 + 0.5 * (image[v] == v))
            for edge in range(first, stop):
                image_row[indices[edge]] = 0.0
        counts[sample] = max(total, 0.0)  # Fractional weights can round to just below 0.
    return counts


@kernel
def _bit_rows(indptr: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """Return the adjacency matrix at one bit a pair, padded to whole blocks of 64 x 64."""
    n = len(indptr) - 1
    words = (n + 63) // 64
    bits = np.zeros((64 * words, words), dtype=np.uint64)
    for u in range(n):
        for v in indices[indptr[u] : indptr[u + 1]]:
            bits[u, v // 64] |= np.uint64(1) << np.uint64(v % 64)
    return bits


@kernel
def _sample_by_bits(
    bits: np.ndarray, n: int, k: int, samples: int, rng: np.random.Generator
) -> np.ndarray:
    """Count 64 pairs at a time. Columns cannot be permuted in bulk, but a transpose's rows can."""
    words = bits.shape[1]
    order, image = np.arange(n).astype(np.uint32), np.arange(n).astype(np.uint32)
    # Indexed by row within its block, block row, block column.
    shuffled = np.zeros((64, words, words), dtype=np.uint64)
    counts = np.zeros(samples)
    for sample in range(samples):
        _draw_shuffle(order, image, k, rng)
        for u in range(64 * words):
            source, target = bits[image[u] if u < n else u], shuffled[u & 63, u >> 6]
            for word in range(words):
                target[word] = source[word]
        _transpose_blocks(shuffled.reshape(-1))
        total = np.uint64(0)
        for v in range(n):
            row, column = np.uint64(image[v] & 63), np.uint64(image[v] >> 6)
            for word in range(words):
                total += _count_bits(bits[v, word] ^ shuffled[row, word, column])
        counts[sample] = total / 2
    return counts


@kernel
def _transpose_blocks(flat: np.ndarray) -> None:
    """Transpose each 64 x 64 block in place, by swapping off-diagonal squares of side 32, 16, ...

    The same row of all blocks lies together, so the inner loop is long and vectorised.
    """
    side, mask = np.uint64(32), np.uint64(0xFFFFFFFF)
    span = len(flat) // 2
    while side:
        for start in range(0, len(flat), 2 * span):
            top, bottom = flat[start : start + span], flat[start + span : start + 2 * span]
            for i in range(span):
                swap = ((top[i] >> side) ^ bottom[i]) & mask
                top[i] ^= swap << side
                bottom[i] ^= swap
        span //= 2
        side >>= np.uint64(1)
        mask ^= mask << side


@kernel
def _count_bits(word: np.uint64) -> np.uint64:
    """Count the set bits, in the form that LLVM turns into one instruction."""
    twos, fours = np.uint64(0x5555555555555555), np.uint64(0x3333333333333333)
    word -= (word >> np.uint64(1)) & twos
    word = (word & fours) + ((word >> np.uint64(2)) & fours)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return (word * np.uint64(0x0101010101010101)) >> np.uint64(56)
