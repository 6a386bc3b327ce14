"""Hiding some pairs of vertices from a fit, to judge it on them."""

from dataclasses import dataclass

import numpy as np

from matchability.core.graph import Graph

MAX_PAIRS = 500_000


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Hidden pairs. In a large graph they are a sample, and each stands for `weights` pairs."""

    pairs: np.ndarray
    is_edge: np.ndarray
    weights: np.ndarray

    def loss(self, predictions: np.ndarray) -> float:
        """Return the sum of squared errors."""
        return float(self.weights @ (predictions - self.is_edge) ** 2)


def hide_edges(graph: Graph, share: float, rng: np.random.Generator) -> tuple[Graph, np.ndarray]:
    """Hide each edge with this probability. Return the rest of the graph, and the hidden edges."""
    edges = graph.edges()
    hidden = rng.random(len(edges)) < share
    return Graph.from_edges(graph.n, edges[~hidden]), edges[hidden]


def hide_pairs(graph: Graph, share: float, rng: np.random.Generator) -> tuple[Graph, HeldOut]:
    """Hide each pair with this probability (Li, Levina and Zhu, 2020), in time linear in the edges.

    A hidden non-edge looks like any other to the fit, so non-edges can be sampled afterwards.
    """
    rest, edges = hide_edges(graph, share, rng)
    some_edges = edges[rng.permutation(len(edges))[:MAX_PAIRS]]
    all_pairs = graph.n * (graph.n - 1) // 2
    draws = min(MAX_PAIRS, 10 + all_pairs // 2, 20_000 + 8 * len(edges))
    drawn = np.sort(rng.integers(graph.n**2, size=draws))
    stored = np.append(graph.sources.astype(np.int64) * graph.n + graph.indices, graph.n**2)
    others = np.column_stack(np.divmod(drawn[stored[stored.searchsorted(drawn)] != drawn], graph.n))
    others = others[others[:, 0] != others[:, 1]]
    counts = [len(some_edges), len(others)]
    weights = np.array([len(edges), share * (all_pairs - graph.m)]) / np.maximum(counts, 1)
    pairs = np.concatenate([some_edges, others])
    return rest, HeldOut(pairs, np.repeat([1.0, 0.0], counts), np.repeat(weights, counts))
