"""What X is to a classifier, for each kind of similarity that it can be given."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from goodsim.errors import DataError
from goodsim.models.rows import n_rows_of
from goodsim.models.similarity import FunctionSimilarity
from goodsim.models.validation import check_parameters, new_rows, training_rows
from goodsim.rules import is_function
from goodsim.solvers.arrays import Floats, Ints


class Precomputed:
    """A row of X holds its similarities to the training rows, which are known by position."""

    __name__ = "The precomputed matrix"

    def fit(self, X: Floats, y: Any = None) -> Self:
        return self

    def similarity(self, X: Floats, positions: Ints) -> Floats:
        return X[:, positions]


class AnySimilarityMixin:
    """For classifiers whose `similarity` is an object, a function or "precomputed"."""

    similarity: Any

    @property
    def _is_precomputed(self) -> bool:
        return isinstance(self.similarity, str) and self.similarity == "precomputed"

    def _training_rows(self, X: Any) -> tuple[Any, Any]:
        """Check X. Give its rows, and the same as what other rows are compared with."""
        if is_function(self.similarity):
            check_parameters(self)
            for name in ("n_features_in_", "feature_names_in_"):  # of an earlier fit on numbers
                vars(self).pop(name, None)
            rows = _objects(X)
            return rows, rows
        rows = training_rows(self, X)
        if not self._is_precomputed:
            return rows, rows
        if rows.shape[0] != rows.shape[1]:
            raise DataError(
                f"With 'precomputed', X must be the square matrix of similarities between the "
                f"training rows, and its shape is {rows.shape}."
            )
        return rows, np.arange(len(rows))

    def _new_rows(self, X: Any) -> Any:
        check_is_fitted(self)
        return self._checked_rows(X)

    def _checked_rows(self, X: Any) -> Any:
        return _objects(X) if is_function(self.similarity) else new_rows(self, X)

    def _fitted_similarity(self, rows: Any, labels: np.ndarray) -> Any:
        if self._is_precomputed:
            return Precomputed()
        if is_function(self.similarity):
            return FunctionSimilarity(self.similarity)
        similarity = clone(self.similarity, safe=False)
        similarity.fit(rows, labels)
        return similarity

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.pairwise = self._is_precomputed
        takes_anything = is_function(self.similarity)
        tags.no_validation = tags.input_tags.string = tags.input_tags.sparse = takes_anything
        return tags


def _objects(X: Any) -> Any:
    """X as it is, if its items can be counted and picked by position."""
    if hasattr(X, "__array__") and not hasattr(X, "shape"):
        X = np.asarray(X)
    if not _has_rows(X):
        raise DataError(
            f"X must be a list, an array or a table, with one item for each row, not a "
            f"{type(X).__name__}."
        )
    if not n_rows_of(X):
        raise DataError("X has no rows. Give it at least one.")
    return X


def _has_rows(X: Any) -> bool:
    if hasattr(X, "shape"):  # checked first, since a DOK sparse matrix is also a Mapping
        return len(X.shape) > 0
    is_sequence = hasattr(X, "__len__") and hasattr(X, "__getitem__")
    return is_sequence and not isinstance(X, str | bytes | Mapping)
