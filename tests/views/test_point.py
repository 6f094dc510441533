"""A picked point's values, nearest rows and effects."""

import json

import numpy as np
import pandas as pd
import pytest

import goodsim
from goodsim import Dataset, Settings, load_dataset
from goodsim.experiment.fitting import fitted_model
from goodsim.experiment.run import run_stages, subject_stages
from goodsim.experiment.stages import Stages
from goodsim.live import card, messages
from goodsim.views import point
from goodsim.views.decision import decision_view
from tests.samples import mixed_table


def wide_table_with_gaps():
    values = np.random.default_rng(0).normal(size=(60, 12)).round()
    labels = values[:, 3] + values[:, 7] > 0
    values[::4, 3] = np.nan
    return values, labels


@pytest.mark.filterwarnings("ignore:.*outside its training range")
@pytest.mark.parametrize(
    ("table", "options", "sign"),
    [
        (mixed_table(), {}, 1),
        (mixed_table(), {"positive_class": "high", "tau": 0.5}, -1),
        (mixed_table(n_classes=3), {"positive_class": "top", "class_weight": "balanced"}, 1),
        (wide_table_with_gaps(), {"attribute_scaling": "robust"}, 1),
    ],
)
def test_the_effects_are_those_of_the_same_models_explain(table, options, sign):
    stages = Stages(Dataset(*table), Settings(beta=0.1, **options))
    X, y, split = stages.dataset.X, stages.dataset.y, stages.split
    model = fitted_model(Dataset(X.iloc[split.train], y.iloc[split.train]), stages.settings)
    for row in (0, split.train[1], split.test[1]):
        explained, expected = point.score_effects(stages, row), model.explain(X.iloc[[row]])
        first, baseline = explained[0], expected.attrs["baseline"]
        if split.labels.has_many_classes:
            (predicted,) = model.predict(X.iloc[[row]])
            assert split.labels.names[first.code] == predicted
            baseline = baseline[predicted]
        np.testing.assert_allclose(first.effects, sign * expected.iloc[0], atol=1e-5)
        assert first.baseline == pytest.approx(sign * baseline, abs=1e-5)
        for each in explained:
            assert each.baseline + each.effects.sum() == pytest.approx(each.score)
        (shown,) = (each for each in explained if each.code == split.labels.positive)
        assert shown.score == decision_view(run_stages(stages)).scores[row]


def test_a_users_similarity_gives_no_effect_to_a_column_that_it_ignores():
    mine = goodsim.Method(lambda X, Y: np.outer(X[:, 2], Y[:, 2]), space="attributes")
    stages = subject_stages(load_dataset("iris"), Settings(lam=0.01), mine)
    first = point.score_effects(stages, 0)[0]
    assert list(np.flatnonzero(first.effects)) == [2]
    assert first.effects[2] == pytest.approx(first.score - first.baseline)


def test_a_similarity_that_refuses_mixed_rows_is_a_message_beside_the_rows_values():
    def along_the_diagonal(X, Y):
        if len(X) < 1000 and not np.allclose(X[:, 0], X[:, 1]):
            raise ValueError("not on the diagonal")
        return X @ Y.T

    steps = np.arange(40.0)
    data = Dataset(np.column_stack([steps, steps]), steps > 19)
    mine = goodsim.Method(along_the_diagonal, space="attributes")
    sent = json.loads(messages.point(subject_stages(data, Settings(), mine), 3))["point"]
    assert "not on the diagonal" in sent["effects"]["failure"]
    assert sent["rows"]["cells"]["3"] == ["3", "3"]


def test_a_wide_table_shows_its_largest_effects_and_the_sum_of_the_rest():
    effects = np.array([0.01] * 20 + [-4, 2, 1, 0.9, 0.8, 0.7, 0.6, 0.5])
    chart = point.effect_chart(point.ScoreEffects(1, -0.25, effects, 2.45))
    assert [bar.column for bar in chart.bars] == [*range(20, 28), None]
    assert chart.bars[0] == point.Bar(20, "−4.00", -1)
    assert (chart.bars[-1].effect, chart.bars[-1].length) == ("+0.20", pytest.approx(0.05))
    assert (chart.baseline, chart.total, chart.score) == ("−0.25", "+2.70", "+2.45")


@pytest.mark.parametrize(
    ("baseline", "score", "written"),
    [
        (-0.026, 1.856, ("−0.03", "+1.89", "+1.86")),
        (-2e-7, 1e-7, ("−2×10⁻⁷", "+3×10⁻⁷", "+10⁻⁷")),
        (0.0, 0.0, ("0", "0", "0")),
    ],
)
def test_the_baseline_and_the_effects_add_up_as_they_are_written(baseline, score, written):
    chart = point.effect_chart(point.ScoreEffects(1, baseline, np.array([score - baseline]), score))
    assert (chart.baseline, chart.total, chart.score) == written


