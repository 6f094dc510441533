"""What the views say and show under each penalty, and in the online rule's replay."""

import numpy as np
import pytest

from goodsim import (
    LandmarkClassifier,
    OnlineBilinearSimilarity,
    Settings,
    compare,
    load_dataset,
    plot,
    run,
    run_study,
)
from goodsim.experiment.run import headline
from goodsim.experiment.scores import neighbors_score
from goodsim.experiment.stages import Stages
from goodsim.methods.bilinear import BILINEAR
from goodsim.rules import PENALTY_NAMES
from goodsim.sharing import links
from goodsim.sharing.sources import Bundled, Choice
from goodsim.views import captions
from goodsim.views.idle_sliders import idle_sliders
from goodsim.views.landscape import landscape
from goodsim.views.margins import margin_view
from goodsim.views.matrix import matrix_view
from goodsim.views.replay import replay, step_ends

MOONS = load_dataset("moons", size=120)


def moons(**changes):
    return run(MOONS, Settings.for_dataset(MOONS).replace(**changes))


def test_near_the_identity_stripes_melt_and_landmarks_multiply():
    low, high = (moons(penalty="identity", beta=beta) for beta in (1e-4, 1e5))
    shares = [
        np.linalg.norm(matrix_view(each).values.diagonal()) / matrix_view(each).norm
        for each in (low, high)
    ]
    assert shares[0] < 0.5 < 0.999 < shares[1]
    assert low.n_landmarks < high.n_landmarks
    assert "nearly K_I" in idle_sliders(high.stages)["beta"]
    assert "lam" not in idle_sliders(moons(penalty="identity", lam=0.01).stages)
    assert "changes no" not in captions.landmarks(low)


def test_rows_go_blank_under_the_tables_own_names():
    pima, settings = load_dataset("pima"), Settings(penalty="sparse", kernel="none")
    results = [run(pima, settings.replace(beta=beta)) for beta in (1e-4, 0.3, 2, 100)]
    left = [len(matrix_view(each).used_rows) for each in results]
    assert left[0] == 9 > left[1] > left[2] > left[3] == 0
    assert matrix_view(results[1]).names == (*pima.X.columns, "(constant)")
    assert f"{left[1]} rows left: 'glucose'" in captions.matrix(results[1])
    assert "glucose" in plot.matrix(results[1]).layout.yaxis2.ticktext
    assert "every row of A is already zero" in idle_sliders(results[3].stages)["beta"]
    assert "Lower β" in results[3].notes[0]
    assert matrix_view(moons(penalty="sparse")).names == ()


@pytest.mark.parametrize("penalty", PENALTY_NAMES)
def test_the_headline_names_what_acts_through_rho_alone(penalty):
    here = moons(penalty=penalty, beta=0.1)
    power = 1 if penalty == "sparse" else 2
    same = moons(penalty=penalty, beta=0.1 * 10**power, gamma=0.001)
    other = moons(penalty=penalty, beta=0.1, tau=0.1)
    matched = moons(penalty=penalty, beta=0.1 * here.rho / other.rho, tau=0.1)
    assert same.rho == pytest.approx(here.rho) == matched.rho
    np.testing.assert_allclose(margin_view(same).learned, margin_view(here).learned, atol=1e-4)
    is_tau_in_rho = np.allclose(margin_view(matched).learned, margin_view(here).learned, atol=1e-3)
    assert ("τ" in headline(here)[4][2]) == is_tau_in_rho


@pytest.mark.parametrize(("penalty", "formula"), [("sparse", "βγ/‖μ‖"), ("symmetric", "βγ²/‖μ‖²")])
def test_accuracy_is_constant_along_tunes_lines_of_equal_rho(penalty, formula):
    stages = Stages(load_dataset("blobs", size=30), Settings(penalty=penalty))
    result = landscape(stages, ("beta", "gamma"))
    along = 2 if penalty == "sparse" else 1  # γ's cells are half as wide as β's
    for measure in ("rho", "linear"):
        mean = result.mean(measure)
        np.testing.assert_allclose(mean[1:, :-along], mean[:-1, along:])
    assert result.rho_formula == formula


