"""SLLC with its parameters chosen by cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from scipy.stats import rankdata
from sklearn.metrics import check_scoring
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import check_is_fitted

from goodsim import rules
from goodsim.errors import DataError, collect_notes
from goodsim.models.classifiers.sllc import SLLC, BaseSLLC
from goodsim.models.folds import folds_from_cv, folds_within, groups_of, with_copies_grouped
from goodsim.models.tuning.hill_climbing import BETAS
from goodsim.models.tuning.search import tune_sllc
from goodsim.models.tuning.trials import Trial
from goodsim.models.weights import without_weightless_rows
from goodsim.progress import long_call
from goodsim.tables import named_table, table_with_text

SEARCH_SHARE = 0.8  # of a fit's time, roughly; the rest is the refit
# The most regularised come first, since of equal scores the first wins.
SIGMAS = (2.0, 1.0, 0.5, 0.25, 0.125)


@dataclass(eq=False, repr=False, kw_only=True)
class SLLCCV(BaseSLLC):
    """`SLLC`, tuned by cross-validation and refitted on all rows. It gives probabilities too.

    With no grid, it climbs over the attributes' scaling, σ and β, on a sample of 1,500 rows if
    there are more, and keeps as many components as it can afford. docs/library.md has the details.

    If one of two classes has under 15 % of the rows, and there is no grid or `class_weight`, it
    learns with balanced classes, chooses by AUC, and shifts the scores back to the true shares.

    Given `sigmas` or `betas`, it tries every pair, and agrees with
    `GridSearchCV(SLLC(), {"sigma": sigmas, "beta": betas})` in a fraction of the time.

    Source: Bellet, Habrard and Sebban, ICML 2012 (arXiv:1206.6476).

    Parameters
    ----------
    sigmas : sequence of float or None, default=None
        A grid of the Gaussian kernel's widths σ, as multiples of the mean distance between rows.
        If only `betas` is given, it is 2, 1, 0.5, 0.25 and 0.125.
    betas : sequence of float or None, default=None
        A grid of penalties β on the size of A. If only `sigmas` is given, it is 100, 10, … 0.001.
        Of equal scores, the earliest β wins, then the earliest σ.
    cv : int, splitter or iterable of splits, default=5
        The folds. A number gives that many stratified folds. Unless there is a grid, they are
        shuffled, and keep any `groups` whole.
    scoring : str, callable or None, default=None
        One scikit-learn scorer, or its name. None is accuracy, which a search with no grid weighs
        by `class_weight`.
    n_jobs : int or None, default=None
        How many folds to work on at once. −1 uses every core, and None up to four threads,
        or with a grid what joblib's default is.
    n_components : int, "all" or None, default=None
        See `SLLC`. None leaves it to the search; with a grid, it is three for each attribute.
    attribute_scaling : {"range", "robust"} or None, default=None
        See `SLLC`. None leaves it to the search; with a grid, it is "range".
    random_state : int, RandomState or None, default=None
        Draws the reasonable points, the folds and any sample of rows. For the last two, None acts
        as 0.
    kernel, scaling, penalty, gamma, tau, max_norm, solver, lam, class_weight
        See `SLLC`.

    Attributes
    ----------
    best_params_ : dict
        What was chosen, as `SLLC`'s parameters. With a grid, that is "sigma" and "beta".
    best_score_ : float
        Their mean score over the folds.
    best_estimator_ : SLLC
        The model with those values, fitted on all rows.
    cv_results_ : dict
        The scores of every candidate that was tried, with `GridSearchCV`'s keys but its times.
        Without a grid, the best come first.
    classes_, n_features_in_, feature_names_in_
        See `SLLC`.

    Examples
    --------
    >>> from goodsim import SLLCCV, load_dataset
    >>> data = load_dataset("moons", size=200)
    >>> model = SLLCCV().fit(data.X, data.y)
    >>> model.best_score_ > 0.9
    True
    >>> model.predict_proba(data.X).shape
    (200, 2)
    >>> SLLCCV(sigmas=[4, 0.5], betas=[1, 0.01], cv=3).fit(data.X, data.y).best_params_["sigma"]
    0.5
    """

    sigmas: Sequence[float] | None = None
    betas: Sequence[float] | None = None
    cv: Any = 5
    scoring: Any = None
    n_jobs: int | None = None
    attribute_scaling: str | None = None

    _rules: ClassVar[rules.Rules] = rules.SLLC | {
        "random_state": rules.RANDOM_STATE,
        "attribute_scaling": rules.SLLC["attribute_scaling"].or_none(),
        "sigmas": rules.GRID.or_none(),
        "betas": rules.GRID.or_none(),
        "scoring": rules.SCORING,
    }

    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:
        """Score candidates on the folds, then fit the best on all rows.

        Parameters
        ----------
        X, y
            See `SLLC.fit`.
        groups : array-like of shape (n_samples,) or None, default=None
            Each row's group, for a splitter such as `GroupKFold`. Under metadata routing it is
            requested whenever the splitter asks for it.
        sample_weight : array-like of shape (n_samples,) or None, default=None
            See `SLLC.fit`. The weights count in the scores and the calibration too, so a scorer
            must take them.
        """
        with collect_notes():  # the final fit reads the table again, and warns then
            rows, labels = self._rows_and_labels(X, y, sample_weight)
        if groups is not None or isinstance(self.cv, Integral):  # a user's own folds ignore copies
            groups = groups_of(named_table(X), labels, groups)
            labels = with_copies_grouped(labels, rows, groups)
        every_label = self.classes_[labels.codes]
        shared = {name: getattr(self, name) for name in SLLC._rules if hasattr(self, name)}
        given = {name: value for name, value in shared.items() if value is not None}
        template, grid = SLLC(**given), None
        check_scoring(template, self.scoring)
        if self.sigmas is not None or self.betas is not None:
            grid = {
                "sigma": SIGMAS if self.sigmas is None else self.sigmas,
                "beta": BETAS if self.betas is None else self.betas,
            }
        folds = folds_from_cv(
            self.cv, rows, labels, groups, shuffle=not grid, random_state=self.random_state
        )
        kept_rows, kept_y, weights = without_weightless_rows(X, every_label, sample_weight)
        if not labels.counts.all():  # only now, since the splits in `cv` count every row
            folds = folds_within(labels, folds, np.flatnonzero(labels.counts))
            with collect_notes():
                rows, labels = self._rows_and_labels(kept_rows, kept_y, weights)
        # A grid encodes each fold anew, as GridSearchCV would; and a scorer may want the columns.
        has_transformers = self._encoder and self._encoder.transformers
        needs_table = grid or callable(self.scoring) or has_transformers
        table = named_table(kept_rows) if needs_table else None
        if has_transformers and table is None:
            table = table_with_text(kept_rows)
        with long_call("Tuning SLLC") as report:
            tuning = tune_sllc(
                template,
                rows if table is None else table,
                labels,
                fixed=given,
                grid=grid,
                folds=folds,
                scoring=self.scoring,
                n_jobs=self.n_jobs,
                report=lambda share: report(SEARCH_SHARE * share),
            )
            self.cv_results_, self.best_params_ = _results(tuning.trials), dict(tuning.parameters)
            scores = [trial.mean_score for trial in tuning.trials]
            self.best_score_ = max(scores) if grid else scores[0]
            self.best_estimator_ = tuning.refit(X, every_label, weights=sample_weight)
        return self

    @property
    def _model(self) -> SLLC:
        check_is_fitted(self)
        return self.best_estimator_

    def get_metadata_routing(self) -> Any:
        """Say which metadata `fit` takes: `groups`, if the splitter asks for them.

        Returns
        -------
        routing : MetadataRequest
        """
        request = super().get_metadata_routing()
        splitter = get_routing_for_object(self.cv if hasattr(self.cv, "split") else None)
        if request.fit.requests.get("groups") is None:  # else the user has said
            is_wanted = bool(splitter.consumes("split", ["groups"]))
            request.fit.add_request(param="groups", alias=is_wanted)
        return request

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Measure the best estimator with `scoring`, the scorer that chose it.

        Parameters
        ----------
        X
            See `SLLC.decision_function`.
        y : array-like of shape (n_samples,)
            Their true labels.
        sample_weight : array-like of shape (n_samples,) or None, default=None
            A weight for each row, passed to the scorer.

        Returns
        -------
        score : float
            Higher is better. It is the accuracy if `scoring` is None.
        """
        weights = {} if sample_weight is None else {"sample_weight": sample_weight}
        return check_scoring(self._model, self.scoring)(self._model, X, y, **weights)


def _results(trials: Sequence[Trial]) -> dict[str, Any]:
    """The trials, as GridSearchCV's `cv_results_`."""
    candidates = [trial.parameters for trial in trials]
    scores = np.array([trial.fold_scores for trial in trials])
    means = scores.mean(axis=1)
    if np.isnan(means).all():
        raise DataError("The scorer gave NaN for every candidate. Use fewer folds, or another one.")
    by_name = {name: np.array([each[name] for each in candidates]) for name in candidates[0]}
    return {
        **{f"param_{name}": values for name, values in by_name.items()},
        "params": candidates,
        **{f"split{fold}_test_score": column for fold, column in enumerate(scores.T)},
        "mean_test_score": means,
        "std_test_score": scores.std(axis=1),
        "rank_test_score": rankdata(-np.nan_to_num(means, nan=-np.inf), method="min"),
    }
