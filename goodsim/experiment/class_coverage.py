"""Balanced accuracy, and caveats about classes that the test rows miss or overstate."""

import math

import numpy as np

from goodsim.datasets.dataset import favours_rare, whole_of
from goodsim.experiment.stages import Stages
from goodsim.experiment.statistics import Accuracy
from goodsim.models.folds import how_split, which_are_tested
from goodsim.models.labels import Labels
from goodsim.solvers.arrays import Ints
from goodsim.text import first_few, percent


def untested(truth: Labels) -> list[object]:
    """List the classes that have no test row."""
    return [name for code, name in enumerate(truth.names) if code not in truth.codes]


def missing_class_notes(training: Labels, truth: Labels) -> list[str]:
    """Name the classes that have no test row, and those that have no training row."""
    said = []
    if names := untested(truth):
        cause = "there are too few points to set one aside for testing"
        if truth.groups is not None or truth.order is not None:
            cause = "the groups or the order leave no such test row"
        subject = "The class {} was" if len(names) == 1 else "The classes {} were"
        said.append(
            f"{subject.format(first_few(names))} not tested: {cause}. "
            "Every accuracy here, including balanced accuracy, covers only the other classes."
        )
    if names := untested(training):
        said.append(f"No training row is of {first_few(names)}, so those test rows are all missed.")
    return said


def forward_note(accuracy: Accuracy, dated: Labels) -> str:
    """Give the accuracy on the latest rows of a table that seems to be in time order."""
    return f"Tested instead on {which_are_tested(dated)}, it gets {accuracy}."


def balanced_accuracy(truth: Labels, predicted: Ints) -> float:
    """The mean of the tested classes' accuracies. NaN if there is one: a constant would get 1."""
    return truth.balanced_accuracy(predicted) if len(np.unique(truth.codes)) > 1 else math.nan


def notes(stages: Stages, predicted: Ints | None = None) -> list[str]:
    """List the caveats of a test accuracy. `predicted` has a class for each test row."""
    truth, labels = stages.test_labels, stages.split.labels
    caveats = [*stages.split.notes, *missing_class_notes(stages.training_labels, truth)]
    if labels.groups is not None or labels.order is not None:
        caveats.append(how_split(labels))
    if not favours_rare(stages.dataset):
        return caveats
    note = "Rare classes make up more of this sample than of the whole table."
    if predicted is not None:
        count_classes = whole_of(stages.dataset).y.value_counts
        sizes = stages.cached("class sizes", count_classes).value.to_dict()
        weights = np.array([sizes[name] for name in truth.names])[truth.codes]
        own, constant = (
            percent(np.average(each == truth.codes, weights=weights * truth.balancing_weights), 2)
            for each in (predicted, stages.training_labels.commonest)
        )
        note += (
            f" Weighted to match the whole table, the test accuracy is {own}, and always "
            f"guessing the commonest class gets {constant}."
        )
    return [*caveats, note]
