"""Amounts, with any currency, grouping and way of writing a negative."""

import numpy as np
import pytest

from goodsim import DataError
from goodsim.io.reading.numbers import is_number, parse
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
        ("(12,5) %", ",", -12.5),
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
    assert is_number(cell)
    assert parse([cell], decimal).tolist() == [value]


@pytest.mark.parametrize(
    "cell",
    [
        *("A11", "R10.4", "rs123", "CAD007", "65+", "1-2", "--5", "-5-", "(5", "5 (kg)", "10²"),
        *("$5M", "5 M$", "5k€", "1,2,3", "12,34.5", "0,123.5", "1 23", "1.2.2024", "CR5", "$", ""),
        *("<5", "5>", "-", "- %", "$--"),
    ],
)
def test_what_is_no_amount(cell):
    assert not is_number(cell)
    assert np.isnan([parse([cell], mark) for mark in ".,"]).all()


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
def test_an_unusual_negative_is_read_and_said(cells, values):
    data = column(cells)
    assert data.X["a"][:2].tolist() == values
    assert noted(data, f"{cells[1]!r} was read as -2.25")


def test_an_unknown_word_is_a_currency_only_beside_sums_of_money():
    sums = 990 + 1.25 * np.arange(12)
    assert column([f"R{each:,.2f}" for each in sums]).X["a"].tolist() == sums.tolist()
    for codes in ([f"A{n}" for n in range(11)], [f"E11.{n}" for n in range(5, 17)], ["v1.10"]):
        assert column(codes * 3).X["a"].dtype == "category"


def test_a_unit_is_dropped_on_request_if_every_number_has_it():
    asked = {"types": {"a": "number"}}
    assert column(["72 kg", "80.5 kg"], **asked).X["a"][:2].tolist() == [72, 80.5]
    np.testing.assert_array_equal(column(["500", "2k"], **asked).X["a"][:2], [500, np.nan])


def test_mixtures_are_said_or_refused():
    assert noted(column(["USD 5", "JPY 700"]), "mixes 'JPY' and 'USD'")
    assert noted(column(["25%", "0.3"]), "0.3 was read as 0.3 %")
    with pytest.raises(DataError, match="does not fit 'CHF 1,5' on line 4"):
        column(["CHF 1.5", "CHF 2.5", "CHF 1,5"])


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["Rp 15.000", "Rp 7.500"], [15_000, 7_500]),
        (["12.300 €", "850 €"], [12_300, 850]),
        (["1.659 €", "1.719 €"], [1.659, 1.719]),
        (["KWD 12.300", "KWD 1.250"], [12.3, 1.25]),
        (["6.910", "850", "420", "999"], [6910, 850]),
    ],
)
def test_three_digits_after_a_point_are_thousands_where_decimals_are_unlikely(cells, values):
    data = read(table(a=cells, kind=CLASSES))
    assert data.X["a"][:2].tolist() == values
    assert noted(data, "'a' is ambiguous")


@pytest.mark.parametrize("cells", [["6.910", "-999"], ["33.333", "100", "150", "200"]])
def test_whole_numbers_alone_do_not_make_decimals_into_thousands(cells):
    assert read(table(a=cells, kind=CLASSES)).X["a"][0] == float(cells[0])


def test_a_marker_with_a_decimal_comma_matches_however_it_is_written():
    data = column(["-99,90", "1,5"], missing=["-99,9"])
    np.testing.assert_array_equal(data.X["a"][:2], [np.nan, 1.5])