def test_compare_sets_the_penalties_side_by_side_and_none_twice():
    data, rivals = load_dataset("blobs", size=40), [f"K_A-{name}" for name in PENALTY_NAMES]
    result = compare(data, Settings(penalty="symmetric", max_norm=1, rivals=rivals))
    assert list(result.methods)[4:] == [name for name in rivals if name != "K_A-symmetric"]
    for name in ("diagonal", "identity"):
        alone = run(data, Settings(penalty=name, max_norm=1 if name == "diagonal" else None))
        np.testing.assert_allclose(
            matrix_view(result.methods[f"K_A-{name}"]).values, matrix_view(alone).values
        )


def test_the_study_tunes_each_penalty_over_its_own_rho():
    data = load_dataset("blobs", size=40)
    runs = run_study([data], rivals=["K_A-sparse"], splits=1, protocol="tuned", n_jobs=1).runs
    sparse = runs.query("method == 'K_A-sparse' and classifier == 'linear'").iloc[0]
    assert 2 * np.log10(sparse["rho"]) == pytest.approx(round(2 * np.log10(sparse["rho"])))
    assert (sparse["size"], sparse["accuracy"] > 0.7) == (1, True)


def test_links_and_settings_files_carry_the_penalty_and_all_components():
    source = Bundled.named("moons")
    settings = Settings(penalty="sparse", n_components="all", rivals=["K_A-identity"])
    query = links.encode(Choice(source, settings))
    assert links.decode(query, source).choice.settings == settings
    assert Settings.from_json(settings.to_json()) == settings
    refused = links.decode(query | {"max_norm": "1"}, source)
    assert refused.choice.settings == settings
    assert "max_norm cannot be used with penalty='sparse'" in refused.notices[0]


def test_the_replay_is_the_online_estimator_on_its_way_to_the_exact_solve():
    stages = Stages(MOONS, Settings(penalty="identity", tau=0.5, positive_class="lower"))
    played = replay(stages, step_ends(20 * len(stages.split.train)))
    rows, y = stages.rows(BILINEAR), MOONS.y.to_numpy()
    runs, train = list(played.runs), stages.split.train
    assert (played.n_seen[:3], played.n_seen[-1]) == ([1, 2, 3], 20 * len(train))
    for step in (0, 40, -1):
        seen = played.order[: played.n_seen[step]]
        model = OnlineBilinearSimilarity().partial_fit(rows[seen], y[seen], classes=np.unique(y))
        np.testing.assert_allclose(matrix_view(runs[step]).values, model.A_, atol=1e-12)
        objective = runs[step].training_epsilon + np.sum(model.A_**2)
        assert played.objectives[step] == pytest.approx(objective)
    classifier = LandmarkClassifier(model.similarity).fit(rows[train], y[train])
    assert runs[-1].training_accuracy == classifier.score(rows[train], y[train])
    optimum = run(MOONS, Settings()).fit.objective
    assert optimum < min(played.objectives) <= played.objectives[-1] < 1.2 * optimum


def test_compare_says_why_neighbours_fail_at_rank_two():
    stages = Stages(load_dataset("pima"), Settings(penalty="symmetric"))
    score = neighbors_score(stages, BILINEAR)
    assert len(set(score.predicted)) == 1
    assert "rank two" in score.notes[0]
    assert neighbors_score(stages.changed(penalty="frobenius"), BILINEAR).notes == ()


def test_captions_say_what_to_move_when_the_classifier_is_held_back():
    pima = run(load_dataset("pima"), Settings(penalty="sparse", kernel="none"))
    assert "Every point gets the same class: lower β" in captions.decision(pima)
    data = load_dataset("moons")
    settings = Settings.for_dataset(data).replace(penalty="diagonal", beta=1e-7, seed=1)
    held, freed = (run(data, settings.replace(lam=lam)) for lam in (1, 1e-3))
    assert held.training_accuracy < 0.7 < 0.9 < freed.training_accuracy
    assert ["lower λ" in captions.landmarks(each) for each in (held, freed)] == [True, False]


def test_the_replays_first_point_is_no_reason_to_change_a_setting():
    (first,) = replay(Stages(MOONS, None), [1]).runs
    assert captions.decision(first).endswith("Every point gets the same class so far.")
