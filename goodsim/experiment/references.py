"""Standard classifiers to measure the similarities against."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from goodsim.errors import DataError
from goodsim.experiment.scores import REFERENCE, Score
from goodsim.experiment.sizes import bytes_of
from goodsim.experiment.stages import Fold, FoldMaker, Stages
from goodsim.jobs import checkpoint
from goodsim.methods.catalog import COMMONER, LINEAR_SVM, LOGISTIC, RBF_SVM
from goodsim.methods.spaces import ATTRIBUTES, EMBEDDING, Space
from goodsim.models.tuning.grid_search import Grid, grid_search, last_of_equals
from goodsim.models.tuning.sllc_cv import SIGMAS
from goodsim.solvers.arrays import Floats, Ints, squared_norms
from goodsim.solvers.shortcuts import is_large

# The most regularised comes last.
COSTS = (1000.0, 100.0, 10.0, 1.0, 0.1, 0.01)
# Up to this many rows, a fold's kernel matrix is held whole: 72 MB.
KERNEL_ROWS = 3000


def _space_of(name: str) -> Space:
    return EMBEDDING if name == LINEAR_SVM else ATTRIBUTES


def _at_unit_scale(name: str, fold: Fold) -> Fold:
    """Rescale the rows to the size that COSTS suit. Smaller ones would handicap the classifier."""
    if name == LINEAR_SVM:
        centre, spread = 0.0, np.sqrt(squared_norms(fold.rows).mean())
    else:
        centre, spread = fold.rows.mean(axis=0), fold.rows.std(axis=0)
        spread = np.where(np.ptp(fold.rows, axis=0) > 0, spread, 1.0)
    rows, held = ((part - centre) / spread for part in (fold.rows, fold.held_rows))
    return replace(fold, rows=rows, held_rows=held)


def _gamma(fold: Fold, width: float) -> float:
    spread: Floats = fold.rows.shape[1] * fold.rows.var()
    return 1 / (float(spread) or 1.0) / width**2


def _unfitted(name: str, fold: Fold, cost: float, width: float) -> Any:
    """Make the named classifier. A cost and a width of 1 are scikit-learn's defaults."""
    weights = fold.labels.class_weight
    return {
        COMMONER: DummyClassifier(),
        LOGISTIC: LogisticRegression(C=cost, max_iter=10_000, class_weight=weights),
        LINEAR_SVM: SVC(C=cost, kernel="linear", class_weight=weights),
        RBF_SVM: SVC(C=cost, gamma=_gamma(fold, width), class_weight=weights),
    }[name]


def _fitted(name: str, fold: Fold, cost: float, width: float) -> Any:
    checkpoint()
    return _unfitted(name, fold, cost, width).fit(fold.rows, fold.labels.codes)


def _held_predictions(name: str, fold: Fold, width: float) -> list[Ints]:
    """Predict the held rows at each of COSTS. The SVMs of a large fold share their work."""
    if name == LOGISTIC or not is_large(*fold.rows.shape):
        return [_fitted(name, fold, cost, width).predict(fold.held_rows) for cost in COSTS]
    rows, held, kernel = fold.rows, fold.held_rows, {}
    if len(rows) <= KERNEL_ROWS:
        if name == LINEAR_SVM:
            rows, held = rows @ rows.T, held @ rows.T
        else:
            gamma = _gamma(fold, width)
            rows, held = rbf_kernel(rows, gamma=gamma), rbf_kernel(held, rows, gamma=gamma)
        kernel = {"kernel": "precomputed"}
    predictions: list[Ints] = []
    for cost in reversed(COSTS):
        checkpoint()
        svm = _unfitted(name, fold, cost, width).set_params(**kernel)
        with config_context(assume_finite=True):
            predictions.append(svm.fit(rows, fold.labels.codes).predict(held))
        if np.abs(svm.dual_coef_).max() < cost * svm.class_weight_.min():
            break  # no multiplier is at its limit, so a higher one changes nothing
    return [predictions[-1]] * (len(COSTS) - len(predictions)) + predictions[::-1]


def reference_score(stages: Stages, name: str, chosen: dict[str, float]) -> Score:
    """Score a reference at its C and σ. The RBF SVM's σ is a multiple of its default width."""
    cost, sigma, space = chosen.get("C", 1.0), chosen.get("sigma", 1.0), _space_of(name)
    stages = stages.changed(sigma=sigma)
    split, mapped = stages.split, stages.mapped(space)
    rows = mapped.value.rows
    whole = Fold(rows[split.train], stages.training_labels, rows[split.test], stages.test_labels)
    whole = _at_unit_scale(name, whole)
    key = (name, space.key(stages.values), cost, sigma, stages.settings.class_weight)
    fitted = stages.cached(key, lambda: _fitted(name, whole, cost, sigma))
    predicted = fitted.value.predict(whole.held_rows)
    size = len(fitted.value.support_) if isinstance(fitted.value, SVC) else None
    seconds = mapped.seconds + fitted.seconds
    n_bytes = None if name == COMMONER else bytes_of(stages, space, _numbers_kept(fitted.value))
    truth = whole.held_labels
    return Score(name, REFERENCE, predicted, truth, size, seconds, chosen=chosen, n_bytes=n_bytes)


def _numbers_kept(model: Any) -> int:
    is_linear = getattr(model, "kernel", "linear") == "linear"
    kept = [model.coef_] if is_linear else [model.support_vectors_, model.dual_coef_]
    return sum(each.size for each in (*kept, model.intercept_))


def tune_reference(
    stages: Stages, name: str, folds: Sequence[FoldMaker], sigmas: Sequence[float]
) -> dict[str, float]:
    """Find the best C and, where it has one, the best of these σ."""
    if name == COMMONER:
        return {}

    def evaluate(make_fold: FoldMaker, part: Grid) -> dict[str, list[Floats]]:
        (sigma,) = part.get("sigma", [1.0])
        fold = _at_unit_scale(name, make_fold(_space_of(name), {**stages.values, "sigma": sigma}))
        predictions = _held_predictions(name, fold, sigma)
        return {"accuracy": list(map(fold.held_labels.accuracy, predictions))}

    grid: Grid = {"C": COSTS} if name == LOGISTIC else {"sigma": sigmas, "C": COSTS}
    search = grid_search(folds, grid, evaluate, one_at_a_time=["sigma"])
    return dict(sorted(search.best("accuracy", last_of_equals).items()))


def compared_reference(stages: Stages, name: str) -> Score:
    """Tune a reference on the training folds and score it.

    It is always tuned, since K_A opens on settings that suit the dataset.
    """
    settings, space = stages.settings, _space_of(name)
    has_width = space.has_width(stages.values)
    keeps_sigma = name == LINEAR_SVM and not (settings.tune_all and has_width)
    sigmas = (settings.sigma,) if keeps_sigma else tuple(sorted(SIGMAS))

    def search() -> dict[str, float]:
        try:
            return tune_reference(stages, name, stages.folds_embedded_apart(), sigmas)
        except DataError:  # too few rows for folds, which the similarities' notes say
            return {"sigma": settings.sigma} if name == LINEAR_SVM else {}

    shape = space.key({**stages.values, "sigma": sigmas})
    chosen = stages.cached(("tuned", name, shape, settings.class_weight), search).value
    if name == LINEAR_SVM and not has_width:
        chosen = {setting: value for setting, value in chosen.items() if setting != "sigma"}
    return reference_score(stages, name, chosen)
