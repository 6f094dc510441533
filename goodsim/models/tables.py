"""What the estimators that take a raw table have in common."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from goodsim.errors import DataError
from goodsim.models.columns import ColumnEncoder
from goodsim.models.validation import check_parameters, new_rows, training_rows
from goodsim.solvers.arrays import Floats


class TableClassifier(ClassifierMixin, BaseEstimator):
    """Takes an array of numbers, or a DataFrame that may have categories; either with gaps."""

    _encoder: ColumnEncoder | None

    def _training_rows(self, X: Any) -> Floats:
        self._encoder = None
        if not isinstance(X, pd.DataFrame) or len(X) < 2:
            return training_rows(self, X, raw=True)
        check_parameters(self)
        self._adopt_columns(ColumnEncoder.fit(X))
        return self._new_rows(X)

    def _adopt_columns(self, encoder: ColumnEncoder) -> None:
        self._encoder, self.n_features_in_ = encoder, len(encoder.categories)
        self.feature_names_in_ = np.array(list(encoder.categories), dtype=object)

    def _new_rows(self, X: Any) -> Floats:
        check_is_fitted(self)
        if getattr(X, "shape", ())[:1] == (0,) or (isinstance(X, list) and not X):
            raise DataError("The table has no rows. Give it at least one.")
        return new_rows(self, X, raw=True) if self._encoder is None else self._encoder.transform(X)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def column_encoder(model: TableClassifier) -> ColumnEncoder | None:
    """What a fitted model knows of its table's columns. None if it was fitted on an array."""
    return model._encoder
