"""Telling a table's header from the titles above it, and from the data below."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from goodsim import limits
from goodsim.errors import DataError, warn
from goodsim.io.reading import orange
from goodsim.io.reading.amounts import are_numbers
from goodsim.io.reading.spellings import GAPS_AMONG_NUMBERS, LABEL_NAMES, folded
from goodsim.io.reading.table import NO_ROWS, Declared, RawTable, unique_names
from goodsim.option_hints import set_option
from goodsim.solvers.arrays import Bools, Ints
from goodsim.text import first_few

SAMPLE_ROWS = 200
_RULE = re.compile(":?-{3,}:?|:-+:?|-+:|")  # as Markdown draws one under a header


@dataclass(frozen=True)
class Heading:
    """What stands above a table's data."""

    first_line: int  # of the data
    names: list[str] | None = None
    orange_header: orange.Header | None = None

    def table(self, columns: list[Any], lines: Ints) -> RawTable:
        """Put the columns of data under their names."""
        limits.check_shape(len(lines), len(columns))
        names = unique_names(self.names or [""] * len(columns))
        by_name = dict(zip(names, columns, strict=True))
        table = RawTable(by_name, lines, header=self.names, is_grid=True)
        is_unnamed = self.names and self.names[0] in ("", "Unnamed: 0", "...1", "rownames")
        if self.orange_header:
            orange.declare(table, self.orange_header)
        elif is_unnamed and _are_row_names(columns[0][:1000].to_pylist()):
            table.declared[names[0]] = Declared(set_aside_as="it names the rows")
        return table


def find_heading(
    rows: dict[int, list[str]], width: int, header: bool | None, wanted: Sequence[str]
) -> Heading:
    """Find the header in the first rows, given by line. A row with all the `wanted` names is it."""
    if not rows:
        raise DataError(NO_ROWS)
    lines, padded = list(rows), [[*row, *[""] * width][:width] for row in rows.values()]
    if header is not False and (found := orange.find_header(padded)):
        return Heading(lines[found.first_data_row], found.names, found)
    needed = set() if header is False else set(map(folded, wanted))
    known = [at for at, row in enumerate(padded) if needed and needed <= {*map(folded, row)}]
    at, start = (known[0], known[0] + 1) if known else _FirstRows(padded).header_and_start(header)
    if header is False:
        start += len(rows[lines[start]]) != width  # a title
    elif at is not None and all(map(_RULE.fullmatch, [*padded, ["?"]][start])):
        start += 1
    if start == len(lines):
        way_out = set_option("header", False)
        raise DataError(f"The file has a header and no rows. If that line is data, {way_out}.")
    if titles := [lines[row] for row in range(start) if row != at]:
        warn(f"Lines above the data were skipped, as titles or units: {first_few(titles)}.")
    if at is None:
        warn(f"The data start on line {lines[start]}, with no header.")
        return Heading(lines[start])
    if header is None and not wanted:
        warn(f"Line {lines[at]} was taken as the header.")
    names = _fitted(rows[lines[at]], lines[at], padded[start:])
    return Heading(lines[start - 1] + 1 + "".join(padded[start - 1]).count("\n"), names)


def _are_row_names(cells: list[str]) -> bool:
    return len(set(cells)) > 0.9 * len(cells) and not re.search(r"\d[.,]\d", " ".join(cells))


def _fitted(names: list[str], line: int, below: list[list[str]]) -> list[str]:
    """One name for each column. A header of another width is refused, unless it is R's."""
    width = len(below[0])
    if not any(names[width:]) and not any(any(row[len(names) :]) for row in below):
        return [*names, *[""] * width][:width]
    if len(names) == width - 1 and _are_row_names([row[0] for row in below]):
        return ["", *names]
    raise DataError(
        f"Line {line} has {len(names)} names for {width} columns. Give every row a cell for each "
        f"name, or if that line is a title, {set_option('header', False)}."
    )


