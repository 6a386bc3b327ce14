"""Time the public functions on four kinds of graph at three sizes, beside a peer if there is one.

Usage: python benchmarks/everything.py [NAME ...]

Each call runs on one thread in a process of its own, after the kernels are compiled, and is stopped
after 30 seconds. Peers run at the usual size. Prints the slowest kind of graph for each function,
and writes every measurement to everything.csv. The peers need NetworkX and cutnorm.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from contextlib import chdir

import igraph
import networkx as nx
import numpy as np
import pandas as pd
from cutnorm import compute_cutnorm
from scipy.optimize import quadratic_assignment
from threadpoolctl import threadpool_limits

import matchability as mt
from matchability import graphons, models
from matchability.feasibility.symmetry import orbits
from matchability.feasibility.worst_case import worst_shuffles

SECONDS = 30


def cliques_on_a_ring(n):
    cliques = [(v, w) for v in range(n) for w in range(v - v % 5, v)]
    return mt.Graph.from_edges(n, cliques + [(v, (v + 5) % n) for v in range(0, n, 5)])


# About 5n edges each, so the dense graph has fewer vertices.
KINDS = {
    "sparse": lambda n: models.gnm(n, min(5, n // 4), seed=1),
    "dense": lambda n: models.gnp(int((33 * n) ** 0.5), 0.3, seed=1),
    "heavy-tailed": lambda n: models.preferential_attachment(n, min(5, n - 1), 1, seed=1),
    "symmetric": cliques_on_a_ring,
}


def call(function, *arguments, **options):
    """Bind the arguments, so that preparing them is not timed."""
    return lambda: function(*arguments, **options)


def noisy(a):
    return mt.corrupt(a, lost=0.05, seed=2)[0]


def dense(a):
    return a.adjacency.toarray()


def networkx(a):
    return nx.from_scipy_sparse_array(a.adjacency)


def edge_file(a):
    np.savetxt("graph.txt", a.edges(), fmt="%d")
    return "graph.txt"


def scipy_faq(a):
    return call(quadratic_assignment, dense(a), dense(noisy(a)), options={"maximize": True})


def thirty_scipy_starts(flow, distance):
    options = {"P0": "randomized", "rng": np.random.default_rng(0)}
    return min(quadratic_assignment(flow, distance, options=options).fun for _ in range(30))


def costs(a):
    return dense(a), np.abs(np.subtract.outer(np.arange(a.n), np.arange(a.n)))


BLOCKS = graphons.StepGraphon([[1.6, 0.4], [0.4, 1.6]])
TRIANGLE = igraph.Graph.Full(3)
# name: (the usual n, our call, the peer's name, its call)
FUNCTIONS = {
    "read_graph": (
        20_000,
        lambda a: call(mt.read_graph, edge_file(a)),
        "NetworkX",
        lambda a: call(nx.read_edgelist, edge_file(a)),
    ),
    "write_graph": (
        20_000,
        lambda a: call(mt.write_graph, a, "graph.csv"),
        "NetworkX",
        lambda a: call(nx.write_edgelist, networkx(a), "graph.csv", data=False),
    ),
    "as_graph": (
        10_000,
        lambda a: call(mt.as_graph, networkx(a)),
        "NetworkX",
        lambda a: call(nx.to_scipy_sparse_array, networkx(a)),
    ),
    "corrupt": (20_000, lambda a: call(mt.corrupt, a, lost=0.05, added=1 / a.n, seed=1)),
    "shuffle_statistics": (2000, lambda a: call(mt.shuffle_statistics, a, seed=1)),
    "orbits": (
        2000,
        lambda a: call(orbits, a),
        "igraph",
        lambda a: a.to_igraph().automorphism_group,
    ),
    "worst_shuffles": (2000, lambda a: call(worst_shuffles, a, seed=1)),
    "faq": (200, lambda a: call(mt.faq, a, noisy(a)), "SciPy", scipy_faq),
    "match": (200, lambda a: call(mt.match, a, noisy(a), threads=1, seed=1), "SciPy", scipy_faq),
    "quadratic_assignment": (
        40,
        lambda a: call(mt.quadratic_assignment, *costs(a), seed=1),
        "SciPy, 30 starts",
        lambda a: call(thirty_scipy_starts, *costs(a)),
    ),
    "assess": (100, lambda a: call(mt.assess, a, threads=1, seed=1)),
    "graphons.sample": (
        10_000,
        lambda a: call(graphons.sample, BLOCKS, a.n, 2 * a.m / a.n**2, seed=1),
        "igraph",
        lambda a: call(
            igraph.Graph.SBM, (BLOCKS.values * 2 * a.m / a.n**2).tolist(), [a.n // 2] * 2
        ),
    ),
    "graphons.estimate": (1000, lambda a: call(graphons.estimate, a)),
    "graphons.cut_norm": (
        200,
        lambda a: call(graphons.cut_norm, dense(a) - dense(a).mean()),
        "cutnorm",
        lambda a: call(compute_cutnorm, dense(a), np.full((a.n, a.n), dense(a).mean())),
    ),
    "graphons.cut_distance": (100, lambda a: call(graphons.cut_distance, a, noisy(a))),
    "graphons.subgraph_count": (
        10_000,
        lambda a: call(graphons.subgraph_count, TRIANGLE, a),
        "NetworkX",
        lambda a: call(nx.triangles, networkx(a)),
    ),
    "graphons.neighbourhood_distribution": (
        1000,
        lambda a: call(graphons.neighbourhood_distribution, a),
    ),
    "graphons.max_cut": (1000, lambda a: call(graphons.max_cut, a, seed=1)),
    "graphons.release": (2000, lambda a: call(graphons.release, a, 1.0)),
}


def measure(prepare, kind, n):
    """Return the seconds and the peak megabytes of one call; infinite if it fails or is stopped."""

    def work():
        run = prepare(KINDS[kind](n))
        seconds = []
        while len(seconds) < 3 and sum(seconds) < 0.2:
            start = time.perf_counter()
            run()
            seconds.append(time.perf_counter() - start)
        sender.send((min(seconds), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3))

    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    process.join(SECONDS)
    process.kill()
    return receiver.recv() if receiver.poll() else (np.inf, np.inf)


def measurements(name):
    usual, ours, *peer = FUNCTIONS[name]
    for kind in KINDS:
        ours(KINDS[kind](20))()
        (small, _), (seconds, _), (large, megabytes) = (
            measure(ours, kind, n) for n in (usual // 10, usual, usual * 10)
        )
        row = {"function": name, "kind": kind, "n": usual, "n / 10": small, "usual": seconds}
        row |= {"10 n": large, "peak MB": megabytes}
        if peer:
            row |= {"peer": peer[0], "ratio": measure(peer[1], kind, usual)[0] / seconds}
        yield row


if __name__ == "__main__":
    threadpool_limits(1)
    rows = []
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for name in sys.argv[1:] or FUNCTIONS:
            table = pd.DataFrame(measurements(name))
            rows.append(table)
            worst = table.loc[table["10 n"].idxmax()]
            times = " | ".join(f"{worst[size]:.2g}" for size in ("n / 10", "usual", "10 n"))
            beside = ""
            if "peer" in table:
                beside = f"{worst.peer}: {table.ratio.min():.1f}x to {table.ratio.max():.1f}x"
            cells = f"`{name}`", f"{worst.n:,}", worst.kind, times, f"{table['peak MB'].max():.0f}"
            print("|", " | ".join(cells), "|", beside, "|", flush=True)
    pd.concat(rows).to_csv("everything.csv", index=False)
