"""Lists of neighbours: Cytoscape's SIF, and NetworkX's adjacency lists."""

import re

import numpy as np

from matchability.core.errors import InputError
from matchability.io.formats.listing import Listing, Options
from matchability.io.formats.table import Table


def read_sif(text: str, options: Options) -> Listing:
    """Read rows of a vertex, a kind of interaction, and any number of partners."""
    # The format's own rule: spaces separate only in a file without tabs.
    separator = options.separator or ("\t" if "\t" in text else " ")
    return _read(Table.parse(text, separator, options.comments), options, "SIF", 2)


def read_adjacency_list(text: str, options: Options) -> Listing:
    """Read rows of a vertex and its neighbours."""
    if re.search(r"(?m) \{(?:\}$|'[^'\n]*': )", text):
        raise InputError("this is NetworkX's multiline adjacency list: use nx.write_edgelist")
    table = Table.parse(text, options.separator, options.comments)
    return _read(table, options, "adjacency list", 1)


def _read(table: Table, options: Options, name: str, first_partner: int) -> Listing:
    vertex_of: dict[str, int] = {}
    ends = []
    notes = list(table.notes)
    for place, row in enumerate(table.rows()):
        cells = [cell for cell in row.cells if cell]
        is_header = [cell.lower() for cell in cells[::2]] in (["source", "target"], ["from", "to"])
        if place == 0 and (is_header if options.header is None else options.header):
            notes.append(f"skipped the header in line {row.line}")
            continue
        if 1 < len(cells) <= first_partner:
            raise InputError(f"line {row.line} has an interaction but no partner; is it cut off?")
        label = cells[0].removesuffix(":") if first_partner == 1 else cells[0]
        source = vertex_of.setdefault(label, len(vertex_of))
        for partner in cells[first_partner:]:
            ends += [source, vertex_of.setdefault(partner, len(vertex_of))]
    if not vertex_of:
        raise InputError("the file holds only comments")
    sources, targets = np.array(ends, dtype=np.int64).reshape(-1, 2).T
    layout = {"separator": table.separator_name}
    return Listing(name, list(vertex_of), sources, targets, layout=layout, notes=notes)
