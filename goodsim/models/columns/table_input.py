"""The base of classifiers that take a raw table: checking and encoding its columns."""

from collections.abc import Callable, Iterator, ValuesView
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from goodsim.errors import DataError
from goodsim.models import validation
from goodsim.models.columns.encoding import ColumnEncoder, columns_to_flag, positional_names
from goodsim.models.labels import Labels
from goodsim.solvers.arrays import Floats
from goodsim.tables import dense, named_table, table_with_text


class TableClassifier(ClassifierMixin, BaseEstimator):
    """Takes a table of any kind, which may have categories and gaps."""

    _encoder: ColumnEncoder | None
    _scores: Callable[[Floats], Floats]  # of rows that are encoded, and scaled or embedded
    class_weight: Any

    def _training_rows(self, X: Any, weights: Floats | None) -> Floats:
        self._encoder, named = None, named_table(X)
        table = table_with_text(dense(X)) if named is None else named
        if table is None or len(table) < 2:
            rows = validation.training_rows(self, dense(X) if table is None else table, raw=True)
            if not columns_to_flag(table := pd.DataFrame(rows, copy=False), weights):
                return rows
        validation.check_parameters(self)
        if named is None:
            table.columns = positional_names(table.shape[1])
        self._set_encoder(ColumnEncoder.fit(table, weights))
        if named is None:
            del self.feature_names_in_
        return self._new_rows(table)

    def _set_encoder(self, encoder: ColumnEncoder) -> None:
        self._encoder, self.n_features_in_ = encoder, len(encoder.categories)
        self.feature_names_in_ = np.array(list(encoder.categories), dtype=object)

    def _new_rows(self, X: Any) -> Floats:
        check_is_fitted(self)
        if isinstance(X, str | PathLike):
            raise DataError("X must be a table, not a path. Read the file first.")
        if isinstance(X, Iterator | ValuesView):  # its rows may name their cells
            X = list(X)
        if getattr(X, "shape", ())[:1] == (0,) or (isinstance(X, list) and not X):
            raise DataError("The table has no rows. Give it at least one.")
        if self._encoder is not None:
            return self._encoder.transform(X)
        table = named_table(X)
        return validation.new_rows(self, dense(X) if table is None else table, raw=True)

    @property
    def _encoded_names(self) -> list[str]:
        return self._encoder.names if self._encoder else positional_names(self.n_features_in_)

    @property
    def _vector_columns(self) -> tuple[int, ...]:
        return self._encoder.vector_columns if self._encoder else ()

    @property
    def _blocks(self) -> list[slice]:
        """Where each column of training lies among the encoded ones."""
        if self._encoder is None:
            return [slice(at, at + 1) for at in range(self.n_features_in_)]
        return list(self._encoder.blocks.values())

    def _rows_and_labels(self, X: Any, y: Any, sample_weight: Any = None) -> tuple[Floats, Labels]:
        """Check the input of `fit`, set `classes_`, and give the table as numbers."""
        weights = validation.checked_weights(sample_weight, y)
        rows = self._training_rows(X, weights)
        self.classes_, codes = validation.encode_classes(rows, y)
        return rows, Labels.from_codes(self.classes_, codes, self.class_weight, weights)

    def _shaped_like(self, X: Any, values: Floats) -> pd.DataFrame:
        """Give values by row and training column X's index and columns. Its other columns get 0."""
        table = named_table(X)
        if table is None:
            return pd.DataFrame(values, columns=getattr(self, "feature_names_in_", None))
        names = [str(name) for name in table.columns]
        own = list(self._encoder.categories) if self._encoder else []
        if own and set(own) <= set(names):
            values = pd.DataFrame(values, columns=own).reindex(columns=names, fill_value=0.0)
        columns = X.columns if isinstance(X, pd.DataFrame) else table.columns
        return pd.DataFrame(np.asarray(values), index=table.index, columns=columns)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags


def column_encoder(model: TableClassifier) -> ColumnEncoder | None:
    """What a fitted model knows of its table's columns. None if it did not encode them."""
    return model._encoder
