"""Colourings of a graph's vertices: all of them, or a Markov chain through them."""

import numpy as np

from matchability.core.compiled import kernel
from matchability.core.graph import Graph

MAX_COLOURINGS = 2**20


def can_enumerate(n: int, colours: int) -> bool:
    """Whether all colourings can be listed: up to 20 vertices in two colours, or 12 in three."""
    return n <= 20 and colours**n * colours**2 <= 9 * MAX_COLOURINGS


def all_colourings(
    graph: Graph, least: np.ndarray, most: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """List the colourings whose class sizes lie in these ranges, one range a colour.

    Returns the colourings, their class sizes, and their edges between each ordered pair of classes.
    """
    colours = len(least)
    every = np.indices((colours,) * graph.n, dtype=np.int8).reshape(graph.n, -1)
    sizes = np.stack([(every == colour).sum(axis=0) for colour in range(colours)], axis=1)
    allowed = ((sizes >= least) & (sizes <= most)).all(axis=1)
    every = every[:, allowed]
    counts = np.zeros((every.shape[1], colours, colours), np.int64)
    adjacency = graph.adjacency.toarray().astype(np.float32)
    for first in range(colours):
        neighbours = adjacency @ (every == first)
        for second in range(colours):
            counts[:, first, second] = (neighbours * (every == second)).sum(axis=0)
    return every.T, sizes[allowed], counts


def equipartitions(graph: Graph, blocks: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return `all_colourings` whose class sizes differ by one at most."""
    least, most = graph.n // blocks, -(-graph.n // blocks)
    return all_colourings(graph, np.full(blocks, least), np.full(blocks, most))


def block_edges(graph: Graph, labels: np.ndarray, blocks: int) -> np.ndarray:
    """Count the edges between each ordered pair of classes. The counts sum to 2m."""
    labels = labels.astype(np.int32)
    cells = np.repeat(labels * blocks, graph.degrees) + labels[graph.indices]
    return np.bincount(cells, minlength=blocks**2).reshape(blocks, blocks)


@kernel
def anneal(
    indptr: np.ndarray,
    indices: np.ndarray,
    colouring: np.ndarray,
    costs: np.ndarray,
    least: np.ndarray,
    most: np.ndarray,
    coldness: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """Run a Metropolis sweep at each inverse temperature, and return the energy before each.

    The energy is the sum of the edges' costs. A move recolours a vertex, or swaps its colour with
    another's, and keeps the class sizes in range. Each vertex's cost under each colour is kept up
    to date, so a rejected move reads no row of the graph. `colouring` is changed in place.
    """
    n, colours = len(colouring), len(costs)
    fields, sizes = np.zeros((n, colours)), np.zeros(colours, np.int64)
    energy = 0.0
    for u in range(n):
        sizes[colouring[u]] += 1
        for edge in range(indptr[u], indptr[u + 1]):
            for colour in range(colours):
                fields[u, colour] += costs[colour, colouring[indices[edge]]]
        energy += fields[u, colouring[u]] / 2
    energies = np.empty(len(coldness))
    for sweep in range(len(coldness)):
        energies[sweep] = energy
        for u in range(n):
            old, partner = colouring[u], int(rng.random() * 2 * n)
            swap = partner < n
            new = colouring[partner] if swap else int(rng.random() * colours)
            if new == old or (not swap and (sizes[old] <= least[old] or sizes[new] >= most[new])):
                continue
            change = fields[u, new] - fields[u, old]
            if swap:
                change += fields[partner, old] - fields[partner, new]
                if _adjacent(indptr, indices, u, partner):
                    change += 2 * costs[old, new] - costs[old, old] - costs[new, new]
            if rng.random() >= np.exp(-coldness[sweep] * change):
                continue
            energy += change
            for _ in range(2 if swap else 1):
                colouring[u] = new
                sizes[old] -= 1
                sizes[new] += 1
                for colour in range(colours):
                    difference = costs[colour, new] - costs[colour, old]
                    for edge in range(indptr[u], indptr[u + 1]):
                        fields[indices[edge], colour] += difference
                u, old, new = partner, new, old
    return energies


@kernel
def _adjacent(indptr: np.ndarray, indices: np.ndarray, u: int, v: int) -> bool:
    low, high = indptr[u], indptr[u + 1]
    while low < high:
        middle = (low + high) // 2
        if indices[middle] == v:
            return True
        if indices[middle] < v:
            low = middle + 1
        else:
            high = middle
    return False
