"""The random graphs of Arroyo et al.

igraph has one generator for the whole process, and no way to ask which. A model that igraph draws
lends it a seeded one, then hands back its default, Python's `random` module, in the state it had.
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
from numpy.typing import ArrayLike

from matchability.channel.rates import BlockRates, Rate, as_rates, correlated_rates
from matchability.channel.sampling import complement, corrupt, flip
from matchability.errors import InputError
from matchability.graph import Graph
from matchability.seeding import Seed, generator

MAX_EDGES = 100_000_000
_IGRAPH_GENERATOR = threading.Lock()


def gnp(n: int, probability: float, seed: Seed = None) -> Graph:
    """Draw G(n, α): each pair of vertices is an edge with the same probability, independently.

    >>> gnp(4, 1.0)
    <Graph: 4 vertices, 6 edges, undirected>
    """
    _check_count("n", n, 1)
    _check_number("probability", probability, 1)
    _check_size(probability * n * (n - 1) / 2)
    return _draw(seed, igraph.Graph.Erdos_Renyi, n=n, p=probability)


def gnm(n: int, edges_per_vertex: float, seed: Seed = None) -> Graph:
    """Draw G(n, dn), uniform among graphs with dn edges. The mean degree is 2d.

    >>> gnm(100, 5, seed=1).m
    500
    """
    _check_count("n", n, 1)
    _check_number("edges_per_vertex", edges_per_vertex, (n - 1) / 2)
    _check_size(edges_per_vertex * n)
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
    _check_size(neighbours * n)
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
    _check_size(edges_per_vertex * n)
    return _draw(seed, igraph.Graph.Barabasi, n=n, m=edges_per_vertex, power=power, zero_appeal=0)


def bernoulli(n: int, probabilities: Rate, seed: Seed = None) -> Graph:
    """Draw Bernoulli(Λ): the pair i, j is an edge with probability Λ[i, j], independently.

    Λ is a symmetric n × n matrix, whose diagonal is not used, a `BlockRates`, or one number.

    >>> bernoulli(3, [[0, 1, 0], [1, 0, 1], [0, 1, 0]]).edges().tolist()
    [[0, 1], [1, 2]]
    """
    _check_count("n", n, 1)
    rates = as_rates("probabilities", probabilities, n)
    return flip(Graph.from_edges(n, []), added=rates, seed=seed)


def block_model(blocks: ArrayLike, probabilities: ArrayLike, seed: Seed = None) -> Graph:
    """Draw a stochastic block model: Λ[i, j] = `probabilities[blocks[i], blocks[j]]`.

    The time is proportional to the edges, plus n for each block.

    >>> block_model([0, 1, 0, 1], [[1, 0], [0, 1]]).edges().tolist()
    [[0, 2], [1, 3]]
    """
    return bernoulli(np.size(blocks), BlockRates(blocks, probabilities), seed)


def correlated_bernoulli(
    n: int, probabilities: Rate, correlation: Rate, seed: Seed = None
) -> tuple[Graph, Graph, np.ndarray]:
    """Draw Bernoulli(Λ) graphs `a` and `b` whose pairs have correlation R, and `truth`.

    Vertex i of `a` is `truth[i]` of `b`. Λ and R take the forms of `bernoulli` (Section 2.1).

    >>> a, b, truth = correlated_bernoulli(30, 0.5, 1.0, seed=1)
    >>> bool((a.degrees == b.degrees[truth]).all())
    True
    """
    rng = generator(seed)
    a = bernoulli(n, probabilities, rng)
    lost, added = correlated_rates(n, probabilities, correlation)
    return a, *corrupt(a, lost=lost, added=added, seed=rng)


def ring_lattice(n: int, neighbours: int) -> Graph:
    """Return a ring in which each vertex is joined to the nearest `neighbours` on each side.

    >>> ring_lattice(10, 2).m
    20
    """
    _check_count("n", n, 3)
    _check_count("neighbours", neighbours, 1, (n - 1) // 2)
    source = np.repeat(np.arange(n), neighbours)
    target = (source + np.tile(np.arange(1, neighbours + 1), n)) % n
    return Graph.from_edges(n, np.column_stack([source, target]))


def newman_watts(n: int, neighbours: int, shortcuts: float, seed: Seed = None) -> Graph:
    """Draw a ring lattice, and join each other pair with probability `shortcuts`.

    This is NW(n, d, β) of Corollary 8, with d = 2 · `neighbours`. Its β is for each pair, where
    that of Newman and Watts (1999), Physics Letters A 263, 341, is for each edge of the ring.

    >>> newman_watts(10, 2, 1.0).m
    45
    """
    _check_number("shortcuts", shortcuts, 1)
    return flip(ring_lattice(n, neighbours), added=shortcuts, seed=seed)


def random_regular(n: int, degree: int, seed: Seed = None) -> Graph:
    """Draw a graph whose vertices all have this degree (Corollary 12).

    igraph switches the ends of random edges, a Markov chain whose limit is uniform.

    >>> set(random_regular(20, 3, seed=1).degrees.tolist())
    {3}
    """
    _check_count("n", n, 1)
    _check_count("degree", degree, 0, n - 1)
    if n * degree % 2:
        raise InputError(f"no graph has {n} vertices of degree {degree}: one of them must be even")
    if 2 * degree > n - 1:
        # Most switches fail in a dense graph, so the chain would mix slowly.
        return complement(random_regular(n, n - 1 - degree, seed))
    return _draw(
        seed, igraph.Graph.Degree_Sequence, out=[degree] * n, method="edge_switching_simple"
    )


def two_leaves(n: int, probability: float, seed: Seed = None) -> Graph:
    """Draw G(n − 2, q), and hang the last two vertices on two distinct others (Example 9).

    >>> two_leaves(10, 0.5, seed=1).degrees[-2:].tolist()
    [1, 1]
    """
    _check_count("n", n, 4)
    rng = generator(seed)
    core = gnp(n - 2, probability, rng).edges()
    stems = np.column_stack([rng.choice(n - 2, 2, replace=False), [n - 2, n - 1]])
    return Graph.from_edges(n, np.vstack([core, stems]))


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


def _check_size(edges: float) -> None:
    if edges > MAX_EDGES:
        raise InputError(
            f"about {edges:,.0f} edges need {150 * edges / 1e9:,.0f} GB to draw; "
            f"the limit is {MAX_EDGES:,} edges"
        )


def _check_number(name: str, value: float, most: float) -> None:
    if not (isinstance(value, Real) and 0 <= value <= most):
        raise InputError(f"{name} must be a number from 0 to {most:g}, not {value!r}")
