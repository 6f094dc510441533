"""A learned distance, as a transformer and as a similarity."""

from typing import Any

from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from goodsim.models.similarities.interface import FactoredSimilarity
from goodsim.models.validation import NeedsLabelsMixin, new_rows
from goodsim.solvers.arrays import Floats
from goodsim.solvers.neighbors import closeness_factors, squared_diameter
from goodsim.solvers.shortcuts import is_large

NO_DISTANCES = (
    "All training rows are the same, so there are no distances to learn. Add a column that varies."
)


def used_rows(L: Floats) -> Floats:
    """Drop a large L's rows of zeros. On a wide table, most of its rows are."""
    return L[L.any(axis=1)] if is_large(*L.shape) else L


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
        self._n_features_out = rows.shape[1]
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
        mapped : ndarray of shape (n_samples, n_features)
            L x for each row.
        """
        return new_rows(self, X) @ self.components_.T

    def _centred_map(self, X: Floats) -> Floats:
        return (X - self._centre) @ used_rows(self.components_).T

    def _factors(self, X: Floats, Y: Floats) -> tuple[Floats, Floats]:
        return closeness_factors(self._centred_map(X), self._centred_map(Y), self._squared_diameter)
