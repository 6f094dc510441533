"""Small files that would unpack to large ones."""

import gzip
import io

import pyarrow
import pyarrow.parquet
import pytest

from goodsim import DataError, limits
from goodsim.io.reading import formats
from tests.io.reading.helpers import raw, read, workbook

LONG = ["x" * 1000] * 2000


@pytest.mark.parametrize(
    ("values", "options"),
    [
        (LONG, {}),
        (LONG, {"use_dictionary": False, "column_encoding": {"a": "DELTA_BYTE_ARRAY"}}),
        ([[{"text": text}] for text in LONG], {}),
        ([[0] * 100] * 2000, {}),
    ],
)
def test_parquet_is_measured_with_its_repeats(monkeypatch, values, options):
    file = io.BytesIO()
    pyarrow.parquet.write_table(
        pyarrow.table({"a": values, "b": [0.5] * 2000, "class": ["x", "y"] * 1000}), file, **options
    )
    assert len(read(file.getvalue()).X) == 2000
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10**6)
    with pytest.raises(DataError, match="unpacked"):
        read(file.getvalue())


def test_a_workbook_is_measured_unpacked(monkeypatch):
    content = workbook(Data=[[1, 2]] * 2000)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2 * len(content))
    with pytest.raises(DataError, match="unpacked"):
        read(content)


@pytest.mark.parametrize(
    ("unit", "words"),
    [(b"1\n", "5,000,000 rows"), (b'"1"\r\n', "5,000,000 rows"), (b"1,", "16 MB")],
)
def test_gzipped_text_is_refused_before_it_is_decoded(monkeypatch, unit, words):
    monkeypatch.delattr(formats, "text_of")
    with pytest.raises(DataError, match=words):
        read(gzip.compress(unit * 9_000_000, 1))


def test_cells_are_counted_before_they_are_decoded(monkeypatch):
    monkeypatch.delattr(formats, "text_of")
    monkeypatch.setattr(limits, "MAX_CELLS", 10**6)
    with pytest.raises(DataError, match="1,000,000 cells"):
        read(gzip.compress((b"1," * 99 + b"1\n") * 90_000, 1))


def test_sparse_arff_counts_what_it_leaves_out():
    header = "".join(f"@attribute a{n} real\n" for n in range(4000))
    with pytest.raises(DataError, match="150,000,000 cells"):
        read(header + "@data\n" + "{}\n" * 40_000)


def test_line_breaks_in_cells_and_blank_lines_are_no_rows(monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE_BYTES", 1000)
    monkeypatch.setattr(limits, "MAX_ROWS", 12_000)
    assert (
        len(read("a,class\n" + '"u\nv\nw",x\n\nz,y\n\n' * 6000, types={"a": "category"}).X)
        == 12_000
    )


def test_a_very_long_cell_is_read():
    long = "word, " * 100_000
    table = raw(f'a,remark,class\n1,"{long}",x\n' + "2,short,y\n3,short,x\n" * 3)
    assert table.cells["remark"].tolist()[:2] == [long.strip(), "short"]
    assert len(raw(f"a,remark,class\n1,{'x' * 600_000},x\n2,short,y\n").cells) == 2
