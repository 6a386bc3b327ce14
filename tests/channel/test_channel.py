import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, chisquare

import matchability as mt


def unshuffled(a, *arguments, **options):
    b, truth = mt.corrupt(a, *arguments, **options)
    assert b.adjacency.has_canonical_format
    return b.adjacency.toarray()[np.ix_(truth, truth)]


@given(st.integers(1, 25), st.floats(0, 1), st.booleans(), st.integers(0, 999))
def test_no_noise_gives_the_graph_and_full_noise_its_complement(n, density, directed, seed):
    a = nx.gnp_random_graph(n, density, seed=seed, directed=directed)
    assert np.array_equal(unshuffled(a, 0, seed=seed), nx.to_numpy_array(a))
    assert np.array_equal(unshuffled(a, 1, seed=seed), nx.to_numpy_array(nx.complement(a)))


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize(("lost", "added"), [(0.01, 0.01), (0.5, 0.5), (0.9, 0.9), (0.3, 0.002)])
def test_edges_are_lost_and_added_at_their_rates(lost, added, directed):
    a = nx.to_numpy_array(nx.gnp_random_graph(300, 0.3, seed=1, directed=directed))
    b = unshuffled(a, lost=lost, added=added, seed=2)
    assert directed or np.array_equal(b, b.T)
    assert not b.diagonal().any()
    pairs = ~np.eye(300, dtype=bool) if directed else np.triu(np.ones_like(a, dtype=bool), 1)
    for kind, rate in [(1, lost), (0, added)]:
        flipped = b[pairs & (a == kind)] != kind
        assert binomtest(int(flipped.sum()), len(flipped), rate).pvalue > 1e-3


def test_all_outcomes_on_three_vertices_have_their_probability():
    a = mt.Graph.from_edges(3, [(0, 1)])
    rng, counts = np.random.default_rng(0), np.zeros(8)
    for _ in range(1500):
        flips = (unshuffled(a, 0.3, seed=rng) != a.adjacency.toarray())[np.triu_indices(3, 1)]
        counts[flips @ [1, 2, 4]] += 1
    flipped = np.bitwise_count(np.arange(8))
    assert chisquare(counts, 1500 * 0.3**flipped * 0.7 ** (3 - flipped)).pvalue > 1e-3


def test_loops_stay_and_surviving_edges_keep_their_weights():
    a = np.array([[4, 2, 0], [2, 0, 9], [0, 9, 0]])
    assert unshuffled(a, added=1, seed=1).tolist() == [[4, 2, 4], [2, 0, 9], [4, 9, 0]]


def test_a_million_vertices_cost_only_their_edges():
    b, truth = mt.corrupt(mt.Graph.from_edges(10**6, []), 1e-7, seed=1)
    assert b.m == pytest.approx(50_000, rel=0.03)
    assert (truth == np.arange(10**6)).sum() < 10


@pytest.mark.parametrize("p", [-0.1, 1.5, float("nan")])
def test_p_must_be_a_probability(p):
    with pytest.raises(mt.InputError, match="p must be a probability"):
        mt.corrupt(np.eye(2), p)


def test_too_many_edges_are_refused():
    with pytest.raises(mt.InputError, match="limit"):
        mt.corrupt(mt.Graph.from_edges(10**5, []), 0.5)
