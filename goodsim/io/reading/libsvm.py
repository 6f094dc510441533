"""LIBSVM's sparse format, through scikit-learn."""

import io
import re
from itertools import islice

import numpy as np
import pyarrow as pa
from sklearn.datasets import load_svmlight_file

from goodsim import limits
from goodsim.errors import DataError, warn
from goodsim.io.reading.table import TEXT, RawTable, damage_explained

_ENTRY = r"(?:0|[1-9][0-9]{0,9}):[-+]?(?:[0-9.]+(?:[eE][-+]?[0-9]+)?|(?i:nan|inf))"
_ROW = re.compile(rf"(?:([^\s:,;]+)(?:\s+|$))?(?:qid:\S+\s+)?((?:{_ENTRY}(?:\s+|$))*+)")


def is_libsvm(text: str) -> bool:
    lines = [line[0] for line in islice(re.finditer(r"(?m)^[ \t]*+[^#\s][^#\n]*", text), 20)]
    # A word before a lone "3:10" is more likely a day and a time.
    label = r"(?:[-+]?[0-9.,?]+\s+|\w+\s+(?=\S+\s+\S+:))?(?:qid:\S+\s+)?"
    n_rows = sum(bool(re.match(rf"\s*{label}{_ENTRY}(?!\S)", line)) for line in lines)
    return n_rows > sum(len(line.split()) > 1 for line in lines) / 2


def read_libsvm(text: str) -> RawTable:
    labels, entries = {}, []
    for number, line in enumerate(text.split("\n"), start=1):
        if not (line := line.partition("#")[0].strip()):
            continue
        if not (row := _ROW.fullmatch(line)):
            expected = "LIBSVM's one label and then entries such as 3:0.5"
            raise DataError(f"Line {number} is not {expected}: {line[:40]!r}. Correct it.")
        labels[number] = row[1] or ""
        entries.append(f"0 {row[2]}\n")  # scikit-learn needs a label, and one that is a number
    with damage_explained("LIBSVM file, whose indices must rise along each line"):
        matrix = load_svmlight_file(io.BytesIO("".join(entries).encode()), zero_based=True)[0]
    first = 0 if 0 in matrix.indices else 1
    limits.check_shape(matrix.shape[0], matrix.shape[1] - first)
    dense = matrix.toarray(order="F")
    columns = {f"x{index}": pa.array(dense[:, index]) for index in range(first, dense.shape[1])}
    warn("The file is in LIBSVM's format, so an entry that is left out is 0, not missing.")
    table = RawTable(columns, np.array(list(labels)), decimal=".", is_sparse=True)
    if any(labels.values()):
        table.columns = {"label": pa.array(list(labels.values()), TEXT), **columns}
        table.label = "label"
    return table
