"""A second file is read as the model's own was."""

import numpy as np
import pandas as pd
import pytest

from goodsim import SLLC, DataError
from goodsim.errors import collect_notes
from goodsim.io.predicting import predict_file
from goodsim.io.reading.options import ReadingOptions
from tests.io.reading.helpers import as_file, read, workbook

X = pd.DataFrame(np.random.RandomState(0).rand(20, 3).round(2), columns=["a", "b", "c"])
Y = np.where(X["a"] > 0.5, "high", "low")


def predict(model, content, **overrides):
    with collect_notes():
        return predict_file(model, as_file(content), ReadingOptions(**overrides))


def assert_scored_as(model, content, rows):
    expected = model.decision_function(pd.DataFrame(rows, columns=model.feature_names_in_))
    np.testing.assert_allclose(predict(model, content)["score"], expected)


def nameless_model(layout):
    rows = X.assign(y=Y, i=1_000_000 + 7 * np.arange(20))[list(layout)]
    data = read(rows.to_csv(index=False, header=False), layout.index("y"))
    return SLLC().fit(data.X, data.y)


@pytest.mark.parametrize(
    ("layout", "line", "row"),
    [
        ("abcy", ".1,,.3", [0.1, np.nan, 0.3]),
        ("abcy", ",.2,.3,low", [np.nan, 0.2, 0.3]),
        ("abcy", ".1,.2,", [0.1, 0.2, np.nan]),
        ("abcy", ".1,.2,.3,", [0.1, 0.2, 0.3]),
        ("yabc", ".1,.2,.3", [0.1, 0.2, 0.3]),
        ("yabc", ",.1,.2,.3", [0.1, 0.2, 0.3]),
        ("yabc", "low,.1,.2,.3", [0.1, 0.2, 0.3]),
        ("aybc", ".1,.2,.3", [0.1, 0.2, 0.3]),
        ("iabcy", "1000001,.1,.2,.3", [0.1, 0.2, 0.3]),
        ("iyabc", "1000001,.1,.2,.3", [0.1, 0.2, 0.3]),
    ],
)
def test_columns_without_names_keep_their_places(layout, line, row):
    assert_scored_as(nameless_model(layout), f"{line}\n" * 2, [row] * 2)


@pytest.mark.parametrize(
    ("layout", "content"),
    [
        ("abcy", "7,.1,.2,.3\n"),
        ("abcy", ".1,.2\n"),
        ("yabc", ".1,.2,.3,\n"),
        ("iabcy", ".1,.2,.3,low\n.1,.2,.3,high\n"),
    ],
)
def test_an_unclear_layout_is_refused(layout, content):
    with pytest.raises(DataError, match="unclear which"):
        predict(nameless_model(layout), content)


def test_a_model_of_an_array():
    model = SLLC().fit(X.to_numpy(), Y)
    scores = predict(model, ".1,,.3\n")["score"]
    np.testing.assert_allclose(scores, model.decision_function([[0.1, np.nan, 0.3]]))


def test_true_and_false():
    model = SLLC().fit(X[["b"]].assign(flag=X["a"] > 0.5), Y)
    assert_scored_as(model, "b,flag\n.1,True\n.1,FALSE\n", [[0.1, True], [0.1, False]])
    with pytest.raises(DataError, match="needs numbers in column 'flag'"):
        predict(model, "b,flag\n.1,high\n")


def test_known_categories_are_never_missing():
    model = SLLC().fit(X[["b"]].assign(region=np.where(Y == "high", "NA", "EU")), Y)
    assert_scored_as(
        model, "b,region\n.1,NA\n.1,eu\n.1,\n", [[0.1, "NA"], [0.1, "EU"], [0.1, None]]
    )


def test_a_workbooks_cells_come_back_as_written():
    content = workbook(Data=[list(X), [1.234, 2, 0.5], [], [0.125, 1, 1]])
    assert predict(SLLC().fit(X, Y), content)["a"].tolist() == ["1.234", "", "0.125"]


def test_an_empty_row_is_scored_and_a_blank_line_is_not():
    rows = [[1, 2, 3], [np.nan] * 3, [3, 2, 1]]
    assert_scored_as(SLLC().fit(X, Y), "a,b,c\n1,2,3\n,,\n\n3,2,1\n,,\n", rows)


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ("a\n0.5\n", [0.5]),
        ('a\n0.5\n\n""\n0.25\n', [0.5, np.nan, np.nan, 0.25]),
        ("a\n0,5\n0,25\n", [0.5, 0.25]),
    ],
)
def test_one_column(content, values):
    assert_scored_as(SLLC().fit(X[["a"]], Y), content, values)


def test_one_column_of_text():
    model = SLLC().fit(
        pd.DataFrame({"main colour": np.where(Y == "high", "dark red", "sky blue")}), Y
    )
    assert_scored_as(model, "main colour\ndark red\nsky blue\n", ["dark red", "sky blue"])
