"""Which sliders a method has, and notes on those that have no effect at the current settings."""

import numpy as np

from goodsim.errors import DataError
from goodsim.experiment.stages import Stages, once_for
from goodsim.methods.catalog import baseline_for
from goodsim.methods.description import Description
from goodsim.methods.parameters import SIGMA, Parameter
from goodsim.solvers.arrays import Floats
from goodsim.solvers.hinge import ON_THE_MARGIN
from goodsim.solvers.threads import one_thread_if_small
from goodsim.text import number

FEW = 0.01
FEWEST_REASONABLE = "Lowering τ changes nothing: there must be at least two reasonable points."
# Only beyond these is a second embedding worth its time.
NARROW, WIDE = 0.1, 10


def sliders_in_use(stages: Stages, *, is_watching: bool = False) -> list[Parameter]:
    """List the method's sliders. σ needs a kernel, and the online rule has no τ."""
    method = stages.subject
    has_width = method.space.has_width(stages.values)
    is_used = {"sigma": has_width, "tau": not (is_watching and method.online)}
    return [slider for name, slider in method.sliders.items() if is_used.get(name, True)]


@once_for(lambda stages: (stages.subject, stages.settings))
def idle_sliders(stages: Stages) -> dict[str, str]:
    """Give the reason for each slider that has no effect. Finding them can take more solves."""
    with one_thread_if_small(len(stages.split.train) ** 2):
        method, labels = stages.subject, stages.training_labels
        values, rows = method.with_fixed_values(stages.values), stages.training_rows(method)
        own = method.idle_notes(values, stages.fit(method), rows, labels)
        reasons = own | {
            "sigma": _sigma_note(stages),
            "tau": FEWEST_REASONABLE if len(stages.reasonable_rows) == 2 else "",
            "lam": _lambda_note(stages, baseline_for(method)),
        }
    subject = "For this class against the rest: " if labels.has_many_classes else ""
    return {name: subject + reason for name, reason in reasons.items() if reason}


def _scores(stages: Stages, method: Description) -> Floats:
    return stages.shown_path(method).value.scores(stages.rows(method))[0]


def _sigma_note(stages: Stages) -> str:
    sigma = stages.settings.sigma
    if not stages.subject.space.has_width(stages.values):
        return ""
    if sigma <= NARROW and _predicts_alike(stages, min(SIGMA.stops[0], sigma / 2)):
        return (
            "Lowering σ changes few test predictions: the kernel is already too narrow to reach "
            "from a training point to a test point."
        )
    if sigma >= WIDE and _predicts_alike(stages, max(SIGMA.stops[-1], sigma * 2)):
        return "Raising σ changes few test predictions: the kernel is already almost flat."
    return ""


def _predicts_alike(stages: Stages, sigma: float) -> bool:
    other = stages.changed(sigma=float(np.clip(sigma, 1e-50, 1e50)), solver="auto")
    try:
        here, there = (_scores(each, each.subject)[each.split.test] > 0 for each in (stages, other))
    except DataError:
        return False
    return bool(np.mean(here != there) <= FEW)


def _lambda_note(stages: Stages, baseline: Description) -> str:
    method, split = stages.subject, stages.split
    own, other = (stages.shown_path(each).value for each in (method, baseline))
    if not own.alphas.any() and not other.alphas.any():
        return "Raising λ changes nothing: no landmark is left."
    if not stages.fit(method).has_rank_one:
        return ""
    if ((split.signs * _scores(stages, baseline))[split.train] > 1 - ON_THE_MARGIN).all():
        return (
            f"Lowering λ changes nothing: {baseline.name} already fits every training point, and "
            f"{method.name} has only one landmark."
        )
    if stages.settings.lam < 0.1 and own.alphas.any():
        return (
            f"{method.name} predicts the same at any λ below {number(own.lambda_max)}. In that "
            f"range, λ affects only {baseline.name}."
        )
    return ""
