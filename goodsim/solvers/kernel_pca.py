"""Kernel PCA with the Gaussian kernel.

scikit-learn's KernelPCA fails on a narrow kernel, whose eigenvalues are all equal, and keeps
components of pure rounding error on a wide one. The tests hold this one equal to it in between.
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy.linalg import LinAlgError, eigh
from scipy.linalg.blas import dsymv
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh
from scipy.spatial.distance import cdist, pdist, squareform

from goodsim.jobs import checkpoint
from goodsim.solvers.arrays import Floats, row_blocks, squared_norms

NEGLIGIBLE_EIGENVALUE = 1e-12
# Eigenvalues that differ by less than this share are equal: rounding then picks their vectors.
EQUAL_EIGENVALUES = 1e-9
# A row whose kernel with every other is below this is isolated: the constant column outweighs it.
NEGLIGIBLE_KERNEL = 1e-6
FEW_COPIES = 3
# On wider rows a matrix product finds distances several times sooner than differences do.
NARROW_COLUMNS = 64
# With fewer rows than this, in all or for each eigenpair, LAPACK is as quick as Lanczos's method.
LANCZOS_ROWS, LANCZOS_ROWS_PER_PAIR = 1200, 12


@dataclass(frozen=True)
class KernelComponents:
    rows: Floats
    width: float
    column_means: Floats
    axes: Floats
    variance_share: float

    def project(self, X: Floats) -> Floats:
        components = np.empty((len(X), self.axes.shape[1]))
        for block in row_blocks(len(X), len(self.rows)):
            kernel = _kernel_minus_one(_squared_distances(X[block], self.rows), self.width)
            components[block] = _centre(kernel, self.column_means) @ self.axes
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
    kernel = _centre(kernel, column_means)
    values, vectors = _leading_eigenpairs(kernel, min(n_components + 1, len(X)))
    values = values[values > NEGLIGIBLE_EIGENVALUE * values[0]]
    is_tied = values[1:] > values[:-1] * (1 - EQUAL_EIGENVALUES)
    values = values[:n_components]
    axes = fix_signs(vectors[:, : len(values)]) / np.sqrt(values)
    share = min(1.0, float(values.sum() / np.trace(kernel)))
    return KernelFit(
        KernelComponents(X, width, column_means, axes, share),
        kernel @ axes,
        has_ties=bool(is_tied.any()),
        cuts_a_tie=bool(is_tied[n_components - 1 :].any()),
        is_too_narrow=is_too_narrow,
    )


def _is_too_narrow(kernel_minus_one: Floats) -> bool:
    """Whether most rows are similar only to their own copies, and those copies are few."""
    n_copies = np.count_nonzero(kernel_minus_one == 0, axis=1)
    n_seen = np.count_nonzero(kernel_minus_one > NEGLIGIBLE_KERNEL - 1, axis=1)
    return bool(np.mean((n_seen == n_copies) & (n_copies <= FEW_COPIES)) > 0.5)


def fix_signs(columns: Floats) -> Floats:
    """Make each column's largest entry positive: the first such, where rounding alone differs."""
    sizes = np.abs(columns)
    largest = np.argmax(sizes >= sizes.max(axis=0) * (1 - 1e-9), axis=0)
    return columns * np.where(columns[largest, np.arange(columns.shape[1])] < 0, -1.0, 1.0)


def _squared_distances(X: Floats, Y: Floats) -> Floats:
    if X.shape[1] <= NARROW_COLUMNS:
        return cdist(X, Y, "sqeuclidean")
    centre = Y.mean(axis=0)  # short rows lose fewer digits in the product
    X, Y = X - centre, Y - centre
    return np.maximum(squared_norms(X)[:, None] + squared_norms(Y) - 2 * X @ Y.T, 0.0)


def _kernel_minus_one(squared_distances: Floats, width: float) -> Floats:
    # Centring removes any constant, and without the 1 a wide kernel keeps all its digits.
    exponents = squared_distances  # overwritten, to save memory
    with np.errstate(over="ignore"):
        exponents *= -0.5 / width**2
    return np.expm1(exponents, out=exponents)


def _centre(kernel: Floats, column_means: Floats) -> Floats:
    kernel -= column_means
    kernel -= kernel.mean(axis=1, keepdims=True)
    return kernel


def _leading_eigenpairs(matrix: Floats, count: int) -> tuple[Floats, Floats]:
    size = len(matrix)
    if found := lanczos_eigenpairs(matrix, count):
        return found
    values = vectors = np.empty(0)
    if 4 * count < size:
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
