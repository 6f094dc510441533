"""Workbooks, through calamine. openpyxl adds an .xlsx's number formats and formulas."""

import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import python_calamine as calamine

from goodsim import limits
from goodsim.errors import DataError
from goodsim.io.reading.header import SAMPLE_ROWS, find_heading
from goodsim.io.reading.options import IGNORE, ReadingOptions
from goodsim.io.reading.rows import examples_of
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
    notes: list[str] = []
    with damage_explained(KIND):
        book = calamine.load_workbook(io.BytesIO(content))
        title = _chosen_sheet(book, options.sheet, remembered, notes)
        sheet = book.get_sheet_by_name(title)
        limits.check_shape(sheet.height - 1, sheet.width)
        rows = sheet.to_python(skip_empty_area=False)
        _fill_merged_cells(rows, sheet.merged_cell_ranges or [])
        inspected = _first_cells(content, title)
    percentages = {cell.column - 1 for cell in inspected if _is_percentage(cell)}
    durations = _durations_as_seconds(rows)
    texts = [list(map(_text, row)) for row in rows]
    filled = [line for line, row in enumerate(texts, start=1) if any(row)]
    first = {line: texts[line - 1] for line in filled[:SAMPLE_ROWS]}
    heading = find_heading(first, len(rows[0]) if rows else 0, options.header, names)
    lines = np.arange(heading.first_line, filled[-1] + 1)
    body = zip(*texts[lines[0] - 1 : lines[-1]], strict=True)
    table = heading.table([pa.array(cells, TEXT) for cells in body], lines)
    table.sheets, table.notes = tuple(book.sheet_names), notes + table.notes
    for place, name in enumerate(table.columns):
        table.declared[name] = replace(
            table.about(name),
            is_percent=place in percentages,
            is_duration=place in durations,
            stored_lines=[
                line for line in lines.tolist() if isinstance(rows[line - 1][place], float)
            ],
        )
        if place in durations:
            table.notes.append(f"Durations were read as seconds, in {name!r}.")
    _refuse_uncalculated(table, rows, inspected, options)
    return table


def _chosen_sheet(
    book: Any, wanted: str | int | None, remembered: str | int | None, notes: list[str]
) -> str:
    """The wanted sheet, or training's, or else the first visible one with a table of some size."""
    titles = book.sheet_names
    by_name = {str(place): title for place, title in enumerate(titles)} | {it: it for it in titles}
    if wanted is not None:
        if str(wanted) not in by_name:
            raise DataError(
                f"There is no sheet {wanted!r}. The sheets are {first_few(titles, 20)}."
            )
        return by_name[str(wanted)]
    if len(titles) == 1:
        return titles[0]
    sizes, hidden = {}, []
    for sheet in book.sheets_metadata:
        if sheet.visible != calamine.SheetVisibleEnum.Visible:
            hidden.append(sheet.name)
        elif sheet.typ == calamine.SheetTypeEnum.WorkSheet:
            top = book.get_sheet_by_name(sheet.name).to_python(nrows=20)
            # Lines of remarks have one cell each.
            sizes[sheet.name] = sum(len(row) - row.count("") > 1 for row in top)
    largest = max(sizes.values(), default=0)
    if hidden and largest < 2 and str(remembered) not in by_name:
        raise DataError(
            f"No visible sheet holds a table. To read a hidden one, such as {first_few(hidden)}, "
            f"{set_option('sheet', hidden[0])}."
        )
    chosen = by_name.get(str(remembered)) or next(
        title for title, size in sizes.items() if size > largest / 2 or not largest
    )
    others = [title for title in titles if title != chosen]
    notes.append(f"Sheet {chosen!r} was read. You can choose {first_few(others)}.")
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

    file = io.BytesIO(content)
    if not zipfile.is_zipfile(file) or "xl/workbook.xml" not in zipfile.ZipFile(file).namelist():
        return []
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about parts that are not read
        sheet = openpyxl.load_workbook(file, read_only=True)[title]
        sheet.reset_dimensions()  # which some programs state wrongly
        rows = sheet.iter_rows(max_row=_INSPECTED_ROWS)
        return [cell for row in rows for cell in row if cell.value is not None]


def _is_percentage(cell: Any) -> bool:
    # A % in quotes, or after a backslash, is only shown.
    return cell.data_type in "nf" and "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format or "")


def _durations_as_seconds(rows: Rows) -> set[int]:
    """Turn durations into seconds, and return the places of their columns."""
    places = set()
    for row in rows:
        for place, value in enumerate(row):
            if isinstance(value, datetime.timedelta):
                row[place] = value.total_seconds()
                places.add(place)
    return places


def _text(value: Any) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    return re.sub("\r\n?", "\n", unicodedata.normalize("NFC", str(value)).strip())


def _refuse_uncalculated(
    table: RawTable, rows: Rows, inspected: list[Any], options: ReadingOptions
) -> None:
    """Refuse a table in which no formula has a result. Programs leave those empty, or 0."""
    if not (formulas := [cell for cell in inspected if cell.data_type == "f"]):
        return
    names, lines = list(table.columns), set(examples_of(table).lines)
    results = (
        row[it.column - 1 : it.column] for it in formulas for row in rows[it.row - 1 : it.row]
    )
    ignored = {place for place, name in enumerate(names, 1) if options.types.get(name) == IGNORE}
    needed = [it.coordinate for it in formulas if it.row in lines and it.column not in ignored]
    if needed and not any(map(any, results)):
        raise DataError(
            f"These formulas have no stored values: {first_few(needed)}. Open the workbook in "
            "Excel or LibreOffice, let it calculate them, and save it again. If they are all "
            "meant to be blank or 0, set their column aside."
        )
