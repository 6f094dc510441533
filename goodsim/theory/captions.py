"""The Theory page's numbers in plain words."""

import math

import pandas as pd

from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.description import Description, Fit
from goodsim.solvers.arrays import Floats
from goodsim.text import listing, number, percent
from goodsim.theory.generalisation import DRAWS as SUBSAMPLES
from goodsim.theory.generalisation import Generalisation
from goodsim.theory.goodness import LossCurve, Votes
from goodsim.theory.landmarks import DRAWS, LandmarkCurve
from goodsim.theory.stability import Replacements


def loss_curve(curve: LossCurve, symbol: str) -> str:
    if symbol == "τ":
        low, high = (number(round(loss, 4)) for loss in (curve.test.min(), curve.test.max()))
        return (
            f"On test rows ε̂ stays between {low} and {high}. The reasonable points act only "
            "through "
            "their mean, which a modest sample already gives."
        )
    training, test = (number(round(loss, 4)) for loss in curve.at_current())
    return (
        f"At your γ (dotted), ε̂ is {training} on training rows and {test} on test rows. Ask for "
        "more "
        "and rows fall short; ask for less and each mistake is more units of γ."
    )


def votes(view: Votes, classes: tuple[object, object]) -> str:
    own, other = (
        view.contributions[side].sum() / view.gamma
        for side in (view.is_own_class, ~view.is_own_class)
    )
    margin = view.margin / view.gamma
    outcome = (
        "reaches γ"
        if margin > 1 - 1e-6
        else "is short of γ"
        if margin > 0
        else "is on the wrong side"
    )
    return (
        f"This {'test' if view.is_test else 'training'} row is of class "
        f"{classes[int(view.sign > 0)]}. "
        f"Its own class contributes {number(own)} γ and the other {number(other)} γ"
        f"{' (being unlike them counts in its favour)' if other > 0 else ''}, so its "
        "margin of "
        f"{number(margin)} γ {outcome}: its loss is {number(round(max(0.0, 1 - margin), 4))}."
    )


def landmark_errors(
    curves: dict[Description, LandmarkCurve], fit: Fit, epsilon: float, lam: float
) -> str:
    ends = [
        f"{method.name} from {percent(curve.errors[:, 0].mean(), 0)} to "
        f"{percent(curve.errors[:, -1].mean(), 0)}"
        for method, curve in curves.items()
    ]
    most = next(iter(curves.values())).counts[-1]
    last = curves[BILINEAR].errors[:, -1].mean()
    outcome = "within" if last <= epsilon else "above"
    rank = ""
    if fit.has_rank_one:
        rank = (
            f"It has rank one, so any one landmark that λ = {number(lam)} keeps "
            "serves as well as many. "
        )
    return (
        f"K_A ends {outcome} its ε̂ of {number(round(epsilon, 4))}. {rank}From 1 landmark "
        f"to {most}, the error goes: {listing(ends)}. Lines are the mean of {DRAWS} draws, and "
        "bands their range."
    )


def shifts(result: Replacements, moved: Floats, limit: float) -> str:
    parts = []
    for name, side in (("Outside R", ~result.is_reasonable), ("Inside R", result.is_reasonable)):
        if side.any():
            over = int((moved[side] > limit).sum())
            outcome = (
                f"{over} of {side.sum()} exceed it" if over else f"all {side.sum()} keep to it"
            )
            parts.append(
                f"{name}, {outcome}; the largest is {number(moved[side].max() / limit, 2)} times "
                "it."
            )
    return f"The limit is {number(limit)}. {' '.join(parts)}"


def gap(result: Generalisation) -> str:
    slack = result.bounds.loss_shift(result.n_rows) + result.bounds.deviation(result.n_rows)
    return (
        f"At N = {result.n_rows} the bound allows a gap of {number(slack)}, and the measured one "
        "is "
        f"{number(result.gaps[:, -1].mean())}. Smaller N are the mean and range of {SUBSAMPLES} "
        "subsamples."
    )


def bound(result: Generalisation) -> str:
    bounds = result.bounds
    against = f"{number(result.bound)}, where A = 0 already scores {number(bounds.trivial)}"
    if not result.is_vacuous:
        return f"The bound bites: it is {against}."
    needed = bounds.rows_to_bite(result.training_loss)
    if math.isinf(needed):
        return (
            f"The bound is vacuous: it is {against}. With this training loss no number of rows "
            "would do."
        )
    return (
        f"The bound is vacuous: it is {against}. At this training loss it would take "
        f"{number(needed, 2)} rows to bite."
    )


def bound_table(result: Generalisation) -> pd.DataFrame:
    bounds, n_rows = result.bounds, result.n_rows
    terms = {
        "training ε̂ ÷ (1 + 1/γ)": bounds.bounded(result.training_loss),
        "+ κ / N": bounds.loss_shift(n_rows),
        "+ (2κ + 1) √(ln(1/δ) / 2N)": bounds.deviation(n_rows),
        "= the bound": result.bound,
        "measured: test ε̂ ÷ (1 + 1/γ)": bounds.bounded(result.test_loss),
    }
    heading = f"N = {n_rows}, κ = {number(bounds.kappa)}"
    return pd.DataFrame({heading: list(terms), "value": list(map(number, terms.values()))})
