"""The classifier of a few real examples, its teacher and its solver."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import check_grad
from scipy.spatial.distance import cdist
from scipy.special import expit, softmax
from sklearn.datasets import load_digits, make_moons
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.utils.estimator_checks import parametrize_with_checks

from goodsim import DataError, ExemplarClassifier, load_model, save_model
from goodsim.io.explaining import reasons
from goodsim.models.classifiers import exemplar_path, exemplars
from goodsim.solvers import teacher
from goodsim.solvers.exemplars import Vote, VoteProblem, free_parameters, with_parameters
from tests.samples import mixed_table

MOONS, SIDES = make_moons(1200, noise=0.25, random_state=0)


@parametrize_with_checks([ExemplarClassifier(n_landmarks=4)])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("n_classes", [2, 4])
def test_the_gradient_is_that_of_finite_differences(n_classes):
    random = np.random.RandomState(n_classes)
    targets = softmax(random.randn(n_classes, 30), axis=0)
    problem = VoteProblem(
        random.randn(30, 3) / 3, targets, random.rand(30), np.arange(20) % n_classes
    )
    values = 2 * random.rand(6), random.randn(n_classes), 1.3, random.randn(3, 3) / 4
    vote = Vote(np.array([0, 1, 2, 3, 9, 14]), *values)
    value, gradient = (
        lambda at, part=part: problem.loss(with_parameters(vote, at))[part] for part in (0, 1)
    )
    assert check_grad(value, gradient, free_parameters(vote)) < 1e-4
    np.testing.assert_allclose(with_parameters(vote, free_parameters(vote)).weights, vote.weights)


def examples(n_rows=40):
    random = np.random.RandomState(0)
    targets, groups = np.eye(3)[np.arange(n_rows) % 3], np.minimum(np.arange(n_rows) // 2, 12)
    groups[-5:] = range(13, 18)
    return teacher.Examples(random.randn(n_rows, 3), targets, 0.5 + random.rand(n_rows), groups)


def test_left_out_scores_are_those_of_fitting_without_each_group():
    data = examples()
    (found,) = teacher.ridge_regressions(data, np.eye(3), [0.3])
    distances = cdist(data.rows, data.rows)
    K, centred = np.exp(-distances / (3 * distances.mean())), data.targets - data.shares
    for group in np.unique(data.groups):
        kept = data.groups != group
        ridge = KernelRidge(0.3, kernel="precomputed")
        ridge.fit(K[np.ix_(kept, kept)], centred[kept], data.weights[kept])
        expected = ridge.predict(K[np.ix_(~kept, kept)])
        np.testing.assert_allclose(found.left_out[~kept], expected, atol=2e-3)


def test_gradient_products_are_those_of_finite_differences():
    data, L = examples(), np.array([[1, 0.5, 0], [0, 1, 0], [0.2, 0, 2]])
    (found,) = teacher.ridge_regressions(data, L, [0.3])

    def scores(rows):
        distances = cdist(rows @ L.T, data.rows @ L.T)
        return np.exp(-distances / found.kernel.width) @ found.coefficients

    slopes = np.array([scores(data.rows + h) - scores(data.rows - h) for h in 1e-5 * np.eye(3)])
    expected, G = np.einsum("irc,jrc->ij", slopes, slopes), teacher.gradient_products(data, L, 0.3)
    np.testing.assert_allclose(G / G.max(), expected / expected.max(), atol=5e-3)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_model_is_its_formula_and_its_landmarks_are_rows(n_classes):
    X, y = mixed_table(90, n_classes=n_classes)
    model = ExemplarClassifier(n_landmarks=7).fit(X, y)
    pd.testing.assert_frame_equal(model.landmarks_, X.iloc[model.landmark_indices_])
    assert model.landmark_labels_.tolist() == np.asarray(y)[model.landmark_indices_].tolist()
    assert len(set(model.landmark_indices_)) == 7
    assert (model.landmark_weights_ > 0).all()
    K = np.exp(-cdist(model.transform(X), model.transform(model.landmarks_), "sqeuclidean"))
    np.testing.assert_allclose(model.similarity(X, model.landmarks_), K, atol=1e-12)
    np.testing.assert_allclose(model.votes(X), K * model.landmark_weights_, atol=1e-9)
    scores = model.votes(X) @ (model.landmark_labels_[:, None] == model.classes_) + model.intercept_
    np.testing.assert_allclose(model.predict_proba(X), softmax(scores, axis=1), atol=1e-9)
    effects, own = model.explain(X[:1]), model.decision_function(X[:1])
    baseline = effects.attrs["baseline"]
    baseline = baseline if n_classes == 2 else baseline[model.predict(X[:1]).item()]
    assert effects.sum(axis=1).item() + baseline == pytest.approx(own.max())


def test_a_fit_depends_on_its_seed_and_not_on_the_order_of_rows():
    X, y, order = MOONS[:150], SIDES[:150], np.random.RandomState(0).permutation(150)
    first, shuffled, other = (
        ExemplarClassifier(6, random_state=seed).fit(X[rows], y[rows]).decision_function(X)
        for seed, rows in ((1, slice(None)), (1, order), (2, slice(None)))
    )
    np.testing.assert_array_equal(first, shuffled)
    assert not np.allclose(first, other)


def test_auto_keeps_few_where_few_will_do_and_more_where_not():
    easy = ExemplarClassifier().fit(MOONS[:300], MOONS[:300, 0] > 0.5)
    curved = ExemplarClassifier().fit(MOONS[:300], SIDES[:300])
    assert easy.n_landmarks_ <= 4
    assert 3 < curved.n_landmarks_ <= 32
    assert curved.score(MOONS[300:], SIDES[300:]) > 0.92


def test_many_rows_do_not_shut_a_direction_that_few_landmarks_cannot_use(monkeypatch):
    monkeypatch.setattr(exemplar_path, "TEACHER_ROWS", 500)
    X = np.random.RandomState(0).randn(22_000, 6)
    y = X[:, 0] + X[:, 1] * X[:, 2] + (X[:, 3] ** 2 - 1) / 2 > 0
    assert ExemplarClassifier(24).fit(X[2000:], y[2000:]).score(X[:2000], y[:2000]) > 0.95


def test_awkward_weights_groups_and_indices():
    X, y = pd.DataFrame(MOONS[:100], columns=["a", "b"]), SIDES[:100]
    X.index = pd.MultiIndex.from_arrays([[f"patient {at}" for at in range(100)], y])
    model = ExemplarClassifier(2).fit(X, y, sample_weight=0.3 ** np.arange(100))
    assert np.isfinite(model.predict_proba(X)).all()
    assert pickle.dumps(model).count(b"patient") == 2
    with pytest.raises(DataError, match="10 groups for 100 rows"):
        model.fit(X, y, sample_weight=np.ones(100), groups=range(10))


def test_rows_that_repeat_are_one_landmark():
    random = np.random.RandomState(0)
    with pytest.warns(UserWarning, match="has 18 landmarks, and not 24"):
        model = ExemplarClassifier(24).fit(random.randint(3, size=(300, 2)), random.rand(300) > 0.5)
    assert len(np.unique(np.column_stack([model.landmarks_, model.landmark_labels_]), axis=0)) == 18


def test_a_row_far_from_every_landmark_is_credited_to_none():
    model = ExemplarClassifier(12).fit(MOONS[:200], SIDES[:200])
    with pytest.warns(UserWarning, match="outside its training range"):
        assert reasons(model, [[50, -50]]) == ["it resembles no landmark, so the intercepts decide"]


def test_a_larger_model_keeps_a_smaller_one_s_landmarks():
    few, more = (ExemplarClassifier(m).fit(MOONS[:100], SIDES[:100]) for m in (4, 7))
    assert more.landmark_indices_[:4].tolist() == few.landmark_indices_.tolist()


def test_ten_pictures_read_digits():
    X, y = load_digits(return_X_y=True)
    X, X_new, y, y_new = train_test_split(X, y, train_size=1200, stratify=y, random_state=0)
    model = ExemplarClassifier(n_landmarks=10).fit(X, y)
    assert model.landmark_labels_.tolist() == list(range(10))
    assert model.score(X_new, y_new) >= 0.96
    assert np.mean(y[model.similarity(X_new, X).argmax(axis=1)] == y_new) >= 0.97


def test_a_rare_class_is_ranked_as_by_logistic_regression_at_its_true_share():
    random = np.random.RandomState(0)
    X = random.randn(3400, 5)
    y = expit(1.5 * X[:, 0] - X[:, 1] - 4) > random.rand(3400)
    ours, rival = (
        model.fit(X[:400], y[:400]).predict_proba(X[400:])[:, 1]
        for model in (ExemplarClassifier(), LogisticRegression())
    )
    assert roc_auc_score(y[400:], ours) > roc_auc_score(y[400:], rival) - 0.04
    assert ours.mean() == pytest.approx(y[:400].mean(), abs=0.015)
    balanced = ExemplarClassifier(class_weight="balanced").fit(X[:400], y[:400])
    assert balanced.predict(X[400:][y[400:]]).mean() > 0.5


@pytest.mark.parametrize("jitter", [0, 0.02])
def test_copies_and_groups_of_noise_give_no_confidence(jitter):
    random, subjects = np.random.RandomState(0), np.repeat(np.arange(50), 5)
    X = random.randn(50, 4)[subjects] + jitter * random.randn(250, 4)
    model = ExemplarClassifier().fit(X, subjects % 2, groups=subjects if jitter else None)
    assert np.abs(model.predict_proba(random.randn(500, 4)) - 0.5).mean() < 0.15


def test_samples_of_many_rows_keep_the_shares_and_the_positions(monkeypatch):
    monkeypatch.setattr(exemplar_path, "TEACHER_ROWS", 150)
    monkeypatch.setattr(exemplars, "MOST_ROWS", 400)
    kept = np.flatnonzero((SIDES == 0) | (np.arange(1200) % 5 == 0))
    X, y = MOONS[kept], SIDES[kept]
    model = ExemplarClassifier(6).fit(X, y, sample_weight=np.arange(len(y)) % 7 > 0)
    np.testing.assert_array_equal(model.landmarks_, X[model.landmark_indices_])
    assert model.predict_proba(X)[:, 1].mean() == pytest.approx(y.mean(), abs=0.02)
    assert model.score(X, y) > 0.93


@pytest.mark.parametrize(
    "X",
    [
        np.zeros((12, 2)),
        np.arange(12.0)[:, None] * 1e200,
        np.eye(12, 700),
        np.full((12, 1), np.nan),
    ],
    ids=["constant", "huge", "wide", "empty"],
)
def test_awkward_tables_give_probabilities(X):
    y = np.minimum(np.arange(12) // 5, 2)
    shares = ExemplarClassifier().fit(X, y).predict_proba(X)
    np.testing.assert_allclose(shares.sum(axis=1), 1)


@pytest.mark.parametrize("as_array", [False, True])
def test_its_file_is_small_exact_and_holds_no_other_row(as_array, tmp_path):
    X, y = (MOONS[:200], SIDES[:200]) if as_array else mixed_table(200, n_classes=3)
    model = ExemplarClassifier(8).fit(X, y)
    save_model(model, tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    np.testing.assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))
    np.testing.assert_array_equal(loaded.explain(X[:2]), model.explain(X[:2]))
    np.testing.assert_array_equal(loaded.votes(loaded.landmarks_), model.votes(model.landmarks_))
    assert loaded.landmark_indices_.tolist() == model.landmark_indices_.tolist()
    assert (tmp_path / "model").stat().st_size < 5000
    arrays = np.load(tmp_path / "model")
    assert max(len(arrays[name]) for name in arrays if name != "model.json") <= 8


def test_many_columns_of_few_directions_cost_no_accuracy():
    random = np.random.RandomState(0)
    clusters = random.randint(45, size=1500)
    X, y = random.randn(45, 10)[clusters] + 0.7 * random.randn(1500, 10), clusters % 15
    repeated = np.tile(X, 7)
    narrow, wide = (ExemplarClassifier().fit(each[:250], y[:250]) for each in (X, repeated))
    assert wide.score(repeated[250:], y[250:]) > narrow.score(X[250:], y[250:]) - 0.015
    assert wide.n_landmarks_ >= 0.7 * narrow.n_landmarks_
