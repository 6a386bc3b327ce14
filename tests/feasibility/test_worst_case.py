"""Exact means, look-alikes and worst shuffles, against brute force."""

from itertools import permutations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import matchability as mt
from matchability.feasibility import worst_case
from matchability.feasibility.exact_means import expected_disagreements
from matchability.feasibility.worst_case import (
    disjoint_swaps,
    look_alikes,
    mean_look_alike_distance,
    worst_shuffles,
    worst_swap,
)
from matchability.io.networks import read_paper_network
from matchability.models import gnp, ring_lattice


def changed(a, images):
    return (a[images[..., :, None], images[..., None, :]] != a).sum(axis=(-1, -2)) // 2


def all_distances(a):
    a = a.astype(float)
    distances = a @ (1 - a) + (1 - a) @ a - 2 * a
    np.fill_diagonal(distances, np.inf)
    return distances


def assert_attained(a, table):
    for row in table.itertuples():
        assert sorted(row.shuffle) == list(range(len(a)))
        assert (row.shuffle != np.arange(len(a))).sum() == row.k
        assert changed(a, row.shuffle) == row.minimum


def assert_nearest(a):
    table, distances = look_alikes(a), all_distances(a)
    assert np.array_equal(table["distance"], distances.min(axis=1))
    assert np.array_equal(table["distance"], distances[np.arange(len(a)), table["look_alike"]])


@pytest.mark.parametrize("n", range(2, 9))
def test_means_and_minima_agree_with_brute_force(n, monkeypatch):
    """Every graph of up to 6 vertices, and random ones of 7 and 8."""
    graphs = [graph for graph in nx.graph_atlas_g() if len(graph) == n]
    if n > 6:
        graphs = [nx.gnp_random_graph(n, 0.2 + seed / 10, seed=seed) for seed in range(7)]
    images, ks = np.array(list(permutations(range(n)))), range(2, n + 1)
    moved = (images != np.arange(n)).sum(axis=1)
    for graph in graphs:
        a = nx.to_numpy_array(graph, dtype=bool)
        counts = changed(a, images)
        minima = [counts[moved == k].min() for k in ks]
        means = [counts[moved == k].mean() for k in ks]
        assert expected_disagreements(a, ks) == pytest.approx(means)
        assert_nearest(a)
        table = worst_shuffles(a, ks)
        assert table["minimum"].tolist() == minima
        assert set(table["kind"]) == {"exact"}
        assert_attained(a, table)
        with monkeypatch.context() as patch:
            patch.setattr(worst_case, "MAX_ENUMERATED", 0)
            searched = worst_shuffles(a, ks, moves=500, seed=1)
        assert_attained(a, searched)
        assert (searched["lower"] <= minima).all()
        assert searched["kind"][0] == "exact"


def test_the_mean_agrees_with_sampling_for_large_k():
    a = mt.as_graph(nx.barabasi_albert_graph(300, 3, seed=1))
    sampled = mt.shuffle_statistics(a, [2, 25, 300], samples=2000, seed=1)
    errors = expected_disagreements(a, sampled["k"]) - sampled["mean"]
    assert (errors.abs() < 4 * sampled["sd"] / np.sqrt(2000)).all()


@given(st.integers(0, 5), st.floats(0, 0.02), st.integers(0, 999))
def test_look_alikes_are_exact_around_hubs(hubs, density, seed):
    rng = np.random.default_rng(seed)
    a = rng.random((250, 250)) < density
    a[:hubs] |= rng.random((hubs, 250)) < rng.uniform(0.2, 1, (hubs, 1))
    a = np.triu(a, 1)
    assert_nearest(a | a.T)


@pytest.mark.parametrize("density", [0.1, 0.5, 0.9])
def test_the_search_beats_sampling_and_its_shuffles_attain_their_minima(density):
    a = gnp(60, density, seed=1).adjacency.toarray()
    ks = [2, 3, 9, 30, 60]
    table = worst_shuffles(a, ks, moves=20_000, seed=1)
    assert_attained(a, table)
    assert (table["minimum"] <= mt.shuffle_statistics(a, ks, seed=1)["minimum"]).all()
    least, (u, v) = worst_swap(a)
    assert least == table["minimum"][0] == 2 * all_distances(a).min() == 2 * all_distances(a)[u, v]
    assert table["kind"].tolist()[::4] == ["exact", "upper bound"]
    swaps = disjoint_swaps(a)
    assert sorted([*swaps["u"], *swaps["v"]]) == list(range(60))
    assert np.array_equal(swaps["disagreements"], 2 * all_distances(a)[swaps["u"], swaps["v"]])


def test_a_stretch_of_a_lattice_shifts_at_a_cost_that_does_not_grow():
    ring = ring_lattice(400, 3).subgraph(np.random.default_rng(1).permutation(400))
    minima = worst_shuffles(ring, [50, 300], moves=1000, seed=1)["minimum"]
    assert minima.max() <= 30


@pytest.mark.parametrize("leaves", [0, 25_000, 49_999])
def test_leaves_and_isolated_vertices_shuffle_freely(leaves):
    star = mt.Graph.from_edges(50_000, [(0, leaf + 1) for leaf in range(leaves)])
    table = worst_shuffles(star, [2, 3, 25_001, 49_999], seed=1)
    assert table["minimum"].tolist() == [0, 0, 0, 0]
    assert set(table["kind"]) == {"exact"}


def test_the_worst_swap_of_the_political_blogs(public_data):
    blogs = read_paper_network("polblogs", next((public_data / "paper").glob("polblogs*")))
    assert_nearest(blogs.adjacency.toarray())


@pytest.mark.parametrize("function", [expected_disagreements, worst_shuffles])
@pytest.mark.parametrize(
    ("graph", "ks", "message"),
    [
        (np.zeros((3, 3)), [1], "from 2 to the 3 vertices"),
        (np.zeros((3, 3)), [2.5], "whole number"),
        (np.zeros((3, 3)), [], "whole number"),
        (np.zeros((1, 1)), [2], "at least 2 vertices"),
        ([[0, 1], [0, 0]], [2], "has direction"),
        ([[0, 2], [2, 0]], [2], "has weights"),
        (np.eye(2), [2], "has loops"),
    ],
)
def test_bad_input_is_named(function, graph, ks, message):
    with pytest.raises(mt.InputError, match=message):
        function(graph, ks)


def test_a_sample_gives_the_mean_look_alike_distance():
    graph = mt.models.preferential_attachment(20_000, 3, seed=1)
    exact = look_alikes(graph)["distance"].mean()
    assert mean_look_alike_distance(graph) == pytest.approx(exact, rel=0.05)
