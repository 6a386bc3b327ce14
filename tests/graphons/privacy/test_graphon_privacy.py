"""Each step of the proofs in docs/privacy.md.

A release cannot be seeded, so a test of its noise fails by chance less than once in a million.
"""

import gzip
import inspect
from itertools import combinations, product

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from scipy.special import log_softmax, softmax
from scipy.stats import chisquare

import matchability as mt
from matchability import graphons
from matchability.graphons import StepGraphon
from matchability.graphons.privacy import exact_mechanism, private_blocks
from matchability.graphons.privacy import mechanism as privacy
from matchability.io.private_edges import read_private_edges

COMMUNITIES = StepGraphon([[1.6, 0.4], [0.4, 1.6]])


@pytest.mark.parametrize(("n", "blocks"), [(2, 2), (4, 1), (5, 2), (3, 3)])
def test_the_exact_mechanism_on_all_neighbouring_graphs(n, blocks):
    pairs = np.array(list(combinations(range(n), 2)))
    present = np.array(list(product([False, True], repeat=len(pairs))))
    scores = [exact_mechanism.scores(mt.Graph.from_edges(n, pairs[row]), blocks) for row in present]
    for epsilon in (0.1, 1, 10):
        scale = privacy.selection_scale(exact_mechanism.sensitivity(n, blocks), epsilon)
        laws, loss = log_softmax(np.array(scores) / scale, axis=1), 0
        for vertex in range(n):
            others = (pairs != vertex).all(axis=1)
            rest = present[:, others] @ 2 ** np.arange(others.sum())
            loss = max(loss, *(np.ptp(laws[rest == same], axis=0).max() for same in set(rest)))
        assert epsilon / 10 < loss <= epsilon


def test_the_exact_score_is_the_least_squared_distance():
    a = nx.to_numpy_array(nx.gnp_random_graph(5, 0.5, seed=1))
    splits = [list(labels) for labels in product([0, 1], repeat=5) if sum(labels) in (2, 3)]
    grid = exact_mechanism.candidates(2)
    errors = [((8 * a - grid[:, labels][:, :, labels]) ** 2).sum(axis=(1, 2)) for labels in splits]
    assert (exact_mechanism.scores(mt.as_graph(a), 2) == -np.min(errors, axis=0)).all()


def test_opendp_samples_the_exponential_mechanism():
    select, scores = privacy.selection_measurement(1, 2.0, exponential=True), np.array([0, 1, 2])
    drawn = np.bincount([select(scores) for _ in range(2000)], minlength=3)
    assert chisquare(drawn, 2000 * softmax(scores)).pvalue > 1e-7


@pytest.mark.parametrize(("epsilon", "blocks"), [(0.001, 2), (0.7, 1), (0.7, 2), (1000, 2)])
def test_opendp_accounts_for_the_whole_budget(monkeypatch, epsilon, blocks):
    spent = []

    def watch(name, sensitivity):
        build = getattr(privacy, name)

        def watched(*arguments):
            spent.append((measurement := build(*arguments)).map(sensitivity))
            return measurement

        monkeypatch.setattr(private_blocks, name, watched)

    watch("count_measurement", 29)
    watch("selection_measurement", private_blocks.CAP)
    graphons.release(np.zeros((30, 30)), epsilon, blocks)
    assert 0.999 * epsilon < sum(spent) <= epsilon


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("density", [0, 0.02, 0.3, 9])
def test_rewiring_one_vertex_moves_a_score_by_the_cap_at_most(density):
    n, rng = 90, np.random.default_rng(1)
    x = np.linspace(0, 1, n)
    a = graphons.sample(COMMUNITIES, n, density, positions=x, seed=1).adjacency.toarray()
    for vertex in (0, 41):
        scores = []
        for row in (a[vertex], 1 - a[vertex], x < 0, x >= 0, x < 0.5, x > 0.5, rng.random(n) < 0.1):
            b = a.copy()
            b[vertex] = b[:, vertex] = row
            graph = privacy.on_public_vertices(b, None)
            scores.append(private_blocks.scores(graph, 3, 2, np.random.default_rng(7)))
        assert 0 < np.ptp(scores, axis=0).max() <= private_blocks.CAP


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("value", [np.nan, np.inf, -1e300, 1e30, 0, None])
def test_no_fit_can_exceed_the_cap_or_raise(monkeypatch, value):
    def fit(*_):
        if value is None:
            raise np.linalg.LinAlgError
        return np.full((2, 2), value), np.full(2, value)

    monkeypatch.setattr(private_blocks, "fit_group", fit)
    scores = private_blocks.scores(mt.Graph.from_edges(9, []), 1, 2, np.random.default_rng(1))
    assert ((scores >= -private_blocks.CAP) & (scores <= 0)).all()


