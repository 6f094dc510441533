"""Giving each column its type, and setting aside those that a classifier cannot use."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from goodsim import column_kinds as kinds
from goodsim.column_kinds import CATEGORY, ID_NAME, NUMBER, SHARE_TO_DECIDE
from goodsim.datasets.roles import IDENTIFIER, numbers_the_rows
from goodsim.errors import DataError, collect_notes, warn
from goodsim.io.reading.numbers import NumberColumn, file_mark, plain_numbers
from goodsim.io.reading.options import IGNORE, NumberFormat, ReadingOptions
from goodsim.io.reading.spellings import GAPS, code_value, numbers_among
from goodsim.io.reading.table import TEXT, RawTable, matching
from goodsim.option_hints import set_option
from goodsim.text import cell

ASKED = "asked"  # the reason for setting aside a column that the user ignores
_FEW_VALUES, _SAMPLED_CELLS = 30, 5000
# Text with fewer than two rows to a value is a category only up to this many values.
_MOST_RARE_VALUES = 500

_DIGIT = "[0-9０-９٠-٩$€£]"  # or a currency, as "$ -" is 0


@dataclass
class Column:
    """A column's typed values, with notes on how they were read."""

    values: pd.Series  # floats or categories, indexed by line
    set_aside_as: str = ""
    notes: list[str] = field(default_factory=list)
    written: NumberFormat = field(default_factory=NumberFormat)
    kind: str = ""  # of text, dates, durations or vectors, which `parsed` goes on to read

    @property
    def is_numeric(self) -> bool:
        return self.values.dtype.kind == "f"


def typed_columns(table: RawTable, options: ReadingOptions) -> dict[str, Column]:
    """Type every column. The user's `types` overrule the format, which overrules the cells."""
    columns: dict[str, Column] = {}
    pending: list[NumberColumn] = []
    for name, cells in table.columns.items():
        stated = options.types.get(name, table.about(name).kind)
        if stated in (None, NUMBER) and (plain := plain_numbers(name, table, options)):
            written = NumberFormat(plain[1] or None, is_duration=table.about(name).is_duration)
            columns[name] = Column(pd.Series(plain[0], table.lines, name=name), written=written)
        elif kind := _further_kind(name, table, stated):
            columns[name] = Column(category(name, table, options), kind=kind)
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


def _further_kind(name: str, table: RawTable, stated: str | None) -> str:
    """The kind of a column of text, dates, durations or vectors, and else ""."""
    if not (kind := stated):
        first = table.columns[name][:_SAMPLED_CELLS].cast(TEXT).to_pylist()
        texts = [text for text in first if text and text.lower() not in GAPS]
        kind = kinds.kind_of_texts(list(dict.fromkeys(texts)), len(texts), name)
    return "" if kind in (NUMBER, CATEGORY, IGNORE) else kind


def parsed(
    column: Column, table: RawTable, given: ReadingOptions, trained: NumberFormat | None = None
) -> Column:
    """Read the cells of a column that has a `kind`. Only a column that is used may raise."""
    texts, name, written = column.values, str(column.values.name), column.written
    if column.kind == kinds.TEXT:
        return replace(column, values=texts.astype(object))
    if column.kind == kinds.VECTOR:
        stored = table.about(name).vectors
        rows = kinds.vectors(texts) if stored is None else stored[table.lines - 1]
        return replace(column, values=pd.Series(kinds.as_cells(rows), texts.index, name=name))
    if column.kind == kinds.DURATION:
        values = pd.Series(kinds.seconds(texts), texts.index, name=name)
        written = replace(written, is_duration=True)
    else:
        day_first = trained.day_first if trained and given.day_first is None else given.day_first
        if day_first is None:
            by_day, by_month = (set_option("day_first", answer) for answer in (True, False))
            no_date = set_option("types", {name: CATEGORY})
            ways = f"If the day, {by_day}; if the month, {by_month}; if it is no date, {no_date}."
            day_first = kinds.day_is_first(texts, ways)
        values, written = kinds.dates(texts, day_first), replace(written, day_first=day_first)
    if (line := values.first_valid_index()) is not None and not trained:
        note = f"Column {name!r} holds {column.kind}s: {texts[line]!r} is {cell(values[line])}"
        if written.is_duration:
            note += f" seconds. For times of day, {set_option('types', {name: kinds.DATE})}"
        warn(f"{note}.")
    return replace(column, values=values, written=written)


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
    return bool(n_read > n_bounds and n_read >= SHARE_TO_DECIDE * (n_read + n_words))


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
    if column.kind == kinds.VECTOR and table.about(name).vectors is None:
        try:
            kinds.vectors(column.values.dropna()[:_SAMPLED_CELLS])
        except DataError:
            return "its lists are cut short, or not all of one length"
    if column.kind:
        return ""
    n_values = len(values.categories)
    seldom_repeats = n_values > max(20, len(present) / 2)
    hardly_repeats = len(present) >= 10 and n_values > 0.9 * len(present)
    if ID_NAME.search(name) and n_values > max(2, len(present) / 2):
        return IDENTIFIER
    if table.about(name).kind == CATEGORY:
        return IDENTIFIER if hardly_repeats else ""
    if hardly_repeats or (seldom_repeats and n_values > _MOST_RARE_VALUES):
        return f"{IDENTIFIER}: it has {n_values:,} different values in {len(present):,} rows"
    return ""
