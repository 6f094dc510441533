"""Formatting numbers, names and tables for people to read."""

import html
import math
import re
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile

import numpy as np
import pandas as pd

from goodsim.picture import Picture

LONGEST_CELL, LONGEST_UNWRAPPED = 80, 60
COMPARED_NAMES = 100

_BETWEEN_WORDS = re.compile(r"[\s_]+")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float, digits: int = 3) -> str:
    """Format a number as 0.25, 1,200, 10⁻⁷ or 3.2×10⁻⁵."""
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
    return "–" if math.isnan(share) else f"{100 * share:.{decimals}f} %"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def file_size(n_bytes: float) -> str:
    """Format a number of bytes as 2.1 kB or 35 MB."""
    size, unit = (n_bytes / 1e3, "kB") if n_bytes < 999_500 else (n_bytes / 1e6, "MB")
    return f"{number(size, 3 if size >= 100 else 2)} {unit}"


def listing(items: list[str]) -> str:
    """Join items as “a, b and c”."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def first_few(items: Iterable[object], most: int = 5) -> str:
    """List the first items in words, and count the rest."""
    given = list(items)
    # A name must not be mistaken for one that is left out, but shortening them all could be slow.
    texts = [item for item in given[: most + COMPARED_NAMES] if isinstance(item, str)]
    long = [text for text in texts if len(text) > LONGEST_CELL]
    short = dict(zip(long, short_names(long, LONGEST_CELL), strict=True))
    shown = [repr(short.get(it, it)) if isinstance(it, str) else str(it) for it in given[:most]]
    return listing(shown if len(given) <= most else [*shown, f"{len(given) - most:,} more"])


def one_line(words: object) -> str:
    """Put a space in place of each line break, tab or other character that does not print."""
    return "".join(each if each.isprintable() else " " for each in str(words))


def shortened(words: object, most: int) -> str:
    line = one_line(words)
    return line if len(line) <= most else line[: most - 1] + "…"


def short_names(names: Iterable[object], most: int) -> list[str]:
    """Shorten names that are shown together, so that different ones still look different.

    Names that start alike lose their middle instead of their end. Where there is too little room
    even for that, they are numbered.
    """
    given = [str(name) for name in names]
    different = list(dict.fromkeys(given))
    short = _keeping_differences([one_line(name) for name in different], most)
    counts, shown = Counter(short), {}
    for place, (name, text) in enumerate(zip(different, short, strict=True), start=1):
        tag = f" #{place}"
        shown[name] = text if counts[text] == 1 else shortened(text, max(2, most - len(tag))) + tag
    return [shown[name] for name in given]


def _keeping_differences(names: list[str], most: int) -> list[str]:
    short = [shortened(name, most) for name in names]
    room = most - most // 4 - 1
    for text, size in Counter(short).items():
        if size == 1 or room < 2:
            continue
        places = [place for place, each in enumerate(short) if each == text]
        alike = [names[place] for place in places]
        ends = [shortened(end, room) for end in _after_shared_start(alike, room)]
        if len(set(ends)) < size:
            ends = [shortened(words, room) for words in _unshared_words(alike)]
        head = text[: most - 1 - max(map(len, ends))]
        for place, end in zip(places, ends, strict=True):
            short[place] = f"{head}…{end}"
    return short


def _after_shared_start(names: list[str], room: int) -> list[str]:
    """Drop the start that names share, up to the word in which they first differ."""
    shared = len(list(takewhile(lambda each: len(set(each)) == 1, zip(*names, strict=False))))
    word = _BETWEEN_WORDS.split(names[0][:shared])[-1]
    start = max(0, shared - (len(word) if len(word) <= room - 2 else room // 3))
    return [name[start:] for name in names]


def _unshared_words(names: list[str]) -> list[str]:
    words = [_BETWEEN_WORDS.split(name) for name in names]
    shared = set(words[0]).intersection(*words)
    return [" ".join(word for word in each if word not in shared) for each in words]


def cell(value: object, most: int = LONGEST_CELL) -> str:
    if isinstance(value, Picture):
        return value
    if isinstance(value, list | tuple | np.ndarray):
        return f"[{', '.join(f'{each:.3g}' for each in value[:3])}, … {len(value):,} numbers]"
    if pd.isna(value):
        return "missing"
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return f"{value:.6g}" if isinstance(value, float) else str(value)[:most]


def _is_prose(value: object) -> bool:
    words = value.caption if isinstance(value, Picture) else str(value)
    return len(words) > LONGEST_UNWRAPPED and " " in words


def html_table(
    head: Iterable[object], rows: Iterable[Iterable[object]], notes: Iterable[str] = ()
) -> str:
    def written(each: object, tag: str, is_prose: bool) -> str:
        content = each.as_html if isinstance(each, Picture) else html.escape(str(each))
        return f"<{tag}{' class=gs-long-text' * is_prose}>{content}</{tag}>"

    def row(cells: Iterable[object], tag: str) -> str:
        return f"<tr>{''.join(written(it, tag, at in prose) for at, it in enumerate(cells))}</tr>"

    listed = [list(cells) for cells in rows]
    prose = {at for cells in listed for at, it in enumerate(cells) if _is_prose(it)}
    body = "".join(row(cells, "td") for cells in listed)
    below = "".join(f"<p>{html.escape(note)}</p>" for note in notes)
    # The classes keep Jupyter from reading $a$ as mathematics.
    table = f"<table><thead>{row(head, 'th')}</thead><tbody>{body}</tbody></table>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{table}{below}</div>'
