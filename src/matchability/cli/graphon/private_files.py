"""The private edges and the public vertex list, as the arguments of commands."""

from pathlib import Path
from typing import Annotated

import typer

from matchability.cli.common import option
from matchability.core.errors import InputError
lazy from matchability.io.private_edges import read_vertex_list

EdgesPath = Annotated[
    Path, typer.Argument(metavar="EDGES", help="The private edges: .csv, .tsv, .txt or .graphml.")
]
VertexList = Annotated[
    Path | None,
    option("--vertices", "Required: the public list of all vertices, one label a line.", "FILE"),
]
Separator = Annotated[
    str | None, option("--separator", "One character, or tab or space. Default: by suffix.", "CHAR")
]
Label = Annotated[
    str | None, option("--label", "In GraphML or GEXF, the labels' attribute. Default: id.", "NAME")
]


def public_vertices(vertices: Path | None, edges: Path) -> list[str]:
    """Read the list that `--vertices` names."""
    if vertices is None:
        raise InputError(
            "give --vertices FILE, the public list of all vertices, one label a line. Do not "
            "make it from the edges: that would reveal who has none"
        )
    if vertices.resolve() == edges.resolve():
        raise InputError("--vertices must be a public list of labels, not the private edges")
    return read_vertex_list(vertices)
