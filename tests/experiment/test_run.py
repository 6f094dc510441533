import pickle

import numpy as np
import pandas as pd
import pytest

from goodsim import SLLC, DataError, Dataset, Settings, load_dataset, run
from goodsim.datasets.catalog import CATALOG
from goodsim.experiment.cache import WorkCache
from goodsim.experiment.run import run_stages
from goodsim.experiment.stages import Stages
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.lmnn import LMNN_RAW
from goodsim.methods.parameters import SLIDERS
from goodsim.sharing import exports
from goodsim.views.decision import decision_view
from goodsim.views.idle_sliders import idle_sliders
from goodsim.views.margins import histogram, margin_view
from goodsim.views.matrix import matrix_view

MOONS = load_dataset("moons")
START = Settings.for_dataset(MOONS)


@pytest.mark.parametrize("name", ["breast", "moons"])
def test_run_shows_what_sllc_computes(name):
    data, options = load_dataset(name), {"sigma": 0.5, "beta": 0.1, "tau": 0.3, "lam": 2}
    result = run(data, Settings(seed=4, **options))
    test = decision_view(result).is_test
    model = SLLC(random_state=4, **options).fit(data.X[~test], data.y[~test])
    learned = model.estimators_[0].similarity_
    margins = learned.margins(model.embedding_.transform(data.X.to_numpy(float)), data.y) / 0.01

    assert result.accuracy.value == model.score(data.X[test], data.y[test])
    np.testing.assert_allclose(
        decision_view(result).scores, model.decision_function(data.X), atol=1e-9
    )
    np.testing.assert_allclose(margin_view(result).learned, margins, atol=1e-9)
    assert result.test_epsilon == pytest.approx(np.maximum(1 - margins[test], 0).mean())
    v, mu = matrix_view(result).factors
    np.testing.assert_allclose(learned.A_, 0.01 * np.outer(v, mu) / (mu @ mu), atol=1e-12)
    landmark = exports.TABLES["landmarks"](Stages(data, result.settings)).iloc[0]
    assert landmark["row"] == np.flatnonzero(~test)[model.estimators_[0].landmark_indices_[0]]
    assert list(landmark[data.X.columns]) == list(data.X.iloc[landmark["row"]])
    if name == "moons":
        corner = data.X.iloc[:1].assign(
            x1=decision_view(result).x.grid[3], x2=decision_view(result).y.grid[50]
        )
        assert decision_view(result).surface[50, 3] == pytest.approx(
            model.decision_function(corner)[0]
        )
    else:
        np.testing.assert_array_equal(
            decision_view(result).x.values > 0, decision_view(result).scores > 0
        )


FLOORS = {"moons": 0.9, "pima": 0.74, "sonar": 0.78, "ionosphere": 0.9}


@pytest.mark.parametrize("name", CATALOG)
def test_each_set_opens_on_settings_that_learn_it(name):
    data = load_dataset(name)
    runs = [run(data, Settings.for_dataset(data).replace(seed=seed)) for seed in range(5)]
    assert np.mean([result.accuracy.value for result in runs]) >= FLOORS.get(name, 0.95)
    assert not runs[0].notes
    assert not idle_sliders(runs[0].stages)


def test_moons_go_from_overfitted_to_underfitted():
    def accuracies(beta):
        runs = [run(MOONS, START.replace(beta=beta, seed=seed)) for seed in range(5)]
        return np.mean([(r.training_accuracy, r.accuracy.value) for r in runs], axis=0)

    low, middle, high = map(accuracies, (1e-7, 1, 1e5))
    assert low[0] > middle[0] > high[0]
    assert middle[1] > max(low[1], high[1])


