"""The expected disagreements of a shuffle, in closed form."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from matchability.core.checks import finite_array
from matchability.core.conversion import GraphLike
from matchability.core.errors import InputError
from matchability.core.simple import as_simple_graph


def expected_disagreements(a: GraphLike, ks: ArrayLike) -> np.ndarray:
    """Return E[X] for a uniform derangement of a uniform k-subset of a simple graph, for each k.

    This is what Eq. 7 of Arroyo et al. estimates by sampling. X is twice the number of edges that
    land on a non-edge. A pair lands on itself, on one of the 2(n − 2) pairs that share a vertex
    with it (with probability P₁), or on one of the C(n − 2, 2) others (P₂); by symmetry, uniformly
    within each kind. With W = Σ d(d − 1) ordered pairs of edges that share a vertex,

        E[X] = 2 P₁ (m − W / (2(n − 2))) + 2 P₂ (m − (m(m − 1) − W) / C(n − 2, 2))
        P₁ = 2k (n − k + 1 − (k − 1) s) / (n(n − 1))
        P₂ = k (k − 3 + (k − 1) s) / (n(n − 1))

    where s = !(k − 2) / !k is the chance that a derangement swaps two given vertices.

    >>> expected_disagreements([[0, 1, 0], [1, 0, 1], [0, 1, 0]], [2, 3]).round(4).tolist()
    [1.3333, 2.0]
    """
    graph = as_simple_graph(a, least=2)
    n, m = graph.n, graph.m
    k = checked_sizes(ks, n).astype(np.float64)
    wedges = int(graph.degrees @ (graph.degrees - 1))
    swapped = _deranged_share(k - 2) / (_deranged_share(k) * k)  # (k − 1) s
    touching = 2 * k * (n - k + 1 - swapped) / (n * (n - 1))
    apart = k * (k - 3 + swapped) / (n * (n - 1))
    # Whole numbers up to the division, so that a complete graph gives exactly 0.
    near, far = 2 * (n - 2), (n - 2) * (n - 3) // 2
    lost_near = (m * near - wedges) / max(near, 1)
    lost_far = (m * far - m * (m - 1) + wedges) / max(far, 1)
    return 2 * (touching * lost_near + apart * lost_far)


def checked_sizes(ks: Any, n: int) -> np.ndarray:
    """Return shuffle sizes as an array, or raise an `InputError`."""
    listed = list(ks) if isinstance(ks, Iterable) and getattr(ks, "ndim", 1) == 1 else ks
    sizes = finite_array("ks", listed)
    if not (sizes.size and ((sizes >= 2) & (sizes <= n) & (sizes == sizes.round())).all()):
        raise InputError(f"each k must be a whole number from 2 to the {n} vertices, not {ks!r}")
    return sizes.astype(np.int64)


def _deranged_share(k: np.ndarray) -> np.ndarray:
    """Return !k / k!, the series for 1/e up to its kth term. Past 20, terms are below 10⁻¹⁹."""
    terms = np.cumprod(np.append(1, -1 / np.arange(1, 21)))
    return terms.cumsum()[np.minimum(k, 20).astype(np.int64)]
