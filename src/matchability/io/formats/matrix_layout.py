"""Whether a table is an adjacency matrix, and where its margins are."""

import re
from itertools import islice

from matchability.core.errors import InputError
from matchability.io.formats.column_names import end_columns, weight_column
from matchability.io.formats.labels import is_count, label_key
from matchability.io.formats.listing import Options
from matchability.io.formats.numbers import (
    is_integer,
    is_missing,
    is_number,
)
from matchability.io.formats.table import TOP_ROWS, Row, Table

NO_EDGE = {"", "0", "0.0", "0.000000000000000000e+00", "FALSE", "False", "false"}
EDGE = {"TRUE", "True", "true", "x", "X"}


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
        if not (all(names) and len(set(self.names)) == len(self.names)):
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
    if len(table.sample) > 2 * TOP_ROWS and all(row.filled <= 3 for row in table.sample):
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
        bool(end_columns(names)) and not is_serial(names[grid.has_row_labels :])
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
    zero_diagonal = all(row[place] in NO_EDGE for place, row in enumerate(values))
    symmetric = all(row[j] == values[j][i] for i, row in enumerate(values) for j in range(i))
    binary = all(cell in NO_EDGE | EDGE | {"1"} for row in values for cell in row)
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


def _first_row(rows: list[Row]) -> int:
    """Return the row that starts the matrix, below titles and the names of groups of columns."""
    for place, row in enumerate(rows[: min(TOP_ROWS, len(rows) - 1)]):
        labels = [other.cells[0] for other in rows[place + 1 :]]
        names = [cell for cell in row.cells[1:] if cell]
        if not all(map(_is_cell, names)) and _same_labels(names, labels):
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
    fewer = min(len(names), len(labels))
    if fewer <= 3 and len(names) != len(labels):
        return False
    shared = len(set(map(loose_name, names)) & set(map(loose_name, labels)) - {""})
    if fewer <= 3:
        return shared == fewer >= 2
    return shared >= 0.75 * fewer and len(set(labels)) >= 0.75 * len(labels)


def _has_no_ends(rows: list[list[str]]) -> bool:
    """Whether the first two columns cannot be the ends of edges."""
    pairs = [row for row in rows if len(row) == 2]
    empty = sum(first in NO_EDGE and second in NO_EDGE for first, second in pairs)
    seconds = {second for _, second in pairs}
    # A star's hub may be vertex 0 or 1, but then the other ends are numbers that vary.
    is_flag = seconds <= NO_EDGE | {"1"} and (
        {first for first, _ in pairs} <= NO_EDGE | {"1"}
        or not any(_is_cell(first) for first, _ in pairs)
    )
    has_fractions = any(is_number(cell) and re.search(r"[.,]\d*[1-9]", cell) for cell in seconds)
    return is_flag or has_fractions or empty > len(pairs) / 5


def _is_cell(cell: str) -> bool:
    return cell in NO_EDGE or cell in EDGE or bool(is_number(cell))


def is_serial(labels: list[str]) -> bool:
    """Whether labels just count, perhaps after the V or X that R adds."""
    return is_count([label.lstrip("VX") for label in labels])


def loose_name(label: str) -> str:
    """Return what is left of a label when R has made it a column name."""
    return re.sub(r"^x(?=\d)|[\W_]", "", label_key(label).lower())
