"""What a fitted model gives besides its predictions: probabilities, effects and warnings."""

import warnings
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.datasets import make_classification
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from goodsim import SLLC, SLLCCV, KernelEmbedding, load_dataset, load_model, save_model
from goodsim.errors import collect_notes
from goodsim.models.classifiers.calibration import Calibration, class_codes
from goodsim.models.classifiers.sllc_warnings import RIDGE_PENALTIES, _leave_one_out_accuracy
from goodsim.models.columns.scaling import RobustScaler
from goodsim.models.labels import Labels
from tests.samples import blobs, mixed_table


@pytest.fixture(scope="module", params=[2, 3])
def fitted(request):
    X, y = mixed_table(n_classes=request.param)
    X = X.assign(noise=np.random.RandomState(0).rand(len(X))).set_index(X.index + 100)
    return SLLCCV(cv=3, attribute_scaling="robust").fit(X, y), X, y


def test_robust_scaling_by_its_formula():
    X = np.array([[1, 0, 5, 7], [2, 1, 5, 7], [3, 0, 5, 7], [4, 1, 5, 7], [1e6, np.nan, 9, 7]])
    z = np.column_stack([(X[:, 0] - 3) / 2, (X[:, 2] - 5) / 2])  # the second by half its range
    scaled = RobustScaler.fit(X).transform(X)
    np.testing.assert_allclose(scaled[:, [0, 2]], z / np.sqrt(1 + z**2 / 9))
    assert scaled[:, [1, 3]].T.tolist() == [[0, 1, 0, 1, 0.5], [0] * 5]


# A wide kernel can follow these odds. The search goes by accuracy, and may take a narrow one.
@pytest.mark.parametrize(("sigmas", "most_error"), [([4], 0.03), (None, 0.07)])
def test_probabilities_come_true_as_often_as_they_say(sigmas, most_error):
    def sample(n_rows, seed):
        random = np.random.RandomState(seed)
        X = random.randn(n_rows, 3)
        truth = expit(2.5 * X[:, 0] - 1.5)
        return X, random.rand(n_rows) < truth, truth

    (X, y, _), (new, _, truth) = sample(500, 0), sample(3000, 1)
    stated = SLLCCV(sigmas=sigmas).fit(X, y).predict_proba(new)[:, 1]
    errors = [(stated - truth)[fifth].mean() for fifth in np.split(np.argsort(stated), 5)]
    assert np.abs(errors).mean() < most_error


def test_calibration_recovers_its_slopes():
    random = np.random.RandomState(0)
    scores = random.randn(20_000, 3)
    shares = Calibration(0.7, 2.0).probabilities(scores)
    codes = (random.rand(len(scores), 1) > shares.cumsum(axis=1)).sum(axis=1)
    found = Calibration.fit(scores, codes, np.ones(len(codes)))
    assert (found.slope_below, found.slope_above) == pytest.approx((0.7, 2.0), rel=0.06)


@given(st.lists(st.floats(-1e6, 1e6) | st.floats(-1e-17, 1e-17), min_size=3, max_size=3))
def test_the_likeliest_class_is_the_predicted_one(values):
    for scores in (np.array(values), np.array([values])):
        shares = Calibration(1e-3, 5.0).probabilities(scores)
        assert shares.argmax(axis=1).tolist() == class_codes(scores).tolist()
        np.testing.assert_allclose(shares.sum(axis=1), 1)


def test_the_model_file_keeps_probabilities_and_effects(fitted, tmp_path):
    model, X, y = fitted
    save_model(model, tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    np.testing.assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))
    assert model.classes_[model.predict_proba(X).argmax(axis=1)].tolist() == list(model.predict(X))
    pd.testing.assert_frame_equal(loaded.explain(X[:2]), model.explain(X[:2]))
    assert not hasattr(SLLC(), "predict_proba")
    assert not hasattr(loaded.fit(X, y), "predict_proba")


def test_effects_are_the_exact_shapley_values(fitted):
    model, X, _ = fitted
    best, row = model.best_estimator_, X.iloc[[4]]
    encoded, background = best._new_rows(row), best._background
    winner = int(np.argmax(model.decision_function(row))) if len(model.classes_) > 2 else 0

    def mean_score(rows):
        scores = best._scores(best.embedding_.transform(rows))
        return scores.reshape(len(rows), -1)[:, winner].mean()

    expected = np.zeros(3)
    for order in permutations(range(3)):
        mixed = background.copy()
        for column in order:
            before = mean_score(mixed)
            mixed[:, best._blocks[column]] = encoded[:, best._blocks[column]]
            expected[column] += (mean_score(mixed) - before) / 6
    np.testing.assert_allclose(model.explain(row).iloc[0], expected, atol=1e-9)


