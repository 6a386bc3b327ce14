"""Answer "can this network be matched?"."""

from dataclasses import dataclass, field

import pandas as pd
from numpy.typing import ArrayLike

from matchability.assessment.answer import Answer, find_answer
from matchability.assessment.noise import noise_levels
from matchability.assessment.shuffle_comparison import compare_shuffles
from matchability.assessment.tables import curve_table, degree_table, orbit_table, vertex_table
from matchability.assessment.trials import (
    Progress,
    default_replicates,
    default_restarts,
    run_trials,
)
from matchability.core.checks import check_count
from matchability.core.conversion import GraphLike, as_graph
from matchability.core.errors import InputError
from matchability.core.graph import Graph
from matchability.core.seeding import Seed, generator
from matchability.feasibility.symmetry import orbits
from matchability.matching.matcher import MAX_EDGES, MAX_VERTICES

TABLES = ("curve", "trials", "by_degree", "vertices", "orbits", "shuffles", "worst_shuffles")
MAX_REPLICATES = 10_000
# Trials on a large graph with only a few orbits take minutes, and add nothing to its ceiling.
FEW_ORBITS = 10
LARGE = 1000


@dataclass(frozen=True, eq=False, repr=False)
class Assessment:
    """What the report shows. docs/assess.md describes the columns of each table."""

    answer: Answer
    curve: pd.DataFrame  # a noise level
    trials: pd.DataFrame  # a level and a replicate
    by_degree: pd.DataFrame  # a level and a band of degrees
    vertices: pd.DataFrame  # a vertex, in the graph's order
    orbits: pd.DataFrame  # a group of interchangeable vertices
    shuffles: pd.DataFrame  # a shuffle size
    worst_shuffles: pd.DataFrame  # a vertex that the worst shuffle of some size moves
    graph: Graph = field(kw_only=True)
    noise: str = field(kw_only=True)  # what p is: flip, delete, rewire, lost or added
    restarts: int = field(kw_only=True)
    notes: tuple[str, ...] = field(kw_only=True)

    def tables(self) -> dict[str, pd.DataFrame]:
        """Return every data frame by name, with the answer as a `summary` of one row."""
        summary = {"vertices": self.graph.n, "edges": self.graph.m, "noise": self.noise}
        summary |= vars(self.answer)
        del summary["sentences"], summary["half_between"]  # Neither fits in a cell.
        return {"summary": pd.DataFrame([summary])} | {name: getattr(self, name) for name in TABLES}

    def __repr__(self) -> str:
        answer = self.answer
        headline = f"{answer.verdict.capitalize()}. {answer.reason}"
        return "\n".join([headline, *answer.sentences, *self.notes])


def assess(
    a: GraphLike,
    p: ArrayLike | None = None,
    *,
    noise: str = "flip",
    lost: ArrayLike | None = None,
    added: ArrayLike | None = None,
    replicates: int | None = None,
    restarts: int | None = None,
    threads: int | None = None,
    seed: Seed = None,
    progress: Progress | None = None,
) -> Assessment:
    """Measure how much of a graph can be matched to a noisy, shuffled copy of itself.

    A low accuracy is what this library's matcher achieved. It is no proof of anonymity.

    - `p`: the noise levels. By default six that suit the graph: fewer if matching collapses,
      and more while half of the vertices are found.
    - `noise`: "flip" flips each pair with probability p, as Arroyo et al. do. "delete" loses each
      edge with probability p, and "rewire" also adds as many at random.
    - `lost`, `added`: in place of those two, the rates of `corrupt` at each level; 0 if not given.
    - `replicates`: the trials at each level. By default 10, 5, 3 or 1, by size; 0 runs none.
    - `restarts`: the searches in each trial. By default 2, or 1 above 500 vertices.
    - `progress`: called after each trial with the number done, the total, and (p, accuracy) if
      that ends a level, or else None.

    The result does not depend on `threads`.

    >>> from matchability.models import ring_lattice
    >>> assess(ring_lattice(20, 1), replicates=0)  # doctest: +ELLIPSIS
    Unmatchable. The graph is a ring, so all 20 vertices are interchangeable.
    At best 5% of the 20 vertices can be matched on average, by any method: ...
    """
    graph = as_graph(a)
    if not (2 <= graph.n <= MAX_VERTICES and graph.m <= MAX_EDGES):
        raise InputError(
            f"an assessment takes 2 to {MAX_VERTICES:,} vertices and up to {MAX_EDGES:,} edges, "
            f"but the graph has {graph.n:,} and {graph.m:,}"
        )
    counts = ("replicates", replicates, 0), ("restarts", restarts, 1), ("threads", threads, 1)
    for name, count, least in counts:
        if count is not None:
            check_count(name, count, least, MAX_REPLICATES)
    levels = noise_levels(graph, p, noise, lost, added)
    base_seed = int(generator(seed).integers(2**63))
    orbit, notes = orbits(graph), []
    if replicates is None:
        replicates = default_replicates(graph.n)
        if levels.chosen and orbit.max() < FEW_ORBITS and graph.n > LARGE:
            replicates = 0
            notes.append("No trials were run, as symmetry settles it. Set replicates to run them.")
    restarts = restarts or default_restarts(graph.n)
    simple = graph.simple()
    if simple is not graph:
        notes.append(
            "The ceiling and the trials use the graph's direction, weights and loops, and noise "
            "leaves the weights of surviving edges as they are. Degrees, twins, look-alikes and "
            "the worst case ignore all three."
        )

    shuffles, worst = compare_shuffles(simple, base_seed)
    trials = run_trials(graph, orbit, levels, replicates, restarts, base_seed, threads, progress)
    curve = curve_table(levels, trials, orbit)
    vertices = vertex_table(graph, orbit, levels, trials)
    return Assessment(
        find_answer(graph, levels.kind, curve, vertices, shuffles),
        curve,
        trials.table,
        degree_table(vertices, trials.table["p"].unique().tolist()),
        vertices,
        orbit_table(vertices),
        shuffles,
        worst,
        graph=graph,
        noise=levels.kind,
        restarts=restarts,
        notes=tuple(notes),
    )
