"""Models of a graph's edge probabilities. Each is stored as thin factors, never as n x n."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.special import softmax

from matchability.core.graph import Graph
from matchability.graphons.colourings import can_enumerate, equipartitions
from matchability.graphons.spectral import as_operator, leading_eigenpairs, one_hot


@dataclass(frozen=True, eq=False)
class Fit:
    """Edge probabilities F · core · Fᵀ, clipped to [0, 1]. F has a row for each vertex."""

    factors: np.ndarray
    core: np.ndarray

    def at(self, pairs: np.ndarray) -> np.ndarray:
        """Return the probability of each row of `pairs`."""
        left = self.factors[pairs[:, 0]] @ self.core.astype(self.factors.dtype)
        return np.einsum("ij,ij->i", left, self.factors[pairs[:, 1]]).clip(0, 1)

    def matrix(self, rows: slice, columns: slice) -> np.ndarray:
        """Return the probabilities of the pairs in this part of the matrix."""
        return (self.factors[rows] @ self.core @ self.factors[columns].T).clip(0, 1)


class Fitter:
    """Fits models to one simple graph, and keeps what they share."""

    def __init__(self, graph: Graph, rank: int, rng: np.random.Generator) -> None:
        self.graph, self.rank, self.rng = graph, rank, rng
        self.adjacency = as_operator(graph)
        self.degrees = graph.degrees.astype(np.float32)
        self.density = len(graph.indices) / max(graph.n * (graph.n - 1), 1)

    @cached_property
    def _scale(self) -> np.ndarray:
        # Evens out the noise of hubs and leaves (Qin and Rohe, 2013).
        return (self.degrees + self.degrees.mean() / 2 + 1e-3) ** -0.5

    @cached_property
    def _spectrum(self) -> tuple[np.ndarray, np.ndarray]:
        return leading_eigenpairs(self.adjacency, self._scale, self.rank, self.rng)

    @cached_property
    def _activities(self) -> np.ndarray:
        """Relative degrees, shrunk towards 1 by the share of their variance that is noise."""
        mean = self.degrees.mean() + 1e-9
        noise = mean * (1 - self.density)
        signal = max(1 - noise / (self.degrees.var() + 1e-9), 0)
        return (1 + signal * (self.degrees / mean - 1)).astype(np.float32)

    def embedding(self, rank: int) -> np.ndarray:
        """Return a point for each vertex. Vertices that link alike lie close."""
        values, vectors = self._spectrum
        return vectors[:, :rank] * values[:rank] * self._scale[:, None]

    def low_rank(self, rank: int) -> Fit:
        """Keep the leading eigenpairs."""
        values, vectors = self._spectrum
        return Fit(vectors[:, :rank] / self._scale[:, None], np.diag(values[:rank]))

    def soft_blocks(
        self, members: np.ndarray, steps: int, by_degree: bool = False
    ) -> tuple[Fit, np.ndarray]:
        """Fit a block model by variational EM (Daudin, Picard and Robin, 2008).

        `members` holds each vertex's probability of each block: a start, which is returned
        improved. `by_degree` scales each vertex by its degree (Karrer and Newman, 2011).
        """
        activities = self._activities[:, None] if by_degree else np.float32(1)
        for step in range(steps + 1):
            factors = members * activities
            links, totals = self.adjacency @ members, factors.sum(axis=0, dtype=float)
            pairs = np.outer(totals, totals) - factors.T @ factors
            # Half an edge at the graph's own density keeps empty blocks finite.
            prior = 0.5 / max(self.density, 1e-12)
            rates = (members.T @ links + prior * self.density) / (np.maximum(pairs, 0) + prior)
            rates = (rates + rates.T) / 2
            if step == steps or len(rates) == 1:
                break
            rates = rates.clip(1e-15, None if by_degree else 1 - 1e-6)
            absent = -rates if by_degree else np.log1p(-rates)
            odds = np.log(rates) - (0 if by_degree else absent)
            others = (totals @ absent).astype(np.float32) - factors @ absent.astype(np.float32)
            logits = links @ odds.astype(np.float32) + activities * others
            logits += np.log(members.mean(axis=0) + 1e-12)
            # All vertices move at once, so a full step can oscillate. Columns reduce faster.
            members = 0.3 * members + 0.7 * softmax(np.asfortranarray(logits), axis=1)
            members[members < 1e-9] = 0  # Subnormal numbers are slow.
        return Fit(factors, rates), members

    def least_squares(self, labels: np.ndarray, blocks: int) -> tuple[Fit, np.ndarray]:
        """Minimise ‖A − B_π‖₂ over block matrices B and equipartitions π, from these labels.

        A small graph's minimum is exact. Otherwise B and π are improved in turn, to a local one.
        """
        if can_enumerate(self.graph.n, blocks):
            every, sizes, counts = equipartitions(self.graph, blocks)
            explained = counts**2 / (sizes[:, :, None] * sizes[:, None, :])
            labels = every[explained.sum(axis=(1, 2)).argmax()].astype(np.int64)
        sizes, explained_before = np.bincount(labels, minlength=blocks), -np.inf
        best = Fit(one_hot(labels, blocks), np.zeros((blocks, blocks))), labels
        for _ in range(15):
            members = one_hot(labels, blocks)
            links = self.adjacency @ members
            counts = members.T.astype(float) @ links
            means = counts / np.outer(sizes, sizes)
            if np.vdot(means, counts) <= explained_before:
                break
            best, explained_before = (Fit(members, means), labels), np.vdot(means, counts)
            labels = _exchange(labels, links @ means)
        return best


def _exchange(labels: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """Share out the vertices of each pair of blocks for the most gain, keeping both sizes."""
    groups = [np.flatnonzero(labels == block) for block in range(gains.shape[1])]
    for a, b in combinations(range(len(groups)), 2):
        pool, size = np.concatenate([groups[a], groups[b]]), len(groups[a])
        pool = pool[np.argpartition(gains[pool, b] - gains[pool, a], size)]
        groups[a], groups[b] = pool[:size], pool[size:]
    exchanged = np.empty_like(labels)
    for block, group in enumerate(groups):
        exchanged[group] = block
    return exchanged
