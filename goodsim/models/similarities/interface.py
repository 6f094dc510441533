"""Calling any similarity, built in or a user's: its factors, its checked values and margins."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator

from goodsim.errors import DataError, SimilarityError
from goodsim.models.validation import encode_signs, label_array, new_rows, signs_among
from goodsim.rules import is_function
from goodsim.solvers.arrays import Floats, largest_product, row_blocks
from goodsim.tables import n_rows_of, take_rows


class FactoredSimilarity(BaseEstimator):
    """A similarity of low rank, which never needs its whole matrix."""

    def _factors(self, X: Floats, Y: Floats) -> tuple[Floats, Floats]:
        raise NotImplementedError

    def factors(self, X: Any, Y: Any) -> tuple[Floats, Floats]:
        """Compute two factors of the similarity matrix, without building it.

        For X and Y, see `BilinearSimilarity.similarity`.

        Returns
        -------
        U : ndarray of shape (n_samples_X, rank)
            The factor for X.
        W : ndarray of shape (n_samples_Y, rank)
            The factor for Y. `similarity(X, Y)` is `U @ W.T`.
        """
        return self._factors(new_rows(self, X), new_rows(self, Y))

    def similarity(self, X: Any, Y: Any) -> Floats:
        """Compute the similarity of each row of X to each row of Y.

        Parameters
        ----------
        X, Y : array-like of shape (n_samples_X or n_samples_Y, n_features)
            The rows that are K's first argument, and those that are its second.

        Returns
        -------
        K : ndarray of shape (n_samples_X, n_samples_Y)
            Within [−1, 1] between training rows. Other rows can fall outside.
        """
        U, W = self.factors(X, Y)
        return U @ W.T


class FunctionSimilarity:
    """A function of two sets of rows, as a similarity that learns nothing."""

    def __init__(self, function: Callable[[Any, Any], Any]) -> None:
        self.function = function
        self.__name__ = name_of(function)

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def similarity(self, X: Any, Y: Any) -> Any:
        try:
            return self.function(X, Y)
        except Exception as error:
            raise SimilarityError(
                f"{self.__name__} raised {type(error).__name__}: {error}. It gets two sets of "
                "rows, and must give a value for each pair."
            ) from error


def has_factors(similarity: Any) -> bool:
    """Whether the similarity's `factors` can be used in place of its matrix.

    They cannot if a subclass redefines `similarity` alone: the inherited factors would not match.
    """
    for owner in type(similarity).__mro__:
        if "factors" in vars(owner):
            return callable(similarity.factors)
        if "similarity" in vars(owner):
            break
    return False


def factorise(similarity: Any, X: Any, Y: Any) -> tuple[Floats, Floats | None]:
    """U and W with K = U Wᵀ; or K itself and None, if the similarity gives no factors."""
    if not has_factors(similarity):
        shape = n_rows_of(X), n_rows_of(Y)
        return checked_matrix(name_of(similarity), similarity.similarity(X, Y), shape), None
    return checked_factors(name_of(similarity), similarity.factors(X, Y), X, Y)


def weighted_similarity(similarity: Any, X: Any, Y: Any, weights: Floats) -> Floats:
    """Σ_j weights_j K(x, y_j) for each row of X. `weights` may be several rows of weights."""
    totals = np.empty((*weights.shape[:-1], n_rows_of(X)))
    for block in row_blocks(n_rows_of(X), 1 if has_factors(similarity) else n_rows_of(Y)):
        U, W = factorise(similarity, take_rows(X, block), Y)
        totals[..., block] = (weights if W is None else weights @ W) @ U.T
    return totals


def margins_among(similarity: Any, X: Any, signs: Floats, reasonable: Any, votes: Floats) -> Floats:
    """Each row's margin ℓ g(x), from its ℓ and the reasonable points' signed weights."""
    return signs * weighted_similarity(similarity, X, reasonable, votes / np.abs(votes).sum())


def goodness_loss(margins: Floats, gamma: float) -> float:
    """ε̂: the mean shortfall from the margin γ, in units of γ."""
    return float(np.maximum(1.0 - margins / gamma, 0.0).mean())


def largest_similarity(similarity: Any, X: Any, Y: Any) -> float:
    """The largest absolute K(x, y), without holding the whole matrix."""
    blocks = row_blocks(n_rows_of(X), 1 if has_factors(similarity) else n_rows_of(Y))
    parts = (factorise(similarity, take_rows(X, block), Y) for block in blocks)
    return max(float(np.abs(U).max()) if W is None else largest_product(U, W) for U, W in parts)


def name_of(similarity: Any) -> str:
    """What messages call a similarity, a class or a function."""
    named = similarity.func if isinstance(similarity, partial) else similarity
    return getattr(named, "__name__", type(named).__name__)


def checked_matrix(name: str, values: Any, shape: tuple[int, int]) -> Floats:
    """Make what a similarity gave an array of finite numbers, or say what is wrong with it."""
    try:
        matrix = np.asarray(values.toarray() if sparse.issparse(values) else values)
        casting: Any = "unsafe" if matrix.dtype == object else "same_kind"
        matrix = matrix.astype(np.float64, casting=casting, copy=False)
    except (TypeError, ValueError):
        raise SimilarityError(
            f"{name} must give real numbers, as an array of shape {shape}."
        ) from None
    if matrix.shape != shape:
        gave = "None" if values is None else "one number" if not matrix.ndim else matrix.shape
        raise SimilarityError(
            f"{name} must give an array of shape {shape}, and gave {gave}. It gets two sets of "
            "rows, and needs a value for each pair."
        )
    if not np.isfinite(matrix).all():
        raise SimilarityError(f"{name} gave NaN or infinite similarities. They must be finite.")
    return matrix


def checked_factors(name: str, factors: Any, X: Any, Y: Any) -> tuple[Floats, Floats]:
    """Check the shapes and values of what a similarity's `factors` gave."""
    U, W = factors
    n_x, n_y, rank = n_rows_of(X), n_rows_of(Y), np.shape(U)[-1]
    return checked_matrix(name, U, (n_x, rank)), checked_matrix(name, W, (n_y, rank))


