"""Standard classifiers to measure the similarities against."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from goodsim.evaluation.scores import REFERENCE, Score
from goodsim.experiment.folds import Fold
from goodsim.experiment.selection import best_cell
from goodsim.experiment.stages import Stages
from goodsim.methods.catalog import LMNN_RAW, PLAIN
from goodsim.solvers.arrays import Floats, squared_norms

COMMONER, LOGISTIC, LINEAR_SVM, RBF_SVM = REFERENCES = (
    "commoner class",
    "logistic regression",
    "linear SVM on the embedding",
    "RBF SVM",
)
# The most regularised comes last.
COSTS = (1000.0, 100.0, 10.0, 1.0, 0.1, 0.01)


def space_of(name: str) -> str:
    """The method whose rows this reference is fitted on."""
    return PLAIN if name == LINEAR_SVM else LMNN_RAW


def _at_unit_scale(name: str, fold: Fold) -> Fold:
    """COSTS suit rows of about this size; smaller ones would handicap the classifier."""
    if name == LINEAR_SVM:
        centre, spread = 0.0, np.sqrt(squared_norms(fold.rows).mean())
    else:
        centre, spread = fold.rows.mean(axis=0), fold.rows.std(axis=0)
        spread = np.where(np.ptp(fold.rows, axis=0) > 0, spread, 1.0)
    rows, held = ((part - centre) / spread for part in (fold.rows, fold.held_rows))
    return replace(fold, rows=rows, held_rows=held)


def _fitted(name: str, fold: Fold, cost: float, width: float) -> Any:
    """A cost and a width of 1 are scikit-learn's defaults."""
    spread: Floats = fold.rows.shape[1] * fold.rows.var()
    weights = "balanced" if fold.labels.balanced else None
    model = {
        COMMONER: DummyClassifier(),
        LOGISTIC: LogisticRegression(C=cost, max_iter=10_000, class_weight=weights),
        LINEAR_SVM: SVC(C=cost, kernel="linear", class_weight=weights),
        RBF_SVM: SVC(C=cost, gamma=1 / (float(spread) or 1.0) / width**2, class_weight=weights),
    }[name]
    return model.fit(fold.rows, fold.labels.codes)


def reference_score(stages: Stages, name: str, cost: float = 1.0, width: float = 1.0) -> Score:
    split, space = stages.split, stages.space(space_of(name))
    rows = space.value.rows
    whole = Fold(rows[split.train], stages.training_labels, rows[split.test], stages.test_labels)
    whole = _at_unit_scale(name, whole)
    key = (name, stages.space_key(space_of(name)), cost, width, stages.settings.class_weight)
    fitted = stages.cached(key, lambda: _fitted(name, whole, cost, width))
    predicted = fitted.value.predict(whole.held_rows)
    size = len(fitted.value.support_) if isinstance(fitted.value, SVC) else None
    return Score(
        name, REFERENCE, predicted, whole.held_labels, size, space.seconds + fitted.seconds
    )


def tune_reference(name: str, folds_by_sigma: Mapping[float, Sequence[Fold]]) -> dict[str, float]:
    """The best C and, with a kernel, σ. The RBF SVM's σ is a multiple of its default width."""
    if name == COMMONER:
        return {}
    sigmas = list(folds_by_sigma)[:1] if name == LOGISTIC else list(folds_by_sigma)
    scores = np.zeros((len(sigmas), len(COSTS)))
    for row, sigma in enumerate(sigmas):
        for fold in (_at_unit_scale(name, fold) for fold in folds_by_sigma[sigma]):
            scores[row] += [
                fold.held_labels.accuracy(_fitted(name, fold, cost, sigma).predict(fold.held_rows))
                for cost in COSTS
            ]
    row, column = best_cell(scores)
    return {"C": COSTS[column]} | ({} if name == LOGISTIC else {"sigma": sigmas[row]})


def tuned_reference_score(stages: Stages, name: str, chosen: dict[str, float]) -> Score:
    sigma = chosen.get("sigma", 1.0)
    score = reference_score(stages.changed(sigma=sigma), name, chosen.get("C", 1.0), sigma)
    return replace(score, chosen=chosen)
