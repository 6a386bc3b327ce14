"""`matchability assess`."""

from pathlib import Path
from typing import Annotated, Any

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


def _list_option(flag: str, text: str) -> Any:
    return typer.Option(flag, metavar="P,P,...", help=text)


def _count_option(least: int, text: str) -> Any:
    return typer.Option(min=least, metavar="N", help=text)


@reads_graphs
def assess(
    graph: GraphPath,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FOLDER", help="For report.html and its tables."),
    ],
    reader: Reader,
    p: Annotated[
        str | None, _list_option("--p", "Noise levels. Default: up to six that suit the graph.")
    ] = None,
    noise: Annotated[
        str,
        typer.Option(
            metavar="KIND",
            help="flip: each pair of vertices flips with probability p. delete: each edge is lost "
            "with probability p. rewire: as delete, and as many edges are added at random.",
        ),
    ] = "flip",
    lost: Annotated[
        str | None, _list_option("--lost", "In place of --p: the chance that an edge is lost.")
    ] = None,
    added: Annotated[
        str | None, _list_option("--added", "In place of --p: the chance that a pair gains one.")
    ] = None,
    replicates: Annotated[
        int | None, _count_option(0, "Trials at each level. Default: 10, 5, 3 or 1, by size.")
    ] = None,
    restarts: Annotated[
        int | None, _count_option(1, "Searches in a trial. Default: 2, or 1 above 500 vertices.")
    ] = None,
    threads: Annotated[int | None, _count_option(1, "Default: all cores.")] = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Report whether a network can be matched, and which vertices can be re-identified.

    \b
    Examples:
      matchability assess friends.csv -o report
      matchability assess friends.csv -o report --noise rewire --replicates 20
    """
    from matchability.assessment.answer import percent, rate
    from matchability.assessment.assess import assess as assess_graph
    from matchability.io.output import whole_folder
    from matchability.report.page import FILES, write_report

    check_outputs([output / file for file in FILES], inputs=[graph])
    seed = chosen_seed(seed)
    levels = _numbers("--p", p)
    rates = {"lost": _numbers("--lost", lost), "added": _numbers("--added", added)}
    a = reader.read(graph)
    # The folder is opened first, so that a bad one is refused before the long part.
    with whole_folder(output) as draft, progress("Assessing") as update:

        def show(done: int, total: int, level: tuple[float, float] | None) -> None:
            update(completed=done, total=total, description=f"Trial {done} of {total}")
            if level:
                warn(f"[{done}/{total}] noise {rate(level[0])}: {percent(level[1])} re-identified")

        assessment = assess_graph(
            a,
            levels,
            noise=noise,
            **rates,
            replicates=replicates,
            restarts=restarts,
            threads=threads,
            seed=seed,
            progress=show,
        )
        write_report(assessment, draft, graph.name)
    answer, where = assessment.answer, {"seed": seed, "report": output / "report.html"}
    if as_json:
        curve = assessment.curve.to_dict("records")
        print_summary(vars(answer) | {"curve": curve, "notes": assessment.notes} | where, as_json)
    else:
        print(assessment, end="\n\n")
        print_summary(where)


def _numbers(flag: str, text: str | None) -> list[float] | None:
    try:
        return None if text is None else [float(part) for part in text.split(",")]
    except ValueError:
        raise typer.BadParameter(f"{flag} takes numbers such as 0.01,0.1, not {text!r}") from None
