"""What the classifiers ask of a similarity, ours or a user's."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from goodsim.errors import DataError
from goodsim.models.validation import encode_signs, label_array, new_rows, signs_among
from goodsim.solvers.arrays import Floats, row_blocks


class FactoredSimilarity(BaseEstimator):
    """A similarity of low rank, which never needs its whole matrix."""

    def _factors(self, X: Floats, Y: Floats) -> tuple[Floats, Floats]:
        raise NotImplementedError

    def factors(self, X: Any, Y: Any) -> tuple[Floats, Floats]:
        """U and W such that `similarity(X, Y)` is U Wᵀ."""
        return self._factors(new_rows(self, X), new_rows(self, Y))

    def similarity(self, X: Any, Y: Any) -> Floats:
        """K(x, y) for each row of X and each row of Y; within [−1, 1] on the training rows."""
        U, W = self.factors(X, Y)
        return U @ W.T


def has_factors(similarity: Any) -> bool:
    """False too for a subclass that redefines `similarity`, and so outdates inherited factors."""
    for owner in type(similarity).__mro__:
        if "factors" in vars(owner):
            return callable(similarity.factors)
        if "similarity" in vars(owner):
            break
    return False


def factorise(similarity: Any, X: Any, Y: Any) -> tuple[Floats, Floats | None]:
    """U and W with K = U Wᵀ; or K itself and None, if the similarity gives no factors."""
    if not has_factors(similarity):
        return similarity_matrix(similarity, X, Y), None
    U, W = similarity.factors(X, Y)
    rank = np.shape(U)[-1]
    return _checked(similarity, U, (len(X), rank)), _checked(similarity, W, (len(Y), rank))


def similarity_matrix(similarity: Any, X: Any, Y: Any) -> Floats:
    return _checked(similarity, similarity.similarity(X, Y), (len(X), len(Y)))


def weighted_similarity(similarity: Any, X: Any, Y: Any, weights: Floats) -> Floats:
    """Σ_j weights_j K(x, y_j) for each row of X. `weights` may be several rows of weights."""
    totals = np.empty((*weights.shape[:-1], len(X)))
    for block in row_blocks(len(X), 1 if has_factors(similarity) else len(Y)):
        U, W = factorise(similarity, X[block], Y)
        totals[..., block] = (weights if W is None else weights @ W) @ U.T
    return totals


def margins_among(
    similarity: Any, X: Any, signs: Floats, reasonable: Any, reasonable_signs: Floats
) -> Floats:
    """Each row's margin ℓ g(x), from labels that are already −1 and +1."""
    return signs * weighted_similarity(
        similarity, X, reasonable, reasonable_signs / len(reasonable)
    )


def goodness_loss(margins: Floats, gamma: float) -> float:
    """ε̂: the mean shortfall from the margin γ, in units of γ."""
    return float(np.maximum(1.0 - margins / gamma, 0.0).mean())


def _checked(similarity: Any, values: Any, shape: tuple[int, int]) -> Floats:
    matrix, name = np.asarray(values, dtype=np.float64), type(similarity).__name__
    if matrix.shape != shape:
        raise DataError(f"{name} must give an array of shape {shape}, and gave {matrix.shape}.")
    if not np.isfinite(matrix).all():
        raise DataError(f"{name} gave NaN or infinite similarities. They must be finite.")
    return matrix


def goodness_margins(
    similarity: Any, X: Any, y: Any, X_reasonable: Any, y_reasonable: Any
) -> Floats:
    """Each row's margin ℓ g(x), where g(x) is the mean of ℓ′ K(x, x′) over the reasonable points.

    `similarity` is any fitted similarity. K is the scaled one, so margins of different
    similarities can be compared. For A as learned, see `BilinearSimilarity.margins`.
    """
    labels, reasonable = label_array(X, y), label_array(X_reasonable, y_reasonable)
    if not len(reasonable):
        raise DataError("There are no reasonable points. Give at least one.")
    classes = getattr(similarity, "classes_", None)
    if classes is None or len(classes) != 2:
        both = np.concatenate([labels.astype(object), reasonable.astype(object)])
        classes = encode_signs(both, both)[0]
    votes = signs_among(classes, X_reasonable, reasonable)
    return margins_among(similarity, X, signs_among(classes, X, labels), X_reasonable, votes)
