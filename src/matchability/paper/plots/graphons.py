"""The figures of the `graphons` target. Points are medians, and bands span `low` to `high`."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from matchability.report.style import COLOURS, add_legend, network_label, panel_grid, series_style

NOTIONS = {
    "Triangles": "Left: triangle density\n(relative error)",
    "Free energy": "Right: free energy\n(absolute error)",
    "Quotients": "Quotients: Hausdorff\ndistance (sampled)",
    "Cut distance": "Metric: cut distance\n(upper bound)",
}
SERIES = {
    "dense": "Dense: mean degree 0.4 n",
    "sparse": "Sparse: mean degree 1.6 √n",
    "blocks": "Two blocks",
    "product": "xy",
    "power-law": "Power law",
}


def convergence(frame: pd.DataFrame) -> Figure:
    """Plot the gap between samples and their graphon against n, a panel for each notion."""
    figure = _against_size(frame.replace({"notion": NOTIONS}), "notion", "regime")
    figure.axes[0].set_ylabel("Gap to the graphon")
    return figure


def consistency(frame: pd.DataFrame) -> Figure:
    """Plot the error of block estimates against n, a line for each graphon."""
    titled = frame.assign(title="Least squares with equal blocks, at mean degree 2√n")
    figure = _against_size(titled, "title", "graphon")
    figure.axes[0].set_ylabel("δ₂ error (upper bound)")
    return figure


def privacy(frame: pd.DataFrame) -> Figure:
    """Plot each measure of the releases against ε, with its true value."""
    panels = frame.groupby("measure", sort=False)
    figure, grid = panel_grid(1, len(panels), (2.4 * len(panels), 3))
    for axes, (name, points) in zip(grid.flat, panels, strict=True):
        line = _band(axes, points, "epsilon", 0)
        truth = axes.axhline(points["truth"].iloc[0], color="0.3", linestyle=":")
        axes.set(xlabel="Privacy budget ε")
        axes.set_title(name, fontsize=10)
        if name != "δ₂ error":
            axes.set(ylim=(0, 1), ylabel="Share of the edges")
    labels = ["Release: median, and 10th to 90th percentile", "True graphon"]
    add_legend(figure, [line, truth], labels, loc="outside lower center", ncols=2)
    return figure


def reidentification(frame: pd.DataFrame) -> Figure:
    """Plot the share of vertices that are matched correctly in each kind of published graph."""
    figure, grid = panel_grid(1, 1, (6, 2.2))
    axes = grid[0, 0]
    spread = [frame["median"] - frame["low"], frame["high"] - frame["median"]]
    bars = axes.barh(frame["published"], frame["median"], xerr=spread, color=COLOURS[0])
    axes.bar_label(bars, [f"{share:.1%}" for share in frame["median"]], padding=4)
    axes.set(xlim=(0, 1.15), xticks=np.linspace(0, 1, 6), axisbelow=True)
    axes.set_xlabel(f"Share of vertices re-identified (chance: {frame['chance'].iloc[0]:.1%})")
    axes.invert_yaxis()
    return figure


def heat_maps(frame: pd.DataFrame) -> Figure:
    """Draw each `network`'s blocks to scale, from the columns `row`, `column`, `size`, `value`."""
    networks = frame.groupby("network", sort=False)
    columns = min(3, len(networks))
    rows = -(-len(networks) // columns)
    figure, grid = panel_grid(rows, columns, (3.6 * columns, 3 * rows))
    for axes, (name, cells) in zip(grid.flat, networks, strict=False):
        values = cells.pivot(index="row", columns="column", values="value").to_numpy()
        ends = np.append(0, cells.groupby("row")["size"].first().cumsum())
        # Square roots keep sparse blocks visible beside dense ones.
        scale = PowerNorm(0.5, 0, values.max() or 1)
        mesh = axes.pcolormesh(ends, ends, values, cmap="magma_r", norm=scale, rasterized=True)
        figure.colorbar(mesh, ax=axes, label="Edge probability", shrink=0.85)
        axes.set(aspect="equal", xticks=[0, 1], yticks=[0, 1], ylim=(1, 0))
        axes.set_title(f"{network_label(name)}, k = {len(values)}", parse_math=False, fontsize=10)
        axes.spines[:].set_visible(True)
        axes.grid(False)
    for axes in grid.flat[len(networks) :]:
        axes.set_visible(False)
    return figure


def _against_size(frame: pd.DataFrame, panel: str, series: str) -> Figure:
    panels, names = frame.groupby(panel, sort=False), list(frame[series].unique())
    figure, grid = panel_grid(1, len(panels), (max(2.5 * len(panels), 5), 3.2))
    for axes, (title, points) in zip(grid.flat, panels, strict=True):
        lines = [
            _band(axes, points[points[series] == name], "n", i) for i, name in enumerate(names)
        ]
        axes.set(xlabel="Vertices $n$", yscale="log")
        low, high = axes.get_ylim()
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 100 * low else (1,)))
        axes.yaxis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_formatter=NullFormatter())
        axes.set_title(title, fontsize=10)
    labels = [SERIES.get(name, name) for name in names]
    add_legend(figure, lines, labels, loc="outside lower center", ncols=len(names))
    return figure


def _band(axes: Axes, points: pd.DataFrame, x: str, index: int) -> Line2D:
    points, style = points.sort_values(x), series_style(index)
    axes.fill_between(
        points[x], points["low"], points["high"], color=style["color"], alpha=0.2, lw=0
    )
    axes.set_xscale("log")
    axes.set_xticks(points[x], [f"{value:g}" for value in points[x]], fontsize=9)
    axes.set_xticks([], minor=True)
    return axes.plot(points[x], points["median"], **style)[0]
