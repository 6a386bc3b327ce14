"""`matchability graphon sample|estimate|distance|release`."""

import typer

from matchability.cli.graphon import check, distance, estimate, release, sample

graphon = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Sample, estimate, compare and privately release models of graphs.",
)
for command in (sample.sample, estimate.estimate, distance.distance, check.check, release.release):
    graphon.command()(command)
