"""Reading a user's file: from bytes to cells, to typed columns, to a dataset."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from goodsim.datasets.dataset import Dataset
from goodsim.errors import DataError
from goodsim.io.reading.columns import Column, typed_columns
from goodsim.io.reading.formats import read_table
from goodsim.io.reading.gaps import notes_on_gaps
from goodsim.io.reading.labels import (
    cut_at,
    guess_label,
    label_values,
    named_label,
    with_text_classes,
)
from goodsim.io.reading.source import content_of
from goodsim.io.reading.styles import Reading, usual_sizes
from goodsim.io.reading.table import Overrides, RawTable, on_lines
from goodsim.models.columns.encoding import READING
from goodsim.option_hints import set_option
from goodsim.text import first_few


def read_dataset(
    source: Any,
    label: str | int | None = None,
    *,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | int | None = None,
    types: Mapping[str, str] | None = None,
    threshold: float | None = None,
    encoding: str | None = None,
    missing: Sequence[str | float] | None = None,
) -> Dataset:
    """Read a labelled table from delimited text, .xlsx, Parquet, ARFF or LIBSVM.

    The content tells the format, and may be gzipped. Whatever is left as None is guessed, and each
    guess is in the result's `notes`. Columns of identifiers, dates or free text are set aside, and
    so are rows without a label.

    Parameters
    ----------
    source : str, path-like or binary file
        A path, or a file opened with "rb".
    label : str, int or None, default=None
        The label's column, by name or by position from 0. None takes the column that the format
        marks, else one with a name such as "class", else the last or only one that has classes.
    header : bool or None, default=None
        Whether a line names the columns.
    separator : str or None, default=None
        The one character between cells. " " stands for any run of spaces.
    decimal : {".", ","} or None, default=None
        The decimal mark in numbers.
    sheet : str, int or None, default=None
        A workbook's sheet, by name or by position from 0. None takes the first with a table.
    types : dict of str to str, or None, default=None
        By column name, "number", "category" or "ignore". It overrules the guess for that column,
        and can bring back one that was set aside.
    threshold : float or None, default=None
        Cuts a label of numbers into two classes: up to this value, and above it. None leaves the
        label uncut.
    encoding : str or None, default=None
        A text file's encoding, by any name that Python knows, such as "gbk".
    missing : list of str or float, or None, default=None
        The cells that mean a gap, besides a blank. A number, such as -999, matches however it is
        written. None takes the usual markers, such as "NA" and "?", and `[]` takes none.

    Returns
    -------
    dataset : Dataset
        The attributes `X`, as floats and categories with NaN where missing; the labels `y`; and
        the `notes`.

    Raises
    ------
    DataError
        If the file cannot be read as a table, is past a size limit, or has no clear label.

    References
    ----------
    docs/files.md gives the rule for each guess, and the limits.

    Examples
    --------
    >>> from io import BytesIO
    >>> from goodsim import read_dataset
    >>> lines = ["mass;coat;class", "4,5;short;cat", "30;long;dog", "3,8;?;cat", "22;long;dog"]
    >>> data = read_dataset(BytesIO("\\n".join(lines).encode()))
    >>> data.X["mass"].tolist(), data.y.tolist()
    ([4.5, 30.0, 3.8, 22.0], ['cat', 'dog', 'cat', 'dog'])
    >>> data.notes[0]
    'Cells are separated by semicolons.'
    """
    content, name = content_of(source)
    overrides = Overrides(
        header,
        separator,
        decimal,
        sheet,
        dict(types or {}),
        encoding,
        missing,  # type: ignore[arg-type]
    )
    table = read_table(content, overrides)
    return dataset_of(table, columns_of(table, overrides.types), label, threshold, name)[0]


def columns_of(table: RawTable, types: Mapping[str, str]) -> dict[str, Column]:
    """Give each column its type. The keys of `types` are matched as loosely as a label's name."""
    names = list(table.cells.columns)
    return typed_columns(table, {named_label(names, key): kind for key, kind in types.items()})


