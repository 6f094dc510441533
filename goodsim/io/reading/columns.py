"""Giving each column its type, and setting aside those that a classifier cannot use."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from goodsim.io.reading.numbers import NumberColumn, without_gaps
from goodsim.io.reading.options import CATEGORY, IGNORE, NUMBER, NumberFormat, ReadingOptions
from goodsim.io.reading.spellings import GAPS, code_value
from goodsim.io.reading.table import TEXT, RawTable
from goodsim.solvers.arrays import Floats

ASKED = "asked"  # the reason for setting aside a column that the user ignores
# A column holds numbers, or dates, if this share of it does. The rest are faulty cells.
_SHARE_TO_DECIDE = 0.9
_IDENTIFIER = "an identifier"
_FEW_VALUES = 30
# Text with fewer than two rows to a value is a category only up to this many values.
_MOST_RARE_VALUES = 500

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m|z|[+-]\d\d:?\d\d)?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d|\d{4})"
    rf"|\d\d?[- ]{_MONTH}[-, ]+\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}}"
)
_DATE = re.compile(rf"(?:{_DAY})(?:[t ]{_CLOCK})?|{_CLOCK}", re.ASCII | re.IGNORECASE)
_ID_NAME = re.compile(r"(?i:(^|[^a-z])(id|uuid)$|^id[^a-z])|[a-z](Id|ID)$")
# "NO" and "uv index" are measurements too, so these count only where the numbers keep rising.
_COUNTER_NAME = re.compile(r"(?i)(^|[^a-z])(index|idx|key|no\.?|row|#)$")


@dataclass
class Column:
    """A column's typed values, with notes on how they were read."""

    values: pd.Series  # floats or categories, indexed by line
    set_aside_as: str = ""
    notes: list[str] = field(default_factory=list)
    written: NumberFormat = field(default_factory=NumberFormat)

    @property
    def is_numeric(self) -> bool:
        return self.values.dtype.kind == "f"


def typed_columns(table: RawTable, options: ReadingOptions) -> dict[str, Column]:
    """Type every column. The user's `types` overrule the format, which overrules the cells."""
    columns: dict[str, Column] = {}
    numeric: list[NumberColumn] = []
    for name, cells in table.columns.items():
        stated = options.types.get(name, table.about(name).kind)
        if stated in (CATEGORY, IGNORE):
            columns[name] = Column(category(name, table, options))
        elif cells.type != TEXT:
            values = without_gaps(cells.cast(pa.float64(), safe=False).to_numpy(False), options)
            written = NumberFormat(is_duration=table.about(name).is_duration)
            columns[name] = Column(pd.Series(values, table.lines, name=name), written=written)
        else:
            found = NumberColumn(name, table, options)
            found.choose_unit(may_be_codes=stated != NUMBER)
            if stated == NUMBER or _holds_numbers(found):
                numeric.append(found)
            else:
                columns[name] = _text_column(found)
    marks = set().union(*(each.needed_marks() for each in numeric))
    columns |= {each.name: _number_column(each, marks) for each in numeric}
    for place, name in enumerate(table.columns):
        column = columns[name]
        if name in options.types:
            column.set_aside_as = ASKED if options.types[name] == IGNORE else ""
        elif not column.set_aside_as:
            column.set_aside_as = table.about(name).set_aside_as or _why_unusable(
                column, place, table
            )
    return {name: columns[name] for name in table.columns}


def category(
    name: str, table: RawTable, options: ReadingOptions, known: Collection[str] = ()
) -> pd.Series:
    """Read a column as a category. Only the user can make a `known` or declared value a gap."""
    encoded = table.columns[name].cast(TEXT).fill_null("").dictionary_encode()
    found, meant = encoded.dictionary.to_pylist(), {*known, *table.about(name).values}
    if options.missing is None:
        kept = [text for text in found if text.lower() not in GAPS or text in meant]
    else:
        numbers = set(map(code_value, options.missing)) - {None}
        kept = [text for text in found if text and text not in options.missing]
        kept = [text for text in kept if not numbers or code_value(text) not in numbers]
    values = pd.Index(sorted(kept))
    codes = values.get_indexer(found)[encoded.indices.to_numpy()]
    return pd.Series(pd.Categorical.from_codes(codes, values), table.lines, name=name)


