import cvxpy as cp
import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import KernelPCA

from goodsim import SLLC, KernelEmbedding, load_dataset
from goodsim.errors import collect_notes
from goodsim.models.columns import embedding
from goodsim.solvers import kernel_pca
from tests.samples import blobs


def box(X, train):
    return (2 * (X - train.min(axis=0)) / np.ptp(train, axis=0) - 1) / X.shape[1]


@pytest.mark.parametrize("scaling", ["sphere", "box"])
def test_equals_scikit_learns_kernel_pca(scaling):
    X = blobs(90, 3)[0]
    train, sigma = X[:60], 0.7 * pdist(box(X[:60], X[:60])).mean()
    peer = KernelPCA(9, kernel="rbf", gamma=0.5 / sigma**2).fit(box(train, train))
    parts = peer.transform(box(X, train))
    if scaling == "box":
        expected = box(parts, parts[:60])
    else:
        expected = np.column_stack([parts, np.full(90, np.sqrt((parts[:60] ** 2).sum(1).mean()))])
        expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    ours = KernelEmbedding(sigma=0.7, scaling=scaling).fit(train)
    np.testing.assert_allclose(ours.transform(X), expected, atol=1e-8)
    assert ours.sigma_ == pytest.approx(sigma)
    total = KernelPCA(kernel="rbf", gamma=0.5 / sigma**2).fit(box(train, train)).eigenvalues_.sum()
    assert ours.variance_captured_ == pytest.approx(peer.eigenvalues_.sum() / total)


@pytest.mark.parametrize(
    ("name", "width"), [("breast", 28), ("ionosphere", 103), ("rings", 9), ("pima", 25)]
)
def test_default_widths(name, width):
    assert KernelEmbedding().fit_transform(load_dataset(name).X).shape[1] == width


def test_gaps_take_the_training_median():
    model = KernelEmbedding().fit([[1, 0], [2, 1], [10, 3], [np.nan, 2]])
    np.testing.assert_array_equal(model.transform([[np.nan, 1]]), model.transform([[2, 1]]))


@pytest.mark.parametrize("unit", [1e-12, 1e-300, 1e308])
def test_a_columns_unit_changes_nothing(unit):
    X = blobs(40, 2)[0]
    np.testing.assert_allclose(
        KernelEmbedding().fit_transform(X * [unit, 1]),
        KernelEmbedding().fit_transform(X),
        atol=1e-8,
    )


def test_constant_columns_are_zero_and_new_rows_are_not_clipped():
    model = KernelEmbedding(kernel="none", scaling="box").fit([[0, 7, np.nan], [2, 7, np.nan]])
    np.testing.assert_allclose(model.transform([[4, 9, 1]]), [[1, 0, 0]])


def test_a_wide_kernel_keeps_no_component_of_rounding_error():
    # In two dimensions the linear and quadratic terms are five, and cubic ones are 1e-13 of them.
    assert (
        KernelEmbedding(sigma=1e3, n_components=30).fit(load_dataset("rings").X).n_components_ == 5
    )


@pytest.mark.parametrize("sigma", [1e-3, 1e-2])
def test_a_narrow_kernel_with_equal_eigenvalues(sigma):
    with pytest.warns(UserWarning, match="so narrow.*Raise σ"):
        rows = KernelEmbedding(sigma=sigma).fit_transform(load_dataset("pima").X[:537])
    assert rows.shape == (537, 25)
    np.testing.assert_allclose(np.linalg.norm(rows, axis=1), 1)


