"""Large-margin nearest neighbours (Weinberger and Saul), by L-BFGS in whitened coordinates.

    minimise over L   (1 − w) Σ_ij D_ij + w Σ_ijl [1 + D_ij − D_il]₊ + ridge (tr S / width) ‖L‖²_F

D_ij = ‖L(x_i − x_j)‖², j is a target neighbour of i, l is of another class, and S is the scatter of
the differences to target neighbours.
"""

from dataclasses import dataclass

import numpy as np

from goodsim.solvers.arrays import Floats, Ints
from goodsim.solvers.lbfgs import lbfgs_iterates
from goodsim.solvers.lmnn_loss import LmnnLoss
from goodsim.solvers.neighbors import nearest_others
from goodsim.solvers.shortcuts import is_large, is_tolerance_loose
from goodsim.solvers.threads import one_thread_if_small

MAX_ITERATIONS = 2000
# The loss has kinks, so one small step proves little: progress is judged over a window of them.
WINDOW = 5
PROGRESS, LOOSE_PROGRESS = 1e-4, 1e-3


@dataclass(frozen=True)
class LmnnSolution:
    L: Floats
    objective: float
    n_iterations: int
    converged: bool


def target_neighbors(X: Floats, labels: Ints, count: int) -> Ints:
    """Each row's nearest rows of its class. Where the class is too small, the row itself."""
    targets = np.repeat(np.arange(len(X))[:, None], count, axis=1)
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        available = min(count, len(members) - 1)
        targets[members, :available] = members[nearest_others(X[members], available)]
    return targets


def solve_lmnn(
    X: Floats,
    labels: Ints,
    n_neighbors: int,
    push_weight: float,
    ridge: float,
    rank: int | None = None,
) -> LmnnSolution:
    """Learn the map L, of `rank` rows if that is given. X must have at least two distinct rows."""
    width = X.shape[1]
    with one_thread_if_small(X.size):
        targets = target_neighbors(X, labels, n_neighbors)
        X = np.where(np.ptp(X, axis=0) > 0, X - X.mean(axis=0), 0.0)
        span = _span(X) if width > len(X) else None
        if span is not None:
            X = X @ span.T
        differences = (X - X[targets.T]).reshape(-1, X.shape[1])
        scatter = differences.T @ differences
        penalty = ridge * np.trace(scatter) / width
        n_pairs = int((targets != np.arange(len(X))[:, None]).sum())

        whiten, start = _whitening(X, scatter, penalty)
        start *= np.sqrt(max(n_pairs, 1))  # so that targets are about 1 apart
        problem = X @ whiten, labels, targets, push_weight, penalty * (whiten.T @ whiten)
        B, objective, count = _minimise(*problem, start)
        if rank and rank < len(B):
            # Of low rank the problem is not convex, so start from the full map's main directions.
            axes = np.linalg.svd(X @ whiten @ B.T, full_matrices=False)[2][:rank]
            B, objective, count = _minimise(*problem, axes @ B)
    L = np.zeros((rank or width, width))
    L[: len(B)] = B @ whiten.T if span is None else B @ whiten.T @ span
    return LmnnSolution(L, objective, count, count < MAX_ITERATIONS)


def _span(X: Floats) -> Floats:
    """Orthonormal rows that span those of X. Outside them, L would only pay its ridge."""
    _, singular, basis = np.linalg.svd(X, full_matrices=False)
    return basis[singular > 1e-10 * singular[0]]


def _minimise(
    X: Floats, labels: Ints, targets: Ints, push_weight: float, ridge_form: Floats, start: Floats
) -> tuple[Floats, float, int]:
    """Give the map of the whitened rows, its objective and the iterations.

    It works along axes on which the ridge is a price for each column.
    """
    prices, axes = np.linalg.eigh(ridge_form)
    loss = LmnnLoss(X @ axes, labels, targets, push_weight)
    prices = prices.astype(np.float32)

    def penalised(flat: Floats) -> tuple[float, Floats]:
        B = flat.reshape(start.shape)
        value, gradient = loss(B)
        shrink = B * prices
        return value + float(np.vdot(shrink, B)), (gradient + 2 * shrink).ravel()

    history, progress = (
        [],
        LOOSE_PROGRESS if is_tolerance_loose() and is_large(*X.shape) else PROGRESS,
    )
    for flat, value in lbfgs_iterates(penalised, (start @ axes).astype(np.float32).ravel()):  # noqa: B007
        history.append(value)
        has_stalled = len(history) > WINDOW and history[-1 - WINDOW] <= value * (1 + progress)
        if has_stalled or len(history) > MAX_ITERATIONS:
            break
    B = flat.reshape(start.shape) @ axes.T
    objective = LmnnLoss(X, labels, targets, push_weight)(B)[0] + np.vdot(B @ ridge_form, B)
    return B, float(objective), len(history) - 1


def _whitening(X: Floats, scatter: Floats, penalty: float) -> tuple[Floats, Floats]:
    """P, for L = B Pᵀ, in which the problem is well conditioned; and the B to start from."""
    # A trace of the total scatter keeps directions in which targets never differ finite.
    curvature = (
        scatter + (1e-6 if scatter.any() else 1.0) * (X.T @ X) + penalty * np.eye(len(scatter))
    )
    # Columns are brought to one size first, or a tiny one would be lost to rounding.
    sizes = np.sqrt(np.diag(curvature))
    sizes[sizes == 0] = 1.0
    values, vectors = np.linalg.eigh(curvature / np.outer(sizes, sizes))
    kept = values > 1e-13 * values[-1]
    roots = np.sqrt(values[kept])
    return vectors[:, kept] / roots / sizes[:, None], np.diag(roots / np.sqrt(values.sum()))
