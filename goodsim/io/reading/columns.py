"""Giving each column its type, and setting aside those that a classifier cannot use."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from goodsim.datasets.roles import ID_NAME, IDENTIFIER, numbers_the_rows
from goodsim.errors import collect_notes
from goodsim.io.reading.numbers import NumberColumn, file_mark, plain_numbers
from goodsim.io.reading.options import CATEGORY, IGNORE, NUMBER, NumberFormat, ReadingOptions
from goodsim.io.reading.spellings import GAPS, code_value, numbers_among
from goodsim.io.reading.table import TEXT, RawTable, matching

ASKED = "asked"  # the reason for setting aside a column that the user ignores
# A column holds numbers, or dates, if this share of it does. The rest are faulty cells.
_SHARE_TO_DECIDE = 0.9
_FEW_VALUES = 30
# Text with fewer than two rows to a value is a category only up to this many values.
_MOST_RARE_VALUES = 500

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DAY = rf"\d+[-/.]\d\d?[-/.]\d+|\d\d?[- ]{_MONTH}[-, ]+\d+|{_MONTH} \d\d?,? \d{{4}}"
_DATE = re.compile(rf"(?i)({_DAY})?([t ]?\d\d?:\d\d[-+:.\d apmz]*)?")
_DIGIT = "[0-9０-９٠-٩$€£]"  # or a currency, as "$ -" is 0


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
    pending: list[NumberColumn] = []
    for name, cells in table.columns.items():
        stated = options.types.get(name, table.about(name).kind)
        if stated not in (CATEGORY, IGNORE) and (plain := plain_numbers(name, table, options)):
            written = NumberFormat(plain[1] or None, is_duration=table.about(name).is_duration)
            columns[name] = Column(pd.Series(plain[0], table.lines, name=name), written=written)
        elif stated == NUMBER or (not stated and matching(cells.cast(TEXT), _DIGIT).any()):
            pending.append(found := NumberColumn(name, table, options))
            found.choose_unit(may_be_codes=stated is None)
            if stated is None and not _holds_numbers(found):
                columns[name] = _text_column(pending.pop())
        else:
            columns[name] = Column(category(name, table, options))
    marks = [each.written.decimal or "" for each in columns.values()]
    mark = file_mark(marks + [each.needed_mark() for each in pending])
    columns |= {each.name: _number_column(each, mark) for each in pending}
    for name, column in columns.items():
        decimal = column.written.decimal or options.decimal or mark or None
        column.written = replace(column.written, decimal=decimal)
        reason = column.set_aside_as or table.about(name).set_aside_as
        reason = reason or _why_unusable(column, table)
        column.set_aside_as = {None: reason, IGNORE: ASKED}.get(options.types.get(name), "")
    return {name: columns[name] for name in table.columns}


def category(
    name: str, table: RawTable, options: ReadingOptions, known: Collection[str] = ()
) -> pd.Series:
    """Read a column as a category. Only the user can make a `known` or declared value a gap."""
    cells = table.columns[name].cast(TEXT)
    found, meant = cells.unique().drop_null().to_pylist(), {*known, *table.about(name).values}
    if options.missing is None:
        kept = [text for text in found if text.lower() not in GAPS or (text and text in meant)]
    else:
        numbers = numbers_among(options.missing)
        kept = [text for text in found if text and text not in options.missing]
        kept = [text for text in kept if not numbers or code_value(text) not in numbers]
    codes = pc.index_in(cells, pa.array(sorted(kept), TEXT)).fill_null(-1).to_numpy()
    values = pd.Categorical.from_codes(codes, categories=sorted(kept), validate=False)
    return pd.Series(values, table.lines, name=name, copy=False)


def _holds_numbers(found: NumberColumn) -> bool:
    n_read, n_words = found.is_read.sum(), found.words().sum()
    # Bounds alone, such as "<=50K" and ">50K", are the names of ranges.
    n_bounds = found.amounts.is_bound.sum()
    return bool(n_read > n_bounds and n_read >= _SHARE_TO_DECIDE * (n_read + n_words))


def _text_column(found: NumberColumn) -> Column:
    """A category, with a note if much of it is numbers."""
    column, is_word = Column(category(found.name, found.table, found.options)), found.words()
    is_other_unit = is_word & found.amounts.is_amount
    has_many_values = len(column.values.array.categories) > _FEW_VALUES
    if has_many_values and found.is_read.any() and is_other_unit.sum() > is_word.sum() / 2:
        column.set_aside_as = f"it mixes units, as {found.quote(is_other_unit)} shows"
    elif found.is_read.sum() > is_word.sum() > 0:
        example = found.quote(is_word)
        column.notes = [f"Column {found.name!r} has too much text for numbers, such as {example}."]
    return column


def _number_column(found: NumberColumn, mark: str) -> Column:
    name, is_asked = found.name, found.name in found.options.types
    written = found.inferred_format(mark := found.decimal_mark(mark, None))
    with collect_notes() as notes:
        values = found.values(mark, written, with_truths=is_asked)
        if not is_asked and (padded := matching(found.cells, r"^0\d+$")).any():
            found.note(f"{found.quote(padded)} lost its leading zero: codes should be a category")
    return Column(pd.Series(values, found.table.lines, name=name), "", notes, written)


def _why_unusable(column: Column, table: RawTable) -> str:
    """The reason to set a column aside, or "" if a classifier can use it."""
    name, values = str(column.values.name), column.values.array
    present = values[~values.isna()]
    if not len(present):
        return "it is empty"
    if column.is_numeric:
        place = {"is_first": name == next(iter(table.columns)), "has_header": table.has_header}
        return IDENTIFIER if numbers_the_rows(present.to_numpy(), name, **place) else ""
    n_values, sample = len(values.categories), values.categories[:1000].tolist()
    seldom_repeats = n_values > max(20, len(present) / 2)
    hardly_repeats = len(present) >= 10 and n_values > 0.9 * len(present)
    if ID_NAME.search(name) and n_values > max(2, len(present) / 2):
        return IDENTIFIER
    if table.about(name).kind == CATEGORY:
        return IDENTIFIER if hardly_repeats else ""
    if sum(bool(_DATE.fullmatch(text)) for text in sample) >= _SHARE_TO_DECIDE * len(sample):
        return "dates"
    n_spaces = np.mean([text.count(" ") for text in sample])
    if (hardly_repeats or seldom_repeats) and n_spaces > 2:
        return "free text"
    if hardly_repeats or (seldom_repeats and n_values > _MOST_RARE_VALUES):
        return f"{IDENTIFIER}: it has {n_values:,} different values in {len(present):,} rows"
    return ""
