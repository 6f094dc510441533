"""The Theory page's numbers in plain words."""

import math

import numpy as np
import pandas as pd

from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.description import Description, Fit
from goodsim.models.labels import Labels
from goodsim.solvers.arrays import Floats
from goodsim.text import listing, number, percent
from goodsim.theory.generalisation import SUBSAMPLES, Generalisation, Replacements
from goodsim.theory.goodness import LANDMARK_DRAWS, LandmarkCurve, LossCurve, Votes

# ε̂ has settled along τ once it stays this close to its value at the largest τ.
SETTLED = 0.05
# The largest τ that counts as a small sample of the training points.
SMALL_SHARE = 0.25


def _loss(value: float) -> str:
    return number(round(value, 4))


def loss_curve(curve: LossCurve, symbol: str) -> str:
    if symbol == "τ":
        return _loss_against_tau(curve)
    training, test = map(_loss, curve.at_current())
    return (
        f"At your γ (the dotted line), ε̂ is {training} on training points and {test} on test "
        "points. A larger γ is harder for the margins to reach. A smaller γ raises the loss of any "
        "point with a negative margin, because the loss is divided by γ."
    )


def _loss_against_tau(curve: LossCurve) -> str:
    """Give the range of the test loss, and the τ from which it stays near its last value."""
    low, high = _loss(curve.test.min()), _loss(curve.test.max())
    if low == high:
        return f"On test points, ε̂ is {low} at every τ."
    unsettled = np.flatnonzero(np.abs(curve.test - curve.test[-1]) > SETTLED)
    tau = curve.values[unsettled[-1] + 1 if len(unsettled) else 0]
    spread = f"On test points, ε̂ ranges from {low} to {high} as τ changes."
    with_all = _loss(curve.test[-1])
    settled = f"it stays within {SETTLED} of its value with all training points, {with_all}"
    if tau <= SMALL_SHARE:
        lesson = "a small sample of reasonable points is enough here"
        return f"{spread} From τ = {number(tau)} upwards {settled}, so {lesson}."
    lesson = "the number of reasonable points matters here"
    return f"{spread} It takes τ = {number(tau)} before {settled}, so {lesson}."


def votes(view: Votes, labels: Labels) -> str:
    """Say how one point's margin comes about, from the two groups of reasonable points."""
    negative, positive = labels.sign_names
    groups = [f"class {negative!r}", f"class {positive!r}"]
    part = "test" if view.is_test else "training"
    opening = f"This {part} point is of class {view.class_name!r}."
    if labels.has_many_classes:
        groups[0] = f"all classes except {positive!r}"
        opening += f" Its margin here is for {positive!r} against the rest."
    own, other = view.own.sum(), view.other.sum()
    why_positive = " (being dissimilar to them raises its margin)" if other > 0 else ""
    margin = own + other
    if margin > 1 - 1e-6:
        outcome = "reaches γ"
    elif margin >= 0:
        outcome = "falls short of γ"
    else:
        outcome = "is on the wrong side of 0"
    return (
        f"{opening} The reasonable points of {groups[view.side]} contribute {number(own)} γ, and "
        f"those of {groups[1 - view.side]} contribute {number(other)} γ{why_positive}. The total, "
        f"{number(margin)} γ, {outcome}, so the point's loss is {_loss(max(0.0, 1 - margin))}."
    )


def landmark_errors(
    curves: dict[Description, LandmarkCurve], fit: Fit, epsilon: float, lam: float
) -> str:
    ends = []
    for method, curve in curves.items():
        start, end = (percent(curve.errors[:, at].mean(), 0) for at in (0, -1))
        change = f"stays at {end}" if start == end else f"goes from {start} to {end}"
        ends.append(f"{method.name}'s error {change}")
    most = next(iter(curves.values())).counts[-1]
    last = curves[BILINEAR].errors[:, -1].mean()
    outcome = "no higher than" if last <= epsilon else "higher than"
    rank = ""
    if fit.has_rank_one:
        rank = (
            "A has rank one, so one landmark gives K_A the same predictions as many, unless "
            f"λ = {number(lam)} sets its weight to 0. The embedding still needs every "
            "training point. "
        )
    return (
        f"With {most} landmarks, K_A's test error is {percent(last)}, which is {outcome} its test "
        f"loss ε̂ of {_loss(epsilon)} ({percent(epsilon)}). {rank}Between 1 and {most} landmarks, "
        f"{listing(ends)}. Each line is the mean of {LANDMARK_DRAWS} random draws of "
        "landmarks, and its band is their range."
    )


def shifts(result: Replacements, moved: Floats, limit: float) -> str:
    parts = []
    for place, side in (("outside", ~result.is_reasonable), ("inside", result.is_reasonable)):
        if side.any():
            over = int((moved[side] > limit).sum())
            outcome = f"all {side.sum()} refits stay within it"
            if over:
                outcome = f"{over} of {side.sum()} refits {'exceeds' if over == 1 else 'exceed'} it"
            parts.append(
                f"When the replaced point is {place} R, {outcome}, and the largest change is "
                f"{number(moved[side].max() / limit, 2)} times the limit."
            )
    return f"The lemma's limit is {number(limit)}. {' '.join(parts)}"


def gap(result: Generalisation) -> str:
    slack = result.bounds.loss_shift(result.n_rows) + result.bounds.deviation(result.n_rows)
    return (
        f"With all N = {result.n_rows} training points, the bound allows a gap of {number(slack)} "
        f"between test and training loss. The measured gap is {number(result.gaps[:, -1].mean())}. "
        f"For smaller N, the line is the mean of {SUBSAMPLES} random subsamples, and the band is "
        "their range."
    )


def bound(result: Generalisation) -> str:
    """Say whether the bound promises less loss than A = 0 has, and if not, what it would take."""
    bounds = result.bounds
    promise = f"It says that the loss on new points is at most {number(result.bound)}"
    baseline = f"learning nothing (A = 0) gives a loss of {number(bounds.trivial)}"
    if result.bound < bounds.trivial:
        return f"The bound is informative here. {promise}, while {baseline}."
    needed = bounds.rows_needed(result.training_loss)
    remedy = f"it would take about {number(needed)} training points to make it informative"
    if math.isinf(needed):
        remedy = "no number of training points would make it informative"
    return (
        f"The bound is too loose to tell us anything here. {promise}, but even {baseline}. At "
        f"this training loss, {remedy}."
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
