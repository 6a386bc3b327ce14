from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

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
