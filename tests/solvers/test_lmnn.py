import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime

from goodsim.solvers import arrays
from goodsim.solvers.lmnn import LmnnLoss, solve_lmnn, target_neighbors
from tests.samples import blobs


def naive_targets(X, labels, k):
    for i in range(len(X)):
        own = [j for j in range(len(X)) if j != i and labels[j] == labels[i]]
        for j in sorted(own, key=lambda j: np.sum((X[i] - X[j]) ** 2))[:k]:
            yield i, j


def naive_loss(L, X, labels, k, push):
    total = 0.0
    for i, j in naive_targets(X, labels, k):
        near = np.sum((L @ (X[i] - X[j])) ** 2)
        total += (1 - push) * near
        for other in X[labels != labels[i]]:
            total += push * max(0, 1 + near - np.sum((L @ (X[i] - other)) ** 2))
    return total


@given(st.integers(0, 10**6), st.integers(2, 4), st.integers(1, 4), st.floats(0.1, 1))
def test_loss_and_gradient(seed, n_classes, k, push):
    random = np.random.RandomState(seed)
    X, L = random.standard_normal((16, 3)), random.standard_normal((3, 3))
    labels = random.randint(n_classes, size=16)
    loss = LmnnLoss(X, labels, target_neighbors(X, labels, k), push)
    value, gradient = loss(L)
    assert value == pytest.approx(naive_loss(L, X, labels, k, push), rel=1e-10)
    differences = approx_fprime(L.ravel(), lambda flat: loss(flat.reshape(3, 3))[0], 1e-8)
    np.testing.assert_allclose(gradient.ravel(), differences, atol=1e-4 * abs(gradient).max())


def test_blocks_change_nothing(monkeypatch):
    X, signs = blobs(50, 3)
    labels, L = (signs > 0).astype(int), 3 * np.eye(3)
    monkeypatch.setattr(arrays, "BLOCK_CELLS", 70)
    value, _ = LmnnLoss(X, labels, target_neighbors(X, labels, 3), 0.5)(L)
    assert value == pytest.approx(naive_loss(L, X, labels, 3, 0.5))


@pytest.mark.parametrize("ridge", [0, 0.05, 1])
@pytest.mark.parametrize("seed", [0, 1])
def test_reaches_the_semidefinite_optimum(ridge, seed):
    X, signs = blobs(36, 3, seed)
    labels = (signs > 0).astype(int)
    M, cost, spread = cp.Variable((3, 3), PSD=True), 0, 0.0
    for i, j in naive_targets(X, labels, 3):
        near, apart = X[i] - X[j], X[i] - X[labels != labels[i]]
        far = cp.sum(cp.multiply(apart @ M, apart), axis=1)
        cost += 0.5 * (near @ M @ near) + 0.5 * cp.sum(cp.pos(1 + near @ M @ near - far))
        spread += near @ near
    best = cp.Problem(cp.Minimize(cost + ridge * spread / 3 * cp.trace(M))).solve(cp.CLARABEL)
    solved = solve_lmnn(X, labels, 3, 0.5, ridge)
    by_hand = naive_loss(solved.L, X, labels, 3, 0.5) + ridge * spread / 3 * np.sum(solved.L**2)
    assert solved.objective == pytest.approx(by_hand)
    assert best * (1 - 1e-6) <= by_hand <= best * 1.001


def test_equally_near_targets_go_to_the_earlier_row():
    X = np.array([[0.2], [0.3], [0.1], [5.0]])  # in floating point, row 1 is the nearer by 3e-17
    assert target_neighbors(X[[0, 2, 1, 3]], np.array([0, 0, 0, 1]), 1)[0, 0] == 1
    assert target_neighbors(X, np.array([0, 0, 0, 1]), 1)[0, 0] == 1
