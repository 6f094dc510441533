"""The whole method, from a raw table to a prediction."""

import copy
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from goodsim import limits
from goodsim.errors import prefix_warnings
from goodsim.models.bilinear import BilinearSimilarity
from goodsim.models.embedding import KernelEmbedding
from goodsim.models.landmarks import LandmarkClassifier
from goodsim.models.tables import TableClassifier
from goodsim.models.validation import (
    encode_classes,
    row_weights,
)
from goodsim.solvers.arrays import Floats


class SLLC(TableClassifier):
    """Similarity learning for sparse linear classification (Bellet, Habrard and Sebban).

    A `KernelEmbedding`, then a `LandmarkClassifier` on a `BilinearSimilarity`. A DataFrame may
    mix numbers and categories, and its columns are matched by name. NaN is filled in from the
    training rows. With more than two classes, each is learned against the rest.

    The defaults were chosen on the paper's datasets: on yours, tune
    `sigma` and `beta`.

    Parameters
    ----------
    sigma, n_components, kernel, scaling
        As in `KernelEmbedding`.
    beta, gamma, tau, max_norm, solver, random_state
        As in `BilinearSimilarity`.
    lam
        As in `LandmarkClassifier`.
    class_weight : dict, "balanced" or None, default=None
        Multiplies each class's loss, in learning both A and α.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    embedding_ : KernelEmbedding
    estimators_ : list of LandmarkClassifier
        One for two classes, else one for each. A is `estimators_[0].similarity_.A_`.
    n_landmarks_ : int
        The distinct training rows that are landmarks.
    """

    # A search's held-out rows and their embedding, which all its candidates share.
    _embedded: tuple[Any, Floats] | None = None

    def __init__(
        self,
        *,
        sigma: float = 1.0,
        n_components: int | None = None,
        kernel: str = "gaussian",
        scaling: str = "sphere",
        beta: float = 1.0,
        gamma: float = 0.01,
        tau: float = 1.0,
        max_norm: float | None = None,
        solver: str = "auto",
        lam: float = 1.0,
        class_weight: Any = None,
        random_state: Any = None,
    ) -> None:
        self.sigma = sigma
        self.n_components = n_components
        self.kernel = kernel
        self.scaling = scaling
        self.beta = beta
        self.gamma = gamma
        self.tau = tau
        self.max_norm = max_norm
        self.solver = solver
        self.lam = lam
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Learn the embedding, A and α."""
        (fitted,) = self._fit_path(X, y, [self.beta])
        self._adopt_classifiers(fitted.estimators_)
        return self

    def _fit_path(self, X: Any, y: Any, betas: Sequence[float]) -> list[Self]:
        """A fitted copy for each β, all on one embedding."""
        rows = self._training_rows(X)
        self.classes_, codes = encode_classes(rows, y)
        limits.check_classes(len(self.classes_))
        weights = row_weights(self.class_weight, self.classes_, codes)
        self.embedding_ = configured(KernelEmbedding, self).set_output(transform="default")
        rows = self.embedding_.fit_transform(rows)

        path = [copy.copy(self) for _ in betas]
        classifiers: list[list[LandmarkClassifier]] = [[] for _ in betas]
        is_binary = len(self.classes_) == 2
        for code in [1] if is_binary else range(len(self.classes_)):
            labels = self.classes_[codes] if is_binary else codes == code
            signs = np.where(codes == code, 1.0, -1.0)
            similarities = configured(BilinearSimilarity, self)._fit_path(
                rows, labels, weights, betas
            )
            for model, learned, fitted in zip(path, similarities, classifiers, strict=True):
                model.beta = learned.beta
                classifier = LandmarkClassifier(configured(BilinearSimilarity, model), lam=self.lam)
                with prefix_warnings(
                    None
                    if is_binary
                    else f"Class {self.classes_.tolist()[code]!r} against the rest"
                ):
                    fitted.append(
                        classifier._fit_alpha(learned, rows, learned.classes_, signs, rows, weights)
                    )
        for model, fitted in zip(path, classifiers, strict=True):
            model._adopt_classifiers(fitted)
        return path

    def _adopt_classifiers(self, classifiers: list[LandmarkClassifier]) -> None:
        self.estimators_ = classifiers
        self.n_landmarks_ = len({row for each in classifiers for row in each.landmark_indices_})

    def _embed(self, X: Any) -> Floats:
        if self._embedded is not None and X is self._embedded[0]:
            return self._embedded[1]
        rows = self._new_rows(X)
        return self.embedding_.transform(rows)

    def decision_function(self, X: Any) -> Floats:
        """Each row's score, positive for the second class. With more classes, a column for each."""
        embedded = self._embed(X)
        scores = [classifier.decision_function(embedded) for classifier in self.estimators_]
        return scores[0] if len(scores) == 1 else np.column_stack(scores)

    def predict(self, X: Any) -> np.ndarray:
        """Each row's class."""
        return self._classes_of(self.decision_function(X))

    def _classes_of(self, scores: Floats) -> np.ndarray:
        return self.classes_[
            (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        ]


def configured(kind: type[BaseEstimator], source: Any) -> Any:
    """A new estimator, with each parameter for which `source` has an attribute of that name."""
    names = kind().get_params()
    return kind(**{name: getattr(source, name) for name in names if hasattr(source, name)})
