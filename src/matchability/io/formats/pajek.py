"""Pajek networks. igraph gives all edges the direction of the last section, even an empty one."""

import re
from collections.abc import Iterator

import numpy as np

from matchability.errors import InputError
from matchability.io.formats.listing import Listing, Options, distinct_labels, numbered, quoted
from matchability.io.formats.numbers import is_number, parse_numbers

_SECTIONS = {"arcs", "edges", "arcslist", "edgeslist", "matrix"}
_VERTEX = re.compile(r'(\d+)(?:\s+(?:"(.*?)"(?!\S)|(\S+)))?')


def read_pajek(text: str, options: Options) -> Listing:
    """Read the first network of a .net or .paj file."""
    lines = _lines(text)
    _, section, line = next(lines, (0, "", ""))
    if section != "vertices" or not (
        size := re.match(r"(?i)\*vertices\s+(\d+)(?:\s+(\d+))?", line)
    ):
        raise InputError("a Pajek file must start with *Vertices and their number")
    n, first_mode = int(size[1]), int(size[2] or 0)
    ids = numbered(n)
    names: list[str | None] = [None] * n
    edges: list[tuple[int, int, str, bool, int]] = []  # ends, weight, is undirected, line
    notes: list[str] = []
    sections, cell = set(), 0
    for number, section, line in lines:
        if line.startswith("*"):
            if section not in _SECTIONS:
                notes.append(f"ignored everything from line {number} on: {quoted(line)}")
                break
            sections.add(section)
            cell = 0
            continue
        words = line.split()
        try:
            if section == "vertices":
                vertex = _VERTEX.match(line)
                if vertex is None or not 1 <= int(vertex[1]) <= n:
                    raise ValueError
                names[int(vertex[1]) - 1] = vertex[2] or vertex[3]
            elif section == "matrix":
                for word in words:
                    row, column = divmod(cell, n - first_mode)
                    cell += 1
                    if float(word):
                        edges.append(
                            (row + 1, first_mode + column + 1, word, first_mode > 0, number)
                        )
            elif section.endswith("list"):
                source, *targets = (abs(int(word)) for word in words)
                edges += [
                    (source, target, "1", section == "edgeslist", number) for target in targets
                ]
            else:
                # Drawing options, such as "c Blue", may stand in the weight's place.
                has_weight = len(words) > 2 and (is_number(words[2]) or len(words) == 3)
                weight = words[2] if has_weight and options.weight is not False else "1"
                edges.append((int(words[0]), int(words[1]), weight, section == "edges", number))
        except (ValueError, IndexError, ZeroDivisionError):
            cause = f"line {number}, {quoted(line)}, does not fit the section *{section}"
            raise InputError(f"{cause}; the file may be cut off") from None
    if not sections or (cell and cell != (first_mode or n) * (n - first_mode)):
        raise InputError("the edges are missing or incomplete; the file looks cut off")
    for edge in edges:
        if not (1 <= edge[0] <= n and 1 <= edge[1] <= n):
            raise InputError(f"line {edge[4]} names a vertex outside 1 to {n}")

    sources, targets_, both_ways = (np.array([e[i] for e in edges], np.int64) for i in (0, 1, 3))
    weights = parse_numbers([edge[2] for edge in edges], lambda edge: f"line {edges[edge][4]}")
    directed = not both_ways.all() if edges else sections == {"arcs"}
    return Listing(
        "Pajek",
        distinct_labels(ids, names, notes),
        sources - 1,
        targets_ - 1,
        weights,
        weight=None if (weights == 1).all() else "the edges' values",
        directed=None if directed and sections == {"matrix"} else directed,
        both_ways=both_ways.astype(bool) if directed else None,
        is_matrix=directed and sections == {"matrix"},
        notes=notes,
    )


def _lines(text: str) -> Iterator[tuple[int, str, str]]:
    """Yield each line's number, section and text, from the first *Vertices on."""
    section = ""
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        if line.startswith("*"):
            name = re.split(r"[^a-z]", line[1:].lower())[0]
            section = name if section or name == "vertices" else ""
        if section and line and line[0] not in "%#":
            yield number, section, line
