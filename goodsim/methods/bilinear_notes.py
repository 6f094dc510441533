"""Notes on K_A: why a slider has no effect or is not live, and why 3-NN does badly."""

from collections.abc import Sequence

import numpy as np

from goodsim.methods.bilinear_path import fit_path, goodness_problem
from goodsim.methods.description import TOO_LARGE, Fit
from goodsim.methods.penalties import PENALTY_INFO
from goodsim.methods.spaces import Values
from goodsim.models.classifiers.neighbors import predict_by_neighbors
from goodsim.models.labels import Labels
from goodsim.solvers.arrays import Floats
from goodsim.solvers.hinge import ON_THE_MARGIN
from goodsim.solvers.penalties import PENALTIES
from goodsim.text import number

# A change in A, relative to its norm, that no view shows.
NEGLIGIBLE_CHANGE = 1e-3
# The share of rows given one class, above which 3-NN is said to have failed.
ONE_SIDED = 0.95
# Training rows × components² × matrices. Beyond it, the whole path would take many seconds.
MAX_LIVE_WORK = 50_000_000
# Under a limit on ‖A‖, each γ needs a search of its own.
LIMITED_NORM_WORK = 4
# Where A has full rank, each frame needs a linear program for its landmarks.
FULL_RANK_WORK = 8


def why_not_live(values: Values, rows: Floats, labels: Labels) -> str:
    if values["solver"] == "cvxpy":
        return "With cvxpy, the charts update when you release the slider."
    work = len(rows) * rows.shape[1] ** 2 * len(labels.one_vs_rest)
    if values["max_norm"]:
        work *= LIMITED_NORM_WORK
    if values["penalty"] in ("diagonal", "identity"):
        work *= FULL_RANK_WORK
    return TOO_LARGE if work > MAX_LIVE_WORK else ""


def idle_notes(values: Values, fit: Fit, rows: Floats, labels: Labels) -> dict[str, str]:
    """Say why β or γ has stopped mattering, if it has."""
    A, problem = fit.similarity.A_, goodness_problem(values, rows, labels)

    def at(beta: float) -> Floats:
        (other,) = fit_path([{**values, "beta": float(np.clip(beta, 1e-50, 1e50))}], rows, labels)
        return values["gamma"] * other.similarity.unit.values

    def is_like_a(other: Floats) -> bool:
        return bool(np.linalg.norm(other - A) < NEGLIGIBLE_CHANGE * np.linalg.norm(A))

    def for_both(reason: str) -> dict[str, str]:
        return dict.fromkeys(("beta", "gamma"), reason)

    if not A.any() and problem.penalty.zeroes_rows and at(values["beta"] / 1e12).any():
        return for_both("Raising it changes nothing: every row of A is already zero.")
    if not A.any():
        return for_both("A = 0 at any value, because the two classes cancel out.")
    if not problem.mu.any():
        return for_both("Nothing is learned at any value, because the two classes cancel out.")
    if values["max_norm"] is not None and np.linalg.norm(A) > values["max_norm"] * 0.99999:
        return {"beta": "Lowering β changes nothing: ‖A‖ is already at its limit."}
    margins = problem.signs * (rows @ (A @ problem.mu)) / problem.gamma
    if problem.penalty is PENALTIES["identity"]:
        if is_like_a(problem.gamma / (problem.mu @ problem.mu) * np.eye(len(A))):
            almost = "A is almost a multiple of the identity, so K_A is nearly K_I."
            return for_both(f"Raising it changes little: {almost}")
    elif (margins < 1 - ON_THE_MARGIN).all():
        below = "every training point's margin is already below γ."
        return {
            "beta": f"Raising β only shrinks A, and the boundary stays the same: {below}",
            "gamma": f"Raising γ changes no prediction: {below}",
        }
    if is_like_a(at(values["beta"] / 10)):
        # A sparse A can stay the same over a decade of β while the penalty still acts.
        if problem.penalty.zeroes_rows:
            jumps = "with this penalty, A changes only in jumps."
            return {
                "beta": f"A ten times lower β gives the same A: {jumps}",
                "gamma": f"A ten times lower γ only rescales A: {jumps}",
            }
        weak = "the penalty is too weak to have an effect."
        return {
            "beta": f"A ten times lower β gives the same A: at ρ = {number(fit.rho, 2)} {weak}",
            "gamma": f"Lowering γ only rescales A: {weak}",
        }
    return {}


def neighbor_notes(fits: Sequence[Fit], rows: Floats, labels: Labels) -> list[str]:
    """Say where a low rank leaves 3-NN only a few extreme rows to choose from."""
    if not labels.has_many_classes and fits[0].penalty_info is PENALTY_INFO["symmetric"]:
        votes = predict_by_neighbors([fits[0].similarity], rows, rows, labels)
        if np.bincount(votes).max() > ONE_SIDED * len(rows):
            return [
                "3-NN predicts the same class for nearly every point. When A has rank two, only a "
                "few outlying training points are ever the most similar ones, and here they are "
                "mostly of that class."
            ]
    return []
