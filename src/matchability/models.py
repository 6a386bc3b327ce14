"""The random graphs of Section 5.1 of Arroyo et al., drawn by igraph.

igraph has one generator for the whole process, and no way to ask which. Each function here lends it
a seeded one, then hands back its default, Python's `random` module, in the state that it had.
"""

import inspect
import random
import threading
from collections.abc import Callable
from itertools import chain
from numbers import Integral, Real
from typing import Any

import igraph
import numpy as np

from matchability.errors import InputError
from matchability.graph import Graph
from matchability.seeding import Seed, generator

_IGRAPH_GENERATOR = threading.Lock()


def gnp(n: int, probability: float, seed: Seed = None) -> Graph:
    """Draw G(n, α): each pair of vertices is an edge with the same probability, independently.

    >>> gnp(4, 1.0)
    <Graph: 4 vertices, 6 edges, undirected>
    """
    _check_count("n", n, 1)
    _check_number("probability", probability, 1)
    return _draw(seed, igraph.Graph.Erdos_Renyi, n=n, p=probability)


def gnm(n: int, edges_per_vertex: float, seed: Seed = None) -> Graph:
    """Draw G(n, dn), uniform among graphs with dn edges. The mean degree is 2d.

    >>> gnm(100, 5, seed=1).m
    500
    """
    _check_count("n", n, 1)
    _check_number("edges_per_vertex", edges_per_vertex, (n - 1) / 2)
    return _draw(seed, igraph.Graph.Erdos_Renyi, n=n, m=round(edges_per_vertex * n))


def watts_strogatz(n: int, neighbours: int, rewiring: float, seed: Seed = None) -> Graph:
    """Draw a ring with `neighbours` on each side, and move edges' ends with probability `rewiring`.

    Watts and Strogatz (1998), Nature 393, 440.

    >>> watts_strogatz(100, 5, 0.1, seed=1).m
    500
    """
    _check_count("n", n, 3)
    _check_count("neighbours", neighbours, 1, (n - 1) // 2)
    _check_number("rewiring", rewiring, 1)
    return _draw(seed, igraph.Graph.Watts_Strogatz, dim=1, size=n, nei=neighbours, p=rewiring)


def preferential_attachment(
    n: int, edges_per_vertex: int, power: float = 1, seed: Seed = None
) -> Graph:
    """Grow a graph whose new vertices pick their neighbours in proportion to degree ** power.

    Barabási and Albert (1999), Science 286, 509.

    >>> preferential_attachment(100, 1, seed=1).m
    99
    """
    _check_count("n", n, 2)
    _check_count("edges_per_vertex", edges_per_vertex, 1, n - 1)
    _check_number("power", power, 10)
    return _draw(seed, igraph.Graph.Barabasi, n=n, m=edges_per_vertex, power=power, zero_appeal=0)


MODELS: dict[str, Callable[..., Graph]] = {
    model.__name__: model for model in (gnp, gnm, watts_strogatz, preferential_attachment)
}


def simulate(model: str, n: int, seed: Seed = None, **parameters: float) -> Graph:
    """Draw from the model of this name, one of `MODELS`.

    >>> simulate("gnm", 100, seed=1, edges_per_vertex=2)
    <Graph: 100 vertices, 200 edges, undirected>
    """
    if model not in MODELS:
        raise InputError(f"there is no model {model!r}; choose from {', '.join(MODELS)}")
    try:
        inspect.signature(MODELS[model]).bind(n, seed=seed, **parameters)
    except TypeError as error:
        raise InputError(f"model {model}: {error}") from None
    return MODELS[model](n, seed=seed, **parameters)


def setting_name(model: str, **parameters: float) -> str:
    """Name a model with its parameters, as legends and the published tables do.

    >>> setting_name("watts_strogatz", neighbours=50, rewiring=0.05)
    'WS(n, 50, 0.05)'
    """
    return {
        "gnp": "G(n, {probability:g})",
        "gnm": "G(n, {edges_per_vertex:g}n)",
        "watts_strogatz": "WS(n, {neighbours:g}, {rewiring:g})",
        "preferential_attachment": "PA(n, {power:g}, {edges_per_vertex:g})",
    }[model].format(**{"power": 1, **parameters})


def _draw(seed: Seed, model: Callable[..., igraph.Graph], **arguments: Any) -> Graph:
    seeded = random.Random(generator(seed).bytes(16))
    with _IGRAPH_GENERATOR:
        igraph.set_random_number_generator(seeded)
        try:
            drawn = model(**arguments)
        finally:
            igraph.set_random_number_generator(random)
    ends = np.fromiter(chain.from_iterable(drawn.get_edgelist()), dtype=np.int64)
    return Graph.from_edges(drawn.vcount(), ends)


def _check_count(name: str, value: int, least: int, most: int = 2**31 - 1) -> None:
    if not (isinstance(value, Integral) and least <= value <= most):
        raise InputError(f"{name} must be a whole number from {least} to {most}, not {value!r}")


def _check_number(name: str, value: float, most: float) -> None:
    if not (isinstance(value, Real) and 0 <= value <= most):
        raise InputError(f"{name} must be a number from 0 to {most:g}, not {value!r}")
