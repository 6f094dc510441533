"""Orange's headers, which declare each column's type and role.

The long form has three rows: names, types and flags. The short form has one, with letters before
a name, as in "cD#species".
"""

import re
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from goodsim.io.reading.options import CATEGORY, NUMBER
from goodsim.io.reading.table import TEXT, Declared, RawTable

_KINDS = {"c": NUMBER, "continuous": NUMBER, "d": CATEGORY, "discrete": CATEGORY}
_UNUSABLE = {"s": "text", "string": "text", "text": "text", "t": "dates", "time": "dates"}
_ROLES = {word: role for role in ("class", "meta", "ignore", "weight") for word in (role, role[0])}
_PREFIXED = re.compile(r"([cmiw][CDST]?|[CDST][cmiw]?)#(.+)", re.DOTALL)
_GAPS = ("?", ".", "~", "nan", "NA")
_TITLE_ROWS = 8


@dataclass(frozen=True)
class Header:
    row: int
    first_data_row: int
    names: list[str]
    types: list[str]
    flags: list[str]


def find_header(rows: list[list[str]]) -> Header | None:
    """Orange's header among a table's first rows, if it has one."""
    found = [_PREFIXED.fullmatch(name) for name in rows[0]]
    prefixes = [each[1] if each else "" for each in found]
    # One name such as "C#skill" does not show the short form.
    if sum(map(bool, prefixes)) > len(found) / 2 or any(each != each.upper() for each in prefixes):
        names = [each[2] if each else name for each, name in zip(found, rows[0], strict=True)]
        types = [re.sub("[a-z]", "", each).lower() for each in prefixes]
        return Header(0, 1, names, types, [re.sub("[A-Z]", "", each) for each in prefixes])
    for at in range(min(_TITLE_ROWS, len(rows) - 2)):
        types, flags = rows[at + 1], rows[at + 2]
        has_flags = any("class" in _words(cell) for cell in flags) or all(
            word in _ROLES or "=" in word for cell in flags for word in _words(cell)
        )
        if _are_types(types, rows[: at + 1] + rows[at + 2 + has_flags :]):
            flags = flags if has_flags else [""] * len(types)
            return Header(at, at + 2 + has_flags, rows[at], types, flags)
    return None


def _words(cell: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", cell) if word]


def _are_types(cells: list[str], others: list[list[str]]) -> bool:
    """Whether a row gives types. Data can be letters such as "c" and "d" too, but those recur."""
    known = [cell in _KINDS or cell in _UNUSABLE for cell in cells]
    return (
        any(cell in _KINDS for cell in cells)
        and all(
            is_known or not cell or " " in cell for cell, is_known in zip(cells, known, strict=True)
        )
        and not all(
            any(row[place] == cell for row in others)
            for place, cell in enumerate(cells)
            if cell in _KINDS
        )
    )


def declare(table: RawTable, header: Header) -> None:
    """Give the table the types, roles and gaps that Orange would."""
    table.notes.append("The header is Orange's, and gives the columns' types and roles.")
    for name, kind, flags in zip(list(table.columns), header.types, header.flags, strict=True):
        role = next((_ROLES[word] for word in _words(flags) if word in _ROLES), None)
        values = _words(kind) if " " in kind else []
        gaps = pa.array([gap for gap in _GAPS if gap not in values], TEXT)
        cells = table.columns[name]
        cells = table.columns[name] = pc.if_else(pc.is_in(cells, gaps), "", cells)
        set_aside_as = _UNUSABLE.get(kind, "")
        if role == "class" and table.label is None:
            table.label, set_aside_as = name, ""
        elif role:
            set_aside_as = f"the header marks it as {role!r}"
        if values or _KINDS.get(kind) == CATEGORY:
            values = list(filter(None, cells.unique().to_pylist()))
        table.declared[name] = Declared(
            CATEGORY if values else _KINDS.get(kind), values, set_aside_as
        )
