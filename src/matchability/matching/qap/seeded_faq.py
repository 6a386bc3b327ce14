"""Plain FAQ with known pairs, layers and similarities, as `match(method="faq")` runs it."""

import numpy as np
import scipy.sparse as sp

from matchability.matching.model.problem import Problem, padded
from matchability.matching.qap.assignment import assign
from matchability.matching.qap.faq import first_iterate, maximise, random_iterate
from matchability.matching.qap.objective import Objective


def seeded_faq(problem: Problem, restarts: int, rng: np.random.Generator) -> tuple[np.ndarray, int]:
    """Return the best mapping and its iterations: from the start given, then from random ones."""
    size, n = problem.shape
    mapping = np.pad(problem.known, (0, n - size), constant_values=-1)
    anchors, rows = np.flatnonzero(mapping >= 0), np.flatnonzero(mapping < 0)
    columns = np.setdiff1d(np.arange(n), mapping)
    layers = [(padded(a, n), b) for a, b in problem.layers]

    def square(matrix: sp.csr_array | None) -> sp.csr_array:
        return sp.csr_array((n, n)) if matrix is None else sp.eye_array(n, size).tocsr() @ matrix

    linear = square(problem.similarity)
    for a, b in layers:
        for x, y in ((a.adjacency, b.adjacency), (a.adjacency.T, b.adjacency.T)):
            linear = linear + x[:, anchors] @ y[:, mapping[anchors]].T
    free_layers = [(a.subgraph(rows), b.subgraph(columns)) for a, b in layers]
    objective = Objective(free_layers, linear[rows][:, columns] if linear.nnz else None)
    start = None
    if problem.start is not None:
        start = assign(square(problem.start)[rows][:, columns].toarray())
    runs = [maximise(objective, first_iterate(start, len(rows)))]
    runs += [maximise(objective, random_iterate(len(rows), rng)) for _ in range(restarts - 1)]
    permutation, iterations = max(runs, key=lambda run: objective(run[0]))
    mapping[rows] = columns[permutation]
    return mapping[:size], iterations
