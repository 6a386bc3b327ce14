"""Where an edge list's rows start, below any titles and column names."""

import re
from collections import Counter
from typing import NamedTuple

from matchability.io.formats.column_names import end_columns, names_a_vertex, weight_column, words
from matchability.io.formats.numbers import is_integer, is_missing, is_number
from matchability.io.formats.table import TOP_ROWS, Row, Table, filled_columns


class Parts(NamedTuple):
    """The sampled rows of a table, by their role."""

    titles: list[Row]
    names: list[str] | None
    body: list[Row]
    is_guessed: bool = False  # the names are unknown words, and only look unlike the labels


def split_table(table: Table, header: bool | None, wanted: set[str]) -> Parts:
    """Tell titles and column names from edges. `wanted` holds names that the user gave."""
    rows = table.sample
    commented = _commented_names(table, rows, wanted) if header is None else None
    if commented and table.declares_size and not (rows and end_columns(rows[0].cells, True)):
        return Parts([], commented, rows)
    widths = Counter(row.filled for row in reversed(rows) if row.filled > 1)
    width = widths.most_common(1)[0][0] if widths else 2
    uses = Counter(row.cells[0] for row in rows)
    uses.update(row.cells[1] for row in rows if row.cells[1:] and row.cells[1] != row.cells[0])
    # Only rows whose first cell is no other row's label can be titles.
    top = 0
    while top < min(TOP_ROWS, len(rows) - 1) and (
        uses[rows[top].cells[0]] == 1 or not rows[top].cells[0]
    ):
        top += 1

    if header is not False:
        for place, row in enumerate(rows[: top + 1]):
            below = rows[place + 1 :]
            is_sentence = (
                table.separator == " "
                and len(row.cells) > 3
                and bool(below)
                and all(len(row.cells) > len(other.cells) for other in below)
            )
            if (wanted and wanted <= {cell.lower() for cell in row.cells}) or (
                not is_sentence
                and _has_known_names(
                    row, below, first=all(title.filled != width for title in rows[:place])
                )
            ):
                return Parts(rows[:place], _aligned(row.cells, below), below)
        if commented:
            return Parts([], commented, rows)

    start = 0
    while start < top and _is_title(rows[start], width, rows[start + 1 :]):
        start += 1
    if header is None:
        for place in range(min(top, start + 10), start - 1, -1):
            below = rows[place + 1 :]
            if below and (place == start or len(below) >= 5) and _stands_out(rows[place], below):
                names = _aligned(rows[place].cells, below)
                return Parts(rows[:place], names, below, _could_be_edge(rows[place], below))
    if header and rows:
        return Parts(
            rows[:start], _aligned(rows[start].cells, rows[start + 1 :]), rows[start + 1 :]
        )
    return Parts(rows[:start], None, rows[start:])


def _has_known_names(row: Row, below: list[Row], first: bool) -> bool:
    if end_columns(row.cells, certain=True):
        return True
    # pandas and R leave the name above their row numbers blank.
    blank_corner = not row.cells[0] and row.filled > 2 and all(row.cells[1 : row.filled])
    if blank_corner and below and all(is_integer(other.cells[0]) for other in below):
        return True
    ends = end_columns(row.cells)
    if ends is None:
        if not (first and row.filled > 1 and any(map(names_a_vertex, row.cells[:2]))):
            return False
        if any(other.filled > row.filled + 1 for other in below) or (
            below and end_columns(below[0].cells, certain=True)
        ):
            return False
        ends = 0, 1
    if any(map(is_number, row.cells)):
        return False
    # "node1 node2" and "a b" are edges among labels such as "node3" and "c".
    others = [other.cells for other in below if other.cells != row.cells]
    labels = {cells[end] for cells in others for end in ends if end < len(cells)}
    return bool(labels) and {_stem(row.cells[end]) for end in ends}.isdisjoint(map(_stem, labels))


def _is_title(row: Row, width: int, below: list[Row]) -> bool:
    if row.filled > 1 and all(map(is_integer, row.cells[:2])):
        return False
    is_set_apart = len(below) > 1 and row.line + 1 < below[0].line == below[1].line - 1
    if row.filled == width and not is_set_apart:
        return False
    is_edge = row.filled > 1 and any(row.cells[1] in other.cells[:2] for other in below)
    return not is_edge or all(is_integer(other.cells[0]) for other in below)


def _stands_out(row: Row, below: list[Row]) -> bool:
    """Whether a row differs from those below it as names differ from values."""
    has_fraction = any(is_number(cell) and not is_integer(cell) for cell in row.cells[2:3])
    if has_fraction or all(map(is_number, row.cells[: row.filled])):
        return False
    columns = filled_columns(below, row.filled)
    above_numbers = [
        bool(column)
        and not is_number(name)
        and not is_missing(name)
        and all(map(is_integer if place < 2 else is_number, column))
        for place, (name, column) in enumerate(zip(row.cells, columns, strict=False))
    ]
    if len(columns) < 2 or all(above_numbers[:2]):
        return len(columns) >= 2
    labels = {*columns[0], *columns[1]}
    if any(above_numbers[2:]) and weight_column(row.cells[2:]) is not None:
        return True
    if above_numbers[0] and len(below) >= 5 and row.cells[1] not in labels - set(columns[1]):
        return True
    if not labels.isdisjoint(row.cells[:2]) or any(map(is_number, row.cells[:2])):
        return False
    if any(above_numbers[2:]) or (above_numbers[1] and len(below) >= 5):
        return True
    # Where no label occurs twice, as in a table of pairs, any row is alone of its kind.
    is_alike = not set(map(_shape, row.cells[:2])).isdisjoint(map(_shape, labels))
    if is_alike or len(labels) == len(columns[0]) + len(columns[1]):
        return False
    return len(labels) >= 10 * len(set(map(_shape, labels)))


def _could_be_edge(row: Row, below: list[Row]) -> bool:
    """Whether a row has a number after its ends, or else nothing but text above text."""
    if row.filled > 2:
        return bool(is_number(row.cells[2]))
    return not all(is_integer(cell) for other in below for cell in other.cells[:2] if cell)


def _stem(label: str) -> tuple[str, ...]:
    """Return a label with its numbers and single letters masked."""
    return tuple(
        "0" if part.isdigit() else "x" if len(part) == 1 else part for part in words(label)
    )


def _shape(label: str) -> str:
    """Return the kinds of character in a label: "A0A" for "YKR026C"."""
    kinds = ("0" if c.isdigit() else "A" if c.isupper() else "a" * c.isalpha() for c in label)
    return re.sub(r"(.)\1+", r"\1", "".join(kinds))


def _aligned(names: list[str], below: list[Row]) -> list[str]:
    """Add the name that R leaves out above its row numbers."""
    has_row_names = (
        bool(below)
        and all(row.filled == len(names) + 1 for row in below)
        and all(row.cells[0] == str(number) for number, row in enumerate(below, 1))
    )
    return ["", *names] if has_row_names else names


def _commented_names(table: Table, body: list[Row], wanted: set[str]) -> list[str] | None:
    """Return the column names that SNAP, STRING and BioGRID put in the last comment."""
    if not table.preamble:
        return None
    filled = max((row.filled for row in body), default=2)
    longest = max((len(row.cells) for row in body), default=2)
    for comment in reversed(table.preamble[-3:]):
        line = comment.lstrip("#% ").rstrip(table.separator)
        for names in [name.strip(' "') for name in line.split(table.separator)], line.split():
            named = end_columns(names) or (wanted and wanted <= {name.lower() for name in names})
            if filled <= len(names) <= longest and named:
                return names
    return None
