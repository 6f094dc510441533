"""K_A's fast path: its fits at many β, γ and τ, from one path of the reduced form."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from goodsim.methods.description import Fit, ScaledMatrix
from goodsim.methods.penalties import PENALTY_INFO
from goodsim.methods.spaces import Values
from goodsim.models.labels import Labels
from goodsim.models.similarities.bilinear import similarity_scale
from goodsim.models.similarities.bilinear_warnings import degeneracy_notes, inexactness_note
from goodsim.solvers.arrays import Floats
from goodsim.solvers.bilinear import GoodnessProblem, GoodnessSolution, solve_reduced_path
from goodsim.solvers.hinge_path import rounded_rho
from goodsim.solvers.matrices import StructuredMatrix
from goodsim.solvers.penalties import PENALTIES, Penalty


@dataclass(frozen=True)
class MatrixSimilarity:
    """K(x, x′) = xᵀ unit x′ / scale, without an estimator's checks of its input."""

    unit: StructuredMatrix
    scale: float

    @classmethod
    def scaled_on(cls, rows: Floats, unit: StructuredMatrix) -> "MatrixSimilarity":
        return cls(unit, similarity_scale(rows, *unit.factors))

    def factors(self, X: Floats, Y: Floats) -> tuple[Floats, Floats]:
        left, right = self.unit.factors
        return X @ left / self.scale, Y @ right


def matrix_of(unit: StructuredMatrix, gamma: float, mu: Floats, penalty: Penalty) -> ScaledMatrix:
    """Make A from A / γ."""
    factors = (unit.times(mu), mu) if penalty.has_rank_one else None
    return ScaledMatrix("A", unit, gamma, factors)


def goodness_problem(values: Values, rows: Floats, labels: Labels) -> GoodnessProblem:
    """The program that BilinearSimilarity solves for these rows."""
    reasonable = labels.reasonable_points(values["tau"], values["seed"])
    options = values["beta"], values["gamma"], values["max_norm"], PENALTIES[values["penalty"]]
    signs = labels.orientation * labels.signs
    problem = GoodnessProblem(rows, signs, labels.weights, reasonable, *options)
    return replace(problem, is_balanced=labels.has_many_classes)


def fit_path(cells: Sequence[Values], rows: Floats, labels: Labels) -> list[Fit]:
    """Fit K_A at cells that differ in β, γ and τ."""
    at_tau = cache(lambda tau: goodness_problem({**cells[0], "tau": tau}, rows, labels))
    info, keys = PENALTY_INFO[cells[0]["penalty"]], list(map(_program_key, cells))
    distinct = dict(zip(keys, cells, strict=True))
    problems = {key: at_tau(it["tau"]).at(it["beta"], it["gamma"]) for key, it in distinct.items()}
    similarities: dict[Hashable, MatrixSimilarity] = {}
    fits = {}
    for key, solved in zip(problems, solve_reduced_path(list(problems.values())), strict=True):
        problem, same_matrix = problems[key], (solved.rho, key[0])  # a limit can make ρ the same
        if same_matrix not in similarities:
            similarities[same_matrix] = MatrixSimilarity.scaled_on(rows, solved.unit)
        similarity = similarities[same_matrix]
        matrix = matrix_of(similarity.unit, problem.gamma, problem.mu, problem.penalty)
        notes = _notes(problem, solved, labels)
        fit = Fit(similarity, matrix, similarity.scale, solved.rho, solved.objective, notes, info)
        fits[key] = fit, matrix

    def at_gamma(gamma: float, fit: Fit, matrix: ScaledMatrix) -> Fit:
        return replace(fit, matrix=replace(matrix, scale=gamma))

    return [at_gamma(cell["gamma"], *fits[key]) for cell, key in zip(cells, keys, strict=True)]


def _program_key(cell: Values) -> tuple[float, float, float | None]:
    """Key the cells that share A / γ. Without a limit on ‖A‖, β and γ act through ρ alone."""
    strength = rounded_rho(cell["beta"] * cell["gamma"] ** PENALTIES[cell["penalty"]].power)
    return cell["tau"], strength, cell["gamma"] if cell["max_norm"] else None


def _notes(problem: GoodnessProblem, solved: GoodnessSolution, labels: Labels) -> tuple[str, ...]:
    """What the estimator would warn of."""
    notes = [*degeneracy_notes(problem, solved), inexactness_note(problem, solved, "auto")]
    prefix = f"{labels.warning_prefix}: " if labels.warning_prefix else ""
    return tuple(prefix + note for note in notes if note)


def rho_to_beta(cell: Values, rows: Floats, labels: Labels) -> Values:
    """The β that gives the cell's ρ, times its penalty's `rho_scale`.

    Many classes share one β, by their mean ‖μ‖².
    """
    if "rho" not in cell:
        return {}
    penalty = PENALTIES[cell["penalty"]]
    mus = [goodness_problem(cell, rows, problem).plain_mu for problem in labels.one_vs_rest]
    squared = float(np.mean([mu @ mu for mu in mus])) or 1.0
    return {"beta": penalty.beta_for(cell["rho"] * squared ** (penalty.power / 2), cell["gamma"])}
