"""Text, dates, durations and vectors, in a data frame and in a file."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from goodsim import SLLC, SLLCCV, DataError, Dataset, ExemplarClassifier, load_model, save_model
from goodsim import column_kinds as kinds
from goodsim.datasets.roles import time_ranks
from goodsim.models.columns.dates import DateEncoder
from goodsim.models.columns.encoding import ColumnEncoder
from tests.io.reading.helpers import read
from tests.samples import deciding_column

KINDS = ("text", "date", "duration", "vector")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("model", [ExemplarClassifier, SLLC])
def test_a_column_that_decides_is_learned_explained_and_saved(kind, model, tmp_path):
    (X, y), (new, new_y) = deciding_column(kind), deciding_column(kind, seed=1)
    fitted = model().fit(X, y)
    assert fitted.score(new, new_y) > 0.9
    effects = fitted.explain(new[:4])
    assert list(effects) == ["noise", kind]
    assert effects.abs().mean().idxmax() == kind
    save_model(fitted, tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    np.testing.assert_array_equal(loaded.decision_function(new), fitted.decision_function(new))
    alone = fitted.decision_function(new[7:8])
    np.testing.assert_allclose(alone, fitted.decision_function(new)[7:8], atol=1e-5)


@pytest.mark.parametrize("kind", KINDS)
def test_a_file_and_a_data_frame_are_encoded_alike(kind):
    X, y = deciding_column(kind)
    data = read(X.assign(label=y).to_csv(index=False))
    assert list(data.X) == list(X)
    encoded = [ColumnEncoder.fit(table).transform(table) for table in (X, data.X)]
    np.testing.assert_allclose(*encoded, atol=1e-9)


@pytest.mark.parametrize("kind", KINDS)
def test_gaps_are_taken(kind):
    X, y = deciding_column(kind)
    X[kind] = X[kind].mask(X.index % 10 == 0)
    assert SLLC().fit(X, y).score(X, y) > 0.85


def test_a_search_takes_text():
    (X, y), new = deciding_column("text"), deciding_column("text", seed=1)
    assert SLLCCV(cv=3).fit(X, y).score(*new) > 0.95


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["2024-01-31", "2024-02-01 10:00"], "date"),
        (["31 Jan 2024", "Feb 1, 2024"], "date"),
        (["1:30", "12:05.5"], "duration"),
        (["1h 5m", "20 min"], "duration"),
        (["Sun Jun 25 04:41:39 2023"], "date"),
        (["1.2.10", "6.8.17"], "category"),
        (["12-34-56", "20-00-00"], "category"),
        (["5 m", "7 m"], "category"),
        ([f"[np.float64({n}), np.float64(0.5)]" for n in range(30)], "vector"),
        ([f"[null, {n}]" for n in range(30)], "vector"),
        ([f"[{n}, 0.5, -1e-3]" for n in range(30)], "vector"),
        ([f"where is my parcel number {n}" for n in range(30)], "text"),
        ([f"Ada Lovelace{n}" for n in range(30)], "category"),
        (["not at all good", "very good indeed"] * 15, "category"),
    ],
)
def test_kinds_are_recognised_where_plain(cells, kind):
    assert kinds.kind_of(pd.DataFrame({"x": cells}), "x") == kind


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-31 14:00", "2024-02-01 09:30"],
        ["2024-01-31T14:00:00+02:00", "2024-02-01T09:30:00Z"],
        ["31/01/2024 14:00", "01/02/2024 09:30"],
        ["1/31/2024 2:00 PM", "2/1/2024 9:30 am"],
        ["31.01.24 14:00", "01.02.24 09:30"],
        ["31 JAN 2024 14:00", "Thu, 1 Feb 2024 09:30"],
    ],
)
def test_every_spelling_gives_the_same_local_time(cells):
    assert kinds.dates(pd.Series(cells)).tolist() == [
        pd.Timestamp("2024-01-31 14:00"),
        pd.Timestamp("2024-02-01 09:30"),
    ]


def test_a_day_and_month_that_could_be_either_way_are_asked_about():
    days = [f"{day:02}/{month:02}/2024" for day in range(1, 7) for month in (3, 9, 5, 7)]
    frame = pd.DataFrame({"when": days, "label": ["a", "b"] * 12})
    with pytest.raises(DataError, match=r"'01/03/2024' may have the day or the month.*day_first"):
        read(frame.to_csv(index=False))
    with pytest.raises(DataError, match=r"pd\.to_datetime"):
        SLLC().fit(frame[["when"]], frame.label)
    for day_first, first in ((True, "2024-03-01"), (False, "2024-01-03")):
        data = read(frame.to_csv(index=False), day_first=day_first)
        assert kinds.dates(data.X.when)[0] == pd.Timestamp(first)


def test_durations_are_seconds():
    cells = pd.Series(["1:30", "1:00:01", "2 min 5 s", "PT1M", "-0:05", None])
    np.testing.assert_array_equal(kinds.seconds(cells), [90, 3601, 125, 60, -5, np.nan])


def test_dates_are_cycles_and_the_order_has_no_time_elapsed():
    dates = pd.Series(pd.date_range("2020-01-01", periods=900, freq="31h"))
    shuffled, in_order = (
        DateEncoder.fit(dates.sample(frac=1, random_state=0)),
        DateEncoder.fit(dates),
    )
    assert shuffled.cycles == in_order.cycles == ["hour", "weekday", "season"]
    assert shuffled.parts == [*in_order.parts, "days elapsed"]
    a_week_on = in_order.transform(dates + pd.Timedelta(weeks=1))
    np.testing.assert_allclose(a_week_on[:, :4], in_order.transform(dates)[:, :4], atol=1e-8)


@pytest.mark.parametrize("scaling", ["range", "robust"])
def test_a_vector_keeps_its_geometry(scaling):
    rows = np.random.RandomState(0).standard_normal((40, 5)) * [100, 10, 1, 1, 0.01]
    X = pd.DataFrame({"vector": list(rows)})
    model = SLLC(attribute_scaling=scaling).fit(X, rows[:, 0] > 0)
    ratios = pdist(model.embedding_._attributes.transform(model._encoder.transform(X))) / pdist(
        rows
    )
    np.testing.assert_allclose(ratios, ratios[0])


def test_vectors_of_another_length_are_refused():
    X, y = deciding_column("vector")
    with pytest.raises(DataError, match=r"'vector' should hold lists of 6 numbers"):
        SLLC().fit(X, y).predict(X.assign(vector=[[1.0, 2.0]] * len(X)))


def test_the_vocabulary_has_no_word_of_one_text_alone():
    X, _ = deciding_column("text")
    X.loc[0, "text"] += " hunter2"
    words, _ = ColumnEncoder.fit(X).transformers["text"].vocabularies
    assert "refund" in words
    assert "hunter2" not in words


def test_a_text_with_no_known_term_is_a_gap_and_a_bare_column_is_refused():
    X, y = deciding_column("text")
    with pytest.warns(UserWarning, match="no known term.*'你好'"):
        unknown, gap = (
            SLLC().fit(X, y).decision_function(X[:2].assign(noise=0, text=["你好", None]))
        )
    assert unknown == pytest.approx(gap)
    with pytest.raises(DataError, match="one column of text"):
        ExemplarClassifier().fit(X.text, y)


def test_a_model_of_durations_takes_any_one_of_them():
    X, y = deciding_column("duration")
    assert SLLC().fit(X, y).predict(X[:1].assign(duration="3 min")) == ["yes"]


def test_short_years_have_a_fixed_century_or_are_asked_about():
    assert kinds.dates(pd.Series(["31/01/65", "15.06.24"])).dt.year.tolist() == [1965, 2024]
    with pytest.raises(DataError, match="the day or the year first"):
        kinds.dates(pd.Series(["24-01-31", "23-12-05"]))


def test_an_order_heeds_time_zones():
    times = ["2024-01-01T20:00+09:00", "2024-01-01T12:00+00:00", "2024-01-01T08:00-05:00"]
    frame = pd.DataFrame({"when": times * 4, "x": np.arange(12) / 7, "label": ["a", "b"] * 6})
    for order in (frame.when, read(frame.to_csv(index=False), order="when").order):
        assert time_ranks(order)[:3].tolist() == [0, 1, 2]


def test_one_cell_settles_a_datasets_dates_for_every_split():
    X = pd.DataFrame({"when": ["01/02/2023", "25/03/2023"]})
    assert Dataset(X, [0, 1]).X.when.dt.month.tolist() == [2, 3]


def test_dates_and_durations_between_tabs_are_not_libsvm():
    data = read("day\tlap\tlabel\n" + "2024-01-31\t1:30\ta\n2024-02-01\t2:30\tb\n" * 6)
    assert data.X.lap[:2].tolist() == [90, 150]
