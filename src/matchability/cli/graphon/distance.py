"""`matchability graphon distance`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from matchability.cli.common import (
    Json,
    Reader,
    Seed,
    print_summary,
    progress,
    reads_graphs,
)
from matchability.cli.graphon.model_files import is_model, read_model
lazy from matchability import graphons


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
    pair = [read_model(path)[0] if is_model(path) else reader.read(path) for path in (a, b)]
    summary: dict[str, Any] = {"normalised": normalise}
    with progress("Aligning"):
        for measure in (graphons.cut_distance, graphons.l2_distance):
            found = measure(*pair, normalise=normalise, seed=seed)
            summary[measure.__name__] = {
                "lower": found.lower,
                "upper": found.upper,
                "exact": found.exact,
            }
    print_summary(summary, as_json)
