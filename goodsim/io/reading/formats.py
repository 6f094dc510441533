"""Telling a file's format from its content, and reading its cells with that format's reader."""

from contextlib import suppress

from goodsim.errors import DataError
from goodsim.io.reading import signatures
from goodsim.io.reading.arff import looks_like_arff, read_arff
from goodsim.io.reading.delimited import read_delimited
from goodsim.io.reading.encodings import decoded
from goodsim.io.reading.libsvm import looks_like_libsvm, read_libsvm
from goodsim.io.reading.parquet import read_parquet
from goodsim.io.reading.table import Overrides, RawTable
from goodsim.io.reading.workbooks.reader import opened, read_workbook

_WORKBOOKS = (*signatures.ZIP, signatures.OLE)


def sheet_names(content: bytes) -> tuple[str, ...]:
    """The sheets of a workbook, unpacked, even if none has a table. Any other file has none."""
    if content.startswith(_WORKBOOKS):
        with suppress(DataError), opened(content) as sheets:
            return tuple(sheet.title for sheet in sheets)
    return ()


def read_table(content: bytes, overrides: Overrides) -> RawTable:
    """Tell the format from the content, and read the cells with that format's reader."""
    notes: list[str] = []
    if content.startswith(_WORKBOOKS):
        table = read_workbook(content, overrides, notes)
    elif signatures.is_parquet(content):
        table = read_parquet(content, notes)
    else:
        text, encoding = decoded(content, notes, overrides.encoding)
        if looks_like_arff(text):
            table = read_arff(text, notes)
        elif overrides.separator is None and looks_like_libsvm(text):
            table = read_libsvm(text, notes)
        else:
            signatures.refuse_other_texts(text)
            table = read_delimited(text, overrides, notes)
        table.encoding = encoding
    table.overrides = overrides
    table.decimal = overrides.decimal or table.decimal
    if overrides.missing is not None:
        table.missing = overrides.missing
    return table
