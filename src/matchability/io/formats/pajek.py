"""Pajek networks. igraph gives all edges the direction of the last section, even an empty one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from matchability.core.errors import InputError
from matchability.io.formats.labels import distinct_labels, numbered
from matchability.io.formats.listing import Listing, Options, quoted
from matchability.io.formats.numbers import NUMBER, parse_numbers
from matchability.io.formats.words import FIRST_MARK, Words

_SECTIONS = {"arcs", "edges", "arcslist", "edgeslist", "matrix"}
_VERTEX = re.compile(r'\n[^\S\n]*+(\d{1,18})(?!\S)(?:[^\S\n]++(?:"(.*?)"(?!\S)|([^ \t\n]+)))?')


class Section(NamedTuple):
    """The lines from one that starts with a star to the next."""

    name: str
    title: str
    line: int  # of the title
    body: str  # from the title's line end on, with comments blanked out

    def misfit(self, lines_down: int) -> InputError:
        """Return the error for a line that does not belong here."""
        text = quoted(self.body.split("\n", lines_down + 1)[lines_down].strip())
        cause = f"line {self.line + lines_down}, {text}, does not fit the section *{self.name}"
        return InputError(f"{cause}; the file may be cut off")


def read_pajek(text: str, options: Options) -> Listing:
    """Read the first network of a .net or .paj file."""
    sections = _sections(text)
    top = next((section for section in sections if section.name == "vertices"), None)
    size = top and re.match(r"(?i)\*vertices\s+(\d{1,18})\b(?:\s+(\d{1,18})\b)?", top.title)
    if top is None or not size:
        raise InputError("a Pajek file must start with *Vertices and their number")
    n, first_mode = int(size[1]), int(size[2] or 0)
    notes: list[str] = []
    labels = _labels(top, n, notes)
    kinds, parts = set(), []
    for section in sections:
        if section.name not in _SECTIONS:
            notes.append(f"ignored everything from line {section.line} on: {quoted(section.title)}")
            break
        kinds.add(section.name)
        rows = Rows(section, n)
        if section.name == "matrix":
            edges = rows.matrix(first_mode)
        else:
            edges = rows.lists() if section.name.endswith("list") else rows.pairs(options)
        is_mutual = section.name.startswith("edges") or (section.name == "matrix" and first_mode)
        parts.append((*edges, np.full(len(edges[0]), bool(is_mutual))))
    if not parts:
        raise InputError("the edges are missing; the file looks cut off")

    source, target, weights, both_ways = map(np.concatenate, zip(*parts, strict=True))
    directed = not both_ways.all() if len(source) else kinds == {"arcs"}
    return Listing(
        "Pajek",
        labels,
        source,
        target,
        weights,
        weight=None if (weights == 1).all() else "the edges' values",
        directed=None if directed and kinds == {"matrix"} else directed,
        both_ways=both_ways if directed else None,
        is_matrix=directed and kinds == {"matrix"},
        notes=notes,
    )


class Rows:
    """The words of a section that lists edges. Its readers return sources, targets and weights."""

    def __init__(self, section: Section, n: int):
        self.section, self.n = section, n
        self.words = Words(section.body.replace("\N{NO-BREAK SPACE}", " ").encode(), b"\n")
        ends = np.append(np.flatnonzero(self.words.kinds == FIRST_MARK), len(self.words.kinds))
        lengths = np.diff(ends) - 1
        self.firsts, self.lengths = ends[:-1][lengths > 0] + 1, lengths[lengths > 0]

    def pairs(self, options: Options) -> tuple[np.ndarray, ...]:
        """Read rows of two vertices and perhaps a weight."""
        if (is_short := self.lengths < 2).any():
            raise self._misfit(self.firsts[is_short.argmax()])
        source, target = self._vertices(self.firsts), self._vertices(self.firsts + 1)
        has_weight = (self.lengths > 2) & (options.weight is not False)
        # Drawing options, such as "c Blue", may stand in the weight's place.
        if (is_long := has_weight & (self.lengths > 3)).any():
            thirds = self.words.texts(self.firsts[is_long] + 2)
            has_weight[is_long] = np.asarray(pc.match_substring_regex(thirds, f"^{NUMBER}$"))
        weights = np.ones(len(source))
        weights[has_weight] = self._numbers(self.firsts[has_weight] + 2)
        return source, target, weights

    def lists(self) -> tuple[np.ndarray, ...]:
        """Read rows of a vertex and its neighbours."""
        vertices = self._vertices(np.flatnonzero(self.words.kinds != FIRST_MARK), signs="+-")
        firsts = np.cumsum(self.lengths) - self.lengths
        source = np.repeat(vertices[firsts], self.lengths - 1)
        return source, np.delete(vertices, firsts), np.ones(len(source))

    def matrix(self, first_mode: int) -> tuple[np.ndarray, ...]:
        """Read the cells of a square matrix, or of one from the first mode to the second."""
        cells = self._numbers(np.flatnonzero(self.words.kinds != FIRST_MARK))
        width = self.n - first_mode
        if len(cells) and len(cells) != (first_mode or self.n) * width:
            cause = f"the matrix in line {self.section.line} has {len(cells):,} cells"
            raise InputError(f"{cause}, which does not fit *Vertices; the file may be cut off")
        row, column = np.divmod(np.flatnonzero(cells), width)
        return row, first_mode + column, cells[cells != 0]

    def _vertices(self, places: np.ndarray, signs: str = "+") -> np.ndarray:
        digits = pc.ascii_ltrim(self.words.texts(places), signs)
        if (wrong := pc.index(pc.ascii_is_decimal(digits), False).as_py()) >= 0:
            raise self._misfit(places[wrong])
        numbers = digits.cast(pa.float64()).to_numpy()  # Integers could overflow.
        if (is_outside := (numbers < 1) | (numbers > self.n)).any():
            place = self._place(places[is_outside.argmax()])
            raise InputError(f"{place} names a vertex outside 1 to {self.n}")
        return numbers.astype(np.int32) - 1

    def _numbers(self, places: np.ndarray) -> np.ndarray:
        return parse_numbers(self.words.texts(places), lambda cell: self._place(places[cell]))

    def _place(self, word: int) -> str:
        return f"line {self.section.line + self.words.line(word) - 1}"

    def _misfit(self, word: int) -> InputError:
        return self.section.misfit(self.words.line(word) - 1)


def _sections(text: str) -> Iterator[Section]:
    text = "\n" + text
    if "%" in text or "#" in text:
        text = re.sub(r"\n[^\S\n]*[%#].*", "\n", text)
    # A search for the star alone is several times quicker than one for every line's start.
    starred = (star.start() for star in re.finditer(r"\*.*", text))
    starts = [star for star in starred if text[text.rfind("\n", 0, star) : star].isspace()]
    line, before = 0, 0
    for start, stop in zip(starts, [*starts[1:], len(text)], strict=False):
        line, before = line + text.count("\n", before, start), start
        title, _, body = text[start:stop].partition("\n")
        yield Section(re.split(r"[^a-z]", title[1:].lower())[0], title.strip(), line, "\n" + body)


def _labels(section: Section, n: int, notes: list[str]) -> list[str]:
    ids = numbered(n)
    found = _VERTEX.findall(section.body)
    numbers = [int(vertex[0]) for vertex in found]
    if numbers != list(range(1, section.body.rstrip().count("\n") + 1)) or len(numbers) > n:
        seen: dict[int, str] = {}
        for lines_down, line in enumerate(section.body.split("\n")):
            if line.strip():
                vertex = _VERTEX.match("\n" + line)
                number = int(vertex[1]) if vertex else 0
                if not 1 <= number <= n or seen.setdefault(number, line) != line:
                    raise section.misfit(lines_down)
    if not found:
        return ids
    names: list[str | None] = [None] * n
    for number, (_, in_quotes, bare) in zip(numbers, found, strict=True):
        names[number - 1] = in_quotes or bare
    return distinct_labels(ids, names, notes)
