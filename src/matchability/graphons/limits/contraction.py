"""Homomorphisms of a small pattern, summed by matrix products without listing any."""

from itertools import combinations
from typing import Any

import numpy as np
import scipy.sparse as sp

from matchability.core.errors import InputError
from matchability.core.graph import Graph

# Entries that a sparse product stores, and paths that it follows.
MAX_ENTRIES, MAX_PATHS = 100_000_000, 2_000_000_000
# Multiplications of dense entries. A partial map costs as many as BRANCH, besides its products.
MAX_PRODUCTS, BRANCH = 10**12, 5_000_000
CHUNK = 1_000_000


def contract(pattern: Graph, matrix: Any, sizes: np.ndarray) -> Any:
    """Return Σ ∏ sizes[xᵢ] ∏ matrix[xᵢ, xⱼ] over all maps x, in the arithmetic of the arguments.

    A pattern that `needs_branching` takes a dense matrix.
    """
    links = dict.fromkeys(map(tuple, pattern.edges().tolist()), matrix)
    return _contract(dict.fromkeys(range(pattern.n), sizes), links, 1)


def needs_branching(pattern: Graph) -> bool:
    """Whether a pattern has a K₄ minor, so that products of matrices alone cannot sum it out."""
    links = set(map(frozenset, pattern.edges().tolist()))
    while links:
        around = min(([link for link in links if v in link] for v in set().union(*links)), key=len)
        if len(around) > 2:
            return True
        links = links.difference(around) | {one ^ other for one, other in combinations(around, 2)}
    return False


def _contract(weights: dict[int, np.ndarray], links: dict[tuple, Any], branches: int) -> Any:
    """Sum, over all maps, the product of the vertices' weights and the links' matrix entries.

    A vertex with two links or fewer is summed out by a matrix product. A link (u, v) has u < v.
    """
    total = 1
    while weights:
        vertex = min(weights, key=lambda v: _cost(v, links))
        weight = weights.pop(vertex)
        around = {
            sum(link) - vertex: links.pop(link) if link[0] == vertex else links.pop(link).T
            for link in sorted(links)
            if vertex in link
        }
        if len(around) > 2:
            return total * _branch(weight, around, weights, links, branches)
        if len(around) == 2:
            (u, left), (v, right) = sorted(around.items())
            weighted = left.T if (weight == 1).all() else _scaled_columns(left.T, weight)
            links[u, v] = _product(weighted, right, links.get((u, v)))
        elif around:
            ((u, matrix),) = around.items()
            weights[u] = weights[u] * (weight @ matrix)
        else:
            total *= weight.sum()
    return total


def _cost(vertex: int, links: dict[tuple, Any]) -> tuple[int, int]:
    """Fewest links first, and then the fewest entries to compute or to read."""
    own = [link for link in links if vertex in link]
    across = tuple(sorted(sum(link) - vertex for link in own))
    return len(own), sum(links[link].size for link in ([across] if across in links else own))


def _branch(weight: np.ndarray, around: dict, weights: dict, links: dict, branches: int) -> float:
    """Try each image of one vertex, which confines its neighbours to that image's neighbours."""
    branches *= len(weight)
    total = 0.0
    for image in np.flatnonzero(weight):
        kept: dict[int, Any] = dict.fromkeys(weights, slice(None))
        confined = dict(weights)
        for vertex, matrix in around.items():
            if not matrix[image].all():  # A slice copies nothing.
                kept[vertex] = np.flatnonzero(matrix[image])
            confined[vertex] = (weights[vertex] * matrix[image])[kept[vertex]]
        lengths = list(map(len, confined.values()))
        _check(branches * (BRANCH + max(lengths) ** 3), MAX_PRODUCTS, "multiplications")
        if all(lengths):
            cut = {(u, v): matrix[kept[u]][:, kept[v]] for (u, v), matrix in links.items()}
            total += weight[image] * _contract(confined, cut, branches)
    return total


def _scaled_columns(matrix: Any, weight: np.ndarray) -> Any:
    # SciPy's elementwise product would take several copies of the entries.
    return matrix @ sp.diags_array(weight, dtype=None) if sp.issparse(matrix) else matrix * weight


def _product(left: Any, right: Any, link: Any) -> Any:
    """Return left @ right, times the entries of `link` unless that is None."""
    if sp.issparse(left):
        paths = left.count_nonzero(axis=0).astype(float) @ right.count_nonzero(axis=1)
        entries = min(paths, left.shape[0] ** 2)
        if link is not None:
            left, right, link = left.tocsr(), right.T.tocsr(), link.tocsr(copy=True)
            cells = link.tocoo(copy=False)
            work = np.cumsum(np.diff(left.indptr)[cells.row] + np.diff(right.indptr)[cells.col])
            if work.max(initial=0) < paths or entries > 10 * CHUNK:
                return _product_at(left, right, link, work)
            right = right.T
        _check(paths, MAX_PATHS, "paths")
        _check(entries, MAX_ENTRIES, "stored entries")
    return left @ right if link is None else link * (left @ right)


def _product_at(rows: Any, columns: Any, link: Any, work: np.ndarray) -> Any:
    """Multiply each entry of the link by the product of its row and column, and store no other."""
    _check(work.max(initial=0), MAX_PATHS, "paths")
    sources = link.tocoo(copy=False).row
    rows.sort_indices()
    columns.sort_indices()
    for part in np.split(np.arange(link.nnz), np.flatnonzero(np.diff(work // CHUNK)) + 1):
        link.data[part] *= (rows[sources[part]] * columns[link.indices[part]]).sum(axis=1)
    return link


def _check(needed: float, limit: int, what: str) -> None:
    if needed > limit:
        raise InputError(f"this count needs {needed:,.0f} {what}; the limit is {limit:,}")
