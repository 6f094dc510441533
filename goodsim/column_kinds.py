"""Recognising columns of sentences, dates, durations and vectors, and reading their cells.

A file's reader and an estimator both ask here, so a file and a data frame are read alike.
"""

import re
import warnings
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype

from goodsim import limits
from goodsim.errors import DataError, warn
from goodsim.text import first_few

NUMBER, CATEGORY, TEXT, DATE, DURATION, VECTOR = KINDS = (
    "number", "category", "text", "date", "duration", "vector",
)  # fmt: skip
ORDER = "order"  # a date that gives the table's order
# The key in `DataFrame.attrs` of the kinds that a column's cells would not show, by its name.
STATED = "goodsim.kinds"
ID_NAME = re.compile(r"(?i:(^|[^a-z])(id|uuid)$|^id[^a-z])|[a-z](Id|ID)$")
# A column is of a kind if this share of it is. The rest are faulty cells.
SHARE_TO_DECIDE = 0.9
_SAMPLE = 1000
_CONVERT = 'Convert it with pd.to_datetime, or with astype("category") if it holds no dates.'

_KIND_OF_DTYPE = {
    **dict.fromkeys(("integer", "floating", "mixed-integer-float", "decimal"), NUMBER),
    **dict.fromkeys(("boolean", "empty"), NUMBER),
    **dict.fromkeys(("datetime64", "datetime", "date", "time", "period"), DATE),
    **dict.fromkeys(("timedelta64", "timedelta"), DURATION),
    "categorical": CATEGORY,
}
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_ORDINAL = r"\d\d?(st|nd|rd|th|\.)?"
_TO_31 = r"(0?[1-9]|[12]\d|3[01])"
# Version numbers such as 1.2.10 are no dates.
_DAY = (
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|{_TO_31}[-/.]{_TO_31}[-/.]\d{{4}}|\d{{4}}-(0\d|1[0-2])"
    rf"|(?=.{{1,2}}/|\d\d.\d\d){_TO_31}[-/.]{_TO_31}[-/.]\d\d"
    rf"|{_ORDINAL}[-/ ]?{_MONTH}[-/, ]*\d+|{_MONTH} +({_ORDINAL},? )?([\d:]{{8}} )?\d{{4}}"
)
_TIME = r"\d\d?:\d\d[-+:.,\d ]*([ap]\.?m\.?)? ?[a-z]{0,4}"
_DATE = re.compile(rf"(?i)([a-z]{{3,9}},? )?({_DAY})((t|,? +| at ){_TIME})?|{_TIME}[ap]\.?m\.?")
_DAY_AND_MONTH = r"^(?:[A-Za-z]{3,9},? )?(\d\d?)[-/.](\d\d?)[-/.](?=\d)"
_ZONE = r"(:\d\d(?:[.,]\d+)?(?: ?[AaPp][Mm])?) ?(?:Z|(?:UTC|GMT)?([-+]\d\d(?::?\d\d)?)|[A-Z]{3,4})$"
_CLOCK = re.compile(r"(-?)(?:(\d+):)?(\d+):([0-5]\d(?:[.,]\d+)?)")
_AMOUNT = r"[\d.]+ ?(d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?)"
_DURATION = re.compile(
    rf"(?i){_CLOCK.pattern}|-?\d+ days?,? \+?[\d:.]+|P(\d+D)?T[\d.HMS]+|({_AMOUNT},? ?)+"
)
_FLOAT = r"[-+]?(\d[\d.]*|\.\d+)(e[-+]?\d+)?|nan|null|none"
_VECTOR = re.compile(rf"(?i)[\[({{]\s*({_FLOAT})[,;\s]+({_FLOAT})[-+,;\s\w.]*[\])}}]")
# How NumPy 2 prints a number in a list.
_NUMPY_SCALAR = re.compile(r"np\.\w+\(([^)]*)\)")
# Where words are not spaced, each character counts as one.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]|(?<!\S)[^\W\d_]+")


def kind_of(table: pd.DataFrame, name: Any) -> str:
    """The kind of a data frame's column, or else what its cells are, such as "mixed"."""
    column = table[name]
    if stated := table.attrs.get(STATED, {}).get(str(name)):
        return stated
    if has_lists(column):
        return VECTOR
    found = "categorical" if column.dtype == "category" else infer_dtype(column)
    if found == "unknown-array":  # one of Arrow's types
        found = infer_dtype(column.dropna().to_numpy(object))
    if found == "string":
        return kind_of_texts(column.dropna().unique(), column.count(), str(name))
    return _KIND_OF_DTYPE.get(found, found)


def with_stated(table: pd.DataFrame, stated: dict[str, str]) -> pd.DataFrame:
    """The table, marked so that `kind_of` gives these columns these kinds."""
    table = table.copy(deep=False)
    table.attrs[STATED] = table.attrs.get(STATED, {}) | stated
    return table


