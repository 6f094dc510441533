"""ARFF, with KEEL's dialect and sparse rows. SciPy's reader knows neither, nor text attributes."""

import re
from collections import defaultdict
from collections.abc import Iterator

from goodsim import limits
from goodsim.errors import DataError
from goodsim.io.reading.layout import unique_names
from goodsim.io.reading.table import CATEGORY, DATES, IGNORE, NUMBER, RawTable, text_grid
from goodsim.text import first_few

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_PIECE = re.compile(rf"{_QUOTED}|[^,%'\"]+|.")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[0-3][0-7]{2}|.)")
_NUMERIC = re.compile("numeric|real|integer", re.IGNORECASE)


def looks_like_arff(text: str) -> bool:
    return re.match(r"(?i)(?:\s*+%.*+)*+\s*+@(relation|attribute)", text) is not None


def _cells(line: str) -> list[str]:
    """Split a line at commas and drop a trailing comment, but not inside quotes, which are kept."""
    if not re.search("['\"%]", line):
        return [cell.strip() for cell in line.split(",")]
    cells = [""]
    for piece in _PIECE.findall(line):
        if piece == "%":
            break
        if piece == ",":
            cells.append("")
        else:
            cells[-1] += piece
    return [cell.strip() for cell in cells]


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    if len(code) == 1:
        return {"n": "\n", "r": "\r", "t": "\t"}.get(code, code)
    return chr(int(code[1:], 16) if code[0] == "u" else int(code, 8))


def _unquoted(cell: str) -> str:
    if cell[:1] not in "'\"" or not re.fullmatch(_QUOTED, cell):
        return cell
    text = _ESCAPE.sub(_unescaped, cell[1:-1])
    if text.isascii():
        return text
    # Java escapes a rare character as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _value(cell: str, can_be_question_mark: bool) -> str:
    """A cell's text. A bare ? is a gap, and in quotes it can be a value like any other."""
    return "" if can_be_question_mark and cell == "?" else _unquoted(cell)


def read_arff(text: str, notes: list[str]) -> RawTable:
    lines = ((number, line.strip()) for number, line in enumerate(text.split("\n"), start=1))
    lines = ((number, line) for number, line in lines if line and not line.startswith("%"))
    attributes: list[tuple[str, str]] = []
    roles: dict[str, list[str]] = {}
    for number, line in lines:
        keyword, rest = [*line.split(maxsplit=1), ""][:2]
        keyword = keyword.lower()
        if keyword == "@data":
            break
        if found := _ATTRIBUTE.fullmatch(line):
            attributes.append((_unquoted(found[1]), found[2]))
            if found[2].lower().startswith("relational"):
                raise DataError(
                    f"Line {number} declares a relational attribute, a table within each row, "
                    "which goodsim cannot use. Flatten it, as Weka's MultiInstanceToPropositional "
                    "does."
                )
        elif keyword in ("@input", "@inputs", "@output", "@outputs"):
            roles[keyword.rstrip("s")] = list(map(_unquoted, _cells(rest)))
        elif keyword != "@relation":
            raise DataError(
                f"Line {number} of the ARFF header is not understood: {line[:40]!r}. Is @data "
                "missing?"
            )
    n_lines = sum(1 for _ in re.finditer(r"(?m)^[ \t]*[^%@\s]", text))
    limits.check_shape(n_lines, len(attributes))  # a sparse row is short only in the file
    names = unique_names([name for name, _ in attributes], notes)
    kinds = [kind for _, kind in attributes]
    grid = text_grid(_data_rows(lines, kinds), strip=False)
    if not len(grid):
        raise DataError("The ARFF file has no rows after @data. Check that it is complete.")

    table = RawTable(grid.set_axis(names, axis=1), notes, decimal=".")
    table.label = next((name for name in roles.get("@output", []) if name in names), None)
    for name, kind in zip(names, kinds, strict=True):
        if table.label and name != table.label and name not in roles.get("@input", [name]):
            table.declared[name] = IGNORE
            notes.append(f"Column {name!r} was set aside, as @inputs leaves it out.")
        elif _NUMERIC.match(kind):
            table.declared[name] = NUMBER
        elif kind.startswith("{") or _is_string(kind):
            table.declared[name] = CATEGORY
        elif kind.lower().startswith("date"):
            table.set_aside[name] = DATES
        if kind.startswith("{"):
            _spell_as_declared(table, name, _declared_values(kind))
        elif _is_string(kind):
            table.cells[name] = table.cells[name].str.strip()
            table.categories[name] = tuple(filter(None, table.cells[name].unique()))
    return table


