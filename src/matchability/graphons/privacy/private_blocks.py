"""A node-private block model of a large graph, by subsample and aggregate.

Rewiring a vertex changes the fit of one group of vertices, and each fit has a capped say in the
result. So privacy rests on nothing about the fits. docs/privacy.md has the proof.
"""

import math
import warnings
from functools import cache
from itertools import combinations, permutations

import numpy as np

from matchability.core.checks import check_count
from matchability.core.conversion import GraphLike
from matchability.core.graph import Graph
from matchability.graphons.estimation.fits import Fitter
from matchability.graphons.estimation.held_out import hide_edges
from matchability.graphons.graphon import StepGraphon
from matchability.graphons.privacy.mechanism import (
    Release,
    Vertices,
    check_epsilon,
    count_measurement,
    on_public_vertices,
    selection_measurement,
)
from matchability.graphons.spectral import cluster, one_hot

DENSITY_BUDGET = 0.1
HIDDEN_SHARE = 0.25
# A fit's penalty on a candidate is its distance, up to RADIUS, in whole steps from 0 to CAP.
RADIUS = 0.6
CAP = 1000
SIZE_WEIGHT = 8.0
# The rest is by the number of blocks. Fewer than GROUPS / ε cannot outvote the grid.
GROUPS = {2: 40, 3: 60}
GROUP_DEGREE = {2: 12, 3: 20}
GROUP_SIZE = {2: 100, 3: 150}
EDGE_SHARES = {2: 100, 3: 27}
BLOCK_SIZES: dict[int, list[tuple[int, ...]]] = {
    2: [(5, 5), (4, 6), (3, 7), (2, 8), (1, 9)],
    3: [(2, 2, 2), (1, 2, 3), (1, 1, 4)],
}


