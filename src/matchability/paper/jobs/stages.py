"""Planning jobs so that a result's path says exactly what it was computed from.

A stored result is named by a hash of its code, settings and inputs. A change gives a new name, so
what exists is never stale, whatever Snakemake remembers of earlier runs.
"""

import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from snakemake.io import ancient

from matchability.io.download import file_sha256
from matchability.paper.jobs.fingerprint import digest, fingerprint
from matchability.paper.jobs.needs import LateNeeds, Needs

type Inputs = Mapping[str, str | list[str] | Path]

LITTLE = Needs()
# Replicates in a batch, when their cost is not known in advance.
UNSIZED_BATCH = 30


@dataclass(frozen=True)
class _Job:
    inputs: Inputs
    settings: dict[str, Any]
    needs: Needs | LateNeeds
    repeats: int = 1


class Stage:
    """The planned jobs of one script, and the values for its rule's directives.

    Each job writes the named `files` into a folder of its own, which is the wildcard `job`.
    """

    def __init__(self, script: Path, *files: str) -> None:
        self.script = str(script)
        self.output = [f"results/store/{script.stem}/{{job}}/{file}" for file in files]
        self.log = f"results/logs/{script.stem}/{{job}}.log"
        self.benchmark = f"results/benchmarks/{script.stem}/{{job}}.tsv"
        self.resources = {"mem_mb": self._megabytes, "runtime": self._minutes}
        self._code = fingerprint(script)
        self._jobs: dict[str, _Job] = {}

    def add(
        self,
        label: str,
        inputs: Inputs | None = None,
        *,
        needs: Needs | LateNeeds = LITTLE,
        **settings: Any,
    ) -> str:
        """Plan a job and return the path of its first file; `beside` gives the others.

        The label only makes the path readable. An input given as text is another job's result,
        whose path changes when its contents do. One given as a `Path` is a file from outside, and
        its contents are hashed. The script gets the settings.
        """
        job = _Job(inputs or {}, settings, needs)
        return self._plan(self._name(label, job), job)

    def add_replicates(
        self,
        label: str,
        inputs: Inputs | None = None,
        *,
        replicates: int,
        needs: Needs | LateNeeds,
        **settings: Any,
    ) -> list[str]:
        """Plan replicates 1 to `replicates` in batches of about a minute, and return their paths.

        `needs` is for one replicate. The script gets its own as the list `replicates`. Stored
        batches are used as they are, so they may hold more replicates than were asked for.
        """
        name = self._name(label, _Job(inputs or {}, settings, needs))
        stored = [
            (int(span[1]), int(span[2]))
            for file in Path().glob(self.output[0].format(job=f"{name}_*"))
            if (span := re.search(r"_(\d+)-(\d+)$", file.parent.name))
        ]
        per_job = UNSIZED_BATCH if callable(needs) else math.ceil(60 / max(needs.seconds, 0.01))
        paths = []
        for first, last in batches(replicates, per_job, stored):
            numbers = list(range(first, last + 1))
            job = _Job(inputs or {}, {**settings, "replicates": numbers}, needs, len(numbers))
            paths.append(self._plan(f"{name}_{first}-{last}", job))
        return paths

    def inputs(self, wildcards: Any) -> dict[str, Any]:
        """Return a job's inputs by name, for `input: unpack(...)`."""
        if wildcards.job not in self._jobs:
            # A cluster job plans again when it starts.
            raise SystemExit(
                f"Error: {wildcards.job} is not planned. If the config, the code or a network's "
                "file was edited during the run, start the run again"
            )
        # The date of a file from outside means nothing. Other inputs must not be ancient(): when
        # one is made again, as after a kill, Snakemake skips the jobs that follow it, even those
        # that never ran, and reports success.
        return {
            name: ancient(str(value)) if isinstance(value, Path) else value
            for name, value in self._jobs[wildcards.job].inputs.items()
        }

    def params(self, wildcards: Any) -> dict[str, Any]:
        """Return what `job.start` reads, for `params: job=...`."""
        settings = self._jobs[wildcards.job].settings
        return {"script": self.script, "code": self._code, "settings": settings}

    def _megabytes(self, wildcards: Any, input: Any, attempt: int) -> int:
        return math.ceil(600 + self._needs(wildcards, input).megabytes) * attempt

    def _minutes(self, wildcards: Any, input: Any, attempt: int) -> int:
        # Five times the estimate, for slower machines.
        return math.ceil(5 + 5 * self._needs(wildcards, input).seconds / 60) * attempt

    def _needs(self, wildcards: Any, inputs: Any) -> Needs:
        job = self._jobs[wildcards.job]
        needs = job.needs(inputs) if callable(job.needs) else job.needs
        return Needs(needs.megabytes, needs.seconds * job.repeats)

    def _name(self, label: str, job: _Job) -> str:
        inputs = {
            name: file_sha256(value) if isinstance(value, Path) else value
            for name, value in job.inputs.items()
        }
        key = digest([self._code, _numerical_libraries(), inputs, job.settings])
        return re.sub(r"[^A-Za-z0-9.-]+", "_", label)[:100] + "_" + key

    def _plan(self, name: str, job: _Job) -> str:
        self._jobs[name] = job
        outputs = [file.format(job=name) for file in self.output]
        # Snakemake counts the date of the benchmark as that of an output.
        _date_after([*outputs, self.benchmark.format(job=name)], job.inputs)
        return outputs[0]


def _date_after(outputs: list[str], inputs: Inputs) -> None:
    """Make stored results no older than their inputs, or Snakemake would compute them again.

    A job is planned after those that it depends on, so a new date is passed all the way down.
    """
    results = [value for value in inputs.values() if not isinstance(value, Path)]
    paths = [path for value in results for path in ([value] if isinstance(value, str) else value)]
    newest = max((os.stat(path).st_mtime_ns for path in paths if os.path.exists(path)), default=0)
    for output in outputs:
        with suppress(OSError):  # Not computed yet, or read-only.
            if os.stat(output).st_mtime_ns < newest:
                os.utime(output, ns=(newest, newest))


def beside(path: str, file: str) -> str:
    """Return the path of another file of the job that writes `path`."""
    return str(Path(path).with_name(file))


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


@cache
def _numerical_libraries() -> list[str]:
    # A new release may draw other random numbers, or break ties another way.
    return [version(name) for name in ("numpy", "scipy", "igraph")]
