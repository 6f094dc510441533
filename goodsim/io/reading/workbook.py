"""Workbooks, through calamine. openpyxl adds an .xlsx's number formats and formulas."""

import datetime
import io
import re
import unicodedata
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import python_calamine as calamine

from goodsim import limits
from goodsim.errors import DataError, warn
from goodsim.io.reading.header import SAMPLE_ROWS, find_heading
from goodsim.io.reading.options import IGNORE, ReadingOptions
from goodsim.io.reading.table import TEXT, RawTable, damage_explained
from goodsim.option_hints import set_option
from goodsim.text import first_few

KIND = ".xlsx, .xls or .ods workbook"
# openpyxl is slow, and a column's format and formulas show in its first rows.
_INSPECTED_ROWS = 500
Rows = list[list[Any]]


def sheet_names(content: bytes) -> tuple[str, ...]:
    with damage_explained(KIND):
        return tuple(calamine.load_workbook(io.BytesIO(content)).sheet_names)


def read_workbook(
    content: bytes, options: ReadingOptions, remembered: str | int | None, names: Sequence[str]
) -> RawTable:
    """Read a sheet's table. `remembered` is training's sheet, and `names` are the model's."""
    with damage_explained(KIND):
        book = calamine.load_workbook(io.BytesIO(content))
        title = _chosen_sheet(book, options.sheet, remembered)
        sheet = book.get_sheet_by_name(title)
        limits.check_shape(sheet.height - 1, sheet.width)
        rows = sheet.to_python(skip_empty_area=False)
        if b"META-INF/manifest.xml" not in content:  # calamine refuses to look for an .ods's
            _fill_merged_cells(rows, sheet.merged_cell_ranges or [])
        inspected = _first_cells(content, title)
    texts = [list(map(_text, row)) for row in rows]
    filled = [line for line, row in enumerate(texts, start=1) if any(row)]
    first = {line: texts[line - 1] for line in filled[:SAMPLE_ROWS]}
    heading = find_heading(first, len(rows[0]) if rows else 0, options.header, names)
    lines = np.arange(heading.first_line, filled[-1] + 1)
    body = zip(*texts[lines[0] - 1 : lines[-1]], strict=True)
    table = heading.table([pa.array(cells, TEXT) for cells in body], lines)
    table.sheets = tuple(book.sheet_names)
    for place, name in enumerate(table.columns):
        values = [rows[line - 1][place] for line in lines]
        cells = [cell for cell in inspected if cell.column == place + 1 and cell.row >= lines[0]]
        is_stored = [isinstance(value, float | datetime.timedelta) for value in values]
        is_percent = any(map(_is_percentage, cells))
        is_duration = any(isinstance(value, datetime.timedelta) for value in values)
        about = replace(table.about(name), is_percent=is_percent, is_duration=is_duration)
        table.declared[name] = replace(about, stored_lines=lines[is_stored].tolist())
        if is_duration:
            warn(f"Durations were read as seconds, in {name!r}.")
        # Programs leave a formula's result empty, or 0.
        formulas = [cell.coordinate for cell in cells if cell.data_type == "f"]
        if formulas and not any(values) and options.types.get(name) != IGNORE:
            raise DataError(
                f"These formulas have no stored values: {first_few(formulas)}. Open the workbook "
                "in Excel or LibreOffice and save it again, or set their column aside."
            )
    return table


def _chosen_sheet(book: Any, wanted: str | int | None, remembered: str | int | None) -> str:
    """The wanted sheet, or training's, or else the first visible one with a table of some size."""
    titles = book.sheet_names
    by_name = {str(place): title for place, title in enumerate(titles)} | {it: it for it in titles}
    if wanted is not None and str(wanted) not in by_name:
        raise DataError(f"There is no sheet {wanted!r}. The sheets are {first_few(titles, 20)}.")
    if wanted is not None or len(titles) == 1:
        return by_name[str(wanted or 0)]
    sizes = dict.fromkeys(titles, 0)
    for sheet in book.sheets_metadata:
        is_visible = sheet.visible == calamine.SheetVisibleEnum.Visible
        if is_visible and sheet.typ == calamine.SheetTypeEnum.WorkSheet:
            top = book.get_sheet_by_name(sheet.name).to_python(nrows=20)
            sizes[sheet.name] = sum(len(row) - row.count("") > 1 for row in top)  # not remarks
    large = [title for title, size in sizes.items() if size > max(sizes.values()) / 2]
    if not (chosen := by_name.get(str(remembered), "".join(large[:1]))):
        way_out = f"To read one of {first_few(titles)}, {set_option('sheet')}."
        raise DataError(f"No visible sheet holds a table. {way_out}")
    warn(f"Sheet {chosen!r} was read, of {first_few(titles)}.")
    return chosen


def _fill_merged_cells(rows: Rows, ranges: list[Any]) -> None:
    """Copy a merged cell's value to those that it covers.

    A title keeps to its one cell. So does a cell that covers rows or columns with no other value.
    """
    if not ranges or not rows:
        return
    is_filled = np.array(rows, object) != ""
    n_filled, has_values = is_filled.sum(axis=1), np.any(is_filled, axis=0)
    for (top, left), (bottom, right) in ranges:
        if top >= np.argmax(n_filled > 1) and is_filled[top : top + 1, left : left + 1].any():
            for row in top + np.flatnonzero(n_filled[top : bottom + 1]):
                for place in left + np.flatnonzero(has_values[left : right + 1]):
                    rows[row][place] = rows[top][left]


def _first_cells(content: bytes, title: str) -> list[Any]:
    """The cells of an .xlsx's first rows, with formats and formulas. Other formats give none."""
    import openpyxl

    if b"xl/workbook.xml" not in content:  # a zip file lists its parts in plain text
        return []
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about parts that are not read
        sheet = openpyxl.load_workbook(io.BytesIO(content), read_only=True)[title]
        sheet.reset_dimensions()  # which some programs state wrongly
        rows = sheet.iter_rows(max_row=_INSPECTED_ROWS)
        return [cell for row in rows for cell in row if cell.value is not None]


def _is_percentage(cell: Any) -> bool:
    # A % in quotes, or after a backslash, is only shown.
    return cell.data_type in "nf" and "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format or "")


def _text(value: Any) -> str:
    value = value.total_seconds() if isinstance(value, datetime.timedelta) else value
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    return re.sub("\r\n?", "\n", unicodedata.normalize("NFC", str(value)).strip())
