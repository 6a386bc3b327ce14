"""Edge lists: one edge a row, as in CSV exports and the SNAP, KONECT and STRING collections."""

import re
import unicodedata
from dataclasses import replace

import numpy as np
import pandas as pd

from matchability.errors import InputError
from matchability.io.formats.cells import read_cells, release_memory
from matchability.io.formats.edge_columns import Columns, choose_columns, unfit_as_weights
from matchability.io.formats.header import Parts, split_table
from matchability.io.formats.listing import Listing, Options, count_of, label_key, quoted
from matchability.io.formats.numbers import is_integer, is_number, parse_numbers
from matchability.io.formats.table import Table

# Up to this many labels are searched for two spellings of one name.
_HAND_MADE = 100_000


def read_edge_list(table: Table, options: Options) -> Listing:
    """Read a table of edges. A row with one label declares a vertex."""
    table = _without_attribute_dictionaries(table)
    given = [*(options.columns or []), options.chosen_weight or 0]
    wanted = {str(name).strip().lower() for name in given if not is_integer(str(name).strip())}
    parts = split_table(table, options.header, wanted)
    if not parts.body and not re.search(r"Edges: 0\b", " ".join(table.preamble)):
        raise InputError("the file lists no edges, only comments or column names")
    columns = choose_columns(parts, table.separator, options)
    notes = [*table.notes, *columns.notes]
    if parts.titles:
        title = quoted(" ".join(parts.titles[0].cells).strip())
        notes.append(f"skipped {count_of(len(parts.titles), 'line')} above the table: {title}")
    width = None if options.columns else columns.width
    cells = read_cells(table, parts.body, columns.in_use, width, notes)

    cells = _without_extra_rows(cells, parts, columns, notes)
    labels, source, target = _number_vertices(cells[columns.source], cells[columns.target])
    release_memory()
    is_edge = (source >= 0) & (target >= 0)
    _check_ending(table, parts, cells, is_edge)
    if not is_edge.all():
        lone = np.maximum(source, target)[~is_edge]
        _check_lone_rows(cells[~is_edge], lone, labels, columns, parts, notes)
        cells, source, target = cells[is_edge], source[is_edge], target[is_edge]

    listing = Listing("edge list", labels, source, target, notes=notes)
    listing.layout = {
        "separator": table.separator_name,
        "header": parts.names is not None,
        "columns": f"{columns.describe(columns.source)} and {columns.describe(columns.target)}",
    }
    if parts.names is None and options.header is None:
        _settle_first_row(listing, parts)
        cells = cells.iloc[len(cells) - len(listing.source) :]
    if columns.weight is not None:
        lines = cells.index
        weights = parse_numbers(
            cells[columns.weight].array, lambda row: f"line {lines[row]}", table.separator
        )
        release_memory()
        if columns.weight_is_guessed and (reason := unfit_as_weights(weights, listing)):
            name = columns.weight + 1
            notes.append(f"column {name} {reason}, so it is no weight; see --weight {name}")
        elif not np.isnan(weights).all():
            listing.weights, listing.weight = weights, columns.describe(columns.weight)
    if columns.direction is not None:
        kinds = cells[columns.direction].str.strip().str.lower()
        listing.both_ways = (kinds != "directed").to_numpy(dtype=bool)
        listing.directed = not listing.both_ways.all()
    del cells
    release_memory()
    _apply_preamble(listing, table)
    _check_labels(listing)
    return listing


def _without_attribute_dictionaries(table: Table) -> Table:
    """Reduce NetworkX's "a b {'weight': 2}" to "a b 2"."""
    mark = re.escape(table.separator)
    if not re.search(rf"(?m){mark}\{{(?:'.*)?\}}$", table.text[:10_000]):
        return table

    def weight_of(attributes: re.Match) -> str:
        found = re.search(r"'weight': (?:np\.\w+\()?([^,)}]+)", attributes.group())
        return table.separator + found.group(1) if found else ""

    text = re.sub(rf"(?m){mark}\{{.*\}}$", weight_of, table.text)
    return replace(table, text=text)


