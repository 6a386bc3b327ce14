"""The experiments on the theory, and their workflow target."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from workflow_runs import QUICK, snakemake

import matchability as mt
from matchability.core.overlap import disagreements
from matchability.core.seeding import derive_seed
from matchability.models import gnp
from matchability.paper.experiments.theory_runs import EXPERIMENTS, theory_replicate, theory_table
from matchability.paper.experiments.theory_scoring import Trials, swap_margin
from matchability.paper.plots.theory import FIGURES


def test_the_swap_margin_is_that_of_trying_every_swap():
    a = gnp(15, 0.4, seed=1)
    b, truth = mt.corrupt(a, 0.1, seed=1)
    counts = []
    for pair in combinations(range(15), 2):
        swapped = truth.copy()
        swapped[[*pair]] = truth[[*pair[::-1]]]
        counts.append(disagreements(a, b, swapped))
    assert swap_margin(a, b, truth) == min(counts) - disagreements(a, b, truth)


def test_the_start_at_the_truth_recovers_whenever_the_exact_estimate_does():
    trials = Trials(20, 10, False, rng := np.random.default_rng(1))
    outcomes = set()
    for _ in range(40):
        a = gnp(10, 0.5, rng)
        pair = a, *mt.corrupt(a, 0.04, seed=rng)
        outcomes.add((trials.exact(*pair)["recovered"], trials.from_truth(*pair)["recovered"]))
    assert outcomes - {(0, 1)} == {(0, 0), (1, 1)}


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_each_experiment_has_a_table_and_a_figure(name):
    trials = theory_replicate(name, 20, 6, blind=name == "newman_watts", seed=1)
    table = theory_table(trials)
    assert table["trials"].sum() == len(trials)
    assert table["recovered"] @ table["trials"] == pytest.approx(trials["recovered"].sum())
    assert all(axes.lines for axes in FIGURES[name](table).axes[:2])


def test_observed_failures_keep_to_the_proved_bounds():
    trials = pd.concat(theory_replicate("failure_bound", 60, seed=seed) for seed in range(3))
    table = theory_table(trials)
    upper = table[["union", "proof"]].min(axis=1)
    assert (upper < 1).sum() >= 5
    assert (table["failed"] <= upper + 3 * np.sqrt(upper * (1 - upper) / table["trials"])).all()
    assert table["failed"][upper < 1].max() > 0


def test_the_workflow_delivers_what_the_library_computes(tmp_path):
    settings = "theory={experiments: [two_leaves], replicates: 1}"
    snakemake(tmp_path, "theory", "--config", settings, configs=[QUICK])
    seed = derive_seed(1, "theory", "two_leaves", 1)
    expected = theory_table(theory_replicate("two_leaves", 30, 8, seed=seed))
    table = pd.read_csv(tmp_path / "results/tables/theory_two_leaves.csv")
    pd.testing.assert_frame_equal(table, expected, check_dtype=False)
    assert (tmp_path / "results/figures/theory_two_leaves.png").read_bytes().startswith(b"\x89PNG")
