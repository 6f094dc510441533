"""Titles, headers, units and quotes: no row of data is lost to them."""

import pytest

from goodsim import DataError
from tests.io.reading.helpers import noted, read, workbook

ROWS = "1.5,2,x\n2.5,3,y\n3.5,5,x\n1.5,4,y\n2.5,1,x\n4.5,2,y\n"


@pytest.mark.parametrize(
    "row", ["<5,1,x", "<5,<5,z", "inf,1,x", "ND,ND,x", "ND,,y", ",,z", "ND,4,y", "#REF!,,x"]
)
@pytest.mark.parametrize("header", ["a,b,class\n", ""])
def test_an_odd_first_row_is_data(header, row):
    data = read(f"{header}{row}\n{ROWS * 3}")
    assert data.X.shape == (19, 2)
    assert data.y[0] == row[-1]


@pytest.mark.parametrize(
    "top",
    [
        "a,b,class\ncm,kg,\n",
        "a,b,class\n(cm),,\n",
        "a,b,class\nfloat,int,text\n",
        "Site,North,\nA study,,\na,b,class\n",
        "a,b,class,,\n",
        "Trial 4, second site\na,b,class\n",
        "# a comment, with, some, commas\na,b,class\n",
    ],
)
def test_what_stands_around_the_header(top):
    data = read(top + ROWS)
    assert (list(data.X), len(data.X), data.X["a"][0]) == (["a", "b"], 6, 1.5)


def test_trailing_separators_on_the_rows_alone():
    data = read("a,b,class\n" + ROWS.replace("\n", ",,\n"))
    assert (list(data.X), len(data.X)) == (["a", "b"], 6)


@pytest.mark.parametrize("header", ["a,b,c,class", "a,class"])
def test_a_header_of_another_width_is_refused(header):
    with pytest.raises(DataError, match=r"Line 1 has . names for 3 columns"):
        read(f"{header}\n{ROWS}")
    assert read(f"{header}\n{ROWS}", header=False).X.shape == (6, 2)


def test_row_names_must_be_unique():
    with pytest.raises(DataError, match="2 names for 3 columns"):
        read("a,class\n" + "1,2,x\n2,3,y\n" * 3)


def test_write_table_of_text():
    rows = [f'"r{n}" "{"uv"[n % 2]}" "{"xy"[n // 4]}"\n' for n in range(8)]
    data = read('"colour" "kind"\n' + "".join(rows))
    assert (list(data.X), data.y.name, len(data.X)) == (["colour"], "kind", 8)


@pytest.mark.parametrize(
    "names", [["2019", "2020"], ["2020", "2015"], ["400", "450"], ["7d", "30d"]]
)
def test_numbers_as_names(names):
    rows = [f"{'abc'[n % 3]},{n}.5,{n * 2},{'xy'[n % 2]}\n" for n in range(12)]
    data = read(f"country,{','.join(names)},group\n" + "".join(rows))
    assert (list(data.X), data.y.name, len(data.X)) == (["country", *names], "group", 12)


def test_a_rare_class_in_the_first_row_is_no_header():
    assert len(read("2,3,z\n" + ROWS).X) == 7


@pytest.mark.parametrize(
    "rows",
    [
        '1,2,"x\n1,2,y\n3,4,x"\n',
        '1,2,"x\n1,2,"y"\n',
        '1,"2,x\n1,"2,y\n',
        '1,2,"x\n1,2,y',
        '"1,2,x',
    ],
)
def test_a_stray_quote_is_refused(rows):
    with pytest.raises(DataError, match=r"Line 8 .*quote"):
        read("a,b,class\n" + ROWS + rows)


def test_line_breaks_and_inches_within_cells():
    data = read("a,b,class\n" + '1,"one, two\nthree ""3"", four",x\n2,5" nail,y\n' * 3)
    assert data.X["b"][:2].tolist() == ['one, two\nthree "3", four', '5" nail']


def test_a_long_sheet_of_remarks_is_passed_over():
    rows = [["a", "class"], *[[n, "xy"[n % 2]] for n in range(6)]]
    data = read(workbook(About=[[f"Remark {n}"] for n in range(30)], Data=rows))
    assert noted(data, "Sheet 'Data' was read")


def test_a_stated_header_keeps_a_row_that_looks_like_units():
    content = "x,y,z,class\nn.d.,n.d.,n.d.,c\n" + "".join(
        f"{n},2,{n},{'ab'[n % 2]}\n" for n in range(12)
    )
    assert [len(read(content, header=header).X) for header in (None, True)] == [12, 13]


def test_a_rule_under_the_header_is_no_row():
    data = read("| a | kind |\n|--:|:---|\n" + "| 1.5 | x |\n| 2 | y |\n" * 5)
    assert data.y.value_counts().to_dict() == {"x": 5, "y": 5}
    assert data.X["a"].sum() == 17.5


def test_a_pasted_table_with_its_fence_and_spaces_before_quotes():
    data = read("```csv\na, b, class\n" + "1, 'u, v', 'x'\n2, 'w', 'y'\n" * 3 + "```\n")
    assert (data.X["b"][:2].tolist(), set(data.y)) == (["u, v", "w"], {"x", "y"})


def test_files_that_were_joined_with_their_headers():
    assert len(read(("a,b,class\n" + ROWS) * 2).X) == 12


def test_lines_are_counted_through_blank_lines_and_cells_of_several():
    data = read('a,b,class\n\n1,"u\nv",x\n \n2,w,\n' + "3,w,y\n4,w,x\n" * 3)
    assert noted(data, "without a label were set aside: 1, on line 6")


@pytest.mark.parametrize("last", ["\nSource: the lab", "(6 rows)"])
def test_a_remark_below_the_table(last):
    data = read(f"a,b,class\n{ROWS}{last}")
    assert (len(data.X), noted(data, "as a remark below")) == (6, True)


def test_the_header_that_pandas_numbers():
    assert read("0,1,2\n" + ROWS).y.tolist() == list("xyxyxy")


def test_a_space_as_the_separator_stands_for_any_run_of_blanks():
    assert read("1.5\t2\tx\n2.5\t\t3 y\n" * 3, separator=" ").X.shape == (6, 2)
