"""Many classes, and unequal ones, against the estimators on the same rows."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.inspection import permutation_importance
from sklearn.metrics import balanced_accuracy_score, confusion_matrix, roc_auc_score

from goodsim import SLLC, DataError, Dataset, Settings, compare, load_dataset, run
from goodsim.experiment import performance
from goodsim.experiment.fitting import fitted_model
from goodsim.experiment.search import CLASSIFIERS, cross_validate
from goodsim.experiment.stages import Stages
from goodsim.experiment.statistics import mcnemar, sign_flip
from goodsim.methods.bilinear import BILINEAR
from goodsim.models.folds import stratified_folds
from goodsim.sharing import exports
from goodsim.views.landscape import landscape
from goodsim.views.matrix import matrix_view
from tests.samples import mixed_table

WINE, PIMA = load_dataset("wine"), load_dataset("pima")
CASES = pytest.mark.parametrize(
    ("data", "settings"),
    [
        (WINE, Settings(tau=0.5, sigma=0.25)),
        (load_dataset("iris"), Settings(beta=100, class_weight="balanced", seed=1)),
        (PIMA, Settings(class_weight="balanced")),
        (PIMA, Settings(tau=0.02, positive_class="neg")),
        (Dataset(*mixed_table(n_classes=3)), Settings()),
    ],
)


def parts(stages):
    data, split = stages.dataset, stages.split
    return [Dataset(data.X.iloc[rows], data.y.iloc[rows]) for rows in (split.train, split.test)]


@CASES
def test_a_run_is_sllc_on_the_training_rows(data, settings):
    stages, result = Stages(data, settings), run(data, settings)
    train, test = parts(stages)
    model = fitted_model(train, settings)
    predicted = model.predict(test.X)
    assert result.accuracy.value == model.score(test.X, test.y)
    assert result.balanced_accuracy == pytest.approx(balanced_accuracy_score(test.y, predicted))
    assert result.n_landmarks == model.n_landmarks_
    np.testing.assert_array_equal(
        performance.confusion(stages), confusion_matrix(test.y, predicted)
    )
    wrong = exports.mistakes(stages).query("part == 'test'")
    assert wrong["row"].tolist() == stages.split.test[predicted != test.y].tolist()


@CASES
def test_the_sweep_agrees_with_sllc_and_with_plain_neighbours(data, settings):
    stages = Stages(data, settings)
    train, _ = parts(stages)
    fit, held = stratified_folds(stages.training_labels, settings.seed)[0]
    X = stages.split.X[stages.split.train]
    predicted = fitted_model(Dataset(X[fit], train.y.iloc[fit]), settings).predict(X[held])
    truth = train.y.iloc[held]
    expected = (
        balanced_accuracy_score(truth, predicted)
        if settings.class_weight
        else np.mean(predicted == truth)
    )
    assert landscape(stages, ()).measures["linear"][0] == pytest.approx(expected)
    fast, plain = (
        cross_validate(method, stages.values, stages.folds_embedded_apart()[:1], {}, CLASSIFIERS)
        for method in (BILINEAR, replace(BILINEAR, fast_path=None))
    )
    assert (plain.mean("linear"), plain.mean("3-NN")) == pytest.approx(
        (expected, fast.mean("3-NN"))
    )


def test_the_picked_class_changes_the_matrix_and_not_the_accuracy():
    train, _ = parts(Stages(WINE, Settings()))
    model = SLLC(beta=1.0).fit(train.X, train.y)
    results = [run(WINE, Settings(positive_class=name)) for name in model.classes_]
    for result, classifier, name in zip(results, model.estimators_, model.classes_, strict=True):
        assert result.classes == ("the rest", name)
        np.testing.assert_allclose(matrix_view(result).values, classifier.similarity_.A_, atol=1e-9)
    assert len({result.accuracy for result in results}) == 1
    with pytest.raises(DataError, match="no class 'red'"):
        run(WINE, Settings(positive_class="red"))


def test_the_positive_one_of_two_classes():
    usual, flipped = (Stages(PIMA, Settings(positive_class=name)) for name in (None, "neg"))
    train, test = parts(usual)
    area = roc_auc_score(test.y, SLLC(beta=1.0).fit(train.X, train.y).decision_function(test.X))
    assert [performance.roc(each).area for each in (usual, flipped)] == pytest.approx([area] * 2)
    assert flipped.split.classes == ("pos", "neg")
    np.testing.assert_array_equal(performance.confusion(usual), performance.confusion(flipped))


def test_weights_help_the_rare_class():
    data = load_dataset("blobs", balance=0.1, noise=0.7)
    plain, weighted = (run(data, Settings(class_weight=each)) for each in (None, "balanced"))
    assert weighted.balanced_accuracy > plain.balanced_accuracy + 0.05


@pytest.mark.parametrize("tune_all", [False, True])
def test_comparing_with_a_class_of_one_row(tune_all):
    iris = load_dataset("iris").sample(60)
    data = Dataset(iris.X, iris.y.mask(np.arange(60) == 3, "odd"))
    table = compare(data, Settings(beta=0.1, tune_all=tune_all)).table.set_index("method")
    assert (table.drop("commoner class")["accuracy"] > 0.7).all()


def test_importance_agrees_with_scikit_learns():
    stages = Stages(Dataset(*mixed_table(300)), Settings())
    train, test = parts(stages)
    model = SLLC().fit(train.X, train.y)
    theirs = permutation_importance(model, test.X, test.y, n_repeats=30, random_state=0)
    ours = performance.importance(stages)
    assert dict(zip(ours.columns, ours.drops.mean(axis=1), strict=True)) == pytest.approx(
        dict(zip(test.X, theirs.importances_mean, strict=True)), abs=0.04
    )


def test_with_weights_the_verdict_is_about_balanced_accuracy():
    data = load_dataset("blobs", balance=0.1, noise=0.8, size=600)
    verdicts = compare(data, Settings(class_weight="balanced")).tests.set_index("rival")["verdict"]
    assert verdicts["commoner class"] == "K_A is better"
    assert sign_flip(np.repeat([2.0, -2.0, 0.0], [12, 4, 9])) == pytest.approx(
        mcnemar(12, 4), abs=3e-3
    )


def test_saved_scores_do_not_depend_on_the_positive_class():
    rows = np.arange(20)
    usual, flipped = (
        exports.predictions(Stages(PIMA, Settings(positive_class=name)), rows)["score"]
        for name in (None, "neg")
    )
    np.testing.assert_allclose(usual, flipped, rtol=1e-6)
