"""Which column is the label, and its classes."""

import math
import unicodedata
from numbers import Integral

import numpy as np
import pandas as pd

from goodsim import limits, rules
from goodsim.datasets.reading.columns import Column
from goodsim.datasets.reading.layout import LABEL_NAMES
from goodsim.datasets.reading.table import some
from goodsim.errors import DataError

# More whole numbers than this are a measurement, unless a name or the user says otherwise.
FEW_CLASSES = 30


def _can_be_label(column: Column, most: int = FEW_CLASSES) -> bool:
    present = column.values.dropna()
    if column.set_aside_as or (column.is_numeric and (present % 1 != 0).any()):
        return False
    most = most if column.is_numeric else limits.MAX_CLASSES
    n_classes = (present if column.is_numeric else _folded(present)).nunique()
    return 2 <= n_classes <= min(most, max(2, len(present) // 2))


def _folded(values: pd.Series) -> pd.Series:
    def fold(text: str) -> str:
        return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")

    return values.map(fold, na_action="ignore").astype(object)


def named_label(names: list[str], label: str | int) -> str:
    if isinstance(label, Integral) and -len(names) <= int(label) < len(names):
        return names[int(label)]
    for fold in (str, lambda name: str(name).strip().casefold()):
        if len(found := [name for name in names if fold(name) == fold(label)]) == 1:
            return found[0]
    raise DataError(
        f"There is no column {label!r}. Name one of {some(names, 30)}, or give a position from 0."
    )


def guess_label(columns: dict[str, Column], marked: str | None, notes: list[str]) -> str:
    possible = [name for name, column in columns.items() if _can_be_label(column)]
    named = [
        name
        for word in LABEL_NAMES
        for name, column in columns.items()
        if name.casefold() == word
        and (name in possible or (word != "y" and _can_be_label(column, limits.MAX_CLASSES)))
    ]
    # What is set aside, such as a column of remarks, does not count as the last.
    last = next((name for name in reversed(columns) if not columns[name].set_aside_as), None)
    if marked:
        label, why = marked, "the format marks it"
    elif named and (
        named[0].casefold() != "y" or last not in possible or "x" not in map(str.casefold, columns)
    ):
        label, why = named[0], "its name marks it"
    elif last in possible:
        label, why = last, "it is the last usable column"
    elif len(possible) == 1:
        label, why = possible[0], "no other column can be"
    elif possible:
        raise DataError(f"Any of {some(possible, 12)} could be the label. Say which is.")
    else:
        raise DataError(
            "No column looks like a label, with two or more classes that repeat. Say which of "
            f"{some(columns, 12)} it is, or check the separator."
        )
    rivals = [name for name in possible if name != label]
    notes.append(
        f"The label is {label!r}, as {why}."
        + (f" It could also be {some(rivals)}." if rivals else "")
    )
    return label


def label_values(column: Column, notes: list[str]) -> pd.Series:
    """Without the rows that have none."""
    labels = column.values.dropna()
    if not len(labels):
        raise DataError(
            f"The label, {labels.name!r}, is empty in every row. Choose another column."
        )
    if column.is_numeric:
        if (
            (labels % 1 != 0).any()
            or labels.nunique() > limits.MAX_CLASSES
            or labels.abs().max() > 2**53
        ):
            notes.append(
                f"The label, {labels.name!r}, is continuous: cut it into classes before fitting."
            )
            return labels
        return labels.astype(np.int64)
    # The commonest spelling stands for the others; of equals, the first in alphabetical order.
    counts = labels.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    spellings = counts.index.to_series().astype(object)
    usual = spellings.groupby(_folded(spellings)).transform("first")
    limits.check_classes(usual.nunique())
    if len(merged := usual[usual != spellings]):
        notes.append(
            "Labels that differ only in case, spaces or a full stop were merged: "
            f"{some(merged.index)} into "
            f"{some(merged.unique())}."
        )
    return labels.astype(object).map(usual).infer_objects()


def cut_at(column: Column, threshold: float, notes: list[str]) -> pd.Series:
    """Two classes, named so that the upper one sorts second."""
    rules.number("a finite number", math.isfinite).check("threshold", threshold)
    values = column.values.dropna()
    if not column.is_numeric or not len(values):
        raise DataError(f"The label, {values.name!r}, holds no numbers, so it has no threshold.")
    if not values.min() <= threshold < values.max():
        raise DataError(
            f"A threshold of {threshold:g} leaves one class, as {values.name!r} runs from "
            f"{values.min():g} to {values.max():g}. Choose one in between."
        )
    low, high = f"at most {threshold:.15g}", f"over {threshold:.15g}"
    notes.append(f"The label was cut into two classes: {low!r} and {high!r}.")
    return (values > threshold).map({False: low, True: high})
