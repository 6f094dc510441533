"""A model to take away, with its probabilities, and its accuracy on rows that it has not seen."""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from goodsim import rules
from goodsim.datasets.dataset import Dataset
from goodsim.errors import DataError, collect_notes
from goodsim.experiment.coverage import balanced_accuracy, untested_notes
from goodsim.experiment.folds import fold_positions
from goodsim.experiment.initial_settings import tune_sllc
from goodsim.experiment.settings import Settings
from goodsim.experiment.split import labels_of, split_rows
from goodsim.experiment.statistics import Accuracy
from goodsim.models.classifiers.calibration import class_codes
from goodsim.models.classifiers.sllc import SLLC, set_calibration
from goodsim.models.classifiers.sllc_warnings import tuned_beta
from goodsim.models.tuning.refitting import CALIBRATION_ROWS, components_for_part, refitted_held_out
from goodsim.models.tuning.trials import HeldOut, Task

# Gets what is being done, and the share of all the work that is behind.
Progress = Callable[[str, float], object]
TUNING_SHARE, TESTING_SHARE = 0.6, 0.15


@dataclass(frozen=True)
class Fitted:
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
    model = fitted_model(dataset, settings)
    labels = labels_of(dataset).viewed_with(None, settings.class_weight)
    with suppress(DataError):
        folds = fold_positions(labels, settings.seed)
        task = Task(model, dataset.X, model.classes_, labels, folds, len(dataset.X))
        set_calibration(model, refitted_held_out(task, {}).calibration)
    return model


def fit_for_export(
    dataset: Dataset, seed: int, given: dict[str, Any], progress: Progress = lambda *_: None
) -> Fitted:
    """Tune what is not `given`, test on held-out rows, then refit on all of them."""
    labels = labels_of(dataset)
    train, test = split_rows(labels, seed)
    progress("Tuning", 0.0)
    best = tune_sllc(
        dataset,
        train,
        given | {"random_state": seed},
        len(dataset.X),
        lambda share: progress("Tuning", TUNING_SHARE * share),
    )
    tuned = best.parameters if best else {}
    settings, held = Settings(seed=seed, **given, **tuned), labels.take(test)

    progress("Testing on held-out rows", TUNING_SHARE)
    with collect_notes():  # the final fit warns of its own
        training = Dataset(dataset.X.iloc[train], dataset.y.iloc[train])
        count = components_for_part(settings.n_components, len(train), len(dataset.X))
        tested = fitted_model(training, settings.replace(n_components=count))
        scores = tested.decision_function(dataset.X.iloc[test])
    weights = labels.viewed_with(None, settings.class_weight).weights
    predicted, held_out = class_codes(scores), [HeldOut(scores, held.codes, weights[test])]
    if best and len(test) < CALIBRATION_ROWS:
        held_out.append(best.held_out.stretched(best.held_out.scores, scores))

    progress("Refitting on all rows", TUNING_SHARE + TESTING_SHARE)
    with tuned_beta() if "beta" in tuned else nullcontext():
        model = fitted_model(dataset, settings)
    set_calibration(model, HeldOut.joined(held_out).calibration)
    return Fitted(
        model,
        tuned,
        Accuracy.of(predicted == held.codes),
        balanced_accuracy(held, predicted),
        float(np.mean(held.codes == labels.take(train).commonest)),
        len(test),
        untested_notes(held),
    )
