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
from goodsim.models.sparse_classifier import LandmarkPath, SparseClassifier, fit_sparse_classifier
from goodsim.models.tables import TableClassifier
from goodsim.models.validation import encode_classes
from goodsim.solvers.arrays import Floats
from goodsim.text import number


class SLLC(TableClassifier):
    """Similarity learning for sparse linear classification, from a raw table to predictions.

    It embeds the rows by kernel PCA (`KernelEmbedding`), learns a similarity xᵀA x′ on them
    (`BilinearSimilarity`), and fits weights α on the similarities to a few landmark rows
    (`LandmarkClassifier`). With more than two classes, each is learned against the rest.

    A DataFrame may mix numbers and categories, and its columns are matched by name. NaN is filled
    in from the training rows.

    The defaults were chosen on the paper's datasets. On yours, tune `sigma` and `beta`, which
    `SLLCCV` does.

    Parameters
    ----------
    sigma : float, default=1.0
        The Gaussian kernel's width σ, as a multiple of the mean distance between training rows.
    n_components : int, "all" or None, default=None
        How many kernel components to keep. None is three for each attribute, from 8 to 256.
        "all" solves the kernelised problem itself, up to 3,000 rows. Components with no variance
        are dropped.
    kernel : {"gaussian", "none"}, default="gaussian"
        "none" skips kernel PCA, so that σ and `n_components` have no effect.
    scaling : {"sphere", "box"}, default="sphere"
        How rows are brought into the unit ball. "sphere" appends a constant column and gives each
        row length 1. "box" takes each of the d components to [−1/d, 1/d].
    penalty : {"frobenius", "symmetric", "diagonal", "identity", "sparse"}, default="frobenius"
        What β is the price of, which gives A its shape.

        - "frobenius": ‖A‖²_F, as in the paper. A has rank one, and there is one landmark.
        - "symmetric": the same, among symmetric matrices. A has rank two.
        - "diagonal": the same, among diagonal matrices. A weighs each column of the rows.
        - "identity": ‖A − cI‖²_F, with c = γ/‖μ‖². As β rises, K_A becomes the dot product.
        - "sparse": the sum of the lengths of A's rows. As β rises, whole rows become zero.
    beta : float, default=1.0
        The penalty β on the size of A. Lower values fit the training rows more closely.
    gamma : float, default=0.01
        The margin γ that each row should reach.
    tau : float, default=1.0
        The share of training rows that are reasonable points, with which each row is compared
        while A is learned. At least one row of each class is.
    max_norm : float or None, default=None
        A limit on ‖A‖_F, or None for no limit. The paper's theory assumes 1. The penalties
        "identity" and "sparse" cannot have one.
    solver : {"auto", "cvxpy"}, default="auto"
        "auto" uses the optimum's reduced form. "cvxpy" solves for every entry of A, far more
        slowly, and inaccurately when βγ² is tiny.
    lam : float, default=1.0
        The penalty λ on ‖α‖₁. Higher values leave fewer landmarks, and in the end none.
    class_weight : dict, "balanced" or None, default=None
        Multiplies each class's loss, in learning both A and α. A dict gives a weight by label,
        "balanced" makes each class count the same, and None makes each row count the same.
    random_state : int, RandomState or None, default=None
        Draws the reasonable points and, above 3,000 rows, the sample for kernel PCA.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    embedding_ : KernelEmbedding
        The fitted embedding, which all classes share.
    estimators_ : list of LandmarkClassifier
        One for two classes, else one for each. A is `estimators_[0].similarity_.A_`.
    n_landmarks_ : int
        How many distinct training rows are landmarks.
    n_features_in_ : int
        The number of columns of X in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if X was a DataFrame.

    References
    ----------
    A. Bellet, A. Habrard and M. Sebban, "Apprentissage de bonnes similarités pour la
    classification linéaire parcimonieuse".

    Examples
    --------
    >>> from sklearn.model_selection import train_test_split
    >>> from goodsim import SLLC, load_dataset
    >>> data = load_dataset("breast")  # it has missing values
    >>> X, X_test, y, y_test = train_test_split(data.X, data.y, random_state=0)
    >>> model = SLLC().fit(X, y)
    >>> model.score(X_test, y_test) > 0.9
    True
    >>> model.n_landmarks_
    1
    """

    # Set by SLLCCV: a fold's held-out rows and their embedding, so that they are embedded once.
    _embedded: tuple[Any, Floats] | None = None

    penalty = "frobenius"  # for a model that was pickled before it had this parameter

    _rules: ClassVar[dict[str, rules.Rule]] = rules.SLLC | {"random_state": rules.RANDOM_STATE}

    def __init__(
        self,
        *,
        sigma: float = 1.0,
        n_components: int | str | None = None,
        kernel: str = "gaussian",
        scaling: str = "sphere",
        penalty: str = "frobenius",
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
        self.penalty = penalty
        self.beta = beta
        self.gamma = gamma
        self.tau = tau
        self.max_norm = max_norm
        self.solver = solver
        self.lam = lam
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Learn the embedding, the similarity's matrix A and the landmarks' weights α.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_samples, n_features)
            The training rows. They may hold NaN, and a DataFrame may have text or categorical
            columns.
        y : array-like of shape (n_samples,)
            Their labels, of 2 to 100 classes.

        Returns
        -------
        self : SLLC
            The fitted estimator.
        """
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
            _warn_if_one_class(fitted, rows, model.beta)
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
        """Score each row by its weighted similarity to the landmarks.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_samples, n_features)
            The rows to classify. If `fit` had a DataFrame, columns are matched by name, and
            others are ignored.

        Returns
        -------
        scores : ndarray of shape (n_samples,) or (n_samples, n_classes)
            With two classes, one score for each row, positive for the second of `classes_`. With
            more, a column for each class, of which the largest wins.
        """
        embedded = self._embed(X)
        scores = [classifier.decision_function(embedded) for classifier in self.estimators_]
        return scores[0] if len(scores) == 1 else np.column_stack(scores)

    def predict(self, X: Any) -> np.ndarray:
        """Predict each row's class.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_samples, n_features)
            The rows to classify. If `fit` had a DataFrame, columns are matched by name, and
            others are ignored.

        Returns
        -------
        labels : ndarray of shape (n_samples,)
            One of `classes_` for each row.
        """
        return classes_of_scores(self.decision_function(X), self.classes_)


def _warn_if_one_class(fitted: SparseClassifier, rows: Floats, beta: float) -> None:
    (predicted,) = fitted.predict(rows)
    if fitted.sizes[0] and not np.ptp(predicted):
        warn(
            f"Every training row gets the class {fitted.labels.names[predicted[0]]!r}. At "
            f"β = {number(beta)} the penalty may be too strong: lower beta, or use SLLCCV."
        )


def classes_of_scores(scores: Floats, classes: np.ndarray) -> np.ndarray:
    """The class that each row's `decision_function` stands for."""
    return classes[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)]
