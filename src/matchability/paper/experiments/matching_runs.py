"""One replicate of the matching experiment of Arroyo et al.."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from matchability.channel import corrupt
from matchability.core.conversion import GraphLike, as_graph
from matchability.core.errors import InputError
from matchability.core.graph import Graph
from matchability.core.seeding import Seed
from matchability.matching.qap.faq import faq


@dataclass(frozen=True, eq=False)
class Replicate:
    """The fraction of vertices matched rightly, FAQ's iterations, and `accuracy_by_degree`."""

    accuracy: float
    iterations: int
    by_degree: pd.DataFrame  # columns c, accuracy


def matching_replicate(
    graph: GraphLike,
    p: float,
    seed: Seed = None,
    max_iter: int = 20,
    tolerance: float = 0.03,
    as_published: bool = False,
) -> Replicate:
    """Corrupt a graph, start FAQ at the truth, and score where it ends (Figures 4 and 5).

    This asks whether the truth is a local optimum, not whether anyone could find it.
    `as_published` corrupts weights and loops as the authors' code does; on a simple graph it
    changes nothing.

    >>> from matchability.models import gnp
    >>> matching_replicate(gnp(50, 0.3, seed=1), p=0.01, seed=1).accuracy
    1.0
    """
    graph = as_graph(graph)
    if graph.n == 0:
        raise InputError("the graph has no vertices")
    noisy, truth = (corrupt_as_published if as_published else corrupt)(graph, p, seed=seed)
    matching = faq(graph, noisy, start=truth, max_iter=max_iter, tolerance=tolerance)
    correct = matching.mapping == truth
    return Replicate(float(correct.mean()), matching.iterations, accuracy_by_degree(graph, correct))


def corrupt_as_published(graph: Graph, p: float, *, seed: Seed = None) -> tuple[Graph, np.ndarray]:
    """Corrupt an undirected graph by B = A ∘ (1 − X) + (1 − A) ∘ X, then drop B's loops.

    That is the authors' code. It turns a flipped edge of weight 2 into one of weight −1.
    """
    if graph.directed:
        raise InputError("the authors' channel is for undirected graphs")
    simple = graph.simple()
    noisy, truth = corrupt(simple, p, seed=seed)
    if graph.weights is None:
        return noisy, truth
    order = np.argsort(truth)
    excess = (graph.adjacency * simple.adjacency - simple.adjacency)[order][:, order]
    return Graph.from_matrix(noisy.adjacency + 2 * excess * noisy.adjacency - excess), truth


def accuracy_by_degree(graph: Graph, correct: np.ndarray) -> pd.DataFrame:
    """Return the `accuracy` among the ⌊cn⌋ vertices of highest degree, for `c` = 0.01, 0.02, ... 1.

    A degree is a row sum, and ties go in vertex order. A c that selects no vertex has no row.

    >>> accuracy_by_degree(Graph.from_edges(3, [(0, 1), (1, 2)]), np.array([0, 1, 0])).iloc[0]
    c           0.34
    accuracy    1.00
    Name: 0, dtype: float64
    """
    ranked = np.argsort(-graph.adjacency.sum(axis=1), kind="stable")
    percent = np.arange(1, 101)
    percent = percent[percent * graph.n >= 100]
    top = percent * graph.n // 100
    return pd.DataFrame({"c": percent / 100, "accuracy": correct[ranked].cumsum()[top - 1] / top})
