"""Large-margin nearest neighbours (Weinberger and Saul), by L-BFGS in whitened coordinates.

    minimise over L   (1 − w) Σ_ij D_ij + w Σ_ijl [1 + D_ij − D_il]₊ + ridge (tr S / width) ‖L‖²_F

D_ij = ‖L(x_i − x_j)‖², j is a target neighbour of i, l is of another class, and S is the scatter of
the differences to target neighbours.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from goodsim.solvers.arrays import Floats, Ints, row_blocks, squared_norms
from goodsim.solvers.neighbors import distance_factors, nearest_others
from goodsim.solvers.threads import one_thread_if_small
from goodsim.work import checkpoint

MAX_ITERATIONS = 2000
# The loss has kinks, so one small step proves little: progress is judged over a window of them.
WINDOW = 5
PROGRESS = 1e-4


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


class LmnnLoss:
    """The objective without its ridge term, and its gradient in L."""

    def __init__(self, X: Floats, labels: Ints, targets: Ints, push_weight: float) -> None:
        # With the rows sorted by class, each pair of classes is a rectangle, visited once.
        order = np.argsort(labels, kind="stable")
        self.X = X[order]
        self.is_target = (targets != np.arange(len(X))[:, None])[order].T
        self.differences = (X - X[targets.T])[:, order].reshape(-1, X.shape[1])
        self.push_weight = push_weight
        ends = (np.flatnonzero(np.diff(labels[order])) + 1).tolist()
        self.rectangles = [
            (slice(start + block.start, start + block.stop), slice(end, len(X)))
            for start, end in zip([0, *ends], ends, strict=False)
            for block in row_blocks(end - start, len(X) - end)
        ]

    def __call__(self, L: Floats) -> tuple[float, Floats]:
        X, push = self.X, self.push_weight
        mapped, mapped_differences = X @ L.T, self.differences @ L.T
        to_targets = squared_norms(mapped_differences).reshape(self.is_target.shape)
        reach = np.where(self.is_target, 1.0 + to_targets, -np.inf)
        U, W = distance_factors(mapped, mapped)

        intrusions = np.zeros(reach.shape)  # for each target pair, the impostors within its reach
        repulsion = np.zeros_like(mapped)
        for rows, columns in self.rectangles:
            checkpoint()
            counts = _count_intrusions(U[rows] @ W[columns].T, reach, intrusions, rows, columns)
            repulsion[rows] += counts.sum(axis=1)[:, None] * mapped[rows] - counts @ mapped[columns]
            repulsion[columns] += (
                counts.sum(axis=0)[:, None] * mapped[columns] - counts.T @ mapped[rows]
            )

        attraction = (1 - push + push * intrusions).reshape(-1, 1) * mapped_differences
        half_gradient = attraction.T @ self.differences - push * (repulsion.T @ X)
        # With the active triples fixed, the loss is their count plus a quadratic form in L.
        return float(push * intrusions.sum() + np.vdot(half_gradient, L)), 2 * half_gradient


def _count_intrusions(
    distances: Floats, reach: Floats, intrusions: Floats, rows: slice, columns: slice
) -> Floats:
    """How many active triples each pair of rows is in. Adds each target's to `intrusions`."""
    counts = np.zeros(distances.shape, dtype=np.min_scalar_type(2 * len(reach)))
    for target, radii in enumerate(reach):
        near_row = (distances < radii[rows, None]).view(np.uint8)
        near_column = (distances < radii[columns]).view(np.uint8)
        intrusions[target, rows] += near_row.sum(axis=1, dtype=np.uint32)
        intrusions[target, columns] += near_column.sum(axis=0, dtype=np.uint32)
        counts += near_row
        counts += near_column
    return counts.astype(np.float64)


def solve_lmnn(
    X: Floats, labels: Ints, n_neighbors: int, push_weight: float, ridge: float
) -> LmnnSolution:
    """X must have at least two distinct rows."""
    with one_thread_if_small(X.size):
        targets = target_neighbors(X, labels, n_neighbors)
        X = np.where(np.ptp(X, axis=0) > 0, X - X.mean(axis=0), 0.0)
        differences = (X - X[targets.T]).reshape(-1, X.shape[1])
        scatter = differences.T @ differences
        penalty = ridge * np.trace(scatter) / X.shape[1]
        n_pairs = int((targets != np.arange(len(X))[:, None]).sum())

        whiten, start = _whitening(X, scatter, penalty)
        start *= np.sqrt(max(n_pairs, 1))  # so that targets are about 1 apart
        loss = LmnnLoss(X @ whiten, labels, targets, push_weight)
        ridge_form = penalty * (whiten.T @ whiten)

        def penalised(flat: Floats) -> tuple[float, Floats]:
            B = flat.reshape(start.shape)
            value, gradient = loss(B)
            shrink = B @ ridge_form
            return value + float(np.vdot(shrink, B)), (gradient + 2 * shrink).ravel()

        history: list[float] = []

        def stop_when_flat(intermediate_result: dict[str, float]) -> None:
            history.append(intermediate_result["fun"])
            if len(history) > WINDOW and history[-1 - WINDOW] <= history[-1] * (1 + PROGRESS):
                raise StopIteration

        result = minimize(
            penalised,
            start.ravel(),
            jac=True,
            method="L-BFGS-B",
            callback=stop_when_flat,
            options={"maxiter": MAX_ITERATIONS, "ftol": 1e-10, "gtol": 0.0, "maxls": 50},
        )
    B = result.x.reshape(start.shape)
    L = np.zeros((X.shape[1], X.shape[1]))
    L[: len(B)] = B @ whiten.T
    return LmnnSolution(L, float(result.fun), int(result.nit), result.nit < MAX_ITERATIONS)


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
