"""Fitting and scoring the sparse linear classifier, for the estimators and the app alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from goodsim.errors import prefix_warnings, warn
from goodsim.jobs import checkpoint
from goodsim.models.labels import Labels
from goodsim.models.similarities.interface import factorise, name_of, weighted_similarity
from goodsim.solvers.arrays import Floats, Ints, largest_norm, largest_product
from goodsim.solvers.landmarks import TOLERANCE, LandmarkProblem, solve_landmarks
from goodsim.tables import n_rows_of, take_rows
from goodsim.text import listing, number

# Larger similarities are scaled down. Beside them λ would have almost no effect, and the solver's
# tolerances would be too coarse.
LARGEST_UNSCALED = 1e3


@dataclass(frozen=True)
class LandmarkPath:
    """The weights α for one two-class problem, at each λ that was asked for."""

    similarity: Any
    alphas: Floats  # λ × candidates
    landmarks: Any  # the candidates that are used at any λ
    objectives: list[float]
    lambda_max: float  # the smallest λ at which α = 0
    mean_label: float

    def scores(self, X: Any) -> Floats:
        """Compute Σ_j α_j K(x, x′_j) for the rows of X, as an array of λ × rows.

        Where α = 0 the score is the mean training label, which predicts the larger class.
        """
        scores = np.full((len(self.alphas), n_rows_of(X)), self.mean_label)
        if (is_used := self.alphas.any(axis=1)).any():
            alphas = self.alphas[:, self.alphas.any(axis=0)][is_used]
            scores[is_used] = weighted_similarity(self.similarity, X, self.landmarks, alphas)
        return scores


def _divisor_for_huge_values(similarity: Any, U: Floats, W: Floats | None) -> float:
    """What to divide the similarities by: 1, unless they are far outside [−1, 1]."""
    if W is not None and W.shape[1] > 1 and largest_norm(U) * largest_norm(W) <= LARGEST_UNSCALED:
        return 1.0
    largest = float(np.abs(U).max()) if W is None else largest_product(U, W)
    if largest <= LARGEST_UNSCALED:
        return 1.0
    warn(
        f"{name_of(similarity)} gives values up to {number(largest)}, far outside [−1, 1], so "
        "they were divided by that. If a few are far larger than the others, scale the data "
        "first."
    )
    return largest


def fit_landmark_path(
    similarity: Any,
    rows: Any,
    labels: Labels,
    lams: Sequence[float],
    candidates: Any,
    factors: tuple[Floats, Floats | None] | None = None,
) -> LandmarkPath:
    """Solve for α at each λ, with a fitted similarity, and its `factors` if they are at hand."""
    U, W = factors or factorise(similarity, rows, candidates)
    scale = _divisor_for_huge_values(similarity, U, W)
    problem = LandmarkProblem(U * (labels.signs / scale)[:, None], W, labels.weights)
    solutions = solve_landmarks(problem, lams)
    for lam, solved in zip(lams, solutions, strict=True):
        if solved.gap > TOLERANCE * solved.objective:
            warn(
                f"α may not be the optimum at λ = {number(lam)}: the duality gap is "
                f"{solved.gap / solved.objective:.1e} of the objective. Raise λ.",
                ConvergenceWarning,
            )
    alphas = np.array([solved.alpha for solved in solutions]) / scale
    used = take_rows(candidates, np.flatnonzero(alphas.any(axis=0)))
    reached = [solved.objective for solved in solutions]
    return LandmarkPath(similarity, alphas, used, reached, problem.lambda_max(), labels.mean_sign)


@dataclass(frozen=True)
class SparseClassifier:
    """The classifier for any number of classes: a `LandmarkPath` for each two-class problem."""

    labels: Labels
    lams: Sequence[float]
    paths: list[LandmarkPath]

    def scores(self, X: Any) -> Floats:
        """Score the rows of X, as an array of two-class problems × λ × rows."""
        return np.array([path.scores(X) for path in self.paths])

    def predict(self, X: Any) -> Ints:
        """Predict each row's class code, as an array of λ × rows."""
        return self.labels.decide(self.scores(X))

    @property
    def sizes(self) -> Ints:
        """For each λ, how many distinct rows are landmarks."""
        return np.any([path.alphas for path in self.paths], axis=0).sum(axis=1)

    def notes_if_empty(self) -> list[str]:
        """A warning's text if α = 0 for some class at the first λ, and else nothing."""
        labels, first = self.labels, self.paths[0]
        empty = [
            repr(problem.sign_names[1])
            for problem, path in zip(labels.one_vs_rest, self.paths, strict=True)
            if not path.alphas[0].any()
        ]
        if not empty:
            return []
        cause = f"at λ = {number(self.lams[0])} the penalty sets every landmark's weight to zero"
        if labels.has_many_classes:
            which = f"the class {empty[0]}" if len(empty) == 1 else f"each of {listing(empty)}"
            effect = "so its score is the same for every point"
            return [f"No landmark is left for {which} against the rest, {effect}: {cause}."]
        cause += f". Lower λ below {number(first.lambda_max)}"
        if first.lambda_max == 0:
            cause = "the similarity does not tell the classes apart"
        larger = labels.sign_names[first.mean_label > 0]
        return [f"No landmark is left, so every point gets the larger class, {larger!r}: {cause}."]


def fit_sparse_classifier(
    similarities: Sequence[Any],
    rows: Any,
    labels: Labels,
    lams: Sequence[float],
    candidates: Any = None,
) -> SparseClassifier:
    """Fit α for each class. There is one fitted similarity for all classes, or one for each.

    The candidates for landmarks are the rows, unless others are given.
    """
    candidates = rows if candidates is None else candidates
    problems, paths = labels.one_vs_rest, []
    is_shared = len(similarities) < len(problems)
    shared = factorise(similarities[0], rows, candidates) if is_shared else None
    for problem, similarity in zip(problems, cycle(similarities)):
        checkpoint()
        with prefix_warnings(problem.warning_prefix):
            paths.append(fit_landmark_path(similarity, rows, problem, lams, candidates, shared))
    return SparseClassifier(labels, lams, paths)
