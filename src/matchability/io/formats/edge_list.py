"""Edge lists: one edge a row, as in CSV exports and the SNAP, KONECT and STRING collections."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from matchability.core.errors import InputError
from matchability.io.formats.cells import Cells, read_cells, release_memory
from matchability.io.formats.edge_columns import Columns, choose_columns, unfit_as_weights
from matchability.io.formats.header import Parts, split_table
from matchability.io.formats.labels import check_spellings, number_labels
from matchability.io.formats.listing import Listing, Options, count_of, quoted
from matchability.io.formats.numbers import is_integer, is_number, is_total, parse_numbers
from matchability.io.formats.table import Table
from matchability.io.spreadsheets import unguarded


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
    if parts.is_guessed:
        names = quoted(" ".join(parts.names or []))
        notes.append(f"read {names} as column names; if it is an edge, use --no-header")
    width = None if options.columns else columns.width
    cells = read_cells(table, parts.body, columns.in_use, width, notes)

    cells = _without_extra_rows(table, cells, parts, columns, notes)
    labels, source, target = number_labels(cells[columns.source], cells[columns.target])
    release_memory()
    is_edge = (source >= 0) & (target >= 0)
    _check_ending(table, parts, cells, is_edge)
    if not is_edge.all():
        lone = np.maximum(source, target)[~is_edge]
        _check_lone_rows(table, cells.where(~is_edge), lone, labels, columns, parts, notes)
        cells, source, target = cells.where(is_edge), source[is_edge], target[is_edge]
    # Only under the header that `write_graph` gives a CSV file is an apostrophe known to be ours.
    if table.text.startswith("source,target") and "'" in table.text:
        plain = unguarded(labels)
        if plain is not labels:
            notes.append("dropped the apostrophes that keep labels such as =x from being formulas")
        labels = plain

    listing = Listing("edge list", labels, source, target, notes=notes)
    listing.layout = {
        "separator": table.separator_name,
        "header": parts.names is not None,
        "columns": f"{columns.describe(columns.source)} and {columns.describe(columns.target)}",
    }
    if parts.names is None and options.header is None:
        _settle_first_row(listing, parts)
        if len(listing.source) < len(cells.lines):
            cells = Cells(cells.table[1:], cells.lines[1:])
    if columns.weight is not None:
        lines = cells.lines
        weights = parse_numbers(
            cells[columns.weight], lambda row: f"line {lines[row]}", table.separator
        )
        release_memory()
        if columns.weight_is_guessed and (reason := unfit_as_weights(weights, listing)):
            name = columns.weight + 1
            notes.append(f"column {name} {reason}, so it is no weight; see --weight {name}")
        elif not np.isnan(weights).all():
            listing.weights, listing.weight = weights, columns.describe(columns.weight)
    if columns.direction is not None:
        kinds = pc.ascii_lower(pc.utf8_trim_whitespace(cells[columns.direction]))
        listing.both_ways = pc.not_equal(kinds, "directed").to_numpy()
        listing.directed = not listing.both_ways.all()
    del cells
    release_memory()
    _apply_preamble(listing, table)
    check_spellings(listing.labels, notes)
    if len(listing.labels) == 2 * len(listing.source) >= 20:
        notes.append("no label occurs twice; is this a table of vertices? See --columns")
    return listing


def _without_attribute_dictionaries(table: Table) -> Table:
    """Reduce NetworkX's "a b {'weight': 2}" to "a b 2"."""
    mark = re.escape(table.separator)
    if not re.search(rf"(?m){mark}\{{(?:'.*)?\}}$", table.text[:10_000]):
        return table

    def weight_of(attributes: re.Match) -> str:
        if not attributes.group().endswith("}"):
            return attributes.group()
        found = re.search(r"'weight': (?:np\.\w+\()?([^,)}]+)", attributes.group())
        return table.separator + found.group(1) if found else ""

    text = re.sub(rf"{mark}\{{.*", weight_of, table.text)
    return replace(table, text=text)


