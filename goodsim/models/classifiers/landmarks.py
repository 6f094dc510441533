"""The sparse linear classifier on similarities to landmarks."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from goodsim import rules
from goodsim.errors import DataError, warn
from goodsim.models.classifiers.similarity_input import AnySimilarityMixin
from goodsim.models.classifiers.sparse_classifier import LandmarkPath, fit_sparse_classifier
from goodsim.models.labels import Labels
from goodsim.models.validation import TwoClassesMixin, encode_signs, label_array
from goodsim.progress import long_call
from goodsim.solvers.arrays import Floats


class LandmarkClassifier(AnySimilarityMixin, TwoClassesMixin, ClassifierMixin, BaseEstimator):
    """A sparse linear classifier of two classes, on similarities to a few landmark rows.

    It predicts by the sign of Σ_j α_j K(x, x′_j), where the candidates x′_j are by default the
    training rows. With the labels ℓ as −1 and +1, α minimises

        Σ_i [1 − ℓ_i Σ_j α_j K(x_i, x′_j)]₊ + λ‖α‖₁.

    The penalty makes most α_j zero, and the other candidates are the landmarks. If α = 0, `fit`
    warns, and the larger class is predicted.

    K should lie within [−1, 1]. If its largest absolute value in training is above 1e3, `fit`
    warns and divides K by that value. `lam` and `objective_` then refer to the divided K, while
    `alpha_` still multiplies K as it was given.

    Source: Balcan, Blum and Srebro, COLT 2008.

    Parameters
    ----------
    similarity : estimator, callable or "precomputed"
        How rows are compared. It need not be symmetric or positive semi-definite.

        - An object with `fit(X, y)` and `similarity(X, Y)`, such as `BilinearSimilarity()`. A
          clone of it is fitted, and X must be numbers.
        - A function `f(A, B)` of two sets of rows, which gives a len(A) × len(B) array. X may
          then be a list of strings or of any objects, a Series, a DataFrame or a sparse matrix.
          The function gets parts of X, with their values unchecked and unchanged.
        - "precomputed". X holds similarities, with a column for each training row, so it is
          square in `fit`. Cross-validation slices both of its axes.
    lam : float, default=1.0
        The penalty λ on ‖α‖₁. Higher values leave fewer landmarks, and in the end none.

    Attributes
    ----------
    similarity_ : object
        The fitted clone of `similarity`, or a wrapper of the function or the precomputed matrix.
    alpha_ : ndarray of shape (n_candidates,)
        The weight of each candidate.
    landmark_indices_ : ndarray of shape (n_landmarks,)
        The positions at which `alpha_` is not zero.
    classes_, objective_
        See `BilinearSimilarity`.
    n_features_in_ : int
        The number of columns of X in `fit`. Not set if `similarity` is a function.

    Examples
    --------
    >>> from goodsim import BilinearSimilarity, KernelEmbedding, LandmarkClassifier, load_dataset
    >>> data = load_dataset("rings", size=200)
    >>> rows = KernelEmbedding().fit_transform(data.X)
    >>> model = LandmarkClassifier(BilinearSimilarity()).fit(rows[:150], data.y[:150])
    >>> len(model.landmark_indices_), model.score(rows[150:], data.y[150:])
    (1, 1.0)

    With a function, the rows can be strings:

    >>> from difflib import SequenceMatcher
    >>> def overlap(A, B):
    ...     return [[2 * SequenceMatcher(None, a, b).ratio() - 1 for b in B] for a in A]
    >>> words = ["walking", "talking", "singing", "walked", "talked", "jumped"]
    >>> forms = ["-ing"] * 3 + ["-ed"] * 3
    >>> model = LandmarkClassifier(overlap, lam=0.1).fit(words, forms)
    >>> model.predict(["ringing", "stalked"]).tolist()
    ['-ing', '-ed']

    The same model, from the matrices:

    >>> model = LandmarkClassifier("precomputed", lam=0.1).fit(overlap(words, words), forms)
    >>> model.predict(overlap(["ringing", "stalked"], words)).tolist()
    ['-ing', '-ed']
    """

    _rules: ClassVar[rules.Rules] = {"similarity": rules.SIMILARITY, "lam": rules.POSITIVE}

    def __init__(self, similarity: Any, *, lam: float = 1.0) -> None:
        self.similarity = similarity
        self.lam = lam

    def fit(self, X: Any, y: Any, landmarks: Any = None) -> Self:
        """Fit the similarity, then choose the landmarks and their weights α.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features), or sequence of length n_samples
            The training rows: numbers, or any objects if `similarity` is a function. With
            "precomputed", their similarities to each other, of shape (n_samples, n_samples).
        y : array-like of shape (n_samples,)
            Their labels, of exactly two classes.
        landmarks : array-like, sequence or None, default=None
            The candidates for landmarks, of the same kind as X. They need no labels. None means
            the rows of X, and is the only choice with "precomputed".
        """
        rows, candidates = self._training_rows(X)
        given = label_array(rows, y)
        classes, signs = encode_signs(rows, given)
        if landmarks is not None and self._is_precomputed:
            raise DataError(
                "With 'precomputed', the candidates are X's columns. Leave out landmarks."
            )
        with long_call("Choosing landmarks"):
            similarity = self._fitted_similarity(rows, given)
            if landmarks is not None:
                candidates = self._checked_rows(landmarks)
            labels = Labels.from_codes(classes, (signs > 0).astype(np.intp))
            fitted = fit_sparse_classifier([similarity], rows, labels, [self.lam], candidates)
        for note in fitted.notes_if_empty():
            warn(note)
        return self._set_solution(fitted.paths[0], classes)

    def _set_solution(self, path: LandmarkPath, classes: np.ndarray) -> Self:
        """Set the fitted attributes from the solution at the path's first λ."""
        self._path, self.similarity_, self.classes_ = path, path.similarity, classes
        self.alpha_, self.objective_ = path.alphas[0], path.objectives[0]
        self.landmark_indices_ = np.flatnonzero(self.alpha_)
        return self

    def decision_function(self, X: Any) -> Floats:
        """Score each row by its weighted similarity to the landmarks.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features), or sequence of length n_samples
            Rows of the same kind as in `fit`. With "precomputed", their similarities to the
            training rows, of shape (n_samples, n_training_rows).

        Returns
        -------
        scores : ndarray of shape (n_samples,)
            Σ_j α_j K(x, x′_j), positive for the second of `classes_`. If α = 0, every score is
            the mean of ℓ over the training rows.
        """
        rows = self._new_rows(X)
        return self._path.scores(rows)[0]

    def predict(self, X: Any) -> np.ndarray:
        """Predict each row's class, from the sign of its score.

        For X, see `LandmarkClassifier.decision_function`.

        Returns
        -------
        labels : ndarray of shape (n_samples,)
            One of `classes_` for each row.
        """
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]
