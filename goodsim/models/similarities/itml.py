"""ITML, a learned distance that stays near the Euclidean one."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state

from goodsim.errors import DataError, warn
from goodsim.models.similarities.distance import NO_DISTANCES, LearnedDistance
from goodsim.models.validation import encode_classes, flattened_tuples, label_array, training_rows
from goodsim.progress import long_call
from goodsim.rules import POSITIVE, SEEDED, Rule, Rules, whole_number
from goodsim.solvers.itml import TOLERANCE, distance_bounds, draw_pairs, pair_problem, solve_itml

# The time to solve grows as the cube of the number of pairs.
MOST_DEFAULT_PAIRS = 500
BOUNDS = Rule(
    "two positive numbers", lambda it: np.shape(it) == (2,) and all(map(POSITIVE.accepts, it))
)


@dataclass(eq=False, repr=False, kw_only=True)
class ITML(LearnedDistance):
    """Information-theoretic metric learning.

    Changes the Euclidean distance as little as it can, while it brings sampled pairs of one class
    close together and moves sampled pairs of two classes far apart. With the squared distance
    d(x, x′) = (x − x′)ᵀM (x − x′), it minimises over M and the slacks ξ

        LogDet(M, I) + γ Σ_c LogDet(ξ_c, b_c),   LogDet(A, B) = tr(A B⁻¹) − log det(A B⁻¹) − size,

    where a pair c of one class needs d ≤ ξ_c and has b_c = u, and a pair of two needs d ≥ ξ_c and
    has b_c = l. u and l are the 5th and 95th percentiles of the squared Euclidean distances.

    As a similarity it is 1 − 2 d(x, x′)/D², where D² is the largest d between training rows.

    Source: Davis, Kulis, Jain, Sra and Dhillon, ICML 2007.

    Parameters
    ----------
    gamma : float, default=1.0
        The price of slack. Small values keep M near I; large ones fit the pairs more closely.
    n_pairs : int or None, default=None
        How many pairs of each kind to draw from labelled rows, with replacement. None means
        20 times the square of the number of classes, up to 500. A pair of equal rows is dropped, as
        no M can move it.
    random_state : int, RandomState or None, default=None
        Draws the pairs and, from over 1,000 rows, the 1,000 that set u and l.

    Attributes
    ----------
    components_ : ndarray of shape (n_features, n_features)
        The map L, with M = LᵀL.
    bounds_ : ndarray of shape (2,)
        u and l. Distances between equal rows are not counted in them.
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. For pairs, −1 and +1.
    n_iter_ : int
        The solver's iterations.
    objective_, dual_gap_, n_features_in_
        See `BilinearSimilarity`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> from sklearn.pipeline import make_pipeline
    >>> from goodsim import ITML
    >>> X, y = load_iris(return_X_y=True)
    >>> model = make_pipeline(ITML(random_state=0), KNeighborsClassifier(3))
    >>> model.fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9
    True
    >>> model[0].similarity(X[:1], X[[1, 100]]).round(1)  # to its own class, and to another
    array([[ 1. , -0.4]])
    """

    gamma: float = 1.0
    n_pairs: int | None = None
    random_state: Any = None

    _rules: ClassVar[Rules] = SEEDED | {"gamma": POSITIVE, "n_pairs": whole_number(1).or_none()}

    def fit(self, X: Any, y: Any, bounds: Any = None) -> Self:
        """Learn the distance from pairs: those that are given, or some drawn from labelled rows.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features) or (n_pairs, 2, n_features)
            The training rows, or pairs of rows.
        y : array-like of shape (n_samples,) or (n_pairs,)
            The rows' labels. For pairs, +1 where the two are alike and −1 where they are not.
        bounds : array-like of shape (2,) or None, default=None
            u and l, as squared distances. None takes the percentiles.
        """
        paired, random = flattened_tuples(X, 2), check_random_state(self.random_state)
        rows = training_rows(self, X if paired is None else paired)
        if paired is None:
            self.classes_, codes = encode_classes(rows, y)
            count = self.n_pairs or min(20 * len(self.classes_) ** 2, MOST_DEFAULT_PAIRS)
            pairs, signs = draw_pairs(codes, count, random)
        else:
            pairs, signs = np.arange(len(rows)).reshape(-1, 2), label_array(rows[::2], y)
            if not np.isin(signs, (-1, 1)).all():
                raise DataError(
                    "Pairs need a y of +1 for alike and −1 for unlike. From 0 and 1, give 2*y - 1."
                )
            self.classes_, signs = np.array([-1, 1]), signs.astype(float)
        if bounds is not None:
            BOUNDS.check("bounds", bounds)
            bounds = np.array(bounds, float)
        else:
            bounds = distance_bounds(rows if paired is None else np.unique(rows, axis=0), random)
        if bounds is None:
            raise DataError(NO_DISTANCES)
        with long_call("Fitting ITML"):
            solved = solve_itml(pair_problem(rows, pairs, signs, bounds, float(self.gamma)))
        if not solved.converged:
            warn(
                f"ITML may not have reached its optimum: the duality gap is "
                f"{solved.gap / solved.objective:.1e} of the objective, above {TOLERANCE:g}. "
                "Scale the columns, or lower gamma or n_pairs.",
                ConvergenceWarning,
            )
        self.bounds_, self.n_iter_ = bounds, solved.n_iterations
        self.objective_, self.dual_gap_ = solved.objective, solved.gap
        self._set_map(solved.L, rows)
        return self
