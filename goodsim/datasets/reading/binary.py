"""Excel workbooks and Parquet, through their own libraries."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd

from goodsim import limits
from goodsim.datasets.reading.layout import find_table, unique_names
from goodsim.datasets.reading.table import IGNORE, TEXT, Overrides, RawTable, some, text_grid
from goodsim.errors import DataError


@contextmanager
def _damage_explained(kind: str) -> Iterator[None]:
    try:
        yield
    except DataError:
        raise
    except Exception as error:  # these libraries raise almost anything on a damaged file
        raise DataError(
            f"The file is not a readable {kind} ({error}). Save it again, or as CSV."
        ) from None


def read_workbook(content: bytes, overrides: Overrides, notes: list[str]) -> RawTable:
    import openpyxl

    with _damage_explained(".xlsx workbook"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which are not read
        limits.check_bytes(
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
        )
        sheets = openpyxl.load_workbook(
            io.BytesIO(content), read_only=True, data_only=True
        ).worksheets
        titles = [sheet.title for sheet in sheets]
        for sheet in sheets:
            sheet.reset_dimensions()  # the stated ones are often wrong
        if overrides.sheet is None:
            sizes = [
                sum(
                    any(cell is not None for cell in row)
                    for row in sheet.iter_rows(max_row=20, values_only=True)
                )
                for sheet in sheets
            ]
            position = next(
                at for at, size in enumerate(sizes) if size > max(sizes) / 2 or not max(sizes)
            )
            if others := titles[:position] + titles[position + 1 :]:
                notes.append(
                    f"Sheet {titles[position]!r} was read. Set sheet to read {some(others)}."
                )
        elif overrides.sheet in titles or overrides.sheet in range(len(titles)):
            position = (
                overrides.sheet
                if isinstance(overrides.sheet, int)
                else titles.index(overrides.sheet)
            )
        else:
            raise DataError(
                f"There is no sheet {overrides.sheet!r}. The sheets are {some(titles, 20)}."
            )
        rows = enumerate(sheets[position].iter_rows(values_only=True), start=1)
        grid = text_grid(
            (line, list(map(_cell_text, row)))
            for line, row in rows
            if any(cell is not None for cell in row)
        )
    table = find_table(grid, overrides.header, notes)
    table.sheets = tuple(titles)
    return table


def _cell_text(value: Any) -> str:
    if isinstance(value, float):  # with an exponent, 1.234 cannot be taken for a thousand and more
        return (
            str(int(value))
            if value.is_integer()
            else repr(value) + "e0" * (repr(value)[-4:-3] == ".")
        )
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return "" if value is None else str(value)


def read_parquet(content: bytes, notes: list[str]) -> RawTable:
    import pyarrow.parquet

    with _damage_explained("Parquet file"):
        file = pyarrow.parquet.ParquetFile(io.BytesIO(content))
        about = file.metadata
        limits.check_shape(about.num_rows, about.num_columns)
        limits.check_bytes(
            sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
        )
        arrow = file.read()
        indexes = (arrow.schema.pandas_metadata or {}).get("index_columns", [])
        names = unique_names([name.strip() for name in arrow.column_names], notes)
        columns = dict(zip(names, (column.to_pandas() for column in arrow.columns), strict=True))
    if not about.num_rows or not names:
        raise DataError("The file has no rows. Check that it was saved with its data.")
    table = RawTable(pd.DataFrame(), notes, decimal=".")
    for name, kind in zip(names, arrow.schema.types, strict=True):
        if name in indexes or pyarrow.types.is_nested(kind) or "binary" in str(kind):
            table.declared[name] = IGNORE
            notes.append(
                f"Column {name!r} was set aside, as "
                f"{'the row names' if name in indexes else 'it holds no plain values'}."
            )
            columns[name] = columns[name].map(repr)
        if columns[name].dtype.kind not in "iuf":
            text = columns[name].astype(object).map(str, na_action="ignore")
            columns[name] = text.astype(TEXT).fillna("").str.strip()
    table.cells = pd.DataFrame(columns).set_axis(range(1, about.num_rows + 1))
    return table
