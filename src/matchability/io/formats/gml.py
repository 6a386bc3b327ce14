"""GML, through igraph's parser."""

import html
import math
import re
import tempfile
import warnings
from pathlib import Path

import igraph
import numpy as np

from matchability.errors import InputError
from matchability.io.formats.listing import (
    Listing,
    Options,
    distinct_labels,
    quoted,
    weight_attribute,
)

_KEY = "matchabilityKey"


def read_gml(text: str, options: Options) -> Listing:
    """Read the first graph of a GML file."""
    graph = _parse(_prepared(text))
    attributes = graph.vs.attributes()

    def column(name: str) -> list[str | None]:
        return list(map(_text, graph.vs[name])) if name in attributes else [None] * graph.vcount()

    notes: list[str] = []
    ids = [key or number or "" for key, number in zip(column(_KEY), column("id"), strict=True)]
    labels = distinct_labels(ids, column("label" if "label" in attributes else "name"), notes)
    source, target = np.array(graph.get_edgelist(), dtype=np.int64).reshape(-1, 2).T
    listing = Listing("GML", labels, source, target, directed=graph.is_directed(), notes=notes)
    if name := weight_attribute(graph.es.attributes(), options):
        try:
            weights = [float(weight) if weight != "" else math.nan for weight in graph.es[name]]
        except ValueError:
            if name.lower() == "weight" or options.chosen_weight:
                cause = f"the edge attribute {quoted(name)} is not a number"
                raise InputError(f"{cause}; --unweighted ignores it") from None
            notes.append(f"did not use the edge attribute {quoted(name)}, which is text")
        else:
            listing.weights, listing.weight = np.array(weights), name
    return listing


def _prepared(text: str) -> str:
    """Rewrite what igraph would lose or refuse: entities, and ids or labels of the wrong type."""
    numbers: dict[str, int] = {}
    named_ids = re.search(r'\bnode\s*\[\s*id\s+(?:"|[A-Za-z])', text)

    def rewrite(entry: re.Match) -> str:
        key, value = entry.groups()
        if key in ("label", "name"):
            return entry.group() if value.startswith('"') else f'{key} "{value}"'
        if key is None or not named_ids:
            return entry.group()
        name = value.strip('"')
        number = numbers.setdefault(name, len(numbers))
        return f"{key} {number}" + (f' {_KEY} "{name}"' if key == "id" else "")

    keys = "label|name|id|source|target" if named_ids else "label|name"
    text = re.sub(rf'\b({keys})\s+("[^"]*"|[^\s\[\]"]+)|"[^"]*"', rewrite, text)
    return text.replace("&", "&amp;")


def _parse(text: str) -> igraph.Graph:
    # igraph needs a real file, and aborts the process if one of its warnings is raised as an error.
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        path = Path(folder, "graph.gml")
        path.write_bytes(text.encode())
        try:
            return igraph.Graph.Read_GML(str(path))
        except igraph.InternalError as error:
            cause = re.sub(r"^Error at \S+ | -- .*", "", str(error))
            raise InputError(f"not valid GML, or cut off: {cause}") from None


def _text(value: str | float) -> str | None:
    if isinstance(value, str):
        return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity.group()), value)
    return None if math.isnan(value) else f"{value:.17g}"
