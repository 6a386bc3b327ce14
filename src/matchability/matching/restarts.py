"""Run searches until two agree, on several threads, with the same result on any number of them."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import scipy.sparse as sp

from matchability.matching.assignment import assign
from matchability.matching.confidence import Judge, Verdict
from matchability.matching.faq import first_iterate, maximise, random_iterate
from matchability.matching.isomorphism import exact_copy
from matchability.matching.likelihood import Model
from matchability.matching.objective import Objective
from matchability.matching.search import Run, sample_marginals, search
from matchability.matching.significance import significance
from matchability.matching.soft import Schedule

# No one schedule suits every graph. Later runs take these in turn again, from random starts.
SCHEDULES = (
    Schedule(steps=32, contrast=2),
    Schedule(steps=32, first_beta=0.3, contrast=10, hub_damping=0.6),
    Schedule(first_beta=0.1, contrast=30, steps=60, triangles=True),
    Schedule(first_beta=0.5, contrast=10, hub_damping=0.4, steps=60),
)
JITTER = 0.2
# Degrees that vary less than this times a random graph's give the first search nothing to go by.
REGULAR = 0.3
CONFIRMED = 0.93
# Chance optima score alike, so a score this many times the next one is no chance optimum.
CLEAR_LEAD = 1.25
# Runs go in pairs until confirmed, or until they have covered this many cells of n × n matrices.
CELL_BUDGET = 6_000_000
MAX_RUNS = 16
# Below this size the first guess says little, and runs cost next to nothing.
TINY = 30
# The cells that the runs in progress may hold together, at 12 bytes each.
CELLS_AT_ONCE = 220_000_000

Method = Callable[[Model, int, np.random.Generator], Run]


def best_run(
    model: Model,
    method: Method,
    restarts: int | None,
    threads: int | None,
    rng: np.random.Generator,
) -> tuple[Run, Verdict]:
    """Return the best run by the problem's objective, and the verdict on it."""
    problem = model.problem
    cells = max(problem.n**2, 1)
    # The swaps walk two steps out from each vertex, which is what dense graphs cost.
    cost = max(cells, int((problem.supports[1].degrees ** 2).sum()) * len(model.views))
    limit = restarts or int(np.clip(CELL_BUDGET // cost, 2, MAX_RUNS))
    limit += limit % 2 * (restarts is None)
    batch = limit if restarts or problem.n < TINY else 2
    workers = min(threads or os.cpu_count() or 1, max(2, CELLS_AT_ONCE // cells))
    generators, judge = rng.spawn(limit + 2), Judge(model)
    if method is annealed and (copy := exact_copy(model)):
        return copy, judge.verdict(copy, copy)
    runs: list[Run] = []
    pool = ThreadPoolExecutor(workers)
    try:
        checker = pool.submit(annealed, model, 1, generators[1]) if limit == 1 else None
        while True:
            indices = range(len(runs), len(runs) + batch)
            runs += pool.map(lambda index: method(model, index, generators[index]), indices)
            runs = ranked(model, method, runs)
            leaders = [runs[0], checker.result()] if checker else runs[:2]
            if _far_ahead(model, *leaders):
                # The others failed, so a search from its roots has to confirm it instead.
                schedule = replace(SCHEDULES[1], jitter=JITTER)
                again = pool.submit(search, model, schedule, generators[-1], runs[0]).result()
                leaders = [runs[0], again]
                if method is annealed:
                    leaders = ranked(model, method, leaders)
                runs[0] = leaders[0]
            verdict = judge.verdict(*leaders)
            if len(runs) >= limit or (verdict.trust == 1 and verdict.agreement >= CONFIRMED):
                return runs[0], verdict
    finally:
        model.abandoned = True
        pool.shutdown(cancel_futures=True)


def ranked(model: Model, method: Method, runs: list[Run]) -> list[Run]:
    """Sort the runs by the objective, best first."""
    objective = model.problem.objective if method is plain_faq else model.objective()
    return sorted(runs, key=lambda run: -objective(run.mapping))


def annealed(model: Model, index: int, rng: np.random.Generator) -> Run:
    """Run the default search."""
    if model.problem.n < TINY and index >= len(SCHEDULES) and index % 2:
        return plain_faq(model, index, rng)
    schedule = SCHEDULES[index % len(SCHEDULES)]
    degrees = [graph.degrees[graph.degrees > 0] for graph in model.problem.supports]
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


def _far_ahead(model: Model, best: Run, second: Run) -> bool:
    lead = model.score(best.mapping) > CLEAR_LEAD * model.score(second.mapping)
    return lead and significance(model, best.mapping) > 1
