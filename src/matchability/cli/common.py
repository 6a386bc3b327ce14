'''What the commands share: options, progress, summaries, and the handling of errors.

A command is a function like this, which `app.py` registers:

    @reads_graphs
    def size(graph: GraphPath, output: Path, reader: Reader, as_json: Json = False) -> None:
        """Count the vertices."""
        check_outputs([output], inputs=[graph])
        a = reader.read(graph)
        with progress("Counting"):
            ...
        print_summary({"vertices": a.n}, as_json)

It raises `InputError` for bad input, and writes through `matchability.io.output`.
'''

import inspect
import json
import math
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from matchability.errors import InputError

if TYPE_CHECKING:
    from matchability.graph import Graph
    from matchability.io.read import GraphFile

GraphPath = Annotated[Path, typer.Argument(metavar="GRAPH", help="A graph file.")]
Json = Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")]
Seed = Annotated[
    int | None,
    typer.Option("--seed", min=0, metavar="N", help="The same seed gives the same result."),
]


def _option(flag: str, text: str, metavar: str | None = None) -> Any:
    return typer.Option(flag, help=text, metavar=metavar, show_default=False)


@dataclass(frozen=True)
class Reader:
    """The options of `read_graph`, as flags. They apply to every graph that a command reads."""

    format: Annotated[
        str | None,
        _option(
            "--format",
            "edges, matrix, adjlist, sif, gml, graphml, gexf, pajek, mtx or npz.",
            "NAME",
        ),
    ] = None
    directed: Annotated[
        bool | None,
        _option("--directed/--undirected", "Default: as the file says, or else undirected."),
    ] = None
    weight: Annotated[
        str | None, _option("--weight", "The weights' column or attribute.", "COLUMN")
    ] = None
    unweighted: Annotated[bool, _option("--unweighted", "Ignore any weights.")] = False
    sum_repeats: Annotated[
        bool, _option("--sum-repeats", "Add up repeated edges, instead of keeping the heaviest.")
    ] = False
    loops: Annotated[bool, _option("--loops", "Keep the edges from a vertex to itself.")] = False
    header: Annotated[
        bool | None, _option("--header/--no-header", "Whether a table starts with column names.")
    ] = None
    columns: Annotated[
        str | None, _option("--columns", "An edge's two ends, by name or number from 1.", "A,B")
    ] = None
    separator: Annotated[
        str | None, _option("--separator", "One character, or tab or space.", "CHAR")
    ] = None
    comments: Annotated[
        str | None,
        _option("--comments", "What starts a comment line. Default: # and %.", "CHARS"),
    ] = None
    encoding: Annotated[
        str, _option("--encoding", "Such as cp1252 or utf-16. Default: utf-8.", "NAME")
    ] = "utf-8"

    def read(self, path: Path) -> "Graph":
        """Read a graph, and say on standard error what was merged, dropped or assumed."""
        file = self.read_file(path)
        for note in file.notes:
            warn(f"{path}: {note}")
        return file.graph

    def read_file(self, path: Path) -> "GraphFile":
        """Read a graph, together with the account of how it was read."""
        if self.unweighted and self.weight is not None:
            raise typer.BadParameter("give either --weight or --unweighted")
        options = dict(vars(self))
        if options.pop("unweighted"):
            options["weight"] = False
        if self.columns is not None:
            options["columns"] = self.columns.split(",")
        with progress(f"Reading {path}"):
            from matchability.io.read import read_graph_file

            return read_graph_file(path, **options)


def reads_graphs(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's parameter `reader` by the reading options, passed as a `Reader`."""
    keyword = inspect.Parameter.KEYWORD_ONLY
    own = inspect.signature(command, eval_str=True).parameters.values()
    shared = inspect.signature(Reader).parameters.values()
    parameters = [entry.replace(kind=keyword) for entry in own if entry.name != "reader"]
    parameters += [entry.replace(kind=keyword, name=f"read_{entry.name}") for entry in shared]

    @wraps(command)
    def with_reader(**given: Any) -> None:
        reader = Reader(**{field.name: given.pop(f"read_{field.name}") for field in fields(Reader)})
        command(**given, reader=reader)

    with_reader.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_reader.__annotations__ = {entry.name: entry.annotation for entry in parameters}
    return with_reader


def chosen_seed(seed: int | None) -> int:
    """Return the seed, or draw one that the summary can show, so that the run can be repeated."""
    import secrets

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


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Callable[..., None]]:
    """Show work in progress on standard error, if that is a terminal.

    Yields `update`, which takes `advance=`, `completed=`, `total=` or `description=`.
    """
    if not sys.stderr.isatty():
        yield lambda **_: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as display:
        task = display.add_task(_printable(description), total=total)
        yield lambda **changes: display.update(task, **changes)


def print_summary(summary: Mapping[str, Any], as_json: bool = False) -> None:
    """Print a result on standard output: as one JSON object, or as aligned lines for people.

    >>> print_summary({"vertices": 1200, "mean_degree": 2 / 3, "notes": ["one", "two"]})
    Vertices     1,200
    Mean degree  0.6667
    Notes        one
                 two
    """
    plain = _plain(summary)
    if as_json:
        print(json.dumps(plain, indent=2))
        return
    width = max(map(len, plain), default=0)
    for key, value in plain.items():
        title = key[:1].upper() + key[1:].replace("_", " ")
        for entry in value if isinstance(value, list) else [value]:
            print(f"{title:{width}}  {_printable(_spell(entry, grouped=key != 'seed'))}")
            title = ""


def warn(message: str) -> None:
    """Print one line on standard error."""
    print(_printable(message), file=sys.stderr)


class Commands(TyperGroup):
    """Ends a failed command with one line and no traceback: 1 for bad input, 130 for Ctrl-C."""

    def invoke(self, ctx: Any) -> Any:
        try:
            with _unwinding_on_sigterm():
                return super().invoke(ctx)
        except KeyboardInterrupt:
            warn("Interrupted.")
            raise typer.Exit(128 + signal.SIGINT) from None
        except BrokenPipeError:
            raise  # Typer ends quietly when a reader such as `head` has left.
        except InputError as error:
            cause = str(error)
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        except MemoryError as error:
            cause = f"out of memory. {error}"
        warn(f"Error: {cause}")
        raise typer.Exit(1)


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    """Let `kill` and a scheduler's time limit remove half-written drafts, as Ctrl-C does."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def _plain(value: Any) -> Any:
    """Convert to what strict JSON can hold."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(entry) for entry in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _spell(value: Any, grouped: bool = True) -> str:
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return ", ".join(f"{key} {_spell(entry)}" for key, entry in value.items())
    if isinstance(value, float) and abs(value) < 1000:
        return f"{value:.4g}"
    return f"{round(value):,}" if grouped and isinstance(value, int | float) else str(value)


def _printable(text: str) -> str:
    """Spell out control characters, so that a label cannot steer the terminal or break a line."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
