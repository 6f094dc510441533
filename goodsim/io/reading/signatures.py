"""Telling formats by their first bytes, and refusing those that goodsim does not read by name."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from goodsim.errors import DataError

ZIP = (b"PK\x03\x04", b"PK\x05\x06")  # the second is an empty one
OLE = b"\xd0\xcf\x11\xe0"  # the container of Office files before 2007, and of encrypted ones
XLSX, ODS = ".xlsx workbook", ".ods workbook"

_EXPORT = "Export its table as CSV or Parquet."
_COPY = "Copy its table into a spreadsheet, and save that as .xlsx or CSV."
_UNPACK = "Unpack it, and give the table inside."
_SAVE = "Save it as .xlsx or CSV."
# What a file starts with, what it is, and the way out.
_OTHER_FORMATS = (
    (rb"\$FL[23]@\(#\)", "an SPSS file", _EXPORT),
    (rb"(?s).{0,200}SPSS PORT FILE", "an SPSS portable file", _EXPORT),
    (rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01", "a Stata file", _EXPORT),
    (rb"\x00{12}\xc2\xea\x81[\x60\x63]", "a SAS file", _EXPORT),
    (rb"HEADER RECORD\*{7}LIB", "a SAS transport file", _EXPORT),
    (rb"RD[ABX][23]\n", "an RData file of R's", _EXPORT),
    (rb"X\n\x00\x00\x00[\x02\x03]|A\n[23]\n\d{6}\n\d{6}\n", "an RDS file of R's", _EXPORT),
    (rb"MATLAB \d\.\d MAT-file", "a MATLAB file", _EXPORT),
    (rb"\x89HDF\r\n", "an HDF5 file", _EXPORT),
    (rb"CDF[\x01\x02\x05]", "a NetCDF file", _EXPORT),
    (rb"ARROW1\x00|FEA1\x00", "a Feather (Arrow) file", _EXPORT),
    (rb"(?s)\xff{4}..\x00\x00", "an Arrow stream", _EXPORT),
    (rb"(?s)ORC.{0,30}[\x00-\x08]", "an ORC file", _EXPORT),
    (rb"Obj\x01", "an Avro file", _EXPORT),
    (rb"SQLite format 3\x00", "an SQLite database", _EXPORT),
    (rb"(?s).{8}DUCK.\x00", "a DuckDB database", _EXPORT),
    (rb"\x00\x01\x00\x00Standard (Jet|ACE) DB", "an Access database", _EXPORT),
    (rb"(?s)[\x03\x30\x83].[\x01-\x0c][\x01-\x1f]...\x00", "a dBase file", _EXPORT),
    (rb"\x80[\x02-\x05]", "a Python pickle, which could run code if it were opened", _EXPORT),
    (rb"\x93NUMPY", "a NumPy .npy file", _EXPORT),
    (rb"%%MatrixMarket", "a Matrix Market file", _EXPORT),
    (rb"%PDF-\d", "a PDF document", _COPY),
    (rb"\{\\rtf", "an RTF document", _COPY),
    (rb"\x89PNG", "a PNG image, not a table", _COPY),
    (rb"(?s)\xff\xd8\xff.{1,3}\x00", "a JPEG image, not a table", _COPY),
    (rb"GIF8[79]a", "a GIF image, not a table", _COPY),
    (rb"II\*\x00|MM\x00\*", "a TIFF image, not a table", _COPY),
    (rb"7z\xbc\xaf\x27\x1c", "a 7z archive", _UNPACK),
    (rb"Rar!\x1a\x07", "a RAR archive", _UNPACK),
    (rb"(?s).{257}ustar[\x00 ][0 ][0\x00]", "a tar archive", _UNPACK),
    (rb"\x28\xb5\x2f\xfd", "packed with Zstandard (zstd)", _UNPACK),
    (rb"\x04\x22\x4d\x18", "packed with LZ4", _UNPACK),
    (rb"\x5d\x00\x00", "packed with the old LZMA format (.lzma)", _UNPACK),
    (rb"\x1f\x9d", "packed with Unix compress (.Z)", _UNPACK),
)
# Formats that are zip files, by the name of a part.
_OTHER_ZIPS = (
    (r"word/document\.xml", "a Word document (.docx)", _COPY),
    (r"ppt/presentation\.xml", "a PowerPoint presentation (.pptx)", _COPY),
    (r"xl/workbook\.bin", "a binary Excel workbook (.xlsb)", _SAVE),
    (r"Index/Document\.iwa", "a document of Apple's Numbers or Pages", _SAVE),
    (r"[^/]+\.npy", "a NumPy .npz file", _EXPORT),
)
# Formats in Office's old container, by the name of a stream.
_OTHER_OLE_FILES = (
    ("EncryptedPackage", "a password-protected Office file", "Save it without the password."),
    ("WordDocument", "a Word document (.doc)", _COPY),
    ("PowerPoint Document", "a PowerPoint presentation (.ppt)", _COPY),
)
_OTHER_TEXTS = (
    (r'\{\s*["}]|\[\s*[\[{\]]|\[\s*\n|\[\s*"[^"\n]*"\s*[,\]]', "JSON", _EXPORT),
    (
        r"(?i)<(!doctype html|!--|html|head|body|meta|table|div|h\d)[\s>]",
        "a web page (HTML)",
        _COPY,
    ),
    (r"MIME-Version: 1", "a web archive (MHTML)", _COPY),
    (r"ID;P[^\n]*\n[BCFOP];", "a SYLK spreadsheet (.slk)", _SAVE),
    (r"TABLE\n0,1\n", "a DIF spreadsheet", _SAVE),
    (r"(---\n)?(\w+:\n *)?- \w+: .*\n +\w+: ", "YAML", _EXPORT),
    (r"<[?!]|<[\w:]+( [^<>]*)?>\s*<", "XML", _EXPORT),
    (r"(?i)(--.*\n\s*)*+(create table|insert into|begin transaction;|pragma )", "SQL", _EXPORT),
)


def _refusal(what: str, way_out: str) -> DataError:
    return DataError(f"goodsim does not read this file: it is {what}. {way_out}")


def refuse_other_formats(head: bytes) -> None:
    for signature, what, way_out in _OTHER_FORMATS:
        if re.match(signature, head[:1000]):
            raise _refusal(what, way_out)


def refuse_other_texts(text: str) -> None:
    for start, what, way_out in _OTHER_TEXTS:
        if re.match(start, text[:10_000].lstrip()):
            raise _refusal(what, way_out)


def refuse_other_ole_files(content: bytes) -> None:
    for stream, what, way_out in _OTHER_OLE_FILES:
        if f"{stream}\x00".encode("utf-16-le") in content:
            raise _refusal(what, way_out)


def is_parquet(head: bytes) -> bool:
    return head.startswith(b"PAR1") and b"\x00" in head


def workbook_kind(content: bytes) -> str | None:
    """Which workbook a zip file is, or None for a plain archive. Other documents are refused."""
    with damage_explained(f"{XLSX} or zip file"), zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = archive.namelist()
        if "content.xml" in names and "META-INF/manifest.xml" in names:
            with archive.open("META-INF/manifest.xml") as manifest:
                about = manifest.read(100_000)
            if b"encryption-data" in about:
                raise _refusal("password-protected", "Save it without the password.")
            if b"opendocument.spreadsheet" not in about:
                raise _refusal("an OpenDocument text or presentation (.odt, .odp)", _COPY)
            return ODS
    if "xl/workbook.xml" in names:
        return XLSX
    for part, what, way_out in _OTHER_ZIPS:
        if any(re.fullmatch(part, name) for name in names):
            if "model.json" in names:
                raise _refusal("a saved goodsim model, not a table", "Give the file of data.")
            raise _refusal(what, way_out)
    return XLSX if "[Content_Types].xml" in names else None


@contextmanager
def damage_explained(kind: str) -> Iterator[None]:
    """Turn any error from a file format's library into a DataError."""
    try:
        yield
    except DataError:
        raise
    except BaseException as error:  # these libraries raise almost anything on a damaged file
        # A panic in a library written in Rust is no Exception, and its class cannot be imported.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise DataError(
            f"The file is not a readable {kind} ({error}). Save it again, or as CSV."
        ) from None
