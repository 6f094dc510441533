import numpy as np
import pytest
from sklearn.metrics import label_ranking_average_precision_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from goodsim import Settings, compare, load_dataset, plot, run
from goodsim.experiment.retrieval import Retrieval, similarities
from goodsim.experiment.stages import Stages
from goodsim.methods.bilinear import BILINEAR
from goodsim.views.class_map import class_map, corners

WINE = load_dataset("wine")


@pytest.mark.parametrize("decimals", [0, 1, 9])
def test_mean_average_precision_is_scikit_learns_even_with_ties(decimals):
    random = np.random.RandomState(decimals)
    K, is_relevant = random.standard_normal((30, 50)).round(decimals), random.rand(30, 50) < 0.3
    expected = label_ranking_average_precision_score(is_relevant, K)
    assert Retrieval.of(K, is_relevant).mean_average_precision == pytest.approx(expected)


def test_the_plain_cosine_is_that_of_scikit_learns_nearest_neighbour():
    result, split = compare(WINE, Settings(rivals=("K_M",))), Stages(WINE, None).split
    X, y = StandardScaler().fit(WINE.X.iloc[split.train]).transform(WINE.X), WINE.y.to_numpy()
    nearest = KNeighborsClassifier(1, metric="cosine").fit(X[split.train], y[split.train])
    found = result.retrieval.set_index("method")
    cosine = found.loc["plain cosine"]
    assert cosine.p_at_1 == pytest.approx(nearest.score(X[split.test], y[split.test]))
    assert found.mean_average_precision["K_M"] > cosine.mean_average_precision
    assert {"p_at_1", "mean_average_precision"} <= set(result.table)


def test_k_a_ranks_under_the_matrix_of_the_predicted_class():
    stages = Stages(WINE, None)
    test, train, rows = stages.split.test, stages.split.train, stages.rows(BILINEAR)
    fits, predicted = stages.fits(BILINEAR).value, stages.trained(BILINEAR).value.predicted[0]
    expected = [
        fits[predicted[at]].similarity.similarity(rows[[at]], rows[train])[0] for at in test
    ]
    np.testing.assert_allclose(similarities(stages, BILINEAR, test, train), expected, atol=1e-12)


@pytest.mark.parametrize("method", ["K_A", "K_M", "LMNN"])
def test_the_map_puts_a_row_by_its_class_and_the_library_draws_it(method):
    result = run(WINE, Settings(method=method))
    view, predicted = class_map(result), result.trained.predicted[0]
    assert ((view.places @ corners(3).T).argmax(axis=1) == predicted).all()
    assert len(view.landmarks) == result.n_landmarks
    np.testing.assert_array_equal(plot.similarity(result, row=3).data[0].x, view.places[:, 0])
    assert sum(len(trace.x) for trace in plot.space(result).data if trace.mode == "markers") == 248
