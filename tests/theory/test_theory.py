import math
import re

import numpy as np
import pytest

from goodsim import (
    BilinearSimilarity,
    Dataset,
    IdentitySimilarity,
    LandmarkClassifier,
    Settings,
    load_dataset,
    run,
)
from goodsim.experiment.stages import Stages
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.identity import IDENTITY
from goodsim.theory import captions, goodness
from goodsim.theory.generalisation import Bounds, generalisation, replacements
from goodsim.theory.goodness import error_against_landmarks
from goodsim.views.margins import margin_view
from tests.samples import blobs

BREAST, MOONS = load_dataset("breast"), load_dataset("moons", size=150)


def test_bounds_worked_by_hand():
    # κ = (1/2 + 2·2·(1/2)) / (1/2·2·1/4) = 10, and with ln(1/δ) = 2 the root is √(1/N).
    bounds = Bounds(beta=2, gamma=0.5, tau=0.5, delta=math.exp(-2))
    assert bounds.kappa == pytest.approx(10)
    assert bounds.matrix_shift(100) == pytest.approx(0.01)
    assert bounds.loss_shift(100) == pytest.approx(0.1)
    assert bounds.deviation(100) == pytest.approx(2.1)
    assert bounds.trivial == pytest.approx(1 / 3)
    assert bounds.generalisation(0.3, 100) == pytest.approx(0.1 + 0.1 + 2.1)
    # 10/N + 21/√N = 7/30 at √N = 45 + √(2025 + 300/7) = 90.474, so N = 8185.5.
    assert bounds.rows_needed(0.3) == 8186
    assert bounds.generalisation(0.3, 8186) < bounds.trivial <= bounds.generalisation(0.3, 8185)
    assert bounds.rows_needed(1.0) == math.inf


def test_definition_1_agrees_with_explore():
    settings = Settings(tau=0.4)
    stages, result = Stages(MOONS, settings), run(MOONS, settings)
    for curve in (goodness.loss_curve(stages, "gamma"), goodness.loss_curve(stages, "tau")):
        assert curve.at_current() == pytest.approx((result.training_epsilon, result.test_epsilon))
    for row in (0, 77):
        votes = goodness.votes_for(stages, row)
        terms = [*votes.own, *votes.other]
        assert sum(terms) == pytest.approx(margin_view(result).learned[row])
        assert len(terms) == 42


@pytest.mark.parametrize(
    ("losses", "conclusion"),
    [
        ((0.772, 0.22, 0.21, 0.209), "From τ = 0.1 upwards .* a small sample .* is enough"),
        ((0.772, 0.6, 0.23, 0.209), "It takes τ = 0.5 before .* matters here"),
        ((0.209, 0.209, 0.209, 0.209), "ε̂ is 0.209 at every τ"),
    ],
)
def test_the_caption_on_tau_concludes_only_what_its_curve_shows(losses, conclusion):
    taus, losses = np.array([0.01, 0.1, 0.5, 1]), np.array(losses)
    caption = captions.loss_curve(goodness.LossCurve(taus, losses, losses, 1.0), "τ")
    assert re.search(conclusion, caption)
    assert "stays between" not in caption


def test_a_point_among_the_rest_is_called_by_its_own_class():
    data = Dataset(blobs(45, 2)[0], ["a", "b", "c"] * 15)
    stages = Stages(data, Settings(positive_class="b"))
    for row, name in enumerate("abc"):
        caption = captions.votes(goodness.votes_for(stages, row), stages.split.labels)
        assert f"is of class {name!r}. Its margin here is for 'b' against the rest." in caption
        assert not re.search("class '?the rest", caption)


def test_theorem_1_ends_at_the_full_classifier():
    stages = Stages(MOONS, Settings())
    curve, rows, split = (
        error_against_landmarks(stages, IDENTITY),
        stages.rows(IDENTITY),
        stages.split,
    )
    full = LandmarkClassifier(IdentitySimilarity()).fit(
        rows[split.train], stages.training_labels.signs
    )
    assert curve.errors[:, -1] == pytest.approx(
        1 - full.score(rows[split.test], split.signs[split.test])
    )
    assert curve.errors[:, 0].mean() > curve.errors[:, -1].mean()


def test_lemma_2_holds_outside_r_and_fails_inside():
    result = replacements(Stages(BREAST, Settings(gamma=0.5, tau=0.01)))
    assert result.matrix_limit == pytest.approx(1 / (489 * 0.5))
    assert result.matrix_shifts[~result.is_reasonable].max() <= result.matrix_limit
    assert result.matrix_shifts[result.is_reasonable].max() > 5 * result.matrix_limit
    assert "exceed it" in captions.shifts(result, result.matrix_shifts, result.matrix_limit)


def test_a_replacement_equals_refitting_the_estimator():
    stages = Stages(MOONS, Settings())
    result, split, rows = replacements(stages), stages.split, stages.rows(BILINEAR)
    assert result.tau == 0.5
    # A newcomer of the same class leaves the estimator's draw of R as it was.
    alike = split.signs[result.replaced] == split.signs[result.newcomers]
    for trial in np.flatnonzero(alike)[[0, -1]]:
        changed = np.where(
            split.train == result.replaced[trial], result.newcomers[trial], split.train
        )
        old, new = (
            BilinearSimilarity(tau=0.5, random_state=0).fit(rows[members], split.signs[members])
            for members in (split.train, changed)
        )
        losses = [
            np.maximum(1 - model.margins(rows, split.signs) / 0.01, 0) for model in (old, new)
        ]
        assert result.matrix_shifts[trial] == pytest.approx(np.linalg.norm(old.A_ - new.A_))
        assert result.loss_shifts[trial] == pytest.approx(abs(losses[0] - losses[1]).max())


def test_theorem_3_says_when_it_is_vacuous_and_when_it_does_not_apply():
    settings = Settings(beta=1e-5)
    result, shown = generalisation(Stages(MOONS, settings)), run(MOONS, settings)
    assert result.gaps[:, -1] == pytest.approx(
        abs(shown.test_epsilon - shown.training_epsilon) / 101
    )
    assert "too loose to tell us anything" in captions.bound(result)
    assert "‖A‖ ≤ 1" in result.broken_assumptions[0]
    assert not generalisation(Stages(MOONS, settings.replace(max_norm=1))).broken_assumptions
