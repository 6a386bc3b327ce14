"""Adjacency matrices as text, with labels or without."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from matchability.core.errors import InputError
from matchability.io.formats.labels import label_key, numbered
from matchability.io.formats.listing import Listing, Options, count_of, quoted
from matchability.io.formats.matrix_layout import EDGE, NO_EDGE, Grid, is_serial, loose_name
from matchability.io.formats.numbers import (
    is_missing,
    is_total,
    parse_numbers,
)
from matchability.io.formats.table import Table


class MatrixRow(NamedTuple):
    """A row of a matrix, less the cells that are no edge."""

    label: str
    line: int
    length: int
    columns: np.ndarray
    cells: list[str]


def read_adjacency_table(table: Table, options: Options) -> Listing:
    """Read a matrix whose cell (i, j) is the weight of the edge from i to j; blank is none."""
    if not table.sample:
        raise InputError("the file holds only comments")
    grid = Grid(table, options.header)
    skip = int(grid.has_row_labels)
    notes = list(table.notes)
    if grid.start:
        notes.append(f"skipped {count_of(grid.start, 'line')} above the table")
    rows = list(_matrix_rows(grid, skip))
    names = grid.names[skip:] if grid.has_header else None
    if skip and rows and is_total(rows[-1].label) and rows[-1].label not in (names or [])[:-1]:
        notes.append(f"skipped the totals in line {rows.pop().line}")
    if not rows:
        raise InputError("the matrix has no rows")
    # Without names, blank cells past the square are trailing separators.
    width = len(names or []) or max(
        grid.width - skip, min(len(rows), max(row.length for row in rows))
    )
    kept = width - bool(names and skip and is_total(names[-1]))
    _check_lengths(rows, width, table)

    row_labels = [row.label for row in rows] if skip else None
    labels, row_vertex, column_vertex = _vertices(
        row_labels, names and names[:kept], len(rows), kept, options, notes
    )
    source = np.repeat(np.arange(len(rows), dtype=np.int32), [len(row.columns) for row in rows])
    target = np.concatenate([row.columns for row in rows])
    cells = ["1" if cell in EDGE else cell for row in rows for cell in row.cells]
    # A dash or NA on the diagonal says that loops do not apply.
    used = target < kept
    diagonal = row_vertex[source] == np.append(column_vertex, -1)[target]
    for entry in np.flatnonzero(diagonal | ~used):
        if is_missing(cells[entry]) or not used[entry]:
            cells[entry] = "0"

    def place(entry: int) -> str:
        return f"line {rows[source[entry]].line}, column {target[entry] + skip + 1}"

    weights = parse_numbers(cells, place, table.separator, advice="")
    used = weights != 0
    is_two_mode = len(labels) == len(rows) + kept
    return Listing(
        "adjacency table",
        labels,
        row_vertex[source[used]],
        column_vertex[target[used]],
        weights[used],
        weight=None if (weights[used] == 1).all() else "the cells",
        directed=False if is_two_mode else None,
        is_matrix=not is_two_mode,
        layout={"separator": table.separator_name, "header": bool(grid.has_header)},
        notes=notes,
    )


def _matrix_rows(grid: Grid, skip: int) -> Iterator[MatrixRow]:
    for line, cells, _ in islice(grid.table.rows(), grid.start + bool(grid.has_header), None):
        columns = [place for place, cell in enumerate(cells[skip:]) if cell not in NO_EDGE]
        entries = [cells[column + skip] for column in columns]
        yield MatrixRow(cells[0], line, len(cells) - skip, np.array(columns, np.int32), entries)


def _check_lengths(rows: list[MatrixRow], width: int, table: Table) -> None:
    """Allow short rows only in a lower triangle, or where many leave out their last blanks."""
    short = [row for row in rows if row.length < width]
    is_triangle = all(row.length - rows[0].length == place for place, row in enumerate(rows))
    if short and not is_triangle and (table.separator == " " or len(short) == 1):
        cause = f"line {short[0].line} has {short[0].length} of {width} cells"
        raise InputError(f"{cause}; the file may be cut off")
    for row in rows:
        if len(row.columns) and row.columns[-1] >= width:
            raise InputError(f"line {row.line} has more cells than the {width} that have names")


def _vertices(
    rows: list[str] | None,
    columns: list[str] | None,
    height: int,
    width: int,
    options: Options,
    notes: list[str],
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Return the labels, and the vertex of each row and of each column."""
    for margin in filter(None, [rows, columns]):
        label, uses = Counter(map(label_key, margin)).most_common(1)[0]
        if uses > 1 or "" in margin:
            cause = f"the label {quoted(label)} twice" if uses > 1 and label else "a blank label"
            raise InputError(f"the matrix has {cause}")
    in_order = np.arange(height, dtype=np.int32), np.arange(width, dtype=np.int32)
    if rows is None or columns is None:
        if height != width:
            raise InputError(f"the matrix has {height} rows and {width} columns; it must be square")
        return rows or columns or numbered(height), *in_order
    vertex_of = {label_key(label): vertex for vertex, label in enumerate(rows)}
    new = [label for label in columns if label_key(label) not in vertex_of]
    if height == width and new:
        # R turns "1" into "X1" and "a b" into "a.b", or just numbers the columns.
        if is_serial(columns) or list(map(loose_name, rows)) == list(map(loose_name, columns)):
            return rows, *in_order
        if is_serial(rows):
            return columns, *in_order
    only_rows = height - (width - len(new))
    if len(new) == width:
        notes.append("rows and columns have different labels, so the graph is bipartite")
    elif new or only_rows:
        if options.format != "matrix":
            if columns[:height] == rows:
                cause = f"the matrix has {height} of its {width} rows, and looks cut off"
            elif height == width or len(new) + only_rows == 1:
                lacking = set(map(label_key, columns))
                odd = new[0] if new else next(row for row in rows if label_key(row) not in lacking)
                cause = (
                    f"{quoted(odd)} labels a {'column but no row' if new else 'row but no column'}"
                )
            else:
                cause = ""
            if cause:
                raise InputError(f"{cause}; if that is right, use --format matrix")
        notes.append(f"{len(new) + only_rows:,} labels have only a row or only a column")
    vertex_of |= {label_key(label): height + place for place, label in enumerate(new)}
    return rows + new, in_order[0], np.array([vertex_of[label_key(label)] for label in columns])
