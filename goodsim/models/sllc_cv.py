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
    sigmas, betas : sequence of float
        The values to try. Of equal scores, the earliest β wins, then the earliest σ.
    cv : int, splitter or iterable of splits, default=5
        A number gives stratified folds, unshuffled.
    scoring : str, callable or None, default=None
        One scikit-learn scorer. None is accuracy.
    n_jobs : int or None, default=None
        How many pairs of fold and σ to work on at once.
    n_components, kernel, scaling, gamma, tau, max_norm, solver, lam, class_weight, random_state
        As in `SLLC`.

    Attributes
    ----------
    best_params_ : dict
    best_score_ : float
    best_estimator_ : SLLC
    cv_results_ : dict
        `GridSearchCV`'s keys and order, without its times.
    classes_ : ndarray of shape (n_classes,)
    """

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
        n_components: int | None = None,
        kernel: str = "gaussian",
        scaling: str = "sphere",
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
        self.gamma = gamma
        self.tau = tau
        self.max_norm = max_norm
        self.solver = solver
        self.lam = lam
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Search, then refit. `groups` goes to the splitter."""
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
        """Each row's score, positive for the second class."""
        check_is_fitted(self)
        return self.best_estimator_.decision_function(X)

    def predict(self, X: Any) -> np.ndarray:
        """Each row's class."""
        check_is_fitted(self)
        return self.best_estimator_.predict(X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """By `scoring`, as the search was."""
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
    with collect_notes():  # a candidate's caveats show in its score; the refit warns of its own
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
