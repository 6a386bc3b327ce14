"""Numbers from text, with a decimal point or a decimal comma."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from matchability.core.errors import InputError
from matchability.io.formats.listing import quoted

NUMBER = r"[+−-]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?"
_THOUSANDS = r"^[+-]?[1-9][0-9]{0,2},[0-9]{3}$"

is_number = re.compile(NUMBER).fullmatch
is_integer = re.compile(r"[+-]?[0-9]{1,4000}").fullmatch  # Python converts no longer ones.
is_total = re.compile(r"(?i)(grand )?(totals?|sum):?").fullmatch
is_missing = re.compile(r"(?i)|na|n/a|nan|null|none|[-?.]|[+-]?inf(inity)?|#.*").fullmatch


def parse_numbers(
    cells: Any,
    place: Callable[[int], str],
    separator: str = "",
    advice: str = "; --unweighted ignores the weights",
) -> np.ndarray:
    """Return the cells as finite numbers, and NaN where blank. `place` says where a cell is.

    >>> parse_numbers(["1,5", " 2", ""], str)
    array([1.5, 2. , nan])
    """
    text = pa.array(cells, pa.string()) if isinstance(cells, list) else cells
    with suppress(pa.ArrowInvalid):  # Plain numbers need none of the searches below.
        if np.isfinite(numbers := np.array(text.cast(pa.float64()))).all():
            return numbers
    text = pc.utf8_trim_whitespace(text)

    def refuse(wrong: Any, reason: str) -> None:
        if (first := pc.index(wrong, True).as_py()) >= 0:
            raise InputError(f"{place(first)}: {quoted(text[first].as_py())} {reason}{advice}")

    refuse(pc.invert(pc.match_substring_regex(text, f"^(?:{NUMBER})?$")), "is not a finite number")
    plain = text
    if not pc.all(pc.string_is_ascii(text)).as_py():
        plain = pc.replace_substring(text, "−", "-")
    if pc.any(commas := pc.match_substring(text, ",")).as_py():
        # Semicolons separate the cells just where the comma is the decimal mark.
        if separator != ";" and pc.match_substring_regex(text, _THOUSANDS).equals(commas):
            refuse(commas, "may have a decimal comma or a thousands comma: save it with neither")
        if pc.any(pc.match_substring(text, ".")).as_py():
            refuse(commas, "has a comma, where other numbers have a point")
        plain = pc.replace_substring(plain, ",", ".")
    numbers = pc.if_else(pc.equal(plain, ""), None, plain).cast(pa.float64())
    refuse(pc.is_inf(numbers), "is too large")
    return np.array(numbers.to_numpy(zero_copy_only=False))
