"""A run's confusion matrix, ROC curve, column importances and cost of prediction."""

import timeit
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import auc, confusion_matrix, roc_curve
from sklearn.svm import SVC

from goodsim.experiment.sizes import BYTES_PER_NUMBER, linear_bytes
from goodsim.experiment.stages import Stages, once_for
from goodsim.jobs import checkpoint
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.description import Description
from goodsim.methods.spaces import ATTRIBUTES, EMBEDDING
from goodsim.solvers.arrays import Floats, Ints

# Shuffles in all. A wide table gets fewer for each column.
SHUFFLES, MOST_REPEATS = 200, 10
# Shuffling more columns than this takes long enough to ask first.
MANY_COLUMNS = 100


def predicted_codes(stages: Stages) -> Ints:
    return stages.trained(stages.subject).value.predicted[0]


def confusion(stages: Stages) -> Ints:
    """Count the test rows, by true class × predicted class."""
    truth = stages.test_labels
    predicted = predicted_codes(stages)[stages.split.test]
    return confusion_matrix(truth.codes, predicted, labels=range(len(truth.names)))


@dataclass(frozen=True)
class Roc:
    false_rates: Floats
    true_rates: Floats
    area: float
    at_zero: tuple[float, float]  # the two rates of the classifier as it is


def roc(stages: Stages) -> Roc | None:
    """Give the positive class's ROC curve against the rest, if the test rows have both."""
    is_positive = stages.test_labels.signs > 0
    if is_positive.all() or not is_positive.any():
        return None
    trained = stages.trained(stages.subject).value
    scores = stages.for_shown_class(trained.scores)[0, stages.split.test]
    false_rates, true_rates, _ = roc_curve(is_positive, scores)
    at_zero = float((scores[~is_positive] > 0).mean()), float((scores[is_positive] > 0).mean())
    return Roc(false_rates, true_rates, float(auc(false_rates, true_rates)), at_zero)


def _predictor(stages: Stages, method: Description) -> Callable[[Floats], Ints]:
    """Make a function that embeds rows and predicts their classes."""
    mapping = stages.mapped(method.space).value.mapping
    classifier = stages.trained(method).value.classifier
    return lambda rows: classifier.predict(mapping.transform(rows))[0]


@dataclass(frozen=True)
class Importance:
    columns: list[str]  # the most important first
    drops: Floats  # in test accuracy, over columns × shuffles


@once_for(lambda stages: (stages.key(stages.subject), stages.settings.lam))
def importance(stages: Stages) -> Importance:
    """Measure the test accuracy that is lost when each column is shuffled, a category whole."""
    split, truth = stages.split, stages.test_labels
    predict, X = _predictor(stages, stages.subject), split.X[split.test]
    blocks, random = split.column_blocks, np.random.RandomState(stages.settings.seed)
    repeats = int(np.clip(SHUFFLES // len(blocks), 1, MOST_REPEATS))
    drops = np.full((len(blocks), repeats), float(truth.accuracy(predict(X))))
    for position, block in enumerate(blocks.values()):
        shuffled = X.copy()
        for repeat in range(repeats):
            checkpoint()
            shuffled[:, block] = X[random.permutation(len(X)), block]
            drops[position, repeat] -= truth.accuracy(predict(shuffled))
    order, names = np.argsort(-drops.mean(axis=1), kind="stable"), list(blocks)
    return Importance([names[position] for position in order], drops[order])


@dataclass(frozen=True)
class Cost:
    numbers: int  # that a prediction needs
    seconds: float  # for each row


@once_for(lambda stages: EMBEDDING.key(stages.values))
def costs(stages: Stages) -> tuple[Cost, Cost]:
    """Measure a prediction by K_A with its embedding, and by an RBF SVM on the same rows."""
    split = stages.split
    ours, scaled = _predictor(stages, BILINEAR), stages.mapped(ATTRIBUTES).value
    training = scaled.rows[split.train]
    rows = scaled.rows / np.where(np.ptp(training, axis=0), training.std(axis=0), 1)
    svm = SVC().fit(rows[split.train], stages.training_labels.codes)
    predictions = (lambda: ours(split.X), lambda: svm.predict(rows))
    seconds = [min(timeit.repeat(each, number=1, repeat=3)) / len(rows) for each in predictions]
    kept = (linear_bytes(stages, BILINEAR) or 0) // BYTES_PER_NUMBER
    kept_by_svm = svm.support_vectors_.size + svm.dual_coef_.size
    return Cost(kept, seconds[0]), Cost(kept_by_svm, seconds[1])
