"""A model to take away: tuned on training rows, tested once, then refitted on all rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from goodsim.analysis.folds import FOLDS
from goodsim.analysis.split import TRAINING_TENTHS
from goodsim.analysis.statistics import Accuracy
from goodsim.datasets.dataset import Dataset
from goodsim.errors import DataError, collect_notes, tell
from goodsim.models.sllc import SLLC
from goodsim.models.sllc_cv import BETAS, SIGMAS, SLLCCV
from goodsim.models.validation import encode_classes
from goodsim.solvers.arrays import Ints
from goodsim.solvers.sampling import stratified_order

TUNING_ROWS = 1500


@dataclass(frozen=True)
class Fitted:
    model: SLLC
    tuned: dict[str, float]
    accuracy: Accuracy
    balanced_accuracy: float
    commoner_share: float  # what always giving the training rows' commonest class scores
    n_test: int


def fit_for_export(dataset: Dataset, seed: int, given: dict[str, Any]) -> Fitted:
    """`given` are SLLC's options. σ and β are tuned if they are not among them."""
    X, y = dataset.X, dataset.y
    _, codes = encode_classes(X, y)
    order = stratified_order(codes, np.random.RandomState(seed))
    train, test = np.split(order, [max(codes.max() + 1, len(X) * TRAINING_TENTHS // 10)])
    if not len(test):
        raise DataError(
            "Every row is a class of its own, so none is left to test on. Choose another label."
        )
    model = SLLC(random_state=seed, **given)
    tuned = _tune(dataset, codes, train[:TUNING_ROWS], model, given)
    model.set_params(**tuned)
    with collect_notes():  # the final fit tells its own
        correct = (
            clone(model).fit(X.iloc[train], y.iloc[train]).predict(X.iloc[test])
            == y.iloc[test].to_numpy()
        )
    by_class = [correct[codes[test] == code].mean() for code in np.unique(codes[test])]
    commoner_share = float(np.mean(codes[test] == np.bincount(codes[train]).argmax()))
    return Fitted(
        model.fit(X, y),
        tuned,
        Accuracy.of(correct),
        float(np.mean(by_class)),
        commoner_share,
        len(test),
    )


def _tune(
    dataset: Dataset, codes: Ints, rows: Ints, model: SLLC, given: dict[str, Any]
) -> dict[str, float]:
    names = [name for name in ("sigma", "beta") if name not in given]
    names = [name for name in names if name == "beta" or model.kernel != "none"]
    if not names:
        return {}
    # Dealing each class's rows round gives stratified folds, whatever a class's size.
    rows = rows[np.argsort(codes[rows], kind="stable")]
    fold = np.arange(len(rows)) % FOLDS
    folds = [(np.flatnonzero(fold != at), np.flatnonzero(fold == at)) for at in np.unique(fold)]
    if any(len(np.unique(codes[rows[fit]])) < 2 for fit, _ in folds):
        tell("There are too few rows to tune on, so σ and β keep their defaults.")
        return {}
    options = {
        name: value for name, value in model.get_params().items() if name not in ("sigma", "beta")
    }
    # β acts through βγ², so its grid follows a γ that is given.
    betas = [beta * (SLLC().gamma / model.gamma) ** 2 for beta in BETAS]
    search = SLLCCV(
        sigmas=SIGMAS if "sigma" in names else [model.sigma],
        betas=betas if "beta" in names else [model.beta],
        cv=folds,
        scoring=_balanced_accuracy if model.class_weight else None,
        **options,
    )
    with collect_notes():
        search.fit(dataset.X.iloc[rows], dataset.y.iloc[rows])
    return {name: search.best_params_[name] for name in names}


def _balanced_accuracy(model: SLLC, X: Any, y: np.ndarray) -> float:
    """scikit-learn's warns whenever a fold lacks a rare class."""
    correct = model.predict(X) == y
    return float(np.mean([correct[y == label].mean() for label in np.unique(y)]))
