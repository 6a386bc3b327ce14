"""The theorems' ratios and bounds, against enumeration and closed forms."""

from itertools import permutations

import networkx as nx
import numpy as np
import pytest

import matchability as mt
from matchability.channel import BlockRates
from matchability.feasibility import conditions, corollaries
from matchability.feasibility.bounds import noise_bound
from matchability.feasibility.worst_case import worst_shuffles, worst_swap
from matchability.models import gnp, ring_lattice

ASYMMETRIC = mt.Graph.from_edges(6, [(0, 1), (1, 2), (2, 3), (3, 4), (1, 5), (2, 5)])


@pytest.fixture(scope="module")
def outcomes():
    """Each of the 2¹⁵ sets of flips, and whether the estimate then fails on `ASYMMETRIC`."""
    a, (i, j) = ASYMMETRIC.adjacency.toarray().astype(int), np.triu_indices(6, 1)
    images = np.array(list(permutations(range(6))))
    shuffled = (a[images[:, i], images[:, j]] @ 2 ** np.arange(15)).astype(np.uint16)
    flips = np.arange(2**15, dtype=np.uint16)
    rivals = np.bitwise_count((flips ^ shuffled[0])[:, None] ^ shuffled[1:]).min(axis=1)
    return (flips[:, None] >> np.arange(15)) & 1, rivals <= np.bitwise_count(flips)


@pytest.mark.parametrize(
    "p", [1e-7, 1e-6, 0.001, 0.01, 0.3, BlockRates([0, 1] * 3, [[0.01, 0.002], [0.002, 0.005]])]
)
def test_the_exact_failure_probability_lies_between_the_bounds(outcomes, p):
    flips, failed = outcomes
    rates = p.matrix()[np.triu_indices(6, 1)] if isinstance(p, BlockRates) else p
    exact = np.where(flips, rates, 1 - rates).prod(axis=1) @ failed
    bounds = conditions.failure_bounds(ASYMMETRIC, p)
    assert 0 < bounds.lower <= exact <= bounds.union <= bounds.proof
    assert (bounds.proof < 1) == (np.max(rates) <= 1e-6)
    assert (bounds.union < 1) == (np.max(rates) <= 0.01)


@pytest.mark.parametrize("k0", [2, 5])
def test_the_ratio_is_one_at_the_noise_bound(k0):
    worst = worst_shuffles(ASYMMETRIC, range(k0, 7))
    p = noise_bound(worst["minimum"], worst["k"], 6).min()
    condition = conditions.consistency(ASYMMETRIC, p, k0=k0)
    assert (condition.ratio, condition.kind) == (pytest.approx(1), "exact")
    assert conditions.proof_bound(worst["minimum"], worst["k"], 6, p) <= 6**-3
    assert conditions.consistency(ASYMMETRIC, lost=p, added=p / 9, k0=k0) == condition


def test_twins_break_theorem_4_but_not_theorem_11():
    graph = nx.gnp_random_graph(60, 0.5, seed=1)
    graph.add_nodes_from([60, 61])
    assert conditions.consistency(graph, 0.01, seed=1) == conditions.Condition(0, 2, 0, "exact")
    relaxed = conditions.consistency(graph, 0.01, k0=20, seed=1)
    assert (relaxed.ratio > 1, relaxed.kind) == (True, "upper bound")
    assert conditions.failure_bounds(graph, 0.01, seed=1).lower == 1


def test_lattices_meet_the_conditions_for_failure_and_random_graphs_do_not():
    ring, dense = ring_lattice(100, 10), gnp(100, 0.5, seed=1)
    assert conditions.many_swaps(ring, lost=0.3, added=0.4).ratio == pytest.approx(
        4 * 0.2**2 / np.log(100)
    )
    assert conditions.many_swaps(dense, 0.3).disagreements >= worst_swap(dense)[0] > 50
    assert conditions.near_symmetry(ring, seed=1).ratio <= 4
    assert conditions.near_symmetry(dense, seed=1).ratio == worst_swap(dense)[0]


def test_the_corollaries_are_one_on_their_boundaries():
    n, p = 10**6, 0.3
    root = np.sqrt(np.log(n) / n) / 0.2
    assert corollaries.bernoulli_ratio(n, root, p) == pytest.approx(1)
    nearly_full = BlockRates(np.arange(n) % 2, [[0.5, 1 - root], [1 - root, 0.4]])
    assert corollaries.bernoulli_ratio(n, nearly_full, p) == pytest.approx(1)
    assert corollaries.gnm_ratio(n, round(root * n * (n - 1) / 2), p) == pytest.approx(1)
    assert corollaries.newman_watts_ratios(n, 5, root**2, p).failure == pytest.approx(1)
    assert corollaries.newman_watts_ratios(n, 5, root, p)[1:] == pytest.approx((1, 10 / root / n))
    margin = np.sqrt(13 * np.log(n) / 10**4)
    assert corollaries.regular_ratios(n, 10**4, 0.5 - margin) == pytest.approx((1, 1, 10**4))


def test_added_noise_separates_the_leaves_of_a_star():
    star = mt.as_graph(nx.star_graph(399))
    noisy = corollaries.make_matchable(star, 0.05, seed=1)
    flipped = (noisy.adjacency != star.adjacency).nnz / (400 * 399)
    assert flipped == pytest.approx(np.sqrt(np.log(400) / 400) / 0.45, abs=0.005)
    assert noise_bound(worst_swap(noisy)[0], 2, 400) > 0.05


def test_bad_input_is_named():
    with pytest.raises(mt.InputError, match="at most ½"):
        conditions.consistency(ASYMMETRIC, 0.6)
    with pytest.raises(mt.InputError, match="from 2 to the 6 vertices"):
        conditions.consistency(ASYMMETRIC, 0.1, k0=7)
    with pytest.raises(mt.InputError, match="must be from 0 to ½"):
        corollaries.make_matchable(ASYMMETRIC, 0.1)
    with pytest.raises(mt.InputError, match="p must be a number from 0"):
        corollaries.bernoulli_ratio(100, 0.5, 0.6)


@pytest.mark.parametrize("k0", [1, 7, 2.5])
def test_a_bad_k0_is_named(k0):
    with pytest.raises(mt.InputError, match="k0 must be a whole number from 2 to the 6"):
        conditions.consistency(ASYMMETRIC, 0.05, k0=k0)
