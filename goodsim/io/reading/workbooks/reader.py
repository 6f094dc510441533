"""Choosing a workbook's sheet, and reading its table."""

import datetime
import io
import unicodedata
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np

from goodsim import limits
from goodsim.errors import DataError
from goodsim.io.reading import numbers, orange, signatures
from goodsim.io.reading.layout import find_table
from goodsim.io.reading.quoting import Rows
from goodsim.io.reading.table import IGNORE, Overrides, RawTable, mark_durations, text_grid
from goodsim.io.reading.totals import totals_lines
from goodsim.io.reading.widths import filled_width
from goodsim.io.reading.workbooks import ods, xls, xlsx
from goodsim.io.reading.workbooks.merges import fill_merged, with_headings_lowered
from goodsim.io.reading.workbooks.sheet import Marks, Percent, Sheet, as_duration
from goodsim.option_hints import set_option
from goodsim.text import first_few

XLS = ".xls workbook"
_SHEETS = {signatures.XLSX: xlsx.sheets, signatures.ODS: ods.sheets, XLS: xls.sheets}


class _Kinds:
    """For each column's place, the lines of the cells whose text does not say all about them."""

    def __init__(self) -> None:
        self.numbers_as_text: dict[int, list[int]] = defaultdict(list)
        self.percentages: dict[int, list[int]] = defaultdict(list)
        self.durations: dict[int, list[int]] = defaultdict(list)
        self.times: dict[int, list[int]] = defaultdict(list)


@contextmanager
def opened(content: bytes) -> Iterator[list[Sheet]]:
    """A workbook's sheets. While they are read, any damage is reported as a DataError."""
    kind = _kind(content)
    with signatures.damage_explained(kind), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about parts that are not read
        if kind != XLS:
            parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
            limits.check_bytes(sum(part.file_size for part in parts))
        yield _SHEETS[kind](content)


def read_workbook(content: bytes, overrides: Overrides, notes: list[str]) -> RawTable:
    kinds = _Kinds()
    with opened(content) as sheets:
        sheet = _chosen(sheets, overrides.sheet, notes)
        marks = sheet.marks()
        rows = with_headings_lowered(_known_values(sheet.rows(), marks), marks.merged)
        lines, declared = orange.split_header(_text_rows(rows, kinds), overrides.header, notes)
        grid = text_grid(lines)
    try:
        table = find_table(grid, True if declared else overrides.header, notes)
    except DataError:
        _refuse_formulas(marks.uncalculated)
        raise
    table.sheets = tuple(each.title for each in sheets)
    table.numbers_as_text = {
        name: kinds.numbers_as_text[place] for name, place in table.places.items()
    }
    _read_percentages(table, kinds)
    _read_durations(table, kinds)
    if n_filled := fill_merged(table, marks.merged):
        notes.append(f"Merged cells gave their value to the cells that they cover: {n_filled:,}.")
    orange.declare(table, declared)
    table.totals_lines = totals_lines(table.cells)
    _refuse_formulas(_formulas_needed(table, marks, overrides))
    return table


def _kind(content: bytes) -> str:
    if content.startswith(signatures.OLE):
        signatures.refuse_other_ole_files(content)
        return XLS
    return signatures.workbook_kind(content) or signatures.XLSX


def _chosen(sheets: list[Sheet], wanted: str | int | None, notes: list[str]) -> Sheet:
    """Find the wanted sheet, or else the first visible one that holds a table of some size."""
    titles = [sheet.title for sheet in sheets]
    if wanted in titles:
        return sheets[titles.index(str(wanted))]
    if str(wanted) in map(str, range(len(titles))):
        return sheets[int(str(wanted))]
    if wanted is not None:
        raise DataError(f"There is no sheet {wanted!r}. The sheets are {first_few(titles, 20)}.")
    if not sheets:
        raise DataError(
            "The workbook has no sheet of cells. Check that it was saved with its data."
        )
    if len(sheets) == 1:
        return sheets[0]
    visible = [sheet for sheet in sheets if not sheet.is_hidden] or sheets
    counts = [
        [len(row) - row.count(None) - row.count("") for row in islice(sheet.rows(), 40)]
        for sheet in visible
    ]
    # Lines of remarks have one cell each, and count only if no sheet has more.
    fewest = 2 if any(count > 1 for rows in counts for count in rows) else 1
    sizes = [min(20, sum(count >= fewest for count in rows)) for rows in counts]
    hidden = [sheet.title for sheet in sheets if sheet.is_hidden]
    if hidden and len(visible) < len(sheets) and max(sizes) < 2:
        raise DataError(
            f"No visible sheet holds a table. To read a hidden one, such as {first_few(hidden)}, "
            f"{set_option('sheet', hidden[0])}."
        )
    chosen = next(
        sheet
        for sheet, size in zip(visible, sizes, strict=True)
        if size > max(sizes) / 2 or not max(sizes)
    )
    others = [title for title in titles if title != chosen.title]
    notes.append(f"Sheet {chosen.title!r} was read. You can choose {first_few(others)}.")
    if hidden and not chosen.is_hidden:
        notes.append(f"Hidden sheets were passed over: {first_few(hidden)}.")
    return chosen


