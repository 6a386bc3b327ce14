"""Leading eigenvectors, and the groupings of vertices that they suggest."""

from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.cluster.vq import vq
from scipy.linalg import qr

from matchability.core.graph import Graph

MULTIPLICATIONS = 24


def as_operator(graph: Graph, dtype: type = np.float32) -> Any:
    """Return a simple graph's adjacency matrix: dense where that multiplies faster, else sparse."""
    ones: np.ndarray = np.ones(len(graph.indices), dtype)
    indptr = graph.indptr.astype(sp.get_index_dtype(maxval=len(ones)))
    matrix = sp.csr_array((ones, graph.indices, indptr), shape=(graph.n, graph.n))
    return matrix.toarray() if is_dense(graph) else matrix


def is_dense(graph: Graph) -> bool:
    """Whether a graph's adjacency matrix multiplies faster as a dense array."""
    return graph.n <= 10_000 and len(graph.indices) > 0.05 * graph.n**2


def leading_eigenpairs(
    matrix: Any, scale: np.ndarray, rank: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return the eigenpairs of diag(scale) · matrix · diag(scale) that are largest in magnitude.

    Subspace iteration takes a fixed time and cannot fail to converge. It finds the eigenvalues that
    stand out, and spends nothing on separating those of the noise, as Lanczos's method would.
    """
    n = len(scale)
    column = scale[:, None].astype(matrix.dtype)
    basis = rng.standard_normal((n, min(n, rank + 3)), dtype=matrix.dtype)
    for step in range(1, MULTIPLICATIONS + 1):
        basis = column * (matrix @ (column * basis))
        if step % 2 == 0:
            basis = np.ascontiguousarray(qr(basis, mode="economic", check_finite=False)[0])
    values, rotation = np.linalg.eigh(basis.T @ (column * (matrix @ (column * basis))))
    largest = np.argsort(-np.abs(values))[:rank]
    return values[largest], basis @ rotation[:, largest]


def cluster(points: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Label the points by k-means, the best of three greedy k-means++ starts on a subsample.

    SciPy's k-means fails when there are fewer distinct points than clusters, as in a regular graph.
    """
    some = points[rng.permutation(len(points))[:4000]].astype(float)
    best, least = some[:1], np.inf
    for _ in range(3):
        centres = some[rng.integers(len(some), size=1)]
        gaps = ((some - centres) ** 2).sum(axis=1)
        while len(centres) < count and gaps.sum() > 0:
            trials = some[rng.choice(len(some), 3, p=gaps / gaps.sum())]
            after = np.minimum(gaps, ((some - trials[:, None]) ** 2).sum(axis=2))
            pick = after.sum(axis=1).argmin()
            centres, gaps = np.vstack([centres, trials[pick]]), after[pick]
        for _ in range(8):
            labels, distances = vq(some, centres, check_finite=False)
            members = one_hot(labels, len(centres))
            centres = members.T @ some / np.maximum(members.sum(axis=0), 1)[:, None]
        if distances @ distances < least:
            best, least = centres, distances @ distances
    return vq(points, best.astype(points.dtype), check_finite=False)[0]


def equal_groups(points: np.ndarray, count: int) -> np.ndarray:
    """Label the points with groups of nearby ones, whose sizes differ by one at most.

    Each split is across the direction of widest spread.
    """
    labels = np.empty(len(points), np.int64)
    ends = np.arange(count + 1) * len(points) // count
    pending = [(np.arange(len(points)), 0, count)]
    while pending:
        members, first, last = pending.pop()
        if last - first == 1:
            labels[members] = first
            continue
        centred = points[members] - points[members].mean(axis=0)
        members = members[np.argsort(centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1])]
        middle = (first + last) // 2
        left, right = np.split(members, [ends[middle] - ends[first]])
        pending += [(left, first, middle), (right, middle, last)]
    return labels


def one_hot(labels: np.ndarray, count: int) -> np.ndarray:
    """Return the matrix with a row for each label, and a 1 in that label's column."""
    return np.eye(count, dtype=np.float32)[labels]
