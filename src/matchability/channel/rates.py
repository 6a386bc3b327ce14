"""A probability for every pair of vertices: one number, one a pair of blocks, or one a pair."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from matchability.core.errors import InputError


@dataclass(frozen=True, eq=False)
class BlockRates:
    """The pair i, j has the rate `table[blocks[i], blocks[j]]`. Blocks are numbered from 0.

    A single number is the case of one block, and an n × n matrix that of n blocks.

    >>> BlockRates([0, 0, 1], [[0.1, 0.2], [0.2, 0.3]]).matrix()[0].tolist()
    [0.1, 0.1, 0.2]
    """

    blocks: Any
    table: Any

    def matrix(self) -> np.ndarray:
        """Return the rates as an n × n matrix."""
        return np.asarray(self.table)[np.ix_(self.blocks, self.blocks)]

    def pair_counts(self) -> np.ndarray:
        """Return the number of ordered pairs of distinct vertices in each cell of the table."""
        sizes = np.bincount(self.blocks, minlength=len(self.table))
        return np.outer(sizes, sizes) - np.diag(sizes)


# A number, a `BlockRates`, or an n × n array.
type Rate = Any


def as_rates(name: str, rate: Rate, n: int, directed: bool = False) -> BlockRates:
    """Check the rate argument of this name for n vertices, and return it by block."""
    by_block = isinstance(rate, BlockRates)
    try:
        table = np.asarray(rate.table if by_block else rate, dtype=np.float64, order="C")
    except TypeError, ValueError:
        raise InputError(f"{name} must be a number, a dense matrix or BlockRates") from None
    if (outside := table[~((table >= 0) & (table <= 1))]).size:
        raise InputError(f"{name} must be a probability, from 0 to 1, not {outside[0]}")
    if table.ndim == 0 and not by_block:
        return BlockRates(np.zeros(n, np.int64), table.reshape(1, 1))
    size = len(np.atleast_1d(table)) if by_block else n
    if table.shape != (size, size):
        raise InputError(f"{name} must be a {size} × {size} matrix, not of shape {table.shape}")
    if not (directed or np.allclose(table, table.T, rtol=1e-9, atol=0)):
        raise InputError(f"{name} must be a symmetric matrix, as the graph is undirected")
    blocks = np.asarray(rate.blocks) if by_block else np.arange(n)
    if blocks.shape != (n,) or not np.isin(blocks, np.arange(size)).all():
        raise InputError(f"{name} needs a block from 0 to {size - 1} for each of {n} vertices")
    return BlockRates(blocks.astype(np.int64), table)


def channel_rates(
    n: int, p: Rate, lost: Rate = None, added: Rate = None, directed: bool = False
) -> tuple[BlockRates, BlockRates]:
    """Return the checked rates for the edges and for the other pairs; `p` is for one not given."""
    both = as_rates("p", p, n, directed)
    return (
        both if lost is None else as_rates("lost", lost, n, directed),
        both if added is None else as_rates("added", added, n, directed),
    )


def rate_range(n: int, p: Rate, lost: Rate = None, added: Rate = None) -> tuple[float, float]:
    """Return the least and the largest rate of any pair: p̆ and p̃ of Remark 5.

    >>> rate_range(10, 0.1, added=0.001)
    (0.001, 0.1)
    """
    used = [rates.table[rates.pair_counts() > 0] for rates in channel_rates(n, p, lost, added)]
    return float(np.concatenate(used).min(initial=1)), float(np.concatenate(used).max(initial=0))


def correlated_rates(
    n: int, probabilities: Rate, correlation: Rate
) -> tuple[BlockRates, BlockRates]:
    """Return the channel that turns a Bernoulli(Λ) graph into one with correlation R to it.

        lost = (1 − R)(1 − Λ),  added = (1 − R) Λ

    Arroyo et al., Section 2.1.

    >>> [rates.table.item() for rates in correlated_rates(10, 0.25, 0.5)]
    [0.375, 0.125]
    """
    edge, kept = (
        as_rates("probabilities", probabilities, n),
        as_rates("correlation", correlation, n),
    )
    # The two may divide the vertices differently.
    joint, blocks = np.unique(edge.blocks * len(kept.table) + kept.blocks, return_inverse=True)
    of_edge, of_kept = np.divmod(joint, len(kept.table))
    density = BlockRates(of_edge, edge.table).matrix()
    redrawn = 1 - BlockRates(of_kept, kept.table).matrix()
    return BlockRates(blocks, redrawn * (1 - density)), BlockRates(blocks, redrawn * density)
