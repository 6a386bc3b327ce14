import io

import pandas as pd
import pytest
from matplotlib.text import Text

from matchability.plots.accuracy import figure4, figure5
from matchability.plots.feasibility import figure1, figure2, figure3
from matchability.plots.style import series_style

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
