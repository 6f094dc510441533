"""From a path or a file to its unpacked bytes, and from bytes to text."""

import bz2
import gzip
import io
import lzma
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from goodsim import limits
from goodsim.errors import DataError
from goodsim.io.reading.delimited import SEPARATORS, first_rows, guess_dialect
from goodsim.io.reading.table import damage_explained
from goodsim.text import first_few

ZIP, XLS, PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1\x15"

_PACKINGS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh.1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_MOST_LAYERS = 2  # as in a gzipped table inside a zip file
# What systems add to a zip file, and the papers that come with a table.
_BESIDE_THE_TABLE = re.compile(
    r"(?i)/$|(^|/)(__MACOSX/|\.[^./]|readme|licen[cs]e|index$)|\.(md|names|pdf|docx?|html?|png)$"
)


def content_of(source: Any) -> tuple[bytes, str]:
    """The unpacked bytes of a path or a binary file, and a name for the dataset."""
    if isinstance(source, str | os.PathLike):
        try:
            with open(source, "rb") as file:
                return content_of(file)
        except OSError as error:
            raise DataError(f"Cannot read {source}: {error.strerror}. Check the path.") from None
    if not hasattr(source, "read") or isinstance(source, io.TextIOBase):
        raise TypeError('source must be a path, or a file opened in binary mode ("rb").')
    name = Path(str(getattr(source, "name", "Your data"))).name
    if not (isinstance(source, io.IOBase) and source.seekable() and source.tell() == 0):
        source = io.BytesIO(b"".join(_pieces(source)))
    with damage_explained("archive"), ExitStack() as opened:
        for _ in range(_MOST_LAYERS):
            if inner := _unpacking(source):
                source = opened.enter_context(inner)
        # A first pass keeps nothing, so that a file past a limit never fills the memory.
        _check_size(source)
        source.seek(0)
        return source.read(), name


def _unpacking(file: Any) -> Any:
    """A stream of what is packed in the file, or None if it is not packed."""
    start = file.read(10)
    file.seek(0)
    for signature, open_packed in _PACKINGS.items():
        if re.match(signature, start):
            return open_packed(file)
    if not start.startswith(ZIP):
        return None
    archive = zipfile.ZipFile(file)
    limits.check_bytes(sum(member.file_size for member in archive.infolist()))
    if {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):  # a workbook
        file.seek(0)
        return None
    tables = [name for name in archive.namelist() if not _BESIDE_THE_TABLE.search(name)]
    if len(tables) != 1:
        raise DataError(
            f"The zip file holds {len(archive.namelist()):,} files, "
            f"{first_few(archive.namelist())}. Unpack it, and give the one with the table."
        )
    return archive.open(tables[0])


def _pieces(stream: Any) -> Iterator[bytes]:
    size = 0
    while piece := stream.read(limits.MAX_LINE_BYTES):
        size += len(piece)
        limits.check_bytes(size)
        yield piece


def _check_size(stream: Any) -> None:
    """Refuse text with too many rows or cells, or with an endless line, by counting line ends."""
    n_rows = n_quotes = width = 0
    is_text = True
    for at, piece in enumerate(_pieces(stream)):
        is_text = is_text and not (at == 0 and piece.startswith((ZIP, XLS, PARQUET)))
        if not is_text or (at == 0 and len(piece) < limits.MAX_LINE_BYTES):
            continue
        line_end = b"\n" if b"\n" in piece else b"\r"
        if line_end not in piece and len(piece) == limits.MAX_LINE_BYTES:
            raise DataError(
                f"A line is over the limit of {limits.MAX_LINE_BYTES // 10**6} MB. Check that the "
                "file is a table, with a line for each row."
            )
        if at == 0:
            sample = re.sub("\r\n?", "\n", piece[:1_000_000].decode("latin-1").replace("\0", ""))
            sample = re.sub(" +", " ", sample)
            width = first_rows(sample, guess_dialect(sample, list(SEPARATORS)))[1]
            # A header, comments and ARFF's declarations are no rows.
            n_rows = -1 - len(re.findall(rb"[\r\n][#%@]", b"\n" + piece))
        codes = np.frombuffer(piece, np.uint8)
        ends, quotes = np.flatnonzero(codes == ord(line_end)), np.flatnonzero(codes == ord('"'))
        is_in_quotes = (n_quotes + np.searchsorted(quotes, ends)) % 2 == 1
        is_blank = np.isin(codes[ends - 1 - (codes[ends - 1] == ord("\r"))], list(b"\r\n"))
        n_rows += int(np.sum(~is_in_quotes & ~is_blank))
        n_quotes += len(quotes)
        limits.check_shape(n_rows, min(width, limits.MAX_COLUMNS))
