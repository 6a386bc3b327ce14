"""`matchability reproduce`: the workflow, in any folder."""

import os
import re
import sys
from pathlib import Path

import typer

PACKAGE = Path(__file__).parents[1]
# A wheel holds a copy of the workflow. An editable install uses the checkout's.
WORKFLOW = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]


def reproduce(context: typer.Context) -> None:
    """Run the paper's workflow, and write its tables and figures to results/.

    All arguments go to Snakemake. A path under config/ or profiles/ that is not in this folder
    means the packaged one.

    \b
    Example:
      matchability reproduce --configfile config/quick.yaml --cores 2
    """
    # Not context.args, which lacks the `--` that ends a list of Snakemake's values.
    arguments = sys.argv[sys.argv.index(str(context.info_name)) + 1 :]
    # In place of this process, so that Ctrl-C and the exit code are Snakemake's own.
    os.execv(sys.executable, snakemake_command(arguments))


def snakemake_command(arguments: list[str]) -> list[str]:
    """Return the command that runs the workflow; by default, with the local profile."""
    command = [sys.executable, "-m", "snakemake", f"--snakefile={WORKFLOW / 'Snakefile'}"]
    options = {argument.partition("=")[0] for argument in arguments}
    if not (options & {"--profile", "--executor", "-e"} or os.environ.get("SNAKEMAKE_PROFILE")):
        command.append(f"--profile={WORKFLOW / 'profiles/local'}")
    return command + [_with_packaged_path(argument) for argument in arguments]


def _with_packaged_path(argument: str) -> str:
    if found := re.fullmatch(r"(--[\w-]+=)?((?:config|profiles)/.+)", argument):
        option, path = found.groups("")
        if not Path(path).exists() and (WORKFLOW / path).exists():
            return f"{option}{WORKFLOW / path}"
    return argument
