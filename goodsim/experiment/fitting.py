"""Fitting a model to save: tuned, tested on held-out rows, and calibrated."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from goodsim import rules
from goodsim.datasets.dataset import Dataset, FileDataset, in_apparent_order
from goodsim.datasets.previews import previews
from goodsim.errors import DataError, collect_notes
from goodsim.experiment.class_coverage import balanced_accuracy, forward_note, missing_class_notes
from goodsim.experiment.settings import Settings, flat_values
from goodsim.experiment.split import labels_to_split
from goodsim.experiment.statistics import Accuracy
from goodsim.methods.catalog import BUILT_IN
from goodsim.models.classifiers.calibration import class_codes
from goodsim.models.classifiers.exemplars import ExemplarClassifier
from goodsim.models.classifiers.fitted_arrays import Model
from goodsim.models.classifiers.sllc import SLLC
from goodsim.models.folds import RowSplit, how_split, stratified_split
from goodsim.models.labels import Labels
from goodsim.models.tuning.grid_search import Report
from goodsim.models.tuning.hill_climbing import SEARCH_ROWS
from goodsim.models.tuning.search import Tuning, fit_calibrated, tune_sllc
from goodsim.solvers.arrays import Ints

# Gets what is being done, and the share of all the work that is behind.
Progress = Callable[[str, float], object]
Predictor = Callable[[RowSplit], Ints]
TUNING_SHARE, TESTING_SHARE = 0.6, 0.15


@dataclass(frozen=True)
class Fitted:
    """A model of all rows, and how one made in the same way did on held-out ones."""

    model: Model
    tuned: dict[str, Any]
    accuracy: Accuracy
    balanced_accuracy: float
    baseline: float  # what always guessing the training rows' largest class scores
    n_test: int
    about_test: list[str]  # how the test rows were chosen, and any caveats


def unfitted_model(settings: Settings) -> Model:
    """The method's own classifier at these settings, if it has one, and else SLLC."""
    method = BUILT_IN.methods.get(settings.method)
    if method and method.own_classifier:
        model = method.new_estimator(flat_values(settings, BUILT_IN))
        return model.set_params(class_weight=settings.class_weight)
    parameters = {name: getattr(settings, name) for name in rules.SLLC}
    return SLLC(**parameters, random_state=settings.seed)


def model_key(settings: Settings) -> tuple[Any, ...]:
    """What the model of these settings depends on."""
    return tuple(unfitted_model(settings).get_params().items())


def fitted_model(dataset: Dataset, settings: Settings) -> Model:
    """Fit the model of these settings, on every row."""
    if isinstance(model := unfitted_model(settings), SLLC):
        return model.fit(dataset.X, dataset.y)
    return fitted_exemplars(model, dataset)


def calibrated_model(dataset: Dataset, settings: Settings) -> Model:
    """Fit the model of these settings on every row, with probabilities if the rows allow them."""
    if not isinstance(model := unfitted_model(settings), SLLC):
        return fitted_exemplars(model, dataset)
    labels = labels_to_split(dataset).viewed_with(None, settings.class_weight)
    return fit_calibrated(model, dataset.X, dataset.y, labels)


def fit_for_export(
    dataset: Dataset, seed: int, given: dict[str, Any], progress: Progress = lambda *_: None
) -> Fitted:
    """Tune what is not `given` of an `SLLC`, test on held-out rows, then refit on all of them."""
    labels = labels_to_split(dataset).viewed_with(None, given.get("class_weight"))
    train, test = stratified_split(labels, seed)

    def tune(rows: Ints, report: Report = lambda share: None) -> Tuning:
        template, table = SLLC(**given, random_state=seed), dataset.X.iloc[rows]
        own, n_rows = labels.take(rows), len(dataset.X)
        return tune_sllc(template, table, own, fixed=given, n_final_rows=n_rows, report=report)

    def predict(split: RowSplit) -> Ints:
        return class_codes(tuning.test(dataset.X, labels, split).scores)

    progress("Tuning", 0.0)
    tuning = tune(train, lambda share: progress("Tuning", TUNING_SHARE * share))
    progress("Testing on held-out rows", TUNING_SHARE)
    tested = tuning.test(dataset.X, labels, (train, test))
    results = _results(dataset, labels, seed, class_codes(tested.scores), predict)
    progress("Refitting on all rows", TUNING_SHARE + TESTING_SHARE)
    if len(train) < SEARCH_ROWS:  # the search has room for more rows, and chooses better on them
        tuning = tune(np.arange(len(dataset.X)))
        tested = tuning.test(dataset.X, labels, (train, test))  # only to calibrate on
    return Fitted(tuning.refit(dataset.X, dataset.y, tested), tuning.parameters, *results)


def fitted_exemplars(model: ExemplarClassifier, dataset: Dataset) -> ExemplarClassifier:
    """Fit the model on every row, and give its landmarks their previews and their lines."""
    model.fit(dataset.X, dataset.y, groups=dataset.groups)
    model.landmark_previews_ = previews(dataset, model.landmark_indices_)
    if isinstance(dataset, FileDataset):
        model.landmark_lines_ = dataset.lines.to_numpy(int)[model.landmark_indices_]
    return model


def exemplars_for_export(
    dataset: Dataset, seed: int, given: dict[str, Any], progress: Progress = lambda *_: None
) -> Fitted:
    """Test an `ExemplarClassifier` on held-out rows, then fit one on all of them."""
    labels, model = labels_to_split(dataset), ExemplarClassifier(**given, random_state=seed)

    def predict(split: RowSplit) -> Ints:
        train, test = (dataset.X.iloc[rows] for rows in split)
        training = labels.take(split[0])
        with collect_notes():  # the final fit warns of its own
            return model.fit(train, training.codes, groups=training.groups).predict(test)

    progress("Testing on held-out rows", 0.0)
    results = _results(dataset, labels, seed, predict(stratified_split(labels, seed)), predict)
    progress("Refitting on all rows", 0.5)
    return Fitted(fitted_exemplars(model, dataset), {}, *results)


def _results(
    dataset: Dataset, labels: Labels, seed: int, predicted: Ints, predict: Predictor
) -> tuple[Accuracy, float, float, int, list[str]]:
    """Score the predictions on the seed's test rows, giving `Fitted`'s last five fields."""
    training, held = map(labels.take, stratified_split(labels, seed))
    about = [how_split(labels), *missing_class_notes(training, held)]
    if dated := in_apparent_order(dataset):
        with suppress(DataError):  # as when the earlier rows are all of one class
            split = stratified_split(in_order := labels_to_split(dated), seed)
            about.append(forward_note(_accuracy(predict(split), labels.take(split[1])), in_order))
    baseline = float(np.mean(held.codes == training.commonest))
    accuracies = _accuracy(predicted, held), balanced_accuracy(held, predicted)
    return *accuracies, baseline, len(predicted), about


def _accuracy(predicted: Ints, held: Labels) -> Accuracy:
    return Accuracy.of(predicted == held.codes, held.groups)
