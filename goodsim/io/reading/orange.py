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
from goodsim.text import first_few

_TYPES = {
    **dict.fromkeys(("c", "continuous"), NUMBER),
    **dict.fromkeys(("d", "discrete"), CATEGORY),
    **dict.fromkeys(("s", "string", "text"), "text"),
    **dict.fromkeys(("t", "time"), DATES),
}
_ROLES = {word: role for role in ("class", "meta", "ignore", "weight") for word in (role, role[0])}
_FLAG = re.compile(r"class|meta|ignore|weight|[cmiw]|[^=\s]+=.*")
_UNESCAPED_SPACE = re.compile(r"(?<!\\) +")
_PREFIXED = re.compile(r"([cmiw][CDST]?|[CDST][cmiw]?)#(.+)", re.DOTALL)
_TITLE_ROWS = 8
_BODY_ROWS = 20


@dataclass(frozen=True)
class Declaration:
    kind: str | None
    role: str | None
    values: tuple[str, ...] = ()


def split_header(
    rows: Rows, header: bool | None, notes: list[str]
) -> tuple[Rows, list[Declaration]]:
    """The rows with a plain header, and what Orange's declares, if the table has one."""
    if header is False:
        return rows, []
    top = list(islice(rows, _TITLE_ROWS + _BODY_ROWS))
    filled = [at for at, (_, row) in enumerate(top) if any(map(str.strip, row))]
    cells = [[cell.strip() for cell in top[at][1]] for at in filled]
    for at, names in enumerate(cells[:_TITLE_ROWS]):
        if at + 2 < len(cells) and _are_types(cells[at + 1], cells[at + 2], cells[at + 3 :]):
            has_flags = _marks_class(cells[at + 2]) or all(map(_are_flags, cells[at + 2]))
            pairs = zip_longest(cells[at + 1], cells[at + 2] if has_flags else [], fillvalue="")
            declared = [_declaration(kind, flags) for kind, flags in pairs]
            start = filled[at + 2] + has_flags
        elif not at and _has_prefixes(names):
            found = [_PREFIXED.fullmatch(name) for name in names]
            declared = [_from_prefix(each[1] if each else "") for each in found]
            names = [each[2] if each else name for each, name in zip(found, names, strict=True)]
            start = filled[at] + 1
        else:
            continue
        if titles := [top[title][0] for title in filled[:at]]:
            notes.append(f"Lines above the table were skipped, as titles: {first_few(titles)}.")
        return chain([(top[filled[at]][0], names)], top[start:], rows), declared
    return chain(top, rows), []


def _words(cell: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in _UNESCAPED_SPACE.split(cell) if word]


def _are_flags(cell: str) -> bool:
    return all(map(_FLAG.fullmatch, _words(cell)))


def _marks_class(row: list[str]) -> bool:
    has_class = any("class" in _words(cell) for cell in row)
    return has_class and sum(map(_are_flags, row)) > len(row) / 2


def _are_types(types: list[str], below: list[str], body: list[list[str]]) -> bool:
    """Whether a row gives types. Data can be letters such as "c" and "d" too."""
    n_known = sum(kind in _TYPES or not kind or " " in kind for kind in types)
    if n_known <= len(types) / 2:
        return False
    if _marks_class(below) and len(below) <= len(types) and any(kind in _TYPES for kind in types):
        return True
    if n_known < len(types):
        return False
    is_proven = False
    for kind, column in zip(types, zip_longest(*body, fillvalue=""), strict=False):
        has_numbers = sum(map(is_number, column)) > sum(map(is_word, column))
        if _TYPES.get(kind) == NUMBER and any(column) and not has_numbers:
            return False
        if kind == "s" and has_numbers and not all(map(_are_flags, below)):
            return False  # a row of units
        if " " in kind and not set(_words(kind)) & set(column):
            return False
        is_proven |= (_TYPES.get(kind) == NUMBER and has_numbers) or kind == "discrete"
    are_all_discrete = len(types) > 1 and set(types) == {"d"}
    return is_proven or (are_all_discrete and not any("d" in row for row in [below, *body]))


def _has_prefixes(names: list[str]) -> bool:
    """Whether the names are in the short form. One name such as "C#skill" does not show it."""
    prefixes = [found[1] for name in names if (found := _PREFIXED.fullmatch(name))]
    return len(prefixes) > len(names) / 2 or any(not each.isupper() for each in prefixes)


def _declaration(kind: str, flags: str) -> Declaration:
    role = next((_ROLES[word] for word in _words(flags) if word in _ROLES), None)
    if " " in kind:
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
