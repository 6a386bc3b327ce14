"""The cut norm and the distances, against closed forms and brute force."""

from itertools import permutations, product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.linalg import hadamard

import matchability as mt
from matchability import graphons
from matchability.graphons import EXAMPLES, StepGraphon
from matchability.graphons.distances import cuts
from matchability.graphons.distances import metrics as distances


def brute_force(matrix):
    rows, columns = (np.array(list(product([0, 1], repeat=n))) for n in np.shape(matrix))
    return np.abs(rows @ matrix @ columns.T).max() / np.size(matrix)


def attained(matrix, cut):
    return abs(matrix[cut.rows][:, cut.columns].sum()) / matrix.size


@pytest.mark.parametrize(("matrix", "norm"), [([[1, -1], [-1, 1]], 1 / 4), (hadamard(4), 5 / 16)])
def test_known_cut_norms(matrix, norm):
    cut = graphons.cut_norm(matrix)
    assert cut.lower == cut.upper == brute_force(matrix) == norm


def test_cut_norm_of_the_centred_product():
    norm = (6 * np.sqrt(3) - 9) / 16
    cut = graphons.cut_norm(EXAMPLES["product"].steps(200).values - 1 / 4)
    assert cut.lower == pytest.approx(norm, rel=1e-4)
    assert norm <= cut.upper * 1.0001 < 1.2 * norm
    t = np.linspace(0, 1, 10_001)
    assert np.max((1 - t**2) ** 2 / 4 - (1 - t) ** 2 / 4) == pytest.approx(norm)


@given(
    arrays(np.int64, array_shapes(min_dims=2, max_dims=2, max_side=7), elements=st.integers(-9, 9)),
    st.sampled_from([1e-60, 1, 1e60]),
)
def test_the_bounds_enclose_the_exact_norm(matrix, scale):
    matrix = scale * matrix
    norm, slack = brute_force(matrix), 1e-12 * scale
    exact = graphons.cut_norm(matrix)
    assert exact.exact
    assert exact.lower == pytest.approx(norm, abs=slack)
    for steps in (0, cuts.RELAXATION_STEPS):  # The upper bound needs no convergence.
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(cuts, "EXACT_WORK", 0)
            patch.setattr(cuts, "RELAXATION_STEPS", steps)
            cut = graphons.cut_norm(matrix)
        assert cut.lower - slack <= norm <= cut.upper + slack
        assert attained(matrix, cut) == pytest.approx(cut.lower, abs=slack)


def test_the_bounds_are_close_on_a_random_graph():
    matrix = graphons.sample(graphons.constant(0.5), 200, seed=1).adjacency.toarray() - 0.5
    cut = graphons.cut_norm(matrix)
    assert attained(matrix, cut) == pytest.approx(cut.lower)
    assert cut.lower < cut.upper < 1.15 * cut.lower
    assert not cut.exact


def test_two_blocks_against_their_mean():
    blocks, mean = StepGraphon([[0.9, 0.2], [0.2, 0.9]]), graphons.constant(0.55)
    cut, l2 = graphons.cut_distance(blocks, mean), graphons.l2_distance(mean, blocks)
    assert (cut.exact, l2.exact) == (True, True)
    assert cut.upper == pytest.approx(0.7 / 8) == brute_force(blocks.values - 0.55)
    assert l2.upper == pytest.approx(0.7 / 2) == blocks.values.std()


def test_graphs_of_different_sizes():
    distance = graphons.cut_distance(np.ones((20, 20)), np.zeros((30, 30)))
    assert (distance.lower, distance.upper) == pytest.approx((1, 1))
    graph = nx.to_numpy_array(nx.petersen_graph())
    blown_up = mt.corrupt(np.kron(graph, np.ones((3, 3))), seed=1)[0]
    assert graphons.l2_distance(graph, blown_up).upper == pytest.approx(0, abs=1e-6)


def test_a_relabelled_copy_is_at_distance_zero():
    graph = graphons.sample(graphons.constant(0.2), 60, seed=1)
    distance = graphons.cut_distance(graph, mt.corrupt(graph, seed=1)[0])
    assert (distance.upper, distance.exact) == (0, True)


