"""Why one of K_A's sliders is idle or not live, and why its neighbours vote badly."""

from collections.abc import Sequence

import numpy as np

from goodsim.methods.bilinear_path import fit_path, goodness_problem
from goodsim.methods.description import TOO_LARGE, Fit
from goodsim.methods.shapes import SHAPES
from goodsim.methods.spaces import Values
from goodsim.models.labels import Labels
from goodsim.models.neighbors import N_VOTERS, predict_by_neighbors
from goodsim.solvers.arrays import Floats
from goodsim.solvers.hinge import ON_THE_MARGIN
from goodsim.solvers.penalties import PENALTIES
from goodsim.text import first_few, number

# A change in A, relative to its norm, that no view shows.
UNSEEN = 1e-3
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
        return "Not live with cvxpy: the views follow on release."
    work = len(rows) * rows.shape[1] ** 2 * len(labels.one_vs_rest)
    if values["max_norm"]:
        work *= LIMITED_NORM_WORK
    if values["penalty"] in ("diagonal", "identity"):
        work *= FULL_RANK_WORK
    if work > MAX_LIVE_WORK:
        return TOO_LARGE
    return ""


def idle_notes(values: Values, fit: Fit, rows: Floats, labels: Labels) -> dict[str, str]:
    """Say why β or γ has stopped mattering, if it has."""
    A, problem = fit.similarity.A_, goodness_problem(values, rows, labels)

    def at(beta: float) -> Floats:
        (other,) = fit_path([{**values, "beta": float(np.clip(beta, 1e-50, 1e50))}], rows, labels)
        return values["gamma"] * other.similarity.unit.values

    def is_like_a(other: Floats) -> bool:
        return bool(np.linalg.norm(other - A) < UNSEEN * np.linalg.norm(A))

    def for_both(reason: str) -> dict[str, str]:
        return dict.fromkeys(("beta", "gamma"), reason)

    if not A.any() and problem.penalty.blanks_rows and at(values["beta"] / 1e12).any():
        return for_both("Higher changes nothing: no row of A is left.")
    if not A.any():
        return for_both("A = 0 at any value: the classes cancel out.")
    if not problem.mu.any():
        return for_both("Nothing is learned at any value: the classes cancel out.")
    if values["max_norm"] is not None and np.linalg.norm(A) > values["max_norm"] * 0.99999:
        return {"beta": "Lower changes nothing: the limit on ‖A‖ holds A back, not β."}
    margins = problem.signs * (rows @ (A @ problem.mu)) / problem.gamma
    if problem.penalty is PENALTIES["identity"]:
        if is_like_a(problem.gamma / (problem.mu @ problem.mu) * np.eye(len(A))):
            return for_both("Higher changes little: the stripes are gone, so K_A is nearly K_I.")
    elif (margins < 1 - ON_THE_MARGIN).all():
        return {
            "beta": "Higher only shrinks A: every point is short of γ, so the boundary stays.",
            "gamma": "Higher changes no prediction: every point is already short of γ.",
        }
    if is_like_a(at(values["beta"] / 10)):
        # A sparse A can stay the same over a decade of β while the penalty still acts.
        if problem.penalty.blanks_rows:
            return {
                "beta": "Ten times lower gives the same A: it changes only in steps.",
                "gamma": "Ten times lower only rescales A: it changes only in steps.",
            }
        return {
            "beta": f"Ten times lower gives the same A: at ρ = {number(fit.rho, 2)} "
            "the penalty is too weak to act.",
            "gamma": "Lower only rescales A: the penalty is too weak to act.",
        }
    return {}


def neighbor_notes(fits: Sequence[Fit], rows: Floats, labels: Labels) -> list[str]:
    """Say where a low rank leaves 3-NN only a few extreme rows to choose from."""
    if labels.has_many_classes:
        return _classes_not_at_an_end(fits, rows, labels)
    if fits[0].shape is SHAPES["symmetric"]:
        votes = predict_by_neighbors([fits[0].similarity], rows, rows, labels)
        if np.bincount(votes).max() > ONE_SIDED * len(rows):
            return [
                "3-NN gives nearly every row one class: under a matrix of rank two only a few "
                "extreme rows are ever neighbours, and here those are of that class."
            ]
    return []


def _classes_not_at_an_end(fits: Sequence[Fit], rows: Floats, labels: Labels) -> list[str]:
    """At rank one, name the classes whose rows are not at the end of their μ."""
    missed = []
    for fit, problem in zip(fits, labels.one_vs_rest, strict=True):
        if fit.matrix and fit.matrix.factors:
            signs = problem.signs[np.argsort(rows @ fit.matrix.factors[1])]
            if signs[-N_VOTERS:].sum() < 0 or signs[:N_VOTERS].sum() > 0:
                missed.append(problem.sign_names[1])
    if not missed:
        return []
    return [
        f"3-NN does badly on {first_few(missed)}: under a matrix of rank one only the rows at "
        "the two ends of μ are ever neighbours, and here those are not of the right classes."
    ]
