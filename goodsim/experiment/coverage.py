"""Which classes the test rows speak for, and in what shares."""

import math

import numpy as np

from goodsim.datasets.dataset import favours_rare, whole_of
from goodsim.experiment.stages import Stages
from goodsim.models.labels import Labels
from goodsim.solvers.arrays import Floats, Ints
from goodsim.text import first_few, percent


def untested(truth: Labels) -> list[object]:
    """The classes of which there is no test row."""
    tested = set(truth.codes.tolist())
    return [name for code, name in enumerate(truth.names) if code not in tested]


def untested_notes(truth: Labels) -> list[str]:
    if not (names := untested(truth)):
        return []
    subject = "The class {} was" if len(names) == 1 else "The classes {} were"
    return [
        f"{subject.format(first_few(names))} not tested: there are too few points to set one aside "
        "for testing. Every accuracy here, including balanced accuracy, covers only the other "
        "classes."
    ]


def balanced_accuracy(truth: Labels, predicted: Ints) -> float:
    """The mean of the tested classes' accuracies. NaN if there is one: a constant would get 1."""
    return truth.balanced_accuracy(predicted) if len(np.unique(truth.codes)) > 1 else math.nan


def _table_weights(stages: Stages) -> Floats:
    """A weight for each test row, which gives each class the share that it has in the table."""
    truth = stages.test_labels

    def class_sizes() -> Ints:
        sizes = whole_of(stages.dataset).y.value_counts().to_dict()
        return np.array([sizes[name] for name in truth.names])

    return stages.cached("class sizes", class_sizes).value[truth.codes] * truth.balancing_weights


def notes(stages: Stages, predicted: Ints | None = None) -> list[str]:
    """What an accuracy on the test rows leaves unsaid. `predicted` is for each of those."""
    found = untested_notes(stages.test_labels)
    if favours_rare(stages.dataset):
        note = "Rare classes make up more of this sample than of the whole table."
        if predicted is not None:
            truth, weights = stages.test_labels.codes, _table_weights(stages)
            own, constant = (
                percent(np.average(each == truth, weights=weights), 2)
                for each in (predicted, stages.training_labels.commonest)
            )
            note += (
                f" Weighted to match the whole table, the test accuracy is {own}, and always "
                f"guessing the commonest class gets {constant}."
            )
        found.append(note)
    return found
