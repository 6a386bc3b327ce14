"""The tables of an assessment."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from matchability.assessment.halving import halving_noise
from matchability.assessment.noise import Noise
from matchability.assessment.trials import Trials
from matchability.core.graph import Graph
from matchability.core.replicates import average
from matchability.feasibility.worst_case import look_alikes

CONFIDENCE = 0.95


def curve_table(noise: Noise, trials: Trials, orbit: np.ndarray) -> pd.DataFrame:
    """Return a row for each level. A planned one that was not run has 0 `replicates`."""
    means = average(trials.table, ["p"], ["accuracy", "hits"]).drop(columns="hits_se")
    levels = noise.levels.head(max(noise.planned, len(trials.found)))
    curve = levels.merge(means, how="left").fillna({"replicates": 0})
    return curve.astype({"replicates": int}).assign(ceiling=(orbit.max() + 1) / len(orbit))


def vertex_table(graph: Graph, orbit: np.ndarray, noise: Noise, trials: Trials) -> pd.DataFrame:
    """Return a row for each vertex, with `rate_P`, `low_P` and `high_P` for each level P run."""
    simple, sizes = graph.simple(), np.bincount(orbit)[orbit]
    labels, nearest = label_array(graph), look_alikes(simple)
    levels = noise.levels["p"].to_numpy()[: len(trials.found)]
    rates = trials.found / np.reshape(trials.replicates, (-1, 1)) / sizes
    columns = {
        "vertex": labels,
        "degree": simple.degrees,
        "orbit": orbit,
        "orbit_size": sizes,
        "look_alike": labels[nearest["look_alike"]],
        "distance": nearest["distance"].to_numpy(),
        "risk": rates.mean(axis=0) if len(rates) else np.nan,
    }
    for p, rate, found, count in zip(
        levels.tolist(), rates, trials.found, trials.replicates, strict=True
    ):
        low, high = wilson_interval(found, count)
        columns |= {f"rate_{p}": rate, f"low_{p}": low / sizes, f"high_{p}": high / sizes}
    return pd.DataFrame(columns).assign(
        found_up_to=halving_noise(levels, rates) if len(rates) else np.nan
    )


def degree_table(vertices: pd.DataFrame, levels: list[float]) -> pd.DataFrame:
    """Return the `accuracy` at each `p` among the `vertices` of degree 0, 1, 2 to 3, 4 to 7, ..."""
    groups = vertices.groupby(np.frexp(vertices["degree"])[1])
    bands = groups["degree"].agg(degree_from="min", degree_to="max", vertices="size")
    bands["ceiling"] = groups["orbit_size"].agg(lambda sizes: (1 / sizes).mean())
    parts = [bands.assign(p=p, accuracy=groups[f"rate_{p}"].mean()) for p in levels]
    return pd.concat(parts or [bands.assign(p=np.nan, accuracy=np.nan)], ignore_index=True)


def orbit_table(vertices: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each orbit of two or more, largest first, with one of its vertices.

    `twins` says whether each of them has a look-alike at distance 0.
    """
    groups = vertices[vertices["orbit_size"] > 1].groupby("orbit")
    table = groups.head(1).set_index("orbit")[["orbit_size", "degree", "vertex"]]
    table = table.assign(twins=groups["distance"].max() == 0).reset_index()
    return table.sort_values("orbit_size", ascending=False, kind="stable", ignore_index=True)


def wilson_interval(successes: np.ndarray, trials: int) -> tuple[np.ndarray, np.ndarray]:
    """Return Wilson's (1927) 95% interval for each count. SciPy's takes one count at a time.

    >>> np.round(wilson_interval(np.array([0, 3]), 3), 2).tolist()
    [[0.0, 0.44], [0.56, 1.0]]
    """
    z = ndtri((1 + CONFIDENCE) / 2)
    spread = z * np.sqrt(successes * (trials - successes) / trials + z * z / 4)
    low, high = ((successes + z * z / 2 + side) / (trials + z * z) for side in (-spread, spread))
    return np.where(successes == 0, 0, low), np.where(successes == trials, 1, high)


def label_array(graph: Graph) -> np.ndarray:
    """Return the labels as they are, even tuples, in an array that vertex numbers can index."""
    return np.fromiter(graph.labels, object, graph.n)
