"""Rates by block and by pair, the models drawn with them, and the likelihoods."""

from itertools import product

import networkx as nx
import numpy as np
import pytest
from scipy.stats import binomtest, chi2, chisquare

import matchability as mt
from matchability import models
from matchability.channel import BlockRates
from matchability.channel.likelihood import (
    correlated_log_likelihood,
    estimate_rates,
    log_likelihood,
    profile_log_likelihood,
)
from matchability.channel.rates import rate_range


def dense(graph, order=None):
    assert graph.adjacency.has_canonical_format
    matrix = graph.adjacency.toarray()
    return matrix if order is None else matrix[np.ix_(order, order)]


def symmetric(rng, n, low=0.05, high=0.95):
    upper = np.triu(rng.uniform(low, high, (n, n)))
    return upper + np.triu(upper, 1).T


def assert_rate(events, rate):
    assert binomtest(int(events.sum()), events.size, rate).pvalue > 1e-4


def test_the_uniform_draws_are_those_of_the_published_results():
    b, truth = mt.corrupt(mt.Graph.from_edges(6, [(0, 1), (1, 2), (2, 3), (3, 4)]), 0.3, seed=7)
    assert (b.edges().tolist(), truth.tolist()) == ([[0, 2], [1, 4], [2, 4]], [5, 2, 0, 4, 1, 3])


@pytest.mark.parametrize("directed", [False, True])
def test_each_pair_of_blocks_is_flipped_at_its_rates(directed):
    rng = np.random.default_rng(1)
    a = nx.to_numpy_array(nx.gnp_random_graph(240, 0.4, seed=1, directed=directed))
    lost = BlockRates(rng.integers(2, size=240), [[0.1, 0.6], [0.6, 1]])
    # Block 1 is empty.
    table = np.array([[0.3, 1, 0, 0.02], [1, 1, 1, 1], [0, 1, 1, 0.7], [0.02, 1, 0.7, 0.1]])
    table[0, 3] += 0.2 * directed
    added = BlockRates(rng.choice([0, 2, 3], 240), table)
    flipped = dense(*mt.corrupt(a, lost=lost, added=added, seed=2)) != a
    assert not flipped.diagonal().any()
    pairs = ~np.eye(240, dtype=bool) if directed else np.triu(np.ones((240, 240), bool), 1)
    for kind, rates in [(1, lost.matrix()), (0, added.matrix())]:
        for rate in np.unique(rates):
            assert_rate(flipped[pairs & (a == kind) & (rates == rate)], rate)


def test_outcomes_are_as_frequent_as_their_likelihood_says():
    rng = np.random.default_rng(1)
    a = mt.Graph.from_edges(3, [(0, 1)])
    rates = {"lost": symmetric(rng, 3, 0.2, 0.8), "added": symmetric(rng, 3, 0.2, 0.8)}
    pairs, counts = np.column_stack(np.triu_indices(3, 1)), np.zeros(8)
    for _ in range(800):
        counts[int(dense(*mt.corrupt(a, **rates, seed=rng))[*pairs.T] @ [4, 2, 1])] += 1
    outcomes = [mt.Graph.from_edges(3, pairs[[*kept]]) for kept in product([False, True], repeat=3)]
    chances = np.exp([log_likelihood(a, b, [0, 1, 2], **rates) for b in outcomes])
    assert chances.sum() == pytest.approx(1)
    assert chisquare(counts, 800 * chances).pvalue > 1e-3


def test_bernoulli_graphs_have_each_pair_at_its_probability():
    rng = np.random.default_rng(1)
    rates, upper = symmetric(rng, 20), np.triu_indices(20, 1)
    counts = sum(dense(models.bernoulli(20, rates, rng)) for _ in range(200))
    squares = ((counts - 200 * rates) ** 2 / (200 * rates * (1 - rates)))[upper]
    assert 1e-3 < chi2.sf(squares.sum(), 190) < 1 - 1e-3


def test_a_sparse_block_model_on_a_million_vertices():
    blocks = np.arange(10**6) % 2
    edges = models.block_model(blocks, [[4e-7, 1e-7], [1e-7, 0]], seed=1).edges()
    counts = np.bincount(blocks[edges].sum(axis=1), minlength=3)
    assert counts == pytest.approx([50_000, 25_000, 0], rel=0.03)


