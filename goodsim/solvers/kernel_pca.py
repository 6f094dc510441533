"""Kernel PCA with the Gaussian kernel.

scikit-learn's KernelPCA fails on a narrow kernel, whose eigenvalues are all equal, and keeps
components of pure rounding error on a wide one. The tests hold this one equal to it in between.
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy.linalg import LinAlgError, eigh, eigh_tridiagonal, lapack
from scipy.linalg.blas import dsymv
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh
from scipy.spatial.distance import cdist, pdist, squareform

from goodsim.jobs import checkpoint
from goodsim.solvers.arrays import Floats, row_blocks, single_precision, squared_distances

NEGLIGIBLE_EIGENVALUE = 1e-12
# Eigenvalues that differ by less than this share are equal: rounding then picks their vectors.
EQUAL_EIGENVALUES = 1e-9
# A row whose kernel with every other is below this is isolated: the constant column outweighs it.
NEGLIGIBLE_KERNEL = 1e-6
FEW_COPIES = 3
CACHED_CELLS = 1 << 15  # a block of this size stays in the processor's cache
# On wider rows a matrix product finds distances several times sooner than differences do.
NARROW_COLUMNS = 32
# With fewer rows than this, in all or for each eigenpair, LAPACK is as quick as Lanczos's method.
LANCZOS_ROWS, LANCZOS_ROWS_PER_PAIR = 900, 12
# So many components are found and kept in single precision, in half the time and room, if each
# eigenvalue is at least this share of the matrix's norm. Rounding is a hundred times smaller.
MANY_COMPONENTS, CLEAR_EIGENVALUE = 750, 1e-5


@dataclass(frozen=True)
class KernelComponents:
    rows: Floats
    width: float
    column_means: Floats
    axes: Floats
    variance_share: float

    def project(self, X: Floats) -> Floats:
        precision, components = self.axes.dtype, np.empty((len(X), self.axes.shape[1]))
        # Centring the axes in place of each row's kernel saves three passes over it.
        axes = self.axes - self.axes.mean(axis=0, dtype=float).astype(precision)
        for block in row_blocks(len(X), len(self.rows), CACHED_CELLS + axes.size // 4):
            squares = _squared_distances(X[block], self.rows, precision)
            components[block] = _kernel_minus_one(squares, self.width) @ axes
        components -= self.column_means.astype(precision) @ axes
        return components


@dataclass(frozen=True)
class KernelFit:
    """The components, and what else their fit has found."""

    components: KernelComponents
    projected: Floats  # the rows that they were fitted on
    has_ties: bool  # whether a component has the same variance as another, kept or not
    cuts_a_tie: bool  # whether the first that is left out has the same as the last that is kept
    is_too_narrow: bool  # whether most rows are isolated


def fit_kernel_pca(X: Floats, width: float, n_components: int) -> KernelFit:
    """Find the leading components. X must have at least two distinct rows."""
    kernel = squareform(_kernel_minus_one(pdist(X, "sqeuclidean"), width))
    is_too_narrow = _is_too_narrow(kernel)
    column_means = kernel.mean(axis=0)
    kernel -= column_means
    kernel -= kernel.mean(axis=1, keepdims=True)
    count = min(n_components + 1, len(X))
    is_single = count > MANY_COMPONENTS and not is_too_narrow
    if is_single := is_single and _has_clear_eigenvalues(kernel, count):
        kernel = single_precision(kernel)
    values, vectors = _leading_eigenpairs(kernel, count)
    values = values[values > NEGLIGIBLE_EIGENVALUE * values[0]]
    is_tied = values[1:] >= values[:-1] * (1 - EQUAL_EIGENVALUES)
    values = values[:n_components]
    axes = fix_signs(vectors[:, : len(values)]) / np.sqrt(values)
    share = min(1.0, float(values.sum() / np.trace(kernel)))
    components = KernelComponents(X, width, column_means, axes, share)
    projected = (axes * values).astype(float) if is_single else kernel @ axes
    has_ties, cuts_a_tie = bool(is_tied.any()), bool(is_tied[n_components - 1 :].any())
    return KernelFit(components, projected, has_ties, cuts_a_tie, is_too_narrow)


def _has_clear_eigenvalues(matrix: Floats, count: int) -> bool:
    """Whether `count` are above CLEAR_EIGENVALUE. By interlacing, the leading block's suffice."""
    corner = matrix[:count, :count] - CLEAR_EIGENVALUE * np.linalg.norm(matrix) * np.eye(count)
    return not lapack.dpotrf(corner.T, overwrite_a=1)[1]


