"""K_A on one fold, for a whole grid of β, γ, τ and λ, from one path over ρ."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from goodsim.analysis.folds import Fold
from goodsim.analysis.methods import N_VOTERS
from goodsim.analysis.settings import Settings
from goodsim.analysis.statistics import goodness_loss
from goodsim.solvers.arrays import Floats
from goodsim.solvers.bilinear import GoodnessProblem
from goodsim.solvers.hinge import HingeProblem
from goodsim.solvers.hinge_path import solve_hinge_path
from goodsim.solvers.landmarks import LandmarkProblem, solve_landmarks
from goodsim.solvers.neighbors import largest_entries
from goodsim.solvers.sampling import reasonable_points

# "accuracy", "neighbors" (3-NN's accuracy) and "epsilon" are on the held rows.
MEASURES = ("accuracy", "training", "neighbors", "epsilon", "size", "rho", "norm")


def goodness_problem(rows: Floats, signs: Floats, settings: Settings) -> GoodnessProblem:
    """The program that BilinearSimilarity solves for these rows."""
    reasonable = reasonable_points(signs, settings.tau, np.random.RandomState(settings.seed))
    weights = np.ones(len(rows))
    return GoodnessProblem(
        rows, signs, weights, reasonable, settings.beta, settings.gamma, settings.max_norm
    )


def sweep(
    fold: Fold,
    settings: Settings,
    *,
    beta: Sequence[float] = (),
    gamma: Sequence[float] = (),
    tau: Sequence[float] = (),
    lam: Sequence[float] = (),
) -> dict[str, Floats]:
    """Each of MEASURES over β × γ × τ × λ. A setting that is given no values keeps its own."""
    betas, gammas = beta or [settings.beta], gamma or [settings.gamma]
    taus, lams = tau or [settings.tau], lam or [settings.lam]
    mus = [goodness_problem(fold.rows, fold.signs, settings.replace(tau=t)).mu for t in taus]
    base = HingeProblem(fold.rows * fold.signs[:, None], np.ones(len(fold.rows)), 1.0)
    cells = list(product(range(len(betas)), range(len(gammas)), range(len(taus))))
    problems = []
    for b, g, t in cells:
        stretch = gammas[g] / (float(np.linalg.norm(mus[t])) or 1.0)
        radius = (settings.max_norm or np.inf) / stretch
        problems.append(replace(base, rho=betas[b] * stretch**2, radius=radius))

    table = np.empty((len(MEASURES), len(betas), len(gammas), len(taus), len(lams)))
    measured: dict[tuple[float, int], Floats] = {}
    for (b, g, t), solved in zip(cells, solve_hinge_path(problems), strict=True):
        length = float(np.linalg.norm(mus[t]))
        v = solved.v if length else np.zeros_like(solved.v)
        if (solved.rho, t) not in measured:
            measured[solved.rho, t] = _measure(fold, v, mus[t], lams)
        table[:-2, b, g, t] = measured[solved.rho, t]
        table[-2, b, g, t] = solved.rho if length else np.inf
        table[-1, b, g, t] = gammas[g] * np.linalg.norm(v) / (length or 1.0)
    return dict(zip(MEASURES, table, strict=True))


def _measure(fold: Fold, v: Floats, mu: Floats, lams: Sequence[float]) -> Floats:
    """The first five MEASURES for each λ, with K_A(x, x′) proportional to (xᵀv)(μᵀx′)."""
    u, held_u, w = fold.rows @ v, fold.held_rows @ v, fold.rows @ mu
    w = w / (np.abs(u).max() * np.abs(w).max() or 1.0)
    problem = LandmarkProblem((fold.signs * u)[:, None], w[:, None], np.ones(len(u)))
    n_held, fallback = len(held_u), fold.signs.mean()

    # A row's neighbours are at one end of μ or the other; where xᵀv = 0, all rows tie.
    ends = largest_entries(np.outer([-1.0, 0.0, 1.0], w), min(N_VOTERS, len(w)))
    votes = fold.signs[ends].sum(axis=1) + 0.5 * fold.signs[ends[:, 0]]
    neighbors = fold.hits(votes[np.sign(held_u).astype(int) + 1]) / n_held
    epsilon = goodness_loss(fold.held_signs * held_u, 1.0)

    columns = []
    for solved in solve_landmarks(problem, lams):
        size, weight = np.count_nonzero(solved.alpha), solved.alpha @ w
        offset = 0.0 if size else fallback
        training = np.mean((weight * u + offset > 0) == (fold.signs > 0))
        columns.append(
            (fold.hits(weight * held_u + offset) / n_held, training, neighbors, epsilon, size)
        )
    return np.array(columns).T
