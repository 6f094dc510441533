"""Rows of text that have more or fewer cells than the others."""

from itertools import chain, islice

import numpy as np
import pandas as pd

from goodsim.errors import DataError
from goodsim.io.reading.header import SAMPLE_ROWS, FirstRows
from goodsim.io.reading.layout import could_be_row_names
from goodsim.io.reading.numbers import is_number
from goodsim.io.reading.quoting import Rows
from goodsim.io.reading.table import TEXT
from goodsim.io.reading.totals import is_total
from goodsim.option_hints import set_option
from goodsim.text import first_few


def filled_width(cells: list[str]) -> int:
    """Count a row's cells up to its last one that is not blank."""
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1].strip()), 0)


def even_rows(rows: Rows, width: int, used: int, header: bool | None, notes: list[str]) -> Rows:
    """Yield rows of exactly `width` cells, skipping titles and remarks, and refusing other rows.

    Only the first `used` cells hold data. Any others come from trailing separators.
    """
    above: list[tuple[int, list[str]]] = []
    for line, cells in rows:
        n_filled = filled_width(cells)
        if n_filled and (len(cells) == width or max(2, used) <= n_filled <= width):
            body = _body(chain([(line, cells)], rows), width, used, notes)
            sample = list(islice(body, SAMPLE_ROWS))
            if above:
                yield from _header_among(above, [row for _, row in sample], used, header, notes)
            yield from chain(sample, body)
            return
        if n_filled:
            above.append((line, cells))
    yield from above


def _body(rows: Rows, width: int, used: int, notes: list[str]) -> Rows:
    """Yield the data's rows, and skip comments and a footer, which may be a short total.

    Any other row with too many or too few cells is refused, since its values may have shifted.
    """
    comments: list[int] = []
    footer: dict[int, int] = {}  # each line's number of cells
    for line, cells in rows:
        n_filled = sum(map(bool, map(str.strip, cells))) if len(cells) != width else width
        if not n_filled:
            if len(cells) > 1 or width == 1:  # else a blank line, which is no row
                yield line, [""] * width
        elif len(cells) == width or (len(cells) >= max(2, used) and filled_width(cells) <= width):
            if footer and filled_width(cells):
                _refuse_width(*min(footer.items()), width)
            yield line, cells if len(cells) == width else [*cells, *[""] * width][:width]
        elif cells[0].lstrip().startswith("#"):
            comments.append(line)
        elif (n_filled == 1 and not is_number(cells[0].strip())) or is_total(cells[0]):
            footer[line] = len(cells)  # unless data follows
        else:
            _refuse_width(line, len(cells), width)
    if comments or footer:
        lines = first_few(sorted([*comments, *footer]))
        what = "remarks or totals" if max(footer.values(), default=1) > 1 else "remarks"
        notes.append(f"Lines of {what} were skipped: {lines}.")


def _header_among(
    above: list[tuple[int, list[str]]],
    sample: list[list[str]],
    used: int,
    header: bool | None,
    notes: list[str],
) -> Rows:
    """Yield the header, if it is among the lines of another width above the table.

    Only the last of them can be, and only if the table has no header. The others are titles.
    """
    width = len(sample[0])
    for line, cells in above:
        filled = [cell.strip() for cell in cells if cell.strip()]
        is_data = len(filled) > 1 and sum(map(is_number, filled)) > len(filled) / 2
        # R writes a header that is one name short, and its names may be numbers, such as years.
        is_header = (line, len(cells)) == (above[-1][0], used - 1)
        if (
            is_data
            and not filled[0].startswith("#")
            and not (is_header and _starts_with_row_numbers(sample))
        ):
            _refuse_width(line, len(cells), width)
    grid = np.array([[cell.strip() for cell in row] for row in sample if filled_width(row)], object)
    titles = [line for line, _ in above]
    if header is not False and FirstRows(grid).header_and_start(None)[0] is None:
        line, cells = above[-1]
        if names := _header_names(line, [cell.strip() for cell in cells], grid, used):
            yield titles.pop(), [*names, *[""] * width][:width]
    if titles:
        notes.append(f"Lines above the table were skipped, as titles: {first_few(titles)}.")


def _starts_with_row_numbers(sample: list[list[str]]) -> bool:
    """Whether the first column is 1, 2, 3 and so on."""
    return all(row[0] == str(number) for number, row in enumerate(sample, start=1))


def _header_names(line: int, cells: list[str], grid: np.ndarray, used: int) -> list[str] | None:
    """Take the columns' names from a line of another width. Return None if it is a title."""
    names = cells[: filled_width(cells)]
    if names[0].startswith("#"):
        return names[1:] if names[0] == "#" and len(names) == used + 1 else None
    is_one_short = len(names) == used - 1 and (used > 2 or " " not in names[0])
    if is_one_short and could_be_row_names(pd.Series(grid[:, 0], dtype=TEXT)):
        return ["", *names]  # R leaves the row names' column unnamed
    if sum(map(bool, names)) <= max(1, used / 2):
        return None
    raise DataError(
        f"Line {line} has {len(names)} names for {used} columns, so it is unclear which is which. "
        f"Give each column one name, or {set_option('header', False)} if that line is a title."
    )


def _refuse_width(line: int, found: int, width: int) -> None:
    raise DataError(
        f"Line {line} has {found} cells where the other rows have {width}. Put quotes around any "
        "cell that contains the separator, and leave missing cells empty. If the separator was "
        f"guessed wrongly, {set_option('separator')}."
    )
