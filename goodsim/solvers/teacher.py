"""The teacher of the exemplar model: an accurate, large model whose scores the small one copies.

It is a weighted mean of kernel ridge regressions of the one-hot labels, each weighed by its
leave-one-out log loss. Some work under a learned map L. That is a power of G, the mean outer
product of an earlier regression's gradients, as in the recursive feature machine (Radhakrishnan,
Beaglehole, Pandit and Belkin, 2024).

A map that has seen a row's label flatters that row's leave-one-out score. So each fold's rows are
scored under a map that was learned on the other folds.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import get_lapack_funcs
from scipy.special import softmax

from goodsim.jobs import checkpoint
from goodsim.solvers.arrays import Floats, Ints, row_blocks, single_precision, squared_distances
from goodsim.solvers.lbfgs import minimise
from goodsim.solvers.softmax_loss import cross_entropy

LAPLACE_RIDGES, GAUSSIAN_RIDGES, HINGE_RIDGE = (0.01, 0.3, 3.0), (0.003, 0.1), 0.0003
# Multiples of the mean distance for the Laplace kernel, and of its square for the Gaussian one.
LAPLACE_WIDTH, GAUSSIAN_WIDTH, HINGE_WIDTH = 3.0, 2.0, 4.0
POWERS = (0.25, 0.35)  # of G, in successive rounds
# A member's share falls by a factor of e with each such rise in the total log loss.
LOSS_SCALE, LEAST_SHARE = 10.0, 0.02
MIXING_TOLERANCE = 0.025  # of the held-out error
MOST_HINGE_ROUNDS, MOST_HINGE_CLASSES = 12, 8


@dataclass(frozen=True)
class Examples:
    rows: Floats
    targets: Floats  # one-hot, over rows × classes
    weights: Floats  # 1 for a row that is independent of the others
    groups: Ints  # the rows of one are left out together

    def take(self, rows: Ints) -> "Examples":
        return Examples(*(each[rows] for each in vars(self).values()))

    @property
    def shares(self) -> Floats:
        return np.average(self.targets, axis=0, weights=self.weights)


class _Kernel:
    """A Laplace or Gaussian kernel on mapped rows, in single precision, which is twice as fast."""

    def __init__(self, rows: Floats, L: Floats, width: float, *, is_gaussian: bool) -> None:
        self.L, self.is_gaussian = L, is_gaussian
        self.points = self._mapped(rows)
        self.width = width * float(self.distances(rows).mean()) or 1.0

    def _mapped(self, rows: Floats) -> Floats:
        return single_precision(rows @ self.L.T)

    def distances(self, rows: Floats) -> Floats:
        squares = squared_distances(self._mapped(rows), self.points)
        return squares if self.is_gaussian else np.sqrt(squares, out=squares)

    def __call__(self, rows: Floats) -> Floats:
        return np.exp(self.distances(rows) / -self.width)


@dataclass(frozen=True)
class _Regression:
    kernel: _Kernel
    coefficients: Floats  # over rows × classes, for targets less their shares
    left_out: Floats  # each row's scores, had its group not been seen


def _factor(K: Floats, ridges: Floats) -> Floats:
    """The Cholesky factor of K + diag(ridges). Where rounding defeats that, they are raised."""
    checkpoint()
    matrix = K.copy()
    matrix.flat[:: len(K) + 1] += ridges
    factor, failure = get_lapack_funcs("potrf", [K])(matrix.T, lower=True, overwrite_a=True)
    return _factor(K, 10 * ridges) if failure else factor


def _solve(factor: Floats, targets: Floats) -> Floats:
    return get_lapack_funcs("potrs", [factor])(factor, targets, lower=True)[0]


def _left_out_residuals(factor: Floats, coefficients: Floats, groups: Ints) -> Floats:
    """With H the matrix's inverse, a group's residuals are its block of H into its coefficients."""
    inverse = get_lapack_funcs("trtri", [factor])(factor, lower=True)[0]
    residuals = coefficients / np.einsum("ij,ij->j", inverse, inverse)[:, None]
    for group in np.flatnonzero(np.bincount(groups) > 1):
        part = inverse[:, (rows := groups == group)].astype(float)
        residuals[rows] = np.linalg.solve(part.T @ part, coefficients[rows])
    return residuals


def ridge_regressions(
    data: Examples, L: Floats, ridges: Sequence[float], *, is_gaussian: bool = False
) -> list[_Regression]:
    width = GAUSSIAN_WIDTH if is_gaussian else LAPLACE_WIDTH
    kernel, regressions = _Kernel(data.rows, L, width, is_gaussian=is_gaussian), []
    K, centred = kernel(data.rows), data.targets - data.shares
    for ridge in ridges:
        coefficients = _solve(factor := _factor(K, ridge / data.weights), centred)
        left_out = centred - _left_out_residuals(factor, coefficients, data.groups)
        regressions.append(_Regression(kernel, coefficients, left_out))
    return regressions


def _hinge_regression(data: Examples, L: Floats) -> _Regression:
    """Fit with no cost for overshooting a target, as an SVM does, which suits sharp boundaries."""
    kernel = _Kernel(data.rows, L, HINGE_WIDTH, is_gaussian=True)
    K, centred = kernel(data.rows).astype(float), data.targets - data.shares
    coefficients, left_out = np.zeros((2, *centred.shape))
    n_solved = 1 if centred.shape[1] == 2 else centred.shape[1]
    for code, targets in enumerate(centred.T[:n_solved]):
        short = np.arange(len(K))
        for _ in range(MOST_HINGE_ROUNDS):
            active = short
            factor = _factor(K[np.ix_(active, active)], HINGE_RIDGE / data.weights[active])
            solved = _solve(factor, targets[active, None])
            scores = solved[:, 0] @ K[active]
            short = np.flatnonzero(targets * (targets - scores) > 0)
            if len(short) < 2 or len(np.setxor1d(short, active)) <= 0.02 * len(active):
                break
        residuals = _left_out_residuals(factor, solved, data.groups[active])
        scores[active] = targets[active] - residuals[:, 0]
        coefficients[active, code], left_out[:, code] = solved[:, 0], scores
    if n_solved == 1:
        coefficients[:, 1], left_out[:, 1] = -coefficients[:, 0], -left_out[:, 0]
    return _Regression(kernel, coefficients, left_out)


def gradient_products(data: Examples, L: Floats, ridge: float) -> Floats:
    """G of a Laplace regression under L, up to scale."""
    kernel = _Kernel(data.rows, L, LAPLACE_WIDTH, is_gaussian=False)
    distances, rows = kernel.distances(data.rows), single_precision(data.rows)
    K = np.exp(distances / -kernel.width)
    coefficients = _solve(_factor(K, ridge / data.weights), data.targets - data.shares)
    # The kernel has no gradient at its own centre.
    slopes = np.divide(K, distances, out=np.zeros_like(K), where=distances > 1e-3 * kernel.width)
    G = np.zeros((rows.shape[1], rows.shape[1]))
    for column in coefficients.T[: 1 if data.targets.shape[1] == 2 else None]:
        gradients = slopes @ (column[:, None] * rows) - (slopes @ column)[:, None] * rows
        G += gradients.T @ gradients
    return L.T @ L @ G @ L.T @ L


def matrix_power(G: Floats, power: float, *, is_diagonal: bool = False) -> Floats:
    """A power of G or of its diagonal, scaled so that its largest eigenvalue is 1."""
    values, vectors = (G.diagonal(), np.eye(len(G))) if is_diagonal else np.linalg.eigh(G)
    if values.max() <= 0:
        return np.eye(len(G))
    return (vectors * np.maximum(values / values.max(), 0) ** power) @ vectors.T


def _learned_maps(data: Examples, ridge: float) -> list[Floats]:
    """A map that weighs the columns, and one that mixes them too."""
    first, maps = gradient_products(data, np.eye(data.rows.shape[1]), ridge), []
    for is_diagonal in (True, False):
        L = matrix_power(first, POWERS[0], is_diagonal=is_diagonal)
        for power in POWERS[1:]:
            L = matrix_power(gradient_products(data, L, ridge), power, is_diagonal=is_diagonal)
        maps.append(L)
    return maps


def _calibrate(data: Examples, scores: Floats) -> tuple[float, Floats, float]:
    """The slope and the intercepts that make logits of these scores, and their total log loss."""
    scores, targets = scores.T.astype(float), data.targets.T
    prior = np.log(data.shares)

    def loss(point: Floats) -> tuple[float, Floats]:
        slope, shifts = np.exp(min(point[0], 10)), point[1:]
        logits = slope * scores + (prior + shifts)[:, None]
        value, errors = cross_entropy(logits, targets, data.weights)
        # The small penalties keep both finite where the classes are parted.
        gradient = [slope * (np.vdot(errors, scores) + 0.1), *(errors.sum(axis=1) + shifts)]
        return value + 0.1 * slope + shifts @ shifts / 2, np.array(gradient)

    point, values = minimise(loss, np.append(1.5, -prior / 2 + prior.mean() / 2), 12)
    return float(np.exp(min(point[0], 10))), prior + point[1:], values[-1]


class _Member:
    """One regression, or one for each fold, as a calibrated member of the teacher."""

    def __init__(
        self, data: Examples, regressions: Sequence[_Regression], held: Sequence[Ints] = ()
    ) -> None:
        self.regressions, self.left_out = regressions, regressions[0].left_out.copy()
        for regression, rows in zip(regressions, held, strict=False):
            self.left_out[rows] = regression.left_out[rows]
        self.slope, _, self.loss = _calibrate(data, self.left_out)
        is_wrong = (self.left_out + data.shares).argmax(axis=1) != data.targets.argmax(axis=1)
        self.error = float(np.average(is_wrong, weights=data.weights))

    @property
    def M(self) -> Floats:
        """The mean of its maps' matrices, each scaled to one spread of the rows."""
        kernels = [each.kernel for each in self.regressions]
        return np.mean([it.L.T @ it.L / (it.points.var(axis=0).sum() or 1) for it in kernels], 0)


