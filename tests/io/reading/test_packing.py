"""Tables inside archives, and the formats that are refused by name."""

import bz2
import gzip
import lzma
import pickle
import sqlite3
import tarfile

import numpy as np
import pandas as pd
import pytest

from goodsim import DataError, limits
from tests.io.reading.helpers import raw, saved, workbook, zipped

TABLE = b"a,class\n" + b"1.5,x\n2.5,y\n" * 100
FRAME = pd.DataFrame({"a": [1.5, 2.5]})


def tar(file):
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("table.csv"))


def sqlite(file):
    database = sqlite3.connect(":memory:")
    database.execute("create table t (a)")
    file.write(database.serialize())
    database.close()


PACKINGS = {
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zip": lambda content: zipped({"table": content}),
    "a Mac's zip": lambda content: zipped(
        {"d/": "", "d/t": content, "__MACOSX/d/._t": "x", "d/.DS_Store": "x", "d/README.txt": "x"}
    ),
    "gzip in zip": lambda content: zipped({"t.gz": gzip.compress(content)}),
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_packed_table_is_read_within_the_limits(monkeypatch, packing):
    pack = PACKINGS[packing]
    for content in (TABLE, workbook(Data=[["a", "class"], [1.5, "x"], [2.5, "y"]])):
        assert raw(pack(content)).cells[:2].to_numpy().tolist() == [["1.5", "x"], ["2.5", "y"]]
    with pytest.raises(DataError, match=r"damaged|not a readable"):
        raw(pack(TABLE)[:-12])
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(DataError, match="unpacked"):
        raw(pack(TABLE))


def test_a_zip_file_needs_one_table():
    with pytest.raises(DataError, match=r"2 files, 'train\.csv' and 'test\.csv'"):
        raw(zipped({"train.csv": TABLE, "test.csv": TABLE}))
    with pytest.raises(DataError, match="is empty"):
        raw(zipped({}))


def test_packing_has_an_end():
    content = TABLE
    for _ in range(4):
        content = gzip.compress(content)
    with pytest.raises(DataError, match="more than 3 times"):
        raw(content)


OTHER_FORMATS = {
    "SPSS": b"$FL2@(#) IBM SPSS STATISTICS\x00",
    "Stata": saved(lambda file: FRAME.to_stata(file, version=114)),
    "Stata file": saved(lambda file: FRAME.to_stata(file, version=118)),
    "SAS file": bytes(12) + bytes.fromhex("c2ea8160b31411cf"),
    "SAS transport": b"HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!",
    "RDS": gzip.compress(b"X\n\x00\x00\x00\x03\x00\x04"),
    "RData": lzma.compress(b"RDX3\nX\n\x00\x00"),
    "HDF5": b"\x89HDF\r\n\x1a\n\x00",
    "Feather": saved(FRAME.to_feather),
    "SQLite": saved(sqlite),
    "PDF": b"%PDF-1.4\n1 0 obj\n",
    "docx": zipped({"[Content_Types].xml": "", "word/document.xml": ""}),
    "odt": zipped({"content.xml": "", "META-INF/manifest.xml": "opendocument.text"}),
    "password": b"\xd0\xcf\x11\xe0" + "EncryptedPackage\x00".encode("utf-16-le"),
    "7z": b"7z\xbc\xaf\x27\x1c\x00\x04",
    "zstd": b"\x28\xb5\x2f\xfd\x00",
    "LZMA": lzma.compress(b"a,b", lzma.FORMAT_ALONE),
    "SYLK": b"ID;PWXL;N;E\r\nC;Y1;X1;K1\r\nC;Y1;X2;K2\r\nE\r\n",
    "DIF": b'TABLE\n0,1\n"EXCEL"\n',
    "MHTML": b"MIME-Version: 1.0\nX-Document-Type: Workbook\n",
    "YAML": b"- a: 1\n  kind: x\n",
    "tar": saved(tar),
    "pickle": pickle.dumps([1]),
    "npy": saved(lambda file: np.save(file, [1])),
    "npz": saved(lambda file: np.savez(file, [1])),
    "goodsim model": zipped({"model.json": "", "a.npy": ""}),
    "JSON": b"[[1, 2],\r\n[3, 4]]",
    "HTML": FRAME.to_html().encode(),
    "XML": b"<data>\n<row><a>1</a></row>\n</data>",
}


@pytest.mark.parametrize("name", OTHER_FORMATS)
def test_other_formats_are_refused_by_name(name):
    with pytest.raises(DataError, match=f"does not read this file: it is .*{name}"):
        raw(OTHER_FORMATS[name])


@pytest.mark.parametrize("name", ["BZh9", "PAR1", "ORC", "CDF", "<height>", "[cm]", "X", "ARROW1"])
def test_a_name_that_resembles_a_signature(name):
    assert list(raw(name.encode() + TABLE[1:]).cells) == [name, "class"]
