"""The size limits of graphons, random graphs and the theory, as cases for limits.py.

Each is `name: (limit, run)`. `run(limit)` must finish, and `run(limit + 1)` be refused. Where the
limit is on the work, the size is the largest that it allows for that family of graphs.
"""

import igraph
import numpy as np

import matchability as mt
from matchability import graphons, models
from matchability.feasibility.enumeration import all_shuffles
from matchability.feasibility.worst_case import worst_shuffles
from matchability.paper.experiments.theory_runs import theory_replicate

BLOCKS = graphons.StepGraphon([[1.6, 0.4], [0.4, 1.6]])
HALVES = [[0, 2], [2, 0]], [0.5, 0.5]
# Just too large for its colourings to be listed.
SMALL = models.ring_lattice(21, 2)
MILLION = 1_000_000


def sparse(n, seed=1):
    return graphons.sample(BLOCKS, n, min(10 / n, 0.5), seed=seed)


def star(n):
    return mt.Graph.from_edges(n, np.column_stack([np.zeros(n - 1), np.arange(1, n)]))


def pairs(n):
    return n * (n - 1) / 2


def signs(n):
    return np.random.default_rng(1).integers(2, size=(n, n), dtype=np.int8) * 2 - 1


LIMITS = {
    "models: vertices": (100 * MILLION, lambda n: models.gnp(n, 1e-9, seed=1)),
    "gnp: million edges": (
        100,
        lambda m: models.gnp(MILLION, (m * MILLION - 1) / pairs(MILLION), seed=1),
    ),
    "ring_lattice: million edges": (100, lambda m: models.ring_lattice(MILLION, m)),
    "newman_watts: million edges": (
        100,
        lambda m: models.newman_watts(MILLION, 1, (m - 1) * MILLION / pairs(MILLION), seed=1),
    ),
    "gnm: million edges": (100, lambda m: models.gnm(MILLION, m, seed=1)),
    "watts_strogatz: million edges": (100, lambda m: models.watts_strogatz(MILLION, m, 0.1, 1)),
    "preferential_attachment: million edges": (
        100,
        lambda m: models.preferential_attachment(MILLION, m, seed=1),
    ),
    "random_regular: 100,000 edges": (20, lambda m: models.random_regular(100_000, 2 * m, 1)),
    "sample: vertices": (100 * MILLION, lambda n: graphons.sample(BLOCKS, n, 1 / n, seed=1)),
    "sample: million edges of a bounded function": (
        100,
        lambda m: graphons.sample(
            graphons.FunctionGraphon(lambda x, y: 1.0, bound=1),
            MILLION,
            (m * MILLION - 1) / pairs(MILLION),
            seed=1,
        ),
    ),
    "sample: vertices without a bound": (
        50_000,
        lambda n: graphons.sample(np.minimum, n, 0.01, seed=1),
    ),
    "as_graphon: vertices": (10_000, lambda n: graphons.as_graphon(sparse(n))),
    "steps of a step graphon": (10_000, BLOCKS.steps),
    "steps of a function": (2000, graphons.EXAMPLES["waves"].steps),
    "cut_norm: rows": (10_000, lambda n: graphons.cut_norm(signs(n))),
    "cut_distance: vertices": (
        5000,
        lambda n: graphons.cut_distance(sparse(n), sparse(n, 2), normalise=True),
    ),
    "cut_distance: vertices, unequal": (
        5000,
        lambda n: graphons.cut_distance(sparse(n), sparse(n - 1, 2), normalise=True),
    ),
    "l2_distance: vertices": (
        5000,
        lambda n: graphons.l2_distance(sparse(n), sparse(n, 2), normalise=True),
    ),
    "subgraph_count: vertices of the pattern": (
        7,
        lambda k: graphons.subgraph_count(igraph.Graph.Ring(k), sparse(3000)),
    ),
    "subgraph_count: stored entries, on a star": (
        10_000,
        lambda n: graphons.subgraph_count(igraph.Graph.Ring(5), star(n)),
    ),
    "triangles: steps, on a ring of this reach": (
        872,
        lambda k: graphons.subgraph_count("triangle", models.ring_lattice(40_000, k)),
    ),
    "squares: steps, on a ring of this reach": (
        353,
        lambda k: graphons.subgraph_count("square", models.ring_lattice(40_000, k)),
    ),
    "K4: steps, on a ring of this reach": (
        175,
        lambda k: graphons.subgraph_count("K4", models.ring_lattice(10_000, k)),
    ),
    "homomorphism_density: multiplications, on this many blocks": (
        998,
        lambda k: graphons.homomorphism_density("K4", BLOCKS.steps(k)),
    ),
    "neighbourhood_distribution: radius": (
        100,
        lambda radius: graphons.neighbourhood_distribution(models.ring_lattice(10_000, 2), radius),
    ),
    "neighbourhood_distribution: edges of the balls, on a star": (
        19_981,
        lambda n: graphons.neighbourhood_distribution(star(n), 2),
    ),
    "max_cut: parts": (10, lambda parts: graphons.max_cut(sparse(10_000), parts, seed=1)),
    "free_energy: runs": (10_000, lambda k: graphons.free_energy(SMALL, *HALVES, runs=k, seed=1)),
    "free_energy: sweeps": (
        10 * MILLION,
        lambda k: graphons.free_energy(SMALL, *HALVES, runs=2, sweeps=k, seed=1),
    ),
    "quotients: classes": (5, lambda classes: graphons.quotients(sparse(1000), classes)),
    "quotients: directions": (2000, lambda k: graphons.quotients(BLOCKS, directions=k)),
    "estimate: blocks": (256, lambda k: graphons.estimate(sparse(5000), blocks=k)),
    "edge_probabilities: vertices": (
        20_000,
        lambda n: graphons.estimate(sparse(n)).edge_probabilities(),
    ),
    "release: blocks": (3, lambda blocks: graphons.release(sparse(10_000), 1, blocks)),
    "exact_release: vertices": (20, lambda n: graphons.exact_release(sparse(n), 1)),
    "exact_release: vertices, three blocks": (
        12,
        lambda n: graphons.exact_release(sparse(n), 1, 3),
    ),
    "all_shuffles: vertices": (9, lambda n: all_shuffles(sparse(n))),
    "worst_shuffles: moves": (10 * MILLION, lambda k: worst_shuffles(sparse(1000), [64], k, 1)),
    "shuffle_statistics: samples": (
        100 * MILLION,
        lambda samples: mt.shuffle_statistics(SMALL, [2], samples, seed=1),
    ),
    "theory: vertices": (1000, lambda n: theory_replicate("density", n, blind=False, seed=1)),
    "theory: exact_vertices": (
        14,
        lambda n: theory_replicate("heterogeneous", exact_vertices=n, blind=False, seed=1),
    ),
}
