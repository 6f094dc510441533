"""Choosing settings on folds: the highest mean accuracy, and of equals the most regularised."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np

from goodsim.errors import DataError, collect_notes
from goodsim.experiment.folds import Fold
from goodsim.experiment.search import goodness_problem, sweep
from goodsim.experiment.settings import Settings
from goodsim.experiment.stages import Stages
from goodsim.methods.catalog import CLASSIFIERS, LEARNED, LINEAR, fit_similarity, neighbors_choice
from goodsim.methods.parameters import logarithmic
from goodsim.models.labels import Labels
from goodsim.models.landmarks import landmark_problem
from goodsim.models.similarity import factorise
from goodsim.solvers.arrays import Floats
from goodsim.solvers.landmarks import solve_landmarks

# Half decades: over the paper's range of λ, and over the range in which ρ changes predictions.
LAMS = logarithmic(-3, 2)[::2]
RHOS = logarithmic(-7, -1)[::2]


def best_cell(scores: Floats, *preferences: Floats) -> tuple[int, ...]:
    """Where the score is highest. Ties go to the largest of each preference, then to the last."""
    keys = [
        np.broadcast_to(key, scores.shape).ravel() for key in (*preferences[::-1], scores.round(12))
    ]
    return tuple(map(int, np.unravel_index(np.lexsort(keys)[-1], scores.shape)))


def fold_accuracies(
    method: str, settings: Settings, fold: Fold, lams: Sequence[float]
) -> tuple[Floats, float]:
    """Held-out accuracy of the linear classifier for each λ, and of 3-NN.

    The similarity is learned again on the fold, or held-out rows would have shaped it.
    """
    # Both solvers find the same A, and five folds of cvxpy would take minutes.
    settings, sides = settings.replace(solver="auto"), fold.labels.sides
    try:
        with collect_notes():  # a fold's caveats are not those of the model that is shown
            similarities = [
                fit_similarity(method, settings, fold.rows, side)
                for side in (sides if method == LEARNED else sides[:1])
            ]
    except DataError:  # a fold with nothing to learn from favours no setting
        return np.zeros(len(lams)), 0.0
    scores = []
    for side, similarity in zip(sides, cycle(similarities)):
        problem = landmark_problem(similarity, fold.rows, side.signs, fold.rows, side.weights)
        alphas = np.column_stack([solved.alpha for solved in solve_landmarks(problem, lams)])
        U, W = factorise(similarity, fold.held_rows, fold.rows)
        own = U @ (alphas if W is None else W.T @ alphas)
        own[:, ~alphas.any(axis=0)] = side.signs.mean()
        scores.append(own.T)
    votes = neighbors_choice(similarities, fold.rows, fold.labels, fold.held_rows)
    return fold.accuracy(scores), float(fold.held_labels.accuracy(votes))


def choose_lam(
    method: str, settings: Settings, folds: Sequence[Fold], lams: Sequence[float] = LAMS
) -> float:
    scores = np.mean([fold_accuracies(method, settings, fold, lams)[0] for fold in folds], axis=0)
    return lams[best_cell(scores)[0]]


def keeping_a_landmark(
    stages: Stages, method: str, lam: float, lams: Sequence[float] = LAMS
) -> Stages:
    """The stages at this λ, or at the next lower one at which the refit still has a landmark.

    The largest of equally good λ can sit so near to emptying α that a refit crosses over.
    """
    emptying = max(side.landmark_problem(method).lambda_max() for side in stages.sides())
    usable = [each for each in lams if each <= lam and each < emptying]
    return stages.changed(lam=max(usable, default=lam))


def beta_for(rho: float, rows: Floats, labels: Labels, settings: Settings) -> float:
    """Many classes share one β, which gives this ρ at their mean ‖μ‖²."""
    mus = [goodness_problem(rows, side, settings).mu for side in labels.sides]
    return rho * (float(np.mean([mu @ mu for mu in mus])) or 1.0) / settings.gamma**2


def tune_method(
    stages: Stages, method: str, folds_by_sigma: Mapping[float, Sequence[Fold]]
) -> dict[str, Stages]:
    """For each classifier, the stages at its own best σ (given in rising order), ρ and λ."""
    settings = stages.settings

    def accuracies(fold: Fold) -> Floats:
        """Over classifier × ρ × λ."""
        if method != LEARNED:
            linear, neighbors = fold_accuracies(method, settings, fold, LAMS)
            return np.array([[linear], [np.full_like(linear, neighbors)]])
        unit = beta_for(1.0, fold.rows, fold.labels, settings)
        table = sweep(fold, settings, beta=[unit * rho for rho in RHOS], lam=LAMS)
        return np.array([table["accuracy"], table["neighbors"]])[:, :, 0, 0]

    scores = np.array(
        [np.mean(list(map(accuracies, folds)), axis=0) for folds in folds_by_sigma.values()]
    )
    tuned = {}
    for position, classifier in enumerate(CLASSIFIERS):
        at_sigma, at_rho, at_lam = best_cell(scores[:, position])
        best = stages.changed(sigma=list(folds_by_sigma)[at_sigma], tie_lam=True)
        if method == LEARNED:
            rows = best.training_rows(method)
            best = best.changed(beta=beta_for(RHOS[at_rho], rows, best.training_labels, settings))
        tuned[classifier] = (
            keeping_a_landmark(best, method, LAMS[at_lam]) if classifier == LINEAR else best
        )
    return tuned
