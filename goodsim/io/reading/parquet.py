"""Parquet, with the types that the file declares."""

import io
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from goodsim import limits
from goodsim.errors import DataError
from goodsim.io.reading.options import CATEGORY
from goodsim.io.reading.table import TEXT, Declared, RawTable, damage_explained, unique_names

_BATCH_ROWS = 4096


def read_parquet(content: bytes) -> RawTable:
    with damage_explained("Parquet file"):
        file = pyarrow.parquet.ParquetFile(io.BytesIO(content))
        limits.check_shape(file.metadata.num_rows, len(file.schema_arrow))
        # The stated sizes count a repeated value once, so the batches are measured as they come.
        batches, size = [], 0
        for batch in file.iter_batches(_BATCH_ROWS):
            limits.check_bytes(size := size + batch.nbytes)
            batches.append(batch)
        arrow = pa.Table.from_batches(batches, file.schema_arrow)
        if not len(arrow):
            raise DataError("The Parquet file has no rows. Check that it was saved with its data.")
        about = arrow.schema.pandas_metadata or {}
        arrow, index = _with_row_names(arrow, about.get("index_columns", []))
        # Arrow restores only categories of text. pandas lists those of numbers too.
        categories = {
            each["field_name"]
            for each in about.get("columns", [])
            if each["pandas_type"] == "categorical"
        }
        table = RawTable({}, np.arange(len(arrow)) + 1, [])
        names = unique_names(map(str.strip, arrow.column_names), table.notes)
        for name, stored_name, column in zip(names, arrow.column_names, arrow.columns, strict=True):
            kind = column.type
            cells = table.columns[name] = _cells(column.combine_chunks())
            if stored_name in index:
                table.declared[name] = Declared(set_aside_as="it names the rows")
            elif pa.types.is_nested(kind) or "binary" in str(kind):
                table.declared[name] = Declared(set_aside_as="it holds no plain values")
            elif pa.types.is_dictionary(kind) or stored_name in categories:
                values = filter(None, cells.cast(TEXT).unique().to_pylist())
                table.declared[name] = Declared(CATEGORY, list(values))
            elif pa.types.is_duration(kind):
                table.declared[name] = Declared(is_duration=True)
                table.notes.append(f"Durations were read as seconds, in {name!r}.")
            elif pa.types.is_temporal(kind):
                table.declared[name] = Declared(set_aside_as="dates")
    return table


def _with_row_names(arrow: Any, index: list[Any]) -> tuple[Any, list[str]]:
    """Add a named index that pandas stores as a range alone. Also give the index's columns."""
    names = [each for each in index if isinstance(each, str)]
    for each in index:
        if isinstance(each, dict) and each["name"] not in (None, *arrow.column_names):
            steps = np.arange(each["start"], each["stop"], each["step"])
            if len(steps) == len(arrow):  # else the rows were filtered since
                arrow = arrow.append_column(str(each["name"]), [steps])
                names.append(str(each["name"]))
    return arrow, names


def _cells(column: Any) -> Any:
    """A column as numbers if it holds them, and else as text."""
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    kind = column.type
    if pa.types.is_duration(kind):
        return pa.array(column.to_pandas().dt.total_seconds())
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        return column
    if "string" not in str(kind) or pa.types.is_nested(kind):
        spec = "f" if pa.types.is_decimal(kind) else ""  # or a small one would be written 1E-8
        column = pa.array(
            [None if it is None else format(it, spec) for it in column.to_pylist()], TEXT
        )
    return pc.utf8_trim_whitespace(column.cast(TEXT).fill_null(""))
