"""`matchability graphon release`."""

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
from matchability.cli.graphon.private_files import (
    EdgesPath,
    Label,
    Separator,
    VertexList,
    public_vertices,
)
lazy from matchability import graphons
lazy from matchability.graphons.privacy.mechanism import check_epsilon
lazy from matchability.io.graphon_file import write_graphon_file
lazy from matchability.io.output import whole_file
lazy from matchability.io.private_edges import read_private_edges


def release(
    edges: EdgesPath,
    output: ModelOutput,
    epsilon: Annotated[float, typer.Option(help="The privacy budget. Each run spends it again.")],
    vertices: VertexList = None,
    blocks: Annotated[
        int | None,
        typer.Option(
            min=1, max=3, help="1 is the density alone. Default: 2, given 4,000 / epsilon vertices."
        ),
    ] = None,
    exact: Annotated[
        bool, typer.Option("--exact", help="Use the exponential mechanism: 20 vertices at most.")
    ] = False,
    separator: Separator = None,
    label: Label = None,
    as_json: Json = False,
) -> None:
    """Publish a block model that hides every vertex's edges (node differential privacy).

    Two blocks need about 4,000 / epsilon vertices and a mean degree of 480 / epsilon. Records that
    do not start with two listed vertices are skipped in silence: run `graphon check` first. There
    is no seed.

    \b
    Example:
      matchability graphon release calls.csv --vertices customers.txt --epsilon 1 -o release.json
    """
    public = public_vertices(vertices, edges)
    check_outputs([output], inputs=[edges, vertices])
    check_model_suffix(output)
    check_epsilon(epsilon)
    mechanism = graphons.exact_release if exact else graphons.release
    # The draft comes first, so that no budget is spent on a file that cannot be written.
    with whole_file(output) as draft, progress("Releasing"):
        private = read_private_edges(edges, public, separator, label)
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
        "blocks": len(released.graphon.sizes),
        "noisy_mean_degree": released.density * (released.vertices - 1),
        "mostly_noise": released.warning is not None,
        "output": output,
    }
    print_summary(summary, as_json)
