"""GraphML and GEXF. igraph reads no GEXF, and ignores the direction of single GraphML edges."""

import re
from collections import defaultdict
from itertools import repeat
from typing import Any
from xml.parsers import expat

import numpy as np

from matchability.core.errors import InputError
from matchability.io.formats.labels import distinct_labels
from matchability.io.formats.listing import Listing, Options, quoted, weight_attribute
from matchability.io.formats.numbers import is_number, parse_numbers

_IS_DIRECTED = {
    "true": True,
    "1": True,
    "directed": True,
    "false": False,
    "0": False,
    "undirected": False,
    "mutual": False,
}
_SERIAL = re.compile(r"n?\d[\dn:.]*")


class Document:
    """What a file says of its vertices and edges. It builds no tree, which takes twice as long."""

    def __init__(self, data: bytes):
        self.root, self.graphs, self.directed = "", 0, False
        self.ids: list[str] = []
        self.ends: list[str] = []  # each edge's source and target
        self.one_way: dict[int, bool] = {}  # of the edges that say so themselves
        self.titles: dict[tuple[str, str], str] = {}  # attribute names, by owner and key
        # Values by owner and key, and then by vertex or edge. A key has its default at −1.
        self.values: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
        self._open: list[tuple[str, Any]] = [("", None)]  # the tags around, each with a detail
        self._text: list[str] = []
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text.append
        try:
            parser.Parse(data.lstrip(), True)
        except InputError:
            raise
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise InputError(f"not valid XML, or cut off: {error}") from None

    def attributes(self, owner: str) -> dict[str, dict[int, str]]:
        """Return the attributes of "node" or "edge", by name and then by number."""
        found: dict[str, dict[int, str]] = defaultdict(dict)
        for (kind, key), values in self.values.items():
            if kind == owner:
                found[self.titles.get((owner, key), key)].update(values)
        return found

    def _start(self, tag: str, given: dict[str, str]) -> None:
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        detail: Any = None
        if tag == "edge":
            detail = len(self.ends) >> 1
            try:
                self.ends += given["source"], given["target"]
            except KeyError:
                raise InputError(f"edge {detail + 1} lacks a source or a target") from None
            if len(given) > 2:
                if "weight" in given:
                    self.values["edge", "weight"][detail] = given["weight"]
                if (kind := given.get("directed") or given.get("type")) in _IS_DIRECTED:
                    self.one_way[detail] = _IS_DIRECTED[kind]
        elif tag == "data":
            detail = given.get("key", "")
        elif tag == "node":
            detail = len(self.ids)
            if not given.get("id"):
                raise InputError(f"vertex {detail + 1} lacks an id")
            self.ids.append(given["id"])
            if "label" in given:
                self.values["node", "own label"][detail] = given["label"]
        else:
            detail = self._start_other(tag, given)
        self._open.append((tag, detail))
        self._text.clear()

    def _start_other(self, tag: str, given: dict[str, str]) -> Any:
        parent, detail = self._open[-1]
        key = given.get("id", "")
        if tag == "attvalue" and parent == "attvalues" and self._open[-2][0] in ("node", "edge"):
            owner, number = self._open[-2]
            self.values[owner, given.get("for") or key][number] = given.get("value", "")
        elif tag == "key" or (tag, parent) == ("attribute", "attributes"):
            owner = given.get("for", "all") if tag == "key" else detail
            keys = [(kind, key) for kind in ("node", "edge") if owner in (kind, "all")]
            self.titles |= dict.fromkeys(keys, given.get("attr.name") or given.get("title") or key)
            for entry in keys:
                self.values[entry].setdefault(-1, "")
            return keys
        elif tag == "attributes":
            return given.get("class", "")
        elif tag == "graph" and len(self._open) == 2 and parent in ("graphml", "gexf"):
            self.root, self.graphs = parent, self.graphs + 1
            self.directed = (given.get("edgedefault") or given.get("defaultedgetype")) == "directed"
        elif parent == "NodeLabel":
            self._keep_drawn_label()
        elif tag == "hyperedge":
            raise InputError("hyperedges cannot be read")
        return None

    def _end(self, _: str) -> None:
        tag, key = self._open.pop()
        if tag == "data":
            owner, number = self._open[-1]
            if owner in ("edge", "node"):
                self.values[owner, key][number] = "".join(self._text).strip()
        elif tag == "default" and self._open[-1][0] in ("key", "attribute"):
            for entry in self._open[-1][1] or []:
                self.values[entry][-1] = "".join(self._text).strip()
        elif tag == "NodeLabel":
            self._keep_drawn_label()
        self._text.clear()

    def _keep_drawn_label(self) -> None:
        """Keep the text that yEd draws on a vertex, which comes before any inner element."""
        drawn = "".join(self._text).strip()
        self.values["node", "drawn label"].setdefault(len(self.ids) - 1, drawn)


def read_graph_xml(data: bytes, options: Options) -> Listing:
    """Read the vertices and edges of a GraphML or GEXF file, those of nested graphs included."""
    file = Document(data)
    if file.graphs != 1:
        raise InputError(f"the file must hold one GraphML or GEXF graph, but holds {file.graphs}")
    vertex_of = {key: vertex for vertex, key in enumerate(file.ids)}
    if len(vertex_of) < len(file.ids):
        key = next(key for vertex, key in enumerate(file.ids) if vertex_of[key] != vertex)
        raise InputError(f"two vertices have the id {quoted(key)}")

    notes: list[str] = []
    ends = np.fromiter(map(vertex_of.get, file.ends, repeat(-1)), np.int32, len(file.ends))
    for end in np.flatnonzero(ends < 0):
        if not file.ends[end]:
            raise InputError(f"edge {end // 2 + 1} lacks a source or a target")
        ends[end] = vertex_of.setdefault(file.ends[end], len(vertex_of))
    if len(vertex_of) > len(file.ids):
        notes.append(f"added {len(vertex_of) - len(file.ids):,} vertices that only edges name")
    ids = list(vertex_of)
    found = {name.lower(): values for name, values in file.attributes("node").items()}
    names: dict[int, str] = {}
    for name in "drawn label", "label", "name", "own label":
        names |= {vertex: text for vertex, text in found.get(name, {}).items() if text}
    # An id that is more than a serial number is the author's own label. Each vertex decides for
    # itself, so that one more vertex cannot rename all the others.
    given_names = [names.get(v) if _SERIAL.fullmatch(key) else None for v, key in enumerate(ids)]
    labels = distinct_labels(ids, given_names, notes)
    one_way = np.full(len(ends) // 2, file.directed)
    one_way[list(file.one_way)] = list(file.one_way.values())
    name = "GEXF" if file.root == "gexf" else "GraphML"
    listing = Listing(name, labels, ends[::2], ends[1::2], notes=notes)
    listing.directed = bool(one_way.any()) if len(ends) else file.directed
    listing.both_ways = ~one_way if listing.directed else None
    attributes = file.attributes("edge")
    if weight := weight_attribute(attributes, options):
        given = attributes[weight]
        default = given.pop(-1, "")
        is_certain = weight.lower() == "weight" or options.chosen_weight
        if is_certain or all(map(is_number, given.values())):
            cells = list(map(given.get, range(len(one_way)), repeat(default)))
            listing.weights = parse_numbers(cells, lambda edge: f"edge {edge + 1}")
            listing.weight = weight
    return listing
