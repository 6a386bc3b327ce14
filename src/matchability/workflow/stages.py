"""Planning jobs so that a result's path says exactly what it was computed from.

A stored result is named by a hash of its code, settings and inputs. A change gives a new name, so
what exists is never stale, whatever Snakemake remembers of earlier runs.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from matchability.workflow.fingerprint import digest, fingerprint

STORE = "results/store"

Inputs = Mapping[str, str | list[str]]


class Stage:
    """The planned jobs of one rule, and the values of that rule's directives.

    Each job writes one file for each suffix. The rule has a single wildcard, `job`.
    """

    def __init__(self, script: Path, *suffixes: str) -> None:
        self.script = str(script)
        self.output = [f"{STORE}/{script.stem}/{{job}}{suffix}" for suffix in suffixes]
        self.log = f"results/logs/{script.stem}/{{job}}.log"
        self.benchmark = f"results/benchmarks/{script.stem}/{{job}}.tsv"
        self._code = fingerprint(script)
        self._jobs: dict[str, dict[str, Any]] = {}

    def add(
        self, label: str, inputs: Inputs | None = None, *, size: int = 0, **settings: Any
    ) -> str:
        """Plan a job and return the path of its first output.

        The label only makes the path readable. The inputs are paths that name their contents, such
        as other stages' results. The script gets the settings. `size` is for the rule's resources.
        """
        return self._plan(self._name(label, inputs, settings), inputs, settings, size)

    def add_replicates(
        self,
        label: str,
        inputs: Inputs | None = None,
        *,
        replicates: int,
        per_job: int,
        size: int = 0,
        **settings: Any,
    ) -> list[str]:
        """Plan replicates 1 to `replicates` in batches, and return the batches' paths.

        Stored batches are used as they are, so they may hold more replicates than were asked for.
        The script gets its own replicates as the setting `replicates`.
        """
        name = self._name(label, inputs, settings)
        pattern = Path(self.output[0].format(job=f"{name}_*"))
        spans = (re.search(r"_(\d+)-(\d+)\.", file.name.split(name)[1]) for file in _glob(pattern))
        stored = [(int(span[1]), int(span[2])) for span in spans if span]
        return [
            self._plan(
                f"{name}_{first}-{last}",
                inputs,
                {**settings, "replicates": list(range(first, last + 1))},
                size,
            )
            for first, last in batches(replicates, per_job, stored)
        ]

    def inputs(self, wildcards: Any) -> dict[str, Any]:
        """Return a job's inputs by name, for `input: unpack(...)`."""
        from snakemake.io import ancient

        # The path says what an input holds, so its date does not matter.
        return {name: ancient(paths) for name, paths in self._jobs[wildcards.job]["inputs"].items()}

    def params(self, wildcards: Any) -> dict[str, Any]:
        """Return what `job.start` needs, for `params: job=...`."""
        settings = self._jobs[wildcards.job]["settings"]
        return {"script": self.script, "code": self._code, "settings": settings}

    def size(self, wildcards: Any) -> int:
        """Return the size that a job was planned with."""
        return self._jobs[wildcards.job]["size"]

    def _name(self, label: str, inputs: Inputs | None, settings: dict[str, Any]) -> str:
        key = digest([self._code, _numerical_libraries(), inputs or {}, settings])
        return re.sub(r"[^A-Za-z0-9.-]+", "_", label)[:100] + "_" + key

    def _plan(self, job: str, inputs: Inputs | None, settings: dict[str, Any], size: int) -> str:
        self._jobs[job] = {"inputs": inputs or {}, "settings": settings, "size": size}
        return self.output[0].format(job=job)


def batches(
    replicates: int, per_job: int, stored: Iterable[tuple[int, int]] = ()
) -> Iterator[tuple[int, int]]:
    """Cover 1 to `replicates` with stored (first, last) spans, and with new ones in the gaps.

    >>> list(batches(40, per_job=25, stored=[(1, 25), (26, 30)]))
    [(1, 25), (26, 30), (31, 40)]
    """
    spans = sorted(stored)
    first = 1
    while first <= replicates:
        if covering := [span for span in spans if span[0] <= first <= span[1]]:
            span = max(covering, key=lambda span: span[1])
        else:
            gap_ends = [start - 1 for start, _ in spans if start > first]
            span = first, min(first + per_job - 1, replicates, *gap_ends)
        yield span
        first = span[1] + 1


def _glob(pattern: Path) -> Iterator[Path]:
    return pattern.parent.glob(pattern.name)


@cache
def _numerical_libraries() -> list[str]:
    # A new release may draw other random numbers, or break ties another way.
    return [version(name) for name in ("numpy", "scipy", "igraph")]