class _FirstRows:
    """A table's first rows, and which of their cells are numbers or words."""

    def __init__(self, rows: list[list[str]]) -> None:
        self.cells, lower = np.array(rows, object), slice(len(rows) // 2, None)
        self.numbers = are_numbers(self.cells.ravel()).reshape(self.cells.shape)
        # "30d" is a name above plain numbers, and a number above "7d".
        has_unit = np.array([[cell[-1:].isalpha() for cell in row] for row in rows])
        self.numbers &= ~has_unit | (has_unit & self.numbers)[lower].any(axis=0)
        is_gap = np.array([[cell.lower() in GAPS_AMONG_NUMBERS for cell in row] for row in rows])
        self.words, self.counts = ~self.numbers & ~is_gap, (self.cells != "").sum(axis=1)
        self.is_numeric = self.numbers[lower].sum(axis=0) > self.words[lower].sum(axis=0)
        self.full_count = self.counts[lower].max()

    def header_and_start(self, header: bool | None) -> tuple[int | None, int]:
        """The header's row, if there is one, and the first row of data.

        The header is the row of names with the most different cells, among the rows down to the
        first full one and any rows of words that follow that.
        """
        end = int(np.argmax(self.counts >= self.full_count)) + 1
        while end < len(self.cells) and self._is_all_words(end):
            end += 1
        wide = [row for row in range(end) if self.counts[row] > self.full_count / 2]
        named = [row for row in wide if self._has_names(row)] or (wide[:1] if header else [])
        if not named:  # A title starts in the first column, and has no value of the data.
            rows = range(wide[0])
            is_title = [self.words[row, 0] and not self._recurs(row).any() for row in rows]
            return None, [*is_title, False].index(False)
        best = max(named, key=lambda row: len(set(self.cells[row]) - {""}))
        if header is False:
            return None, best
        is_units = [header is None and self._is_all_words(row) for row in range(best + 1, end)]
        return best, best + 1 + [*is_units, False].index(False)

    def _recurs(self, row: int) -> Bools:
        """Which of the row's words are also values further down, a repeated header aside."""
        same = self.cells[row + 1 :] == self.cells[row]
        return same[~same.all(axis=1) | ~self.is_numeric.any()].any(axis=0) & self.words[row]

    def _is_all_words(self, row: int) -> bool:
        """Whether the row has words above the numbers, and no value: it holds names or units."""
        has_value = self.numbers[row].any() or self._recurs(row).any()
        return bool((self.words[row] & self.is_numeric).any() and not has_value)

    def _has_names(self, row: int) -> bool:
        cells, recurs, is_numeric = self.cells[row], self._recurs(row), self.is_numeric
        is_new, below = self.words[row] & ~recurs, self.cells[row + 1 :]
        names, numbers = cells[is_new & is_numeric], cells[self.numbers[row] & is_numeric].tolist()
        has_label_name = not set(LABEL_NAMES).isdisjoint(map(str.lower, cells[is_new]))
        if has_label_name or len(set(names)) == is_numeric.sum() > 0:
            return True
        repeats = (cells != "") & [0 < len(set(each)) <= len(each) / 2 for each in below.T]
        if not is_numeric.any():
            return bool(is_new[repeats].mean() > 0.5 if repeats.any() else is_new.all())
        # Numbers can be names: pandas' 0, 1, 2, or years and wavelengths beside a word.
        digits = cells[self.numbers[row]].tolist()
        is_count = digits[2:] and digits == list(map(str, range(len(digits))))
        is_series = re.fullmatch(r"\d{3,4}( \d{3,4})+", " ".join(numbers)) is not None
        is_series &= numbers in (sorted(numbers), sorted(numbers, reverse=True))
        n_signs = is_new[repeats | is_numeric].sum() + is_series
        has_names = len(names) >= max(1, len(numbers)) or n_signs > 1 or is_count
        return bool(has_names and not recurs[~is_numeric].any())
