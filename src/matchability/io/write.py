"""Write a graph so that `read_graph` gives it back whole."""

import html
import io
import re
from collections.abc import Callable, Iterator
from os import PathLike
from pathlib import Path
from typing import IO

import numpy as np
import scipy.sparse as sp

from matchability.conversion import GraphLike, as_graph
from matchability.errors import InputError
from matchability.graph import Graph
from matchability.io.formats.listing import numbered
from matchability.io.output import whole_file
from matchability.io.source import COMPRESSORS

_EDGE_LISTS = ("", ".csv", ".tsv", ".txt", ".edges", ".edgelist", ".el", ".dat")
_SUFFIXES = (*_EDGE_LISTS, ".graphml", ".gml", ".net", ".mtx", ".npz")
_BLOCK = 100_000


def write_graph(graph: GraphLike, path: str | PathLike) -> list[str]:
    """Write a graph in the format that the suffix names, whole or not at all.

    The suffix is .csv, .tsv, .txt, .edges, .graphml, .gml, .net, .mtx or .npz, perhaps followed by
    .gz, .bz2 or .xz. Returns the vertices' labels in the file: their own as text, except in .mtx
    and .npz, which hold only positions.
    """
    graph = as_graph(graph)
    suffix = check_graph_suffix(path)
    labels = [str(label) for label in graph.labels]
    if suffix in (".mtx", ".npz"):
        labels = numbered(graph.n, first=int(suffix == ".mtx"))
    elif len(set(labels)) < graph.n:
        raise InputError(f"cannot write {path}: two vertices have the same label")
    for label in labels:
        if label != label.strip() or not label or re.search(r"[\0-\x08\n-\x1f]", label):
            raise InputError(f"cannot write {path}: the label {label!r} would not read back")
    opener: Callable[..., IO[bytes]] = COMPRESSORS.get(Path(path).suffix.lower(), open)
    with whole_file(path) as draft, opener(draft, "wb") as file:
        if suffix == ".npz":
            packed = io.BytesIO()
            sp.save_npz(packed, graph.adjacency)
            file.write(packed.getbuffer())
        else:
            lines = _WRITERS.get(suffix, _edge_list)(graph, labels, suffix)
            with io.TextIOWrapper(file, "utf-8", newline="\n") as text:
                text.writelines(lines)
    return labels


def check_graph_suffix(path: str | PathLike) -> str:
    """Return the suffix that names the format, or refuse one that cannot be written."""
    name = Path(str(path).lower())
    suffix = (name.with_suffix("") if name.suffix in COMPRESSORS else name).suffix
    if suffix not in _SUFFIXES:
        raise InputError(f"cannot write {path}: end its name in {', '.join(_SUFFIXES[1:])}")
    return suffix


def _as_cell(label: str) -> str:
    """Quote a label that would otherwise be cut in two, or taken for a comment."""
    plain = not re.search(r'[",;|\t]|^[#%`]', label)
    return label if plain else '"' + label.replace('"', '""') + '"'


def _edges(graph: Graph, weight_format: str) -> Iterator[tuple[int, int, str]]:
    """Yield each edge's ends, and its weight in this format, or "" if the graph has none."""
    ends = graph.edges()
    weights = None if graph.weights is None else graph.edge_weights()
    for start in range(0, len(ends), _BLOCK):
        source, target = ends[start : start + _BLOCK].T.tolist()
        texts = [""] * len(source)
        if weights is not None:
            block = weights[start : start + _BLOCK].tolist()
            texts = [weight_format.format(_number(weight)) for weight in block]
        yield from zip(source, target, texts, strict=True)


def _number(weight: float) -> str:
    # GML wants a point before an exponent.
    return (
        re.sub(r"^(-?\d)e", r"\1.0e", text)
        if "e" in (text := repr(weight))
        else text.removesuffix(".0")
    )


def _edge_list(graph: Graph, labels: list[str], suffix: str) -> Iterator[str]:
    mark = "," if suffix == ".csv" else "\t"
    names = ["source", "target"] + ["weight"] * (graph.weights is not None)
    kind = ""
    if suffix in (".csv", ".tsv") and graph.n:
        # Gephi's column for the direction, since spreadsheets know no comments.
        kind = f"{mark}Directed" * graph.directed
        names += ["type"] * graph.directed
    else:
        direction = "Directed" if graph.directed else "Undirected"
        yield f"# {direction} graph\n# Nodes: {graph.n} Edges: {graph.m}\n# "
    yield mark.join(names) + "\n"
    cells = [_as_cell(label) for label in labels]
    for source, target, weight in _edges(graph, mark + "{}"):
        yield f"{cells[source]}{mark}{cells[target]}{weight}{kind}\n"
    is_isolated = graph.degrees == 0
    is_isolated[graph.indices] = False
    for vertex in np.flatnonzero(is_isolated):
        yield cells[vertex] + mark * (len(names) - 1) + "\n"


def _graphml(graph: Graph, labels: list[str], _: str) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    if graph.weights is not None:
        yield '<key id="weight" for="edge" attr.name="weight" attr.type="double"/>\n'
    yield f'<graph edgedefault="{"directed" if graph.directed else "undirected"}">\n'
    ids = [html.escape(label).replace("\t", "&#9;") for label in labels]
    yield from (f'<node id="{key}"/>\n' for key in ids)
    for source, target, weight in _edges(graph, '<data key="weight">{}</data>'):
        yield f'<edge source="{ids[source]}" target="{ids[target]}">{weight}</edge>\n'
    yield "</graph>\n</graphml>\n"


def _gml(graph: Graph, labels: list[str], _: str) -> Iterator[str]:
    yield f"graph [\n  directed {int(graph.directed)}\n"
    for vertex, label in enumerate(labels):
        text = label.replace("&", "&amp;").replace('"', "&quot;")
        text = text.encode("ascii", "xmlcharrefreplace").decode()
        yield f'  node [ id {vertex} label "{text}" ]\n'
    for source, target, weight in _edges(graph, " weight {}"):
        yield f"  edge [ source {source} target {target}{weight} ]\n"
    yield "]\n"


def _pajek(graph: Graph, labels: list[str], _: str) -> Iterator[str]:
    yield f"*Vertices {graph.n}\n"
    for vertex, label in enumerate(labels, start=1):
        if '"' in label:
            raise InputError(f"a Pajek file cannot hold the label {label!r}")
        yield f'{vertex} "{label}"\n'
    yield "*Arcs\n" if graph.directed else "*Edges\n"
    for source, target, weight in _edges(graph, " {}"):
        yield f"{source + 1} {target + 1}{weight}\n"


def _matrix_market(graph: Graph, _labels: list[str], _: str) -> Iterator[str]:
    field = "pattern" if graph.weights is None else "real"
    symmetry = "general" if graph.directed else "symmetric"
    yield f"%%MatrixMarket matrix coordinate {field} {symmetry}\n{graph.n} {graph.n} {graph.m}\n"
    for source, target, weight in _edges(graph, " {}"):
        row, column = (source, target) if graph.directed else (target, source)
        yield f"{row + 1} {column + 1}{weight}\n"


_WRITERS = {".graphml": _graphml, ".gml": _gml, ".net": _pajek, ".mtx": _matrix_market}
