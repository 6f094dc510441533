"""metric-learn's ways in and out. benchmarks/pairs.py holds them to metric-learn itself."""

import numpy as np
import pytest
from scipy.spatial.distance import mahalanobis
from sklearn.neighbors import KNeighborsClassifier

from goodsim import ITML, LMNN, OASIS, DataError
from tests.samples import blobs

X, Y = blobs(120, apart=3)
CHOSEN = np.random.RandomState(0).randint(len(X), size=(200, 3))
PAIRS, SIGNS = X[CHOSEN[:, :2]], Y[CHOSEN[:, 0]] * Y[CHOSEN[:, 1]]


@pytest.mark.parametrize("model", [LMNN().fit(X, Y), ITML().fit(X, Y), ITML().fit(PAIRS, SIGNS)])
def test_distances_are_not_squared_and_scores_are_their_negatives(model):
    expected = np.array([mahalanobis(*pair, model.get_mahalanobis_matrix()) for pair in PAIRS])
    np.testing.assert_allclose(model.pair_distance(PAIRS), expected, atol=1e-9)
    np.testing.assert_allclose(model.pair_score(PAIRS.tolist()), -expected, atol=1e-9)
    assert model.get_metric()(*PAIRS[0], squared=True) == pytest.approx(expected[0] ** 2)
    assert KNeighborsClassifier(metric=model.get_metric()).fit(X, Y).score(X, Y) > 0.9
    plain = np.linalg.norm(PAIRS[:, 0] - PAIRS[:, 1], axis=1)
    learned, before = (it[SIGNS < 0].mean() / it[SIGNS > 0].mean() for it in (expected, plain))
    assert learned > 1.1 * before


def test_oasis_learns_the_order_of_its_triplets():
    first, second, third = Y[CHOSEN.T]
    triplets = X[CHOSEN[(first == second) & (first != third)]]
    for given, sign in ((triplets, 1), (triplets[:, [0, 2, 1]], -1)):
        W = OASIS().fit(given).W_
        leads = np.einsum("ij,jk,ik->i", triplets[:, 0], W, triplets[:, 1] - triplets[:, 2])
        assert sign * leads.mean() > 0


def test_lmnn_keeps_the_direction_that_matters():
    wide = X * [1, 5, 5, 5]
    model = LMNN(n_components=1).fit(wide, Y)
    assert model.components_.shape == (1, 4)
    assert KNeighborsClassifier().fit(rows := model.transform(wide), Y).score(rows, Y) > 0.9


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ITML().fit(PAIRS, SIGNS > 0), r"\+1 for alike"),
        (lambda: ITML().fit(X[CHOSEN], SIGNS), "2"),
        (lambda: OASIS().fit(X[CHOSEN], SIGNS), "take no y"),
        (lambda: LMNN(n_components=5).fit(X, Y), "only 4"),
        (lambda: LMNN().fit(X, Y).pair_distance(PAIRS[0]), r"give \[pair\]"),
    ],
)
def test_wrong_shapes_are_refused(call, message):
    with pytest.raises(DataError, match=message):
        call()
