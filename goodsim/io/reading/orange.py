"""Orange's headers: three rows of names, types and flags, or one of names like "cD#species"."""

import re
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from goodsim.column_kinds import CATEGORY, NUMBER
from goodsim.errors import warn
from goodsim.io.reading.table import TEXT, Declared, RawTable

_KINDS = {"c": NUMBER, "continuous": NUMBER, "d": CATEGORY, "discrete": CATEGORY}
_UNUSABLE = {"s": "text", "string": "text", "text": "text", "t": "dates", "time": "dates"}
_ROLES = {word: role for role in ("class", "meta", "ignore", "weight") for word in (role, role[0])}
_PREFIXED = re.compile(r"([cmiw][CDST]?|[CDST][cmiw]?)#(.+)", re.DOTALL)
_GAPS = ("?", ".", "~", "nan", "NA")
_TITLE_ROWS = 8


class Header(NamedTuple):
    first_data_row: int
    names: list[str]
    types: list[str]
    flags: list[str]


def find_header(rows: list[list[str]]) -> Header | None:
    """Orange's header among a table's first rows, if it has one."""
    found = [_PREFIXED.fullmatch(name) for name in rows[0]]
    prefixes = [each[1] if each else "" for each in found]
    # One name such as "C#skill" does not show the short form.
    has_role = re.search("[a-z]", "".join(prefixes))
    if rows[1:] and (has_role or sum(map(bool, prefixes)) > len(found) / 2):
        names = [each[2] if each else name for each, name in zip(found, rows[0], strict=True)]
        types = [re.sub("[a-z]", "", each).lower() for each in prefixes]
        return Header(1, names, types, [re.sub("[A-Z]", "", each) for each in prefixes])
    for at in range(min(_TITLE_ROWS, len(rows) - 2)):
        types, flags, words = rows[at + 1], rows[at + 2], _words(" ".join(rows[at + 2]))
        has_flags = "class" in words or all(word in _ROLES or "=" in word for word in words)
        # Data can be letters such as "c" and "d" too, but not above a number.
        pairs = zip(types, rows[-1], strict=True)
        is_proven = any(kind in ("c", "continuous") and cell[-1:].isdigit() for kind, cell in pairs)
        is_proven |= "discrete" in types
        is_proven |= "class" in flags and not _KINDS.keys().isdisjoint(types)
        if is_proven and at + 2 + has_flags < len(rows):
            flags = flags if has_flags else [""] * len(types)
            return Header(at + 2 + has_flags, rows[at], types, flags)
    return None


def _words(cell: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", cell) if word]


def declare(table: RawTable, header: Header) -> None:
    """Give the table the types, roles and gaps that Orange would."""
    table.decimal = "."
    warn("The header is Orange's, and gives the columns' types and roles.")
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
        stated = CATEGORY if values else _KINDS.get(kind)
        found = cells.unique().to_pylist() if stated == CATEGORY else []
        table.declared[name] = Declared(stated, found, set_aside_as)
