"""Kernel PCA with the Gaussian kernel.

scikit-learn's KernelPCA fails on a narrow kernel, whose eigenvalues are all equal, and keeps
components of pure rounding error on a wide one. The tests hold this one equal to it in between.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import LinAlgError, eigh
from scipy.spatial.distance import cdist

from goodsim.solvers.arrays import Floats, row_blocks

NEGLIGIBLE_EIGENVALUE = 1e-12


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
            kernel = _kernel_minus_one(X[block], self.rows, self.width)
            components[block] = _centre(kernel, self.column_means) @ self.axes
        return components


def fit_kernel_pca(X: Floats, width: float, n_components: int) -> KernelComponents:
    """X must have at least two distinct rows."""
    kernel = _kernel_minus_one(X, X, width)
    column_means = kernel.mean(axis=0)
    kernel = _centre(kernel, column_means)
    values, vectors = _leading_eigenpairs(kernel, min(n_components, len(X)))
    kept = values > NEGLIGIBLE_EIGENVALUE * values[0]
    values, vectors = values[kept], vectors[:, kept]
    share = min(1.0, float(values.sum() / np.trace(kernel)))
    return KernelComponents(X, width, column_means, fix_signs(vectors) / np.sqrt(values), share)


def fix_signs(columns: Floats) -> Floats:
    """Make each column's largest entry positive: the first such, where rounding alone differs."""
    sizes = np.abs(columns)
    largest = np.argmax(sizes >= sizes.max(axis=0) * (1 - 1e-9), axis=0)
    return columns * np.where(columns[largest, np.arange(columns.shape[1])] < 0, -1.0, 1.0)


def _kernel_minus_one(X: Floats, Y: Floats, width: float) -> Floats:
    # Centring removes any constant, and without the 1 a wide kernel keeps all its digits.
    exponents = cdist(X, Y, "sqeuclidean")
    with np.errstate(over="ignore"):
        exponents *= -0.5 / width**2
    return np.expm1(exponents, out=exponents)


def _centre(kernel: Floats, column_means: Floats) -> Floats:
    kernel -= column_means
    kernel -= kernel.mean(axis=1, keepdims=True)
    return kernel


def _leading_eigenpairs(matrix: Floats, count: int) -> tuple[Floats, Floats]:
    size = len(matrix)
    values = vectors = np.empty(0)
    if 4 * count < size:
        try:
            values, vectors = eigh(matrix, subset_by_index=(size - count, size - 1))
        except LinAlgError:
            values = np.empty(0)
    if len(values) < count:  # LAPACK cannot cut a subset out of a cluster of equal eigenvalues
        values, vectors = eigh(matrix, driver="evd")
    return values[::-1][:count], vectors[:, ::-1][:, :count]
