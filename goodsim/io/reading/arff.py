"""ARFF, with KEEL's dialect and sparse rows. SciPy's reader knows neither, nor text attributes."""

import re

import numpy as np
import pyarrow as pa

from goodsim import limits
from goodsim.column_kinds import CATEGORY, NUMBER
from goodsim.errors import DataError, warn
from goodsim.io.reading.spellings import matches
from goodsim.io.reading.table import NO_ROWS, TEXT, Declared, RawTable, unique_names
from goodsim.text import first_few

_QUOTED = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)")
_CELL = re.compile(rf"((?:{_QUOTED}|[^,])*),")


def is_arff(text: str) -> bool:
    return re.match(r"(?i)(?:\s*+%.*+)*+\s*+@(relation|attribute)", text) is not None


def _cells(line: str) -> list[str]:
    """Split a line at commas, or else at spaces, but not inside quotes."""
    cells = _CELL.findall(line + ",") if "'" in line or '"' in line else line.split(",")
    return [cell.strip() for cell in cells] if cells[1:] else re.findall(rf"{_QUOTED}|\S+", line)


def _value(cell: str) -> str:
    """A cell's text. A bare ? is a gap, and in quotes it is a value."""
    if cell[:1] not in "'\"" or not re.fullmatch(_QUOTED, cell):
        return "" if cell in ("?", "<null>") else cell
    escaped = re.sub(r"\\([^'\"\\nrtu])", r"\1", cell[1:-1]).encode("latin-1", "backslashreplace")
    return escaped.decode("unicode_escape", "replace").encode(errors="replace").decode()


class _Attribute:
    def __init__(self, name: str, declared: str) -> None:
        self.name, self.is_date = _value(name), declared.lower().startswith("date")
        listed = declared[1:].rpartition("}")[0] if declared.startswith("{") else ""
        self.values = list(map(_value, _cells(listed)))
        self.kind = NUMBER if re.match("(?i)numeric|real|integer", declared) else CATEGORY


def read_arff(text: str) -> RawTable:
    stripped = re.sub(rf"({_QUOTED})|%.*", r"\1", text).split("\n")  # of comments
    lines = ((number, line.strip()) for number, line in enumerate(stripped, 1) if line.strip())
    attributes: list[_Attribute] = []
    roles: dict[str, list[str]] = {}
    for number, line in lines:
        keyword, rest = [*line.split(maxsplit=1), ""][:2]
        keyword = keyword.lower().rstrip("s")
        if keyword == "@data":
            break
        if (found := _ATTRIBUTE.fullmatch(line)) and not found[2].lower().startswith("relational"):
            attributes.append(_Attribute(found[1], found[2]))
        elif keyword in ("@input", "@output"):
            roles[keyword] = list(map(_value, _cells(rest)))
        elif keyword != "@relation":
            cause = f"Line {number} of the ARFF header cannot be read: {line[:60]!r}."
            way_out = "Check that @data is there, and flatten any relational attribute."
            raise DataError(f"{cause} {way_out}")
    body = dict(lines)
    if not body or not attributes:
        raise DataError(NO_ROWS)
    limits.check_shape(len(body), len(attributes))  # a sparse row is short only in the file
    rows = [_row(number, line, attributes) for number, line in body.items()]
    names = unique_names([each.name for each in attributes])
    table = RawTable({}, np.array(list(body)), decimal=".")
    table.label = next((name for name in roles.get("@output", []) if name in names), None)
    for name, attribute, cells in zip(names, attributes, zip(*rows, strict=True), strict=True):
        spelled = _as_declared(name, set(cells), attribute.values)
        table.columns[name] = pa.array([spelled[cell] for cell in cells], TEXT)
        set_aside_as = "dates" if attribute.is_date else ""
        if table.label not in (None, name) and name not in roles.get("@input", [name]):
            set_aside_as = "@inputs leaves it out"
        values = [value for value in spelled.values() if value and attribute.kind == CATEGORY]
        table.declared[name] = Declared(attribute.kind, values, set_aside_as)
    return table


def _as_declared(name: str, found: set[str], declared: list[str]) -> dict[str, str]:
    """Map each cell to the value that it is, without outer spaces unless those tell two apart."""
    can_strip = len(set(map(str.strip, declared))) == len(set(declared))
    known = matches(found, declared, by_value=False)
    if declared and (strays := sorted(found - {*declared, "", "?"})):
        warn(f"Column {name!r} has values that the header does not declare: {first_few(strays)}.")
    if declared and "?" not in declared:
        known["?"] = ""
    spelled = {cell: known.get(cell, cell) for cell in found}
    return {cell: value.strip() if can_strip else value for cell, value in spelled.items()}


def _row(number: int, line: str, attributes: list[_Attribute]) -> list[str]:
    """A data line's values, with a sparse row filled out."""
    if not line.startswith("{"):
        cells = _cells(line.removesuffix(",") if line.count(",") >= len(attributes) else line)
        if len(cells) != len(attributes):
            cause = f"Line {number} has {len(cells)} values for {len(attributes)} attributes."
            raise DataError(f"{cause} Write ? for a missing one, and remove any weight.")
        return list(map(_value, cells))
    # What a sparse row leaves out is 0, which for a category means its first value.
    row = [[*each.values, "0" if each.kind == NUMBER else ""][0] for each in attributes]
    for entry in filter(str.strip, _CELL.findall(line[1:].removesuffix("}") + ",")):
        found = re.fullmatch(r"([0-9]{1,9})\s+((?!.*\} *\{).+)", entry.strip())
        if not found or int(found[1]) >= len(row):
            raise DataError(f"Line {number} has {entry[:40]!r}, which is no position and value.")
        row[int(found[1])] = _value(found[2])
    return row
