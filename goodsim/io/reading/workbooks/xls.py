"""Excel's old .xls. calamine gives the values, and xlrd the number formats, which it leaves out."""

import io
from collections.abc import Iterator
from functools import partial
from typing import Any

from goodsim.io.reading.workbooks.sheet import Area, Marks, Sheet, meaning_of


def sheets(content: bytes) -> list[Sheet]:
    import python_calamine
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    values = python_calamine.load_workbook(io.BytesIO(content))
    return [
        Sheet(
            sheet.name,
            bool(sheet.visibility),
            partial(_rows, values, sheet),
            partial(_marks, sheet),
        )
        for sheet in book.sheets()
    ]


def _rows(values: Any, sheet: Any) -> Iterator[list[Any]]:
    formats = (sheet.book.format_map.get(style.format_key) for style in sheet.book.xf_list)
    meanings = [meaning_of(each.format_str or "") if each else None for each in formats]
    rows = values.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
    for at, row in enumerate(rows):
        for place, value in enumerate(row):
            if not isinstance(value, str) and (meaning := meanings[sheet.cell_xf_index(at, place)]):
                row[place] = meaning(value)
        yield row


def _marks(sheet: Any) -> Marks:
    import xlrd

    return Marks(
        merged=[
            Area(range(top, bottom), range(left, right))
            for top, bottom, left, right in sheet.merged_cells
        ],
        empty_results=[
            (at, place)
            for at in range(sheet.nrows)
            for place, value in enumerate(sheet.row_values(at))
            if value == "" and sheet.cell_type(at, place) == xlrd.XL_CELL_TEXT
        ],
    )
