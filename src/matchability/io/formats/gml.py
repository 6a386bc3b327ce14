"""GML. igraph's parser is slower, and loses entities and ids or labels of a loose type."""

import html
import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from matchability.core.errors import InputError
from matchability.io.formats.labels import distinct_labels
from matchability.io.formats.listing import Listing, Options, quoted, weight_attribute
from matchability.io.formats.numbers import is_number, parse_numbers
from matchability.io.formats.words import FIRST_MARK, Words

_OPEN, _CLOSE = FIRST_MARK, FIRST_MARK + 1


class Entries:
    """A file's pairs of a key and a value, in order. A list's value is its opening bracket."""

    def __init__(self, text: str):
        if "#" in text and re.search(r"(?m)^[ \t]*#", text):
            text = re.sub(r'(?m)("[^"]*")|^[ \t]*#.*', r"\1", text)
        self.words = words = Words(text.encode(), b"[]", quotes=True)
        is_close = words.kinds == _CLOSE
        places = np.flatnonzero(~is_close)
        keys, self.values = places[::2], places[1::2]
        found = words.texts(keys).dictionary_encode()
        self.names, self.keys = found.dictionary.to_pylist(), found.indices.to_numpy()
        for code, name in enumerate(self.names):
            if not re.fullmatch(r"[^\W\d]\w*", name):
                line = words.line(keys[np.argmax(self.keys == code)])
                raise _invalid(f"line {line} has {quoted(name)} where a key belongs")
        if len(keys) > len(self.values):
            raise _invalid("the last key has no value")
        if (is_bare := is_close[keys + 1]).any():
            raise _invalid(f"a key in line {words.line(keys[is_bare.argmax()])} has no value")
        depths = np.cumsum((words.kinds == _OPEN).view(np.int8) - is_close, dtype=np.int32)
        if text.count('"') % 2 or depths.min(initial=0) < 0 or depths[-1:].any():
            raise _invalid("its brackets or quotes do not pair up")
        self.depths, self.is_list = depths[keys], words.kinds[self.values] == _OPEN

    def named(self, name: str, among: np.ndarray) -> np.ndarray:
        """Return which of some entries have this key."""
        return self.keys[among] == (self.names.index(name) if name in self.names else -1)

    def texts(self, entries: np.ndarray) -> pa.StringArray:
        """Return the values of these entries, without their quotes."""
        return pc.ascii_trim(self.words.texts(self.values[entries]), '"')

    def line(self, entry: int) -> int:
        """Return the line of an entry's value."""
        return self.words.line(self.values[entry])


class Records:
    """The nodes or the edges of a graph. `members` are the entries of the graph's own list."""

    def __init__(self, entries: Entries, members: np.ndarray, fields: np.ndarray, kind: str):
        is_record = entries.named(kind, members)
        self.entries, self.kind, self.starts = entries, kind, members[is_record]
        if not (is_list := entries.is_list[self.starts]).all():
            raise _invalid(
                f"the {kind} in line {entries.line(self.starts[~is_list][0])} is no list"
            )
        record_of = np.where(is_record, np.cumsum(is_record) - 1, -1)
        owners = np.repeat(record_of, np.diff(fields.searchsorted(members), append=len(fields)))
        self.fields, self.owners = fields[owners >= 0], owners[owners >= 0]
        used = np.flatnonzero(np.bincount(entries.keys[self.fields]))
        self.names = [entries.names[code] for code in used]

    def column(self, name: str) -> pa.StringArray:
        """Return each record's last value of a key, or null."""
        has_key = self.entries.named(name, self.fields)
        texts = self.entries.texts(self.fields[has_key])
        places = np.full(len(self.starts), -1)
        places[self.owners[has_key]] = np.arange(len(texts))
        if name in ("id", "source", "target") and np.count_nonzero(places >= 0) < len(texts):
            twice = int(np.bincount(self.owners[has_key]).argmax())
            raise _invalid(f"{self.describe(twice)} has more than one {name}")
        return texts.take(pa.array(places, mask=places < 0))

    def describe(self, record: int) -> str:
        """Say where a record is."""
        return f"the {self.kind} in line {self.entries.line(self.starts[record])}"


