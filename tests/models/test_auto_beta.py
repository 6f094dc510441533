import numpy as np
import pytest
from sklearn.svm import LinearSVC

from goodsim import SLLC, load_dataset, load_model, save_model
from goodsim.rules import PENALTY_NAMES

MOONS, WINE = load_dataset("moons", size=200), load_dataset("wine")


def test_it_is_the_svm_whose_c_is_eight_over_the_variance():
    model = SLLC().fit(MOONS.X, MOONS.y)
    rows, learned = model.embedding_.transform(MOONS.X.to_numpy()), model.estimators_[0].similarity_
    svm = LinearSVC(
        C=8 / rows.var(axis=0).sum(), loss="hinge", fit_intercept=False, tol=1e-8, max_iter=10**6
    )
    expected = svm.set_params(random_state=0).fit(rows, MOONS.y).coef_[0]
    np.testing.assert_allclose(learned.A_ @ learned._mu / model.gamma, expected, atol=1e-3)


@pytest.mark.parametrize("penalty", PENALTY_NAMES)
def test_it_suits_every_penalty_and_margin(penalty):
    usual, wide = (SLLC(penalty=penalty, gamma=each).fit(WINE.X, WINE.y) for each in (0.01, 1.0))
    given = SLLC(penalty=penalty, beta=usual.beta_).fit(WINE.X, WINE.y)
    assert usual.score(WINE.X, WINE.y) > 0.97
    for other in (wide, given):
        np.testing.assert_allclose(
            other.decision_function(WINE.X), usual.decision_function(WINE.X), atol=1e-4
        )


def test_the_model_file_keeps_the_word_and_the_value(tmp_path):
    model = SLLC().fit(MOONS.X, MOONS.y)
    save_model(model, tmp_path / "model.goodsim")
    loaded = load_model(tmp_path / "model.goodsim")
    assert (loaded.beta, loaded.beta_) == ("auto", model.beta_)


def test_another_word_is_refused():
    with pytest.raises(ValueError, match="or 'auto', not 'best'"):
        SLLC(beta="best").fit(MOONS.X, MOONS.y)