def _is_too_narrow(kernel_minus_one: Floats) -> bool:
    """Whether most rows are similar only to their own copies, and those copies are few."""
    n_copies = np.count_nonzero(kernel_minus_one == 0, axis=1)
    n_seen = np.count_nonzero(kernel_minus_one > NEGLIGIBLE_KERNEL - 1, axis=1)
    return bool(np.mean((n_seen == n_copies) & (n_copies <= FEW_COPIES)) > 0.5)


def fix_signs(columns: Floats) -> Floats:
    """Make each column's largest entry positive: the first such, where rounding alone differs."""
    sizes = np.abs(columns)
    largest = np.argmax(sizes >= sizes.max(axis=0) * (1 - 1e-9), axis=0)
    return np.where(columns[largest, np.arange(columns.shape[1])] < 0, -columns, columns)


def _squared_distances(X: Floats, Y: Floats, precision: np.dtype) -> Floats:
    if X.shape[1] <= NARROW_COLUMNS and precision == np.float64:
        return cdist(X, Y, "sqeuclidean")
    centre = Y.mean(axis=0)  # short rows lose fewer digits in the product
    # A row far beyond the others has a kernel of 0 either way, and its square must not overflow.
    first, second = (np.clip(rows - centre, -1e15, 1e15).astype(precision) for rows in (X, Y))
    return squared_distances(first, second)


def _kernel_minus_one(squares: Floats, width: float) -> Floats:
    # Centring removes any constant, and without the 1 a wide kernel keeps all its digits.
    with np.errstate(over="ignore"):
        squares *= -0.5 / width**2  # overwritten, to save memory
    return np.expm1(squares, out=squares)


def _leading_eigenpairs(matrix: Floats, count: int) -> tuple[Floats, Floats]:
    size = len(matrix)
    if found := lanczos_eigenpairs(matrix, count):
        return found
    if matrix.dtype == np.float32:  # as eigh does, but only the wanted vectors are turned back
        reflectors, diagonal, beside, scales, _ = lapack.ssytrd(matrix.T, 1, 64 * size)
        values, vectors = eigh_tridiagonal(diagonal, beside)
        vectors = vectors[:, : -count - 1 : -1].copy("F")
        reflectors = reflectors[1:, :-1]
        vectors[1:] = lapack.sormqr("L", "N", reflectors, scales, vectors[1:], 128 * size)[0]
        return values[: -count - 1 : -1], vectors
    values = vectors = np.empty(0)
    if size < LANCZOS_ROWS / 2:  # NumPy lets other threads run meanwhile, unlike SciPy
        values, vectors = np.linalg.eigh(matrix)
    elif 4 * count < size:
        with suppress(LinAlgError):
            values, vectors = eigh(matrix, subset_by_index=(size - count, size - 1))
    if len(values) < count:  # LAPACK cannot cut a subset out of a cluster of equal eigenvalues
        values, vectors = eigh(matrix, driver="evd")
    return values[::-1][:count], vectors[:, ::-1][:, :count]


def lanczos_eigenpairs(matrix: Floats, count: int) -> tuple[Floats, Floats] | None:
    """Give the values, largest first, and their vectors; or None where LAPACK would do better."""
    if len(matrix) < max(LANCZOS_ROWS, LANCZOS_ROWS_PER_PAIR * count):
        return None
    # ARPACK's tolerance is relative to each value. Unshifted, it would refine mere rounding error.
    shift = np.linalg.norm(matrix)

    def multiply(vector: Floats) -> Floats:
        checkpoint()
        return dsymv(1.0, matrix.T, vector) + shift * vector  # it reads only half of the matrix

    operator = LinearOperator(matrix.shape, multiply, dtype=np.float64)
    start = np.random.default_rng(0).standard_normal(len(matrix))
    basis_size = count + max(20, count // 2)
    try:
        values, vectors = eigsh(operator, count, which="LA", v0=start, ncv=basis_size, maxiter=30)
    except ArpackError:
        return None
    values -= shift
    # The method can miss some copies of a repeated eigenvalue.
    is_repeated = (values[:-1] > values[1:] * (1 - 1e-6)) & (values[1:] > 1e-14 * values[-1])
    return None if is_repeated.any() else (values[::-1], vectors[:, ::-1])
