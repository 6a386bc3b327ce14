"""Text that stays text when a spreadsheet opens a CSV file."""

import re

# A spreadsheet runs a cell that starts like this, unless the cell is a plain number.
_FORMULA = re.compile(r"'*+(?![+-]?(?:\d++\.?\d*+|\.\d+)(?:[eE][+-]?\d+)?\Z)[=+\-@\t\r]")


def guarded(text: str) -> str:
    """Put an apostrophe before a formula, and before a guarded one, so that it can be undone.

    >>> list(map(guarded, ["=1+1", "'=1+1", "-3", "'tis"]))
    ["'=1+1", "''=1+1", '-3', "'tis"]
    """
    return "'" + text if _FORMULA.match(text) else text


def unguarded(texts: list[str]) -> list[str]:
    """Undo `guarded`, unless a bare formula shows that the texts never went through it."""
    formulas = set(filter(_FORMULA.match, texts))
    if not formulas or not all(text.startswith("'") for text in formulas):
        return texts
    return [text[1:] if text in formulas else text for text in texts]
