"""Run the peers in their own environment: for each line of input, a pair's file, print results."""

import json
import sys
import time
import warnings

import numpy as np
import scipy.sparse as sp
from graspologic.match import graph_match
from scipy.optimize import quadratic_assignment

warnings.simplefilter("ignore")


def graspologic(a, b, seed, **options):
    return graph_match(a, b, rng=seed, **options).indices_B


PEERS = {
    "SciPy": lambda a, b, seed: quadratic_assignment(a, b, options={"maximize": True}).col_ind,
    "graspologic": lambda a, b, seed: graspologic(sp.csr_array(a), sp.csr_array(b), seed),
    "GOAT": lambda a, b, seed: graspologic(a, b, seed, transport=True),
    "graspologic x 20": lambda a, b, seed: graspologic(
        a, b, seed, n_init=20, init_perturbation=0.5, n_jobs=-1
    ),
}

for name in ("SciPy", "graspologic", "GOAT"):  # leaves compilation out of the times
    PEERS[name](np.eye(5)[::-1], np.eye(5)[::-1], 0)
for line in sys.stdin:
    peer, path, seed = json.loads(line)
    pair = np.load(path)
    a, b = pair["a"], pair["b"]
    start = time.perf_counter()
    mapping = PEERS[peer](a, b, int(seed))
    print(json.dumps([mapping.tolist(), time.perf_counter() - start]), flush=True)
