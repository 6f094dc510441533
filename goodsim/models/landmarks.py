"""The sparse linear classifier on similarities to landmarks."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from goodsim import rules
from goodsim.errors import DataError, warn
from goodsim.models.labels import Labels
from goodsim.models.similarity_input import AnySimilarityMixin
from goodsim.models.sparse_classifier import LandmarkPath, fit_sparse_classifier, landmark_scores
from goodsim.models.validation import (
    TwoClassesMixin,
    encode_signs,
    label_array,
)
from goodsim.solvers.arrays import Floats


class LandmarkClassifier(AnySimilarityMixin, TwoClassesMixin, ClassifierMixin, BaseEstimator):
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

    _rules: ClassVar[dict[str, rules.Rule]] = {
        "similarity": rules.SIMILARITY,
        "lam": rules.POSITIVE,
    }

    def __init__(self, similarity: Any, *, lam: float = 1.0) -> None:
        self.similarity = similarity
        self.lam = lam

    def fit(self, X: Any, y: Any, landmarks: Any = None) -> Self:
        """Fit the similarity, then α. `landmarks` are unlabelled candidates; by default, X."""
        rows, candidates = self._training_rows(X)
        given = label_array(rows, y)
        classes, signs = encode_signs(rows, given)
        if landmarks is not None and self._is_precomputed:
            raise DataError(
                "With 'precomputed', the candidates are X's columns. Leave out landmarks."
            )
        similarity = self._fitted_similarity(rows, given)
        if landmarks is not None:
            candidates = self._checked_rows(landmarks)
        labels = Labels((signs > 0).astype(np.intp), tuple(classes.tolist()), positive=1)
        fitted = fit_sparse_classifier([similarity], rows, labels, [self.lam], candidates)
        for note in fitted.notes_if_empty():
            warn(note)
        return self._adopt(fitted.paths[0], classes)

    def _adopt(self, path: LandmarkPath, classes: np.ndarray) -> Self:
        self.similarity_, self.classes_ = path.similarity, classes
        self.alpha_, self.objective_ = path.alphas[0], path.objectives[0]
        self.landmark_indices_ = np.flatnonzero(self.alpha_)
        self._landmarks, self._class_balance = path.landmarks, path.mean_label
        return self

    def decision_function(self, X: Any) -> Floats:
        """Σ_j α_j K(x, x′_j), positive for the second class. If α = 0, the mean training label."""
        rows = self._new_rows(X)
        used = self.alpha_[None, self.landmark_indices_]
        return landmark_scores(self.similarity_, rows, self._landmarks, used, self._class_balance)[
            0
        ]

    def predict(self, X: Any) -> np.ndarray:
        """Each row's class."""
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]
