"""From a path or a file to its bytes, and from bytes to text."""

import codecs
import gzip
import io
import os
import re
import unicodedata
import zlib
from pathlib import Path
from typing import Any

from goodsim import limits
from goodsim.errors import DataError

PIECE = 1 << 24
MARKS = {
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
    return (_gunzip(content) if content.startswith(b"\x1f\x8b") else content), name


def _pieces(stream: Any) -> Any:
    size = 0
    while piece := stream.read(PIECE):
        size += len(piece)
        limits.check_bytes(size)
        yield piece


def _gunzip(packed: bytes) -> bytes:
    try:
        # The stated size can be false, so a first pass counts without keeping.
        for _ in _pieces(gzip.GzipFile(fileobj=io.BytesIO(packed))):
            pass
        return gzip.decompress(packed)
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"The gzip file is damaged ({error}). Pack or download it again.") from None


def decode(content: bytes, notes: list[str]) -> str:
    """Text with \\n for every kind of line end."""
    encoding = next((name for mark, name in MARKS.items() if content.startswith(mark)), None)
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
    if re.search(r"[\x00-\x08\x0e-\x1a]", text):
        raise DataError(
            "The file is not a table that goodsim knows. Save it as CSV, .xlsx, Parquet, ARFF "
            "or LIBSVM."
        )
    text = unicodedata.normalize("NFC", text)  # macOS writes an accent apart from its letter
    return text.replace("\r\n", "\n").replace("\r", "\n")
