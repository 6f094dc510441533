"""Raw attributes to rows in the unit ball."""

from typing import Any, Self

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags

from goodsim.errors import DataError
from goodsim.models.scaling import BoxScaler, SphereScaler
from goodsim.models.validation import new_rows, training_rows
from goodsim.solvers.arrays import Floats
from goodsim.solvers.kernel_pca import KernelComponents, fit_kernel_pca
from goodsim.solvers.threads import one_thread_if_small

MAX_KERNEL_ROWS = 10_000


def default_components(n_attributes: int) -> int:
    return int(np.clip(3 * n_attributes, 8, 256))


class KernelEmbedding(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Fill gaps, scale the attributes, apply kernel PCA, and bring rows into the unit ball.

    Parameters
    ----------
    sigma : float, default=1.0
        The Gaussian kernel's width, as a multiple of the mean distance between training rows.
    n_components : int or None, default=None
        How many components to keep. None is three for each attribute, from 8 to 256.
        Components with no variance are dropped.
    kernel : {"gaussian", "none"}, default="gaussian"
        "none" skips kernel PCA, and with it `sigma` and `n_components`.
    scaling : {"sphere", "box"}, default="sphere"
        "sphere" appends a constant column and gives each row length 1. "box" takes each of the
        d components to [−1/d, 1/d].
    random_state : int, RandomState or None, default=None
        The embedding is exact and draws nothing, so every value gives the same result.

    Attributes
    ----------
    sigma_ : float or None
        The kernel's absolute width, or None without a kernel.
    n_components_ : int
        The components kept, not counting the constant column.
    variance_captured_ : float
        Their share of the training rows' variance in the kernel's space.
    """

    def __init__(
        self,
        *,
        sigma: float = 1.0,
        n_components: int | None = None,
        kernel: str = "gaussian",
        scaling: str = "sphere",
        random_state: Any = None,
    ) -> None:
        self.sigma = sigma
        self.n_components = n_components
        self.kernel = kernel
        self.scaling = scaling
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the embedding from these rows. NaN is filled in with the column's median."""
        rows = training_rows(self, X, raw=True)
        self._attributes = BoxScaler.fit(rows)
        components = self._attributes.transform(rows)
        if not np.ptp(components, axis=0).any():
            raise DataError(
                "All training rows are the same, so nothing tells them apart. "
                "Add a column that varies."
            )
        self._pca: KernelComponents | None = None
        self.sigma_: float | None = None
        self.variance_captured_ = 1.0
        if self.kernel == "gaussian":
            components = self._fit_kernel(components)
        scaler = SphereScaler if self.scaling == "sphere" else BoxScaler
        self._ball: SphereScaler | BoxScaler = scaler.fit(components)
        self.n_components_ = components.shape[1]
        self._n_features_out = self.n_components_ + (self.scaling == "sphere")
        return self

    def _fit_kernel(self, scaled: Floats) -> Floats:
        if len(scaled) > MAX_KERNEL_ROWS:
            raise DataError(
                f"Kernel PCA takes at most {MAX_KERNEL_ROWS:,} training rows, and there are "
                f'{len(scaled):,}. Fit the embedding on a sample, or use kernel="none".'
            )
        self.sigma_ = float(self.sigma * pdist(scaled).mean())
        count = self.n_components or default_components(scaled.shape[1])
        with one_thread_if_small(len(scaled) ** 2):
            self._pca = fit_kernel_pca(scaled, self.sigma_, count)
            self.variance_captured_ = self._pca.variance_share
            return self._pca.project(scaled)

    def transform(self, X: Any) -> Floats:
        """The embedded rows."""
        rows = new_rows(self, X, raw=True)
        components = self._attributes.transform(rows)
        if self._pca is not None:
            with one_thread_if_small(len(self._pca.rows) ** 2):
                components = self._pca.project(components)
        return self._ball.transform(components)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