@pytest.mark.parametrize(
    ("changes", "slider", "further", "words"),
    [
        ({"beta": 1e4}, "beta", 1e5, "Raising β only shrinks"),
        ({"gamma": 1}, "gamma", 10, "already below γ"),
        ({"beta": 1e-7, "gamma": 1e-6}, "gamma", 1e-7, "too weak"),
        ({"beta": 1e-3, "gamma": 0.1, "max_norm": 1}, "beta", 1e-7, "at its limit"),
        ({"sigma": 50}, "sigma", 100, "almost flat"),
        ({"sigma": 0.032}, "sigma", 0.01, "too narrow"),
        ({"tau": 0.004}, "tau", 0.001, "at least two reasonable points"),
        ({"lam": 1e3}, "lam", 1e4, "no landmark"),
    ],
)
def test_a_slider_said_to_be_idle_is(changes, slider, further, words):
    here = run(MOONS, START.replace(**changes))
    beyond = run(MOONS, START.replace(**changes).replace(**{slider: further}))
    assert words in idle_sliders(here.stages)[slider]
    changed = np.mean(decision_view(here).is_mistake != decision_view(beyond).is_mistake)
    assert changed <= (0.01 if "few test predictions" in idle_sliders(here.stages)[slider] else 0)


def test_sigma_is_not_called_idle_while_it_matters():
    assert "sigma" not in idle_sliders(
        run(load_dataset("rings"), Settings(sigma=20, beta=0.01)).stages
    )


def test_labels_as_a_column_or_as_dates():
    days = pd.to_datetime(["2020-01-01", "2021-01-01"])
    labels = days[(MOONS.y == "upper").to_numpy(int)]
    assert run(Dataset(MOONS.X, labels)).classes == tuple(days)
    assert run(Dataset(MOONS.X, MOONS.y.to_frame())).classes == ("lower", "upper")


@pytest.mark.parametrize(
    ("X", "words"),
    [
        (MOONS.X[["x1", "x1"]], "Two columns are named 'x1'"),
        (MOONS.X[[]], "no columns|one value"),
        (MOONS.X.assign(x2=[{}, 1] * 250), "mixed.* values"),
        (MOONS.X.assign(x2=[[1], [1, 2]] * 250), "the same length"),
    ],
)
def test_unusable_tables(X, words):
    with pytest.raises(DataError, match=words):
        run(Dataset(X, MOONS.y))


@pytest.mark.parametrize("name", SLIDERS)
def test_a_cached_run_equals_a_fresh_one_and_shares_earlier_stages(name):
    cache, moved = WorkCache(), START.replace(**{name: 0.05})
    before, after = Stages(MOONS, START, cache), Stages(MOONS, moved, cache)
    run_stages(before)
    np.testing.assert_array_equal(
        decision_view(run_stages(after)).scores, decision_view(run(MOONS, moved)).scores
    )
    assert (after.rows(BILINEAR) is before.rows(BILINEAR)) == (name != "sigma")
    assert (after.fit(BILINEAR) is before.fit(BILINEAR)) == (name == "lam")
    assert after.fit(LMNN_RAW) is before.fit(LMNN_RAW)


def test_rows_on_the_margin_are_not_counted_short_of_it():
    shares = histogram(np.array([1 - 1e-9, 0.9, -1e-9, -50, 50]), np.linspace(-1, 2, 13))
    assert list(np.flatnonzero(shares)) == [0, 3, 7, 8, 11]


def test_refusals():
    with pytest.raises(DataError, match="Keep at most"):
        run(MOONS, Settings(sigma=0.1, n_components=256, solver="cvxpy"))
    with pytest.raises(DataError, match="needs 5 rows"):
        run(Dataset([[0], [1], [2]], [0, 1, 0]))
    with pytest.raises(TypeError, match="load_dataset"):
        run("moons")


@pytest.mark.parametrize("name", CATALOG)
def test_both_ends_of_every_slider(name):
    opening = Stages(load_dataset(name), None)
    for slider, knob in SLIDERS.items():
        for end in (knob.stops[0], knob.stops[-1]):
            result = run_stages(opening.changed(**{slider: end}))
            assert np.isfinite([*decision_view(result).scores, *margin_view(result).learned]).all()
            assert "optimum" not in " ".join(result.notes)


def test_a_pickled_result_can_be_drawn():
    result = run(MOONS)
    restored = pickle.loads(pickle.dumps(result))
    assert repr(restored) == repr(result)
    np.testing.assert_array_equal(decision_view(restored).surface, decision_view(result).surface)
