"""Graphs between the steps of a workflow: exact, quick to load, and free of pickle."""

from os import PathLike

import numpy as np

from matchability.core.graph import Graph
from matchability.io.output import whole_file


def save_graph(graph: Graph, path: str | PathLike) -> None:
    """Write a graph in NumPy's .npz format. Labels that are not all integers are kept as text."""
    numbered = all(isinstance(label, int | np.integer) for label in graph.labels)
    labels = np.array(graph.labels if numbered else [str(label) for label in graph.labels])
    # Given a name, NumPy would append ".npz" to it.
    with whole_file(path) as draft, draft.open("wb") as file:
        np.savez(
            file,
            indptr=graph.indptr,
            indices=graph.indices,
            weights=np.empty(0) if graph.weights is None else graph.weights,
            labels=labels,
            directed=graph.directed,
        )


def load_graph(path: str | PathLike) -> Graph:
    """Read a graph that `save_graph` wrote."""
    with np.load(path, allow_pickle=False) as stored:
        weights = stored["weights"]
        return Graph(
            indptr=stored["indptr"],
            indices=stored["indices"],
            weights=weights if len(weights) else None,
            labels=stored["labels"].tolist(),
            directed=bool(stored["directed"]),
        )
