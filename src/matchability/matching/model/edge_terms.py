"""What edges are worth, and how that is fitted.

An edge of one graph is *shared* with the other with probability s, and is otherwise there by chance
alone, with probability p. That chance follows from the graph itself: an edge between hubs, or one
that closes triangles, is no surprise. The share s is fitted, as a logistic function of the same
features and of the weight. The ranks of a shared edge's two weights differ by a Laplace variable.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from matchability.core.compiled import kernel
from matchability.core.graph import Graph
from matchability.core.overlap import edge_images
from matchability.matching.model.traits import quantiles
from matchability.matching.model.tuning import SAY

SLOPES = np.append(0, 2.0 ** np.arange(-1, 10, 0.5))
GRID = (np.arange(64) + 0.5) / 64


@dataclass(frozen=True, eq=False)
class Edges:
    """One graph's edges, sorted into classes that look alike. Class 0 stands for no edge."""

    support: Graph
    classes: np.ndarray  # kinds × the support's entries
    ranks: np.ndarray
    triangles: np.ndarray  # by entry
    layer: np.ndarray  # by class, as are the rest
    chance: np.ndarray
    surprise: np.ndarray
    features: np.ndarray
    spreads: list[np.ndarray]  # by layer: evenly spaced ranks of its weights
    densities: np.ndarray  # by layer


def classify(layers: list[Graph], support: Graph) -> Edges:
    """Sort edges by their ends' degrees, their triangles and their weight, each rounded."""
    sources, targets, degrees = support.sources, support.indices, support.degrees
    triangles = _common_neighbours(support.indptr, targets)
    closure = triangles / np.sqrt(degrees[sources] * degrees[targets], dtype=np.float32)
    shape = (
        np.rint(2 * np.log2(1 + triangles)).clip(max=15) * 8 + np.ceil(7 * closure**0.5)
    ).astype(np.int32)
    weighted = any(layer.weights is not None for layer in layers)
    keys, ranks, spreads = [], [], []
    for number, layer in enumerate(layers):
        ends = layer.degrees, np.bincount(layer.indices, minlength=layer.n)
        logs = [np.log(np.maximum(end, 1), dtype=np.float32) for end in ends]
        rank = np.full(1, 0.5) if layer.weights is None else quantiles(layer.weights)
        spreads.append(np.quantile(rank, GRID, method="nearest"))
        rarity = (
            np.log(max(len(layer.indices), 1)) - logs[0][layer.sources] - logs[1][layer.indices]
        )
        key = (number * 64 + np.rint(2 * rarity).clip(0, 63).astype(np.int32)) * 16
        key += (16 * rank).astype(np.int32)
        for entries in _entries(layer, support):
            keys.append(np.append(key * 128, -128)[entries] + shape * (entries >= 0))
            ranks.append(np.append(rank + 0 * key, 0)[entries] if weighted else [])
    stacked = np.array(keys).reshape(len(keys), -1).clip(min=-1) + 1
    counts = np.bincount(stacked.ravel(), minlength=1)
    counts[0] = 1
    used = np.flatnonzero(counts) - 1
    layer_of, rarity, rank, triangle, closed = np.unravel_index(
        used.clip(min=0), (len(layers), 64, 16, 16, 8)
    )
    chance = -np.expm1(-np.exp(-rarity / 2))
    # The edges of a clique are not so many surprises: this share of them would span it.
    spanning = 2 / (1 + 2 ** (triangle / 2))
    surprise = -spanning * np.log(chance) - (1 - spanning) * np.log(
        np.maximum(chance, ((closed - 0.5) / 7) ** 2)
    )
    features = np.column_stack([rarity / 4, rank / 4, triangle / 4])
    return Edges(
        support,
        (np.cumsum(counts > 0) - 1).astype(np.uint32)[stacked],
        np.array(ranks, np.float32),
        triangles,
        np.where(used < 0, -1, layer_of),
        chance,
        surprise,
        features,
        spreads,
        np.array([min(len(g.indices) / max(g.n * (g.n - 1), 1), 0.5) for g in layers]),
    )


@dataclass(frozen=True, eq=False)
class EdgeFit:
    """The fitted worth of both graphs' edges."""

    conserved: list[np.ndarray]  # by graph and class
    exposed: list[np.ndarray]
    slopes: np.ndarray  # by layer
    weights: np.ndarray  # by layer: what the weights add in all


