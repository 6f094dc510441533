"""How K_A's classifier fares on the test rows, class by class and column by column."""

import timeit
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import auc, confusion_matrix, roc_curve
from sklearn.svm import SVC

from goodsim.experiment.stages import Stages
from goodsim.methods.catalog import LEARNED, LMNN_RAW
from goodsim.solvers.arrays import Floats, Ints
from goodsim.views.decision import with_originals

# Shuffles in all. A wide table gets fewer for each column.
SHUFFLES, MOST_REPEATS = 200, 10
# Shuffling more columns than this takes long enough to ask first.
MANY_COLUMNS = 100


def predicted_codes(stages: Stages) -> Ints:
    return stages.prediction(LEARNED, stages.settings.lam).value.codes


def confusion(stages: Stages) -> Ints:
    """Test rows, by true class × predicted class."""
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
    """For the positive class against the rest, if the test rows have both."""
    is_positive = stages.test_labels.signs > 0
    if is_positive.all() or not is_positive.any():
        return None
    scores = stages.classifier(LEARNED, stages.settings.lam).value.scores[stages.split.test]
    false_rates, true_rates, _ = roc_curve(is_positive, scores)
    at_zero = float((scores[~is_positive] > 0).mean()), float((scores[is_positive] > 0).mean())
    return Roc(false_rates, true_rates, float(auc(false_rates, true_rates)), at_zero)


def _scorer(stages: Stages) -> Callable[[Floats], list[Floats]]:
    """From rows that are not yet embedded to the scores of each class's classifier."""
    mapping = stages.space(LEARNED).value.mapping
    together = stages.prediction(LEARNED, stages.settings.lam).value
    sides = list(zip(stages.sides(), together.sides, strict=True))

    def score(rows: Floats) -> list[Floats]:
        embedded = mapping.transform(rows)
        return [side.scores(LEARNED, solved.alpha, embedded) for side, solved in sides]

    return score


@dataclass(frozen=True)
class Importance:
    columns: list[str]  # the most important first
    drops: Floats  # in test accuracy, over columns × shuffles


def importance(stages: Stages) -> Importance:
    """A category is shuffled whole. Accuracy is balanced if the classes are."""
    stages = stages.overall()
    split, truth, training = stages.split, stages.test_labels, stages.training_labels
    score, X = _scorer(stages), split.X[split.test]

    def accuracy(rows: Floats) -> float:
        return float(truth.accuracy(training.decide(score(rows))))

    def measure() -> Importance:
        blocks, random = split.column_blocks, np.random.RandomState(stages.settings.seed)
        repeats = int(np.clip(SHUFFLES // len(blocks), 1, MOST_REPEATS))
        drops = np.full((len(blocks), repeats), accuracy(X))
        for position, block in enumerate(blocks.values()):
            shuffled = X.copy()
            for repeat in range(repeats):
                shuffled[:, block] = X[random.permutation(len(X)), block]
                drops[position, repeat] -= accuracy(shuffled)
        order, names = np.argsort(-drops.mean(axis=1), kind="stable"), list(blocks)
        return Importance([names[position] for position in order], drops[order])

    key = ("importance", stages.similarity_key(LEARNED), stages.settings.lam)
    return stages.cached(key, measure).value


@dataclass(frozen=True)
class Cost:
    numbers: int  # that a prediction needs
    seconds: float  # for each row


def costs(stages: Stages) -> tuple[Cost, Cost]:
    """Of K_A's classifier with its embedding, and of scikit-learn's RBF SVM on the same rows."""
    stages = stages.overall()
    split, embedding = stages.split, stages.space(LEARNED).value.mapping
    score, scaled = _scorer(stages), stages.space(LMNN_RAW).value

    def measure() -> tuple[Cost, Cost]:
        rows = scaled.rows / np.where(
            np.ptp(scaled.rows[split.train], axis=0), scaled.rows[split.train].std(axis=0), 1
        )
        svm, pca = SVC().fit(rows[split.train], stages.training_labels.codes), embedding._pca
        seconds = [
            min(timeit.repeat(predict, number=1, repeat=3)) / len(rows)
            for predict in (lambda: score(split.X), lambda: svm.predict(rows))
        ]
        # Each class has v, μ and its landmark.
        kept = 3 * len(stages.training_labels.sides) * stages.training_rows(LEARNED).shape[1]
        kept += pca.rows.size + pca.axes.size + pca.column_means.size if pca else 0
        return Cost(kept, seconds[0]), Cost(
            svm.support_vectors_.size + svm.dual_coef_.size, seconds[1]
        )

    return stages.cached(("costs", stages.space_key(LEARNED)), measure).value


def predictions(stages: Stages, rows: Ints) -> pd.DataFrame:
    """Scored as SLLC does: positive for the second of two classes; of many, the winner's."""
    labels = stages.split.labels
    together = stages.prediction(LEARNED, stages.settings.lam).value
    results = {
        "part": np.where(np.isin(rows, stages.split.test), "test", "training"),
        "true class": [labels.names[code] for code in labels.codes[rows]],
        "prediction": [labels.names[code] for code in together.codes[rows]],
        "score": labels.orientation
        * np.max([side.scores[rows] for side in together.sides], axis=0),
    }
    return with_originals(stages, pd.DataFrame(results), rows)


def mistakes(stages: Stages) -> pd.DataFrame:
    """Test rows first."""
    split = stages.split
    rows = np.concatenate([split.test, split.train])
    return predictions(stages, rows[(predicted_codes(stages) != split.labels.codes)[rows]])
