"""Graphons, feasibility and the models on relabelled graphs, and on degenerate input."""

import dataclasses

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import matchability as mt
from matchability import graphons, models
from matchability.feasibility import bounds, conditions, corollaries, symmetry, worst_case
from matchability.feasibility.enumeration import all_shuffles
from matchability.feasibility.exact_means import expected_disagreements
from matchability.feasibility.summary import network_summary
from matchability.graphons.limits.subgraphs import PATTERNS
from matchability.paper.experiments.theory_runs import theory_replicate

PATH = mt.Graph.from_edges(4, [(0, 1), (1, 2), (2, 3)])
BLOCKS = graphons.EXAMPLES["blocks"]
COSTS, HALVES = [[0, 2], [2, 0]], [0.5, 0.5]
PAW = mt.Graph.from_edges(4, [(0, 1), (1, 2), (0, 2), (2, 3)])


def exact_statistics(graph):
    patterns = [*PATTERNS, PAW]
    yield from (graphons.subgraph_count(pattern, graph) for pattern in patterns)
    yield from (graphons.homomorphism_density(pattern, graph) for pattern in patterns)
    yield from network_summary(graph).values()
    yield from expected_disagreements(graph, [2, graph.n])
    yield bounds.noise_bound(worst_case.worst_swap(graph)[0], 2, graph.n)
    yield graphons.as_graphon(graph).l2_norm
    if graph.n <= 7:
        yield from dataclasses.astuple(conditions.failure_bounds(graph, 0.01))
        yield conditions.consistency(graph, 0.01).ratio
        yield graphons.cut_norm(graph.adjacency.toarray() - 0.5).upper
    if graph.n <= 7 and graph.m:
        yield graphons.max_cut(graph).value
        yield graphons.free_energy(graph, COSTS, HALVES).value


@settings(max_examples=30)
@given(
    n=st.sampled_from([2, 5, 7, 20, 70]),
    degree=st.sampled_from([0, 1, 3, 8]),
    seed=st.integers(0, 999),
)
def test_relabelling_changes_no_exact_statistic(n, degree, seed):
    a = models.bernoulli(n, min(degree / n, 1), seed)
    b, truth = mt.corrupt(a, seed=seed)
    assert list(exact_statistics(b)) == pytest.approx(list(exact_statistics(a)), nan_ok=True)
    assert graphons.neighbourhood_distance(a, b, 2) == 0
    assert pd.factorize(symmetry.orbits(b)[truth])[0].tolist() == symmetry.orbits(a).tolist()
    first, second = (worst_case.look_alikes(graph)["distance"].to_numpy() for graph in (a, b))
    assert second[truth].tolist() == first.tolist()


