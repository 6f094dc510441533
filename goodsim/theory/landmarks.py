"""Theorem 1: a good similarity separates on enough random, unlabelled landmarks."""

from dataclasses import dataclass

import numpy as np

from goodsim.experiment.stages import Stages
from goodsim.models.landmarks import landmark_problem, solve_and_warn
from goodsim.models.similarity import weighted_similarity
from goodsim.solvers.arrays import Floats, Ints

DRAWS = 7


@dataclass(frozen=True)
class LandmarkCurve:
    counts: Ints
    errors: Floats  # test error, over draws × counts


def error_against_landmarks(stages: Stages, method: str) -> LandmarkCurve:
    """Every method sees the same draws, and within a draw more landmarks only add to fewer."""
    split, lam = stages.split, stages.settings.lam
    similarity, rows = stages.similarity(method).value, stages.training_rows(method)
    test_rows, signs = stages.space(method).value.rows[split.test], stages.training_signs
    counts = np.unique(np.minimum(2 ** np.arange(9), len(rows)))

    def error(candidates: Floats) -> float:
        (solved,) = solve_and_warn(landmark_problem(similarity, rows, signs, candidates), [lam])
        scores = weighted_similarity(similarity, test_rows, candidates, solved.alpha)
        scores += 0.0 if solved.alpha.any() else signs.mean()
        return float(np.mean((scores > 0) != (split.signs[split.test] > 0)))

    def measure() -> LandmarkCurve:
        random = np.random.RandomState(stages.settings.seed)
        orders = [random.permutation(len(rows)) for _ in range(DRAWS)]
        errors = [[error(rows[order[:count]]) for count in counts] for order in orders]
        return LandmarkCurve(counts, np.array(errors))

    return stages.cached(("theorem 1", stages.similarity_key(method), lam), measure).value
