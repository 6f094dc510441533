"""Which columns a classifier cannot use: identifiers, dates, free text and empty ones."""

import re

import numpy as np
import pandas as pd

# A column holds numbers, or dates, if at least this share of it does. The rest are faulty cells.
SHARE_TO_DECIDE = 0.9
IDENTIFIER = "an identifier"
# Text that has fewer than two rows to a value is a category only up to this many values.
MOST_RARE_VALUES = 500

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m|z|[+-]\d\d:?\d\d)?"
_DAY = (
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d|\d{{4}})"
    rf"|\d\d?[- ]{_MONTH}[-, ]+\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}}"
)
_DATE = re.compile(rf"(?:{_DAY})(?:[t ]{_CLOCK})?|{_CLOCK}", re.ASCII | re.IGNORECASE)
_ID_NAME = re.compile(
    r"(?i:(^|[^a-z])(id|uuid)$|^id[^a-z]|^(index|idx|key|no\.?|row|#)$)|[a-z](Id|ID)$"
)
# As in "row index" and "order key", but also in "uv index".
_MAYBE_ID_NAME = re.compile(r"(?i)[^a-z](index|idx|key)$")


def why_unusable(values: pd.Series, *, is_first: bool, has_header: bool, is_declared: bool) -> str:
    """The reason to set a column aside, or an empty string if a classifier can use it."""
    name = str(values.name)
    if values.dtype.kind == "f":
        numbers = values.to_numpy()
        present = numbers[~np.isnan(numbers)]
        if not len(present):
            return "it is empty"
        return IDENTIFIER if _numbers_the_rows(present, name, is_first, has_header) else ""
    distinct, n_present = values.array.categories, int((values.array.codes >= 0).sum())
    if not n_present:
        return "it is empty"
    if _is_named_identifier(name, len(distinct), n_present):
        return IDENTIFIER
    if is_declared:
        return IDENTIFIER if _hardly_repeats(len(distinct), n_present) else ""
    return _why_text_is_unusable(distinct, n_present)


def _is_named_identifier(name: str, n_distinct: int, n_present: int) -> bool:
    return bool(_ID_NAME.search(name)) and n_distinct > max(2, n_present / 2)


def _hardly_repeats(n_distinct: int, n_present: int) -> bool:
    return n_present >= 10 and n_distinct > 0.9 * n_present


def _numbers_the_rows(present: np.ndarray, name: str, is_first: bool, has_header: bool) -> bool:
    if (present % 1 != 0).any():
        return False
    n_distinct = len(pd.unique(present))
    if _is_named_identifier(name, n_distinct, len(present)):
        return True
    if len(present) < 10:
        return False
    if _MAYBE_ID_NAME.search(name) and (present[1:] > present[:-1]).all():
        return True
    if not is_first:
        return False
    counts_rows = present[0] in (0, 1) and (present[1:] == present[:-1] + 1).all()
    is_code = not has_header and np.median(present) >= 1e5 and n_distinct > 0.8 * len(present)
    return bool(counts_rows or is_code)


def _why_text_is_unusable(distinct: pd.Index, n_present: int) -> str:
    sample = distinct.array[:1000].tolist()
    if sum(bool(_DATE.fullmatch(text)) for text in sample) >= SHARE_TO_DECIDE * len(sample):
        return "dates"
    seldom_repeats = len(distinct) > max(20, n_present / 2)
    n_spaces = np.array([text.count(" ") for text in sample])
    if _hardly_repeats(len(distinct), n_present):
        is_prose = (n_spaces > 0).mean() > 0.5 or (seldom_repeats and n_spaces.mean() > 2)
        return "free text" if is_prose else IDENTIFIER
    if seldom_repeats and n_spaces.mean() > 2:
        return "free text"
    if seldom_repeats and len(distinct) > MOST_RARE_VALUES:
        return f"{IDENTIFIER}: it has {len(distinct):,} different values in {n_present:,} rows"
    return ""
