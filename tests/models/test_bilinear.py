from itertools import product

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning

from goodsim import (
    LMNN,
    BilinearSimilarity,
    IdentitySimilarity,
    Settings,
    goodness_margins,
    load_dataset,
    run,
)
from goodsim.datasets.catalog import PAPER_SETS
from goodsim.solvers import hinge
from goodsim.views.matrix import matrix_view
from tests.samples import blobs, embedded

POWERS = 10.0 ** np.arange(-7, -1)
TAUS = (0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 1)


def objective_as_written(model, X, signs):
    R = model.reasonable_indices_
    g = (X @ model.A_ @ X[R].T * signs[R]).mean(axis=1)
    return np.maximum(1 - signs * g / model.gamma, 0).mean() + model.beta * np.sum(model.A_**2)


@pytest.mark.parametrize("name", PAPER_SETS)
def test_gap_over_the_papers_whole_grid(name):
    X, signs = embedded(name)
    for beta, gamma, tau in product(POWERS, POWERS, TAUS):
        model = BilinearSimilarity(beta=beta, gamma=gamma, tau=tau, random_state=0).fit(X, signs)
        assert 0 <= model.dual_gap_ <= 1e-6 * model.objective_
        if beta == gamma:
            assert model.objective_ == pytest.approx(
                objective_as_written(model, X, signs), rel=1e-6, abs=0
            )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"beta": 1e-2, "gamma": 1e-2, "tau": 0.25},
        {"beta": 100, "gamma": 0.5},
        {"beta": 1e-4, "gamma": 0.1, "max_norm": 1},
        {"beta": 1, "gamma": 0.01, "max_norm": 100},
    ],
    ids=str,
)
@pytest.mark.parametrize("name", ["pima", "rings"])
def test_both_solvers_find_the_same_matrix(name, options):
    X, signs = (part[:120] for part in embedded(name))
    ours, literal = (
        BilinearSimilarity(solver=solver, random_state=1, **options).fit(X, signs)
        for solver in ("auto", "cvxpy")
    )
    assert np.linalg.norm(ours.A_ - literal.A_) <= 1e-3 * np.linalg.norm(ours.A_)
    assert ours.objective_ == pytest.approx(literal.objective_, rel=1e-6)
    assert ours.rho_ == pytest.approx(literal.rho_, rel=1e-2)
    np.testing.assert_allclose(ours.similarity(X, X), literal.similarity(X, X), atol=1e-3)


@pytest.mark.parametrize("name", PAPER_SETS)
def test_max_norm_raises_rho_and_keeps_the_objective_of_2(name):
    X, signs = embedded(name)
    free = BilinearSimilarity(beta=1e-7, gamma=0.1).fit(X, signs)
    held = BilinearSimilarity(beta=1e-7, gamma=0.1, max_norm=1).fit(X, signs)
    assert np.linalg.norm(free.A_) > 1
    assert np.linalg.norm(held.A_) == pytest.approx(1, rel=1e-7)
    assert held.rho_ > free.rho_
    assert held.objective_ == pytest.approx(objective_as_written(held, X, signs))


def test_a_missed_tolerance_warns(monkeypatch):
    monkeypatch.setattr(hinge, "MAX_ITERATIONS", 2)
    with pytest.warns(ConvergenceWarning, match="duality gap"):
        BilinearSimilarity().fit(*blobs())


def test_cvxpy_does_not_fail_quietly_where_it_is_inaccurate():
    X, signs = (part[:120] for part in embedded("rings"))
    with pytest.raises((ConvergenceWarning, ValueError), match='solver="auto"'):
        BilinearSimilarity(beta=1e-7, gamma=1e-7, solver="cvxpy").fit(X, signs)


def test_a_matrix_of_higher_rank_from_cvxpy_is_noted():
    settings = Settings(solver="cvxpy", beta=1e-7, gamma=1e-7)
    result = run(load_dataset("moons", size=120), settings)
    assert matrix_view(result).rank == 1 or "the optimum" in result.notes[0]


def test_margins_follow_the_definition():
    X, signs = blobs()
    model = BilinearSimilarity(tau=0.3, random_state=0).fit(X, signs)
    R = model.reasonable_indices_
    naive = [
        s * np.mean([signs[k] * x @ model.A_ @ X[k] for k in R])
        for x, s in zip(X, signs, strict=True)
    ]
    np.testing.assert_allclose(model.margins(X, signs), naive)
    np.testing.assert_allclose(model.margins(X[:1], signs[:1]), naive[:1])


@pytest.mark.parametrize("kind", [BilinearSimilarity, IdentitySimilarity, LMNN])
def test_similarities_are_scaled_as_defined(kind):
    X, signs = blobs()
    model = kind().fit(X, signs)
    if kind is LMNN:
        distances = (((X[:, None] - X) @ model.components_.T) ** 2).sum(axis=2)
        expected = 1 - 2 * distances / distances.max()
    else:
        raw = X @ getattr(model, "A_", np.eye(4)) @ X.T
        expected = raw / abs(raw).max()
    np.testing.assert_allclose(model.similarity(X[:7], X), expected[:7], atol=1e-12)
    np.testing.assert_allclose(
        goodness_margins(model, X[:1], signs[:1], X[5:25], signs[5:25]),
        signs[:1] * (expected[:1, 5:25] * signs[5:25]).mean(axis=1),
    )
