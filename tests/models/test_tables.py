"""Mixed tables, many classes and many rows."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from goodsim import SLLC, DataError, Dataset, Settings, limits, run
from goodsim.solvers import hinge, hinge_large
from goodsim.views.decision import decision_view
from tests.samples import blobs, mixed_table

X, Y = mixed_table()


def test_equals_scikit_learns_one_hot_encoding():
    encoder = make_column_transformer(
        ("passthrough", ["size"]), (OneHotEncoder(sparse_output=False), ["colour"])
    )
    peer = make_pipeline(encoder, SLLC()).fit(X, Y)
    np.testing.assert_allclose(SLLC().fit(X, Y).decision_function(X), peer.decision_function(X))
    assert peer.score(X, Y) > 0.9


def test_columns_are_matched_by_name():
    model = SLLC().fit(X, Y)
    shuffled = X[["colour", "size"]].assign(extra="ignored").astype({"colour": "category"})
    np.testing.assert_array_equal(model.decision_function(shuffled), model.decision_function(X))
    with pytest.raises(DataError, match="needs the column 'colour'"):
        model.predict(X[["size"]])
    with pytest.raises(DataError, match="'size' held numbers"):
        model.predict(X.assign(size="big"))


def test_no_rows_to_predict():
    with pytest.raises(DataError, match="no rows"):
        SLLC().fit(X, Y).predict(X[:0])


def test_an_unseen_category_is_none_of_the_known_ones():
    model = SLLC().fit(X, Y)
    with pytest.warns(UserWarning, match="such as 'mauve'"):
        score = model.decision_function(pd.DataFrame({"size": [0.3], "colour": ["mauve"]}))
    assert score == model.estimators_[0].decision_function(
        model.embedding_.transform([[0.3, 0, 0, 0]])
    )


def test_a_run_encodes_from_its_training_rows():
    result = run(Dataset(X, Y), Settings())
    test = decision_view(result).is_test
    assert result.accuracy.value == SLLC(beta=1.0).fit(X[~test], Y[~test]).score(X[test], Y[test])


def test_too_many_columns_after_encoding(monkeypatch):
    monkeypatch.setattr(limits, "MAX_COLUMNS", 3)
    with pytest.raises(DataError, match="4 columns after encoding"):
        SLLC().fit(X, Y)


def test_many_classes_equal_one_against_the_rest_at_the_same_rho():
    rows, labels = load_iris(return_X_y=True)
    ours = SLLC().fit(rows, labels)
    for code, classifier in enumerate(ours.estimators_):
        peer = SLLC(beta=1.0).fit(rows, labels == code)
        same_rho = classifier.similarity_.rho_ / peer.estimators_[0].similarity_.rho_
        scores = peer.set_params(beta=same_rho).fit(rows, labels == code).decision_function(rows)
        np.testing.assert_allclose(ours.decision_function(rows)[:, code], scores, atol=1e-4)
    assert ours.n_landmarks_ == 3
    with pytest.warns(
        UserWarning, match="No landmark is left for each of 0, 1 and 2 against the rest"
    ):
        SLLC(lam=1e4).fit(rows, labels)


@pytest.mark.parametrize("rho", [1e-12, 1e-4, 10])
@pytest.mark.parametrize("apart", [0.5, 8])
def test_pooling_rows_finds_the_same_optimum(monkeypatch, rho, apart):
    rows, signs = blobs(12_000, 5, apart=apart)
    problem = hinge.HingeProblem(rows * signs[:, None], np.where(signs > 0, 2.0, 1.0), rho)
    pooled = hinge.solve_hinge(problem)
    monkeypatch.setattr(hinge_large, "DIRECT_ROWS", np.inf)
    assert pooled.objective == pytest.approx(hinge.solve_hinge(problem).objective, rel=1e-7, abs=0)
    assert pooled.gap <= 1e-7 * pooled.objective
