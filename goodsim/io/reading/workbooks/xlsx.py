""".xlsx, through openpyxl, which streams its rows and knows their number formats."""

import io
import re
from collections.abc import Iterator
from functools import partial
from typing import Any
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile

from goodsim.io.reading.workbooks.sheet import Area, Marks, Sheet, meaning_of

# Excel writes a control character, such as a carriage return, as _x000D_.
_ESCAPE = re.compile("_x(00[01][0-9A-Fa-f]|005[Ff])_")


def sheets(content: bytes) -> list[Sheet]:
    from openpyxl.reader.excel import ExcelReader

    reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True)
    reader.read()
    parts = {sheet.name: relation.target for sheet, relation in reader.parser.find_sheets()}
    book = reader.archive.read(reader.parser.workbook_part_name)
    is_stale = re.search(rb'fullCalcOnLoad="(1|true)"', book) is not None
    return [
        Sheet(
            sheet.title,
            sheet.sheet_state != "visible",
            partial(_rows, sheet),
            partial(_marks, reader.archive, parts[sheet.title], is_stale),
        )
        for sheet in reader.wb.worksheets
    ]


def _rows(sheet: Any) -> Iterator[list[Any]]:
    sheet.reset_dimensions()  # the stated ones are often wrong
    for row in sheet.iter_rows():
        yield list(map(_value, row))


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), value)
    if value is None or not cell.has_style:
        return value
    try:
        meaning = meaning_of(cell.number_format)
    except IndexError:  # some programs name a style that they never define
        return value
    return meaning(value) if meaning else value


def _may_have_marks(archive: ZipFile, part: str) -> bool:
    """Search a sheet's bytes for formulas and merges, which is far quicker than parsing them."""
    with archive.open(part) as file:
        piece = b""
        while more := file.read(1 << 20):
            piece = piece[-20:] + more
            if re.search(rb"[<:](f|mergeCell)\b|\x00", piece):  # a zero byte, if it is in UTF-16
                return True
    return False


def _marks(archive: ZipFile, part: str, is_stale: bool) -> Marks:
    """Find merged cells and formulas with no value, neither of which openpyxl shows as it streams.

    `is_stale` if the workbook asks to be calculated when it is opened.
    """
    from openpyxl.utils import coordinate_to_tuple, range_boundaries

    marks, zeros, has_results, line = Marks(), [], False, 0
    for _, element in iterparse(archive.open(part)) if _may_have_marks(archive, part) else ():
        namespace, _, tag = element.tag.rpartition("}")
        if tag == "mergeCell":
            left, top, right, bottom = range_boundaries(element.get("ref"))
            marks.merged.append(Area(range(top - 1, bottom), range(left - 1, right)))
        elif tag == "row":
            line = int(float(element.get("r", line + 1)))
            for place, cell in enumerate(element):
                if cell.find(f"{namespace}}}f") is None:
                    continue
                name, value = cell.get("r"), cell.findtext(f"{namespace}}}v")
                at = (line - 1, coordinate_to_tuple(name)[1] - 1 if name else place)
                if value == "0":
                    zeros.append(at)
                elif value or cell.get("t") == "inlineStr" or (cell.get("t"), value) == ("str", ""):
                    has_results = True
                else:
                    marks.uncalculated.append(at)
            element.clear()
    if is_stale and not has_results:  # XlsxWriter stores 0 for each formula
        marks.uncalculated += zeros
    return marks
