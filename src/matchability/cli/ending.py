"""How a command ends when it fails or is stopped."""

import errno
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer
from typer.core import TyperGroup

from matchability.cli.common import warn
from matchability.core.errors import InputError

ENDING_SIGNALS = signal.SIGTERM, signal.SIGHUP
STOPPED = [128 + number for number in (signal.SIGINT, *ENDING_SIGNALS)]


class Commands(TyperGroup):
    """Ends a failed command with one line and no traceback: 1 for bad input, 130 for Ctrl-C."""

    def invoke(self, ctx: Any) -> Any:
        try:
            with _unwinding_on_signals():
                return super().invoke(ctx)
        except KeyboardInterrupt:
            warn("Interrupted.")
            raise typer.Exit(128 + signal.SIGINT) from None
        except BrokenPipeError:
            raise  # Typer ends quietly when a reader such as `head` has left.
        except InputError as error:
            cause = str(error)
        except OSError as error:
            # Every file that we write is named by then.
            name = error.filename or ("standard output" if error.errno == errno.ENOSPC else None)
            cause = f"{name}: {error.strerror}" if name else str(error)
        except MemoryError as error:
            cause = f"out of memory. {error}"
        warn(f"Error: {cause}")
        raise typer.Exit(1)


@contextmanager
def leaving_at_once_if_stopped() -> Iterator[None]:
    """End the process without waiting for its other threads, as Python would.

    The drafts are gone by then, and those threads only compute. A kernel cannot be interrupted.
    """
    try:
        yield
    except SystemExit as ending:
        if isinstance(ending.code, int) and ending.code in STOPPED:
            os._exit(ending.code)
        raise


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Let `kill`, a time limit or a closed terminal remove half-written drafts, as Ctrl-C does.

    A signal that is ignored, as under `nohup`, stays so.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    heeded = [number for number in ENDING_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]

    def stop(number: int, _: object) -> None:
        # A closing terminal signals twice, and the second must not cut the tidying short.
        for other in heeded:
            signal.signal(other, signal.SIG_IGN)
        sys.exit(128 + number)

    previous = {number: signal.signal(number, stop) for number in heeded}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
