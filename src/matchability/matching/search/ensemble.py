"""Run searches until they agree or the work is spent, with one result on any number of threads.

After the first two, they come in pairs. One *explores*: it starts afresh, and avoids what has been
found, so it finds a rival if there is one. The other *builds*: on the explorer's new pairs if those
contradict the best answer, and otherwise on the pairs that the searches agree on.
"""

import os
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import replace
from threading import Event

import numpy as np

from matchability.matching.confidence.pooling import Pool
from matchability.matching.confidence.symmetric_pairs import Symmetry
from matchability.matching.model.fitting import Model
from matchability.matching.model.tuning import (
    AGREED,
    AVOIDANCE,
    SEARCHES,
)
from matchability.matching.search.chain import Chain
from matchability.matching.search.greedy import pair_off
from matchability.matching.search.plans import Plan, plans
from matchability.matching.search.proposer import Proposer
from matchability.matching.search.run import budget, run

# Called with the searches done, and a guess at their total.
type Progress = Callable[[int, int], None]


def stopper(event: Event) -> Callable[[], None]:
    """Return the check that ends a search on another thread, which Ctrl-C does not reach."""

    def check() -> None:
        if event.is_set():
            raise CancelledError

    return check


def search(
    model: Model,
    symmetry: Symmetry,
    restarts: int | None,
    threads: int | None,
    rng: np.random.Generator,
    progress: Progress | None = None,
) -> Pool:
    """Return the pool of all searches."""
    problem, stopped = model.problem, Event()
    proposer, menu = Proposer(model, stopper(stopped)), plans(problem)
    hoped = model.fit(problem.known, hopeful=True)
    chains: list[Chain] = []
    heard, used = [problem.known > -2] * 2, menu[:2]
    is_fresh = [True, True]
    jobs = [(plan, hoped, problem.known, problem.start, None) for plan in used]
    workers = ThreadPoolExecutor(min(threads or os.process_cpu_count() or 1, 2))
    try:
        while True:
            futures = [workers.submit(run, proposer, *job, *rng.spawn(1)) for job in jobs]
            chains += [future.result() for future in futures]
            pool = workers.submit(Pool, list(chains), heard, is_fresh, symmetry).result()
            affordable = len(chains) * budget(problem) / sum(chain.steps for chain in chains)
            affordable *= 1 if pool.leader.score > 0 else 3  # A miss is worth more tries.
            total = (
                max(restarts, SEARCHES[0])
                if restarts
                else int(np.clip(affordable // 2 * 2, *SEARCHES))
            )
            if (
                not restarts
                and affordable < 2
                and pool.agreement > AGREED
                and pool.leader.score > 0
            ):
                total = 2  # Two that agree must do, if they alone spent the budget.
            if not restarts and sum(chain.score > 0 for chain in chains) == 1:
                total = max(total, min(len(chains) + 2, 6))  # A lone success deserves a witness.
            challenge = pool.challenge(len(chains) - 2)
            roots = pair_off(pool.agreed_pairs() if challenge is None else challenge, problem.known)
            # Where much is left unmatched, the other plans each get a try at that part.
            spare = [plan for plan in menu[-2:] if plan not in used and problem.size <= plan.side]
            spare *= bool(challenge is None and np.mean(roots < 0) > 0.3)
            is_settled = (
                pool.agreement > AGREED
                and pool.leader.score > 0
                and challenge is None
                and not spare
            )
            if progress:
                progress(len(chains), max(total, len(chains)))
            if len(chains) >= total or (is_settled and not restarts and len(chains) >= SEARCHES[0]):
                return pool
            plan, fit = used[pool.best], pool.leader.fit if pool.leader.score > 0 else hoped
            avoided = pool.pairs * AVOIDANCE * 2 ** (len(chains) // 2 % 3)
            fresh = [_next_plan(menu, used, pool, skip) for skip in (0, 1)]
            plan = spare[0] if spare and len(chains) >= SEARCHES[0] else plan
            jobs = [(_jittered(fresh[0]), fit, problem.known, None, avoided)]
            if pool.leader.score > 0 or challenge is not None:
                # A window that is not whole would mostly hold the vertices that have no partner.
                building = (
                    plan if challenge is not None or (roots < 0).sum() <= plan.side else Plan(None)
                )
                jobs.append(
                    (_jittered(building), fit, roots, None, None if challenge is None else avoided)
                )
                heard += [heard[0], (roots == problem.known) | (challenge is not None)]
            else:
                jobs.append((_jittered(fresh[1]), fit, problem.known, problem.start, None))
                heard += heard[:2]
            is_fresh += [True, jobs[1][2] is problem.known]
            used = [*used, fresh[0], plan if pool.leader.score > 0 else fresh[1]]
    finally:
        stopped.set()
        workers.shutdown(wait=False, cancel_futures=True)


def _next_plan(menu: list[Plan], used: list[Plan], pool: Pool, skip: int) -> Plan:
    """Repeat the cheapest plan that works. Until one does, take them all in turn."""
    if pool.leader.score <= 0:
        turn = len(used) + skip
        return menu[turn] if turn < len(menu) else menu[-1 - turn % 4]
    working = pool.is_fresh & (pool.odds.mean(axis=1) > 0.8)
    cheapest = min(np.flatnonzero(working), key=lambda i: pool.chains[i].steps, default=pool.best)
    # The whole matrix finds more than a narrow window.
    whole, size = menu[-4], pool.leader.model.problem.size
    if whole not in used and pool.agreement < AGREED and size <= whole.side:
        return whole
    return used[cheapest]


def _jittered(plan: Plan) -> Plan:
    """Start from random probabilities, so that a repeated plan breaks ties in a new way."""
    return replace(plan, schedule=plan.schedule and replace(plan.schedule, jitter=0.3))
