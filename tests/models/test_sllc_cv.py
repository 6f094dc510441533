import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, GroupKFold, ShuffleSplit

from goodsim import SLLC, SLLCCV, DataError, load_dataset

SIGMAS, BETAS = [2, 1, 0.3], [100, 1, 1e-2, 1e-3]


def landmarks_and_accuracy(model, X, y):
    return model.n_landmarks_ + model.beta + model.score(X.iloc[::2], y[::2])


@pytest.mark.filterwarnings("ignore:No landmark is left")
@pytest.mark.parametrize(
    ("name", "search", "options"),
    [
        ("breast", {}, {}),
        ("sonar", {"cv": 3, "n_jobs": 2}, {"tau": 0.3, "random_state": 1}),
        ("moons", {"cv": ShuffleSplit(2, random_state=0), "scoring": "roc_auc"}, {"lam": 150}),
        ("pima", {"cv": 2, "scoring": "balanced_accuracy"}, {"class_weight": "balanced"}),
        ("xor", {"cv": 2, "scoring": landmarks_and_accuracy}, {"max_norm": 1, "gamma": 0.05}),
    ],
)
def test_agrees_with_a_grid_search(name, search, options):
    data = load_dataset(name)
    ours = SLLCCV(sigmas=SIGMAS, betas=BETAS, **search, **options).fit(data.X, data.y)
    peer = GridSearchCV(SLLC(**options), {"sigma": SIGMAS, "beta": BETAS}, **search)
    peer.fit(data.X, data.y)
    assert set(ours.cv_results_) == {key for key in peer.cv_results_ if "time" not in key}
    assert ours.cv_results_["params"] == peer.cv_results_["params"]
    for key in ("split1_test_score", "mean_test_score", "std_test_score", "rank_test_score"):
        np.testing.assert_allclose(ours.cv_results_[key], peer.cv_results_[key], atol=1e-12)
    assert (ours.best_params_, ours.best_score_) == (peer.best_params_, peer.best_score_)
    assert ours.score(data.X, data.y) == peer.score(data.X, data.y)
    np.testing.assert_array_equal(ours.decision_function(data.X), peer.decision_function(data.X))


def test_groups_reach_the_splitter():
    data = load_dataset("moons", size=60)
    fitted = SLLCCV(sigmas=range(1, 3), cv=GroupKFold(3)).fit(
        data.X, data.y, groups=np.arange(60) % 3
    )
    assert "split2_test_score" in fitted.cv_results_


@pytest.mark.parametrize(
    "options", [{"sigmas": []}, {"betas": [1, -1]}, {"betas": 1}, {"scoring": ["f1"]}]
)
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        SLLCCV(**options).fit(np.eye(10), [0, 1] * 5)


@pytest.mark.filterwarnings("ignore:The least populated")
def test_a_class_of_one_row():
    with pytest.raises(DataError, match="two classes"):
        SLLCCV().fit(np.eye(10), [0] * 9 + [1])
