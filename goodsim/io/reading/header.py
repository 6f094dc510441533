"""Which of a table's first rows are titles, the header, units and data."""

import re

import numpy as np
import pandas as pd

from goodsim.io.reading.numbers import is_number, is_word, parse
from goodsim.io.reading.table import TEXT

SAMPLE_ROWS = 300
# These can mean nothing but the label. The others could also name an attribute.
SURE_LABEL_NAMES = ("class", "label", "target", "classes", "labels")
LABEL_NAMES = (*SURE_LABEL_NAMES, "outcome", "diagnosis", "species")
_BOUND = re.compile(r"[<>≤≥~]=? ?-?[\d.,]+|[\d.,]+[+*]")  # a measurement such as <5 or 90+
_BRACKETED = re.compile(r"\(.*\)|\[.*\]")


class FirstRows:
    """A sample from the top of a table, without empty rows."""

    def __init__(self, cells: np.ndarray) -> None:
        self.cells = cells
        self.counts = (cells != "").sum(axis=1)
        self.numbers = np.vectorize(is_number, otypes=[bool])(cells)
        self.words = ~self.numbers
        self.words[~self.numbers] = list(map(is_word, cells[~self.numbers]))
        lower = slice(len(cells) // 2, None)
        self.numeric = self.numbers[lower].sum(axis=0) > self.words[lower].sum(axis=0)
        self.usual_count = np.median(self.counts[lower])

    def header_and_start(self, header: bool | None) -> tuple[int | None, int]:
        """The header's row, if there is one, and the first row of data."""
        rows = range(len(self.cells))
        first = next((row for row in rows if not self._is_title(row)), 0)
        if header is not False and self._has_words_over_numbers(first):
            headings = [first]
            for row in rows[first + 1 :]:
                if self._continues_header(row, headings[-1], may_be_units=header is None):
                    headings.append(row)
                elif not self._is_title(row) or self._could_be_data(row):
                    break
            return max(headings, key=self.counts.__getitem__), headings[-1] + 1
        if header or (header is None and self._has_other_signs_of_header(first)):
            return first, first + 1
        while first and self._could_be_data(first - 1):
            first -= 1
        return None, first

    def _recurring_words(self, row: int) -> np.ndarray:
        """Which of the row's words are also values further down, a repeated header aside."""
        same = self.cells[row + 1 :] == self.cells[row]
        return same[~same.all(axis=1) | ~self.numeric.any()].any(axis=0) & self.words[row]

    def _name_cells(self, row: int) -> np.ndarray:
        """Which of the row's cells could be names: new words, above a column of numbers."""
        bounds = np.array([bool(_BOUND.fullmatch(cell)) for cell in self.cells[row]])
        return self.words[row] & self.numeric & ~bounds & ~self._recurring_words(row)

    def _is_title(self, row: int) -> bool:
        """Whether the row is a title or a comment: it has words, and fills few of the columns."""
        count, words = self.counts[row], self.words[row]
        if count >= self.usual_count or not words.any():
            return False
        if words[0] and self.cells[row, 0].startswith("#"):
            return True
        is_sparse = count <= max(1, self.usual_count / 2)
        return bool(is_sparse and not self._recurring_words(row)[~self.numeric].any())

    def _could_be_data(self, row: int) -> bool:
        """Whether a row with few cells could be data with missing values, and not a title.

        A title starts in the first column, or has words above numbers.
        """
        fits = self.numbers[row, self.numeric].any() or not self.words[row, 0]
        return bool(fits and not self._name_cells(row).any() and self.cells[row, 0][:1] != "#")

    def _has_words_over_numbers(self, row: int) -> bool:
        """Whether the row is a header, judged by its words above columns of numbers."""
        n_names, n_numbers = self._name_cells(row).sum(), self.numbers[row, self.numeric].sum()
        recurs = self._recurring_words(row)[~self.numeric]
        # A column can be named after one of its values, but then the other names all differ.
        names = self.cells[row, self._name_cells(row)]
        if recurs.any() and (n_numbers or len(set(names)) < self.numeric.sum()) and recurs.all():
            return False
        return bool(n_names and n_names >= n_numbers)

    def _continues_header(self, row: int, above: int, *, may_be_units: bool) -> bool:
        """Whether the row is also above the data: a row of units, or a header below a title."""
        n_names = self._name_cells(row).sum()
        if not n_names or self._recurring_words(row).any():
            return False
        if self.counts[row] > self.counts[above] and self._has_words_over_numbers(row):
            return True
        if self.numbers[row].any() or not may_be_units:
            return False
        others = self.cells[row, self.words[row] & ~self.numeric]
        return n_names > max(1, self.numeric.sum() / 2) or all(map(_BRACKETED.fullmatch, others))

    def _has_other_signs_of_header(self, row: int) -> bool:
        """Whether the row is a header, judged by weaker signs than words above numbers.

        They are a label's usual name, pandas' numbering, words that their columns never repeat,
        and numbers unlike those below.
        """
        cells, below, numeric = self.cells[row], self.cells[row + 1 :], self.numeric
        is_new = self.words[row] & ~self._recurring_words(row)
        if any(cell.lower() in LABEL_NAMES for cell in cells[is_new]):
            return True
        counted = [cell for cell in cells[~is_new] if cell]
        if len(counted) > 1 and counted == [str(position) for position in range(len(counted))]:
            # pandas numbers unnamed columns so, and a row of small whole numbers could do the same.
            return len(counted) > 3 or any(
                not cell.isdigit() for cell in below[:, numeric].flat if cell
            )
        if not len(below):
            return False
        repeats = np.array([len(set(column)) <= len(column) / 2 for column in below.T]) & ~numeric
        if not numeric.any():
            return bool(is_new[repeats].mean() > 0.5 if repeats.any() else is_new.all())
        if self._recurring_words(row).any():
            return False
        has_new_word = bool(is_new[repeats].any() or self._name_cells(row).any())
        return sum((has_new_word, *self._signs_of_numbered_columns(row))) >= 2

    def _signs_of_numbered_columns(self, row: int) -> tuple[bool, bool]:
        """Whether the numbers form a series, as years do, and lie far from those below."""
        block = self.cells[row:, self.numbers[row] & self.numeric]
        if not block.size or len(block) < 3:
            return False, False
        values = parse(pd.Series(block.ravel(), dtype=TEXT), ".").reshape(block.shape)
        values[~(np.abs(values) < 1e100)] = np.nan
        top, below = values[0], pd.DataFrame(values[1:])
        is_year = (values >= 1900) & (values <= 2100) & (values % 1 == 0)
        steps = np.diff(top)
        is_series = ((steps > 0).all() or (steps < 0).all()) and (
            (is_year[0].all() and is_year[1:].mean() < 0.5)
            or (len(top) > 2 and np.allclose(steps, steps[0]) and len(set(block[1])) > 1)
        )
        low, high = below.min().to_numpy(), below.max().to_numpy()
        reach = 3 * (high - low)
        is_far = (reach > 0) & ((top < low - reach) | (top > high + reach))
        return bool(is_series), bool(is_far.all())
