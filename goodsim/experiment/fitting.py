"""Fitting a model to save: tuned, tested on held-out rows, and calibrated."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from goodsim import rules
from goodsim.datasets.dataset import Dataset
from goodsim.experiment.class_coverage import balanced_accuracy, untested_notes
from goodsim.experiment.settings import Settings
from goodsim.experiment.split import labels_of
from goodsim.experiment.statistics import Accuracy
from goodsim.models.classifiers.calibration import class_codes
from goodsim.models.classifiers.sllc import SLLC
from goodsim.models.folds import stratified_split
from goodsim.models.tuning.search import calibrate, tune_sllc

# Gets what is being done, and the share of all the work that is behind.
Progress = Callable[[str, float], object]
TUNING_SHARE, TESTING_SHARE = 0.6, 0.15


@dataclass(frozen=True)
class Fitted:
    """A model of all rows, and how the same settings did on held-out ones."""

    model: SLLC
    tuned: dict[str, Any]
    accuracy: Accuracy
    balanced_accuracy: float
    commoner_share: float  # what always giving the training rows' commonest class scores
    n_test: int
    untested_notes: list[str]  # of the classes that have no held-out row


def fitted_model(dataset: Dataset, settings: Settings) -> SLLC:
    """Fit SLLC at these settings, on every row."""
    model = SLLC(
        **{name: getattr(settings, name) for name in rules.SLLC}, random_state=settings.seed
    )
    return model.fit(dataset.X, dataset.y)


def calibrated_model(dataset: Dataset, settings: Settings) -> SLLC:
    """Fit SLLC at these settings on every row, with probabilities if the rows allow folds."""
    labels = labels_of(dataset).viewed_with(None, settings.class_weight)
    return calibrate(fitted_model(dataset, settings), dataset.X, labels)


def fit_for_export(
    dataset: Dataset, seed: int, given: dict[str, Any], progress: Progress = lambda *_: None
) -> Fitted:
    """Tune what is not `given`, test on held-out rows, then refit on all of them."""
    labels = labels_of(dataset).viewed_with(None, given.get("class_weight"))
    train, test = stratified_split(labels, seed)
    progress("Tuning", 0.0)
    tuning = tune_sllc(
        SLLC(**given, random_state=seed),
        dataset.X.iloc[train],
        labels.take(train),
        fixed=given,
        n_final_rows=len(dataset.X),
        report=lambda share: progress("Tuning", TUNING_SHARE * share),
    )
    progress("Testing on held-out rows", TUNING_SHARE)
    tested = tuning.test(dataset.X, labels, (train, test))
    predicted, held = class_codes(tested.scores), labels.take(test)
    progress("Refitting on all rows", TUNING_SHARE + TESTING_SHARE)
    return Fitted(
        tuning.refit(dataset.X, dataset.y, tested),
        tuning.parameters,
        Accuracy.of(predicted == held.codes),
        balanced_accuracy(held, predicted),
        float(np.mean(held.codes == labels.take(train).commonest)),
        len(test),
        untested_notes(held),
    )
