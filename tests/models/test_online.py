import pickle

import numpy as np
import pytest

from goodsim import BilinearSimilarity, DataError, LandmarkClassifier, OnlineBilinearSimilarity
from goodsim.datasets.catalog import PAPER_SETS
from tests.samples import blobs, embedded

X, SIGNS = blobs(80)


def by_a_naive_loop(beta, gamma):
    v, iterates = np.zeros(X.shape[1]), []
    for t, (x, sign) in enumerate(zip(X, SIGNS, strict=True), start=1):
        mu = (SIGNS[:t, None] * X[:t]).mean(axis=0)
        rho = beta * gamma**2 / (mu @ mu)
        subgradient = 2 * rho * v - (sign * x if sign * x @ v < 1 else 0)
        v = v - subgradient / (rho * (t + 1))
        v = v * min(1, 1 / np.sqrt(rho) / np.linalg.norm(v))
        iterates.append(v)
    average = np.average(iterates, axis=0, weights=np.arange(1, len(X) + 1))
    return gamma * np.outer(average, mu) / (mu @ mu)


@pytest.mark.parametrize("size", [1, 7, 80])
@pytest.mark.parametrize(("beta", "gamma"), [(1, 0.01), (2, 0.3)])
def test_batches_of_any_size_give_the_matrix_of_a_naive_loop(size, beta, gamma):
    model = OnlineBilinearSimilarity(beta=beta, gamma=gamma)
    for start in range(0, 80, size):
        model.partial_fit(X[start : start + size], SIGNS[start : start + size], classes=[1, -1])
    np.testing.assert_allclose(model.A_, by_a_naive_loop(beta, gamma), rtol=1e-9)
    assert model.n_samples_seen_ == 80
    assert 0.2 < np.abs(model.similarity(X, X)).max() <= 1


@pytest.mark.parametrize("name", PAPER_SETS)
def test_twenty_passes_come_within_a_tenth_of_the_exact_objective(name):
    rows, signs = embedded(name)
    A = OnlineBilinearSimilarity(random_state=0).fit(rows, signs).A_
    margins = signs * (rows @ A @ rows.T @ signs) / len(rows)
    objective = np.maximum(1 - margins / 0.01, 0).mean() + np.sum(A**2)
    assert 1 <= objective / BilinearSimilarity().fit(rows, signs).objective_ <= 1.1


def test_it_serves_a_landmark_classifier_even_on_rows_sorted_by_class():
    rows, signs = embedded("breast")
    order = np.argsort(signs)
    model = LandmarkClassifier(OnlineBilinearSimilarity(random_state=0))
    assert model.fit(rows[order], signs[order]).score(rows, signs) > 0.95
    assert np.abs(model.similarity_.similarity(rows, rows)).max() == pytest.approx(1)


def test_memory_does_not_grow_with_the_rows():
    model = OnlineBilinearSimilarity()
    sizes = [len(pickle.dumps(model.partial_fit(*blobs(300, seed=seed)))) for seed in range(10)]
    assert max(sizes) - min(sizes) < 10


def test_fit_starts_afresh_and_partial_fit_goes_on():
    model = OnlineBilinearSimilarity(n_passes=2, random_state=0)
    first = model.fit(X, SIGNS).A_
    assert model.partial_fit(X[:5], SIGNS[:5]).n_samples_seen_ == 165
    np.testing.assert_array_equal(model.fit(X, SIGNS).A_, first)


def test_rows_that_cancel_out_leave_a_zero_from_which_it_recovers():
    model = OnlineBilinearSimilarity().partial_fit([[0.3, 0.1], [0.3, 0.1]], ["a", "b"])
    assert not model.similarity([[1, 1]], [[1, 1]]).any()
    assert model.partial_fit([[0.5, 0]], ["b"]).A_[0, 0] > 0


def test_a_refused_batch_names_its_fault_and_changes_nothing():
    model = OnlineBilinearSimilarity()
    with pytest.raises(DataError, match="name both with classes="):
        model.partial_fit(X[:1], SIGNS[:1])
    before = model.partial_fit(X, SIGNS).A_
    for batch, words in (
        ((X[:2], [1, 7]), "Row 1 has the label 7"),
        ((X[:2], [1, 1], [0, 1]), "classes is"),
        ((X[:2] * np.nan, [1, 1]), "row 0, column 0 is missing"),
        ((X[:2, :2], [1, 1]), "4 features"),
    ):
        with pytest.raises(ValueError, match=words):
            model.partial_fit(*batch)
    assert (model.A_ is before, model.n_samples_seen_) == (True, 80)
