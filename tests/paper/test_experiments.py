import networkx as nx
import numpy as np
import pytest
from scipy import stats

from matchability import Graph
from matchability.feasibility.summary import network_summary
from matchability.models import gnp
from matchability.paper.experiments.matching_runs import (
    accuracy_by_degree,
    corrupt_as_published,
    matching_replicate,
)


def test_summary_equals_networkx_and_scipy():
    graph = nx.barabasi_albert_graph(80, 3, seed=1)
    degrees = [degree for _, degree in graph.degree]
    assert network_summary(graph) == pytest.approx(
        {
            "n": 80,
            "edges": len(graph.edges),
            "mean_degree": np.mean(degrees),
            "density": nx.density(graph),
            "clustering": nx.transitivity(graph),
            "skewness": stats.skew(degrees),
            "rsd": stats.variation(degrees, ddof=1),
        }
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("n", [1, 4])
def test_summary_without_edges_is_nan_where_undefined(n):
    row = network_summary(np.zeros((n, n)))
    assert np.isnan([row["clustering"], row["skewness"], row["rsd"]]).all()


def test_degree_ties_go_in_vertex_order():
    graph = Graph.from_edges(100, [(99, 50)])
    accuracy = accuracy_by_degree(graph, np.arange(100) < 27).set_index("c")["accuracy"]
    # 0.29 * 100 is below 29 in floating point.
    assert accuracy[[0.02, 0.1, 0.29, 1]].tolist() == [0, 0.8, 27 / 29, 0.27]


def test_pure_noise_loses_most_of_the_truth():
    replicate = matching_replicate(gnp(100, 0.1, seed=1), p=0.5, seed=1, max_iter=4)
    assert replicate.accuracy < 0.5
    assert replicate.iterations <= 4
    assert replicate.by_degree.iloc[-1].tolist() == [1, replicate.accuracy]


def test_the_authors_channel_follows_their_formula():
    upper = np.triu(np.random.default_rng(1).integers(0, 3, (30, 30)))
    a = upper + np.triu(upper, 1).T
    noisy, truth = corrupt_as_published(Graph.from_matrix(a), 0.3, seed=1)
    b = noisy.adjacency.toarray()[truth][:, truth]
    pairs = np.triu_indices(30, 1)
    flipped = (b != a)[pairs]
    assert np.array_equal(b[pairs], np.where(flipped, 1 - a[pairs], a[pairs]))
    assert flipped.mean() == pytest.approx(0.3, abs=0.08)
    assert (noisy.loops, noisy.directed) == (0, False)
