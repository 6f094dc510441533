"""Which column is the label, and its classes."""

import math
import re
from collections.abc import Callable
from numbers import Integral

import numpy as np
import pandas as pd

from goodsim import limits, rules
from goodsim.errors import DataError
from goodsim.io.reading.columns import Column
from goodsim.io.reading.header import LABEL_NAMES, SURE_LABEL_NAMES
from goodsim.io.reading.respelling import as_typed
from goodsim.option_hints import set_option
from goodsim.text import first_few

# More whole numbers than this are a measurement, unless a name or the user says otherwise.
FEW_CLASSES = 30


def _can_be_label(column: Column, most: int = FEW_CLASSES) -> bool:
    """Whether a column has two or more classes that repeat, and not too many."""
    if column.set_aside_as:
        return False
    if column.is_numeric:
        values = column.values.to_numpy()
        present = values[~np.isnan(values)]
        n_classes = 0 if (present % 1 != 0).any() else len(pd.unique(present))
    else:
        values, most = column.values.array, limits.MAX_CLASSES
        present = values.codes[values.codes >= 0]
        n_classes = len(set(map(_class_key(column), values.categories.tolist())))
    return 2 <= n_classes <= min(most, max(2, len(present) // 2))


def _class_key(column: Column) -> Callable[[str], str]:
    """What the spellings of one class have in common. Declared classes have one spelling each."""
    return str if column.is_declared else as_typed


def named_label(names: list[str], label: str | int) -> str:
    """Find the column that the user means, by name in any case, or by position."""
    if isinstance(label, Integral) and -len(names) <= int(label) < len(names):
        return names[int(label)]
    for fold in (str, lambda name: str(name).strip().casefold()):
        if len(found := [name for name in names if fold(name) == fold(label)]) == 1:
            return found[0]
    # A command line gives a position as text.
    if re.fullmatch(r"-?[0-9]{1,9}", str(label)) and -len(names) <= int(label) < len(names):
        return names[int(label)]
    raise DataError(
        f"There is no column {label!r}. Name one of {first_few(names, 30)}, or give a "
        "position from 0."
    )


def _marked_by_name(
    columns: dict[str, Column], possible: list[str], last: str | None
) -> str | None:
    """Find a column whose name marks it as the label, such as "class" or "y".

    The name counts even if the column is continuous, or has few rows to a class.
    """

    def is_candidate(column: Column) -> bool:
        # A "label" that differs in every row names the rows.
        repeats = not column.values.dropna().is_unique
        return not column.set_aside_as or (repeats and column.set_aside_as != "asked")

    named = [
        name
        for word in LABEL_NAMES
        for name, column in columns.items()
        if name.casefold() == word and is_candidate(column)
    ]
    if named:
        return min(
            named,
            key=lambda name: (
                name.casefold() not in SURE_LABEL_NAMES,
                not _can_be_label(columns[name], limits.MAX_CLASSES),
            ),
        )
    y = next((name for name in columns if name.casefold() == "y"), None)
    is_coordinate = "x" in map(str.casefold, columns)
    if y in possible:
        return None if is_coordinate and last in possible else y
    return y if y == last and not is_coordinate else None


def guess_label(
    columns: dict[str, Column], marked: str | None, notes: list[str], *, will_be_cut: bool = False
) -> str:
    """Guess the label's column, and note why. `marked` is the one that the format names, if any."""
    possible = [name for name, column in columns.items() if _can_be_label(column)]
    # What is set aside, such as a column of remarks, does not count as the last.
    last = next((name for name in reversed(columns) if not columns[name].set_aside_as), None)
    named = _marked_by_name(columns, possible, last)
    is_measured = last is not None and last not in possible and columns[last].is_numeric
    to_cut = f" So could {last!r}, the last column, if cut at a threshold." if is_measured else ""
    if marked:
        label, why = marked, "the format marks it"
    elif named:
        label, why = named, "its name marks it"
    elif last and (last in possible or (is_measured and will_be_cut)):
        label, why = last, "it is the last usable column"
    elif len(possible) == 1:
        label, why = possible[0], "no other column has classes"
    elif possible:
        raise DataError(
            f"Any of {first_few(possible, 12)} could be the label.{to_cut} To say which is, "
            f"{set_option('label')}."
        )
    else:
        raise DataError(
            "No column looks like a label, with two or more classes that repeat. To say which of "
            f"{first_few(columns, 12)} it is, {set_option('label')}; to cut one of numbers in two, "
            f"{set_option('threshold')}. Or check the separator."
        )
    rivals = [name for name in possible if name != label]
    note = f"The label is {label!r}, as {why}."
    if rivals:
        note += f" It could also be {first_few(rivals)}."
    if not marked and not named and label != last:
        note += to_cut
    notes.append(note)
    return label


def with_text_classes(column: Column) -> Column:
    """Keep rare text, such as "3+", as a class in a label that is otherwise a few whole numbers."""
    if column.strays is None:
        return column
    present = column.values.dropna()
    if (present % 1 != 0).any() or present.nunique() > limits.MAX_CLASSES:
        return column
    texts = pd.concat([present.map("{:.0f}".format).astype(object), column.strays.astype(object)])
    strays = first_few(column.strays.unique())
    note = f"The label has text among its numbers, kept as classes: {strays}."
    values = texts.reindex(column.values.index).rename(column.values.name)
    return Column(values.astype("category"), notes=[note])


def label_values(column: Column, notes: list[str]) -> pd.Series:
    """The label of each row that has one, with different spellings of a class merged."""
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
                f"The label, {labels.name!r}, is continuous: {set_option('threshold')} to cut it "
                "into classes."
            )
            return labels
        return labels.astype(np.int64)
    # The commonest spelling stands for the others; of equals, the first in alphabetical order.
    counts = labels.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    spellings = counts.index.to_series().astype(object)
    usual = spellings.groupby(spellings.map(_class_key(column))).transform("first")
    limits.check_classes(usual.nunique())
    if len(merged := usual[usual != spellings]):
        notes.append(
            "Labels that differ only in case, spaces or a full stop were merged: "
            f"{first_few(merged.index)} into "
            f"{first_few(merged.unique())}."
        )
    return labels.astype(object).map(usual).infer_objects()


def cut_at(column: Column, threshold: float, notes: list[str]) -> pd.Series:
    """Cut a label of numbers into two classes, named so that the upper one sorts second."""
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


def even_cut(values: pd.Series) -> float:
    """A round threshold that comes near to halving the rows. The values must differ."""
    shares = values.value_counts(normalize=True).sort_index().cumsum().iloc[:-1]
    middle = float((shares - 0.5).abs().idxmin())
    rounded = (float(f"{middle:.{digits}g}") for digits in range(2, 18))
    return next(
        cut
        for cut in rounded
        if values.min() <= cut < values.max()
        and abs((values <= cut).mean() - shares[middle]) < 0.02
    )
