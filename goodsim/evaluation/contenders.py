"""Each method's settings in a comparison: the user's, or its own best on the training rows."""

from dataclasses import replace

from goodsim.errors import DataError
from goodsim.evaluation.references import (
    LINEAR_SVM,
    space_of,
    tune_reference,
    tuned_reference_score,
)
from goodsim.evaluation.scores import Score, linear_score, neighbors_score
from goodsim.experiment.folds import Fold, embedded_folds
from goodsim.experiment.selection import tune_method
from goodsim.experiment.settings import Settings
from goodsim.experiment.stages import Stages
from goodsim.methods.catalog import CLASSIFIERS, LEARNED, LINEAR, LMNN_RAW, NEIGHBORS
from goodsim.models.sllc_cv import SIGMAS


def _has_width(settings: Settings, method: str) -> bool:
    return method != LMNN_RAW and settings.kernel != "none"


def _folds_by_sigma(stages: Stages, method: str, sigmas: list[float]) -> dict[float, list[Fold]]:
    return {sigma: embedded_folds(stages.changed(sigma=sigma), method) for sigma in sigmas}


def contender(stages: Stages, method: str) -> dict[str, Stages]:
    """The stages at which this method competes, for each classifier."""
    if not stages.settings.tune_all:
        return dict.fromkeys(CLASSIFIERS, stages)
    # So that the key ignores what is being tuned.
    neutral = stages.overall().changed(sigma=1.0, beta=1.0)

    def search() -> dict[str, dict[str, float]]:
        sigmas = sorted(SIGMAS) if _has_width(stages.settings, method) else [1.0]
        tuned = tune_method(neutral, method, _folds_by_sigma(neutral, method, sigmas))
        return {
            classifier: {name: getattr(best.settings, name) for name in ("sigma", "beta", "lam")}
            for classifier, best in tuned.items()
        }

    chosen = stages.cached(("tuned", neutral.similarity_key(method)), search).value
    return {name: stages.changed(tie_lam=True, **changes) for name, changes in chosen.items()}


def method_scores(tuned: dict[str, Stages], method: str) -> list[Score]:
    """With the linear classifier, then with 3-NN."""
    scores = []
    for classifier, score_of in ((LINEAR, linear_score), (NEIGHBORS, neighbors_score)):
        settings, names = tuned[classifier].settings, []
        if settings.tune_all:
            names = ["sigma"] * _has_width(settings, method) + ["beta"] * (method == LEARNED)
        chosen = {name: getattr(settings, name) for name in names}
        scores.append(replace(score_of(tuned[classifier], method), chosen=chosen))
    return scores


def reference(stages: Stages, name: str) -> Score:
    """Always tuned, since K_A opens on settings that suit the dataset."""
    method, settings = space_of(name), stages.settings
    keeps_sigma = name == LINEAR_SVM and not (settings.tune_all and _has_width(settings, method))
    sigmas = [settings.sigma] if keeps_sigma else sorted(SIGMAS)

    def search() -> dict[str, float]:
        try:
            return tune_reference(name, _folds_by_sigma(stages, method, sigmas))
        except DataError:  # too few rows for folds, which the similarities' notes say
            return {"sigma": settings.sigma} if name == LINEAR_SVM else {}

    space = stages.changed(sigma=sigmas[0]).space_key(method)
    key = ("tuned", name, space, len(sigmas), settings.class_weight)
    chosen = stages.cached(key, search).value
    if name == LINEAR_SVM and not _has_width(settings, method):
        chosen = {setting: value for setting, value in chosen.items() if setting != "sigma"}
    return tuned_reference_score(stages, name, chosen)
