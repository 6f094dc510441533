"""A model to take away, with its accuracy on rows that it has not seen."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from goodsim import rules
from goodsim.datasets.dataset import Dataset
from goodsim.errors import collect_notes
from goodsim.evaluation.statistics import Accuracy
from goodsim.experiment.opening import tune_sllc
from goodsim.experiment.settings import Settings
from goodsim.experiment.split import labels_of, split_rows
from goodsim.models.sllc import SLLC

TUNING_ROWS = 1500


@dataclass(frozen=True)
class Fitted:
    model: SLLC
    tuned: dict[str, Any]
    accuracy: Accuracy
    balanced_accuracy: float
    commoner_share: float  # what always giving the training rows' commonest class scores
    n_test: int


def fitted_model(dataset: Dataset, settings: Settings) -> SLLC:
    """Fit SLLC at these settings, on every row."""
    model = SLLC(
        **{name: getattr(settings, name) for name in rules.SLLC}, random_state=settings.seed
    )
    return model.fit(dataset.X, dataset.y)


def fit_for_export(dataset: Dataset, seed: int, given: dict[str, Any]) -> Fitted:
    """Tune what is not `given`, test on held-out rows, then refit on all of them."""
    labels = labels_of(dataset)
    train, test = split_rows(labels, seed)
    tuned = tune_sllc(dataset, train[:TUNING_ROWS], given | {"seed": seed})
    settings = Settings(seed=seed, **given, **tuned)
    with collect_notes():  # the final fit warns of its own
        trained = fitted_model(Dataset(dataset.X.iloc[train], dataset.y.iloc[train]), settings)
        correct = trained.predict(dataset.X.iloc[test]) == dataset.y.iloc[test].to_numpy()
    held = labels.take(test)
    return Fitted(
        fitted_model(dataset, settings),
        tuned,
        Accuracy.of(correct),
        held.balanced_accuracy(np.where(correct, held.codes, -1)),
        float(np.mean(held.codes == labels.take(train).commonest)),
        len(test),
    )
