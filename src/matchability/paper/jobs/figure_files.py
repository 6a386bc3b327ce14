"""Writing the files of a job that draws figures."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from matchability.io.figures import write_figure
from matchability.io.output import write_table


def write_outputs(
    paths: Iterable[str], tables: Mapping[str, pd.DataFrame], figures: Mapping[str, Figure]
) -> None:
    """Write to each path the table (for `.csv`) or the figure that its file is named after."""
    for path in map(Path, paths):
        if path.suffix == ".csv":
            write_table(tables[path.stem], path)
        else:
            write_figure(figures[path.stem], path)
