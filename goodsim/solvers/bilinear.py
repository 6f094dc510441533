"""Program (2), through its rank-one form: A = γ v μᵀ / ‖μ‖², with v a linear SVM."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from goodsim.errors import DataError
from goodsim.solvers.arrays import Floats, Ints
from goodsim.solvers.hinge import HingeProblem, cancels_out
from goodsim.solvers.hinge_path import solve_hinge_path

# The share of the objective that the gap may reach before the user is told.
TOLERANCE = 1e-6


@dataclass(frozen=True)
class GoodnessProblem:
    """min over A of mean(c_i [1 − ℓ_i x_iᵀAμ / γ]₊) + β‖A‖²_F, with ‖A‖_F ≤ max_norm if set."""

    X: Floats
    signs: Floats
    weights: Floats
    reasonable: Ints
    beta: float
    gamma: float
    max_norm: float | None = None

    @cached_property
    def mu(self) -> Floats:
        rows = self.X if len(self.reasonable) == len(self.X) else self.X[self.reasonable]
        mean = self.signs[self.reasonable] @ rows / len(rows)
        return np.zeros_like(mean) if cancels_out(mean, rows) else mean

    @cached_property
    def signed_rows(self) -> Floats:
        return self.X * self.signs[:, None]

    def reduced(self, beta: float) -> HingeProblem:
        """The same problem in v = Aμ / γ. It needs μ ≠ 0."""
        with np.errstate(all="ignore"):
            stretch = self.gamma / np.linalg.norm(self.mu)
            rho = float(beta * stretch * stretch)
        if not 1e-200 < rho < 1e100:
            raise DataError(
                f"beta={beta:g} and gamma={self.gamma:g} give ρ = βγ²/‖μ‖² = {rho:g}, which "
                "is beyond floating point. Bring them nearer to 1, or scale the rows."
            )
        radius = np.inf if self.max_norm is None else float(self.max_norm / stretch)
        return HingeProblem(self.signed_rows, self.weights, rho, radius)


@dataclass(frozen=True)
class GoodnessSolution:
    """A = left @ right.T."""

    left: Floats
    right: Floats
    rho: float
    objective: float
    gap: float


def solve_rank_one(problem: GoodnessProblem) -> GoodnessSolution:
    return solve_rank_one_path(problem, [problem.beta])[0]


def solve_rank_one_path(problem: GoodnessProblem, betas: Sequence[float]) -> list[GoodnessSolution]:
    """The problem at each of these β, in place of its own."""
    mu = problem.mu[:, None]
    if not mu.any():
        return [GoodnessSolution(mu, mu, np.inf, float(problem.weights.mean()), 0.0)] * len(betas)
    stretch = problem.gamma / (problem.mu @ problem.mu)
    return [
        GoodnessSolution(solved.v[:, None] * stretch, mu, solved.rho, solved.objective, solved.gap)
        for solved in solve_hinge_path([problem.reduced(beta) for beta in betas])
    ]
