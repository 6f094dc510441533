"""The five penalties: each against its own definition, against cvxpy, and on awkward rows."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import GridSearchCV

from goodsim import SLLC, SLLCCV, BilinearSimilarity, IdentitySimilarity, Settings, load_dataset
from goodsim.datasets.catalog import CATALOG
from goodsim.experiment.stages import Stages
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.bilinear_path import goodness_problem
from goodsim.methods.penalties import PENALTY_INFO
from goodsim.models.similarities.bilinear import fit_beta_path
from goodsim.rules import PENALTIES_WITH_MAX_NORM, PENALTY_NAMES
from goodsim.solvers import arrays, hinge_large, penalties
from goodsim.solvers.bilinear import solve_reduced_path
from tests.samples import blobs, embedded, mixed_table

every_penalty = pytest.mark.parametrize("penalty", PENALTY_NAMES)
new_penalties = pytest.mark.parametrize("penalty", PENALTY_NAMES[1:])
may_be_empty = pytest.mark.filterwarnings("ignore:(A = 0|No landmark is left|Every training point)")


def objective_as_written(model, X, signs, weights=1.0):
    A, R = model.A_, model.reasonable_indices_
    mu = signs[R] @ X[R] / len(R)
    omega = np.sum(A**2)
    if model.penalty == "identity":
        omega = np.sum((A - model.gamma / (mu @ mu) * np.eye(len(A))) ** 2)
    if model.penalty == "sparse":
        omega = np.linalg.norm(A, axis=1).sum()
    g = (X @ A @ X[R].T * signs[R]).mean(axis=1)
    return np.mean(weights * np.maximum(1 - signs * g / model.gamma, 0)) + model.beta * omega


def test_every_layer_knows_the_same_penalties():
    assert PENALTY_NAMES == tuple(penalties.PENALTIES) == tuple(PENALTY_INFO)


@may_be_empty
@new_penalties
@pytest.mark.parametrize(
    ("beta", "gamma", "tau"), [(1, 0.01, 1), (0.02, 0.05, 0.3), (30, 0.2, 1)], ids=str
)
def test_both_solvers_find_the_same_matrix_with_weights(penalty, beta, gamma, tau):
    X, signs = (part[:100] for part in embedded("rings" if tau == 1 else "pima"))
    X, weights = X[:, -12:], np.where(signs > 0, 2.0, 0.7)
    options = {"penalty": penalty, "gamma": gamma, "tau": tau, "random_state": 1}
    (ours,), (literal,) = (
        fit_beta_path(BilinearSimilarity(solver=solver, **options), X, signs, weights, [beta])
        for solver in ("auto", "cvxpy")
    )
    assert ours.objective_ == pytest.approx(literal.objective_, rel=1e-6)
    assert ours.objective_ == pytest.approx(objective_as_written(ours, X, signs, weights))
    assert np.linalg.norm(ours.A_ - literal.A_) <= 1e-3 * np.linalg.norm(ours.A_)
    np.testing.assert_allclose(ours.similarity(X, X), literal.similarity(X, X), atol=2e-3)


@may_be_empty
@pytest.mark.filterwarnings("ignore:A diagonal")
@given(
    st.sampled_from(PENALTY_NAMES),
    st.integers(0, 10**6),
    st.integers(3, 50),
    st.integers(1, 20),
    st.integers(-7, 5),
    st.integers(-7, 1),
)
def test_the_gap_is_met_and_is_of_the_objective_as_written(
    penalty, seed, n_rows, width, beta_power, gamma_power
):
    X, signs = blobs(n_rows, width, seed, apart=seed % 4)
    X = np.column_stack([X, X[:, 0], np.zeros(n_rows)]) if seed % 3 else X
    model = BilinearSimilarity(penalty=penalty, beta=10.0**beta_power, gamma=10.0**gamma_power)
    model.fit(X, signs)
    assert 0 <= model.dual_gap_ <= 1e-6 * model.objective_
    assert model.objective_ == pytest.approx(objective_as_written(model, X, signs), abs=1e-10)


@pytest.mark.parametrize("name", CATALOG)
def test_the_gap_is_met_from_one_end_of_the_sliders_to_the_other(name):
    stages = Stages(load_dataset(name), None)
    rows, labels = stages.training_rows(BILINEAR), stages.training_labels
    ends = [(1e-7, 1e-7), (1e-5, 1e-4), (1e-2, 1e-2), (1, 0.1), (1e5, 10)]
    for penalty in PENALTY_NAMES:
        problem = goodness_problem({**stages.values, "penalty": penalty}, rows, labels)
        for solved in solve_reduced_path([problem.at(*each) for each in ends]):
            assert solved.gap <= 1e-6 * solved.objective, (penalty, solved.rho)


@every_penalty
@pytest.mark.parametrize(
    ("name", "sigma", "tau", "beta", "gamma"),
    [
        ("iris", 0.01, 0.01, 1e-7, 1e-7),
        ("iris", 0.01, 0.01, 1e-2, 1e-2),
        ("iris", 0.025, 1, 1e-7, 1e-4),
        ("wine", 0.063, 1, 1e-7, 1e-6),
        ("wine", 0.1, 0.01, 1e-7, 1e-7),
    ],
)
def test_the_gap_is_met_where_a_narrow_kernel_leaves_rows_nearly_equal(
    penalty, name, sigma, tau, beta, gamma
):
    settings = Settings(penalty=penalty, sigma=sigma, tau=tau, beta=beta, gamma=gamma)
    learned = Stages(load_dataset(name), settings).fit(BILINEAR).similarity
    assert learned.dual_gap_ <= 1e-6 * learned.objective_


def test_each_matrix_has_its_shape():
    X, signs = embedded("pima")
    A = {name: BilinearSimilarity(penalty=name).fit(X, signs).A_ for name in PENALTY_NAMES}
    assert [np.linalg.matrix_rank(each) for each in A.values()] == [1, 2, 25, 25, 1]
    np.testing.assert_allclose(A["symmetric"], A["symmetric"].T, atol=1e-15)
    np.testing.assert_array_equal(A["diagonal"], np.diag(A["diagonal"].diagonal()))
    assert 0 < A["sparse"].any(axis=1).sum() < 12


def test_a_high_beta_turns_the_identity_penalty_into_the_plain_similarity():
    X, signs = embedded("pima")
    learned = BilinearSimilarity(penalty="identity", beta=1e9).fit(X, signs)
    plain = IdentitySimilarity().fit(X)
    np.testing.assert_allclose(learned.similarity(X, X), plain.similarity(X, X), atol=1e-6)
    assert learned.margins(X, signs).mean() == pytest.approx(learned.gamma, rel=1e-5)


@pytest.mark.parametrize("penalty", PENALTIES_WITH_MAX_NORM[1:])
def test_max_norm_holds_as_in_cvxpy(penalty):
    X, signs = blobs()
    ours, literal = (
        BilinearSimilarity(penalty=penalty, beta=1e-4, gamma=0.1, max_norm=1, solver=solver)
        for solver in ("auto", "cvxpy")
    )
    assert np.linalg.norm(ours.fit(X, signs).A_) == pytest.approx(1)
    np.testing.assert_allclose(ours.A_, literal.fit(X, signs).A_, atol=1e-3)


@pytest.mark.parametrize("penalty", ["identity", "sparse"])
def test_max_norm_is_refused_by_name_where_it_cannot_be_met(penalty):
    words = f"max_norm cannot be used with penalty='{penalty}'"
    for kind in (BilinearSimilarity, SLLC, SLLCCV):
        with pytest.raises(ValueError, match=words):
            kind(penalty=penalty, max_norm=1).fit(*blobs())
    with pytest.raises(ValueError, match=words):
        Settings(penalty=penalty, max_norm=1)


@every_penalty
@pytest.mark.parametrize("solver", ["auto", "cvxpy"])
def test_where_mu_is_zero_nothing_is_learned_and_a_note_says_so(penalty, solver):
    X, y = [[1, 1], [-1, -1], [1, -1], [-1, 1]], [0, 0, 1, 1]
    with pytest.warns(UserWarning, match="μ = 0"):
        model = BilinearSimilarity(penalty=penalty, solver=solver).fit(X, y)
    np.testing.assert_array_equal(model.A_, 0.01 * np.eye(2) * (penalty == "identity"))
    assert (model.objective_, model.dual_gap_, model.rho_) == (1, 0, np.inf)


def test_a_diagonal_has_zeros_where_mu_does_and_a_note_says_so():
    X = np.array([[0.5, 0.1], [0.4, 0.2], [-0.5, 0.3], [-0.3, 0.0]])  # 0.1 + 0.2 is not quite 0.3
    with pytest.warns(UserWarning, match="cannot use column 1 "):
        model = BilinearSimilarity(penalty="diagonal").fit(X, [1, 1, 0, 0])
    # The row nearest to the boundary just reaches γ: 0.3 × A₀₀ × 0.425 = 0.01.
    np.testing.assert_allclose(model.A_, [[0.01 / 0.3 / 0.425, 0], [0, 0]], rtol=1e-7, atol=0)


def test_the_beta_that_empties_a_sparse_matrix_is_named():
    X, signs = blobs()
    mu = signs @ X / len(X)
    limit = np.linalg.norm(mu) * np.abs(mu).max()
    assert BilinearSimilarity(penalty="sparse", beta=99 * limit).fit(X, signs).A_.any()
    with pytest.warns(UserWarning, match=f"A = 0.*β times γ is below {limit:.3g}"):
        model = BilinearSimilarity(penalty="sparse", beta=101 * limit).fit(X, signs)
    assert (model.A_.any(), model.objective_) == (False, 1)


def test_without_a_kernel_the_sparse_penalty_picks_the_columns_that_matter():
    X, signs = blobs(200, 8, apart=2)
    model = SLLC(penalty="sparse", kernel="none", scaling="box", beta=0.02).fit(X[:, ::-1], signs)
    assert np.flatnonzero(model.estimators_[0].similarity_.A_.any(axis=1)).tolist() == [7]


@may_be_empty
@new_penalties
def test_many_weighted_classes_are_learned_and_searched_as_a_grid_search_does(penalty):
    X, y = mixed_table(n_classes=3)
    options, betas = {"penalty": penalty, "class_weight": "balanced"}, [1, 1e-3]
    ours = SLLCCV(sigmas=[1], betas=betas, cv=2, **options).fit(X, y)
    theirs = GridSearchCV(SLLC(**options), {"beta": betas}, cv=2).fit(X, y)
    np.testing.assert_allclose(*(each.cv_results_["mean_test_score"] for each in (ours, theirs)))
    assert ours.score(X, y) > 0.8


@new_penalties
def test_pooling_many_rows_finds_the_same_optima(monkeypatch, penalty):
    X, signs = blobs(3000, 3)
    model = SLLC(penalty=penalty, kernel="none", class_weight={1.0: 2.0}, beta=0.1)

    def objectives(direct_rows):
        monkeypatch.setattr(hinge_large, "DIRECT_ROWS", direct_rows)
        (classifier,) = model.fit(X, signs).estimators_
        return classifier.objective_, classifier.similarity_.objective_

    assert objectives(100) == pytest.approx(objectives(np.inf), rel=1e-6)


def test_the_scale_of_many_rows_is_exact_or_else_a_bound(monkeypatch):
    U, W = np.random.RandomState(0).standard_normal((2, 300, 6))
    largest = np.abs(U @ W.T).max()
    monkeypatch.setattr(arrays, "BLOCK_CELLS", 600)
    assert arrays.product_bound(U, W) == pytest.approx(largest)
    monkeypatch.setattr(arrays, "MOST_ENTRIES", 1)
    assert largest < arrays.product_bound(U, W) < 2 * largest


def test_a_model_that_gives_every_row_one_class_says_so(recwarn):
    pima = load_dataset("pima")
    assert SLLC(penalty="sparse", kernel="none", beta=0.3).fit(pima.X, pima.y).n_landmarks_ == 1
    assert not recwarn
    with pytest.warns(UserWarning, match="Every training point .* of class 'neg'.*SLLCCV"):
        SLLC(penalty="sparse", kernel="none", beta=1.0).fit(pima.X, pima.y)
