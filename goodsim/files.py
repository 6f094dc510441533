"""Writing files that are whole, and that a spreadsheet will not run."""

import os
import re
import threading
from pathlib import Path

import pandas as pd

_FORMULA = re.compile(r"\s*[=@]|[\t\r]|\s*[-+](?![\d.,\s]*(?:[eE][-+]?\d+)?%?$)")


def write_atomically(path: Path, content: str | bytes) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_ident()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def as_csv(table: pd.DataFrame) -> str:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe."""

    def inert(cell: object) -> object:
        if not isinstance(cell, str):
            return cell
        # The writer would leave a bare carriage return unquoted, and so start a new row.
        text = cell.replace("\r\n", "\n").replace("\r", "\n")
        return f"'{text}" if _FORMULA.match(cell) else text

    safe = table.copy(deep=False)
    for position, kind in enumerate(table.dtypes):
        if kind.kind not in "iufb":
            cells = [inert(cell) for cell in table.iloc[:, position]]
            safe.isetitem(position, pd.Series(cells, table.index, dtype=object))
    return safe.to_csv(index=False, header=list(map(inert, table.columns)), lineterminator="\n")
