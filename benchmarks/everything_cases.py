"""Every public function and command, as a call on a graph `a`, with the peers' calls beside it."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial as call
from pathlib import Path
from typing import NamedTuple

import igraph
import networkx as nx
import numpy as np
from cutnorm import compute_cutnorm
from scipy.optimize import quadratic_assignment

import matchability as mt
from matchability import graphons, models
from matchability.channel import likelihood
from matchability.feasibility import conditions, corollaries, exact_means, symmetry, worst_case

BLOCKS = graphons.StepGraphon([[1.6, 0.4], [0.4, 1.6]])
HALVES = [[0, 2], [2, 0]], [0.5, 0.5]


class Case(NamedTuple):
    """`ours(a)` and each of the `peers` prepare, untimed, a call to time. `n` is the usual size."""

    n: int
    ours: Callable
    peers: dict[str, Callable]
    any_kind: bool


def case(n, ours, **peers):
    return Case(n, ours, peers, any_kind=False)


def on_graph(n, function, *arguments, **options):
    return case(n, lambda a: call(function, a, *arguments, **options))


def on_pair(n, function, **options):
    return case(n, lambda a: call(function, a, noisy(a), **options))


def on_truth(n, function, *arguments):
    return case(n, lambda a: call(function, a, *mt.corrupt(a, lost=0.05, seed=2), *arguments))


def on_size(n, ours, **peers):
    """A case that needs only the number of vertices."""
    sized = {name: lambda a, peer=peer: call(peer, a.n) for name, peer in peers.items()}
    return Case(n, lambda a: call(ours, a.n), sized, any_kind=True)


def noisy(a, seed=2):
    return mt.corrupt(a, lost=0.05, seed=seed)[0]


def dense(a):
    return a.adjacency.toarray()


def networkx(a):
    return nx.from_scipy_sparse_array(a.adjacency)


def edge_file(a, name="a.txt"):
    np.savetxt(name, a.edges(), fmt="%d")
    return name


def on_five_copies(matcher, a, form=lambda graph: graph):
    """Ties decide how many iterations a matcher takes, so one pair would be a lottery."""
    pairs = [(form(a), form(noisy(a, seed))) for seed in range(5)]
    return lambda: [matcher(*pair) for pair in pairs]


def scipy_faq(a):
    return on_five_copies(call(quadratic_assignment, options={"maximize": True}), a, dense)


def thirty_scipy_starts(flow, distance):
    options = {"P0": "randomized", "rng": np.random.default_rng(0)}
    return min(quadratic_assignment(flow, distance, options=options).fun for _ in range(30))


def igraph_gnp(n):
    return igraph.Graph.Erdos_Renyi(n, 10 / n)


def igraph_blocks(n):
    return igraph.Graph.SBM((BLOCKS.values * 10 / n).tolist(), [n // 2] * 2)


def costs(a):
    return dense(a), np.abs(np.subtract.outer(np.arange(a.n), np.arange(a.n)))


def named(a):
    graph = a.to_igraph()
    graph.vs["name"] = [str(label) for label in a.labels]
    return graph


def python(*arguments):
    """Prepare a fresh process, which reads a.txt, perhaps with its noisy copy b.txt."""

    def prepare(a):
        edge_file(a), edge_file(noisy(a), "b.txt")
        Path("vertices.txt").write_text("\n".join(map(str, range(a.n))))
        words = [word.format(n=a.n) for word in arguments]
        return call(subprocess.run, [sys.executable, *words], check=True, capture_output=True)

    return prepare


def command(line):
    return python("-m", "matchability", *line.split())


SCIPY_SCRIPT = """
import numpy as np, scipy.optimize
a, b = np.zeros((2, {n}, {n}))
for matrix, name in (a, "a.txt"), (b, "b.txt"):
    i, j = np.loadtxt(name, int).T
    matrix[i, j] = matrix[j, i] = 1
