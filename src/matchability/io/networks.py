"""The five networks of Arroyo et al., from the files that their collectors published."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

import igraph
import numpy as np
import scipy.sparse as sp
lazy import rdata

from matchability.core.errors import InputError
from matchability.core.graph import Graph
from matchability.io.read import read_graph_file

PAPER_NETWORKS = ("karate", "celegans", "polblogs", "yeast", "arxiv")


def read_paper_network(
    name: str, path: str | PathLike | None = None, as_published: bool = False
) -> Graph:
    """Read one of `PAPER_NETWORKS` as a simple graph, with its vertices in the file's order.

    `path` is karate.gml, celegansneural.gml, polblogs.gml.zip, yeast.rda or cond-mat.zip. Karate
    needs none. Political blogs is cut to its largest component. `as_published` gives the graphs
    that the authors computed on: mutual links of C. elegans weigh 2, and every vertex of arXiv has
    a loop.

    >>> read_paper_network("karate")
    <Graph: 34 vertices, 78 edges, undirected>
    """
    if name not in PAPER_NETWORKS:
        raise InputError(
            f"{name!r} is not one of the paper's networks: {', '.join(PAPER_NETWORKS)}"
        )
    if path is None:
        if name != "karate":
            raise InputError(f"the network {name!r} needs the path of its file")
        return Graph.from_edges(34, igraph.Graph.Famous("Zachary").get_edgelist(), range(1, 35))
    if name == "yeast":
        return _read_r_igraph(Path(path), name)

    links = read_graph_file(path, format="gml", weight=False).graph
    graph = links.simple()
    if name == "karate":  # The file has no labels, and the built-in copy has numbers.
        return replace(graph, labels=range(1, graph.n + 1))
    if name == "polblogs":
        return graph.subgraph(max(graph.to_igraph().connected_components(), key=len))
    if as_published and name == "celegans":
        return Graph.from_matrix(links.adjacency + links.adjacency.T, graph.labels)
    if as_published and name == "arxiv":
        return Graph.from_matrix(graph.adjacency + sp.eye_array(graph.n), graph.labels)
    return graph


def _read_r_igraph(path: Path, variable: str) -> Graph:
    """Read a graph that R's igraph saved: a list of n, directed, from, to, ..., attributes."""
    classes = {**rdata.conversion.DEFAULT_CLASS_MAP, "igraph": lambda fields, _: fields}
    fields = rdata.read_rda(path, constructor_dict=classes)[variable]
    vertex_attributes = fields[8][2]
    labels = vertex_attributes["name"].tolist()
    return Graph.from_edges(len(labels), np.column_stack(fields[2:4]), labels)
