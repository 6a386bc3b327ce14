"""Match two graphs without knowing any pair."""

from threading import Event
from typing import Any

import numpy as np
import scipy.sparse as sp

from matchability.core.checks import check_count
from matchability.core.conversion import GraphLike
from matchability.core.errors import InputError
from matchability.core.graph import Graph
from matchability.core.overlap import disagreements, pair_table
from matchability.core.seeding import Seed, generator
from matchability.matching.exact.isomorphism import exact_copy
from matchability.matching.model.edge_model import Model
from matchability.matching.model.problem import Problem, comparable_layers, pose
from matchability.matching.result import Alignment
from matchability.matching.search.restarts import annealed, best_run, plain_faq, ranked

METHODS = {"auto": annealed, "faq": plain_faq}
MAX_VERTICES = 2_000_000
MAX_EDGES = 50_000_000
MAX_RESTARTS = 10_000


def match(
    a: GraphLike,
    b: GraphLike,
    known: Any = None,
    *,
    similarity: Any = None,
    start: Any = None,
    method: str = "auto",
    restarts: int | None = None,
    threads: int | None = None,
    seed: Seed = None,
) -> Alignment:
    """Find which vertex of `b` each vertex of `a` is, and how sure that is.

    The graphs may be weighted, directed and of different sizes; every vertex of the smaller is
    matched. A list of graphs on the same vertices is one graph with several layers of edges.
    Direction or weights that only one graph has are ignored, and `.notes` says so.

    - `known`: pairs that must hold, as a NumPy array of vertex numbers, or a dict or a data frame
      of labels. A list of pairs may hold either, where that is not ambiguous.
    - `similarity`: a matrix, dense or sparse, with a row for each vertex of `a` and a column for
      each of `b`; larger means likelier. Its units do not matter, except that `method="faq"` adds
      it to tr(AᵀPBPᵀ) as it is.
    - `start`: a guess, which may be wrong. Pairs, a mapping with −1 for no guess, or a matrix.
    - `method`: "auto", or "faq" for plain FAQ from the barycentre.
    - `restarts`: how many searches to run, of which the best is kept. By default they go on until
      two agree, and FAQ runs once. A single one is checked by another, for the confidence
      alone. The result does not depend on `threads`.

    >>> from matchability import corrupt, models
    >>> a = models.gnp(100, 0.1, seed=1)
    >>> b, truth = corrupt(a, 0.01, seed=2)
    >>> result = match(a, b, seed=3)
    >>> result.related, float((result.mapping == truth).mean())
    (True, 1.0)
    """
    if method not in METHODS:
        raise InputError(f"method must be {' or '.join(map(repr, METHODS))}, not {method!r}")
    for name, count in {"restarts": restarts, "threads": threads}.items():
        if count is not None:
            check_count(name, count, 1, MAX_RESTARTS)
    layers, notes = comparable_layers(a, b)
    first, second = layers[0]
    problem, order, rng = _shuffled_problem(layers, seed, known, similarity, start)
    pairs, probabilities = sp.eye_array(0, format="csr"), sp.csr_array((0, 0))
    table, iterations, related = np.zeros((2, 2), int), 0, False
    if problem.size:
        model = Model(problem)
        restarts = restarts or (1 if method == "faq" else None)
        run, verdict = best_run(model, METHODS[method], restarts, threads, rng)
        pairs = sp.eye_array(problem.n, format="csr")[order[run.mapping]]
        probabilities = verdict.probabilities[:, np.argsort(order)]
        iterations, related = run.iterations, verdict.related
        for x, y in model.problem.loopless:
            table += pair_table(x, y, run.mapping, problem.size)
    if first.n > second.n:
        pairs, probabilities, table = pairs.T.tocsr(), probabilities.T.tocsr(), table.T
    for matrix in (pairs, probabilities):
        matrix.resize((first.n, second.n))
    mapping = np.full(first.n, -1)
    mapping[np.diff(pairs.indptr) > 0] = pairs.indices
    (neither, only_b), (only_a, both) = table.tolist()
    return Alignment(
        mapping=mapping,
        disagreements=sum(disagreements(x, y, mapping) for x, y in layers),
        iterations=iterations,
        a_labels=first.labels,
        b_labels=second.labels,
        confidence=(pairs * probabilities).sum(axis=1),
        related=related,
        conserved_edges=both,
        edge_correctness=both / max(sum(x.m - x.loops for x, _ in layers), 1),
        s3=both / max(both + only_a + only_b, 1),
        lost=only_a / max(both + only_a, 1),
        added=only_b / max(neither + only_b, 1),
        notes=tuple(notes),
        alternatives=probabilities,
    )


def find_mapping(
    a: GraphLike, b: GraphLike, restarts: int = 1, seed: Seed = None, abandoned: Event | None = None
) -> np.ndarray:
    """Return only the mapping of `match`, on one thread, which saves the work of confirming it.

    Another thread can end the search with a `CancelledError`, by setting `abandoned`.
    """
    layers, _ = comparable_layers(a, b)
    problem, order, rng = _shuffled_problem(layers, seed)
    mapping = np.full(layers[0][0].n, -1)
    if problem.size:
        model, generators = Model(problem, abandoned), rng.spawn(restarts)
        runs = (annealed(model, index, generators[index]) for index in range(restarts))
        best = exact_copy(model) or ranked(model, annealed, list(runs))[0]
        partners = order[best.mapping[: problem.size]]
        if len(mapping) == problem.size:
            return partners
        mapping[partners] = np.arange(problem.size)
    return mapping


def _shuffled_problem(
    layers: list[tuple[Graph, Graph]],
    seed: Seed,
    known: Any = None,
    similarity: Any = None,
    start: Any = None,
) -> tuple[Problem, np.ndarray, np.random.Generator]:
    """Pose the problem with the larger graph's vertices in a random order, which is returned."""
    _check_size(layers)
    problem = pose(layers, known, similarity, start)
    # A stream of its own: the first draw from the same seed is the shuffle that `corrupt` made.
    rng = generator(seed).spawn(1)[0]
    # Ties go by vertex order, which would favour a truth that follows the order of the files.
    order = rng.permutation(problem.n)
    return problem.reordered(order), order, rng


def _check_size(layers: list[tuple[Graph, Graph]]) -> None:
    for name, side in zip("ab", zip(*layers, strict=True), strict=True):
        n, m = side[0].n, sum(layer.m for layer in side)
        if n > MAX_VERTICES or m > MAX_EDGES:
            raise InputError(
                f"{name} has {n:,} vertices and {m:,} edges, which need about "
                f"{(5000 * n + 200 * m) / 1e9:,.0f} GB to match; "
                f"the limits are {MAX_VERTICES:,} and {MAX_EDGES:,}"
            )