@given(arrays(float, (2, 2, 2), elements=st.integers(0, 9)), st.integers(1, 9), st.integers(1, 9))
def test_l2_distance_of_two_blocks_is_the_least_over_couplings(values, first, second):
    p, q = first / 10, second / 10
    a, b = (StepGraphon(v + v.T, [s, 1 - s]) for v, s in zip(values, (p, q), strict=True))
    t = np.linspace(max(0, p + q - 1), min(p, q), 2001)
    cells = np.array([t, p - t, q - t, 1 - p - q + t])
    squares = (np.kron(a.values, np.ones((2, 2))) - np.kron(np.ones((2, 2)), b.values)) ** 2
    least = (cells * (squares @ cells)).sum(axis=0).min()
    assert graphons.l2_distance(a, b).upper ** 2 == pytest.approx(least, abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_lower_bounds_lie_below_every_relabelling(seed):
    a, b = (nx.to_numpy_array(nx.gnp_random_graph(5, 0.5, seed=seed + k)) for k in (0, 10))
    differences = [a - b[list(order)][:, list(order)] for order in permutations(range(5))]
    assert graphons.cut_distance(a, b).lower <= min(map(brute_force, differences)) + 1e-12
    least = min(np.sqrt(np.mean(difference**2)) for difference in differences)
    assert graphons.l2_distance(a, b).lower <= least + 1e-12


def test_samples_are_near_their_own_graphon_and_provably_far_from_another():
    waves = EXAMPLES["waves"]
    a, b = graphons.sample(waves, 300, seed=1), graphons.sample(waves, 200, seed=2)
    other = graphons.sample(graphons.constant(0.5), 250, seed=3)
    assert graphons.cut_distance(a, b).upper < graphons.cut_distance(a, EXAMPLES["product"]).lower
    assert graphons.cut_distance(a, b).upper < graphons.cut_distance(a, other).upper


def test_a_function_against_its_steps():
    distance = graphons.l2_distance(EXAMPLES["product"], EXAMPLES["product"].steps(2))
    assert distance.lower < distance.upper == pytest.approx(np.sqrt(31 / 2304))


def test_normalising_removes_the_density():
    blocks = EXAMPLES["blocks"]
    assert graphons.l2_distance(blocks, blocks.scaled(0.01), normalise=True).upper < 1e-12
    with pytest.raises(mt.InputError, match="without edges"):
        graphons.cut_distance(blocks, np.zeros((2, 2)), normalise=True)


@pytest.mark.parametrize("exponent", [0.25, 0.49, 0.5, 0.9])
def test_bounds_hold_for_a_steep_power_law(exponent):
    pair = graphons.power_law(exponent), graphons.constant()
    l2, cut = graphons.l2_distance(*pair), graphons.cut_distance(*pair)
    squared = ((1 - exponent) ** 2 / (1 - 2 * exponent)) ** 2 if exponent < 0.5 else np.inf
    assert l2.upper == pytest.approx(np.sqrt(squared - 1))
    # The best cut joins two intervals that start at 0, or two that end at 1.
    ends = np.geomspace(1e-9, 1, 2000)
    masses = ends ** (1 - exponent)
    gaps = [np.outer(m, m) - np.outer(x, x) for m, x in ((masses, ends), (1 - masses, 1 - ends))]
    assert cut.lower <= np.abs(gaps).max() <= cut.upper < np.inf
    assert cut.certified
    assert not graphons.cut_distance(np.minimum, [[0.5]]).certified


@pytest.mark.parametrize("rank", [1, 60])
def test_the_quick_certificate_is_close_above_the_eigenvalue(monkeypatch, rank):
    left, right = np.random.default_rng(1).standard_normal((2, 60, rank))
    computed = graphons.cut_norm(left @ right.T).upper
    monkeypatch.setattr(cuts, "LANCZOS_ROWS", 0)
    monkeypatch.setattr(cuts, "eigvalsh", None)
    assert computed <= graphons.cut_norm(left @ right.T).upper <= 1.001 * computed


def test_a_single_certificate_goes_to_the_best_alignment(monkeypatch):
    monkeypatch.setattr(distances, "CERTIFY_ALL_BLOCKS", 0)
    graph = mt.models.gnp(40, 0.3, seed=1)
    assert graphons.cut_distance(graph, mt.corrupt(graph, seed=1)[0]).upper == 0
