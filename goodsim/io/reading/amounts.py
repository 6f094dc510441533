"""Splitting cells into digits, a sign and a unit, a whole column at a time."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from goodsim.io.reading.table import TEXT, as_mask, is_filled
from goodsim.solvers.arrays import Bools, Floats

OTHER_MARK = {".": ",", ",": "."}
_SPACERS = "'’ \u00a0\u202f\u2009"  # which can only part thousands
_EXPONENT = r"(?:[eE][-+]?\d+)?"
_DIGITS = rf"\d(?:[\d.,{_SPACERS}]*\d)?{_EXPONENT}"
_PARTS = rf"^(?P<before>\D{{0,14}})(?P<digits>{_DIGITS})(?P<after>\D{{0,14}})$"
# Short forms, and what they stand for.
_REWRITES = (
    (r"(^|[^\pL\d])([.,]\d)", r"\10\2"),  # $.50
    (r"(\d[.,])[-–—]+", r"\100"),  # CHF 12.-
    (r"(\d)/-|(\d[.,]\d\d)\+", r"\1\2"),  # Rs 12/-, and 12.50+
    (r"^(\p{Sc}?)\s*-\s*(\p{Sc})$|^(\p{Sc})\s*-$", r"\1\30\2"),  # an account's "$ -"
)
_TO_ASCII = str.maketrans("０１２３４５６７８９．，－٠١٢٣٤٥٦٧٨٩٫٬", "0123456789.,-0123456789.,")
_SIGN = re.compile(r"[-+−–—△▲](?=.*#)|(?<=#)\s*[-+−–]|[-−–]$")
_UNIT = re.compile(r"(?:[^\W_]|[^\x00-\x7f]|[$%])(?:[\w$%/. ]|[^\x00-\x7f])*|")


def _number_pattern(decimal: str) -> str:
    groups = rf"[1-9]\d{{0,2}}(?:[{OTHER_MARK[decimal]}{_SPACERS}]\d{{3}})+"
    if decimal == ".":
        groups += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # as in India
    return rf"^[-+]?(?:(?:{groups}|\d+)(?:\{decimal}\d*)?|\{decimal}\d+){_EXPONENT}$"


_NUMBER = {mark: _number_pattern(mark) for mark in OTHER_MARK}


@dataclass(frozen=True)
class Affix:
    """What stands around a number's digits."""

    unit: str = ""
    is_negative: bool = False
    side: str = ""  # of an account: "CR" or "DR"
    is_bound: bool = False  # as in "<0.2"
    letters_before: str = ""  # with what parts them from the digits; they may make it a code


def is_currency(unit: str) -> bool:
    """Whether a unit has a currency's symbol, or three capitals as its code does."""
    has_symbol = any(unicodedata.category(each) == "Sc" for each in unit)
    return has_symbol or re.fullmatch("[A-Z]{3}", unit) is not None


def _affix(written: str) -> Affix | None:
    """Interpret a cell in which "#" stands for the digits. None if it is no amount."""
    text = re.sub("[\u200e\u200f]", "", written)
    text, n_brackets = re.subn(r"\((.*#.*)\)|<(.*#.*)>", r"\1\2", text)
    text, n_bounds = re.subn("^[<>≤≥]=?", "", text)
    signs, text = _SIGN.findall(text), _SIGN.sub("", text)
    if side := re.search(r"(?i)(?<![a-z])(CR|DR)\.?$", text):
        text = text[: side.start()]
    units = [part.strip() for part in text.split("#")]
    if len(units) != 2 or len(signs) + n_brackets > 1 or not all(map(_UNIT.fullmatch, units)):
        return None
    if "#+" in written or units[1].isdigit():  # "65+" and "10²"
        return None
    letters = re.fullmatch(r"\W*((?:[A-Za-z]|[^\W\d]{2})[\w ]*[. -]*)#.*", written)
    return Affix(
        " ".join(filter(None, units)),
        bool(n_brackets) or any("+" not in sign for sign in signs),
        side[1].upper() if side else "",
        bool(n_bounds),
        letters[1] if letters else "",
    )


