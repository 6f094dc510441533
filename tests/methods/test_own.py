"""A user's similarity in `run`, `compare` and `explore`."""

import warnings
from concurrent.futures import ThreadPoolExecutor

import cloudpickle
import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA, KernelPCA
from sklearn.metrics.pairwise import laplacian_kernel
from sklearn.neighbors import KNeighborsClassifier, NeighborhoodComponentsAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from goodsim import (
    ITML,
    OASIS,
    BilinearSimilarity,
    DataError,
    Dataset,
    KernelEmbedding,
    LandmarkClassifier,
    Method,
    Settings,
    compare,
    explore,
    load_dataset,
    plot,
    run,
)
from goodsim.errors import collect_notes
from goodsim.methods.catalog import Catalog
from goodsim.methods.foreign_code import standard_warnings_as_notes
from goodsim.views.decision import decision_view
from goodsim.views.matrix import SimilarityView, matrix_view
from tests.samples import HOSTILE_TEXT

MOONS, WINE = load_dataset("moons", size=100), load_dataset("wine").sample(80)
SCALED = KernelEmbedding(kernel="none", scaling="box")
VIEWS = ("accuracy", "boundaries", "matrices", "margins", "goodness", "sparsity")


def rows_of(result, name):
    return result.table.set_index("method").loc[name].set_index("classifier")


def score_by_hand(result, *steps):
    test = decision_view(result.methods["K_A"]).is_test
    model = make_pipeline(*steps).fit(MOONS.X[~test], MOONS.y[~test])
    return model.score(MOONS.X[test], MOONS.y[test])


class Dot:
    def fit(self, X, y):
        self.me, self.options = self, [1, 2]  # a ring and a list, which no cache key may mind

    def similarity(self, X, Y):
        return 1e9 * X @ Y.T


@pytest.mark.parametrize("data", [MOONS, WINE], ids=["two classes", "three"])
def test_our_own_methods_given_as_a_users_come_out_the_same(data):
    own = {"class": Dot, "function": lambda X, Y: X @ Y.T, "estimator": BilinearSimilarity()}
    result = compare(data, Settings(), similarities=own)
    columns, tests = ["accuracy", "size", "lam"], result.tests.set_index("rival")
    twins = {"class": "K_I", "function": "K_I"}
    if data is MOONS:  # the estimator never balances μ, as K_A does with many classes
        twins["estimator"] = "K_A"
    for name, twin in twins.items():
        assert rows_of(result, name)[columns].equals(rows_of(result, twin)[columns])
    assert tests.loc["class, linear"].equals(tests.loc["K_I, linear"])
    assert matrix_view(result.methods["estimator"]).name == "A"


def test_rivals_and_a_transformer_are_what_the_estimators_give():
    settings = Settings(rivals=["OASIS", "NCA", "ITML"], params={"ITML.gamma": 10})
    result = compare(MOONS, settings, similarities={"PCA": PCA(3)})
    for name, steps in {
        "ITML": (SCALED, ITML(gamma=10, random_state=0)),
        "NCA": (SCALED, StandardScaler(), NeighborhoodComponentsAnalysis(random_state=0)),
        "PCA": (KernelEmbedding(), PCA(3)),
    }.items():
        voting = score_by_hand(result, *steps, KNeighborsClassifier(3))
        assert rows_of(result, name).loc["3-NN", "accuracy"] == voting
    row = rows_of(result, "OASIS").loc["linear"]
    linear = LandmarkClassifier(OASIS(random_state=0), lam=row["lam"])
    assert row["accuracy"] == score_by_hand(result, KernelEmbedding(), linear)
    assert matrix_view(result.methods["PCA"]).rank == 3


