"""What FAQ maximises, and what decides between two answers."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from matchability.core.graph import Graph
from matchability.core.overlap import overlap


@dataclass(frozen=True, eq=False)
class Objective:
    """f(P) = Σ tr(AᵀPBPᵀ) + ⟨L, P⟩, over the layers (A, B), with a gain L for single pairs."""

    layers: list[tuple[Graph, Graph]]
    linear: sp.csr_array | None = None

    @property
    def n(self) -> int:
        """The number of vertices of each graph."""
        return self.layers[0][0].n

    def __call__(self, permutation: np.ndarray) -> float:
        edges = sum(overlap(a, b, permutation) for a, b in self.layers)
        return edges + self.linear_part(permutation)

    def linear_part(self, permutation: np.ndarray) -> float:
        """Return ⟨L, P⟩."""
        if self.linear is None or not self.n:
            return 0.0
        return float(self.linear[np.arange(self.n), permutation].sum())
