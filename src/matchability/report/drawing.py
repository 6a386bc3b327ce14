"""Where to draw the vertices of a small graph."""

import numpy as np

from matchability.core.graph import Graph

MOST_VERTICES = 500
MOST_EDGES = 10_000


def positions(graph: Graph, width: float, height: float, margin: float) -> np.ndarray | None:
    """Return a point in the box for each vertex, or None if a drawing would show nothing.

    Kamada and Kawai's layout needs no random numbers, so a graph always looks the same.
    """
    if graph.n > MOST_VERTICES or graph.m > MOST_EDGES:
        return None
    points = np.array(graph.simple().to_igraph().layout_kamada_kawai().coords)
    points -= points.mean(axis=0)
    points = points @ np.linalg.svd(points, full_matrices=False)[2].T  # the long side across
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    box = np.array([width, height])
    scales = (box - 2 * margin) / np.ptp(points, axis=0).clip(1e-9)
    return box / 2 + points * scales.clip(max=1.5 * scales.min())
