"""Merged cells. A workbook stores the value in the first cell alone, and shows it for them all."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from goodsim.io.reading.table import TEXT, RawTable
from goodsim.io.reading.workbooks.sheet import Area


def with_headings_lowered(rows: Iterable[list[Any]], merged: list[Area]) -> Iterator[list[Any]]:
    """Move a name that is merged down a header of several rows to the last of them.

    That row then names every column, and the groups above it pass for titles.
    """
    lowered: dict[int, dict[int, Any]] = defaultdict(dict)
    is_above_table = True
    for at, row in enumerate(rows):
        for place, name in lowered.pop(at, {}).items():
            row += [""] * (place + 1 - len(row))
            row[place] = name
        if is_above_table and len(filled := [cell for cell in row if cell not in (None, "")]) > 1:
            is_above_table = False
            is_header = all(isinstance(cell, str) for cell in filled)
            for down, across in merged if is_header else ():
                if down.start == at and len(down) > 1 and across.start < len(row):
                    lowered[down[-1]][across.start], row[across.start] = row[across.start], ""
        yield row


def fill_merged(table: RawTable, merged: list[Area]) -> int:
    """Give a merged cell's value to each of the table's cells under it, and count those cells.

    A row or a column that is empty otherwise is only layout, and is not in the table.
    """
    if not merged:
        return 0
    names = {place: name for name, place in table.places.items()}
    lines, cells = table.cells.index.to_numpy(), table.cells.to_numpy(object, copy=True)
    places, n_filled = np.array(list(names)), 0
    as_text = {name: set(found) for name, found in (table.numbers_as_text or {}).items()}
    for down, across in sorted(merged, key=lambda area: area.rows.start):
        top, bottom = np.searchsorted(lines, [down.start + 1, down.stop + 1])
        left, right = np.searchsorted(places, [across.start, across.stop])
        if top == bottom or left == right or lines[top] != down.start + 1 or not cells[top, left]:
            continue
        if right - left > 1 and np.count_nonzero(cells[top]) == 1:
            continue  # a remark or a section's heading, across the table
        cells[top:bottom, left:right] = cells[top, left]
        n_filled += (bottom - top) * (right - left) - 1
        if lines[top] in as_text[names[places[left]]]:
            for place in places[left:right]:
                as_text[names[place]].update(lines[top:bottom].tolist())
    table.cells = pd.DataFrame(cells, table.cells.index, table.cells.columns, TEXT)
    table.numbers_as_text = {name: sorted(found) for name, found in as_text.items()}
    covered = {down for down, _ in merged if len(down) > 1} if table.empty_lines else ()
    is_covered = np.zeros(lines[-1] + 1, bool)
    for down in covered:
        is_covered[down.start + 1 : down.stop + 1] = True
    table.empty_lines = tuple(line for line in table.empty_lines if not is_covered[line])
    return int(n_filled)
