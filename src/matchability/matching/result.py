"""What a matcher returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import scipy.sparse as sp
lazy import pandas as pd


@dataclass(frozen=True, eq=False)
class Matching:
    """`mapping[i]` is the vertex of `b` matched to vertex i of `a`, or −1 for none."""

    mapping: np.ndarray
    disagreements: float
    iterations: int
    a_labels: Sequence[Any] = field(repr=False)
    b_labels: Sequence[Any] = field(repr=False)

    def to_frame(self) -> pd.DataFrame:
        """Return the labels `a` and `b`, a row for each vertex of `a`; `b` is None if unmatched."""
        return self._labelled(np.arange(len(self.mapping)), self.mapping)

    def _labelled(self, rows: np.ndarray, columns: np.ndarray) -> pd.DataFrame:
        a = [self.a_labels[row] for row in rows]
        b = [self.b_labels[column] if column >= 0 else None for column in columns]
        return pd.DataFrame({"a": pd.Series(a, dtype=object), "b": pd.Series(b, dtype=object)})


@dataclass(frozen=True, eq=False, repr=False)
class Alignment(Matching):
    """A matching, with how sure it is. Edge counts are over all layers, and leave out loops."""

    confidence: np.ndarray  # the probability that mapping[i] is right; 0 if unmatched
    related: bool  # whether the graphs agree more than unrelated ones can be made to
    conserved_edges: int
    edge_correctness: float  # conserved edges over the edges of a
    s3: float  # conserved edges over the edges of either graph, among matched vertices
    lost: float  # the share of a's edges among matched vertices that b lacks
    added: float  # the share of a's other pairs that are edges of b
    notes: tuple[str, ...]  # what was ignored to make the graphs comparable
    alternatives: sp.csr_array  # the probabilities of the likely pairs

    def __repr__(self) -> str:
        return (
            f"<Alignment: {'related' if self.related else 'not shown to be related'}, "
            f"{(self.mapping >= 0).sum()} pairs, {(self.confidence >= 0.9).sum()} with confidence "
            f"0.9 or more, {self.conserved_edges} edges conserved>"
        )

    def to_frame(self) -> pd.DataFrame:
        """Return `a`, `b` and `confidence`, a row for each vertex of `a`."""
        return super().to_frame().assign(confidence=self.confidence)

    def candidates(self, count: int = 3) -> pd.DataFrame:
        """Return each vertex's likeliest partners: `a`, `b`, `rank` from 1, and `probability`."""
        pairs = self.alternatives.tocoo()
        order = np.lexsort((pairs.col != self.mapping[pairs.row], -pairs.data, pairs.row))
        rank = np.arange(len(order)) - self.alternatives.indptr[pairs.row[order]] + 1
        order, rank = order[rank <= count], rank[rank <= count]
        frame = self._labelled(pairs.row[order], pairs.col[order])
        return frame.assign(rank=rank, probability=pairs.data[order])
