import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from benchmarks.literal import itml_objective
from goodsim.solvers import itml
from goodsim.solvers.itml import distance_bounds, draw_pairs, pair_problem, solve_itml
from tests.samples import blobs, embedded


def drawn(X, signs, count, gamma, seed=0):
    """The arguments of `pair_problem`."""
    random = np.random.RandomState(seed)
    pairs, kinds = draw_pairs((signs > 0).astype(np.intp), count, random)
    return X, pairs, kinds, distance_bounds(X, random), gamma


def metric(solved):
    return solved.L.T @ solved.L


@pytest.mark.parametrize("gamma", [0.01, 1, 100])
@pytest.mark.parametrize("newton_iterations", [itml.NEWTON_ITERATIONS, 0])
def test_against_cvxpy(gamma, newton_iterations, monkeypatch):
    monkeypatch.setattr(itml, "NEWTON_ITERATIONS", newton_iterations)
    X, pairs, signs, (near, far), _ = arguments = drawn(*blobs(40, 3), 12, gamma)
    V, bounds = X[pairs[:, 0]] - X[pairs[:, 1]], np.where(signs > 0, near, far)
    M, slacks = cp.Variable((3, 3), PSD=True), cp.Variable(len(V))
    ratios, distances = slacks / bounds, cp.sum(cp.multiply(V @ M, V), axis=1)
    program = cp.Problem(
        cp.Minimize(cp.trace(M) - cp.log_det(M) - 3 + gamma * cp.sum(ratios - cp.log(ratios) - 1)),
        [cp.multiply(signs, distances - slacks) <= 0],
    )
    program.solve(solver=cp.CLARABEL)
    solved = solve_itml(pair_problem(*arguments))
    assert solved.converged
    assert solved.objective == pytest.approx(program.value, rel=1e-6)
    np.testing.assert_allclose(metric(solved), M.value, atol=1e-3 * M.value.max())


@pytest.mark.parametrize("gamma", [0.1, 2])
def test_against_cyclic_bregman_projections(gamma):
    X, pairs, signs, (near, far), _ = arguments = drawn(*blobs(40, 4), 10, gamma)
    M, slacks, multipliers = np.eye(4), np.where(signs > 0, near, far), np.zeros(len(pairs))
    for _ in range(600):
        for c, ((i, j), sign) in enumerate(zip(pairs, signs, strict=True)):
            v = X[i] - X[j]
            tight = sign * (1 / slacks[c] - 1 / (v @ M @ v)) / (1 + 1 / gamma)
            change = max(tight, -multipliers[c])
            multipliers[c] += change
            M = np.linalg.inv(np.linalg.inv(M) + sign * change * np.outer(v, v))
            slacks[c] = 1 / (1 / slacks[c] - sign * change / gamma)
    np.testing.assert_allclose(metric(solve_itml(pair_problem(*arguments))), M, atol=1e-4)


@given(st.integers(0, 10**6), st.integers(1, 12), st.integers(1, 40), st.floats(-3, 3))
def test_the_certificate_holds(seed, width, count, log_gamma):
    gamma = 10**log_gamma
    problem = pair_problem(*drawn(*blobs(30, width, seed), count, gamma, seed))
    solved = solve_itml(problem)
    assert solved.converged
    assert solved.objective == pytest.approx(itml_objective(problem, solved.L), rel=1e-9, abs=1e-12)

    signed = problem.signs * solved.multipliers
    values = np.linalg.eigvalsh(np.eye(width) + problem.Z.T @ np.diag(signed) @ problem.Z)
    assert solved.multipliers.min() >= 0
    assert values.min() > 0
    dual = np.log(values).sum() + gamma * np.log(1 - signed / gamma).sum()
    assert solved.objective - solved.gap == pytest.approx(dual, rel=1e-8, abs=1e-11)
    assert dual == pytest.approx(solved.objective, rel=1e-6, abs=1e-11)

    random = np.random.RandomState(seed)
    for size in (1e-4, 1e-2, 1):
        other = solved.L + size * random.standard_normal((width, width))
        assert itml_objective(problem, other) >= dual - 1e-9 * (1 + dual)


@pytest.mark.parametrize("name", ["breast", "ionosphere", "moons"])
@pytest.mark.parametrize("gamma", [1e-3, 1e3])
def test_extreme_prices_on_real_rows(name, gamma):
    solved = solve_itml(pair_problem(*drawn(*embedded(name), 80, gamma)))
    assert solved.gap <= 1e-6 * solved.objective


def test_conjugate_gradients_agree_with_the_direct_solve(monkeypatch):
    problem = pair_problem(*drawn(*blobs(80, 6), 60, 1.0))
    direct = solve_itml(problem)
    monkeypatch.setattr(itml, "DIRECT_PAIRS", 0)
    iterative = solve_itml(problem)
    assert iterative.converged
    np.testing.assert_allclose(metric(iterative), metric(direct), atol=1e-4)


def test_bounds_are_percentiles_between_rows_that_differ():
    X = np.repeat(blobs(8)[0], 5, axis=0)
    distances = pdist(X, "sqeuclidean")
    X[0] += 1e-16
    bounds = distance_bounds(X, np.random.RandomState(0))
    np.testing.assert_allclose(bounds, np.percentile(distances[distances > 0], [5, 95]))


def test_bounds_find_the_one_row_that_differs_among_many():
    X = np.zeros((200_000, 1))
    assert distance_bounds(X, np.random.RandomState(0)) is None
    X[7] = 3
    assert distance_bounds(X, np.random.RandomState(0)).tolist() == [9, 9]


def test_every_allowed_pair_is_drawn_and_no_other():
    codes = np.array([2, 0, 1, 0, 2, 0])
    pairs, signs = draw_pairs(codes, 1000, np.random.RandomState(0))
    assert signs.sum() == 0
    assert np.array_equal(codes[pairs[:, 0]] == codes[pairs[:, 1]], signs > 0)
    assert set(map(tuple, pairs)) == {(i, j) for i in range(6) for j in range(6) if i != j}
