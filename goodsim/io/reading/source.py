"""From a path or a file to its bytes, unpacked and within the limits on size."""

import bz2
import gzip
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from goodsim import limits
from goodsim.errors import DataError
from goodsim.io.reading import signatures
from goodsim.io.reading.encodings import decoded
from goodsim.text import first_few

PIECE_BYTES = 1 << 24
LINES_OUTSIDE_THE_TABLE = 10_000  # titles, comments and an ARFF header
LINES_TO_A_ROW = 3  # on average, where cells may hold line breaks or blank lines part the rows
MOST_LAYERS = 3  # of packing, as in a gzipped table inside a zip file
_PACKINGS: dict[str, tuple[bytes, Callable[[Any], Any]]] = {
    "gzip": (rb"\x1f\x8b", gzip.open),
    "bzip2": (rb"BZh[1-9](1AY&SY|\x17rE8P)", bz2.open),
    "xz": (rb"\xfd7zXZ\x00", lzma.open),
}
# What systems add to a zip file, and the papers that come with a table.
_BESIDE_THE_TABLE = re.compile(
    r"(^|/)(__MACOSX/|\.[^./]|thumbs\.db$|desktop\.ini$|(readme|licen[cs]e|citation)[^/]*$|index$)"
    r"|\.(md|names|pdf|docx?|html?|png|jpe?g)$",
    re.IGNORECASE,
)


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
    return _unpacked(content), name


def decode(content: bytes, notes: list[str], encoding: str | None = None) -> str:
    """A text file's text. A workbook or a Parquet file is refused, for its control characters."""
    return decoded(content, notes, encoding)[0]


def fewest_rows(n_lines: int, may_be_spread: bool) -> int:
    """A lower bound on the rows in this many lines. `may_be_spread` if a row can take several."""
    return max(0, n_lines - LINES_OUTSIDE_THE_TABLE) // (LINES_TO_A_ROW if may_be_spread else 1)


def _check_size(stream: Any) -> None:
    """Refuse a file that is clearly past a size limit, without holding all of it in memory."""
    n_lines, may_be_spread, width = 0, False, 0
    for at, piece in enumerate(_pieces(stream)):
        if not at and not _is_binary(piece):
            signatures.refuse_other_formats(piece)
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


def _is_binary(head: bytes) -> bool:
    is_packed = any(re.match(signature, head) for signature, _ in _PACKINGS.values())
    return is_packed or head.startswith((*signatures.ZIP, signatures.OLE, b"PAR1"))


def _unpacked(content: bytes) -> bytes:
    _check_size(io.BytesIO(content))
    for _ in range(MOST_LAYERS + 1):
        if not (packing := _packing(content)):
            return content
        kind, opened = packing
        try:
            # The stated size can be false, so a first pass counts without keeping.
            _check_size(opened(io.BytesIO(content)))
            content = b"".join(_pieces(opened(io.BytesIO(content))))
        except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
            raise DataError(
                f"The {kind} file is damaged ({error}). Pack or download it again."
            ) from None
    raise DataError(f"The file is packed more than {MOST_LAYERS} times over. Unpack it first.")


def _packing(content: bytes) -> tuple[str, Callable[[Any], Any]] | None:
    """The name of the content's packing, if it has one, and a function that opens what is in it."""
    for kind, (signature, opened) in _PACKINGS.items():
        if re.match(signature, content):
            return kind, opened
    if content.startswith(signatures.ZIP) and not signatures.workbook_kind(content):
        return "zip", _open_only_table
    return None


def _open_only_table(file: Any) -> Any:
    archive = zipfile.ZipFile(file)
    members = [member for member in archive.infolist() if not member.filename.endswith("/")]
    tables = [member for member in members if not _BESIDE_THE_TABLE.search(member.filename)]
    tables = tables or members
    if not tables:
        raise DataError("The zip file is empty. Pack or download it again.")
    if len(tables) > 1:
        raise DataError(
            f"The zip file holds {len(tables):,} files, "
            f"{first_few(member.filename for member in tables)}. Unpack it, and give one of them."
        )
    if tables[0].flag_bits & 1:
        raise DataError("The zip file is password-protected. Unpack it, and give the table inside.")
    limits.check_bytes(tables[0].file_size)
    with signatures.damage_explained("zip file"):  # such as a method that Python lacks
        return archive.open(tables[0])
