"""A table's columns in bulk, through Arrow's parser, which makes no Python object for a cell."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from matchability.core.errors import InputError
from matchability.io.formats.listing import count_of
from matchability.io.formats.table import Row, Table, lines_of, split_cells

_BLOCK_BYTES = 1 << 24
# A last row of our own, which a quote that never closes would swallow.
_END = "\0"


@dataclass(frozen=True)
class Cells:
    """Some columns of a table as text, and the line of each row."""

    table: pa.Table
    lines: np.ndarray

    def __getitem__(self, column: int) -> pa.ChunkedArray:
        return self.table[str(column)]

    def where(self, kept: np.ndarray) -> Cells:
        """Return the rows that a mask keeps."""
        return Cells(self.table.filter(kept), self.lines[kept])

    def equal(self, column: int, text: str) -> np.ndarray:
        """Return which rows have this text in a column."""
        return pc.equal(self[column], text).to_numpy()

    def first_filled(self, column: int) -> int | None:
        """Return the first line where a column is not blank."""
        row = pc.index(pc.equal(pc.utf8_trim_whitespace(self[column]), ""), False).as_py()
        return None if row < 0 else int(self.lines[row])


def read_cells(
    table: Table, body: list[Row], used: set[int], width: int | None, notes: list[str]
) -> Cells:
    """Return the `used` columns, from the row `body[0]` on.

    Short rows are padded with blanks. Unless `width` is None, a cell beyond it is an error.
    """
    first = body[0].line if body else table.text.count("\n") + 2
    usual = Counter(len(row.cells) for row in body).most_common(1)[0][0] if body else 2
    data = bytearray()
    start = sum(map(len, islice(lines_of(table.text), first - 1)))
    while start < len(table.text):  # In blocks of whole lines, to spare copies of the text.
        stop = table.text.find("\n", start + _BLOCK_BYTES) + 1 or len(table.text)
        data += _without_padding(table.text[start:stop], table.separator).encode()
        start = stop
    data += ("\n" * (data[-1:] not in b"\n") + _END + "\n").encode()
    has_quotes = b'"' in data

    columns = sorted(used | set(range(width or usual, usual)))
    odd: dict[int, str] = {}  # the rows of another length, by line

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd[first + row.number - 1] = row.text
        return "skip"

    names = list(map(str, range(max(usual, 2))))
    try:
        regular = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK_BYTES),
            pyarrow.csv.ParseOptions(
                delimiter=table.separator,
                newlines_in_values=has_quotes,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(map(str, columns), pa.string()),
                include_columns=list(map(str, columns)),
                include_missing_columns=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        raise InputError("a row never ends; a quote may be missing") from None
    rows = len(regular) + len(odd)
    if odd.pop(first + rows - 1, None) != _END:
        cause = f"line {first + rows - 1} opens a quote that never closes"
        raise InputError(f"{cause}; the file may be cut off")
    if has_quotes and (inner := data.count(b"\n") - rows):
        notes.append(f"read {count_of(inner, 'line')} as the rest of a quoted cell")

    lines = np.arange(first, first + rows - 1, dtype=np.int32)
    if odd:
        regular = _with_odd_rows(regular, odd, lines, table.separator, width)
    cells = Cells(pa.table([_blank_if_null(c) for c in regular], regular.column_names), lines)
    for column in set(columns) - used:
        if line := cells.first_filled(column):
            raise _too_long(line, width)
    return cells


def release_memory() -> None:
    """Hand back the memory that Arrow has freed but keeps, so that NumPy can use it."""
    pool = pa.default_memory_pool()
    if pool.max_memory() > 10 * _BLOCK_BYTES:  # Getting it again would slow a small file down.
        pool.release_unused()


def _blank_if_null(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return column.fill_null("") if column.null_count else column


def _without_padding(text: str, separator: str) -> str:
    """Remove the spaces that Arrow would take for cells, or that would hide a cell's quotes."""
    if separator != " ":
        mark = re.escape(separator)
        return re.sub(rf'(?m)(^|{mark}) +(?=")', r"\1", text) if '"' in text else text
    # Searching for one pair of characters in a string is slower than this search for any.
    is_blank = np.frombuffer(text.encode(), np.uint8) <= ord(" ")
    if not (is_blank[1:] & is_blank[:-1]).any():
        return text.strip(" ")
    if '"' in text:
        text = re.sub(r'((?<!\S)"[^"\n]*")| ( +)', lambda found: found[1] or " ", text)
    while '"' not in text and "  " in text:
        text = text.replace("  ", " ")
    return text.replace("\n ", "\n").replace(" \n", "\n").strip(" ")


def _with_odd_rows(
    regular: pa.Table, odd: dict[int, str], lines: np.ndarray, separator: str, width: int | None
) -> pa.Table:
    columns: dict[str, list[str]] = {name: [] for name in regular.column_names}
    for line, text in odd.items():
        cells = next(split_cells([text], separator, line))[1]
        if width is not None and any(map(str.strip, cells[width:])):
            raise _too_long(line, width)
        for name, column in columns.items():
            column.append(cells[int(name)] if int(name) < len(cells) else "")
    is_odd = np.zeros(len(lines), dtype=bool)
    is_odd[np.array(list(odd)) - lines[0]] = True
    order = np.where(is_odd, len(regular) + np.cumsum(is_odd), np.cumsum(~is_odd)) - 1
    return pa.concat_tables([regular, pa.table(columns, regular.schema)]).take(order)


def _too_long(line: int, width: int | None) -> InputError:
    return InputError(
        f"line {line} has more than the table's {width} columns: quote cells that hold the "
        "separator, or pick the two ends with --columns"
    )