def test_a_parameter_belongs_to_its_method():
    seen = []

    class Poly(BaseEstimator):
        def __init__(self, gamma=7.0, kernel="poly", sizes=None):
            self.gamma, self.kernel, self.sizes = gamma, kernel, sizes

        def fit(self, X, y):
            seen.append((self.gamma, self.kernel, self.sizes))
            X[:] = 0  # must spoil nobody else's rows

        def similarity(self, X, Y):
            return (X @ Y.T + 1) ** 2

    method = Method(Poly(sizes=[4]), params={"sizes": [[1, 2], [4]]})
    for params in ({}, {"Poly.sizes": "[1, 2]"}):
        assert run(MOONS, Settings(gamma=0.5, params=params), similarity=method).n_landmarks
    assert seen == [(7.0, "poly", [4]), (7.0, "poly", [1, 2])]


def test_tuning_searches_the_grid_and_of_equals_takes_the_first():
    def kernel(X, Y, gamma=1e4, unused=0):
        return laplacian_kernel(X, Y, gamma)

    method = Method(kernel, space="attributes", params={"gamma": [1e4, 5], "unused": [128, 1, 3]})
    result = compare(MOONS.sample(60), Settings(tune_all=True), similarities={"Mine": method})
    assert rows_of(result, "Mine").loc["linear", ["Mine.gamma", "Mine.unused"]].tolist() == [5, 128]
    assert "unused 128" in repr(result)


def raises(X, Y):
    raise KeyError("no such column")


class FailsToFit(Dot):
    def fit(self, X, y):
        raise SystemExit


@pytest.mark.parametrize(
    ("similarity", "words"),
    [
        (raises, r"KeyError: 'no such column' \(test_own.py, line \d+\)"),
        (FailsToFit(), "to fit: SystemExit"),
        (lambda X, Y: np.log(X @ Y.T - 0.9), "NaN"),
        (lambda X, Y: Y @ X.T, "array of shape"),
        (lambda X, Y: 0.5, "one number"),
        (lambda X, Y: 1j * X @ Y.T, "real numbers"),
        (PCA(500), "n_components=500"),
    ],
)
def test_a_failure_is_named_and_costs_no_other_result(similarity, words):
    data, settings = MOONS.sample(40), Settings(tie_lam=True)
    result = compare(data, settings, similarities={"Mine": similarity, "Dot": Dot()})
    (failure,) = result.failures
    assert failure in result.notes
    assert list(result.methods) == ["K_A", "K_I", "LMNN", "LMNN-KPCA", "Dot"]
    with pytest.raises(DataError, match=f"^Mine .*{words}"):
        run(data, settings, similarity={"Mine": similarity})


def test_a_standard_warning_reaches_the_notes_each_time():
    def grumbles(X, Y):
        warnings.warn("Mind the gap.", RuntimeWarning, stacklevel=1)
        warnings.warn("For developers.", DeprecationWarning, stacklevel=1)
        return X @ Y.T

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        assert run(MOONS, similarity=grumbles).notes == ("Mind the gap.",)
        assert compare(MOONS.sample(40), similarities={"G": grumbles}).notes == (
            "G: Mind the gap.",
        )


def test_another_threads_warning_is_left_alone():
    with (
        pytest.warns(UserWarning, match="Theirs"),
        collect_notes() as notes,
        standard_warnings_as_notes(),
        ThreadPoolExecutor(1) as other,
    ):
        other.submit(warnings.warn, "Theirs").result()
    assert notes == []


@pytest.mark.parametrize(
    ("similarities", "words"),
    [
        ({"K_A": Dot()}, "another name"),
        ({"a\nb": Dot()}, "one line"),
        ({"Mine": 3}, "Mine is no similarity"),
        ({"Mine": KNeighborsClassifier()}, "Mine is no similarity"),
        ({"Mine": Method(PCA(), params={"C": [1]})}, "no parameter 'C'"),
        ({"Mine": Method(raises, params={"C": [1]})}, "no parameter 'C'"),
    ],
)
def test_refusals(similarities, words):
    with pytest.raises(DataError, match=words):
        compare(MOONS, similarities=similarities)


