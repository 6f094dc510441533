"""Rows that sum up other rows: totals, subtotals, means and the like.

The test is arithmetic, so it holds in any language: the row's numbers are the sums or the means of
the rows that it stands for. A name such as "Total" only lowers how much agreement is needed.
"""

import re
from collections import Counter

import numpy as np
import pandas as pd

from goodsim.io.reading import gaps, numbers

_TOTAL = (
    "(?:sub|grand|sous|zwischen|gesamt|end)?[- ]?(?:totale?s?|totaux|totaal|totalt|sum|summe|summa"
    "|suma|soma|somme)|gesamt(?:ergebnis)?|insgesamt|razem|celkem|toplam|итого|всего"
    "|[合总總小]\\s*[计計]|합계|소계|총계"
)
_OTHER_SUMMARY = (
    "all|overall|average|avg|mean|median|min|minimum|max|maximum|std|stdev|sd|count"
    "|mittelwert|durchschnitt|moyenne|media|média|promedio|среднее|平均值?|평균"
)
_NAME = rf"(?:.*[ (_-])?(?:{_TOTAL})(?:[ :.)_-].*)?|(?:{_OTHER_SUMMARY})[.:]?"
_BARE_NAME = rf"(?:{_TOTAL}|{_OTHER_SUMMARY})\W*"
EDGE_ROWS = 8  # at the bottom, where several summaries may follow one another
MOST_COLUMNS = 100
MOST_SUSPECTS = 5_000
SAMPLE_ROWS = 20  # from each end, to tell which columns hold numbers
MOST_CELLS = 1_000_000  # to parse
# A row with no name has to match this many significant digits, lest it agree by chance.
FEWEST_DIGITS = 5
NAMED_DIGITS = 2  # for a row that could be data: it has a category, or a name such as "all"
FEWEST_TERMS = 3
MANY_TERMS = 10  # with these, one exact sum that dwarfs its column is proof enough


def is_total(cell: str) -> bool:
    """Whether a cell says "Total" and no more, in one of the usual languages."""
    return re.fullmatch(rf"(?:{_TOTAL})\W*", cell.strip().lower()) is not None


