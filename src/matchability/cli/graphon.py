"""`matchability graphon sample|estimate|distance|release`."""

from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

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
    warn,
)
from matchability.errors import InputError

if TYPE_CHECKING:
    from matchability.graphons.graphon import StepGraphon

graphon = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Sample, estimate, compare and privately release models of graphs.",
)

ModelOutput = Annotated[Path, typer.Option("--output", "-o", help="The model, as a .json file.")]


class Method(StrEnum):
    STACKED = "stacked"
    LEAST_SQUARES = "least-squares"


@graphon.command()
def sample(
    model: Annotated[
        str,
        typer.Argument(
            metavar="MODEL",
            help="A .json model, or constant, product, blocks, difference, waves or power-law.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The graph. Its suffix sets the format.")
    ],
    n: Annotated[
        int | None, typer.Option("-n", min=1, help="Vertices. Default: as many as the model had.")
    ] = None,
    degree: Annotated[
        float | None, typer.Option(min=0, help="Scale the model to this mean degree.")
    ] = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Draw a random graph from a model.

    \b
    Examples:
      matchability graphon sample release.json -o synthetic.csv
      matchability graphon sample power-law -n 10000 --degree 20 -o hubs.csv --seed 1
    """
    from matchability import graphons
    from matchability.graphons.graphon import positive_mean
    from matchability.io.write import check_graph_suffix, write_graph

    check_outputs([output], inputs=[Path(model)])
    check_graph_suffix(output)
    if model in graphons.EXAMPLES:
        source = graphons.EXAMPLES[model]
    elif _is_model(Path(model)):
        source, fields = _read_model(Path(model))
        n = n or fields.get("vertices")
    else:
        raise InputError(
            f"{model} is neither a .json file nor one of {', '.join(graphons.EXAMPLES)}"
        )
    if n is None:
        raise InputError(f"{model} has no size of its own: give the number of vertices with -n")
    if degree is not None and not degree <= n - 1:
        raise InputError(f"{n:,} vertices cannot have a mean degree of {degree:g}")
    density = 1.0 if degree is None else degree / max(n - 1, 1) / positive_mean(source)
    seed = chosen_seed(seed)
    with progress("Sampling"):
        graph = graphons.sample(source, int(n), density, seed=seed)
        write_graph(graph, output)
    print_summary({"vertices": graph.n, "edges": graph.m, "seed": seed, "output": output}, as_json)


@graphon.command()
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
    import pandas as pd

    from matchability import graphons
    from matchability.io.graphon_file import write_graphon_file
    from matchability.io.output import whole_file, write_table

    check_outputs([output, members, plot], inputs=[graph])
    _check_model_suffix(output)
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
            from matchability.graphons.tables import block_table
            from matchability.io.figures import write_figure
            from matchability.plots.graphons import heat_maps

            figure = heat_maps(block_table(model).assign(network=graph.name))
            write_figure(figure, drafts.enter_context(whole_file(plot)))
    summary = {"vertices": a.n, "blocks": len(model.sizes), "density": model.mean, "output": output}
    print_summary(summary, as_json)


@graphon.command()
@reads_graphs
def distance(
    a: Annotated[Path, typer.Argument(metavar="A", help="A graph file or a .json model.")],
    b: Annotated[Path, typer.Argument(metavar="B", help="Another, of any size.")],
    reader: Reader,
    normalise: Annotated[
        bool, typer.Option("--normalise", help="Divide each by its density, as sparse graphs need.")
    ] = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Bound the cut distance and the L2 distance between two graphs or models.

    \b
    Example:
      matchability graphon distance friends.csv model.json --normalise
    """
    from matchability import graphons

    pair = [_read_model(path)[0] if _is_model(path) else reader.read(path) for path in (a, b)]
    summary: dict[str, Any] = {"normalised": normalise}
    with progress("Aligning"):
        for measure in (graphons.cut_distance, graphons.l2_distance):
            found = measure(*pair, normalise=normalise, seed=seed)
            summary[measure.__name__] = {**vars(found), "exact": found.exact}
    print_summary(summary, as_json)


@graphon.command()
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
    from matchability import graphons
    from matchability.graphons.privacy import check_epsilon
    from matchability.io.graphon_file import write_graphon_file
    from matchability.io.output import whole_file
    from matchability.io.private_edges import read_private_edges, read_vertex_list

    if vertices is None:
        raise InputError(
            "give --vertices FILE, the public list of all vertices, one label a line. Do not "
            "make it from the edges: that would reveal who has none"
        )
    if vertices.resolve() == edges.resolve():
        raise InputError("--vertices must be a public list of labels, not the private edges")
    check_outputs([output], inputs=[edges, vertices])
    _check_model_suffix(output)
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


def _is_model(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def _check_model_suffix(path: Path) -> None:
    if not _is_model(path):
        raise InputError(f"cannot write {path}: a model's suffix must be .json")


def _read_model(path: Path) -> tuple["StepGraphon", dict[str, Any]]:
    """Return a file's edge probabilities and its fields, and repeat any warning in it."""
    from matchability.graphons.graphon import StepGraphon
    from matchability.io.graphon_file import read_graphon_file

    fields = read_graphon_file(path)
    if fields.get("warning"):
        warn(f"{path}: {fields['warning']}")
    try:
        return StepGraphon(fields["values"], fields.get("sizes")).scaled(fields["density"]), fields
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
