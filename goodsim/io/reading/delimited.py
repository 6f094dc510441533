"""CSV and other delimited text. CleverCSV finds the separator, and Arrow splits the cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import Any

import numpy as np
import pyarrow.compute as pc
import pyarrow.csv as arrow

from goodsim import limits
from goodsim.errors import DataError, warn
from goodsim.io.reading.header import SAMPLE_ROWS, find_heading
from goodsim.io.reading.options import ReadingOptions
from goodsim.io.reading.spellings import folded
from goodsim.io.reading.table import TEXT, RawTable, is_filled
from goodsim.option_hints import set_option
from goodsim.text import count

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
_NO_SEPARATOR = "\x1f"  # for a file of one column
_QUOTED = r'"(?:[^"]++|"")*+"'
csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_BYTES))


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in re.finditer(".*\n", text))


def guess_dialect(text: str, candidates: list[str]) -> dict[str, Any]:
    """The separator, among these, and the quote, as `csv.reader` takes them."""
    import clevercsv  # which is slow to load

    # What quotes hold says nothing of the separator.
    head = "".join(islice(_lines(text), 300))
    lines = re.sub(rf"(?<![^\s,;|]){_QUOTED}", "x", head).split("\n")
    lines = [re.sub(" *([,;|\t ]) *", r"\1", line.strip(" ")[:2000]) for line in lines if line]
    sample = "\n".join(lines[: max(5, 2000 // (len("".join(lines[-1:])) + 1))])  # CleverCSV is slow
    found = clevercsv.Detector().detect(sample, candidates)
    separator = (found and found.delimiter) or max(candidates, key=sample.count)
    return {"delimiter": separator, "quotechar": "'" if found and found.quotechar == "'" else '"'}


def _separators_of_names(text: str, candidates: list[str], names: Sequence[str]) -> list[str]:
    """The separator under which one of the first lines has all the names, or else all of them."""
    for line, separator in product(islice(_lines(text), 50), [_NO_SEPARATOR, *candidates]):
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        if {*map(folded, names)} <= {*map(folded, cells)}:
            return [separator]
    return candidates


def first_rows(text: str, dialect: dict[str, Any]) -> tuple[dict[int, list[str]], int]:
    """The first rows that are not empty, by the line that they start on, and their usual width."""
    rows, line = {}, 1
    reader = csv.reader(_lines(text), **dialect)
    for cells in reader:
        if any(map(str.strip, cells)):
            rows[line] = [cell.strip() for cell in cells]
        if len(rows) == SAMPLE_ROWS:
            break
        line = reader.line_num + 1
    widths = [len(cells) for cells in rows.values()][len(rows) // 3 :]  # titles stand at the top
    return rows, Counter(widths[::-1] or [1]).most_common(1)[0][0]


def read_delimited(
    text: str, options: ReadingOptions, remembered: str | None, names: Sequence[str]
) -> RawTable:
    given = options.separator
    if hint := re.match(r'"?sep=(.)"?\n', text):  # Excel's way to name the separator
        given, text = given or hint[1], text[hint.end() - 1 :]
    candidates = [given] if given else [*(remembered or ""), *SEPARATORS]
    if not candidates[0].isascii():  # Arrow needs a separator of one byte
        text, candidates[0] = text.replace(candidates[0], "\x1e"), "\x1e"
    # A long comment would fill the sample. Its last line stays, since it may be the header.
    text = re.sub(r"\A(?:#.*\n(?=#))+", lambda found: "\n" * found[0].count("\n"), text) + "\n"
    if names and not given:
        candidates = _separators_of_names(text.lstrip("\n"), candidates, names)
    dialect = guess_dialect(text.lstrip("\n"), candidates)
    separator, quote = dialect["delimiter"], dialect["quotechar"]
    # Arrow would take these spaces for empty cells, or for the start of a cell.
    text = text.replace("\t", " ") if separator == " " else text
    if separator == " " or f"{separator} {quote}" in text:
        padding = r"^ +| +(?= |$)" if separator == " " else rf'(?<={re.escape(separator)}) +(?=")'
        text = re.sub(rf"(?m)({_QUOTED})|{padding}".replace('"', quote), r"\1", text)
    rows, width = first_rows(text, dialect)
    limits.check_shape(0, width)
    if not given and separator in SEPARATORS:
        warn(f"Cells are separated by {SEPARATORS[separator]}.")
    rows = {line: row for line, row in rows.items() if len(row) == width or row[0][:1] != "#"}
    heading = find_heading(rows, width, options.header, names)
    body = text.split("\n", heading.first_line - 1)[-1]
    table = heading.table(*_columns_and_lines(body, heading.first_line, dialect, width))
    table.separator = None if separator == _NO_SEPARATOR else separator
    return table


def _columns_and_lines(
    text: str, first_line: int, dialect: dict[str, Any], width: int
) -> tuple[list[Any], np.ndarray]:
    """Split the rows of data, and give each one's line. Blank lines and comments are left out."""
    others: dict[int, Any] = {}  # the rows of another width, by their position

    def pass_over(row: Any) -> str:
        others[row.number - 1] = row
        return "skip"

    # With the added line ends, a quote that is never closed swallows a line, and so is found.
    text, names = text.rstrip("\n") + "\n\n", list(map(str, range(width)))
    reading = arrow.ReadOptions(column_names=names, block_size=limits.MAX_LINE_BYTES)
    reading.use_threads = False  # or rows would not be numbered
    parsing = arrow.ParseOptions(delimiter=dialect["delimiter"], quote_char=dialect["quotechar"])
    parsing.newlines_in_values, parsing.ignore_empty_lines = True, False
    parsing.invalid_row_handler = pass_over
    as_text = arrow.ConvertOptions(column_types=dict.fromkeys(names, TEXT))
    columns = arrow.read_csv(io.BytesIO(text.encode()), reading, parsing, as_text).columns
    is_usual = ~np.isin(np.arange(len(columns[0]) + len(others)), list(others))
    heights = np.ones(len(is_usual), int)
    if len(heights) < text.count("\n"):
        heights[is_usual] += sum(pc.count_substring(cells, "\n").to_numpy() for cells in columns)
        heights[~is_usual] += np.array([row.text.count("\n") for row in others.values()], int)
    starts = np.cumsum(heights) - heights
    columns = [pc.utf8_trim_whitespace(cells.combine_chunks()) for cells in columns]
    is_kept = np.any(list(map(is_filled, columns)), axis=0)
    written = text.split("\n") if heights.max() > 1 or not is_kept[:-1].all() else []
    for start, height in zip(starts[heights > 1], heights[heights > 1], strict=True):
        _check_quotes(written[start : start + height], start + first_line, dialect, width)
    n_rows = np.flatnonzero(is_kept).max(initial=-1) + 1
    for n_before, (at, row) in enumerate(others.items()):
        is_remark = re.match(r"[^-+.\d\s]", row.text) and row.actual_columns <= width / 2
        if is_remark and at - n_before >= n_rows:
            warn(f"Line {starts[at] + first_line} was skipped, as a remark below the table.")
        elif row.text.strip(f" \t{dialect['delimiter']}") and not row.text.startswith("#"):
            cause = f"Line {starts[at] + first_line} has {count(row.actual_columns, 'cell')}"
            way_out = f"Correct or remove it, or {set_option('separator')}."
            raise DataError(f"{cause}, where the other rows have {width}. {way_out}")
    # Empty cells between rows are a row with gaps. So is a blank line, if there is one column.
    starts = starts[is_usual]
    for row in np.flatnonzero(~is_kept[:n_rows]):
        is_kept[row] = width == 1 or written[starts[row]] != ""
    rows = np.flatnonzero(is_kept)
    columns = [each[:n_rows] if len(rows) == n_rows else each.take(rows) for each in columns]
    return columns, starts[rows] + first_line


def _check_quotes(lines: list[str], start: int, dialect: dict[str, Any], width: int) -> None:
    """Refuse a row of several lines if a stray quote has joined them, and not a cell's text."""
    first, second = (line.split(dialect["delimiter"]) for line in [*lines, ""][:2])
    has_digits = (a[:1].isdigit() and b[:1].isdigit() for a, b in zip(first, second, strict=True))
    are_rows = len(first) == len(second) == width and any(has_digits)
    try:
        next(csv.reader(lines, strict=True, **dialect))
    except csv.Error:
        are_rows = True
    if are_rows:
        raise DataError(f"Line {start} opens a quote that swallows the next. Close or remove it.")
