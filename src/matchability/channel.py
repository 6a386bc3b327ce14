"""The corrupting channel: flip vertex pairs, then shuffle the vertices (Definition 1)."""

from dataclasses import replace

import numpy as np

from matchability.compiled import kernel
from matchability.errors import InputError
from matchability.graph import Graph, GraphLike, as_graph
from matchability.seeding import Seed, generator

MAX_EDGES = 500_000_000


def corrupt(
    a: GraphLike,
    p: float = 0.0,
    *,
    lost: float | None = None,
    added: float | None = None,
    seed: Seed = None,
) -> tuple[Graph, np.ndarray]:
    """Return a noisy, shuffled copy `b` of a graph, and `truth`: vertex i is `truth[i]` of `b`.

    Each pair of vertices (each ordered pair, if directed) is flipped with probability `p`. `lost`
    replaces that rate for the edges, and `added` for the other pairs. Loops stay. Surviving edges
    keep their weights, and added ones get the median weight. The labels of `b` are 0 to n − 1.
    The time is proportional to the edges read and written, not to n².

    >>> b, truth = corrupt([[0, 1, 0], [1, 0, 0], [0, 0, 0]], 1.0, seed=1)
    >>> b.degrees[truth]
    array([1, 1, 2])
    """
    graph = as_graph(a)
    lost, added = (p if rate is None else rate for rate in (lost, added))
    for name, rate in {"p": p, "lost": lost, "added": added}.items():
        if not 0 <= rate <= 1:
            raise InputError(f"{name} must be a probability, from 0 to 1, not {rate}")
    expected = added * graph.n * (graph.n - 1) / (1 if graph.directed else 2)
    if expected > MAX_EDGES:
        raise InputError(
            f"a rate of {added} adds about {expected:,.0f} edges, which need "
            f"{12 * expected / 1e9:,.0f} GB; the limit is {MAX_EDGES:,} edges"
        )
    rng = generator(seed)
    truth = rng.permutation(graph.n)
    shuffled = graph.subgraph(np.argsort(truth))
    # A binomial count passes this with probability below 10⁻³⁰.
    capacity = graph.m + int(expected + 12 * np.sqrt(expected)) + 100
    indptr, indices = _flip(
        shuffled.indptr, shuffled.indices, graph.directed, float(lost), float(added), capacity, rng
    )
    if not graph.directed:
        indptr, indices = _mirror(indptr, indices)
    noisy = Graph(indptr, indices, None, range(graph.n), graph.directed)
    if graph.weights is not None:
        weights = np.full(len(indices), np.quantile(graph.weights, 0.5, method="lower"))
        _, survivors, originals = np.intersect1d(
            _pair_numbers(noisy), _pair_numbers(shuffled), assume_unique=True, return_indices=True
        )
        weights[survivors] = shuffled.adjacency.data[originals]
        noisy = replace(noisy, weights=weights)
    return noisy, truth


def _pair_numbers(graph: Graph) -> np.ndarray:
    return graph.sources.astype(np.int64) * graph.n + graph.indices


@kernel
def _flip(
    indptr: np.ndarray,
    indices: np.ndarray,
    directed: bool,
    lost: float,
    added: float,
    capacity: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the noisy rows; of an undirected graph, the upper triangle.

    Geometric jumps lead from one added edge to the next, so the pairs between cost nothing.
    """
    n = len(indptr) - 1
    mean_jump = -1 / np.log1p(-added) if added > 0 else np.inf
    starts = np.zeros(n + 1, np.int64)
    noisy = np.empty(capacity, np.int32)
    count = 0
    for row in range(n):
        first = 0 if directed else row
        edge, end = indptr[row], indptr[row + 1]
        while edge < end and indices[edge] < first:
            edge += 1
        landing = first - 1
        while landing < n:
            jump = rng.standard_exponential() * mean_jump
            landing += 1 + (int(jump) if jump < n else n)
            is_new = landing < n and landing != row
            while edge < end and indices[edge] <= landing:
                is_new = is_new and indices[edge] != landing
                if indices[edge] == row or rng.random() >= lost:
                    noisy[count] = indices[edge]
                    count += 1
                edge += 1
            if is_new:
                noisy[count] = landing
                count += 1
        starts[row + 1] = count
    return starts, noisy[:count]


@kernel
def _mirror(indptr: np.ndarray, indices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Complete an upper triangle to symmetric rows, in a third of the memory of SciPy's A + Aᵀ."""
    n = len(indptr) - 1
    starts = np.zeros(n + 1, np.int64)
    for row in range(n):
        starts[row + 1] += starts[row] + indptr[row + 1] - indptr[row]
        for column in indices[indptr[row] : indptr[row + 1]]:
            starts[column + 1] += column != row
    whole = np.empty(starts[n], np.int32)
    filled = starts.copy()
    for row in range(n):
        for column in indices[indptr[row] : indptr[row + 1]]:
            whole[filled[row]] = column
            filled[row] += 1
            if column != row:
                whole[filled[column]] = row
                filled[column] += 1
    return starts, whole
