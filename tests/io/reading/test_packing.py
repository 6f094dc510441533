"""Tables inside archives, and files of other formats."""

import bz2
import gzip
import lzma

import pandas as pd
import pytest

from goodsim import DataError, limits
from tests.io.reading.helpers import raw, saved, workbook, zipped

TABLE = b"a,class\n" + b"1.5,x\n2.5,y\n" * 100
FRAME = pd.DataFrame({"a": [1.5, 2.5]})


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
    with pytest.raises(DataError, match="does not read"):
        raw(zipped({}))


OTHER_FORMATS = {
    "Stata": saved(lambda file: FRAME.to_stata(file, version=114)),
    "Feather": saved(FRAME.to_feather),
    "PDF": b"%PDF-1.4\n1 0 obj\n",
    "PNG": b"\x89PNG\r\n\x1a\n\x00\x00",
    "JSON": b"[[1, 2],\r\n[3, 4]]",
    "JSON lines": b'{"a": 1, "b": 2}\n' * 9,
    "HTML": FRAME.to_html().encode(),
    "XML": b"<data>\n<row><a>1</a></row>\n</data>",
}


@pytest.mark.parametrize("name", OTHER_FORMATS)
def test_other_formats_are_told_which_are_read(name):
    with pytest.raises(DataError, match=r"does not read this file.*delimited text, \.xlsx"):
        raw(OTHER_FORMATS[name])


@pytest.mark.parametrize("name", ["BZh9", "PAR1", "ORC", "CDF", "<height>", "[cm]", "X"])
def test_a_name_that_resembles_a_signature(name):
    assert list(raw(name.encode() + TABLE[1:]).cells) == [name, "class"]
