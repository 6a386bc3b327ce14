"""Corrupt a graph, match it blind, and see which vertices are found."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import islice, takewhile
from math import ceil
from threading import Event

import numpy as np
import pandas as pd

from matchability.assessment.halving import HALF
from matchability.assessment.noise import Noise
from matchability.channel import corrupt
from matchability.core.graph import Graph
from matchability.core.seeding import derive_seed
from matchability.matching.matcher import find_mapping

# Matching has collapsed once it gets less than this share of the ceiling.
COLLAPSED = 0.15
# A trial holds under 1.5 GB up to this many vertices. Trials share 6 GB.
FULL_SIZE = 10_000
FULL_SIZE_AT_ONCE = 4

# Called with the trials that are finished, their total, and a level's p and accuracy as it ends.
type Progress = Callable[[int, int, tuple[float, float] | None], None]


@dataclass(frozen=True, eq=False)
class Trials:
    """The outcome of the levels that were run.

    Within an orbit, which vertex the matcher picks is pure luck. A vertex matched into its own
    orbit of size s therefore scores 1 / s. The mean of that `accuracy` is the mean of `hits`, the
    plain share of right pairs, but it varies less, and luck never lifts it above the ceiling.
    """

    table: pd.DataFrame  # columns p, replicate, accuracy, hits
    found: np.ndarray  # for each level and vertex, the replicates that matched it into its orbit
    replicates: list[int]  # of each level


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
    """Run the levels in ascending order.

    Chosen levels end where matching collapses, and go on into the reserve while half are found.
    Those trials are the slowest, and only bracket the noise at half, so there are a third as many.
    """
    levels = list(noise.levels.itertuples()) if replicates else []
    repeats = [
        replicates if i < noise.planned else ceil(replicates / 3) for i in range(len(levels))
    ]
    credit = 1 / np.bincount(orbit)[orbit]
    rows, found = [], []
    accuracies: dict[int, float] = {}  # of each level, over its trials so far

    def is_needed(index: int) -> bool:
        if index >= noise.planned:
            return accuracies.get(index - 1, 0) >= HALF
        earlier = (accuracy for level, accuracy in accuracies.items() if level < index)
        return not noise.chosen or min(earlier, default=1) >= COLLAPSED * credit.mean()

    def trial(index: int, replicate: int) -> np.ndarray:
        lost, added = levels[index].lost, levels[index].added
        return _guess(graph, lost, added, restarts, seed, replicate, abandoned)

    room = int(FULL_SIZE_AT_ONCE * max(1, FULL_SIZE / graph.n) ** 2)
    workers = min(threads or os.process_cpu_count() or 1, room)
    pool, abandoned = ThreadPoolExecutor(workers), Event()
    jobs = [(index, r) for index, count in enumerate(repeats) for r in range(1, count + 1)]
    guesses = _in_order(pool, workers, trial, jobs, is_needed)
    try:
        for index in takewhile(is_needed, range(len(levels))):
            p, counts = levels[index].p, np.zeros(graph.n, np.int64)
            for replicate, guess in enumerate(islice(guesses, repeats[index]), start=1):
                in_orbit = orbit[guess] == orbit
                counts += in_orbit
                hits = np.mean(guess == np.arange(graph.n))
                rows.append((p, replicate, np.mean(in_orbit * credit), hits))
                accuracies[index] = float(np.mean(counts * credit)) / replicate
                if progress:
                    ended = (p, accuracies[index]) if replicate == repeats[index] else None
                    progress(len(rows), sum(repeats[: max(noise.planned, index + 1)]), ended)
            found.append(counts)
    finally:
        abandoned.set()
        pool.shutdown(wait=False)
    table = pd.DataFrame(rows, columns=["p", "replicate", "accuracy", "hits"], dtype=float)
    return Trials(
        table.astype({"replicate": int}), np.reshape(found, (-1, graph.n)), repeats[: len(found)]
    )


def _in_order(
    pool: ThreadPoolExecutor,
    workers: int,
    trial: Callable[[int, int], np.ndarray],
    jobs: list[tuple[int, int]],
    is_needed: Callable[[int], bool],
) -> Iterator[np.ndarray]:
    """Yield the result of each (level, replicate), and keep idle threads on those that follow.

    A trial starts ahead of its turn only if its level looks needed.
    """
    waiting, started = deque(jobs), deque[Future]()
    while waiting or started:
        running = [future for future in started if not future.done()]
        if started and started[0].done():
            yield started.popleft().result()
        elif waiting and len(running) < workers and (not started or is_needed(waiting[0][0])):
            started.append(pool.submit(trial, *waiting.popleft()))
        else:
            wait(running, return_when=FIRST_COMPLETED)


def default_replicates(n: int) -> int:
    """Return as many replicates as a few seconds allow, but 3 or more up to 10,000 vertices."""
    return 10 if n <= 100 else 5 if n <= 500 else 3 if n <= FULL_SIZE else 1


def default_restarts(n: int) -> int:
    """Return the searches in a trial. Small graphs gain most from a second, and it costs least."""
    return 2 if n <= 500 else 1


def _guess(
    graph: Graph,
    lost: float,
    added: float,
    restarts: int,
    seed: int,
    replicate: int,
    abandoned: Event,
) -> np.ndarray:
    """Return the vertex that each vertex was taken for. The matcher never sees the truth."""
    identity = lost, added, replicate
    noisy, truth = corrupt(graph, lost=lost, added=added, seed=derive_seed(seed, "b", *identity))
    match_seed = derive_seed(seed, "match", *identity)
    return np.argsort(truth)[find_mapping(graph, noisy, restarts, match_seed, abandoned)]