def test_nystroem_learns_as_well_as_the_exact_embedding(monkeypatch):
    data, new = load_dataset("moons", size=1200), load_dataset("moons", size=2000, seed=1)
    exact = SLLC(sigma=0.4, n_components=30).fit(data.X, data.y)
    monkeypatch.setattr(embedding, "EXACT_ROWS", 700)
    monkeypatch.setattr(embedding, "NYSTROEM_ROWS", 200)
    sampled, again = (SLLC(sigma=0.4, n_components=30).fit(data.X, data.y) for _ in range(2))
    assert len(sampled.embedding_._pca.rows) == 200
    assert sampled.embedding_.sigma_ == pytest.approx(exact.embedding_.sigma_, rel=0.05)
    assert np.mean(sampled.predict(new.X) == exact.predict(new.X)) > 0.99
    np.testing.assert_array_equal(sampled.decision_function(new.X), again.decision_function(new.X))


def test_many_rows_that_are_nearly_all_the_same():
    X = np.zeros((30_000, 2))
    X[7] = 1
    assert np.isfinite(KernelEmbedding().fit_transform(X)).all()


@pytest.mark.filterwarnings("ignore:(At σ =|The last of|No landmark is left)")
@pytest.mark.parametrize("sigma", [0.015, 0.05, 0.1, 0.2])
def test_shuffling_the_training_rows_changes_no_prediction_at_a_narrow_kernel(sigma):
    random = np.random.RandomState(0)
    X = random.standard_normal((200, 12))
    y = X[:, 0] + X[:, 1] * X[:, 2] > 0
    first, *others = (
        SLLC(sigma=sigma).fit(X[order], y[order]).predict(X[120:])
        for order in (random.permutation(120) for _ in range(5))
    )
    assert all((other == first).all() for other in others)


def test_a_cut_between_equal_eigenvalues_is_named_and_is_the_same_in_any_order():
    grid = np.indices((5, 5)).reshape(2, -1).T.astype(float)  # its two axes have equal variance
    with pytest.warns(UserWarning, match="arbitrary choice"):
        forward, backward = (KernelEmbedding(n_components=1).fit(X) for X in (grid, grid[::-1]))
    np.testing.assert_allclose(forward.transform(grid), backward.transform(grid), atol=1e-14)
    whole = KernelEmbedding(n_components=2)
    np.testing.assert_allclose(
        whole.fit_transform(grid[::-1]), whole.transform(grid[::-1]), atol=1e-14
    )


@pytest.mark.parametrize("beta", [0.01, 10])
def test_all_components_solve_the_dual_of_the_kernel_svm(beta):
    X, signs = blobs(50, 3)
    model = SLLC(n_components="all", sigma=0.5, beta=beta).fit(X, signs)
    learned, distances = model.estimators_[0].similarity_, pdist(box(X, X))
    centring = np.eye(50) - 1 / 50
    kernel = np.exp(-(squareform(distances) ** 2) / (2 * (0.5 * distances.mean()) ** 2))
    kernel = centring @ kernel @ centring
    kernel = kernel / kernel.diagonal().mean() + 1  # the constant column
    kernel /= np.sqrt(np.outer(kernel.diagonal(), kernel.diagonal()))
    signed = kernel * np.outer(signs, signs)
    rho, a = beta * 0.01**2 / signed.mean(), cp.Variable(50)
    dual = cp.sum(a) / 50 - cp.quad_form(a, cp.psd_wrap(signed)) / (4 * rho * 50**2)
    optimum = cp.Problem(cp.Maximize(dual), [a >= 0, a <= 1]).solve(solver=cp.CLARABEL)
    assert model.embedding_.n_components_ == 49
    assert (learned.objective_, learned.rho_) == pytest.approx((optimum, rho), rel=1e-6)
    margins = learned.margins(model.embedding_.transform(X), signs) / 0.01
    np.testing.assert_allclose(margins, signed @ a.value / (2 * rho * 50), atol=2e-3)


def test_all_components_of_many_rows_are_those_of_the_sample(monkeypatch):
    monkeypatch.setattr(embedding, "EXACT_ROWS", 100)
    monkeypatch.setattr(embedding, "NYSTROEM_ROWS", 40)
    assert KernelEmbedding(n_components="all").fit_transform(blobs(150, 6)[0]).shape == (150, 40)


