"""The landmark space, K_M's reaches and votes, and the models' sizes."""

import json

import numpy as np
import pytest

import goodsim
from goodsim import Settings, compare, load_dataset, run
from goodsim.experiment.sizes import linear_bytes
from goodsim.live import messages
from goodsim.models.classifiers.fitted_arrays import fitted_arrays
from goodsim.views.decision import decision_view, reaches
from goodsim.views.landmark_space import landmark_space
from goodsim.views.landmarks import landmark_view

MOONS, IRIS = load_dataset("moons", size=120), load_dataset("iris")


def with_landmarks(count):
    return Settings(method="K_M", params={"K_M.n_landmarks": count})


@pytest.mark.parametrize(
    ("data", "settings", "label"),
    [
        (MOONS, Settings(), "similarity to row"),
        (MOONS, Settings(lam=1e4), "no landmark"),
        (MOONS, Settings(method="K_I", lam=0.01), "vote for lower"),
        (MOONS, Settings(method="LMNN", lam=0.01, positive_class="lower"), ""),
        (MOONS, with_landmarks(2), "similarity to row"),
        (MOONS, with_landmarks(6), "vote for lower"),
        (IRIS, with_landmarks(5), "vote for the rest"),
    ],
)
def test_in_the_landmark_space_the_score_is_linear(data, settings, label):
    space = landmark_space(result := run(data, settings))

    def scores(points):
        return np.reshape(points, (-1, 2)) @ space.slopes + space.intercept

    points = np.column_stack([space.x.values, space.y.values])
    np.testing.assert_allclose(scores(points), decision_view(result).scores, atol=1e-7)
    np.testing.assert_allclose(scores(space.separator), 0, atol=1e-7)
    assert len(space.separator) == 2 * bool(result.n_landmarks)
    assert scores(space.sides[0]).max(initial=0) < 1e-7 > -scores(space.sides[1]).min(initial=0)
    assert goodsim.plot.landmark_space(result).layout.xaxis.title.text.startswith(label)


def test_k_m_s_margins_reaches_and_card_are_those_of_its_landmarks():
    result = run(MOONS, with_landmarks(8))
    stages, similarity = result.stages, result.fit.similarity
    rows, y, weighted = (
        stages.rows(result.method),
        MOONS.y,
        landmark_view(result).weights(result.method),
    )
    at = [row for row, _ in weighted]
    expected = goodsim.goodness_margins(similarity, rows, y, rows[at], y[at])
    np.testing.assert_allclose(result.margins * result.settings.gamma, expected, atol=1e-12)
    scaled = stages.mapped(result.method.space).value.mapping.transform
    for row, outline in zip(at, reaches(result, weighted), strict=True):
        values = similarity.similarity(scaled(outline), rows[[row]])
        assert np.median(values) == pytest.approx(0.5)
    voters = json.loads(messages.point(stages, at[0]))["point"]["rows"]["groups"][str(at[0])][0]
    assert voters[0][:2] == [at[0], "1"]


def test_sizes_count_the_embedding_and_are_near_those_of_the_files():
    data = load_dataset("breast")
    result = compare(data, Settings(rivals=["K_M"]), similarities={"Mine": lambda X, Y: X @ Y.T})
    sizes = result.table.query("classifier == 'linear'").set_index("method")["bytes"]
    assert sizes["K_A"] > 8 * 489 * 9 > 10 * sizes["K_M"]
    assert sizes.isna().tolist() == [name == "Mine" for name in sizes.index]
    stages = result.methods["K_A"].stages
    model = goodsim.SLLC(beta=1.0).fit(data.X.iloc[stages.split.train], data.y[stages.split.train])
    stored = sum(array.nbytes for array in fitted_arrays(model).values())
    assert linear_bytes(stages, stages.subject) == pytest.approx(stored, rel=0.1)
    assert len(goodsim.plot.comparison(result, view="size").data) == result.table["bytes"].count()
