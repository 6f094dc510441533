"""Tuning and calibration where one of two classes is rare."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from goodsim import SLLCCV, Dataset, load_model, save_model
from goodsim.experiment.fitting import calibrated_model, fit_for_export
from goodsim.experiment.settings import Settings
from goodsim.models.classifiers.calibration import Calibration

random = np.random.RandomState(0)
ROWS, CHANCES = random.randn(3400, 5), random.rand(3400)
LABELS = expit(1.5 * ROWS[:, 0] - ROWS[:, 1] - 4) > CHANCES
X, y, X_new, y_new = ROWS[:400], LABELS[:400], ROWS[400:], LABELS[400:]

FITS = {
    "search": lambda: SLLCCV().fit(X, y),
    "export": lambda: fit_for_export(Dataset(X, y), 0, {}).model,
    "calibrate": lambda: calibrated_model(Dataset(X, y), Settings()),
}


@pytest.mark.filterwarnings("ignore:Every training point")
@pytest.mark.parametrize("way", FITS)
def test_a_saved_model_ranks_as_logistic_regression_does_at_the_true_share(way, tmp_path):
    save_model(FITS[way](), tmp_path / "model")
    model = load_model(tmp_path / "model")
    table = X_new if way == "search" else Dataset(X_new, y_new).X
    shares, predicted = model.predict_proba(table), model.predict(table)
    rival = LogisticRegression().fit(X, y).decision_function(X_new)
    assert roc_auc_score(y_new, shares[:, 1]) > roc_auc_score(y_new, rival) - 0.04
    assert shares[:, 1].mean() == pytest.approx(y.mean(), abs=0.015)
    np.testing.assert_array_equal(predicted, model.classes_[shares.argmax(axis=1)])
    assert np.mean(shares.argmax(axis=1) == y_new) > 1 - y_new.mean() - 0.01


def test_a_rare_first_class_that_no_line_separates():
    labels = expit(3 * ROWS[:, 0] * ROWS[:, 1] - 4.5) < CHANCES
    model = SLLCCV().fit(X, labels[:400])
    assert roc_auc_score(labels[400:], model.decision_function(X_new)) > 0.85
    assert model.best_score_ == pytest.approx(model.score(X, labels[:400]), abs=0.02)  # no AUC


def test_the_printed_accuracy_is_that_of_the_shifted_scores():
    fitted = fit_for_export(Dataset(X, y), 0, {})
    assert fitted.accuracy.value > fitted.baseline - 0.03


def test_even_classes_get_no_weights_and_no_offset():
    best = SLLCCV().fit(X[:100], X[:100, 0] > 0).best_estimator_
    assert (best.class_weight, best._calibration.offset) == (None, 0)


def test_the_offset_is_that_of_logistic_regression():
    scores, weights = ROWS[:, 0], 1 + np.arange(len(ROWS)) % 3.0
    found = Calibration.with_offset(scores, LABELS.astype(int), weights)
    line = LogisticRegression(C=1e9).fit(scores[:, None], LABELS, weights)
    expected = line.predict_proba(scores[:, None])
    np.testing.assert_allclose(found.probabilities(scores + found.offset), expected, atol=0.01)
