"""`matchability graphon release`."""

from pathlib import Path
from typing import Annotated

import typer

from matchability.cli.common import (
    Json,
    check_outputs,
    print_summary,
    progress,
    warn,
)
from matchability.cli.graphon.model_files import ModelOutput, check_model_suffix
from matchability.core.errors import InputError
lazy from matchability import graphons
lazy from matchability.graphons.privacy.mechanism import check_epsilon
lazy from matchability.io.graphon_file import write_graphon_file
lazy from matchability.io.output import whole_file
lazy from matchability.io.private_edges import read_private_edges, read_vertex_list


def release(
    edges: Annotated[
        Path, typer.Argument(metavar="EDGES", help="The private edge list: .csv, .tsv or .txt.")
    ],
    output: ModelOutput,
    epsilon: Annotated[float, typer.Option(help="The privacy budget. Each run spends it again.")],
    vertices: Annotated[
        Path | None,
        typer.Option(help="Required: the public list of all vertices, one label a line."),
    ] = None,
    blocks: Annotated[int, typer.Option(min=1, max=3, help="1 releases the density alone.")] = 2,
    exact: Annotated[
        bool, typer.Option("--exact", help="Use the exponential mechanism: 20 vertices at most.")
    ] = False,
    separator: Annotated[
        str | None,
        typer.Option(metavar="CHAR", help="One character, or tab or space. Default: by suffix."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Publish a block model that hides every vertex's edges (node differential privacy).

    Two blocks need about 4,000 / epsilon vertices and a mean degree of 480 / epsilon. Lines that do
    not start with two listed vertices are skipped in silence. There is no seed.

    \b
    Example:
      matchability graphon release calls.csv --vertices customers.txt --epsilon 1 -o release.json
    """
    if vertices is None:
        raise InputError(
            "give --vertices FILE, the public list of all vertices, one label a line. Do not "
            "make it from the edges: that would reveal who has none"
        )
    if vertices.resolve() == edges.resolve():
        raise InputError("--vertices must be a public list of labels, not the private edges")
    check_outputs([output], inputs=[edges, vertices])
    check_model_suffix(output)
    check_epsilon(epsilon)
    mechanism = graphons.exact_release if exact else graphons.release
    # The draft comes first, so that no budget is spent on a file that cannot be written.
    with whole_file(output) as draft, progress("Releasing"):
        private = read_private_edges(edges, read_vertex_list(vertices), separator)
        released = mechanism(private, epsilon, blocks)
        fields = {name: value for name, value in vars(released).items() if name != "graphon"}
        model = {"sizes": released.graphon.sizes, "values": released.graphon.values}
        write_graphon_file(fields | model, draft)
    if released.warning:
        warn(f"Warning: {released.warning}")
    if released.density * released.vertices < 6 / epsilon:
        warn("A mean degree near 0 can also mean a wrong separator, or labels not on the list.")
    summary = {
        "vertices": released.vertices,
        "epsilon": released.epsilon,
        "blocks": blocks,
        "noisy_mean_degree": released.density * (released.vertices - 1),
        "mostly_noise": released.warning is not None,
        "output": output,
    }
    print_summary(summary, as_json)
