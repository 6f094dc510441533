"""Encoding a mixed table as numbers, with a 0/1 column for each value of a category."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from goodsim import limits
from goodsim.errors import DataError, warn
from goodsim.models.validation import refuse_misleading_columns
from goodsim.solvers.arrays import Floats
from goodsim.text import listing

_NUMERIC = ("integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty")
# The key in `DataFrame.attrs` under which the reader says, as JSON, how it read the table.
READING = "goodsim.reading"


def _as_text(column: pd.Series) -> pd.Series:
    """Turn a column into text, so that 1, 1.0 and "1" are one category. Missing becomes None."""
    codes, values = pd.factorize(column)
    names = [str(int(v)) if isinstance(v, float) and v.is_integer() else str(v) for v in values]
    return pd.Series(np.array([*names, None], dtype=object)[codes], dtype=object)


@dataclass(frozen=True)
class ColumnEncoder:
    """Turns a DataFrame of numbers and categories into an array of numbers.

    `categories` maps each column's name to None if it holds numbers, and else to its values. Among
    those, None stands for a missing value. `reading` is what the reader said of the table's file.
    """

    categories: dict[str, tuple[str | None, ...] | None]
    reading: str | None = None

    @classmethod
    def fit(cls, table: pd.DataFrame) -> Self:
        refuse_misleading_columns(table.rename(columns=str))
        categories: dict[str, tuple[str | None, ...] | None] = {}
        for name, column in table.items():
            kind = "categorical" if column.dtype == "category" else infer_dtype(column)
            if kind in _NUMERIC:
                categories[str(name)] = None
            elif kind in ("string", "categorical"):
                text = _as_text(column)
                missing = [None] if text.isna().any() else []
                categories[str(name)] = (*sorted(text.dropna().unique()), *missing)
            else:
                raise DataError(
                    f"Column {name!r} holds {kind} values. Make it all numbers or all text."
                )
        encoder = cls(categories, table.attrs.get(READING))
        limits.check_shape(len(table), len(encoder.names), " after encoding")
        return encoder

    @property
    def names(self) -> list[str]:
        return [
            encoded
            for name, values in self.categories.items()
            for encoded in (
                [name] if values is None else [f"{name} = {v or 'missing'}" for v in values]
            )
        ]

    def transform(self, table: Any) -> Floats:
        """Encode a table. A DataFrame's columns are found by name, and an array's by position."""
        if not isinstance(table, pd.DataFrame):
            table = pd.DataFrame(table).infer_objects()
            if table.shape[1] != len(self.categories):
                raise DataError(
                    f"X has {table.shape[1]} features, but the model is expecting "
                    f"{len(self.categories)} features as input. Give it a DataFrame."
                )
            table.columns = list(self.categories)
        table = table.rename(columns=str)
        if absent := [repr(name) for name in self.categories if name not in table]:
            raise DataError(
                f"The model needs the column {listing(absent[:10])}, which the table lacks. Add "
                "it, empty if unknown."
            )
        table = table[list(self.categories)]
        refuse_misleading_columns(table)
        limits.check_shape(len(table), len(self.names), " after encoding")
        encoded, start = np.zeros((len(table), len(self.names))), 0
        for name, values in self.categories.items():
            if values is None:
                encoded[:, start] = _numbers(table[name])
            else:
                positions = _positions(table[name], values)
                known = np.flatnonzero(positions >= 0)
                encoded[known, start + positions[known]] = 1.0
            start += 1 if values is None else len(values)
        return encoded


def _numbers(column: pd.Series) -> Floats:
    try:
        values = column.to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise DataError(
            f"Column {column.name!r} held numbers in training, and now does not ({error})."
        ) from None
    if np.isinf(values).any():
        raise DataError(
            f"The value in row {np.argmax(np.isinf(values))}, column {column.name!r} is infinite. "
            "Correct it, or set it to NaN to have it filled in."
        )
    return values


def _positions(column: pd.Series, values: tuple[str | None, ...]) -> np.ndarray:
    """Each cell's position among the known values, or −1. Warns of values that are new."""
    text = _as_text(column)
    positions = pd.Index([v for v in values if v is not None], dtype=object).get_indexer(text)
    if len(unseen := text[positions < 0].dropna().unique()):
        warn(
            f"Column {column.name!r} has values that training did not, such as {unseen[0]!r}. "
            "They count as none of the known ones."
        )
    return np.where(text.isna() & (None in values), len(values) - 1, positions)
