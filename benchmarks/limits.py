"""Check that input at each stated limit runs, and that input just past it is refused.

Usage: python benchmarks/limits.py [NAME ...]

Each call has a process of its own, 20 GB and 30 minutes. Times include building the input.
"""

import sys
import tempfile
import time
from contextlib import chdir
from functools import partial

import limit_cases
import limit_cases_graphons
from isolated import isolated

from matchability import InputError

SECONDS, GIGABYTES = 1800, 20
LIMITS = limit_cases.LIMITS | limit_cases_graphons.LIMITS


def attempt(run, size):
    start = time.perf_counter()
    outcome = isolated(partial(_without_result, run, size), SECONDS, GIGABYTES)
    return outcome, time.perf_counter() - start


def _without_result(run, size):
    run(size)


if __name__ == "__main__":
    failures = 0
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for name, (limit, run) in LIMITS.items():
            if not any(word in name for word in sys.argv[1:] or [""]):
                continue
            (at, seconds), (past, wait) = attempt(run, limit), attempt(run, limit + 1)
            refused = isinstance(past.error, InputError)
            failures += at.error is not None or not refused
            cost = f"{seconds:.1f} | {at.megabytes / 1e3:.1f}"
            cells = cost if at.error is None else f"FAILED: {at.error!r} |"
            refusal = f"{wait:.1f}" if refused else f"NOT REFUSED: {past.error!r}"
            print(f"| {name} | {limit:,} | {cells} | {refusal} |", flush=True)
    sys.exit(failures > 0)
