"""Balcan, Blum and Srebro's Definition 1 and Theorem 1, measured with the similarity held fixed."""

from dataclasses import dataclass

import numpy as np

from goodsim.datasets.dataset import row_numbers
from goodsim.experiment.stages import Stages, once_for
from goodsim.jobs import checkpoint
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.description import Description
from goodsim.methods.parameters import TAU
from goodsim.models.classifiers.sparse_classifier import fit_landmark_path
from goodsim.models.similarities.interface import goodness_loss
from goodsim.solvers.arrays import Floats, Ints

LANDMARK_DRAWS = 7


@dataclass(frozen=True)
class LossCurve:
    values: Floats
    training: Floats
    test: Floats
    current: float

    def at_current(self) -> tuple[float, float]:
        position = int(np.argmin(np.abs(self.values - self.current)))
        return self.training[position], self.test[position]


def loss_curve(stages: Stages, name: str) -> LossCurve:
    """Measure the loss ε̂ against the setting "gamma" or "tau"."""
    split, rows, current = stages.split, stages.rows(BILINEAR), stages.values[name]
    A = stages.fit(BILINEAR).similarity.A_

    def losses(changed: Stages) -> list[float]:
        reasonable, gamma = changed.reasonable_rows, changed.settings.gamma
        mu = split.labels.votes(reasonable) @ rows[reasonable] / len(reasonable)
        margins = split.signs * (rows @ (A @ mu))
        return [goodness_loss(margins[part], gamma) for part in (split.train, split.test)]

    values = np.union1d(TAU.stops, current) if name == "tau" else current * np.logspace(-2, 2, 41)
    training, test = np.transpose([losses(stages.changed(**{name: each})) for each in values])
    return LossCurve(values, training, test, current)


@dataclass(frozen=True)
class Votes:
    """One row's margin in units of γ, as a sum with a term for each reasonable point."""

    row: int  # in the whole table
    is_test: bool
    class_name: object
    side: int  # 1 if it is of the positive class
    own: Floats  # the terms of its own side
    other: Floats


def votes_for(stages: Stages, row: int) -> Votes:
    split, rows, voters = stages.split, stages.rows(BILINEAR), stages.reasonable_rows
    similarities = rows[voters] @ (rows[row] @ stages.fit(BILINEAR).similarity.A_)
    weights = np.abs(split.labels.votes(voters))
    terms = similarities * weights / (len(voters) * stages.settings.gamma)
    side, is_own = int(split.signs[row] > 0), split.signs[voters] == split.signs[row]
    number, name = row_numbers(stages.dataset)[row], split.labels.names[split.labels.codes[row]]
    return Votes(int(number), row in split.test, name, side, terms[is_own], -terms[~is_own])


@dataclass(frozen=True)
class LandmarkCurve:
    counts: Ints
    errors: Floats  # test error, over draws × counts


@once_for(lambda stages, it: (stages.key(it), stages.split.labels.positive, stages.settings.lam))
def error_against_landmarks(stages: Stages, method: Description) -> LandmarkCurve:
    """Measure the test error on more and more random landmarks. All methods see the same draws."""
    split, lam, labels = stages.split, stages.settings.lam, stages.training_labels
    similarity, rows = stages.fit(method).similarity, stages.training_rows(method)
    test_rows = stages.rows(method)[split.test]
    counts = np.unique(np.minimum(2 ** np.arange(9), len(rows)))

    def error(candidates: Floats) -> float:
        checkpoint()
        (scores,) = fit_landmark_path(similarity, rows, labels, [lam], candidates).scores(test_rows)
        return float(np.mean((scores > 0) != (split.signs[split.test] > 0)))

    random = np.random.RandomState(stages.settings.seed)
    orders = [random.permutation(len(rows)) for _ in range(LANDMARK_DRAWS)]
    errors = [[error(rows[order[:count]]) for count in counts] for order in orders]
    return LandmarkCurve(counts, np.array(errors))
