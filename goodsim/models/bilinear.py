"""The learned similarity, K_A."""

import copy
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state

from goodsim import rules
from goodsim.errors import warn
from goodsim.models.similarity import FactoredSimilarity
from goodsim.models.validation import (
    TwoClassesMixin,
    encode_signs,
    new_rows,
    signs_among,
    training_rows,
)
from goodsim.solvers.arrays import Floats, largest_product
from goodsim.solvers.bilinear import (
    TOLERANCE,
    GoodnessProblem,
    GoodnessSolution,
    solve_rank_one_path,
)
from goodsim.solvers.literal import solve_full_matrix
from goodsim.solvers.sampling import reasonable_points


class BilinearSimilarity(TwoClassesMixin, FactoredSimilarity):
    """Learn a similarity K_A(x, x′) = xᵀA x′ that suits a linear classifier of two classes.

    Each row should be more similar, on average, to the reasonable points of its own class than to
    those of the other. The reasonable points are a sample of the training rows. With the labels
    ℓ as −1 and +1, and g(x) the mean of ℓ′ K_A(x, x′) over those points, A minimises

        mean([1 − ℓ g(x) / γ]₊) + β‖A‖²_F.

    A need not be symmetric or positive semi-definite. `similarity` divides xᵀA x′ by its largest
    absolute value on the training rows. Rows should lie in the unit ball, as `KernelEmbedding`
    leaves them.

    Parameters
    ----------
    beta : float, default=1.0
        The penalty β on the size of A. Lower values fit the training rows more closely.
    gamma : float, default=0.01
        The margin γ that each row should reach.
    tau : float, default=1.0
        The share of training rows that are reasonable points, with which each row is compared
        while A is learned. At least one row of each class is.
    max_norm : float or None, default=None
        A limit on ‖A‖_F, or None for no limit. The paper's theory assumes 1.
    solver : {"auto", "cvxpy"}, default="auto"
        "auto" uses the optimum's rank-one form. "cvxpy" solves for every entry of A, far more
        slowly, and inaccurately when βγ² is tiny.
    random_state : int, RandomState or None, default=None
        Draws the reasonable points.

    Attributes
    ----------
    A_ : ndarray of shape (n_features, n_features)
        The learned matrix.
    classes_ : ndarray of shape (2,)
        The labels, sorted. The second is ℓ = +1.
    reasonable_indices_ : ndarray of shape (n_reasonable,)
        The reasonable points' positions among the training rows.
    rho_ : float
        βγ²/‖μ‖², where μ is the mean of ℓx over the reasonable points: the one number through
        which β, γ and τ reach predictions. `max_norm` may raise it. Infinite if μ = 0.
    objective_ : float
        The objective reached.
    dual_gap_ : float
        How far `objective_` can be above the optimum. Over 1e-6 of it, `fit` warns.
    n_features_in_ : int
        The number of columns of X in `fit`.

    References
    ----------
    A. Bellet, A. Habrard and M. Sebban, "Apprentissage de bonnes similarités pour la
    classification linéaire parcimonieuse".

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

    _rules: ClassVar[dict[str, rules.Rule]] = rules.BILINEAR | {"random_state": rules.RANDOM_STATE}

    def __init__(
        self,
        *,
        beta: float = 1.0,
        gamma: float = 0.01,
        tau: float = 1.0,
        max_norm: float | None = None,
        solver: str = "auto",
        random_state: Any = None,
    ) -> None:
        self.beta = beta
        self.gamma = gamma
        self.tau = tau
        self.max_norm = max_norm
        self.solver = solver
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Draw the reasonable points, and learn A.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The training rows, best within the unit ball.
        y : array-like of shape (n_samples,)
            Their labels, of exactly two classes.

        Returns
        -------
        self : BilinearSimilarity
            The fitted estimator.
        """
        problem = self._problem(X, y, None)
        return self._adopt(problem, self._solve([problem])[0])

    def _problem(self, X: Any, y: Any, weights: Floats | None) -> GoodnessProblem:
        """Check the input, set `classes_`, and state the problem to solve."""
        rows = training_rows(self, X)
        self.classes_, signs = encode_signs(rows, y)
        weights = np.ones(len(rows)) if weights is None else weights
        reasonable = reasonable_points(signs, self.tau, check_random_state(self.random_state))
        return GoodnessProblem(
            rows, signs, weights, reasonable, self.beta, self.gamma, self.max_norm
        )

    def _solve(self, problems: list[GoodnessProblem]) -> list[GoodnessSolution]:
        if self.solver == "cvxpy":
            return list(map(solve_full_matrix, problems))
        return solve_rank_one_path(problems)

    def _adopt(self, problem: GoodnessProblem, solved: GoodnessSolution) -> Self:
        """Set the fitted attributes from a solution."""
        rows = problem.X
        self.A_ = solved.left @ solved.right.T
        self.reasonable_indices_ = problem.reasonable
        self.rho_, self.objective_, self.dual_gap_ = solved.rho, solved.objective, solved.gap
        self._left, self._right, self._mu = solved.left, solved.right, problem.mu
        self._largest = largest_product(rows @ solved.left, rows @ solved.right) or 1.0
        self._warn_if_empty_or_inexact()
        return self

    def _warn_if_empty_or_inexact(self) -> None:
        if not self.A_.any():
            cause = "training rows" if self._mu.any() else "reasonable points (μ = 0)"
            warn(
                f"A = 0, because the two classes cancel out among the {cause}. "
                "Use a kernel, or change σ or τ."
            )
        if self.dual_gap_ > TOLERANCE * self.objective_:
            advice = 'Use solver="auto"' if self.solver == "cvxpy" else "Scale the rows"
            warn(
                f"A may not be the optimum: the duality gap is "
                f"{self.dual_gap_ / self.objective_:.1e} of the objective, above {TOLERANCE:g}. "
                f"{advice}, or raise β or γ.",
                ConvergenceWarning,
            )

        elif self.A_.any():
            # The optimum has the form v μᵀ. Check that too, since the gap is small for other
            # matrices as well when the penalty is a tiny part of the objective.
            along_mu = np.outer(self.A_ @ self._mu, self._mu) / (self._mu @ self._mu)
            if (stray := np.linalg.norm(self.A_ - along_mu) / np.linalg.norm(self.A_)) > 1e-3:
                warn(
                    f"A is not the optimum, which has rank one: {stray:.1%} of its norm lies "
                    'elsewhere. Use solver="auto", or raise β or γ.',
                    ConvergenceWarning,
                )

    def margins(self, X: Any, y: Any) -> Floats:
        """Compute each row's margin ℓ g(x) over the fitted reasonable points.

        It uses A as learned, without the scaling of `similarity`, so it can be set against
        `gamma`.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The rows to measure.
        y : array-like of shape (n_samples,)
            Their labels, each one of `classes_`.

        Returns
        -------
        margins : ndarray of shape (n_samples,)
            Positive where the reasonable points vote for the row's own class.
        """
        rows = new_rows(self, X)
        return signs_among(self.classes_, rows, y) * (rows @ (self.A_ @ self._mu))

    def _factors(self, X: Floats, Y: Floats) -> tuple[Floats, Floats]:
        return X @ (self._left / self._largest), Y @ self._right


def fit_beta_path(
    model: BilinearSimilarity, X: Any, y: Any, weights: Floats, betas: Sequence[float]
) -> list[BilinearSimilarity]:
    """Fit a copy of the model for each β, with a weight on each row's loss."""
    problem = model._problem(X, y, weights)
    problems = [problem.at(beta, model.gamma) for beta in betas]
    path = [copy.copy(model) for _ in betas]
    for fitted, each, solved in zip(path, problems, model._solve(problems), strict=True):
        fitted.beta = each.beta
        fitted._adopt(each, solved)
    return path


def mu_and_scale(model: BilinearSimilarity) -> tuple[Floats, float]:
    """A fitted model's μ, and the number that its similarity divides xᵀA x′ by."""
    return model._mu, model._largest
