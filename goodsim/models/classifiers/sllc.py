"""SLLC, the classifier that takes a raw table through embedding, similarity and landmarks."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.utils.metaestimators import available_if

from goodsim import rules
from goodsim.errors import DataError, warn
from goodsim.models.classifiers.calibration import Calibration, class_codes
from goodsim.models.classifiers.landmarks import LandmarkClassifier
from goodsim.models.classifiers.shapley import background_rows, explanation
from goodsim.models.classifiers.sllc_warnings import warn_if_outside_training, warn_if_underfitted
from goodsim.models.classifiers.sparse_classifier import LandmarkPath, fit_sparse_classifier
from goodsim.models.columns.embedding import KernelEmbedding, numbers_stored
from goodsim.models.columns.table_input import TableClassifier
from goodsim.models.labels import Labels
from goodsim.models.similarities.bilinear import BilinearSimilarity, fit_beta_path
from goodsim.models.weights import repeated_rows, without_weightless_rows
from goodsim.option_hints import by_front_end
from goodsim.parallel import in_threads
from goodsim.progress import long_call
from goodsim.solvers.arrays import Bools, Floats, row_blocks, squared_norms
from goodsim.solvers.bilinear import GoodnessProblem
from goodsim.solvers.penalties import PENALTIES

# With fewer embedded cells, threads wait for Python's lock. With more, each takes much memory.
THREADED_CELLS = (200_000, 10_000_000)
# An embedding of more numbers is slow to apply, so `explain` tries fewer orders of the columns.
COSTLY_NUMBERS = 2_500_000


@dataclass(eq=False, repr=False, kw_only=True)
class BaseSLLC(TableClassifier):
    """The parameters and methods that `SLLC` and `SLLCCV` share. `_model` is the fitted SLLC."""

    n_components: int | str | None = None
    kernel: str = "gaussian"
    scaling: str = "sphere"
    penalty: str = "frobenius"
    gamma: float = 0.01
    tau: float = 1.0
    max_norm: float | None = None
    solver: str = "auto"
    lam: float = 1.0
    class_weight: Any = None
    random_state: Any = None

    @property
    def _model(self) -> "SLLC":
        raise NotImplementedError

    def decision_function(self, X: Any) -> Floats:
        """Score each row by its weighted similarity to the landmarks.

        Parameters
        ----------
        X : table, array-like or sparse matrix of shape (n_samples, n_features)
            The rows to classify. Columns with names are matched by name, and others are ignored.

        Returns
        -------
        scores : ndarray of shape (n_samples,) or (n_samples, n_classes)
            With two classes, one score for each row, positive for the second of `classes_`. With
            more, a column for each class, of which the largest wins.
        """
        return self._model._scores(self._model._embed(X))

    def predict(self, X: Any) -> np.ndarray:
        """Predict each row's class.

        For X, see `SLLC.decision_function`.

        Returns
        -------
        labels : ndarray of shape (n_samples,)
            One of `classes_` for each row.
        """
        rows = self._model._checked_against_training(X)
        return classes_of_scores(self._model._scores_up_to_factor(rows), self.classes_)

    @available_if(lambda model: has_probabilities(getattr(model, "best_estimator_", model)))
    def predict_proba(self, X: Any) -> Floats:
        """Estimate each class's probability, as calibrated on held-out rows.

        Only `SLLCCV`, and a model from it or from `goodsim fit`, can. With `class_weight`, they are
        the probabilities of a table whose classes have been weighed so.

        For X, see `SLLC.decision_function`.

        Returns
        -------
        probabilities : ndarray of shape (n_samples, n_classes)
            In the order of `classes_`. The largest is always that of the predicted class.
        """
        return probabilities_of_scores(self._model, self.decision_function(X))

    def explain(self, X: Any) -> pd.DataFrame:
        """Measure each column's effect on each row's score, as a Shapley value.

        A row is set against up to 32 typical training rows, whose mean score is the baseline. The
        effects are exact up to eight columns, and estimated beyond. Either way they add up to the
        row's `decision_function` less the baseline. Each row takes as long as predicting some
        thousands.

        For X, see `SLLC.decision_function`.

        Returns
        -------
        effects : DataFrame of shape (n_samples, n_features)
            With X's index and columns. With two classes, a positive effect speaks for the second
            of `classes_`, and `effects.attrs["baseline"]` is a number. With more, the score is that
            of the row's predicted class, and the baseline is a dict by class.
        """
        model = self._model
        rows = model._checked_against_training(X)
        background = model._background
        if background is None:  # a model file of version 1 has none
            background = background_rows(model.embedding_._stored_training_rows())
        is_costly = numbers_stored(model.embedding_) > COSTLY_NUMBERS
        return explanation(model, X, rows, model.embedding_.transform, background, is_costly)

    def similarity(self, X: Any, Y: Any) -> Floats:
        """Compute the learned similarity K_A of each raw row of X to each raw row of Y.

        It is learned to separate the classes, and is not a distance: it need not be symmetric, and
        a row need not be the most similar to itself.

        Parameters
        ----------
        X, Y : table, array-like or sparse matrix of shape (n_samples_X or n_samples_Y, n_features)
            The rows that are K's first argument, and those that are its second.

        Returns
        -------
        K : ndarray of shape (n_samples_X, n_samples_Y) or (n_samples_X, n_samples_Y, n_classes)
            Within [−1, 1] between training rows. With more than two classes, each has its own.
        """
        first, second = self._model._embed(X), self._model._embed(Y)
        matrices = [each.similarity_.similarity(first, second) for each in self._model.estimators_]
        return matrices[0] if len(matrices) == 1 else np.stack(matrices, axis=-1)


@dataclass(eq=False, repr=False, kw_only=True)
class SLLC(BaseSLLC):
    """Similarity learning for sparse linear classification, from a raw table to predictions.

    It embeds the rows by kernel PCA (`KernelEmbedding`), learns a similarity xᵀA x′ on them
    (`BilinearSimilarity`), and fits weights α on the similarities to a few landmark rows
    (`LandmarkClassifier`). With more than two classes, each is learned against the rest, and
    the two sides weigh the same among the reasonable points.

    A table may mix numbers, categories, sentences, dates, durations and vectors, as
    docs/columns.md describes. If its columns have names, as in pandas, Polars, Arrow or a list of
    dicts, they are matched by name. NaN is filled in from the training rows, and a
    column that is missing in 5 % of them or more also gets a was-missing indicator.

    The defaults need no search. `SLLCCV` tunes them to your table, and gives probabilities too.
    The embedding keeps the training rows: for a small model, see `ExemplarClassifier`.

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
    attribute_scaling : {"range", "robust"}, default="range"
        "range" takes each of the d attributes to [−1/d, 1/d], as the paper does. "robust" scales
        by the median and the quartiles, draws outliers in, and leaves columns of 0 and 1 alone.
    penalty : {"frobenius", "symmetric", "diagonal", "identity", "sparse"}, default="frobenius"
        What β is the price of, which gives A its shape.

        - "frobenius": ‖A‖²_F, as in the paper. A has rank one, and there is one landmark.
        - "symmetric": the same, among symmetric matrices. A has rank two.
        - "diagonal": the same, among diagonal matrices. A weighs each column of the rows.
        - "identity": ‖A − cI‖²_F, with c = γ/‖μ‖². As β rises, K_A becomes the dot product.
        - "sparse": the sum of the lengths of A's rows. As β rises, whole rows become zero.
    beta : float or "auto", default="auto"
        The penalty β on the size of A. Lower values fit the training rows more closely. "auto"
        sets it from the embedded rows' number and spread, with no search.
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
    beta_ : float
        The β that was used, which all classes share.
    embedding_ : KernelEmbedding
        The fitted embedding, which all classes share.
    estimators_ : list of LandmarkClassifier
        One for two classes, else one for each. A is `estimators_[0].similarity_.A_`.
    n_landmarks_ : int
        How many distinct training rows are landmarks.
    n_features_in_ : int
        The number of columns of X in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if they had names.

    References
    ----------
    A. Bellet, A. Habrard and M. Sebban, "Similarity Learning for Provably Accurate Sparse Linear
    Classification", ICML 2012 (arXiv:1206.6476).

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

    sigma: float = 1.0
    attribute_scaling: str = "range"
    beta: Any = "auto"

    # Only tuning sets a calibration, from held-out rows.
    _calibration: Calibration | None = field(default=None, init=False)
    _background: Floats | None = field(init=False)  # the rows against which `explain` measures

    _rules: ClassVar[rules.Rules] = rules.SLLC | rules.SEEDED | {"beta": rules.BETA_OR_AUTO}

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn the embedding, the similarity's matrix A and the landmarks' weights α.

        Parameters
        ----------
        X : table, array-like or sparse matrix of shape (n_samples, n_features)
            The training rows. They may hold NaN, and columns of text or categories.
        y : array-like of shape (n_samples,)
            Their labels, of 2 to 100 classes.
        sample_weight : array-like of shape (n_samples,) or None, default=None
            How many rows each row stands for: 2 is as if it were there twice, and 0 as if it were
            not. It multiplies `class_weight`. If the positive weights' mean is below 1, they are
            scaled up to that. The embedding rounds them down to whole copies, at least one, and
            takes fewer copies where there would be over 3,000 rows.
        """
        return self._fit(X, y, sample_weight, is_beta_tuned=False)

    def _fit(self, X: Any, y: Any, sample_weight: Any = None, *, is_beta_tuned: bool) -> Self:
        with long_call("Fitting SLLC"):
            raw, labels = self._start_fit(X, y, sample_weight)
            rows = self._fit_embedding(raw, labels)
            background = background_rows(repeated_rows(raw, labels.sample_weight))
            self._background = self.embedding_._attributes.filled(background)
            del raw  # a copy of the table, which need not outlast the solve
            (fitted,) = self._fit_path(rows, labels, [self.beta])
            self._set_classifiers(fitted.estimators_)
            if sample_weight is not None and np.asarray(sample_weight).size > len(rows):
                self._count_among_all_rows(np.asarray(sample_weight, dtype=float) > 0)
            if self.n_landmarks_:  # else λ is the cause, which has its own warning
                predicted = class_codes(self._scores(rows))
                warn_if_underfitted(rows, labels, predicted, self.beta_, is_beta_tuned)
        return self

    def _start_fit(self, X: Any, y: Any, sample_weight: Any = None) -> tuple[Floats, Labels]:
        """Forget any earlier fit, and give the rows that have weight as numbers, with labels."""
        rows, labels = self._rows_and_labels(*without_weightless_rows(X, y, sample_weight))
        self.embedding_ = self._new_embedding(self._vector_columns)
        self._calibration = self._background = None
        return rows, labels

    def _fit_embedding(self, raw: Floats, labels: Labels) -> Floats:
        """Fit the embedding on what `_start_fit` gave, and embed those rows."""
        repeated = repeated_rows(raw, labels.sample_weight)
        if len(repeated) == len(raw):
            return self.embedding_.fit_transform(raw)
        return self.embedding_.fit(repeated).transform(raw)

    def _count_among_all_rows(self, has_weight: Bools) -> None:
        """Turn positions among the rows that have weight into positions in the user's table."""
        kept = np.flatnonzero(has_weight)
        for classifier in self.estimators_:
            alphas, learned = np.zeros((1, len(has_weight))), classifier.similarity_
            alphas[0, kept] = classifier.alpha_
            learned.reasonable_indices_ = kept[learned.reasonable_indices_]
            classifier._set_solution(replace(classifier._path, alphas=alphas), classifier.classes_)

    def _fit_path(self, rows: Floats, labels: Labels, betas: Sequence[Any]) -> list[Self]:
        """Fit a copy for each β, all on these embedded rows."""
        betas = [_auto_beta(self, rows, labels) if beta == "auto" else beta for beta in betas]
        self.beta_ = float(betas[0])
        weights = labels.weights / labels.counts.mean()  # program (2) takes the mean loss

        def learn(problem: Labels) -> list[BilinearSimilarity]:
            targets = problem.signs > 0 if labels.has_many_classes else self.classes_[labels.codes]
            voting = labels.sample_weight, labels.has_many_classes
            return fit_beta_path(self._new_similarity(), rows, targets, weights, betas, *voting)

        is_worth_threads = THREADED_CELLS[0] < rows.size < THREADED_CELLS[1]
        by_class = list((in_threads if is_worth_threads else map)(learn, labels.one_vs_rest))
        path = [copy.copy(self) for _ in betas]
        for model, similarities in zip(path, zip(*by_class, strict=True), strict=True):
            model.beta = model.beta_ = similarities[0].beta
            fitted = fit_sparse_classifier(similarities, rows, labels, [self.lam])
            for note in fitted.notes_if_empty():
                warn(note)
            model._set_classifiers(list(map(model._landmark_classifier, fitted.paths)))
        return path

    def _new_embedding(self, vector_columns: Sequence[int]) -> KernelEmbedding:
        parameters = self._parameters_of(KernelEmbedding, vector_columns=vector_columns)
        return KernelEmbedding(**parameters).set_output(transform="default")

    def _new_similarity(self) -> BilinearSimilarity:
        return BilinearSimilarity(**self._parameters_of(BilinearSimilarity, beta=self.beta_))

    def _parameters_of(self, step: Any, **others: Any) -> dict[str, Any]:
        return {name: getattr(self, name) for name in step._rules} | others

    def _landmark_classifier(self, path: LandmarkPath) -> LandmarkClassifier:
        classifier = LandmarkClassifier(self._new_similarity(), lam=self.lam)
        classifier.n_features_in_ = path.similarity.n_features_in_
        return classifier._set_solution(path, path.similarity.classes_)

    def _set_classifiers(self, classifiers: list[LandmarkClassifier]) -> None:
        self.estimators_ = classifiers
        self.n_landmarks_ = len({row for each in classifiers for row in each.landmark_indices_})

    def _embed(self, X: Any) -> Floats:
        rows = self._checked_against_training(X)
        return self.embedding_.transform(rows)

    def _checked_against_training(self, X: Any) -> Floats:
        rows = self._new_rows(X)
        warn_if_outside_training(rows, self.embedding_._attributes, self._encoded_names)
        return rows

    def _scores(self, embedded: Floats) -> Floats:
        scores = [classifier.decision_function(embedded) for classifier in self.estimators_]
        offset = self._calibration.offset if self._calibration else 0.0
        return scores[0] + offset if len(scores) == 1 else np.column_stack(scores)

    def _scores_up_to_factor(self, rows: Floats) -> Floats:
        """The scores of encoded rows, each row's times a positive number, which predict alike."""
        width = self.embedding_._n_features_out
        has_offset = self._calibration and self._calibration.offset
        is_linear = not has_offset and all(each.alpha_.any() for each in self.estimators_)
        is_kernel_on_sphere = (self.kernel, self.scaling) == ("gaussian", "sphere")
        if len(rows) < width or not (is_linear and is_kernel_on_sphere):
            return self._scores(self.embedding_.transform(rows))
        weights = np.vstack([each._path.scores(np.eye(width)) for each in self.estimators_]).T
        scores = self.embedding_._unnormalised_products(rows, weights)
        return scores if len(self.estimators_) > 1 else scores[:, 0]

    @property
    def _model(self) -> Self:
        return self


