import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from goodsim import Dataset
from goodsim.models.columns.encoding import READING

COLUMNS = {"mass": [4.0, 30.0, 3.5], "coat": ["short", "long", "short"]}
KINDS = ["cat", "dog", "cat"]


@pytest.mark.parametrize(
    ("X", "y", "label"),
    [
        (pl.DataFrame(COLUMNS), pl.Series("kind", KINDS), "kind"),
        (pl.LazyFrame(COLUMNS), pl.Series(KINDS), "class"),
        (pa.table(COLUMNS), pa.table({"kind": KINDS}), "kind"),
        (pd.DataFrame(COLUMNS).to_dict("records"), pa.array(KINDS), "class"),
        (COLUMNS, pa.chunked_array([KINDS]), "class"),
    ],
)
def test_any_table_keeps_its_names_and_its_text(X, y, label):
    data = Dataset(X, y)
    assert (data.X.to_dict("list"), data.y.tolist(), data.y.name) == (COLUMNS, KINDS, label)


def test_columns_without_names_are_numbered():
    mixed = Dataset(pd.DataFrame(COLUMNS).to_numpy(), KINDS).X
    assert mixed.to_dict("list") == {"x1": COLUMNS["mass"], "x2": COLUMNS["coat"]}
    assert mixed["x1"].dtype == float
    np.testing.assert_array_equal(Dataset(sparse.eye(3), KINDS).X[["x1", "x2", "x3"]], np.eye(3))


def test_how_the_table_was_read_survives_a_sample():
    table = pd.DataFrame(COLUMNS)
    table.attrs[READING] = "{}"
    assert Dataset(table, KINDS).sample(2).X.attrs == {READING: "{}"}


@pytest.mark.parametrize("size", [100, 200, 400])
def test_a_class_that_is_only_small_keeps_its_share(size):
    data = Dataset(np.arange(2000.0)[:, None], np.arange(2000) % 10 == 0)
    assert data.sample(size).y.sum() == size // 10
