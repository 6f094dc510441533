import doctest

import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import goodsim.models.similarities.oasis
from goodsim import OASIS, LandmarkClassifier
from goodsim.models.similarities.oasis import BATCH, draw_triplets
from tests.samples import blobs

X, y = blobs()


def quick(**parameters):
    return OASIS(**{"n_triplets": 500, "random_state": 0} | parameters)


@parametrize_with_checks([quick()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_the_docstrings_example():
    failed, attempted = doctest.testmod(goodsim.models.similarities.oasis)
    assert attempted
    assert not failed


@pytest.mark.parametrize("C", [0.01, 1, 1000])
@pytest.mark.parametrize("count", [1, BATCH, 5 * BATCH + 3])
def test_against_one_update_at_a_time(C, count):
    codes = np.arange(60) % 3
    W = np.eye(4)
    for x, alike, unlike in X[draw_triplets(codes, count, np.random.RandomState(0))]:
        V = np.outer(x, alike - unlike)
        W += min(C, max(0, 1 - np.sum(W * V)) / np.sum(V**2)) * V
    np.testing.assert_allclose(quick(C=C, n_triplets=count).fit(X, codes).W_, W, atol=1e-9)


def test_every_allowed_triplet_is_drawn_and_no_other():
    codes = np.array([2, 0, 1, 0, 2, 0])
    allowed = {
        (i, j, k) for i, j, k in np.ndindex(6, 6, 6) if i != j and codes[i] == codes[j] != codes[k]
    }
    assert set(map(tuple, draw_triplets(codes, 2000, np.random.RandomState(0)))) == allowed


def test_the_similarity_is_scaled_by_its_largest_training_value():
    model = quick().fit(X, y)
    raw = X @ model.W_ @ X.T
    np.testing.assert_allclose(model.similarity(X, X), raw / np.abs(raw).max(), atol=1e-12)


def test_it_serves_a_classifier():
    X, y = blobs(200, apart=2.0)
    assert LandmarkClassifier(quick()).fit(X, y).score(X, y) > 0.9


AWKWARD = {
    "zero rows": (X * (np.arange(60) % 2)[:, None], y),
    "all rows zero": (0 * X, y),
    "all rows equal": (np.ones((60, 2)), y),
    "a class of one row": (X, np.r_[7, y[1:]]),
    "many classes": (X, np.arange(60) // 2),
    "one column": (X[:, :1], y),
    "huge values": (1e49 * X, y),
    "tiny values": (1e-49 * X, y),
}


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("C", [1e-50, 0.1, 1e50])
def test_awkward_rows_give_a_bounded_similarity(case, C):
    X, y = AWKWARD[case]
    assert np.abs(quick(C=C).fit(X, y).similarity(X, X)).max() <= 1 + 1e-9


def test_without_two_rows_of_a_class_it_warns_and_stays_the_identity():
    with pytest.warns(UserWarning, match="no class has two training points"):
        model = quick().fit(X[:3], ["a", "b", "c"])
    assert np.array_equal(model.W_, np.eye(4))
