"""Time every public function and command on four kinds of graph at three sizes, beside its peers.

Usage: python benchmarks/everything.py [PART OF A NAME ...]

Each measurement has a process of its own, and BLAS one thread. It is the least wall time of up to
five calls, after the kernels are compiled. Peers run at the usual size. Prints the slowest kind of
graph for each case, and writes every measurement to everything.csv.
"""

import os
import sys
import tempfile
import time
from contextlib import chdir

import numpy as np
import pandas as pd
from everything_cases import CASES
from isolated import isolated
from threadpoolctl import threadpool_limits

import matchability as mt
from matchability import models

SECONDS, GIGABYTES = 150, 8


def cliques_on_a_ring(n):
    cliques = [(v, w) for v in range(n) for w in range(v - v % 5, v)]
    return mt.Graph.from_edges(n, cliques + [(v, (v + 5) % n) for v in range(0, n, 5)])


# Up to 5n edges each, so the dense graph has fewer vertices.
KINDS = {
    "sparse": lambda n: models.gnm(n, min(5, n // 4), seed=1),
    "dense": lambda n: models.gnp(int((33 * n) ** 0.5), 0.3, seed=1),
    "heavy-tailed": lambda n: models.preferential_attachment(n, min(5, n - 1), 1, seed=1),
    "symmetric": cliques_on_a_ring,
}


def measure(prepare, kind, n):
    """Return the seconds and the peak megabytes of a call. A failure is printed, and infinite."""

    def work():
        run, seconds = prepare(KINDS[kind](n)), []
        while len(seconds) < 5 and sum(seconds) < 0.5:
            start = time.perf_counter()
            run()
            seconds.append(time.perf_counter() - start)
        return min(seconds)

    outcome = isolated(work, SECONDS, GIGABYTES)
    if outcome.error:
        print(f"{kind}, {n}: {outcome.error!r}", file=sys.stderr)
    return np.inf if outcome.error else outcome.value, outcome.megabytes


def measurements(name, case):
    for kind in ["sparse"] if case.any_kind else KINDS:
        sizes = max(case.n // 10, 1), case.n, case.n * 10
        if kind == "sparse" or not name.startswith("matchability"):
            case.ours(KINDS[kind](min(case.n, 30)))()
        (small, _), (usual, _), (large, megabytes) = (measure(case.ours, kind, n) for n in sizes)
        row = {"name": name, "kind": kind, "n": case.n, "n / 10": small, "usual": usual}
        row |= {"10 n": large, "peak MB": megabytes}
        if case.peers:
            times = {peer: measure(call, kind, case.n)[0] for peer, call in case.peers.items()}
            row |= {"peer": min(times, key=times.get), "ratio": min(times.values()) / usual}
        yield row


def summary(table):
    """Return one case's row of the table in docs/performance.md."""
    worst = table.loc[table["10 n"].idxmax()]
    name, _, detail = worst["name"].partition(",")
    times = [f"{float(f'{worst[size]:.2g}'):g}" for size in ("n / 10", "usual", "10 n")]
    beside = ""
    if "peer" in table:
        ratios = dict.fromkeys(f"{ratio:.1f}x" for ratio in table.ratio.agg(["min", "max"]))
        beside = f"{table.peer[table.ratio.idxmin()]}: {' to '.join(ratios)}"
    kind = worst.kind if len(table) > 1 else ""
    cells = f"`{name}`{detail and ','}{detail}", f"{worst.n:,}", kind, *times
    return f"| {' | '.join(cells)} | {table['peak MB'].max():.0f} | {beside} |"


if __name__ == "__main__":
    threadpool_limits(1)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for the commands and their peers
    tables, words = [], sys.argv[1:] or [""]
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for name, case in CASES.items():
            if any(word in name for word in words):
                tables.append(pd.DataFrame(measurements(name, case)))
                print(summary(tables[-1]), flush=True)
    pd.concat(tables).to_csv("everything.csv", index=False)
