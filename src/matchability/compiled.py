"""How kernels are compiled."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable)


def kernel(function: Function) -> Function:
    """Compile with Numba, cache on disk, and release the GIL.

    A kernel may call only kernels of its own file: Numba's cache does not notice an edit elsewhere.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def float_kernel(function: Function) -> Function:
    """As `kernel`, but free to reorder sums, so that they are vectorised. Values must be finite."""
    options = {"cache": True, "nogil": True, "error_model": "numpy", "fastmath": True}
    return cast(Function, numba.njit(**options)(function))  # type: ignore[call-overload]
