"""Telling a file's format from its content, and reading its cells with that format's reader."""

from goodsim.errors import DataError
from goodsim.io.reading.arff import looks_like_arff, read_arff
from goodsim.io.reading.binary import read_parquet, read_workbook
from goodsim.io.reading.delimited import read_delimited
from goodsim.io.reading.libsvm import looks_like_libsvm, read_libsvm
from goodsim.io.reading.source import decode
from goodsim.io.reading.table import Overrides, RawTable


def read_table(content: bytes, overrides: Overrides) -> RawTable:
    """Tell the format from the content, and read the cells with that format's reader."""
    notes: list[str] = []
    if content.startswith(b"PK\x03\x04"):
        table = read_workbook(content, overrides, notes)
    elif content.startswith(b"PAR1") and b"\x00" in content:
        table = read_parquet(content, notes)
    elif content.startswith(b"\xd0\xcf\x11\xe0"):
        raise DataError(
            "This is an old or a password-protected Excel file. Save it as plain .xlsx or CSV."
        )
    else:
        text = decode(content, notes)
        if looks_like_arff(text):
            table = read_arff(text, notes)
        elif overrides.separator is None and looks_like_libsvm(text):
            table = read_libsvm(text, notes)
        elif text.lstrip()[:2].lower() in ('{"', "[{", "{\n", "[\n", "<?", "<!", "<h"):
            raise DataError("This looks like JSON, XML or a web page. Save the table as CSV.")
        else:
            table = read_delimited(text, overrides, notes)
    table.decimal = overrides.decimal or table.decimal
    if overrides.missing is not None:
        table.missing = overrides.missing
    return table
