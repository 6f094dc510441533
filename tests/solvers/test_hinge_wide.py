import numpy as np
import pytest

from goodsim import KernelEmbedding
from goodsim.solvers import hinge
from goodsim.solvers.hinge import HingeProblem, solve_hinge
from goodsim.solvers.hinge_wide import is_wide
from tests.samples import blobs
from tests.solvers.test_hinge import by_cvxpy


def wide_problem(seed, c, n_copies=0):
    X, signs = blobs(130, 6, seed)
    X, signs = np.vstack([X, X[:n_copies]]), np.concatenate([signs, signs[:n_copies]])
    signs[len(signs) - n_copies // 2 :] *= -1  # copies of either class
    rows = KernelEmbedding(sigma=0.7, n_components="all").fit_transform(X)
    weights = np.random.RandomState(seed).uniform(0.3, 2, len(X))
    problem = HingeProblem(rows * signs[:, None], weights, 1 / (2 * len(X) * c))
    assert is_wide(problem.Z, weights, problem.rho)
    return problem


@pytest.mark.parametrize(("c", "n_copies"), [(0.3, 0), (10, 0), (10, 20), (100, 0), (100, 20)])
def test_agrees_with_cvxpy_and_needs_no_interior_point(monkeypatch, c, n_copies):
    monkeypatch.setattr(hinge, "_interior_point", lambda *_, **__: pytest.fail("It fell back."))
    problem = wide_problem(n_copies, c, n_copies)
    solved, (objective, v) = solve_hinge(problem), by_cvxpy(problem)
    assert solved.objective == pytest.approx(objective, rel=1e-6)
    assert np.linalg.norm(solved.v - v) <= 2e-3 * np.linalg.norm(v)
    assert solved.gap <= 2e-10 * solved.objective


def test_a_poor_proposal_is_not_taken(monkeypatch):
    problem = wide_problem(0, 10)
    expected = solve_hinge(problem)
    monkeypatch.setattr(hinge, "propose_multipliers", lambda Z, weights, rho: weights / 3)
    np.testing.assert_allclose(solve_hinge(problem).v, expected.v, atol=1e-4)
