import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goodsim.solvers.hinge import HingeProblem, solve_hinge
from tests.samples import blobs

seeds = st.integers(0, 10**6)


def by_cvxpy(problem):
    v = cp.Variable(problem.Z.shape[1])
    loss = problem.weights @ cp.pos(1 - problem.Z @ v) / len(problem.Z)
    limits = [cp.norm(v) <= problem.radius] if np.isfinite(problem.radius) else []
    program = cp.Problem(cp.Minimize(loss + problem.rho * cp.sum_squares(v)), limits)
    return program.solve(solver=cp.CLARABEL), v.value


@given(seeds, st.integers(-5, 1), st.sampled_from([np.inf, 0.3, 3.0]))
def test_agrees_with_cvxpy(seed, power, radius):
    X, signs = blobs(40, 5, seed)
    weights = np.random.RandomState(seed).uniform(0.2, 3, 40)
    problem = HingeProblem(X * signs[:, None], weights, 10.0**power, radius)
    solved, (objective, v) = solve_hinge(problem), by_cvxpy(problem)
    assert solved.objective == pytest.approx(objective, rel=1e-6)
    assert np.linalg.norm(solved.v - v) <= 2e-3 * np.linalg.norm(v)
    assert np.linalg.norm(solved.v) <= radius * (1 + 1e-12)
    assert solved.gap <= 1e-6 * solved.objective


@given(
    seeds, st.integers(2, 80), st.integers(1, 30), st.integers(-21, 3), st.sampled_from([0, 1, 6])
)
def test_gap_is_met_for_any_shape_and_rho(seed, n_rows, width, power, apart):
    X, signs = blobs(n_rows, width, seed, apart)
    X = np.column_stack([X, X[:, 0], np.zeros(n_rows)]) if seed % 2 else X
    solved = solve_hinge(HingeProblem(X * signs[:, None], np.ones(n_rows), 10.0**power))
    assert solved.gap <= 1e-6 * solved.objective


@given(seeds, st.sampled_from([np.inf, 0.5]))
def test_bound_is_below_the_optimum_for_any_multipliers(seed, radius):
    X, signs = blobs(30, 3, seed)
    problem = HingeProblem(X * signs[:, None], np.ones(30), 0.01, radius)
    multipliers = np.random.RandomState(seed).uniform(-0.5, 1.5, 30)
    assert problem.lower_bound(multipliers) <= solve_hinge(problem).objective


def test_hard_margin_worked_by_hand():
    solved = solve_hinge(HingeProblem(np.array([[0.5, 0], [0, 0.25], [1, 1]]), np.ones(3), 1e-20))
    np.testing.assert_allclose(solved.v, [2, 4], rtol=1e-8)
    assert solved.objective == pytest.approx(20e-20, rel=1e-8, abs=0)
