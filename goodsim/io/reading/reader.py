"""The one way in for a user's file."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from goodsim.datasets.dataset import Dataset
from goodsim.errors import DataError
from goodsim.io.reading.arff import looks_like_arff, read_arff
from goodsim.io.reading.binary import read_parquet, read_workbook
from goodsim.io.reading.columns import Column, typed_columns
from goodsim.io.reading.delimited import read_delimited
from goodsim.io.reading.labels import (
    cut_at,
    guess_label,
    label_values,
    named_label,
    with_text_classes,
)
from goodsim.io.reading.libsvm import looks_like_libsvm, read_libsvm
from goodsim.io.reading.source import content_of, decode
from goodsim.io.reading.table import Overrides, RawTable, on_lines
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
) -> Dataset:
    """Read delimited text, .xlsx, Parquet, ARFF or LIBSVM, plain or gzipped.

    `source` is a path or a binary file, and its content tells the format. Whatever is not given is
    guessed, and each guess is in the result's `notes`.

    Parameters
    ----------
    label : a column's name, or its position in the table, from 0
    header : whether a line names the columns
    separator : one character; " " is any run of spaces
    decimal : "." or ","
    sheet : a workbook's sheet, by name or position
    types : by column name, "number", "category" or "ignore"
    threshold : cuts a label of numbers into two classes: up to it, and above it
    """
    content, name = content_of(source)
    overrides = Overrides(header, separator, decimal, sheet, dict(types or {}))
    table = read_table(content, overrides)
    return dataset_of(table, columns_of(table, overrides.types), label, threshold, name)[0]


def columns_of(table: RawTable, types: Mapping[str, str]) -> dict[str, Column]:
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
            "separator."
        )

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
    if len(unlabelled := table.cells.index.difference(y.index)):
        notes.append(
            f"Rows without a label were set aside: {len(unlabelled):,}, {on_lines(unlabelled)}."
        )
    X = _attributes(columns, notes).loc[y.index]
    dataset = Dataset(
        X.reset_index(drop=True),
        y.reset_index(drop=True),
        notes=tuple(dict.fromkeys(notes)),
        name=name,
    )
    return dataset, y.index


def read_table(content: bytes, overrides: Overrides) -> RawTable:
    notes: list[str] = []
    if content.startswith(b"PK\x03\x04"):
        table = read_workbook(content, overrides, notes)
    elif content.startswith(b"PAR1") and b"\x00" in content:
        table = read_parquet(content, notes)
    elif content.startswith(b"\xd0\xcf\x11\xe0"):
        raise DataError(
            "This is an old or a password-protected Excel file. Save it as plain .xlsx or CSV."
        )
    else:
        text = decode(content, notes)
        if looks_like_arff(text):
            table = read_arff(text, notes)
        elif overrides.separator is None and looks_like_libsvm(text):
            table = read_libsvm(text, notes)
        elif text.lstrip()[:2].lower() in ('{"', "[{", "{\n", "[\n", "<?", "<!", "<h"):
            raise DataError("This looks like JSON, XML or a web page. Save the table as CSV.")
        else:
            table = read_delimited(text, overrides, notes)
    table.decimal = overrides.decimal or table.decimal
    return table


def _attributes(columns: dict[str, Column], notes: list[str]) -> pd.DataFrame:
    usable = {name: column for name, column in columns.items() if not column.set_aside_as}
    for name, column in columns.items():
        if column.set_aside_as != "asked":
            notes += column.notes
            if column.set_aside_as:
                notes.append(f"Column {name!r} was set aside, as {column.set_aside_as}.")
    if not usable:
        reasons = first_few([f"{name}: {column.set_aside_as}" for name, column in columns.items()])
        raise DataError(
            f"No column is left to learn from ({reasons}). Set a column's type to use it."
        )
    if categories := [name for name, column in usable.items() if not column.is_numeric]:
        notes.append(f"These columns were read as categories: {first_few(categories, 20)}.")
    for name in categories:
        values = usable[name].values.cat.categories.astype(str)
        if len(alike := values[values.str.lower().duplicated(keep=False)]):
            notes.append(
                f"In column {name!r}, values that differ in case stay apart: {first_few(alike)}."
            )
    X = pd.DataFrame({name: column.values for name, column in usable.items()})
    if gaps := int(X.isna().sum().sum()):
        notes.append(f"Missing cells: {gaps:,}, in {first_few(X.columns[X.isna().any()])}.")
    return X
