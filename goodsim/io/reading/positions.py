"""Matching a file's columns to a model's by position, when they have no names."""

import re

import pandas as pd

from goodsim.errors import DataError
from goodsim.io.reading import gaps, numbers
from goodsim.io.reading.table import IGNORE, TEXT, RawTable
from goodsim.text import first_few


def places_in_training(names: list[str]) -> list[int] | None:
    """Each column's position, from 0, in the headerless file that the model was fitted on.

    None if the columns have real names.
    """
    found = [re.fullmatch(r"column ([1-9][0-9]*)", name) for name in names]
    return [int(each[1]) - 1 for each in found if each] if all(found) else None


def restore_empty_columns(table: RawTable) -> None:
    """Put back a headerless file's empty columns, which may be attributes with no values."""
    if not table.has_header:
        names = [f"column {place + 1}" for place in range(table.width)]
        table.cells = table.cells.reindex(columns=names, fill_value="").astype(TEXT)


def _candidates(table: RawTable) -> tuple[list[str], int]:
    """The columns that could be attributes, and how many come before any trailing separators."""
    names = [
        name for name in table.cells if name != table.label and table.declared.get(name) != IGNORE
    ]
    if table.has_header:
        return names, len(names)
    return names, max(table.places.values()) + 1


def exactly(table: RawTable, n_columns: int) -> list[str]:
    """Take the file's columns in order, for a model fitted on an array. Their count must match."""
    names, n_used = _candidates(table)
    if not n_used <= n_columns <= len(names):
        raise DataError(
            f"The model was fitted on {n_columns} columns without names, and the file has "
            f"{n_used}. Give exactly those columns, in order."
        )
    return names[:n_columns]


def as_in_training(table: RawTable, places: list[int], classes: list[object]) -> list[str]:
    """Find the model's columns, for a model fitted on a file without a header.

    The file may have the attributes alone, or training's layout, with or without the label. If
    those readings disagree, it is refused.
    """
    names, n_used = _candidates(table)
    n_columns, span = len(places), max(places) + 1
    skipped = sorted(set(range(span)) - set(places))
    readings = []
    if n_used <= n_columns <= len(names) and (n_used == n_columns or len(names) < span):
        readings.append(names[:n_columns])
    if len(names) >= span and _label_is_in_place(table, names[:n_used], places, classes):
        readings.append([names[place] for place in places])
    if n_columns < len(names) == span - 1:  # the label was in a gap, and is left out
        readings += [[names[place - (place > gap)] for place in places] for gap in skipped]
    if not readings or any(reading != readings[0] for reading in readings):
        raise DataError(
            f"The model was fitted without a header, on columns "
            f"{first_few([p + 1 for p in places], 8)} "
            f"of its file, and it is unclear which of these {len(names)} they are. Give exactly "
            f"those {n_columns}, in order, or name them 'column {places[0] + 1}' and so on."
        )
    return readings[0]


def _label_is_in_place(
    table: RawTable, names: list[str], places: list[int], classes: list[object]
) -> bool:
    """Whether the columns that the model does not use fit training's layout.

    If they do not, the attributes have probably shifted.
    """
    spare = [name for place, name in enumerate(names) if place not in places]
    if not spare or any(_could_be_label(table.cells[name], classes) for name in spare):
        return True
    last = table.cells[names[-1]]
    return names[-1] not in spare and not (last.nunique() > 1 and _are_classes(last, classes).all())


def _could_be_label(cells: pd.Series, classes: list[object]) -> bool:
    cells = cells.astype(TEXT).fillna("")
    cells = cells[~gaps.among(cells, gaps.MISSING_NUMBER)]
    if str(classes[0]).startswith("at most "):  # cut at a threshold
        return all(map(numbers.is_number, cells.iloc[:100]))
    return not len(cells) or _are_classes(cells, classes).mean() >= 0.5


def _are_classes(cells: pd.Series, classes: list[object]) -> pd.Series:
    def plain(values: pd.Series) -> pd.Series:
        return values.astype(TEXT).str.lower().str.replace(r"^\+|[.,]0*$", "", regex=True)

    return plain(cells).isin(plain(pd.Series(list(map(str, classes)))))
