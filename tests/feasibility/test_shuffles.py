from collections import Counter
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

import matchability as mt
from matchability.feasibility.bounds import noise_bound, tolerated_noise_table
from matchability.feasibility.shuffle_kernels import _draw_shuffle, sample_disagreements
from matchability.feasibility.shuffles import shuffle_sizes
from matchability.models import gnp


def shuffles(n, k, count, seed):
    rng = np.random.default_rng(seed)
    order, image = np.arange(n, dtype=np.uint32), np.arange(n, dtype=np.uint32)
    for _ in range(count):
        _draw_shuffle(order, image, k, rng)
        yield image.copy()


@pytest.mark.parametrize(("n", "k"), [(4, 2), (5, 3), (5, 4), (6, 6)])
def test_shuffles_are_uniform_among_permutations_that_move_k(n, k):
    possible = {s for s in permutations(range(n)) if np.count_nonzero(s - np.arange(n)) == k}
    counts = Counter(tuple(s.tolist()) for s in shuffles(n, k, 40 * len(possible), seed=1))
    assert set(counts) == possible
    assert chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
@given(
    n=st.sampled_from([2, 9, 63, 64, 65, 130]),
    density=st.sampled_from([0, 0.03, 0.5, 1]),
    moved=st.floats(0, 1),
    seed=st.integers(0, 99),
)
def test_counts_equal_the_dense_formula(directed, weighted, n, density, moved, seed):
    rng = np.random.default_rng(seed)
    a = (rng.random((n, n)) < density) * (rng.normal(size=(n, n)) if weighted else 1.0)
    a = a if directed else np.triu(a) + np.triu(a, 1).T
    k = 2 + round(moved * (n - 2))
    expected = [np.abs(a - a[s][:, s]).sum() / (2 - directed) for s in shuffles(n, k, 3, seed)]
    counts = sample_disagreements(mt.Graph.from_matrix(a, directed=directed), k, 3, seed)
    np.testing.assert_allclose(counts, expected, atol=1e-9)


def test_statistics_of_a_star_match_their_closed_form():
    # A swap moves the hub with probability 2 / n, and then changes 2 (n − 2) pairs.
    star = mt.Graph.from_edges(10, [(0, leaf) for leaf in range(1, 10)])
    row = mt.shuffle_statistics(star, ks=[2], samples=20_000, seed=1).iloc[0]
    assert row["mean"] == pytest.approx(3.2, rel=0.05)
    assert row["sd"] == pytest.approx(6.4, rel=0.05)
    assert row["normalised_mean"] == pytest.approx(3.2 / (2 * np.log(10)), rel=0.05)
    assert (row["minimum"], row["p_bound"], row["fraction"]) == (0, 0, 0.2)


def test_draws_depend_on_the_seed_and_not_on_the_other_ks():
    graph = gnp(60, 0.2, seed=1)
    alone = mt.shuffle_statistics(graph, [9], 50, seed=3).iloc[0]
    assert alone.equals(mt.shuffle_statistics(graph, [30, 9], 50, seed=3).iloc[1])
    assert not alone.equals(mt.shuffle_statistics(graph, [9], 50, seed=4).iloc[0])


@pytest.mark.parametrize(
    ("ks", "samples"), [([1], 9), ([6], 9), ([2.5], 9), ([], 9), (2, 9), ([2], 0), ([2], 1.5)]
)
def test_bad_sizes_are_refused(ks, samples):
    with pytest.raises(mt.InputError, match="must be"):
        mt.shuffle_statistics(gnp(5, 0.5, seed=1), ks, samples)


def test_sizes_can_all_be_shuffled():
    for n in range(2, 130):
        sizes = shuffle_sizes(n)
        assert sizes[0] == 2
        assert n / 2 < sizes[-1] <= n


@given(x=st.floats(5, 1e6), k=st.integers(2, 20))
def test_the_bound_solves_the_condition_of_theorem_4(x, k):
    p = noise_bound(x, k, n=500)
    assert 0 < p < 0.5
    assert 6 * k * np.log(500) / -np.log(4 * p * (1 - p)) == pytest.approx(x)


def test_tolerated_noise_by_network():
    frame = pd.DataFrame({"network": list("bbba"), "k": [2, 4, 8, 2], "p_bound": [1, 3, 2, 4]})
    expected = {"network": ["b", "a"], "p_all": [1, 4], "k0": 4, "p_from_k0": [2, np.nan]}
    pd.testing.assert_frame_equal(tolerated_noise_table(frame, k0=4), pd.DataFrame(expected))
