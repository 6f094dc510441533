import doctest

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import parametrize_with_checks

import goodsim.models.similarities.itml
import goodsim.solvers.itml
from goodsim import ITML, DataError, LandmarkClassifier
from tests.samples import blobs

X, y = blobs()


@parametrize_with_checks([ITML()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_the_docstrings_example():
    failed, attempted = doctest.testmod(goodsim.models.similarities.itml)
    assert attempted
    assert not failed


def test_the_similarity_is_the_scaled_distance():
    model = ITML(random_state=0).fit(X, y)
    distances = cdist(model.transform(X), model.transform(X), "sqeuclidean")
    expected = 1 - 2 * distances / distances.max()
    np.testing.assert_allclose(model.similarity(X, X), expected, atol=1e-12)


def test_it_stretches_the_column_that_separates_the_classes():
    X, y = blobs(200, apart=2.0)
    assert np.linalg.norm(ITML(random_state=0).fit(X, y).components_, axis=0).argmax() == 0
    assert LandmarkClassifier(ITML(random_state=0)).fit(X, y).score(X, y) > 0.9


@pytest.mark.parametrize("scale", [1e-40, 1e40])
def test_the_rows_scale_does_not_matter(scale):
    plain, scaled = (ITML(random_state=0).fit(rows, y) for rows in (X, scale * X))
    np.testing.assert_allclose(scaled.components_, plain.components_, atol=1e-6)


AWKWARD = {
    "mostly duplicates": (X[np.maximum(np.arange(60) - 55, 0)], y),
    "equal rows in both classes": (np.vstack([X[:3], X[:3]]), np.repeat([0, 1], 3)),
    "rows equal but for rounding": (np.vstack([X[:3], X[:3] + 1e-16]), np.repeat([0, 1], 3)),
    "each class is one point": (y[:, None], y),
    "a class of one row": (X, np.r_[7, y[1:]]),
    "only classes of one row": (X[:5], np.arange(5)),
    "two rows": (X[:2], [0, 1]),
    "constant and repeated columns": (np.column_stack([X, X, np.full(60, 1e6)]), y),
    "columns of very different sizes": (X * [1e6, 1, 1e-6, 1], y),
    "more columns than rows": blobs(10, 50),
    "many classes": (blobs(400)[0], np.arange(400) % 100),
    "many rows": blobs(5000),
}


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_rows_are_solved(case):
    X, y = AWKWARD[case]
    model = ITML(random_state=0).fit(X, y)
    assert model.dual_gap_ <= 1e-6 * model.objective_ + 1e-12
    assert np.abs(model.similarity(X[:100], X)).max() <= 1 + 1e-9


def test_with_every_pair_dropped_the_distance_stays_euclidean():
    X = np.zeros((500, 2))
    X[0] = 1
    model = ITML(n_pairs=1, random_state=0).fit(X, np.arange(500) % 2)
    assert np.array_equal(model.components_, np.eye(2))
    assert model.objective_ == 0


@pytest.mark.filterwarnings("ignore:ITML may not have reached")
@pytest.mark.parametrize("gamma", [1e-50, 1e-12, 1e12, 1e50])
def test_any_allowed_gamma_gives_a_finite_distance(gamma):
    assert np.isfinite(ITML(gamma=gamma, random_state=0).fit(X, y).similarity(X, X)).all()


def test_rows_that_are_all_equal_are_refused():
    with pytest.raises(DataError, match="All training rows are the same"):
        ITML().fit(np.ones((60, 2)), y)


def test_stopping_short_warns(monkeypatch):
    monkeypatch.setattr(goodsim.solvers.itml, "NEWTON_ITERATIONS", 1)
    monkeypatch.setattr(goodsim.solvers.itml, "MAX_ITERATIONS", 1)
    with pytest.warns(ConvergenceWarning, match="duality gap"):
        model = ITML(random_state=0).fit(X, y)
    assert model.dual_gap_ > 1e-6 * model.objective_
