"""A file's cells under their columns' names, before they are given types."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, count
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from goodsim.errors import DataError
from goodsim.lazy import cached_property
from goodsim.solvers.arrays import Bools, Ints
from goodsim.text import first_few

TEXT = pa.large_string()
NO_ROWS = "The file has no rows. Check that it was saved with its data."


@dataclass(frozen=True)
class Declared:
    """What a format states about a column, which is then not guessed."""

    kind: str | None = None
    values: Sequence[str] = ()  # a category's: each is meant as it is spelled, and is no gap
    set_aside_as: str = ""
    is_percent: bool = False  # a stored 0.25 is shown as 25 %
    is_duration: bool = False  # given as seconds
    stored_lines: Sequence[int] = ()  # where a workbook stores a number, and not typed text


ROW_NAMES = Declared(set_aside_as="it names the rows")


@dataclass
class RawTable:
    """Arrow columns of text, or of numbers where the format stores those."""

    columns: dict[str, Any]
    lines: Ints  # each row's, in the file
    notes: list[str]
    declared: dict[str, Declared] = field(default_factory=dict)
    label: str | None = None  # the column that the format marks
    decimal: str | None = None  # as the format fixes it
    encoding: str | None = None
    separator: str | None = None
    sheets: tuple[str, ...] = ()
    header: list[str] | None = None  # a grid's, as it was written
    is_grid: bool = False  # laid out by a person, so it may have empty rows and totals
    is_sparse: bool = False  # a column that is absent is all zeros

    @property
    def has_header(self) -> bool:
        return not self.is_grid or self.header is not None

    def without_empty_columns(self) -> "RawTable":
        """Leave out the columns that have neither a name nor a value."""
        columns = {
            name: cells
            for place, (name, cells) in enumerate(self.columns.items(), start=1)
            if not self.is_grid or name != f"column {place}" or is_filled(cells).any()
        }
        return replace(self, columns=columns)

    def about(self, name: str) -> Declared:
        return self.declared.get(name, Declared())

    def take(self, rows: Ints) -> "RawTable":
        columns = {name: cells.take(rows) for name, cells in self.columns.items()}
        return replace(self, columns=columns, lines=self.lines[rows])

    @cached_property
    def cells(self) -> pd.DataFrame:
        """The cells as they were written, indexed by line."""
        as_text = {name: cells.cast(TEXT).fill_null("") for name, cells in self.columns.items()}
        return pa.table(as_text).to_pandas(types_mapper=pd.ArrowDtype).set_axis(self.lines)


def as_mask(flags: Any) -> Bools:
    return flags.to_numpy(zero_copy_only=False)


def is_filled(cells: Any) -> Bools:
    return pc.binary_length(cells).to_numpy() > 0


def unique_names(given: Iterable[str], notes: list[str] | None = None) -> list[str]:
    """Number the repeats of a name, and call a nameless column after its place."""
    given = list(given)
    names: dict[str, None] = {}
    taken = set(given)
    for place, wanted in enumerate(given, start=1):
        stem = wanted or f"column {place}"
        copies = chain([stem], (f"{stem} ({copy})" for copy in count(2)))
        names[
            next(it for it in copies if it not in names and (it == wanted or it not in taken))
        ] = None
    if notes is not None and (
        repeats := [new for old, new in zip(given, names, strict=True) if old not in ("", new)]
    ):
        notes.append(f"Columns with a repeated name are now called {first_few(repeats)}.")
    return list(names)


def on_lines(lines: Iterable[int]) -> str:
    """Say where cells are, as in "on line 3"."""
    numbers = np.asarray(lines).tolist()
    return f"on {'lines' if len(numbers) > 1 else 'line'} {first_few(numbers)}"


@contextmanager
def damage_explained(kind: str) -> Iterator[None]:
    """Turn a library's failure on a file into a DataError. Each fails in ways of its own."""
    try:
        yield
    except DataError:
        raise
    except Exception as error:
        raise DataError(
            f"The file is damaged, or is not a readable {kind} ({str(error)[:200]}). Save or "
            "download it again, or export the table as CSV."
        ) from None
