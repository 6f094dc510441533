"""A learned distance, as a transformer and as a similarity."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from goodsim.errors import DataError
from goodsim.models.similarities.interface import FactoredSimilarity
from goodsim.models.validation import NeedsLabelsMixin, flattened_tuples, new_rows
from goodsim.solvers.arrays import Floats
from goodsim.solvers.neighbors import closeness_factors, squared_diameter
from goodsim.solvers.shortcuts import is_large

NO_DISTANCES = (
    "All training rows are the same, so there are no distances to learn. Add a column that varies."
)


def used_rows(L: Floats) -> Floats:
    """Drop a large L's rows of zeros. On a wide table, most of its rows are."""
    return L[L.any(axis=1)] if is_large(*L.shape) else L


def _distance(L: Floats, u: Any, v: Any, squared: bool = False) -> float:
    square = float(np.sum((L @ np.subtract(np.ravel(u), np.ravel(v), dtype=float)) ** 2))
    return square if squared else square**0.5


class LearnedDistance(
    NeedsLabelsMixin, ClassNamePrefixFeaturesOutMixin, TransformerMixin, FactoredSimilarity
):
    """The base of estimators that learn a linear map L from labelled rows.

    As a similarity it is 1 − 2‖L(x − x′)‖²/D², where D is the largest distance between mapped
    training rows. A subclass's `fit` hands L to `_set_map`.
    """

    def _set_map(self, L: Floats, rows: Floats) -> None:
        """Store L, and find from the training rows the scale of the similarity."""
        self.components_ = L
        self._n_features_out = len(L)
        self._centre = rows.mean(axis=0)
        self._squared_diameter = squared_diameter(self._centred_map(rows)) or 1.0

    def transform(self, X: Any) -> Floats:
        """Map rows to the space in which the learned distance is the Euclidean one.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The rows to map.

        Returns
        -------
        mapped : ndarray of shape (n_samples, n_components)
            L x for each row.
        """
        return new_rows(self, X) @ self.components_.T

    def get_mahalanobis_matrix(self) -> Floats:
        """Compute the matrix of the learned distance.

        Returns
        -------
        M : ndarray of shape (n_features, n_features)
            LᵀL. The distance from x to x′ is the root of (x − x′)ᵀM (x − x′).
        """
        check_is_fitted(self)
        return self.components_.T @ self.components_

    def pair_distance(self, pairs: Any) -> Floats:
        """Compute the learned distance within each pair of rows.

        Parameters
        ----------
        pairs : array-like of shape (n_pairs, 2, n_features)
            The pairs.

        Returns
        -------
        distances : ndarray of shape (n_pairs,)
            They are not squared.
        """
        check_is_fitted(self)
        if (rows := flattened_tuples(pairs, 2)) is None:
            raise DataError("pairs must be of the shape (n, 2, n_features). For one, give [pair].")
        names = getattr(self, "feature_names_in_", ())
        named = pd.DataFrame(rows, columns=names) if len(names) == rows.shape[1] else rows
        rows = new_rows(self, named)
        return np.linalg.norm((rows[::2] - rows[1::2]) @ self.components_.T, axis=1)

    def pair_score(self, pairs: Any) -> Floats:
        """Score how alike the two rows of each pair are.

        For pairs, see `LMNN.pair_distance`.

        Returns
        -------
        scores : ndarray of shape (n_pairs,)
            Minus the distance, so higher is more alike.
        """
        return -self.pair_distance(pairs)

    def get_metric(self) -> Callable[..., float]:
        """Make the learned distance a function, for scikit-learn's `metric` parameters.

        Returns
        -------
        metric : callable
            `metric(u, v, squared=False)`, of two rows. Fitting again does not change it.
        """
        check_is_fitted(self)
        return partial(_distance, self.components_.copy())

    def _centred_map(self, X: Floats) -> Floats:
        return (X - self._centre) @ used_rows(self.components_).T

    def _factors(self, X: Floats, Y: Floats) -> tuple[Floats, Floats]:
        return closeness_factors(self._centred_map(X), self._centred_map(Y), self._squared_diameter)
