"""Rows that sum up other rows: totals, subtotals, means and the like.

The test is arithmetic, so it holds in any language: the row's numbers are the sums or the means of
the rows that it stands for. A name such as "Total" only lowers how much agreement is needed.
"""

from collections import defaultdict

import numpy as np
import pandas as pd

from goodsim.io.reading import numbers

_TOTAL = (
    "(?:sub|grand|sous|zwischen|gesamt|end)?[- ]?(?:totale?s?|totaux|totaal|totalt|sum|summe|summa"
    "|suma|soma|somme)|gesamt(?:ergebnis)?|insgesamt|razem|celkem|toplam|итого|всего"
    "|[合总總小]\\s*[计計]|합계|소계|총계"
)
_OTHER_SUMMARY = (
    "all|overall|average|avg|mean|median|min|minimum|max|maximum|std|stdev|sd|count"
    "|mittelwert|durchschnitt|moyenne|media|média|promedio|среднее|平均值?|평균"
)
_NAME = rf"(?:.*[^\pL])?(?:{_TOTAL})(?:[^\pL].*)?|(?:{_OTHER_SUMMARY})[.:]?"
_PLAIN_NAME = rf"(?:{_TOTAL})[^\pL]*"
EDGE_ROWS = 8  # at the bottom, where several summaries may follow one another
MOST_SUSPECTS = 5_000
SAMPLE_ROWS = 20  # from each end, to tell which columns hold numbers
MOST_CELLS = 1_000_000  # to parse
# A row with no name has to match this many significant digits, lest it agree by chance.
FEWEST_DIGITS = 5
FEWEST_TERMS = 3


