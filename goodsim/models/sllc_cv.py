"""SLLC with σ and β chosen by cross-validation."""

from collections.abc import Sequence
from functools import partial
from itertools import starmap
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.stats import rankdata
from sklearn.base import clone
from sklearn.metrics import check_scoring
from sklearn.model_selection import check_cv
from sklearn.utils.validation import check_is_fitted

from goodsim import rules
from goodsim.errors import DataError, collect_notes
from goodsim.models.search import Grid, SearchResult, first_of_equals, grid_search
from goodsim.models.sllc import SLLC
from goodsim.models.tables import TableClassifier
from goodsim.models.validation import (
    encode_classes,
    label_array,
)
from goodsim.solvers.arrays import Floats, Ints

# The most regularised come first, since of equal scores the first wins.
SIGMAS = (2.0, 1.0, 0.5, 0.25, 0.125)
BETAS = (100.0, 10.0, 1.0, 0.1, 0.01, 0.001)


class SLLCCV(TableClassifier):
    """`SLLC`, with `sigma` and `beta` chosen by cross-validation, then refitted on all rows.

    It agrees with `GridSearchCV(SLLC(), {"sigma": sigmas, "beta": betas})`, but embeds each fold
    once for each σ, and solves all of β along one path.

    Parameters
    ----------
    sigmas : sequence of float, default=(2.0, 1.0, 0.5, 0.25, 0.125)
        The Gaussian kernel's widths σ to try, as multiples of the mean distance between rows.
    betas : sequence of float, default=(100.0, 10.0, 1.0, 0.1, 0.01, 0.001)
        The penalties β on the size of A to try. Of equal scores, the earliest β wins, then the
        earliest σ. The default suits the paper's penalty: "diagonal" and "sparse" often want
        lower values.
    cv : int, splitter or iterable of splits, default=5
        The folds. A number gives that many stratified folds, unshuffled.
    scoring : str, callable or None, default=None
        One scikit-learn scorer, or its name. None is accuracy.
    n_jobs : int or None, default=None
        How many pairs of fold and σ to work on at once. −1 uses every core, and None leaves it to
        joblib, whose default is one.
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
    best_params_ : dict
        The chosen "sigma" and "beta".
    best_score_ : float
        Their mean score over the folds.
    best_estimator_ : SLLC
        The model with those values, fitted on all rows.
    cv_results_ : dict
        Every candidate's scores, with `GridSearchCV`'s keys and order, but without its times.
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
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
    >>> from goodsim import SLLCCV, load_dataset
    >>> data = load_dataset("moons", size=200)
    >>> search = SLLCCV(sigmas=[4, 0.5], betas=[1, 0.01], cv=3).fit(data.X, data.y)
    >>> search.best_params_["sigma"]
    0.5
    >>> search.best_score_ > 0.9
    True
    """

    penalty = "frobenius"  # for a model that was pickled before it had this parameter

    _rules: ClassVar[dict[str, rules.Rule]] = rules.SLLC | {
        "random_state": rules.RANDOM_STATE,
        "sigmas": rules.GRID,
        "betas": rules.GRID,
        "scoring": rules.SCORING,
    }

    def __init__(
        self,
        *,
        sigmas: Sequence[float] = SIGMAS,
        betas: Sequence[float] = BETAS,
        cv: Any = 5,
        scoring: Any = None,
        n_jobs: int | None = None,
        n_components: int | str | None = None,
        kernel: str = "gaussian",
        scaling: str = "sphere",
        penalty: str = "frobenius",
        gamma: float = 0.01,
        tau: float = 1.0,
        max_norm: float | None = None,
        solver: str = "auto",
        lam: float = 1.0,
        class_weight: Any = None,
        random_state: Any = None,
    ) -> None:
        self.sigmas = sigmas
        self.betas = betas
        self.cv = cv
        self.scoring = scoring
        self.n_jobs = n_jobs
        self.n_components = n_components
        self.kernel = kernel
        self.scaling = scaling
        self.penalty = penalty
        self.gamma = gamma
        self.tau = tau
        self.max_norm = max_norm
        self.solver = solver
        self.lam = lam
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Score each σ and β on the folds, then fit the best pair on all rows.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_samples, n_features)
            The training rows. They may hold NaN, and a DataFrame may have text or categorical
            columns.
        y : array-like of shape (n_samples,)
            Their labels, of 2 to 100 classes.
        groups : array-like of shape (n_samples,) or None, default=None
            Each row's group, for a splitter such as `GroupKFold`.

        Returns
        -------
        self : SLLCCV
            The fitted estimator.
        """
        rows = self._training_rows(X)
        labels = label_array(rows, y)
        self.classes_, codes = encode_classes(rows, labels)
        template = SLLC(
            **{name: getattr(self, name) for name in SLLC._rules if hasattr(self, name)}
        )
        table = X if isinstance(X, pd.DataFrame) else rows  # a scorer may want the columns
        scorer = check_scoring(template, self.scoring)
        folds = list(check_cv(self.cv, labels, classifier=True).split(rows, labels, groups))
        if not folds or any(len(np.unique(codes[fit])) < 2 for fit, _ in folds):
            raise DataError(
                "Cross-validation needs folds that each leave two classes to train on. "
                "Add rows of the smaller class, change cv, or use SLLC."
            )
        search = grid_search(
            folds,
            {"beta": list(self.betas), "sigma": list(self.sigmas)},
            partial(_path_scores, template, scorer, table, labels),
            one_at_a_time=["sigma"],
            map_tasks=lambda work, tasks: Parallel(self.n_jobs)(starmap(delayed(work), tasks)),
        )
        self.cv_results_ = _results(search)
        self.best_params_ = search.best("score", first_of_equals)
        self.best_score_ = float(np.nanmax(search.mean("score")))
        self.best_estimator_ = template.set_params(**self.best_params_).fit(X, labels)
        return self

    def decision_function(self, X: Any) -> Floats:
        """Score each row with the best estimator.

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
        check_is_fitted(self)
        return self.best_estimator_.decision_function(X)

    def predict(self, X: Any) -> np.ndarray:
        """Predict each row's class with the best estimator.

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
        check_is_fitted(self)
        return self.best_estimator_.predict(X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Measure the best estimator with `scoring`, the scorer that chose it.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_samples, n_features)
            The rows to classify. If `fit` had a DataFrame, columns are matched by name, and
            others are ignored.
        y : array-like of shape (n_samples,)
            Their true labels.
        sample_weight : array-like of shape (n_samples,) or None, default=None
            A weight for each row, passed to the scorer.

        Returns
        -------
        score : float
            Higher is better. It is the accuracy if `scoring` is None.
        """
        check_is_fitted(self)
        weights = {} if sample_weight is None else {"sample_weight": sample_weight}
        return check_scoring(self.best_estimator_, self.scoring)(
            self.best_estimator_, X, y, **weights
        )


