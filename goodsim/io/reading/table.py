"""A file's cells under their columns' names, less totals and repeated headers, not yet typed."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from goodsim.column_kinds import VECTOR
from goodsim.errors import DataError, warn
from goodsim.lazy import cached_property
from goodsim.solvers.arrays import Bools, Floats, Ints
from goodsim.text import cell, first_few

TEXT = pa.large_string()
NO_ROWS = "The file has no rows. Check that it was saved with its data."
_TOTAL = r"(?i)(grand |sub-?)?(total[es]?|sum|summe|gesamt|average|mean|итого|合[计計]):?"


@dataclass(frozen=True)
class Declared:
    """What a format states about a column, which is then not guessed."""

    kind: str | None = None
    values: Sequence[str] = ()  # a category's: each is meant as it is spelled, and is no gap
    set_aside_as: str = ""
    is_percent: bool = False  # a stored 0.25 is shown as 25 %
    is_duration: bool = False  # given as seconds
    stored_lines: Sequence[int] = ()  # where a workbook stores a number, and not typed text
    vectors: Floats | None = None  # a row for each line, of which the cells show only the start


@dataclass
class RawTable:
    """Arrow columns of text, or of numbers where the format stores those."""

    columns: dict[str, Any]
    lines: Ints  # each row's, in the file
    notes: list[str] = field(default_factory=list)
    declared: dict[str, Declared] = field(default_factory=dict)
    label: str | None = None  # the column that the format marks
    shown: str | None = None  # the column that stands for a row
    image_shape: tuple[int, ...] | None = None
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

    @property
    def usual_mark(self) -> str:
        return "." if self.separator == "," else ""

    def without_empty_columns(self) -> "RawTable":
        """Leave out the columns that have neither a name nor a value."""
        if not self.is_grid:
            return self
        named = zip(self.columns, self.header or [""] * len(self.columns), strict=True)
        kept = [name for name, given in named if given or is_filled(self.columns[name]).any()]
        return replace(self, columns={name: self.columns[name] for name in kept})

    def about(self, name: str) -> Declared:
        return self.declared.get(name, Declared())

    def add_vectors(self, name: str, rows: Floats) -> None:
        self.declared[name] = Declared(VECTOR, vectors=rows)
        self.columns[name] = pa.array(["" if np.isnan(it[0]) else cell(it) for it in rows], TEXT)

    def take(self, rows: Ints) -> "RawTable":
        columns = {name: cells.take(rows) for name, cells in self.columns.items()}
        return replace(self, columns=columns, lines=self.lines[rows])

    @cached_property
    def cells(self) -> pd.DataFrame:
        """The cells as they were written, indexed by line."""
        as_text = {name: cells.cast(TEXT).fill_null("") for name, cells in self.columns.items()}
        return pa.table(as_text).to_pandas(types_mapper=pd.ArrowDtype).set_axis(self.lines)


def examples_of(table: RawTable) -> RawTable:
    """Leave out the rows that hold no example: empty ones, a repeated header, and final totals."""
    if not table.is_grid:
        return table
    is_kept = np.any(list(map(is_filled, table.columns.values())), axis=0)
    if not is_kept.all():
        warn(f"Empty rows were skipped: {np.sum(~is_kept):,}.")
    names = [name for name in table.columns if name[:1].isalpha() and name in (table.header or ())]
    is_header = np.all([pc.equal(table.columns[name], name) for name in names[:3]], axis=0)
    if names[1:] and is_header.any():
        warn(f"The header comes again, and was skipped, {on_lines(table.lines[is_header])}.")
        is_kept &= ~is_header
    filled = rows = np.flatnonzero(is_kept)
    while len(rows) > 1 and _ends_in_total(table, rows[-200:]):
        rows = rows[:-1]
    if len(totals := table.lines[filled[len(rows) :]]):
        warn(f"Rows of totals were set aside: {on_lines(totals)}.")
    return table.take(rows) if len(rows) < len(is_kept) else table


def _ends_in_total(table: RawTable, rows: np.ndarray) -> bool:
    """Whether the last row is named as a total, and lacks the values that the others repeat."""
    last = (cells[rows[-1]].as_py() for cells in table.columns.values())
    if not re.fullmatch(_TOTAL, next(filter(None, last))):
        return False
    columns, few = [it.take(rows).to_pylist() for it in table.columns.values()], len(rows) / 4
    repeating = [cells for cells in columns if 1 < len({*cells[:-1]} - {""}) <= max(2, few)]
    return sum(cells[-1] in {*cells[:-1]} - {""} for cells in repeating) <= len(repeating) / 2


def matching(cells: Any, pattern: str) -> Bools:
    return pc.match_substring_regex(cells, pattern).fill_null(False).to_numpy(False)


def among(cells: Any, words: Collection[str]) -> Bools:
    """Which cells are one of these lower-case words, in any case."""
    return pc.is_in(pc.utf8_lower(cells), pa.array(words, TEXT)).to_numpy(False)


def is_filled(cells: Any) -> Bools:
    return pc.binary_length(cells).to_numpy() > 0


def unique_names(given: Sequence[str]) -> list[str]:
    """Number the repeats of a name, and call a nameless column after its place."""
    names: dict[str, None] = {}
    for place, wanted in enumerate(given, start=1):
        name, copy = wanted or f"column {place}", 1
        while name in names or (wanted and name != wanted and name in given):
            name = f"{wanted or f'column {place}'} ({(copy := copy + 1)})"
        names[name] = None
    return list(names)


def on_lines(lines: Any) -> str:
    return f"on {'lines' if len(lines) > 1 else 'line'} {first_few(lines.tolist())}"


@contextmanager
def damage_explained(kind: str) -> Iterator[None]:
    """Turn a library's failure on a file into a DataError. Each fails in ways of its own."""
    try:
        yield
    except DataError:
        raise
    except Exception as error:
        cause = f"The file is damaged, or is not a readable {kind} ({str(error)[:200]})."
        raise DataError(f"{cause} Save or download it again, or export the table as CSV.") from None
