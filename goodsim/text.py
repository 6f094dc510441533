"""Numbers and tables as people read them."""

import html
import math
from collections.abc import Iterable

import pandas as pd

LONGEST_CELL = 80

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float, digits: int = 3) -> str:
    """0.25, 1,200, 10⁻⁷ or 3.2×10⁻⁵."""
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    if value == 0 or -3 <= int(exponent) <= 4:
        return f"{float(f'{mantissa}e{exponent}'):,g}".replace("-", "−")
    power = "10" + str(int(exponent)).translate(_SUPERSCRIPTS)
    return power if float(mantissa) == 1 else f"{float(mantissa):g}×{power}".replace("-", "−")


def percent(share: float, decimals: int = 1) -> str:
    return f"{100 * share:.{decimals}f} %"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def listing(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def first_few(items: Iterable[object], most: int = 5) -> str:
    """List the first items in words, and count the rest."""
    shown = [repr(item[:40]) if isinstance(item, str) else str(item) for item in items]
    return listing(shown if len(shown) <= most else [*shown[:most], f"{len(shown) - most:,} more"])


def one_line(words: object) -> str:
    """Put a space in place of each line break, tab or other character that does not print."""
    return "".join(each if each.isprintable() else " " for each in str(words))


def shortened(words: object, most: int) -> str:
    line = one_line(words)
    return line if len(line) <= most else line[: most - 1] + "…"


def cell(value: object) -> str:
    if pd.isna(value):
        return "missing"
    return f"{value:.6g}" if isinstance(value, float) else str(value)[:LONGEST_CELL]


def html_table(
    head: Iterable[object], rows: Iterable[Iterable[object]], notes: Iterable[str] = ()
) -> str:
    def row(cells: Iterable[object], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{html.escape(str(each))}</{tag}>' for each in cells)}</tr>"

    body = "".join(row(cells, "td") for cells in rows)
    below = "".join(f"<p>{html.escape(note)}</p>" for note in notes)
    # The classes keep Jupyter from reading $a$ as mathematics.
    table = f"<table><thead>{row(head, 'th')}</thead><tbody>{body}</tbody></table>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{table}{below}</div>'
