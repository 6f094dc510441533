"""With many classes, a class and the rest each weigh one half, wherever μ or a margin is used."""

import numpy as np
import pytest

from goodsim import SLLC, Settings, load_dataset
from goodsim.experiment.stages import Stages
from goodsim.methods.bilinear import BILINEAR
from goodsim.theory.goodness import loss_curve, votes_for

WINE = load_dataset("wine")


def half_the_difference(rows, is_own, counts):
    own, rest = (np.average(rows[side], 0, counts[side]) for side in (is_own, ~is_own))
    return (own - rest) / 2


@pytest.mark.parametrize("penalty", ["frobenius", "symmetric"])
def test_the_most_similar_digit_is_of_the_same_class(penalty):
    digits = load_dataset("digits")
    X, y = digits.X.to_numpy(), digits.y.to_numpy()
    model = SLLC(penalty=penalty).fit(X[::3], y[::3])
    K, truth = model.similarity(X[1::3], X[::3]), y[1::3]
    most_similar = K[np.arange(len(truth)), :, truth].argmax(axis=1)
    assert np.mean(y[::3][most_similar] == truth) >= 0.85


@pytest.mark.parametrize("solver", ["auto", "cvxpy"])
def test_each_side_counts_sample_weights_and_no_class_weights(solver):
    X, y, counts = WINE.X.to_numpy(), WINE.y.to_numpy(), 1.0 + np.arange(len(WINE.y)) % 3
    model = SLLC(n_components=5, solver=solver, class_weight={"class_0": 4})
    rows = model.fit(X, y, sample_weight=counts).embedding_.transform(X)
    for name, classifier in zip(model.classes_, model.estimators_, strict=True):
        learned, mu = classifier.similarity_, half_the_difference(rows, y == name, counts)
        expected = np.where(y == name, 1, -1) * (rows @ learned.A_ @ mu)
        np.testing.assert_allclose(learned.margins(rows, y == name), expected, atol=1e-10)


def test_the_fast_path_the_margins_and_theory_agree():
    stages = Stages(WINE, Settings(tau=0.3))
    rows, signs, voters = stages.rows(BILINEAR), stages.split.signs, stages.reasonable_rows
    mu = half_the_difference(rows[voters], signs[voters] > 0, np.ones(len(voters)))
    fit, training = stages.fit(BILINEAR), (stages.training_rows(BILINEAR), stages.training_labels)
    (fast,) = BILINEAR.fast_path([stages.values], *training)
    np.testing.assert_allclose(fast.matrix.values, fit.matrix.values, atol=1e-9)

    margins = signs * (rows @ fit.matrix.values @ mu) / stages.settings.gamma
    np.testing.assert_allclose(stages.margins(BILINEAR) * fit.margin_scale, margins)
    votes = votes_for(stages, 7)
    assert votes.own.sum() + votes.other.sum() == pytest.approx(margins[7])
    loss = np.maximum(1 - margins[stages.split.test], 0).mean()
    assert loss_curve(stages, "tau").at_current()[1] == pytest.approx(loss)


def test_the_online_rule_approaches_the_exact_solution():
    stages = Stages(WINE, Settings(beta=10))
    rows, exact = stages.training_rows(BILINEAR), stages.fit(BILINEAR)
    order = np.tile(np.random.RandomState(0).permutation(len(rows)), 20)
    (online,) = BILINEAR.online.fit_batches(stages.values, rows, stages.training_labels, [order])
    np.testing.assert_allclose(online.matrix.factors[1], exact.matrix.factors[1], atol=1e-12)
    assert exact.objective <= online.objective < 1.05 * exact.objective


def test_the_balance_leaves_a_middle_class_s_predictions_as_they_were():
    X = np.random.RandomState(0).randn(150, 2)
    y = np.digitize(X[:, 0], [-0.4, 0.4])
    together = SLLC(beta=0.01).fit(X, y).decision_function(X)[:, 1]
    alone = SLLC(beta=0.01).fit(X, y == 1).decision_function(X)
    np.testing.assert_allclose(together, alone, atol=1e-4)
