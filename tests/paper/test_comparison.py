"""The comparison's rules, and the paper's numbers that are quick to reproduce."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from matchability import InputError, shuffle_statistics
from matchability.feasibility.summary import network_summary
from matchability.io.networks import read_paper_network
from matchability.models import setting_name, simulate
from matchability.paper import comparison

PUBLISHED = Path(__file__).parents[2] / "resources" / "published"


def published(name):
    return pd.read_csv(PUBLISHED / f"{name}.csv")


@pytest.mark.parametrize(
    ("name", "file", "edges"),
    [
        ("karate", None, 78),
        ("karate", "karate.gml", 78),
        ("celegans", "celegansneural.gml", 2148),
        ("polblogs", "polblogs.gml.zip", 16714),
        ("yeast", "yeast.rda", 11855),
        ("arxiv", "cond-mat.zip", 47594),
    ],
)
def test_table1_is_reproduced(name, file, edges, request):
    path = file and request.getfixturevalue("public_data") / "paper" / file
    row = network_summary(read_paper_network(name, path, as_published=True))
    cells = comparison.compare_table1(
        pd.DataFrame([{"network": name, **row}]), published("table1"), True
    )
    assert cells["verdict"].tolist() == ["agrees"] * 6
    default = read_paper_network(name, path)
    assert (default.m, default.weights) == (edges, None)


@pytest.mark.parametrize("name", ["yeast", "dolphins"])
def test_only_karate_needs_no_file(name):
    with pytest.raises(InputError, match=name):
        read_paper_network(name)


@pytest.mark.parametrize(
    ("value", "verdict"),
    [(0.2449, "differs"), (0.2451, "agrees"), (0.2599, "agrees"), (0.26, "differs")],
)
def test_a_printed_cell_may_be_rounded_or_truncated(value, verdict):
    ours = pd.DataFrame({"network": ["karate"], "clustering": value})
    printed = published("table1").query("statistic == 'clustering'")
    assert comparison.compare_table1(ours, printed, True)["verdict"].item() == verdict


@pytest.mark.parametrize(("rewiring", "verdict"), [(0.05, "agrees"), (0.75, "other settings")])
def test_a_setting_of_figure2_is_reproduced(rewiring, verdict):
    setting = {"model": "watts_strogatz", "neighbours": 5, "rewiring": rewiring}
    graphs = [simulate(n=500, seed=seed, **setting) for seed in range(10)]
    ours = pd.concat(shuffle_statistics(g, [10, 100], seed=i) for i, g in enumerate(graphs))
    ours["setting"] = setting_name(**setting)
    cells = comparison.compare_simulations(ours, published("simulations"), figure=2)
    assert cells["verdict"].tolist() == [verdict] * 4


def test_figure3_is_reproduced_for_karate():
    karate = read_paper_network("karate")
    runs = [shuffle_statistics(karate, [2, 10, 34], 500, seed) for seed in range(100)]

    def verdicts(ours):
        cells = comparison.compare_figure3(
            ours.assign(network="karate"), published("figure3"), True
        )
        return cells["verdict"].tolist()

    assert verdicts(pd.concat(runs)) == ["agrees"] * 6
    assert verdicts(pd.concat(runs).assign(mean=1, p_bound=0.1)) == ["differs"] * 6
    assert verdicts(runs[0]) == ["agrees"] * 3 + ["too few runs"] * 3


@pytest.mark.parametrize(
    ("network", "p", "max_iter", "as_published", "accuracy", "verdict"),
    [
        ("yeast", 10**-1.5, 20, False, 0.69, "agrees"),
        ("yeast", 10**-1.5, 20, False, 0.72, "differs"),
        ("yeast", 0.01, 20, False, 0.83, "agrees"),
        ("yeast", 0.01, 20, False, 0.86, "differs"),
        ("yeast", 0.02, 20, False, 0.7, "other settings"),
        ("arxiv", 0.1, 3, True, 0.62, "agrees"),
        ("arxiv", 0.1, 3, False, 0.62, "other settings"),
        ("arxiv", 0.1, 20, True, 0.62, "other settings"),
        ("mine", 0, 20, True, 1, "other settings"),
    ],
)
def test_figure4_verdicts(network, p, max_iter, as_published, accuracy, verdict):
    ours = pd.DataFrame(
        [{"network": network, "p": p, "max_iter": max_iter, "accuracy": accuracy}] * 5
    )
    cells = comparison.compare_figure4(ours, published("figure4"), as_published)
    assert cells["verdict"].item() == verdict


def test_figure5_sets_karate_aside():
    ours = pd.concat([published("figure5")] * 5)
    cells = comparison.compare_figure5(ours, published("figure5"), as_published=True)
    expected = np.where(cells["subject"] == "karate", "other settings", "agrees")
    assert cells["verdict"].tolist() == expected.tolist()
    assert comparison.count_verdicts(cells).iloc[0].tolist() == ["Figure 5", 72, 0, 18, 0]


def test_the_published_tables_derive_from_the_authors_results(public_data):
    tables = runpy.run_path(PUBLISHED / "derive.py")["summarise"](public_data / "authors-results")
    for name, table in tables.items():
        pd.testing.assert_frame_equal(table, published(name), rtol=1e-5)
