"""Measure the graphon tools, beside their peers where there are any. Times are CPU seconds.

Usage: python benchmarks/graphons.py [cut] [accuracy] [scale] [privacy] [thresholds]
`cut` needs `pip install cutnorm`. Run `scale` alone for its peak memory to mean anything.
"""

import resource
import sys
import time

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits
lazy from cutnorm import compute_cutnorm

from matchability import graphons
from matchability.graphons.privacy.private_blocks import needs

COMMUNITIES = graphons.StepGraphon([[1.6, 0.4], [0.4, 1.6]])


def timed(function, *arguments, **options):
    start = time.process_time()
    result = function(*arguments, **options)
    return result, time.process_time() - start


def cut():
    for seed in (1, 2, 3):
        a = graphons.sample(graphons.constant(0.5), 1000, seed=seed).adjacency.toarray()
        ours, seconds = timed(graphons.cut_norm, a - 0.5)
        (theirs, _, _), their_seconds = timed(compute_cutnorm, a, np.full_like(a, 0.5))
        yield {
            "lower": ours.lower,
            "upper": ours.upper,
            "seconds": seconds,
            "cutnorm_lower": theirs,
            "cutnorm_seconds": their_seconds,
            "speed_ratio": their_seconds / seconds,
        }


def thresholded(a):
    """Chatterjee's universal singular value thresholding (2015), at the noise's edge."""
    values, vectors = np.linalg.eigh(a)
    kept = np.abs(values) > 2.02 * np.sqrt(len(a) * a.mean() * (1 - a.mean()))
    return ((vectors[:, kept] * values[kept]) @ vectors[:, kept].T).clip(0, 1)


def accuracy(n=1000):
    """Mean squared error x 1000 of the edge probabilities, off the diagonal, over three seeds."""
    estimators = {
        "stacked": lambda graph: graphons.estimate(graph).edge_probabilities(),
        "least_squares": lambda graph: graphons.estimate(
            graph, "least-squares"
        ).edge_probabilities(),
        "thresholding": lambda graph: thresholded(graph.adjacency.toarray()),
    }
    for name in ("product", "blocks", "difference", "waves"):
        graphon, rows = graphons.EXAMPLES[name], []
        for seed in (1, 2, 3):
            rng = np.random.default_rng(seed)
            x = rng.random(n)
            graph, row = graphons.sample(graphon, n, positions=x, seed=rng), {}
            for method, estimator in estimators.items():
                fitted, row[f"{method}_seconds"] = timed(estimator, graph)
                errors = (fitted - graphon(x[:, None], x))[np.triu_indices(n, 1)]
                row[method] = 1000 * np.mean(errors**2)
            rows.append(row)
        yield {"graphon": name, **pd.DataFrame(rows).mean()}


def scale(n=1_000_000, degree=20):
    graphons.sample(COMMUNITIES, 10, seed=1)  # compiles the kernels
    for name, graphon in {"power-law": graphons.power_law(0.25), "blocks": COMMUNITIES}.items():
        rng = np.random.default_rng(1)
        x, pairs = rng.random(n), rng.integers(n, size=(n, 2))
        graph, sampling = timed(graphons.sample, graphon, n, degree / n, positions=x, seed=rng)
        fitted, estimating = timed(graphons.estimate, graph)
        errors = fitted.pair_probabilities(pairs) * n / degree - graphon(*x[pairs.T])
        del graph, fitted
        yield {
            "graphon": name,
            "sample_seconds": sampling,
            "estimate_seconds": estimating,
            "peak_gb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6,
            "l2_error": np.sqrt(np.mean(errors**2)),
        }


def released_errors(graphon, n, degree, blocks=2, draws=21, epsilon=1.0):
    graph = graphons.sample(graphon, n, degree / n, seed=1)
    runs = [timed(graphons.release, graph, epsilon, blocks) for _ in range(draws)]
    errors = [graphons.l2_distance(release.graphon, graphon).upper for release, _ in runs]
    return {
        "values": graphon.values.round(2).tolist()[0],
        "n": n,
        "degree": degree,
        "median": np.median(errors),
        "worst": max(errors),
        "seconds": np.median([seconds for _, seconds in runs]),
    }


def privacy():
    """δ₂ error at ε = 1."""
    yield released_errors(COMMUNITIES, 20_000, 1000)
    yield released_errors(graphons.constant(), 20_000, 1000)


def thresholds():
    """δ₂ error at ε = 1, around the size and degree below which a release warns."""
    three = graphons.StepGraphon(0.4 + 1.8 * np.eye(3))
    for blocks, graphon, draws in ((2, COMMUNITIES, 11), (3, three, 3)):
        n, degree = needs(1.0, blocks)
        for size, mean in ((n // 4, degree), (n, degree // 2), (n, degree)):
            yield released_errors(graphon, size, min(mean, int(0.45 * size)), blocks, draws)


if __name__ == "__main__":
    threadpool_limits(1)
    parts = {part.__name__: part for part in (cut, accuracy, scale, privacy, thresholds)}
    for name in sys.argv[1:] or parts:
        print(
            f"{name}\n{pd.DataFrame(parts[name]()).round(5).to_string(index=False)}\n", flush=True
        )
