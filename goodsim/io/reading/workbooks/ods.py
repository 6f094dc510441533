"""OpenDocument's .ods. calamine gives the values, and a pass over the XML what it leaves out."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import Any
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

import pandas as pd

from goodsim import limits
from goodsim.io.reading.workbooks.sheet import Area, Marks, Sheet, as_duration, as_percent

TABLE, OFFICE, STYLE, NUMBER, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("table", "office", "style", "datastyle", "text")
)
CELL_BYTES = 32  # what calamine takes for each cell of a sheet's rectangle


@dataclass
class _Survey:
    """What the XML says about one sheet."""

    marks: Marks = field(default_factory=Marks)
    meanings: list[tuple[Area, Callable[[Any], Any]]] = field(default_factory=list)
    column_styles: list[str | None] = field(default_factory=list)
    n_rows: int = 0  # so far, with the empty ones
    height: int = 0  # of the filled part
    width: int = 0
    text_size: int = 0

    def get_marks(self) -> Marks:
        return self.marks

    @property
    def size(self) -> int:
        return self.text_size + CELL_BYTES * self.height * self.width

    def add_columns(self, column: Element) -> None:
        count = min(_count(column, "columns-repeated"), limits.MAX_COLUMNS)
        self.column_styles += [column.get(f"{TABLE}default-cell-style-name")] * count
        del self.column_styles[limits.MAX_COLUMNS :]

    def add_rows(self, row: Element, elapsed_styles: set[str | None]) -> None:
        rows, left = range(self.n_rows, self.n_rows + _count(row, "rows-repeated")), 0
        self.n_rows = rows.stop
        for cell in row:
            area = Area(rows, range(left, left + _count(cell, "columns-repeated")))
            left = area.columns.stop
            if len(cell) or cell.get(f"{OFFICE}value-type") or cell.get(f"{TABLE}formula"):
                self._add_cells(cell, area, elapsed_styles)

    def _add_cells(self, cell: Element, area: Area, elapsed_styles: set[str | None]) -> None:
        self.height, self.width = area.rows.stop, max(self.width, area.columns.stop)
        limits.check_shape(self.height - 1, self.width)
        length = sum(map(len, cell.itertext())) + len(cell.get(f"{OFFICE}string-value", ""))
        length += sum(abs(int(spaces.get(f"{TEXT}c", 1))) for spaces in cell.iter(f"{TEXT}s"))
        self.text_size += length * len(area.rows) * len(area.columns)
        top, left, kind = area.rows.start, area.columns.start, cell.get(f"{OFFICE}value-type")
        down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if down * across > 1:
            self.marks.merged.append(Area(range(top, top + down), range(left, left + across)))
        if kind == "percentage":
            self.meanings.append((area, as_percent))
        elif kind == "time":
            default = self.column_styles[left] if left < len(self.column_styles) else None
            is_elapsed = cell.get(f"{TABLE}style-name", default) in elapsed_styles
            self.meanings.append((area, _beyond_a_day))
            if is_elapsed:
                self.meanings.append((area, as_duration))
        elif kind is None and not len(cell):
            self.marks.uncalculated.append((top, left))


def sheets(content: bytes) -> list[Sheet]:
    import python_calamine

    surveys = _surveys(ZipFile(io.BytesIO(content)))
    # A row or a cell can say that it repeats, and calamine writes all of them out as it opens.
    limits.check_bytes(sum(survey.size for survey in surveys.values()))
    book = python_calamine.load_workbook(io.BytesIO(content))
    return [
        Sheet(
            about.name,
            about.visible != python_calamine.SheetVisibleEnum.Visible,
            partial(_rows, book, about.name, surveys[about.name]),
            surveys[about.name].get_marks,
        )
        for about in book.sheets_metadata
    ]


def _rows(book: Any, title: str, survey: _Survey) -> list[list[Any]]:
    rows = book.get_sheet_by_name(title).to_python(skip_empty_area=False)
    for area, meaning in survey.meanings:
        for at, place in product(*area):
            if at < len(rows) and place < len(rows[at]):
                rows[at][place] = meaning(rows[at][place])
    return rows


def _beyond_a_day(value: Any) -> Any:
    """calamine leaves a time that no clock shows as it is stored, such as PT30H00M00S."""
    if not isinstance(value, str) or not value:
        return value
    return pd.Timedelta(value).to_pytimedelta()


def _count(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{TABLE}number-{what}", 1)))


def _surveys(archive: ZipFile) -> dict[str, _Survey]:
    surveys: dict[str, _Survey] = {}
    survey = _Survey()
    elapsed: set[str | None] = set()  # the styles that show a duration, and not a time of day
    for part in ("styles.xml", "content.xml"):
        for _, element in iterparse(archive.open(part)) if part in archive.namelist() else ():
            if element.tag == f"{TABLE}table-row":
                survey.add_rows(element, elapsed)
                element.clear()
            elif element.tag == f"{TABLE}table-column":
                survey.add_columns(element)
            elif element.tag == f"{TABLE}table":
                title = element.get(f"{TABLE}name", "")
                if title in surveys:
                    raise ValueError(f"two sheets are called {title!r}")
                surveys[title], survey = survey, _Survey()
            elif _shows_duration(element) or element.get(f"{STYLE}data-style-name", "") in elapsed:
                elapsed.add(element.get(f"{STYLE}name", "?"))
    return surveys


def _shows_duration(style: Element) -> bool:
    return style.tag == f"{NUMBER}time-style" and (
        style.get(f"{NUMBER}truncate-on-overflow") == "false"
        or style.find(f"{NUMBER}hours") is None
    )
