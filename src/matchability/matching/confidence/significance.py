"""Whether a mapping shows more than unrelated graphs with these degrees could."""

import numpy as np
from scipy.special import gammaln

from matchability.core.graph import Graph
from matchability.core.overlap import conserved_degrees, disagreements, edge_images
from matchability.feasibility.worst_case import mean_look_alike_distance
from matchability.matching.model.edge_model import Model, weight_agreement

# The shares of edges that might be copied, of which the likeliest is taken.
COPIED_SHARES = np.append(np.linspace(0, 0.975, 40), 0.999)
# The best of all mappings brings partners closer by luck, by about this share over √n.
LUCK = 1.7


def significance(model: Model, mapping: np.ndarray) -> float:
    """Return the mapping's log likelihood ratio, over the log of the number of mappings like it.

    The ratio is against independent graphs with these degrees, and mappings are alike if they pair
    the same degrees. By the union bound, unrelated graphs of that kind seldom get above 1.
    """
    evidence = sum(_log_likelihood_ratio(a, b, mapping) for a, b in model.layers)
    problem = model.problem
    free = np.flatnonzero(problem.known < 0)
    sides = list(zip(problem.supports, (free, mapping[free]), strict=True))
    a_degrees, b_degrees = (graph.degrees[vertices] for graph, vertices in sides)
    choices = (
        _log_orderings(a_degrees)
        + _log_orderings(b_degrees)
        - _log_orderings(a_degrees * problem.n + b_degrees)
    )
    # Degrees that agree by chance narrow the choice only as far as their correlation shows.
    real = free < problem.size
    narrowing = real.sum() * _information(a_degrees[real], b_degrees[real])
    choices = max(choices, gammaln(len(free) + 1) - narrowing)
    choices -= max(log_twin_swaps(*side) for side in sides)
    # The term log n pays for the choice of the rates and of the degrees to pair.
    return evidence / (choices + np.log(problem.n + 2))


def look_alike_ratio(model: Model, mapping: np.ndarray) -> float:
    """Return how far vertices are from their partners, over how far from their own look-alikes.

    Unrelated graphs with the same geometry or clusters can agree on most edges. But then a vertex's
    partner is no more like it than some other vertex of its own graph is, and this is about 2.
    The least over the views and graphs is returned, or the first that is below 1.
    """
    problem, least = model.problem, np.inf
    for view in model.views if problem.size > 2 else []:
        a, b = problem.supports
        images = mapping
        if len(model.views) > 1 or problem.size < problem.n:
            images = np.arange(problem.size)
            matched = view.restricted(images, mapping[images])
            a, b = (Graph.from_matrix(matrix).simple() for matrix in (matched.a, matched.b))
        apart = 2 * disagreements(a, b, images) * (1 + LUCK / a.n**0.5)
        for graph in (a, b) if a.m and b.m else ():
            least = min(least, apart / max(1, graph.n * mean_look_alike_distance(graph)))
            if least < 1:
                return least
    return least if least < np.inf else 0.0


def dispersion(model: Model, mapping: np.ndarray) -> float:
    """Return Pearson's dispersion of the vertices' conserved edges, the lesser of the two graphs'.

    It is about 1 if edges are lost independently, and far more if one region is matched wrongly.
    """
    a, b = model.problem.supports
    kept, dispersions = conserved_degrees(a, b, mapping), []
    for degrees in (a.degrees, b.degrees[mapping]):
        expected = degrees * (share := kept.sum() / max(degrees.sum(), 1))
        squares = (kept - expected) ** 2 / np.maximum(expected * (1 - share), 1e-9)
        dispersions.append(squares.sum() / max(np.count_nonzero(degrees), 1))
    return min(dispersions)


def _information(first: np.ndarray, second: np.ndarray) -> float:
    """Return the mutual information of two normal variables with the correlation of these logs."""
    x, y = (
        np.log1p(values) - np.log1p(values).sum() / max(len(values), 1)
        for values in (first, second)
    )
    return -np.log(max(1 - (x @ y) ** 2 / max((x @ x) * (y @ y), 1e-9), 1e-9)) / 2


def _log_likelihood_ratio(a: Graph, b: Graph, mapping: np.ndarray) -> float:
    """Compare "each edge of a is copied to b, or else is there by chance" with chance alone."""
    conserved = edge_images(a, b, mapping) >= 0
    if not conserved.any():
        return 0.0
    sources, targets = mapping[a.sources[conserved]], mapping[a.indices[conserved]]
    expected = b.degrees[sources] * np.bincount(b.indices)[targets] / len(b.indices)
    surprises, counts = np.unique(np.log(expected.clip(max=1)).round(1), return_counts=True)
    ratios = np.log1p(np.outer(COPIED_SHARES, np.expm1(-surprises))) @ counts
    ratios += np.log1p(-COPIED_SHARES) * np.count_nonzero(~conserved)
    of_weights = weight_agreement(a, b, mapping)[2] * conserved.sum()
    return (ratios.max() + of_weights) / (1 if a.directed else 2)


def _log_orderings(classes: np.ndarray) -> float:
    """Return the log of the number of permutations that keep each vertex in its class."""
    return gammaln(np.unique(classes, return_counts=True)[1] + 1).sum()


def log_twin_swaps(graph: Graph, vertices: np.ndarray) -> float:
    """Return the log of the number of ways to permute twins, which all give the same mapping."""
    tags = np.random.default_rng(0).integers(2**30, size=graph.n).astype(float)
    neighbourhoods = graph.adjacency @ tags
    return sum(_log_orderings(keys[vertices]) for keys in (neighbourhoods, neighbourhoods + tags))