def _members(data: Examples, folds: Sequence[tuple[Ints, Ints]]) -> list[_Member]:
    plain, held = np.eye(data.rows.shape[1]), [rows for _, rows in folds]
    members = [_Member(data, [each]) for each in ridge_regressions(data, plain, LAPLACE_RIDGES)]
    ridge = LAPLACE_RIDGES[int(np.argmin([member.loss for member in members]))]
    for maps in zip(*(_learned_maps(data.take(fit), ridge) for fit, _ in folds), strict=True):
        members.append(_Member(data, [ridge_regressions(data, L, [ridge])[0] for L in maps], held))
    best = min(members, key=lambda member: member.loss)
    best_maps = [each.kernel.L for each in best.regressions]
    gaussian = (ridge_regressions(data, L, GAUSSIAN_RIDGES, is_gaussian=True) for L in best_maps)
    members += [_Member(data, by_fold, held) for by_fold in zip(*gaussian, strict=True)]
    if data.targets.shape[1] <= MOST_HINGE_CLASSES:
        members.append(_Member(data, [_hinge_regression(data, plain)]))
    return members


class Teacher:
    """Gives calibrated logits for any row, and a matrix M under which the classes lie apart.

    `mixing_M` is that of the member that mixes the columns, if it is nearly the most accurate.
    """

    def __init__(self, data: Examples, folds: Sequence[tuple[Ints, Ints]]) -> None:
        members = _members(data, folds)
        shares = softmax([-member.loss / LOSS_SCALE for member in members])
        kept = [(it, each) for it, each in zip(shares, members, strict=True) if it > LEAST_SHARE]
        left_out = np.sum([share * each.slope * each.left_out for share, each in kept], axis=0)
        mean = sum(share * each.slope for share, each in kept)
        slope, self._intercepts, _ = _calibrate(data, left_out / mean)
        self._coefficients: dict[_Kernel, Floats] = {}
        self.M: Floats = np.sum([share * member.M for share, member in kept], axis=0)
        mixing, least = members[len(LAPLACE_RIDGES) + 1], min(each.error for each in members)
        self.mixing_M = mixing.M if folds and mixing.error <= least + MIXING_TOLERANCE else None
        for share, member in kept:
            for each in member.regressions:
                kernel, part = each.kernel, share / len(member.regressions)
                scaled = part * member.slope * slope / mean * each.coefficients
                self._coefficients[kernel] = self._coefficients.get(kernel, 0) + scaled
        self._n_rows = len(data.rows)

    def logits(self, rows: Floats) -> Floats:
        logits = np.tile(self._intercepts, (len(rows), 1))
        for block in row_blocks(len(rows), self._n_rows):
            for kernel, coefficients in self._coefficients.items():
                logits[block] += kernel(rows[block]) @ coefficients
        return logits
