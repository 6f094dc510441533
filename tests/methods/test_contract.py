"""What every description must keep to."""

import inspect
import json
import pickle
from dataclasses import replace

import numpy as np
import pytest

from goodsim import Dataset, ExemplarClassifier, Settings, compare, load_dataset, run
from goodsim.experiment.search import MEASURES, cross_validate
from goodsim.experiment.stages import Stages
from goodsim.live import messages
from goodsim.methods.catalog import BUILT_IN, RIVALS
from goodsim.models.similarities.interface import factorise
from goodsim.views.landscape import landscape
from tests.samples import mixed_table

METHODS = BUILT_IN.methods.values()
every_method = pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
every_case = pytest.mark.parametrize(
    "stages",
    [
        Stages(load_dataset("moons", size=80), Settings(seed=2, positive_class="lower")),
        Stages(Dataset(*mixed_table(60, n_classes=3)), Settings(class_weight="balanced")),
        Stages(load_dataset("xor", size=60), Settings(max_norm=1, scaling="box", beta=0.01)),
    ],
    ids=["two classes, flipped", "three classes, weighted", "a limited norm"],
)


def product_of_factors(similarity, rows):
    U, W = factorise(similarity, rows, rows)
    return U if W is None else U @ W.T


@every_method
@every_case
def test_factors_equal_the_similarity_which_is_scaled_and_follows_the_matrix(method, stages):
    fit, rows = stages.fit(method), stages.training_rows(method)
    K = product_of_factors(fit.similarity, rows)
    if hasattr(fit.similarity, "similarity"):
        np.testing.assert_allclose(fit.similarity.similarity(rows, rows), K, atol=1e-9)
    assert np.abs(K).max() == pytest.approx(1)
    form = rows @ fit.matrix.values @ rows.T
    if fit.matrix.name in ("LᵀL", "M"):
        distances = np.diag(form)[:, None] + np.diag(form) - 2 * form
        form = np.exp(-distances) if method.start else 1 - 2 * distances / distances.max()
    np.testing.assert_allclose(K, form / np.abs(form).max(), atol=1e-6)


@pytest.mark.parametrize(
    "method", [each for each in METHODS if each.fast_path], ids=lambda method: method.name
)
@every_case
def test_the_fast_path_equals_the_estimator(method, stages):
    plain = replace(method, fast_path=None)
    grid = {each.name: each.landscape[3::4] for each in method.parameters} | {"lam": (0.1, 30.0)}
    folds = stages.folds_embedded_apart()[:1]
    ours, theirs = (
        cross_validate(each, stages.values, folds, grid, MEASURES) for each in (method, plain)
    )
    for measure in MEASURES:
        np.testing.assert_allclose(ours.mean(measure), theirs.mean(measure), rtol=1e-3, atol=1e-6)

    rows, labels = stages.training_rows(method), stages.training_labels
    fits = (each.fit_many([stages.values], rows, labels)[0] for each in (method, plain))
    for fast, slow in zip(*fits, strict=True):
        K = product_of_factors(fast.similarity, rows)
        np.testing.assert_allclose(K, slow.similarity.similarity(rows, rows), atol=1e-9)
        np.testing.assert_allclose(fast.matrix.values, slow.matrix.values, atol=1e-9)


@every_method
def test_each_parameter_reaches_the_estimator_and_its_grids_are_within_its_stops(method):
    inspect.signature(method.estimator).bind_partial(**dict.fromkeys(method.arguments.values()))
    for parameter in method.parameters:
        assert parameter.name in method.arguments
        assert set(parameter.landscape) <= set(parameter.stops)
        for grid in method.grids.values():
            assert set(grid.get(parameter.name, ())) <= set(parameter.stops)


def test_no_two_methods_look_alike():
    for part in ("colour", "symbol", "dash"):
        assert len({getattr(method.look, part) for method in METHODS}) == len(METHODS)


def test_results_can_be_pickled():
    data = load_dataset("blobs", size=40)
    for result in (run(data), compare(data, Settings(rivals=[each.name for each in RIVALS]))):
        assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


@every_method
def test_every_method_can_be_explored_and_tuned(method):
    stages = Stages(load_dataset("blobs", size=30), Settings(method=method.name))
    assert json.loads(messages.scene(stages))["scene"]["method"]["name"] == method.name
    assert len(json.loads(messages.rivals(stages))["rivals"]["similarities"]) >= 2
    assert landscape(stages, tuple(method.tunable)[-1:]).mean("linear").max() > 0.8


@every_case
def test_the_app_s_k_m_is_the_estimator(stages):
    stages = stages.changed(method="K_M", **{"K_M.n_landmarks": 5})
    split, trained = stages.split, stages.trained(stages.subject).value
    X, y = stages.dataset.X, stages.dataset.y
    model = ExemplarClassifier(5, stages.settings.class_weight, stages.settings.seed)
    model.fit(X.iloc[split.train], y.iloc[split.train])
    assert trained.fits[0].landmarks.tolist() == model.landmark_indices_.tolist()
    assert model.classes_[trained.predicted[0]].tolist() == model.predict(X).tolist()
