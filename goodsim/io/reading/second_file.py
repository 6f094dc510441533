"""Reading a second file by the record of a model's training file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from goodsim import column_kinds as kinds
from goodsim.errors import DataError, warn
from goodsim.io.reading.columns import Column, category, parsed
from goodsim.io.reading.formats import read_table
from goodsim.io.reading.npz import is_npz
from goodsim.io.reading.numbers import NumberColumn, file_mark, plain_numbers
from goodsim.io.reading.options import NumberFormat, ReadingOptions, ReadingRecord
from goodsim.io.reading.reader import with_gaps_noted
from goodsim.io.reading.spellings import matches
from goodsim.io.reading.table import RawTable
from goodsim.option_hints import set_option
from goodsim.text import first_few

# A model's columns, by name: None for numbers, a category's known values, or else the kind.
Columns = Mapping[str, Sequence[str | None] | str | None]


def _places_in_training(columns: Columns) -> list[int]:
    """The columns' positions in a training file that had no header; none if they have names."""
    found = [re.fullmatch("column ([1-9][0-9]*)", name) for name in columns]
    return [int(each[1]) - 1 for each in found if each] if all(found) else []


def read_cells(
    content: bytes, given: ReadingOptions, record: ReadingRecord, columns: Columns
) -> RawTable:
    """A second file's cells. `given` are the user's answers about this file."""
    has_values = any(columns.values())  # under which a first row cannot be told from a header
    if _places_in_training(columns) and given.header is None and not is_npz(content):
        if (has_values or record.options.header is False) and b"column " not in content[:10_000]:
            given = replace(given, header=False)
        table = read_table(content, given, record.options)
    else:
        table = read_table(content, given, record.options, list(columns))
    # Without a header, an empty column may be an attribute with no values.
    return table.without_empty_columns() if table.has_header else table


def attributes(
    table: RawTable, given: ReadingOptions, record: ReadingRecord, columns: Columns, classes: Any
) -> pd.DataFrame:
    """The table that the model expects, with each column read as it was in training."""
    options = replace(given, percent=given.percent or record.options.percent)
    options = replace(options, missing=record.options.missing) if given.missing is None else options
    if table.is_sparse and all(re.fullmatch("x[0-9]+", name) for name in columns):
        zeros = pa.array(np.zeros(len(table.lines)))  # which LIBSVM leaves out
        table = replace(table, columns=dict.fromkeys(columns, zeros) | table.columns)
    read, pending, marks, unrecorded = {}, {}, [], NumberFormat(record.options.decimal)
    for name, source in _sources(table, columns, list(map(str, classes))).items():
        known, written = columns[name], record.numbers.get(name, unrecorded)
        plain = known is None and not written.percent and plain_numbers(source, table, options)
        known = kinds.DURATION if written.is_duration else known
        if isinstance(known, str):
            texts = Column(category(source, table, options), kind=known)
            read[name] = parsed(texts, table, options, written).values.to_numpy()
        elif known is not None:
            read[name] = _known_values(source, table, options, list(filter(None, known)))
        elif plain and plain[1] in ("", written.decimal or table.usual_mark):
            read[name] = plain[0]
            marks.append(plain[1])
        else:
            pending[name] = NumberColumn(source, table, options)
            pending[name].require_units(written.units)
            marks.append(pending[name].needed_mark())
    for name, column in pending.items():
        mark = column.decimal_mark(file_mark(marks), record.numbers.get(name, unrecorded))
        read[name] = column.values(mark, record.numbers.get(name), with_truths=True)
        if np.isnan(read[name]).all() and column.words().any():
            example = column.quote(column.words())
            cause = f"The model needs numbers in column {name!r}, which has text such as {example}."
            raise DataError(f"{cause} Leave gaps empty, or {set_option('missing')}.")
    return with_gaps_noted({name: pd.Series(read[name], table.lines) for name in columns})


def _known_values(
    name: str, table: RawTable, options: ReadingOptions, known: list[str]
) -> np.ndarray:
    """A category's cells, spelled as in training. A spreadsheet writes 02116 as 2116."""
    values = category(name, table, options, known).array
    found = values.categories.tolist()
    usual = matches(found, known, by_value=True)
    if respelt := [text for text in found if usual.get(text, text) != text]:
        known_as = first_few(map(usual.get, respelt))
        warn(f"In column {name!r}, {first_few(respelt)} count as the known {known_as}.")
    return np.array([*(usual.get(text, text) for text in found), None], object)[values.codes]


def _sources(table: RawTable, columns: Columns, classes: list[str]) -> dict[str, str]:
    """Map each of the model's columns to the file's, by name or else by position."""
    found = matches(columns, table.columns, by_value=False) if table.has_header else {}
    if len(set(found.values())) == len(columns):
        return {name: found[name] for name in columns}
    if places := _places_in_training(columns):
        sources = _by_position(table, places, classes)
        if sources != list(table.columns):
            warn(f"The model's columns have no names, and were taken to be {first_few(sources)}.")
        return dict(zip(columns, sources, strict=True))
    if not table.has_header:
        cause = "The model finds its columns by name, and the file has no header."
        raise DataError(f"{cause} Add a first line that names {first_few(columns, 10)}.")
    absent = [name for name in columns if name not in found] or list(columns)
    layout = "sheet" if table.sheets else "separator" if not found else "encoding"
    raise DataError(
        f"The model needs the {'columns' if absent[1:] else 'column'} {first_few(absent, 10)}, "
        f"which the file lacks: it has {first_few(table.columns)}. Unknown cells may be empty. If "
        f"the file was misread, {set_option(layout)}."
    )


def _by_position(table: RawTable, places: list[int], classes: list[str]) -> list[str]:
    """Find columns that have no names: alone, or laid out as in training with or without the label.

    A file that fits more than one of those is refused.
    """
    names = [it for it in table.columns if it != table.label and not table.about(it).set_aside_as]
    found = {name: set(category(name, table, ReadingOptions()).array.categories) for name in names}
    n_used = max((place + 1 for place, name in enumerate(names) if found[name]), default=0)
    n_wanted, span = len(places), max(places) + 1
    is_cut = classes[0].startswith("at most ")  # so that the label's column has any numbers
    labels = [
        name
        for name, values in found.items()
        if is_cut or len(matches(values, classes, by_value=True)) >= len(values) / 2
    ]
    layouts = []
    if n_used <= n_wanted <= len(names) and (n_used == n_wanted or len(names) < span):
        layouts.append(names[:n_wanted])
    spare = {name for place, name in enumerate(names[:n_used]) if place not in places}
    # With no label among the spare columns, one at the end means that the others have moved.
    last = names[n_used - 1] if names else ""
    has_moved = spare and (last in spare or (last in labels and len(found[last]) > 1))
    if len(names) >= span and (not has_moved or not spare.isdisjoint(labels)):
        layouts.append([names[place] for place in places])
    if n_wanted < len(names) == span - 1:  # the label stood among them, and is left out
        gaps = set(range(span)) - set(places)
        layouts += [[names[place - (place > gap)] for place in places] for gap in gaps]
    if not layouts or any(layout != layouts[0] for layout in layouts):
        raise DataError(
            f"The model's {n_wanted} columns have no names, and it is unclear which of these "
            f"{len(names)} they are. Give exactly those, in order, or name them as in training: "
            f"{first_few(f'column {place + 1}' for place in places)}."
        )
    return layouts[0]