@pytest.mark.parametrize(
    "truth",
    [COMMUNITIES, graphons.constant(), StepGraphon([[3, 0.5], [0.5, 1]], [0.3, 0.7]).normalised()],
)
def test_a_large_graph_is_released_well(truth):
    released = graphons.release(graphons.sample(truth, 3000, 0.15, seed=1), 8.0)
    assert released.warning is None
    assert released.density == pytest.approx(0.15, rel=0.2)
    # Across random groups, a size can be one step off the truth, which δ₂ punishes hard.
    cuts = [graphons.multiway_cut(w, seed=1).value for w in (released.graphon, truth)]
    assert cuts[0] == pytest.approx(cuts[1], abs=0.12)
    assert released.sample(seed=1).m == pytest.approx(released.density * 3000**2 / 2, rel=0.05)


def test_the_warning_uses_public_and_released_numbers_alone():
    graphs = np.zeros((34, 34)), np.ones((34, 34)), nx.to_numpy_array(nx.karate_club_graph())
    (warning,) = {graphons.release(graph, 1.0, 2).warning for graph in graphs}
    assert "34 vertices are too few" in warning
    assert "mean degree, 90 with noise, is too low" in private_blocks.noise_warning(10**5, 90, 1, 2)
    assert private_blocks.noise_warning(20_000, 1000, 1, 2) is None


@pytest.mark.parametrize("mechanism", [graphons.release, graphons.exact_release])
def test_a_release_has_no_seed_and_nothing_else_of_the_graph(mechanism):
    assert "seed" not in inspect.signature(mechanism).parameters
    released = mechanism(nx.path_graph(4), 1, vertices=range(6))
    assert set(vars(released)) == {
        "graphon",
        "density",
        "vertices",
        "epsilon",
        "mechanism",
        "warning",
    }
    assert released.vertices == released.sample().n == 6
    for epsilon in (0, -1, np.nan, np.inf, "1"):
        with pytest.raises(mt.InputError, match="epsilon"):
            mechanism(np.eye(3), epsilon)


def test_the_vertex_set_must_be_public():
    edges = [("a", "b"), ("b", "stranger")]
    labelled = mt.as_graph(nx.Graph(edges))
    for graph in (nx.MultiDiGraph(2 * edges), igraph.Graph.TupleList(edges), labelled):
        with pytest.raises(mt.InputError, match="public list"):
            graphons.release(graph, 1)
        public = privacy.on_public_vertices(graph, ["alone", "b", "a"])
        assert (public.n, public.edges().tolist()) == (3, [[1, 2]])


def test_no_weight_is_an_error():
    matrix = np.pad([[5, np.nan, 0], [0, 0, 0], [-np.inf, 0, 0]], (0, 1))
    weighted = nx.Graph([(0, 1, {"weight": np.nan}), (0, 2, {"weight": "text"})])
    for graph in (matrix, sp.csr_array(matrix), weighted):
        assert privacy.on_public_vertices(graph, range(3)).edges().tolist() == [[0, 1], [0, 2]]


@pytest.mark.parametrize(
    "line",
    [b"", b'c,"open', b"c,\xff\xfe", b"c", b"c,\0", b"c;a;a;a", b'c,"' + b"x" * 200_000],
    ids=range(7),
)
def test_no_line_of_an_edge_list_affects_another(tmp_path, line):
    path = tmp_path / "edges.csv.gz"
    path.write_bytes(gzip.compress(line + b'\r\nfrom,to\na,b,NaN\n"d, e", "a"\n'))
    graph = read_private_edges(path, ["a", "b", "c", "d, e"])
    assert (graph.n, graph.edges().tolist()) == (4, [[0, 1], [0, 3]])


def test_no_refusal_or_size_tells_the_number_of_edges():
    messages = set()
    for count in (2, 5):
        edges = [(0, leaf + 1) for leaf in range(count)]
        with pytest.raises(mt.InputError) as refusal:
            graphons.release(pd.DataFrame(edges), 1, vertices=range(10))
        messages.add(str(refusal.value))
        with pytest.raises(mt.InputError, match="vertices="):
            graphons.release(mt.as_graph(igraph.Graph(edges)), 1)
    assert len(messages) == 1


def test_samples_of_a_noisy_release_have_its_density():
    for _ in range(20):
        released = graphons.release(1 - np.eye(200), 0.5, 2)
        chances = released.graphon.scaled(released.density)
        assert chances.values.max() <= 1 + 1e-9
        assert released.graphon.values.min() >= 0
        assert released.sample(1).m / (100 * 199) == pytest.approx(released.density, abs=0.2)
        assert released.graphon.mean == pytest.approx(1)
