"""What each column holds: numbers or a category, and where its gaps are."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import compress

import numpy as np
import pandas as pd

from goodsim.errors import DataError
from goodsim.io.reading import gaps
from goodsim.io.reading.amounts import Amounts, FileMarks, on_one_percent_scale
from goodsim.io.reading.numbers import Numerals, parse
from goodsim.io.reading.respelling import truth
from goodsim.io.reading.styles import Style
from goodsim.io.reading.table import CATEGORY, IGNORE, NUMBER, TEXT, RawTable, on_lines
from goodsim.io.reading.unusable import SHARE_TO_DECIDE, why_unusable
from goodsim.option_hints import set_option
from goodsim.text import first_few

_PADDED = re.compile("0[0-9]+")
# As spreadsheets and pandas write one. "1:30" is left alone, as it could be hours or minutes.
_DURATION = re.compile(r"(?:(\d{1,6}) days?,? )?(\d{1,9}):([0-5]\d):([0-5]\d(?:[.,]\d+)?)")


@dataclass
class Column:
    """A column's values once typed, with notes on how they were read."""

    values: pd.Series  # floats or categories, with gaps
    set_aside_as: str = ""  # empty for a usable column
    notes: list[str] = field(default_factory=list)
    strays: pd.Series | None = None  # text that became missing when numbers were guessed
    style: Style = field(default_factory=Style)  # of numbers
    is_declared: bool = False  # the format lists its values, so each is meant as it is spelled

    @property
    def is_numeric(self) -> bool:
        return self.values.dtype.kind == "f"


def without_totals(table: RawTable) -> RawTable:
    if not table.totals_lines:
        return table
    return replace(table, cells=table.cells.drop(index=list(table.totals_lines)))


def typed_columns(table: RawTable, types: dict[str, str]) -> dict[str, Column]:
    """Type every column, and mark those to set aside. Rows of totals are left out.

    `types` are the user's, and overrule both the format and the guesses.
    """
    reader, columns = ColumnReader(without_totals(table)), {}
    for position, name in enumerate(table.cells):
        stated = types.get(name, table.declared.get(name))
        column = columns[name] = reader.column(name, stated, is_asked=name in types)
        if stated == IGNORE:
            column.set_aside_as = "asked"
        elif name not in types:
            column.set_aside_as = table.set_aside.get(name) or why_unusable(
                column.values,
                is_first=position == 0,
                has_header=table.has_header,
                is_declared=stated == CATEGORY,
            )
    return columns


