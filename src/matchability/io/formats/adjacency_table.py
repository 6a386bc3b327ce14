"""Adjacency matrices as text, with labels or without."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from matchability.errors import InputError
from matchability.io.formats.column_names import end_columns, weight_column
from matchability.io.formats.listing import Listing, Options, count_of, label_key, numbered, quoted
from matchability.io.formats.numbers import is_integer, is_missing, is_number, parse_numbers
from matchability.io.formats.table import TOP_ROWS, Row, Table

_NO_EDGE = {"", "0", "0.0", "0.000000000000000000e+00", "FALSE", "False", "false"}
_EDGE = {"TRUE", "True", "true", "x", "X"}
_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum):?").fullmatch


class MatrixRow(NamedTuple):
    """A row of a matrix, less the cells that are no edge."""

    label: str
    line: int
    length: int
    columns: list[int]
    cells: list[str]


class Grid:
    """A table seen as a matrix: where its cells start, and which of its margins hold labels."""

    def __init__(self, table: Table, header: bool | None):
        rows = table.sample
        self.table = table
        self.start = _first_row(rows)
        top, *below = rows[self.start :]
        self.top, self.below = top, below
        self.first_column = [row.cells[0] for row in below]
        self.width = max(row.filled for row in [top, *below])
        self.names = top.cells[: top.filled]
        # R leaves out the corner, and a blank one vanishes among spaces.
        lacks_corner = (
            bool(top.cells[0])
            and top.filled < self.width
            and (
                (self.is_text(top) and top.filled == self.width - 1)
                or (top.filled > 2 and _same_labels(self.names, self.first_column))
            )
        )
        if lacks_corner:
            self.names = ["", *self.names]
        self.has_header = (lacks_corner or self._starts_with_names()) if header is None else header
        body = self.first_column if self.has_header else [top.cells[0], *self.first_column]
        self.has_row_labels = not all(map(_is_cell, body)) or (
            self.has_header and (not self.names[0] or self.margins_agree())
        )

    def _starts_with_names(self) -> bool:
        corner, *names = self.names
        if self.is_text(self.top) or (not _is_cell(corner) and self.margins_agree()):
            return True
        if not (all(names) and _distinct(self.names)):
            return False
        # Numbers as names: beside a blank corner, or one row more than a square has.
        whole = all(map(is_integer, self.names))
        return not corner or (whole and self.width > 3 and self.height() == self.width + 1)

    @staticmethod
    def is_text(row: Row) -> bool:
        """Whether most of a row's cells after the first are words."""
        cells = row.cells[1 : row.filled]
        return 2 * sum(not _is_cell(cell) and not is_missing(cell) for cell in cells) > len(cells)

    def margins_agree(self) -> bool:
        """Whether the first column repeats the first row's labels."""
        return _same_labels(self.names[1:], self.first_column)

    def height(self) -> int:
        """The number of rows from the first on, counted only as far as a matrix could reach."""
        limit = self.start + self.width + 3
        if len(self.table.sample) >= limit:
            return limit - self.start
        return sum(1 for _ in islice(self.table.rows(), self.start, limit))


