"""Each of these gives a right answer, or a message that names the cause."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from goodsim import (
    LMNN,
    SLLC,
    BilinearSimilarity,
    DataError,
    IdentitySimilarity,
    KernelEmbedding,
    LandmarkClassifier,
    SimilarityNeighborsClassifier,
)
from tests.samples import blobs

X, SIGNS = blobs(50, 3, apart=4)
MODELS = [
    SLLC(),
    LandmarkClassifier(BilinearSimilarity(), lam=0.01),
    LandmarkClassifier(IdentitySimilarity(), lam=0.01),
    LandmarkClassifier(LMNN(), lam=0.01),
    SimilarityNeighborsClassifier(LMNN(ridge=0)),
    make_pipeline(KernelEmbedding(), LandmarkClassifier(LMNN(), lam=0.01)),
]


@pytest.fixture(params=MODELS, ids=lambda model: "".join(repr(model).split())[:60])
def model(request):
    return clone(request.param)


@pytest.mark.parametrize(
    "labels",
    [
        np.where(SIGNS > 0, "yes", "no"),
        SIGNS > 0,
        SIGNS.astype(int),
        np.where(SIGNS > 0, 2.0, 7.0),
        pd.Series(np.where(SIGNS > 0, "a", "b"), dtype="category"),
        pd.Series(SIGNS > 0, dtype="boolean"),
    ],
    ids=["text", "booleans", "signs", "floats", "categories", "nullable"],
)
def test_labels_come_back_as_they_went_in(model, labels):
    predicted = model.fit(X, labels).predict(X)
    assert [(type(p), p) for p in predicted.tolist()] == [(type(p), p) for p in labels.tolist()]


@pytest.mark.parametrize(
    "rows",
    [
        np.column_stack([X, np.full(50, 0.3)]),
        np.column_stack([X, X[:, 0], X[:, 0] - X[:, 1]]),
        np.column_stack([X, 1e-12 * X[:, 1] ** 2]),
        np.column_stack([X] * 30),
        np.column_stack([X, SIGNS]),
        X + np.outer(SIGNS, [1e3, 0, 0]),
    ],
    ids=["constant", "collinear", "tiny", "wide", "label as a column", "no impostors"],
)
def test_awkward_columns(model, rows):
    assert model.fit(rows, SIGNS).score(rows, SIGNS) == 1


@pytest.mark.parametrize("unit", [1e-12, 1e12])
def test_every_column_in_an_extreme_unit(model, unit):
    if isinstance(getattr(model, "similarity", None), BilinearSimilarity):
        model.set_params(similarity__gamma=0.01 * unit**2)
    assert model.fit(X * unit, SIGNS).score(X * unit, SIGNS) == 1


@pytest.mark.parametrize("copies", [2, 5])
def test_duplicate_rows(model, copies):
    assert model.fit(np.tile(X, (copies, 1)), np.tile(SIGNS, copies)).score(X, SIGNS) == 1


def test_some_duplicates_with_opposite_labels(model):
    model.fit(np.vstack([X, X[:3]]), np.concatenate([SIGNS, -SIGNS[:3]]))
    assert model.score(X[3:], SIGNS[3:]) >= 0.9


@pytest.mark.parametrize("solver", ["auto", "cvxpy"])
def test_every_row_with_both_labels_makes_mu_zero(solver):
    with pytest.warns(UserWarning, match="= 0") as caught:
        fitted = SLLC(solver=solver).fit(np.vstack([X, X]), np.concatenate([SIGNS, -SIGNS]))
    assert "(μ = 0)" in str(caught[0].message)
    learned = fitted.estimators_[0].similarity_
    assert not learned.A_.any()
    assert (learned.objective_, learned.dual_gap_, fitted.n_landmarks_) == (1, 0, 0)
    assert not fitted.decision_function(X).any()


@pytest.mark.parametrize("size", [1, 3])
def test_a_class_of_k_rows_or_fewer(size):
    rows = np.vstack([X[SIGNS < 0], X[SIGNS > 0][:size]])
    labels = ["many"] * 30 + ["few"] * size
    with pytest.warns(UserWarning, match=f"'few' only {size - 1} of the usual 3 target"):
        assert LandmarkClassifier(LMNN(), lam=0.01).fit(rows, labels).score(rows, labels) == 1
    assert SLLC(beta=0.01, lam=0.01).fit(rows, labels).score(rows, labels) == 1


def test_one_row_of_each_class():
    assert list(SLLC(lam=0.1).fit([[0], [1]], ["a", "b"]).predict([[0], [1]])) == ["a", "b"]
    with pytest.warns(UserWarning, match="only 0 of the usual"):
        assert LMNN().fit([[0], [1]], ["a", "b"]).similarity([[0]], [[1]]) == pytest.approx(-1)


@pytest.mark.filterwarnings("ignore:(No landmark is left|At σ =)")
@pytest.mark.parametrize("scaling", ["sphere", "box"])
@pytest.mark.parametrize("sigma", [1e-50, 1e-3, 1e3, 1e50])
def test_extreme_widths(sigma, scaling):
    fitted = SLLC(sigma=sigma, scaling=scaling, beta=1e-4).fit(X, SIGNS)
    assert np.isfinite(fitted.decision_function(np.vstack([X, X + 1, X * 1e300]))).all()
    assert sigma < 1 or fitted.score(X, SIGNS) == 1


def test_more_components_than_the_kernel_has():
    rows = np.tile([[0.0], [1.0], [3.0]], (5, 1))
    fitted = SLLC(n_components=50, lam=0.1).fit(rows, [0, 1, 0] * 5)
    assert fitted.embedding_.n_components_ == 2
    assert list(fitted.predict(rows[:3])) == [0, 1, 0]


def test_tau_too_small_for_one_point_keeps_one_of_each_class():
    chosen = BilinearSimilarity(tau=1e-9).fit(X, SIGNS).reasonable_indices_
    assert sorted(SIGNS[chosen]) == [-1, 1]


@pytest.mark.parametrize("names", [("a", "z"), ("z", "a")])
@pytest.mark.parametrize("weights", [None, "balanced"])
def test_a_huge_lam_predicts_the_commoner_class(names, weights):
    with pytest.warns(UserWarning, match=f"No landmark is left.*'{names[1]}'.*Lower λ below"):
        fitted = SLLC(lam=1e6, class_weight=weights).fit(X, np.where(SIGNS > 0, *names))
    assert set(fitted.predict(X)) == {names[1]}
    assert fitted.n_landmarks_ == 0


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        (["a"] * 50, "one class, 'a'"),
        (["a", "b"] * 24 + ["a", None], "label of row 49 is missing"),
        (["a", "b"] * 24 + ["a", np.nan], "label of row 49 is missing"),
        (np.array(["a", 1] * 25, dtype=object), "mix int and str"),
        (["a", 1] * 25, "mix int and str"),
        (X[:, 0], "continuous"),
    ],
)
def test_unusable_labels(model, labels, words):
    with pytest.raises(DataError, match=words):
        model.fit(X, labels)


def test_infinite_and_text_cells_are_located(model):
    table = pd.DataFrame(X, columns=["a", "b", "c"])
    broken = table.assign(b=table["b"].mask(table.index == 7, -np.inf))
    with pytest.raises(DataError, match="row 7, column 'b' is infinite"):
        model.fit(broken, SIGNS)
    with pytest.raises(DataError, match=r"Column 'c' .*all numbers"):
        model.fit(table.assign(c=["tall", 1.5] * 25), SIGNS)
    with pytest.raises(DataError, match="row 7, column 'b' is infinite"):
        model.fit(table, SIGNS).predict(broken)


@pytest.mark.parametrize("estimator", [SLLC(), LMNN()])
def test_identical_rows(estimator):
    with pytest.raises(DataError, match="rows are the same"):
        estimator.fit(np.ones((50, 2)), SIGNS)


@pytest.mark.parametrize(
    ("estimator", "name", "values"),
    [
        (SLLC(), "sigma", [0, -1, np.nan, np.inf, "1", None]),
        (SLLC(), "beta", [0, -1, True]),
        (SLLC(), "gamma", [0, np.inf]),
        (SLLC(), "tau", [0, 1.01]),
        (SLLC(), "lam", [0, -1]),
        (SLLC(), "max_norm", [0]),
        (SLLC(), "n_components", [0, 2.5]),
        (SLLC(), "kernel", ["rbf", None]),
        (SLLC(), "scaling", ["ball"]),
        (SLLC(), "solver", ["fast"]),
        (SLLC(), "random_state", [-1, "a"]),
        (SLLC(), "class_weight", ["equal", {1: -1}, {"absent": 1}]),
        (LMNN(), "n_neighbors", [0, 1.5]),
        (LMNN(), "push_weight", [0, 1.1]),
        (LMNN(), "ridge", [-1]),
        (SimilarityNeighborsClassifier(LMNN()), "n_neighbors", [51]),
        (LandmarkClassifier(LMNN()), "similarity", ["K_I", None]),
    ],
)
def test_parameters_out_of_range_are_named(estimator, name, values):
    for value in values:
        with pytest.raises(ValueError, match=name):
            clone(estimator).set_params(**{name: value}).fit(X, SIGNS)


def test_the_same_seed_gives_the_same_bits():
    first, again, other = (
        SLLC(tau=0.3, random_state=seed).fit(X, SIGNS).estimators_[0] for seed in (1, 1, 2)
    )
    np.testing.assert_array_equal(first.similarity_.A_, again.similarity_.A_)
    np.testing.assert_array_equal(first.alpha_, again.alpha_)
    assert not np.array_equal(first.similarity_.A_, other.similarity_.A_)
    np.testing.assert_array_equal(*(LMNN().fit(X, SIGNS).components_ for _ in range(2)))


def test_lmnn_finds_a_tiny_column_that_holds_the_answer():
    rows = np.column_stack([X[:, 1], X[:, 0]])
    tiny, small = (LMNN(ridge=0).fit(rows * [1, unit], SIGNS) for unit in (1e-12, 1e-5))
    assert tiny.objective_ == pytest.approx(small.objective_, rel=1e-2)


def test_masked_cells_are_missing():
    masked = np.ma.masked_equal(np.where(X > 0.9, -999, X), -999)
    assert masked.mask.any()
    fits = [
        SLLC().fit(rows, SIGNS).decision_function(X) for rows in (masked, masked.filled(np.nan))
    ]
    np.testing.assert_array_equal(*fits)


def test_rows_too_small_to_multiply():
    with pytest.raises(DataError, match="too small"):
        LMNN().fit(X * 1e-170, SIGNS)