def goodness_margins(
    similarity: Any, X: Any, y: Any, X_reasonable: Any, y_reasonable: Any
) -> Floats:
    """Measure how well a similarity sets each row on the side of its own class.

    With the labels ℓ as −1 and +1, a row's margin is ℓ g(x), where g(x) is the mean of ℓ′ K(x, x′)
    over the reasonable points. A similarity is good if most margins are well above 0.

    goodsim's similarities are scaled into [−1, 1], so their margins can be compared. A function's
    values are used as they are. For A as learned, see `BilinearSimilarity.margins`.

    Source: Balcan, Blum and Srebro, "Improved Guarantees for Learning via Similarity Functions",
    COLT 2008.

    Parameters
    ----------
    similarity : estimator or callable
        A fitted object with `similarity(X, Y)`, or a function of two sets of rows that gives an
        array with a value for each pair.
    X : array-like of shape (n_samples, n_features), or sequence of length n_samples
        The rows to measure. With a function, they may be strings or any objects.
    y : array-like of shape (n_samples,)
        Their labels. With those of the reasonable points, there must be two classes.
    X_reasonable : array-like or sequence of length n_reasonable
        The reasonable points, of the same kind as X. They are often the training rows.
    y_reasonable : array-like of shape (n_reasonable,)
        Their labels.

    Returns
    -------
    margins : ndarray of shape (n_samples,)
        Positive where the reasonable points vote for the row's own class.

    Examples
    --------
    >>> from goodsim import IdentitySimilarity, goodness_margins
    >>> X, y = [[-1.0], [-0.5], [0.5], [1.0]], ["low", "low", "high", "high"]
    >>> goodness_margins(IdentitySimilarity().fit(X), X, y, X, y)
    array([0.75 , 0.375, 0.375, 0.75 ])

    With a function, on strings:

    >>> def same_initial(A, B):
    ...     return [[1 if a[0] == b[0] else -1 for b in B] for a in A]
    >>> goodness_margins(same_initial, ["ant", "bee"], [0, 0], ["ape", "bat"], [0, 1])
    array([ 1., -1.])
    """
    similarity = FunctionSimilarity(similarity) if is_function(similarity) else similarity
    labels, reasonable = label_array(X, y), label_array(X_reasonable, y_reasonable)
    if not len(reasonable):
        raise DataError("There are no reasonable points. Give at least one.")
    classes = getattr(similarity, "classes_", None)
    if classes is None or len(classes) != 2:
        both = np.concatenate([labels.astype(object), reasonable.astype(object)])
        classes = encode_signs(both, both)[0]
    votes = signs_among(classes, X_reasonable, reasonable)
    return margins_among(similarity, X, signs_among(classes, X, labels), X_reasonable, votes)
