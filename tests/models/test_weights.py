import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.model_selection import cross_validate

from goodsim import SLLC, DataError
from goodsim.models.columns.embedding import EXACT_ROWS
from goodsim.models.weights import repeated_rows


def weighted_table(n_classes=2):
    random = np.random.default_rng(0)
    y = np.arange(90) % n_classes
    X = pd.DataFrame(random.normal(size=(90, 3)) + y[:, None], columns=["a", "b", "c"])
    X["kind"] = random.choice(["p", "q"], 90)
    weights = random.integers(0, 4, 90)
    X.loc[np.argmin(weights), ["a", "kind"]] = 50.0, "only in a row of no weight"
    X.loc[np.flatnonzero(weights == 3)[:3], "b"] = np.nan
    return X, y, weights


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"class_weight": "balanced", "attribute_scaling": "robust"},
        {"class_weight": {0: 3.0}, "penalty": "symmetric", "beta": 0.5},
        {"kernel": "none", "scaling": "box"},
    ],
)
def test_whole_weights_are_repeated_and_removed_rows(options, n_classes):
    X, y, weights = weighted_table(n_classes)
    copies, new = np.repeat(np.arange(len(y)), weights), X[weights > 0]
    weighted = SLLC(**options).fit(X, y, weights)
    repeated = SLLC(**options).fit(X.iloc[copies], y[copies])
    assert weighted.decision_function(new) == pytest.approx(
        repeated.decision_function(new), abs=1e-4
    )


def test_landmarks_are_counted_among_all_rows():
    X, y, weights = weighted_table()
    kept = np.flatnonzero(weights)
    (whole,) = SLLC().fit(X, y, weights).estimators_
    (part,) = SLLC().fit(X.iloc[kept], y[kept], weights[kept]).estimators_
    assert whole.landmark_indices_.tolist() == kept[part.landmark_indices_].tolist()
    assert whole.similarity_.reasonable_indices_.tolist() == kept.tolist()


def test_shares_count_as_rows():
    X, y, _ = weighted_table()
    scores = SLLC().fit(X, y, np.full(len(y), 1 / len(y))).decision_function(X)
    assert scores == pytest.approx(SLLC().fit(X, y).decision_function(X), abs=1e-6)


def test_huge_weights_make_few_copies_in_proportion():
    copies = np.bincount(repeated_rows(np.arange(3), np.array([0.5, 1e9, 3e9])))
    assert copies.sum() <= EXACT_ROWS
    assert copies == pytest.approx([1, 750, 2250], abs=2)


def test_weights_are_routed():
    X, y, weights = weighted_table()
    X, split = X[["b", "c"]], (np.arange(60), np.arange(60, 90))
    with config_context(enable_metadata_routing=True):
        model = SLLC().set_fit_request(sample_weight=True).set_score_request(sample_weight=False)
        options = {"params": {"sample_weight": weights}, "return_estimator": True}
        (routed,) = cross_validate(model, X, y, cv=[split], **options)["estimator"]
    direct = SLLC().fit(X[:60], y[:60], weights[:60])
    assert routed.decision_function(X) == pytest.approx(direct.decision_function(X))


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, 1, -1, 1], "row 2 is -1"),
        ([1, np.nan, 1, 1], "row 1 is nan"),
        ([1, 1], "each of the 4 rows"),
        ([0, 0, 0, 0], "is zero"),
        (list("abcd"), "must be numbers"),
    ],
)
def test_wrong_weights_are_refused(weights, message):
    with pytest.raises(DataError, match=message):
        SLLC().fit([[0.0], [1.0], [2.0], [3.0]], [0, 0, 1, 1], weights)
