"""Figures 3 and 4 of Arroyo et al., beside what their method leaves out."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from matchability.report.style import (
    ACCURACY_LIMITS,
    add_legend,
    network_label,
    panel_grid,
    series_style,
)

STARTS = {"truth": "FAQ, started at the truth", "blind": "Blind"}


def three_ways(frame: pd.DataFrame) -> Figure:
    """Plot accuracy from the truth, blind and at the ceiling: a panel for each network.

    Columns: `network`, `start` (truth or blind), `p`, `accuracy`, `accuracy_se`, `replicates` (0
    for a level that was left out) and `ceiling`.
    """
    networks = frame.groupby("network", sort=False)
    columns = min(3, len(networks))
    rows = -(-len(networks) // columns)
    figure, grid = panel_grid(rows, columns, (max(3.2 * columns, 6), 2.8 * rows + 0.8), sharey=True)
    for axes, (name, curves) in zip(grid.flat, networks, strict=False):
        lines, counts = [], []
        for index, start in enumerate(STARTS):
            points = curves[curves["start"] == start].sort_values("p")
            values = points["p"], points["accuracy"], points["accuracy_se"]
            lines.append(axes.errorbar(*values, elinewidth=0.8, **series_style(index)).lines[0])
            counts.append(points["replicates"].max())
        lines.append(axes.axhline(curves["ceiling"].iloc[0], color="black", linestyle=":"))
        left_out = curves.loc[curves["replicates"] == 0, "p"]
        lines += axes.plot(left_out, [0] * len(left_out), "x", color="0.45")
        title = f"{network_label(name)}\nreplicates: {counts[0]} from the truth, {counts[1]} blind"
        axes.set_title(title, parse_math=False, fontsize=9.5)
        axes.set(xlabel="Flip probability $p$", ylim=ACCURACY_LIMITS)
        if curves["p"].min() > 0:
            axes.set_xscale("log")
    for axes in grid.flat[len(networks) :]:
        axes.set_visible(False)
    figure.supylabel("Accuracy (mean ± standard error)", fontsize=10)
    labels = [*STARTS.values(), "Ceiling: orbits / n", "Not run: blind matching had collapsed"]
    add_legend(figure, lines, labels, loc="outside lower center", ncols=2)
    return figure


def worst_case(frame: pd.DataFrame) -> Figure:
    """Plot the worst shuffles beside the mean and the sampled ones: a column for each network.

    `frame` is from `compare_shuffles`, with a column `network`.
    """
    networks = frame.groupby("network", sort=False)
    figure, grid = panel_grid(2, len(networks), (max(2.3 * len(networks), 6), 5.4))
    for (above, below), (name, points) in zip(grid.T, networks, strict=True):
        above.set_title(network_label(name), parse_math=False, fontsize=11)
        (sampled,) = above.plot(points["fraction"], points["sampled_p"], **series_style(2))
        _draw_worst(above, points, "p_bound")
        (mean,) = below.plot(points["fraction"], points["normalised_mean"], **series_style(0))
        worst = _draw_worst(below, points, "normalised_minimum")
        for axes in (above, below):
            axes.set_xscale("log")
            axes.tick_params(labelsize=8, which="both")
        below.set_xlabel("Fraction shuffled, $k/n$", fontsize=9)
    grid[0, 0].set_ylabel("Noise bound $p$")
    grid[1, 0].set_ylabel("Disagreements / ($k$ ln $n$)")
    labels = [
        "Least of the sampled shuffles (estimate)",
        "Mean (exact)",
        "Worst shuffle found (upper bound)",
        "Worst shuffle (exact)",
    ]
    add_legend(figure, [sampled, mean, *worst], labels, loc="outside lower center", ncols=2)
    return figure


def _draw_worst(axes: Axes, points: pd.DataFrame, value: str) -> list:
    style, exact = series_style(1), points[points["kind"] == "exact"]
    filled: dict = style | {"linestyle": "none", "markerfacecolor": style["color"]}
    return [
        *axes.plot(points["fraction"], points[value], **style),
        *axes.plot(exact["fraction"], exact[value], **filled),
    ]