class Amounts:
    """A column's cells as digits and affixes, before a decimal mark is chosen.

    `is_stored` marks the numbers that a workbook stores as such. They have no mark to choose.
    """

    def __init__(self, cells: Any, is_stored: Bools | np.bool_ = np.False_) -> None:
        self.cells = self._digits = cells
        self._codes, self.affixes = np.zeros(len(cells), int), [Affix()]
        self._fits = {mark: _matches(cells, _NUMBER[mark]) for mark in OTHER_MARK}
        if (is_other := ~self._fits["."] & ~self._fits[","] & is_filled(cells)).any():
            self._split(is_other)
        self.is_amount, self._is_stored = self._fits["."] | self._fits[","], is_stored
        self._has = {mark: as_mask(pc.match_substring(self._digits, mark)) for mark in OTHER_MARK}
        # "1.234" and "1,234" fit both marks, and mean another number under each.
        self.is_ambiguous = self._fits["."] & self._fits[","] & ~self._is_stored
        self.is_ambiguous &= self.has(".") | self.has(",")

    def _split(self, is_other: Bools) -> None:
        texts = self.cells.filter(is_other)
        if _matches(texts, "[０-９٠-٩]").any():
            texts = pa.array([text.translate(_TO_ASCII) for text in texts.to_pylist()], TEXT)
        for pattern, full_form in _REWRITES:
            texts = pc.replace_substring_regex(texts, pattern, full_form)
        before, digits, after = (
            part.fill_null("") for part in pc.extract_regex(texts, _PARTS).flatten()
        )
        # A column has few different affixes, so Python can read each.
        written = pc.binary_join_element_wise(before, after, pa.scalar("#", TEXT))
        written = written.dictionary_encode()
        affixes = list(map(_affix, written.dictionary.to_pylist()))
        codes = written.indices.to_numpy()
        is_valid = np.array([each is not None for each in affixes])[codes]
        self.affixes += [each or Affix() for each in affixes]
        self._codes[is_other] = codes + 1
        self._digits = pc.replace_with_mask(self.cells, pa.array(is_other), digits)
        for mark, fits in self._fits.items():
            fits[is_other] = is_valid & _matches(digits, _NUMBER[mark])

    def needs(self, decimal: str) -> Bools:
        """Which cells can be read only with this decimal mark."""
        return self._fits[decimal] & ~self._fits[OTHER_MARK[decimal]] & ~self._is_stored

    def has(self, mark: str) -> Bools:
        return self._has[mark] & ~self._is_stored

    def matching(self, pattern: str) -> Bools:
        return _matches(self.cells, pattern)

    def among(self, rows: Bools, words: Collection[str]) -> Bools:
        """Which of these rows hold one of the lower-case words, in any case."""
        found = rows.copy()
        if rows.any():
            texts = pc.utf8_lower(self.cells.filter(rows))
            found[rows] = as_mask(pc.is_in(texts, pa.array(words, TEXT)))
        return found

    def where(self, test: Callable[[Affix], object]) -> Bools:
        """Which cells are amounts whose affix passes the test."""
        return np.array([bool(test(each)) for each in self.affixes])[self._codes] & self.is_amount

    def unit_counts(self) -> dict[str, int]:
        """How many amounts have each unit, the commonest first. "" counts those with none."""
        counts: Counter[str] = Counter()
        for affix, size in zip(
            self.affixes, np.bincount(self._codes[self.is_amount]), strict=False
        ):
            counts[affix.unit] += size
        return dict((+counts).most_common())

    def values(self, decimal: str) -> Floats:
        """The numbers, with NaN for other cells. `decimal` decides the ambiguous ones alone."""
        has_comma = self.needs(",") | (self.is_ambiguous & (decimal == ","))
        values = np.full(len(self.cells), np.nan)
        for mark, rows in ((",", has_comma), (".", self.is_amount & ~has_comma)):
            if rows.any():
                values[rows] = _parse(
                    self._digits if rows.all() else self._digits.filter(rows), mark
                )
        return np.where(self.where(lambda affix: affix.is_negative), -values, values)


def _matches(texts: Any, pattern: str) -> Bools:
    return as_mask(pc.match_substring_regex(texts, pattern))


def _parse(digits: Any, decimal: str) -> Floats:
    if _matches(digits, rf"[{OTHER_MARK[decimal]}{_SPACERS}]").any():
        digits = pc.replace_substring_regex(digits, rf"[{OTHER_MARK[decimal]}{_SPACERS}]", "")
    if decimal == ",":
        digits = pc.replace_substring(digits, ",", ".")
    return digits.cast(pa.float64()).to_numpy()


def are_numbers(cells: Iterable[str]) -> Bools:
    """Which cells are plainly amounts. "x1" and "Week 2" are names."""
    amounts = Amounts(pa.array(list(cells), TEXT))
    return amounts.where(
        lambda affix: not affix.letters_before or is_currency(affix.letters_before.strip())
    )
