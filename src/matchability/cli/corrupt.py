"""`matchability corrupt`."""

from contextlib import ExitStack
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
    chosen_seed,
    print_summary,
    progress,
    reads_graphs,
)
lazy from matchability import channel
lazy from matchability.io.output import whole_file, write_table
lazy from matchability.io.write import check_graph_suffix, write_graph


@reads_graphs
def corrupt(
    graph: GraphPath,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The noisy copy. Its suffix sets the format.")
    ],
    reader: Reader,
    p: Annotated[
        float, typer.Option("--p", help="The probability that a pair of vertices is flipped.")
    ] = 0.0,
    lost: Annotated[
        float | None, typer.Option(help="The probability that an edge is lost, in place of p.")
    ] = None,
    added: Annotated[
        float | None, typer.Option(help="The probability that a pair gains an edge, in place of p.")
    ] = None,
    truth: Annotated[
        Path | None, typer.Option(help="A table of each vertex's old label (a) and new label (b).")
    ] = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Write a noisy copy of a graph, shuffled and renumbered.

    \b
    Example:
      matchability corrupt friends.csv --p 0.01 -o noisy.csv --truth truth.tsv --seed 1
    """
    check_outputs([output, truth], inputs=[graph])
    check_graph_suffix(output)
    seed = chosen_seed(seed)
    a = reader.read(graph)
    # Both files stay drafts until both are written.
    with progress("Corrupting"), ExitStack() as drafts:
        b, mapping = channel.corrupt(a, p, lost=lost, added=added, seed=seed)
        labels = write_graph(b, drafts.enter_context(whole_file(output)))
        if truth is not None:
            pairs = pd.DataFrame({"a": a.labels, "b": [labels[vertex] for vertex in mapping]})
            write_table(pairs, drafts.enter_context(whole_file(truth)))
    summary = {
        "vertices": b.n,
        "edges_before": a.m,
        "edges": b.m,
        "directed": b.directed,
        "seed": seed,
        "output": output,
        "truth": truth,
    }
    print_summary(summary, as_json)
