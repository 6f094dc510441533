"""Parquet, through pyarrow, with the types that the file declares."""

import io
from typing import Any

import pandas as pd

from goodsim import limits
from goodsim.errors import DataError
from goodsim.io.reading.layout import unique_names
from goodsim.io.reading.signatures import damage_explained
from goodsim.io.reading.table import CATEGORY, DATES, IGNORE, TEXT, RawTable, mark_durations


def _check_unpacked_size(content: bytes) -> None:
    """Refuse a Parquet file that would be past a size limit once it is unpacked.

    Its stated sizes are not enough, since they count a value once however often it repeats.
    """
    import pyarrow.compute
    import pyarrow.parquet

    about = pyarrow.parquet.ParquetFile(io.BytesIO(content)).metadata
    limits.check_shape(about.num_rows, about.num_columns)
    groups = [about.row_group(at) for at in range(about.num_row_groups)]
    limits.check_bytes(sum(group.total_byte_size for group in groups))
    size = 0
    for at in range(about.num_columns):
        column, chunks = about.schema.column(at), [group.column(at) for group in groups]
        size += sum(chunk.num_values for chunk in chunks) * max(8, column.length or 0)
        limits.check_bytes(size)
        if column.physical_type != "BYTE_ARRAY":
            continue
        # Read as a dictionary, text can be measured without expanding its repeats. Delta-encoded
        # text cannot be read so, and is read in small batches.
        is_delta = any("DELTA" in name for chunk in chunks for name in chunk.encodings)
        file = pyarrow.parquet.ParquetFile(
            io.BytesIO(content), metadata=about, read_dictionary=None if is_delta else [at]
        )
        for batch in file.reader.iter_batches(
            64 if is_delta else 1 << 20, range(len(groups)), column_indices=[at]
        ):
            values = batch.column(0)
            while pyarrow.types.is_nested(values.type) and hasattr(values, "flatten"):
                is_struct = pyarrow.types.is_struct(values.type)
                values = values.field(0) if is_struct else values.values
            if pyarrow.types.is_dictionary(values.type):
                lengths = pyarrow.compute.binary_length(values.dictionary).take(values.indices)
                size += lengths.sum().as_py() or 0
            else:
                size += values.nbytes
            limits.check_bytes(size)


def read_parquet(content: bytes, notes: list[str]) -> RawTable:
    import pyarrow.parquet

    table = RawTable(pd.DataFrame(), notes, decimal=".")
    with damage_explained("Parquet file"):
        _check_unpacked_size(content)
        arrow = pyarrow.parquet.ParquetFile(io.BytesIO(content)).read()
        if not arrow.num_rows or not arrow.num_columns:
            raise DataError("The file has no rows. Check that it was saved with its data.")
        about = arrow.schema.pandas_metadata or {}
        arrow, index = _with_row_names(arrow, about.get("index_columns", []))
        # pyarrow restores only categories of text. pandas lists those of numbers too.
        categorical = {
            column.get("field_name")
            for column in about.get("columns", [])
            if column.get("pandas_type") == "categorical"
        }
        names = unique_names([name.strip() for name in arrow.column_names], notes)
        columns, durations = {}, []
        for name, field, column in zip(names, arrow.schema, arrow.columns, strict=True):
            is_category = pyarrow.types.is_dictionary(field.type) or field.name in categorical
            if pyarrow.types.is_dictionary(field.type):
                column = column.cast(field.type.value_type)
            is_index = field.name in index
            columns[name] = _cells(column, as_text=is_category)
            if is_index or _is_compound(column.type):
                table.declared[name] = IGNORE
                why = "the row names" if is_index else "it holds no plain values"
                notes.append(f"Column {name!r} was set aside, as {why}.")
            elif is_category:
                table.declared[name] = CATEGORY
                table.categories[name] = tuple(filter(None, columns[name].unique()))
            elif pyarrow.types.is_duration(column.type):
                durations.append(name)
            elif pyarrow.types.is_temporal(column.type):
                table.set_aside[name] = DATES
    mark_durations(table, durations)
    table.cells = pd.DataFrame(columns).set_axis(range(1, arrow.num_rows + 1))
    return table


def _with_row_names(arrow: Any, index: list[Any]) -> tuple[Any, list[str]]:
    """Add a named index of consecutive numbers, which pandas stores as its two ends alone.

    Returns the table, and the names of its index's columns.
    """
    names = [each for each in index if isinstance(each, str)]
    for each in index:
        if isinstance(each, dict) and each["name"] not in (None, *arrow.column_names):
            steps = range(each["start"], each["stop"], each["step"])
            if len(steps) == arrow.num_rows:  # else the rows were filtered since
                arrow = arrow.append_column(str(each["name"]), [list(steps)])
                names.append(str(each["name"]))
    return arrow, names


def _is_compound(kind: Any) -> bool:
    import pyarrow

    return pyarrow.types.is_nested(kind) or "binary" in str(kind)


def _cells(column: Any, *, as_text: bool) -> pd.Series:
    """A column as numbers if it holds them and is no category, and else as text."""
    import pyarrow

    # pandas would make floats of the integers in a list, and write a small decimal as 1E-8.
    if _is_compound(column.type) or pyarrow.types.is_decimal(column.type):
        spec = "" if _is_compound(column.type) else "f"
        texts = ["" if each is None else format(each, spec) for each in column.to_pylist()]
        return pd.Series(texts, dtype=TEXT)
    values = column.to_pandas()
    if pyarrow.types.is_duration(column.type):
        values = values.dt.total_seconds()
    elif pyarrow.types.is_integer(column.type):
        if as_text:
            return column.cast(pyarrow.string()).to_pandas().astype(TEXT).fillna("")
        if column.null_count:  # NumPy would make them floats, which round long integers
            exact = pd.Int64Dtype() if column.type != pyarrow.uint64() else pd.UInt64Dtype()
            values = column.cast(exact.name.lower()).to_pandas(types_mapper=lambda _: exact)
    if values.dtype.kind in "iuf":
        if not as_text:
            return values
        values = values.map("{:.15g}".format, na_action="ignore")
    return values.astype(object).map(str, na_action="ignore").astype(TEXT).fillna("").str.strip()
