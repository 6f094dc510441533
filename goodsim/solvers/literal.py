"""Program (2) as the paper writes it: slow, and independent of our own solvers."""

import warnings

import numpy as np

from goodsim.errors import DataError
from goodsim.solvers.bilinear import GoodnessProblem, GoodnessSolution, solution_without_mu
from goodsim.solvers.matrices import StructuredMatrix

MAX_COEFFICIENTS = 30_000_000
# A row of A that moves no margin by more than this share of γ is one that should be zero.
NEGLIGIBLE_ROW = 1e-6


def solve_full_matrix(problem: GoodnessProblem) -> GoodnessSolution:
    """Solve (2) with every entry of A an unknown, by cvxpy."""
    import cvxpy as cp  # takes a second, and most programs never need it

    X, signs, weights = problem.X, problem.signs, problem.weights
    n_rows, width = X.shape
    if n_rows * problem.penalty.n_unknowns(width) > MAX_COEFFICIENTS:
        raise DataError(
            f"The full program for {n_rows:,} rows and a {width} × {width} matrix would take "
            'gigabytes. Use solver="auto", which finds the same A, or fewer components.'
        )
    if not problem.mu.any():
        return solution_without_mu(problem)
    c = problem.gamma / float(problem.mu @ problem.mu)
    A, penalty = problem.penalty.cvxpy_terms(cp, width, c)
    losses = cp.Variable(n_rows, nonneg=True)
    hinge = losses >= 1 - cp.multiply(signs, X @ (A @ problem.mu)) / problem.gamma
    limits = [] if problem.max_norm is None else [cp.norm(A, "fro") <= problem.max_norm]
    cost = weights @ losses / n_rows + problem.price * penalty
    program = cp.Problem(cp.Minimize(cost), [hinge, *limits])
    # An inaccurate solve is reported through the gap below, which says by how much.
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Solution may be inaccurate")
            program.solve(solver=cp.CLARABEL)
        outcome = program.status
    except cp.SolverError:
        outcome = "solver error"
    if A.value is None:
        way_out = 'Use solver="auto", which is exact there, or raise them.'
        place = f"beta={problem.beta:g} and gamma={problem.gamma:g}"
        raise DataError(f"cvxpy could not solve (2) at {place} ({outcome}). {way_out}")

    matrix, reduced = np.array(A.value), problem.reduced()
    rho, norm, omega = reduced.rho, float(np.linalg.norm(matrix)), float(penalty.value)
    if problem.max_norm is not None and norm > problem.max_norm * (1 - 1e-6):
        shrink = min(1.0, problem.max_norm / norm)
        matrix, omega = matrix * shrink, omega * shrink**2
        rho *= 1 + float(limits[0].dual_value) / (2 * problem.price * problem.max_norm)
    shortfall = np.maximum(1 - signs * (X @ matrix @ problem.mu) / problem.gamma, 0.0)
    objective = float(weights @ shortfall / n_rows + problem.price * omega)
    gap = max(0.0, objective - reduced.lower_bound(n_rows * hinge.dual_value))
    if problem.penalty.zeroes_rows:
        # An interior point has no exact zeros, and scaling would blow an empty A's noise up.
        reach = np.abs(matrix @ problem.mu) * np.abs(X).max(axis=0) / problem.gamma
        matrix[reach < NEGLIGIBLE_ROW] = 0.0
    unit = StructuredMatrix(matrix / problem.gamma, np.eye(width))
    return GoodnessSolution(unit, rho, objective, gap)
