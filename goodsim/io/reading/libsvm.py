"""LIBSVM's sparse format. scikit-learn's reader names no line in errors, and takes any index."""

import re
from array import array
from itertools import islice

import numpy as np
import pandas as pd

from goodsim import limits
from goodsim.errors import DataError
from goodsim.io.reading.table import NUMBER, TEXT, RawTable

_ROW = re.compile(r"([^\s:,;]+\s+|[0-9]+(,[0-9]+)+ )?(qid:\S+\s+)?([0-9]+:[^\s:,;]+(\s+|$))+")
# "1 3:10" is a row. A time of day follows a day or a date, or has a leading zero.
_TIME = re.compile(r"\S+\s+([01]?[0-9]|2[0-3]):[0-5][0-9]")
_LABEL_AND_INDEX = re.compile(r"[-+]?[0-9]+(\.[0-9]*)?\s+(0|[1-9][0-9]*):")


def looks_like_libsvm(text: str) -> bool:
    # The first entries of the first lines that are not comments.
    found = islice(re.finditer(r"(?m)^[ \t]*+[^#\s][^#\n]*", text), 20)
    lines = [" ".join(line[0].split(maxsplit=50)[:50]) for line in found]
    rows = list(filter(_ROW.fullmatch, lines))
    alone = sum(len(line.split()) == 1 and line not in rows for line in lines)
    are_times = all(map(_TIME.fullmatch, rows)) and not all(map(_LABEL_AND_INDEX.match, rows))
    return len(rows) > (len(lines) - alone) / 2 and not are_times


def read_libsvm(text: str, notes: list[str]) -> RawTable:
    lines: list[int] = []
    labels = []
    rows, indices, values = array("q"), array("q"), array("d")
    widest = 0
    for number, line in enumerate(text.split("\n"), start=1):
        if not (entries := line.partition("#")[0].split()):
            continue
        labels.append("" if ":" in entries[0] else entries.pop(0))
        if "," in labels[-1]:
            raise DataError(
                f"Line {number} has several labels, {labels[-1][:40]!r}, and goodsim learns one "
                "for each row. Keep one of them."
            )
        seen = set()
        for entry in entries:
            index, _, value = entry.partition(":")
            if index == "qid":
                continue
            try:
                position, amount = int(index), float(value)
            except ValueError:
                position = -1
            if position < 0 or position in seen:
                raise DataError(
                    f"Line {number} has {entry[:40]!r}, where a new index, a colon and a number "
                    "are expected. Correct it."
                )
            seen.add(position)
            if position > widest:
                limits.check_shape(0, widest := position, f" (line {number} has that index)")
            rows.append(len(lines))
            indices.append(position)
            values.append(amount)
        lines.append(number)
        limits.check_shape(len(lines), widest)

    dense = np.zeros((len(lines), widest + 1))
    dense[np.array(rows, dtype=int), np.array(indices, dtype=int)] = values
    first = 0 if 0 in indices else 1
    cells = pd.DataFrame(
        dense[:, first:], lines, [f"x{index}" for index in range(first, widest + 1)]
    )
    notes.append("The file is in LIBSVM's format, so an entry that is left out is 0, not missing.")
    table = RawTable(
        cells, notes, dict.fromkeys(cells.columns, NUMBER), decimal=".", is_sparse=True
    )
    if any(labels):
        table.cells = pd.concat([pd.Series(labels, lines, dtype=TEXT, name="label"), cells], axis=1)
        table.label = "label"
    return table