def test_effects_follow_x_and_add_up(fitted):
    model, X, _ = fitted
    rows = X.iloc[[0, 5, 7], ::-1].assign(extra="ignored")
    effects, scores = model.explain(rows), model.decision_function(rows)
    assert (list(effects), list(effects.index)) == (list(rows), [100, 105, 107])
    assert not effects["extra"].any()
    assert effects["colour"].abs().mean() > 3 * effects["noise"].abs().mean()
    baseline = effects.attrs["baseline"]
    if scores.ndim == 2:
        scores, baseline = scores.max(axis=1), [baseline[each] for each in model.predict(rows)]
    np.testing.assert_allclose(effects.sum(axis=1) + baseline, scores, atol=1e-9)


def test_a_model_of_the_first_release_explains_itself():
    folder = Path(__file__).parents[1] / "io"
    model = load_model(folder / "model_v1.goodsim")
    rows = pd.read_csv(folder / "model_v1.csv")[:3]
    effects = model.explain(rows)
    scores = model.decision_function(rows).max(axis=1)
    baseline = [effects.attrs["baseline"][each] for each in model.predict(rows)]
    np.testing.assert_allclose(effects.sum(axis=1) + baseline, scores, atol=1e-9)


def test_the_score_is_the_weighted_similarity_to_the_landmarks(fitted):
    model, X, _ = fitted
    alphas = np.column_stack([each.alpha_ for each in model.best_estimator_.estimators_])
    K = model.similarity(X[:5], X).reshape(5, len(X), -1)
    assert np.abs(K).max() <= 1 + 1e-9
    np.testing.assert_allclose((K * alphas).sum(axis=1).squeeze(), model.decision_function(X[:5]))


def test_a_plain_underfit_is_named_and_a_hard_table_is_not():
    random = np.random.RandomState(0)
    X = pd.DataFrame({f"noise {n}": random.choice(list("abc"), 300) for n in range(6)})
    X["signal"] = random.randn(300)
    with pytest.warns(UserWarning, match="underfitted.*β = 100.*SLLCCV"):
        SLLC(beta=100).fit(X, X["signal"] > 0)
    with warnings.catch_warnings(action="error"):
        for name in ("pima", "breast", "ionosphere", "iris", "moons"):
            data = load_dataset(name)
            SLLC().fit(data.X, data.y)


def test_leave_one_out_equals_a_loop():
    X, signs = blobs(40)
    rows = KernelEmbedding().fit_transform(X)
    ridges = (Ridge(penalty, fit_intercept=False) for penalty in RIDGE_PENALTIES)
    held = [cross_val_predict(ridge, rows, signs, cv=LeaveOneOut()) for ridge in ridges]
    labels = Labels((signs > 0).astype(int), (-1, 1), 1)
    assert _leave_one_out_accuracy(rows, labels) == np.mean(np.sign(held) == signs, axis=1).max()


def test_new_values_mostly_outside_training_are_named(fitted):
    model, X, _ = fitted

    def notes_on(rows):
        with collect_notes() as notes:
            model.predict(rows)
        return notes

    (note,) = notes_on(X.assign(size=100 * X["size"], noise=-X["noise"]))
    assert "values of 'size' lie outside its training range, 0.002 to 0.99" in note
    assert "The same holds for 'noise'" in note
    assert notes_on(X[1:2].assign(size=25))
    assert not notes_on(X[1:2].assign(size=1.05))
    assert not notes_on(X.assign(size=1.3 * X["size"]))
    assert not notes_on(X[:5].assign(size=np.nan))


@pytest.mark.parametrize("n_components", ["all", 150])
def test_probabilities_keep_their_size_at_a_narrow_kernel(monkeypatch, n_components):
    monkeypatch.setattr("goodsim.models.tuning.hill_climbing.FIRST_SIGMAS", (0.25,))
    monkeypatch.setattr("goodsim.models.tuning.hill_climbing.WIDEST", 0.25)
    X, y = make_classification(3000, 20, n_informative=12, random_state=2)
    search = SLLCCV(n_components=n_components).fit(X[:400], y[:400])
    confidence = search.predict_proba(X[400:]).max(axis=1).mean()
    assert -0.08 < confidence - search.score(X[400:], y[400:]) < 0.03


@pytest.mark.parametrize(
    ("marker", "every", "said"),
    [(-999, 5, "Some new values of 'age' lie far"), (np.nan, 1, "No new row has a value of 'age'")],
)
def test_a_marker_or_an_empty_column_in_new_rows_is_warned_of(marker, every, said):
    table = pd.DataFrame({"age": np.linspace(20, 80, 60), "size": np.arange(60.0) % 7})
    model = SLLC().fit(table, table["age"] > 50)
    table.loc[::every, "age"] = marker
    with pytest.warns(UserWarning, match=said):
        model.predict(table)
