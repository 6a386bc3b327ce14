"""One search: a proposal, a chain that settles it, and more proposals for what that leaves poor."""

from collections.abc import Callable

import numpy as np
import scipy.sparse as sp

from matchability.core.graph import Graph
from matchability.core.overlap import conserved_degrees
from matchability.matching.model.fitting import Fit, Model
from matchability.matching.model.problem import Problem
from matchability.matching.model.tuning import BUDGET, BUDGET_SIZES
from matchability.matching.search.chain import Chain
from matchability.matching.search.plans import Plan
from matchability.matching.search.proposer import Proposer

# A search regrows up to so often, from this best explained share of its pairs. If it beats chance,
# it also keeps all that are explained this well against those.
REGROWTHS, ROOTS, DOUBT = 3, 0.3, 0.8


def budget(problem: Problem) -> float:
    """Return the steps that all searches together may take, beyond those that are always made."""
    return BUDGET * float(np.clip(problem.size, *BUDGET_SIZES))


def run(
    proposer: Proposer,
    plan: Plan,
    fit: Fit,
    roots: np.ndarray,
    start: sp.csr_array | None,
    avoided: sp.csr_array | None,
    rng: np.random.Generator,
) -> Chain:
    """Return a chain that has drawn its samples. Its `steps` count all the work of the search."""
    mapping, spent = proposer.propose(plan, fit, roots, start, avoided, rng)
    chain = _settled(proposer.model, mapping, rng, proposer.check)
    settling = chain.steps
    # A search starts in many places at once, and some grow wrong regions that no single move
    # undoes. The right regions are better explained, and now take over.
    for _ in range(REGROWTHS if plan.schedule else 0):
        roots = _well_explained(chain, *proposer.model.problem.supports)
        if np.mean(roots < 0) < 0.02 or spent + chain.steps > budget(proposer.model.problem) / (
            10 if chain.score > 0 else 2
        ):
            break
        mapping, steps = proposer.propose(plan, chain.fit, roots, None, None, rng)
        again = _settled(proposer.model, mapping, rng, proposer.check)
        gain = again.score - chain.score
        chain, other = (again, chain) if gain > 0 else (chain, again)
        spent += steps + other.steps
        if gain < 0.02 * abs(chain.score):
            break
    chain.sample(max(settling, budget(proposer.model.problem) / 15) * (chain.score > 0))
    chain.steps += spent
    return chain


def _settled(
    model: Model, mapping: np.ndarray, rng: np.random.Generator, check: Callable[[], None]
) -> Chain:
    chain = Chain(model, mapping, rng, check)
    chain.settle(budget(model.problem) / 5)
    return chain


def _well_explained(chain: Chain, a: Graph, b: Graph) -> np.ndarray:
    """Keep the pairs at and around which both graphs have the largest share of their edges."""
    mapping = chain.last
    kept = conserved_degrees(a, b, mapping)
    share = kept / np.maximum(a.degrees + b.degrees[mapping] - kept, 1)
    for _ in range(2):
        share = (share + a.adjacency @ share / np.maximum(a.degrees, 1)) / 2
    least = np.quantile(share, 1 - ROOTS)
    if chain.score > 0:
        least = min(least, DOUBT * share[share >= least].mean())
    return np.where((share >= least) | (chain.model.problem.known >= 0), mapping, -1)