def _holds_numbers(found: NumberColumn) -> bool:
    n_read, n_words = found.is_read.sum(), found.words().sum()
    # Bounds alone, such as "<=50K" and ">50K", are the names of ranges.
    n_bounds = found.amounts.where(lambda affix: affix.is_bound).sum()
    return bool(n_read > n_bounds and n_read >= _SHARE_TO_DECIDE * (n_read + n_words))


def _text_column(found: NumberColumn) -> Column:
    """A category, with a note if much of it is numbers."""
    column, is_word = Column(category(found.name, found.table, found.options)), found.words()
    is_other_unit = is_word & found.amounts.is_amount
    has_many_values = len(column.values.array.categories) > _FEW_VALUES
    if has_many_values and found.is_read.any() and is_other_unit.sum() > is_word.sum() / 2:
        column.set_aside_as = (
            f"it mixes units: {found.quote(found.is_read)}, and {found.quote(is_other_unit)}"
        )
    elif found.is_read.sum() > is_word.sum() > 0:
        column.notes.append(
            f"Column {found.name!r} has numbers, but too much text, such as {found.quote(is_word)}."
        )
    return column


def _number_column(found: NumberColumn, file_marks: set[str]) -> Column:
    mark, is_asked = (
        found.decimal_mark(file_marks, NumberFormat()),
        found.name in found.options.types,
    )
    written = found.inferred_format(mark)
    values = found.values(mark, written, with_truths=is_asked)
    if (
        not is_asked
        and not (values % 1 > 0).any()
        and (padded := found.amounts.matching(r"^0\d+$")).any()
    ):
        found.notes.append(
            f"Column {found.name!r} was read as numbers, so {found.quote(padded)} lost its leading "
            "zero. If these are codes, make it a category."
        )
    return Column(pd.Series(values, found.table.lines, name=found.name), "", found.notes, written)


def _why_unusable(column: Column, place: int, table: RawTable) -> str:
    """The reason to set a column aside, or "" if a classifier can use it."""
    name, values = str(column.values.name), column.values.array
    present = values[~values.isna()]
    if not len(present):
        return "it is empty"
    if column.is_numeric:
        is_id = _numbers_the_rows(present.to_numpy(), name, place == 0, table.has_header)
        return _IDENTIFIER if is_id else ""
    n_values, sample = len(values.categories), values.categories[:1000].tolist()
    seldom_repeats = n_values > max(20, len(present) / 2)
    hardly_repeats = len(present) >= 10 and n_values > 0.9 * len(present)
    if _ID_NAME.search(name) and n_values > max(2, len(present) / 2):
        return _IDENTIFIER
    if table.about(name).kind == CATEGORY:
        return _IDENTIFIER if hardly_repeats else ""
    if sum(bool(_DATE.fullmatch(text)) for text in sample) >= _SHARE_TO_DECIDE * len(sample):
        return "dates"
    n_spaces = np.mean([text.count(" ") for text in sample])
    if (hardly_repeats or seldom_repeats) and n_spaces > 2:
        return "free text"
    if hardly_repeats or (seldom_repeats and n_values > _MOST_RARE_VALUES):
        return f"{_IDENTIFIER}: it has {n_values:,} different values in {len(present):,} rows"
    return ""


def _numbers_the_rows(present: Floats, name: str, is_first: bool, has_header: bool) -> bool:
    if (present % 1 != 0).any():
        return False
    distinct_share, steps = len(pd.unique(present)) / len(present), np.diff(present)
    if _ID_NAME.search(name) and distinct_share > 0.5 and len(present) > 2:
        return True
    if len(present) < 10:
        return False
    if _COUNTER_NAME.search(name) and (steps > 0).all():
        return True
    counts_rows = present[0] in (0, 1) and (steps == 1).all()
    is_code = not has_header and np.median(present) >= 1e5 and distinct_share > 0.8
    return bool(is_first and (counts_rows or is_code))
