"""Reading a column's cells as numbers: its decimal mark, its unit and its signs."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from goodsim.io.reading.currencies import WITH_THREE_DECIMALS, is_currency
from goodsim.io.reading.gaps import MISSING_NUMBER, among
from goodsim.io.reading.header import SAMPLE_ROWS
from goodsim.io.reading.numbers import OTHER_MARK, UNUSUAL_NEGATIVES, Numerals
from goodsim.io.reading.styles import FRACTION, POINTS, Style
from goodsim.io.reading.table import TEXT, RawTable
from goodsim.lazy import cached_property
from goodsim.option_hints import set_option
from goodsim.text import first_few

_CENTS_OR_GROUPS = re.compile(r"(?:\d{1,3}(?:\D\d{2,3})*\D\d{3}|\d+)(?:[.,]\d\d)?")
# With fewer different values, a word and a number are more likely a category, as in "v1.10".
FEWEST_AMOUNTS = 10


@dataclass
class FileMarks:
    """What a file as a whole says of its decimal mark."""

    table: RawTable

    def is_stored(self, name: str, numerals: Numerals) -> np.ndarray:
        """Which of a column's first cells a workbook stores as numbers, with no mark to guess."""
        if self.table.numbers_as_text is None:
            return np.zeros(len(numerals.cells), bool)
        lines = self.table.cells.index[: len(numerals.cells)]
        is_text = np.isin(lines, self.table.numbers_as_text.get(name, []))
        return ~is_text & numerals.where(lambda form: form.is_plain)

    @cached_property
    def decimal(self) -> str | None:
        """The mark that most cells of the first rows need, if any needs one."""
        evidence: Counter[str] = Counter()
        for name, cells in self.table.cells.iloc[: 10 * SAMPLE_ROWS].items():
            if cells.dtype == TEXT:
                numerals = Numerals(cells.to_numpy(object))
                numerals.keep_units()
                evidence += _evidence(numerals, ~self.is_stored(name, numerals))
        return _commoner(evidence)


def _evidence(numerals: Numerals, is_counted: np.ndarray) -> Counter[str]:
    """For each mark, how many cells need it as the decimal one. Mostly text, they show nothing."""
    others = numerals.cells[is_counted & ~numerals.where(bool)]
    if np.count_nonzero(~among(others, MISSING_NUMBER)) >= np.count_nonzero(is_counted) / 2:
        return Counter()
    points = is_counted & numerals.where(lambda form: form.decimals == ".")
    commas = is_counted & numerals.where(lambda form: form.decimals == ",")
    return +Counter({".": np.count_nonzero(points), ",": np.count_nonzero(commas)})


def _commoner(evidence: Counter[str]) -> str | None:
    return max(".,", key=evidence.__getitem__) if evidence else None


