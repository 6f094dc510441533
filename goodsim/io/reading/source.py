"""From a path or a file to its bytes, and from bytes to text."""

import codecs
import gzip
import io
import os
import re
import unicodedata
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from goodsim import limits
from goodsim.errors import DataError

PIECE_BYTES = 1 << 24
LINES_OUTSIDE_THE_TABLE = 10_000  # titles, comments and an ARFF header
LINES_TO_A_ROW = 3  # on average, where cells may hold line breaks or blank lines part the rows
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def content_of(source: Any) -> tuple[bytes, str]:
    """The unpacked bytes, and a name for the dataset."""
    if isinstance(source, str | os.PathLike):
        try:
            limits.check_bytes(Path(source).stat().st_size)
            content = Path(source).read_bytes()
        except OSError as error:
            raise DataError(f"Cannot read {source}: {error.strerror}. Check the path.") from None
        name = Path(source).name
    else:
        if not hasattr(source, "read") or isinstance(source, io.TextIOBase):
            raise TypeError('source must be a path, or a file opened in binary mode ("rb").')
        content = b"".join(_pieces(source))
        name = Path(str(getattr(source, "name", "Your data"))).name
    if content.startswith(b"\x1f\x8b"):
        return _gunzip(content), name
    _check_size(io.BytesIO(content))
    return content, name


def fewest_rows(n_lines: int, may_be_spread: bool) -> int:
    """A lower bound on the rows in this many lines. `may_be_spread` if a row can take several."""
    return max(0, n_lines - LINES_OUTSIDE_THE_TABLE) // (LINES_TO_A_ROW if may_be_spread else 1)


def _check_size(stream: Any) -> None:
    """Refuse a file that is clearly past a size limit, without holding all of it in memory."""
    n_lines, may_be_spread, width = 0, False, 0
    for at, piece in enumerate(_pieces(stream)):
        if not at and not piece.startswith((b"PK\x03\x04", b"PAR1")):
            width = _fewest_columns(piece) if len(piece) == PIECE_BYTES else 1
        if not width:  # not text
            continue
        n_ends = piece.count(b"\n") or piece.count(b"\r")
        if not n_ends and len(piece) == PIECE_BYTES:
            raise DataError(
                f"A line is over the limit of {PIECE_BYTES // 10**6} MB. Check that the file is "
                f"a table, with a line for each row and at most {limits.MAX_COLUMNS:,} columns."
            )
        n_lines += n_ends
        may_be_spread = (
            may_be_spread
            or b'"' in piece
            or any(
                mark in piece[: PIECE_BYTES // 16] for mark in (b"\n\n", b"\n\r", b"\r\r", b"\x00")
            )
        )
        limits.check_shape(fewest_rows(n_lines, may_be_spread), width)


def _fewest_columns(piece: bytes) -> int:
    """A lower bound on the number of columns, from the last lines of a piece of text.

    It is the smallest count under any separator that all of those lines have.
    """
    lines = re.sub(rb'"[^"\n]*"', b"x", piece[-500_000:]).splitlines()[1:-1]
    lines = [line for line in lines if line.strip()]
    widths = [
        min((len(line.split(mark)) for line in lines[-20:]), default=1)
        for mark in (b",", b";", b"\t", b"|", None)
    ]
    return min((width for width in widths if width > 1), default=1)


def _pieces(stream: Any) -> Iterator[bytes]:
    size = 0
    while piece := stream.read(PIECE_BYTES):
        size += len(piece)
        limits.check_bytes(size)
        yield piece


def _gunzip(packed: bytes) -> bytes:
    try:
        # The stated size can be false, so a first pass counts without keeping.
        _check_size(gzip.GzipFile(fileobj=io.BytesIO(packed)))
        return gzip.decompress(packed)
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"The gzip file is damaged ({error}). Pack or download it again.") from None


def decode(content: bytes, notes: list[str]) -> str:
    """Guess the encoding and decode the text, with \\n for every kind of line end."""
    encoding = next(
        (name for mark, name in BYTE_ORDER_MARKS.items() if content.startswith(mark)), None
    )
    head = content[:2000]
    if encoding is None and head.count(0) > len(head) / 4:
        encoding = "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    try:
        text = content.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        if encoding:
            raise DataError(f"The file is not valid {encoding}. Save it again as UTF-8.") from None
        text, encoding = content.decode("cp1252", errors="replace"), "Windows-1252"
    if encoding and encoding != "utf-8-sig":
        notes.append(f"The text was read as {encoding.upper().replace('WINDOWS', 'Windows')}.")
    text = text.rstrip("\x1a\x00").lstrip("\ufeff")
    if control := re.search(r"[\x00-\x08\x0e-\x1a]", text):
        line = text.count("\n", 0, control.start()) + 1
        raise DataError(
            f"The file is not a table that goodsim knows: line {line} has the control character "
            f"{control[0]!r}. Remove it, or save the table as CSV, .xlsx, Parquet, ARFF or LIBSVM."
        )
    text = unicodedata.normalize("NFC", text)  # macOS writes an accent apart from its letter
    return text.replace("\r\n", "\n").replace("\r", "\n")