@pytest.mark.parametrize(("width", "sigma"), [(2, 1), (2, 30), (6, 1)])
def test_lanczos_finds_the_components_that_lapack_does(monkeypatch, width, sigma):
    X, found = blobs(1200, width)[0], []
    by_lanczos = kernel_pca.lanczos_eigenpairs

    def noted(*given):
        found.append(by_lanczos(*given))
        return found[-1]

    monkeypatch.setattr(kernel_pca, "lanczos_eigenpairs", noted)
    quick = KernelEmbedding(sigma=sigma).fit_transform(X)
    monkeypatch.setattr(kernel_pca, "LANCZOS_ROWS", np.inf)
    np.testing.assert_allclose(quick, KernelEmbedding(sigma=sigma).fit_transform(X), atol=1e-8)
    assert [each is not None for each in found] == [True, False]


def test_lanczos_gives_way_where_it_could_miss_copies_of_an_eigenvalue():
    values = np.repeat([2.0, 1.0, 0.0], [60, 40, 1100])
    assert kernel_pca.lanczos_eigenpairs(np.diag(values), 50) is None


def test_lanczos_can_be_stopped_at_each_product(monkeypatch):
    checkpoints = []
    monkeypatch.setattr(kernel_pca, "checkpoint", lambda: checkpoints.append(None))
    assert kernel_pca.lanczos_eigenpairs(np.diag(0.2 ** np.arange(1200)), 48) is not None
    assert 48 < len(checkpoints) < 100  # and none is spent on values that are rounding error


def test_a_lattice_keeps_every_copy_of_its_eigenvalues(monkeypatch):
    X = np.indices((11, 11, 11)).reshape(3, -1).T  # eigsh alone can miss some here
    model = KernelEmbedding(sigma=0.1, n_components=24)
    with collect_notes():
        captured = model.fit(X).variance_captured_
        monkeypatch.setattr(kernel_pca, "LANCZOS_ROWS", np.inf)
        assert captured == pytest.approx(model.fit(X).variance_captured_, rel=1e-10)


def test_copies_of_rows_hide_no_narrow_kernel_but_a_small_table_of_categories_is_none(recwarn):
    X = np.random.RandomState(0).standard_normal((60, 12))
    KernelEmbedding(sigma=0.015, n_components="all").fit(np.tile(X[:6], (20, 1)))
    assert not recwarn
    with pytest.warns(UserWarning, match="so narrow"):
        KernelEmbedding(sigma=0.015, n_components="all").fit(np.tile(X, (2, 1)))


def test_many_clear_components_are_single_precision_and_agree_with_double(monkeypatch):
    X = np.random.RandomState(0).standard_normal((1000, 15))
    single = KernelEmbedding(sigma=0.5, n_components=800)
    fitted, new = single.fit_transform(X[:900]), single.transform(X[900:])
    flat = KernelEmbedding(sigma=0.5, n_components=800).fit(X[:900, :2])
    assert (single._pca.axes.dtype, flat._pca.axes.dtype) == (np.float32, np.float64)
    np.testing.assert_allclose(fitted, single.transform(X[:900]), atol=1e-4)
    monkeypatch.setattr("goodsim.solvers.kernel_pca.MANY_COMPONENTS", np.inf)
    double = KernelEmbedding(sigma=0.5, n_components=800).fit(X[:900]).transform(X)
    np.testing.assert_allclose(new @ fitted.T, double[900:] @ double[:900].T, atol=1e-4)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("sigma", [0.01, 0.13])
def test_many_tied_components_do_not_depend_on_the_rows_order(sigma):
    X = np.random.RandomState(0).standard_normal((900, 20))
    first, second = (
        KernelEmbedding(sigma=sigma, n_components=760).fit(rows).transform(X[:50])
        for rows in (X, X[::-1])
    )
    np.testing.assert_allclose(first @ first.T, second @ second.T, atol=1e-3)
