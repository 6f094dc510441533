"""K_A, learned one row at a time."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.utils import check_random_state

from goodsim.errors import DataError, warn
from goodsim.models import validation
from goodsim.models.similarities.bilinear import similarity_scale
from goodsim.models.similarities.interface import FactoredSimilarity
from goodsim.progress import long_call
from goodsim.rules import POSITIVE, SEEDED, Rules, whole_number
from goodsim.solvers.arrays import Floats, Ints, largest_norm, row_blocks
from goodsim.solvers.matrices import StructuredMatrix
from goodsim.solvers.online import OnlineState
from goodsim.solvers.penalties import PENALTIES

# A running mean below this share of the longest row is zero, but for rounding.
CANCELLED = 1e-13


@dataclass(eq=False, repr=False, kw_only=True)
class OnlineBilinearSimilarity(validation.TwoClassesMixin, FactoredSimilarity):
    """Learn `BilinearSimilarity`'s K_A(x, x′) = xᵀA x′ from a stream of rows, in constant memory.

    Each row takes one stochastic step towards the minimum of

        mean([1 − ℓ g(x) / γ]₊) + β‖A‖²_F,

    with every row that has been seen as a reasonable point. A approaches the exact optimum, and
    more slowly the smaller βγ² is. Nothing certifies how near it has come. Rows should lie in the
    unit ball, as `KernelEmbedding` leaves them.

    Sources: Shalev-Shwartz, Singer and Srebro, "Pegasos", ICML 2007; and for the average of its
    steps, Lacoste-Julien, Schmidt and Bach, 2012.

    Parameters
    ----------
    beta : float, default=1.0
        The penalty β on the size of A. Lower values fit the rows more closely, in more passes.
    gamma : float, default=0.01
        The margin γ that each row should reach.
    n_passes : int, default=20
        How many times `fit` goes through the rows. `partial_fit` goes through them once.
    random_state : int, RandomState or None, default=None
        Shuffles the rows for each pass of `fit`.

    Attributes
    ----------
    A_ : ndarray of shape (n_features, n_features)
        The matrix that has been learned so far.
    n_samples_seen_ : int
        How many steps have been taken. A row counts once for each pass.
    classes_, n_features_in_
        See `BilinearSimilarity`.

    Examples
    --------
    >>> from goodsim import KernelEmbedding, OnlineBilinearSimilarity, load_dataset
    >>> data = load_dataset("rings", size=200)
    >>> rows, labels = KernelEmbedding().fit_transform(data.X), data.y.to_numpy()
    >>> learned = OnlineBilinearSimilarity()
    >>> for start in range(0, 200, 50):
    ...     batch = slice(start, start + 50)
    ...     learned = learned.partial_fit(rows[batch], labels[batch], classes=["inner", "outer"])
    >>> learned.n_samples_seen_, learned.A_.shape
    (200, (9, 9))
    """

    beta: float = 1.0
    gamma: float = 0.01
    n_passes: int = 20
    random_state: Any = None

    _is_balanced: ClassVar[bool] = False
    _rules: ClassVar[Rules] = SEEDED | {
        "beta": POSITIVE,
        "gamma": POSITIVE,
        "n_passes": whole_number(1),
    }

    def fit(self, X: Any, y: Any) -> Self:
        """Forget what was learned, and make `n_passes` shuffled passes through the rows.

        `similarity` then divides xᵀA x′ by its largest absolute value on these rows.

        For X and y, see `BilinearSimilarity.fit`.
        """
        rows = validation.training_rows(self, X)
        classes, signs = validation.encode_signs(rows, y)
        state, random = OnlineState.start(rows.shape[1]), check_random_state(self.random_state)
        with long_call("Fitting the similarity"):
            for _ in range(self.n_passes):
                state = self._steps(state, rows, signs, random.permutation(len(rows)))
        self._set_state(state, classes, largest_norm(rows))
        self._largest = similarity_scale(rows, *self._unit.factors)
        if not self._unit.left.any():
            warn("A = 0, because the two classes cancel out. Use a kernel, or change σ.")
        return self

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Take one step for each of these rows, in their order.

        The rows are not kept, so `similarity` then divides xᵀA x′ by a bound on its values over
        all rows seen: ‖A‖ times the longest row's squared length.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            One row or more. Classes should be mixed: a long run of one class slows learning.
        y : array-like of shape (n_samples,)
            Their labels.
        classes : array-like of shape (2,) or None, default=None
            The two labels. The first call needs them if its y has only one.
        """
        validation.check_parameters(self)
        if not hasattr(self, "_state"):
            rows = validation.training_rows(self, X, fewest=1)
            state, longest = OnlineState.start(rows.shape[1]), 0.0
        else:
            rows, state, longest = validation.new_rows(self, X), self._state, self._longest
        known = self._known_classes(rows, y, classes)
        signs = validation.signs_among(known, rows, y)
        longest = max(largest_norm(rows), longest)
        self._set_state(self._steps(state, rows, signs, np.arange(len(rows))), known, longest)
        sizes = [float(np.linalg.norm(factor)) for factor in self._unit.factors]
        self._largest = sizes[0] * sizes[1] * longest**2 or 1.0
        return self

    def _known_classes(self, rows: Floats, y: Any, classes: Any) -> np.ndarray:
        """The two classes: those given, those of earlier calls, or else those of y."""
        earlier = getattr(self, "classes_", None)
        if classes is None:
            if earlier is None and len(np.unique(validation.label_array(rows, y).astype(str))) == 1:
                raise DataError(
                    "These rows are of one class, so the other is not known. In the first call "
                    "to partial_fit, name both with classes=[...]."
                )
            return validation.encode_signs(rows, y)[0] if earlier is None else earlier
        given = validation.encode_signs(classes, classes)[0]
        if earlier is not None and given.tolist() != earlier.tolist():
            raise DataError(
                f"classes is {given.tolist()}, and was {earlier.tolist()} before. Give the same "
                "ones, or call fit to start again."
            )
        return given

    def _steps(self, state: OnlineState, rows: Floats, signs: Floats, order: Ints) -> OnlineState:
        strength = float(self.beta) * float(self.gamma) ** 2
        with np.errstate(over="ignore", invalid="ignore"):
            for block in row_blocks(*rows.shape):
                batch = order[block]
                state = state.after(rows[batch], signs[batch], strength, self._is_balanced)
        if not np.isfinite(state.average).all():
            raise DataError(
                f"beta={self.beta:g} and gamma={self.gamma:g} make the steps too long for "
                "floating point. Bring them nearer to 1, or scale the rows."
            )
        return state

    def _set_state(self, state: OnlineState, classes: np.ndarray, longest: float) -> None:
        self._state, self._longest = state, longest
        self.classes_, self.n_samples_seen_ = classes, state.n_seen
        penalty = PENALTIES["frobenius"]
        if (np.abs(state.mu) <= CANCELLED * longest).all():
            self._unit = penalty.unlearned_matrix(len(state.mu))
        else:
            self._unit = penalty.cheapest_matrix(state.average, state.mu)
        self.A_ = self.gamma * self._unit.values

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_state")

    def _factors(self, X: Floats, Y: Floats) -> tuple[Floats, Floats]:
        return X @ (self._unit.left / self._largest), Y @ self._unit.right


class OnlineAgainstTheRest(OnlineBilinearSimilarity):
    """The same rule for one of many classes, where each side weighs one half in μ."""

    _is_balanced = True


def learned_so_far(model: OnlineBilinearSimilarity) -> tuple[StructuredMatrix, Floats]:
    """A fitted model's A / γ and μ."""
    return model._unit, model._state.mu
