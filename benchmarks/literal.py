"""Problems as their papers write them, which the tests and benchmarks hold the solvers to."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from goodsim.errors import DataError
from goodsim.solvers.arrays import Floats, squared_norms
from goodsim.solvers.itml import ItmlProblem


def solve_dense_landmarks(K: Floats, signs: Floats, lam: float) -> tuple[Floats, float]:
    """Solve (1) over the whole similarity matrix, by HiGHS. Give α and the objective."""
    n_rows, n_landmarks = K.shape
    signed = sparse.csc_array(K * signs[:, None])
    result = linprog(
        np.concatenate([np.full(2 * n_landmarks, lam), np.ones(n_rows)]),
        A_ub=sparse.hstack([-signed, signed, -sparse.eye_array(n_rows)]),
        b_ub=-np.ones(n_rows),
        method="highs",
    )
    if not result.success:
        raise DataError(f"HiGHS could not solve (1) at lam={lam:g}: {result.message}")
    return result.x[:n_landmarks] - result.x[n_landmarks : 2 * n_landmarks], float(result.fun)


def itml_objective(problem: ItmlProblem, L: Floats) -> float:
    """ITML's objective at M = LᵀL, with the best slacks for it."""
    distances = squared_norms(problem.Z @ L.T)
    missed = distances[problem.signs * (distances - 1) > 0]
    divergence = np.vdot(L, L) - len(L) - 2 * np.linalg.slogdet(L)[1]
    return float(divergence + problem.gamma * np.sum(missed - 1 - np.log(missed)))
