"""The model's terms as arrays, which is how the sampler reads them. All are in nats."""

from typing import NamedTuple

import numpy as np


class Side(NamedTuple):
    """One graph. Two vertices are neighbours if any edge joins them, in any layer or direction.

    A *kind* of edge is a layer and a direction. Edges of one *class* have the same worth.
    """

    indptr: np.ndarray
    indices: np.ndarray
    classes: np.ndarray  # kinds × entries; 0 for no edge of that kind
    ranks: np.ndarray  # kinds × entries: the weight's quantile; no columns without weights
    conserved: np.ndarray  # by class: this graph's half of what a conserved edge adds
    exposed: np.ndarray  # by class: what an edge adds once both its ends have partners
    degrees: np.ndarray  # by vertex: the standardised log degree
    values: np.ndarray  # vertices × traits: the number of the vertex's value, or −1
    listed_indptr: np.ndarray  # pairs that have a similarity, or that their traits nominate
    listed: np.ndarray
    listed_levels: np.ndarray


class Terms(NamedTuple):
    """What does not belong to one graph."""

    reverse: np.ndarray  # by kind: the kind that an edge has when seen from its other end
    slopes: np.ndarray  # by kind: a conserved edge loses this times the gap between its ranks
    degree_form: np.ndarray  # coefficients of 1, x, y, x², y², xy, and a floor
    similarity: np.ndarray  # by level, over that of a pair which is not listed
    unlisted: float
    equal: np.ndarray  # by value: what two vertices add if both have it
    near: np.ndarray  # traits × levels of distance: what two different values add
    widths: np.ndarray  # by trait: how many coordinates a value has; 0 if distance is no use
    places: np.ndarray  # by value: where its coordinates start
    coordinates: np.ndarray
    best_traits: float  # no pair's traits add more
