"""Finding the table in a grid of cells: titles above, the header, and names for the columns."""

import re

import pandas as pd

from goodsim.errors import DataError
from goodsim.io.reading.header import SAMPLE_ROWS, FirstRows
from goodsim.io.reading.numbers import is_number
from goodsim.io.reading.table import IGNORE, RawTable, filled_cells
from goodsim.option_hints import set_option
from goodsim.text import first_few

EMPTY_ROWS_NOTE = "Empty rows were skipped"
EMPTY_COLUMNS_NOTE = "Empty columns with no name were skipped"
_RULE = re.compile(":?-{3,}:?|:-+:?|-+:")  # as Markdown and database shells draw one


def find_table(grid: pd.DataFrame, header: bool | None, notes: list[str]) -> RawTable:
    """Drop empty rows, empty columns and titles from a grid, and name its columns."""
    filled = filled_cells(grid)
    if not filled.any():
        raise DataError("The file has no rows. Check that it was saved with its data.")
    empty_lines, width = grid.index[~filled.any(axis=1)], grid.shape[1]
    if len(empty_lines):
        notes.append(f"{EMPTY_ROWS_NOTE}: {len(empty_lines):,}.")
    if blank_columns := int((~filled.any(axis=0)).sum()):
        notes.append(f"{EMPTY_COLUMNS_NOTE}: {blank_columns:,}.")
    if len(empty_lines) or blank_columns:
        grid = grid.loc[filled.any(axis=1), filled.any(axis=0)]

    if len(grid) > 2 and all(map(_RULE.fullmatch, grid.iloc[1:2].to_numpy(object)[0])):
        notes.append(f"Line {grid.index[1]} was skipped, as a rule under the header.")
        grid = grid.drop(index=grid.index[1])

    sample = (grid.iloc[:SAMPLE_ROWS] if len(grid) > SAMPLE_ROWS else grid).to_numpy(object)
    header_row, start = FirstRows(sample).header_and_start(header)
    if titles := [line for row, line in enumerate(grid.index[:start]) if row != header_row]:
        notes.append(f"Lines above the data were skipped, as titles or units: {first_few(titles)}.")
    body = grid.iloc[start:]
    if header_row is None:
        if header is None:
            notes.append(f"Line {grid.index[start]} looks like data, so there is no header.")
        given = [""] * grid.shape[1]
    else:
        if header is None:
            notes.append(f"Line {grid.index[header_row]} was taken as the header.")
        given = list(sample[header_row])
        body = _without_repeated_header(body, given, notes)
    if not len(body):
        raise DataError(
            "The file has a header and no rows. If that line is data, "
            f"{set_option('header', False)}."
        )

    places = list(grid.columns)
    names = unique_names(given, notes if header_row is not None else [], places)
    table = RawTable(body.set_axis(names, axis=1), notes, has_header=header_row is not None)
    table.places, table.width = dict(zip(names, places, strict=True)), width
    table.header_line = None if header_row is None else int(grid.index[header_row])
    top = grid.index[start - 1] if start else body.index[0]
    table.empty_lines = tuple(empty_lines[(empty_lines > top) & (empty_lines < body.index[-1])])
    is_unnamed = re.fullmatch(r"|Unnamed: 0|\.\.\.1|rownames|row\.names", given[0])
    if table.has_header and len(names) > 1 and is_unnamed and could_be_row_names(body.iloc[:, 0]):
        table.declared[names[0]] = IGNORE
        notes.append("The first column was set aside, as the row names that R and pandas write.")
    return table


def could_be_row_names(cells: pd.Series) -> bool:
    """Whether the cells all differ, and none is a decimal number."""
    return cells.is_unique and not cells.str.fullmatch(r"-?\d*[.,]\d+(e.*)?").any()


def _without_repeated_header(
    body: pd.DataFrame, names: list[str], notes: list[str]
) -> pd.DataFrame:
    if all(map(is_number, names)):
        return body
    repeats = (body.iloc[:, -1] == names[-1]).to_numpy(bool)
    for place, name in enumerate(names):
        repeats = repeats & (body.iloc[:, place] == name).to_numpy(bool)
        if not repeats.any():
            return body
    lines = body.index[repeats]
    notes.append(f"Lines that repeat the header were skipped: {first_few(lines)}.")
    return body.drop(index=lines)


def unique_names(given: list[str], notes: list[str], places: list[int] | None = None) -> list[str]:
    """Give every column a name of its own.

    A repeated name gets a number. A nameless column is called after its place in the file, which
    counts the empty columns too.
    """
    names: dict[str, None] = {}
    taken, renamed = set(given), []
    for place, wanted in zip(places or range(len(given)), given, strict=True):
        name = stem = wanted or f"column {place + 1}"
        copy = 1
        while name in names or (name != wanted and name in taken):
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = None
        if name != wanted:
            renamed.append(name)
    if renamed:
        notes.append(f"Columns with a blank or repeated name are now called {first_few(renamed)}.")
    return list(names)
