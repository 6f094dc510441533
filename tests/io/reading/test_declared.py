"""What ARFF, Orange, Parquet and LIBSVM declare is not guessed again."""

import io
from decimal import Decimal

import pandas as pd
import pyarrow
import pyarrow.parquet
import pytest

from goodsim import DataError
from tests.io.reading.helpers import noted, raw, read, workbook


def arff(kind, cells):
    rows = "".join(f"{cell},{n}.5,{'xy'[n % 2]}\n" for n, cell in enumerate(cells * 2))
    return (
        f"@relation r\n@attribute a {kind}\n@attribute b real\n@attribute c {{x,y}}\n@data\n{rows}"
    )


def values(column):
    return column.astype(object).fillna("gap").tolist()


@pytest.mark.parametrize(
    ("kind", "cells", "expected"),
    [
        ("{aa,aA,Aa}", ["aa", "aA", "Aa"], ["aa", "aA", "Aa"]),
        ("{'?',u}", ["'?'", "?", "u"], ["?", "gap", "u"]),
        ("{u,v}", ["'?'", "?", "u", "v"], ["gap", "gap", "u", "v"]),
        ("string", ["'?'", "?", "007", "NA"], ["?", "gap", "007", "NA"]),
        (
            r"{'a\tb',atb,'\u00e9\'\\'}",
            [r"'a\tb'", "atb", r"'\u00e9\'\\'"],
            ["a\tb", "atb", "é'\\"],
        ),
        ("{' u',u}", ["' u'", "u"], [" u", "u"]),
        ("{' u',' v'}", ["' u'", "' v'"], ["u", "v"]),
        ("{u,v}", ["U", "u", "v"], ["u", "u", "v"]),
    ],
)
def test_arff_values(kind, cells, expected):
    content = arff(kind, cells)
    assert values(read(content).X["a"]) == expected * 2
    assert values(read(content, "a").y) == [each for each in expected * 2 if each != "gap"]


def test_arff_dates_are_set_aside_in_any_format():
    data = read(arff("date 'yyyyMMdd'", ["20240131", "20240201"]))
    assert list(data.X) == ["b"]
    assert noted(data, "set aside, as dates")


def test_what_arff_does_not_declare_or_goodsim_cannot_use():
    assert noted(raw(arff("{u,v}", ["u", "w"])), "does not declare: 'w'")
    with pytest.raises(DataError, match=r"Line 2 .* relational attribute"):
        raw(arff("relational", ["u"]))


COMMENT = "a long preamble, with commas; 1:2\n"


def test_any_number_of_comments():
    assert len(raw(f"% {COMMENT}" * 7000 + arff("real", ["1"])).cells) == 2
    assert raw(f"# {COMMENT}" * 7000 + "1 1:2\n-1 2:3\n").is_sparse
    table = raw(f"# {COMMENT}" * 400 + "a;b;c;d\n" + "1;2;3;x\n" * 5)
    assert (list(table.cells), len(table.cells)) == (list("abcd"), 5)


@pytest.mark.parametrize("space", ["\t", " ", " \t"])
def test_long_rows_of_libsvm(space):
    row = space.join(f"{n}:{n}.125" for n in range(1, 400))
    table = raw(f"1{space}{row}\n-1{space}{row}\n")
    assert (table.cells.shape, table.cells["x399"].tolist()) == ((2, 400), ["399.125"] * 2)


def test_libsvm_with_several_labels_is_refused():
    with pytest.raises(DataError, match="Line 1 is not LIBSVM's one label"):
        raw("1,2 1:1\n2,3 2:1\n")


ORANGE_ROWS = [[["ok", "OK"][n % 2], f"{n}.5", f"{n % 3}", "ab"[n % 2], "7"] for n in range(8)]
NAMES = ["result", "mass", "zone", "who", "unused"]