def _auto_beta(model: SLLC, rows: Floats, labels: Labels) -> float:
    """The β that gives an SLLC's penalty its usual ρ on these embedded rows.

    Many classes share one β, the geometric mean of their own.
    """
    penalty, counts, logs = PENALTIES[model.penalty], labels.counts, []
    seed = int(model.random_state) if isinstance(model.random_state, Integral) else 0
    centre, n_rows = counts @ rows / counts.sum(), counts.sum()
    for each in labels.one_vs_rest:
        reasonable = each.reasonable_points(model.tau, seed)
        mu = GoodnessProblem(rows, each.signs, counts, reasonable, 1.0, 1.0, counts=counts).mu
        if not mu.any():  # then β changes nothing
            continue
        squares = sum(
            counts[block] @ squared_norms(penalty.change_variables(rows[block] - centre, mu))
            for block in row_blocks(*rows.shape)
        )
        # A factor common to all class weights multiplies the loss, so it multiplies ρ too.
        rho = penalty.usual_rho(squares / n_rows, n_rows) * labels.weights.sum() / n_rows
        if rho > 0:
            logs.append(np.log(rho) + penalty.power * np.log(np.linalg.norm(mu) / model.gamma))
    return float(np.clip(np.exp(np.mean(logs)), 1e-50, 1e50)) if logs else 1.0


def has_probabilities(model: Any) -> bool:
    """Whether the model gives any. An SLLC must be calibrated, which fitting it again undoes."""
    return not isinstance(model, SLLC) or model._calibration is not None


def probabilities_of_scores(model: Any, scores: Floats) -> Floats:
    """Each class's probability, from what the model's `decision_function` gave."""
    if not has_probabilities(model):
        way_out = by_front_end(
            python="Fit it again with SLLCCV", command_line="Fit it again with `goodsim fit`"
        )
        raise DataError(
            "This model has no probabilities, since it was not calibrated on held-out rows. "
            f"{way_out}."
        )
    # The scores of a model with no calibration are logits as they stand.
    return getattr(model, "_calibration", Calibration(1.0, 1.0)).probabilities(scores)


def classes_of_scores(scores: Floats, classes: np.ndarray) -> np.ndarray:
    """The class that each row's `decision_function` stands for."""
    return classes[class_codes(scores)]