def _without_extra_rows(
    cells: pd.DataFrame, parts: Parts, columns: Columns, notes: list[str]
) -> pd.DataFrame:
    """Drop a spreadsheet's totals, and the headers that joining several files leaves behind."""
    source, target = cells[columns.source], cells[columns.target]
    last = cells.tail(10)
    last = last[(last != "").any(axis=1)].tail(1)
    for line, row in last.iterrows():
        ends = row[columns.source].strip(), row[columns.target].strip()
        is_sum = not ends[1] or (is_number(ends[1]) and (target == ends[1]).sum() == 1)
        if is_sum and re.fullmatch(r"(?i)(grand )?(totals?|sum):?", ends[0]):
            notes.append(f"skipped the totals in line {line}")
            cells, source, target = cells.drop(line), source.drop(line), target.drop(line)
    if parts.names and (names := columns.end_names) and not is_number(names[0]):
        repeated = (source == names[0]) & (target == names[1])
        # Under "a,b,weight", the row "a,b,2" is an edge.
        if columns.weight is not None and repeated.any():
            repeated &= cells[columns.weight] == parts.names[columns.weight]
        if repeated.any():
            notes.append(f"skipped {count_of(int(repeated.sum()), 'repeated header')}")
            cells = cells[~repeated]
    return cells


