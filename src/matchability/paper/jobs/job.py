"""The first step of every script."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace, TracebackType
from typing import Any

from matchability.core.errors import InputError
from matchability.paper.jobs.fingerprint import fingerprint


def start(snakemake: Any) -> SimpleNamespace:
    """Send the job's messages to its log, and return the settings that it was planned with."""
    log_to(snakemake.log[0])
    job = snakemake.params.job
    if fingerprint(Path(job["script"])) != job["code"]:
        # The result would be stored under the name of code that did not compute it.
        raise InputError("the code was edited during the run: start the run again")
    return SimpleNamespace(**job["settings"])


def log_to(path: str) -> None:
    """Send all output to a file, where an `InputError` takes one line and no traceback."""
    with open(path, "w") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
    sys.excepthook = _report


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    if isinstance(error, InputError):
        print(f"Error: {error}", file=sys.stderr)
    else:
        sys.__excepthook__(kind, error, trace)
