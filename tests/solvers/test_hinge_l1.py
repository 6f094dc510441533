import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goodsim.solvers.hinge_l1 import L1HingeProblem, solve_l1_hinge_path
from tests.samples import blobs

seeds = st.integers(0, 10**6)


@given(seeds, st.integers(-5, 0))
def test_agrees_with_cvxpy(seed, power):
    X, signs = blobs(40, 5, seed)
    weights, v = np.random.RandomState(seed).uniform(0.2, 3, 40), cp.Variable(5)
    problem = L1HingeProblem(X * signs[:, None], weights, 10.0**power)
    cost = weights @ cp.pos(1 - problem.Z @ v) / 40 + problem.rho * cp.norm1(v)
    optimum = cp.Problem(cp.Minimize(cost)).solve(solver=cp.CLARABEL)
    assert solve_l1_hinge_path([problem])[0].objective == pytest.approx(optimum, rel=1e-6)
    multipliers = np.random.RandomState(seed).uniform(-0.5, 3.5, 40)
    assert problem.lower_bound(multipliers) <= optimum + 1e-9


@given(seeds, st.sampled_from([0, 1, 6]))
def test_a_path_down_to_a_tiny_rho_is_certified_and_equals_single_solves(seed, apart):
    X, signs = blobs(50, 8, seed, apart)
    rhos = [1e-3, 1e-14, 1.0, 1e-9]
    problems = [L1HingeProblem(X * signs[:, None], np.ones(50), rho) for rho in rhos]
    for problem, solved in zip(problems, solve_l1_hinge_path(problems), strict=True):
        assert solved.gap <= 1e-6 * solved.objective
        np.testing.assert_allclose(solved.v, solve_l1_hinge_path([problem])[0].v, rtol=1e-6)


def test_hard_margin_worked_by_hand():
    Z = np.array([[0.5, 0.1, 0], [0, 0.1, 0.25], [1, 1, 1]])
    (solved,) = solve_l1_hinge_path([L1HingeProblem(Z, np.ones(3), 1e-14)])
    np.testing.assert_allclose(solved.v, [2, 0, 4], rtol=1e-8, atol=0)
    assert solved.objective == pytest.approx(6e-14, rel=1e-8, abs=0)
