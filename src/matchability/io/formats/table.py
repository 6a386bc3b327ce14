"""Delimited text: its comments, its separator and its rows."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, zip_longest
from typing import NamedTuple

from matchability.core.errors import InputError
from matchability.io.formats.column_names import end_columns
from matchability.io.formats.numbers import is_integer

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}
# How far down a header may stand, below titles and export details.
TOP_ROWS = 30
_SAMPLE_ROWS = 1000
_SAMPLE_CELLS = 200_000
_QUOTED = re.compile(r'"([^"]*)"')


class Row(NamedTuple):
    """A line's number, and its cells without the space around them."""

    line: int
    cells: list[str]
    filled: int  # the number of cells, up to the last that is not blank


@dataclass(frozen=True)
class Table:
    """Text whose comments are blanked out, so that lines keep their numbers."""

    text: str
    separator: str  # " " stands for any run of spaces and tabs
    preamble: list[str]  # the comments above the first row
    notes: list[str]

    @classmethod
    def parse(cls, text: str, separator: str | None, comments: str | None) -> Table:
        """Find the comments and, unless it is given, the separator."""
        text = text.replace("\n\ufeff", "\n")  # Files that were joined keep their marks.
        text, preamble, notes = _without_comments(text, comments)
        if separator is None:
            separator = _find_separator(text)
        names = {name: mark for mark, name in SEPARATORS.items()} | {r"\t": "\t"}
        separator = names.get(separator, separator)
        if len(separator) != 1 or separator in '"\n\r\0' or not separator.isascii():
            raise InputError(f"the separator is one character, tab or space, not {separator!r}")
        if separator == " ":
            text = text.replace("\t", " ")
            if comments is None and "#" in text:
                text = re.sub(r'(?m)( # [^"\n]*+")| #(?: .*)?$', r"\1", text)
        return cls(text, separator, preamble, notes)

    def rows(self) -> Iterator[Row]:
        """Yield every row that is not blank."""
        for line, cells in split_cells(lines_of(self.text), self.separator):
            if self.separator == " " and cells and not cells[-1]:
                cells.pop()
            cells = list(map(str.strip, cells))
            filled = len(cells)
            while filled and not cells[filled - 1]:
                filled -= 1
            if filled:
                yield Row(line, cells, filled)

    @cached_property
    def sample(self) -> list[Row]:
        """The first rows, from which the layout is judged."""
        rows: list[Row] = []
        for row in islice(self.rows(), _SAMPLE_ROWS):
            rows.append(row)
            if len(rows) > 2 * TOP_ROWS and len(rows) * len(row.cells) > _SAMPLE_CELLS:
                break
        return rows

    @property
    def declares_size(self) -> bool:
        """Whether the comments count vertices and edges, as SNAP's and ours do."""
        return any(re.search(r"Nodes: \d+\s+Edges: \d", comment) for comment in self.preamble)

    @property
    def separator_name(self) -> str:
        """The separator, in words."""
        return SEPARATORS.get(self.separator, self.separator)


