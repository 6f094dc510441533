import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.literal import solve_dense_landmarks
from goodsim import LMNN, BilinearSimilarity, DataError, IdentitySimilarity
from goodsim.datasets.catalog import PAPER_SETS
from goodsim.models.similarities.interface import factorise
from goodsim.solvers.landmarks import LandmarkProblem, solve_landmarks
from tests.samples import blobs, embedded

LAMS = [1e-3, 1e-2, 0.1, 1, 10, 100]


@pytest.mark.parametrize("name", PAPER_SETS)
@pytest.mark.parametrize("kind", [BilinearSimilarity, IdentitySimilarity, LMNN])
def test_path_equals_the_dense_program(name, kind):
    X, signs = (part[:130] for part in embedded(name))
    similarity = kind().fit(X, signs)
    K = similarity.similarity(X, X)
    U, W = factorise(similarity, X, X)
    path = solve_landmarks(LandmarkProblem(U * signs[:, None], W, np.ones(len(X))), LAMS)
    for lam, solved in zip(LAMS, path, strict=True):
        by_hand = (
            np.maximum(1 - signs * (K @ solved.alpha), 0).sum() + lam * abs(solved.alpha).sum()
        )
        assert by_hand == pytest.approx(solve_dense_landmarks(K, signs, lam)[1], rel=1e-6)
        assert solved.objective == pytest.approx(by_hand, rel=1e-8)
        assert np.count_nonzero(solved.alpha) <= np.linalg.matrix_rank(K)


@given(st.integers(0, 10**6), st.integers(1, 6), st.floats(-3, 1.5), st.booleans())
def test_weighted_program_equals_cvxpy(seed, rank, power, dense):
    random, lam = np.random.RandomState(seed), 10**power
    U, signs = blobs(30, rank, seed)
    W, weights = random.uniform(-1, 1, (12, rank)), random.uniform(0.2, 3, 30)
    signed = U * signs[:, None]
    problem = LandmarkProblem(*((signed @ W.T, None) if dense else (signed, W)), weights)
    alpha = cp.Variable(12)
    cost = weights @ cp.pos(1 - signed @ W.T @ alpha) + lam * cp.norm1(alpha)
    (solved,) = solve_landmarks(problem, [lam])
    assert solved.objective == pytest.approx(
        cp.Problem(cp.Minimize(cost)).solve(cp.CLARABEL), rel=1e-6
    )
    assert solved.gap <= 1e-7 * solved.objective


@pytest.mark.parametrize("rank", [1, 3])
def test_alpha_empties_exactly_at_the_stated_lam(rank):
    X, signs = blobs(40, rank)
    problem = LandmarkProblem(X * signs[:, None], X, np.ones(40))
    below, above = solve_landmarks(problem, problem.lambda_max() * np.array([0.999, 1.001]))
    assert below.alpha.any()
    assert not above.alpha.any()


def test_values_that_highs_refuses_are_explained():
    X, signs = blobs()
    problem = LandmarkProblem(1e20 * (X @ X.T) * signs[:, None], None, np.ones(len(X)))
    with pytest.raises(DataError, match="HiGHS could not solve"):
        solve_landmarks(problem, [1.0])
