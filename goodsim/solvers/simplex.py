"""HiGHS's simplex method, set up for the dual of a hinge loss with an L1 penalty."""

import highspy
import numpy as np

from goodsim.solvers.arrays import Floats

FEASIBILITY = 1e-9


def hinge_dual(weights: Floats) -> highspy.Highs:
    """Maximise Σ a_i with 0 ≤ a_i ≤ weights_i. The penalty's constraints are added later."""
    highs = highspy.Highs()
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
    n_rows = len(weights)
    highs.addVars(n_rows, np.zeros(n_rows), weights)
    highs.changeColsCost(n_rows, np.arange(n_rows, dtype=np.int32), -np.ones(n_rows))
    return highs


def add_constraints(
    highs: highspy.Highs, coefficients: Floats, limits: Floats
) -> highspy.HighsStatus:
    """Require |coefficients @ a| ≤ limits."""
    count, n_rows = coefficients.shape
    return highs.addRows(
        count,
        -limits,
        limits,
        coefficients.size,
        np.arange(count, dtype=np.int32) * n_rows,
        np.tile(np.arange(n_rows, dtype=np.int32), count),
        coefficients.ravel(),
    )


def add_variables(
    highs: highspy.Highs, coefficients: Floats, weights: Floats
) -> highspy.HighsStatus:
    """Add multipliers, each with a row of `coefficients` in the constraints so far."""
    count, n_constraints = coefficients.shape
    return highs.addCols(
        count,
        -np.ones(count),
        np.zeros(count),
        weights,
        coefficients.size,
        np.arange(count, dtype=np.int32) * n_constraints,
        np.tile(np.arange(n_constraints, dtype=np.int32), count),
        coefficients.ravel(),
    )
