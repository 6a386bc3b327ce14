"""Each vertex's likeliest partners by its traits, which the sampler then weighs at every visit."""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp

from matchability.matching.model.problem import Problem
from matchability.matching.search.sampler import pair_worths
lazy from matchability.matching.model.fitting import Fit

# Each vertex nominates so many, within a block of this side, in each of so many ways to cut blocks.
NOMINEES, BLOCK, TREES = 12, 1500, 3


def nominees(problem: Problem, fit: Fit, rng: np.random.Generator) -> sp.csr_array:
    """Return a matrix of ones at the best pairs. Large graphs are compared in blocks."""
    found = []
    a, b = map(np.arange, problem.shape)
    for _ in range(TREES if problem.shape[0] * problem.shape[1] > BLOCK**2 else 1):
        for rows, columns in _blocks(problem, a, b, rng):
            # Ties would all go to the same few vertices.
            worths = rng.random((len(rows), len(columns)), np.float32) / 100
            pair_worths(fit.a, fit.b, fit.terms, rows, columns, worths)
            count = min(NOMINEES, len(columns))
            best = np.argpartition(worths, -count, axis=1)[:, -count:]
            row, place = np.nonzero(
                np.take_along_axis(worths, best, axis=1) > fit.terms.unlisted + 1
            )
            found.append([rows[row], columns[best[row, place]]])
    pairs = np.hstack(found)
    return (sp.csr_array((np.ones(pairs.shape[1]), tuple(pairs)), problem.shape) > 0).astype(
        np.int32
    )


def _blocks(
    problem: Problem, rows: np.ndarray, columns: np.ndarray, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Halve both graphs along a random direction, again and again. Like stays with like."""
    if len(rows) * len(columns) <= BLOCK**2:
        yield from [(rows, columns)] * bool(len(rows) and len(columns))
        return
    heights = rng.random(len(rows) + len(columns)) / 1e6
    for trait in problem.traits:
        values = np.append(trait.a[rows], trait.b[columns])
        direction = rng.standard_normal(trait.points.shape[1], np.float32)
        heights[values >= 0] += trait.points[values[values >= 0]] @ direction
    is_low = np.split(heights < np.median(heights), [len(rows)])
    yield from _blocks(problem, rows[is_low[0]], columns[is_low[1]], rng)
    yield from _blocks(problem, rows[~is_low[0]], columns[~is_low[1]], rng)
