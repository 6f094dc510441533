"""Leaving out the rows that hold no example: empty ones, a repeated header, and final totals."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow.compute as pc

from goodsim.io.reading.table import RawTable, as_mask, is_filled, on_lines

_TOTAL = re.compile(
    r"(?i)(grand |sub-?)?(total[es]?|sum|summe|gesamt|average|mean|итого|合计|合計):?"
)
_COMPARED_ROWS = 200


def examples_of(table: RawTable) -> RawTable:
    if not table.is_grid:
        return table
    columns, notes = list(table.columns.values()), list(table.notes)
    is_kept = np.any(list(map(is_filled, columns)), axis=0)
    if n_empty := np.count_nonzero(~is_kept):
        notes.append(f"Empty rows were skipped: {n_empty:,}.")
    if names := [
        name for name in table.header or () if name in table.columns and name[:1].isalpha()
    ][:3]:
        repeats = np.all([as_mask(pc.equal(table.columns[name], name)) for name in names], axis=0)
        if repeats.any() and len(names) > 1:
            notes.append(
                f"The header comes again, and was skipped, {on_lines(table.lines[repeats])}."
            )
            is_kept &= ~repeats
    filled = rows = np.flatnonzero(is_kept)
    while len(rows) > 1 and _ends_in_total(
        [cells.take(rows[-_COMPARED_ROWS:]) for cells in columns]
    ):
        rows = rows[:-1]
    if len(totals := table.lines[filled[len(rows) :]]):
        notes.append(f"Rows of totals were set aside: {on_lines(totals)}.")
    return replace(table.take(rows), notes=notes) if len(rows) < len(is_kept) else table


def _ends_in_total(columns: list[Any]) -> bool:
    """Whether the last row is named as a total, and lacks the values that the others repeat."""
    last = [cells[-1].as_py() for cells in columns]
    if not _TOTAL.fullmatch(next(filter(None, last))):
        return False
    above = [set(cells[:-1].to_pylist()) - {""} for cells in columns]
    few = max(2, len(columns[0]) / 4)
    is_known = [
        cell in values for cell, values in zip(last, above, strict=True) if 1 < len(values) <= few
    ]
    return sum(is_known) <= len(is_known) / 2
