import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.decomposition import KernelPCA

from goodsim import SLLC, KernelEmbedding, load_dataset
from goodsim.models import embedding
from tests.samples import blobs


def box(X, train):
    return (2 * (X - train.min(axis=0)) / np.ptp(train, axis=0) - 1) / X.shape[1]


@pytest.mark.parametrize("scaling", ["sphere", "box"])
def test_equals_scikit_learns_kernel_pca(scaling):
    X = blobs(90, 3)[0]
    train, sigma = X[:60], 0.7 * pdist(box(X[:60], X[:60])).mean()
    peer = KernelPCA(9, kernel="rbf", gamma=0.5 / sigma**2).fit(box(train, train))
    parts = peer.transform(box(X, train))
    if scaling == "box":
        expected = box(parts, parts[:60])
    else:
        expected = np.column_stack([parts, np.full(90, np.sqrt((parts[:60] ** 2).sum(1).mean()))])
        expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    ours = KernelEmbedding(sigma=0.7, scaling=scaling).fit(train)
    np.testing.assert_allclose(ours.transform(X), expected, atol=1e-8)
    assert ours.sigma_ == pytest.approx(sigma)
    total = KernelPCA(kernel="rbf", gamma=0.5 / sigma**2).fit(box(train, train)).eigenvalues_.sum()
    assert ours.variance_captured_ == pytest.approx(peer.eigenvalues_.sum() / total)


@pytest.mark.parametrize(
    ("name", "width"), [("breast", 28), ("ionosphere", 103), ("rings", 9), ("pima", 25)]
)
def test_default_widths(name, width):
    assert KernelEmbedding().fit_transform(load_dataset(name).X).shape[1] == width


def test_gaps_take_the_training_median():
    model = KernelEmbedding().fit([[1, 0], [2, 1], [10, 3], [np.nan, 2]])
    np.testing.assert_array_equal(model.transform([[np.nan, 1]]), model.transform([[2, 1]]))


@pytest.mark.parametrize("unit", [1e-12, 1e-300, 1e308])
def test_a_columns_unit_changes_nothing(unit):
    X = blobs(40, 2)[0]
    np.testing.assert_allclose(
        KernelEmbedding().fit_transform(X * [unit, 1]),
        KernelEmbedding().fit_transform(X),
        atol=1e-8,
    )


def test_constant_columns_are_zero_and_new_rows_are_not_clipped():
    model = KernelEmbedding(kernel="none", scaling="box").fit([[0, 7, np.nan], [2, 7, np.nan]])
    np.testing.assert_allclose(model.transform([[4, 9, 1]]), [[1, 0, 0]])


def test_a_wide_kernel_keeps_no_component_of_rounding_error():
    # In two dimensions the linear and quadratic terms are five, and cubic ones are 1e-13 of them.
    assert (
        KernelEmbedding(sigma=1e3, n_components=30).fit(load_dataset("rings").X).n_components_ == 5
    )


@pytest.mark.parametrize("sigma", [1e-3, 1e-2])
def test_a_narrow_kernel_with_equal_eigenvalues(sigma):
    rows = KernelEmbedding(sigma=sigma).fit_transform(load_dataset("pima").X[:537])
    assert rows.shape == (537, 25)
    np.testing.assert_allclose(np.linalg.norm(rows, axis=1), 1)


def test_nystroem_learns_as_well_as_the_exact_embedding(monkeypatch):
    data, new = load_dataset("moons", size=1200), load_dataset("moons", size=2000, seed=1)
    exact = SLLC(sigma=0.4, n_components=30).fit(data.X, data.y)
    monkeypatch.setattr(embedding, "EXACT_ROWS", 700)
    monkeypatch.setattr(embedding, "NYSTROEM_ROWS", 200)
    sampled, again = (SLLC(sigma=0.4, n_components=30).fit(data.X, data.y) for _ in range(2))
    assert len(sampled.embedding_._pca.rows) == 200
    assert sampled.embedding_.sigma_ == pytest.approx(exact.embedding_.sigma_, rel=0.05)
    assert np.mean(sampled.predict(new.X) == exact.predict(new.X)) > 0.99
    np.testing.assert_array_equal(sampled.decision_function(new.X), again.decision_function(new.X))


def test_many_rows_that_are_nearly_all_the_same():
    X = np.zeros((30_000, 2))
    X[7] = 1
    assert np.isfinite(KernelEmbedding().fit_transform(X)).all()
