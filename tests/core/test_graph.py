import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st

import matchability as mt

vertex = st.integers(0, 7)


@given(st.lists(st.tuples(vertex, vertex, st.integers(-2, 3))), st.booleans(), st.booleans())
def test_from_ends_against_a_dense_count(edges, directed, add):
    dense = np.zeros((8, 8))
    for u, v, weight in edges:
        for cell in {(u, v)} if directed else {(u, v), (v, u)}:
            heaviest = max(dense[cell], weight, key=lambda value: (abs(value), value))
            dense[cell] = dense[cell] + weight if add else heaviest
    graph = mt.Graph.from_ends(8, *np.array(edges, int).reshape(-1, 3).T, None, directed, add)
    assert np.array_equal(graph.adjacency.toarray(), dense)
    assert graph.adjacency.has_canonical_format
    assert graph.loops == np.count_nonzero(dense.diagonal())
    assert graph.m == np.count_nonzero(dense if directed else np.triu(dense))
    assert np.array_equal(graph.edge_weights(), dense[tuple(graph.edges().T)])


def test_multigraphs_add_their_parallel_edges():
    edges = [(0, 1), (1, 0), (1, 1)]
    for graph in nx.MultiGraph(edges), igraph.Graph(edges):
        assert mt.as_graph(graph).adjacency.toarray().tolist() == [[0, 2], [2, 1]]


@pytest.mark.parametrize(
    "empty",
    [nx.Graph(), igraph.Graph(), np.zeros((0, 0)), pd.DataFrame(columns=["source", "target"])],
)
def test_empty_graphs(empty):
    graph = mt.as_graph(empty)
    assert (graph.n, graph.m, graph.adjacency.shape, len(graph.to_frame())) == (0, 0, (0, 0), 0)


def test_data_frames():
    table = pd.DataFrame({"Weight": [2, 3], "Target": ["007", 7], "Source": [(1, 2), "007"]})
    before = table.copy()
    graph = mt.as_graph(table)
    assert graph.labels == [(1, 2), "007", 7]
    assert graph.to_frame().to_numpy().tolist() == [[(1, 2), "007", 2], ["007", 7, 3]]
    assert table.equals(before)
    matrix = mt.as_graph(pd.DataFrame([[5, 0], [0, 0]], index=["p", "q"], columns=["q", "p"]))
    assert matrix.to_frame().to_numpy().tolist() == [["p", "q", 5]]


@pytest.mark.parametrize("dtype", [np.float64, np.int8])
def test_the_callers_matrix_is_untouched(dtype):
    matrix = sp.csr_array((np.array([100, 0, 100], dtype), [1, 0, 1], [0, 3, 3]), shape=(2, 2))
    graph = mt.as_graph(matrix)
    assert graph.adjacency.toarray().tolist() == [[0, 200], [0, 0]]
    assert (matrix.data.tolist(), matrix.indices.tolist()) == ([100, 0, 100], [1, 0, 1])


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        (nx.Graph([(0, 1, {"weight": "heavy"})]), "real numbers.*heavy"),
        (igraph.Graph([(0, 1)], edge_attrs={"weight": ["heavy"]}), "real numbers.*heavy"),
        (np.array([[0, 1j], [1, 0]]), "real numbers"),
        (sp.csr_array([[0, np.inf], [1, 0]]), "infinite"),
        (np.ones((2, 3)), "square"),
        ([[0, 1], [1]], "real numbers"),
        (pd.DataFrame({"source": ["p"], "target": [None]}), "row 0"),
        (pd.DataFrame([[0, 1], [1, 2]]), "matrix or a list"),
        ("friends.csv", "read_graph"),
    ],
)
def test_refused(graph, cause):
    with pytest.raises(mt.InputError, match=cause):
        mt.as_graph(graph)


def test_an_adjacency_frame_read_back_from_a_file(tmp_path):
    nx.to_pandas_adjacency(nx.karate_club_graph()).to_csv(tmp_path / "k.csv")
    graph = mt.as_graph(pd.read_csv(tmp_path / "k.csv", index_col=0))
    assert (graph.n, graph.m) == (34, 78)


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (pd.DataFrame(np.ones((5, 4))), "no adjacency table"),
        (pd.DataFrame([("a", "b", 3), ("b", "c", 4)]), "may be weights"),
    ],
)
def test_a_doubtful_frame_is_refused(frame, cause):
    with pytest.raises(mt.InputError, match=cause):
        mt.as_graph(frame)


def test_masked_cells_are_no_edges():
    assert mt.as_graph(np.ma.masked_less([[0, 1, 5], [1, 0, 1], [5, 1, 0]], 2)).m == 1


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_a_view_that_hides_edges_converts_as_networkx_does(kind):
    whole = kind([(0, 1), (1, 2), (2, 0), (1, 2), (2, 2)])
    view = nx.subgraph_view(whole, filter_edge=lambda u, v, *_: {u, v} != {0, 2})
    assert (mt.as_graph(view).adjacency.toarray() == nx.to_numpy_array(view)).all()


def test_a_weight_that_is_an_array_is_refused():
    with pytest.raises(mt.InputError, match="one number"):
        mt.as_graph(nx.Graph([(0, 1, {"weight": [1, 2]})]))
