"""Which sliders have stopped mattering, and why."""

import numpy as np

from goodsim.errors import collect_notes
from goodsim.experiment.stages import Classifier, Stages
from goodsim.methods.catalog import LEARNED, PLAIN, fit_similarity
from goodsim.methods.parameters import SLIDERS
from goodsim.text import number
from goodsim.views.decision import ON_THE_MARGIN, MarginView

# A change in v, relative to its length, that no view shows.
UNSEEN = 1e-3
FEW = 0.01
# Only beyond these is a second embedding worth its time.
NARROW, WIDE = 0.1, 10


def idle_sliders(
    stages: Stages, margins: MarginView, classifiers: dict[str, Classifier]
) -> dict[str, str]:
    reasons = _penalty_and_margin(stages, margins) | {
        "sigma": _width(stages),
        "tau": _share(stages),
        "lam": _sparsity(stages, classifiers),
    }
    subject = "For this class: " if stages.split.labels.are_many else ""
    return {name: subject + reason for name, reason in reasons.items() if reason}


def _width(stages: Stages) -> str:
    sigma, stops = stages.settings.sigma, SLIDERS["sigma"].stops
    if stages.settings.kernel == "none":
        return "Without a kernel, σ is not used."
    if sigma <= NARROW and _predicts_alike(stages, min(stops[0], sigma / 2)):
        return "Narrower changes few test predictions: those rows already see no training row."
    if sigma >= WIDE and _predicts_alike(stages, max(stops[-1], sigma * 2)):
        return "Wider changes few test predictions: the kernel is already almost flat."
    return ""


def _predicts_alike(stages: Stages, sigma: float) -> bool:
    other = stages.changed(sigma=float(np.clip(sigma, 1e-50, 1e50)), solver="auto")
    here, there = (
        each.classifier(LEARNED, each.settings.lam).value.scores[each.split.test] > 0
        for each in (stages, other)
    )
    return bool(np.mean(here != there) <= FEW)


def _penalty_and_margin(stages: Stages, margins: MarginView) -> dict[str, str]:
    settings, learned = stages.settings, stages.similarity(LEARNED).value
    if not learned.A_.any():
        return dict.fromkeys(("beta", "gamma"), "A = 0 at any value: the classes cancel out.")
    if settings.max_norm is not None and np.linalg.norm(learned.A_) > settings.max_norm * 0.99999:
        return {"beta": "Lower changes nothing: the limit on ‖A‖ holds A back, not β."}
    if (margins.learned[~margins.is_test] < 1 - ON_THE_MARGIN).all():
        return {
            "beta": "Higher only shrinks A: every row is short of γ, so the boundary stays.",
            "gamma": "Higher changes no prediction: every row is already short of γ.",
        }
    if _unregularised(stages):
        return {
            "beta": f"Ten times lower gives the same A: at ρ = {number(learned.rho_, 2)} "
            "the penalty is too weak to act.",
            "gamma": "Lower only rescales A: the penalty is too weak to act.",
        }
    return {}


def _unregularised(stages: Stages) -> bool:
    learned, rows = stages.similarity(LEARNED).value, stages.training_rows(LEARNED)

    def compare() -> bool:
        weaker = stages.settings.replace(beta=max(learned.beta / 10, 1e-50), solver="auto")
        with collect_notes():
            change = fit_similarity(LEARNED, weaker, rows, stages.training_labels).A_ - learned.A_
        return bool(np.linalg.norm(change) < UNSEEN * np.linalg.norm(learned.A_))

    return stages.cached(("unregularised", stages.similarity_key(LEARNED)), compare).value


def _share(stages: Stages) -> str:
    if len(stages.similarity(LEARNED).value.reasonable_indices_) == 2:
        return "Lower changes nothing: one point of each class is the fewest allowed."
    return ""


def _sparsity(stages: Stages, classifiers: dict[str, Classifier]) -> str:
    if not any(classifier.size for classifier in classifiers.values()):
        return "Higher changes nothing: no landmark is left."
    split = stages.split
    if ((split.signs * classifiers[PLAIN].scores)[split.train] > 1 - ON_THE_MARGIN).all():
        return "Lower changes nothing: K_I already fits every training row, and K_A needs one."
    if stages.settings.lam < 0.1 and classifiers[LEARNED].size:
        emptying = number(classifiers[LEARNED].lambda_max)
        return f"K_A predicts the same at any λ below {emptying}; only K_I responds."
    return ""
