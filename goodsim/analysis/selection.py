"""Choosing each method's λ by cross-validation. Only training rows come in here."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import StratifiedKFold

from goodsim.analysis.knobs import logarithmic
from goodsim.errors import DataError, collect_notes, tell
from goodsim.models.landmarks import landmark_problem
from goodsim.models.similarity import factorise
from goodsim.solvers.arrays import Floats, Ints
from goodsim.solvers.landmarks import solve_landmarks

FOLDS = 5
# The paper's range, in half decades.
LAMS = logarithmic(-3, 2)[::2]


def path_hits(
    similarity: Any, rows: Floats, signs: Floats, fit: Ints, held: Ints, lams: Sequence[float]
) -> Ints:
    """For each λ, how many `held` rows a classifier solved on the `fit` rows gets right."""
    problem = landmark_problem(similarity, rows[fit], signs[fit], rows[fit])
    alphas = np.column_stack([solved.alpha for solved in solve_landmarks(problem, lams)])
    U, W = factorise(similarity, rows[held], rows[fit])
    scores = U @ (alphas if W is None else W.T @ alphas)
    scores[:, ~alphas.any(axis=0)] = signs[fit].mean()
    return ((scores > 0) == (signs[held, None] > 0)).sum(axis=0)


def choose_lam(similarity: Any, rows: Floats, signs: Floats, seed: int) -> float | None:
    """The λ with the most held-out hits; of equals, the largest. None if folds cannot be made.

    The similarity is learned again in each fold, or held-out rows would have shaped it.
    """
    n_folds = min(FOLDS, int((signs > 0).sum()), int((signs < 0).sum()))
    if n_folds < 2:
        tell("A class has one training row, too few to choose λ by folds, so the set λ is used.")
        return None
    hits = np.zeros(len(LAMS))
    for fit, held in StratifiedKFold(n_folds, shuffle=True, random_state=seed).split(rows, signs):
        try:
            with collect_notes():  # a fold's caveats are not those of the model that is shown
                fitted = clone(similarity).fit(rows[fit], signs[fit])
        except DataError:  # a fold with nothing to learn from favours no λ
            continue
        hits += path_hits(fitted, rows, signs, fit, held, LAMS)
    return LAMS[np.flatnonzero(hits == hits.max())[-1]]
