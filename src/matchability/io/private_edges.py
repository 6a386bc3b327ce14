"""Reading a private edge list, so that no line affects how another is read.

`read_graph` guesses a file's layout from its contents, and reports what it finds. Under privacy
both would leak. Here the layout is fixed in advance, and no content is an error.
"""

import csv
import gzip
import zlib
from array import array
from os import PathLike
from pathlib import Path

import numpy as np

from matchability.core.errors import InputError
from matchability.core.graph import Graph

# None splits at spaces and tabs.
SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": None, ".edges": None, ".edgelist": None}


def read_vertex_list(path: str | PathLike) -> list[str]:
    """Read the public vertices: one label a line, less blank lines and repeats."""
    try:
        lines = Path(path).read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text") from None
    return list(dict.fromkeys(filter(None, map(str.strip, lines))))


def read_private_edges(
    path: str | PathLike, vertices: list[str], separator: str | None = None
) -> Graph:
    """Return the graph on `vertices`, numbered in that order, from a UTF-8 edge list or its .gz.

    A line is an edge if its first two fields are listed vertices. Any other line, such as a header
    or a comment, is skipped in silence. The separator goes by the suffix, unless given.
    """
    name = Path(path).name.lower()
    separator = _separator(path, Path(name.removesuffix(".gz")).suffix, separator)
    numbers, ends = {label: number for number, label in enumerate(vertices)}, array("i")
    opener = gzip.open if name.endswith(".gz") else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="surrogateescape") as lines:
            for line in lines:
                fields = _quoted(line, separator) if '"' in line else line.split(separator, 2)
                if len(fields) > 1:
                    ends.append(numbers.get(fields[0].strip(), -1))
                    ends.append(numbers.get(fields[1].strip(), -1))
    except EOFError, gzip.BadGzipFile, zlib.error:
        raise InputError(f"{path} is not a whole gzip file") from None
    edges = np.frombuffer(ends, np.intc).reshape(-1, 2)
    return Graph.from_edges(len(vertices), edges[(edges >= 0).all(axis=1)])


def _separator(path: str | PathLike, suffix: str, given: str | None) -> str | None:
    if given is None:
        if suffix not in SEPARATORS:
            raise InputError(
                f"{path}: a release reads only edge lists ({', '.join(SEPARATORS)}, or any "
                "suffix with --separator); docs/privacy.md shows how to convert other formats"
            )
        return SEPARATORS[suffix]
    if given not in ("tab", "space") and (len(given) != 1 or given in '"\r\n'):
        raise InputError(f"the separator must be one character, or tab or space, not {given!r}")
    return {"tab": "\t", "space": None, " ": None}.get(given, given)


def _quoted(line: str, separator: str | None) -> list[str]:
    # A line at a time, so that an open quote cannot swallow the lines after it.
    line = line if separator else line.strip().replace("\t", " ")
    try:
        return next(csv.reader([line], delimiter=separator or " ", skipinitialspace=True))
    except csv.Error:
        return []
