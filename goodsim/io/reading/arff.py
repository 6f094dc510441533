"""ARFF, with KEEL's dialect and sparse rows. SciPy's reader knows neither, nor text attributes."""

import re
from collections.abc import Iterator

from goodsim import limits
from goodsim.errors import DataError
from goodsim.io.reading.layout import unique_names
from goodsim.io.reading.table import CATEGORY, IGNORE, NUMBER, RawTable, text_grid

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_PIECE = re.compile(rf"{_QUOTED}|[^,%'\"]+|.")
_NUMERIC = re.compile("numeric|real|integer", re.IGNORECASE)


def looks_like_arff(text: str) -> bool:
    lines = (line.strip() for line in text[:200_000].split("\n"))
    first = next((line for line in lines if line and not line.startswith("%")), "")
    return first.lower().startswith(("@relation", "@attribute"))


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


def _unquoted(cell: str) -> str:
    return (
        re.sub(r"\\(.)", r"\1", cell[1:-1])
        if cell[:1] in "'\"" and re.fullmatch(_QUOTED, cell)
        else cell
    )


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
    grid = text_grid(_data_rows(lines, kinds))
    if not len(grid):
        raise DataError("The ARFF file has no rows after @data. Check that it is complete.")

    table = RawTable(grid.set_axis(names, axis=1), notes, decimal=".")
    table.label = next((name for name in roles.get("@output", []) if name in names), None)
    for name, kind in zip(names, kinds, strict=True):
        if (
            name != table.label
            and "@input" in roles
            and name not in roles["@input"]
            and table.label
        ):
            table.declared[name] = IGNORE
            notes.append(f"Column {name!r} was set aside, as @inputs leaves it out.")
        elif kind.startswith("{") or _NUMERIC.match(kind):
            table.declared[name] = CATEGORY if kind.startswith("{") else NUMBER
        if kind.startswith("{"):
            table.categories[name] = tuple(set(_declared_values(kind)) - {"?", ""})
    return table


def _declared_values(kind: str) -> list[str]:
    return list(map(_unquoted, _cells(kind[1:].rpartition("}")[0])))


def _data_rows(
    lines: Iterator[tuple[int, str]], kinds: list[str]
) -> Iterator[tuple[int, list[str]]]:
    """Yield each data row's line and cells, with sparse rows filled out."""
    # What a sparse row leaves out is 0, which for a category means its first value.
    absent = [
        _declared_values(kind)[0] if kind.startswith("{") else "0" if _NUMERIC.match(kind) else ""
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
                row[int(found[1])] = _unquoted(found[2])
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
            row = list(map(_unquoted, row))
        yield number, row
