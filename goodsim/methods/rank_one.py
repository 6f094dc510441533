"""What K_A's rank-one form gives: its fast path, and the reasons why a slider or a vote fails."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from goodsim.methods.description import Fit, RankOneMatrix
from goodsim.methods.spaces import Values
from goodsim.models.labels import Labels
from goodsim.models.neighbors import N_VOTERS
from goodsim.solvers.arrays import Floats, largest_product
from goodsim.solvers.bilinear import (
    TOLERANCE,
    GoodnessProblem,
    GoodnessSolution,
    solve_rank_one_path,
)
from goodsim.solvers.hinge import ON_THE_MARGIN
from goodsim.text import first_few, number

# A change in A, relative to its norm, that no view shows.
UNSEEN = 1e-3
# Training rows × components² × matrices. Beyond it, the whole path would take many seconds.
MAX_LIVE_WORK = 50_000_000
# Under a limit on ‖A‖, each γ needs a search of its own.
LIMITED_NORM_WORK = 4
INEXACT = f"A may not be the optimum: the duality gap is above {TOLERANCE:g} of it."


@dataclass(frozen=True)
class RankOneSimilarity:
    """K(x, x′) = (xᵀv) (μᵀx′) / scale, without an estimator's checks of its input."""

    v: Floats
    mu: Floats
    scale: float

    def factors(self, X: Floats, Y: Floats) -> tuple[Floats, Floats]:
        return X @ self.v[:, None] / self.scale, Y @ self.mu[:, None]


def goodness_problem(values: Values, rows: Floats, labels: Labels) -> GoodnessProblem:
    """The program that BilinearSimilarity solves for these rows."""
    reasonable = labels.reasonable_points(values["tau"], values["seed"])
    options = (values[name] for name in ("beta", "gamma", "max_norm"))
    return GoodnessProblem(
        rows, labels.orientation * labels.signs, labels.weights, reasonable, *options
    )


def fit_path(cells: Sequence[Values], rows: Floats, labels: Labels) -> list[Fit]:
    """Fit K_A at cells that differ in β, γ and τ, along one path over ρ."""
    at_tau = cache(lambda tau: goodness_problem({**cells[0], "tau": tau}, rows, labels))
    keys = list(map(_program_key, cells))
    problems = {
        key: at_tau(cell["tau"]).at(cell["beta"], cell["gamma"])
        for key, cell in dict(zip(keys, cells, strict=True)).items()
    }
    similarities: dict[Hashable, RankOneSimilarity] = {}
    solutions = {}
    for key, solved in zip(problems, solve_rank_one_path(list(problems.values())), strict=True):
        mu = problems[key].mu
        squared, same_v = float(mu @ mu) or 1.0, (solved.rho, key[0])  # a limit can make ρ the same
        if same_v not in similarities:
            v = solved.left * squared / problems[key].gamma
            scale = largest_product(rows @ v, rows @ solved.right) or 1.0
            similarities[same_v] = RankOneSimilarity(v[:, 0], mu, scale)
        solutions[key] = similarities[same_v], solved, squared

    def fit(
        gamma: float, similarity: RankOneSimilarity, solved: GoodnessSolution, squared: float
    ) -> Fit:
        matrix = RankOneMatrix("A", (similarity.v, similarity.mu), gamma / squared)
        notes = (INEXACT,) if solved.gap > TOLERANCE * solved.objective else ()
        return Fit(
            similarity, matrix, similarity.scale / squared, solved.rho, solved.objective, notes
        )

    return [fit(cell["gamma"], *solutions[key]) for cell, key in zip(cells, keys, strict=True)]


def _program_key(cell: Values) -> tuple[float, str, float | None]:
    """Equal for cells with the same v: β and γ act as βγ², but for a limit on ‖A‖."""
    strength = f"{cell['beta'] * cell['gamma'] ** 2:.12e}"  # equal on paper is then equal here
    return cell["tau"], strength, cell["gamma"] if cell["max_norm"] else None


def why_not_live(values: Values, rows: Floats, labels: Labels) -> str:
    if values["solver"] == "cvxpy":
        return "With cvxpy, the views follow β and γ on release."
    work = len(rows) * rows.shape[1] ** 2 * len(labels.one_vs_rest)
    if work * (LIMITED_NORM_WORK if values["max_norm"] else 1) > MAX_LIVE_WORK:
        return "With so many components, the views follow β and γ on release."
    return ""


def rho_to_beta(cell: Values, rows: Floats, labels: Labels) -> Values:
    """The β that gives the cell's ρ. Many classes share one β, by their mean ‖μ‖²."""
    if "rho" not in cell:
        return {}
    mus = [goodness_problem(cell, rows, problem).mu for problem in labels.one_vs_rest]
    squared = float(np.mean([mu @ mu for mu in mus])) or 1.0
    return {"beta": cell["rho"] * squared / cell["gamma"] ** 2}


def factors_of(fit: Fit) -> tuple[Floats, Floats]:
    """v and μ."""
    assert fit.matrix is not None
    assert fit.matrix.factors is not None
    return fit.matrix.factors


def idle_notes(values: Values, fit: Fit, rows: Floats, labels: Labels) -> dict[str, str]:
    """Say why β or γ has stopped mattering, if it has."""
    A, (v, _) = fit.similarity.A_, factors_of(fit)
    if not A.any():
        return dict.fromkeys(("beta", "gamma"), "A = 0 at any value: the classes cancel out.")
    if values["max_norm"] is not None and np.linalg.norm(A) > values["max_norm"] * 0.99999:
        return {"beta": "Lower changes nothing: the limit on ‖A‖ holds A back, not β."}
    if (labels.orientation * labels.signs * (rows @ v) < 1 - ON_THE_MARGIN).all():
        return {
            "beta": "Higher only shrinks A: every point is short of γ, so the boundary stays.",
            "gamma": "Higher changes no prediction: every point is already short of γ.",
        }
    (weaker,) = fit_path([{**values, "beta": max(values["beta"] / 10, 1e-50)}], rows, labels)
    if np.linalg.norm(factors_of(weaker)[0] - v) < UNSEEN * np.linalg.norm(v):
        return {
            "beta": f"Ten times lower gives the same A: at ρ = {number(fit.rho, 2)} "
            "the penalty is too weak to act.",
            "gamma": "Lower only rescales A: the penalty is too weak to act.",
        }
    return {}


def neighbor_notes(fits: Sequence[Fit], rows: Floats, labels: Labels) -> list[str]:
    """Name those of many classes whose rows are not at the end of their μ."""
    missed = []
    for fit, problem in zip(fits, labels.one_vs_rest, strict=True):
        signs = problem.signs[np.argsort(rows @ factors_of(fit)[1])]
        if signs[-N_VOTERS:].sum() < 0 or signs[:N_VOTERS].sum() > 0:
            missed.append(problem.sign_names[1])
    if not (missed and labels.has_many_classes):
        return []
    return [
        f"3-NN does badly on {first_few(missed)}: under a matrix of rank one only the rows at "
        "the two ends of μ are ever neighbours, and here those are not of the right classes."
    ]
