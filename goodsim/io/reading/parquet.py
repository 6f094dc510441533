"""Parquet, with the types that the file declares."""

import io
import re
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from goodsim import limits
from goodsim.column_kinds import CATEGORY, vectors
from goodsim.errors import DataError, warn
from goodsim.io.reading.table import TEXT, Declared, RawTable, damage_explained, unique_names


def read_parquet(content: bytes) -> RawTable:
    with damage_explained("Parquet file"):
        file, size = pyarrow.parquet.ParquetFile(io.BytesIO(content)), 0
        limits.check_shape(file.metadata.num_rows, len(file.schema_arrow))
        for batch in file.iter_batches(4096):  # the stated sizes count a repeated value once
            limits.check_bytes(size := size + batch.nbytes)
        frame = pd.read_parquet(io.BytesIO(content), dtype_backend="pyarrow")
        if frame.empty:
            raise DataError("The file has no rows. Check that it was saved with its data.")
        # Arrow restores only categories of text. pandas lists those of numbers too.
        listed = (file.schema_arrow.pandas_metadata or {}).get("columns", [])
        categories = [str(each["name"]) for each in listed if each["pandas_type"] == "categorical"]
        has_index = frame.index.name or not isinstance(frame.index, pd.RangeIndex)
        index = frame.index.to_frame().add_prefix("" if frame.index.name else "index ")
        table = RawTable({}, np.arange(len(frame)) + 1)
        pairs = [*frame.items(), *(index.items() if has_index else ())]
        names = unique_names([str(key).strip() for key, _ in pairs])
        for name, (key, values) in zip(names, pairs, strict=True):
            column = pa.chunked_array(pa.array(values)).combine_chunks()
            if "list" in str(column.type) and column.null_count < len(column):
                with suppress(DataError):  # lists of text, or of several lengths, are set aside
                    table.add_vectors(name, vectors(column.to_pandas()))
                    if "int" in str(column.type):  # they may be codes, to write back whole
                        table.columns[name] = _cells(column)
                    continue
            kind, table.columns[name] = column.type, _cells(column)
            if pa.types.is_dictionary(kind) or str(key) in categories:
                found = table.columns[name].cast(TEXT).unique().to_pylist()
                table.declared[name] = Declared(CATEGORY, found)
            elif pa.types.is_duration(kind):
                table.declared[name] = Declared(is_duration=True)
                warn(f"Durations were read as seconds, in {name!r}.")
            elif pa.types.is_decimal(kind):
                table.declared[name] = Declared(stored_lines=table.lines.tolist())
            elif re.match("ext|.*(list|struct|map|binary)", str(kind)):
                table.declared[name] = Declared(set_aside_as=f"it is of type {kind}")
            if key not in frame:
                table.declared[name] = Declared(set_aside_as="it names the rows")
    return table


def _cells(column: Any) -> Any:
    """A column as numbers if it holds them, and else as text."""
    column = column.dictionary_decode() if pa.types.is_dictionary(column.type) else column
    if pa.types.is_duration(column.type):
        return pa.array(column.to_pandas().dt.total_seconds())
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return column
    if column.type not in (pa.string(), TEXT) and not pa.types.is_temporal(column.type):
        spec = "f" if pa.types.is_decimal(column.type) else ""  # or a small one is written 1E-8
        column = pa.array(["" if it is None else format(it, spec) for it in column.to_pylist()])
    return pc.utf8_trim_whitespace(column.cast(TEXT).fill_null(""))