class ColumnReader:
    """Reads a table's columns, one at a time."""

    def __init__(self, table: RawTable) -> None:
        self._table, self._file, self._lines = table, FileMarks(table), table.cells.index
        self._cells = dict(table.cells.items())
        self._markers = {"", *(table.missing or ())}
        self._users_markers = {"", *(table.overrides.missing or ())}
        marked = parse(self._markers, ".")
        marked = np.where(np.isnan(marked), parse(self._markers, ","), marked)
        self._marked_numbers = marked[~np.isnan(marked)]
        # A dtype is slow to make, and the columns of a wide table often share their values.
        self._dtype_of = cache(lambda values: pd.CategoricalDtype(list(values)))

    def column(self, name: str, stated: str | None, *, is_asked: bool = False) -> Column:
        """Read a column as `stated`, or else as its cells suggest. `is_asked` if the user did."""
        if stated == CATEGORY:
            return self.category(name)
        if self._cells[name].dtype != TEXT:
            return self.numbers(name)
        numerals = self._numerals(name)
        if stated != NUMBER and not numerals.forms:
            return self.category(name)
        amounts = Amounts(name, numerals, self._file, None, is_asked and stated == NUMBER)
        if stated != IGNORE:
            self._refuse_mixed_marks(name, amounts)
        if stated == NUMBER:
            _read_booleans(amounts, in_any_words=is_asked)
            return self._written_numbers(name, amounts, None, is_guessed=False)
        n_numbers, words = _numbers_and_words(amounts)
        if n_numbers and n_numbers >= SHARE_TO_DECIDE * (n_numbers + len(words)):
            return self._written_numbers(name, amounts, None, is_guessed=True)
        column = self.category(name)
        if n_numbers > len(words):
            column.notes.append(
                f"Column {name!r} has numbers, but too much text to be read as such: "
                f"{first_few(dict.fromkeys(numerals.cells[words]))}."
            )
        return column

    def category(self, name: str, known: Collection[str] = ()) -> Column:
        """Read a column as a category. Only the user can make a `known` or declared value a gap."""
        cells = self._cells[name].to_numpy(object)
        if self._cells[name].dtype != TEXT:
            cells = list(map(_as_text, cells))
        distinct = set(cells)
        if self._table.missing is None:
            missing = {text for text in distinct if text.lower() in gaps.MISSING}
        else:
            missing = self._markers
        meant = {*known, *self._table.categories.get(name, ())} - self._users_markers
        kept = sorted(distinct - (missing - meant))
        if len(self._marked_numbers):
            kept = list(compress(kept, ~np.isin(parse(kept, "."), self._marked_numbers)))
        places = {text: place for place, text in enumerate(kept)}
        codes = np.array([places.get(cell, -1) for cell in cells], np.int32)
        values = pd.Categorical.from_codes(codes, dtype=self._dtype_of(tuple(kept)), validate=False)
        column = Column(self._series(name, values), is_declared=name in self._table.categories)
        if any(self._users_markers) and (
            usual := [text for text in kept if text.lower() in gaps.MISSING]
        ):
            column.notes.append(
                f"In column {name!r}, {first_few(usual)} counts as a value, since it is not among "
                "the markers that you gave."
            )
        return column

    def numbers(self, name: str, before: Style | None = None) -> Column:
        """Read a column as numbers, in the light of how it was written in training."""
        cells = self._cells[name]
        if cells.dtype != TEXT:
            values = cells.to_numpy(np.float64, na_value=np.nan)
            return self._finished(name, values, np.zeros(len(cells), bool), Style(), before, [])
        numerals = self._numerals(name)
        if before and before.is_duration:
            numerals = Numerals(np.array(list(map(_as_seconds, numerals.cells)), object))
        amounts = Amounts(name, numerals, self._file, before, is_asked=False)
        self._refuse_mixed_marks(name, amounts)
        _read_booleans(amounts, in_any_words=before is not None and before.sizes in (None, [1, 1]))
        return self._written_numbers(name, amounts, before, is_guessed=False)

    def _series(self, name: str, values: np.ndarray | pd.Categorical) -> pd.Series:
        return pd.Series(values, self._lines, name=name, copy=False)

    def _numerals(self, name: str) -> Numerals:
        cells = self._cells[name].to_numpy(object)
        if len(self._markers) > 1:
            cells = np.where([cell in self._markers for cell in cells], "", cells)
        return Numerals(cells)

    def _refuse_mixed_marks(self, name: str, amounts: Amounts) -> None:
        """Refuse a column of numbers in which some cells use the other decimal mark."""
        clashing = np.flatnonzero(amounts.numerals.where(bool) & np.isnan(amounts.values))
        if not len(clashing):
            return
        n_numbers, words = _numbers_and_words(amounts)
        if n_numbers + len(clashing) >= SHARE_TO_DECIDE * (n_numbers + len(words)):
            raise DataError(
                f"Column {name!r} is read with {amounts.decimal!r} as its decimal mark, which does "
                f"not fit {amounts.numerals.cells[clashing[0]]!r} on line "
                f"{self._lines[clashing[0]]}. Use one mark throughout, or {set_option('decimal')}."
            )

    def _written_numbers(
        self, name: str, amounts: Amounts, before: Style | None, is_guessed: bool
    ) -> Column:
        """Make a column of numbers from text, with notes on the cells that are not numbers."""
        cells, values, notes = amounts.numerals.cells, amounts.values, amounts.notes
        unread = np.flatnonzero(np.isnan(values))
        # Where the user has listed the gaps, any other word is worth a note.
        usual = gaps.MISSING_NUMBER if self._table.overrides.missing is None else {""}
        is_gap = gaps.among(cells[unread], usual)
        is_fault = gaps.among(cells[unread], gaps.INFINITIES + gaps.SPREADSHEET_ERRORS)
        strays, faults = unread[~is_gap], unread[is_gap & is_fault]
        kinds = {"cells that are not numbers": strays, "infinite values and errors": faults}
        for what, rows in kinds.items():
            if len(rows):
                notes.append(
                    f"In column {name!r}, {what} count as missing: "
                    f"{first_few(dict.fromkeys(cells[rows]))}, {on_lines(self._lines[rows])}."
                )
        is_code = amounts.numerals.where(
            lambda form: form.is_plain and _PADDED.fullmatch(form.digits)
        )
        if is_guessed and is_code.any():
            notes.append(
                f"Column {name!r} was read as numbers, so {cells[is_code][0][:40]!r} lost its "
                "leading zero. If these are codes, make it a category."
            )
        has_sign = amounts.numerals.where(lambda form: form.unit == "%")
        column = self._finished(name, values, has_sign, amounts.style, before, notes)
        if is_guessed and len(strays):
            column.strays = pd.Series(cells[strays], self._lines[strays], dtype=object)
        return column

    def _finished(
        self,
        name: str,
        values: np.ndarray,
        has_percent_sign: np.ndarray,
        style: Style,
        before: Style | None,
        notes: list[str],
    ) -> Column:
        """Apply what holds for numbers in any format: markers, percentages and infinities."""
        if len(self._marked_numbers):
            values = np.where(np.isin(values, self._marked_numbers), np.nan, values)
        values, percent = on_one_percent_scale(
            name, values, has_percent_sign, name in self._table.shown_as_percent, before, notes
        )
        if (is_infinite := np.isinf(values)).any():
            lines = on_lines(self._lines[is_infinite])
            notes.append(f"In column {name!r}, infinite values count as missing, {lines}.")
            values = np.where(is_infinite, np.nan, values)
        return Column(
            self._series(name, values), notes=notes, style=replace(style, percent=percent)
        )