def test_a_model_without_landmarks_has_no_effects():
    stages = Stages(Dataset(*mixed_table()), Settings(lam=1e4))
    chart = point.effect_chart(point.score_effects(stages, 5)[0])
    assert {(bar.effect, bar.length) for bar in chart.bars} == {("0", 0)}
    assert chart.baseline == chart.score


@pytest.mark.parametrize("name", ["pima", "iris"])
def test_the_nearest_rows_are_other_training_rows(name):
    stages = Stages(load_dataset(name), Settings())
    X, train = stages.dataset.X, stages.split.train
    ranges = X.iloc[train].max() - X.iloc[train].min()
    rows = np.array([train[4], stages.split.test[4]])
    for row, found, gaps in zip(rows, *point.nearest_rows(stages, rows, 3), strict=True):
        others = X.iloc[train[train != row]]
        distances = (((others - X.iloc[row]) / ranges) ** 2).sum(axis=1) ** 0.5
        np.testing.assert_allclose(gaps, distances.nsmallest(3))
        np.testing.assert_allclose(gaps, distances[found])


def test_under_robust_scaling_an_outlier_does_not_hide_its_column_from_the_distance():
    steps = np.arange(60.0)
    X = pd.DataFrame({"days": np.where(steps % 10 == 9, 365243, steps), "side": steps % 2 / 100})
    X["side"] += steps % 7
    gaps = {}
    for scaling in ("range", "robust"):
        stages = Stages(Dataset(X, steps > 29), Settings(attribute_scaling=scaling))
        found, distances = point.nearest_rows(stages, np.array([0]), 60)
        gaps[scaling] = distances[found > 29].min()
    assert gaps["range"] < 0.01 < 0.5 < gaps["robust"]


def test_values_are_shown_as_the_table_has_them():
    start = "the same long start " * 5
    X = pd.DataFrame(
        {
            "amount": [476779.03, 1 / 3, np.nan],
            "id": pd.array([2**60 + 1, None, 7], dtype="Int64"),
            "count": [12345678.0, 0.0, -2.0],
            "single": np.array([0.1, 2.5, 3], dtype=np.float32),
            "kind": pd.Categorical(["missing", None, "<b>"]),
            "flag": [True, False, True],
            "note": [f"{start}one", f"{start}two", "short"],
        }
    )
    cells = point.cells_of(Dataset(X, [0, 1, 0]), [0, 1, 2], 7)
    assert [row[:6] for row in cells] == [
        ["476779.03", str(2**60 + 1), "12345678", "0.1", "missing", "True"],
        ["0.333333", None, "0", "2.5", None, "False"],
        [None, "7", "-2", "3", "<b>", "True"],
    ]
    assert [row[6] for row in cells[1:]] == [(f"{start}two", "the same long …two"), "short"]
    assert point.cells_of(Dataset(X, [0, 1, 0]), [1], 7) == [cells[1]]


def test_a_report_of_another_table_or_of_no_row_picks_nothing():
    stages = Stages(load_dataset("iris"), Settings())
    assert card.picked_row(stages, {"table": stages.table_key, "row": 149}) == 149
    wrong = [{"table": stages.table_key, "row": row} for row in (150, -1, 1.5, "1", True, None)]
    for report in (*wrong, {"table": "another", "row": 1}, [], None):
        assert card.picked_row(stages, report) is None


@pytest.mark.parametrize(
    "change",
    [
        {"sigma": 2.0},
        {"beta": 10.0},
        {"gamma": 0.1},
        {"tau": 0.5},
        {"lam": 3.0},
        {"seed": 1},
        {"penalty": "diagonal"},
        {"method": "K_I"},
        {"positive_class": "high"},
        {"class_weight": "balanced"},
        {"attribute_scaling": "robust"},
    ],
    ids=str,
)
def test_effects_of_other_settings_do_not_pass_for_the_scenes(change):
    stages = Stages(Dataset(*mixed_table(30)), Settings())
    moved = stages.changed(**change)
    scene = json.loads(messages.scene(moved, messages.Layout(has_card=True)))["scene"]
    before, after = (json.loads(messages.point(each, 1))["point"] for each in (stages, moved))
    assert before["effects"]["key"] != after["effects"]["key"] == scene["card"]["effectsKey"]
    assert before["rows"]["key"] != after["rows"]["key"] == scene["card"]["rowsKey"]


def test_effects_among_very_many_columns_keep_two_digits():
    chart = point.effect_chart(point.ScoreEffects(1, 0.0, np.full(2000, -0.0012), -2.4))
    assert (chart.bars[0].effect, chart.score) == ("−0.0012", "−2.40")
