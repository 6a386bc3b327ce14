"""What the figures share. Series differ in colour, marker and dash, so grey print loses nothing."""

from collections.abc import Iterable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend

# Okabe and Ito's palette for colour-blind readers, without its faint yellow.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#000000", "#E69F00", "#56B4E9")
# The three lengths have no common factor, so no combination repeats within 280 series.
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
DASHES = ("-", (0, (5, 2)), (0, (5, 1.5, 1, 1.5)), (0, (2.5, 1.5)), (0, (7, 1.5, 1, 1.5, 1, 1.5)))

ACCURACY_LIMITS = (-0.03, 1.03)

PAPER_NAMES = {
    "karate": "Karate",
    "celegans": "C. elegans",
    "polblogs": "Political blogs",
    "yeast": "Yeast proteins",
    "arxiv": "arXiv",
}


def series_style(index: int) -> dict[str, Any]:
    """Return the line properties of the series with this number."""
    return {
        "color": COLOURS[index % len(COLOURS)],
        "marker": MARKERS[index % len(MARKERS)],
        "linestyle": DASHES[index % len(DASHES)],
        "linewidth": 1.3,
        "markersize": 4.5,
        "markerfacecolor": "none",  # Series that coincide stay visible.
    }


def network_label(name: object) -> str:
    """Return the display name of one of the paper's networks, and any other name as it is."""
    return PAPER_NAMES.get(str(name), str(name))


def panel_grid(rows: int, columns: int, size: tuple[float, float], **sharing: Any) -> tuple:
    """Return a figure, of a size in inches, and its 2-D array of axes. Needs no display."""
    figure = Figure(figsize=size, layout="constrained")
    grid = figure.subplots(rows, columns, squeeze=False, **sharing)
    for axes in grid.flat:
        axes.grid(color="0.9", linewidth=0.6)
        axes.spines[["top", "right"]].set_visible(False)
    return figure, grid


def add_legend(owner: Axes | Figure, lines: list, labels: Iterable[str], **place: Any) -> Legend:
    """Add a legend that shows its labels as typed: `$x$` is not a formula, `_x` is not hidden."""
    legend = owner.legend(lines, ["x"] * len(lines), frameon=False, handlelength=3.2, **place)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set(text=label, parse_math=False, fontsize=9)
    return legend


def legend_size(labels: list[str]) -> tuple[float, float]:
    """Return the room, in inches, for a legend of one column."""
    return 0.7 + 0.085 * max(map(len, labels), default=0), 0.3 + 0.22 * len(labels)
