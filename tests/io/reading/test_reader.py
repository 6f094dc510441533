import gzip
import io

import numpy as np
import pandas as pd
import pytest

from goodsim import DataError, limits
from tests.io.reading.helpers import noted, read, table


def test_identifiers_and_names_are_set_aside_and_can_be_brought_back():
    content = table(
        patient_id=np.arange(12) * 7,
        name=[f"Ada {n}" for n in range(12)],
        day=["2024-01-31", "2024-02-01"],
        weight=[1.5, 2.5, 4],
        ill=["y", "n"],
    )
    data = read(content)
    assert list(data.X) == ["day", "weight"]
    assert list(data.set_aside) == ["patient_id", "name"]
    back = read(content, types={"day": "category", "patient_id": "number", "weight": "ignore"})
    assert list(back.X) == ["patient_id", "day"]


def test_a_nameless_first_column_of_long_codes_is_an_identifier():
    content = "".join(f"{1000000 + 37 * min(n, 10)},{n % 5},{2 + 2 * (n % 2)}\n" for n in range(12))
    assert list(read(content).X) == ["column 2"]


@pytest.mark.parametrize(
    ("columns", "label", "rival"),
    [
        ({"Species": ["a", "b"], "size": [0.5, 1.5], "year": [2007, 2008]}, "Species", "year"),
        ({"sex": ["f", "m"], "size": [0.5, 1.5], "ill": [0, 1]}, "ill", "sex"),
        ({"ill": [0, 1], "size": [0.5, 1.5]}, "ill", None),
        ({"x": [1, 2, 3], "y": [1, 2], "side": ["l", "r"]}, "side", "y"),
    ],
)
def test_the_label_and_its_rivals(columns, label, rival):
    data = read(table(**columns))
    assert data.y.name == label
    assert any("could also be" in note and repr(rival) in note for note in data.notes) == bool(
        rival
    )


def test_a_given_label():
    content = table(sex=["f", "m"], ill=[0, 1], size=[0.5, 1.5])
    with pytest.raises(DataError, match="Any of 'sex' and 'ill'"):
        read(content)
    assert [read(content, label).y.name for label in ("ILL", 0, -1)] == ["ill", "sex", "size"]
    assert noted(read(content, "size"), "continuous")
    with pytest.raises(DataError, match="no column 'age'"):
        read(content, "age")


def test_labels_are_merged_and_unlabelled_rows_counted():
    data = read("a,class\n1,Yes\n2, yes \n3,Yes\n4,no\n5,?\n6,no.\n")
    assert data.y.tolist() == ["Yes", "Yes", "Yes", "no", "no"]
    assert data.X["a"].tolist() == [1, 2, 3, 4, 6]
    assert noted(data, "without a label were set aside: 1, on line 6")


def test_where_commas_separate_a_comma_marks_thousands_unless_overruled():
    content = 'a,class\n"1,234",x\n"2,500",y\n3,x\n4,y\n'
    assert noted(read(content), "'1,234' on line 2 was read as 1234")
    assert read(content, decimal=",").X["a"].tolist() == [1.234, 2.5, 3, 4]


def test_repeated_and_blank_names():
    data = read("a,a,,a (2),class\n" + "1,2,3,4,x\n5,6,7,8,y\n" * 2)
    assert list(data.X) == ["a", "a (3)", "column 3", "a (2)"]


def test_a_stray_word_among_numbers_is_named():
    data = read(table(a=[*"12345678912", "oops"], kind=["x", "y"]))
    assert data.X["a"].isna().sum() == 1
    assert noted(data, "'oops', on line 13")


def test_arff_with_quotes_comments_and_sparse_rows():
    data = read(
        "% about\r\n@RELATION r\r\n@attribute 'size, cm' NUMERIC\r\n@attribute grade {3,'5%'}\r\n"
        "@attribute Class {'n','y'}\r\n@data\r\n1.5,'5%',y % why\r\n?,3,n\r\n{0 2, 2 y}\r\n{}\r\n"
    )
    np.testing.assert_array_equal(data.X["size, cm"], [1.5, np.nan, 2, 0])
    assert data.X["grade"].tolist() == ["5%", "3", "3", "3"]
    assert data.y.tolist() == ["y", "n", "y", "n"]


def test_keel():
    data = read(
        "@relation r\n@attribute Kind{a, b}\n@attribute x real[0.0, 9.0]\n@attribute n integer "
        "[0, 1]\n"
        "@inputs x, n\n@outputs Kind\n@data\n" + "a, 1.5, 0\nb, <null>, 1\n" * 2
    )
    assert (data.y.name, list(data.X), data.X["x"].isna().sum()) == ("Kind", ["x", "n"], 2)


def test_libsvm_leaves_out_zeros():
    data = read(gzip.compress(b"+1 1:0.5 3:1 \n-1 2:-2e1\n-1\n1 qid:4 3:2 # why\n"))
    assert data.X.to_numpy().tolist() == [[0.5, 0, 1], [0, -20, 0], [0, 0, 0], [0, 0, 2]]
    assert data.y.tolist() == [1, -1, -1, 1]


def test_sheets():
    file = io.BytesIO()
    with pd.ExcelWriter(file) as writer:
        pd.DataFrame({"About": ["a study"]}).to_excel(writer, sheet_name="Notes", index=False)
        for name, value in (("First", 1.234), ("Second", 2)):
            rows = pd.DataFrame({"a": [value] * 6, "class": ["x", "y"] * 3})
            rows.to_excel(writer, sheet_name=name, index=False, startrow=2, startcol=1)
    assert read(file.getvalue()).X["a"][0] == 1.234
    assert read(file.getvalue(), sheet="Second").X["a"][0] == 2
    with pytest.raises(DataError, match="'Notes', 'First' and 'Second'"):
        read(file.getvalue(), sheet="Third")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "no rows"),
        ("a,b,class\n", "header and no rows"),
        ("a,b,class\n1,2,x\n1,2,y\n1,5,2,x\n1,2,y\n1,2,x\n", "Line 4 has 4 cells"),
        ("a,b,class\n1,2,x\n1,2,y\n1,x\n1,2,y\n1,2,x\n", "Line 4 has 2 cells"),
        ('a,class\n1,x\n2,y\n1,x\n2,"y\n3,x\n', "Line 5.*quote"),
        ("a;class\n1,5;x\n2,5;y\n1.5;x\n2,5;y\n", "'1.5' on line 4"),
        (b"PK\x03\x04broken", "not a readable archive"),
        (gzip.compress(b"a,b\n" * 100, mtime=0)[:-9], "damaged"),
        ("1 1:1\n-1 1000000000:1\n", "limit of 5,000"),
        ("1 1:1\n-1 2:1\n1 2:x\n", "Line 3"),
        ("@relation r\n@attribute a real\n@attribute b real\n@data\n{7 1}\n", "Line 5"),
    ],
)
def test_refusals_name_the_cause(content, words):
    with pytest.raises(DataError, match=words):
        read(content)


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [
        ("MAX_UNPACKED_BYTES", 500, "unpacked"),
        ("MAX_ROWS", 100, "100 rows"),
        ("MAX_COLUMNS", 1, "limit of 1"),
        ("MAX_CELLS", 100, "100 cells"),
        ("MAX_CLASSES", 2, "limit of 2"),
    ],
)
def test_limits(monkeypatch, limit, value, words):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(DataError, match=words):
        read(gzip.compress(b"a,b\n" + b"1,x\n2,y\n3,z\n" * 100), "b")
