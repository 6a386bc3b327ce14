"""Run one measurement in a process of its own, under caps on time and memory."""

import multiprocessing
import os
import resource
import signal
from typing import NamedTuple


class Outcome(NamedTuple):
    """What the work returned, or the error that ended it; and the peak memory of its processes."""

    value: object
    error: Exception | None
    megabytes: float


def isolated(work, seconds, gigabytes):
    """Call `work()` in a forked process, which inherits the imports and the compiled kernels."""

    def capped():
        os.setpgrp()
        resource.setrlimit(resource.RLIMIT_DATA, (int(gigabytes * 1e9),) * 2)
        value = error = None
        try:
            value = work()
        except Exception as raised:
            error = raised
        users = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
        peak = max(resource.getrusage(who).ru_maxrss for who in users)
        sender.send(Outcome(value, error, peak / 1e3))

    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=capped)
    process.start()
    process.join(seconds)
    if process.is_alive():
        os.killpg(process.pid, signal.SIGKILL)
        return Outcome(None, TimeoutError(f"over {seconds} s"), float("nan"))
    if not receiver.poll():
        return Outcome(None, ChildProcessError(f"exit code {process.exitcode}"), float("nan"))
    return receiver.recv()
