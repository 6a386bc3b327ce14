"""Graphons, sampling, and left and right convergence, against closed forms and brute force."""

import math
from itertools import combinations, product

import igraph
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import dblquad
from scipy.optimize import minimize_scalar
from scipy.special import logsumexp
from scipy.stats import entropy

import matchability as mt
from matchability import graphons
from matchability.core import patterns as listing
from matchability.graphons import EXAMPLES, FunctionGraphon, StepGraphon
from matchability.graphons.limits import contraction, energies
from matchability.graphons.limits.subgraphs import PATTERNS

PRODUCT = EXAMPLES["product"]
CLIQUES = StepGraphon([[2, 0], [0, 2]])
ACROSS, HALVES = [[0, 2], [2, 0]], [0.5, 0.5]


@pytest.fixture
def without_enumeration(monkeypatch):
    return lambda: monkeypatch.setattr(energies, "can_enumerate", lambda *_: False)


def test_exact_densities_and_their_samples():
    assert graphons.homomorphism_density("square", graphons.constant(0.3)) == pytest.approx(0.3**4)
    assert graphons.homomorphism_density("triangle", PRODUCT) == pytest.approx(1 / 27)
    assert graphons.subgraph_density("triangle", PRODUCT) == pytest.approx(1 / 27 / 6)
    n = 600
    grid = (np.arange(n) + 0.5) / n
    graph = graphons.sample(PRODUCT, n, positions=grid, seed=1)
    assert graphons.subgraph_density("triangle", graph) == pytest.approx(1 / 27 / 6, rel=0.04)
    uniform = graphons.sample(graphons.constant(0.3), n, seed=1)
    assert graphons.subgraph_density("square", uniform) == pytest.approx(0.3**4 / 8, rel=0.06)


def test_block_averages_of_the_product():
    halves = PRODUCT.steps(2)
    assert PRODUCT.l2_norm**2 - halves.l2_norm**2 == pytest.approx(31 / 2304)
    x = (np.arange(1000) + 0.5) / 1000
    squared = (np.outer(x, x) - halves(x[:, None], x)) ** 2
    assert squared.mean() == pytest.approx(31 / 2304, rel=1e-4)


def test_the_power_law_has_mean_1_and_norm_9_8():
    graphon = graphons.power_law(0.25)
    assert (graphon.mean, graphon.l2_norm) == pytest.approx((1, 9 / 8), rel=1e-4)
    squared = dblquad(lambda s, t: 4 * s * t * graphon(s**2, t**2) ** 2, 0, 1, 0, 1)[0]
    assert squared == pytest.approx((9 / 8) ** 2)


@pytest.mark.parametrize("pattern", ["wedge", "triangle", "square", "K4"])
def test_a_measure_preserving_map_changes_no_density(pattern):
    def doubled(x, y):
        return (2 * x % 1) * (2 * y % 1)

    degrees = np.bincount(np.ravel(PATTERNS[pattern]))
    for graphon in (PRODUCT, doubled):
        density = graphons.homomorphism_density(pattern, graphon)
        assert density == pytest.approx(np.prod(1 / (degrees + 1)))


@pytest.mark.parametrize("padding", [0, 60], ids=["dense", "sparse"])
def test_counts_agree_with_igraph(padding):
    host = nx.gnp_random_graph(11, 0.65, seed=2)
    host.add_nodes_from(range(11 + padding))
    reference = igraph.Graph.from_networkx(host)
    for pattern in [*nx.graph_atlas_g()[1:19], *nx.graph_atlas_g()[30:53:3], nx.complete_graph(5)]:
        if padding and not nx.is_connected(pattern):
            continue
        shape = igraph.Graph.from_networkx(pattern)
        copies = reference.count_subisomorphisms_vf2(shape) // shape.count_automorphisms()
        assert graphons.subgraph_count(pattern, host) == copies


