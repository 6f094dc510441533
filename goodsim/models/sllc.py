"""The whole method, from a raw table to a prediction."""

import copy
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np

from goodsim import limits, rules
from goodsim.errors import warn
from goodsim.models.bilinear import BilinearSimilarity, fit_beta_path
from goodsim.models.embedding import KernelEmbedding
from goodsim.models.labels import Labels
from goodsim.models.landmarks import LandmarkClassifier
from goodsim.models.sparse_classifier import LandmarkPath, fit_sparse_classifier
from goodsim.models.tables import TableClassifier
from goodsim.models.validation import encode_classes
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

    _rules: ClassVar[dict[str, rules.Rule]] = rules.SLLC | {"random_state": rules.RANDOM_STATE}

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
        labels = Labels(codes, tuple(self.classes_.tolist()), 1, self.class_weight)
        weights = labels.weights
        self.embedding_ = self._new_embedding()
        rows = self.embedding_.fit_transform(rows)
        by_class = []
        for problem in labels.one_vs_rest:
            targets = problem.signs > 0 if labels.has_many_classes else self.classes_[codes]
            by_class.append(fit_beta_path(self._new_similarity(), rows, targets, weights, betas))

        path = [copy.copy(self) for _ in betas]
        for model, similarities in zip(path, zip(*by_class, strict=True), strict=True):
            model.beta = similarities[0].beta
            fitted = fit_sparse_classifier(similarities, rows, labels, [self.lam])
            for note in fitted.notes_if_empty():
                warn(note)
            model._adopt_classifiers(list(map(model._landmark_classifier, fitted.paths)))
        return path

    def _new_embedding(self) -> KernelEmbedding:
        return KernelEmbedding(**self._parameters_of(KernelEmbedding)).set_output(
            transform="default"
        )

    def _new_similarity(self) -> BilinearSimilarity:
        return BilinearSimilarity(**self._parameters_of(BilinearSimilarity))

    def _parameters_of(self, step: Any) -> dict[str, Any]:
        return {name: getattr(self, name) for name in step._rules}

    def _landmark_classifier(self, path: LandmarkPath) -> LandmarkClassifier:
        classifier = LandmarkClassifier(self._new_similarity(), lam=self.lam)
        classifier.n_features_in_ = path.similarity.n_features_in_
        return classifier._adopt(path, path.similarity.classes_)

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
        return classes_of_scores(self.decision_function(X), self.classes_)


def classes_of_scores(scores: Floats, classes: np.ndarray) -> np.ndarray:
    """The class that each row's `decision_function` stands for."""
    return classes[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)]
