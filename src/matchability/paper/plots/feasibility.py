"""Figures 1 to 3 of Arroyo et al.: the noise bound, above the normalised mean disagreements."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from matchability.report.style import (
    add_legend,
    legend_size,
    network_label,
    panel_grid,
    series_style,
)

ROWS = {"p_bound": "Noise bound $p$", "normalised_mean": r"Mean disagreements / ($k$ ln $n$)"}


def figure1(frame: pd.DataFrame) -> Figure:
    """Plot simulated graphs: a column for each `panel` (a model), a line for each `setting`.

    `frame` has one row a point, already averaged over the graphs, with the columns `panel`,
    `setting`, `fraction` (k / n), `p_bound` and `normalised_mean`.
    """
    return _simulations(frame, sharey="row")


def figure2(frame: pd.DataFrame) -> Figure:
    """Plot as `figure1`, where a `panel` is a density and so needs vertical scales of its own."""
    return _simulations(frame, sharey=False)


def figure3(frame: pd.DataFrame) -> Figure:
    """Plot real networks. Columns: `network`, `fraction` (k / n), `p_bound`, `normalised_mean`."""
    labels = [network_label(name) for name in frame["network"].unique()]
    width, height = legend_size(labels)
    figure, grid = panel_grid(2, 1, (5 + width, max(5.6, height)), sharex=True)
    lines = _draw_column(grid[:, 0], frame, "network")
    _label_rows(grid)
    _label_fractions(grid[1, 0])
    add_legend(figure, lines, labels, loc="outside right center")
    return figure


def _simulations(frame: pd.DataFrame, sharey: str | bool) -> Figure:
    panels = frame.groupby("panel", sort=False)
    legend_rows = (panels["setting"].nunique().max() + 1) // 2
    size = (4.3 * len(panels), 6 + 0.22 * legend_rows)
    figure, grid = panel_grid(2, len(panels), size, sharex=True, sharey=sharey)
    for column, (title, panel) in zip(grid.T, panels, strict=True):
        lines = _draw_column(column, panel, "setting")
        column[0].set_title(str(title), parse_math=False)
        labels = map(str, panel["setting"].unique())
        add_legend(
            column[1], lines, labels, loc="upper center", bbox_to_anchor=(0.5, -0.24), ncols=2
        )
    _label_rows(grid)
    _label_fractions(grid[1, 0])
    return figure


def _draw_column(column: list, frame: pd.DataFrame, series: str) -> list:
    lines = []
    for index, (_, points) in enumerate(frame.groupby(series, sort=False)):
        points = points.sort_values("fraction")
        for axes, value in zip(column, ROWS, strict=True):
            (line,) = axes.plot(points["fraction"], points[value], **series_style(index))
        lines.append(line)
    column[1].set(xscale="log", xlabel="Fraction of vertices shuffled, $k/n$")
    return lines


def _label_fractions(axes: Axes) -> None:
    # Over a short range, matplotlib labels the minor ticks too, and they run together.
    low, high = axes.get_xlim()
    if high < 100 * low:
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter(NullFormatter())


def _label_rows(grid: list) -> None:
    for row, label in zip(grid, ROWS.values(), strict=True):
        row[0].set_ylabel(label)
        for axes in row:
            axes.update_datalim([(1, 0)], updatex=False)  # Show zero.
            axes.autoscale_view()
