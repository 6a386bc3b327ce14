"""Run searches until two agree, on several threads, with the same result on any number of them."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import scipy.sparse as sp

from matchability.matching.confidence.pooling import Judge, Verdict
from matchability.matching.confidence.significance import dispersion, significance
from matchability.matching.exact.isomorphism import exact_copy
from matchability.matching.model.edge_model import Model
from matchability.matching.qap.assignment import assign
from matchability.matching.qap.faq import first_iterate, maximise, random_iterate
from matchability.matching.qap.objective import Objective
from matchability.matching.search.run import Run, sample_marginals, search
from matchability.matching.search.soft import Schedule

# No one schedule suits every graph. Later runs take these in turn again, from random starts.
SCHEDULES = (
    Schedule(steps=32, contrast=2),
    Schedule(steps=32, first_beta=0.3, contrast=10, hub_damping=0.6),
    Schedule(first_beta=0.1, contrast=30, steps=60, triangles=True),
    Schedule(first_beta=0.5, contrast=10, hub_damping=0.4, steps=60),
)
# With many neighbours each, the evidence varies little, so the first search has to end colder.
# That is from a median degree of n / 5, held within this range.
DENSE = (12, 40)
DENSE_SCHEDULE = Schedule(steps=32, first_beta=0.6, last_beta=3, contrast=2)
JITTER = 0.2
# Degrees that vary less than this times a random graph's give the first search nothing to go by.
REGULAR = 0.3
CONFIRMED = 0.93
# Past this dispersion, two runs may agree only because both failed in the same region.
PATCHY = 3.0
# Chance optima score alike, so a score this many times the next one is no chance optimum.
CLEAR_LEAD = 1.25
# Runs go in pairs until confirmed, or until they have covered this many cells of n × n matrices.
CELL_BUDGET = 6_000_000
MAX_RUNS = 16
# Below this size the first guess says little, and runs cost next to nothing.
TINY = 30
# The cells that the runs in progress may hold together, at 12 bytes each.
CELLS_AT_ONCE = 220_000_000

type Method = Callable[[Model, int, np.random.Generator], Run]


def best_run(
    model: Model,
    method: Method,
    restarts: int | None,
    threads: int | None,
    rng: np.random.Generator,
) -> tuple[Run, Verdict]:
    """Return the best run by the problem's objective, and the verdict on it."""
    judge = Judge(model)
    if method is annealed and (copy := exact_copy(model)):
        return copy, judge.verdict(copy, copy)
    limit = restarts or _most_runs(model)
    batch = limit if restarts or model.problem.n < TINY else 2
    generators, runs = rng.spawn(limit + 2), list[Run]()
    room = max(2, CELLS_AT_ONCE // model.problem.n**2)
    pool = ThreadPoolExecutor(min(threads or os.process_cpu_count() or 1, room))
    try:
        checker = pool.submit(annealed, model, 1, generators[1]) if limit == 1 else None
        while True:
            indices = range(len(runs), len(runs) + batch)
            runs += pool.map(lambda index: method(model, index, generators[index]), indices)
            runs = ranked(model, method, runs)
            second = checker.result() if checker else runs[1]
            runs[0], second = pool.submit(
                _best_and_witness, model, method, runs[0], second, generators[-1]
            ).result()
            verdict = judge.verdict(runs[0], second)
            confirmed = verdict.trust == 1 and verdict.agreement >= CONFIRMED
            if len(runs) >= limit or (confirmed and dispersion(model, runs[0].mapping) < PATCHY):
                return runs[0], verdict
    finally:
        model.abandoned.set()
        pool.shutdown(wait=False, cancel_futures=True)


def ranked(model: Model, method: Method, runs: list[Run]) -> list[Run]:
    """Sort the runs by the objective, best first, and ties by their likelihood."""
    objective = model.problem.objective if method is plain_faq else model.objective()
    return sorted(runs, key=lambda run: (-objective(run.mapping), -model.score(run.mapping)))


def annealed(model: Model, index: int, rng: np.random.Generator) -> Run:
    """Run the default search."""
    if model.problem.n < TINY and index >= len(SCHEDULES) and index % 2:
        return plain_faq(model, index, rng)
    schedule = SCHEDULES[index % len(SCHEDULES)]
    degrees = [graph.degrees[graph.degrees > 0] for graph in model.problem.supports]
    if index == 0 and all(len(d) and np.median(d) > np.clip(len(d) / 5, *DENSE) for d in degrees):
        schedule = DENSE_SCHEDULE
    if index == 0 and any(len(d) and d.var() < REGULAR * d.mean() for d in degrees):
        schedule = replace(schedule, triangles=True)
    if index >= len(SCHEDULES):
        schedule = replace(schedule, jitter=1.0 if model.problem.n < TINY else JITTER)
    return search(model, schedule, rng)


def plain_faq(model: Model, index: int, rng: np.random.Generator) -> Run:
    """Run FAQ on the vertices in no known pair: from the start given, then from random ones."""
    problem = model.problem
    rows, columns = problem.unknown()
    anchors = np.flatnonzero(problem.known >= 0)
    linear = (
        sp.csr_array((problem.n, problem.n)) if problem.similarity is None else problem.similarity
    )
    for a, b in problem.layers:
        for x, y in ((a.adjacency, b.adjacency), (a.adjacency.T, b.adjacency.T)):
            linear = linear + x[:, anchors] @ y[:, problem.known[anchors]].T
    layers = [(a.subgraph(rows), b.subgraph(columns)) for a, b in problem.layers]
    objective = Objective(layers, linear[rows][:, columns] if linear.nnz else None)
    if index:
        iterate = random_iterate(len(rows), rng)
    elif problem.start is None:
        iterate = first_iterate(None, len(rows))
    else:
        iterate = first_iterate(assign(problem.start[rows][:, columns].toarray()), len(rows))
    permutation, iterations = maximise(objective, iterate)
    mapping = problem.known.copy()
    mapping[rows] = columns[permutation]
    return Run(mapping, sample_marginals(model, model.fit(mapping), mapping, rng), iterations)


def _most_runs(model: Model) -> int:
    """Return the even number of runs that the budget allows."""
    # The swaps walk two steps out from each vertex, which is what dense graphs cost.
    steps = int((model.problem.supports[1].degrees ** 2).sum()) * len(model.views)
    runs = int(np.clip(CELL_BUDGET // max(model.problem.n**2, steps), 2, MAX_RUNS))
    return runs + runs % 2


def _best_and_witness(
    model: Model, method: Method, best: Run, second: Run, rng: np.random.Generator
) -> list[Run]:
    """Return the two runs to judge. If only the best succeeded, one is regrown from it."""
    lead = model.score(best.mapping) > CLEAR_LEAD * model.score(second.mapping)
    if not (lead and significance(model, best.mapping) > 1):
        return [best, second]
    again = search(model, replace(SCHEDULES[1], jitter=JITTER), rng, best)
    return ranked(model, method, [best, again]) if method is annealed else [best, again]
