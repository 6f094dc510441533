from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from goodsim import (
    BilinearSimilarity,
    Dataset,
    Settings,
    load_dataset,
)
from goodsim.experiment.fitting import fitted_model
from goodsim.experiment.search import cross_validate
from goodsim.experiment.stages import Stages
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.parameters import SLIDERS
from goodsim.models.folds import stratified_folds
from goodsim.models.tuning.grid_search import best_cell
from goodsim.plot import tuning_charts
from goodsim.views.landscape import Landscape, landscape, values_of_cell

GRIDS = {name: slider.landscape for name, slider in SLIDERS.items()}
MOONS = load_dataset("moons", size=100)


@pytest.mark.filterwarnings("ignore:No landmark is left")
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
    X, y = stages.split.X[stages.split.train], stages.training_labels.signs
    random = np.random.RandomState(0)
    for _ in range(8):
        cell = tuple(random.randint(len(GRIDS[name])) for name in names)
        settings = stages.settings.replace(**result.values_at(cell))
        fit, held = stratified_folds(stages.training_labels, 3)[2]
        model = fitted_model(Dataset(X[fit], y[fit]), settings)
        learned = model.estimators_[0].similarity_
        margins = learned.margins(model.embedding_.transform(X[held]), y[held]) / settings.gamma
        expected = {
            "linear": model.score(X[held], y[held]),
            "training": model.score(X[fit], y[fit]),
            "size": model.n_landmarks_,
            "norm": np.linalg.norm(learned.A_),
            "rho": learned.rho_,
            "epsilon": np.maximum(1 - margins, 0).mean(),
        }
        measured = {name: result.measures[name][cell][2] for name in expected}
        assert measured == pytest.approx(expected, rel=1e-3, abs=1e-12), settings


@pytest.mark.parametrize("tau", [0.01, 1.0])
def test_the_neighbour_shortcut_equals_sorting_the_whole_matrix(tau):
    stages = Stages(load_dataset("pima"), Settings(tau=tau))
    folds = stages.folds_embedded_apart()
    measured = cross_validate(BILINEAR, stages.values, folds, {}, ["3-NN"]).measures["3-NN"]
    for make_fold, accuracy in zip(folds, measured, strict=True):
        fold = make_fold(BILINEAR.space, stages.values)
        A = BilinearSimilarity(tau=tau, random_state=0).fit(fold.rows, fold.labels.signs).A_
        nearest = np.argsort(-fold.held_rows @ A @ fold.rows.T, axis=1, kind="stable")[:, :3]
        votes = np.sign(fold.labels.signs[nearest].sum(axis=1))
        assert accuracy == pytest.approx(np.mean(votes == fold.held_labels.signs))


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
        {"beta": range(4)},
        {"linear": accuracy.T, "rho": np.tile([2.0, 1, 3, 4], (2, 1)).T},
        BILINEAR,
        (3,),
        "",
    )
    assert result.peak == (0,)
    assert list(result.near_peak) == [True, True, True, False]
    assert best_cell(np.array([[1.0, 1.0], [1.0, 0.0]])) == (1, 0)


def test_every_cell_is_a_stop_of_its_slider():
    assert all(set(grid) <= set(SLIDERS[name].stops) for name, grid in GRIDS.items())


def test_every_pair_is_drawn_in_every_colouring():
    stages = Stages(load_dataset("blobs", size=40), None)
    for names in (*combinations(GRIDS, 2), ("lam", "sigma"), ("gamma", "beta")):
        result = landscape(stages, names)
        for colouring in ("linear", "epsilon", "norm", "size"):
            figure = tuning_charts.landscape(result, colouring)
            assert figure.data[0].z.shape == (len(GRIDS[names[1]]), len(GRIDS[names[0]]))
            assert np.isfinite(figure.data[0].z).all()
            assert figure.data[0].zmin < figure.data[0].zmax


def test_only_a_cell_that_the_method_has_gives_settings():
    beta, lam = BILINEAR.tunable["beta"], BILINEAR.tunable["lam"]
    report = {"names": ["beta", "lam"], "cell": [2, 0]}
    assert values_of_cell(BILINEAR, report) == {"beta": beta.landscape[2], "lam": lam.landscape[0]}
    cells = [[-1, 0], [len(beta.landscape), 0], [0.5, 0], [0], None]
    for wrong in [{"names": ["seed", "lam"]}, *({"cell": cell} for cell in cells)]:
        assert values_of_cell(BILINEAR, report | wrong) == {}
    assert values_of_cell(BILINEAR, None) == {}


def test_auto_is_marked_at_the_number_of_landmarks_that_it_keeps():
    stages = Stages(load_dataset("xor", size=100), Settings(method="K_M"))
    result = landscape(stages, ("K_M.n_landmarks",))
    marked = result.grid["K_M.n_landmarks"][result.here[0]]
    assert marked == len(stages.fit(stages.subject).landmarks)
