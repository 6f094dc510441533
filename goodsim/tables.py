"""Taking any table that people have: its rows, or all of it as a DataFrame or an array."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any

import narwhals
import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from goodsim import limits
from goodsim.errors import DataError


def named_table(X: Any) -> pd.DataFrame | None:
    """X as a DataFrame with one name for each column, or None if its columns have no names.

    Polars and Arrow tables have names, and so have a list of dicts, a dict of columns and a
    structured array.
    """
    if isinstance(X, pd.DataFrame):
        return plain_frame(X)
    if isinstance(X, np.ndarray):
        return pd.DataFrame(X) if X.dtype.names else None
    if sparse.issparse(X):  # one of its formats is a dict
        return None
    if isinstance(X, Mapping):
        return plain_frame(_from_columns(X))
    if isinstance(X, Sequence):
        return _from_records(X)
    if hasattr(X, "column_names") and hasattr(X, "to_pandas"):  # narwhals lacks Arrow's batches
        return plain_frame(X.to_pandas(types_mapper=_dictionary_dtype))
    table = narwhals.from_native(X, pass_through=True)
    if isinstance(table, narwhals.LazyFrame):
        table = table.collect()
    return table.to_pandas() if isinstance(table, narwhals.DataFrame) else None


def _dictionary_dtype(kind: pa.DataType) -> pd.ArrowDtype | None:
    """Arrow cannot restore a dictionary column from the dtype that pandas noted for it."""
    return pd.ArrowDtype(kind) if pa.types.is_dictionary(kind) else None


def plain_frame(table: pd.DataFrame) -> pd.DataFrame:
    """Join names of several levels, and turn Arrow's dictionary columns into categories."""
    if isinstance(table.columns, pd.MultiIndex):
        names = [" / ".join(str(part) for part in parts if part != "") for parts in table.columns]
        table = table.set_axis(names, axis=1)
    for position, kind in enumerate(table.dtypes):
        if isinstance(kind, pd.ArrowDtype) and pa.types.is_dictionary(kind.pyarrow_dtype):
            values = pa.array(table.iloc[:, position]).cast(kind.pyarrow_dtype.value_type)
            table = table.copy(deep=False)
            table.isetitem(position, pd.Categorical(values.to_pandas(integer_object_nulls=True)))
    return table


def _from_columns(columns: Mapping[Any, Any]) -> pd.DataFrame:
    try:
        return pd.DataFrame(columns)
    except ValueError as error:
        raise DataError(
            f"The dict is not a table ({error}). Give each name a list of values, all of one "
            "length. For a single row, put the dict in a list."
        ) from None


def _from_records(rows: Sequence[Any]) -> pd.DataFrame | None:
    """A list of rows that each name their cells: dicts, Series or named tuples."""

    def is_named(row: Any) -> bool:
        if hasattr(row, "_fields"):  # a name that Python would not take became "_0", and is lost
            return not any(name.startswith("_") for name in row._fields)
        return isinstance(row, Mapping | pd.Series)

    if not any(map(is_named, rows)):
        return None
    if not all(map(is_named, rows)):
        raise DataError("Some rows name their cells and others do not. Give all in one form.")
    records = [row._asdict() if isinstance(row, tuple) else dict(row) for row in rows]  # type: ignore[attr-defined]
    return plain_frame(pd.DataFrame(records))


def dense(X: Any) -> Any:
    """A sparse matrix with its zeros written out. Anything else is given back as it is."""
    if not sparse.issparse(X):
        return X
    if np.prod(X.shape, dtype=float) > limits.MAX_CELLS:
        raise DataError(
            f"With its zeros, the sparse matrix is over the limit of {limits.MAX_CELLS:,} cells. "
            "Use fewer rows, or fewer columns, as TruncatedSVD gives."
        )
    return X.toarray()


def table_with_text(X: Any) -> pd.DataFrame | None:
    """An array or a list of rows as a DataFrame, if it has text that is not numbers; else None."""
    if isinstance(X, np.ndarray) and X.dtype.kind not in "OUT":
        return None
    with suppress(TypeError, ValueError):
        np.asarray(X, dtype=np.float64)
        return None
    cells = np.asarray(X, dtype=object)
    if cells.ndim == 1 and isinstance(cells[0], str):
        raise DataError('X is one column of text. Give a table, as pd.DataFrame({"text": X}) is.')
    if cells.ndim != 2 or not any(isinstance(cell, str) or cell is pd.NA for cell in cells.flat):
        return None
    # NumPy turns a mixed table's numbers into text. Beside real numbers, "007" is meant as text.
    has_numbers = any(isinstance(cell, Real) and not pd.isna(cell) for cell in cells.flat)
    columns = (_numbers_if_all_are(column, keeps_text=has_numbers) for column in cells.T)
    return pd.DataFrame(dict(enumerate(columns)))


def _numbers_if_all_are(cells: np.ndarray, *, keeps_text: bool) -> np.ndarray:
    if keeps_text and any(isinstance(cell, str) for cell in cells):
        return cells
    try:
        return np.where(pd.isna(cells), np.nan, cells).astype(np.float64)
    except (TypeError, ValueError):
        return cells


def n_rows_of(X: Any) -> int:
    return X.shape[0] if hasattr(X, "shape") else len(X)


def take_rows(X: Any, rows: slice | np.ndarray) -> Any:
    """Some of the rows, in the same kind of container."""
    if hasattr(X, "iloc"):
        return X.iloc[rows]
    if hasattr(X, "shape"):
        return (X.tocsr() if sparse.issparse(X) else X)[rows]
    return [X[at] for at in np.arange(len(X))[rows].tolist()]
