"""The talk's exponential mechanism, by enumeration: a reference for tiny graphs."""

from functools import cache
from itertools import product

import numpy as np

from matchability.core.checks import check_count
from matchability.core.conversion import GraphLike
from matchability.core.errors import InputError
from matchability.core.graph import Graph
from matchability.graphons.colourings import equipartitions
from matchability.graphons.graphon import StepGraphon
from matchability.graphons.privacy.mechanism import (
    Release,
    Vertices,
    check_epsilon,
    on_public_vertices,
    selection_measurement,
)

# By the number of blocks. The entries of a candidate are multiples of 1 / LEVELS.
LEVELS = {1: 32, 2: 8, 3: 3}
MAX_VERTICES = {1: 20, 2: 20, 3: 12}


def exact_release(
    graph: GraphLike, epsilon: float, blocks: int | None = None, *, vertices: Vertices = None
) -> Release:
    """Release a block matrix B with probability ∝ exp(−ε n² δ̂₂(B, G)² / 2Δ), where Δ = 2(n − 1).

    δ̂₂ is the least ‖A − B_π‖₂ over equipartitions π (Borgs, Chayes and Smith, 2015). The result is
    ε-node-private on every graph. At the sizes that can be enumerated, it is mostly noise. By
    default there are two blocks.

    >>> exact_release(1 - np.eye(6), 1.0).vertices
    6
    """
    check_epsilon(epsilon)
    blocks = check_count("blocks", 2 if blocks is None else blocks, 1, max(LEVELS))
    private = on_public_vertices(graph, vertices)
    if private.n > MAX_VERTICES[blocks]:
        raise InputError(
            f"the exact mechanism with {blocks} blocks takes {MAX_VERTICES[blocks]} vertices at "
            f"most, not {private.n:,}"
        )
    select = selection_measurement(sensitivity(private.n, blocks), epsilon, exponential=True)
    chosen = StepGraphon(candidates(blocks)[select(scores(private, blocks))] / LEVELS[blocks])
    graphon = chosen.normalised() if chosen.mean else StepGraphon(np.ones((blocks, blocks)))
    warning = (
        f"This release is mostly noise: {private.n} vertices are too few to be useful at any "
        "epsilon that protects them. The exact mechanism is a reference."
    )
    return Release(graphon, chosen.mean, private.n, float(epsilon), "exponential", warning)


@cache
def candidates(blocks: int) -> np.ndarray:
    """Return every symmetric matrix of whole numbers from 0 to the number of levels."""
    rows, columns = np.triu_indices(blocks)
    entries = np.array(list(product(range(LEVELS[blocks] + 1), repeat=len(rows))))
    matrices = np.empty((len(entries), blocks, blocks), np.int64)
    matrices[:, rows, columns] = matrices[:, columns, rows] = entries
    return matrices


def scores(graph: Graph, blocks: int) -> np.ndarray:
    """Return each candidate's max over π of 2⟨A, B_π − ½⟩ − ‖B_π‖², times levels². Not private.

    For a 0/1 matrix, Σ A = ‖A‖², so this is −‖A − B_π‖², in whole numbers.
    """
    levels, grid = LEVELS[blocks], candidates(blocks).reshape(-1, blocks**2)
    _, sizes, counts = equipartitions(graph, blocks)
    cells = sizes[:, :, None] * sizes[:, None, :]
    outcomes = np.unique(np.hstack([counts, cells]).reshape(len(sizes), -1), axis=0)
    gains = np.hstack([2 * levels * grid - levels**2, -(grid**2)])
    return np.concatenate([(part @ outcomes.T).max(axis=1) for part in np.array_split(gains, 8)])


def sensitivity(n: int, blocks: int) -> int:
    """Return the most that a score can move: 2(n − 1) entries change, each by levels² at most."""
    return 2 * (n - 1) * LEVELS[blocks] ** 2