def _is_string(kind: str) -> bool:
    return kind.lower().startswith("string")


def _declared_values(kind: str) -> list[str]:
    listed = kind[1:].rpartition("}")[0]
    cells = _cells(listed)
    if len(cells) == 1:  # Weka also parts them by spaces
        cells = re.findall(rf"{_QUOTED}|\S+", listed) or cells
    return [_value(cell, True) for cell in cells]


def _spell_as_declared(table: RawTable, name: str, declared: list[str]) -> None:
    """Record a column's classes, without outer spaces unless those alone tell two apart.

    A cell that differs from just one of them, in case or spaces, is that one.
    """
    can_strip = len(set(map(str.strip, declared))) == len(set(declared))
    usual = {value: value.strip() if can_strip else value for value in declared}
    table.categories[name] = tuple(filter(None, usual.values()))
    alike = defaultdict(list)
    for value in table.categories[name]:
        alike[value.strip().casefold()].append(value)
    cells = table.cells[name]
    found = [cell for cell in cells.unique() if cell not in ("", "?", "<null>")]
    strays = [cell for cell in found if cell not in usual]
    for cell in strays:
        same = alike[cell.strip().casefold()]
        usual[cell] = same[0] if len(same) == 1 else cell.strip()
    if strays:
        table.notes.append(
            f"Column {name!r} has values that the header does not declare: {first_few(strays)}."
        )
    if changes := {cell: usual[cell] for cell in found if usual[cell] != cell}:
        table.cells[name] = cells.replace(changes)


def _data_rows(
    lines: Iterator[tuple[int, str]], kinds: list[str]
) -> Iterator[tuple[int, list[str]]]:
    """Yield each data row's line and cells, with sparse rows filled out."""
    # What a sparse row leaves out is 0, which for a category means its first value.
    absent = [
        _declared_values(kind)[0] if kind.startswith("{") else "0" if _NUMERIC.match(kind) else ""
        for kind in kinds
    ]
    questions = [
        _is_string(kind) or (kind.startswith("{") and "?" in map(str.strip, _declared_values(kind)))
        for kind in kinds
    ]
    for number, line in lines:
        if re.search(r",\s*\{[\d.]+\}$", line):
            raise DataError(
                f"Line {number} gives its row a weight, which goodsim cannot use. Remove the "
                "weights."
            )
        if line.startswith("{"):
            row = absent.copy()
            for entry in filter(None, _cells(line[1:].rpartition("}")[0] if "}" in line else "?")):
                found = re.fullmatch(r"([0-9]{1,9})\s+(.+)", entry)
                if not found or int(found[1]) >= len(kinds):
                    raise DataError(
                        f"Line {number} has the entry {entry[:40]!r}, where a position from 0 to "
                        f"{len(kinds) - 1} and a value are expected. Correct it."
                    )
                row[int(found[1])] = _value(found[2], questions[int(found[1])])
        else:
            row = _cells(line)
            if len(row) == len(kinds) + 1 and not row[-1]:
                row.pop()
            if len(row) == 1:
                row = re.findall(rf"{_QUOTED}|\S+", row[0]) if len(kinds) > 1 else row
            if len(row) != len(kinds):
                raise DataError(
                    f"Line {number} has {len(row)} values for {len(kinds)} attributes. Write ? "
                    "for a missing one."
                )
            row = list(map(_value, row, questions))
        yield number, row
