"""Program (2), through its rank-one form: A = γ v μᵀ / ‖μ‖², with v a linear SVM."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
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

    def at(self, beta: float, gamma: float) -> "GoodnessProblem":
        """The problem at another β and γ. It shares this one's arrays."""
        other = replace(self, beta=beta, gamma=gamma)
        vars(other).update(mu=self.mu, signed_rows=self.signed_rows)
        return other

    def reduced(self) -> HingeProblem:
        """The same problem in v = Aμ / γ. It needs μ ≠ 0."""
        with np.errstate(all="ignore"):
            stretch = self.gamma / np.linalg.norm(self.mu)
            rho = float(self.beta * stretch * stretch)
        if not 1e-200 < rho < 1e100:
            raise DataError(
                f"beta={self.beta:g} and gamma={self.gamma:g} give ρ = βγ²/‖μ‖² = {rho:g}, which "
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
    return solve_rank_one_path([problem])[0]


def solve_rank_one_path(problems: Sequence[GoodnessProblem]) -> list[GoodnessSolution]:
    """Solve problems that differ in β, γ and the reasonable points alone, along one path over ρ."""
    reduced = [problem.reduced() for problem in problems if problem.mu.any()]
    path = iter(solve_hinge_path(reduced) if reduced else ())

    def next_solution(problem: GoodnessProblem) -> GoodnessSolution:
        mu = problem.mu[:, None]
        if not mu.any():
            return GoodnessSolution(mu, mu, np.inf, float(problem.weights.mean()), 0.0)
        solved, stretch = next(path), problem.gamma / (problem.mu @ problem.mu)
        left = solved.v[:, None] * stretch
        return GoodnessSolution(left, mu, solved.rho, solved.objective, solved.gap)

    return list(map(next_solution, problems))
