"""What a matcher returns."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Matching:
    """`mapping[i]` is the vertex of `b` matched to vertex i of `a`, or −1 for none."""

    mapping: np.ndarray
    disagreements: float
    iterations: int