def _number_vertices(
    source: pd.Series, target: pd.Series
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Number the labels in the order that they appear. A blank cell gets −1."""
    rows = len(source)
    codes, spellings = pd.concat([source, target], ignore_index=True).array.factorize()
    first_seen = np.full(len(spellings), 2 * rows)
    for end in 0, 1:
        np.minimum.at(first_seen, codes[end * rows :][:rows], np.arange(end, 2 * rows, 2))
    order = np.argsort(first_seen)
    spellings = spellings[order].to_numpy(dtype=object).tolist()
    labels = [spelling.strip() for spelling in spellings]
    vertices: list[int] | range = range(len(labels))
    if labels != spellings or "" in labels or not all(map(str.isascii, labels)):
        labels, vertices = _merge_spellings(labels)
    vertex_of = np.empty(len(order), np.int32)
    vertex_of[order] = vertices
    return labels, vertex_of[codes[:rows]], vertex_of[codes[rows:]]


def _merge_spellings(spellings: list[str]) -> tuple[list[str], list[int]]:
    labels: list[str] = []
    vertex_of = {"": -1}
    vertices = []
    for spelling in spellings:
        vertex = vertex_of.setdefault(label_key(spelling), len(labels))
        if vertex == len(labels):
            labels.append(spelling)
        vertices.append(vertex)
    return labels, vertices


def _check_ending(table: Table, parts: Parts, cells: pd.DataFrame, is_edge: np.ndarray) -> None:
    """Refuse a last line that stops short, where no other does and no line end follows."""
    if table.text.endswith("\n") or len(cells) < 2:
        return
    last = Table(table.text[table.text.rfind("\n") + 1 :], table.separator, [], []).sample
    others = parts.body[:-1]
    if not last or not others or cells.index[-1] <= others[-1].line:
        return
    lacks_end = not is_edge[-1] and is_edge[:-1].all()
    if lacks_end or len(last[0].cells) < min(len(row.cells) for row in others):
        raise InputError(f"line {cells.index[-1]} stops short; the file looks cut off")


def _check_lone_rows(
    cells: pd.DataFrame,
    vertices: np.ndarray,
    labels: list[str],
    columns: Columns,
    parts: Parts,
    notes: list[str],
) -> None:
    """Accept rows without two labels only if they are blank or declare a vertex."""
    for other in columns.in_use - {columns.source, columns.target}:
        if (filled := cells[other].str.strip() != "").any():
            raise InputError(f"line {filled.idxmax()} lacks one of its edge's two ends")
    declared = {
        labels[vertex]: line
        for vertex, line in zip(vertices, cells.index, strict=True)
        if vertex >= 0
    }
    if not declared:
        return
    if 2 * sum(len(row.cells) < 2 for row in parts.body) > len(parts.body) and not parts.names:
        raise InputError("most rows have only one cell; name the separator with --separator")
    known = set(labels)
    for label, line in declared.items():
        pieces = re.split(r"[\s,;|]+", label)
        if len(pieces) > 1 and not known.isdisjoint(pieces[:2]):
            raise InputError(f"line {line}, {quoted(label)}, has another separator than the rest")
    example = quoted(next(iter(declared)))
    notes.append(f"read {count_of(len(declared), 'row')} with one label as vertices: {example}")


def _settle_first_row(listing: Listing, parts: Parts) -> None:
    """Drop a first row that gives the graph's size, and point out one that may be a header."""
    source, target, labels = listing.source, listing.target, listing.labels
    if len(source) < 2 or parts.body[0].filled < 2:
        return
    first = parts.body[0].cells[: parts.body[0].filled]
    is_alone = [
        not ((source[1:] == end) | (target[1:] == end)).any() for end in (source[0], target[0])
    ]
    if len(first) <= 3 and all(map(is_integer, first)):
        rows, n = len(source) - 1, max(map(int, first[:-1]))
        differs = len(first) != parts.body[1].filled
        is_size = int(first[-1]) == rows and n >= len(labels) - 2 * (len(first) == 2) - 1
        if is_size and (differs or (rows >= 20 and (is_alone[1] or source[0] == target[0]))):
            listing.notes.append(f"skipped line {parts.body[0].line}, which gives the graph's size")
            ends, kept = pd.factorize(np.column_stack([source[1:], target[1:]]).ravel())
            listing.labels = [labels[vertex] for vertex in kept]
            listing.source, listing.target = ends[::2], ends[1::2]
    elif all(is_alone) and not all(map(is_number, first[:2])) and len(labels) < 2 * len(source):
        listing.notes.append(
            f"read line {parts.body[0].line}, {quoted(' '.join(first))}, as an edge, though "
            "its labels occur nowhere else; if they are column names, use --header"
        )


def _apply_preamble(listing: Listing, table: Table) -> None:
    """Follow what the comments of SNAP and KONECT declare."""
    preamble = "\n".join(table.preamble)
    if re.search(r"(?im)\A% *asym\b|^[#%] *directed\b", preamble):
        listing.directed = None
    if re.match(r"% *bip\b", preamble):
        # Both sides count from 1, so the same number is two vertices.
        left, listing.source = np.unique(listing.source, return_inverse=True)
        right, target = np.unique(listing.target, return_inverse=True)
        listing.target = target + len(left)
        sides = {"left": left, "right": right}
        listing.labels = [f"{side}:{listing.labels[v]}" for side in sides for v in sides[side]]
        listing.notes.append("the graph is bipartite, so labels start with left: or right:")
    size = re.search(
        r"Nodes: \d+\s+Edges: (\d+)|\A% *(?:a?sym|bip)\b.*\n% *(\d+) \d+ \d+", preamble
    )
    if size and len(listing.source) < (declared := int(size[1] or size[2])):
        cause = f"it declares {declared:,} edges but lists {len(listing.source):,}"
        if not table.text.endswith("\n"):
            raise InputError(f"{cause}; the file looks cut off")
        listing.notes.append(f"{cause}, so it may be cut off")


def _check_labels(listing: Listing) -> None:
    if "\n" in "".join(listing.labels):
        label = next(label for label in listing.labels if "\n" in label)
        raise InputError(f"the label {quoted(label)} spans lines; a quote may be missing")
    if len(listing.labels) <= _HAND_MADE:
        first_of: dict[str, str] = {}
        for label in listing.labels:
            loose = unicodedata.normalize("NFKC", label).casefold().replace("’", "'")
            if is_number(loose) and not is_integer(loose):  # 12.0 and 1.2E+01 for 12
                loose = repr(float(loose.replace(",", ".").replace("−", "-"))).removesuffix(".0")
            if (twin := first_of.setdefault(loose.rstrip("."), label)) != label:
                twins = f"{quoted(twin)} and {quoted(label)}"
                listing.notes.append(f"labels count as typed, so {twins} are two vertices")
                break
    if len(listing.labels) == 2 * len(listing.source) >= 20:
        listing.notes.append("no label occurs twice; is this a table of vertices? See --columns")
