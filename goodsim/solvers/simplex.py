"""HiGHS's simplex method, set up for the dual of a hinge loss with an L1 penalty."""

import numpy as np
from highspy import Highs, HighsStatus

from goodsim.solvers.arrays import Floats

FEASIBILITY = 1e-9


def hinge_dual(weights: Floats) -> Highs:
    """Maximise Σ a_i with 0 ≤ a_i ≤ weights_i. The penalty's constraints are added later."""
    highs = Highs()
    for option, value in {
        "output_flag": False,
        "presolve": "off",
        "solver": "simplex",
        "simplex_scale_strategy": 0,
        "small_matrix_value": 1e-12,
        "primal_feasibility_tolerance": FEASIBILITY,
        "dual_feasibility_tolerance": FEASIBILITY,
    }.items():
        highs.setOptionValue(option, value)
    add_variables(highs, np.empty((len(weights), 0)), weights)
    return highs


def add_constraints(highs: Highs, coefficients: Floats, limits: Floats) -> HighsStatus:
    """Require |coefficients @ a| ≤ limits."""
    return highs.addRows(len(limits), -limits, limits, *_as_sparse(coefficients))


def add_variables(highs: Highs, coefficients: Floats, weights: Floats) -> HighsStatus:
    """Add multipliers, each with a row of `coefficients` in the constraints so far."""
    costs, lowest = -np.ones(len(weights)), np.zeros(len(weights))
    return highs.addCols(len(weights), costs, lowest, weights, *_as_sparse(coefficients))


def _as_sparse(matrix: Floats) -> tuple[int, np.ndarray, np.ndarray, Floats]:
    """Write a dense matrix as HiGHS takes it: the size, rows' starts, columns and values."""
    rows, columns = (np.arange(size, dtype=np.int32) for size in matrix.shape)
    return matrix.size, rows * len(columns), np.tile(columns, len(rows)), matrix.ravel()