class Amounts:
    """A column's cells read as numbers, with how they were written and notes on each guess.

    `before` is the column's style in training, if these are new rows for a model. `is_asked` says
    that the user wants numbers here.
    """

    def __init__(
        self, name: str, numerals: Numerals, file: FileMarks, before: Style | None, is_asked: bool
    ) -> None:
        self._name, self._file, self._before = name, file, before
        self.notes: list[str] = []
        self.numerals = numerals
        numerals.keep_units(self._other_units(is_asked))
        is_stored = file.is_stored(name, self.numerals)
        is_marked = self.numerals.where(lambda form: form.has_mark) & ~is_stored
        self.decimal = file.table.decimal or self._guess_decimal(is_marked)
        self.values = self.numerals.values(self.decimal)
        self.values[is_stored] = numerals.cells[is_stored].astype(np.float64)
        shows_decimal = is_marked.any() or file.table.overrides.decimal
        self.style = Style(
            decimal=self.decimal if shows_decimal else None,
            units=self._units(),
            negative=self._apply_signs(),
        )

    def _other_units(self, is_asked: bool) -> list[str]:
        """The words that count as units in this column, besides the known currencies."""
        remembered, forms = (self._before and self._before.units) or [], self.numerals.forms
        units = {form.unit for form in forms}
        if len(units) != 1 or forms[0].is_known:
            return remembered
        is_money = (
            all(_CENTS_OR_GROUPS.fullmatch(form.digits) for form in forms)
            and not all(form.digits.isdigit() for form in forms)
            and len(set(self.numerals.cells)) > FEWEST_AMOUNTS
        )
        return list(units) if is_asked or is_money else remembered

    def _guess_decimal(self, is_marked: np.ndarray) -> str:
        """The mark that the cells need, else training's, else the file's, else the separator's."""
        if not is_marked.any():
            return "."
        remembered = self._before.decimal if self._before else None
        mark = _commoner(_evidence(self.numerals, is_marked))
        if not mark and remembered and self._file.decimal in (None, remembered):
            return remembered
        if not mark and not self._before and (decimal := self._decimal_if_grouped(is_marked)):
            return self._noted_as_ambiguous(is_marked, decimal)
        if not mark and (remembered or not self._file.decimal):
            return self._ambiguous_decimal(is_marked, remembered)
        mark = mark or self._file.decimal or "."
        other = OTHER_MARK[mark]
        if remembered == other:
            self.notes.append(f"Column {self._name!r} has another decimal mark than in training.")
        if mark == "," and (is_marked & self.numerals.where(lambda form: "," in form.digits)).any():
            self.notes.append("Commas in numbers were read as decimal marks.")
        is_grouped = self.numerals.where(
            lambda form: mark in form.decimals and other in form.digits
        )
        if (is_grouped := is_grouped & is_marked).any():
            self.notes.append(
                f"In column {self._name!r}, {other!r} marks thousands: "
                f"{self._example(is_grouped, self.numerals.values(mark))}. If that is wrong, "
                f"{set_option('decimal', other)}."
            )
        return mark

    def _decimal_if_grouped(self, is_marked: np.ndarray) -> str | None:
        """The other mark, if cells that are all like 1.234, or all like 1,234, must be thousands.

        Money has no third decimal, but for a price per litre. And a program that pads 12.3 to
        12.300 would not write whole hundreds, such as 850, with no decimals.
        """
        numerals = self.numerals
        used = [mark for mark in ".," if any(mark in form.digits for form in numerals.forms)]
        if len(used) != 1:
            return None
        sizes = np.abs(numerals.values(used[0]))
        is_money = numerals.where(
            lambda form: is_currency(form.unit) and form.unit not in WITH_THREE_DECIMALS
        )
        hundreds = np.unique(sizes[~is_marked & (sizes >= 100) & (sizes < 1000)])
        is_padded = any(re.search(r"0\D*$", cell) for cell in numerals.cells[is_marked][:1000])
        is_grouped = (is_marked & is_money & (sizes >= 10)).any() or (
            is_padded and len(hundreds) >= 3 and self._file.decimal != used[0]
        )
        return OTHER_MARK[used[0]] if is_grouped else None

    def _ambiguous_decimal(self, is_marked: np.ndarray, remembered: str | None) -> str:
        """Choose a mark for cells that are all like 1,234 or 1.234, and say so if it matters."""
        has_commas = (is_marked & self.numerals.where(lambda form: "," in form.digits)).any()
        has_semicolons = self._file.table.separator == ";"
        mark = usual = remembered or ("," if has_commas and has_semicolons else ".")
        if self._before:
            distances = {
                each: self._before.distance(self.numerals.values(each)[is_marked]) for each in ".,"
            }
            # A file with no sign of another mark is overruled only by values ten times too far.
            if distances[OTHER_MARK[usual]] + (0 if remembered else 1) < distances[usual]:
                mark = OTHER_MARK[usual]
        is_money = any(is_currency(form.unit) for form in self.numerals.forms)
        if has_commas or has_semicolons or is_money or remembered or mark != usual:
            return self._noted_as_ambiguous(is_marked, mark)
        return mark

    def _noted_as_ambiguous(self, is_marked: np.ndarray, mark: str) -> str:
        self.notes.append(
            f"Column {self._name!r} is ambiguous: "
            f"{self._example(is_marked, self.numerals.values(mark))}. If that is wrong, "
            f"{set_option('decimal', OTHER_MARK[mark])}."
        )
        return mark

    def _example(self, is_shown: np.ndarray, values: np.ndarray) -> str:
        first = is_shown.argmax()
        return f"{self.numerals.cells[first][:40]!r} was read as {values[first]:.15g}"

    def _units(self) -> list[str] | None:
        """The units that were dropped. Amounts are never converted, so a mixture gets a note."""
        units = sorted({form.unit for form in self.numerals.forms} - {""})
        if not units:
            return None
        remembered = self._before.units if self._before else None
        if remembered and (new := [unit for unit in units if unit not in remembered]):
            self.notes.append(
                f"Column {self._name!r} was in {first_few(remembered)} in training, and has "
                f"{first_few(new)} here. Nothing was converted."
            )
        elif len(units) > 1:
            self.notes.append(
                f"Column {self._name!r} mixes {first_few(units)}. They were dropped, and nothing "
                "was converted."
            )
        elif not remembered and not (self._before and units == ["%"]):
            self.notes.append(f"In column {self._name!r}, {units[0]!r} was dropped from numbers.")
        return units

    def _apply_signs(self) -> str | None:
        """Negate the amounts of one side of an account, and return that side: "CR" or "DR".

        A bank statement marks what is owed with DR. A ledger marks only its credits, with CR.
        """
        sides = {form.side for form in self.numerals.forms}
        negative = None
        if sides - {""}:
            remembered = self._before.negative if self._before else None
            negative = remembered or ("CR" if sides == {"", "CR"} else "DR")
            self.values[self.numerals.where(lambda form: form.side == negative)] *= -1
        is_unusual = self.numerals.where(
            lambda form: form.side == negative or form.signs in UNUSUAL_NEGATIVES
        )
        if (is_unusual := is_unusual & (self.values < 0)).any():
            self.notes.append(
                f"In column {self._name!r}, {self._example(is_unusual, self.values)}."
            )
        return negative


