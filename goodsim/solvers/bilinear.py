"""Program (2), through its reduced form: a linear SVM in v = Aμ / γ, from which A follows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from goodsim.errors import DataError
from goodsim.lazy import cached_property
from goodsim.solvers.arrays import Floats, Ints
from goodsim.solvers.hinge import HingeProblem, is_rounding_error
from goodsim.solvers.matrices import StructuredMatrix
from goodsim.solvers.penalties import PENALTIES, Penalty
from goodsim.solvers.sampling import signed_votes

# The share of the objective that the gap may reach before the user is told.
TOLERANCE = 1e-6


@dataclass(frozen=True)
class GoodnessProblem:
    """min over A of mean(c_i [1 − ℓ_i x_iᵀAμ / γ]₊) + βΩ(A), with ‖A‖_F ≤ max_norm if set."""

    X: Floats
    signs: Floats
    weights: Floats
    reasonable: Ints
    beta: float
    gamma: float
    max_norm: float | None = None
    penalty: Penalty = PENALTIES["frobenius"]
    counts: Floats | None = None  # each row's weight in μ; None makes them equal
    is_balanced: bool = False  # whether each sign then weighs one half, as against the rest

    @cached_property
    def mu(self) -> Floats:
        rows = self.X if len(self.reasonable) == len(self.X) else self.X[self.reasonable]
        counts = np.ones(len(rows)) if self.counts is None else self.counts[self.reasonable]
        votes = signed_votes(self.signs[self.reasonable], counts, self.is_balanced)
        mean = votes @ rows / counts.sum()
        return np.where(is_rounding_error(mean, rows), 0.0, mean)

    @cached_property
    def plain_mu(self) -> Floats:
        """The paper's μ, in which every reasonable point counts the same."""
        return replace(self, is_balanced=False).mu if self.is_balanced else self.mu

    @property
    def price(self) -> float:
        """What multiplies Ω(A): β, scaled so that ρ is what it would be under the paper's μ.

        A class that lies between others has a short balanced μ, and would else learn little.
        """
        if not (self.is_balanced and self.mu.any() and self.plain_mu.any()):
            return self.beta
        shortening = np.linalg.norm(self.mu) / np.linalg.norm(self.plain_mu)
        return float(self.beta * shortening**self.penalty.power)

    @cached_property
    def reduced_rows(self) -> Floats:
        """ℓx, in the variables of the reduced form."""
        signed = self.X * self.signs[:, None]
        return self.penalty.change_variables(signed, self.mu) if self.mu.any() else signed

    def at(self, beta: float, gamma: float) -> "GoodnessProblem":
        """The problem at another β and γ. It shares this one's arrays."""
        other = replace(self, beta=beta, gamma=gamma)
        vars(other).update(mu=self.mu, plain_mu=self.plain_mu, reduced_rows=self.reduced_rows)
        return other

    def reduced(self) -> HingeProblem:
        """The same problem as a linear SVM. It needs μ ≠ 0."""
        with np.errstate(all="ignore"):
            stretch = self.gamma / np.linalg.norm(self.mu)
            rho = float(self.price * stretch**self.penalty.power)
        if not 1e-200 < rho < 1e100:
            given = f"beta={self.beta:g} and gamma={self.gamma:g}"
            cause = f"{given} give ρ = {self.penalty.rho_formula} = {rho:g}"
            way_out = "Bring them nearer to 1, or scale the rows."
            raise DataError(f"{cause}, which is beyond floating point. {way_out}")
        radius = np.inf if self.max_norm is None else float(self.max_norm / stretch)
        return self.penalty.reduced(self.reduced_rows, self.weights, self.mu, rho, radius)


@dataclass(frozen=True)
class GoodnessSolution:
    unit: StructuredMatrix  # A / γ, which all pairs of β and γ with the same ρ share
    rho: float
    objective: float
    gap: float


def solution_without_mu(problem: GoodnessProblem) -> GoodnessSolution:
    """The solution where μ = 0. Every margin is then 0, whatever A is."""
    unit = problem.penalty.unlearned_matrix(len(problem.mu))
    return GoodnessSolution(unit, np.inf, float(problem.weights.mean()), 0.0)


def solve_reduced(problem: GoodnessProblem) -> GoodnessSolution:
    return solve_reduced_path([problem])[0]


def solve_reduced_path(problems: Sequence[GoodnessProblem]) -> list[GoodnessSolution]:
    """Solve problems that differ in β, γ and the reasonable points alone, along paths over ρ."""
    penalty, solutions = problems[0].penalty, {}
    paths: dict[bytes, list[int]] = {}
    for position, problem in enumerate(problems):
        if problem.mu.any():
            key = b"" if penalty.has_rank_one else problem.mu.tobytes()
            paths.setdefault(key, []).append(position)
        else:
            solutions[position] = solution_without_mu(problem)
    for positions in paths.values():
        path = penalty.solve_path([problems[position].reduced() for position in positions])
        for position, solved in zip(positions, path, strict=True):
            mu = problems[position].mu
            unit = penalty.cheapest_matrix(penalty.change_variables(solved.v, mu), mu)
            solutions[position] = GoodnessSolution(unit, solved.rho, solved.objective, solved.gap)
    return [solutions[position] for position in range(len(problems))]
