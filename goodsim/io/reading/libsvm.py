"""LIBSVM's sparse format, through scikit-learn."""

import io
import re
from itertools import islice

import numpy as np
import pyarrow as pa
from sklearn.datasets import load_svmlight_file

from goodsim import limits
from goodsim.errors import DataError
from goodsim.io.reading.table import TEXT, RawTable, damage_explained

_ENTRY = r"(?:0|[1-9][0-9]{0,9}):[-+]?(?:[0-9.]+(?:[eE][-+]?[0-9]+)?|nan|inf)"
_ROW = re.compile(rf"(?:([^\s:,;]+)(?:\s+|$))?(?:qid:\S+\s+)?((?:{_ENTRY}(?:\s+|$))*+)")


def is_libsvm(text: str) -> bool:
    lines = (line[0] for line in re.finditer(r"(?m)^[ \t]*+[^#\s][^#\n]*", text))
    # A word before something like "3:10" is more likely a day and a time.
    start = re.compile(
        rf"\s*(?:[-+0-9.,]+\s+|\w+\s+(?=\S+\s+\S+:))?(?:qid:\S+\s+)?{_ENTRY}(?:\s|$)"
    )
    rows = [
        bool(start.match(line)) for line in islice(lines, 20) if ":" in line or line.split()[1:]
    ]
    return sum(rows) > len(rows) / 2


def read_libsvm(text: str) -> RawTable:
    labels, entries = {}, []
    for number, line in enumerate(text.split("\n"), start=1):
        if not (line := line.partition("#")[0].strip()):
            continue
        if not (row := _ROW.fullmatch(line)):
            raise DataError(
                f"Line {number} is not LIBSVM's one label and then entries such as 3:0.5: "
                f"{line[:40]!r}. Correct it."
            )
        labels[number] = row[1] or ""
        entries.append(f"0 {row[2]}\n")  # scikit-learn needs a label, and one that is a number
    with damage_explained("LIBSVM file"):
        matrix = load_svmlight_file(io.BytesIO("".join(entries).encode()), zero_based=True)[0]
    first = 0 if 0 in matrix.indices else 1
    limits.check_shape(matrix.shape[0], matrix.shape[1] - first)
    dense = matrix.toarray(order="F")
    columns = {f"x{index}": pa.array(dense[:, index]) for index in range(first, dense.shape[1])}
    notes = ["The file is in LIBSVM's format, so an entry that is left out is 0, not missing."]
    table = RawTable(columns, np.array(list(labels)), notes, decimal=".", is_sparse=True)
    if any(labels.values()):
        table.columns = {"label": pa.array(list(labels.values()), TEXT), **columns}
        table.label = "label"
    return table
