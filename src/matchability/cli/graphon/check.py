"""`matchability graphon check`."""

from matchability.cli.common import Json, print_summary, progress, warn
from matchability.cli.graphon.private_files import (
    EdgesPath,
    Label,
    Separator,
    VertexList,
    public_vertices,
)
lazy from matchability.io.private_edges import check_private_edges


def check(
    edges: EdgesPath,
    vertices: VertexList = None,
    separator: Separator = None,
    label: Label = None,
    as_json: Json = False,
) -> None:
    """Check that a file is fit for `release`, and count what that would read. Not private.

    \b
    Example:
      matchability graphon check calls.csv --vertices customers.txt
    """
    with progress("Checking"):
        counts = check_private_edges(edges, public_vertices(vertices, edges), separator, label)
    warn("These counts are not private. Keep them with the edges, and publish none of them.")
    print_summary(vars(counts), as_json)
