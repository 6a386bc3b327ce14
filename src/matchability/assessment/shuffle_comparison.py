"""The average, the sampled and the worst shuffle of each size, side by side."""

import numpy as np
import pandas as pd

from matchability.assessment.tables import label_array
from matchability.core.graph import Graph
from matchability.core.seeding import derive_seed
from matchability.feasibility.exact_means import expected_disagreements
from matchability.feasibility.shuffles import shuffle_statistics
from matchability.feasibility.worst_case import worst_shuffles

SAMPLES = 1000
MOVES_PER_VERTEX = 200
MOST_MOVES = 100_000


def compare_shuffles(
    graph: Graph, seed: int, samples: int = SAMPLES
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the disagreements X of a simple graph's shuffles, and the worst shuffles found.

    The first table has a row for each `k`, with `fraction` (k / n) and:

    - `mean`: E[X], exact; `normalised_mean` is that over k ln n;
    - `sampled_minimum`, and `sampled_p` from it: the paper's Eq. 8, an estimate from above;
    - `minimum`, `normalised_minimum`, and `p_bound` from it: exact or upper bounds, as `kind` says;
    - `lower`: a proved lower bound on X.

    In the second, the shuffle of size `k` moves each `vertex` to its `image`.

    >>> table, moves = compare_shuffles(Graph.from_edges(3, [(0, 1), (1, 2)], "abc"), seed=1)
    >>> table["minimum"].tolist(), moves[moves["k"] == 2].to_numpy().tolist()
    ([0, 2], [[2, 'a', 'c'], [2, 'c', 'a']])
    """
    moves = min(MOST_MOVES, MOVES_PER_VERTEX * graph.n)
    worst = worst_shuffles(graph, moves=moves, seed=derive_seed(seed, "worst"))
    sampled = shuffle_statistics(graph, samples=samples, seed=derive_seed(seed, "sampled"))
    ks = worst["k"].to_numpy()
    mean, scale = expected_disagreements(graph, ks), ks * np.log(graph.n)
    table = worst[["k", "fraction"]].assign(
        mean=mean,
        sampled_minimum=sampled["minimum"].astype(int),
        sampled_p=sampled["p_bound"],
        **worst[["minimum", "lower", "p_bound", "kind"]],
        normalised_mean=mean / scale,
        normalised_minimum=worst["minimum"] / scale,
    )
    labels, parts = label_array(graph), []
    for k, image in zip(ks, worst["shuffle"], strict=True):
        moved = np.flatnonzero(image != np.arange(graph.n))
        parts.append(pd.DataFrame({"k": k, "vertex": labels[moved], "image": labels[image[moved]]}))
    return table, pd.concat(parts, ignore_index=True)
