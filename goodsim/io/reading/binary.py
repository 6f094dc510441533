"""Excel workbooks and Parquet, through their own libraries."""

import datetime
import io
import unicodedata
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd

from goodsim import limits
from goodsim.errors import DataError
from goodsim.io.reading.layout import find_table, unique_names
from goodsim.io.reading.numbers import is_number
from goodsim.io.reading.table import IGNORE, TEXT, Overrides, RawTable, text_grid
from goodsim.io.reading.widths import filled_width
from goodsim.text import first_few


@contextmanager
def _damage_explained(kind: str) -> Iterator[None]:
    """Turn any error from a file format's library into a DataError."""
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
        position = _sheet_position(sheets, overrides.sheet, notes)
        as_text: dict[int, list[int]] = defaultdict(list)
        grid = text_grid(_sheet_rows(sheets[position], as_text))
    table = find_table(grid, overrides.header, notes)
    table.sheets = tuple(titles)
    table.numbers_as_text = {name: as_text[place] for name, place in table.places.items()}
    return table


def _sheet_position(sheets: list[Any], wanted: str | int | None, notes: list[str]) -> int:
    """Find the wanted sheet, or else the first that holds a table of some size."""
    titles = [sheet.title for sheet in sheets]
    if wanted in titles:
        return titles.index(wanted)
    if str(wanted) in map(str, range(len(titles))):
        return int(str(wanted))
    if wanted is not None:
        raise DataError(f"There is no sheet {wanted!r}. The sheets are {first_few(titles, 20)}.")
    counts = [
        [len(row) - row.count(None) for row in sheet.iter_rows(max_row=40, values_only=True)]
        for sheet in sheets
    ]
    # Lines of remarks have one cell each, and count only if no sheet has more.
    fewest = 2 if any(count > 1 for rows in counts for count in rows) else 1
    sizes = [min(20, sum(count >= fewest for count in rows)) for rows in counts]
    position = next(at for at, size in enumerate(sizes) if size > max(sizes) / 2 or not max(sizes))
    if others := titles[:position] + titles[position + 1 :]:
        notes.append(f"Sheet {titles[position]!r} was read. You can choose {first_few(others)}.")
    return position


def _sheet_rows(sheet: Any, as_text: dict[int, list[int]]) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's line and cells, as text.

    It also fills `as_text` with, for each column, the lines where a number is stored as text.
    """
    last = 0
    for line, row in enumerate(sheet.iter_rows(values_only=True), start=1):
        limits.check_shape(line - 1, 1)
        cells = list(map(_cell_text, row))
        if not (width := filled_width(cells)):  # formatting alone can run to the sheet's edge
            continue
        yield from ((empty, [""]) for empty in range(last + 1, line) if last)
        for place, value in enumerate(row):
            if isinstance(value, str) and is_number(value.strip()):
                as_text[place].append(line)
        yield (last := line), cells[:width]


def _cell_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    return "" if value is None else unicodedata.normalize("NFC", str(value))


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

    with _damage_explained("Parquet file"):
        _check_unpacked_size(content)
        arrow = pyarrow.parquet.ParquetFile(io.BytesIO(content)).read()
        indexes = (arrow.schema.pandas_metadata or {}).get("index_columns", [])
        names = unique_names([name.strip() for name in arrow.column_names], notes)
        columns = dict(zip(names, (column.to_pandas() for column in arrow.columns), strict=True))
    if not arrow.num_rows or not names:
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
    table.cells = pd.DataFrame(columns).set_axis(range(1, arrow.num_rows + 1))
    return table
