"""The sampler against the model's formula, written out densely, and against enumeration."""

from itertools import permutations
from math import comb, factorial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import matchability as mt
from matchability.matching.model.fitting import Model
from matchability.matching.model.problem import comparable_layers, pose
from matchability.matching.search.sampler import state_of, sweep


def fitted(sizes, directed, hinted, seed, density=0.35):
    """Return a model of two random graphs, with every term at a value that is not 0."""
    rng, graphs = np.random.default_rng(seed), []
    for n in sizes:
        cells = (rng.random((n, n)) < density) * (1 + rng.random((n, n)) * hinted)
        cells = cells * (1 - np.eye(n)) if directed else np.triu(cells, 1) + np.triu(cells, 1).T
        graphs.append(mt.Graph.from_matrix(cells, directed=directed))
    tables = [pd.DataFrame({"x": rng.choice([1, 2, 4, np.nan], n)}) for n in sizes]
    hints = {"similarity": rng.random(sizes), "attributes": tables} if hinted else {}
    model = Model(pose(comparable_layers(*graphs)[0], **hints), rng)
    fit = model.fit(np.arange(sizes[0]), hopeful=True)
    fit.terms.slopes[:] = 1.5 * (fit.a.ranks.size > 0 and fit.b.ranks.size > 0)
    return model, fit


def log_probability(model, fit):
    """Return the formula of docs/matching.md as a function of a partial matching."""
    (n_a, n_b), terms, dense = model.problem.shape, fit.terms, []
    for side, n in (fit.a, n_a), (fit.b, n_b):
        cells = np.repeat(np.arange(n), np.diff(side.indptr)), side.indices
        classes, ranks = np.zeros((n, n), int), np.zeros((n, n))
        classes[cells], ranks[cells] = side.classes[0], side.ranks[0] if side.ranks.size else 0
        dense.append((classes, ranks))
    rows, columns = np.indices((n_a, n_b)).reshape(2, -1)
    x, y = fit.a.degrees[rows], fit.b.degrees[columns]
    degrees = terms.degree_form[:6] @ [x**0, x, y, x * x, y * y, x * y]
    own = degrees.clip(terms.degree_form[6]) + model.hints.worths(terms, rows, columns).sum(axis=1)

    def of(mapping):
        i = np.flatnonzero(np.array(mapping) >= 0)
        j, k = np.array(mapping)[i], len(i)
        (e, r), (f, s) = ([m[np.ix_(v, v)] for m in d] for d, v in zip(dense, (i, j), strict=True))
        conserved = fit.a.conserved[e] + fit.b.conserved[f] - terms.slopes[0] * abs(r - s)
        edges = (conserved * (e * f > 0) + fit.a.exposed[e] + fit.b.exposed[f]).sum()
        matchings = comb(n_a, k) * comb(n_b, k) * factorial(k)
        return edges / (3 - len(terms.slopes)) + own[i * n_b + j].sum() - np.log(float(matchings))

    return of


@pytest.mark.parametrize(
    ("sizes", "directed", "hinted"),
    [((4, 5), False, False), ((5, 5), True, True), ((3, 7), False, True), ((6, 6), True, False)],
)
def test_the_samplers_probabilities_are_those_of_enumeration(sizes, directed, hinted):
    model, fit = fitted(sizes, directed, hinted, seed=sum(sizes))
    matchings = np.array(list(set(permutations([*range(sizes[1]), *[-1] * sizes[0]], sizes[0]))))
    weights = np.exp(list(map(log_probability(model, fit), matchings)))
    exact, seen = np.zeros((2, sizes[0], sizes[1] + 1))
    np.add.at(exact, (np.arange(sizes[0]), matchings), weights[:, np.newaxis] / weights.sum())
    state, everyone = (
        state_of(fit.a, fit.b, fit.terms, np.full(sizes[0], -1), 99),
        np.arange(sizes[0]),
    )
    for _ in range(20_000):
        sweep(fit.a, fit.b, fit.terms, state, everyone, False)
        seen[everyone, state.a.partners] += 1 / 20_000
    np.testing.assert_allclose(seen, exact, atol=0.025)


@given(st.booleans(), st.booleans(), st.integers(0, 999))
def test_greedy_sweeps_end_where_no_exchange_gains(directed, hinted, seed):
    model, fit = fitted((6, 8), directed, hinted, seed)
    state, score = state_of(fit.a, fit.b, fit.terms, np.full(6, -1)), log_probability(model, fit)
    for _ in range(15):
        state.slack[:] = 0
        sweep(fit.a, fit.b, fit.terms, state, np.arange(6), True)
    end = state.a.partners.astype(int)
    assert fit.worths(end, state).sum() + fit.log_prior(6) == pytest.approx(score(end), abs=1e-3)
    for i, j in np.ndindex(6, 8):
        moved = np.where(end == j, end[i], end)
        moved[i] = j
        assert score(moved) <= score(end) + 1e-2


def test_the_leaves_of_giant_hubs_are_credited_with_their_edges():
    a = mt.Graph.from_edges(6002, [(leaf % 2, leaf) for leaf in range(2, 6002)])
    fit = Model(pose([(a, a)]), np.random.default_rng(1)).fit(np.arange(a.n))
    mixed = np.append([0, 1], 2 + np.random.default_rng(2).permutation(6000))
    state = state_of(fit.a, fit.b, fit.terms, mixed)
    for _ in range(10):
        state.slack[:] = 0
        sweep(fit.a, fit.b, fit.terms, state, np.arange(2, a.n), True)
    assert np.mean(state.a.partners % 2 == np.arange(a.n) % 2) > 0.99