def _known_values(rows: Iterable[list[Any]], marks: Marks) -> Iterator[list[Any]]:
    """Yield the rows, without the zeros that stand in for the values of uncalculated formulas."""
    unknown = defaultdict(list)
    for at, place in marks.uncalculated:
        unknown[at].append(place)
    for at, row in enumerate(rows):
        limits.check_shape(at, 1)
        for place in unknown.get(at, ()):
            row[place : place + 1] = [""]
        yield row


def _text_rows(rows: Iterable[list[Any]], kinds: _Kinds) -> Rows:
    """Yield each row's line and cells, as text, and fill `kinds`."""
    last = 0
    for line, row in enumerate(rows, start=1):
        cells = list(map(_cell_text, row))
        if not (width := filled_width(cells)):  # formatting alone can run to the sheet's edge
            continue
        yield from ((empty, [""]) for empty in range(last + 1, line) if last)
        for place, value in enumerate(row):
            if isinstance(value, str):
                if value and numbers.is_number(value.strip()):
                    kinds.numbers_as_text[place].append(line)
            elif isinstance(value, Percent):
                kinds.percentages[place].append(line)
            elif isinstance(value, datetime.timedelta):
                kinds.durations[place].append(line)
            elif isinstance(value, datetime.time):
                kinds.times[place].append(line)
        yield (last := line), cells[:width]


def _cell_text(value: Any) -> str:
    if isinstance(value, datetime.timedelta):
        value = value.total_seconds()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e16 else repr(value)
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    text = "" if value is None else unicodedata.normalize("NFC", str(value))
    return text.replace("\r\n", "\n").replace("\r", "\n")  # as in a text file


def _read_percentages(table: RawTable, kinds: _Kinds) -> None:
    """Find the columns shown as percentages. In those, the text "25%" is the fraction 0.25 too."""
    for name, place in table.places.items():
        if not kinds.percentages[place]:
            continue
        cells, as_text = table.cells[name], kinds.numbers_as_text[place]
        is_text = cells.index.isin(as_text)
        n_stored = (~is_text & ~np.isnan(numbers.parse(cells, "."))).sum()
        if cells.index.isin(kinds.percentages[place]).sum() <= n_stored / 2:
            continue
        table.shown_as_percent |= {name}
        typed = cells[is_text & cells.str.fullmatch(r"-?[0-9]*[.,]?[0-9]+\s?%").to_numpy(bool)]
        for line, text in typed.items():
            table.cells.loc[line, name] = f"{float(text[:-1].replace(',', '.')) / 100:.15g}"
        as_text[:] = sorted(set(as_text) - set(typed.index))


def _read_durations(table: RawTable, kinds: _Kinds) -> None:
    """Note the columns of durations. In those, what looks like a time of day is a duration too."""
    names = [
        name
        for name, place in table.places.items()
        if kinds.durations[place] and table.cells.index.isin(kinds.durations[place]).any()
    ]
    for name in names:
        lines = table.cells.index.intersection(kinds.times[table.places[name]])
        times = map(datetime.time.fromisoformat, table.cells.loc[lines, name])
        if len(lines):
            table.cells.loc[lines, name] = [_cell_text(as_duration(time)) for time in times]
    mark_durations(table, names)


def _formulas_needed(table: RawTable, marks: Marks, overrides: Overrides) -> list[tuple[int, int]]:
    """The formulas with no value that the table needs: not those in titles or in totals."""
    lines = set(table.cells.index.tolist()) if marks.empty_results else set()
    by_place = defaultdict(list)
    for at, place in marks.empty_results:
        if at + 1 in lines:
            by_place[place].append((at, place))
    n_rows = len(lines) - len(table.totals_lines)
    unknown = [cell for cells in by_place.values() if len(cells) >= n_rows for cell in cells]
    top = table.header_line or table.cells.index[0]
    ignored = {place for name, place in table.places.items() if overrides.types.get(name) == IGNORE}
    return [
        (at, place)
        for at, place in marks.uncalculated + unknown
        if at + 1 >= top and at + 1 not in table.totals_lines and place not in ignored
    ]


def _refuse_formulas(cells: list[tuple[int, int]]) -> None:
    from openpyxl.utils import get_column_letter

    if cells:
        names = [f"{get_column_letter(place + 1)}{at + 1}" for at, place in sorted(cells)]
        raise DataError(
            f"These formulas have no stored values: {first_few(names)}. Open the workbook in Excel "
            "or LibreOffice, let it calculate them, and save it again."
        )
