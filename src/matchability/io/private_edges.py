"""Reading private edges, so that no record affects how another is read.

`read_graph` guesses a file's layout from its contents, and reports what it finds. Under privacy
both would leak. Here the layout is fixed in advance, and no record is an error. `csv` splits
single records only, since it lets a stray quote swallow the records after it.
"""

import csv
import gzip
import re
import zlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import batched, chain
from os import PathLike
from pathlib import Path

import numpy as np

from matchability.core.errors import InputError
from matchability.core.graph import Graph
from matchability.io.formats.graph_xml import Document
from matchability.io.formats.labels import label_key
from matchability.io.formats.listing import quoted
from matchability.io.read import naming
from matchability.io.spreadsheets import guarded

# A space stands for any run of spaces and tabs.
SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": " ", ".edges": " ", ".edgelist": " "}
XML_SUFFIXES = ".graphml", ".gexf"


@dataclass(frozen=True)
class EdgeCounts:
    """How a private file is read. These numbers are not private."""

    records: int
    skipped_records: int
    first_skipped: list[str]
    records_that_span_lines: int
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
    suffix, separator = _layout(path, vertices, separator, label)
    return _graph(_ends(_records(path, separator, label), vertices, suffix), len(vertices))


def check_private_edges(
    path: str | PathLike,
    vertices: list[str],
    separator: str | None = None,
    label: str | None = None,
) -> EdgeCounts:
    """Refuse a file that the guarantee does not cover, and count what a release would read.

    Neither the refusal nor the counts are private, which is why a release does not do this itself.
    """
    suffix, separator = _layout(path, vertices, separator, label)
    with naming(path):
        data = _contents(path)
        spanning = _check_text(data, separator) if separator else 0
        if not separator and not _ForgivingDocument(data).graphs:
            raise InputError("this is neither GraphML nor GEXF")
    records = list(_records(path, separator, label))
    ends = _ends(records, vertices, suffix)
    graph, skipped = _graph(ends, len(vertices)), np.flatnonzero((ends < 0).any(axis=1))
    examples = [" and ".join(map(quoted, records[place])) for place in skipped[:3]]
    if not graph.m:
        raise InputError(
            f"{path}: no record joins two listed vertices; check the separator and the labels"
            + "".join(f". One record has {example}" for example in examples[-1:])
        )
    linked = int(np.count_nonzero(graph.degrees))
    return EdgeCounts(len(ends), len(skipped), examples, spanning, graph.m, linked)


def _check_text(data: bytes, separator: str) -> int:
    """Refuse a record that is not well formed, and count those that span lines."""
    try:
        text, spanning = data.decode("utf-8-sig"), 0
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not UTF-8; save the file in that encoding") from None
    for record in _record(separator).finditer(text):
        bare = re.sub(r'"[^"]*"', "", record[0].strip())
        faults = {
            "a quote that does not close at the end of a field": record["broken"],
            "a bare CR": "\r" in bare,
            "both tabs and spaces, or a blank field; give --separator tab": separator == " "
            and not bare.startswith("#")
            and ("\t\t" in re.sub(r'"[^"]*"', "x", record[0]) or ("\t" in bare and " " in bare)),
        }
        for fault in filter(faults.get, faults):
            raise InputError(f"line {text.count('\n', 0, record.start()) + 1} has {fault}")
        spanning += "\n" in record[0].rstrip()
    return spanning


def _graph(ends: np.ndarray, n: int) -> Graph:
    return Graph.from_edges(n, ends[(ends >= 0).all(axis=1)])


def _layout(
    path: str | PathLike, vertices: list[str], separator: str | None, label: str | None
) -> tuple[str, str]:
    """Return the suffix and the separator, which XML lacks. Only public facts decide."""
    suffix = Path(Path(path).name.lower().removesuffix(".gz")).suffix
    if suffix in XML_SUFFIXES:
        return suffix, ""
    if label is not None:
        raise InputError(f"--label names an attribute in GraphML or GEXF, which {path} is not")
    mark, listed = _separator(path, suffix, separator), set(map(str, vertices))
    for text in listed:
        if separator is None and mark == " " and re.search("[ \t]", text):
            raise InputError(
                f"the label {quoted(text)} has a space, so say what separates the fields of "
                f"{path}: --separator tab, or --separator space if such labels are quoted"
            )
        if suffix == ".csv" and guarded(text) != text and guarded(text) in listed:
            raise InputError(f"a .csv file cannot tell {text} from {guarded(text)}: use .tsv")
    return suffix, mark


