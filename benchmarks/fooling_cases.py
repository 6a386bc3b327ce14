"""Generated pairs on which a matcher is apt to be sure and wrong. Each is shuffled.

A case takes a generator, and returns (a, b, truth, the hints for `match`). The tests use them too.
"""

import networkx as nx
import numpy as np
import scipy.sparse as sp

import matchability as mt
from matchability import models


def observed(parent, rng, lost=0.0, kept=1.0):
    """Let each graph keep its own share of the parent's vertices, and lose its own edges."""
    parent = mt.as_graph(parent)
    orders = [rng.permutation(parent.n)[: round(kept * parent.n)] for _ in "ab"]
    a, b = (mt.channel.sampling.flip(parent.subgraph(x), lost=lost, seed=rng) for x in orders)
    places = np.full(parent.n, -1)
    places[orders[1]] = np.arange(b.n)
    return a, b, places[orders[0]], {}


def strangers(a, b):
    return mt.as_graph(a), mt.as_graph(b), np.full(mt.as_graph(a).n, -1), {}


def modules(count, size, joined, rng):
    """Equal modules in a ring, in which each is joined to the next by its first vertices."""
    ring = nx.to_scipy_sparse_array(nx.cycle_graph(count))
    links = sp.diags_array((np.arange(size) < joined) * 1.0)
    module = models.gnp(size, 6 / size, seed=rng).adjacency
    return observed(sp.kron(sp.eye_array(count), module) + sp.kron(ring, links), rng, 0.03)


def components(rng):
    parts = [models.gnp(rng.integers(4, 10), 0.5, seed=rng).adjacency for _ in range(80)]
    return observed(sp.block_diag(parts), rng, 0.1)


def clustered(n, rng):
    return nx.powerlaw_cluster_graph(n, 4, 0.5, seed=int(rng.integers(2**31)))


def chart(n, rng):
    """An organisation chart: each manager in turn gets two to six reports."""
    managers = np.repeat(np.arange(n), rng.integers(2, 7, n))[: n - 1]
    return mt.Graph.from_edges(n, np.column_stack([managers, np.arange(1, n)]))


def random_similarity(rng):
    a, b, truth, _ = observed(models.gnp(300, 0.015, seed=rng), rng, 0.05)
    return a, b, truth, {"similarity": rng.random((a.n, b.n))}


def tree(rng):
    return observed(nx.random_labeled_tree(300, seed=int(rng.integers(2**31))), rng, 0.01)


def random_weights(rng):
    *graphs, truth, _ = tree(rng)
    a, b = (mt.Graph.from_ends(g.n, *g.edges().T, rng.random(g.m) + 1) for g in graphs)
    return a, b, truth, {}


def perfect_similarity(rng):
    a, b = (models.gnp(200, 0.03, seed=rng) for _ in "ab")
    truth = rng.permutation(200)
    return a, b, truth, {"similarity": np.eye(200)[truth] + rng.random((200, 200)) / 2}


def loops(rng):
    ring = nx.to_scipy_sparse_array(nx.cycle_graph(60))
    return observed(ring + sp.diags_array((rng.random(60) < 0.4) * 1.0), rng)


def ego(rng):
    whole = mt.as_graph(clustered(500, rng))
    centre = np.argsort(whole.degrees)[-8]
    members = rng.permutation([centre, *whole.adjacency[[centre]].indices])
    order = rng.permutation(whole.n)
    return whole.subgraph(members), whole.subgraph(order), np.argsort(order)[members], {}


def geometric(n, radius, rng):
    return nx.random_geometric_graph(n, radius, seed=int(rng.integers(2**31)))


FOOLING = {
    "grid": lambda rng: observed(nx.grid_2d_graph(15, 15), rng, 0.01),
    "cubic lattice": lambda rng: observed(nx.grid_graph([6, 6, 6]), rng, 0.01),
    "two halves": lambda rng: modules(2, 100, 100, rng),
    "ring of modules": lambda rng: modules(10, 25, 2, rng),
    "small components": components,
    "70% of the vertices": lambda rng: observed(clustered(500, rng), rng, kept=0.7),
    "random similarity": random_similarity,
    "tree": tree,
    "random weights": random_weights,
    "perfect similarity": perfect_similarity,
    "loops": loops,
    "G(n, p) in part": lambda rng: observed(models.gnp(1000, 0.02, seed=rng), rng, 0.1, 0.8),
    "ego network": ego,
    "unrelated charts": lambda rng: strangers(chart(200, rng), chart(200, rng)),
    "unrelated geometries": lambda rng: strangers(*(geometric(150, 0.17, rng) for _ in "ab")),
    "unrelated dense geometries": lambda rng: strangers(*(geometric(100, 0.4, rng) for _ in "ab")),
}
