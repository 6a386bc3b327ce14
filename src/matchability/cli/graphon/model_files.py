"""Model files, as the arguments and outputs of commands."""

from pathlib import Path
from typing import Annotated, Any

import typer

from matchability.cli.common import (
    warn,
)
from matchability.core.errors import InputError
lazy from matchability.graphons.graphon import StepGraphon
lazy from matchability.io.graphon_file import read_graphon_file

ModelOutput = Annotated[Path, typer.Option("--output", "-o", help="The model, as a .json file.")]


def is_model(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def check_model_suffix(path: Path) -> None:
    if not is_model(path):
        raise InputError(f"cannot write {path}: a model's suffix must be .json")


def read_model(path: Path) -> tuple[StepGraphon, dict[str, Any]]:
    """Return a file's edge probabilities and its fields, and repeat any warning in it."""
    fields = read_graphon_file(path)
    if fields.get("warning"):
        warn(f"{path}: {fields['warning']}")
    try:
        return StepGraphon(fields["values"], fields.get("sizes")).scaled(fields["density"]), fields
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
