"""ITML, a learned distance that stays near the Euclidean one."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state

from goodsim.errors import DataError, warn
from goodsim.models.similarities.distance import NO_DISTANCES, LearnedDistance
from goodsim.models.validation import encode_classes, training_rows
from goodsim.progress import long_call
from goodsim.rules import POSITIVE, RANDOM_STATE, Rule, whole_number
from goodsim.solvers.itml import TOLERANCE, distance_bounds, draw_pairs, pair_problem, solve_itml

# The time to solve grows as the cube of the number of pairs.
MOST_DEFAULT_PAIRS = 500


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
        How many pairs of each kind to draw, with replacement. None means 20 times the square of
        the number of classes, up to 500. A pair of equal rows is dropped, as no M can move it.
    random_state : int, RandomState or None, default=None
        Draws the pairs and, from over 1,000 rows, the 1,000 that set u and l.

    Attributes
    ----------
    components_ : ndarray of shape (n_features, n_features)
        The map L, with M = LᵀL.
    bounds_ : ndarray of shape (2,)
        u and l. Distances between equal rows are not counted in them.
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    objective_ : float
        The objective reached.
    dual_gap_ : float
        How far `objective_` can be above the optimum. Over 1e-6 of it, `fit` warns.
    n_iter_ : int
        The solver's iterations.
    n_features_in_ : int
        The number of columns of X in `fit`.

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

    _rules: ClassVar[dict[str, Rule]] = {
        "gamma": POSITIVE,
        "n_pairs": whole_number(1).or_none(),
        "random_state": RANDOM_STATE,
    }

    def fit(self, X: Any, y: Any) -> Self:
        """Draw pairs of rows, and learn the distance from them.

        For X and y, see `LMNN.fit`.
        """
        rows = training_rows(self, X)
        self.classes_, codes = encode_classes(rows, y)
        random = check_random_state(self.random_state)
        count = self.n_pairs or min(20 * len(self.classes_) ** 2, MOST_DEFAULT_PAIRS)
        pairs, signs = draw_pairs(codes, count, random)
        bounds = distance_bounds(rows, random)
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
