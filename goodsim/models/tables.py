"""What the estimators that take a raw table have in common."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from goodsim.errors import DataError
from goodsim.models.columns import ColumnEncoder, positional_names
from goodsim.models.validation import check_parameters, new_rows, training_rows
from goodsim.solvers.arrays import Floats
from goodsim.tables import dense, named_table, table_with_text


class TableClassifier(ClassifierMixin, BaseEstimator):
    """Takes a table of any kind, which may have categories and gaps."""

    _encoder: ColumnEncoder | None

    def _training_rows(self, X: Any) -> Floats:
        self._encoder, named = None, named_table(X)
        table = table_with_text(dense(X)) if named is None else named
        if table is None or len(table) < 2:
            return training_rows(self, dense(X) if table is None else table, raw=True)
        check_parameters(self)
        if named is None:
            table.columns = positional_names(table.shape[1])
        self._adopt_columns(ColumnEncoder.fit(table))
        if named is None:
            del self.feature_names_in_
        return self._new_rows(table)

    def _adopt_columns(self, encoder: ColumnEncoder) -> None:
        self._encoder, self.n_features_in_ = encoder, len(encoder.categories)
        self.feature_names_in_ = np.array(list(encoder.categories), dtype=object)

    def _new_rows(self, X: Any) -> Floats:
        check_is_fitted(self)
        if getattr(X, "shape", ())[:1] == (0,) or (isinstance(X, list) and not X):
            raise DataError("The table has no rows. Give it at least one.")
        if self._encoder is not None:
            return self._encoder.transform(X)
        table = named_table(X)
        return new_rows(self, dense(X) if table is None else table, raw=True)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags


def column_encoder(model: TableClassifier) -> ColumnEncoder | None:
    """What a fitted model knows of its table's columns. None if it was fitted on an array."""
    return model._encoder
