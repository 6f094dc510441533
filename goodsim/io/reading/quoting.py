"""Lines of text to rows of cells, without letting a stray quote swallow rows."""

import csv
import re
from collections.abc import Iterator

from goodsim.errors import DataError
from goodsim.io.reading.numbers import is_number, is_word

Rows = Iterator[tuple[int, list[str]]]


def split_rows(text: str, separator: str, quote: str, *, checked: bool = True) -> Rows:
    """Yield each row's first line number and its cells. `checked` refuses stray quotes."""
    taken: list[str] = []  # the lines of the row being read
    has_ended = False

    def lines() -> Iterator[str]:
        nonlocal has_ended
        for found in re.finditer(r".*\n|.+", text):  # StringIO would copy it at four bytes a letter
            taken.append(
                found[0].replace("\t", " ").strip() + "\n" if separator == " " else found[0]
            )
            yield taken[-1]
        has_ended = True

    reader = csv.reader(
        lines(), delimiter=separator, quotechar=quote, skipinitialspace=separator != "\t"
    )
    line = 1
    try:
        for cells in reader:
            if checked and has_ended:
                raise csv.Error("a quote is never closed")
            if checked and len(taken) > 1 and _swallows_rows(taken, len(cells), separator, quote):
                raise csv.Error(f"a quote runs on to line {reader.line_num}, over other rows")
            yield line, cells
            line = reader.line_num + 1
            taken.clear()
    except csv.Error as error:
        raise DataError(f"Line {line} cannot be read: {error}. Check its quotes.") from None


def _swallows_rows(lines: list[str], width: int, separator: str, quote: str) -> bool:
    """Whether a row of several lines is really several rows, joined by a stray quote.

    A cell may hold line breaks, if it is properly closed and its lines do not look like rows.
    """
    mark = re.escape(separator)
    cell = rf" *+{quote}(?:[^{quote}]|{quote}{quote})*+{quote} *?|(?! *{quote})[^{mark}\n]*+"
    if not re.fullmatch(rf"(?:(?:{cell}){mark})*+(?:{cell})\n?", "".join(lines)):
        return True

    def pieces(line: str) -> list[str]:
        # A quoted cell that ends on its own line is one piece, whatever it holds.
        line = re.sub(rf"(^|{mark}){quote}[^{quote}]*{quote}(?={mark}|$)", r"\1?", line.strip("\n"))
        return [piece.strip(f" {quote}") for piece in line.split(separator.strip() or None)]

    first, *others = map(pieces, lines)
    return len(first) >= max(2, width) and any(
        len(other) == len(first)
        and not any(
            (is_number(a) and is_word(b)) or (is_word(a) and is_number(b))
            for a, b in zip(first, other, strict=True)
        )
        for other in others
    )