def totals_lines(cells: pd.DataFrame) -> tuple[int, ...]:
    """The lines of the rows that sum up others."""
    if len(cells) <= FEWEST_TERMS:
        return ()
    cells = cells.iloc[:, :100]
    ends = cells if len(cells) <= 2 * SAMPLE_ROWS else cells.iloc[np.r_[-SAMPLE_ROWS:SAMPLE_ROWS]]
    is_numeric = [_holds_numbers(column) for column in ends.to_numpy(object).T]
    numeric = np.flatnonzero(is_numeric)[: np.clip(MOST_CELLS // len(cells), 3, 12)]
    if not len(numeric):
        return ()
    texts = cells.iloc[:, sorted({0, *np.flatnonzero(np.logical_not(is_numeric))[:5]})]
    names = _names(texts)
    sums = _Sums(cells.iloc[:, numeric])
    n_blank = texts.eq("").to_numpy(bool).sum(axis=1) + np.isnan(sums.values).sum(axis=1)
    gappy = np.flatnonzero(n_blank > np.median(n_blank))
    edges = {0, *range(max(0, len(cells) - EDGE_ROWS), len(cells))}
    suspects = edges | set(names) | set(gappy.tolist() if len(gappy) <= MOST_SUSPECTS else ())
    is_odd = dict.fromkeys(gappy.tolist(), True) if len(gappy) <= len(cells) / 2 else {}

    found: list[int] = []
    starts = sorted(names)
    for row in sorted(suspects):
        # A pivot table puts a subtotal above its group.
        following = starts[np.searchsorted(starts, row, "right") :][:1] if row in names else []
        blocks = [(found[-1] + 1 if found else 0, row), (0, row)]
        blocks += [(row + 1, stop) for stop in following] + [(row + 1, len(cells))] * (row == 0)
        if row in names:
            is_total = any(sums.fits_named(row, *block) for block in blocks) or (
                row in edges and sums.is_other_summary(row, [at for at in names if at in edges])
            )
        else:
            is_total = any(sums.fits(row, *block, is_odd=row in is_odd) for block in blocks)
        if is_total:
            found.append(row)
            sums.leave_out(row)

    # The last row may be a total that was not brought up to date, or never calculated.
    last = len(cells) - 1
    is_plainly_named = texts.iloc[last].str.lower().str.fullmatch(_PLAIN_NAME).any()
    if last not in found and is_plainly_named and sums.is_unlike_data(last):
        found.append(last)
    return tuple(cells.index[_without_data(found, names)].tolist())


def _holds_numbers(cells: np.ndarray) -> bool:
    return sum(map(numbers.is_number, cells)) > sum(map(numbers.is_word, cells))


def _names(texts: pd.DataFrame) -> dict[int, str]:
    """The rows with a cell such as "Total" or "Mean", and that cell."""
    names: dict[int, str] = {}
    for _, column in texts.items():
        rows = np.flatnonzero(column.str.lower().str.fullmatch(_NAME).to_numpy(bool))
        if len(rows) <= MOST_SUSPECTS:
            names = dict(zip(rows.tolist(), column.iloc[rows], strict=True)) | names
    return names


def _without_data(found: list[int], names: dict[int, str]) -> list[int]:
    """Drop the rows whose name is a value of the data too, as "average" is of a rating."""
    rows_by_name, is_found = defaultdict(set), set(found)
    for row, name in names.items():
        rows_by_name[name].add(row)
    are_data = {name for name, rows in rows_by_name.items() if len(rows - is_found) > len(rows) / 4}
    return [row for row in found if names.get(row) not in are_data]


class _Sums:
    """A few columns of numbers, and the sum of any run of their rows."""

    def __init__(self, cells: pd.DataFrame) -> None:
        self.values = np.column_stack([_parsed(column) for _, column in cells.items()])
        self.values[~(np.abs(self.values) < 1e100)] = np.nan
        # For each row and column: the value, whether there is one, and whether it is not 0.
        known = np.nan_to_num(self.values)
        self._terms = np.stack([known, ~np.isnan(self.values), known != 0], axis=1)
        self._running = np.concatenate([np.zeros_like(self._terms[:1]), self._terms.cumsum(axis=0)])
        self._left_out: list[int] = []

    def leave_out(self, row: int) -> None:
        self._left_out.append(row)

    def _block(self, start: int, stop: int) -> np.ndarray:
        first, last = np.searchsorted(self._left_out, [start, stop])
        totals = self._terms[self._left_out[first:last]].sum(axis=0)
        return self._running[stop] - self._running[start] - totals

    def _agreement(self, row: int, start: int, stop: int) -> tuple[np.ndarray, ...]:
        """Which of the row's numbers are sums, which are means, and how many terms each has."""
        total, count, n_terms = self._block(start, stop)
        value = self.values[row]
        step = _last_digit(value)
        # A sum of rounded numbers can be off by a few of their last digits.
        slack = np.minimum(step * np.sqrt(count), np.abs(value) / 1000) + 1e-9 * np.abs(value)
        is_sum = np.abs(value - total) <= np.maximum(slack, step / 2)
        is_mean = np.abs(value - total / np.maximum(count, 1)) <= step * 0.51
        return is_sum & (count > 0), is_mean & (count > 0), n_terms, count

    def fits(self, row: int, start: int, stop: int, *, is_odd: bool) -> bool:
        """Whether a row with no name is the sums, or else the means, beyond chance."""
        is_sum, is_mean, n_terms, _ = self._agreement(row, start, stop)
        value = self.values[row]
        has_number = ~np.isnan(value)
        digits = np.where(np.abs(value) > 0, np.log10(1 + np.abs(value) / _last_digit(value)), 0)
        digits[n_terms < FEWEST_TERMS] = 0
        # A gap in data is often filled with the mean, so a row of means must differ in its layout.
        is_last = row >= len(self.values) - EDGE_ROWS
        agrees = is_sum | (is_mean & is_last & (is_odd or is_sum.any()))
        digits[is_sum & (n_terms >= 20) & self._exceeds(row, is_sum & is_last)] *= 2
        return bool(agrees[has_number].all() and digits[agrees].sum() >= FEWEST_DIGITS)

    def fits_named(self, row: int, start: int, stop: int) -> bool:
        """Whether most of a named row's numbers are sums, means or counts."""
        is_sum, is_mean, n_terms, count = self._agreement(row, start, stop)
        value = self.values[row]
        agrees = is_sum | (is_mean & (count >= FEWEST_TERMS)) | ((value == count) & (count > 5))
        is_telling = (agrees & (n_terms > 0) & (value != 0)).any()
        is_large_sum = (is_sum & (n_terms >= FEWEST_TERMS) & (np.abs(value) >= 100)).any()
        return bool(is_large_sum or (is_telling and agrees.sum() > (~np.isnan(value)).sum() / 2))

    def is_other_summary(self, row: int, summaries: list[int]) -> bool:
        """Whether a named row is the same statistic of two or more columns, such as their least."""
        value = self.values[row]
        has_number = ~np.isnan(value)
        data = np.delete(self.values, summaries + self._left_out, axis=0)[:, has_number]
        if not has_number.any() or len(data) < FEWEST_TERMS:
            return False
        if has_number.sum() < 2 and len(summaries) < 2:
            return False
        statistics = pd.DataFrame(data).agg(["sum", "mean", "median", "min", "max", "std"])
        gaps = np.abs(statistics.to_numpy() - value[has_number])
        return bool((gaps <= 0.51 * _last_digit(value[has_number])).all(axis=1).any())

    def _exceeds(self, row: int, columns: np.ndarray) -> np.ndarray:
        """In which of these columns the row's number is over twice the size of any other."""
        if not columns.any():
            return columns
        others = np.nan_to_num(np.delete(self.values, [*self._left_out, row], axis=0))
        return columns & (np.abs(self.values[row]) > 2 * np.abs(others).max(axis=0, initial=0))

    def is_unlike_data(self, row: int) -> bool:
        """Whether the row has no numbers, or one far beyond the rest of its column."""
        has_number = ~np.isnan(self.values[row])
        return bool(not has_number.any() or self._exceeds(row, has_number).any())


def _parsed(cells: pd.Series) -> np.ndarray:
    """Parse a column with the decimal mark that more of its cells allow."""
    values = numbers.parse(cells, ".")
    if cells.str.contains(",", regex=False).any() or cells.str.contains(r"\..*\.").any():
        with_comma = numbers.parse(cells, ",")
        if np.isnan(with_comma).sum() < np.isnan(values).sum():
            return with_comma
    return values


def _last_digit(values: np.ndarray) -> np.ndarray:
    """The worth of each number's last digit: 0.01 for 3.25, and 1 for a whole number."""
    steps = 10.0 ** -np.arange(9)
    scaled = values[:, None] / steps
    is_whole = np.abs(scaled - np.round(scaled)) <= 1e-13 * np.abs(scaled)
    return np.where(is_whole.any(axis=1), steps[is_whole.argmax(axis=1)], steps[-1])
