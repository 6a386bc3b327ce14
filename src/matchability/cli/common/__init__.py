'''What the commands share: options, progress and summaries.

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

from matchability.cli.common.options import (
    GraphPath,
    Json,
    Seed,
    Threads,
    check_outputs,
    chosen_seed,
    option,
)
from matchability.cli.common.reading import Reader, reads_graphs
from matchability.cli.common.terminal import print_summary, progress, warn

__all__ = [
    "GraphPath",
    "Json",
    "Reader",
    "Seed",
    "Threads",
    "check_outputs",
    "chosen_seed",
    "option",
    "print_summary",
    "progress",
    "reads_graphs",
    "warn",
]