def is_matrix(table: Table, options: Options) -> bool:
    """Tell an adjacency matrix from an edge list, or raise if the table could be either."""
    declared = re.search(r"(?im)^% *(a?sym|bip)\b|Nodes: \d+", "\n".join(table.preamble))
    if options.columns or options.chosen_weight or declared or not table.sample:
        return False
    grid = Grid(table, options.header)
    if not grid.below and grid.width > 4 and grid.is_text(grid.top):
        raise InputError("the file has column names but no rows; it may be cut off")
    last_column = [row.cells[-1] for row in grid.below]
    ends_in_labels = grid.is_text(grid.top) and _same_labels(grid.names, last_column)
    if ends_in_labels and all(_is_cell(cell) for row in grid.below for cell in row.cells[:-1]):
        raise InputError("this is a matrix with its labels in the last column; put them first")
    cells = [cell for row in grid.below for cell in row.cells[1:]]
    words = sum(not _is_cell(cell) and not is_missing(cell) for cell in cells)
    if not cells or (words > len(cells) / 10 and words > grid.width):
        return False
    if grid.has_header and grid.has_row_labels and grid.margins_agree():
        return words <= len(cells) / 2
    if any(end_columns(row.cells, certain=True) for row in table.sample[:TOP_ROWS]):
        return False
    n, height = grid.width - grid.has_row_labels, grid.height() - bool(grid.has_header)
    names = grid.names if grid.has_header else []
    has_edge_names = weight_column([name for name in names if len(name) > 1]) is not None or (
        bool(end_columns(names)) and not _is_serial(names[grid.has_row_labels :])
    )
    body = grid.below if grid.has_header else [grid.top, *grid.below]
    values = [(row.cells[grid.has_row_labels :] + [""] * n)[:n] for row in body]
    if words <= len(cells) / 10:
        if grid.has_header and grid.has_row_labels:
            # Margins that disagree: a pivot table, or a bipartite graph.
            is_pivot = not names[0] or height == n or (n > 5 and height <= n + 1)
            if n > 3 and is_pivot and not has_edge_names:
                return True
        elif height == n:
            return _square_is_matrix(values, grid.has_row_labels, has_edge_names)
    is_wide = n > 10 and not grid.has_header and not words
    if n > 3 and not has_edge_names and (is_wide or _has_no_ends([row.cells[:2] for row in body])):
        raise InputError(
            f"the table looks like a matrix with {n} columns, but is not square or lacks labels, "
            "and may be cut off: use --format matrix or --format edges"
        )
    return False


def _square_is_matrix(values: list[list[str]], has_row_labels: bool, has_edge_names: bool) -> bool:
    n = len(values)
    zero_diagonal = all(row[place] in _NO_EDGE for place, row in enumerate(values))
    symmetric = all(row[j] == values[j][i] for i, row in enumerate(values) for j in range(i))
    binary = all(cell in _NO_EDGE | _EDGE | {"1"} for row in values for cell in row)
    plausible = zero_diagonal or symmetric or binary
    if has_row_labels:
        return n > 2 and plausible
    if not all(is_integer(cell) for row in values for cell in row[:2]):
        return zero_diagonal or (n > 2 and not has_edge_names)
    if n > 3 and (plausible or n > 10):
        return True
    if n < 2 or (has_edge_names and not binary) or (n == 2 and not (zero_diagonal or binary)):
        return False
    if n == 3 and not plausible and not all(is_integer(row[2]) for row in values):
        return False
    raise InputError(
        f"this {n} x {n} table could be an adjacency matrix or a list of edges: "
        "use --format matrix or --format edges"
    )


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
    if skip and rows and _TOTAL(rows[-1].label) and rows[-1].label not in (names or [])[:-1]:
        notes.append(f"skipped the totals in line {rows.pop().line}")
    if not rows:
        raise InputError("the matrix has no rows")
    # Without names, blank cells past the square are trailing separators.
    width = len(names or []) or max(
        grid.width - skip, min(len(rows), max(row.length for row in rows))
    )
    kept = width - bool(names and skip and _TOTAL(names[-1]))
    _check_lengths(rows, width, table)

    row_labels = [row.label for row in rows] if skip else None
    labels, row_vertex, column_vertex = _vertices(
        row_labels, names and names[:kept], len(rows), kept, options, notes
    )
    source = np.repeat(np.arange(len(rows)), [len(row.columns) for row in rows])
    target = np.array([column for row in rows for column in row.columns], dtype=np.int64)
    cells = ["1" if cell in _EDGE else cell for row in rows for cell in row.cells]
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
    for line, cells in islice(grid.table.rows(), grid.start + bool(grid.has_header), None):
        columns = [place for place, cell in enumerate(cells[skip:]) if cell not in _NO_EDGE]
        entries = [cells[column + skip] for column in columns]
        yield MatrixRow(cells[0], line, len(cells) - skip, columns, entries)


