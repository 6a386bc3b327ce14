"""Checks of numeric arguments. Each raises an `InputError` that names the argument."""

from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from matchability.core.errors import InputError


def check_count(name: str, value: int, least: int, most: int = 2**31 - 1) -> int:
    """Return a whole number in this range as an `int`, whose arithmetic cannot overflow."""
    if not (isinstance(value, Integral) and least <= value <= most):
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")
    return int(value)


def check_number(name: str, value: float, least: float = 0, most: float = 1e300) -> float:
    """Return a number in this range as a `float`."""
    if isinstance(value, np.generic | np.ndarray) and not value.ndim:
        value = value.item()
    if not (isinstance(value, Real) and least <= value <= most):  # type: ignore[operator]
        span = "up" if most == 1e300 else f"to {most:g}"
        raise InputError(f"{name} must be a number from {least:g} {span}, not {value!r}")
    return float(value)


def finite_array(name: str, values: ArrayLike) -> np.ndarray:
    """Return a dense copy as floats."""
    try:
        array = np.asarray(values.toarray() if hasattr(values, "toarray") else values)
        if array.dtype.kind == "c":
            raise TypeError
        array = array.astype(float)
    except TypeError, ValueError, OverflowError:
        raise InputError(f"{name} must be real numbers, in rows of one length") from None
    if not np.isfinite(array).all():
        raise InputError(f"{name} must not be NaN or infinite")
    return array