@pytest.mark.parametrize("form", ["\t", ",", "workbook"])
@pytest.mark.parametrize(
    "header",
    [
        [NAMES, list("dcdsc"), ["class", "", "", "meta", "ignore"]],
        [NAMES, ["ok OK", "continuous", "0 1 2", "string", ""], ["c", "unit=kg", "", "m", "w"]],
        [NAMES, list("dcdst"), ["class"]],
        [["A title"], [], NAMES, list("dcdst"), [], ["class", "", "", "", "new"]],
        [["cD#result", "mass", "D#zone", "mS#who", "i#unused"]],
    ],
)
def test_orange(form, header):
    rows = header + ORANGE_ROWS
    data = read(workbook(Data=rows) if form == "workbook" else "\n".join(map(form.join, rows)))
    assert (data.y.name, data.y.tolist()) == ("result", ["ok", "OK"] * 4)
    assert data.X.dtypes.astype(str).to_dict() == {"mass": "float64", "zone": "category"}


@pytest.mark.parametrize("flags", ["", "\n", "\t\n"])
def test_orange_without_flags(flags):
    table = raw(f"a\tb\nc\td\n{flags}" + "1.5\t1\n2.5\t2\n" * 2)
    assert len(table.cells) == 4
    assert [table.about(name).kind for name in "ab"] == ["number", "category"]


def test_oranges_own_gaps():
    data = read("a\tb\ty\nc\td\td\n\t\tclass\n" + "1\t.\tp\n~\tu\tq\n3\tv\t~\n" * 4)
    assert (data.y.tolist(), data.X.isna().sum().tolist()) == (["p", "q"] * 4, [4, 4])


def test_letters_in_data_are_no_orange_header():
    assert len(raw("a,b,class\nc,d,s\nc,m,i\n" + "d,d,s\nc,m,i\n" * 3).cells) == 8
    assert "C#skill" in raw("C#skill,age,class\n" + "1,2,x\n" * 4).cells


def test_parquet_categories_dates_and_durations():
    frame = pd.DataFrame(
        {
            "zone": pd.Categorical([10, 20, None] * 2),
            "code": pd.Categorical(["01", "1", "NA"] * 2),
            "day": pd.to_datetime(["2024-01-01 10:00:00.5+01:00"] * 6),
            "wait": pd.to_timedelta([90, 100_000, None] * 2, "s"),
            "class": pd.Categorical(["a", "A", "null"] * 2),
        }
    )
    data = read(frame.to_parquet())
    assert {name: values(column)[:3] for name, column in data.X.items()} == {
        "zone": ["10", "20", "gap"],
        "code": ["01", "1", "NA"],
        "day": [pd.Timestamp("2024-01-01 10:00:00.5")] * 3,
        "wait": [90, 100_000, "gap"],
    }
    assert data.y.tolist() == ["a", "A", "null"] * 2


@pytest.mark.parametrize(("kind", "long"), [("int64", -(2**62) - 1), ("uint64", 2**64 - 1)])
def test_parquet_keeps_long_integers_beside_a_gap(kind, long):
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table({"id": pyarrow.array([long, None], kind)}), file)
    assert raw(file.getvalue()).cells.to_csv(index=False).split() == ["id", str(long), '""']


def test_parquet_decimals_periods_and_names_that_collide():
    frame = pd.DataFrame({"x": [Decimal("1.250"), Decimal("2.500")] * 2, "x ": ["0,5", "1,5"] * 2})
    frame = frame.assign(month=pd.period_range("2020-01", periods=4, freq="M"), y=["u", "v"] * 2)
    assert read(frame.to_parquet()).X[:1].to_dict("list") == {"x": [1.25], "x (2)": [0.5]}


def test_a_row_of_the_letters_c_and_d_is_data():
    assert len(read("name,grade,class\nAnn Lee,c,d\n" + "Bo Ek,a,d\nCy Fu,b,e\n" * 6).X) == 13


def test_a_gap_in_libsvm():
    assert read("1 1:NaN 2:2\n-1 1:1 2:1\n" * 3).X["x1"].isna().sum() == 3
