"""Types, gaps and the label."""

import numpy as np
import pandas as pd
import pytest

from goodsim import DataError
from goodsim.sharing.column_answers import even_cut
from tests.io.reading.helpers import as_file, noted, read, table, workbook


@pytest.mark.parametrize(
    ("content", "label"),
    [
        ("class,a\nx,0\ny,1\nz,0\nx,1\n", "class"),
        (table(target=[0.5, 1.5, 2.25], sex=["f", "m"]), "target"),
        (table(sex=["f", "m"], y=[0.5, 1.5, 2.25]), "y"),
        (table(label=[f"r{n}" for n in range(12)], a=[0.5], sex=["f", "m"]), "sex"),
    ],
)
def test_a_name_marks_the_label_whatever_it_holds(content, label):
    assert read(content).y.name == label


def test_a_position_as_text_unless_it_is_a_name():
    assert read(table(sex=["f", "m"], ill=[0, 1]), "0").y.name == "sex"
    assert read(table(sex=["f", "m"], **{"0": [0, 1]}), "0", header=True).y.name == "0"


def test_a_rare_text_class_among_numbers():
    data = read(table(24, a=[0.5, 1.5], children=[*"01201201201", "3+"]))
    assert data.y.value_counts().to_dict() == {"0": 8, "1": 8, "2": 6, "3+": 2}


def test_thousands_are_said_for_each_column():
    data = read("a;b;class\n" + "1.100;0,5;x\n2.250;1,5;y\n" * 2)
    assert data.X["a"][0] == 1100
    assert noted(data, "column 'a', '1.100' on line 2 was read as 1100")


@pytest.mark.parametrize("decimal", [None, ","])
def test_a_workbooks_numbers_have_no_decimal_mark(decimal):
    rows = [[1.234, "2,5", "x"], [0.5, 1.125, "y"]] * 3
    data = read(workbook(Data=[["a", "b", "class"], *rows]), decimal=decimal)
    assert data.X[:2].to_numpy().tolist() == [[1.234, 2.5], [0.5, 1.125]]


def test_infinities_and_spreadsheet_errors_are_missing():
    data = read(table(a=["1.5", "inf", "#DIV/0!", "-Infinity"], b=["u", "#REF!"], kind=["x", "y"]))
    np.testing.assert_array_equal(data.X["a"][:4], [1.5, np.nan, np.nan, np.nan])
    assert data.X["b"].isna().sum() == 6
    assert noted(data, "'inf', '#DIV/0!' and '-Infinity'")


def test_full_width_digits():
    assert read(table(a=["－４．９４", "1.5"], kind=["x", "y"])).X["a"][0] == -4.94


def test_libsvm_rows_that_look_like_times():
    assert read("1 1:10\n-1 2:15\n" * 2).X[:2].to_numpy().tolist() == [[10, 0], [0, 15]]


def test_a_declared_category_is_never_missing():
    data = read(
        "@relation r\n@attribute region {NA,EU}\n@attribute class {null,y}\n@data\n"
        "NA,null\nEU,y\n?,y\nNA,null\n"
    )
    assert data.X["region"].astype(object).fillna("gap").tolist() == ["NA", "EU", "gap", "NA"]
    assert data.y.tolist() == ["null", "y", "y", "null"]


def test_attributes_that_resemble_identifiers():
    cities = [f"New Town{n}" for n in range(25)]
    assert "city" in read(table(40, city=cities, kind=["x", "y"])).X
    columns = {"uv index": [3, 9, 1, 0, 7, 11, 5, 2], "row index": range(5, 17), "kind": ["x", "y"]}
    assert list(read(table(**columns)).X) == ["uv index"]


def test_a_continuous_last_column_is_offered_and_a_threshold_takes_it():
    content = "zip,rooms,price\n" + "".join(f"0{2100 + 7 * n},{n % 2},{n}.5\n" for n in range(40))
    notes = " ".join(read(content).notes)
    assert "So could 'price', the last column, if cut" in notes
    assert "'02100' on line 2 lost its leading zero" in notes
    assert read(content, threshold=10).y.value_counts().to_dict() == {
        "over 10": 30,
        "at most 10": 10,
    }


@pytest.mark.parametrize(
    ("values", "cut"),
    [([5] * 44 + [6] * 43 + [7] * 13, 5), ([305783.875 + 1e4 * n for n in range(-50, 50)], 3e5)],
)
def test_the_offered_cut_is_even_and_round(values, cut):
    assert even_cut(pd.Series(values, dtype=float)) == cut


def test_a_common_word_for_a_gap_in_the_label_is_asked_about():
    content = table(a=[0.5, 1.5], region=["EU", "NA", "APAC"])
    with pytest.raises(DataError, match=r"'NA' in 4 of 12 rows.*missing to \[\].*to \['NA'\]"):
        read(content)
    assert read(content, missing=["NA"]).y.value_counts().to_dict() == {"EU": 4, "APAC": 4}
    assert read(content, missing=[]).y.value_counts().to_dict() == {"EU": 4, "NA": 4, "APAC": 4}
    assert len(read(table(40, a=[0.5], region=["EU", "APAC"] * 9 + ["NA"])).y) == 38


