"""The one way to turn a seed into random numbers."""

import hashlib
import json

import numpy as np

from matchability.core.errors import InputError

type Seed = int | np.random.Generator | None


def generator(seed: Seed) -> np.random.Generator:
    """Return the generator for a `seed=` argument. None draws from the operating system."""
    try:
        return np.random.default_rng(seed)
    except TypeError, ValueError:
        raise InputError(f"the seed must be a whole number from 0 up, not {seed!r}") from None


def derive_seed(seed: int, *identity: str | int | float) -> int:
    """Return the seed of one piece of work, from the run's seed and what that work is.

    Results then do not depend on the order of the work, or on how it is split into jobs.

    >>> derive_seed(1, "karate", 0.01, 3) == derive_seed(1, "karate", 0.01, 4)
    False
    """
    # As floats, 1, 1.0 and NumPy's 1 are the same identity.
    parts = [part if isinstance(part, str) else float(part) for part in identity]
    digest = hashlib.sha256(json.dumps([int(seed), *parts]).encode()).digest()
    return int.from_bytes(digest[:16], "little")
