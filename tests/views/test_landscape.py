from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from goodsim import SLLC, Settings, SimilarityNeighborsClassifier, load_dataset
from goodsim.experiment.folds import embedded_folds, fold_positions
from goodsim.experiment.search import sweep
from goodsim.experiment.selection import best_cell
from goodsim.experiment.stages import Stages
from goodsim.methods.catalog import new_similarity
from goodsim.methods.parameters import SLIDERS
from goodsim.models.sllc import configured
from goodsim.plot import tuning_charts
from goodsim.views.landscape import GRIDS, Landscape, landscape

MOONS = load_dataset("moons", size=100)


@pytest.mark.filterwarnings("ignore:α = 0")
@pytest.mark.parametrize(
    ("names", "changes"),
    [
        (("beta", "gamma"), {"tau": 0.3}),
        (("gamma", "beta"), {"max_norm": 1}),
        (("lam", "sigma"), {}),
        (("sigma", "tau"), {"scaling": "box", "beta": 1e-2}),
        (("tau",), {"kernel": "none"}),
    ],
)
def test_cells_are_what_sllc_gives_on_the_same_folds(names, changes):
    stages = Stages(MOONS, Settings(seed=3, **changes))
    result = landscape(stages, names)
    X, y = stages.split.X[stages.split.train], stages.training_signs
    random = np.random.RandomState(0)
    for _ in range(8):
        cell = tuple(random.randint(len(GRIDS[name])) for name in names)
        settings = stages.settings.replace(**result.values_at(cell))
        fit, held = fold_positions(stages.training_labels, 3)[2]
        model = configured(SLLC, settings).set_params(random_state=3).fit(X[fit], y[fit])
        learned = model.estimators_[0].similarity_
        margins = learned.margins(model.embedding_.transform(X[held]), y[held]) / settings.gamma
        expected = {
            "accuracy": model.score(X[held], y[held]),
            "training": model.score(X[fit], y[fit]),
            "size": model.n_landmarks_,
            "norm": np.linalg.norm(learned.A_),
            "rho": learned.rho_,
            "epsilon": np.maximum(1 - margins, 0).mean(),
        }
        measured = {name: result.measures[name][2][cell] for name in expected}
        assert measured == pytest.approx(expected, rel=1e-3, abs=1e-12), settings


@pytest.mark.parametrize("tau", [0.01, 1.0])
def test_the_neighbour_shortcut_equals_the_estimator(tau):
    stages = Stages(load_dataset("pima"), Settings(tau=tau))
    for fold in embedded_folds(stages, "K_A"):
        model = SimilarityNeighborsClassifier(new_similarity("K_A", stages.settings))
        expected = model.fit(fold.rows, fold.labels.signs).score(
            fold.held_rows, fold.held_labels.signs
        )
        assert sweep(fold, stages.settings)["neighbors"].item() == expected


def test_test_labels_change_nothing():
    stages = Stages(MOONS, Settings())
    labels = replace(stages.split.labels, codes=stages.split.labels.codes.copy())
    labels.codes[stages.split.test] ^= 1
    flipped = Stages(MOONS, Settings(), split=replace(stages.split, labels=labels))
    first, second = (landscape(each, ("sigma", "beta")) for each in (stages, flipped))
    np.testing.assert_equal(first.measures, second.measures)


def test_best_and_its_standard_error_by_hand():
    accuracy = np.array([[0.8, 0.8, 0.8, 0.7], [1.0, 1.0, 0.82, 0.88]])  # means .9, .9, .81, .79
    result = Landscape(
        ("beta",), {"accuracy": accuracy, "rho": np.tile([2.0, 1, 3, 4], (2, 1))}, (3,)
    )
    assert result.best == (0,)
    assert list(result.near_best) == [True, True, True, False]
    assert best_cell(np.array([[1.0, 1.0], [1.0, 0.0]])) == (1, 0)


def test_every_cell_is_a_stop_of_its_slider():
    assert all(set(grid) <= set(SLIDERS[name].stops) for name, grid in GRIDS.items())


def test_every_pair_is_drawn_in_every_colouring():
    stages = Stages(load_dataset("blobs", size=40), None)
    for names in permutations(GRIDS, 2):
        result = landscape(stages, names)
        for colouring in ("accuracy", "epsilon", "norm", "size"):
            figure = tuning_charts.landscape(result, colouring)
            assert figure.data[0].z.shape == (len(GRIDS[names[1]]), len(GRIDS[names[0]]))
            assert np.isfinite(figure.data[0].z).all()
            assert figure.data[0].zmin < figure.data[0].zmax