def _without_extra_rows(
    table: Table, cells: Cells, parts: Parts, columns: Columns, notes: list[str]
) -> Cells:
    """Drop a spreadsheet's totals, and the headers that joining several files leaves behind."""

    def is_meant(source: str, target: str) -> bool:
        # No spreadsheet quotes just these cells. `write_graph` does, to mark them as labels.
        marked = f'\n"{source}"{table.separator}{target}' in table.text
        return marked and columns.names[1:2] == ["target"] and '"target"' not in table.text

    tail = [row for row in enumerate(cells.table[-10:].to_pylist()) if any(row[1].values())]
    for place, row in tail[-1:]:
        name, other = row[str(columns.source)].strip(), row[str(columns.target)].strip()
        if not is_total(name) or is_meant(name, other):
            break
        if not other or (is_number(other) and cells.equal(columns.target, other).sum() == 1):
            line = cells.lines[-10:][place]
            notes.append(f"skipped the totals in line {line}")
            cells = cells.where(cells.lines != line)
    if parts.names and (names := columns.end_names) and not is_number(names[0]):
        repeated = cells.equal(columns.source, names[0]) & cells.equal(columns.target, names[1])
        # Under "a,b,weight", the row "a,b,2" is an edge.
        if columns.weight is not None and repeated.any():
            repeated &= cells.equal(columns.weight, columns.describe(columns.weight))
        if repeated.any() and not is_meant(*names):
            notes.append(f"skipped {count_of(int(repeated.sum()), 'repeated header')}")
            cells = cells.where(~repeated)
    return cells


def _check_ending(table: Table, parts: Parts, cells: Cells, is_edge: np.ndarray) -> None:
    """Refuse a last line that stops short, where no other does and no line end follows."""
    if table.text.endswith("\n") or len(cells.lines) < 2:
        return
    last = Table(table.text[table.text.rfind("\n") + 1 :], table.separator, [], []).sample
    others = parts.body[:-1]
    if not last or not others or cells.lines[-1] <= others[-1].line:
        return
    lacks_end = not is_edge[-1] and is_edge[:-1].all()
    if lacks_end or len(last[0].cells) < min(len(row.cells) for row in others):
        raise InputError(f"line {cells.lines[-1]} stops short; the file looks cut off")


def _check_lone_rows(
    table: Table,
    cells: Cells,
    vertices: np.ndarray,
    labels: list[str],
    columns: Columns,
    parts: Parts,
    notes: list[str],
) -> None:
    """Accept rows without two labels only if they are blank or declare a vertex."""
    for other in columns.in_use - {columns.source, columns.target}:
        if line := cells.first_filled(other):
            raise InputError(f"line {line} lacks one of its edge's two ends")
    declared = {
        labels[vertex]: line
        for vertex, line in zip(vertices, cells.lines, strict=True)
        if vertex >= 0
    }
    if not declared:
        return
    if 2 * sum(len(row.cells) < 2 for row in parts.body) > len(parts.body) and not parts.names:
        raise InputError("most rows have only one cell; name the separator with --separator")
    known = set(labels)
    in_quotes = {cell.replace('""', '"') for cell in re.findall(r'\n"(.*)"', table.text)}
    for label, line in declared.items():
        pieces = re.split(r"[\s,;|]+", label)
        if len(pieces) > 1 and not known.isdisjoint(pieces[:2]) and label not in in_quotes:
            raise InputError(f"line {line}, {quoted(label)}, has another separator than the rest")
    example = quoted(next(iter(declared)))
    notes.append(f"read {count_of(len(declared), 'row')} with one label as vertices: {example}")


def _settle_first_row(listing: Listing, parts: Parts) -> None:
    """Drop a first row that gives the graph's size, and point out one that may be a header."""
    source, target, labels = listing.source, listing.target, listing.labels
    if len(source) < 2 or parts.body[0].filled < 2:
        return
    first = parts.body[0].cells[: parts.body[0].filled]
    is_alone = [end not in source[1:] and end not in target[1:] for end in (source[0], target[0])]
    if len(first) <= 3 and all(map(is_integer, first)):
        rows, n = len(source) - 1, max(map(int, first[:-1]))
        differs = len(first) != parts.body[1].filled
        is_size = int(first[-1]) == rows and n >= len(labels) - 2 * (len(first) == 2) - 1
        if is_size and (differs or (rows >= 20 and (is_alone[1] or source[0] == target[0]))):
            listing.notes.append(f"skipped line {parts.body[0].line}, which gives the graph's size")
            texts = pa.chunked_array([labels])
            listing.labels, listing.source, listing.target = number_labels(
                texts.take(source[1:]), texts.take(target[1:])
            )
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
        r"Nodes: \d+\s+Edges: (\d{1,18})|\A% *(?:a?sym|bip)\b.*\n% *(\d{1,18}) \d+ \d+", preamble
    )
    if size and len(listing.source) < (declared := int(size[1] or size[2])):
        cause = f"it declares {declared:,} edges but lists {len(listing.source):,}"
        if not table.text.endswith("\n"):
            raise InputError(f"{cause}; the file looks cut off")
        listing.notes.append(f"{cause}, so it may be cut off")