def _as_text(value: object) -> str:
    if pd.isna(value):
        return ""
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _as_seconds(cell: str) -> str:
    """A duration such as "25:30:00" as its seconds, and any other cell as it is."""
    if not (found := _DURATION.fullmatch(cell)):
        return cell
    days, hours, minutes, seconds = (float(part.replace(",", ".")) for part in found.groups("0"))
    total = ((days * 24 + hours) * 60 + minutes) * 60 + seconds
    return f"{total:.6f}".removesuffix(".000000")


def _numbers_and_words(amounts: Amounts) -> tuple[int, np.ndarray]:
    """How many cells are numbers, and the positions of those that are neither numbers nor gaps."""
    unread = np.flatnonzero(np.isnan(amounts.values))
    is_gap = gaps.among(amounts.numerals.cells[unread], gaps.MISSING_NUMBER)
    return len(amounts.values) - len(unread), unread[~is_gap]


def _read_booleans(amounts: Amounts, in_any_words: bool) -> None:
    """Fill in 1 and 0 for true and false. Words like "yes" count only in a column of booleans."""
    cells, values = amounts.numerals.cells, amounts.values
    unread = np.flatnonzero(np.isnan(values))
    words = {word: truth(word) for word in set(cells[unread])}
    is_boolean = (
        in_any_words
        and np.isin(np.delete(values, unread), (0, 1)).all()
        and all(
            value is not None or word.lower() in gaps.MISSING_NUMBER
            for word, value in words.items()
        )
    )
    if not is_boolean:
        words = {word: value for word, value in words.items() if word.lower() in ("true", "false")}
    values[unread] = np.array([words.get(cell) for cell in cells[unread]], dtype=float)
