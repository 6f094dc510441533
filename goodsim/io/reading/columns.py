"""What each column holds, and whether a classifier can use it."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from goodsim.errors import DataError
from goodsim.io.reading import numbers
from goodsim.io.reading.header import SAMPLE_ROWS
from goodsim.io.reading.table import CATEGORY, IGNORE, NUMBER, TEXT, RawTable, on_lines
from goodsim.text import first_few

# A column holds numbers, or dates, if at least this share of it does. The rest are faulty cells.
SHARE_TO_DECIDE = 0.9
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m|z|[+-]\d\d:?\d\d)?"
_DAY = (
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d|\d{{4}})"
    rf"|\d\d?[- ]{_MONTH}[-, ]+\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}}"
)
_DATE = rf"(?:{_DAY})(?:[t ]{_CLOCK})?|{_CLOCK}"
_ID_NAME = re.compile(
    r"(?i:(^|[^a-z])(id|uuid)$|^id[^a-z]|^(index|idx|key|no\.?|row|#)$)|[a-z](Id|ID)$"
)
# As in "row index" and "order key", but also in "uv index".
_MAYBE_ID_NAME = re.compile(r"(?i)[^a-z](index|idx|key)$")
# Text that seldom repeats is a category only up to this many values.
MOST_RARE_VALUES = 500


@dataclass
class Column:
    """A column's values once typed, with notes on how they were read."""

    values: pd.Series  # floats or categories, with gaps
    set_aside_as: str = ""  # empty for a usable column
    notes: list[str] = field(default_factory=list)
    strays: pd.Series | None = None  # text that became missing when numbers were guessed

    @property
    def is_numeric(self) -> bool:
        return self.values.dtype.kind == "f"


def typed_columns(table: RawTable, types: dict[str, str]) -> dict[str, Column]:
    """Type every column, and mark those to set aside.

    `types` are the user's, and overrule both the format and the guesses.
    """
    evidence = file_evidence(table)
    columns = {}
    for position, name in enumerate(table.cells):
        stated = types.get(name, table.declared.get(name))
        column = typed_column(table, name, stated, evidence)
        if stated == IGNORE:
            column.set_aside_as = "asked"
        elif name not in types:
            column.set_aside_as = _why_unusable(column, name, position, table.has_header, stated)
        columns[name] = column
    return columns


def file_evidence(table: RawTable) -> dict[str, int]:
    """Count, for each decimal mark, the cells of the file's first rows that need it."""
    names = [name for name, kind in table.cells.dtypes.items() if kind == TEXT]
    if table.decimal:
        return {}
    return numbers.decimal_evidence(
        _text_cells(table.cells[name].iloc[: 10 * SAMPLE_ROWS], table) for name in names
    )


def _text_cells(cells: pd.Series, table: RawTable) -> pd.Series:
    """The cells that were written as text: all but those that a workbook stores as numbers."""
    if table.numbers_as_text is None:
        return cells
    return cells[cells.index.isin(table.numbers_as_text.get(str(cells.name), []))]


def typed_column(
    table: RawTable, name: str, stated: str | None, evidence: dict[str, int]
) -> Column:
    """Read one column as numbers or as a category: as `stated`, or else as its cells suggest."""
    cells = table.cells[name]
    notes: list[str] = []
    markers = tuple(marker.lower() for marker in table.missing or ())
    sentinels = numbers.parse(pd.Series(markers, dtype=TEXT), ".")
    if cells.dtype != TEXT:
        cells = cells.mask(cells.isin(sentinels))
        if stated != CATEGORY:
            return _without_infinities(Column(cells.astype(float)))
        cells = cells.map(lambda value: f"{value:.15g}", na_action="ignore").astype(TEXT).fillna("")
    if stated != CATEGORY:
        written = _text_cells(cells, table)
        decimal = table.decimal or _decimal_mark(written, evidence, table.separator, notes)
        values = numbers.parse(cells, decimal if written is cells else ".")
        if written is not cells:
            values[cells.index.get_indexer(written.index)] = numbers.parse(written, decimal)
        if stated == NUMBER:
            values[numbers.among(cells, ("true",))] = 1.0
            values[numbers.among(cells, ("false",))] = 0.0
        is_marked = numbers.among(cells, markers) | np.isin(values, sentinels)
        values[is_marked], cells = np.nan, cells.mask(is_marked, "")
        unread = cells[np.isnan(values)]
        strays = unread[~numbers.among(unread, numbers.MISSING_NUMBER)]
        n_numbers = len(cells) - len(unread)
        if stated != IGNORE:
            _refuse_mixed_marks(strays.iloc[:100], n_numbers, decimal)
        if stated == NUMBER or (
            n_numbers and n_numbers >= SHARE_TO_DECIDE * (n_numbers + len(strays))
        ):
            if len(strays):
                notes.append(
                    f"In column {cells.name!r}, cells that are not numbers count as missing: "
                    f"{first_few(strays.unique())}, {on_lines(strays.index)}."
                )
            faults = unread[numbers.among(unread, numbers.INFINITIES + numbers.SPREADSHEET_ERRORS)]
            if len(faults):
                notes.append(
                    f"In column {name!r}, infinite values and errors count as missing: "
                    f"{first_few(faults.unique())}, {on_lines(faults.index)}."
                )
            if cells.str.contains("[$€£¥%]").any():
                notes.append(f"In column {cells.name!r}, currency and percent signs were dropped.")
            if stated is None and len(codes := cells[numbers.matches(cells, "0[0-9]+")]):
                notes.append(
                    f"Column {name!r} was read as numbers, so {codes.iloc[0][:40]!r} lost its "
                    "leading zero. If these are codes, make it a category."
                )
            column = Column(pd.Series(values, cells.index, name=name), notes=notes)
            column.strays = strays if len(strays) and stated != NUMBER else None
            return _without_infinities(column)
        notes = []
        if n_numbers > len(strays):
            notes.append(
                f"Column {cells.name!r} has numbers, but too much text to be read as such: "
                f"{first_few(strays.unique())}."
            )
    is_known = cells.isin(table.categories.get(name, ())).to_numpy(bool)
    gaps = numbers.MISSING if table.missing is None else ("", *markers)
    present = cells.mask(numbers.among(cells, gaps) & ~is_known)
    return Column(
        present.astype(object).where(present.notna(), np.nan).astype("category"), notes=notes
    )


