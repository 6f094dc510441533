"""Columns are matched by name in every kind of table that has names."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from goodsim import SLLC, SLLCCV, DataError, Dataset, KernelEmbedding, load_model, run, save_model
from goodsim.errors import collect_notes
from goodsim.models.columns import encoding
from goodsim.models.columns.table_input import column_encoder
from tests.samples import blobs, mixed_table

X, Y = mixed_table()
X["weight"] = np.arange(len(X)) % 7
MODEL = SLLC().fit(X, Y)


def through_parquet(table):
    """Its text comes back in Arrow's dictionary columns."""
    text = {name: "category" for name in table if table[name].dtype.kind == "O"}
    return pd.read_parquet(io.BytesIO(table.astype(text).to_parquet()), dtype_backend="pyarrow")


NAMED = {
    "Arrow dictionaries": through_parquet,
    "those, back in Arrow": lambda table: pa.Table.from_pandas(through_parquet(table)),
    "Polars": pl.from_pandas,
    "lazy Polars": lambda table: pl.from_pandas(table).lazy(),
    "Polars categories": lambda table: pl.from_pandas(table).cast({"colour": pl.Categorical}),
    "Arrow": pa.Table.from_pandas,
    "Arrow batch": pa.RecordBatch.from_pandas,
    "dicts": lambda table: table.to_dict("records"),
    "dict of lists": lambda table: table.to_dict("list"),
    "named tuples": lambda table: list(table.itertuples(index=False)),
    "structured": lambda table: table.to_records(index=False),
}


@pytest.mark.parametrize("kind", NAMED)
def test_reordered_columns_score_the_same(kind):
    table, reordered = NAMED[kind](X), NAMED[kind](X.iloc[:, ::-1])
    expected = MODEL.decision_function(X)
    np.testing.assert_array_equal(MODEL.decision_function(reordered), expected)
    np.testing.assert_array_equal(SLLC().fit(table, Y).decision_function(reordered), expected)
    with pytest.raises(DataError, match="needs the column 'weight'"):
        MODEL.predict(NAMED[kind](X.drop(columns="weight")))


@pytest.mark.parametrize("grid", [{}, {"sigmas": [1], "betas": [1]}])
def test_the_search_takes_them_too(grid):
    search = SLLCCV(cv=2, **grid).fit(pl.from_pandas(X), pl.from_pandas(Y))
    assert search.score(X.iloc[:, ::-1].to_dict("records"), Y) > 0.9
    assert list(search.explain(pl.from_pandas(X[:1].iloc[:, ::-1]))) == list(X)[::-1]


def test_arrow_dictionaries_serve_as_labels_and_in_a_dataset():
    labelled = through_parquet(X.assign(label=Y))
    table, y = labelled.drop(columns="label"), labelled["label"]
    assert pa.types.is_dictionary(y.dtype.pyarrow_dtype)
    np.testing.assert_array_equal(SLLC().fit(table, y).predict(table), MODEL.predict(X))
    assert SLLCCV(cv=2).fit(table, y).score(table, y) == SLLCCV(cv=2).fit(X, Y).score(X, Y)
    assert run(Dataset(table, y).sample(50)).accuracy == run(Dataset(X, Y).sample(50)).accuracy
    assert isinstance(table["colour"].dtype, pd.ArrowDtype), "the caller's table was changed"


def test_an_arrow_dictionary_of_numbers_in_chunks_is_one_category():
    chunks = [pa.array(values * 5).dictionary_encode() for values in ([7, None], [9, 7])]
    table = pd.DataFrame({"code": pd.arrays.ArrowExtensionArray(pa.chunked_array(chunks))})
    model = SLLC().fit(table, [0, 1] * 5 + [1, 0] * 5)
    assert column_encoder(model).categories == {"code": ("7", "9", None)}
    assert KernelEmbedding(kernel="none").fit_transform(table).shape == (20, 2)


def test_columns_with_two_levels_of_names():
    table = X.set_axis(pd.MultiIndex.from_tuples([("a", "x"), ("a", "y"), ("b", "x")]), axis=1)
    model = SLLC().fit(table, Y)
    reordered = table.iloc[:, ::-1]
    np.testing.assert_array_equal(model.decision_function(reordered), MODEL.decision_function(X))
    assert model.explain(reordered[:1]).columns.equals(reordered.columns)


def test_an_array_of_numbers_and_text():
    cells = X.to_numpy(object)
    model = SLLC().fit(cells, Y)
    np.testing.assert_array_equal(model.decision_function(cells), MODEL.decision_function(X))
    assert model.explain(cells[:2]).shape == (2, 3)


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.coo_array, sparse.dok_array])
def test_sparse_matrices(kind):
    rows, y = blobs()
    rows[rows < 0] = 0
    np.testing.assert_array_equal(
        SLLC().fit(kind(rows), y).decision_function(kind(rows)),
        SLLC().fit(rows, y).decision_function(rows),
    )


def test_rare_values_are_pooled_in_the_model_and_its_file(monkeypatch, tmp_path):
    monkeypatch.setattr(encoding, "CATEGORY_CELLS", 1)
    monkeypatch.setattr(encoding, "ALWAYS_KEPT", 2)
    table = X.assign(town=["a", "b"] * 40 + [f"rare {n}" for n in range(10)])
    with collect_notes() as notes:
        model = SLLC().fit(table, Y)
    assert any("kept as separate categories, and the other 10" in note for note in notes)
    assert model._encoder.names[-3:] == ["town = a", "town = b", "town: a rare value"]
    save_model(model, tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    with collect_notes():
        scores = [loaded.decision_function(table.assign(town=town)) for town in ("rare 3", "new")]
    np.testing.assert_array_equal(*scores)
    np.testing.assert_array_equal(loaded.decision_function(table), model.decision_function(table))


def test_named_tuples_that_lost_their_names_go_by_position():
    table = X.rename(columns={"weight": "weight in kg"})
    scores = SLLC().fit(table, Y).decision_function(list(table.itertuples(index=False)))
    np.testing.assert_array_equal(scores, MODEL.decision_function(X))


def test_codes_stay_text_beside_real_numbers():
    cells = np.array([[0.5, "a", "007"], [0.5, "a", "7"]] * 10, dtype=object)
    assert SLLC().fit(cells, [0, 1] * 10).predict(cells[:2]).tolist() == [0, 1]


def test_rows_that_come_one_at_a_time_are_matched_by_name():
    rows = pl.from_pandas(X.iloc[:, ::-1]).iter_rows(named=True)
    np.testing.assert_array_equal(MODEL.decision_function(rows), MODEL.decision_function(X))


def test_a_misspelt_column_or_a_path_is_named():
    with pytest.raises(DataError, match="It has 'Weight': rename"):
        MODEL.predict(X.rename(columns={"weight": "Weight"}))
    with pytest.raises(DataError, match="not a path"):
        MODEL.predict("new.csv")
