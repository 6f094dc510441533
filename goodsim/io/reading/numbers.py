"""Recognising and parsing numbers, as people write them.

One rule covers them all: a number is digits, perhaps in groups, with at most one unit and one
sign, each on either side. The rule is applied to a cell's shape, such as "(CHF 9'999.99)", since a
column has few shapes however long it is.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

import numpy as np

from goodsim.io.reading.currencies import is_currency
from goodsim.io.reading.gaps import MISSING_NUMBER

MARKS = ".,"
OTHER_MARK = {".": ",", ",": "."}
LONGEST_NUMBER = 400
CELLS_AT_ONCE = 10_000

_SHAPE = bytes.maketrans(b"12345678", b"9" * 8)
# Each character gives one, so that a place in a shape is the same place in the cell.
_USUAL_CHARACTERS = str.maketrans(
    {
        variant: usual
        for usual, variants in {
            " ": "\u00a0\u202f\u2009\u2007\u3000\u200e\u200f\u061c",
            "'": "’‘ʼ´`٬",
            "-": "−–—‐‑‒－﹣",
            "△": "▲",
            ".": "．٫",
            ",": "，",
            "+": "＋",
            "%": "％٪",
            "(": "（",
            ")": "）",
            "0": "０٠۰०",
        }.items()
        for variant in variants
    }
)
# A point after a letter ends an abbreviation, as in "Rs.500".
_PARTS = re.compile(
    r"(\D{0,12}?)((?:(?<![^\W\d])(?<!/)[.,])?\d(?:[\d.,' ]*\d)?[.,]?)([eE][+-]?\d+)?(\D{0,12})"
)
_NO_CENTS = re.compile(r"(?:(?<=[\d][.,])|(?<=\d)/)--?(?!\d)")  # "Fr. 12.-" is not negative
_CREDIT_OR_DEBIT = re.compile(r"(?i)(?<![a-z])(cr|dr)\.?$")
_WORD = re.compile(r"[^\W\d_]{1,4}[$./]{0,2}")
# By the signs around the digits, which are "#".
UNUSUAL_NEGATIVES = ("#-", "(#)", "<#>", "△#")  # the last is Japan's
_SIGNS = {"#": 1, "+#": 1, "#+": 1, "-#": -1, "(-#)": -1} | dict.fromkeys(UNUSUAL_NEGATIVES, -1)


def _digits_pattern(decimal: str) -> re.Pattern[str]:
    """Digits with this decimal mark, in groups of three, or of two and then three as in India."""
    point, group = re.escape(decimal), re.escape(OTHER_MARK[decimal])
    thousands = rf"\d{{1,3}}(?P<mark>[{group}' ])\d{{3}}(?:(?P=mark)\d{{3}})*"
    lakhs = r"|\d\d?(?:,\d\d)+,\d{3}" if decimal == "." else ""
    return re.compile(rf"(?:(?!0)(?:{thousands}{lakhs})|\d+)(?:{point}\d*)?|{point}\d+")


_DIGITS = {decimal: _digits_pattern(decimal) for decimal in MARKS}
_FOR_FLOAT = {decimal: str.maketrans(decimal, ".", f"{OTHER_MARK[decimal]}' ") for decimal in MARKS}


@dataclass(frozen=True, slots=True)
class Form:
    """How a cell writes its number."""

    place: slice  # of the digits in the cell
    digits: str  # their shape
    decimals: str  # the decimal marks that it can be read with
    signs: str  # a key of `_SIGNS`
    side: str  # "CR" or "DR" in accounts, else empty
    unit: str
    is_known: bool  # whether the unit, if there is one, is a currency or "%"
    is_plain: bool  # whether it has nothing but digits, marks, a leading sign and an exponent

    @property
    def has_mark(self) -> bool:
        return "." in self.digits or "," in self.digits


def _shape_of(text: str) -> bytes:
    """The text with 9 for its digits. A zero that may lead the digits stays, as in "0,999"."""
    return text.encode("utf-8", "replace").translate(_SHAPE).replace(b"90", b"99")


def _shapes_of(cells: np.ndarray) -> Iterator[bytes]:
    """Each cell's shape. Many are made at once, since one at a time takes most of a reading."""
    for start in range(0, len(cells), CELLS_AT_ONCE):
        some = cells[start : start + CELLS_AT_ONCE].tolist()
        shapes = _shape_of("\0".join(some)).split(b"\0")
        if len(shapes) != len(some) or max(map(len, some)) > LONGEST_NUMBER:
            shapes = [_shape_of(cell) if len(cell) <= LONGEST_NUMBER else b"" for cell in some]
        yield from shapes