def test_counts_of_larger_patterns_on_a_sparse_graph_with_hubs(monkeypatch):
    monkeypatch.setattr(contraction, "CHUNK", 3000)
    host = nx.gnp_random_graph(9, 0.75, seed=1)
    host.add_edges_from(nx.barabasi_albert_graph(300, 1, seed=1).edges)
    reference = igraph.Graph.from_networkx(host)
    patterns = [*nx.graph_atlas_g()[100:209:9], nx.cycle_graph(7), nx.wheel_graph(7)]
    for pattern in filter(nx.is_connected, [*patterns, nx.complete_bipartite_graph(3, 3)]):
        shape = igraph.Graph.from_networkx(pattern)
        if not shape.is_tree():
            copies = reference.count_subisomorphisms_vf2(shape) // shape.count_automorphisms()
            assert graphons.subgraph_count(pattern, host) == copies


def test_counts_stay_exact_past_the_precision_of_floats():
    star = igraph.Graph.Star(3001)
    assert graphons.subgraph_count(nx.star_graph(6), star) == math.comb(3000, 6)
    assert graphons.subgraph_count(nx.empty_graph(7), star) == math.comb(3001, 7)


def test_dense_products_take_over_from_a_long_listing(monkeypatch):
    monkeypatch.setattr(listing, "MAX_STEPS", 10)
    counts = [
        graphons.subgraph_count(name, 1 - np.eye(40)) for name in ("triangle", "square", "K4")
    ]
    assert counts == [math.comb(40, 3), 3 * math.comb(40, 4), math.comb(40, 4)]
    with pytest.raises(mt.InputError, match="steps"):
        graphons.subgraph_count("K4", mt.models.ring_lattice(500, 3))


def test_product_graphons_have_exact_integrals():
    steep = graphons.power_law(0.49)
    assert (steep.mean, steep.l2_norm) == pytest.approx((1, 0.51**2 / 0.02))
    assert graphons.homomorphism_density("K4", steep) == np.inf
    degrees = np.append(np.ones(999), 400)
    own = StepGraphon(np.outer(degrees, degrees) / degrees.sum())
    product = graphons.expected_degrees(degrees)
    assert product.steps(7).values == pytest.approx(own.steps(7).values)
    densities = [graphons.homomorphism_density("wedge", graphon) for graphon in (product, own)]
    assert densities[0] == pytest.approx(densities[1])


@given(seed=st.integers(0, 999), density=st.sampled_from([0.1, 0.2, 0.4]), radius=st.integers(0, 3))
def test_balls_are_equal_if_isomorphic(seed, density, radius):
    graph = nx.gnp_random_graph(12, density, seed=seed)
    classes = []
    for root in graph:
        ball = nx.ego_graph(graph, root, radius)
        ball.add_edge(root, root)
        like = next((c for c in classes if nx.is_isomorphic(c[0], ball)), None)
        classes.append([ball]) if like is None else like.append(ball)
    found = graphons.neighbourhood_distribution(graph, radius)
    assert sorted(found.values()) == sorted(len(members) / 12 for members in classes)
    for root, edges in found:
        assert not edges or nx.eccentricity(nx.Graph(edges), root) <= radius


def test_rooted_neighbourhoods():
    assert list(graphons.neighbourhood_distribution(nx.path_graph(10), 2).values()) == [
        0.6,
        0.2,
        0.2,
    ]
    assert graphons.neighbourhood_distance(nx.cycle_graph(6), nx.cycle_graph(50), 2) == 0
    assert graphons.neighbourhood_distance(nx.cycle_graph(6), nx.cycle_graph(50), 3) == 1
    # The same unrooted ball, seen from the hub and from a leaf.
    assert list(graphons.neighbourhood_distribution(nx.star_graph(3), 2).values()) == [0.75, 0.25]
    graph = nx.random_regular_graph(3, 40, seed=1)
    assert graphons.neighbourhood_distance(graph, mt.corrupt(graph, seed=1)[0], 3) == 0


