"""Leaving out the rows that hold no example: empty ones, a repeated header, and final totals."""

import re

import numpy as np
import pyarrow.compute as pc

from goodsim.errors import warn
from goodsim.io.reading.table import RawTable, is_filled, on_lines

_TOTAL = r"(?i)(grand |sub-?)?(total[es]?|sum|summe|gesamt|average|mean|итого|合[计計]):?"


def examples_of(table: RawTable) -> RawTable:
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