@lru_cache(maxsize=2**15)
def _form_of(shape: bytes) -> Form | None:
    """The form of the cells of this shape, or None if they are no numbers."""
    text = shape.decode().translate(_USUAL_CHARACTERS)
    parts = _PARTS.fullmatch(_NO_CENTS.sub(lambda dashes: " " * len(dashes[0]), text))
    if not parts:
        return _accounting_zero(text)
    before, digits, _, after = parts.groups()
    side = _CREDIT_OR_DEBIT.search(after)
    after = after[: side.start()] if side else after
    signs = re.sub(r"[^-+()<>△#]", "", f"{before}#{after}")
    units = [word for each in (before, after) if (word := each.strip("-+()<>△ "))]
    is_known = all(unit == "%" or is_currency(unit) for unit in units)
    decimals = "".join(mark for mark in MARKS if _DIGITS[mark].fullmatch(digits))
    if not decimals or signs not in _SIGNS or (side and signs != "#"):
        return None
    if not is_known and (len(units) > 1 or not _WORD.fullmatch(units[0])):
        return None
    is_bound = signs == "#+" and not re.search(r"[.,]\d\d$", digits)  # "65+"
    is_code = any(map(str.isalpha, units)) and re.match(r"0\d", digits)  # "CAD007"
    if is_bound or is_code:
        return None
    return Form(
        slice(parts.start(2), parts.start(4)),
        digits,
        decimals,
        signs,
        side[1].upper() if side else "",
        " ".join(units),
        is_known,
        is_plain=re.fullmatch(rb"[-+]?[09.,]+(?:[eE][-+]?[09]+)?", shape) is not None,
    )


def _accounting_zero(text: str) -> Form | None:
    """A spreadsheet's accounting format shows 0 as a dash beside the currency, as in "$ -"."""
    unit = text.strip("- ")
    if text.count("-") != 1 or not is_currency(unit):
        return None
    return Form(slice(0), "0", MARKS, "#", "", unit, is_known=True, is_plain=False)


class Numerals:
    """Cells of text, with the form of each one that could be a number."""

    def __init__(self, cells: np.ndarray) -> None:
        places: dict[bytes, int] = defaultdict(count().__next__)
        self.cells = cells
        self._codes = np.fromiter(map(places.__getitem__, _shapes_of(cells)), np.int32)
        self._forms = list(map(_form_of, places))

    @property
    def forms(self) -> list[Form]:
        return [form for form in self._forms if form]

    def where(self, test: Callable[[Form], object]) -> np.ndarray:
        """Which cells have a form that passes the test."""
        return np.array([bool(form and test(form)) for form in self._forms], bool)[self._codes]

    def keep_units(self, words: Collection[str] = ()) -> None:
        """Count a cell as text if its unit is neither a known one nor one of these words."""
        self._forms = [
            form if form and (form.is_known or form.unit in words) else None for form in self._forms
        ]

    def values(self, decimal: str) -> np.ndarray:
        """Each cell's number with this decimal mark, or NaN. CR and DR give no sign here."""
        values = np.full(len(self.cells), np.nan)
        is_plain = self.where(
            lambda form: (
                form.is_plain
                and decimal in form.decimals
                and OTHER_MARK[decimal] not in form.digits
            )
        )
        plain = self.cells[is_plain].tolist()
        # pandas.to_numeric can be off in the last digit.
        values[is_plain] = list(
            map(float, plain if decimal == "." else [cell.replace(",", ".") for cell in plain])
        )
        rest = self.where(lambda form: decimal in form.decimals) & ~is_plain
        forms = map(self._forms.__getitem__, self._codes[rest].tolist())
        values[rest] = [
            _value(cell, form, decimal)
            for cell, form in zip(self.cells[rest], forms, strict=True)
            if form
        ]
        return values


def _value(cell: str, form: Form, decimal: str) -> float:
    digits = cell[form.place] or "0"
    if not digits.isascii():
        digits = digits.translate(_USUAL_CHARACTERS)
    return _SIGNS[form.signs] * float(digits.translate(_FOR_FLOAT[decimal]))


def is_number(cell: str) -> bool:
    form = _form_of(_shape_of(cell)) if len(cell) <= LONGEST_NUMBER else None
    return form is not None and form.is_known


def is_word(cell: str) -> bool:
    """Whether a cell is text: neither a number nor a way to write a missing one."""
    return not is_number(cell) and cell.lower() not in MISSING_NUMBER


def parse(cells: Iterable[str], decimal: str) -> np.ndarray:
    """Parse cells as numbers with this decimal mark, giving NaN for any that is not one."""
    numerals = Numerals(np.array(list(cells), dtype=object))
    numerals.keep_units()
    return numerals.values(decimal)
