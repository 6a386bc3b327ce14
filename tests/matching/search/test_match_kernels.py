"""The matcher's kernels, each against plain NumPy or enumeration."""

from itertools import permutations

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st

import matchability as mt
from matchability.matching.model.edge_model import Model
from matchability.matching.model.problem import comparable_layers, pose
from matchability.matching.search.signatures import signatures
from matchability.matching.search.soft import Schedule, _side
from matchability.matching.search.soft_kernels import add_evidence, blend_balanced
from matchability.matching.search.swaps import sweep


def test_evidence_is_the_smaller_of_the_two_bounds():
    rng = np.random.default_rng(0)
    a, b = (rng.random((n, n)) < 0.1 for n in (70, 150))
    sides = [_side(sp.csr_array(x), Schedule()) for x in (a, b)]
    a_hat, b_hat = (np.outer(*side[2:]) * x for side, x in zip(sides, (a, b), strict=True))
    soft = (rng.random((70, 150)) ** 8).astype(np.float32)
    evidence = np.ones_like(soft)
    add_evidence(evidence, soft, np.empty_like(soft), *sides[0], *sides[1], np.float32(0.5))
    bounds = a @ np.log1p(soft @ b_hat.T), np.log1p(a_hat @ soft) @ b.T
    np.testing.assert_allclose(evidence, 1 + np.minimum(*bounds) / 2, rtol=1e-4)


@pytest.mark.parametrize("rows", [30, 50])
def test_blending_converges_to_sinkhorns_scaling(rows):
    evidence = np.random.default_rng(0).normal(0, 4, (rows, 50)).astype(np.float32)
    expected = np.exp(np.pad(evidence, ((0, 50 - rows), (0, 0))) / 2)
    for _ in range(500):
        expected /= expected.sum(axis=0)
        expected /= expected.sum(axis=1, keepdims=True)
    soft, potentials = np.zeros_like(evidence), np.zeros(50, np.float32)
    for _ in range(60):
        blend_balanced(soft, evidence.copy(), np.float32(0.5), potentials)
    np.testing.assert_allclose(soft, expected[:rows], rtol=2e-3)


@given(st.booleans(), st.booleans(), st.integers(0, 999))
def test_greedy_swaps_end_where_no_swap_gains(directed, weighted, seed):
    rng, n = np.random.default_rng(seed), 9
    a, b = (rng.random((2, n, n)) < 0.4) * (rng.random((2, n, n)) if weighted else 1.0)
    graphs = [mt.Graph.from_matrix(x if directed else x + x.T, directed=directed) for x in (a, b)]
    model = Model(pose(comparable_layers(*graphs)[0], None, rng.random((n, n)), None))
    start = rng.permutation(n)
    scores = model.fit(start)
    first, second = (graph.adjacency.toarray() for graph in model.layers[0])
    bonus = model.bonus.toarray()

    def score(mapping):
        image = second[np.ix_(mapping, mapping)]
        edges = (scores.base[0] - scores.slope[0] * abs(first - image))[first * image > 0].sum()
        return edges / (1 if directed else 2) + bonus[np.arange(n), mapping].sum()

    end = sweep(*model.plain_sides, scores, start, np.ones(n, bool), np.full(1, np.inf), 1.0, rng)[
        -1
    ]
    for _ in range(10):
        assert score(end) >= score(start) - 1e-4
        start = end
        end = sweep(
            *model.plain_sides, scores, end, np.ones(n, bool), np.full(1, np.inf), 1.0, rng
        )[-1]
    for i, j in permutations(range(n), 2):
        swapped = end.copy()
        swapped[[i, j]] = end[[j, i]]
        assert score(swapped) <= score(end) + 1e-4


@given(st.integers(0, 7), st.integers(0, 999))
def test_small_quadratic_assignments_are_solved_exactly(n, seed):
    flow, distance = np.random.default_rng(seed).integers(-5, 20, (2, n, n))
    orders = np.array(list(permutations(range(n))), int)
    costs = (flow * distance[orders[:, :, np.newaxis], orders[:, np.newaxis]]).sum(axis=(1, 2))
    result = mt.quadratic_assignment(flow, distance, effort=0.2, seed=seed)
    assert result.cost == costs.min()
    assert result.cost == (flow * distance[np.ix_(result.mapping, result.mapping)]).sum()


@pytest.mark.parametrize(
    ("flow", "cause"),
    [(np.eye(3), "3 x 3"), (np.ones((2, 3)), "square"), (np.full((2, 2), np.nan), "NaN")],
)
def test_bad_cost_matrices_name_the_cause(flow, cause):
    with pytest.raises(mt.InputError, match=cause):
        mt.quadratic_assignment(flow, np.eye(2))


@given(st.integers(200, 300), st.floats(0.02, 0.1), st.integers(0, 999))
def test_signatures_follow_their_vertices_through_a_shuffle(n, density, seed):
    a = mt.models.gnp(n, density, seed=seed)
    b, truth = mt.corrupt(a, seed=seed)
    first, second = signatures(a, b)
    np.testing.assert_allclose(second[truth], first, atol=0.05)


def test_the_score_of_a_large_exact_copy_is_its_entropy():
    a = mt.models.ring_lattice(200_000, 2)
    pairs = a.n * (a.n - 1) / 2
    entropy = a.m * np.log(pairs / a.m) - (pairs - a.m) * np.log1p(-a.m / pairs)
    assert Model(pose([(a, a)], None, None, None)).score(np.arange(a.n)) == pytest.approx(entropy)
