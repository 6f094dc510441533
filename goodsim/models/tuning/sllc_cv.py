"""SLLC with its parameters chosen by cross-validation."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.base import clone
from sklearn.metrics import check_scoring
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold, check_cv
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from goodsim import rules
from goodsim.errors import DataError, collect_notes
from goodsim.models.classifiers.sllc import (
    SLLC,
    checked_labels,
    has_probabilities,
    probabilities_of_scores,
    set_calibration,
)
from goodsim.models.classifiers.sllc_warnings import tuned_beta
from goodsim.models.columns.table_input import TableClassifier
from goodsim.models.tuning.grid_search import Report
from goodsim.models.tuning.hill_climbing import BETAS, SEARCH_ROWS, climb
from goodsim.models.tuning.refitting import refitted_held_out, refitted_trials
from goodsim.models.tuning.trials import HeldOut, Task, Trial
from goodsim.models.validation import encode_classes, label_array
from goodsim.progress import long_call
from goodsim.solvers.arrays import Floats, Ints
from goodsim.tables import named_table

SEARCH_SHARE = 0.8  # of a fit's time, roughly; the rest is the refit
# The most regularised come first, since of equal scores the first wins.
SIGMAS = (2.0, 1.0, 0.5, 0.25, 0.125)


def _can_give_probabilities(search: "SLLCCV") -> bool:
    """A search that was pickled before they were calibrated cannot, and ensembles look for this."""
    return not hasattr(search, "best_estimator_") or has_probabilities(search.best_estimator_)


class SLLCCV(TableClassifier):
    """`SLLC`, tuned by cross-validation and refitted on all rows. It gives probabilities too.

    With no grid, it climbs over the attributes' scaling, σ and β, on a sample of 1,500 rows if
    there are more, and keeps as many components as it can afford. docs/library.md has the details.

    Given `sigmas` or `betas`, it tries every pair, and agrees with
    `GridSearchCV(SLLC(), {"sigma": sigmas, "beta": betas})` in a fraction of the time.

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
        How many folds to work on at once. −1 uses every core, and None leaves it to joblib, whose
        default is one.
    n_components : int, "all" or None, default=None
        How many kernel components to keep. "all" solves the kernelised problem itself, up to 3,000
        rows. None leaves it to the search; with a grid, it is three for each attribute.
    kernel : {"gaussian", "none"}, default="gaussian"
        "none" skips kernel PCA, so that σ and `n_components` have no effect.
    scaling : {"sphere", "box"}, default="sphere"
        How rows are brought into the unit ball. "sphere" appends a constant column and gives each
        row length 1. "box" takes each of the d components to [−1/d, 1/d].
    attribute_scaling : {"range", "robust"} or None, default=None
        "range" takes each of the d attributes to [−1/d, 1/d]. "robust" scales by the median and
        the quartiles. None leaves it to the search; with a grid, it is "range".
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
        Draws the reasonable points, the folds and any sample of rows. For the last two, None acts
        as 0.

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
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    n_features_in_ : int
        The number of columns of X in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if they had names.

    References
    ----------
    A. Bellet, A. Habrard and M. Sebban, "Apprentissage de bonnes similarités pour la
    classification linéaire parcimonieuse".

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

    # For a model that was pickled before it had these parameters.
    penalty = "frobenius"
    attribute_scaling: str | None = None

    _rules: ClassVar[dict[str, rules.Rule]] = rules.SLLC | {
        "random_state": rules.RANDOM_STATE,
        "attribute_scaling": rules.SLLC["attribute_scaling"].or_none(),
        "sigmas": rules.GRID.or_none(),
        "betas": rules.GRID.or_none(),
        "scoring": rules.SCORING,
    }

    def __init__(
        self,
        *,
        sigmas: Sequence[float] | None = None,
        betas: Sequence[float] | None = None,
        cv: Any = 5,
        scoring: Any = None,
        n_jobs: int | None = None,
        n_components: int | str | None = None,
        kernel: str = "gaussian",
        scaling: str = "sphere",
        attribute_scaling: str | None = None,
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
        self.attribute_scaling = attribute_scaling
        self.penalty = penalty
        self.gamma = gamma
        self.tau = tau
        self.max_norm = max_norm
        self.solver = solver
        self.lam = lam
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Score candidates on the folds, then fit the best on all rows.

        Parameters
        ----------
        X : table, array-like or sparse matrix of shape (n_samples, n_features)
            The training rows. They may hold NaN, and columns of text or categories.
        y : array-like of shape (n_samples,)
            Their labels, of 2 to 100 classes.
        groups : array-like of shape (n_samples,) or None, default=None
            Each row's group, for a splitter such as `GroupKFold`. Under metadata routing it is
            requested whenever the splitter asks for it.

        Returns
        -------
        self : SLLCCV
            The fitted estimator.
        """
        has_grid = self.sigmas is not None or self.betas is not None
        with long_call("Tuning SLLC") as report:
            task = self._task(X, y, groups, shuffles=not has_grid)
            search = self._try_grid if has_grid else self._climb
            best, trials, held_out = search(task, lambda share: report(SEARCH_SHARE * share))
            self.cv_results_ = _results(trials)
            self.best_params_, self.best_score_ = dict(best.parameters), best.mean_score
            model, labels = clone(task.template).set_params(**best.parameters), task.y(slice(None))
            del task, trials  # they hold a copy of the table
            with tuned_beta():
                self.best_estimator_ = model.fit(X, labels)
        set_calibration(self.best_estimator_, held_out.calibration)
        return self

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

    def _task(self, X: Any, y: Any, groups: Any, *, shuffles: bool) -> Task:
        with collect_notes():  # the final fit reads the table again, and warns then
            rows = self._training_rows(X)
        labels = label_array(rows, y)
        self.classes_, codes = encode_classes(rows, labels)
        shared = {name: getattr(self, name) for name in SLLC._rules if hasattr(self, name)}
        template = SLLC(**shared).set_params(attribute_scaling=self.attribute_scaling or "range")
        check_scoring(template, self.scoring)
        cv = self.cv
        if shuffles and isinstance(cv, Integral):
            cv = _shuffled_folds(int(cv), codes, groups, self.random_state or 0)
        folds = list(check_cv(cv, labels, classifier=True).split(rows, labels, groups))
        # A grid encodes each fold anew, as GridSearchCV would; and a scorer may want the columns.
        table = named_table(X) if not shuffles or callable(self.scoring) else None
        return Task(
            template,
            rows if table is None else table,
            self.classes_,
            checked_labels(self.classes_, codes, self.class_weight),
            [(np.arange(len(rows))[fit], np.arange(len(rows))[held]) for fit, held in folds],
            len(rows),
            self.scoring,
            self.n_jobs,
        )

    def _try_grid(self, task: Task, report: Report) -> tuple[Trial, list[Trial], HeldOut]:
        sigmas = SIGMAS if self.sigmas is None else self.sigmas
        betas = BETAS if self.betas is None else self.betas
        task = replace(task, scoring=self.scoring or "accuracy")  # as in GridSearchCV, unweighted
        trials = refitted_trials(task, [{"sigma": sigma} for sigma in sigmas], list(betas), report)
        best = max(trials, key=lambda trial: trial.mean_score)
        return best, trials, best.held_out

    def _climb(self, task: Task, report: Report) -> tuple[Trial, list[Trial], HeldOut]:
        left_open = [
            name for name in ("attribute_scaling", "n_components") if getattr(self, name) is None
        ]
        sample = task.sample(SEARCH_ROWS)
        trials = climb(sample, ["sigma", "beta", *left_open], report=report)
        best = trials[0]
        # Models of a small sample are less sure than the final one has a right to be.
        if task.n_final_rows > 2 * SEARCH_ROWS:
            return best, trials, refitted_held_out(task, best.parameters)
        # The search's scores are rough, and at a narrow σ of another size than a real fit's.
        exact = refitted_held_out(replace(task, folds=task.folds[:1]), best.parameters).scores
        rough = best.held_out.scores[: len(sample.folds[0][1])]
        return best, trials, best.held_out.stretched(rough, exact)

    def decision_function(self, X: Any) -> Floats:
        """Score each row with the best estimator.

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
        check_is_fitted(self)
        return self.best_estimator_.decision_function(X)

    def predict(self, X: Any) -> np.ndarray:
        """Predict each row's class with the best estimator.

        Parameters
        ----------
        X : table, array-like or sparse matrix of shape (n_samples, n_features)
            The rows to classify. Columns with names are matched by name, and others are ignored.

        Returns
        -------
        labels : ndarray of shape (n_samples,)
            One of `classes_` for each row.
        """
        check_is_fitted(self)
        return self.best_estimator_.predict(X)

    @available_if(_can_give_probabilities)
    def predict_proba(self, X: Any) -> Floats:
        """Estimate each class's probability, as calibrated on the held-out folds.

        With `class_weight`, they are those of a table whose classes have been weighed so.

        Parameters
        ----------
        X : table, array-like or sparse matrix of shape (n_samples, n_features)
            The rows to classify. Columns with names are matched by name, and others are ignored.

        Returns
        -------
        probabilities : ndarray of shape (n_samples, n_classes)
            In the order of `classes_`. The largest is always that of the predicted class.
        """
        scores = self.decision_function(X)
        return probabilities_of_scores(self.best_estimator_, scores)

    def explain(self, X: Any) -> pd.DataFrame:
        """Measure each column's effect on each row's score, as a Shapley value.

        A row is set against up to 32 typical training rows, whose mean score is the baseline. The
        effects are exact up to eight columns, and estimated beyond. Either way they add up to the
        row's `decision_function` less the baseline.

        Parameters
        ----------
        X : table, array-like or sparse matrix of shape (n_samples, n_features)
            The rows to explain. Each takes as long as predicting some thousands of rows.

        Returns
        -------
        effects : DataFrame of shape (n_samples, n_features)
            With X's index and columns. With two classes, a positive effect speaks for the second
            of `classes_`, and `effects.attrs["baseline"]` is a number. With more, the score is that
            of the row's predicted class, and the baseline is a dict by class.
        """
        check_is_fitted(self)
        return self.best_estimator_.explain(X)

    def similarity(self, X: Any, Y: Any) -> Floats:
        """Compute the learned similarity K_A of each raw row of X to each raw row of Y.

        It is learned to separate the classes, and is not a distance: it need not be symmetric, and
        a row need not be the most similar to itself.

        Parameters
        ----------
        X : table, array-like or sparse matrix of shape (n_samples_X, n_features)
            The rows that are K's first argument.
        Y : table, array-like or sparse matrix of shape (n_samples_Y, n_features)
            The rows that are its second.

        Returns
        -------
        K : ndarray of shape (n_samples_X, n_samples_Y) or (n_samples_X, n_samples_Y, n_classes)
            Within [−1, 1] between training rows. With more than two classes, each has its own.
        """
        check_is_fitted(self)
        return self.best_estimator_.similarity(X, Y)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Measure the best estimator with `scoring`, the scorer that chose it.

        Parameters
        ----------
        X : table, array-like or sparse matrix of shape (n_samples, n_features)
            The rows to classify. Columns with names are matched by name, and others are ignored.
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


def _shuffled_folds(n_folds: int, codes: Ints, groups: Any, random_state: Any) -> Any:
    """A stratified splitter that keeps any groups whole, with fewer folds if the rows are few."""
    most = min(np.bincount(codes).max(), len(codes if groups is None else np.unique(groups)))
    if most < 2:
        raise DataError(
            "Cross-validation needs a class with two rows or more, and two groups if there are "
            "any. Add rows, or use SLLC."
        )
    splitter = StratifiedKFold if groups is None else StratifiedGroupKFold
    return splitter(min(n_folds, most), shuffle=True, random_state=random_state)


def _results(trials: Sequence[Trial]) -> dict[str, Any]:
    """The trials, as GridSearchCV's `cv_results_`."""
    candidates = [trial.parameters for trial in trials]
    scores = np.array([trial.fold_scores for trial in trials])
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
