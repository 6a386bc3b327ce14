import numpy as np
import pytest

from matchability import Graph
from matchability.io.graph_store import load_graph, save_graph


@pytest.mark.parametrize(
    "graph",
    [
        Graph.from_edges(0, []),
        Graph.from_edges(3, [(0, 2)]),
        Graph.from_matrix([[0.5, -2], [0, 0]], labels=["007", "Erdős"]),
    ],
)
def test_a_stored_graph_comes_back_the_same(graph, tmp_path):
    save_graph(graph, tmp_path / "graph.part")
    loaded = load_graph(tmp_path / "graph.part")
    assert repr(loaded) == repr(graph)
    assert loaded.labels == list(graph.labels)
    assert np.array_equal(loaded.adjacency.toarray(), graph.adjacency.toarray())