def _check_lengths(rows: list[MatrixRow], width: int, table: Table) -> None:
    """Allow short rows only in a lower triangle, or where many leave out their last blanks."""
    short = [row for row in rows if row.length < width]
    is_triangle = all(row.length - rows[0].length == place for place, row in enumerate(rows))
    if short and not is_triangle and (table.separator == " " or len(short) == 1):
        cause = f"line {short[0].line} has {short[0].length} of {width} cells"
        raise InputError(f"{cause}; the file may be cut off")
    for row in rows:
        if row.columns and row.columns[-1] >= width:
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
    in_order = np.arange(height), np.arange(width)
    if rows is None or columns is None:
        if height != width:
            raise InputError(f"the matrix has {height} rows and {width} columns; it must be square")
        return rows or columns or numbered(height), *in_order
    vertex_of = {label_key(label): vertex for vertex, label in enumerate(rows)}
    new = [label for label in columns if label_key(label) not in vertex_of]
    if height == width and new:
        # R turns "1" into "X1" and "a b" into "a.b", or just numbers the columns.
        if _is_serial(columns) or list(map(_loose, rows)) == list(map(_loose, columns)):
            return rows, *in_order
        if _is_serial(rows):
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


def _first_row(rows: list[Row]) -> int:
    """Return the row that starts the matrix, below titles and the names of groups of columns."""
    for place, row in enumerate(rows[: min(TOP_ROWS, len(rows) - 1)]):
        labels = [other.cells[0] for other in rows[place + 1 :]]
        if _same_labels([cell for cell in row.cells[1:] if cell], labels) and not all(
            map(_is_cell, row.cells[1:])
        ):
            return place
    width = max(row.filled for row in rows[len(rows) // 2 :])
    for place, row in enumerate(rows[: min(TOP_ROWS, len(rows) - 1)]):
        if len(row.cells) == 1 and len(rows[place + 1].cells) > 2:
            continue  # a title, or the number of vertices
        if all(map(_is_cell, row.cells[1:])) and (row.filled > 2 or _is_cell(row.cells[0])):
            return place
        if row.filled >= max(2, width - 1):
            return place
    return 0


def _same_labels(names: list[str], labels: list[str]) -> bool:
    """Whether distinct names are, bar a few, the distinct labels of the rows."""
    shared = len(set(map(_loose, names)) & set(map(_loose, labels)) - {""})
    fewer = min(len(names), len(labels))
    if fewer <= 3:
        return shared == len(names) == len(labels) >= 2
    return shared >= 0.75 * fewer and len(set(labels)) >= 0.75 * len(labels)


def _has_no_ends(rows: list[list[str]]) -> bool:
    """Whether the first two columns cannot be the ends of edges."""
    pairs = [row for row in rows if len(row) == 2]
    empty = sum(first in _NO_EDGE and second in _NO_EDGE for first, second in pairs)
    seconds = {second for _, second in pairs}
    # A star's hub may be vertex 0 or 1, but then the other ends are numbers that vary.
    is_flag = seconds <= _NO_EDGE | {"1"} and (
        {first for first, _ in pairs} <= _NO_EDGE | {"1"}
        or not any(_is_cell(first) for first, _ in pairs)
    )
    has_fractions = any(is_number(cell) and re.search(r"[.,]\d*[1-9]", cell) for cell in seconds)
    return is_flag or has_fractions or empty > len(pairs) / 5


def _is_cell(cell: str) -> bool:
    return cell in _NO_EDGE or cell in _EDGE or bool(is_number(cell))


def _distinct(labels: list[str]) -> bool:
    return len(set(labels)) == len(labels)


def _counts(labels: list[str]) -> bool:
    return labels in (numbered(len(labels), 0), numbered(len(labels), 1))


def _is_serial(labels: list[str]) -> bool:
    return _counts([label.lstrip("VX") for label in labels])


def _loose(label: str) -> str:
    return re.sub(r"^x(?=\d)|[\W_]", "", label_key(label).lower())