def read_gml(text: str, options: Options) -> Listing:
    """Read the first graph of a GML file."""
    entries = Entries(text)
    tops = np.append(np.flatnonzero(entries.depths == 0), len(entries.keys))
    graphs = np.flatnonzero(entries.named("graph", tops[:-1]) & entries.is_list[tops[:-1]])
    if not len(graphs):
        raise _invalid("it holds no graph")
    start, stop = tops[graphs[0] : graphs[0] + 2]
    depths, is_list = entries.depths[start:stop], entries.is_list[start:stop]
    members = start + np.flatnonzero(depths == 1)
    fields = start + np.flatnonzero((depths == 2) & ~is_list)
    nodes, edges = (Records(entries, members, fields, kind) for kind in ("node", "edge"))

    notes: list[str] = []
    ids, source, target = _numbered(nodes, edges)
    names = nodes.column("label" if "label" in nodes.names else "name").to_pylist()
    if "&" in text:
        names = [name and re.sub(r"&#?\w{1,32};", _character, name) for name in names]
    labels = distinct_labels(ids.fill_null("").to_pylist(), names, notes)
    if "" in labels:
        raise _invalid(f"{nodes.describe(labels.index(''))} has no id")
    flags = entries.texts(members[entries.named("directed", members)]).to_pylist()
    if not {*flags} <= {"0", "1"}:
        raise _invalid("directed must be 0 or 1")
    listing = Listing("GML", labels, source, target, directed="1" in flags, notes=notes)
    if name := weight_attribute(edges.names, options):
        cells = edges.column(name).fill_null("")
        cells = pc.if_else(pc.equal(pc.ascii_lower(cells), "nan"), "", cells)
        try:
            listing.weights, listing.weight = parse_numbers(cells, edges.describe), name
        except InputError:
            if name.lower() == "weight" or options.chosen_weight:
                raise
            notes.append(f"did not use the edge attribute {quoted(name)}, which is text")
    return listing


def _numbered(nodes: Records, edges: Records) -> tuple[pa.StringArray, np.ndarray, np.ndarray]:
    """Return the vertices' ids, and each edge's ends as places among them."""
    n, m = len(nodes.starts), len(edges.starts)
    keys = pa.concat_arrays([nodes.column("id"), edges.column("source"), edges.column("target")])
    ends = pc.index_in(keys[n:], keys[:n], skip_nulls=True)
    if ends.null_count:  # 1, 01 and 1.0 may be one id.
        keys = pa.array([key and _as_id(key) for key in keys.to_pylist()], pa.string())
        ends = pc.index_in(keys[n:], keys[:n], skip_nulls=True)
    ids = keys[:n]
    if pc.count_distinct(ids).as_py() < n - ids.null_count:
        twice = pc.index_in(ids, ids).to_numpy() != np.arange(n)
        twice &= ids.is_valid().to_numpy(zero_copy_only=False)
        raise _invalid(f"{nodes.describe(int(twice.argmax()))} repeats an id")
    if ends.null_count:
        side, edge = divmod(pc.index(ends.is_null(), True).as_py(), m)
        raise _invalid(f"{edges.describe(edge)} has no known {['source', 'target'][side]}")
    return ids, ends[:m].to_numpy(), ends[m:].to_numpy()


def _as_id(key: str) -> str:
    return f"{float(key):.17g}" if key.isascii() and is_number(key) and "," not in key else key


def _character(entity: re.Match) -> str:
    # HTML would read &#133; as Windows once did, as an ellipsis.
    number = entity[0][2:-1] if entity[0][1] == "#" else ""
    is_plain = number.isdecimal() and (0 < int(number) < 0xD800 or 0xDFFF < int(number) < 0x110000)
    return chr(int(number)) if is_plain else html.unescape(entity[0])


def _invalid(cause: str) -> InputError:
    return InputError(f"not valid GML, or cut off: {cause}")