def _ends(records: Iterable[Sequence[str]], vertices: list[str], suffix: str) -> np.ndarray:
    """Return each record's two vertices, with −1 for a label that is not listed."""
    exact = {_trimmed(str(text)): vertex for vertex, text in enumerate(vertices)}
    numbers = {label_key(text): vertex for text, vertex in exact.items()} | exact
    if suffix == ".csv":
        # `write_graph` puts an apostrophe before what a spreadsheet would run.
        numbers |= {guarded(text): vertex for text, vertex in numbers.items()}
    ends = array("i")
    for text in chain.from_iterable(records):
        if (vertex := numbers.get(text)) is None:
            vertex = numbers.get(text := _trimmed(text), numbers.get(label_key(text), -1))
        ends.append(vertex)
    return np.frombuffer(ends, np.intc).reshape(-1, 2)


def _trimmed(label: str) -> str:
    # A byte order mark stands before whichever record comes first.
    return label.replace("\ufeff", "").strip()


def _contents(path: str | PathLike) -> bytes:
    data = Path(path).read_bytes()
    try:
        return gzip.decompress(data) if Path(path).suffix.lower() == ".gz" else data
    except EOFError, gzip.BadGzipFile, zlib.error:
        raise InputError(f"{path} is not a whole gzip file") from None


def _records(path: str | PathLike, separator: str, label: str | None) -> Iterator[Sequence[str]]:
    """Yield the labels of each record's two ends."""
    if not separator:
        yield from _xml_records(path, label)
        return
    text = _contents(path).decode("utf-8-sig", "surrogateescape")
    for found in _record(separator).finditer(text):
        record = "" if found["broken"] else found[0].rstrip("\r\n")
        if separator == " ":
            record = record.replace("\t", " ").strip(" ")
        if '"' in record:
            try:
                fields = next(csv.reader([record], delimiter=separator, skipinitialspace=True))
            except csv.Error:
                fields = []
        else:
            fields = (
                re.split(" +", record, maxsplit=2)
                if separator == " "
                else record.split(separator, 2)
            )
        if record:
            yield fields[:2] if len(fields) > 1 else [*fields, "", ""][:2]


class _ForgivingDocument(Document):
    """Passes over an element that cannot be read, such as a hyperedge or a vertex with no id."""

    def _start(self, tag: str, given: dict[str, str]) -> None:
        try:
            super()._start(tag, given)
        except InputError:
            self._open.append(("", None))


def _xml_records(path: str | PathLike, label: str | None) -> Iterator[Sequence[str]]:
    data = _contents(path)
    try:
        file = _ForgivingDocument(data)
    except InputError:
        # The cause would tell where in the file it lies.
        raise InputError(f"{path} is not valid XML; `graphon check` says why") from None
    if label is None:
        return batched(file.ends, 2, strict=True)
    found = file.attributes("node")
    names = found.get(label, {}) | (found.get("own label", {}) if label == "label" else {})
    name_of = {key: names.get(vertex, "") for vertex, key in enumerate(file.ids)}
    return batched((name_of.get(key, "") for key in file.ends), 2, strict=True)


@cache
def _record(separator: str) -> re.Pattern[str]:
    """Match a record of RFC 4180, or else one broken line. Only LF ends a record, and never CR."""
    marks = re.escape(" \t" if separator == " " else separator)
    field = rf'(?:"(?:[^"]++|"")*+"{" *+" * (separator != " ")}\r*+|(?!")[^{marks}\n]*+)'
    return re.compile(rf"(?!\Z)(?:{field}(?:[{marks}]{field})*+(?:\n|\Z)|(?P<broken>[^\n]++)\n?)")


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
