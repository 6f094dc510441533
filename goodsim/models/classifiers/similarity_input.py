"""Checking a classifier's X, which depends on the kind of similarity that it was given."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from goodsim.errors import DataError
from goodsim.models.similarities.interface import FunctionSimilarity
from goodsim.models.validation import check_parameters, new_rows, training_rows
from goodsim.rules import is_function
from goodsim.solvers.arrays import Floats, Ints
from goodsim.tables import n_rows_of


class Precomputed:
    """A similarity that looks its values up in X, which has a column for each training row.

    The second argument of `similarity` is therefore positions of training rows, and not rows.
    """

    __name__ = "The precomputed matrix"

    def similarity(self, X: Floats, positions: Ints) -> Floats:
        return X[:, positions]


class AnySimilarityMixin:
    """For classifiers whose `similarity` is an object, a function or "precomputed"."""

    similarity: Any

    @property
    def _is_precomputed(self) -> bool:
        return isinstance(self.similarity, str) and self.similarity == "precomputed"

    def _training_rows(self, X: Any) -> tuple[Any, Any]:
        """Check X for `fit`. Return its rows, and what to pass as a similarity's second argument.

        That is the rows again, or their positions with "precomputed".
        """
        if is_function(self.similarity):
            check_parameters(self)
            for name in ("n_features_in_", "feature_names_in_"):  # of an earlier fit on numbers
                vars(self).pop(name, None)
            rows = _rows_of_any_kind(X)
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
        return _rows_of_any_kind(X) if is_function(self.similarity) else new_rows(self, X)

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


def _rows_of_any_kind(X: Any) -> Any:
    """Check that X has items that can be counted and picked by position, and return it."""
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
