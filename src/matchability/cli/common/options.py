"""Arguments and options that several commands take."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any
lazy import secrets

import typer

from matchability.core.errors import InputError


def option(flag: str, text: str, metavar: str | None = None, least: int | None = None) -> Any:
    """Return an option whose help says what its default is, if that needs saying."""
    return typer.Option(flag, help=text, metavar=metavar, min=least, show_default=False)


# Typer does not see through `type` statements.
GraphPath = Annotated[Path, typer.Argument(metavar="GRAPH", help="A graph file.")]
Json = Annotated[bool, option("--json", "Print the summary as JSON.")]
Seed = Annotated[int | None, option("--seed", "The same seed gives the same result.", "N", least=0)]
Threads = Annotated[int | None, option("--threads", "Default: all cores.", "N", least=1)]


def chosen_seed(seed: int | None) -> int:
    """Return the seed, or draw one that the summary can show, so that the run can be repeated."""
    return secrets.randbits(48) if seed is None else seed


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse an output that is an input or another output, under any name. None is skipped."""
    taken = {path: "an input" for path in inputs if path is not None}
    for output in filter(None, outputs):
        for path, role in taken.items():
            both_exist = output.exists() and path.exists()
            if output.samefile(path) if both_exist else output.resolve() == path.resolve():
                raise InputError(f"will not write {output}: it is also {role}")
        taken[output] = "another output"
