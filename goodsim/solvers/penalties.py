"""The penalties Ω(A) that program (2) can have. docs/method.md derives each reduced form.

The loss sees A only through v = Aμ / γ. Each class knows the cheapest A that gives a v, and the
linear SVM that is then left to solve. With u = μ / ‖μ‖ and c = γ / ‖μ‖², its docstring says both.
"""

from types import ModuleType
from typing import Any

import numpy as np

from goodsim.solvers.arrays import Floats
from goodsim.solvers.hinge import HingeProblem
from goodsim.solvers.hinge_l1 import L1HingeProblem, solve_l1_hinge_path
from goodsim.solvers.hinge_path import solve_hinge_path
from goodsim.solvers.matrices import StructuredMatrix

# The reduced form is an SVM with C = 1 / (2Nρ). On the sphere the rows' variance is about 1/2, so
# this holds C near 16.
C_TIMES_VARIANCE = 8.0
# The sparse penalty's ρ, in standard errors of the rows' mean.
SPARSE_STANDARD_ERRORS = 0.05


class Penalty:
    """The paper's ‖A‖²_F. A = c v μᵀ, at a cost of ρ‖v‖². The others override what differs."""

    has_rank_one = True  # if so, μ reaches v through ρ alone
    takes_max_norm = True  # a limit on ‖A‖_F is met by a stronger penalty, if that is the same norm
    power = 2  # ρ = β (γ / ‖μ‖) ** power
    rho_formula = "βγ²/‖μ‖²"
    # Where ρ acts, relative to the paper's penalty. Searches move their six decades of ρ by this.
    rho_scale = 1.0
    zeroes_rows = False  # whether it sets rows of A to exactly 0, and in the end all
    solve_path = staticmethod(solve_hinge_path)

    def cheapest_matrix(self, v: Floats, mu: Floats) -> StructuredMatrix:
        """Give A / γ, for the least penalised A with Aμ = γv."""
        return StructuredMatrix(v[:, None] / (mu @ mu), mu[:, None])

    def cvxpy_terms(self, cp: ModuleType, width: int, c: float) -> tuple[Any, Any]:
        """Give A and Ω(A) as expressions of cvxpy, which is `cp`."""
        A = cp.Variable((width, width))
        return A, cp.sum_squares(A)

    def beta_for(self, strength: float, gamma: float) -> float:
        """The β that holds A back about as βγ² = `strength` does under the paper's penalty."""
        return strength * self.rho_scale / gamma**self.power

    def usual_rho(self, variance: float, n_rows: float) -> float:
        """A ρ that suits most tables, from the total variance of the reduced form's rows."""
        return variance / (2 * n_rows * C_TIMES_VARIANCE)

    def change_variables(self, rows: Floats, mu: Floats) -> Floats:
        """Multiply by the symmetric T for which the penalty is a plain norm of w, with v = T w."""
        return rows

    def reduced(self, Z: Floats, weights: Floats, mu: Floats, rho: float, radius: float) -> Any:
        """The linear SVM in w, for rows whose variables are already changed."""
        return HingeProblem(Z, weights, rho, radius)

    def unlearned_matrix(self, width: int) -> StructuredMatrix:
        """A / γ where μ = 0, so that A cannot change the loss."""
        return StructuredMatrix(np.zeros((width, 1)), np.zeros((width, 1)))

    def n_unknowns(self, width: int) -> int:
        return width**2


class Symmetric(Penalty):
    """‖A‖²_F with A = Aᵀ. A has rank two, at a cost of ρ (2‖v‖² − (uᵀv)²)."""

    has_rank_one = False

    def change_variables(self, rows: Floats, mu: Floats) -> Floats:
        along = (rows @ mu)[..., None] * mu / (mu @ mu)
        return along + (rows - along) / np.sqrt(2)

    def cheapest_matrix(self, v: Floats, mu: Floats) -> StructuredMatrix:
        half = (v - (v @ mu) / (mu @ mu) * mu / 2) / (mu @ mu)
        return StructuredMatrix(np.column_stack([half, mu]), np.column_stack([mu, half]))

    def n_unknowns(self, width: int) -> int:
        return width * (width + 1) // 2

    def cvxpy_terms(self, cp: ModuleType, width: int, c: float) -> tuple[Any, Any]:
        A = cp.Variable((width, width), symmetric=True)
        return A, cp.sum_squares(A)


class Diagonal(Penalty):
    """‖A‖²_F with A diagonal. A_ii = γ v_i / μ_i, at a cost of ρ Σ (v_i / u_i)²."""

    rho_scale = 0.01  # each column is multiplied by its share of μ, whose square is near this
    has_rank_one = False

    def change_variables(self, rows: Floats, mu: Floats) -> Floats:
        return rows * (mu / np.linalg.norm(mu))

    def cheapest_matrix(self, v: Floats, mu: Floats) -> StructuredMatrix:
        return StructuredMatrix.from_diagonal(np.divide(v, mu, np.zeros(len(v)), where=mu != 0))

    def n_unknowns(self, width: int) -> int:
        return width

    def cvxpy_terms(self, cp: ModuleType, width: int, c: float) -> tuple[Any, Any]:
        diagonal = cp.Variable(width)
        return cp.diag(diagonal), cp.sum_squares(diagonal)


class Identity(Penalty):
    """‖A − cI‖²_F. With δ = v − μ / ‖μ‖², A = c (I + δμᵀ), at a cost of ρ‖δ‖²."""

    rho_scale = 100.0  # so as to reach K_I
    takes_max_norm = False
    has_rank_one = False

    def reduced(self, Z: Floats, weights: Floats, mu: Floats, rho: float, radius: float) -> Any:
        return HingeProblem(Z, weights, rho, centre=mu / (mu @ mu))

    def cheapest_matrix(self, v: Floats, mu: Floats) -> StructuredMatrix:
        squared = float(mu @ mu)
        delta = v - mu / squared
        return StructuredMatrix(delta[:, None], mu[:, None], np.ones(len(v))).scaled(1 / squared)

    def unlearned_matrix(self, width: int) -> StructuredMatrix:
        """Give I. Where μ = 0, c is undefined, and any multiple gives the same similarity."""
        return StructuredMatrix.from_diagonal(np.ones(width))

    def cvxpy_terms(self, cp: ModuleType, width: int, c: float) -> tuple[Any, Any]:
        A = cp.Variable((width, width))
        return A, cp.sum_squares(A - c * np.eye(width))


class Sparse(Penalty):
    """The sum of the lengths of A's rows. A = c v μᵀ, at a cost of ρ‖v‖₁, which zeroes rows."""

    rho_scale = 10.0  # from ρ = 1 on, A is empty
    power = 1
    rho_formula = "βγ/‖μ‖"
    zeroes_rows = True
    takes_max_norm = False
    solve_path = staticmethod(solve_l1_hinge_path)

    def usual_rho(self, variance: float, n_rows: float) -> float:
        return SPARSE_STANDARD_ERRORS * float(np.sqrt(variance / n_rows))

    def reduced(self, Z: Floats, weights: Floats, mu: Floats, rho: float, radius: float) -> Any:
        return L1HingeProblem(Z, weights, rho)

    def cvxpy_terms(self, cp: ModuleType, width: int, c: float) -> tuple[Any, Any]:
        A = cp.Variable((width, width))
        return A, cp.sum(cp.norm(A, 2, axis=1))


PENALTIES = {
    "frobenius": Penalty(),
    "symmetric": Symmetric(),
    "diagonal": Diagonal(),
    "identity": Identity(),
    "sparse": Sparse(),
}
