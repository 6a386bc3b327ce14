"""One run at a time in a working folder."""

import fcntl
import os
from contextlib import suppress
from pathlib import Path

from matchability.core.errors import InputError


def lock_until_exit(path: Path) -> None:
    """Take a lock that ends with this process. Snakemake's own would outlive a killed run."""
    descriptor = os.open(path, os.O_CREAT | os.O_RDWR, 0o666)
    # Some cluster file systems have no locks. Results are written whole, so go on without one.
    with suppress(OSError):
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            raise InputError(f"another run is working in {Path.cwd()}") from None
