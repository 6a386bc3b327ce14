"""Corrupt a graph, match it blind, and see which vertices are found."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd

from matchability.assessment.noise import Noise
from matchability.channel import corrupt
from matchability.graph import Graph
from matchability.matching.match import find_mapping
from matchability.seeding import derive_seed

# Matching has collapsed once it gets less than this share of the ceiling.
COLLAPSED = 0.15
# A trial holds up to 1.3 GB, which it reaches at this many vertices. Trials share 6 GB.
FULL_SIZE = 10_000
FULL_SIZE_AT_ONCE = 4

# Called with the trials that are finished, their total, and a level's p and accuracy as it ends.
Progress = Callable[[int, int, tuple[float, float] | None], None]


@dataclass(frozen=True, eq=False)
class Trials:
    """The outcome of the levels that were run.

    Within an orbit, which vertex the matcher picks is pure luck. A vertex matched into its own
    orbit of size s therefore scores 1 / s. The mean of that `accuracy` is the mean of `hits`, the
    plain share of right pairs, but it varies less, and luck never lifts it above the ceiling.
    """

    table: pd.DataFrame  # columns p, replicate, accuracy, hits
    found: np.ndarray  # for each level and vertex, the replicates that matched it into its orbit
    replicates: int


def run_trials(
    graph: Graph,
    orbit: np.ndarray,
    noise: Noise,
    replicates: int,
    restarts: int,
    seed: int,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Trials:
    """Run the levels in ascending order. Chosen levels end where matching collapses."""
    levels = list(noise.levels.itertuples()) if replicates else []
    credit = 1 / np.bincount(orbit)[orbit]
    room = int(FULL_SIZE_AT_ONCE * max(1, FULL_SIZE / graph.n) ** 2)
    rows, found = [], []
    pool = ThreadPoolExecutor(min(threads or os.cpu_count() or 1, room))
    try:
        pending = [
            [
                pool.submit(_guess, graph, level.lost, level.added, restarts, seed, replicate)
                for replicate in range(1, replicates + 1)
            ]
            for level in levels
        ]
        for level in levels:
            counts = np.zeros(graph.n, np.int64)
            for replicate, future in enumerate(pending.pop(0), start=1):
                guess = future.result()
                in_orbit = orbit[guess] == orbit
                counts += in_orbit
                hits = np.mean(guess == np.arange(graph.n))
                rows.append((level.p, replicate, np.mean(in_orbit * credit), hits))
                accuracy = float(np.mean(counts * credit)) / replicate
                if progress:
                    ended = (level.p, accuracy) if replicate == replicates else None
                    progress(len(rows), len(levels) * replicates, ended)
            found.append(counts)
            if noise.chosen and accuracy < COLLAPSED * credit.mean():
                break
    finally:
        # After Ctrl-C, the caller need not wait for the trials in progress.
        pool.shutdown(wait=False, cancel_futures=True)
    pool.shutdown()
    table = pd.DataFrame(rows, columns=["p", "replicate", "accuracy", "hits"], dtype=float)
    return Trials(table.astype({"replicate": int}), np.reshape(found, (-1, graph.n)), replicates)


def default_replicates(n: int) -> int:
    """Return as many replicates as a few seconds allow, but 3 or more up to 10,000 vertices."""
    return 10 if n <= 100 else 5 if n <= 500 else 3 if n <= FULL_SIZE else 1


def default_restarts(n: int) -> int:
    """Return the searches in a trial. Small graphs gain most from a second, and it costs least."""
    return 2 if n <= 500 else 1


def _guess(
    graph: Graph, lost: float, added: float, restarts: int, seed: int, replicate: int
) -> np.ndarray:
    """Return the vertex that each vertex was taken for. The matcher never sees the truth."""
    identity = lost, added, replicate
    noisy, truth = corrupt(graph, lost=lost, added=added, seed=derive_seed(seed, "b", *identity))
    mapping = find_mapping(graph, noisy, restarts, derive_seed(seed, "match", *identity))
    return np.argsort(truth)[mapping]
