from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import matchability as mt


@given(st.integers(0, 7), st.integers(0, 999))
def test_small_quadratic_assignments_are_solved_exactly(n, seed):
    flow, distance = np.random.default_rng(seed).integers(-5, 20, (2, n, n))
    orders = np.array(list(permutations(range(n))), int)
    costs = (flow * distance[orders[:, :, np.newaxis], orders[:, np.newaxis]]).sum(axis=(1, 2))
    result = mt.quadratic_assignment(flow, distance, effort=0.2, seed=seed)
    assert result.cost == costs.min()
    assert result.cost == (flow * distance[np.ix_(result.mapping, result.mapping)]).sum()


@pytest.mark.parametrize(
    ("flow", "cause"),
    [(np.eye(3), "3 x 3"), (np.ones((2, 3)), "square"), (np.full((2, 2), np.nan), "NaN")],
)
def test_bad_cost_matrices_name_the_cause(flow, cause):
    with pytest.raises(mt.InputError, match=cause):
        mt.quadratic_assignment(flow, np.eye(2))
