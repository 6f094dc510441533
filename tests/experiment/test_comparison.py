import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from goodsim import (
    LMNN,
    BilinearSimilarity,
    Dataset,
    IdentitySimilarity,
    KernelEmbedding,
    LandmarkClassifier,
    Settings,
    SimilarityNeighborsClassifier,
    compare,
    load_dataset,
    run,
)
from goodsim.experiment.comparison_result import note_about
from goodsim.experiment.scores import Score
from goodsim.experiment.search import cross_validate
from goodsim.experiment.selection import LAMS
from goodsim.experiment.stages import make_folds
from goodsim.experiment.statistics import Accuracy, holm, mcnemar
from goodsim.experiment.verdict import paired_tests, verdict_text
from goodsim.methods.lmnn import LMNN_RAW
from goodsim.models.labels import Labels
from goodsim.models.tuning.grid_search import last_of_equals
from goodsim.text import percent
from goodsim.views import captions
from goodsim.views.decision import decision_view
from tests.samples import blobs

MOONS = load_dataset("moons", size=160)
CHOSEN = ["size", "lam", "sigma", "beta", "C"]


def test_the_boundaries_caption_has_the_tables_accuracies():
    result = compare(MOONS)
    linear = result.table[result.table["classifier"] == "linear"].set_index("method")["accuracy"]
    for method in result.methods:
        assert f"{method} {percent(linear[method])}" in captions.boundaries(result)


def test_every_row_is_what_the_estimators_give():
    result = compare(MOONS, Settings(lmnn_n_neighbors=2))
    table = result.table.set_index(["method", "classifier"])
    test = decision_view(result.methods["K_A"]).is_test

    def accuracy(*steps):
        model = make_pipeline(*steps).fit(MOONS.X[~test], MOONS.y[~test])
        return model.score(MOONS.X[test], MOONS.y[test])

    for method, space, similarity in (
        ("K_A", KernelEmbedding(), BilinearSimilarity()),
        ("K_I", KernelEmbedding(), IdentitySimilarity()),
        ("LMNN", KernelEmbedding(kernel="none", scaling="box"), LMNN(n_neighbors=2)),
        ("LMNN-KPCA", KernelEmbedding(), LMNN(n_neighbors=2)),
    ):
        row = table.loc[method, "linear"]
        linear = LandmarkClassifier(similarity, lam=row["lam"])
        assert row["accuracy"] == accuracy(space, linear)
        assert row["size"] == len(linear.landmark_indices_)
        voting = SimilarityNeighborsClassifier(similarity)
        assert table.loc[method, "3-NN"]["accuracy"] == accuracy(space, voting)
    row = table.loc["RBF SVM", "reference"]
    assert row["accuracy"] == accuracy(
        StandardScaler(), SVC(C=row["C"], gamma=0.5 / row["sigma"] ** 2)
    )
    assert table.loc["K_A", "linear"]["accuracy"] == run(MOONS, Settings()).accuracy.value
    assert len(table) == 12


@pytest.mark.filterwarnings("ignore:No landmark is left")
def test_lam_is_the_largest_of_a_grid_searchs_best():
    X, signs = blobs(80, 5)
    labels = Labels((signs > 0).astype(int), (-1, 1), 1)
    folds = StratifiedKFold(5, shuffle=True, random_state=2)
    search = GridSearchCV(LandmarkClassifier(LMNN()), {"lam": LAMS[::-1]}, cv=folds).fit(X, signs)
    ours = make_folds(labels, list(folds.split(X, signs)), lambda *_: X)
    result = cross_validate(LMNN_RAW, vars(Settings()), ours, {"lam": LAMS}, ["linear"])
    assert result.best("linear", last_of_equals) == search.best_params_


@pytest.mark.parametrize("tune_all", [False, True])
def test_test_rows_choose_nothing(tune_all):
    first = compare(MOONS, Settings(tune_all=tune_all))
    moved = MOONS.X.copy()
    moved[decision_view(first.methods["K_A"]).is_test] *= -3
    second = compare(Dataset(moved, MOONS.y), first.settings)
    assert first.table[CHOSEN].equals(second.table[CHOSEN])
    assert not first.table["accuracy"].equals(second.table["accuracy"])


def test_tuning_rescues_every_method_from_bad_sliders():
    spoilt = Settings(sigma=0.01, beta=1e5, lam=1e4, tie_lam=True)
    tuned, neutral = (
        compare(MOONS, each.replace(tune_all=True)).table for each in (spoilt, Settings())
    )
    assert tuned[[*CHOSEN, "accuracy"]].equals(neutral[[*CHOSEN, "accuracy"]])
    assert (tuned.loc[tuned["method"] != "commoner class", "accuracy"] > 0.75).all()


def test_references_are_not_left_weak_beside_a_set_tuned_for_k_a():
    table = compare(load_dataset("spirals", size=400)).table.set_index("method")
    assert table.loc["RBF SVM", "accuracy"] > 0.95


def test_tied_lam():
    assert set(compare(MOONS, Settings(tie_lam=True, lam=0.7)).table["lam"].dropna()) == {0.7}


def test_a_class_of_one_row_is_explained():
    notes = " ".join(compare(Dataset(blobs(20)[0], [0] * 19 + [1])).notes)
    assert "too few to choose λ" in notes
    assert "LMNN-KPCA gives each point of class 1 only 0 of the usual 3 target" in notes
    assert ": LMNN" not in notes


@pytest.mark.parametrize(
    ("name", "note", "named"),
    [
        ("LMNN", "LMNN gives less.", "LMNN gives less."),
        ("LMNN-KPCA", "LMNN gives less.", "LMNN-KPCA gives less."),
        ("Mine", "LMNN gives less.", "In Mine, LMNN gives less."),
        ("K_I", "α = 0.", "K_I: α = 0."),
        ("K_A", "Class 1 against the rest: A = 0.", "K_A: Class 1 against the rest: A = 0."),
    ],
)
def test_a_note_names_its_method_once(name, note, named):
    assert note_about(name, note) == note_about(name, named) == named


@pytest.mark.parametrize("hits", [0, 7, 20])
def test_interval_and_p_value_equal_scipys(hits):
    accuracy, peer = Accuracy.of(np.arange(20) < hits), binomtest(hits, 20)
    assert (accuracy.low, accuracy.high) == pytest.approx(tuple(peer.proportion_ci()))
    assert mcnemar(hits, 20 - hits) == pytest.approx(peer.pvalue)


def test_holm_by_hand():
    np.testing.assert_allclose(holm([0.04, 0.01, 0.03, 0.6]), [0.09, 0.04, 0.09, 0.6])


def test_verdict_needs_the_corrected_p_value():
    def score(method, classifier, wrong):
        return Score(
            method, classifier, np.arange(40) >= wrong, Labels(np.ones(40, int), (0, 1), 1), 1, 0.0
        )

    tests = paired_tests(
        [
            score("K_A", "linear", 10),
            score("K_A", "3-NN", 20),
            score("K_I", "linear", 16),  # p = 1/32, which the correction doubles
            score("K_I", "3-NN", 20),
            score("LMNN", "linear", 22),
            score("RBF SVM", "reference", 0),
        ],
        "K_A",
    )
    assert list(tests["p"]) == pytest.approx([2**-5, 1, 2**-11, 2**-9])
    assert verdict_text(tests, "K_A") == (
        "K_A is better than LMNN (linear). K_A is worse than the RBF SVM. "
        "In 2 of its 4 comparisons we cannot tell which is better: the difference may be due to "
        "chance."
    )