@pytest.mark.parametrize(
    ("graphon", "density"),
    [
        (StepGraphon([[0.9, 0.1], [0.1, 0.4]], [0.3, 0.7]), 1),
        (graphons.power_law(0.6), 0.1),
        (EXAMPLES["waves"], 0.5),
        (FunctionGraphon(np.minimum), 1.5),
    ],
)
def test_each_pair_is_drawn_at_its_rate(graphon, density):
    points, copies = np.array([1e-4, 0.05, 0.2, 0.5, 0.95]), 120
    x = np.tile(points, copies)
    drawn = graphons.sample(graphon, len(x), density, positions=x, seed=1).adjacency.toarray()
    pairs = copies * (copies - np.eye(5))
    rates = drawn.reshape(copies, 5, copies, 5).sum(axis=(0, 2)) / pairs
    wanted = np.minimum(density * graphon(points[:, None], points), 1)
    assert (np.abs(rates - wanted) <= 4.5 * np.sqrt(2 * wanted * (1 - wanted) / pairs)).all()


def test_expected_degrees():
    wanted = np.repeat([0, 5, 40], 1000)
    grid = (np.arange(3000) + 0.5) / 3000
    graph = graphons.sample(graphons.expected_degrees(wanted), 3000, positions=grid, seed=1)
    assert graph.degrees.reshape(3, -1).mean(axis=1) == pytest.approx([0, 5, 40], rel=0.05)


def test_free_energy_of_the_constant_graphon():
    costs, sizes = np.array([[1, -2, 0], [-2, 0, 3], [0, 3, 1]]), np.array([0.2, 0.3, 0.5])
    wanted = sizes @ costs @ sizes - entropy(sizes)
    for graphon in (graphons.constant(), lambda x, y: 0.2):
        assert graphons.free_energy(graphon, costs, sizes, seed=1).value == pytest.approx(wanted)
    # A finite graph is within O(log n / n) of its limit.
    complete = graphons.free_energy(1 - np.eye(400), costs, sizes, sweeps=20, seed=1)
    assert complete.value == pytest.approx(wanted, abs=0.02)


def test_free_energy_of_two_cliques():
    found = graphons.free_energy(CLIQUES, ACROSS, HALVES, seed=1)
    assert found.value == pytest.approx(-0.019671068, abs=1e-8)
    one_parameter = minimize_scalar(
        lambda p: 4 * p * (1 - p) - entropy([p, 1 - p]), bounds=(0, 0.2), options={"xatol": 1e-9}
    )
    assert one_parameter.fun == pytest.approx(-0.019671068, abs=1e-8)


def test_small_graphs_follow_the_definitions():
    graph, sizes = nx.gnp_random_graph(7, 0.5, seed=1), np.array([0.2, 0.3, 0.5])
    costs = np.array([[0.5, 2, -1], [2, 0, 1], [-1, 1, 0.3]])
    every = [
        np.mean([costs[colours[u], colours[v]] for u, v in graph.edges])
        for colours in product(range(3), repeat=7)
        if (np.abs(np.bincount(colours, minlength=3) - 7 * sizes) <= 1).all()
    ]
    free = graphons.free_energy(graph, costs, sizes)
    assert (free.value, free.kind) == (pytest.approx(-logsumexp(-7 * np.array(every)) / 7), "exact")
    assert graphons.ground_state_energy(graph, costs, sizes).value == pytest.approx(min(every))


def test_annealing_agrees_with_enumeration(without_enumeration):
    problem = nx.gnp_random_graph(16, 0.3, seed=3), [[0, 2], [2, -1]], [0.4, 0.6]
    free, ground = graphons.free_energy(*problem), graphons.ground_state_energy(*problem)
    without_enumeration()
    sampled = graphons.free_energy(*problem, runs=64, seed=1)
    assert sampled.kind == "estimate"
    assert abs(sampled.value - free.value) < 3 * sampled.error < 0.02
    assert graphons.ground_state_energy(*problem, seed=1).value == pytest.approx(ground.value)


