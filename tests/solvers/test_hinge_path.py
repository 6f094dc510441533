from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goodsim.solvers import hinge_path
from goodsim.solvers.hinge import HingeProblem, solve_hinge
from tests.samples import blobs, embedded


@given(st.integers(0, 10**6), st.sampled_from([0.5, 5]), st.sampled_from([np.inf, 2.0]))
def test_equals_separate_solves(seed, apart, radius):
    X, signs = blobs(40, 4, seed, apart)
    base = HingeProblem(X * signs[:, None], np.ones(40), 1.0, radius)
    powers = np.random.RandomState(seed).randint(-40, 4, 16) / 2
    problems = [replace(base, rho=10.0**power) for power in powers]
    for problem, solved in zip(problems, hinge_path.solve_hinge_path(problems), strict=True):
        alone = solve_hinge(problem)
        assert problem.objective(solved.v) == pytest.approx(alone.objective, rel=1e-6, abs=0)
        assert np.linalg.norm(solved.v - alone.v) <= 1e-3 * np.linalg.norm(alone.v)
        assert solved.gap <= 1e-6 * solved.objective


@pytest.mark.parametrize("name", ["pima", "rings"])
def test_the_flat_end_of_the_path_is_not_solved_again(monkeypatch, name):
    X, signs = embedded(name)
    solves = []
    monkeypatch.setattr(hinge_path, "solve_hinge", lambda p: solves.append(p) or solve_hinge(p))
    base = HingeProblem(X * signs[:, None], np.ones(len(X)), 1.0)
    hinge_path.solve_hinge_path([replace(base, rho=rho) for rho in np.logspace(-20, -9, 50)])
    assert len(solves) < 15
