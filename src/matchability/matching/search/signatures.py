"""Describe each vertex by numbers that need no matching, and that noise changes only a little.

Powers of the degree are summed over neighbours again and again, with products among the sums. That
counts small trees around the vertex, as in Mao, Wu, Xu and Yu (2023). Each number keeps only what
the earlier ones do not explain, so squared distances add up to a log likelihood.
"""

import numpy as np
from scipy.special import ndtri

from matchability.core.graph import Graph

POWERS = 3
DEPTH = 8
BRANCHING_DEPTH = 4
# The correlation between the two graphs that each step or factor leaves, at most.
CORRELATION = 0.88
# Numbers with less variance than this, as in a regular graph, fade out.
RIDGE = 1e-4
QUANTILES = 12


def signatures(a: Graph, b: Graph) -> tuple[np.ndarray, np.ndarray]:
    """Return a row for each vertex. A pair's log likelihood is minus their squared distance."""
    if not (a.m and b.m):
        return np.zeros((a.n, 0), np.float32), np.zeros((b.n, 0), np.float32)
    # Unequal numbers of edges prove that much noise.
    step = min(CORRELATION, (min(a.m, b.m) / max(a.m, b.m)) ** 0.75)
    first, second = (np.column_stack([_tree_counts(g, step), _degree_profiles(g)]) for g in (a, b))
    return first, second


def _tree_counts(graph: Graph, step: float) -> np.ndarray:
    adjacency, linked = graph.adjacency.astype(np.float32), graph.degrees > 0
    scale = np.maximum(graph.degrees, 1).astype(np.float32)[:, np.newaxis] ** -0.5
    found, orders = [linked[:, np.newaxis].astype(np.float32)], []

    def added(columns: np.ndarray, order: np.ndarray) -> np.ndarray:
        """Orthonormalise in order, so that a column means the same in both graphs."""
        columns, count = columns * found[0], np.float32(linked.sum())
        for earlier in found:
            columns -= earlier @ (earlier.T @ columns / count)
        covariance = np.float64(columns.T) @ columns / count + RIDGE * np.eye(len(order))
        found.append(columns @ np.float32(np.linalg.inv(np.linalg.cholesky(covariance)).T))
        orders.append(order)
        return found[-1].clip(-3, 3)

    counts = np.bincount(graph.degrees[linked])
    ranks = (counts.cumsum() - counts / 2) / counts.sum()
    degree = ndtri(ranks).clip(-2.5, 2.5).astype(np.float32)[graph.degrees]
    order = np.arange(1, POWERS + 1)
    front = added(np.column_stack([degree**power for power in order.tolist()]), order)
    for depth in range(DEPTH):
        front = added(scale * (adjacency @ front), order := order + 1)
        if depth < BRANCHING_DEPTH:
            higher = np.array([2 * order[0], order[0] + 1])
            products = added(front[:, :1] * np.column_stack([front[:, 0], degree]), higher)
            front, order = np.column_stack([front, products]), np.append(order, higher)
    correlation = step ** np.concatenate(orders)
    weights = np.sqrt(correlation / (1 - correlation**2) / 2, dtype=np.float32)
    # Outliers are the least stable.
    return 2 * np.arcsinh(np.column_stack(found[1:]) / 2) * weights


def _degree_profiles(graph: Graph) -> np.ndarray:
    """Return the square roots of each vertex's numbers of neighbours above degree quantiles."""
    levels = np.quantile(graph.degrees[graph.indices], np.arange(QUANTILES) / QUANTILES)
    return np.sqrt(graph.adjacency @ (graph.degrees[:, np.newaxis] >= levels), dtype=np.float32)
