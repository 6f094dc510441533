"""The search that needs no grid."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy.special import expit
from sklearn.metrics import f1_score, get_scorer, log_loss, make_scorer
from sklearn.model_selection import GroupKFold, KFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from goodsim import SLLC, SLLCCV, DataError, Dataset, Settings, load_dataset
from goodsim.models.folds import stratified_sample
from goodsim.models.labels import Labels
from goodsim.models.tuning import search as tuning_search
from goodsim.models.tuning.gram import GramTrials, embedded_gram
from goodsim.models.tuning.hill_climbing import affordable_components
from goodsim.models.tuning.refitting import refitted_trials
from goodsim.models.tuning.trials import TuningTask
from tests.samples import blobs, mixed_table


def with_a_sentinel(n_rows, seed):
    """The class is in `days`, where a huge number stands for "none"."""
    random = np.random.RandomState(seed)
    table = pd.DataFrame({"days": random.uniform(0, 100, n_rows), "noise": random.rand(n_rows)})
    y = (table["days"] > 50).to_numpy()
    table.loc[::10, "days"] = 1e7
    return table, y


@pytest.mark.parametrize("attribute_scaling", ["range", "robust"])
@pytest.mark.parametrize("sigma", [0.2, 4])
def test_the_closed_form_is_the_embeddings_gram_matrix(attribute_scaling, sigma):
    X, _ = blobs(50)
    X[::7, 1] = np.nan
    model = SLLC(sigma=sigma, n_components="all", attribute_scaling=attribute_scaling)
    rows = model._new_embedding(()).fit_transform(X)
    np.testing.assert_allclose(embedded_gram(model, X), rows @ rows.T, atol=1e-7)


@pytest.mark.parametrize(("name", "class_weight"), [("pima", "balanced"), ("wine", None)])
def test_libsvms_folds_score_nearly_as_sllc_itself(name, class_weight):
    data = load_dataset(name).sample(200)
    classes, codes = np.unique(data.y, return_inverse=True)
    folds = list(KFold(10, shuffle=True, random_state=0).split(codes))[:3]
    labels = Labels(codes, tuple(classes), 1, class_weight)
    model = SLLC(class_weight=class_weight)
    task = TuningTask(model, data.X.to_numpy(float), labels, folds, len(folds[0][0]))
    embedding = {"sigma": 1.0, "n_components": "all", "attribute_scaling": "robust"}
    quick = GramTrials(task, embedding)
    beta = quick.beta_for(4)
    ours, (exact,) = quick.trial(beta), refitted_trials(task, [embedding], [beta])
    error = ours.held_out.scores - exact.held_out.scores
    assert np.linalg.norm(error) < 0.2 * np.linalg.norm(exact.held_out.scores)


def test_beta_gives_the_final_fit_the_c_that_was_tried():
    X, signs = blobs(80)
    labels = Labels((signs > 0).astype(int), (-1, 1), 1)
    task = TuningTask(SLLC(gamma=0.3), X, labels, list(KFold(2).split(X)), 80)
    beta = GramTrials(task, {"n_components": "all"}).beta_for(16)
    fitted = SLLC(gamma=0.3, n_components="all", beta=beta).fit(X, signs)
    assert 1 / (2 * 80 * fitted.estimators_[0].similarity_.rho_) == pytest.approx(16, rel=0.05)


def test_the_results_list_what_was_tried_and_the_best_is_refitted():
    X, y = with_a_sentinel(200, 0)
    search = SLLCCV().fit(X, y)
    results = pd.DataFrame(search.cv_results_)
    assert set(results["param_attribute_scaling"]) == {"range", "robust"}
    assert not results["params"].astype(str).duplicated().any()
    assert search.best_params_ == results["params"][0]
    assert search.best_score_ == pytest.approx(results["mean_test_score"].max())
    assert search.best_params_["attribute_scaling"] == "robust"
    again = SLLC(**search.best_params_).fit(X, y)
    np.testing.assert_array_equal(again.decision_function(X), search.decision_function(X))
    assert search.score(*with_a_sentinel(500, 1)) > 0.9
    assert Settings.for_dataset(Dataset(X, y)).attribute_scaling == "robust"


def test_it_finds_fine_shapes_in_a_sorted_table():
    X = np.random.RandomState(0).rand(900, 2)
    y = (4 * X).astype(int).sum(axis=1) % 2
    order = np.argsort(X[:400, 0])
    assert SLLCCV().fit(X[order], y[order]).score(X[400:], y[400:]) > 0.87


@pytest.mark.parametrize(
    ("options", "chosen"),
    [
        ({"attribute_scaling": "range", "n_components": 9}, {"sigma", "beta"}),
        ({"kernel": "none"}, {"attribute_scaling", "beta"}),
        ({"penalty": "sparse", "n_components": 12}, {"attribute_scaling", "sigma", "beta"}),
        ({"scaling": "box", "tau": 0.5, "random_state": 0, "n_jobs": 2}, None),
        ({"scoring": "neg_log_loss"}, None),
        ({"scoring": make_scorer(f1_score, average="macro", pos_label=None)}, None),
    ],
)
def test_what_is_given_stays(options, chosen):
    X, y = mixed_table(n_classes=3)
    search = SLLCCV(cv=3, **options).fit(X, y)
    assert set(search.best_params_) == (
        chosen or {"attribute_scaling", "n_components", "sigma", "beta"}
    )
    kept = search.best_estimator_.get_params()
    assert all(kept[name] == value for name, value in options.items() if name in kept)
    assert np.mean(search.predict(X) == y) > 0.75


def test_one_grid_brings_the_others_default():
    X, y = blobs(40)
    search = SLLCCV(betas=[1], cv=2).fit(X, y)
    assert search.cv_results_["param_sigma"].tolist() == [2, 1, 0.5, 0.25, 0.125]
    assert search.best_estimator_.attribute_scaling == "range"


@pytest.mark.filterwarnings("ignore:The least populated")
@pytest.mark.parametrize("grid", [{}, {"sigmas": [1], "betas": [0.1]}])
def test_a_class_that_a_fold_lacks(grid):
    X, signs = blobs(40, apart=3)
    y = np.where(np.arange(40) == 0, 0, signs)
    search = SLLCCV(cv=3, class_weight={-1: 1, 0: 2, 1: 1, 7: 3}, **grid).fit(X, y)
    assert 0.9 < search.best_score_ < 1
    np.testing.assert_allclose(search.predict_proba(X).sum(axis=1), 1)


def test_many_rows_are_sampled_within_their_folds(monkeypatch):
    monkeypatch.setattr(tuning_search, "SEARCH_ROWS", 100)
    X, y = blobs(400, apart=1.5)
    groups, seen = np.arange(400) // 50, []

    def scorer(model, X_held, y_held):
        seen.append(set(groups[X_held.index]))
        return model.score(X_held, y_held)

    search = SLLCCV(cv=GroupKFold(2), scoring=scorer, n_components=6)
    search.fit(pd.DataFrame(X), y, groups=groups)
    assert len(seen[0]) == len(seen[1]) == 4
    assert not seen[0] & seen[1]
    assert len(search.best_estimator_.estimators_[0].alpha_) == 400
    assert log_loss(y, search.predict_proba(pd.DataFrame(X))) < 0.25


def test_a_sample_keeps_rare_classes():
    codes = np.repeat([0, 1, 2], [40_000, 19, 3])
    sample = stratified_sample(Labels(codes, (0, 1, 2), 1), 1500, None)
    assert np.bincount(codes[sample])[1:].tolist() == [10, 3]


def test_components_are_all_until_they_cost_too_much():
    counts = [affordable_components(n, 100, 1) for n in (1500, 3000, 5000, 50_000, 10**6)]
    assert counts == ["all", 1500, 750, 150, 48]
    assert affordable_components(1500, 100, 100) == 707


@pytest.mark.parametrize("grid", [{}, {"sigmas": [1], "betas": [1]}])
def test_groups_reach_the_splitter_under_metadata_routing(grid):
    X, y = blobs(60)
    groups = np.arange(60) % 6
    with sklearn.config_context(enable_metadata_routing=True):
        model = make_pipeline(StandardScaler(), SLLCCV(cv=GroupKFold(2), **grid))
        results = cross_validate(model, X, y, cv=GroupKFold(2), params={"groups": groups})
        assert results["test_score"].mean() > 0.6
        cross_validate(SLLCCV(cv=2, **grid), X, y, cv=GroupKFold(2), params={"groups": groups})


def test_parallel_folds_keep_scikit_learns_configuration():
    def scorer(*_):
        return sklearn.get_config()["working_memory"]

    with sklearn.config_context(working_memory=123):
        search = SLLCCV(sigmas=[1], betas=[1], cv=2, scoring=scorer, n_jobs=2).fit(*blobs(40))
    assert search.best_score_ == 123


def test_equal_rows_are_refused_in_words():
    with pytest.raises(DataError, match="All training rows are the same"):
        SLLCCV().fit(np.ones((20, 2)), [0, 1] * 10)


def a_rare_class_with_a_weak_signal(n_rows, seed):
    random = np.random.RandomState(seed)
    X = random.randn(n_rows, 4)
    return X, random.rand(n_rows) < expit(X[:, 0] - 2.5)


@pytest.mark.parametrize("weights", ["balanced", {True: 10}])
def test_class_weights_reach_the_choice_and_the_probabilities(weights):
    search = SLLCCV(class_weight=weights).fit(*a_rare_class_with_a_weak_signal(400, 0))
    X, y = a_rare_class_with_a_weak_signal(2000, 1)
    assert search.predict(X[y]).mean() > 0.3
    assert search.predict_proba(X)[:, 1].max() > 0.65


def test_a_search_that_finds_nothing_does_not_advise_a_search():
    X, y = a_rare_class_with_a_weak_signal(200, 0)
    with pytest.warns(UserWarning, match="No other setting .* did better.*class_weight"):
        SLLCCV(sigmas=[4], betas=[100]).fit(X, y)


@pytest.mark.parametrize("penalty", ["diagonal", "identity"])
def test_the_climb_goes_on_from_the_weakest_penalties(penalty):
    data = load_dataset("moons", size=120, noise=0.1)
    tried = SLLCCV(penalty=penalty, cv=2).fit(data.X, data.y).cv_results_
    assert set(tried["param_attribute_scaling"]) == {"robust", "range"}
    assert len(set(tried["param_n_components"])) == 2


def test_a_scorer_that_is_a_function_may_ask_for_probabilities():
    data = load_dataset("moons", size=100)
    grid = {"sigmas": [0.5], "betas": [0.1], "cv": 2}
    called = SLLCCV(scoring=get_scorer("neg_log_loss"), **grid).fit(data.X, data.y)
    named = SLLCCV(scoring="neg_log_loss", **grid).fit(data.X, data.y)
    assert called.best_score_ == pytest.approx(named.best_score_, abs=0.05)


@pytest.mark.filterwarnings("ignore:The least populated class")
def test_a_fold_may_lack_the_one_class_that_has_a_weight():
    X, y = np.arange(41.0)[:, None], np.repeat([0, 1, 2], [20, 20, 1])
    assert SLLCCV(sigmas=[1], betas=[0.1], class_weight={2: 3}).fit(X, y).score(X, y) > 0.8


def test_a_search_without_probabilities_does_not_offer_them():
    data = load_dataset("moons", size=60)
    search = SLLCCV(sigmas=[1], betas=[0.1])
    assert hasattr(search, "predict_proba")
    search.fit(data.X, data.y).best_estimator_.fit(data.X, data.y)  # which undoes its calibration
    assert not hasattr(search, "predict_proba")


def test_groups_stay_whole_without_a_splitter():
    random = np.random.RandomState(0)
    X, y, groups = (
        np.repeat(each, 5, axis=0) for each in (random.randn(40, 6), np.arange(40) % 2, range(40))
    )
    assert SLLCCV().fit(X, y, groups=groups).best_score_ < 0.85  # copies across folds would give 1


def test_few_rows_get_fewer_folds():
    X, y = np.array([[0.0], [1], [2], [7], [8], [9]]), [0, 0, 0, 1, 1, 1]
    assert SLLCCV().fit(X, y).score(X, y) == 1
    with pytest.raises(DataError, match="a class with two rows"):
        SLLCCV().fit(X[2:4], y[2:4])
