"""Warnings on a solution of program (2): that A is degenerate, or may be inexact."""

import numpy as np

from goodsim.solvers.bilinear import TOLERANCE, GoodnessProblem, GoodnessSolution
from goodsim.solvers.hinge import is_rounding_error
from goodsim.solvers.hinge_l1 import L1HingeProblem
from goodsim.solvers.penalties import Diagonal
from goodsim.text import first_few, number

CANCELLING = "the two classes cancel out among the {}. Use a kernel, or change σ or τ."
# The share of A's norm that may lie outside the optimum's form.
STRAY_SHARE = 1e-3


def degeneracy_notes(problem: GoodnessProblem, solved: GoodnessSolution) -> list[str]:
    """Say why A, or a part of it, has learned nothing. The words do not depend on ρ."""
    is_empty = not solved.unit.norm
    if not problem.mu.any():
        outcome = "A = 0" if is_empty else "A stays a multiple of the identity"
        return [f"{outcome}, because {CANCELLING.format('reasonable points (μ = 0)')}"]
    if is_empty:
        return [f"A = 0, because {_why_empty(problem)}"]
    if isinstance(problem.penalty, Diagonal):
        # A column of zeros says nothing under any penalty, so it is not worth a note.
        lost = np.flatnonzero((problem.mu == 0) & problem.X.any(axis=0))
        if len(lost):
            return [
                f"A diagonal A cannot use column {first_few(lost.tolist())} (counted from 0), "
                "where the two classes cancel out, so that μ is 0. Those entries of A are 0. "
                "Another penalty can use them."
            ]
    return []


def _why_empty(problem: GoodnessProblem) -> str:
    reduced, rows = problem.reduced(), problem.reduced_rows
    is_cancelled = is_rounding_error(problem.weights @ rows / len(rows), rows).all()
    if isinstance(reduced, L1HingeProblem) and not is_cancelled:
        limit = number(reduced.rho_max() * float(np.linalg.norm(problem.mu)))
        return f"the penalty sets all its rows to zero. Lower β until β times γ is below {limit}."
    return CANCELLING.format("training points")


def inexactness_note(problem: GoodnessProblem, solved: GoodnessSolution, solver: str) -> str:
    """Say why A may not be the optimum, if it may not."""
    if solved.gap > TOLERANCE * solved.objective:
        advice = 'Use solver="auto"' if solver == "cvxpy" else "Widen the kernel, scale the rows"
        return (
            f"A may not be the optimum: the duality gap is {solved.gap / solved.objective:.1e} of "
            f"the objective, above {TOLERANCE:g}. {advice}, or raise β or γ."
        )
    unit, mu = solved.unit, problem.mu
    if solver == "cvxpy" and unit.norm and mu.any():
        # Where the penalty is a tiny part of the objective, other matrices have a small gap too.
        cheapest = problem.penalty.cheapest_matrix(unit.times(mu), mu)
        if (stray := np.linalg.norm(unit.values - cheapest.values) / unit.norm) > STRAY_SHARE:
            return (
                f"A is not the optimum: {stray:.1%} of its norm adds to the penalty without "
                'changing any margin. Use solver="auto", or raise β or γ.'
            )
    return ""
