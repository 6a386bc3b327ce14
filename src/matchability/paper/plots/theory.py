"""A figure for each experiment on the theory, from its `theory_table`."""

from collections.abc import Callable, Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from matchability.report.style import COLOURS, DASHES, add_legend, panel_grid, series_style

METHODS = {"exact": "exact", "from the truth": "FAQ from the truth", "blind": "blind heuristic"}
LABELS = {
    "p": "Flip probability $p$",
    "n": "Vertices $n$",
    "shortcuts": r"Shortcut probability $\beta$",
    "added_noise": r"Flip rate $\beta$ from A to A′",
    "largest_rate": "Largest flip rate (the least is 0.02)",
    "recovered": "Share of trials fully recovered",
    "failed": "Share of trials not fully recovered",
    "accuracy": "Share of vertices right",
    "misplaced": "Mean vertices misplaced",
}
# The columns that hold predictions.
PREDICTIONS = {
    "p_at_ratio_1": "Corollary's ratio = 1",
    "p_at_ratio_quarter": "Corollary's ratio = ¼",
    "theorem_p": "Theorem 4 (i) at the worst swap",
    "equation_4": "Eq. 4: fails far below",
    "equation_5": "Eq. 5: succeeds far above",
    "p_squared": "Example 9: at least p²",
    "leaf_swap": "Swapping the leaves ties or wins",
    "lower": "Lower bound: the worst shuffle",
    "union": "Upper bound: sum over shuffles",
    "proof": "Upper bound: Appendix A.1",
}


def density(table: pd.DataFrame) -> Figure:
    """Shade recovery over density and noise: a row for each model, a column for each method."""
    shape = table["panel"].nunique(), table["method"].nunique()
    figure, grid = panel_grid(*shape, (1 + 3.8 * shape[1], 6.6), sharex=True, sharey=True)
    for row, (model, trials) in zip(grid, table.groupby("panel", sort=False), strict=True):
        # Every replicate has the first method, so its mean of the worst swap is the best one.
        boundaries = trials.drop_duplicates("density")
        for axes, (method, cells) in zip(row, trials.groupby("method", sort=False), strict=True):
            shares = cells.pivot(index="p", columns="density", values="recovered")
            mesh = axes.pcolormesh(
                shares.columns, shares.index, shares, cmap="Blues", vmin=0, vmax=1.5
            )
            for dash, column in enumerate(["p_at_ratio_1", "p_at_ratio_quarter", "theorem_p"]):
                style = {"color": "black" if dash < 2 else COLOURS[1], "linestyle": DASHES[dash]}
                axes.plot("density", column, data=boundaries, label=PREDICTIONS[column], **style)
            axes.set(title=f"{model}, n = {cells['n'].iloc[0]}: {METHODS[method]}", ylim=(0, 0.4))
            axes.set(xlabel="Density", ylabel=LABELS["p"])
            axes.grid(visible=False)
            axes.label_outer()
    figure.colorbar(mesh, ax=grid, label=LABELS["recovered"], shrink=0.7).ax.set_ylim(0, 1)
    add_legend(figure, *grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def newman_watts(table: pd.DataFrame) -> Figure:
    """Plot recovery against the shortcuts, with the scales of Corollary 8."""
    return _panels(table, "shortcuts", "recovered", "log", _vertical("equation_4", "equation_5"))


def regular(table: pd.DataFrame) -> Figure:
    """Plot accuracy against noise, for random regular graphs and ring lattices."""
    return _panels(table, "p", "accuracy")


def two_leaves(table: pd.DataFrame) -> Figure:
    """Plot the failure rate and the misplaced vertices against n."""
    figure, grid = panel_grid(1, 2, (9, 4.4))
    for axes, value in zip(grid[0], ["failed", "misplaced"], strict=True):
        _curves(axes, table, "n", value)
        axes.set(xscale="log", title=f"Two leaves on G(n − 2, 0.5), p = {table['p'].iloc[0]}")
        axes.set_xticks(table["n"], labels=table["n"])
        axes.minorticks_off()
    _lines("p_squared", "leaf_swap", x="n")(grid[0, 0], table.sort_values("n"))
    for axes in grid[0]:
        _legend(axes)
    return figure


def above_half(table: pd.DataFrame) -> Figure:
    """Plot accuracy against p from 0 to 1."""
    return _panels(table, "p", "accuracy")


def heterogeneous(table: pd.DataFrame) -> Figure:
    """Plot recovery against the larger of two flip rates."""
    return _panels(table, "largest_rate", "recovered")


def added_noise(table: pd.DataFrame) -> Figure:
    """Plot recovery against the noise added beforehand."""
    return _panels(table, "added_noise", "recovered", "log", _vertical("equation_5"))


def failure_bound(table: pd.DataFrame) -> Figure:
    """Plot failure rates between their bounds."""
    return _panels(table, "p", "failed", predict=_lines("lower", "union", "proof", x="p"))


FIGURES: Mapping[str, Callable[[pd.DataFrame], Figure]] = {
    draw.__name__: draw
    for draw in (
        density,
        newman_watts,
        regular,
        two_leaves,
        above_half,
        heterogeneous,
        added_noise,
        failure_bound,
    )
}

type Overlay = Callable[[Axes, pd.DataFrame], None]


def _panels(
    table: pd.DataFrame, x: str, y: str, scale: str = "linear", predict: Overlay | None = None
) -> Figure:
    panels = table.groupby("panel", sort=False)
    figure, grid = panel_grid(1, len(panels), (4.5 * len(panels), 4.4), sharey=True)
    for axes, (title, panel) in zip(grid[0], panels, strict=True):
        _curves(axes, panel, x, y)
        if predict:
            predict(axes, panel)
        axes.set(title=title, xscale=scale, ylim=(-0.04, 1.04))
        axes.label_outer()
        _legend(axes)
    return figure


def _curves(axes: Axes, table: pd.DataFrame, x: str, y: str) -> None:
    """Draw a curve for each series and method, with bars of one standard error."""
    keys = ["series", "method"] if "series" in table else ["method"]
    for index, ((*series, method), points) in enumerate(table.groupby(keys, sort=False)):
        label = ": ".join([*series, METHODS[method]])
        style = {**series_style(index), "elinewidth": 0.6, "label": label[0].upper() + label[1:]}
        axes.errorbar(points[x], points[y], points[f"{y}_se"].fillna(0), **style)
    axes.set(xlabel=LABELS[x], ylabel=LABELS[y])


def _vertical(*columns: str) -> Overlay:
    def draw(axes: Axes, table: pd.DataFrame) -> None:
        for dash, column in zip(DASHES[1:], columns, strict=False):
            axes.axvline(table[column].iloc[0], color="0.3", ls=dash, label=PREDICTIONS[column])

    return draw


def _lines(*columns: str, x: str) -> Overlay:
    def draw(axes: Axes, table: pd.DataFrame) -> None:
        for dash, column in zip(DASHES[1:], columns, strict=False):
            if table[column].notna().any():
                axes.plot(table[x], table[column], color="0.3", ls=dash, label=PREDICTIONS[column])

    return draw


def _legend(axes: Axes) -> None:
    labelled = axes.get_legend_handles_labels()
    add_legend(axes, *labelled, loc="upper center", bbox_to_anchor=(0.5, -0.2))
