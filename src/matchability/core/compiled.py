"""How kernels are compiled."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import cast

import numba
from numba.core import event


def kernel[Function: Callable](function: Function) -> Function:
    """Compile with Numba, cache on disk, and release the GIL.

    The cache is the first writable one of $NUMBA_CACHE_DIR, the package's folder and the user's
    cache folder. With none, each process compiles for itself.

    A kernel may call only kernels of its own file: Numba's cache does not notice an edit elsewhere.
    """
    return _compiled(function)


def float_kernel[Function: Callable](function: Function) -> Function:
    """As `kernel`, but free to reorder sums, so that they are vectorised. Values must be finite."""
    return _compiled(function, fastmath=True)


def _compiled[Function: Callable](function: Function, **options: bool) -> Function:
    dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)  # type: ignore[call-overload]
    with suppress(RuntimeError):  # Numba's way to say that no folder is writable
        dispatcher.enable_caching()
    _KERNELS.add(dispatcher)
    return cast(Function, dispatcher)


class _Announcer(event.Listener):
    """Logs why a first call is slow. Numba sends no event for a kernel that it finds cached."""

    def on_start(self, compilation: event.Event) -> None:
        if (dispatcher := compilation.data["dispatcher"]) in _KERNELS:
            _announce(kept=dispatcher.stats.cache_path is not None)

    def on_end(self, compilation: event.Event) -> None:
        pass


@cache  # once in a process
def _announce(kept: bool) -> None:
    later = "Later runs skip this." if kept else "To keep them, set NUMBA_CACHE_DIR to a folder."
    logging.getLogger(__name__).info("Compiling kernels, which takes some seconds. %s", later)


_KERNELS: set[Callable] = set()
event.register("numba:compile", _Announcer())