def test_names_and_values_that_mean_nothing_are_refused():
    with pytest.raises(DataError, match="no method 'Mine'"):
        run(MOONS, Settings(method="Mine"))
    with pytest.raises(DataError, match=r"no parameter 'ITML\.gama'"):
        run(MOONS, Settings(params={"ITML.gama": 1}))
    with pytest.raises(DataError, match=r"no method 'Mine'.*'Dot'"):
        run(MOONS, Settings(params={"Mine.C": 1}), similarity=Dot())
    with pytest.raises(ValueError, match=r"ITML\.gamma must be a positive"):
        compare(MOONS, Settings(params={"ITML.gamma": -1}))
    whitening = Method(PCA(), params={"whiten": [False, True]})
    with pytest.raises(ValueError, match="'False' or 'True', not 'false'"):
        run(MOONS, Settings(params={"PCA.whiten": "false"}), similarity=whitening)
    assert run(MOONS, Settings(params={"PCA.whiten": True}), similarity=whitening).n_landmarks
    with pytest.raises(ValueError, match="params must be"):
        Method(Dot(), params={"C": 1})


@pytest.mark.parametrize(
    "similarity", ["K_I", "LMNN", "OASIS", laplacian_kernel, KernelPCA(4, kernel="rbf")]
)
def test_every_figure_of_a_run_about_another_method(similarity):
    result = run(WINE, similarity=similarity)
    assert isinstance(matrix_view(result), SimilarityView) != isinstance(similarity, str)
    assert "ρ" not in repr(result) + result._repr_html_()
    for figure in (plot.decision, plot.matrix, plot.landmarks, plot.margins):
        assert "nan" not in figure(result).layout.to_json().lower()


def test_without_a_matrix_the_view_has_the_similarities_by_class():
    data = Dataset(np.r_[np.arange(10), 100 + np.arange(10)][:, None], ["b"] * 10 + ["a"] * 10)
    view = matrix_view(
        run(data, Settings(), similarity=Method(lambda X, Y: np.sign(X @ Y.T), space="attributes"))
    )
    assert (view.classes, view.means) == ({"a": 7, "b": 7}, (1, -1))
    np.testing.assert_array_equal(view.values, np.kron([[1, -1], [-1, 1]], np.ones((7, 7))))


def test_each_has_its_place_in_every_figure_and_its_name_stays_text():
    result = compare(MOONS.sample(40), similarities=dict.fromkeys(HOSTILE_TEXT, laplacian_kernel))
    for view in VIEWS:
        written = repr(plot.comparison(result, view=view).to_dict())
        assert "&lt;b&gt;x&lt;/b&gt;" in written
        assert not any(text in written for text in ("<b>x</b>", "$a$", "(y) %{x}"))


def test_the_widget_moves_a_methods_own_slider():
    method = Method(PCA(2), params={"n_components": [1, 2, 4]})
    widget = explore(MOONS, similarity=method)
    widget._on_change(None, {"sequence": 1, "changes": {"PCA.n_components": 4.0}}, [])
    assert (widget.settings.params, matrix_view(widget.result).rank) == ({"PCA.n_components": 4}, 4)
    widget.settings = Settings(sigma=0.5)
    assert widget.settings.method == "PCA"
    with pytest.raises(DataError, match="LandmarkClassifier"):
        _ = widget.model


def test_a_failure_names_the_value_that_was_tried():
    def flaky(X, Y, p=1):
        return X @ Y.T / {1: 1, 2: 2}[p]

    similarities = {"Flaky": Method(flaky, params={"p": [1, 2, 3]})}
    result = compare(MOONS.sample(40), Settings(tune_all=True), similarities=similarities)
    assert "It had p = 3." in result.failures[0]


def test_a_catalog_in_another_process_has_the_same_built_in_methods():
    catalog = Catalog.of({"Dot": np.inner})
    compared = catalog.compared(["NCA"])
    assert cloudpickle.loads(cloudpickle.dumps(catalog)).compared(["NCA"])[:-1] == compared[:-1]
