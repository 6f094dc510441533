import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.model_selection import GridSearchCV, ShuffleSplit, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from benchmarks.literal import solve_dense_landmarks
from goodsim import (
    LMNN,
    SLLC,
    SLLCCV,
    BilinearSimilarity,
    DataError,
    IdentitySimilarity,
    KernelEmbedding,
    LandmarkClassifier,
    OnlineBilinearSimilarity,
    SimilarityNeighborsClassifier,
    load_dataset,
)
from goodsim.rules import PENALTY_NAMES
from tests.samples import blobs


@pytest.mark.filterwarnings("ignore:(No landmark is left|A = 0|LMNN gives|Every training point)")
@parametrize_with_checks(
    [
        KernelEmbedding(),
        KernelEmbedding(kernel="none", scaling="box"),
        BilinearSimilarity(),
        *(BilinearSimilarity(penalty=name) for name in PENALTY_NAMES[1:]),
        OnlineBilinearSimilarity(n_passes=3),
        LandmarkClassifier(OnlineBilinearSimilarity(n_passes=3, random_state=0)),
        IdentitySimilarity(),
        LMNN(),
        SLLC(),
        SLLCCV(sigmas=(1.0, 0.5), betas=(1.0, 0.1), cv=2),
        *(
            classifier(similarity())
            for classifier in (LandmarkClassifier, SimilarityNeighborsClassifier)
            for similarity in (BilinearSimilarity, IdentitySimilarity, LMNN)
        ),
    ]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


class Gaussian:
    """A user's similarity, with no base class and no factors."""

    def fit(self, X, y):
        return self

    def similarity(self, X, Y):
        return np.exp(-cdist(X, Y, "sqeuclidean"))


class Squared(IdentitySimilarity):
    def similarity(self, X, Y):
        return super().similarity(X, Y) ** 2


@pytest.mark.parametrize("similarity", [Gaussian(), Squared()])
def test_a_users_similarity_with_unlabelled_landmarks(similarity):
    (X, signs), landmarks = blobs(), blobs(15, seed=5)[0]
    model = LandmarkClassifier(similarity, lam=0.05).fit(X, signs, landmarks=landmarks)
    K = model.similarity_.similarity(X, landmarks)
    assert model.objective_ == pytest.approx(solve_dense_landmarks(K, signs, 0.05)[1])
    np.testing.assert_allclose(model.decision_function(X), K @ model.alpha_, atol=1e-9)
    np.testing.assert_array_equal(model.landmark_indices_, np.flatnonzero(model.alpha_))


@pytest.mark.parametrize(
    ("wrong", "words"), [(np.transpose, "shape"), (lambda K: K * np.nan, "NaN")]
)
def test_a_users_faulty_similarity_is_named(wrong, words):
    class Faulty(Gaussian):
        def similarity(self, X, Y):
            return wrong(super().similarity(X, Y))

    X, signs = blobs()
    with pytest.raises(DataError, match=f"Faulty.*{words}"):
        LandmarkClassifier(Faulty()).fit(X, signs, landmarks=X[:9])


def test_neighbours_under_lmnn_are_those_of_its_map():
    (X, signs), new = blobs(), blobs(seed=1)[0]
    peer = make_pipeline(LMNN(), KNeighborsClassifier(3)).fit(X, signs)
    ours = SimilarityNeighborsClassifier(LMNN()).fit(X, signs)
    np.testing.assert_array_equal(ours.predict(new), peer.predict(new))


def test_neighbours_put_the_new_row_first():
    (X, signs), new = blobs(), blobs(seed=1)[0]
    model = SimilarityNeighborsClassifier(BilinearSimilarity()).fit(X, signs)
    nearest = np.argsort(-new @ model.similarity_.A_ @ X.T, axis=1, kind="stable")[:, :3]
    np.testing.assert_array_equal(model.predict(new), np.sign(signs[nearest].sum(axis=1)))


@pytest.mark.parametrize("count", [1, 2])
def test_ties_go_to_the_earlier_row(count):
    model = SimilarityNeighborsClassifier(Gaussian(), n_neighbors=count)
    assert model.fit([[1], [1], [9]], ["b", "a", "a"]).predict([[1]]) == ["b"]


def test_pipeline_in_a_grid_search_equals_sllc():
    data = load_dataset("moons", size=200)
    steps = make_pipeline(KernelEmbedding(), LandmarkClassifier(BilinearSimilarity()))
    grid = {"kernelembedding__sigma": [0.4, 5], "landmarkclassifier__similarity__beta": [1, 1e3]}
    piped = GridSearchCV(steps, grid, cv=3).fit(data.X, data.y)
    whole = GridSearchCV(SLLC(), {"sigma": [0.4, 5], "beta": [1, 1e3]}, cv=3).fit(data.X, data.y)
    scores = [sorted(search.cv_results_["mean_test_score"]) for search in (piped, whole)]
    assert scores[0] == scores[1]
    assert whole.best_params_ == {"sigma": 0.4, "beta": 1}


@pytest.mark.parametrize(
    ("name", "floor"), [("breast", 0.962), ("ionosphere", 0.925), ("rings", 0.998), ("pima", 0.755)]
)
def test_defaults_learn_the_papers_sets_with_one_landmark(name, floor):
    data = load_dataset(name)
    splits = ShuffleSplit(100, test_size=0.3, random_state=0)
    result = cross_validate(SLLC(), data.X, data.y, cv=splits, return_estimator=True)
    assert result["test_score"].mean() >= floor
    assert {model.n_landmarks_ for model in result["estimator"]} == {1}


def test_balanced_weights_find_more_of_the_rare_class():
    data = load_dataset("blobs", balance=0.1, noise=0.7)
    rare = data.X[data.y == "right"]
    plain, balanced = (
        (SLLC(class_weight=weights).fit(data.X, data.y).predict(rare) == "right").mean()
        for weights in (None, "balanced")
    )
    assert balanced > plain + 0.2


@pytest.mark.parametrize("penalty", ["frobenius", "diagonal"])
@pytest.mark.parametrize("name", ["pima", "wine"])
def test_predicting_by_folded_weights_agrees_with_the_scores(name, penalty):
    data = load_dataset(name)
    model = SLLC(penalty=penalty).fit(data.X[::2], data.y[::2])
    scores = model.decision_function(data.X)
    best = scores.argmax(axis=1) if scores.ndim > 1 else (scores > 0).astype(int)
    np.testing.assert_array_equal(model.predict(data.X), model.classes_[best])
    assert "A_" not in vars(model.estimators_[0].similarity_)
