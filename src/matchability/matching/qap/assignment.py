"""Exact linear assignment by shortest augmenting paths (Jonker and Volgenant, 1987)."""

import numpy as np

from matchability.core.compiled import kernel

# Columns are compared a block at a time, so that only one block is searched for the minimum.
BLOCK = 256


def assign(gains: np.ndarray, prices: np.ndarray | None = None) -> np.ndarray:
    """Return each row's column in an assignment of the largest total gain; −1 for rows left over.

    The gains must be finite. Ties go by column order alone, never to the diagonal or to an earlier
    answer, so shuffling the columns removes all bias. For a square matrix, `prices` is a guess at
    the columns' dual values, which only saves time.

    >>> assign(np.array([[2.0, 1.0], [5.0, 1.0]]))
    array([1, 0])
    """
    if gains.shape[0] <= gains.shape[1]:
        guess = np.zeros(gains.shape[1]) if prices is None else prices.copy()
        return _assign(np.ascontiguousarray(gains), guess)
    columns = np.full(len(gains), -1)
    columns[assign(gains.T)] = np.arange(gains.shape[1])
    return columns


def rank_one_prices(gains: np.ndarray) -> np.ndarray:
    """Return the optimal prices of the rank-one matrix with these row and column sums."""
    rows, columns = (gains.sum(axis=axis, dtype=np.float64) for axis in (1, 0))
    prices, total = np.zeros(len(columns)), rows.sum()
    if abs(total) > 0.1 * np.abs(rows).sum():
        # Sorted rows take sorted columns, and each would just as soon have the one before.
        order = np.argsort(columns)
        prices[order[1:]] = np.cumsum(np.sort(rows / total)[1:] * np.diff(columns[order]))
    return prices


@kernel
def _assign(gains: np.ndarray, prices: np.ndarray) -> np.ndarray:
    """Add the rows one by one, each along a shortest path to a free column.

    Gradients of sparse graphs are full of ties. Prices that start at zero keep those ties, and a
    free column wins each of them, so a search ends after a few rows instead of crossing a plateau.
    """
    rows, columns = gains.shape
    column_of, row_of = np.full(rows, -1), np.full(columns, -1)
    distances = np.empty(columns)
    taken = np.zeros(columns, np.float32)  # infinite once a column has a row
    # The search's log: the row scanned at each step, and the column that it then settled.
    scanned, offsets = np.empty(rows, np.int64), np.empty(rows)
    settled, reach, old_prices = np.empty(rows, np.int64), np.empty(rows), np.empty(rows)
    for root in range(rows):
        distances[:] = np.inf
        row, offset, last = root, 0.0, 0
        while True:
            column = _scan(gains[row], offset, prices, taken, distances)
            scanned[last], offsets[last], settled[last] = row, offset, column
            reach[last], old_prices[last] = distances[column], prices[column]
            row = row_of[column]
            if row < 0:
                break
            offset = distances[column] + (gains[row, column] - prices[column])
            prices[column] = distances[column] = np.inf
            last += 1
        taken[column] = np.inf
        for step in range(last):
            prices[settled[step]] = old_prices[step] + (reach[last] - reach[step])
        # Finding predecessors for the one path is cheaper than storing them in every scan.
        while last >= 0:
            column, best, shortest = settled[last], 0, np.inf
            for step in range(last + 1):
                length = offsets[step] - gains[scanned[step], column]
                if length < shortest:
                    best, shortest = step, length
            column_of[scanned[best]], row_of[column] = column, scanned[best]
            last = best - 1
    return column_of


@kernel
def _scan(
    gains: np.ndarray, offset: float, prices: np.ndarray, taken: np.ndarray, distances: np.ndarray
) -> int:
    """Shorten the distances through one row, and return the nearest column, a free one on ties."""
    nearest = nearest_free = _rank(np.inf)
    block = block_free = 0
    for first in range(0, len(gains), BLOCK):
        least = least_free = _rank(np.inf)
        # Unsigned indices spare the test for negative ones, which would stop vectorisation.
        for column in range(np.uint64(first), np.uint64(min(first + BLOCK, len(gains)))):
            distance = min(distances[column], (offset - gains[column]) + prices[column])
            distances[column] = distance
            least = min(least, _rank(distance))
            least_free = min(least_free, _rank(distance + taken[column]))
        if least < nearest:
            nearest, block = least, first
        if least_free < nearest_free:
            nearest_free, block_free = least_free, first
    if nearest_free == nearest:
        while _rank(distances[block_free] + taken[block_free]) != nearest:
            block_free += 1
        return block_free
    while _rank(distances[block]) != nearest:
        block += 1
    return block


@kernel
def _rank(value: float) -> int:
    """Return an integer that sorts as the float does. Minima of integers are vectorised."""
    bits = np.float64(value).view(np.int64)
    return bits ^ ((bits >> 63) & 0x7FFFFFFFFFFFFFFF)  # type: ignore[return-value]