def kind_of_texts(values: Any, n_rows: int, name: str) -> str:
    """The kind of a column that has these different texts in so many rows."""
    sample = [text.strip() for text in values[:: len(values) // _SAMPLE + 1] if text.strip()]

    def are(pattern: re.Pattern[str]) -> bool:
        n_matches = sum(bool(pattern.fullmatch(text)) for text in sample)
        return n_matches >= SHARE_TO_DECIDE * len(sample) > 0

    if ID_NAME.search(name):
        return CATEGORY
    if are(_DATE):
        return DATE
    # Amounts that are all of one unit, such as "5 m", may be anything.
    units = {re.sub(r"[\d. ]", "", text) for text in sample}
    if are(_DURATION) and (len(units) > 1 or not re.fullmatch(_AMOUNT, sample[0].lower())):
        return DURATION
    hardly_repeats = n_rows >= 10 and len(values) > SHARE_TO_DECIDE * n_rows
    if not sample or not (hardly_repeats or len(values) > min(500, max(20, n_rows / 10))):
        return CATEGORY
    sample = [_NUMPY_SCALAR.sub(r"\1", text) for text in sample]
    if are(_VECTOR):
        return VECTOR
    words = [word for text in sample for word in _WORD.findall(text[:500])]
    n_words = len(words) / len(sample)
    # Names and addresses are short, and have capitals.
    is_phrase = n_words >= 2.5 and sum(map(str.islower, words)) >= 0.4 * len(words)
    return TEXT if n_words >= 6 or (is_phrase and not name.lower().endswith("name")) else CATEGORY


def has_lists(column: pd.Series) -> bool:
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype | pd.StringDtype):
        return False
    present = column.iloc[:1] if column.iloc[:1].notna().all() else column.dropna()
    return len(present) > 0 and isinstance(present.iloc[0], list | tuple | np.ndarray)


def hashable(table: Any) -> Any:
    """A table or a column with bytes in place of each vector, so that rows can be compared."""
    if isinstance(table, pd.Series):
        return pd.Series([row.tobytes() for row in vectors(table)]) if has_lists(table) else table
    table = table.copy(deep=False)
    for position, kind in enumerate(table.dtypes):
        if kind.kind == "O" and has_lists(table.iloc[:, position]):
            table.isetitem(position, hashable(table.iloc[:, position]).to_numpy())
    return table


def _distinct_texts(column: pd.Series) -> tuple[NDArray[np.intp], pd.Series]:
    """Each row's position among the column's different texts, and those. The last is a gap's."""
    codes, values = pd.factorize(column)
    return codes, pd.Series([*(str(each).strip() for each in values), ""], dtype=object)


def _note_unread(column: pd.Series, texts: pd.Series, is_unread: Any, what: str) -> None:
    example = {"dates": "2024-01-31 14:00", "durations": "1:02:03"}[what]
    unread = texts[is_unread & (texts != "")]
    if len(unread) and is_unread.all():
        raise DataError(
            f"Column {column.name!r} should hold {what}, and has {first_few(unread, 2)}. Write "
            f"them as {example}, and leave gaps empty."
        )
    if len(unread):
        lost = first_few(unread)
        warn(f"In column {column.name!r}, cells that are not {what} count as missing: {lost}.")


def day_is_first(column: pd.Series, way_out: str = _CONVERT) -> bool | None:
    """Whether dates such as 31/01/2024 start with the day. None if there are none such.

    If the cells do not settle it, the error ends with `way_out`.
    """
    if column.dtype.kind == "M":
        return None
    texts = _distinct_texts(column)[1]
    first, second = texts.str.extract(_DAY_AND_MONTH).astype(float).to_numpy().T
    by_day, by_month = texts[first > 12], texts[second > 12]
    if texts[:-1].str.match(r"\d\d-(0\d|1[0-2])-([0-2]\d|3[01])\b|$").all() and len(by_day):
        raise DataError(
            f"In column {column.name!r}, {by_day.iloc[0]!r} may have the day or the year first. "
            "Write its years with four digits."
        )
    if len(by_day) and len(by_month):
        raise DataError(
            f"Column {column.name!r} has the day first in {by_day.iloc[0]!r}, and the month first "
            f"in {by_month.iloc[0]!r}. Write all its dates one way."
        )
    if len(by_day) or len(by_month):
        return len(by_day) > 0
    if len(in_doubt := texts[np.abs(first - second) > 0]):
        raise DataError(
            f"In column {column.name!r}, {in_doubt.iloc[0]!r} may have the day or the month first. "
            f"{way_out}"
        )
    return None


def dates(column: pd.Series, day_first: bool | None = None, *, in_utc: bool = False) -> pd.Series:
    """Read a column as dates, by default with the time that the local clock showed."""
    if column.dtype.kind == "M" and not isinstance(column.dtype, pd.ArrowDtype):
        return column.dt.tz_localize(None).dt.as_unit("us")
    if day_first is None:
        day_first = day_is_first(column)
    codes, texts = _distinct_texts(column)
    # pandas would swap a day and a month that do not fit, without a word.
    months = texts.str.extract(_DAY_AND_MONTH)[int(bool(day_first))].astype(float)
    if len(swapped := texts[months > 12]):
        raise DataError(
            f"Column {column.name!r} is read with the {'day' if day_first else 'month'} first, and "
            f"has {swapped.iloc[0]!r}. Write its dates as 2024-01-31."
        )
    usual = texts.str.replace(_DAY_AND_MONTH, r"\2/\1/" if day_first else r"\1/\2/", regex=True)
    # pandas' own century for a short year changes with today's date.
    usual = usual.str.replace(r"^(\d+/\d+/)([0-4]\d)\b", r"\g<1>20\2", regex=True)
    usual = usual.str.replace(r"^(\d+/\d+/)(\d\d)\b", r"\g<1>19\2", regex=True)
    usual = usual.str.replace(_ZONE, r"\1\2" if in_utc else r"\1", regex=True)
    usual = usual.str.replace(r"^(?=\d\d?:)", "2000-01-01 ", regex=True)
    read = np.full(len(usual), np.datetime64("NaT", "us"))
    with warnings.catch_warnings(action="ignore"):
        for layout in ("ISO8601", None, "mixed"):  # the quickest first
            rest = np.isnat(read) & (usual != "").to_numpy()
            found = pd.to_datetime(usual[rest], format=layout, errors="coerce", utc=True)
            read[rest] = found.dt.tz_localize(None).to_numpy("datetime64[us]")
    _note_unread(column, texts, np.isnat(read), "dates")
    return pd.Series(read[codes], column.index, name=column.name)


def is_in_order(times: pd.Series) -> bool:
    """Whether the rows run forward or back in time, over enough values to tell."""
    is_sorted = times.is_monotonic_increasing or times.is_monotonic_decreasing
    return is_sorted and times.nunique() >= 5


def seconds(column: pd.Series) -> NDArray[np.float64]:
    """Read a column as durations. Bare numbers are seconds, and 1:30 is 90 of them."""
    if column.dtype.kind == "m":
        return column.dt.total_seconds().to_numpy(float, na_value=np.nan)
    codes, texts = _distinct_texts(column)
    values = np.array([_seconds(text) for text in texts])
    _note_unread(column, texts, np.isnan(values), "durations")
    return values[codes]


def _seconds(text: str) -> float:
    if clock := _CLOCK.fullmatch(text):
        parts = [(part or "0").replace(",", ".") for part in clock.groups()[1:]]
        hours, minutes, rest = map(float, parts)
        return (-1 if clock[1] else 1) * (3600 * hours + 60 * minutes + rest)
    if re.fullmatch(r"-?\d+([.,]\d+)?(e[-+]\d+)?", text):
        return float(text.replace(",", "."))
    with suppress(ValueError, OverflowError), warnings.catch_warnings(action="ignore"):
        if _DURATION.fullmatch(text):
            return pd.Timedelta(re.sub(r"(hr|min|sec)s", r"\1", text)).total_seconds()
    return np.nan


def _split_list(text: str) -> list[str]:
    plain = re.sub("null|None", "nan", _NUMPY_SCALAR.sub(r"\1", text))
    return re.split(r"[,;\s]+", plain.strip("[](){}, \n"))


def vectors(column: pd.Series, width: int | None = None) -> NDArray[np.float64]:
    """Read a column as a matrix with a row for each cell. A gap is a row of NaN."""
    is_blank = np.array([isinstance(cell, str) and not cell.strip() for cell in column], bool)
    present = np.flatnonzero(column.notna().to_numpy() & ~is_blank)
    rows = np.full((len(column), width or 0), np.nan)
    for at, cell in zip(present, column.iloc[present], strict=True):
        try:
            vector = np.array(_split_list(cell) if isinstance(cell, str) else cell, dtype=float)
        except (TypeError, ValueError):
            vector = np.empty(0)
        if not width and (width := vector.size):
            limits.check_shape(len(column), width, f" in the vectors of {column.name!r}")
            rows = np.full((len(column), width), np.nan)
        if not width or vector.shape != (width,) or np.isinf(vector).any():
            raise DataError(
                f"Column {column.name!r} should hold lists of {width or 'equally many'} numbers, "
                f"and has {' '.join(str(cell).split())[:40]!r}, a cell of {vector.size}. Give "
                "every cell the same length."
            )
        rows[at] = np.nan if np.isnan(vector).any() else vector
    return rows


def as_cells(rows: NDArray[np.float64]) -> NDArray[np.object_]:
    """A matrix as a column with a vector in each cell, or None for a gap."""
    cells = np.empty(len(rows), object)
    for at in np.flatnonzero(~np.isnan(rows[:, 0])):
        cells[at] = rows[at]
    return cells
