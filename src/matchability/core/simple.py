"""The check for functions whose mathematics holds for simple graphs only."""

from matchability.core.conversion import GraphLike, as_graph
from matchability.core.errors import InputError
from matchability.core.graph import Graph


def as_simple_graph(graph: GraphLike, least: int = 0) -> Graph:
    """Convert a graph argument. It must be simple, and have at least `least` vertices."""
    graph = as_graph(graph)
    if graph.directed or graph.weights is not None or graph.loops:
        extra = "direction" if graph.directed else "loops" if graph.weights is None else "weights"
        raise InputError(
            f"this is defined for simple graphs, but the graph has {extra}; "
            "as_graph(graph).simple() drops direction, weights and loops"
        )
    if graph.n < least:
        raise InputError(f"this needs at least {least} vertices, but the graph has {graph.n}")
    return graph


def as_simple_pair(a: GraphLike, b: GraphLike) -> tuple[Graph, Graph]:
    """Convert two graph arguments, which must be simple and of one size."""
    a, b = as_simple_graph(a), as_simple_graph(b)
    if a.n != b.n:
        raise InputError(f"the graphs must have one size, but have {a.n} and {b.n} vertices")
    return a, b
