"""Orange's headers, which declare each column's type and role.

The long form has three rows: names, types and flags. The short form has one, with letters before
a name, as in "cD#species".
"""

import re
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from goodsim.io.reading.numbers import is_number, is_word
from goodsim.io.reading.quoting import Rows
from goodsim.io.reading.table import CATEGORY, DATES, IGNORE, NUMBER, RawTable

_TYPES = {
    **dict.fromkeys(("c", "continuous"), NUMBER),
    **dict.fromkeys(("d", "discrete"), CATEGORY),
    **dict.fromkeys(("s", "string", "text"), "text"),
    **dict.fromkeys(("t", "time"), DATES),
}
_ROLES = {role[0]: role for role in ("class", "meta", "ignore", "weight")}
_FLAG = re.compile(r"class|meta|ignore|weight|[cmiw]|[^=\s]+=.*")
_UNESCAPED_SPACE = re.compile(r"(?<!\\) +")
_PREFIXED = re.compile(r"([cmiw][CDST]?|[CDST][cmiw]?)#(.+)", re.DOTALL)
_BODY_ROWS = 20


@dataclass(frozen=True)
class Declaration:
    kind: str | None
    role: str | None
    values: tuple[str, ...] = ()


def split_header(rows: Rows, header: bool | None) -> tuple[Rows, list[Declaration]]:
    """The rows with a plain header, and what Orange's declares, if the rows start with one."""
    if header is False:
        return rows, []
    top = list(islice(rows, 3 + _BODY_ROWS))
    cells = [[cell.strip() for cell in row] for _, row in top]
    declared: list[Declaration] = []
    if len(top) > 2 and _are_types(cells[1], cells[2], cells[3:]):
        has_flags = _are_flags(cells[2])
        flags = cells[2] if has_flags else []
        declared = [_declaration(*each) for each in zip_longest(cells[1], flags, fillvalue="")]
        del top[1 : 2 + has_flags]
    elif top and _has_prefixes(cells[0]):
        found = [_PREFIXED.fullmatch(name) for name in cells[0]]
        declared = [_from_prefix(each[1] if each else "") for each in found]
        names = [each[2] if each else name for each, name in zip(found, cells[0], strict=True)]
        top[0] = top[0][0], names
    return chain(top, rows), declared


def _words(cell: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in _UNESCAPED_SPACE.split(cell) if word]


def _are_flags(row: list[str]) -> bool:
    return all(_FLAG.fullmatch(word) for cell in row for word in _words(cell))


def _are_types(types: list[str], below: list[str], body: list[list[str]]) -> bool:
    """Whether a row gives types. Data can be letters such as "c" and "d" too."""
    if not any(types) or not all(kind in _TYPES or len(_words(kind)) != 1 for kind in types):
        return False
    is_marked = _are_flags(below) and any("class" in _words(cell) for cell in below)
    is_proven = False
    for kind, column in zip(types, zip_longest(*body, fillvalue=""), strict=False):
        has_numbers = sum(map(is_number, column)) > sum(map(is_word, column))
        if not is_marked and kind in ("c", "continuous") and any(column) and not has_numbers:
            return False
        if not is_marked and kind and kind not in _TYPES and not set(_words(kind)) & set(column):
            return False
        is_proven |= kind in _TYPES and kind not in column and (has_numbers or len(kind) > 4)
    return is_marked or is_proven


def _has_prefixes(names: list[str]) -> bool:
    """Whether the names are in the short form. One name such as "C#skill" does not show it."""
    prefixes = [found[1] for name in names if (found := _PREFIXED.fullmatch(name))]
    return len(prefixes) > len(names) / 2 or any(not each.isupper() for each in prefixes)


def _declaration(kind: str, flags: str) -> Declaration:
    role = next((_ROLES[word[0]] for word in _words(flags) if "=" not in word), None)
    if kind and kind not in _TYPES:
        return Declaration(CATEGORY, role, tuple(_words(kind)))
    return Declaration(_TYPES.get(kind), role)


def _from_prefix(letters: str) -> Declaration:
    kind = "".join(filter(str.isupper, letters)).lower()
    return _declaration(kind, "".join(filter(str.islower, letters)))


def declare(table: RawTable, declared: list[Declaration]) -> None:
    """Give the table the types and the roles that its header declares."""
    if not declared:
        return
    table.notes.append("The header is Orange's, and gives the columns' types and roles.")
    for name, place in table.places.items():
        column = declared[place] if place < len(declared) else Declaration(None, None)
        if column.kind in (NUMBER, CATEGORY):
            table.declared[name] = column.kind
        if column.kind == CATEGORY:
            # Without a list of values, Orange takes those in the data, but for its marks of a gap.
            found = set(table.cells[name].unique()) - {"", "?", ".", "~", "nan", "NA"}
            table.categories[name] = column.values or tuple(sorted(found))
        if column.role == "class" and table.label is None:
            table.label = name
        elif column.role == "class":
            table.set_aside[name] = "the header marks it as a second class"
        elif column.role == "ignore":
            table.declared[name] = IGNORE
            table.notes.append(f"Column {name!r} was set aside, as the header says to ignore it.")
        elif column.role:
            table.set_aside[name] = f"the header marks it as {column.role!r}"
        elif column.kind in ("text", DATES):
            table.set_aside[name] = column.kind
