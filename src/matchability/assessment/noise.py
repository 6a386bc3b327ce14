"""The noise levels that a graph is tried at."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from matchability.core.errors import InputError
from matchability.core.graph import Graph
from matchability.matching.matcher import MAX_EDGES

KINDS = ("flip", "delete", "rewire")
LEVELS = 6
MAX_LEVELS = 100
# One and three times each power of ten, then steps of 0.1.
FLIP_LADDER = [float(f"{digit}e{power}") for power in range(-12, -1) for digit in (1, 3)]
FLIP_LADDER += [0.1, 0.2, 0.3, 0.4, 0.5]
EDGE_SHARES = [0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.95, 0.99]
# Sparse random graphs are not known to be matchable in polynomial time once the correlation of
# their edges is below about 0.58. Real networks, with their hubs, last longer.
LEAST_CORRELATION = 1 / 3


@dataclass(frozen=True, eq=False)
class Noise:
    """Ascending noise levels.

    `chosen` ones come from the library. They may be cut short, and those after the first `LEVELS`
    are in reserve, for a graph that outlasts the rest.
    """

    kind: str  # one of KINDS; or "lost" or "added", the rate that p is when the two are given
    levels: pd.DataFrame  # columns p, lost, added, edges_lost, edges_added
    chosen: bool

    @property
    def planned(self) -> int:
        """The number of levels that are not in reserve."""
        return min(len(self.levels), LEVELS) if self.chosen else len(self.levels)


def noise_levels(
    graph: Graph,
    p: ArrayLike | None = None,
    kind: str = "flip",
    lost: ArrayLike | None = None,
    added: ArrayLike | None = None,
) -> Noise:
    """Turn the noise arguments of `assess` into the channel's two rates at each level.

    >>> noise_levels(Graph.from_edges(4, [(0, 1), (1, 2)]), 0.5, "rewire").levels
         p  lost  added  edges_lost  edges_added
    0  0.5   0.5   0.25         1.0          1.0
    """
    if kind not in KINDS:
        raise InputError(f"noise must be flip, delete or rewire, not {kind!r}")
    edges, gaps = _edges_and_gaps(graph)
    chosen = p is None and lost is None and added is None
    if lost is None and added is None:
        if p is None:
            p = suited_flips(graph) if kind == "flip" else EDGE_SHARES
        levels = _rates("p", p)
        per_level = {"flip": 1, "delete": 0, "rewire": edges / max(gaps, 1)}[kind]
        table = pd.DataFrame(
            {"p": levels, "lost": levels, "added": (per_level * levels).clip(0, 1)}
        )
    elif p is None and kind == "flip":
        kind, table = _separate_rates(lost, added)
    else:
        raise InputError("give either p and a kind of noise, or the rates lost and added")
    table = table.drop_duplicates().sort_values("p", ignore_index=True)
    table = table.assign(edges_lost=edges * table["lost"], edges_added=gaps * table["added"])
    fits = edges - table["edges_lost"] + table["edges_added"] <= MAX_EDGES
    if not (fits.any() if chosen else fits.all()):
        most = table["edges_added"].max()
        raise InputError(
            f"a rate of {table['added'].max():g} adds about {most:,.0f} edges, and the matcher "
            f"takes {MAX_EDGES:,} in all: lower it, or use the noise delete or rewire"
        )
    return Noise(kind, table[fits], chosen)


def suited_flips(graph: Graph) -> list[float]:
    """Return flip probabilities up to ½, the sixth being the first to leave little of the graph.

    With density ρ, and q = ρ + p (1 − 2ρ) after the flips, a pair's two states have the correlation

        (1 − 2p) √(ρ (1 − ρ) / (q (1 − q)))

    >>> from matchability.models import gnp
    >>> suited_flips(gnp(1000, 0.02, seed=1))
    [0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5]
    """
    edges, gaps = _edges_and_gaps(graph)
    density, p = (edges + 0.5) / (edges + gaps + 1), np.array(FLIP_LADDER)
    noisy = density + p * (1 - 2 * density)
    correlation = (1 - 2 * p) * np.sqrt(density * (1 - density) / (noisy * (1 - noisy)))
    end = int(np.clip(np.count_nonzero(correlation > LEAST_CORRELATION) + 1, LEVELS, len(p) - 1))
    return FLIP_LADDER[end - LEVELS :]


def _edges_and_gaps(graph: Graph) -> tuple[int, int]:
    """Count the pairs of distinct vertices with an edge, and without."""
    edges = graph.m - graph.loops
    return edges, graph.n * (graph.n - 1) // (1 if graph.directed else 2) - edges


def _separate_rates(lost: ArrayLike | None, added: ArrayLike | None) -> tuple[str, pd.DataFrame]:
    """Pair the rates up, and name the one that tells the levels apart."""
    first = _rates("lost", 0 if lost is None else lost)
    second = _rates("added", 0 if added is None else added)
    if len(first) != len(second) and 1 not in (len(first), len(second)):
        raise InputError(
            f"lost has {len(first)} rates and added has {len(second)}: "
            "give as many of each, or a single one"
        )
    first, second = np.broadcast_arrays(first, second)
    table = pd.DataFrame({"lost": first, "added": second}).drop_duplicates()
    for name in ("added",) if lost is None else ("lost", "added"):
        if table[name].is_unique:
            table.insert(0, "p", table[name])
            return name, table
    raise InputError("lost and added both repeat a rate: one of them must differ at every level")


def _rates(name: str, values: ArrayLike) -> np.ndarray:
    try:
        rates = np.atleast_1d(np.asarray(values, dtype=np.float64))
    except TypeError, ValueError:
        raise InputError(f"{name} must be a number or a list of numbers, not {values!r}") from None
    if rates.ndim != 1 or not 1 <= len(rates) <= MAX_LEVELS:
        raise InputError(f"{name} must be a list of 1 to {MAX_LEVELS} numbers")
    if (outside := rates[~((rates >= 0) & (rates <= 1))]).size:
        raise InputError(f"{name} must be a probability, from 0 to 1, not {outside[0]:g}")
    return rates
