"""Reading private edges, so that no record affects how another is read.

`read_graph` guesses a file's layout from its contents, and reports what it finds. Under privacy
both would leak. Here the layout is fixed in advance, and no record is an error. `csv` would not
do: it lets a stray quote swallow the records after it, and refuses long fields.
"""

import gzip
import re
import zlib
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from os import PathLike
from pathlib import Path

import numpy as np

from matchability.core.errors import InputError
from matchability.core.graph import Graph
from matchability.io.formats.labels import label_key
from matchability.io.spreadsheets import guarded
lazy from matchability.io.formats.graph_xml import Document

# A space stands for any run of spaces and tabs.
SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": " ", ".edges": " ", ".edgelist": " "}
XML_SUFFIXES = ".graphml", ".gexf"


@dataclass(frozen=True)
class EdgeCounts:
    """How a private file is read. These numbers are not private."""

    records: int
    skipped_records: int
    edges: int
    vertices_with_edges: int


def read_vertex_list(path: str | PathLike) -> list[str]:
    """Read the public vertices: one label a line, less blank lines and repeats."""
    try:
        lines = Path(path).read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text") from None
    return list(dict.fromkeys(filter(None, map(str.strip, lines))))


def read_private_edges(
    path: str | PathLike,
    vertices: list[str],
    separator: str | None = None,
    label: str | None = None,
) -> Graph:
    """Return the graph on `vertices`, numbered in that order, from a UTF-8 edge list or its .gz.

    A record is an edge if its first two fields are listed vertices. Any other, such as a header or
    a comment, is skipped in silence. The separator goes by the suffix, unless given. In GraphML and
    GEXF, a vertex is known by its id, or by the attribute that `label` names.
    """
    return _graph(_ends(path, vertices, separator, label, strict=False), len(vertices))


def check_private_edges(
    path: str | PathLike,
    vertices: list[str],
    separator: str | None = None,
    label: str | None = None,
) -> EdgeCounts:
    """Refuse a file that the guarantee does not cover, and count what a release would read.

    Neither the refusal nor the counts are private, which is why a release does not do this itself.
    """
    ends = _ends(path, vertices, separator, label, strict=True)
    graph, skipped = _graph(ends, len(vertices)), int((ends < 0).any(axis=1).sum())
    return EdgeCounts(len(ends), skipped, graph.m, int(np.count_nonzero(graph.degrees)))


def _graph(ends: np.ndarray, n: int) -> Graph:
    return Graph.from_edges(n, ends[(ends >= 0).all(axis=1)])


def _ends(
    path: str | PathLike,
    vertices: list[str],
    separator: str | None,
    label: str | None,
    strict: bool,
) -> np.ndarray:
    """Return each record's two vertices, with −1 for a label that is not listed."""
    suffix = Path(Path(path).name.lower().removesuffix(".gz")).suffix
    exact = {str(text): vertex for vertex, text in enumerate(vertices)}
    numbers = {label_key(text): vertex for text, vertex in exact.items()} | exact
    if suffix in XML_SUFFIXES:
        labels = _xml_labels(path, label)
    elif label is not None:
        raise InputError(f"--label names an attribute in GraphML or GEXF, which {path} is not")
    else:
        labels = _table_labels(path, _separator(path, suffix, separator), strict)
    if suffix == ".csv":
        # `write_graph` puts an apostrophe before what a spreadsheet would run.
        numbers |= {guarded(text): vertex for text, vertex in numbers.items()}
    ends = array("i")
    for text in labels:
        vertex = numbers.get(text)
        ends.append(numbers.get(label_key(text), -1) if vertex is None else vertex)
    return np.frombuffer(ends, np.intc).reshape(-1, 2)


def _contents(path: str | PathLike) -> bytes:
    data = Path(path).read_bytes()
    try:
        return gzip.decompress(data) if Path(path).suffix.lower() == ".gz" else data
    except EOFError, gzip.BadGzipFile, zlib.error:
        raise InputError(f"{path} is not a whole gzip file") from None


def _xml_labels(path: str | PathLike, label: str | None) -> Iterator[str]:
    data = _contents(path)
    try:
        file = Document(data)
    except InputError:
        # The cause would tell where in the file it lies.
        raise InputError(f"{path} is not valid GraphML or GEXF; `info` says why") from None
    if label is None:
        return iter(file.ends)
    found = file.attributes("node")
    names = found.get(label, {}) | (found.get("own label", {}) if label == "label" else {})
    name_of = {key: names.get(vertex, "").strip() for vertex, key in enumerate(file.ids)}
    return (name_of.get(key, "") for key in file.ends)


def _table_labels(path: str | PathLike, separator: str, strict: bool) -> Iterator[str]:
    """Yield the first two fields of each record."""
    text = _contents(path).decode("utf-8", "surrogateescape")
    for record in _record(separator).finditer(text):
        first, second, broken = record.groups("")
        if strict and (broken or ('"' not in record[0] and "\r" in record[0].rstrip())):
            line = text.count("\n", 0, record.start()) + 1
            cause = "a quote that does not close at the end of a field" if broken else "a bare CR"
            raise InputError(f"{path}: line {line} has {cause}; save the file again as plain CSV")
        for field in first, second:
            yield (field.rstrip()[1:-1].replace('""', '"') if field[:1] == '"' else field).strip()


@cache
def _record(separator: str) -> re.Pattern[str]:
    """Match a record of RFC 4180, or else one broken line. Only LF ends a record, and never CR.

    The groups are the first two fields, and the broken line.
    """
    marks = re.escape(" \t" if separator == " " else separator)
    between = f"[{marks}]++" if separator == " " else marks
    space = "[ ]*+" if separator == "\t" else "[ \t]*+"
    after = "" if separator == " " else space
    field = rf'"(?:[^"]++|"")*+"{after}\r*+|(?!")[^{marks}\n]*+'
    further = f"{between}{space}"
    return re.compile(
        rf"(?!\Z)(?:\ufeff?{space}({field})(?:{further}({field}))?+(?:{further}(?:{field}))*+"
        r"(?:\n|\Z)|([^\n]++)\n?)"
    )


def _separator(path: str | PathLike, suffix: str, given: str | None) -> str:
    if given is None:
        if suffix not in SEPARATORS:
            raise InputError(
                f"{path}: a release reads only edge lists ({', '.join(SEPARATORS)}, or any suffix "
                "with --separator), GraphML and GEXF; docs/privacy.md has the way for other formats"
            )
        return SEPARATORS[suffix]
    if given not in ("tab", "space") and (len(given) != 1 or given in '"\r\n'):
        raise InputError(f"the separator must be one character, or tab or space, not {given!r}")
    return {"tab": "\t", "space": " "}.get(given, given)
