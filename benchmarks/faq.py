"""Time FAQ beside SciPy's: same pairs, started at the truth, 20 iterations at most, one thread.

Usage: python benchmarks/faq.py FOLDER [NETWORK ...], where FOLDER holds the downloaded networks.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import quadratic_assignment
from threadpoolctl import threadpool_limits

import matchability as mt
from matchability.core.overlap import disagreements
from matchability.io.networks import read_paper_network

FILES = {"polblogs": "polblogs.gml.zip", "yeast": "yeast.rda"}
FLIP_PROBABILITIES = 10 ** np.arange(-3, -0.25, 0.5)


def timed(function, *arguments, **options):
    start = time.perf_counter()
    result = function(*arguments, **options)
    return result, time.perf_counter() - start


def compare(a, p):
    b, truth = mt.corrupt(a, p, seed=1)
    ours, our_seconds = timed(mt.faq, a, b, start=truth, max_iter=20)
    dense = a.adjacency.toarray(), b.adjacency.toarray()
    options = {"maximize": True, "P0": np.eye(a.n)[truth], "maxiter": 20}
    theirs, their_seconds = timed(quadratic_assignment, *dense, options=options)
    return {
        "p": p,
        "seconds": our_seconds,
        "scipy_seconds": their_seconds,
        "iterations": ours.iterations,
        "scipy_iterations": theirs.nit,
        "disagreements": ours.disagreements,
        "scipy_disagreements": disagreements(a, b, theirs.col_ind),
    }


if __name__ == "__main__":
    threadpool_limits(1)
    compare(mt.Graph.from_edges(9, [(0, 1), (1, 2)]), 0.3)  # compiles the kernels
    for name in sys.argv[2:] or FILES:
        network = read_paper_network(name, Path(sys.argv[1]) / FILES[name], as_published=False)
        table = pd.DataFrame(compare(network, p) for p in FLIP_PROBABILITIES)
        ratio = table.scipy_seconds.sum() / table.seconds.sum()
        print(f"{name}: {ratio:.0f}x SciPy's speed\n{table.round(4).to_string(index=False)}\n")
