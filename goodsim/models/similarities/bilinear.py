"""The learned similarity, K_A."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state

from goodsim import rules
from goodsim.errors import warn
from goodsim.models import validation
from goodsim.models.similarities.bilinear_warnings import degeneracy_notes, inexactness_note
from goodsim.models.similarities.interface import FactoredSimilarity
from goodsim.progress import long_call
from goodsim.solvers.arrays import Floats, product_bound
from goodsim.solvers.bilinear import GoodnessProblem, GoodnessSolution, solve_reduced_path
from goodsim.solvers.literal import solve_full_matrix
from goodsim.solvers.matrices import StructuredMatrix
from goodsim.solvers.penalties import PENALTIES
from goodsim.solvers.sampling import reasonable_points


@dataclass(eq=False, repr=False, kw_only=True)
class BilinearSimilarity(validation.TwoClassesMixin, FactoredSimilarity):
    """Learn a similarity K_A(x, x′) = xᵀA x′ that suits a linear classifier of two classes.

    Each row should be more similar, on average, to the reasonable points of its own class than to
    those of the other. The reasonable points are a sample of the training rows. With the labels
    ℓ as −1 and +1, and g(x) the mean of ℓ′ K_A(x, x′) over those points, A minimises

        mean([1 − ℓ g(x) / γ]₊) + βΩ(A),

    where the penalty Ω(A) is by default ‖A‖²_F.

    A need not be symmetric or positive semi-definite. `similarity` divides xᵀA x′ by its largest
    absolute value on the training rows. Rows should lie in the unit ball, as `KernelEmbedding`
    leaves them.

    Source: Bellet, Habrard and Sebban, ICML 2012 (arXiv:1206.6476).

    Parameters
    ----------
    random_state : int, RandomState or None, default=None
        Draws the reasonable points.
    beta : float, default=1.0
        The penalty β on the size of A. Lower values fit the training rows more closely.
    penalty, gamma, tau, max_norm, solver
        See `SLLC`.

    Attributes
    ----------
    A_ : ndarray of shape (n_features, n_features)
        The learned matrix.
    classes_ : ndarray of shape (2,)
        The labels, sorted. The second is ℓ = +1.
    reasonable_indices_ : ndarray of shape (n_reasonable,)
        The reasonable points' positions among the training rows.
    rho_ : float
        βγ²/‖μ‖², or βγ/‖μ‖ under "sparse", where μ is the mean of ℓx over the reasonable points.
        β and γ reach predictions through this one number, and where A has rank one, so does τ.
        `max_norm` may raise it. Infinite if μ = 0.
    objective_ : float
        The objective reached.
    dual_gap_ : float
        How far `objective_` can be above the optimum. Over 1e-6 of it, `fit` warns.
    n_features_in_ : int
        The number of columns of X in `fit`.

    Examples
    --------
    >>> from goodsim import BilinearSimilarity, KernelEmbedding, load_dataset
    >>> data = load_dataset("rings", size=200)
    >>> rows = KernelEmbedding().fit_transform(data.X)
    >>> learned = BilinearSimilarity().fit(rows, data.y)
    >>> learned.similarity(rows[:2], rows[:5]).shape
    (2, 5)
    >>> float((learned.margins(rows, data.y) > 0).mean())  # the share on their own class's side
    1.0
    """

    penalty: str = "frobenius"
    beta: float = 1.0
    gamma: float = 0.01
    tau: float = 1.0
    max_norm: float | None = None
    solver: str = "auto"
    random_state: Any = None

    _rules: ClassVar[rules.Rules] = rules.BILINEAR | rules.SEEDED

    def fit(self, X: Any, y: Any) -> Self:
        """Draw the reasonable points, and learn A.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The training rows, best within the unit ball.
        y : array-like of shape (n_samples,)
            Their labels, of exactly two classes.
        """
        problem = self._problem(X, y)
        with long_call("Fitting the similarity"):
            return self._set_solution(problem, self._solve([problem])[0])

    def _problem(self, X: Any, y: Any, weights: Floats | None = None) -> GoodnessProblem:
        """Check the input, set `classes_`, and state the problem to solve."""
        rows = validation.training_rows(self, X)
        self.classes_, signs = validation.encode_signs(rows, y)
        weights = np.ones(len(rows)) if weights is None else weights
        reasonable = reasonable_points(signs, self.tau, check_random_state(self.random_state))
        options = self.beta, self.gamma, self.max_norm, PENALTIES[self.penalty]
        return GoodnessProblem(rows, signs, weights, reasonable, *options)

    def _solve(self, problems: list[GoodnessProblem]) -> list[GoodnessSolution]:
        if self.solver == "cvxpy":
            return list(map(solve_full_matrix, problems))
        return solve_reduced_path(problems)

    def _set_solution(self, problem: GoodnessProblem, solved: GoodnessSolution) -> Self:
        self._unit, self._mu = solved.unit, problem.mu
        self._left, self._right = solved.unit.scaled(problem.gamma).factors
        self._largest = problem.gamma * similarity_scale(problem.X, *solved.unit.factors)
        self.reasonable_indices_ = problem.reasonable
        self.rho_, self.objective_, self.dual_gap_ = solved.rho, solved.objective, solved.gap
        for note in degeneracy_notes(problem, solved):
            warn(note)
        if note := inexactness_note(problem, solved, self.solver):
            warn(note, ConvergenceWarning)
        return self

    @property
    def A_(self) -> Floats:
        """The learned matrix. It is built from its factors, which are far smaller."""
        return self._left @ self._right.T

    def margins(self, X: Any, y: Any) -> Floats:
        """Compute each row's margin ℓ g(x) over the fitted reasonable points.

        It uses A as learned, without the scaling of `similarity`, so it can be set against
        `gamma`. The rows must be numbers, and each label one of `classes_`.

        For X and y, see `goodness_margins`.

        Returns
        -------
        margins : ndarray of shape (n_samples,)
            Positive where the reasonable points vote for the row's own class.
        """
        rows = validation.new_rows(self, X)
        return validation.signs_among(self.classes_, rows, y) * (rows @ (self.A_ @ self._mu))

    def _factors(self, X: Floats, Y: Floats) -> tuple[Floats, Floats]:
        return X @ (self._left / self._largest), Y @ self._right


def similarity_scale(rows: Floats, left: Floats, right: Floats) -> float:
    """What to divide xᵀ left rightᵀ x′ by, so that it lies within [−1, 1] on these rows."""
    return product_bound(rows @ left, rows @ right) or 1.0


def fit_beta_path(
    model: BilinearSimilarity,
    X: Any,
    y: Any,
    weights: Floats,
    betas: Sequence[float],
    counts: Floats | None = None,
    is_balanced: bool = False,
) -> list[BilinearSimilarity]:
    """Fit a copy of the model for each β, with the rows weighted as in `GoodnessProblem`."""
    problem = replace(model._problem(X, y, weights), counts=counts, is_balanced=is_balanced)
    problems = [problem.at(beta, model.gamma) for beta in betas]
    path = [copy.copy(model) for _ in betas]
    for fitted, each, solved in zip(path, problems, model._solve(problems), strict=True):
        fitted.beta = each.beta
        fitted._set_solution(each, solved)
    return path


def learned_parts(model: BilinearSimilarity) -> tuple[StructuredMatrix, Floats, float]:
    """A / γ, μ, and the number that the similarity divides xᵀA x′ by, of a fitted model."""
    return model._unit, model._mu, model._largest
