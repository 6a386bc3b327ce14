"""The summary statistics of Table 1 of Arroyo et al."""

import numpy as np

from matchability.core.conversion import GraphLike, as_graph
from matchability.core.errors import InputError
from matchability.core.patterns import count_triangles


def network_summary(graph: GraphLike) -> dict[str, float]:
    """Return a row of Table 1. As in the paper, a degree is a row sum of the adjacency matrix.

    - `n`: vertices; `edges`: distinct undirected edges, without loops;
    - `mean_degree`: d; `density`: d / (n − 1);
    - `clustering`: the global transitivity of the simple graph;
    - `skewness` of the degrees, without a small-sample correction;
    - `rsd`: their standard deviation, with Bessel's correction, over d.

    What is undefined, such as the skewness of equal degrees, is NaN.

    >>> row = network_summary([[0, 1, 1], [1, 0, 1], [1, 1, 0]])
    >>> row["mean_degree"], row["clustering"], row["rsd"]
    (2.0, 1.0, 0.0)
    """
    graph = as_graph(graph)
    if graph.n == 0:
        raise InputError("the graph has no vertices")
    simple = graph.simple()
    wedges = simple.degrees @ (simple.degrees - 1)
    degrees = graph.adjacency.sum(axis=1)
    mean, spread = degrees.mean(), degrees.std()
    with np.errstate(divide="ignore", invalid="ignore"):
        return {
            "n": graph.n,
            "edges": simple.m,
            "mean_degree": float(mean),
            "density": float(mean / (graph.n - 1)),
            "clustering": float(6 * count_triangles(simple) / wedges),
            "skewness": float(np.mean((degrees - mean) ** 3) / spread**3),
            "rsd": float(spread / np.sqrt(1 - 1 / graph.n) / mean),
        }
