"""What large problems do in place of the plain way gives the same answers."""

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.datasets import make_classification

from goodsim import LMNN, Dataset, Settings, compare, load_dataset, parallel
from goodsim.datasets.catalog import CATALOG
from goodsim.experiment import references
from goodsim.experiment.selection import LAMS
from goodsim.experiment.stages import Stages
from goodsim.methods.catalog import LINEAR_SVM, RBF_SVM
from goodsim.solvers import landmarks, lmnn, shortcuts
from goodsim.solvers.landmarks import LandmarkProblem, solve_landmarks
from goodsim.solvers.lmnn import solve_lmnn, target_neighbors


@pytest.fixture
def make_all_large(monkeypatch):
    return lambda: monkeypatch.setattr(shortcuts, "LARGE_CELLS", 0)


def table(n_rows, width, n_classes=3, **options):
    return make_classification(
        n_rows, width, n_informative=4, n_classes=n_classes, random_state=0, **options
    )


def test_no_bundled_two_class_set_takes_them():
    for name in CATALOG:
        stages = Stages(load_dataset(name), None)
        if not stages.split.labels.has_many_classes:
            for method in stages.compared:
                assert not shortcuts.is_large(*stages.training_rows(method).shape), name


@pytest.mark.parametrize("few_pairs", [0.0, 0.3, 1.0])
@pytest.mark.parametrize("distance", [0.0, 1e4])
def test_the_loss_in_single_precision_is_that_in_double(few_pairs, distance, monkeypatch):
    monkeypatch.setattr(lmnn, "FEW_PAIRS", few_pairs)
    X, labels = table(80, 8)
    X[::2] += distance  # two clusters that single precision could not hold
    labels[:2] = 3  # a class with too few targets
    L = np.random.default_rng(0).standard_normal((8, 8)).astype(np.float32) / 4
    problem = X, labels, target_neighbors(X, labels, 3), 0.7
    value, gradient = lmnn.LmnnLoss(*problem)(L.astype(float))
    quick_value, quick_gradient = lmnn.LmnnLoss(*problem)(L)
    assert quick_value == pytest.approx(value, rel=1e-4)
    np.testing.assert_allclose(quick_gradient, gradient, atol=1e-4 * abs(gradient).max())


@pytest.mark.parametrize("ridge", [0.0, 0.05])
@pytest.mark.parametrize("shape", [(150, 10), (30, 50)])
def test_lmnn_reaches_as_low_as_scipy(shape, ridge):
    X, labels = table(*shape)
    quick = solve_lmnn(X, labels, 3, 0.5, ridge)
    targets = target_neighbors(X, labels, 3)
    price = ridge * np.sum((X - X[targets.T]) ** 2) / shape[1]
    loss = lmnn.LmnnLoss(X, labels, targets, 0.5)

    def penalised(flat):
        value, gradient = loss(flat.reshape(shape[1], -1))
        return value + price * flat @ flat, gradient.ravel() + 2 * price * flat

    plain = minimize(penalised, np.eye(shape[1]).ravel(), jac=True, method="L-BFGS-B")
    assert quick.converged
    assert quick.objective == pytest.approx(penalised(quick.L.ravel())[0], abs=1e-6)
    assert quick.objective <= 1.005 * plain.fun + 1e-3


def test_lmnn_on_a_wide_table_learns_within_its_rows():
    X, labels = table(30, 1000)
    model = LMNN().fit(X, labels)
    assert model.components_.shape == (1000, 1000)
    assert np.count_nonzero(model.components_.any(axis=1)) == 29
    mapped = model.transform(X)
    distances = np.sum((mapped[:, None] - mapped) ** 2, axis=-1)
    np.testing.assert_allclose(
        model.similarity(X, X), 1 - 2 * distances / distances.max(), atol=1e-9
    )


@pytest.mark.parametrize("class_sep", [0.5, 4.0])
def test_leaving_rows_out_gives_the_same_landmarks(class_sep, make_all_large, monkeypatch):
    monkeypatch.setattr(landmarks, "SPARE_ROWS", 2)
    X, labels = table(300, 12, 2, class_sep=class_sep, flip_y=0, n_redundant=0)
    weights = np.where(labels, 2.0, 0.5)
    problem = LandmarkProblem(X / 9 * (2 * labels - 1)[:, None], X / 9, weights)
    lams = (1e4, *LAMS)
    plain = solve_landmarks(problem, lams)
    make_all_large()
    for expected, solved in zip(plain, solve_landmarks(problem, lams), strict=True):
        assert solved.gap <= 1e-7 * solved.objective
        np.testing.assert_allclose(solved.alpha, expected.alpha, atol=1e-6)


@pytest.mark.parametrize("kernel_rows", [0, 1000])
@pytest.mark.parametrize("name", [LINEAR_SVM, RBF_SVM])
def test_svms_that_share_work_predict_alike(name, kernel_rows, make_all_large, monkeypatch):
    monkeypatch.setattr(references, "KERNEL_ROWS", kernel_rows)
    stages = Stages(load_dataset("wine"), Settings(class_weight="balanced"))
    fold = stages.folds_embedded_apart()[0](references._space_of(name), stages.values)
    fold = references._at_unit_scale(name, fold)
    plain = references._held_predictions(name, fold, 0.5)
    make_all_large()
    np.testing.assert_array_equal(references._held_predictions(name, fold, 0.5), plain)


def test_a_comparison_is_the_same_on_any_number_of_cores(make_all_large, monkeypatch):
    make_all_large()
    results = []
    for cores in (1, 3):
        monkeypatch.setattr(parallel, "cpu_count", lambda cores=cores: cores)
        results.append(compare(Dataset(*table(60, 8)), Settings(n_components=6)))
    one, many = (result.table.drop(columns="fit_seconds") for result in results)
    assert one.equals(many)
    assert results[0].notes == results[1].notes


def test_a_wide_matrix_has_the_singular_values_of_its_map():
    stages = Stages(Dataset(*table(30, 300)), Settings())
    matrix = stages.fit(stages.catalog.get("LMNN")).matrix
    expected = np.linalg.svd(matrix.values, compute_uv=False)
    assert len(matrix.root) < len(expected)
    np.testing.assert_allclose(matrix.singular_values, expected, atol=1e-10 * expected[0])
