"""GraphML and GEXF. igraph reads no GEXF, and ignores the direction of single GraphML edges."""

import io
import re
from collections.abc import Iterator
from xml.etree import ElementTree

import numpy as np

from matchability.errors import InputError
from matchability.io.formats.listing import (
    Listing,
    Options,
    distinct_labels,
    quoted,
    weight_attribute,
)
from matchability.io.formats.numbers import is_number, parse_numbers

_IS_DIRECTED = {
    "true": True,
    "directed": True,
    "false": False,
    "undirected": False,
    "mutual": False,
}


def read_graph_xml(data: bytes, options: Options) -> Listing:
    """Read the vertices and edges of a GraphML or GEXF file, those of nested graphs included."""
    titles: dict[tuple[str, str], str] = {}  # attribute names, by owner and key
    defaults: dict[str, str] = {}
    nodes: dict[str, str | None] = {}
    edges: list[tuple[str, str, bool | None]] = []
    values: dict[str, dict[int, str]] = {}  # edge attributes, by name and edge
    directed, root, graphs = False, "", 0
    for tag, element in _elements(data):
        get = element.get
        if tag == "node":
            if (key := get("id", "")) in nodes:
                raise InputError(f"two vertices have the id {quoted(key)}")
            found = {name.lower(): value for name, value in _attributes(element, tag, titles)}
            drawn = element.findtext(".//{*}NodeLabel", "").strip()  # yEd
            nodes[key] = get("label") or found.get("name") or found.get("label") or drawn
            element.clear()
        elif tag == "edge":
            if get("source") is None or get("target") is None:
                raise InputError(f"edge {len(edges) + 1} lacks a source or a target")
            for title, value in _attributes(element, tag, titles):
                values.setdefault(title, {})[len(edges)] = value
            kind = _IS_DIRECTED.get(get("directed") or get("type", ""))
            edges.append((get("source", ""), get("target", ""), kind))
            element.clear()
        elif tag == "key":
            title = get("attr.name") or get("id", "")
            for owner in ("node", "edge") if get("for", "all") == "all" else [get("for", "")]:
                titles[owner, get("id", "")] = title
                if owner == "edge":
                    defaults[title] = element.findtext("{*}default", "")
        elif tag == "attributes":
            for entry in element:
                titles[get("class", ""), entry.get("id", "")] = entry.get("title", "")
        elif tag == "graph":
            directed = (get("edgedefault") or get("defaultedgetype")) == "directed"
        elif tag == "hyperedge":
            raise InputError("hyperedges cannot be read")
        elif tag in ("graphml", "gexf"):
            root, graphs = tag, len(element.findall("{*}graph"))
    if graphs != 1:
        raise InputError(f"the file must hold one GraphML or GEXF graph, but holds {graphs}")

    notes: list[str] = []
    vertex_of = {key: vertex for vertex, key in enumerate(nodes)}
    ends = [vertex_of.setdefault(end, len(vertex_of)) for edge in edges for end in edge[:2]]
    if len(vertex_of) > len(nodes):
        notes.append(f"added {len(vertex_of) - len(nodes):,} vertices that only edges name")
    labels = list(vertex_of)
    # Ids that are more than serial numbers are the author's own labels.
    if all(re.fullmatch(r"n?\d[\dn:.]*", key) for key in labels):
        labels = distinct_labels(labels, [nodes.get(key) for key in labels], notes)
    source, target = np.array(ends, dtype=np.int64).reshape(-1, 2).T
    one_way = np.array([directed if kind is None else kind for _, _, kind in edges], dtype=bool)
    listing = Listing("GEXF" if root == "gexf" else "GraphML", labels, source, target, notes=notes)
    listing.directed = bool(one_way.any()) if edges else directed
    listing.both_ways = ~one_way if listing.directed else None
    if name := weight_attribute({**defaults, **values}, options):
        given, default = values.get(name, {}), defaults.get(name, "")
        if name.lower() == "weight" or options.chosen_weight or all(map(is_number, given.values())):
            cells = [given.get(edge, default) for edge in range(len(edges))]
            listing.weights = parse_numbers(cells, lambda edge: f"edge {edge + 1}")
            listing.weight = name
    return listing


def _elements(data: bytes) -> Iterator[tuple[str, ElementTree.Element]]:
    """Yield each element once it is complete, with its tag less the namespace."""
    try:
        for _, element in ElementTree.iterparse(io.BytesIO(data.lstrip())):
            yield element.tag.rpartition("}")[2], element
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"not valid XML, or cut off: {error}") from None


def _attributes(
    element: ElementTree.Element, owner: str, titles: dict[tuple[str, str], str]
) -> Iterator[tuple[str, str]]:
    if "weight" in element.attrib:
        yield "weight", element.attrib["weight"]
    for child in element:
        if key := child.get("key"):
            yield titles.get((owner, key), key), (child.text or "").strip()
        elif child.tag.endswith("attvalues"):
            for entry in child:
                key = entry.get("for") or entry.get("id", "")
                yield titles.get((owner, key), key), entry.get("value", "")
