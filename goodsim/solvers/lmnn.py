"""Large-margin nearest neighbours (Weinberger and Saul), by L-BFGS in whitened coordinates.

    minimise over L   (1 − w) Σ_ij D_ij + w Σ_ijl [1 + D_ij − D_il]₊ + ridge (tr S / width) ‖L‖²_F

D_ij = ‖L(x_i − x_j)‖², j is one of i's k target neighbours, l is of another class, and S is the
scatter of the differences to target neighbours.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from goodsim.jobs import checkpoint
from goodsim.solvers.arrays import Floats, Ints, row_blocks, row_span, squared_norms
from goodsim.solvers.lbfgs import minimise
from goodsim.solvers.neighbors import distance_factors, nearest_others
from goodsim.solvers.shortcuts import is_large, is_tolerance_loose
from goodsim.solvers.threads import one_thread_if_small

MAX_ITERATIONS = 2000
# The loss has kinks, so one small step proves little: progress is judged over a window of them.
WINDOW = 5
PROGRESS, LOOSE_PROGRESS = 1e-4, 1e-3
# The margin is 1. Up to this squared length of a row, single precision misplaces it by under 0.1 %.
LONGEST_IN_SINGLE = 2000.0
# Where no larger a share of the pairs is near enough to matter, it is quicker to list them.
FEW_PAIRS = 0.03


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
    X: Floats, labels: Ints, k: int, push_weight: float, ridge: float, rank: int | None = None
) -> LmnnSolution:
    """Learn the map L, of `rank` rows if that is given. X must have at least two distinct rows."""
    width = X.shape[1]
    with one_thread_if_small(X.size):
        targets = target_neighbors(X, labels, k)
        X = np.where(np.ptp(X, axis=0) > 0, X - X.mean(axis=0), 0.0)
        # Outside the span of the rows, L would only pay its ridge.
        span = row_span(X, 1e-10) if width > len(X) else None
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

    progress = LOOSE_PROGRESS if is_tolerance_loose.get() and is_large(*X.shape) else PROGRESS
    first = (start @ axes).astype(np.float32).ravel()
    flat, values = minimise(penalised, first, MAX_ITERATIONS, progress, WINDOW)
    B = flat.reshape(start.shape) @ axes.T
    objective = LmnnLoss(X, labels, targets, push_weight)(B)[0] + np.vdot(B @ ridge_form, B)
    return B, float(objective), len(values) - 1


def _whitening(X: Floats, scatter: Floats, penalty: float) -> tuple[Floats, Floats]:
    """P, for L = B Pᵀ, in which the problem is well conditioned; and the B to start from."""
    # A little of the total scatter keeps directions in which targets never differ finite.
    floor = (1e-6 if scatter.any() else 1.0) * (X.T @ X)
    curvature = scatter + floor + penalty * np.eye(len(scatter))
    # Columns are brought to one size first, or a tiny one would be lost to rounding.
    sizes = np.sqrt(np.diag(curvature))
    sizes[sizes == 0] = 1.0
    values, vectors = np.linalg.eigh(curvature / np.outer(sizes, sizes))
    kept = values > 1e-13 * values[-1]
    roots = np.sqrt(values[kept])
    return vectors[:, kept] / roots / sizes[:, None], np.diag(roots / np.sqrt(values.sum()))


class LmnnLoss:
    """The loss without its ridge, and its gradient: in single precision if L is and that will do.

    The rows are sorted by class, so that the pairs across classes form a few rectangles.
    """

    def __init__(self, X: Floats, labels: Ints, targets: Ints, push_weight: float) -> None:
        order = np.argsort(labels, kind="stable")
        self.X = X[order]
        self.single: Floats = self.X.astype(np.float32)
        self.is_target = (targets != np.arange(len(X))[:, None])[order].T
        self.to_differences = _differencing(np.argsort(order)[targets[order]].T)
        self.to_rows, self.push_weight = self.to_differences.T, push_weight
        ends = (np.flatnonzero(np.diff(labels[order])) + 1).tolist()
        self.rectangles = [
            (slice(start + block.start, start + block.stop), slice(end, len(X)))
            for start, end in zip([0, *ends], ends, strict=False)
            for block in row_blocks(end - start, len(X) - end)
        ]

    def __call__(self, L: Floats) -> tuple[float, Floats]:
        X, push = self.single, self.push_weight
        mapped = X @ L.T
        if L.dtype == float or squared_norms(mapped).max() > LONGEST_IN_SINGLE:
            X = self.X
            mapped = X @ L.T
        mapped_differences = self.to_differences @ mapped
        to_targets = squared_norms(mapped_differences).reshape(self.is_target.shape)
        # Over targets × rows, the squared distance within which a row is an impostor.
        reach = np.where(self.is_target, 1.0 + to_targets, -np.inf)
        U, W = distance_factors(mapped, mapped)

        impostors, repulsion = np.zeros(reach.shape), np.zeros_like(mapped)
        farthest, near_pairs = reach.max(axis=0), []
        for rows, columns in self.rectangles:
            checkpoint()
            distances = U[rows] @ W[columns].T
            is_near = (distances < farthest[rows, None]) | (distances < farthest[columns])
            if np.count_nonzero(is_near) > FEW_PAIRS * is_near.size:
                counts = _count_impostors(distances, reach, impostors, rows, columns)
                for own, other, pairs in ((rows, columns, counts), (columns, rows, counts.T)):
                    totals = pairs.sum(axis=1)[:, None]
                    repulsion[own] += totals * mapped[own] - pairs @ mapped[other]
            else:
                i, j = np.divmod(np.flatnonzero(is_near), is_near.shape[1])
                near_pairs.append((i + rows.start, j + columns.start, distances[i, j]))
        if near_pairs:
            listed = map(np.concatenate, zip(*near_pairs, strict=True))
            repulsion += _repulsion_of_pairs(mapped, reach, impostors, *listed)

        pulls = (1 - push + push * impostors).astype(mapped.dtype).reshape(-1, 1)
        forces = self.to_rows @ (pulls * mapped_differences) - push * repulsion
        quadratic = np.einsum("ij,ij->i", forces, mapped).sum(dtype=np.float64)
        return float(push * impostors.sum() + quadratic), (2 * forces.T @ X).astype(L.dtype)


def _differencing(targets: Ints) -> sparse.csr_array:
    """The matrix that turns rows into their differences from their targets."""
    own = np.broadcast_to(np.arange(targets.shape[1]), targets.shape)
    ends = np.stack([own, targets], axis=-1).ravel()
    signs = np.tile(np.array([1, -1], dtype=np.float32), targets.size)
    starts = np.arange(0, len(ends) + 1, 2)
    return sparse.csr_array((signs, ends, starts), shape=(targets.size, targets.shape[1]))


def _count_impostors(
    distances: Floats, reach: Floats, impostors: Floats, rows: slice, columns: slice
) -> Floats:
    """How many active triples each pair of rows is in. Adds each target's to `impostors`."""
    counts = np.zeros(distances.shape, dtype=np.min_scalar_type(2 * len(reach)))
    for target, radii in enumerate(reach):
        near_row = (distances < radii[rows, None]).view(np.uint8)
        near_column = (distances < radii[columns]).view(np.uint8)
        impostors[target, rows] += near_row.sum(axis=1, dtype=np.uint32)
        impostors[target, columns] += near_column.sum(axis=0, dtype=np.uint32)
        counts += near_row
        counts += near_column
    return counts.astype(distances.dtype)


def _repulsion_of_pairs(
    mapped: Floats, reach: Floats, impostors: Floats, i: Ints, j: Ints, distances: Floats
) -> Floats:
    """The repulsion between rows i and j, with i ascending. Adds to `impostors` too."""
    n_rows, counts = len(mapped), np.zeros(len(i), dtype=mapped.dtype)
    for target, radii in enumerate(reach):
        for centres in (i, j):
            is_within = distances < radii[centres]
            impostors[target] += np.bincount(centres, is_within, n_rows)
            counts += is_within
    starts = np.searchsorted(i, np.arange(n_rows + 1))
    pairs = sparse.csr_array((counts, j, starts), shape=(n_rows, n_rows))
    totals = np.bincount(i, counts, n_rows) + np.bincount(j, counts, n_rows)
    return totals.astype(mapped.dtype)[:, None] * mapped - pairs @ mapped - pairs.T @ mapped
