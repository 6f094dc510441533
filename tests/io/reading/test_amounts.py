"""Amounts, with any currency, grouping and way of writing a negative."""

import numpy as np
import pytest

from goodsim import DataError
from goodsim.io.reading.amounts import are_numbers
from tests.io.reading.helpers import noted, read, table

CLASSES = ["x", "y"]


def column(cells, **options):
    return read(table(max(12, len(cells)), a=cells, b=[0.5], kind=CLASSES), **options)


@pytest.mark.parametrize(
    ("cell", "decimal", "value"),
    [
        ("CHF 6'307.94", ".", 6307.94),
        ("CHF-6’307.94", ".", -6307.94),
        ("Fr. 12.–", ".", 12),
        ("1.234,- Kč", ",", 1234),
        ("Rs.500", ".", 500),
        ("Rs. 1,500/-", ".", 1500),
        ("₹1,23,45,678.50", ".", 12345678.5),
        ("R$ 1.234,56", ",", 1234.56),
        ("-US$1,234", ".", -1234),
        ("$-.50", ".", -0.5),
        ("$5 USD", ".", 5),
        ("−1\u202f234,56\u00a0zł", ",", -1234.56),
        ("1 234 руб.", ",", 1234),
        ("1,200円", ".", 1200),
        ("\u200f1,234.50 ₪", ".", 1234.5),
        ("١٬٢٣٤٫٥", ".", 1234.5),
        ("1871.26-", ".", -1871.26),
        ("1871.26+", ".", 1871.26),
        ("1.871,26- EUR", ",", -1871.26),
        ("($1,234.50)", ".", -1234.5),
        ("$ (1,234.50)", ".", -1234.5),
        ("(12,5) %", ",", -0.125),
        ("5 IDR", ".", 5),
        ("GH₵1,234.50", ".", 1234.5),
        ("1 500 F CFA", ",", 1500),
        ("$ -", ".", 0),
        ("-   €", ",", 0),
        ("—12.5", ".", -12.5),
        ("–2,5e-3", ",", -0.0025),
    ],
)
def test_an_amount(cell, decimal, value):
    assert column([cell], decimal=decimal).X["a"][0] == value


@pytest.mark.parametrize(
    "cell",
    [
        *("A11", "3rd", "R10.4", "rs123", "65+", "1-2", "--5", "-5-", "(5", "5 (kg)", "10²"),
        *("1,2,3", "12,34.5", "0,123.5", "1 23", "1.2.2024", "CR5", "$", ""),
        *("5>", "-", "- %", "$--"),
    ],
)
def test_what_is_no_amount(cell):
    assert not are_numbers([cell])[0]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["10.50", "2.25 CR"], [10.5, -2.25]),
        (["10.50", "2.25DR"], [10.5, -2.25]),
        (["10.50 Cr", "$2.25 Dr"], [10.5, -2.25]),
        (["10.50", "2.25-"], [10.5, -2.25]),
        (["10.50", "<2.25>"], [10.5, -2.25]),
        (["10.50", "▲2.25"], [10.5, -2.25]),
    ],
)
def test_an_unusual_negative_is_read(cells, values):
    data = column(cells)
    assert data.X["a"][:2].tolist() == values


def test_letters_before_digits_are_a_currency_only_beside_sums_of_money():
    sums = 990 + 1.25 * np.arange(12)
    assert column([f"Rp {each:,.2f}" for each in sums]).X["a"].tolist() == sums.tolist()
    for codes in ("A1", "E11.5", "v1.10", "Ward 3", "CAD007"):
        assert column([codes, codes + "2"]).X["a"].dtype == "category"
    assert column(["A1", "A12"], types={"a": "number"}).X["a"][:2].tolist() == [1, 12]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["72 kg", "80.5kg", "0"], [72, 80.5, 0]),
        (["3 µg/m³", "-1 µg/m³"], [3, -1]),
        (["kr. 718,50", "kr. 7"], [718.5, 7]),
        (["$5", "7"], [5, 7]),
        (["25%", "0.5 %", "0"], [0.25, 0.005, 0]),
        (["1.5", "<0.2", "≥ 9"], [1.5, 0.2, 9]),
        (["10.125 €", "17.580 €"], [10.125, 17.58]),
        (["850", "420", "999", "1.250"], [850, 420, 999, 1.25]),
    ],
)
def test_a_column_with_one_reading(cells, values):
    assert column(cells).X["a"][: len(cells)].tolist() == values


def test_mixed_units_are_never_read_as_one():
    weights = [f"{n} {['kg', 'g'][n % 2]}" for n in range(40)]
    assert noted(column(weights), "'a' was set aside, as it mixes units")
    assert column(["USD 5", "JPY 700"]).X["a"].dtype == "category"
    asked = column(["500", "2k"], types={"a": "number"})
    np.testing.assert_array_equal(asked.X["a"][:2], [500, np.nan])


def test_a_number_without_its_percent_sign_is_asked_about():
    with pytest.raises(DataError, match=r"'0.3' on line 3 has no %.*percent to 'points'"):
        column(["25%", "0.3"])
    assert column(["25%", "0.3"], percent="fraction").X["a"][:2].tolist() == [0.25, 0.3]
    assert column(["25%", "0.3"], percent="points").X["a"][:2].tolist() == [25, 0.3]


@pytest.mark.parametrize("separator", ";\t")
@pytest.mark.parametrize("mark", ".,")
def test_a_mark_that_no_cell_settles_is_asked_about(separator, mark):
    content = f"a;b;class\n1{mark}250;7;x\n850;8;y\n2;7;x\n3;9;y\n".replace(";", separator)
    with pytest.raises(DataError, match=rf"'1\{mark}250' on line 2 is .*set decimal"):
        read(content)
    assert read(content, decimal=mark).X["a"][0] == 1.25
    assert read(content.replace("8" + separator, f"8{mark}5{separator}")).X["a"][0] == 1.25


def test_a_column_with_both_marks_is_refused():
    with pytest.raises(DataError, match=r"both decimal marks: 'CHF 1.5' on line 2, and 'CHF 1,5'"):
        column(["CHF 1.5", "CHF 2.5", "CHF 1,5"])


def test_a_marker_with_a_decimal_comma_matches_however_it_is_written():
    data = column(["-99,90", "1,5"], missing=["-99,9"])
    np.testing.assert_array_equal(data.X["a"][:2], [np.nan, 1.5])


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize(
    ("late", "value"), [("1_234.5", 1234.5), ("<7", 7), ("n/a", np.nan), ("inf", np.nan)]
)
def test_an_odd_cell_far_down_changes_no_other(mark, late, value):
    numbers = np.random.RandomState(0).normal(size=400).round(2)
    cells = [cell.replace(".", mark) for cell in [*map(str, numbers), late]]
    cells[-1] = cells[-1].replace("_", ".,".replace(mark, ""))
    np.testing.assert_array_equal(column(cells).X["a"], [*numbers, value])


def test_where_commas_separate_another_columns_comma_makes_no_thousands():
    with pytest.raises(DataError, match=r"'1\.250' on line 2 is 1\.25 if"):
        read(table(options=["1,2", "3"], dose=["1.250", "2.375"], kind=CLASSES))
