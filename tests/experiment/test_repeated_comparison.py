"""Comparing over several splits, and about any method."""

import numpy as np
import pytest
from scipy import stats

from goodsim import Dataset, Settings, compare, load_dataset, plot, run
from goodsim.experiment.comparison import ONLY_ONE_SPLIT
from goodsim.experiment.comparison_result import SAME_SETTINGS
from goodsim.experiment.statistics import LEVEL, MeanOverSplits
from goodsim.models.folds import stratified_split
from goodsim.models.labels import Labels

BLOBS = load_dataset("blobs", size=60, noise=0.8, balance=0.35)
QUICK = Settings(tie_lam=True, seed=4)


@pytest.mark.parametrize(
    ("class_weight", "measure"), [(None, "accuracy"), ("balanced", "balanced_accuracy")]
)
def test_means_and_tests_equal_a_naive_computation(class_weight, measure):
    settings = QUICK.replace(class_weight=class_weight, method="K_I")
    result = compare(BLOBS, settings, splits=3)
    tables = [compare(BLOBS, settings.replace(seed=seed)).table for seed in (4, 5, 6)]
    accuracies, tested = (np.array([t[name] for t in tables]) for name in ("accuracy", measure))
    np.testing.assert_allclose(result.table["accuracy"], accuracies.mean(axis=0))
    np.testing.assert_allclose(result.table["std"], accuracies.std(axis=0, ddof=1), atol=1e-12)

    tests = result.tests.set_index("rival")
    for name, ours, rival in [("K_A, linear", 1, 0), ("LMNN, 3-NN", 5, 6), ("RBF SVM", 1, 11)]:
        leads = tested[:, ours] - tested[:, rival]
        error = np.sqrt(max(leads.var(ddof=1), 1 / 18**2) * (1 / 3 + 18 / 42))
        p = 2 * stats.t.sf(abs(leads.mean()) / error, 2)
        interval = stats.t.interval(0.95, 2, leads.mean(), error)
        found = tests.loc[name, ["difference", "low", "high", "p"]]
        assert list(found) == pytest.approx([leads.mean(), *interval, p])
        assert tests.loc[name, "wins"] == (leads > 1e-9).sum()
    drawn = next(trace for trace in plot.comparison(result).data if trace.name == "K_I, linear")
    np.testing.assert_allclose(drawn.x, tested[:, 1])
    assert SAME_SETTINGS in result.notes


def alarm_rates(n_tables, n_splits, handicap=0.0, n_rows=100):
    """How often the corrected and the plain t-test tell two nearest-mean classifiers apart.

    Each sees its own half of the columns. With no handicap, the halves are equally informative.
    """
    random, codes = np.random.RandomState(0), np.arange(n_rows) % 2
    splits = [stratified_split(Labels(codes, (0, 1), 1), seed) for seed in range(n_splits)]
    shifts = np.array([0.6, 0.6 - handicap])[:, None, None, None]
    X = random.normal(size=(2, n_tables, n_rows, 5)) + shifts * codes[:, None]
    leads = []
    for train, test in splits:
        means = [X[:, :, train[codes[train] == code]].mean(2, keepdims=True) for code in (0, 1)]
        to_first, to_second = (((X[:, :, test] - mean) ** 2).sum(-1) for mean in means)
        ours, rival = ((to_second < to_first) == codes[test]).mean(-1)
        leads.append(ours - rival)
    corrected = [MeanOverSplits.of(each, len(train), len(test)).p for each in np.transpose(leads)]
    with np.errstate(divide="ignore", invalid="ignore"):
        t = np.mean(leads, axis=0) / np.std(leads, axis=0, ddof=1) * np.sqrt(n_splits)
    plain = 2 * stats.t.sf(np.abs(t), n_splits - 1)
    return np.mean(np.array(corrected) < LEVEL), np.mean(plain < LEVEL)


@pytest.mark.parametrize("n_splits", [2, 5, 10])
def test_equally_good_learners_are_seldom_told_apart(n_splits):
    corrected, plain = alarm_rates(2000, n_splits)
    assert corrected < 0.065  # 5 %, and three standard errors
    assert plain > 0.065


def test_a_real_difference_is_found():
    assert alarm_rates(200, 10, handicap=0.6)[0] > 0.7


def test_splits_that_tie_by_chance_prove_nothing():
    assert MeanOverSplits.of(np.full(3, 1 / 30), 70, 30).p > 0.3
    assert MeanOverSplits.of(np.zeros(10), 70, 30).p == 1


def test_the_verdict_is_about_the_chosen_method_which_joins_the_comparison():
    result = compare(BLOBS, QUICK.replace(method="NCA"))
    assert "NCA" in result.verdict
    assert {"K_A, linear", "K_A, 3-NN"} <= set(result.tests["rival"])
    assert not result.tests["rival"].str.startswith("NCA").any()


def test_a_method_that_fails_on_a_later_split_is_left_out():
    seen = []

    def fragile(X, Y):
        if seen and not any(np.array_equal(Y, each) for each in seen):
            raise RuntimeError("new rows")
        met.append(Y.copy())
        return X @ Y.T

    met, settings = [], QUICK.replace(method="Mine")
    compare(BLOBS, settings, similarities={"Mine": fragile})
    seen += met
    result = compare(BLOBS, settings, similarities={"Mine": fragile}, splits=2)
    assert "Mine" not in set(result.table["method"])
    assert result.notes[0].startswith("On the split of seed 5, Mine")
    assert "K_A" in result.verdict


def test_ordered_rows_have_one_split_and_the_notes_say_how_rows_were_split():
    ordered = Dataset(BLOBS.X, BLOBS.y, order=np.random.RandomState(0).permutation(60))
    result = compare(ordered, QUICK, splits=5)
    assert "std" not in result.table
    assert {ONLY_ONE_SPLIT, "The test rows are the latest 30 %."} <= set(result.notes)
    grouped = Dataset(BLOBS.X, BLOBS.y, groups=np.arange(60) // 2)
    assert "kept together" in " ".join(run(grouped, QUICK).notes)
    assert "The test rows" not in " ".join(run(BLOBS, QUICK).notes)


@pytest.mark.parametrize("splits", [0, 11, 2.5, "3"])
def test_a_bad_number_of_splits_is_refused(splits):
    with pytest.raises(ValueError, match="splits must be a whole number from 1 to 10"):
        compare(BLOBS, QUICK, splits=splits)
