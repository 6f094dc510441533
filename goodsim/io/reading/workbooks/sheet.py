"""A sheet, the same for every format of workbook. Rows and columns count from 0."""

import datetime
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple


class Percent(float):
    """A stored fraction that is shown as a percentage."""


class Area(NamedTuple):
    rows: range
    columns: range


@dataclass
class Marks:
    """What a sheet says about its cells, besides their values."""

    merged: list[Area] = field(default_factory=list)
    uncalculated: list[tuple[int, int]] = field(default_factory=list)  # formulas with no value
    # Formulas whose value is empty text. An .xls file cannot tell these from uncalculated ones.
    empty_results: list[tuple[int, int]] = field(default_factory=list)


@dataclass
class Sheet:
    """Its cells are read only when asked for."""

    title: str
    is_hidden: bool
    rows: Callable[[], Iterable[list[Any]]]  # an empty cell is None or ""
    marks: Callable[[], Marks]


def as_percent(value: Any) -> Any:
    return Percent(value) if type(value) in (int, float) else value


def as_duration(value: Any) -> Any:
    if not isinstance(value, datetime.time):
        return value
    return datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min


@lru_cache
def meaning_of(number_format: str) -> Callable[[Any], Any] | None:
    """How one of Excel's number formats changes what a stored value means, if it does."""
    codes = re.sub(r'"[^"]*"|[\\_*].', "", number_format).lower()  # without literal text
    if "%" in codes:
        return as_percent
    return as_duration if "ss" in codes and "h" not in codes else None
