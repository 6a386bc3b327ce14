"""Small tables that pair the vertices of two graphs by label."""

from collections.abc import Sequence
from itertools import takewhile
from os import PathLike
from typing import Any

import numpy as np
import scipy.sparse as sp

from matchability.core.conversion import GraphLike, as_graph
from matchability.core.errors import InputError
from matchability.io.formats.column_names import end_columns, names_a_vertex
from matchability.io.formats.labels import label_key
from matchability.io.formats.listing import quoted
from matchability.io.formats.numbers import is_missing, is_number, parse_numbers
from matchability.io.formats.table import TOP_ROWS, Row, Table
from matchability.io.read import naming
from matchability.io.source import decode, read_bytes
from matchability.io.spreadsheets import guarded

_SIDES = "first", "second"


def read_pairs(
    path: str | PathLike,
    a: GraphLike,
    b: GraphLike,
    encoding: str = "utf-8",
    absent: list[str] | None = None,
) -> np.ndarray:
    """Read pairs of labels as a k x 2 array of the vertex numbers in `a` and in `b`.

    A header is optional, further columns are ignored, and a row with a blank side is skipped. A
    label that is no vertex is an error, unless there is a list `absent` to collect it in.
    """
    with naming(path):
        _, rows, pairs = _read(path, a, b, encoding, absent)
        for side in 0, 1:
            seen: dict[int, int] = {}
            for row, vertex in zip(rows, pairs[:, side].tolist(), strict=True):
                if seen.setdefault(vertex, row.line) != row.line:
                    label = quoted(row.cells[side])
                    raise InputError(f"lines {seen[vertex]} and {row.line} both pair {label}")
    return pairs


def read_similarity(
    path: str | PathLike, a: GraphLike, b: GraphLike, encoding: str = "utf-8"
) -> sp.csr_array:
    """Read rows of two labels and a score, as a matrix with a row for each vertex of `a`."""
    a, b = as_graph(a), as_graph(b)
    with naming(path):
        separator, rows, pairs = _read(path, a, b, encoding)
        seen: dict[tuple[int, ...], int] = {}
        for row, pair in zip(rows, map(tuple, pairs.tolist()), strict=True):
            if row.filled < 3 or not row.cells[2]:
                raise InputError(f"line {row.line} has no score in its third column")
            if seen.setdefault(pair, row.line) != row.line:
                labels = " and ".join(map(quoted, row.cells[:2]))
                raise InputError(f"lines {seen[pair]} and {row.line} both score {labels}")
        cells = [row.cells[2] for row in rows]
        scores = parse_numbers(cells, lambda row: f"line {rows[row].line}", separator, advice="")
    return sp.csr_array((scores, tuple(pairs.T)), shape=(a.n, b.n))


def _read(
    path: str | PathLike, a: GraphLike, b: GraphLike, encoding: str, absent: list[str] | None = None
) -> tuple[str, list[Row], np.ndarray]:
    """Return the separator, the rows that name two vertices, and those vertices."""
    separator, rows, indexes = labelled_rows(path, [a, b], encoding)
    # Titles end at a header, and name no vertex.
    top = list(takewhile(lambda row: label_key(row.cells[0]) not in indexes[0], rows[:TOP_ROWS]))
    headers = (place for place, row in enumerate(top) if end_columns(row.cells[:2]))
    rows = rows[next(headers, 0) :]
    if rows and _is_header(rows, indexes):
        if rows[0].cells[:2] == ["b", "a"]:
            rows = [row._replace(cells=[*row.cells[1::-1], *row.cells[2:]]) for row in rows]
        rows = rows[1:]
    paired, pairs = [], []
    for row in rows:
        pair = []
        for side, label in enumerate(row.cells[:2]):
            if label and (vertex := indexes[side].get(label_key(label))) is None:
                if absent is not None:
                    absent.append(label)
                    break
                raise InputError(
                    f"line {row.line}: the {_SIDES[side]} graph has no vertex {quoted(label)}"
                    + "; if this line is a header, name the columns a and b" * (row.line == 1)
                )
            pair += [vertex] if label else []
        if len(pair) == 2:
            paired.append(row)
            pairs.append(pair)
    if rows and all(len(row.cells) < 2 for row in rows):
        raise InputError("the table needs two columns of labels")
    return separator, paired, np.array(pairs, dtype=np.int64).reshape(-1, 2)


def labelled_rows(
    path: str | PathLike, graphs: list[GraphLike], encoding: str
) -> tuple[str, list[Row], list[dict[str, int]]]:
    """Return a table's separator and rows, and each graph's vertices by how a cell spells them."""
    indexes = [_index(as_graph(graph).labels) for graph in graphs]
    initials = {label[:1] for label in indexes[0]}
    comments = "".join(mark for mark in "#%" if mark not in initials)
    table = Table.parse(decode(read_bytes(path)[1], encoding), None, comments)
    for index in indexes:
        # A table for spreadsheets has an apostrophe before what would run as a formula.
        spelled = {guarded(label): vertex for label, vertex in index.items()}
        index |= spelled if table.separator == "," else spelled | index
    return table.separator, [row for row in table.rows() if not _is_fence(row, indexes[0])], indexes


def _is_fence(row: Row, index: dict[str, int]) -> bool:
    return row.cells[0].startswith("```") and row.cells[0] not in index


def _index(labels: Sequence[Any]) -> dict[str, int]:
    # Cells lose the space around them, so labels must too, unless that makes two the same.
    texts = [label_key(str(label)) for label in labels]
    stripped = {text.strip(): vertex for vertex, text in enumerate(texts)}
    return stripped | {text: vertex for vertex, text in enumerate(texts)}


def _is_header(rows: list[Row], indexes: list[dict[str, int]]) -> bool:
    names = rows[0].cells
    if len(names) < 2:
        return False
    known = [label_key(name) in index for name, index in zip(names, indexes, strict=False)]
    if len(names) > 2 and not is_number(names[2]) and not is_missing(names[2]):
        scores = [row.cells[2] for row in rows[1:] if row.filled > 2]
        if all(map(is_number, scores)) and (names[:2] == ["a", "b"] or (scores and not any(known))):
            return True
    if names[:2] == ["a", "b"]:  # They may also be vertices, which no second row may pair.
        return not all(known) or any(
            row.cells[0] == "a" or row.cells[1:2] == ["b"] for row in rows[1:]
        )
    if any(known) or any(map(is_number, names[:2])):
        return False
    numbered = all(is_number(label) for index in indexes for label in index)
    return numbered or bool(end_columns(names[:2])) or all(map(names_a_vertex, names[:2]))