def fit_edges(a: Edges, b: Edges, layer_of: np.ndarray, mapping: np.ndarray) -> EdgeFit:
    """Fit each layer's rates to the edges among matched vertices."""
    images = edge_images(a.support, b.support, mapping)
    entries = np.flatnonzero(images >= 0)
    kept = a.classes[:, entries], b.classes[:, images[entries]]
    is_kept = (kept[0] > 0) & (kept[1] > 0)
    matched = mapping >= 0, np.bincount(mapping[mapping >= 0], minlength=b.support.n) > 0
    layers = layer_of.max() + 1
    slopes, worths, offsets = np.zeros((3, layers))
    for layer in range(layers if a.ranks.size and b.ranks.size else 0):
        gaps = np.abs(a.ranks[:, entries] - b.ranks[:, images[entries]])
        gaps = gaps[is_kept & (layer_of == layer)[:, np.newaxis]]
        slopes[layer], offsets[layer], worths[layer] = _weight_slope(
            gaps, a.spreads[layer], b.spreads[layer]
        )
    shares, founds, means = [], [], np.zeros((2, layers))
    for side, (edges, other) in enumerate([(a, b), (b, a)]):
        graph, size = edges.support, len(edges.layer)
        among = np.repeat(matched[side], graph.degrees) & matched[side][graph.indices]
        # Each edge stands at both its ends.
        tried = np.bincount(edges.classes[:, among].ravel(), minlength=size) / 2
        found = np.bincount(kept[side][is_kept], minlength=size) / 2
        share = np.zeros(size)
        for layer in range(layers):
            own = edges.layer == layer
            share[own] = _logistic(edges.features[own], found[own], tried[own])
        q = other.densities[edges.layer]
        shares.append(np.maximum((share - q) / (1 - q), 1e-3))
        founds.append(found + 1e-6)
        for layer in range(layers):
            own = edges.layer == layer
            means[side, layer] = (shares[-1][own] @ founds[-1][own] + 1e-9) / (
                founds[-1][own].sum() + 2e-9
            )
    # Either graph may be explained by the other. The way that explains more has the larger say.
    explained = [
        np.log1p(means[1 - side, x.layer] * np.expm1(x.surprise)) for side, x in enumerate((a, b))
    ]
    says = np.array(
        [
            np.bincount(x.layer[1:], (found * gain)[1:], layers)
            for x, found, gain in zip((a, b), founds, explained, strict=True)
        ]
    )
    says = (says + 1e-9) ** SAY
    says /= says.sum(axis=0)
    conserved, exposed = [], []
    for side, (edges, s) in enumerate(zip((a, b), shares, strict=True)):
        p, own = edges.chance, edges.layer
        # What a pair that is an edge in neither graph adds, shared out among the edges.
        neither = np.log1p(s * p / (1 - p))
        worth = (
            says[side, own] * explained[side]
            + says[1 - side, own] * np.log(s / means[side, own])
            + (neither + offsets[own]) / 2
        )
        conserved.append((worth - np.log1p(-s)) * (own >= 0))
        exposed.append((np.log1p(-s) - neither + says[side, own] * neither / p) * (own >= 0))
    return EdgeFit(conserved, exposed, slopes, worths)


def _logistic(features: np.ndarray, found: np.ndarray, tried: np.ndarray) -> np.ndarray:
    """Return each class's share by logistic regression, with a normal prior on the coefficients."""
    centred = features - tried @ features / (tried.sum() + 1e-9) * (tried.sum() > 0)
    design = np.column_stack([np.ones(len(tried)), centred])
    prior = np.diag([0.25] + [4.0] * features.shape[1])
    coefficients = np.zeros(design.shape[1])
    coefficients[0] = np.log((found.sum() + 1) / (tried.sum() - found.sum() + 1))
    for _ in range(4):
        share = expit(design @ coefficients)
        curvature = (design.T * (tried * share * (1 - share))) @ design + prior
        slope = design.T @ (found - tried * share) - prior @ coefficients
        coefficients += np.linalg.solve(curvature, slope).clip(-1, 1)
    return expit(design @ coefficients).clip(max=1 - 1e-4)


def _weight_slope(gaps: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Fit the log likelihood ratio, offset − slope · gap. Return those two, and its sum."""
    by_chance, counts = np.unique(
        np.abs(first[:, np.newaxis] - second).round(3), return_counts=True
    )
    offsets = -np.log(np.exp(-np.outer(SLOPES, by_chance)) @ counts / counts.sum() + 1e-9)
    worths = (offsets * len(gaps) - SLOPES * gaps.sum()) / 2
    best = np.argmax(worths - np.log(len(gaps) + 2) * (SLOPES > 0))
    return np.array([SLOPES[best], offsets[best], worths[best]])


def _entries(layer: Graph, support: Graph) -> list[np.ndarray]:
    """Return, for each entry of the support, the layer's entry or −1; then the same backwards."""
    identity = np.arange(support.n)
    forwards = edge_images(support, layer, identity)
    if not layer.directed:
        return [forwards]
    return [forwards, forwards[np.argsort(support.indices, kind="stable")]]


@kernel
def _common_neighbours(indptr: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """Count each edge's triangles from its end of lower degree, by a sample if that is high."""
    n = len(indptr) - 1
    counts, marks = np.zeros(len(indices), np.float32), np.full(n, -1)
    back = indptr[:-1].copy()  # where each vertex's next edge back to an earlier row stands
    for vertex in range(n):
        first, last = indptr[vertex], indptr[vertex + 1]
        for edge in range(first, last):
            marks[indices[edge]] = vertex
        for edge in range(first, last):
            other = indices[edge]
            size, reverse = indptr[other + 1] - indptr[other], back[other]
            back[other] += 1
            if size < last - first or (size == last - first and other < vertex):
                stride, found = 1 + size // 128, 0
                for step in range(indptr[other], indptr[other + 1], stride):
                    found += marks[indices[step]] == vertex
                counts[edge] = counts[reverse] = min(found * stride, size)
    return counts
