"""The exact solver and the maximum likelihood estimate, against enumeration."""

from functools import cache
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import entr

import matchability as mt
from matchability.channel import BlockRates
from matchability.channel.likelihood import log_likelihood, profile_log_likelihood
from matchability.matching.exact import exact_match
from matchability.matching.mle import maximum_likelihood
from matchability.models import gnp

SEEDS = st.integers(0, 9999)


@cache
def every_mapping(n):
    return np.array(list(permutations(range(n))))


def differing(a, b):
    """Return, for each mapping and pair, whether the graphs disagree."""
    i, j = np.triu_indices(a.n, 1)
    images = every_mapping(a.n)
    return b.adjacency.toarray()[images[:, i], images[:, j]] != a.adjacency.toarray()[i, j]


def best(scores, n):
    return every_mapping(n)[np.isclose(scores, np.max(scores), rtol=0, atol=1e-9)].tolist()


def random_pair(n, rng):
    a = gnp(n, rng.random(), rng)
    return a, mt.corrupt(a, rng.random(), seed=rng)[0]


@pytest.mark.parametrize("n", range(1, 9))
def test_the_solver_finds_every_optimum(n):
    rng = np.random.default_rng(n)
    for trial in range(24):
        a, b = random_pair(n, rng)
        costs = [np.ones((n, n)), rng.random((n, n)), rng.integers(2, size=(n, n))][trial % 3]
        costs = (costs + costs.T) / 2
        totals = differing(a, b) @ costs[np.triu_indices(n, 1)]
        optima = exact_match(a, b, costs if trial % 3 else None)
        assert optima.mappings.tolist() == best(-totals, n)
        assert optima.cost == pytest.approx(totals.min())
        assert optima.complete


@given(SEEDS, st.integers(1, 5))
def test_a_list_cut_short_still_holds_optima_and_says_so(seed, most):
    a, b = random_pair(6, np.random.default_rng(seed))
    expected, optima = best(-differing(a, b).sum(axis=1), 6), exact_match(a, b, max_optima=most)
    assert all(mapping in expected for mapping in optima.mappings.tolist())
    assert len(optima.mappings) == min(most, len(expected))
    assert optima.complete == (len(expected) <= most)


def test_twenty_vertices_are_solved():
    a = gnp(20, 0.5, seed=1)
    b, truth = mt.corrupt(a, 0.05, seed=1)
    assert exact_match(a, b).mappings.tolist() == [truth.tolist()]


@pytest.mark.parametrize("seed", range(2))
def test_the_likelihood_is_largest_where_the_disagreements_are_fewest(seed):
    a, b = gnp(5, 0.5, seed), gnp(5, 0.5, seed + 10)
    counts, mappings = differing(a, b).sum(axis=1), every_mapping(5)
    assert counts.min() < counts.max()
    for p, sign in [(0.2, -1), (0.5, 0), (0.8, 1)]:
        likelihoods = [log_likelihood(a, b, mapping, p) for mapping in mappings]
        assert best(likelihoods, 5) == best(sign * counts, 5)
        assert maximum_likelihood(a, b, p).optima.mappings.tolist() == best(likelihoods, 5)
    profiles = [profile_log_likelihood(a, b, mapping, "heterogeneous") for mapping in mappings]
    assert best(profiles, 5) == best(-counts, 5)


@given(SEEDS, st.sampled_from(["numbers", "pairs"]))
def test_known_unequal_rates_give_a_weighted_objective(seed, form):
    rng = np.random.default_rng(seed)
    a, b = random_pair(6, rng)
    lost, added = rng.random(2) if form == "numbers" else rng.random((2, 6, 6))
    lost, added = np.minimum(lost, lost.T), np.maximum(added, added.T)
    rates = np.where(a.adjacency.toarray(), lost, added)[np.triu_indices(6, 1)]
    likelihoods = np.log(np.where(differing(a, b), rates, 1 - rates)).sum(axis=1)
    estimate = maximum_likelihood(a, b, lost=lost, added=added, seed=1)
    assert estimate.optima.mappings.tolist() == best(likelihoods, 6)
    assert estimate.log_likelihood == pytest.approx(likelihoods.max())


def test_reliable_pairs_outweigh_the_count_of_disagreements():
    a = gnp(7, 0.5, seed=1)
    rates = BlockRates([0, 0, 0, 0, 1, 1, 1], [[0, 0.45], [0.45, 1]])
    b, _ = mt.corrupt(a, rates, seed=2)
    pair_rates = rates.matrix()[np.triu_indices(7, 1)]
    chances = np.where(differing(a, b), pair_rates, 1 - pair_rates).prod(axis=1)
    found = maximum_likelihood(a, b, rates).optima.mappings.tolist()
    assert found == best(chances / chances.max(), 7)
    assert found != exact_match(a, b).mappings.tolist()


@given(SEEDS)
def test_an_unknown_p_maximises_the_profile_on_both_sides_of_a_half(seed):
    a, b = random_pair(6, np.random.default_rng(seed))
    share = differing(a, b).mean(axis=1)
    profiles = -15 * (entr(share) + entr(1 - share))
    estimate = maximum_likelihood(a, b, seed=1)
    assert estimate.optima.mappings.tolist() == best(profiles, 6)
    assert estimate.log_likelihood == pytest.approx(profiles.max())


@pytest.mark.parametrize(
    ("p", "known"),
    [
        (0.03, False),
        (0.97, False),
        (0.97, True),
        (BlockRates(np.arange(60) % 2, [[0.98, 0.02], [0.02, 0.3]]), True),
    ],
)
def test_the_heuristic_recovers_a_larger_graph(p, known):
    a = gnp(60, 0.3, seed=1)
    b, truth = mt.corrupt(a, p, seed=1)
    estimate = maximum_likelihood(a, b, p if known else None, seed=1)
    assert estimate.optima is None
    assert np.array_equal(estimate.mapping, truth)
    assert known or estimate.p == pytest.approx(p, abs=0.015)


def test_limits_and_bad_input_are_named():
    with pytest.raises(mt.InputError, match="limited to 40 vertices"):
        exact_match(np.zeros((41, 41)), np.zeros((41, 41)))
    with pytest.raises(mt.InputError, match="differ too much"):
        exact_match(gnp(20, 0.5, seed=1), gnp(20, 0.5, seed=2), max_nodes=1000)
    with pytest.raises(mt.InputError, match="one size"):
        maximum_likelihood(np.zeros((2, 2)), np.zeros((3, 3)))
    with pytest.raises(mt.InputError, match="not negative"):
        exact_match(np.zeros((2, 2)), np.zeros((2, 2)), -np.ones((2, 2)))
    with pytest.raises(mt.InputError, match="must be a permutation"):
        log_likelihood(np.zeros((2, 2)), np.zeros((2, 2)), [0, 0], 0.1)


@pytest.mark.parametrize("p", [0.1, None])
def test_a_cut_short_list_of_optima_does_not_favour_the_labels(p):
    star = mt.Graph.from_edges(10, [(0, leaf) for leaf in range(1, 10)])
    estimates = [maximum_likelihood(star, star, p, seed=seed) for seed in range(5)]
    assert not any(estimate.optima.complete for estimate in estimates)
    assert all(estimate.mapping[0] == 0 for estimate in estimates)
    assert len({estimate.mapping[1] for estimate in estimates}) > 2