def test_common_spellings_of_a_label_are_asked_about():
    content = table(40, a=[0.5, 1.5, 2], chord=["Am", "AM", "Cm", "CM"])
    with pytest.raises(DataError, match=r"'AM' in 10 rows and 'Am' in 10.*merge_labels to False"):
        read(content)
    assert [read(content, merge_labels=it).y.nunique() for it in (False, True)] == [4, 2]
    stray = table(40, a=[0.5], kind=["yes", "no"] * 19 + ["Yes", "no"])
    assert [read(stray, merge_labels=it).y.nunique() for it in (None, False)] == [2, 3]


def test_bounds_alone_are_names_of_classes():
    data = read(table(a=[0.5], band=["<5", ">5", ">5"], income=["<=50K", ">50K"]))
    assert (set(data.y), set(data.X["band"])) == ({"<=50K", ">50K"}, {"<5", ">5"})


@pytest.mark.parametrize("name", ["NO", "key", "index", "row"])
def test_a_name_alone_does_not_make_an_identifier(name):
    measured = np.random.RandomState(0).permutation(40) + 20
    assert name in read(table(40, a=[0.5], **{name: measured}, kind=["x", "y"])).X
    assert name not in read(table(40, a=[0.5], **{name: sorted(measured)}, kind=["x", "y"])).X


@pytest.mark.parametrize("missing", [["-999"], [-999], -999.0])
@pytest.mark.parametrize("form", ["text", "workbook", "parquet"])
def test_a_number_that_means_a_gap(missing, form):
    frame = pd.DataFrame({"a": [1.5, -999.0] * 3, "b": [-999, 4, 5] * 2, "class": ["x", "y"] * 3})
    content = {
        "text": frame.to_csv(index=False),
        "workbook": workbook(Data=[list(frame), *frame.to_numpy().tolist()]),
        "parquet": frame.to_parquet(),
    }[form]
    np.testing.assert_array_equal(
        read(content, missing=missing).X[:2], [[1.5, np.nan], [np.nan, 4]]
    )


def test_given_markers_replace_the_usual_ones_and_keep_their_case():
    content = table(a=["1.5", "NA", "gone"], ion=["Na", "NA", "?"], grade=["1", "2", "NA"])
    data = read(content, missing=["gone"])
    assert data.y[:3].tolist() == ["1", "2", "NA"]
    assert data.X["ion"][:3].tolist() == ["Na", "NA", "?"]
    np.testing.assert_array_equal(data.X["a"][:3], [1.5, np.nan, np.nan])
    assert noted(data, "not numbers count as missing: 'NA'")
    assert read(content, missing=["NA"]).X["ion"][:2].isna().tolist() == [False, True]


def declared(n_rows, **columns):
    head = [f"@attribute {name} {{{','.join(values)}}}" for name, values in columns.items()]
    rows = table(n_rows, **columns).splitlines()[1:]
    return "\n".join(["@relation r", *head, "@data", *rows])


def test_declared_classes_are_not_merged():
    data = read(declared(12, a=["u", "v", "?x"], kind=["aa", "aA", "Aa", "aa."]))
    assert data.y[:4].tolist() == ["aa", "aA", "Aa", "aa."]


def test_the_users_marker_overrules_a_declared_value():
    data = read(declared(12, a=["u", "unknown"], kind=["x", "y", "z"]), missing=["unknown"])
    assert data.X["a"].isna().sum() == 6


def test_a_declared_category_with_a_value_for_each_row_is_an_identifier():
    columns = {"name": [f"n{n}" for n in range(30)], "a": ["u", "v"], "kind": ["x", "y"]}
    parquet = pd.read_csv(as_file(table(30, **columns)), dtype="category").to_parquet()
    for content in (declared(30, **columns), parquet):
        assert noted(read(content), "'name' was set aside, as an identifier")
        assert list(read(content, types={"name": "category"}).X) == ["name", "a"]


def test_a_category_of_thousands_of_values_is_left_to_the_model():
    columns = {"shop": [f"s{n}" for n in range(5001)], "kind": ["x", "y"]}
    for content in (table(10_002, **columns), declared(7000, **columns)):
        assert read(content).X["shop"].nunique() == 5001


def test_a_row_of_totals_is_set_aside():
    rows = "".join(f"r{n},{n}.5,{n % 2}\n" for n in range(20))
    data = read(f"name,amount,result\n{rows}Total,200,10\n")
    assert data.y.value_counts().to_dict() == {0: 10, 1: 10}
    assert noted(data, "Rows of totals were set aside: on line 22.")
    assert not noted(data, "without a label")


@pytest.mark.parametrize(
    ("last", "n_rows"),
    [
        ("Total,200,x", 21),
        ("Total,200,", 20),
        ("Grand total:,200,\nAverage,10,", 20),
        ("Total,200,x\nr20,5,y", 22),
        ("r20,200,x", 21),
    ],
)
def test_only_a_last_row_with_the_name_and_no_class_is_a_total(last, n_rows):
    rows = "".join(f"r{n},{n}.5,{'xy'[n % 2]}\n" for n in range(20))
    data = read(f"name,amount,result\n{rows}{last}\n")
    assert (len(data.y), noted(data, "totals")) == (n_rows, n_rows == 20)
