"""Telling a file's format from its content, and reading its cells with that format's reader."""

import re
import unicodedata
from collections.abc import Sequence

import chardet

from goodsim.errors import DataError, collect_notes, warn
from goodsim.io.reading.arff import is_arff, read_arff
from goodsim.io.reading.delimited import read_delimited
from goodsim.io.reading.libsvm import is_libsvm, read_libsvm
from goodsim.io.reading.npz import is_npz, read_npz
from goodsim.io.reading.options import ReadingOptions
from goodsim.io.reading.parquet import read_parquet
from goodsim.io.reading.source import PARQUET, XLS, ZIP
from goodsim.io.reading.table import RawTable
from goodsim.io.reading.workbook import read_workbook
from goodsim.option_hints import OPTIONS, set_option

FORMATS = (
    "delimited text, .xlsx, .xls, .ods, Parquet, .npz, ARFF, Orange or LIBSVM, plain or in .gz, "
    ".zip, .bz2 or .xz"
)
_OTHER_FORMAT = f"goodsim does not read this file. Export the table as {FORMATS}."
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_OLDER = ("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "gb18030", "cp932", "cp949")
# JSON and markup would otherwise be split at their commas.
_NESTED_TEXT = re.compile(r'(?i)\s*(\{\s*"|\[\s*[\[{]|<[?!]|<(html|table)|<\w+>\s*<|%PDF)')


def read_table(
    content: bytes,
    options: ReadingOptions,
    remembered: ReadingOptions | None = None,
    names: Sequence[str] = (),
) -> RawTable:
    """Read an unpacked file's cells. A model gives its `remembered` options and its `names`."""
    remembered = remembered or ReadingOptions()
    with collect_notes() as notes:
        if is_npz(content):
            table = read_npz(content, options, names)
        elif content.startswith((ZIP, XLS)):
            table = read_workbook(content, options, remembered.sheet, names)
        elif content.startswith(PARQUET):
            table = read_parquet(content)
        else:
            text, encoding = text_of(content, options.encoding, remembered.encoding)
            if _NESTED_TEXT.match(text):
                raise DataError(_OTHER_FORMAT)
            if is_arff(text):
                table = read_arff(text)
            elif options.separator is None and is_libsvm(text):
                table = read_libsvm(text)
            else:
                table = read_delimited(text, options, remembered.separator, names)
            table.encoding = encoding
    table.notes = notes
    return table


def text_of(content: bytes, given: str | None, remembered: str | None) -> tuple[str, str]:
    """Decode a file, and name its encoding. A `remembered` one stands in for the older ones."""
    encoding = given or chardet.detect(
        content,
        include_encodings=[*_UNICODE, *([remembered] if remembered else _OLDER)],
        max_bytes=len(content) or 1,
        no_match_encoding=None,
        compat_names=False,
    ).get("encoding")
    if encoding is None:
        raise DataError(f"{_OTHER_FORMAT} If it is text, {set_option('encoding')}.")
    try:
        text = unicodedata.normalize("NFC", content.decode(encoding).removeprefix("\ufeff"))
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        way_out = f"Save the file as UTF-8, or {set_option('encoding')}."
        raise DataError(f"Line {line} is not {encoding}. {way_out}") from None
    if not given and encoding not in _UNICODE and (accent := re.search(r"[^\0-~]", text)):
        word = re.findall(r"\w*[^\0-~]\w*", text[max(0, accent.start() - 9) : accent.end() + 9])
        title = OPTIONS["encoding"].choices.get(encoding, encoding)
        warn(f"The text was read as {title}. If {word[0]!r} is wrong, {set_option('encoding')}.")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", ""), encoding
