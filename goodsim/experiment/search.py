"""K_A on one fold, for a whole grid of β, γ, τ and λ, from one path over ρ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from goodsim.evaluation.statistics import goodness_loss
from goodsim.experiment.folds import Fold
from goodsim.experiment.settings import Settings
from goodsim.methods.catalog import N_VOTERS
from goodsim.models.labels import Labels
from goodsim.solvers.arrays import Floats, Ints
from goodsim.solvers.bilinear import GoodnessProblem
from goodsim.solvers.hinge import HingeProblem, HingeSolution
from goodsim.solvers.hinge_path import solve_hinge_path
from goodsim.solvers.landmarks import LandmarkProblem, solve_landmarks
from goodsim.solvers.neighbors import largest_entries

# "accuracy", "neighbors" (3-NN's accuracy) and "epsilon" are on the held rows. With many classes,
# "epsilon", "rho" and "norm" are means over their matrices.
MEASURES = ("accuracy", "training", "neighbors", "epsilon", "size", "rho", "norm")


def goodness_problem(rows: Floats, labels: Labels, settings: Settings) -> GoodnessProblem:
    """The program that BilinearSimilarity solves for these rows, unweighted."""
    reasonable = labels.reasonable(settings.tau, settings.seed)
    weights = np.ones(len(rows))
    return GoodnessProblem(
        rows, labels.signs, weights, reasonable, settings.beta, settings.gamma, settings.max_norm
    )


def solve_cells(
    rows: Floats,
    labels: Labels,
    max_norm: float | None,
    cells: Sequence[tuple[float, float, float]],
) -> list[HingeSolution]:
    """v and ρ for each (β, γ, ‖μ‖), along one path."""
    base = HingeProblem(rows * labels.signs[:, None], labels.weights, 1.0)
    stretches = [gamma / (length or 1.0) for _, gamma, length in cells]
    problems = [
        replace(base, rho=beta * stretch**2, radius=(max_norm or np.inf) / stretch)
        for (beta, _, _), stretch in zip(cells, stretches, strict=True)
    ]
    return [
        solved if length else replace(solved, v=np.zeros_like(solved.v), rho=np.inf)
        for (_, _, length), solved in zip(cells, solve_hinge_path(problems), strict=True)
    ]


@dataclass(frozen=True)
class RankOne:
    """K_A(x, x′) = (xᵀv) w(x′), scaled into [−1, 1] on the training rows, and its classifiers."""

    u: Floats  # xᵀv on the training rows
    w: Floats
    alphas: Floats  # λ × training rows
    lambda_max: float
    fallback: float

    def scores(self, u: Floats) -> Floats:
        """λ × rows, from those rows' xᵀv."""
        return np.where(
            self.alphas.any(axis=1, keepdims=True), np.outer(self.alphas @ self.w, u), self.fallback
        )


def rank_one(rows: Floats, labels: Labels, v: Floats, mu: Floats, lams: Sequence[float]) -> RankOne:
    u, w = rows @ v, rows @ mu
    w = w / (np.abs(u).max() * np.abs(w).max() or 1.0)
    problem = LandmarkProblem((labels.signs * u)[:, None], w[:, None], labels.weights)
    alphas = np.array([solved.alpha for solved in solve_landmarks(problem, lams)])
    return RankOne(u, w, alphas, problem.lambda_max(), labels.signs.mean())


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
    cells = list(product(range(len(betas)), range(len(gammas)), range(len(taus))))
    sides = fold.labels.sides
    mus = np.array(
        [
            [goodness_problem(fold.rows, side, settings.replace(tau=t)).mu for t in taus]
            for side in sides
        ]
    )
    lengths = np.array([[np.linalg.norm(mu) for mu in own] for own in mus])
    paths = [
        solve_cells(
            fold.rows, side, settings.max_norm, [(betas[b], gammas[g], own[t]) for b, g, t in cells]
        )
        for side, own in zip(sides, lengths, strict=True)
    ]
    table = np.empty((len(MEASURES), len(betas), len(gammas), len(taus), len(lams)))
    measured: dict[tuple[tuple[float, ...], int], Floats] = {}
    for (b, g, t), solved in zip(cells, zip(*paths, strict=True), strict=True):
        rhos, vs = tuple(each.rho for each in solved), [each.v for each in solved]
        if (rhos, t) not in measured:
            measured[rhos, t] = _measure(fold, vs, mus[:, t], lams)
        table[:-2, b, g, t] = measured[rhos, t]
        table[-2, b, g, t] = sum(rhos) / len(rhos)
        norms = [
            np.linalg.norm(v) / (length or 1.0) for v, length in zip(vs, lengths[:, t], strict=True)
        ]
        table[-1, b, g, t] = gammas[g] * sum(norms) / len(norms)
    return dict(zip(MEASURES, table, strict=True))


def _measure(fold: Fold, vs: list[Floats], mus: Floats, lams: Sequence[float]) -> Floats:
    """The first five MEASURES for each λ."""
    labels, held, training, votes, losses, alphas = fold.labels, [], [], [], [], []
    for side, v, mu in zip(labels.sides, vs, mus, strict=True):
        model, held_u = rank_one(fold.rows, side, v, mu, lams), fold.held_rows @ v
        held.append(model.scores(held_u))
        training.append(model.scores(model.u))
        votes.append(_neighbor_votes(side, model.w, held_u))
        held_signs = np.where(fold.held_labels.codes == side.positive, 1.0, -1.0)
        losses.append(goodness_loss(held_signs * held_u, 1.0))
        alphas.append(model.alphas)
    return np.array(
        np.broadcast_arrays(
            fold.accuracy(held),
            labels.accuracy(labels.decide(training)),
            fold.accuracy(votes),
            np.mean(losses),
            np.any(alphas, axis=0).sum(axis=1),
        )
    )


def _neighbor_votes(labels: Labels, w: Floats, u: Floats) -> Floats:
    # A row's neighbours are at one end of μ or the other; where xᵀv = 0, all rows tie.
    ends: Ints = largest_entries(np.outer([-1.0, 0.0, 1.0], w), min(N_VOTERS, len(w)))
    signs, end = labels.signs[ends], np.sign(u).astype(int) + 1
    if labels.are_many:
        return u * (signs * w[ends]).sum(axis=1)[end]
    return (signs.sum(axis=1) + 0.5 * signs[:, 0])[end]