def _path_scores(
    template: SLLC, scorer: Any, table: Any, labels: Any, fold: tuple[Ints, Ints], grid: Grid
) -> dict[str, list[float]]:
    """Score every β at one σ, on one embedding of the fold."""
    fit, held = fold
    fit_rows, held_rows = (table.take(part, axis=0) for part in fold)
    model = clone(template).set_params(sigma=grid["sigma"][0])
    with collect_notes():  # drop the candidates' warnings; the final fit gives its own
        path = model._fit_path(fit_rows, labels[fit], grid["beta"])
        embedded = path[0]._embed(held_rows)
    for candidate in path:
        candidate._embedded = (held_rows, embedded)
    return {"score": [scorer(candidate, held_rows, labels[held]) for candidate in path]}


def _results(search: SearchResult) -> dict[str, Any]:
    """The search, as GridSearchCV's `cv_results_`."""
    candidates = list(map(search.values_at, np.ndindex(search.mean("score").shape)))
    scores = search.measures["score"].reshape(len(candidates), -1)
    means = scores.mean(axis=1)
    if np.isnan(means).all():
        raise DataError("The scorer gave NaN for every candidate. Use fewer folds, or another one.")
    return {
        **{
            f"param_{name}": np.array([each[name] for each in candidates]) for name in candidates[0]
        },
        "params": candidates,
        **{f"split{fold}_test_score": column for fold, column in enumerate(scores.T)},
        "mean_test_score": means,
        "std_test_score": scores.std(axis=1),
        "rank_test_score": rankdata(-np.nan_to_num(means, nan=-np.inf), method="min"),
    }
