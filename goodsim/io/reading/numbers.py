"""Recognising and parsing numbers and missing values, as people write them."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from goodsim.io.reading.table import TEXT

SPREADSHEET_ERRORS = (
    *("#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"),
    *("#nv", "#wert!", "#zahl!", "#bezug!", "#valeur!", "#nombre!", "#¡div/0!", "#¡valor!"),
)
INFINITIES = tuple(
    sign + word for sign in ("", "+", "-", "−") for word in ("inf", "infinity", "∞", "1.#inf")
)
MISSING = ("", "?", "na", "n/a", "nan", "null", "#n/a", "<na>", "<null>", *SPREADSHEET_ERRORS)
# These could be categories, so they are gaps only among numbers.
MISSING_NUMBER = (*MISSING, *INFINITIES, "-", "--", "–", "—", ".", "none", "missing", "\\n")

_UNIT = "[$€£¥%]"
_SPACE = "[ \u00a0\u202f\u2009]"
# Full-width characters, which East Asian keyboards type, and their ASCII forms.
_TO_ASCII = str.maketrans("０１２３４５６７８９．，＋－％", "0123456789.,+-%")


def _pattern(decimal: str) -> str:
    """The regular expression for a number with this decimal mark, and any sign, unit or groups."""
    point, group = (r"\.", ",") if decimal == "." else (",", r"\.")
    grouped = "|".join(
        rf"[1-9][0-9]{{0,2}}(?:{mark}[0-9]{{3}})+" for mark in (group, _SPACE, "['’]")
    )
    digits = rf"(?:(?:{grouped}|[0-9]+)(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][+-]?[0-9]+)?"
    amount = rf"(?:{_UNIT}{_SPACE}?[-−]?)?{digits}(?:{_SPACE}?{_UNIT})?"
    return rf"(?:[-+−]?{amount}|\({amount}\))"


PATTERNS = {decimal: _pattern(decimal) for decimal in ".,"}
_ANY_NUMBER = re.compile("|".join(PATTERNS.values()))


def is_number(cell: str) -> bool:
    return _ANY_NUMBER.fullmatch(cell if cell.isascii() else cell.translate(_TO_ASCII)) is not None


def is_word(cell: str) -> bool:
    """Whether a cell is text: neither a number nor a way to write a missing one."""
    return not is_number(cell) and cell.lower() not in MISSING_NUMBER


def among(cells: pd.Series, words: tuple[str, ...]) -> np.ndarray:
    """Which cells are one of these lower-case words, in any case."""
    return cells.str.lower().isin(words).to_numpy(bool)


def matches(cells: pd.Series, pattern: str) -> np.ndarray:
    """Which cells match the pattern in full."""
    if len(cells) < 1000:  # Arrow compiles the pattern at every call, which is slow for few cells
        fullmatch = re.compile(pattern, re.ASCII).fullmatch
        return np.array([fullmatch(cell) is not None for cell in cells.to_numpy(object)], bool)
    return cells.str.fullmatch(f"(?:{pattern})").to_numpy(bool)


def decimal_evidence(columns: Iterable[pd.Series]) -> dict[str, int]:
    """For each mark, how many cells can be read only with it as the decimal one."""
    evidence = dict.fromkeys(".,", 0)
    for cells in columns:
        point, comma = (matches(cells, pattern) for pattern in PATTERNS.values())
        if (point | comma).any() and (point | comma | among(cells, MISSING_NUMBER)).mean() > 0.5:
            evidence["."] += int((point & ~comma).sum())
            evidence[","] += int((comma & ~point).sum())
    return evidence


def parse(cells: pd.Series, decimal: str) -> np.ndarray:
    """Parse cells as numbers with this decimal mark, giving NaN for any that is not one."""
    if cells.str.contains("[０-９]").any():
        cells = cells.str.translate(_TO_ASCII)
    is_plain = matches(cells, r"-?[0-9]+(?:\.[0-9]+)?" if decimal == "." else "-?[0-9]+")
    values = np.full(len(cells), np.nan)
    values[is_plain] = _floats(cells[is_plain])
    rest = np.flatnonzero(~is_plain)
    rest = rest[matches(cells.iloc[rest], PATTERNS[decimal])]
    if len(rest):
        signed = cells.iloc[rest].str.replace("[(−]", "-", regex=True)
        bare = signed.str.replace(f"[^-+0-9eE{decimal}]", "", regex=True).str.replace(",", ".")
        values[rest] = _floats(bare.str.replace(r"^[-+]-+", "-", regex=True))
    return values


def _floats(cells: pd.Series) -> np.ndarray:
    # pandas.to_numeric can be off in the last digit.
    return np.array(cells.astype(TEXT).to_numpy(object), dtype=np.float64)
