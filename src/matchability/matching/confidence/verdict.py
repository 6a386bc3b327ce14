"""From a pool of chains to the answer: its solutions, their probabilities, and whether it holds."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from matchability.core.overlap import disagreements
from matchability.feasibility.worst_case import mean_look_alike_distance
from matchability.matching.confidence.pooling import Pool
from matchability.matching.model.fitting import Fit
from matchability.matching.model.tuning import (
    LEAST_LEAD,
    LEAST_SOLUTION,
    LOOK_ALIKE_RATIO,
    NEGLIGIBLE,
)
from matchability.matching.search.chain import Chain
from matchability.matching.search.greedy import as_matrix, completed, pair_off


@dataclass(frozen=True, eq=False)
class Verdict:
    """The answer to a problem. Probabilities of pairs are folded by its symmetry."""

    solutions: list[tuple[np.ndarray, float]]  # complete mappings, likeliest first
    confirmed: sp.csr_array
    mean: sp.csr_array
    related: bool
    fit: Fit
    sample: np.ndarray  # the partial matching that the fit describes
    sweeps: int


def judge(pool: Pool) -> Verdict:
    """Sum a pool up."""
    leaders = [pool.best, *sorted(set(pool.solution_of.tolist()) - {pool.best})]
    odds = np.ones(len(leaders))
    for place, leader in enumerate(leaders[1:], start=1):
        region = pool.rivalry(pool.best, leader)
        odds[place] = np.divide(
            *(
                pool.odds[pool.solution_of == x].max(axis=0)[region].mean()
                for x in (leader, pool.best)
            )
        )
    solutions = [
        (_mapping(pool, leaders[place]), float(odds[place] / odds.sum()))
        for place in np.argsort(-odds, kind="stable")
        if odds[place] >= LEAST_SOLUTION * odds.sum()
    ]
    # Graphs that are merely alike also beat chance, but in a new way in every search.
    is_reproduced = solutions[0][1] > LEAST_LEAD
    ratio = _look_alike_ratio(pool.leader)
    is_reproduced &= ratio < LOOK_ALIKE_RATIO
    related = is_reproduced and _evidence(pool, *solutions[0]) > NEGLIGIBLE
    # Searches on unrelated graphs meet by chance, so there a pair must be confirmed twice more.
    confirmed = pool.confirmed if related else pool.unanimous / max(ratio, 1) ** 4
    leader = pool.leader
    if not related and leader.score <= NEGLIGIBLE:
        solutions = [(_best_proposal(pool), 1.0)]
    return Verdict(solutions, confirmed, pool.mean, related, leader.fit, leader.last, leader.sweeps)


def _best_proposal(pool: Pool) -> np.ndarray:
    """Guess with the hints taken on trust. The chains dissolve whatever is too small to fit."""
    model, problem = pool.leader.model, pool.leader.model.problem
    hoped = model.fit(problem.known, hopeful=True)
    guesses = [completed(chain.start, hoped, problem.traits) for chain in pool.chains]
    if problem.similarity is not None or any(trait.is_attribute for trait in problem.traits):
        return max(guesses, key=lambda guess: hoped.worths(guess).sum())
    return min(guesses, key=lambda guess: sum(disagreements(*x, guess) for x in problem.layers))


def _mapping(pool: Pool, leader: int) -> np.ndarray:
    """Return one solution's best guess: its best chain's, except where the others agree on more."""
    members, chain = np.flatnonzero(pool.solution_of == leader), pool.chains[leader]
    problem, symmetry = chain.model.problem, pool.symmetry
    confirmed = pool.within[leader][1]
    own = as_matrix(chain.last, problem.shape)
    # Its own pairs, and the caller's, settle the ties between symmetric choices in one way.
    scores = pool.sampled(members) + chain.marginals * 0.02 + own / 1000
    scores = (scores if problem.start is None else scores + problem.start * own).tocoo()
    if scores.nnz:
        scores.data += symmetry.at(confirmed, *scores.coords)
    return completed(pair_off(scores, problem.known), chain.fit, problem.traits)


def _evidence(pool: Pool, mapping: np.ndarray, probability: float) -> float:
    """Return the log odds of the confirmed pairs, against graphs that share no vertex.

    That is a lower bound on the model's Bayes factor. Known pairs need not be paid for.
    """
    chain, symmetry = pool.leader, pool.symmetry
    rows, known = np.flatnonzero(mapping >= 0), chain.model.problem.known
    chances = (
        symmetry.at(pool.confirmed, rows, mapping[rows])
        * symmetry.b_sizes[symmetry.b[mapping[rows]]]
    )
    confirmed = known.copy()
    confirmed[rows] = np.where(chances > 0.5 * probability, mapping[rows], known[rows])
    return chain.model.evidence(chain.fit, confirmed, chain.fit.worths(confirmed))


def _look_alike_ratio(chain: Chain) -> float:
    """Return how far vertices are from their partners, over how far from their own look-alikes.

    Unrelated graphs with one geometry can agree on most edges. But then a vertex's partner is no
    more like it than some other vertex of its own graph is, and this is about 2. It is 0 where
    known pairs, weights or hints bear witness too.
    """
    problem, terms, last = chain.model.problem, chain.fit.terms, chain.last
    rows = np.flatnonzero(last >= 0)
    hints = chain.model.hints.worths(terms, rows, last[rows]).sum() + chain.fit.edges.weights.sum()
    if len(rows) < 3 or hints > NEGLIGIBLE or (problem.known >= 0).any():
        return 0.0
    a, b = problem.supports[0].subgraph(rows), problem.supports[1].subgraph(last[rows])
    # The best of all mappings brings partners closer by luck, by about this share.
    apart = 2 * disagreements(a, b, np.arange(a.n)) / a.n * (1 + 1.7 / a.n**0.5)
    # No look-alike is closer than 1, but for twins, which a matching need not tell apart.
    return apart if apart < 1 else apart / max(1, *map(mean_look_alike_distance, (a, b)))