scipy.optimize.quadratic_assignment(a, b, options=dict(maximize=True))
"""

FILES = {
    "read_graph": case(
        20_000,
        lambda a: call(mt.read_graph, edge_file(a)),
        igraph=lambda a: call(igraph.Graph.Read_Ncol, edge_file(a), directed=False),
        NetworkX=lambda a: call(nx.read_edgelist, edge_file(a)),
    ),
    "read_graph_file": case(20_000, lambda a: call(mt.read_graph_file, edge_file(a))),
    "write_graph": case(
        20_000,
        lambda a: call(mt.write_graph, a, "graph.txt"),
        igraph=lambda a: call(named(a).write_ncol, "graph.txt", weights=None),
        NetworkX=lambda a: call(nx.write_edgelist, networkx(a), "graph.txt", data=False),
    ),
    "as_graph": case(
        10_000,
        lambda a: call(mt.as_graph, networkx(a)),
        NetworkX=lambda a: call(nx.to_scipy_sparse_array, networkx(a)),
    ),
}

MATCHING = {
    "corrupt": case(20_000, lambda a: call(mt.corrupt, a, lost=0.05, added=1 / a.n, seed=1)),
    "faq, five pairs": case(400, call(on_five_copies, mt.faq), SciPy=scipy_faq),
    "match, five pairs": case(
        400, call(on_five_copies, call(mt.match, threads=1, seed=1)), SciPy=scipy_faq
    ),
    "quadratic_assignment": case(
        40,
        lambda a: call(mt.quadratic_assignment, *costs(a), seed=1),
        SciPy=lambda a: call(thirty_scipy_starts, *costs(a)),
    ),
    "maximum_likelihood": on_pair(200, mt.maximum_likelihood, lost=0.05, added=1e-4, seed=1),
    "exact_match": on_size(
        4,
        lambda n: mt.exact_match(a := models.gnp(n, 0.5, seed=1), mt.corrupt(a, 0.005, seed=2)[0]),
    ),
    "assess": on_graph(100, mt.assess, threads=1, seed=1),
    "write_report": case(
        1000, lambda a: call(mt.write_report, mt.assess(a, 0.0, replicates=1, seed=1), "report")
    ),
}

THEORY = {
    "shuffle_statistics": on_graph(2000, mt.shuffle_statistics, seed=1),
    "expected_disagreements": on_graph(20_000, exact_means.expected_disagreements, [2]),
    "orbits": case(
        2000,
        lambda a: call(symmetry.orbits, a),
        igraph=lambda a: a.to_igraph().automorphism_group,
    ),
    "look_alikes": on_graph(2000, worst_case.look_alikes),
    "worst_swap": on_graph(2000, worst_case.worst_swap),
    "worst_shuffles": on_graph(2000, worst_case.worst_shuffles, seed=1),
    "consistency": on_graph(2000, conditions.consistency, 0.01, seed=1),
    "many_swaps": on_graph(2000, conditions.many_swaps, 0.01),
    "near_symmetry": on_graph(2000, conditions.near_symmetry, seed=1),
    "failure_bounds": on_graph(2000, conditions.failure_bounds, 0.01, seed=1),
    "make_matchable": on_graph(2000, corollaries.make_matchable, 0.01, 0.01, seed=1),
    "log_likelihood": on_truth(20_000, likelihood.log_likelihood, 0.01),
    "correlated_log_likelihood": on_truth(20_000, likelihood.correlated_log_likelihood, 0.1, 0.5),
    "profile_log_likelihood": on_truth(20_000, likelihood.profile_log_likelihood),
    "estimate_rates": on_truth(20_000, likelihood.estimate_rates),
}

MODELS = {
    "models.bernoulli": on_size(
        20_000,
        lambda n: models.bernoulli(n, 10 / n, seed=1),
        igraph=igraph_gnp,
    ),
    "models.block_model": on_size(
        20_000,
        lambda n: models.block_model(np.arange(n) % 2, BLOCKS.values * 10 / n, seed=1),
        igraph=igraph_blocks,
    ),
    "models.correlated_bernoulli": on_size(
        20_000, lambda n: models.correlated_bernoulli(n, 10 / n, 0.8, seed=1)
    ),
    "models.gnp": on_size(
        20_000,
        lambda n: models.gnp(n, 10 / n, seed=1),
        igraph=igraph_gnp,
    ),
    "models.gnm": on_size(
        20_000,
        lambda n: models.gnm(n, 5, seed=1),
        igraph=lambda n: igraph.Graph.Erdos_Renyi(n, m=5 * n),
    ),
    "models.watts_strogatz": on_size(
        20_000,
        lambda n: models.watts_strogatz(n, 5, 0.1, seed=1),
        igraph=lambda n: igraph.Graph.Watts_Strogatz(1, n, 5, 0.1),
    ),
    "models.preferential_attachment": on_size(
        20_000,
        lambda n: models.preferential_attachment(n, 5, seed=1),
        igraph=lambda n: igraph.Graph.Barabasi(n, 5, zero_appeal=0),
    ),
    "models.random_regular": on_size(
        2000,
        lambda n: models.random_regular(n, 10, seed=1),
        igraph=lambda n: igraph.Graph.Degree_Sequence([10] * n, method="edge_switching_simple"),
    ),
    "models.ring_lattice": on_size(
        20_000,
        lambda n: models.ring_lattice(n, 5),
        igraph=lambda n: igraph.Graph.Lattice([n], nei=5),
    ),
    "models.newman_watts": on_size(
        20_000,
        lambda n: models.newman_watts(n, 4, 2 / n, seed=1),
        NetworkX=lambda n: nx.newman_watts_strogatz_graph(n, 8, 0.25),
    ),
    "models.two_leaves": on_size(20_000, lambda n: models.two_leaves(n, 10 / n, seed=1)),
}

GRAPHONS = {
    "graphons.sample": on_size(
        10_000,
        lambda n: graphons.sample(BLOCKS, n, 10 / n, seed=1),
        igraph=igraph_blocks,
    ),
    "graphons.as_graphon": on_graph(500, graphons.as_graphon),
    "graphons.expected_degrees": case(20_000, lambda a: call(graphons.expected_degrees, a.degrees)),
    "graphons.estimate": on_graph(1000, graphons.estimate),
    "graphons.cut_norm": case(
        200,
        lambda a: call(graphons.cut_norm, dense(a) - dense(a).mean()),
        cutnorm=lambda a: call(compute_cutnorm, dense(a), np.full((a.n, a.n), dense(a).mean())),
    ),
    "graphons.cut_distance": on_pair(100, graphons.cut_distance),
    "graphons.l2_distance": on_pair(100, graphons.l2_distance),
    "graphons.subgraph_count, triangles": case(
        10_000,
        lambda a: call(graphons.subgraph_count, "triangle", a),
        igraph=lambda a: a.to_igraph().transitivity_undirected,
        NetworkX=lambda a: call(nx.triangles, networkx(a)),
    ),
    "graphons.subgraph_density, squares": case(
        10_000, lambda a: call(graphons.subgraph_density, "square", a)
    ),
    "graphons.homomorphism_density, K4": case(
        10_000, lambda a: call(graphons.homomorphism_density, "K4", a)
    ),
    "graphons.neighbourhood_distribution": on_graph(1000, graphons.neighbourhood_distribution),
    "graphons.neighbourhood_distance": on_pair(1000, graphons.neighbourhood_distance),
    "graphons.max_cut": on_graph(1000, graphons.max_cut, seed=1),
    "graphons.multiway_cut": on_graph(1000, graphons.multiway_cut, seed=1),
    "graphons.ground_state_energy": on_graph(1000, graphons.ground_state_energy, *HALVES, seed=1),
    "graphons.free_energy": on_graph(1000, graphons.free_energy, *HALVES, seed=1),
    "graphons.quotient": case(20_000, lambda a: call(graphons.quotient, a, np.arange(a.n) % 2)),
    "graphons.quotients": on_graph(500, graphons.quotients),
    "graphons.hausdorff_distance": case(
        100, lambda a: call(graphons.hausdorff_distance, *map(graphons.quotients, (a, BLOCKS)))
    ),
    "graphons.release": on_graph(2000, graphons.release, 1.0),
    "graphons.exact_release": on_size(
        2, lambda n: graphons.exact_release(models.gnp(max(n, 2), 0.5, seed=1), 1.0)
    ),
}

COMMANDS = {
    "matchability info": case(
        20_000,
        command("info a.txt"),
        igraph=python("-c", "import igraph; igraph.Graph.Read_Ncol('a.txt').summary()"),
        NetworkX=python("-c", "import networkx; str(networkx.read_edgelist('a.txt'))"),
    ),
    "matchability corrupt": case(20_000, command("corrupt a.txt --lost 0.05 -o c.csv --seed 1")),
    "matchability match": case(
        1000, command("match a.txt b.txt -o pairs.tsv --seed 1"), SciPy=python("-c", SCIPY_SCRIPT)
    ),
    "matchability assess": case(100, command("assess a.txt -o report --seed 1")),
    "matchability graphon sample": Case(
        20_000, command("graphon sample power-law -n {n} --degree 10 -o c.csv"), {}, any_kind=True
    ),
    "matchability graphon estimate": case(1000, command("graphon estimate a.txt -o model.json")),
    "matchability graphon distance": case(100, command("graphon distance a.txt b.txt")),
    "matchability graphon release": case(
        2000, command("graphon release a.txt --vertices vertices.txt --epsilon 1 -o release.json")
    ),
}

CASES = FILES | MATCHING | THEORY | MODELS | GRAPHONS | COMMANDS
