"""Each experiment yields one replicate: rows of settings, predictions and scores."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import cache, partial

import numpy as np
import pandas as pd

from matchability import models
from matchability.channel import BlockRates, corrupt
from matchability.core.checks import check_count
from matchability.core.errors import InputError
from matchability.core.graph import Graph
from matchability.core.replicates import average
from matchability.core.seeding import Seed, generator
from matchability.feasibility import corollaries
from matchability.feasibility.bounds import noise_bound
from matchability.feasibility.conditions import failure_bounds, proof_bound, rival_probability
from matchability.feasibility.enumeration import all_shuffles
from matchability.feasibility.worst_case import worst_swap
from matchability.matching.exact import exact_match
from matchability.paper.experiments.theory_scoring import EXACT, Row, Trials, swap_margin

# The columns that vary between replicates. The others say what was tried and predicted.
MEASURES = ["recovered", "failed", "accuracy", "misplaced", "theorem_p"]


def density(trials: Trials) -> Iterator[Row]:
    """Corollaries 6 and 7: recovery of G(n, α) and G(n, m) over density and noise."""
    n, rng = trials.vertices, trials.rng
    for model in ("G(n, α)", "G(n, m)"):
        for alpha in (0.05, 0.1, 0.2, 0.3, 0.4, 0.5):
            m = round(alpha * n * (n - 1) / 2)
            if model == "G(n, α)":
                a, ratio = models.gnp(n, alpha, rng), partial(corollaries.bernoulli_ratio, n, alpha)
            else:
                a, ratio = models.gnm(n, m / n, rng), partial(corollaries.gnm_ratio, n, m)
            predictions = {
                # The ratio is linear in p, and 0 at ½.
                "p_at_ratio_1": 0.5 - 0.5 / ratio(0),
                "p_at_ratio_quarter": 0.5 - 0.125 / ratio(0),
                "theorem_p": float(noise_bound(worst_swap(a)[0], 2, n)),
            }
            for p in np.arange(25, 400, 50) / 1000:
                setting = {"panel": model, "n": n, "density": alpha, "p": p, "ratio": ratio(p)}
                for row in trials.stand_ins(a, *corrupt(a, p, seed=rng)):
                    yield {**setting, **predictions, **row}


def newman_watts(trials: Trials) -> Iterator[Row]:
    """Corollary 8: recovery as shortcuts are added to a ring lattice, at two sizes."""
    p, neighbours = 0.1, 2
    for n in (trials.vertices, 3 * trials.vertices):
        scale = corollaries.matchable_noise(n, p)
        for beta in np.geomspace(0.001, 0.5, 12).round(5):
            a = models.newman_watts(n, neighbours, beta, trials.rng)
            pair = a, *corrupt(a, p, seed=trials.rng)
            rows = trials.stand_ins(*pair) if n == trials.vertices else [trials.from_truth(*pair)]
            setting = {"panel": f"n = {n}, p = {p}", "n": n, "p": p, "shortcuts": beta}
            for row in rows:
                yield {**setting, "equation_4": scale**2, "equation_5": scale, **row}


def regular(trials: Trials) -> Iterator[Row]:
    """Corollary 12: random regular graphs against ring lattices of the same degree."""
    n = trials.vertices
    for neighbours in (n // 20, n // 5):
        degree = 2 * neighbours
        graphs = {
            "Random regular": models.random_regular(n, degree, trials.rng),
            "Ring lattice": models.ring_lattice(n, neighbours),
        }
        for name, a in graphs.items():
            for p in (0.01, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4):
                setting = {"panel": f"n = {n}, degree {degree}", "series": name, "n": n, "p": p}
                ratios = corollaries.regular_ratios(n, degree, p)
                setting |= {"degree_ratio": ratios.degree, "noise_ratio": ratios.noise}
                for row in trials.stand_ins(a, *corrupt(a, p, seed=trials.rng)):
                    yield {**setting, **row}


def two_leaves(trials: Trials) -> Iterator[Row]:
    """Example 9: as n grows the estimate keeps failing, but misplaces only the leaves."""
    p, small, large = 0.1, trials.exact_vertices, trials.vertices
    # Swapping the leaves changes 4 pairs.
    predictions = {"p_squared": p**2, "leaf_swap": float(rival_probability(4, p))}
    sizes: list[tuple[int, Callable]] = [(n, trials.exact) for n in (small, 4 * small // 3)]
    sizes += [(n, trials.from_truth) for n in (large // 4, large // 2, large, 2 * large)]
    for n, method in sizes * 5:
        a = models.two_leaves(n, 0.5, trials.rng)
        yield {"n": n, "p": p, **predictions, **method(a, *corrupt(a, p, seed=trials.rng))}


def above_half(trials: Trials) -> Iterator[Row]:
    """Section 2: above ½ the estimate matches to the complement, even if p is unknown."""
    for p in (0, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95, 1):
        told = {"Known p": p, "Unknown p": None, "Fewest disagreements": 0}
        # Few replicates are blind, and a search near its limit finds all or nothing: take 5 graphs.
        for n, exact in [(trials.exact_vertices, True)] + 5 * [(trials.vertices, False)]:
            a = models.gnp(n, 0.4, trials.rng)
            pair = a, *corrupt(a, p, seed=trials.rng)
            for series, rate in told.items():
                for row in [trials.exact(*pair, rate)] if exact else trials.blindly(*pair, rate):
                    yield {"panel": f"G({n}, 0.4)", "series": series, "n": n, "p": p, **row}


def heterogeneous(trials: Trials) -> Iterator[Row]:
    """Definition 2 and Remark 5: half the pairs have the rate 0.02, and half a larger one."""
    least, rng = 0.02, trials.rng
    for largest in (0.02, 0.1, 0.2, 0.3, 0.35, 0.4, 0.45, 0.5):
        n = trials.exact_vertices
        a = models.gnp(n, 0.5, rng)
        by_pair = np.where(models.gnp(n, 0.5, rng).adjacency.toarray(), largest, least)
        pair = a, *corrupt(a, by_pair, seed=rng)
        setting = {"panel": f"G({n}, 0.5), rates by pair", "n": n, "largest_rate": largest}
        yield {**setting, "series": "Rates known", **trials.exact(*pair, by_pair)}
        yield {**setting, "series": "Fewest disagreements", **trials.exact(*pair)}

        n = trials.vertices
        a = models.gnp(n, 0.2, rng)
        by_block = BlockRates(np.arange(n) % 2, [[largest, least], [least, largest]])
        setting |= {"panel": f"G({n}, 0.2), rates by block", "n": n}
        channels = {
            "All at the least": least,
            "Both rates": by_block,
            "All at the largest": largest,
        }
        for series, rate in channels.items():
            yield {**setting, "series": series, **trials.from_truth(a, *corrupt(a, rate, seed=rng))}


def added_noise(trials: Trials) -> Iterator[Row]:
    """After Corollary 8: noise makes A′ matchable to its own copies, but not to copies of A."""
    n, p, rng = trials.vertices, 0.05, trials.rng
    scale = corollaries.matchable_noise(n, p)
    graphs = {
        "Ring lattice": models.ring_lattice(n, 2),
        "Star": Graph.from_edges(n, [(0, leaf) for leaf in range(1, n)]),
    }
    for name, a in graphs.items():
        for beta in np.geomspace(0.01, 0.45, 8).round(4):
            noisy = corollaries.make_matchable(a, p, beta / scale, rng)
            setting = {"panel": f"{name}, n = {n}, p = {p}", "n": n, "p": p, "added_noise": beta}
            for series, source in {"B from A′": noisy, "B from A": a}.items():
                for row in trials.stand_ins(noisy, *corrupt(source, p, seed=rng)):
                    yield {**setting, "series": series, "equation_5": scale, **row}


def failure_bound(trials: Trials) -> Iterator[Row]:
    """Appendix A.1: failure rates on two fixed graphs, beside the proved bounds."""
    a = _least_symmetric()
    for p in (0.001, 0.003, 0.01, 0.02, 0.04, 0.08, 0.16):
        setting = {"panel": f"All shuffles of {a.n} vertices", "n": a.n, "p": p, "method": EXACT}
        setting |= _bounds(p)
        for _ in range(20):
            b, truth = corrupt(a, p, seed=trials.rng)
            recovered = exact_match(a, b).mappings.tolist() == [truth.tolist()]
            yield {**setting, "recovered": float(recovered)}
    n = trials.vertices
    a = models.gnp(n, 0.5, seed=0)
    least = worst_swap(a)[0]
    for p in np.arange(15, 41, 2.5) / 100:
        setting = {"panel": f"Swaps of G({n}, 0.5)", "n": n, "p": p, "method": EXACT}
        setting["lower"] = float(rival_probability(least, p))
        setting["proof"] = min(1, proof_bound([least], [2], n, p))
        for _ in range(10):
            margin = swap_margin(a, *corrupt(a, p, seed=trials.rng))
            yield {**setting, "recovered": float(margin > 0)}


EXPERIMENTS: dict[str, Callable[[Trials], Iterator[Row]]] = {
    experiment.__name__: experiment
    for experiment in (
        density,
        newman_watts,
        regular,
        two_leaves,
        above_half,
        heterogeneous,
        added_noise,
        failure_bound,
    )
}


def theory_replicate(
    name: str, vertices: int = 100, exact_vertices: int = 12, blind: bool = True, seed: Seed = None
) -> pd.DataFrame:
    """Run one replicate of one of `EXPERIMENTS`, with a row for each trial.

    >>> theory_replicate("two_leaves", vertices=20, exact_vertices=6, seed=1)["n"].unique().tolist()
    [6, 8, 5, 10, 20, 40]
    """
    if str(name) not in EXPERIMENTS:
        raise InputError(f"there is no experiment {name!r}; choose from {', '.join(EXPERIMENTS)}")
    check_count("vertices", vertices, 20, 1000)
    check_count("exact_vertices", exact_vertices, 5, 14)
    rows = EXPERIMENTS[name](Trials(vertices, exact_vertices, blind, generator(seed)))
    return pd.DataFrame(rows).rename_axis("trial").reset_index()


def theory_table(trials: pd.DataFrame) -> pd.DataFrame:
    """Average the trials of each setting. `trials` counts them, and `failed` is 1 − `recovered`."""
    trials = trials.assign(failed=1 - trials["recovered"])
    measures = [name for name in MEASURES if name in trials]
    settings = [name for name in trials if name not in (*measures, "replicate", "trial")]
    return average(trials, settings, measures).rename(columns={"replicates": "trials"})


@cache
def _least_symmetric() -> Graph:
    """Return the one of 50 fixed graphs on 8 vertices that has the fewest cheap shuffles."""
    graphs = [models.gnp(8, 0.5, seed) for seed in range(50)]
    return min(graphs, key=lambda graph: (0.2 ** all_shuffles(graph).disagreements).sum())


@cache
def _bounds(p: float) -> Row:
    return asdict(failure_bounds(_least_symmetric(), p))
