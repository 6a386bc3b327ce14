from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import matchability as mt
from matchability import graphons
from matchability.graphons import EXAMPLES, StepGraphon
from matchability.graphons.estimation.held_out import hide_pairs


@pytest.mark.parametrize(
    ("name", "ratio"), [("product", 1.15), ("blocks", 0.1), ("difference", 0.6), ("waves", 1)]
)
def test_the_default_rivals_the_best_truncated_spectrum(name, ratio):
    n, x = 300, np.random.default_rng(1).random(300)
    graph = graphons.sample(EXAMPLES[name], n, positions=x, seed=1)
    truth, pairs = EXAMPLES[name](x[:, None], x), np.triu_indices(n, 1)
    left, values, right = np.linalg.svd(graph.adjacency.toarray())
    rivals = [((left[:, :k] * values[:k]) @ right[:k]).clip(0, 1) for k in range(1, 10)]
    fitted = graphons.estimate(graph)
    ours, *theirs = (
        np.mean((p - truth)[pairs] ** 2) for p in [fitted.edge_probabilities(), *rivals]
    )
    assert ours < ratio * min(theirs)
    some = np.column_stack(pairs)[::97]
    dense = fitted.edge_probabilities()[tuple(some.T)]
    assert fitted.pair_probabilities(some) == pytest.approx(dense, abs=1e-5)


def test_least_squares_is_exact_on_a_small_graph():
    a = nx.to_numpy_array(nx.gnp_random_graph(9, 0.4, seed=1))

    def error(labels):
        members = np.eye(2)[labels]
        projection = members @ np.linalg.pinv(members)
        return np.linalg.norm(a - projection @ a @ projection)

    least = min(error(np.isin(range(9), half).astype(int)) for half in combinations(range(9), 4))
    fitted = graphons.estimate(a, "least-squares", 2)
    expanded = fitted.graphon.values[fitted.labels][:, fitted.labels]
    assert np.linalg.norm(a - expanded) == pytest.approx(least)


def test_least_squares_finds_the_number_of_equal_blocks():
    truth = StepGraphon(0.1 + 0.4 * np.eye(3))
    x = np.random.default_rng(1).permutation(np.linspace(0, 1, 240))
    fitted = graphons.estimate(graphons.sample(truth, 240, positions=x, seed=1), "least-squares")
    assert np.bincount(fitted.labels).tolist() == [80, 80, 80]
    assert graphons.l2_distance(fitted.graphon, truth).upper < 0.015


def test_a_sparse_graph_with_unequal_blocks():
    truth, n = StepGraphon([[4, 0.3], [0.3, 1]], [0.3, 0.7]), 4000
    x = np.random.default_rng(1).permutation(np.linspace(0, 1, n))
    fitted = graphons.estimate(graphons.sample(truth, n, 25 / n, positions=x, seed=1), blocks=2)
    assert np.mean(fitted.labels == truth.block_of(x)) > 0.99
    assert n / 25 * fitted.graphon.values == pytest.approx(truth.values, rel=0.06)


def test_no_structure_is_invented_in_a_uniform_graph():
    fitted = graphons.estimate(graphons.sample(graphons.constant(0.1), 300, seed=1))
    assert fitted.edge_probabilities()[np.triu_indices(300, 1)].std() < 0.005


def test_hidden_pairs_stand_for_their_share_of_the_graph():
    graph = graphons.sample(graphons.constant(0.3), 200, seed=1)
    rest, hidden = hide_pairs(graph, 0.1, np.random.default_rng(1))
    assert (graph.adjacency[tuple(hidden.pairs.T)] == hidden.is_edge).all()
    assert not rest.adjacency[tuple(hidden.pairs.T)].any()
    assert hidden.weights.sum() == pytest.approx(0.1 * 200 * 199 / 2, rel=0.05)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", ["stacked", "least-squares"])
@pytest.mark.parametrize(
    "graph",
    [
        nx.empty_graph(1),
        nx.empty_graph(9),
        nx.path_graph(2),
        nx.complete_graph(9),
        nx.star_graph(8),
    ],
    ids=["one vertex", "no edges", "one edge", "complete", "star"],
)
def test_degenerate_graphs(graph, method):
    fitted = graphons.estimate(graph, method)
    probabilities = fitted.edge_probabilities()
    assert ((probabilities >= 0) & (probabilities <= 1)).all()
    assert fitted.graphon.mean == pytest.approx(2 * graph.size() / len(graph) ** 2)


def test_bad_input():
    for arguments, message in [(("spline",), "no method"), (("stacked", 4), "from 1 to 3")]:
        with pytest.raises(mt.InputError, match=message):
            graphons.estimate(nx.path_graph(3), *arguments)