def split_cells(
    lines: Iterable[str], separator: str, first: int = 1
) -> Iterator[tuple[int, list[str]]]:
    """Yield the line that each row starts in, and its cells."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = first
    try:
        for cells in reader:
            yield line, cells
            line = first + reader.line_num
    except csv.Error:
        cause = f"line {line} has a cell of more than {csv.field_size_limit():,} characters"
        raise InputError(f"{cause}, or opens a quote that never closes") from None


def filled_columns(rows: list[Row], width: int) -> list[list[str]]:
    """Return the cells that are not blank in each of the first columns."""
    columns = islice(zip_longest(*(row.cells for row in rows)), width)
    found = [list(filter(None, column)) for column in columns]
    return found + [[] for _ in range(width - len(found))]


def lines_of(text: str) -> Iterator[str]:
    """Yield the lines without copying the whole text."""
    return map(re.Match.group, re.finditer(r".*\n|.+", text))


def _without_comments(text: str, marks: str | None) -> tuple[str, list[str], list[str]]:
    if marks is None:
        # Where second cells start with the mark too, as hashtags do, a comment needs a space.
        second_cell = r"(?m)^(?![#%]\s)[^,;\t\n ]+[,;\t ] ?"
        head = text[:100_000]
        starts = [
            mark + r"(?!\w)" * bool(mark in head and re.search(second_cell + mark + r"\w", head))
            for mark in "#%"
        ]
        marks, starts = "#%`", [*starts, "```"]
    else:
        starts = [re.escape(mark) for mark in marks]
    if not marks:
        return text, [], []
    comment = rf"[ \t]*(?:{'|'.join(starts)}).*"
    top = re.match(rf"(?:(?:{comment}|[ \t]*)(?:\n|\Z))*+", text)
    assert top is not None
    preamble = [line.strip() for line in top.group().split("\n") if line.strip()]
    body, notes = text[top.end() :], []
    if any(mark in body for mark in marks):
        # STRING's header starts with #, and stays one below a title.
        header = re.match(rf"(?:.*\n){{1,{TOP_ROWS}}}?#(\w.*[\t,;].*)", body)
        if header and _names_ends(re.split(r"[\t,;]", header[1])):
            body = body[: header.start(1) - 1] + body[header.start(1) :]
        body, count = re.subn(rf"\n{comment}", "\n", body)
        if count:
            notes.append(f"skipped comment lines among the rows: {count:,}; see --comments")
    return "\n" * top.group().count("\n") + body, preamble, notes


def _find_separator(text: str) -> str:
    lines = list(islice((line for line in lines_of(text) if line.strip()), 200))
    # A quoted cell is one word, whatever it holds.
    lines = [_QUOTED.sub(_as_word, line[:10_000].strip(" \n")) for line in lines]
    divided = {
        mark: [row for row in map(str.split, lines) if len(row) > 1]
        if mark == " "
        else [list(map(str.strip, line.split(mark))) for line in lines if mark in line]
        for mark in SEPARATORS
    }
    most = max(map(len, divided.values()))
    if len(found := [mark for mark, rows in divided.items() if rows]) < 2:
        return found[0] if found else " "

    def merit(mark: str) -> tuple[bool, ...]:
        rows = divided[mark]
        firsts, seconds = {row[0] for row in rows}, {row[1] for row in rows}
        # "1 2<tab>5": spaces and tabs both separate.
        numbers_joined = bool(rows) and all(
            len(words := row[0].split()) == 2 and all(map(is_integer, words)) for row in rows
        )
        loose_tabs = mark == "\t" and len(rows) < most and _words_only(rows)
        return (
            len(rows) > most / 2 and not numbers_joined,
            mark == "\t" and len(rows) == most,
            mark != " " and not loose_tabs and any(map(_names_ends, rows[:TOP_ROWS])),
            not loose_tabs and bool(firsts & seconds - {""}) and not _keeps_mark(mark, rows),
            # "a b 1,5": the comma is a decimal mark.
            not loose_tabs and not (mark == "," and _decimal_commas_only(lines)),
        )

    return max(SEPARATORS, key=merit)


def _as_word(quoted: re.Match) -> str:
    return re.sub(r"[\s;,|]", "_", quoted.group(1)) or "_"


def _names_ends(cells: list[str]) -> bool:
    return end_columns(cells) is not None


def _words_only(rows: list[list[str]]) -> bool:
    """Whether cutting at any white space would give the same cells."""
    return all(cell and " " not in cell for row in rows for cell in row)


def _keeps_mark(mark: str, rows: list[list[str]]) -> bool:
    """Whether cutting at spaces leaves a likelier separator in most rows' first two cells."""
    marked = sum(bool(re.search(r"[;,|]", row[0] + row[1])) for row in rows)
    return mark == " " and marked > len(rows) / 2


def _decimal_commas_only(lines: list[str]) -> bool:
    with_comma = [line for line in lines if "," in line]
    return all(re.fullmatch(r"[^,\s]+\s+[^,\s]+\s+-?\d+,\d+\b[^,]*", line) for line in with_comma)
