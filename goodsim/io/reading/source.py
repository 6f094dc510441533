"""From a path or a file to its unpacked bytes, within the limits on size."""

import bz2
import gzip
import io
import lzma
import os
import re
import zipfile
from collections import deque
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from goodsim import limits
from goodsim.errors import DataError
from goodsim.io.reading.delimited import SEPARATORS, first_rows, guess_dialect
from goodsim.io.reading.npz import is_npz
from goodsim.io.reading.table import damage_explained
from goodsim.text import first_few

ZIP, XLS, PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1\x15"
_PACKINGS: dict[bytes, Any] = {rb"\x1f\x8b": gzip, rb"BZh.1AY&SY": bz2, rb"\xfd7zXZ": lzma}
_MOST_LAYERS = 2  # as in a gzipped table inside a zip file
# What systems add to a zip file, and the papers that come with a table.
_BESIDE_THE_TABLE = re.compile(
    r"(?i)/$|(^|/)(__MACOSX/|\.[^./]|readme|licen[cs]e\b|index$)|\.(md|names|pdf|docx?|html?|png)$"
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
    with damage_explained("archive"):
        for _ in range(_MOST_LAYERS):
            source = _unpacked(source)
        # A first pass keeps nothing, so that a file past a limit never fills the memory.
        _check_size(source)
        source.seek(0)
        return source.read(), name


def _unpacked(file: Any) -> Any:
    """A stream of what is packed in the file, or the file itself."""
    start = file.read(500)
    file.seek(0)
    for signature, library in _PACKINGS.items():
        if re.match(signature, start):
            return library.open(file)
    if not start.startswith(ZIP):
        return file
    archive = zipfile.ZipFile(file)
    limits.check_bytes(sum(member.file_size for member in archive.infolist()))
    is_workbook = {"[Content_Types].xml", "content.xml"} & set(archive.namelist())
    if is_workbook or is_npz(start):
        file.seek(0)
        return file
    tables = [name for name in archive.namelist() if not _BESIDE_THE_TABLE.search(name)]
    if len(tables) != 1:
        held = f"{len(archive.namelist()):,} files, {first_few(archive.namelist())}"
        raise DataError(f"The zip file holds {held}. Unpack it, and give the one with the table.")
    return archive.open(tables[0])


def _pieces(stream: Any) -> Iterator[bytes]:
    size = 0
    while piece := stream.read(limits.MAX_LINE_BYTES):
        size += len(piece)
        limits.check_bytes(size)
        yield piece


def _check_size(stream: Any) -> None:
    """Refuse text with too many rows or cells, or with an endless line, by counting line ends."""
    pieces, n_quotes = _pieces(stream), 0
    first = next(pieces, b"")
    line_end = b"\n" if b"\n" in first else b"\r"
    if first.startswith((ZIP, XLS, PARQUET)) or len(first) < limits.MAX_LINE_BYTES:
        deque(pieces, maxlen=0)  # only their bytes are counted
        return
    sample = first[:200_000].replace(line_end, b"\n").translate(None, b"\r\0").decode("latin-1")
    sample = sample[: sample.rfind("\n") + 1] or "\n"  # a line that is cut short is slow to judge
    width = first_rows(re.sub(" +", " ", sample), guess_dialect(sample, list(SEPARATORS)))[1]
    n_rows = -1 - len(re.findall("(?m)^[#%@]", sample))  # the header, comments and declarations
    for piece in chain([first], pieces):
        if line_end not in piece and len(piece) == limits.MAX_LINE_BYTES:
            raise DataError("A line is over the limit of 16 MB. Check that each row has a line.")
        codes = np.frombuffer(piece, np.uint8)
        ends, quotes = np.flatnonzero(codes == ord(line_end)), np.flatnonzero(codes == ord('"'))
        is_in_quotes = (n_quotes + np.searchsorted(quotes, ends)) % 2 == 1
        is_blank = np.isin(codes[ends - 1 - (codes[ends - 1] == ord("\r"))], list(b"\r\n"))
        n_rows += int(np.sum(~is_in_quotes & ~is_blank))
        n_quotes += len(quotes)
        limits.check_shape(n_rows, min(width, limits.MAX_COLUMNS))
