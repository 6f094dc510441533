"""Telling a table's header from the titles above it, and from the data below."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow.compute as pc

from goodsim import limits
from goodsim.errors import DataError
from goodsim.io.reading import orange
from goodsim.io.reading.amounts import are_numbers
from goodsim.io.reading.spellings import GAPS_AMONG_NUMBERS, LABEL_NAMES, folded
from goodsim.io.reading.table import NO_ROWS, ROW_NAMES, RawTable, unique_names
from goodsim.option_hints import set_option
from goodsim.solvers.arrays import Bools, Ints
from goodsim.text import first_few

SAMPLE_ROWS = 200
_RULE = re.compile(":?-{3,}:?|:-+:?|-+:|")  # as Markdown draws one under a header


@dataclass(frozen=True)
class Heading:
    """What stands above a table's data."""

    first_line: int  # of the data
    names: list[str] | None
    notes: list[str]
    orange_header: orange.Header | None

    def table(self, columns: list[Any], lines: Ints) -> RawTable:
        """Put the columns of data under their names."""
        limits.check_shape(len(lines), len(columns))
        given = self.names or [""] * len(columns)
        named = dict(zip(unique_names(given, self.notes), columns, strict=True))
        table = RawTable(named, lines, self.notes, header=self.names, is_grid=True)
        if self.orange_header:
            orange.declare(table, self.orange_header)
        elif self.names and re.fullmatch(r"|Unnamed: 0|\.\.\.1|rownames", given[0]):
            has_decimals = pc.any(pc.match_substring_regex(columns[0], r"^-?\d*[.,]\d")).as_py()
            if len(columns[0].unique()) > 0.9 * len(lines) and not has_decimals:
                table.declared[next(iter(named))] = ROW_NAMES
        return table


def find_heading(
    rows: dict[int, list[str]], width: int, header: bool | None, wanted: Sequence[str]
) -> Heading:
    """Find the header among the first rows, which are given by line.

    `wanted` are a model's names: a row that has them all is the header.
    """
    if not rows:
        raise DataError(NO_ROWS)
    lines, padded = list(rows), [[*row, *[""] * width][:width] for row in rows.values()]
    declared = None if header is False else orange.find_header(padded)
    with_wanted = [
        at
        for at, row in enumerate(padded)
        if wanted and {*map(folded, wanted)} <= {*map(folded, row)}
    ]
    at: int | None
    if declared:
        at, start = declared.row, declared.first_data_row
    elif with_wanted and header is not False:
        at, start = with_wanted[0], with_wanted[0] + 1
    else:
        at, start = _FirstRows(padded).header_and_start(header)
    if start < len(lines) and (
        len(rows[lines[start]]) != width
        if header is False
        else at is not None and all(map(_RULE.fullmatch, padded[start]))
    ):
        start += 1
    if start == len(lines):
        raise DataError(
            f"The file has a header and no rows. If it is data, {set_option('header', False)}."
        )
    notes = []
    if titles := [lines[row] for row in range(declared.row if declared else start) if row != at]:
        notes.append(f"Lines above the data were skipped, as titles or units: {first_few(titles)}.")
    if at is None:
        notes += [f"Line {lines[start]} looks like data, so there is no header."] * (header is None)
        return Heading(lines[start], None, notes, None)
    notes += [f"Line {lines[at]} was taken as the header."] * (header is None and not wanted)
    names = declared.names if declared else _fitted(rows[lines[at]], lines[at], padded[start:])
    # An empty row right below a plain header is a row with gaps.
    return Heading(
        lines[start] if declared or "\n" in "".join(names) else lines[start - 1] + 1,
        names,
        notes,
        declared,
    )


def _fitted(names: list[str], line: int, below: list[list[str]]) -> list[str]:
    """One name for each column. A header of another width is refused, unless it is R's."""
    width, firsts = len(below[0]), [row[0] for row in below]
    if not any(names[width:]) and not any(any(row[len(names) :]) for row in below):
        return [*names, *[""] * width][:width]
    has_row_names = len(set(firsts)) == len(firsts) and not re.search(r"\d[.,]\d", " ".join(firsts))
    if len(names) == width - 1 and has_row_names:
        return ["", *names]
    raise DataError(
        f"Line {line} has {len(names)} names for {width} columns. Give each column one, or if that "
        f"line is a title, {set_option('header', False)}."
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
            is_title = [
                self.words[row, 0] and not self._recurs(row).any() for row in range(wide[0])
            ]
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
        if len(set(names)) == is_numeric.sum() > 0 or set(map(str.lower, cells[is_new])) & {
            *LABEL_NAMES
        }:
            return True
        repeats = np.array([0 < len(set(each)) <= len(each) / 2 for each in below.T]) & (
            cells != ""
        )
        if not is_numeric.any():
            return bool(is_new[repeats].mean() > 0.5 if repeats.any() else is_new.all())
        if recurs[~is_numeric].any():
            return False
        # Numbers can be names: pandas' 0, 1, 2, or years and wavelengths beside a word.
        counts_from_0 = len(numbers) > 1 and numbers == list(map(str, range(len(numbers))))
        is_series = (
            len(numbers) > 1
            and all(re.fullmatch(r"\d{3,4}", it) for it in numbers)
            and numbers in (sorted(numbers), sorted(numbers)[::-1])
        )
        n_signs = is_new[repeats | is_numeric].sum() + (is_series or counts_from_0)
        return bool(
            len(names) >= max(1, len(numbers))
            or n_signs > 1
            or (counts_from_0 and len(numbers) > 2)
        )
