from itertools import permutations

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from matchability.core.conversion import as_graph
from matchability.feasibility.symmetry import orbit_ceiling, orbits


@pytest.mark.parametrize("kind", ["simple", "loops", "weighted", "directed"])
@given(n=st.integers(1, 6), density=st.sampled_from([0.1, 0.3, 0.8]), seed=st.integers(0, 999))
def test_orbits_equal_those_of_every_automorphism(kind, n, density, seed):
    rng = np.random.default_rng(seed)
    a = (rng.random((n, n)) < density) * (rng.integers(1, 3, (n, n)) if kind == "weighted" else 1)
    if kind != "directed":
        a = np.triu(a, kind == "simple") + np.triu(a, 1).T
    every = np.array(list(permutations(range(n))))
    automorphisms = every[(a[every[:, :, None], every[:, None, :]] == a).all(axis=(1, 2))]
    assert orbits(a).tolist() == pd.factorize(automorphisms.min(axis=0))[0].tolist()


def test_twin_classes_of_different_kinds_and_sizes_stay_apart():
    parts = [nx.complete_graph(3), nx.empty_graph(3), nx.star_graph(2), nx.star_graph(3)]
    # Two orbits in each star, one in each other part; copies add none.
    assert orbit_ceiling(nx.disjoint_union_all(parts * 100)) == 6 / 1300


def test_regular_graphs_need_the_search():
    assert orbit_ceiling(nx.frucht_graph()) == 1
    assert orbit_ceiling(nx.petersen_graph()) == 0.1


def searched_orbits(graph):
    """The orbits from igraph's generators for the whole graph, with no shortcut."""
    moves = [move for images in graph.automorphism_group() for move in enumerate(images)]
    return igraph.Graph(graph.vcount(), moves).connected_components().membership


@given(seed=st.integers(0, 9999), hubs=st.integers(0, 2))
def test_shortcuts_agree_with_a_plain_search(seed, hubs):
    # Regular parts look alike to colour refinement, whether they are isomorphic or not.
    parts = [nx.random_regular_graph(3, 8, seed=seed + copy) for copy in range(3)]
    parts += [nx.cycle_graph(3), nx.cycle_graph(6), nx.random_labeled_tree(9, seed=seed)]
    parts += [nx.gnp_random_graph(6, density, seed=seed) for density in (0.3, 0.7)]
    whole = nx.disjoint_union_all(parts * 2)
    anchors = [min(part) for part in nx.connected_components(whole)]
    whole.add_edges_from((f"hub {hub}", anchor) for hub in range(hubs) for anchor in anchors)
    graph = as_graph(whole).subgraph(np.random.default_rng(seed).permutation(len(whole)))
    assert orbits(graph).tolist() == searched_orbits(graph.to_igraph())


@pytest.mark.parametrize(
    ("graph", "count"),
    [
        (igraph.Graph(50_000), 1),
        (igraph.Graph.Star(50_000), 2),
        (igraph.Graph.Tree(2**15 - 1, 2), 15),
        (igraph.Graph.Ring(5) * 5000, 1),
        (igraph.Graph.Ring(1001, circular=False), 501),
    ],
)
def test_large_symmetric_families(graph, count):
    assert orbits(graph).max() + 1 == count