def on_one_percent_scale(
    name: str,
    values: np.ndarray,
    has_sign: np.ndarray,
    is_fraction: bool,
    before: Style | None,
    notes: list[str],
) -> tuple[np.ndarray, str | None]:
    """Put a column's percentages on one scale, which is training's if there was one.

    `has_sign` marks the cells written as "25%", whose value is 25 so far. `is_fraction` says that
    the others are a workbook's, which stores that as 0.25. Returns the values and their scale.
    """
    scale = FRACTION if is_fraction else POINTS if has_sign.any() else None
    if is_fraction:
        values = np.where(has_sign, values / 100, values)
    elif scale and (is_bare := ~has_sign & (np.abs(values) > 0)).any():
        notes.append(
            f"In column {name!r}, only some numbers have a percent sign. {values[is_bare][0]:g} "
            f"was read as {values[is_bare][0]:g} %."
        )
    if before is None or scale == before.percent or not (np.abs(values) > 0).any():
        return values, scale
    with np.errstate(over="ignore"):
        is_too_small = scale == FRACTION or (scale is None and before.percent == POINTS)
        rescaled = values * 100 if is_too_small else values / 100
    if scale and before.percent:
        return rescaled, before.percent
    # Only one of the two files says that these are percentages, so their sizes have to tell.
    chosen = rescaled if before.distance(rescaled) < before.distance(values) else values
    first = (np.abs(values) > 0).argmax()
    written = f"{values[first] * (100 if is_fraction else 1):g}{' %' if scale else ''}"
    notes.append(
        f"Column {name!r} has percentages {'here' if scale else 'in training'}, and plain numbers "
        f"{'in training' if scale else 'here'}. To fit training's values, {written} was read as "
        f"{chosen[first]:g}. If that is wrong, write the column as it was in training."
    )
    return chosen, before.percent