def test_max_cut_of_the_petersen_graph(without_enumeration):
    graph = nx.petersen_graph()
    sides = (side for size in range(6) for side in combinations(graph, size))
    assert max(nx.cut_size(graph, side) for side in sides) == 12
    exact = graphons.max_cut(graph)
    without_enumeration()
    for cut, kind in ((exact, "exact"), (graphons.max_cut(graph, seed=1), "lower bound")):
        assert (15 * cut.value, cut.kind) == (pytest.approx(12), kind)
        assert nx.cut_size(graph, np.flatnonzero(cut.colouring).tolist()) == 12


def test_cuts_of_a_sample_approach_its_graphon():
    graphon = StepGraphon([[1.6, 0.4], [0.4, 1.6]])
    graph = graphons.sample(graphon, 400, 0.4, positions=np.linspace(0, 1, 400), seed=1)
    assert graphons.multiway_cut(graph, seed=1).value == pytest.approx(0.2, abs=0.01)
    # A part of size ¼ inside one block: 2 · (¼ · ¼ · 1.6 + ¼ · ½ · 0.4).
    assert graphons.multiway_cut(graphon, [0.25, 0.75], seed=1).value == pytest.approx(0.3)
    assert graphons.max_cut(StepGraphon([[0, 1], [1, 0]]), seed=1).value == pytest.approx(1)


def test_quotients_of_a_small_graph():
    graph = nx.path_graph(5)
    listed = set()
    for colours in product(range(2), repeat=5):
        members = np.eye(2)[list(colours)]
        weights = members.T @ nx.to_numpy_array(graph) @ members / 8
        listed.add((*members.mean(axis=0), *weights.ravel()))
    found = graphons.quotients(graph)
    assert found.exact
    assert set(map(tuple, found.points)) == listed
    # The farthest pair: K₂ split in two, and a triangle split into one vertex and two.
    pair = graphons.quotients(nx.path_graph(2)), graphons.quotients(nx.complete_graph(3))
    assert graphons.hausdorff_distance(*pair) == pytest.approx(1 / 3 + 2 / 3)


def test_a_graph_and_its_own_graphon_share_their_quotients():
    graph, colours = nx.petersen_graph(), np.arange(10) % 3
    own = graphons.quotient(graphons.as_graphon(graph), np.eye(3)[colours])
    for ours, theirs in zip(graphons.quotient(graph, colours), own, strict=True):
        assert ours == pytest.approx(theirs)
        assert ours.sum() == pytest.approx(1)


def test_sampled_quotients_tell_graphons_apart():
    hosts = (
        graphons.sample(EXAMPLES["blocks"], 300, seed=1),
        EXAMPLES["blocks"],
        EXAMPLES["constant"],
    )
    graph, own, other = (graphons.quotients(host, directions=12) for host in hosts)
    assert 3 * graphons.hausdorff_distance(graph, own) < graphons.hausdorff_distance(graph, other)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: StepGraphon([[1, 2], [3, 4]]), "symmetric"),
        (lambda: StepGraphon([[1, 2], [2]]), "rows of one length"),
        (lambda: StepGraphon([[np.nan]]), "NaN"),
        (lambda: StepGraphon(np.eye(2), [0.5, 0.6]), "sum to 1"),
        (lambda: graphons.sample(lambda x, y: x, 10), "symmetric"),
        (lambda: graphons.sample([[-1]], 10), "negative"),
        (lambda: graphons.sample(np.minimum, 10**6), "needs a bound"),
        (
            lambda: graphons.sample(FunctionGraphon(np.maximum, 0.5), 50, seed=1),
            "exceeds its bound",
        ),
        (lambda: graphons.subgraph_count(nx.path_graph(8), nx.path_graph(9)), "limit is 7"),
        (lambda: graphons.max_cut(np.zeros((3, 3))), "has none"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(mt.InputError, match=message):
        call()
