import io

import pandas as pd
import pytest
from matplotlib.text import Text

from matchability.paper.plots.accuracy import figure4, figure5
from matchability.paper.plots.feasibility import figure1, figure2, figure3
from matchability.report.style import series_style

NAMES = ["$x$", r"$\nonsense{$", "_private"]


def points(x, **constants):
    rows = [
        {"network": name, "setting": name, x: value, "accuracy": value + i, "p_bound": value + i}
        for i, name in enumerate(NAMES)
        for value in (0.5, 0.25)
    ]
    return pd.DataFrame(rows).assign(**constants)


@pytest.mark.parametrize(
    ("plot", "frame", "panels"),
    [
        (figure1, points("fraction", panel="$x$", normalised_mean=1), 2),
        (figure2, points("fraction", panel=5, normalised_mean=1), 2),
        (figure3, points("fraction", normalised_mean=1), 2),
        (figure4, points("p", accuracy_se=float("nan"), ceiling=0.7), 2),
        (figure5, points("c", p=0.1), 3),
    ],
)
def test_figures_draw_the_data_and_keep_names_as_text(plot, frame, panels):
    figure = plot(frame)
    figure.savefig(io.BytesIO(), format="png", dpi=30)
    assert len(figure.axes) == panels
    curves = [line.get_xydata().tolist() for axes in figure.axes for line in axes.lines]
    assert all([[0.25, 0.25 + i], [0.5, 0.5 + i]] in curves for i in range(len(NAMES)))
    assert set(NAMES) <= {t.get_text() for t in figure.findobj(Text) if not t.get_parse_math()}


def test_figure4_has_a_place_for_no_noise():
    frame = pd.DataFrame({"network": "a", "p": [0, 0.1], "accuracy": 1, "accuracy_se": 0})
    assert figure4(frame).axes[0].get_xlim()[0] <= 0


def test_series_differ_without_colour():
    assert (
        len({(style["marker"], style["linestyle"]) for style in map(series_style, range(40))}) == 40
    )


@pytest.mark.parametrize("fractions", [(0.02, 0.8), (0.2, 0.8), (0.6, 0.7), (0.004, 0.8)])
def test_the_ticks_of_k_over_n_can_be_read(fractions):
    points = {"setting": "a", "fraction": fractions, "p_bound": 0.1, "normalised_mean": 1.0}
    figure = figure1(pd.concat(pd.DataFrame({"panel": panel, **points}) for panel in "AB"))
    figure.draw_without_rendering()
    for axes in figure.axes[2:]:
        low, high = axes.get_xlim()
        boxes = [
            label.get_window_extent()
            for label in axes.get_xticklabels(which="both")
            if label.get_text() and low <= label.get_position()[0] <= high
        ]
        assert len(boxes) >= 2
        assert all(box.count_overlaps(boxes) == 1 for box in boxes)