def totals_lines(cells: pd.DataFrame) -> tuple[int, ...]:
    """The lines of the rows that sum up others."""
    if len(cells) <= FEWEST_TERMS:
        return ()
    cells = cells.iloc[:, :MOST_COLUMNS]
    ends = cells if len(cells) <= 2 * SAMPLE_ROWS else cells.iloc[np.r_[-SAMPLE_ROWS:SAMPLE_ROWS]]
    is_numeric = np.array([_holds_numbers(column) for column in ends.to_numpy(object).T])
    n_columns = np.clip(MOST_CELLS // len(cells), 3, 12)
    sums = _Sums(cells.iloc[:, np.flatnonzero(is_numeric)[:n_columns]])
    places = np.flatnonzero(~is_numeric)
    texts = cells.iloc[:, sorted({*places[:5], *places[-2:]})]
    # A name can also stand in a first column of numbers, such as the rows' own.
    names = _names(texts) | (_names(cells.iloc[:, :1]) if is_numeric[0] else {})
    return tuple(cells.index[_summaries(sums, texts, names)].tolist())


def _summaries(sums: "_Sums", texts: pd.DataFrame, names: dict[int, str]) -> list[int]:
    """Test the rows at either end, those with a summary's name, and those with unusual gaps."""
    n_rows = len(texts)
    edges = {0, *range(max(0, n_rows - EDGE_ROWS), n_rows)}
    n_blank = texts.eq("").to_numpy(bool).sum(axis=1) + np.isnan(sums.values).sum(axis=1)
    gappy = set(np.flatnonzero(n_blank > np.median(n_blank))[-MOST_SUSPECTS:].tolist())
    counts = Counter(names.values())
    # A name that is used once, at an end, is hardly a value of the data.
    sure = [row for row in edges & set(names) if counts[names[row]] == 1]
    with_category, has_categories = _rows_with_a_category(texts, edges, list(names))

    # By how many digits each row that was found agrees.
    digits: dict[int, float] = dict.fromkeys(sums.totals_of_groups(sure), FEWEST_DIGITS)
    starts, after_last = np.array(sorted(names)), 0
    for row in sorted(edges | gappy | set(names)):
        blocks = [(after_last, row), (0, row)] if row else [(1, n_rows)]
        if row in digits:
            agreed = digits[row]
        elif row in names:
            # A pivot table puts a subtotal above its group.
            blocks.append((row + 1, next(iter(starts[starts > row]), n_rows)))
            agreed = max(sums.named_digits(row, *block) for block in blocks)
            is_bare = row in sure and re.fullmatch(_BARE_NAME, names[row].lower())
            if is_bare and sums.is_statistic(row, sure, row in with_category):
                agreed = max(agreed, NAMED_DIGITS)
            could_be_data = row in with_category or (is_bare and not is_total(names[row]))
            if row in sure and could_be_data and agreed < NAMED_DIGITS:
                agreed = 0
        else:
            # A gap in data is often filled with the mean, so a row of means needs other signs.
            may_be_means = row in gappy and row not in with_category
            agreed = max(sums.nameless_digits(row, *block, may_be_means) for block in blocks)
        if agreed:
            digits[row], after_last = agreed, row + 1
            sums.leave_out(row)

    # The last row may be a total that was not brought up to date, or never calculated.
    last = n_rows - 1
    is_named_total = last in sure and is_total(names[last]) and last not in with_category
    if is_named_total and (has_categories or sums.is_unlike_data(last)):
        digits.setdefault(last, 1)
    # A name is a value of the data, as "average" is of a rating, unless most of its rows agree.
    agreeing = Counter(names.get(row) for row in digits)
    found = [row for row in digits if agreeing[names.get(row)] >= 0.75 * counts[names.get(row, "")]]
    doubtful = [row for row in found if row not in sure]
    if sum(digits[row] for row in doubtful) < max(FEWEST_DIGITS, len(doubtful)):
        found = [row for row in found if row in sure]
    return sorted(found)


def _rows_with_a_category(
    texts: pd.DataFrame, rows: set[int], named: list[int]
) -> tuple[set[int], bool]:
    """Which of these rows have a word that the data repeats, and whether the last could.

    The `named` rows are no evidence of what the data holds.
    """
    found: set[int] = set()
    has_categories = False
    for _, column in texts.items():
        head = column.iloc[:10_000]
        data = head[~np.isin(np.arange(len(head)), named)]
        counts = data.value_counts()
        counts = counts[(counts > 1) & ~gaps.among(counts.index, gaps.MISSING_NUMBER)]
        found |= {row for row in rows if column.iloc[row] in counts.index}
        is_category = counts.sum() >= 0.8 * len(data) > 0
        has_categories |= is_category and not is_total(column.iloc[-1])
    return found, has_categories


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


class _Sums:
    """A few columns of numbers, and the sum of any run of their rows."""

    def __init__(self, cells: pd.DataFrame) -> None:
        columns = [_parsed(column) for _, column in cells.items()]
        self.values = np.reshape(columns, (len(columns), len(cells))).T
        self.values[~(np.abs(self.values) < 1e100)] = np.nan
        # For each row and column: the value, whether there is one, and whether it is not 0.
        known = np.nan_to_num(self.values)
        self._terms = np.stack([known, ~np.isnan(self.values), known != 0], axis=1)
        self._running = np.concatenate([np.zeros_like(self._terms[:1]), self._terms.cumsum(axis=0)])
        self._left_out: list[int] = []
        # A factor of all of a column's numbers, as round prices have, shows no agreement.
        is_whole = (known % 1 == 0).all(axis=0) & (np.abs(known) < 2**53).all(axis=0)
        self._grain = np.gcd.reduce(np.where(is_whole, known, 0).astype(np.int64), axis=0)
        self._varies = np.fmin.reduce(self.values) < np.fmax.reduce(self.values)

    def _digits(self, row: int) -> np.ndarray:
        """How many significant digits each of a row's numbers has."""
        value = np.nan_to_num(self.values[row])
        return np.log10(1 + np.abs(value) / np.maximum(_last_digit(value), self._grain))

    def leave_out(self, row: int) -> None:
        self._left_out.append(row)

    def _block(self, start: int, stop: int) -> np.ndarray:
        first, last = np.searchsorted(self._left_out, [start, stop])
        totals = self._terms[self._left_out[first:last]].sum(axis=0)
        return self._running[stop] - self._running[start] - totals

    def nameless_digits(self, row: int, start: int, stop: int, may_be_means: bool) -> float:
        """By how many digits a row is the sums or means of a block, or 0 if it could be chance."""
        total, count, n_terms = self._block(start, stop)
        value = self.values[row]
        step = _last_digit(value)
        is_sum = _is_near(value, total, np.where(step < 1, step * np.sqrt(count), 0))
        is_last = row >= len(self.values) - EDGE_ROWS
        # The row's other numbers may be ratios or counts.
        if (is_last or not row) and self._exceeds(row, is_sum & (n_terms >= MANY_TERMS)).any():
            return FEWEST_DIGITS
        may_be_means = is_last and (may_be_means or bool(is_sum.any()))
        agrees = is_sum | (_is_near(value, total / np.maximum(count, 1)) & may_be_means)
        if not agrees[~np.isnan(value)].all():
            return 0
        digits = float(self._digits(row)[agrees & self._varies & (n_terms >= FEWEST_TERMS)].sum())
        return digits if digits >= FEWEST_DIGITS else 0

    def named_digits(self, row: int, start: int, stop: int) -> float:
        """By how many digits a named row agrees with a block; 0 if most of its numbers do not."""
        total, count, n_terms = self._block(start, stop)
        value = self.values[row]
        step = _last_digit(value)
        is_sum = _is_near(value, total, step * np.sqrt(count)) & (n_terms > 0)
        # A whole number is too easily the rounded mean.
        is_mean = (
            _is_near(value, total / np.maximum(count, 1)) & (count >= FEWEST_TERMS) & (step < 1)
        )
        agrees, has_number = is_sum | is_mean, np.nan_to_num(value) != 0
        digits = self._digits(row)
        is_large_sum = is_sum & (n_terms >= FEWEST_TERMS) & (digits >= NAMED_DIGITS)
        if not is_large_sum.any() and (agrees | (value == count)).sum() <= has_number.sum() / 2:
            return 0
        # The subtotal of a single row is a copy of it, as any row of data can be.
        return float(np.where(n_terms > 1, digits, digits / 10)[agrees].sum())

    def totals_of_groups(self, named: list[int]) -> list[int]:
        """The named rows that together add up to all others, as a total for each class does."""
        if len(named) < 2:
            return []
        total, _, n_terms = self._block(0, len(self.values)) - self._terms[named].sum(axis=0)
        parts = [row for row in named if not _is_near(self.values[row], total).any()]
        is_sum = _is_near(self._terms[parts, 0].sum(axis=0).round(6), total)
        is_proven = len(parts) > 1 and (is_sum & (n_terms >= MANY_TERMS) & (total != 0)).any()
        return parts if is_proven else []

    def is_statistic(self, row: int, summaries: list[int], has_category: bool) -> bool:
        """Whether a row is one statistic of all of its columns, such as their least."""
        has_number = ~np.isnan(self.values[row])
        data = np.delete(self.values, summaries + self._left_out, axis=0)[:, has_number]
        if not data.size or len(data) < FEWEST_TERMS or has_number.sum() + len(summaries) < 3:
            return False
        kinds = ["sum", "count"]
        # A row of data for a person called Max can hold each column's greatest small number.
        if len(summaries) > 1 or (not has_category and self._digits(row).sum() >= FEWEST_DIGITS):
            kinds += ["mean", "median", "min", "max", "std"]
        statistics = pd.DataFrame(data).agg(kinds)
        return bool(_is_near(self.values[row, has_number], statistics.to_numpy()).all(axis=1).any())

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


def _is_near(values: np.ndarray, exact: np.ndarray, drift: np.ndarray | float = 0) -> np.ndarray:
    """Which values are `exact`, rounded. A sum of rounded numbers can `drift` a little further."""
    slack = np.maximum(0.51 * _last_digit(values), np.minimum(drift, np.abs(values) / 1000))
    return np.abs(values - exact) <= slack + 1e-11 * np.abs(values)


def _last_digit(values: np.ndarray) -> np.ndarray:
    """The worth of each number's last digit: 0.01 for 3.25, and 1 for a whole number."""
    steps = 10.0 ** -np.arange(9)
    scaled = values[:, None] / steps
    is_whole = np.abs(scaled - np.round(scaled)) <= 1e-13 * np.abs(scaled)
    return np.where(is_whole.any(axis=1), steps[is_whole.argmax(axis=1)], steps[-1])
