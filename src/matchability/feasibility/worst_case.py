"""The shuffles that change a simple graph least. Theorem 4 of Arroyo et al. depends on these."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from matchability.channel.sampling import complement
from matchability.core.checks import check_count
from matchability.core.conversion import GraphLike
from matchability.core.graph import Graph
from matchability.core.overlap import disagreements
from matchability.core.seeding import Seed, derive_seed, generator
from matchability.core.simple import as_simple_graph
from matchability.feasibility.bounds import noise_bound
from matchability.feasibility.enumeration import MAX_ENUMERATED, all_shuffles
from matchability.feasibility.exact_means import checked_sizes
from matchability.feasibility.shuffles import shuffle_sizes
from matchability.feasibility.worst_case_kernels import grow_chain, improve, nearest_rows

MAX_MOVES = 10_000_000
SAMPLED = 4000


def look_alikes(a: GraphLike) -> pd.DataFrame:
    """Return a row for each vertex: the number of its nearest `look_alike`, and the `distance`.

    The distance of u and v counts the other vertices that are adjacent to just one of them. Twins
    have distance 0, and swapping u and v makes X = 2 · distance. Both columns are exact. The time
    is at most proportional to the sum of squared degrees.

    >>> look_alikes(Graph.from_edges(4, [(0, 1), (1, 2), (1, 3), (2, 3)]))
       look_alike  distance
    0           2         1
    1           2         1
    2           3         0
    3           2         0
    """
    ranked = _rank(as_simple_graph(a, least=2))
    columns = {"look_alike": ranked.vertices[ranked.nearest], "distance": ranked.distances}
    return pd.DataFrame(columns, index=ranked.vertices).sort_index()


def mean_look_alike_distance(graph: Graph) -> float:
    """Return the mean distance of `look_alikes`; in a large graph, over a sample of all degrees."""
    return float(_rank(graph, stride=1 + graph.n // SAMPLED).distances.mean())


def worst_swap(a: GraphLike) -> tuple[int, tuple[int, int]]:
    """Return the exact minimum of X over swaps of two vertices, and a pair that attains it.

    >>> worst_swap([[0, 1, 0], [1, 0, 1], [0, 1, 0]])
    (0, (0, 2))
    """
    table = look_alikes(a)
    u = int(table["distance"].argmin())
    return 2 * int(table["distance"][u]), (u, int(table["look_alike"][u]))


def worst_shuffles(
    a: GraphLike, ks: Iterable[int] | None = None, moves: int = 100_000, seed: Seed = None
) -> pd.DataFrame:
    """Search for the shuffle of exactly k vertices with the fewest disagreements X.

    Up to 9 vertices, all shuffles are tried. Beyond, the search starts from twins and look-alikes,
    and from a chain of neighbours, shifted or reversed. It tries `moves` changes to the best start;
    fewer if the mean degree is above 10. `ks` defaults to `shuffle_sizes(n)`. A row is one k:

    - `k`, `n`, and `fraction` (k / n);
    - `minimum`: the least X found, and `shuffle`, which attains it by sending i to `shuffle[i]`;
    - `lower`: a proved lower bound on X. A moved vertex and its image differ on at least
      distance − (k − 2) of the fixed vertices, where the distance is that of `look_alikes`;
    - `p_bound`: `noise_bound` at `minimum`;
    - `kind`: "exact" if `minimum` equals `lower`, as it does for k = 2. Otherwise "upper bound":
      the true minimum and the noise that Theorem 4 allows may be smaller.

    >>> from matchability.models import ring_lattice
    >>> worst_shuffles(ring_lattice(50, 1), [2, 10, 50], seed=1)[["k", "minimum", "kind"]]
        k  minimum         kind
    0   2        4        exact
    1  10        4  upper bound
    2  50        0        exact
    """
    graph = as_simple_graph(a, least=2)
    sizes = checked_sizes(shuffle_sizes(graph.n) if ks is None else ks, graph.n).ravel()
    moves = check_count("moves", moves, 0, MAX_MOVES)
    if graph.n <= MAX_ENUMERATED:
        rows = _enumerate(graph, sizes.tolist())
    else:
        rows = _search(_rank(graph), sizes.tolist(), moves, int(generator(seed).integers(2**63)))
    table = pd.DataFrame(rows, columns=["k", "minimum", "lower", "shuffle"])
    table.insert(2, "kind", np.where(table["minimum"] == table["lower"], "exact", "upper bound"))
    table.insert(3, "p_bound", noise_bound(table["minimum"], sizes, graph.n))
    return table.assign(fraction=sizes / graph.n, n=graph.n)


def disjoint_swaps(a: GraphLike) -> pd.DataFrame:
    """Pair the vertices off greedily, look-alikes first. Columns: `u`, `v`, and X, `disagreements`.

    The rows ascend in X. They are a set of disjoint permutations, as Theorem 4 (ii) asks for.

    >>> disjoint_swaps(Graph.from_edges(4, [(0, 1), (2, 3)]))["disagreements"].tolist()
    [0, 0]
    """
    ranked = _rank(as_simple_graph(a, least=2))
    paired = [u for group in _cheap_groups(ranked) for u in group[len(group) % 2 :]]
    u, v = np.reshape(paired, (-1, 2)).T
    rows = ranked.graph.adjacency
    distances = abs(rows[u] - rows[v]).sum(axis=1) - 2 * rows[u, v]
    columns = {"u": ranked.vertices[u], "v": ranked.vertices[v], "disagreements": 2 * distances}
    table = pd.DataFrame(columns, dtype=np.int64)
    return table.sort_values("disagreements", kind="stable", ignore_index=True)


@dataclass(frozen=True)
class _Ranked:
    """A graph renumbered by ascending degree, with its look-alikes. Vertex i was `vertices[i]`."""

    graph: Graph
    vertices: np.ndarray
    rows: tuple[np.ndarray, np.ndarray]
    nearest: np.ndarray
    distances: np.ndarray


def _rank(graph: Graph, stride: int = 1) -> _Ranked:
    # A shuffle changes the same pairs in the complement, so work on the sparser of the two.
    if 4 * graph.m > graph.n * (graph.n - 1):
        graph = complement(graph)
    vertices = np.argsort(graph.degrees, kind="stable")
    graph = graph.subgraph(vertices)
    first_of_degree = np.searchsorted(graph.degrees, np.arange(graph.n + 1))
    rows = graph.indptr, graph.indices.astype(np.int64)
    return _Ranked(graph, vertices, rows, *nearest_rows(*rows, first_of_degree, stride))


def _enumerate(graph: Graph, sizes: list[int]) -> list[tuple]:
    images, moved, counts = all_shuffles(graph)
    worst = [np.where(moved == k, counts, np.inf).argmin() for k in sizes]
    return [(moved[i], counts[i], counts[i], images[i].astype(np.int64)) for i in worst]


def _search(ranked: _Ranked, sizes: list[int], moves: int, seed: int) -> list[tuple]:
    graph, groups, distances = ranked.graph, _cheap_groups(ranked), np.sort(ranked.distances)
    chain = grow_chain(*ranked.rows, groups[0][0], max(sizes)).tolist()
    moves = int(moves / max(1, graph.degrees.mean() / 10))
    rows = []
    for k in sizes:
        lower = int(np.maximum(distances[:k] - (k - 2), 0).sum())
        lower += lower % 2  # As many edges are gained as lost.
        mirrored = [sorted({chain[i], chain[k - 1 - i]}) for i in range((k + 1) // 2)]
        starts = [_rotate(_take(plan, k), graph.n) for plan in (groups, [chain], mirrored)]
        image = min(starts, key=lambda start: disagreements(graph, graph, start))
        if disagreements(graph, graph, image) > lower:
            moved = np.flatnonzero(image != np.arange(graph.n))
            dice = generator(derive_seed(seed, k)).random((moves, 6))
            improve(*ranked.rows, ranked.nearest, image, moved, dice)
        shuffle = ranked.vertices[image][np.argsort(ranked.vertices)]
        rows.append((k, disagreements(graph, graph, image), lower, shuffle))
    return rows


def _cheap_groups(ranked: _Ranked) -> list[list[int]]:
    """Divide the vertices into classes of twins, then look-alike pairs, then pairs by degree."""
    n, nearest = ranked.graph.n, ranked.nearest.tolist()
    twins = np.flatnonzero(ranked.distances == 0)
    links = Graph.from_edges(n, np.column_stack([twins, ranked.nearest[twins]]))
    classes: dict[int, list[int]] = {}
    labels = connected_components(links.adjacency)[1][twins]
    for twin, label in zip(twins.tolist(), labels.tolist(), strict=True):
        classes.setdefault(label, []).append(twin)
    # Large classes first: only they can make up an odd k at no cost.
    groups = sorted(classes.values(), key=len, reverse=True)
    free = ranked.distances > 0
    for u in np.argsort(ranked.distances, kind="stable").tolist():
        if free[u] and free[nearest[u]]:
            free[u] = free[nearest[u]] = False
            groups.append([u, nearest[u]])
    rest = np.flatnonzero(free).tolist()
    return groups + [rest[start : start + 2] for start in range(0, len(rest), 2)]


def _take(groups: list[list[int]], k: int) -> list[list[int]]:
    """Return the first k vertices of the groups, as cycles of two or more."""
    cycles = []
    for group in groups:
        cycles.append(group[:k])
        k -= len(cycles[-1])
        if k == 0:
            break
    if len(cycles[-1]) == 1:
        if len(cycles[0]) > 2 and len(group) > 1:
            cycles[0], cycles[-1] = cycles[0][1:], group[:2]
        else:
            cycles[-2:] = [cycles[-2] + cycles[-1]]
    return cycles


def _rotate(cycles: list[list[int]], n: int) -> np.ndarray:
    """Return the permutation with these cycles."""
    image = np.arange(n)
    image[[u for cycle in cycles for u in cycle]] = [
        v for cycle in cycles for v in cycle[1:] + cycle[:1]
    ]
    return image
