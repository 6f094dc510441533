"""Reading a second file by the record of a model's training file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from goodsim.errors import DataError, warn
from goodsim.io.reading.columns import category
from goodsim.io.reading.formats import read_table
from goodsim.io.reading.numbers import NumberColumn
from goodsim.io.reading.options import NumberFormat, ReadingOptions, ReadingRecord
from goodsim.io.reading.reader import notes_on_gaps
from goodsim.io.reading.spellings import code_value, matches
from goodsim.io.reading.table import TEXT, RawTable, is_filled
from goodsim.option_hints import set_option
from goodsim.text import first_few

# A model's columns, by name: None for numbers, else the category's known values.
ModelColumns = Mapping[str, Sequence[str | None] | None]


def _places_in_training(columns: ModelColumns) -> list[int]:
    """The columns' positions in a training file that had no header; none if they have names."""
    found = [re.fullmatch("column ([1-9][0-9]*)", name) for name in columns]
    return [int(each[1]) - 1 for each in found if each] if all(found) else []


def read_cells(
    content: bytes, given: ReadingOptions, record: ReadingRecord, columns: ModelColumns
) -> RawTable:
    """A second file's cells. `given` are the user's answers about this file."""
    has_values = any(columns.values())  # under which a first row cannot be told from a header
    if _places_in_training(columns) and given.header is None:
        if (has_values or record.options.header is False) and b"column " not in content[:10_000]:
            given = replace(given, header=False)
        table = read_table(content, given, record.options)
    else:
        table = read_table(content, given, record.options, list(columns))
    # Without a header, an empty column may be an attribute with no values.
    return table.without_empty_columns() if table.has_header else table


def attributes(
    table: RawTable,
    given: ReadingOptions,
    record: ReadingRecord,
    columns: ModelColumns,
    classes: Sequence[object],
) -> pd.DataFrame:
    """The table that the model expects, with each column read as it was in training."""
    remembered = {name: getattr(record.options, name) for name in ("missing", "percent")}
    options = ReadingOptions(**(remembered | given.given))
    sources = _sources(table, columns, classes)
    numeric = {
        name: NumberColumn(source, table, options)
        for name, source in sources.items()
        if columns[name] is None and source in table.columns
    }
    for name, column in numeric.items():
        column.require_units(record.numbers.get(name, NumberFormat()).units)
    marks = set().union(*(column.needed_marks() for column in numeric.values()))
    read = {}
    for name, known in columns.items():
        if name in numeric:
            values = _numbers(numeric[name], record.numbers.get(name), marks)
        elif known is None:  # LIBSVM leaves out zeros
            values = np.zeros(len(table.lines))
        else:
            values = _known_values(sources[name], table, options, list(filter(None, known)))
        read[name] = pd.Series(values, table.lines, dtype=values.dtype)
    for note in notes_on_gaps(read):
        warn(note)
    return pd.DataFrame(read)


def _numbers(column: NumberColumn, written: NumberFormat | None, marks: set[str]) -> np.ndarray:
    mark = column.decimal_mark(marks, written or NumberFormat())
    values = column.values(mark, written, with_truths=True)
    if np.isnan(values).all() and column.words().any():
        raise DataError(
            f"The model needs numbers in column {column.name!r}, which has text such as "
            f"{column.quote(column.words())}. Leave gaps empty, or {set_option('missing')}."
        )
    for note in column.notes:
        warn(note)
    return values


def _known_values(
    name: str, table: RawTable, options: ReadingOptions, known: list[str]
) -> np.ndarray:
    """A category's cells, spelled as in training. A spreadsheet writes 02116 as 2116."""
    values = category(name, table, options, known).array
    found = values.categories.tolist()
    usual = matches(found, known, by_value=True)
    if respelt := [text for text in found if usual.get(text, text) != text]:
        warn(
            f"In column {name!r}, these count as known values respelt: {first_few(respelt)} as "
            f"{first_few(map(usual.get, respelt))}."
        )
    return np.array([*(usual.get(text, text) for text in found), None], object)[values.codes]


def _sources(table: RawTable, columns: ModelColumns, classes: Sequence[object]) -> dict[str, str]:
    """Map each of the model's columns to the file's, by name or else by position."""
    if table.is_sparse and all(re.fullmatch("x[0-9]+", name) for name in columns):
        return {name: name for name in columns}
    found = matches(columns, table.columns, by_value=False) if table.has_header else {}
    if len(set(found.values())) == len(columns):
        return {name: found[name] for name in columns}
    if places := _places_in_training(columns):
        sources = _by_position(table, places, classes)
        if sources != list(table.columns):
            warn(
                f"The model's columns have no names, and were taken to be {first_few(sources, 8)}."
            )
        return dict(zip(columns, sources, strict=True))
    if not table.has_header:
        raise DataError(
            "The model finds its columns by name, and the file has no header. Add a first line "
            f"that names {first_few(columns, 10)}, or {set_option('header', True)} if there is one."
        )
    absent = [name for name in columns if name not in found] or list(columns)
    layout = "sheet" if table.sheets else "separator" if not found else "encoding"
    raise DataError(
        f"The model needs the {'columns' if absent[1:] else 'column'} {first_few(absent, 10)}, "
        f"which the file lacks: it has {first_few(table.columns)}. Unknown cells may be empty. If "
        f"the file was misread, {set_option(layout)}."
    )


def _by_position(table: RawTable, places: list[int], classes: Sequence[object]) -> list[str]:
    """Find columns that have no names: alone, or laid out as in training with or without the label.

    A file that fits more than one of those is refused.
    """
    names = [
        name for name in table.columns if name != table.label and not table.about(name).set_aside_as
    ]
    is_empty = [
        table.columns[it].type == TEXT and not is_filled(table.columns[it]).any() for it in names
    ]
    n_used = len(names) - is_empty[::-1].index(False) if not all(is_empty) else 0
    n_wanted, span = len(places), max(places) + 1

    def holds_classes(name: str) -> bool:
        values = category(name, table, ReadingOptions()).dropna().tolist()
        if str(classes[0]).startswith("at most "):  # cut at a threshold
            return all(code_value(value) is not None for value in values)
        known = matches(set(values), list(map(str, classes)), by_value=True)
        return sum(value in known for value in values) >= len(values) / 2

    layouts = []
    if n_used <= n_wanted <= len(names) and (n_used == n_wanted or len(names) < span):
        layouts.append(names[:n_wanted])
    if len(names) >= span:
        spare = [name for place, name in enumerate(names[:n_used]) if place not in places]
        last = names[n_used - 1]
        # Without the label among the spare columns, one at the end means that the others moved.
        has_moved = last in spare or (len(table.columns[last].unique()) > 1 and holds_classes(last))
        if not spare or any(map(holds_classes, spare)) or not has_moved:
            layouts.append([names[place] for place in places])
    if n_wanted < len(names) == span - 1:  # the label stood among them, and is left out
        gaps = set(range(span)) - set(places)
        layouts += [[names[place - (place > gap)] for place in places] for gap in gaps]
    if not layouts or any(layout != layouts[0] for layout in layouts):
        raise DataError(
            f"The model was fitted without a header, on columns "
            f"{first_few([place + 1 for place in places], 8)}, and it is unclear which of these "
            f"{len(names)} they are. Give exactly those {n_wanted}, in order, or name them "
            f"'column {places[0] + 1}' and so on."
        )
    return layouts[0]
