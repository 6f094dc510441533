"""Reading CSV and other delimited text, and guessing its separator and its quotes."""

import re
from collections import Counter
from itertools import islice

from goodsim import limits
from goodsim.errors import DataError
from goodsim.io.reading import orange
from goodsim.io.reading.header import SAMPLE_ROWS
from goodsim.io.reading.layout import find_table
from goodsim.io.reading.numbers import is_number
from goodsim.io.reading.quoting import split_rows
from goodsim.io.reading.source import fewest_rows
from goodsim.io.reading.table import Overrides, RawTable, text_grid
from goodsim.io.reading.totals import totals_lines
from goodsim.io.reading.widths import even_rows, filled_width

# In order of preference, where two fit equally.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_LEADING_COMMENTS = re.compile(r"(?:#.*\n+(?=#)){20,}+(?=#.*\n+[^#\n])")
_SIGNS_OF_ANOTHER_SEPARATOR = re.compile(r"[\t;|]|\d +[-\d]|^[^ ]*,|\"")


def read_delimited(text: str, overrides: Overrides, notes: list[str]) -> RawTable:
    separator = overrides.separator
    if hint := re.match(r'"?sep=(.)"?\n', text):  # Excel's way to name the separator
        separator, text = separator or hint[1], "\n" + text[hint.end() :]
    # A long comment would fill the sample. Its last line stays, since it may be the header.
    start = found.end() if (found := _LEADING_COMMENTS.match(text)) else 0
    head = text[start : start + 1_000_000]
    n_single_quoted = len(re.findall(r"(?m)(?:^|[,;\t| ])'[^'\n]*'(?=[,;\t| ]|$)", head))
    quote = "'" if n_single_quoted > max(head.count('"') // 2, head.count("\n") // 2) else '"'
    if separator is None:
        scores = {candidate: _separator_score(head, candidate, quote) for candidate in SEPARATORS}
        separator = max(scores, key=scores.__getitem__) if any(scores.values()) else ","
        notes.append(f"Cells are separated by {SEPARATORS[separator]}.")
    sample = _sample(head, separator, quote)
    width, _ = _usual_width(sample)
    used = max((filled_width(cells) for cells in sample if len(cells) == width), default=width)
    limits.check_shape(fewest_rows(text.count("\n"), quote in text or "\n\n" in text), width)
    rows, declared = orange.split_header(
        split_rows(text, separator, quote), overrides.header, notes
    )
    header = True if declared else overrides.header
    table = find_table(text_grid(even_rows(rows, width, used, header, notes)), header, notes)
    orange.declare(table, declared)
    table.separator, table.totals_lines = separator, totals_lines(table.cells)
    return table


def _sample(head: str, separator: str, quote: str) -> list[list[str]]:
    """Split the first rows with this separator, leaving out blank ones."""
    sample = []
    try:
        for _, cells in islice(split_rows(head, separator, quote, checked=False), SAMPLE_ROWS):
            if any(cell.strip() for cell in cells):
                sample.append(cells)
    except DataError:  # the whole text is judged later
        pass
    return sample


def _usual_width(sample: list[list[str]]) -> tuple[int, float]:
    """The commonest number of cells, and the share of rows that have it.

    The first third of the sample is not counted for the commonest, since titles may stand there.
    """
    if not sample:
        return 1, 0.0
    from_the_end = reversed(sample[len(sample) // 3 :])  # so that the last rows decide a tie
    width = Counter(map(len, from_the_end)).most_common(1)[0][0]
    return width, sum(len(cells) == width for cells in sample) / len(sample)


def _separator_score(head: str, separator: str, quote: str) -> float:
    """Score a separator: higher if rows have equal lengths, and cells hold no other separator."""
    sample = _sample(head, separator, quote)
    width, evenness = _usual_width(sample)
    if width < 2:
        return 0.0
    cells = [cell.strip() for row in sample[-30:] if len(row) == width for cell in row[:200]]
    clean = sum(
        is_number(cell) or not _SIGNS_OF_ANOTHER_SEPARATOR.search(cell) for cell in cells
    ) / max(1, len(cells))
    return round(evenness * (0.2 + clean), 2)
