"""The whole method, from a raw table to a prediction."""

import copy
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags

from goodsim.models.bilinear import BilinearSimilarity
from goodsim.models.embedding import KernelEmbedding
from goodsim.models.landmarks import LandmarkClassifier
from goodsim.models.validation import (
    TwoClassesMixin,
    encode_signs,
    label_array,
    new_rows,
    row_weights,
    training_rows,
)
from goodsim.solvers.arrays import Floats


class SLLC(TwoClassesMixin, ClassifierMixin, BaseEstimator):
    """Similarity learning for sparse linear classification (Bellet, Habrard and Sebban).

    A `KernelEmbedding`, then a `LandmarkClassifier` on a `BilinearSimilarity`. NaN is filled in
    from the training rows. The defaults were chosen on the paper's datasets: on yours, tune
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
    classes_ : ndarray of shape (2,)
    embedding_ : KernelEmbedding
    estimators_ : list of LandmarkClassifier
        One for two classes. A is `estimators_[0].similarity_.A_`.
    n_landmarks_ : int
    """

    estimators_: list[LandmarkClassifier]
    n_landmarks_: int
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
        """Learn the embedding, A and α from rows of two classes."""
        (fitted,) = self._fit_path(X, y, [self.beta])
        self.estimators_, self.n_landmarks_ = fitted.estimators_, fitted.n_landmarks_
        return self

    def _fit_path(self, X: Any, y: Any, betas: Sequence[float]) -> list[Self]:
        """A fitted copy for each β, all on one embedding."""
        rows = training_rows(self, X, raw=True)
        labels = label_array(rows, y)
        self.classes_, signs = encode_signs(rows, labels)
        weights = row_weights(self.class_weight, self.classes_, signs)
        self.embedding_ = configured(KernelEmbedding, self).set_output(transform="default")
        embedded = self.embedding_.fit_transform(rows)
        path = []
        for learned in configured(BilinearSimilarity, self)._fit_path(
            embedded, labels, weights, betas
        ):
            model = copy.copy(self)
            model.beta = learned.beta
            classifier = LandmarkClassifier(configured(BilinearSimilarity, model), lam=self.lam)
            classifier._fit_alpha(learned, embedded, self.classes_, signs, embedded, weights)
            model.estimators_, model.n_landmarks_ = [classifier], len(classifier.landmark_indices_)
            path.append(model)
        return path

    def _embed(self, X: Any) -> Floats:
        if self._embedded is not None and X is self._embedded[0]:
            return self._embedded[1]
        rows = new_rows(self, X, raw=True)
        return self.embedding_.transform(rows)

    def decision_function(self, X: Any) -> Floats:
        """Each row's score, positive for the second class."""
        embedded = self._embed(X)
        return self.estimators_[0].decision_function(embedded)

    def predict(self, X: Any) -> np.ndarray:
        """Each row's class."""
        embedded = self._embed(X)
        return self.estimators_[0].predict(embedded)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def configured(kind: type[BaseEstimator], source: Any) -> Any:
    """A new estimator, with each parameter for which `source` has an attribute of that name."""
    names = kind().get_params()
    return kind(**{name: getattr(source, name) for name in names if hasattr(source, name)})
