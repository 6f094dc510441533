"""Rows that sum up others are found, and rows of data never are."""

import numpy as np
import pandas as pd
import pytest

from tests.io.reading.helpers import noted, raw, read

RANDOM = np.random.RandomState(0)
DATA = pd.DataFrame(
    {
        "shop": [f"s{n}" for n in range(30)],
        "age": RANDOM.randint(20, 80, 30),
        "amount": RANDOM.uniform(100, 9000, 30).round(2),
        "class": [0, 1] * 15,
    }
)


def summary(name, rows=DATA, how="sum", **changes):
    numbers = rows.iloc[:, 1:].agg(how).round(2).to_dict()
    return pd.DataFrame([{"shop": name, **numbers, **changes}])


def lines(*parts, **options):
    return raw(pd.concat(parts).to_csv(index=False, **options)).totals_lines


@pytest.mark.parametrize("name", ["Total", "Grand Total:", "Σύνολο", "合计", ""])
@pytest.mark.parametrize("options", [{}, {"sep": ";", "decimal": ","}])
def test_a_total_in_any_language_below_or_above(name, options):
    assert lines(DATA, summary(name), **options) == (32,)
    assert lines(summary(name), DATA, **options) == (2,)


def test_a_total_is_no_row_and_no_class():
    data = read(pd.concat([DATA, summary("Total")]).to_csv(index=False))
    assert data.y.value_counts().to_dict() == {0: 15, 1: 15}
    assert noted(data, "line 32")


def test_several_summaries():
    names = {"Sum": "sum", "Average": "mean", "Min": "min", "Max": "max", "SD": "std"}
    found = lines(DATA, *(summary(name, how=how) for name, how in names.items()))
    assert found == (32, 33, 34, 35, 36)


@pytest.mark.parametrize("name", ["Subtotal", "Välisumma", ""])
def test_subtotals(name):
    groups = [DATA[:10], DATA[10:20], DATA[20:]]
    parts = [part for rows in groups for part in (rows, summary(name, rows, **{"class": None}))]
    assert lines(*parts, summary("Total")) == (12, 23, 34, 35)


def test_totals_that_are_partial_mixed_or_out_of_date():
    assert lines(DATA, summary("Total", age=None, **{"class": None})) == (32,)
    assert lines(DATA, summary("Yhteensä", age=round(DATA["age"].mean(), 1))) == (32,)
    assert lines(DATA[:20], summary("Total")) == (22,)


def test_data_that_resembles_a_total():
    assert lines(DATA.replace({"shop": {"s29": "Total", "s0": "Max"}})) == ()
    assert raw("a,class\n1,x\n2,y\n3,x\n6,y\n").totals_lines == ()
    assert raw("a,rating\n1,poor\n2,average\n4,good\n5,average\n3,average\n").totals_lines == ()
    assert raw("a,b\n" + "".join(f"{2**n},{3 * 2**n}\n" for n in range(30))).totals_lines == ()
    filled_with_means = summary("s30", how="mean", **{"class": 1})
    assert lines(DATA, filled_with_means) == ()


@pytest.mark.parametrize("seed", range(10))
def test_small_whole_numbers_agree_only_by_chance(seed):
    random = np.random.RandomState(seed)
    frame = pd.DataFrame(random.randint(0, 3, (8, 2)), columns=["a", "b"])
    assert lines(frame.assign(knee=random.choice(["total", "partial"], 8))) == ()


LABELLED = DATA.assign(**{"class": ["x", "y"] * 15})


def test_one_exact_sum_is_enough_beside_a_ratio():
    assert lines(DATA, summary("Yhteensä", age=51)) == (32,)


def test_a_total_among_categories_alone():
    assert raw("a,b,class\n" + "p,q,x\nr,s,y\n" * 5 + "Total,10,10\n").totals_lines == (12,)


def test_a_total_with_fewer_cells():
    data = read(LABELLED.to_csv(index=False) + "Total:,1503\n")
    assert len(data.y) == 30
    assert noted(data, "totals were skipped: 32")


def test_a_total_for_each_class():
    parts = [summary(f"Total {kind}", DATA[kind::2], **{"class": kind}) for kind in (0, 1)]
    assert lines(DATA, *parts) == (32, 33)
    assert lines(DATA, *parts, summary("Total")) == (32, 33, 34)


def test_a_row_with_a_class_needs_sums_to_be_a_total():
    assert lines(LABELLED, summary("Total", amount=99_000.5, age=30, **{"class": "x"})) == ()
    assert lines(LABELLED, summary("", how="mean", **{"class": "x"})) == ()


@pytest.mark.parametrize(
    "content",
    [
        "year,zip,x\n" + "2024,90210,0.5\n2024,90210,0.25\n" * 5 + "2024,90210,\n",
        "price,note\n10000,a\n20000,b\n30000,a\n60000,\n20000,b\n",
        "name,a,b\nAnn,1,0\nBob,3,1\nEve,2,0\nJoe,1,1\nMax,3,1\n",
        "age,knee\n60,partial\n71,partial\n55,partial\n68,partial\n64,total\n",
        "kind,class\nb,1\nall,1\nc,0\nd,0\n",
    ],
    ids=["constants", "round prices", "a person", "a rare value", "a common word"],
)
def test_what_agrees_too_easily(content):
    assert raw(content).totals_lines == ()
