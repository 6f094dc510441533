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
        self.words = np.vectorize(is_word, otypes=[bool])(cells)
        lower = slice(len(cells) // 2, None)
        self.numeric = self.numbers[lower].sum(axis=0) > self.words[lower].sum(axis=0)
        self.usual_count = np.median(self.counts[lower])

    def header_and_start(self, header: bool | None) -> tuple[int | None, int]:
        """The header's row, if there is one, and the first row of data."""
        rows = range(len(self.cells))
        first = next((row for row in rows if not self._is_title(row)), 0)
        if header is not False and self._is_wordy(first):
            headings = [first]
            for row in rows[first + 1 :]:
                if self._is_heading(row, headings[-1], may_be_units=header is None):
                    headings.append(row)
                elif not self._is_title(row) or self._could_be_data(row):
                    break
            return max(headings, key=self.counts.__getitem__), headings[-1] + 1
        if header or (header is None and self._names_columns(first)):
            return first, first + 1
        while first and self._could_be_data(first - 1):
            first -= 1
        return None, first

    def _recurs(self, row: int) -> np.ndarray:
        """Which of the row's words are also values further down, a repeated header aside."""
        same = self.cells[row + 1 :] == self.cells[row]
        return same[~same.all(axis=1) | ~self.numeric.any()].any(axis=0) & self.words[row]

    def _names(self, row: int) -> np.ndarray:
        """Which cells are words where the data has numbers."""
        bounds = np.array([bool(_BOUND.fullmatch(cell)) for cell in self.cells[row]])
        return self.words[row] & self.numeric & ~bounds & ~self._recurs(row)

    def _is_title(self, row: int) -> bool:
        count, words = self.counts[row], self.words[row]
        if count >= self.usual_count or not words.any():
            return False
        if words[0] and self.cells[row, 0].startswith("#"):
            return True
        is_sparse = count <= max(1, self.usual_count / 2)
        return bool(is_sparse and not self._recurs(row)[~self.numeric].any())

    def _could_be_data(self, row: int) -> bool:
        """For a sparse row: a title starts at the left, or stands over numbers."""
        fits = self.numbers[row, self.numeric].any() or not self.words[row, 0]
        return bool(fits and not self._names(row).any() and self.cells[row, 0][:1] != "#")

    def _is_wordy(self, row: int) -> bool:
        n_names, n_numbers = self._names(row).sum(), self.numbers[row, self.numeric].sum()
        recurs = self._recurs(row)[~self.numeric]
        # A column can be named after one of its values, but then the other names all differ.
        names = self.cells[row, self._names(row)]
        if recurs.any() and (n_numbers or len(set(names)) < self.numeric.sum()) and recurs.all():
            return False
        return bool(n_names and n_names >= n_numbers)

    def _is_heading(self, row: int, above: int, *, may_be_units: bool) -> bool:
        """A row of units, or the header under a wordy title. Unlike data, it has no values."""
        n_names = self._names(row).sum()
        if not n_names or self._recurs(row).any():
            return False
        if self.counts[row] > self.counts[above] and self._is_wordy(row):
            return True
        if self.numbers[row].any() or not may_be_units:
            return False
        others = self.cells[row, self.words[row] & ~self.numeric]
        return n_names > max(1, self.numeric.sum() / 2) or all(map(_BRACKETED.fullmatch, others))

    def _names_columns(self, row: int) -> bool:
        """For a row that has too few words above numbers to give it away."""
        cells, below, numeric = self.cells[row], self.cells[row + 1 :], self.numeric
        is_new = self.words[row] & ~self._recurs(row)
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
        if self._recurs(row).any():
            return False
        has_new_word = bool(is_new[repeats].any() or self._names(row).any())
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
