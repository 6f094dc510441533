"""LMNN's objective without its ridge term, and its gradient in L."""

import numpy as np
from scipy import sparse

from goodsim.jobs import checkpoint
from goodsim.lazy import cached_property
from goodsim.solvers.arrays import Floats, Ints, row_blocks, squared_norms
from goodsim.solvers.neighbors import distance_factors

# The margin is 1. Up to this squared length of a row, single precision misplaces it by under 0.1 %.
LONGEST_IN_SINGLE = 2000.0
# Where no larger a share of the pairs is near enough to matter, it is quicker to list them.
FEW_PAIRS = 0.03


class LmnnLoss:
    """The loss and its gradient, in single precision if L is, and that is enough.

    The rows are sorted by class, so that the pairs across classes form a few rectangles.
    """

    def __init__(self, X: Floats, labels: Ints, targets: Ints, push_weight: float) -> None:
        order = np.argsort(labels, kind="stable")
        self.X = X[order]
        self.is_target = (targets != np.arange(len(X))[:, None])[order].T
        self.targets = np.argsort(order)[targets[order]].T
        self.push_weight = push_weight
        ends = (np.flatnonzero(np.diff(labels[order])) + 1).tolist()
        self.rectangles = [
            (slice(start + block.start, start + block.stop), slice(end, len(X)))
            for start, end in zip([0, *ends], ends, strict=False)
            for block in row_blocks(end - start, len(X) - end)
        ]

    def reach(self, mapped_differences: Floats) -> Floats:
        """Over targets × rows, the squared distance within which a row is an impostor."""
        to_targets = squared_norms(mapped_differences).reshape(self.is_target.shape)
        return np.where(self.is_target, 1.0 + to_targets, -np.inf)

    @cached_property
    def single(self) -> Floats:
        return self.X.astype(np.float32)

    @cached_property
    def to_differences(self) -> sparse.csr_array:
        """The matrix that turns rows into their differences from their targets."""
        own = np.broadcast_to(np.arange(len(self.X)), self.targets.shape)
        ends = np.stack([own, self.targets], axis=-1).ravel()
        signs = np.tile(np.array([1, -1], dtype=np.float32), self.targets.size)
        starts = np.arange(0, len(ends) + 1, 2)
        return sparse.csr_array((signs, ends, starts), shape=(self.targets.size, len(self.X)))

    def __call__(self, L: Floats) -> tuple[float, Floats]:
        X, push = self.single, self.push_weight
        mapped = X @ L.T
        if L.dtype == float or squared_norms(mapped).max() > LONGEST_IN_SINGLE:
            X = self.X
            mapped = X @ L.T
        mapped_differences = self.to_differences @ mapped
        reach = self.reach(mapped_differences)
        U, W = (part.astype(mapped.dtype, copy=False) for part in distance_factors(mapped, mapped))

        impostors, repulsion = np.zeros(reach.shape), np.zeros_like(mapped)
        farthest, near_pairs = reach.max(axis=0), []
        for rows, columns in self.rectangles:
            checkpoint()
            distances = U[rows] @ W[columns].T
            is_near = (distances < farthest[rows, None]) | (distances < farthest[columns])
            if np.count_nonzero(is_near) > FEW_PAIRS * is_near.size:
                counts = _count_impostors(distances, reach, impostors, rows, columns)
                _repel(repulsion, mapped, counts, rows, columns)
            else:
                i, j = np.divmod(np.flatnonzero(is_near), is_near.shape[1])
                near_pairs.append((i + rows.start, j + columns.start, distances[i, j]))
        if near_pairs:
            pairs = map(np.concatenate, zip(*near_pairs, strict=True))
            repulsion += _repulsion_of_pairs(mapped, reach, impostors, *pairs)

        pulls = (1 - push + push * impostors).astype(mapped.dtype).reshape(-1, 1)
        forces = self.to_differences.T @ (pulls * mapped_differences) - push * repulsion
        quadratic = np.einsum("ij,ij->i", forces, mapped).sum(dtype=np.float64)
        return float(push * impostors.sum() + quadratic), (2 * forces.T @ X).astype(L.dtype)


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


def _repel(repulsion: Floats, mapped: Floats, counts: Floats, rows: slice, columns: slice) -> None:
    repulsion[rows] += counts.sum(axis=1)[:, None] * mapped[rows] - counts @ mapped[columns]
    repulsion[columns] += counts.sum(axis=0)[:, None] * mapped[columns] - counts.T @ mapped[rows]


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
