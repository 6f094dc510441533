"""What passes between the reader's stages."""

import codecs
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from typing import Any

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.compute

from goodsim import limits
from goodsim.rules import SWITCH, Rule, number, one_of
from goodsim.text import first_few

NUMBER, CATEGORY, IGNORE = TYPES = ("number", "category", "ignore")
DATES = "dates"  # a reason to set a column aside
TEXT = pd.StringDtype("pyarrow")
CHUNK_CELLS = 1_000_000
_SEPARATOR = Rule(
    "one character",
    lambda value: isinstance(value, str) and len(value) == 1 and value not in "\r\n\"'",
)
# Python counts these among its text encodings, though no file is saved in them.
_NOT_FOR_FILES = ("charmap", "idna", "punycode", "raw-unicode-escape", "unicode-escape")


def _is_encoding(name: Any) -> bool:
    try:
        "a".encode(name)  # refuses codecs such as "hex" and "zlib"
    except (LookupError, TypeError, ValueError):
        return False
    return codecs.lookup(name).name not in _NOT_FOR_FILES


def _is_marker(value: Any) -> bool:
    return isinstance(value, str) or number("", lambda _: True).accepts(value)


def _are_markers(values: Any) -> bool:
    is_list = isinstance(values, Collection) and not isinstance(values, Mapping | bytes)
    return _is_marker(values) or (is_list and all(map(_is_marker, values)))


_ENCODING = Rule("a text encoding, such as 'utf-8', 'cp1252' or 'gbk'", _is_encoding)
_MISSING = Rule("a list of the cells that mean a gap, such as ['NA', '-999']", _are_markers)


@dataclass(frozen=True)
class Overrides:
    """The user's answers, in place of guesses. None leaves a guess to the reader."""

    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: str | int | None = None
    types: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    missing: Sequence[str] | None = None  # the cells that mean a gap, besides a blank

    def __post_init__(self) -> None:
        SWITCH.or_none().check("header", self.header)
        _SEPARATOR.or_none().check("separator", self.separator)
        one_of(".", ",").or_none().check("decimal", self.decimal)
        for kind in self.types.values():
            one_of(*TYPES).check("A column's type", kind)
        if self.encoding is not None:
            _ENCODING.check("encoding", self.encoding)
        if self.missing is not None:
            _MISSING.check("missing", self.missing)
            given = [self.missing] if _is_marker(self.missing) else self.missing
            # Cells are text without outer spaces, and markers are compared with them.
            object.__setattr__(self, "missing", tuple(str(each).strip() for each in given))


@dataclass
class RawTable:
    """Named columns of text, or of numbers where the format has types, indexed by line."""

    cells: pd.DataFrame
    notes: list[str]
    declared: dict[str, str] = field(default_factory=dict)  # types that the format states
    label: str | None = None  # the column that the format marks
    decimal: str | None = None  # as the format or the user states it
    missing: Sequence[str] | None = None  # as the format or the user states them
    encoding: str | None = None  # of a text file
    separator: str | None = None
    has_header: bool = True
    header_line: int | None = None
    sheets: tuple[str, ...] = ()  # of a workbook
    is_sparse: bool = False  # a column that is absent is all zeros
    categories: dict[str, tuple[str, ...]] = field(default_factory=dict)  # never read as missing
    # Empty rows and nameless empty columns are not in `cells`. These say where they were.
    empty_lines: tuple[int, ...] = ()  # those among the data
    places: dict[str, int] = field(default_factory=dict)  # each column's position in the file
    width: int = 0
    # In a workbook, the lines where a column has a number stored as text. Only those have a
    # decimal mark to guess.
    numbers_as_text: dict[str, list[int]] | None = None
    # In a workbook, the columns that store a fraction, 0.25, and show it as a percentage, 25 %.
    shown_as_percent: frozenset[str] = frozenset()
    durations: tuple[str, ...] = ()  # the columns of durations, which are given as seconds
    set_aside: dict[str, str] = field(default_factory=dict)  # why, where the format tells: "dates"
    totals_lines: tuple[int, ...] = ()  # among `cells`: rows that sum up the others
    overrides: Overrides = field(default_factory=Overrides)  # the user's, as it was read


def text_grid(rows: Iterable[tuple[int, Sequence[str]]], *, strip: bool = True) -> pd.DataFrame:
    """Make a table of text, indexed by line, from rows of any lengths. Short rows are padded."""
    remaining, width = iter(rows), 1
    lines: list[int] = []
    blocks = []  # of rows: their number, and their cells column after column
    while chunk := list(islice(remaining, min(len(lines) + 10, CHUNK_CELLS // width))):
        lines += [line for line, _ in chunk]
        width = max(width, *(len(cells) for _, cells in chunk))
        limits.check_shape(len(lines) - 1, width)  # the first may be a header
        columns = zip_longest(*(cells for _, cells in chunk), fillvalue="")
        cells = pyarrow.array(list(chain.from_iterable(columns)), pyarrow.large_string())
        blocks.append((len(chunk), pyarrow.compute.utf8_trim_whitespace(cells) if strip else cells))
    if not blocks:
        return pd.DataFrame()

    def column(place: int) -> Any:
        parts = [
            cells.slice(place * height, height)
            if place * height < len(cells)
            else pyarrow.array([""] * height, cells.type)
            for height, cells in blocks
        ]
        return pd.arrays.ArrowStringArray(pyarrow.chunked_array(parts))

    return pd.DataFrame({place: column(place) for place in range(width)}, pd.Index(lines))


def filled_cells(grid: pd.DataFrame) -> np.ndarray:
    """Which cells of a grid of text are not empty. pandas takes long over each of many columns."""
    if len(grid) < 1000:
        return grid.to_numpy(object) != ""
    return grid.ne("").to_numpy(bool)


def mark_durations(table: RawTable, names: list[str]) -> None:
    table.durations = tuple(names)
    if names:
        table.notes.append(f"Durations were read as seconds, in {first_few(names)}.")


def on_lines(lines: pd.Index) -> str:
    """Say where cells are, as in "on line 3"."""
    noun = "lines" if len(lines) > 1 else "line"
    return f"on {noun} {first_few(lines)}"