def dataset_of(
    table: RawTable,
    columns: dict[str, Column],
    label: str | int | None,
    threshold: float | None,
    name: str,
) -> tuple[Dataset, pd.Index]:
    """Make the dataset, and give each of its rows' line in the file.

    The arguments are left as they were, so that another label can be tried on them.
    """
    names, notes, columns = list(columns), list(table.notes), dict(columns)
    if len(columns) < 2:
        raise DataError(
            "Only one column was found, and a label and an attribute are needed. Check the "
            f"separator, or {set_option('separator')}."
        )
    if totals := list(table.totals_lines):
        notes.append(f"Rows of totals were set aside: {on_lines(pd.Index(totals))}.")

    chosen = (
        guess_label(columns, table.label, notes, will_be_cut=threshold is not None)
        if label is None
        else named_label(names, label)
    )
    target = columns.pop(chosen)
    target = with_text_classes(target) if threshold is None else target
    notes += target.notes
    y = label_values(target, notes) if threshold is None else cut_at(target, threshold, notes)
    sizes = y.value_counts()
    if len(lone := sizes.index[sizes == 1]) and len(sizes) < len(y) / 2:
        notes.append(f"Classes of a single row may be typing errors: {first_few(lone)}.")
    if len(unlabelled := target.values.index.difference(y.index)):
        notes.append(_unlabelled_note(table.cells.loc[unlabelled, chosen], table))
    X = _attributes(columns, notes)
    X = (X.loc[y.index] if len(unlabelled) else X).reset_index(drop=True)
    X.attrs[READING] = _reading(table, {name: columns[name] for name in X}).as_json()
    dataset = Dataset(X, y.reset_index(drop=True), notes=tuple(dict.fromkeys(notes)), name=name)
    return dataset, y.index


def _unlabelled_note(cells: pd.Series, table: RawTable) -> str:
    """Say which rows have no label, and how to keep them if a word such as "NA" is a class."""
    note = f"Rows without a label were set aside: {len(cells):,}, {on_lines(cells.index)}."
    words = [cell for cell in cells.unique() if isinstance(cell, str) and cell.isalpha()]
    if not words or table.missing is not None:
        return note
    return f"{note} If {words[0][:40]!r} is a class, {set_option('missing', [])}."


def _reading(table: RawTable, columns: dict[str, Column]) -> Reading:
    """What a model should remember of how these columns were read."""
    given = table.overrides
    answers = Overrides(
        header=None if given.header is None else bool(given.header),
        separator=given.separator,
        sheet=None if given.sheet is None else str(given.sheet),
        encoding=table.encoding,
        missing=given.missing,
    )
    styles = {
        name: replace(
            column.style,
            is_duration=name in table.durations or None,
            sizes=usual_sizes(column.values.to_numpy()),
        )
        for name, column in columns.items()
        if column.is_numeric
    }
    return Reading(answers, styles)


def _attributes(columns: dict[str, Column], notes: list[str]) -> pd.DataFrame:
    """Gather the usable columns into a table, and note what was set aside or is missing."""
    usable = {name: column for name, column in columns.items() if not column.set_aside_as}
    for name, column in columns.items():
        if column.set_aside_as != "asked":
            notes += column.notes
            if column.set_aside_as:
                notes.append(f"Column {name!r} was set aside, as {column.set_aside_as}.")
    if not usable:
        reasons = first_few([f"{name}: {column.set_aside_as}" for name, column in columns.items()])
        raise DataError(
            f"No column is left to learn from ({reasons}). To use one, {set_option('types')}."
        )
    if categories := [name for name, column in usable.items() if not column.is_numeric]:
        notes.append(f"These columns were read as categories: {first_few(categories, 20)}.")
    for name in categories:
        values = usable[name].values.array.categories.tolist()
        counts = Counter(map(str.lower, values))
        if alike := [value for value in values if counts[value.lower()] > 1]:
            notes.append(
                f"In column {name!r}, values that differ in case stay apart: {first_few(alike)}."
            )
    attributes = {name: column.values for name, column in usable.items()}
    notes += notes_on_gaps(attributes)
    return pd.DataFrame(attributes)
