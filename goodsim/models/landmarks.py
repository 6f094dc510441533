"""The sparse linear classifier on similarities to landmarks."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.exceptions import ConvergenceWarning

from goodsim.errors import warn
from goodsim.models.similarity import factorise, weighted_similarity
from goodsim.models.validation import (
    TwoClassesMixin,
    encode_signs,
    label_array,
    new_rows,
    training_rows,
)
from goodsim.solvers.arrays import Floats
from goodsim.solvers.landmarks import TOLERANCE, LandmarkProblem, LandmarkSolution, solve_landmarks
from goodsim.text import number


class LandmarkClassifier(TwoClassesMixin, ClassifierMixin, BaseEstimator):
    """Predicts by the sign of Σ_j α_j K(x, x′_j), with few of the α_j non-zero.

    α minimises the sum of hinge losses plus λ‖α‖₁. If α = 0, the commoner class is predicted.

    Parameters
    ----------
    similarity : estimator
        Anything with `fit(X, y)` and `similarity(X, Y)`. A clone of it is fitted.
    lam : float, default=1.0
        The price λ of weight on landmarks. Higher is sparser.

    Attributes
    ----------
    similarity_ : estimator
    classes_ : ndarray of shape (2,)
        The second is ℓ = +1.
    alpha_ : ndarray of shape (n_candidates,)
    landmark_indices_ : ndarray
        Where `alpha_` is not zero.
    objective_ : float
    """

    def __init__(self, similarity: Any, *, lam: float = 1.0) -> None:
        self.similarity = similarity
        self.lam = lam

    def fit(self, X: Any, y: Any, landmarks: Any = None) -> Self:
        """Fit the similarity, then α. `landmarks` are unlabelled candidates; by default, X."""
        rows = training_rows(self, X)
        labels = label_array(rows, y)
        classes, signs = encode_signs(rows, labels)
        similarity = clone(self.similarity, safe=False)
        similarity.fit(rows, labels)
        candidates = rows if landmarks is None else new_rows(self, landmarks)
        return self._fit_alpha(similarity, rows, classes, signs, candidates, None)

    def _fit_alpha(
        self,
        fitted: Any,
        rows: Floats,
        classes: np.ndarray,
        signs: Floats,
        candidates: Floats,
        weights: Floats | None,
    ) -> Self:
        self.similarity_, self.classes_, self.n_features_in_ = fitted, classes, rows.shape[1]
        problem = landmark_problem(self.similarity_, rows, signs, candidates, weights)
        (solved,) = solve_and_warn(problem, [self.lam])
        self.alpha_, self.objective_ = solved.alpha, solved.objective
        self.landmark_indices_ = np.flatnonzero(solved.alpha)
        self._landmarks = candidates[self.landmark_indices_]
        self._class_balance = float(signs.mean())
        if not len(self._landmarks):
            commoner = self.classes_.tolist()[self._class_balance > 0]
            warn(why_no_landmark(self.lam, problem.lambda_max(), commoner))
        return self

    def decision_function(self, X: Any) -> Floats:
        """Σ_j α_j K(x, x′_j), positive for the second class. If α = 0, the mean training label."""
        rows = new_rows(self, X)
        if not len(self._landmarks):
            return np.full(len(rows), self._class_balance)
        weights = self.alpha_[self.landmark_indices_]
        return weighted_similarity(self.similarity_, rows, self._landmarks, weights)

    def predict(self, X: Any) -> np.ndarray:
        """Each row's class."""
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]


def landmark_problem(
    similarity: Any, rows: Floats, signs: Floats, candidates: Floats, weights: Floats | None = None
) -> LandmarkProblem:
    U, W = factorise(similarity, rows, candidates)
    return LandmarkProblem(U * signs[:, None], W, np.ones(len(U)) if weights is None else weights)


def solve_and_warn(problem: LandmarkProblem, lams: Sequence[float]) -> list[LandmarkSolution]:
    solutions = solve_landmarks(problem, lams)
    for lam, solved in zip(lams, solutions, strict=True):
        if solved.gap > TOLERANCE * solved.objective:
            warn(
                f"α may not be the optimum at λ = {number(lam)}: the duality gap is "
                f"{solved.gap / solved.objective:.1e} of the objective. Raise λ.",
                ConvergenceWarning,
            )
    return solutions


def why_no_landmark(lam: float, lambda_max: float, commoner: Any) -> str:
    cause = (
        f"at λ = {number(lam)} no landmark is worth its price. Lower λ below {number(lambda_max)}"
        if lambda_max > 0
        else "the similarity does not tell the classes apart"
    )
    return f"α = 0, so every row gets the commoner class, {commoner!r}: {cause}."
