"""Reading a column of amounts as numbers, by a format that is inferred or that a model recorded."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from goodsim.errors import DataError
from goodsim.io.reading import spellings
from goodsim.io.reading.amounts import OTHER_MARK, Amounts, is_currency
from goodsim.io.reading.options import FRACTION, POINTS, NumberFormat, ReadingOptions
from goodsim.io.reading.table import TEXT, RawTable, on_lines
from goodsim.option_hints import set_option
from goodsim.solvers.arrays import Bools, Floats
from goodsim.text import first_few


class NumberColumn:
    """A column on its way to numbers. A unit is chosen first, which says what cells are read."""

    def __init__(self, name: str, table: RawTable, options: ReadingOptions) -> None:
        self.name, self.table, self.options = name, table, options
        self.notes: list[str] = []
        cells, is_stored = table.columns[name], np.isin(table.lines, table.about(name).stored_lines)
        if cells.type != TEXT:
            cells = cells.cast(pa.float64(), safe=False).cast(TEXT).fill_null("")
            is_stored[:] = True
        if options.missing:
            cells = pc.if_else(pc.is_in(cells, pa.array(options.missing, TEXT)), "", cells)
        self.amounts = Amounts(cells, is_stored)
        self.unit, self.is_read = "", self.amounts.is_amount

    def choose_unit(self, *, may_be_codes: bool) -> None:
        """Read the amounts in the unit that most of them share."""
        amounts, counts = self.amounts, self.amounts.unit_counts()
        unit = next(filter(None, counts), "")
        # A price or a share is often typed without its sign. "500" beside "2k" is not so plain.
        is_optional = unit == "%" or is_currency(unit)
        self.unit = unit if is_optional or counts.get(unit, 0) > counts.get("", 0) else ""
        self.is_read = amounts.where(
            lambda it: it.unit == self.unit or (is_optional and not it.unit)
        )
        self.is_read |= amounts.among(amounts.is_amount & ~self.is_read, ["0"])
        if may_be_codes and self.unit:
            # "A11" and "Ward 3" are codes. "CHF 5", "Rs. 5" and "Rp 5.50" are sums of money.
            has_marks = (amounts.has(".") | amounts.has(",")).any()
            sums = r"|[A-Z]{3} -?|[A-Z][a-z]\. ?" + (r"|\w+[ -]-?" if has_marks else "")
            self.is_read &= amounts.where(lambda it: re.fullmatch(sums, it.letters_before))

    def require_units(self, units: Collection[str]) -> None:
        """Refuse a unit that training lacked. It may have hidden a currency, as workbooks do."""
        hidden = ["%", *[unit for unit in self.amounts.unit_counts() if is_currency(unit)][:1]]
        self.is_read = self.amounts.where(lambda it: it.unit in ("", *(units or hidden)))
        has_unit = self.amounts.where(lambda it: not it.letters_before or is_currency(it.unit))
        if (is_other := has_unit & ~self.is_read).any():
            trained = f"was in {first_few(units)}" if units else "had no unit"
            raise DataError(
                f"Column {self.name!r} {trained} in training, and has {self.quote(is_other)}. "
                "Units are not converted: write the column as it was in training."
            )

    def words(self) -> Bools:
        """Which cells are neither read nor the usual gaps."""
        return ~self.is_read & ~self.amounts.among(~self.is_read, spellings.GAPS_AMONG_NUMBERS)

    def quote(self, rows: Bools) -> str:
        """The first of these cells, and where it is."""
        row = int(rows.argmax())
        return f"{self.amounts.cells[row].as_py()[:40]!r} on line {self.table.lines[row]}"

    def needed_marks(self) -> set[str]:
        """The decimal mark that some cell can only be read with, if any. Both are refused."""
        needs = {mark: self.amounts.needs(mark) & self.is_read for mark in OTHER_MARK}
        if all(rows.any() for rows in needs.values()):
            raise DataError(
                f"Column {self.name!r} has both decimal marks: {self.quote(needs['.'])}, and "
                f"{self.quote(needs[','])}. Use one throughout, or {set_option('types')}."
            )
        return {mark for mark, rows in needs.items() if rows.any()}

    def decimal_mark(self, file_marks: set[str], trained: NumberFormat) -> str | None:
        """The given mark, or training's, or the one that the file's cells need. Else, ask.

        Other cells can cast doubt on training's mark, but never put another in its place.
        """
        if given := self.options.decimal or self.table.decimal:
            return given
        needed = "".join(self.needed_marks() or file_marks)
        settled = needed if len(needed) == 1 else None
        if not (in_doubt := self.amounts.is_ambiguous & self.is_read).any():
            return settled
        mark = trained.decimal or settled
        # Where training showed no thousands, its other mark is news.
        if trained.decimal and not trained.has_thousands:
            is_new = in_doubt & self.amounts.has(OTHER_MARK[trained.decimal])
            mark, in_doubt = (None, is_new) if is_new.any() else (mark, in_doubt)
        mark = mark or ("." if self.table.separator == "," else None)
        if mark and settled in (None, mark):
            return mark
        by_point, by_comma = (self.amounts.values(each)[in_doubt][0] for each in ".,")
        raise DataError(
            f"In column {self.name!r}, {self.quote(in_doubt)} is {by_point:.15g} if the decimal "
            f"mark is a point, and {by_comma:.15g} if it is a comma. To say which, "
            f"{set_option('decimal', '.')} or {set_option('decimal', ',')}."
        )

    def inferred_format(self, mark: str | None) -> NumberFormat:
        about, sides = self.table.about(self.name), {each.side for each in self.amounts.affixes}
        return NumberFormat(
            decimal=mark,
            has_thousands=bool((self.is_read & self.amounts.has(OTHER_MARK[mark or "."])).any()),
            units=[self.unit] if self.unit else [],
            percent=(self.options.percent or FRACTION)
            if self.unit == "%" or about.is_percent
            else None,
            # A statement marks what is owed with DR. A ledger marks only its credits, with CR.
            negative=max(sides) or None,
            is_duration=about.is_duration,
        )

    def values(
        self, mark: str | None, written: NumberFormat | None, *, with_truths: bool
    ) -> Floats:
        """The numbers, with a note on each kind of cell that is not plain."""
        amounts, form = self.amounts, written or NumberFormat()
        values = np.where(self.is_read, amounts.values(mark or "."), np.nan)
        values[amounts.where(lambda it: it.side == (form.negative or "DR"))] *= -1
        for truth, words in enumerate(spellings.FALSE_AND_TRUE) if with_truths else ():
            values[amounts.among(~self.is_read, words)] = truth
        if form.is_duration and (is_clock := amounts.matching(r"\d:\d\d:\d\d")).any():
            clocks = pd.to_timedelta(amounts.cells.filter(is_clock).to_pylist(), errors="coerce")
            values[is_clock] = clocks.total_seconds()
        # Where the user has listed the gaps, any other word is worth a note.
        usual = spellings.HARMLESS_GAPS if self.options.missing is None else [""]
        if (is_lost := np.isnan(values) & ~amounts.among(np.isnan(values), usual)).any():
            self.notes.append(
                f"In column {self.name!r}, cells that are not numbers count as missing: "
                f"{first_few(amounts.cells.filter(is_lost).unique().to_pylist())}, "
                f"{on_lines(self.table.lines[is_lost])}."
            )
        values = self._on_one_scale(without_gaps(values, self.options), written)
        is_grouped = amounts.has(OTHER_MARK[mark or "."]) & ~amounts.needs(OTHER_MARK[mark or "."])
        for rows in (
            is_grouped,
            amounts.where(lambda it: it.unit),
            amounts.where(lambda it: it.is_bound),
        ):
            if (rows := rows & ~np.isnan(values)).any():
                reading = f"{self.quote(rows)} was read as {values[rows][0]:.15g}"
                self.notes.append(f"In column {self.name!r}, {reading}.")
        return values

    def _on_one_scale(self, values: Floats, written: NumberFormat | None) -> Floats:
        """Put percentages on the column's scale. One without its sign needs the user's answer."""
        has_sign = self.amounts.where(lambda it: it.unit == "%")
        is_shown = written is not None and self.table.about(self.name).is_percent
        scale, bare_scale = written and written.percent, self.options.percent
        if not (scale or is_shown or has_sign.any()):
            return values
        is_bare = ~has_sign & (np.abs(values) > 0)
        if is_shown:
            bare_scale = FRACTION
        elif written and is_bare.any():
            bare_scale = bare_scale or written.scale_that_fits(np.median(np.abs(values[is_bare])))
        if not (scale or self.options.percent) or (is_bare.any() and not bare_scale):
            cause = f"{self.quote(is_bare)} has no %" if scale else "training had plain numbers"
            raise DataError(
                f"Column {self.name!r} holds percentages, and {cause}. If 25 % is 0.25 without its "
                f"sign, {set_option('percent', FRACTION)}; if 25, {set_option('percent', POINTS)}."
            )
        is_points = has_sign | (bare_scale == POINTS)
        if (scale or self.options.percent) == FRACTION:
            return np.where(is_points, values / 100, values)
        return np.where(is_points, values, values * 100)


def without_gaps(values: Any, options: ReadingOptions) -> Floats:
    """Put NaN for infinities, and for the numbers that the user says are gaps."""
    markers = {spellings.code_value(marker) for marker in options.missing or ()} - {None}
    return np.where(np.isinf(values) | np.isin(values, np.array([*markers], float)), np.nan, values)
