"""Splitting cells into digits, a sign and a unit, a whole column at a time."""

import re
import unicodedata
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from goodsim.io.reading.table import TEXT, matching
from goodsim.solvers.arrays import Bools, Floats

OTHER_MARK = {".": ",", ",": "."}
_SPACERS = "'’ \u00a0\u202f\u2009"  # which can only part thousands
_DIGITS = rf"\d(?:[\d.,{_SPACERS}]*\d)?\.?(?:[eE][-+]?\d+)?"
_PARTS = rf"^(?P<before>\D{{0,14}})(?P<digits>{_DIGITS})(?P<after>\D{{0,14}})$"
_SHORT_FORMS = {
    r"(^|[^\pL\d])([.,]\d)": r"\10\2",  # $.50
    r"(\d[.,])[-–—]+": r"\100",  # CHF 12.-
    r"(\d)/-|(\d[.,]\d\d)\+": r"\1\2",  # Rs 12/-, and 12.50+
    r"^-\s*(\p{Sc})$|^(\p{Sc})\s*-$": r"\20\1",  # an account's "$ -"
}
_TO_ASCII = str.maketrans("０１２３４５６７８９．，－٠١٢٣٤٥٦٧٨٩٫٬", "0123456789.,-0123456789.,")
_SIGN = re.compile(r"[-+−–—△▲](?=.*#)|(?<=#)\s*[-−–]|[-−–]$")
_UNIT = re.compile(r"(?![²³]|(st|nd|rd|th)$)([^\x00-\x7f]|[\w$%])([^\x00-\x7f]|[\w$%/. ])*|")


def is_currency(unit: str) -> bool:
    """Whether a unit has a currency's symbol, or three capitals as its code does."""
    return "Sc" in map(unicodedata.category, unit) or bool(re.fullmatch("[A-Z]{3}", unit))


def _read_affixes(written: str) -> tuple[float, str, str, bool, str]:
    """The sign, unit, side, bound and letters of a cell that has "#" in place of its digits."""
    text = re.sub("[\u200e\u200f]", "", written)
    text, n_brackets = re.subn(r"\((.*#.*)\)|<(.*#.*)>", r"\1\2", text)
    text, n_bounds = re.subn("^[<>≤≥]=?", "", text)
    signs = _SIGN.findall(text) + ["-"] * n_brackets
    text, side = [*re.split(r"(?i)(?<![a-z])(CR|DR)\.?$", _SIGN.sub("", text)), ""][:2]
    units = [part.strip() for part in text.split("#")]
    if len(units) != 2 or len(signs) > 1 or not all(map(_UNIT.fullmatch, units)):
        return np.nan, "", "", False, ""
    letters = "".join(re.findall(r"^\W*((?:[A-Za-z]|[^\W\d]{2})[\w ]*[. -]*)#", written))
    sign = 1 if signs in ([], ["+"]) else -1
    unit = re.sub("(?<=[a-z]{3})s$", "", " ".join(units).strip())  # "years" and "year" are one
    return sign, unit, side.upper(), n_bounds > 0, letters


def _parse(digits: Any, decimal: str) -> Floats:
    """The digits' values under this decimal mark, or NaN where it does not fit."""
    spacer = f"[{OTHER_MARK[decimal]}{_SPACERS}]"
    # The last form is India's.
    whole = rf"\d+|[1-9]\d{{0,2}}({spacer}\d{{3}})+|[1-9]\d?({spacer}\d\d)+{spacer}\d{{3}}"
    fits = matching(digits, rf"^({whole})(\{decimal}\d*)?([eE].+)?$")
    plain = pc.replace_substring_regex(pc.if_else(fits, digits, None), spacer, "")
    values = pc.replace_substring(plain, ",", ".").cast(pa.float64()).to_numpy(False)
    return np.where(np.isinf(values), np.nan, values)


class Amounts:
    """Each cell's parts, as arrays, before a decimal mark is chosen."""

    def __init__(self, cells: Any) -> None:
        encoded = cells.dictionary_encode()
        texts, rows = encoded.dictionary, encoded.indices.to_numpy()
        if matching(texts, "[０-９٠-٩]").any():
            texts = pa.array([text.translate(_TO_ASCII) for text in texts.to_pylist()], TEXT)
        for short_form, full_form in _SHORT_FORMS.items():
            texts = pc.replace_substring_regex(texts, short_form, full_form)
        parts = pc.extract_regex(texts, _PARTS).flatten()
        before, digits, after = (part.fill_null("") for part in parts)
        # A column has few different affixes, so Python can read each.
        around = pc.binary_join_element_wise(before, after, pa.scalar("#", TEXT))
        around = around.dictionary_encode()
        read = zip(*map(_read_affixes, around.dictionary.to_pylist()), strict=True)
        sign, *others = (np.array(each)[around.indices.to_numpy()[rows]] for each in read)
        # "72 kg" has a unit, "5 CR" a side, and "<2" is a bound. Letters in front may be a code's.
        self.unit, self.side, self.is_bound, self.letters = others
        self.by_mark = {mark: sign * _parse(digits, mark)[rows] for mark in OTHER_MARK}
        self.has = {mark: matching(digits, re.escape(mark))[rows] for mark in OTHER_MARK}
        self.is_amount = ~np.isnan(self.values("."))

    def needs(self, decimal: str) -> Bools:
        """Which cells can be read only with this decimal mark."""
        return self.is_amount & np.isnan(self.by_mark[OTHER_MARK[decimal]])

    def values(self, decimal: str) -> Floats:
        """The numbers, with NaN for other cells. `decimal` decides those that fit both marks."""
        preferred = self.by_mark[decimal]
        return np.where(np.isnan(preferred), self.by_mark[OTHER_MARK[decimal]], preferred)


def are_numbers(cells: Any) -> Bools:
    """Which texts are plainly amounts. "x1" and "Week 2" are names."""
    amounts = Amounts(pa.array(cells, TEXT))
    money = [each for each in set(amounts.letters) if re.fullmatch("([A-Z]{3}[ -]+)?", each)]
    return amounts.is_amount & np.isin(amounts.letters, money)
