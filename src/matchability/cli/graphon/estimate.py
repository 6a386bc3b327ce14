"""`matchability graphon estimate`."""

from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
lazy import pandas as pd

from matchability.cli.common import (
    GraphPath,
    Json,
    Reader,
    Seed,
    check_outputs,
    print_summary,
    progress,
    reads_graphs,
)
from matchability.cli.graphon.model_files import (
    ModelOutput,
    check_model_suffix,
)
from matchability.core.errors import InputError
lazy from matchability import graphons
lazy from matchability.graphons.tables import block_table
lazy from matchability.io.figures import write_figure
lazy from matchability.io.graphon_file import write_graphon_file
lazy from matchability.io.output import whole_file, write_table
lazy from matchability.paper.plots.graphons import heat_maps


class Method(StrEnum):
    STACKED = "stacked"
    LEAST_SQUARES = "least-squares"


@reads_graphs
def estimate(
    graph: GraphPath,
    output: ModelOutput,
    reader: Reader,
    method: Annotated[
        Method, typer.Option(help="Blocks of any sizes, or the least-squares fit of equal blocks.")
    ] = Method.STACKED,
    blocks: Annotated[
        int | None, typer.Option(min=1, help="Default: as many as best predict hidden pairs.")
    ] = None,
    members: Annotated[Path | None, typer.Option(help="A table of each vertex's block.")] = None,
    plot: Annotated[Path | None, typer.Option(help="A heat map, as .png, .pdf or .svg.")] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Fit a block model to a graph, taken as simple. The result is not private.

    \b
    Example:
      matchability graphon estimate friends.csv -o model.json --members blocks.tsv --plot model.png
    """
    check_outputs([output, members, plot], inputs=[graph])
    check_model_suffix(output)
    if plot is not None and plot.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise InputError(f"cannot draw {plot}: the suffix must be .png, .pdf or .svg")
    a = reader.read(graph)
    # All files stay drafts until all are written.
    with progress("Estimating"), ExitStack() as drafts:
        fitted = graphons.estimate(a, method.value, blocks, seed=seed)
        model = fitted.graphon
        fields = {"vertices": a.n, "sizes": model.sizes, "values": model.values}
        write_graphon_file(fields, drafts.enter_context(whole_file(output)))
        if members is not None:
            table = pd.DataFrame({"vertex": list(a.labels), "block": fitted.labels})
            write_table(table, drafts.enter_context(whole_file(members)))
        if plot is not None:
            figure = heat_maps(block_table(model).assign(network=graph.name))
            write_figure(figure, drafts.enter_context(whole_file(plot)))
    summary = {"vertices": a.n, "blocks": len(model.sizes), "density": model.mean, "output": output}
    print_summary(summary, as_json)
