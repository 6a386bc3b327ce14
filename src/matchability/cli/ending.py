"""How a command ends when it fails or is stopped."""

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

STOPPED = (128 + signal.SIGINT, 128 + signal.SIGTERM)


class Commands(TyperGroup):
    """Ends a failed command with one line and no traceback: 1 for bad input, 130 for Ctrl-C."""

    def invoke(self, ctx: Any) -> Any:
        try:
            with _unwinding_on_sigterm():
                return super().invoke(ctx)
        except KeyboardInterrupt:
            warn("Interrupted.")
            raise typer.Exit(128 + signal.SIGINT) from None
        except BrokenPipeError:
            raise  # Typer ends quietly when a reader such as `head` has left.
        except InputError as error:
            cause = str(error)
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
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
def _unwinding_on_sigterm() -> Iterator[None]:
    """Let `kill` and a scheduler's time limit remove half-written drafts, as Ctrl-C does."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