def release(
    graph: GraphLike, epsilon: float, blocks: int | None = None, *, vertices: Vertices = None
) -> Release:
    """Release a model of 1, 2 or 3 blocks that is ε-node-private, whatever the edges are.

    `vertices` lists the public vertex labels; a matrix needs none. Weights and directions are
    ignored. The randomness is the operating system's, and each call spends ε again. Two blocks
    need about 4,000 / ε vertices and a mean degree of 480 / ε; below that, `.warning` says so.
    By default there are two if the vertices suffice, and otherwise one.

    >>> release(1 - np.eye(30), 1.0, blocks=2).warning.split(". ")[0]
    'This release is mostly noise: 30 vertices are too few to be useful'
    """
    check_epsilon(epsilon)
    private, epsilon = on_public_vertices(graph, vertices), float(epsilon)
    n = private.n
    if blocks is None:
        blocks = 2 if n >= needs(epsilon, 2)[0] else 1
    blocks = check_count("blocks", blocks, 1, max(GROUPS))
    for_density = epsilon if blocks == 1 else DENSITY_BUDGET * epsilon
    edges = count_measurement(n - 1, for_density)(len(private.indices) // 2)
    degree = min(max(2 * edges / n, 0.0), n - 1.0)
    graphon = StepGraphon([[1.0]])
    if blocks > 1:
        groups = _group_count(n, degree, epsilon, blocks)
        select = selection_measurement(CAP, epsilon - for_density)
        chosen = select(scores(private, groups, blocks, np.random.default_rng()))
        values, sizes = candidates(blocks)
        graphon = _within_density(StepGraphon(values[chosen], sizes[chosen]), degree / (n - 1))
    warning = noise_warning(n, degree, epsilon, blocks)
    return Release(graphon, degree / (n - 1), n, epsilon, "subsample and aggregate", warning)


def needs(epsilon: float, blocks: int) -> tuple[int, int]:
    """Return the vertices and the mean degree below which a release is mostly noise.

    >>> needs(1.0, 2)
    (4000, 480)
    """
    if blocks == 1:
        # Ten times the scale of the noise on the mean degree.
        return math.ceil(20 / epsilon) + 1, math.ceil(20 / epsilon)
    groups = _fewest_groups(epsilon, blocks)
    return groups * GROUP_SIZE[blocks], groups * GROUP_DEGREE[blocks]


def noise_warning(n: int, degree: float, epsilon: float, blocks: int) -> str | None:
    """Say why a release is mostly noise, from public numbers and the released mean degree."""
    least_vertices, least_degree = needs(epsilon, blocks)
    if n < least_vertices:
        cause = f"{n:,} vertices are too few to be useful"
    elif degree < least_degree:
        cause = f"its mean degree, {math.floor(degree):,} with noise, is too low to be useful"
    else:
        return None
    return (
        f"This release is mostly noise: {cause}. At epsilon {epsilon:g}, a {blocks}-block model "
        f"needs about {least_vertices:,} vertices and a mean degree of {least_degree:,}."
        + " One block, the density alone, needs far less."
        * (blocks > 1)
    )


def _within_density(graphon: StepGraphon, density: float) -> StepGraphon:
    """Keep density · W ≤ 1 and the mean of W at 1, so that samples have the released density.

    What lies above the cap moves to the other blocks, in proportion to their room.
    """
    if density * graphon.values.max() <= 1:
        return graphon
    room = StepGraphon(np.maximum(1 / density - graphon.values, 0), graphon.sizes)
    # The room is at least what must stay free, but for rounding, which can leave none at all.
    free = 1 / density - 1
    share = free / room.mean if free < room.mean else 1.0
    return StepGraphon(1 / density - share * room.values, graphon.sizes)


def _fewest_groups(epsilon: float, blocks: int) -> int:
    return max(math.ceil(GROUPS[blocks] / epsilon), 3)


def _group_count(n: int, degree: float, epsilon: float, blocks: int) -> int:
    """More groups sharpen the vote, as long as each stays large and dense enough to fit."""
    fewest = _fewest_groups(epsilon, blocks)
    affordable = min(degree / GROUP_DEGREE[blocks], n / GROUP_SIZE[blocks]) / 2
    return min(int(np.clip(affordable, fewest, 3 * fewest)), max(n // 10, 1))


@cache
def candidates(blocks: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the public grid of graphons of mean 1, as block values and block sizes.

    It has each listed choice of sizes with each way to deal equal shares of the edges to the
    pairs of blocks.
    """
    rows, columns = np.triu_indices(blocks)
    slots = EDGE_SHARES[blocks] + len(rows) - 1
    bars = np.array(list(combinations(range(slots), len(rows) - 1)))
    dealt = (np.diff(bars, prepend=-1, append=slots) - 1) / EDGE_SHARES[blocks]
    masses = np.zeros((len(dealt), blocks, blocks))
    masses[:, rows, columns] += dealt / 2
    masses[:, columns, rows] += dealt / 2
    sizes = [np.divide(parts, sum(parts)) for parts in BLOCK_SIZES[blocks]]
    values = np.concatenate([masses / np.outer(size, size) for size in sizes])
    return values, np.repeat(sizes, len(dealt), axis=0)


def scores(graph: Graph, groups: int, blocks: int, rng: np.random.Generator) -> np.ndarray:
    """Return minus each candidate's penalties, summed over random groups of vertices. Not private.

    For any fixed `rng`, rewiring one vertex moves each score by CAP at most.
    """
    values, sizes = candidates(blocks)
    areas = (sizes[:, :, None] * sizes[:, None, :]).reshape(len(sizes), -1)
    values = values.reshape(len(sizes), -1)
    # A squared distance is then the product of a candidate's features with a fit's.
    own = (areas * values**2).sum(axis=1) + SIZE_WEIGHT * (sizes**2).sum(axis=1)
    features = np.vstack([own, (areas * values).T, areas.T, sizes.T]).astype(np.float32)
    total = np.zeros(len(sizes), np.int64)
    members = np.array_split(rng.permutation(graph.n), groups)
    # A generator each, or one group's edges would shift the random numbers of the next.
    for group, own_rng in zip(members, rng.spawn(groups), strict=True):
        # Neither a warning nor an error may tell of a group's edges.
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            try:
                fit = fit_group(graph.subgraph(group), blocks, own_rng)
            except Exception:
                continue
            total -= _penalties(features, *fit)
    return total


def fit_group(graph: Graph, blocks: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return the values, of mean 1, and the sizes of a group's blocks.

    The blocks are found on some pairs and measured on the others. Measured on the same pairs, they
    would show communities in a uniform graph.
    """
    rest, hidden = hide_edges(graph, HIDDEN_SHARE, rng)
    fitter = Fitter(rest, blocks, rng)
    start = one_hot(cluster(fitter.embedding(blocks), blocks, rng), blocks)
    members = one_hot(fitter.soft_blocks(start, 4)[1].argmax(axis=1), blocks).astype(float)
    counts, found = members.sum(axis=0), members[hidden[:, 0]].T @ members[hidden[:, 1]]
    found = found + found.T
    pairs = np.outer(counts, counts) - np.diag(counts)
    non_edges = pairs - members.T @ (fitter.adjacency @ members) - found
    density = found / np.maximum(found + HIDDEN_SHARE * non_edges, 1)
    sizes = counts / graph.n
    # Rounded to the grid's sizes, so that their sampling noise does not blur the vote on values.
    choices = [order for parts in BLOCK_SIZES[blocks] for order in permutations(parts)]
    listed = np.divide(choices, sum(choices[0]))
    return density / (sizes @ density @ sizes), listed[np.abs(listed - sizes).sum(axis=1).argmin()]


def _penalties(features: np.ndarray, values: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return each candidate's penalty, from 0 to CAP. A fit of NaNs gives CAP to all."""
    weights = []
    for order in map(list, permutations(range(len(sizes)))):
        flat = values[order][:, order].ravel()
        weights.append([1, *(-2 * flat), *(flat**2), *(-2 * SIZE_WEIGHT * sizes[order])])
    squared = (np.array(weights, np.float32) @ features).min(axis=0) + SIZE_WEIGHT * sizes @ sizes
    return np.rint(CAP * np.fmin(np.sqrt(np.abs(squared)) / RADIUS, 1)).astype(np.int64)