def _refuse_mixed_marks(strays: pd.Series, n_numbers: int, decimal: str) -> None:
    """Refuse a column of numbers in which some cells use the other decimal mark."""
    clashing = [(line, cell) for line, cell in strays.items() if numbers.is_number(cell)]
    if clashing and n_numbers + len(clashing) >= SHARE_TO_DECIDE * (n_numbers + len(strays)):
        line, cell = clashing[0]
        raise DataError(
            f"Column {strays.name!r} is read with {decimal!r} as its decimal mark, which does not "
            f"fit {cell!r} on line {line}. Use one mark throughout, or set decimal."
        )


def _without_infinities(column: Column) -> Column:
    """Turn infinite values into missing ones, with a note."""
    infinite = np.isinf(column.values)
    if infinite.any():
        lines = on_lines(column.values.index[infinite])
        column.notes.append(
            f"In column {column.values.name!r}, infinite values count as missing, {lines}."
        )
        column.values = column.values.mask(infinite)
    return column


def _decimal_mark(
    cells: pd.Series, evidence: dict[str, int], separator: str | None, notes: list[str]
) -> str:
    """Guess a column's decimal mark from its cells, else the file's, else the separator."""
    marked = cells[cells.str.contains("[.,]")]
    if not len(marked):
        return "."
    own = numbers.decimal_evidence([marked])
    decisive = own if any(own.values()) else evidence
    if any(decisive.values()):
        mark = max(decisive, key=decisive.__getitem__)
    else:  # every such cell is like 1,234 or 1.234
        has_commas = marked.str.contains(",").any()
        mark = "," if has_commas and separator == ";" else "."
        if has_commas or separator == ";":
            (value,) = numbers.parse(marked.iloc[:1], mark)
            notes.append(
                f"Column {cells.name!r} is ambiguous: {marked.iloc[0]!r} was read as {value:g}. "
                f"If that is wrong, set decimal to {'.' if mark == ',' else ','!r}."
            )
            return mark
    if mark == "," and marked.str.contains(",").any():
        notes.append("Commas in numbers were read as decimal marks.")
    other = "." if mark == "," else ","
    grouped = marked[marked.str.contains(other, regex=False)]
    grouped = grouped[numbers.matches(grouped, numbers.PATTERNS[mark])]
    if len(grouped):
        (value,) = numbers.parse(grouped.iloc[:1], mark)
        notes.append(
            f"In column {cells.name!r}, {other!r} marks thousands: {grouped.iloc[0]!r} was read "
            f"as {value:.15g}. If that is wrong, set decimal to {other!r}."
        )
    return mark


def _why_unusable(
    column: Column, name: str, position: int, has_header: bool, stated: str | None
) -> str:
    """The reason to set a column aside, or an empty string if a classifier can use it."""
    present = column.values.dropna()
    if not len(present):
        return "it is empty"
    n_distinct, is_long = present.nunique(), len(present) >= 10
    if (
        _ID_NAME.search(name)
        and n_distinct > max(2, len(present) / 2)
        and _is_whole_or_text(column)
    ):
        return "an identifier"
    if column.is_numeric:
        is_rising = is_long and bool((np.diff(present) > 0).all())
        if is_rising and _MAYBE_ID_NAME.search(name) and _is_whole_or_text(column):
            return "an identifier"
        if is_long and _is_whole_or_text(column) and position == 0:
            counts_rows = present.iloc[0] in (0, 1) and (np.diff(present) == 1).all()
            is_code = not has_header and present.median() >= 1e5 and n_distinct > 0.8 * len(present)
            if counts_rows or is_code:
                return "an identifier"
        return ""
    if stated == CATEGORY:
        return ""
    distinct = present.cat.categories[:1000].to_series().astype(TEXT)
    if numbers.matches(distinct.str.lower(), _DATE).mean() >= SHARE_TO_DECIDE:
        return "dates"
    seldom_repeats = n_distinct > max(20, len(present) / 2)
    hardly_repeats = is_long and n_distinct > 0.9 * len(present)
    n_spaces = distinct.str.count(" ")
    if (hardly_repeats and (n_spaces > 0).mean() > 0.5) or (seldom_repeats and n_spaces.mean() > 2):
        return "free text"
    if hardly_repeats:
        return "an identifier"
    if seldom_repeats and n_distinct > MOST_RARE_VALUES:
        return f"it has {n_distinct:,} different values"
    return ""


def _is_whole_or_text(column: Column) -> bool:
    return not column.is_numeric or bool((column.values.dropna() % 1 == 0).all())
