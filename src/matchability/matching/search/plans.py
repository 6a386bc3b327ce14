"""The ways to propose a start, cheapest first. No one of them suits every graph."""

from dataclasses import dataclass, replace

import numpy as np

from matchability.matching.model.problem import Problem
from matchability.matching.model.tuning import ENOUGH_KNOWN, WINDOWS
from matchability.matching.search.soft import Schedule

# A graph is dense from a median degree of n / 5, held within this range.
DENSE = (12, 40)
# Degrees that vary less than this times a random graph's give a search nothing to go by.
REGULAR = 0.3
GENTLE = Schedule(steps=32, contrast=2)
# With many neighbours each, the evidence varies little, so the search has to end colder.
COLD = Schedule(steps=32, first_beta=0.6, last_beta=3, contrast=2)
SHARP = Schedule(steps=32, first_beta=0.3, hub_damping=0.6)
SLOW = Schedule(steps=60, first_beta=0.1, contrast=30, triangles=True)
STEADY = Schedule(steps=60, first_beta=0.5, hub_damping=0.4)


@dataclass(frozen=True)
class Plan:
    """One way to propose."""

    schedule: Schedule | None  # None leaves it all to the chain
    side: int = 0  # of the window, if it is square
    hints: bool = True  # whether weights, traits and similarities are heeded


def plans(problem: Problem) -> list[Plan]:
    """Return the plans for a problem. One of the first two ignores the hints, in case they lie."""
    degrees = [graph.degrees[graph.degrees > 0] for graph in problem.supports]
    is_dense = all(len(d) and np.median(d) > np.clip(len(d) / 5, *DENSE) for d in degrees)
    is_regular = any(len(d) and d.var() < REGULAR * d.mean() for d in degrees)
    first = replace(COLD if is_dense else GENTLE, triangles=is_regular)
    size, given = problem.size, np.mean(problem.known >= 0)
    # A dense graph's edges take as much room as its whole matrix.
    wide = int(max(WINDOWS[1], min(4 * np.sqrt(sum(d.sum() for d in degrees)), 2 * WINDOWS[1])))
    narrow = int(np.clip(size / 6, *WINDOWS))
    found = [
        Plan(first, wide),
        Plan(SHARP, wide, hints=False),
        Plan(SLOW, wide),
        Plan(STEADY, wide),
    ]
    # Growth from a narrow window is far faster, but goes by the bare edges.
    is_bare = not (
        given or problem.traits or problem.similarity is not None or problem.start is not None
    )
    if size > (1.5 * narrow if is_bare and problem.layers[0][0].weights is None else wide):
        found = [Plan(first, narrow), Plan(SHARP, narrow, hints=False), *found]
    # Chains that grow from the known pairs alone are cheap, and the most independent of each other.
    if given > ENOUGH_KNOWN:
        found = [Plan(None) if size > wide else found[0], Plan(None), *found]
    return found
