"""Left convergence at bounded degree: what a random vertex sees (Benjamini and Schramm, 2001)."""

from collections import Counter

from matchability.conversion import GraphLike
from matchability.graphons.graphon import check_count, simple_graph

# The root and the edges, numbered so that isomorphic rooted graphs are equal.
RootedGraph = tuple[int, tuple[tuple[int, int], ...]]


def neighbourhood_distribution(graph: GraphLike, radius: int = 1) -> dict[RootedGraph, float]:
    """Return each rooted ball of this radius, as (root, edges), with its share of the vertices.

    >>> list(neighbourhood_distribution([[0, 1, 0], [1, 0, 1], [0, 1, 0]]).values())
    [0.6666666666666666, 0.3333333333333333]
    """
    check_count("radius", radius, 0, 100)
    whole = simple_graph(graph).to_igraph()
    whole.vs["vertex"] = range(whole.vcount())
    counts: Counter[RootedGraph] = Counter()
    for root in range(whole.vcount()):
        ball = whole.induced_subgraph(whole.neighborhood(root, radius))
        is_root = [int(vertex == root) for vertex in ball.vs["vertex"]]
        ball = ball.permute_vertices(ball.canonical_permutation(color=is_root))
        counts[ball.vs["vertex"].index(root), tuple(sorted(ball.get_edgelist()))] += 1
    return {ball: count / whole.vcount() for ball, count in counts.most_common()}


def neighbourhood_distance(a: GraphLike, b: GraphLike, radius: int = 1) -> float:
    """Return the total variation distance between two graphs' distributions of rooted balls.

    >>> neighbourhood_distance([[0, 1], [1, 0]], [[0, 0], [0, 0]])
    1.0
    """
    first, second = neighbourhood_distribution(a, radius), neighbourhood_distribution(b, radius)
    return sum(abs(first.get(ball, 0) - second.get(ball, 0)) for ball in first | second) / 2
