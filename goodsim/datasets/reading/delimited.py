"""Delimited text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from goodsim.datasets.reading.layout import SAMPLE_ROWS, find_table
from goodsim.datasets.reading.numbers import is_number
from goodsim.datasets.reading.table import Overrides, RawTable, some, text_grid
from goodsim.errors import DataError

# In order of preference, where two fit equally.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_LEFTOVERS = re.compile(r"[\t;|]|\d +[-\d]|^[^ ]*,|\"")

Rows = Iterator[tuple[int, list[str]]]


def read_delimited(text: str, overrides: Overrides, notes: list[str]) -> RawTable:
    separator = overrides.separator
    if hint := re.match(r'"?sep=(.)"?\n', text):  # Excel's own
        separator, text = separator or hint[1], "\n" + text[hint.end() :]
    head = text[:1_000_000]
    singles = len(re.findall(r"(?m)(?:^|[,;\t| ])'[^'\n]*'(?=[,;\t| ]|$)", head))
    quote = "'" if singles > max(head.count('"') // 2, head.count("\n") // 2) else '"'
    if separator is None:
        fits = {candidate: _fit(head, candidate, quote) for candidate in SEPARATORS}
        separator = max(fits, key=fits.__getitem__) if any(fits.values()) else ","
        notes.append(f"Cells are separated by {SEPARATORS[separator]}.")
    width, _ = _usual_width(_sample(head, separator, quote))
    table = find_table(
        text_grid(_even_rows(_rows(text, separator, quote), width, notes)), overrides.header, notes
    )
    table.separator = separator
    return table


def _rows(text: str, separator: str, quote: str) -> Rows:
    """Each row with the line on which it starts."""
    lines = io.StringIO(text)
    spaced = (
        (line.replace("\t", " ").strip() + "\n" for line in lines) if separator == " " else lines
    )
    reader = csv.reader(
        spaced, delimiter=separator, quotechar=quote, skipinitialspace=separator != "\t"
    )
    line = 1
    try:
        for cells in reader:
            if (
                cells
                and reader.line_num > line
                and cells[-1].endswith("\n")
                and lines.tell() == len(text)
            ):
                raise csv.Error("a quote is never closed")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise DataError(f"Line {line} cannot be read: {error}. Check its quotes.") from None


def _sample(head: str, separator: str, quote: str) -> list[list[str]]:
    sample = []
    try:
        for _, cells in islice(_rows(head, separator, quote), SAMPLE_ROWS):
            if any(cell.strip() for cell in cells):
                sample.append(cells)
    except DataError:  # the head may end inside a quote; the whole text is judged later
        pass
    return sample


def _usual_width(sample: list[list[str]]) -> tuple[int, float]:
    """The commonest number of cells, and the share of rows that have it. Titles stand above."""
    if not sample:
        return 1, 0.0
    width = Counter(
        map(len, sample[: len(sample) // 3 - 1 if len(sample) > 2 else None : -1])
    ).most_common(1)[0][0]
    return width, sum(len(cells) == width for cells in sample) / len(sample)


def _fit(head: str, separator: str, quote: str) -> float:
    sample = _sample(head, separator, quote)
    width, evenness = _usual_width(sample)
    if width < 2:
        return 0.0
    cells = [cell.strip() for row in sample[-30:] if len(row) == width for cell in row[:200]]
    clean = sum(is_number(cell) or not _LEFTOVERS.search(cell) for cell in cells) / max(
        1, len(cells)
    )
    return round(evenness * (0.2 + clean), 2)


def _even_rows(rows: Rows, width: int, notes: list[str]) -> Rows:
    """Within the data, a row with too many or too few cells would shift values unseen."""
    above: list[tuple[int, list[str]]] = []
    remarks: list[int] = []
    started = False
    for line, cells in rows:
        n_filled = sum(map(bool, map(str.strip, cells))) if len(cells) != width else width
        if not n_filled:
            continue
        if len(cells) == width or (
            len(cells) > width and not "".join(cells[width:]).strip() and started
        ):
            if not started:
                yield from _rows_above(above, cells, width, notes)
            if remarks and remarks[-1] > 0:
                _refuse(remarks[-1], 1, width)
            started = True
            yield line, cells[:width]
        elif not started:
            above.append((line, cells))
        elif cells[0].lstrip().startswith("#"):
            remarks.insert(0, -line)
        elif n_filled == 1 and not is_number(cells[0].strip()):
            remarks.append(line)  # a footer, unless data follows
        else:
            _refuse(line, len(cells), width)
    if not started:
        yield from above
    if remarks:
        notes.append(f"Lines of remarks were skipped: {some(sorted(map(abs, remarks)))}.")


def _rows_above(
    above: list[tuple[int, list[str]]], first: list[str], width: int, notes: list[str]
) -> Rows:
    titles = []
    for position, (line, cells) in enumerate(above):
        filled = [cell.strip() for cell in cells if cell.strip()]
        is_last, is_comment = position == len(above) - 1, filled[0].startswith("#")
        if len(filled) > 1 and sum(map(is_number, filled)) > len(filled) / 2 and not is_comment:
            _refuse(line, len(cells), width)
        above_data = is_last and (any(map(is_number, first)) or not first[-1].strip())
        if (
            above_data
            and len(filled) == width - 1
            and not is_comment
            and (width > 2 or " " not in filled[0])
        ):
            # Either the rows end with a separator, or R left the row names' column unnamed.
            yield line, [*cells, ""] if not first[-1].strip() else ["", *filled]
        elif (
            is_last
            and len(cells) > width
            and len(filled) == width + (filled[0] == "#")
            and (not cells[-1].strip() or filled[0] == "#")
        ):
            yield line, filled[-width:]
        else:
            titles.append(line)
    if titles:
        notes.append(f"Lines above the table were skipped, as titles: {some(titles)}.")


def _refuse(line: int, found: int, width: int) -> None:
    raise DataError(
        f"Line {line} has {found} cells where the other rows have {width}. Put quotes around any "
        "cell that contains the separator, and leave missing cells empty."
    )
