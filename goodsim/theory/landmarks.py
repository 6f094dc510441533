"""Theorem 1: the test error of a classifier on random, unlabelled landmarks."""

from dataclasses import dataclass

import numpy as np

from goodsim.experiment.stages import Stages
from goodsim.methods.description import Description
from goodsim.models.classifiers.sparse_classifier import fit_landmark_path
from goodsim.solvers.arrays import Floats, Ints
from goodsim.work import checkpoint

DRAWS = 7


@dataclass(frozen=True)
class LandmarkCurve:
    counts: Ints
    errors: Floats  # test error, over draws × counts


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

    def measure() -> LandmarkCurve:
        random = np.random.RandomState(stages.settings.seed)
        orders = [random.permutation(len(rows)) for _ in range(DRAWS)]
        errors = [[error(rows[order[:count]]) for count in counts] for order in orders]
        return LandmarkCurve(counts, np.array(errors))

    return stages.cached(("theorem 1", stages.key(method), labels.positive, lam), measure).value