FITTED = graphons.estimate(PATH)
# Each public function, with arguments that it accepts.
CALLS = [
    (graphons.StepGraphon, COSTS, HALVES),
    (graphons.constant, 0.5),
    (graphons.power_law, 0.25),
    (graphons.expected_degrees, [1, 2]),
    (graphons.as_graphon, PATH),
    (BLOCKS.steps, 3),
    (BLOCKS.scaled, 2),
    (graphons.sample, BLOCKS, 5, 0.5),
    (graphons.sample, np.minimum, 5, 0.5),
    (lambda x: graphons.sample(BLOCKS, 2, positions=x), HALVES),
    (lambda *parts: graphons.sample(graphons.FunctionGraphon(*parts), 5), np.minimum, 1),
    (graphons.subgraph_count, "triangle", PATH),
    (graphons.subgraph_density, "square", PATH),
    (graphons.homomorphism_density, "K4", PATH),
    (graphons.neighbourhood_distance, PATH, PATH, 1),
    (graphons.cut_norm, COSTS, 1),
    (graphons.cut_distance, PATH, [[0.5]]),
    (lambda a: graphons.l2_distance(a, [[0.5]], normalise=True), PATH),
    (graphons.free_energy, PATH, COSTS, HALVES),
    (lambda k, r: graphons.ground_state_energy(BLOCKS, COSTS, sweeps=k, runs=r), 2, 2),
    (graphons.multiway_cut, PATH, HALVES),
    (graphons.max_cut, PATH, 2),
    (graphons.quotient, PATH, [0, 1, 0, 1]),
    (graphons.quotients, PATH, 2),
    (graphons.hausdorff_distance, graphons.quotients(PATH), graphons.quotients(PATH)),
    (graphons.estimate, PATH, "least-squares", 2),
    (lambda a: graphons.estimate(a).edge_probabilities(), PATH),
    (FITTED.pair_probabilities, [[0, 1]]),
    (lambda *given: graphons.release(*given).sample(), PATH, 1, 2),
    (lambda labels: graphons.release(PATH, 1, 1, vertices=labels), range(4)),
    (graphons.exact_release, PATH, 1, 2),
    (mt.shuffle_statistics, PATH, [2], 5, 1),
    (network_summary, PATH),
    (symmetry.orbits, PATH),
    (all_shuffles, PATH),
    (expected_disagreements, PATH, [2]),
    (worst_case.worst_swap, PATH),
    (worst_case.disjoint_swaps, PATH),
    (worst_case.worst_shuffles, models.ring_lattice(12, 2), [2], 10, 1),
    (bounds.noise_bound, [4, 6], [2, 3], 10),
    (bounds.tolerated_noise_table, pd.DataFrame({"k": [2], "p_bound": [0.1]}), 2),
    (lambda a, p, k0: conditions.consistency(a, p, k0=k0), PATH, 0.1, 2),
    (lambda a, p, share: conditions.many_swaps(a, p, share=share), PATH, 0.1, 0.5),
    (conditions.near_symmetry, PATH),
    (conditions.failure_bounds, PATH, 0.1),
    (conditions.rival_probability, [2], 0.1),
    (conditions.proof_bound, [4, 6], [2, 3], 10, 0.1),
    (corollaries.bernoulli_ratio, 10, 0.5, 0.1),
    (corollaries.gnm_ratio, 10, 5, 0.1),
    (corollaries.newman_watts_ratios, 10, 2, 0.1, 0.1),
    (corollaries.regular_ratios, 10, 3, 0.1),
    (corollaries.matchable_noise, 10, 0.1),
    (corollaries.make_matchable, PATH, 0.1, 0.1),
    (models.gnp, 6, 0.5, 1),
    (models.gnm, 6, 1),
    (models.watts_strogatz, 6, 1, 0.5),
    (models.preferential_attachment, 6, 1, 1),
    (models.bernoulli, 2, 0.5),
    (models.block_model, [0, 1], np.eye(2)),
    (models.correlated_bernoulli, 2, 0.5, 0.5),
    (models.ring_lattice, 6, 1),
    (models.newman_watts, 6, 1, 0.5),
    (models.random_regular, 6, 2),
    (models.two_leaves, 6, 0.5),
    (lambda name: models.simulate(name, 6, probability=0.5), "gnp"),
]
NUMBERS = [
    0,
    1,
    2,
    -1,
    0.5,
    2e-17,
    1e-320,
    1e308,
    2**31,
    10**30,
    np.nan,
    np.inf,
    np.int8(3),
    True,
    1j,
]
GRAPHS = [np.zeros((n, n)) for n in range(4)] + [1 - np.eye(n) for n in (2, 3)]
GRAPHS += [np.eye(2), [[0, 1], [0, 0]], [[0, -2.5], [-2.5, 0]], [[0, np.nan], [np.nan, 0]]]
OTHERS = [None, "text", [], [[]], [-1, 5], [1, 2, 3], [[1], [2, 3]], ["a"], {}, object(), max]


def numbers_in(result):
    if isinstance(result, mt.Graph):
        result.adjacency.check_format(full_check=True)
        assert result.adjacency.has_canonical_format
    elif isinstance(result, tuple) or hasattr(result, "__dict__"):
        for part in result if isinstance(result, tuple) else vars(result).values():
            yield from numbers_in(part)
    elif isinstance(result, float | np.ndarray):
        yield from np.ravel(result)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("call", CALLS, ids=lambda call: call[0].__name__)
def test_any_argument_gives_a_result_or_an_input_error(call):
    function, *arguments = call
    function(*arguments)
    faults = []
    for place in range(len(arguments)):
        for value in NUMBERS + GRAPHS + OTHERS:
            try:
                result = function(*arguments[:place], value, *arguments[place + 1 :])
                assert not np.isnan(list(numbers_in(result))).any()
            except mt.InputError:
                pass
            except Exception as error:
                faults.append(f"argument {place} = {value!r}: {error!r}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("arguments", [([],), ("regular", "many"), ("regular", 20, 5.5)])
def test_bad_experiments_are_refused(arguments):
    with pytest.raises(mt.InputError):
        theory_replicate(*arguments)