def test_correlated_pairs_have_their_margins_and_correlations():
    density = BlockRates(np.arange(300) % 2, [[0.2, 0.5], [0.5, 0.7]])
    correlation = BlockRates(np.arange(300) // 150, [[0.9, 0], [0, 0.4]])
    a, b, truth = models.correlated_bernoulli(300, density, correlation, seed=1)
    a, b, upper = dense(a), dense(b, truth), np.triu(np.ones((300, 300), bool), 1)
    for edge, rho in product([0.2, 0.5, 0.7], [0.9, 0, 0.4]):
        cell = upper & (density.matrix() == edge) & (correlation.matrix() == rho)
        assert_rate(a[cell], edge)
        assert_rate(b[cell], edge)
        assert_rate((a * b)[cell], edge**2 + rho * edge * (1 - edge))


def test_the_correlated_likelihood_is_the_product_over_pairs():
    rng = np.random.default_rng(1)
    edge, rho = symmetric(rng, 12), symmetric(rng, 12)
    a, b, truth = models.correlated_bernoulli(12, edge, rho, rng)
    differ = (1 - rho) * edge * (1 - edge)
    chances = np.choose(
        (dense(a) + dense(b, truth)).astype(int), [1 - edge - differ, differ, edge - differ]
    )
    expected = np.log(chances[np.triu_indices(12, 1)]).sum()
    assert correlated_log_likelihood(a, b, truth, edge, rho) == pytest.approx(expected)


def test_profiles_are_the_likelihood_at_the_best_rates():
    rng = np.random.default_rng(1)
    a = models.gnp(60, 0.3, rng)
    b, truth = mt.corrupt(a, lost=0.2, added=0.05, seed=rng)
    p, lost, added = estimate_rates(a, b, truth)
    assert (lost, added) == pytest.approx((0.2, 0.05), abs=0.04)
    differ = dense(a) != dense(b, truth)
    assert p == differ.sum() / (60 * 59)
    best = {
        "uniform": {"p": p},
        "two rates": {"lost": lost, "added": added},
        "heterogeneous": {"p": differ / 2},
    }
    for model, rates in best.items():
        profile = profile_log_likelihood(a, b, truth, model)
        assert profile == pytest.approx(log_likelihood(a, b, truth, **rates))
        for shift in (-0.01, 0.01):
            other = {name: np.clip(rate + shift, 0, 0.5) for name, rate in rates.items()}
            assert log_likelihood(a, b, truth, **other) < profile
    at_best = correlated_log_likelihood(a, b, truth, (dense(a) + dense(b, truth)) / 2, 0)
    assert profile_log_likelihood(a, b, truth, "correlated") == pytest.approx(at_best)


def test_the_range_of_rates_skips_cells_without_a_pair():
    assert rate_range(3, BlockRates([0, 0, 1], [[0.1, 0.2], [0.2, 0.9]])) == (0.1, 0.2)


@pytest.mark.parametrize(
    ("rate", "message"),
    [
        ("often", "a number, a dense matrix or BlockRates"),
        (np.zeros((2, 2)), "3 × 3 matrix"),
        (np.tri(3), "symmetric"),
        (np.full((3, 3), np.nan), "a probability"),
        (BlockRates([0, 1, 2], np.eye(2)), "a block from 0 to 1 for each of 3"),
        (BlockRates([0, 1], np.eye(2)), "a block from 0 to 1 for each of 3"),
        (BlockRates([0, 0, 0], 0.1), "1 × 1 matrix"),
    ],
)
def test_a_bad_rate_is_named(rate, message):
    with pytest.raises(mt.InputError, match=f"lost .*{message}"):
        mt.corrupt(np.zeros((3, 3)), lost=rate)


def test_newman_watts_keeps_the_lattice_and_adds_shortcuts():
    ring = nx.to_numpy_array(nx.circulant_graph(150, [1, 2, 3]))
    assert np.array_equal(dense(models.ring_lattice(150, 3)), ring)
    drawn = dense(models.newman_watts(150, 3, 0.1, seed=1))
    assert drawn[ring == 1].all()
    assert_rate(drawn[np.triu(ring == 0, 1)], 0.1)


@pytest.mark.parametrize("degree", [2, 3])
def test_regular_graphs_on_six_vertices_are_uniform(degree):
    rng = np.random.default_rng(1)
    drawn = [models.random_regular(6, degree, rng) for _ in range(700)]
    assert all((graph.degrees == degree).all() for graph in drawn)
    counts = np.unique([graph.indices for graph in drawn], axis=0, return_counts=True)[1]
    assert len(counts) == 70  # 60 hexagons and 10 pairs of triangles, or their complements.
    assert chisquare(counts).pvalue > 1e-3
    with pytest.raises(mt.InputError, match="must be even"):
        models.random_regular(5, 3)


def test_the_two_leaves_hang_on_distinct_vertices_of_a_random_graph():
    a = dense(models.two_leaves(80, 0.3, seed=1))
    assert a[-2:].sum(axis=1).tolist() == [1, 1]
    assert a[-2:, :-2].any(axis=0).sum() == 2
    assert_rate(a[np.triu_indices(78, 1)], 0.3)
