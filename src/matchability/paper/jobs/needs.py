"""The memory and time that jobs ask a cluster for."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

lazy from matchability.io.graph_store import load_graph


@dataclass(frozen=True)
class Needs:
    """What a job needs on top of starting Python and compiling kernels."""

    megabytes: float = 0
    seconds: float = 0


# Needs that are known only once the job's input files exist.
type LateNeeds = Callable[[Any], Needs]


def by_size(estimate: Callable[..., Needs], vertices: int | None, *more: Any) -> Needs | LateNeeds:
    """Return `estimate(vertices, *more)`. An unknown size is read later, from the input `graph`."""
    if vertices is not None:
        return estimate(vertices, *more)

    def once_loaded(inputs: Any) -> Needs:
        return estimate(load_graph(inputs.graph).n, *more)

    return once_loaded


def matching_needs(vertices: int, p: float) -> Needs:
    """For one replicate: the dense gradient, and the edges that the noise adds.

    On arXiv's 16,726 vertices, a replicate took 0.6 s at p = 0.001 and 8 s from p = 0.1 up.
    """
    cells = vertices**2
    return Needs(megabytes=(8 + 4 * p) * cells / 1e6, seconds=(3e-9 + 3e-7 * min(p, 0.1)) * cells)


def blind_needs(vertices: int, trials: int) -> Needs:
    """On arXiv, a trial took about a minute and 1.3 GB. Past that size, memory grows slowly."""
    cells = min(vertices, 10_000) ** 2
    return Needs(megabytes=2e-5 * cells + 0.01 * vertices, seconds=trials * 5e-3 * vertices)


def shuffling_needs(vertices: int, samples: int) -> Needs:
    """For one run of Figure 3."""
    return Needs(megabytes=1e-3 * vertices + 2e-5 * samples, seconds=2e-7 * samples * vertices)


def file_needs(inputs: Any) -> Needs:
    """For a job that holds its input files in memory, unpacked and in several forms."""
    megabytes = sum(Path(file).stat().st_size for file in inputs) / 1e6
    return Needs(megabytes=50 * megabytes, seconds=2 * megabytes)
