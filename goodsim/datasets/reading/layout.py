"""Finding the table in a grid of cells: titles above, the header, and names for the columns."""

import re

import numpy as np
import pandas as pd

from goodsim.datasets.reading.numbers import MISSING_NUMBER, is_number
from goodsim.datasets.reading.table import IGNORE, RawTable, some
from goodsim.errors import DataError

SAMPLE_ROWS = 300
LABEL_NAMES = (
    "class",
    "label",
    "target",
    "classes",
    "labels",
    "outcome",
    "diagnosis",
    "species",
    "y",
)


def find_table(grid: pd.DataFrame, header: bool | None, notes: list[str]) -> RawTable:
    filled = grid.ne("").to_numpy(bool)
    if not filled.any():
        raise DataError("The file has no rows. Check that it was saved with its data.")
    if blank_rows := int((~filled.any(axis=1)).sum()):
        notes.append(f"Empty rows were skipped: {blank_rows:,}.")
    if blank_columns := int((~filled.any(axis=0)).sum()):
        notes.append(f"Empty columns with no name were skipped: {blank_columns:,}.")
    grid = grid.loc[filled.any(axis=1), filled.any(axis=0)]

    sample = grid.iloc[:SAMPLE_ROWS].to_numpy(object)
    header_row, start = _header_and_start(sample, header)
    if titles := [line for row, line in enumerate(grid.index[:start]) if row != header_row]:
        notes.append(f"Lines above the data were skipped, as titles: {some(titles)}.")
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
            "The file has a header and no rows. If that line is data, set header=False."
        )

    names = unique_names(given, notes if header_row is not None else [])
    table = RawTable(body.set_axis(names, axis=1), notes, has_header=header_row is not None)
    if header_row is not None and len(names) > 1 and _holds_row_names(given[0], body.iloc[:, 0]):
        table.declared[names[0]] = IGNORE
        notes.append("The first column was set aside, as the row names that R and pandas write.")
    return table


def _holds_row_names(name: str, cells: pd.Series) -> bool:
    is_unnamed = re.fullmatch(r"|Unnamed: 0|\.\.\.1|rownames|row\.names", name)
    return (
        bool(is_unnamed)
        and cells.is_unique
        and not cells.str.fullmatch(r"-?\d*[.,]\d+(e.*)?").any()
    )


def _header_and_start(sample: np.ndarray, header: bool | None) -> tuple[int | None, int]:
    """The header's row, if there is one, and the first row of data."""
    filled = sample != ""
    counts, numbers = filled.sum(axis=1), np.vectorize(is_number, otypes=[bool])(sample)
    words = ~numbers & ~np.vectorize(lambda cell: cell.lower() in MISSING_NUMBER, otypes=[bool])(
        sample
    )
    lower = slice(len(sample) // 2, None)
    numeric = numbers[lower].sum(axis=0) > words[lower].sum(axis=0)
    usual = np.median(counts[lower])

    def is_title(row: int) -> bool:
        if sample[row, 0].startswith("#") and counts[row] < usual:
            return True
        is_sparse = counts[row] <= max(1, usual / 2) and counts[row] < usual
        recurs = ((sample[row + 1 :] == sample[row]).any(axis=0) & words[row] & ~numeric).any()
        return bool(is_sparse and words[row].any() and not recurs)

    def is_wordy(row: int) -> bool:
        """Has words where the data has numbers."""
        return bool(
            words[row, numeric].any() and words[row, numeric].sum() >= numbers[row, numeric].sum()
        )

    first = next((row for row in range(len(sample)) if not is_title(row)), 0)
    if header is False:
        return None, first
    if is_wordy(first):
        start = next(
            (row for row in range(first, len(sample)) if not (is_wordy(row) or is_title(row))),
            len(sample),
        )
        return first + int(np.argmax(counts[first:start])), start
    if header or _names_columns(sample[first], sample[first + 1 :], numeric, words[first]):
        return first, first + 1
    return None, first


def _names_columns(
    row: np.ndarray, below: np.ndarray, numeric: np.ndarray, words: np.ndarray
) -> bool:
    """For a row that has no words above numbers to give it away."""
    is_new = words & ~(below == row).any(axis=0)
    if any(cell.lower() in LABEL_NAMES[:-1] for cell in row[is_new]):
        return True
    counted = [cell for cell in row[~is_new] if cell]
    if len(counted) > 1 and counted == [str(position) for position in range(len(counted))]:
        # pandas numbers unnamed columns so, and a row of small whole numbers could do the same.
        return len(counted) > 3 or any(
            not cell.isdigit() for cell in below[:, numeric].flat if cell
        )
    repeats = np.array([len(set(column)) <= len(column) / 2 for column in below.T]) & ~numeric
    if numeric.any() or not len(below):
        return False
    return bool(is_new[repeats].mean() > 0.5 if repeats.any() else is_new.all())


def _without_repeated_header(
    body: pd.DataFrame, names: list[str], notes: list[str]
) -> pd.DataFrame:
    suspects = body[body.iloc[:, -1] == names[-1]]
    lines = suspects.index[suspects.eq(names).all(axis=1)] if not all(map(is_number, names)) else []
    if len(lines):
        notes.append(f"Lines that repeat the header were skipped: {some(lines)}.")
    return body.drop(index=lines)


def unique_names(given: list[str], notes: list[str]) -> list[str]:
    names: dict[str, None] = {}
    taken, renamed = set(given), []
    for position, wanted in enumerate(given, start=1):
        name = stem = wanted or f"column {position}"
        copy = 1
        while name in names or (name != wanted and name in taken):
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = None
        if name != wanted:
            renamed.append(name)
    if renamed:
        notes.append(f"Columns with a blank or repeated name are now called {some(renamed)}.")
    return list(names)
