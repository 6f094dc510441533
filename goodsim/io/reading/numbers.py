"""Reading a column as numbers, by a format that is inferred or that a model recorded."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from goodsim.errors import DataError, warn
from goodsim.io.reading import spellings
from goodsim.io.reading.amounts import OTHER_MARK, Amounts, is_currency
from goodsim.io.reading.options import FRACTION, POINTS, NumberFormat, ReadingOptions
from goodsim.io.reading.table import TEXT, RawTable, among, matching, on_lines
from goodsim.option_hints import set_option
from goodsim.solvers.arrays import Bools, Floats
from goodsim.text import first_few

# These make the decimal mark a point, and any other mark a fault.
_SWAPS = {",": bytes.maketrans(b",.", b".?"), "": bytes.maketrans(b",.", b"??")}


def plain_numbers(name: str, table: RawTable, options: ReadingOptions) -> tuple[Floats, str] | None:
    """The quick way, for bare numbers whose first cells settle the mark. Also gives that mark."""
    cells, mark = table.columns[name], ""
    if cells.type == TEXT:
        first = " ".join(["", *cells[:200].to_pylist()])
        mark = "".join(re.findall(r"(?<=\d)[.,](?!\d{3}\b)|(?<=\b0)[.,]", first)[:1])
        if table.about(name).stored_lines or re.search(r" 0\d", first):
            return None
        gaps = ("NA", "N/A", "?", "null") if options.missing is None else options.missing
        if (is_gap := pc.is_in(cells, pa.array(["", *gaps], TEXT))).true_count:
            cells = pc.if_else(is_gap, None, cells)
        if mark != ".":
            *layout, data = cells.buffers()
            data = pa.py_buffer(bytes(data).translate(_SWAPS[mark]))
            cells = pa.Array.from_buffers(TEXT, len(cells), [*layout, data], -1, cells.offset)
    try:
        cells[:200].cast(pa.float64(), safe=False)  # a whole column of text is slow to fail
        values = cells.cast(pa.float64(), safe=False).to_numpy(False)
    except pa.ArrowInvalid:
        return None
    is_plain = mark in ("", options.decimal or mark) and not np.isinf(values).any()
    return (_without_gaps(values, options), mark) if is_plain else None


def _without_gaps(values: Any, options: ReadingOptions) -> Floats:
    markers = np.array([*spellings.numbers_among(options.missing or ())], float)
    return np.where(np.isin(values, markers), np.nan, values)


class NumberColumn:
    """A column on its way to numbers. Its unit is chosen first, which says what cells are read."""

    def __init__(self, name: str, table: RawTable, options: ReadingOptions) -> None:
        self.name, self.table, self.options, self.unit = name, table, options, ""
        cells = table.columns[name].cast(TEXT).fill_null("")
        self.cells = pc.if_else(pc.is_in(cells, pa.array(options.missing or (), TEXT)), "", cells)
        self.amounts = amounts = Amounts(self.cells)
        self.is_read = amounts.is_amount
        # A number that is stored as one has no mark to choose.
        is_stored = np.isin(table.lines, table.about(name).stored_lines)
        is_stored |= table.columns[name].type != TEXT
        amounts.by_mark[","][is_stored] = amounts.by_mark["."][is_stored]
        amounts.has["."][is_stored] = False

    def choose_unit(self, *, may_be_codes: bool) -> None:
        """Read the amounts in the unit that most of them share."""
        amounts = self.amounts
        counts = pd.Series(amounts.unit[self.is_read]).value_counts().to_dict()
        unit = next(filter(None, counts), "")
        # A price or a share is often typed without its sign. "500" beside "2k" is not so plain.
        is_optional = unit == "%" or is_currency(unit)
        self.unit = unit if is_optional or counts.get(unit, 0) > counts.get("", 0) else ""
        is_bare = (amounts.unit == "") & (is_optional | (amounts.values(".") == 0))
        self.is_read = self.is_read & ((amounts.unit == self.unit) | is_bare)
        if may_be_codes:
            # "A11" and "Ward 3" are codes. "CHF 5", "Rs. 5" and "Rp 5.50" are sums of money.
            has_marks = (amounts.has["."] | amounts.has[","]).any()
            sums = r"|[A-Z]{3} -?|[A-Za-z]{2}\. ?" + (r"|\w+[ -]-?" if has_marks else "")
            self.is_read &= matching(pa.array(amounts.letters), f"^({sums})$")

    def require_units(self, units: Collection[str]) -> None:
        """Refuse a unit that training lacked. It may have hidden a currency, as workbooks do."""
        amounts = self.amounts
        currencies = list(filter(is_currency, np.unique(amounts.unit)))
        allowed = ["", *(units or ["%", *currencies[:1]])]
        self.is_read = self.is_read & np.isin(amounts.unit, allowed)
        has_unit = amounts.is_amount & ((amounts.letters == "") | np.isin(amounts.unit, currencies))
        if (is_other := has_unit & ~self.is_read).any():
            trained = f"was in {first_few(units)}" if units else "had no unit"
            cause = f"Column {self.name!r} {trained} in training, and has {self.quote(is_other)}."
            way_out = f"Convert the column. If its letters are garbled, {set_option('encoding')}."
            raise DataError(f"{cause} {way_out}")

    def words(self) -> Bools:
        """Which cells are neither read nor the usual gaps."""
        return ~self.is_read & ~among(self.cells, spellings.GAPS_AMONG_NUMBERS)

    def quote(self, rows: Bools) -> str:
        """The first of these cells, and where it is."""
        return f"{self.cells[rows.argmax()].as_py()[:40]!r} on line {self.table.lines[rows][0]}"

    def note(self, finding: str) -> None:
        warn(f"In column {self.name!r}, {finding}.")

    def needed_mark(self) -> str:
        """The decimal mark that some cell can only be read with, or "". Both are refused."""
        points, commas = (self.amounts.needs(mark) & self.is_read for mark in ".,")
        if points.any() and commas.any():
            both = f"both decimal marks: {self.quote(points)}, and {self.quote(commas)}"
            way_out = f"Use one throughout, or {set_option('types')}."
            raise DataError(f"Column {self.name!r} has {both}. {way_out}")
        return "." if points.any() else "," if commas.any() else ""

    def decimal_mark(self, file_mark: str, trained: NumberFormat | None) -> str:
        """The given mark, else training's, or in training the one that the cells need. Else, ask.

        In a second file, other cells can cast doubt on a mark, but never choose one.
        """
        settled, by_mark = self.needed_mark() or file_mark, self.amounts.by_mark
        in_doubt = self.is_read & (np.abs(by_mark["."] - by_mark[","]) > 0)
        if (given := self.options.decimal or self.table.decimal) or not in_doubt.any():
            return given or settled
        inferred = self.needed_mark() or self.table.usual_mark or file_mark
        mark = trained.decimal if trained else inferred
        # If training showed no thousands, it does not explain the other mark.
        is_new = mark and (in_doubt & self.amounts.has[OTHER_MARK[mark]]).any()
        if not mark or (trained and is_new and not trained.has_thousands):
            mark = self.table.usual_mark
        if mark and settled in ("", mark):
            return mark
        by_point, by_comma = (f"{by_mark[each][in_doubt][0]:.9g}" for each in ".,")
        raise DataError(
            f"In column {self.name!r}, {self.quote(in_doubt)} is {by_point} if the decimal mark is "
            f"a point, and {by_comma} if it is a comma. To say which, {set_option('decimal')}."
        )

    def inferred_format(self, mark: str) -> NumberFormat:
        about = self.table.about(self.name)
        has_percent = self.unit == "%" or about.is_percent
        return NumberFormat(
            decimal=mark or None,
            has_thousands=bool((self.is_read & self.amounts.has[OTHER_MARK[mark or "."]]).any()),
            units=[self.unit] if self.unit else [],
            percent=(self.options.percent or FRACTION) if has_percent else None,
            # A statement marks what is owed with DR. A ledger marks only its credits, with CR.
            negative=next((side for side in ("DR", "CR") if side in self.amounts.side), None),
            is_duration=about.is_duration,
        )

    def values(self, mark: str, written: NumberFormat | None, *, with_truths: bool) -> Floats:
        """The numbers, with a note on each kind of cell that is not plain."""
        amounts, form, mark = self.amounts, written or NumberFormat(), mark or "."
        values = np.where(self.is_read, amounts.values(mark), np.nan)
        values[amounts.side == (form.negative or "DR")] *= -1
        for truth, words in enumerate(spellings.FALSE_AND_TRUE if with_truths else ()):
            values[among(self.cells, words)] = truth
        # Where the user has listed the gaps, any other word is worth a note.
        usual = spellings.HARMLESS_GAPS if self.options.missing is None else [""]
        if (is_lost := np.isnan(values) & ~among(self.cells, usual)).any():
            lost = first_few(self.cells.filter(is_lost).unique().to_pylist())
            where = on_lines(self.table.lines[is_lost])
            self.note(f"cells that are not numbers count as missing: {lost}, {where}")
        values = self._on_one_scale(_without_gaps(values, self.options), written)
        for is_odd in (amounts.has[OTHER_MARK[mark]], amounts.unit != "", amounts.is_bound):
            if (rows := is_odd & ~np.isnan(values)).any():
                self.note(f"{self.quote(rows)} was read as {values[rows][0]:.15g}")
        return values

    def _on_one_scale(self, values: Floats, written: NumberFormat | None) -> Floats:
        """Put percentages on the column's scale. One without its sign needs the user's answer."""
        has_sign, given = self.amounts.unit == "%", self.options.percent
        is_shown = written is not None and self.table.about(self.name).is_percent
        scale, is_bare = written and written.percent, ~has_sign & (np.abs(values) > 0)
        if not (scale or is_shown or has_sign.any()):
            return values
        bare_scale = given or (written and written.scale_of(values[is_bare]))
        bare_scale = FRACTION if is_shown else bare_scale
        if not (scale or given) or (is_bare.any() and not bare_scale):
            cause = f"{self.quote(is_bare)} has no %" if scale else "training had plain numbers"
            as_fraction, as_points = set_option("percent", FRACTION), set_option("percent", POINTS)
            ways = f"If a bare 0.25 is 25 %, {as_fraction}; if 25 is, {as_points}."
            raise DataError(f"Column {self.name!r} holds percentages, and {cause}. {ways}")
        is_points = has_sign | (bare_scale == POINTS)
        if (scale or given) == FRACTION:
            return np.where(is_points, values / 100, values)
        return np.where(is_points, values, values * 100)


def file_mark(marks: Collection[str]) -> str:
    """The decimal mark that a file's columns need, if they agree on one. Else ""."""
    needed = "".join(set(marks))
    return needed if len(needed) == 1 else ""
