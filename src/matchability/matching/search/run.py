"""One blind search: a soft assignment, then swaps that polish it and sample around it."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from matchability.matching.confidence.significance import dispersion, significance
from matchability.matching.model.edge_model import Model
from matchability.matching.search.soft import Schedule
from matchability.matching.search.swaps import Scores, sweep
from matchability.matching.search.windows import Windows

# Windows are tried on well-connected graphs past the first size, and on most past the second.
SMALL_CELLS, MIDDLING_CELLS = 500**2, 3000**2
WHOLE_CELLS = 10_200**2
# A dispersion below this shows no failed region.
EVEN = 1.6
SAMPLES = 60
# Real errors come in clusters, so a sample counts an edge's worth beyond this many nats by half.
FULL_WORTH = 4.5
# A search for better swaps may take this many times the steps of sampling.
PATIENCE = 16.0
GREEDY = np.full(4, np.inf)
# Warm rounds carry a window's match out along the edges, and melt the chance matches in its way.
SPREADING = np.concatenate([np.repeat([0.5, 0.7], 6), GREEDY])


@dataclass(frozen=True, eq=False)
class Run:
    """A permutation, and the sparse probabilities of the pairs in samples around it."""

    mapping: np.ndarray
    marginals: sp.csr_array
    iterations: int


def search(
    model: Model, schedule: Schedule, rng: np.random.Generator, roots_of: Run | None = None
) -> Run:
    """Return the permutation that agrees most with the samples, which is right most often.

    The search starts from nothing, or from the best explained part of another run.
    """
    problem = model.problem
    windows, mapping = _first_guess(model, schedule, rng, roots_of)
    mapping = _improved(model, windows, mapping, rng)
    scores, movable = model.fit(mapping), problem.known < 0
    marginals = sample_marginals(model, scores, mapping, rng)
    if marginals[np.arange(problem.n), mapping].min() > 1 - 0.5 / SAMPLES:
        return Run(mapping, marginals, windows.steps)  # every sample is this permutation
    pull = (marginals + windows.likely / 2) * (4 * scores.base.mean())
    mapping = sweep(*model.sides(pull), scores, mapping, movable, GREEDY, PATIENCE, rng)[-1]
    return Run(mapping, marginals, windows.steps)


def _first_guess(
    model: Model, schedule: Schedule, rng: np.random.Generator, roots_of: Run | None
) -> tuple[Windows, np.ndarray]:
    """Try windows, which are far faster, and then the whole matrix, which stands more noise."""

    def attempt(whole: bool) -> tuple[Windows, np.ndarray]:
        windows = Windows(model, schedule, whole, rng)
        return windows, windows.regrow(roots_of.mapping) if roots_of else windows.first_guess()

    if model.problem.open_cells > WHOLE_CELLS:
        return attempt(whole=False)
    # A window would keep most of another run, and so confirm it too easily.
    if roots_of is None and _suits_windows(model):
        windows, mapping = attempt(whole=False)
        # Where the whole matrix is cheap, a match that failed in one region is not good enough.
        even = model.problem.open_cells > MIDDLING_CELLS or dispersion(model, mapping) < EVEN
        if even and significance(model, mapping) > 1:
            return windows, mapping
    return attempt(whole=True)


def _suits_windows(model: Model) -> bool:
    """Growth goes by the bare edges: it wastes hints and weights, and misses small components."""
    problem = model.problem
    weighted = any(a.weights is not None for a, _ in model.layers)
    if weighted or problem.similarity is not None or problem.start is not None:
        return False
    well_connected = bool(np.mean(problem.supports[0].degrees < 3) < 0.03)
    return problem.open_cells > (SMALL_CELLS if well_connected else MIDDLING_CELLS)


def _improved(
    model: Model, windows: Windows, mapping: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Polish, then regrow for as long as that gains."""
    movable, betas = model.problem.known < 0, GREEDY if windows.whole else SPREADING

    def polished(mapping: np.ndarray) -> np.ndarray:
        scores = model.fit(mapping)
        return sweep(*model.plain_sides, scores, mapping, movable, betas, PATIENCE, rng)[-1]

    mapping = polished(mapping)
    for _ in range(windows.regrowths):
        if model.is_perfect(mapping):
            break
        regrown = polished(windows.regrow(mapping))
        before, after = model.score(mapping), model.score(regrown)
        if after > before:
            mapping = regrown
        if after - before <= 1e-3 * abs(before):
            break
    return mapping


def sample_marginals(
    model: Model, scores: Scores, mapping: np.ndarray, rng: np.random.Generator
) -> sp.csr_array:
    """Return how often each pair occurs in permutations sampled from this one onwards."""
    n, betas = model.problem.n, np.full(SAMPLES, _sampling_beta(model, scores, mapping))
    samples = sweep(*model.plain_sides, scores, mapping, model.problem.known < 0, betas, 1.0, rng)
    pairs = np.tile(np.arange(n), SAMPLES), samples.ravel()
    return sp.csr_array((np.full(samples.size, 1 / SAMPLES), pairs), shape=(n, n))


def _sampling_beta(model: Model, scores: Scores, mapping: np.ndarray) -> float:
    """Return how far the fitted likelihood is believed, from 0 to 1.

    Where vertices lose edges more unevenly than independent errors would, as in a connectome, the
    scores spread more widely too, by the root of the dispersion.
    """
    clustered = min(1, (1 + FULL_WORTH / scores.base.max()) / 2)
    return clustered / max(dispersion(model, mapping), 1) ** 0.5
