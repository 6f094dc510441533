"""Raw attributes to rows in the unit ball."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state

from goodsim import rules
from goodsim.errors import DataError, warn
from goodsim.models.columns.scaling import ATTRIBUTE_SCALERS, BoxScaler, SphereScaler
from goodsim.models.validation import new_rows, training_rows
from goodsim.progress import long_call
from goodsim.solvers.arrays import Floats, Ints, row_blocks
from goodsim.solvers.kernel_pca import KernelComponents, KernelFit, fit_kernel_pca
from goodsim.solvers.threads import one_thread_if_small
from goodsim.text import number

# Above this many rows, the components are those of a sample (Nyström's method).
EXACT_ROWS = 3000
NYSTROEM_ROWS = 600
SCALING_ROWS = 20_000


def default_components(n_attributes: int) -> int:
    return int(np.clip(3 * n_attributes, 8, 256))


def attribute_scaler(
    rows: Floats, attribute_scaling: str, vector_columns: Sequence[int]
) -> BoxScaler:
    """Fit the scaler of that name, on rows of which at least two differ."""
    scaler = ATTRIBUTE_SCALERS[attribute_scaling].fit(rows, vector_columns)
    if not scaler.half_ranges.any():
        raise DataError(
            "All training rows are the same, so nothing tells them apart. Add a column that varies."
        )
    return scaler


@dataclass(eq=False, repr=False, kw_only=True)
class KernelEmbedding(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Map rows of numbers into the unit ball by kernel PCA, ready for a similarity.

    Missing values take their column's training median, and the attributes are scaled. Kernel PCA
    with a Gaussian kernel follows, so that a bilinear similarity on the result can draw curved
    boundaries. Last, the rows are scaled into the unit ball.

    Source: Schölkopf, Smola and Müller, Neural Computation 10, 1998.

    Parameters
    ----------
    random_state : int, RandomState or None, default=None
        Up to 3,000 rows the embedding is exact, and draws nothing. Above, this draws the sample
        whose components and mean distance are used. None acts as 0.
    vector_columns : sequence of int, default=()
        The positions of columns that are a vector's coordinates, centred and of about unit size.
        They all get one scale.
    sigma, n_components, kernel, scaling, attribute_scaling
        See `SLLC`.

    Attributes
    ----------
    sigma_ : float or None
        The kernel's absolute width, or None without a kernel.
    n_components_ : int
        The components kept, not counting the constant column.
    variance_captured_ : float
        Their share of the training rows' variance in the kernel's space.
    n_features_in_ : int
        The number of columns of X in `fit`.

    Examples
    --------
    >>> import numpy as np
    >>> from goodsim import KernelEmbedding, load_dataset
    >>> X = load_dataset("moons", size=100).X
    >>> rows = KernelEmbedding(n_components=5).fit_transform(X)
    >>> rows.shape  # five components, and the constant column
    (100, 6)
    >>> np.linalg.norm(rows[:3], axis=1).round(6)
    array([1., 1., 1.])
    """

    sigma: float = 1.0
    n_components: int | str | None = None
    kernel: str = "gaussian"
    scaling: str = "sphere"
    attribute_scaling: str = "range"
    random_state: Any = None
    vector_columns: Sequence[int] = ()

    _rules: ClassVar[rules.Rules] = rules.EMBEDDING | rules.SEEDED

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the medians, the scales and the kernel components.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            Rows of numbers, which may hold NaN.
        y : None, default=None
            Ignored.
        """
        self._fit(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Floats:
        """Fit, and embed the same rows, sooner than the two steps would apart.

        For X and y, see `KernelEmbedding.fit`.

        Returns
        -------
        embedded : ndarray of shape (n_samples, n_features_out)
            What `transform` gives for X.
        """
        rows, components = self._fit(X)
        return self._ball.transform(components) if len(rows) <= EXACT_ROWS else self._embed(rows)

    def _fit(self, X: Any) -> tuple[Floats, Floats]:
        """Give the checked rows, and the components of those that were used: all, or a sample."""
        rows = sample = training_rows(self, X, raw=True)
        attributes, pca = attribute_scaler(rows, self.attribute_scaling, self.vector_columns), None
        with one_thread_if_small(len(rows) ** 2):
            random = check_random_state(self.random_state or 0)
            if len(rows) > EXACT_ROWS:
                sample = rows[_sample_with_distinct_rows(rows, attributes, SCALING_ROWS, random)]
            components = attributes.transform(sample)
            if self.kernel == "gaussian":
                with long_call("Embedding"):
                    pca, components = self._kernel_pca(components)
        scaler = SphereScaler if self.scaling == "sphere" else BoxScaler
        self._set_steps(attributes, pca, scaler.fit(components))
        return rows, components

    def _kernel_pca(self, rows: Floats) -> tuple[KernelComponents, Floats]:
        """Fit components to scaled rows, and project those. Many rows must come shuffled."""
        is_exact = len(rows) <= EXACT_ROWS
        if self.n_components == "all":
            n_rows = count = len(rows) if is_exact else NYSTROEM_ROWS
        else:
            count = int(self.n_components or default_components(rows.shape[1]))
            n_rows = len(rows) if is_exact else max(NYSTROEM_ROWS, 4 * count)

        def fit(ordered: Floats) -> KernelFit:
            width = float(self.sigma * pdist(ordered[:EXACT_ROWS]).mean())
            return fit_kernel_pca(ordered[:n_rows], width, count)

        fitted = fit(rows)
        projected = fitted.projected if is_exact else fitted.components.project(rows)
        if fitted.has_ties and is_exact:
            # Among equal eigenvalues the rows' order would pick the vectors, so fix one order.
            order = np.lexsort(rows.T)
            fitted = fit(rows[order])
            projected = fitted.projected[np.argsort(order)]
        if fitted.is_too_narrow:
            warn(
                f"At σ = {number(self.sigma)} the kernel is so narrow that most training points "
                "are similar to no other point, so new points all get nearly the same score. "
                "Raise σ."
            )
        elif fitted.cuts_a_tie:
            warn(
                f"The last of the {count} components is an arbitrary choice among several of equal "
                "variance. Raise σ, or keep more components."
            )
        return fitted.components, projected

    def _set_steps(
        self, attributes: BoxScaler, pca: KernelComponents | None, ball: SphereScaler | BoxScaler
    ) -> None:
        self._attributes, self._pca, self._ball = attributes, pca, ball
        self.n_features_in_ = len(attributes.centres)
        self.sigma_ = pca.width if pca else None
        self.variance_captured_ = pca.variance_share if pca else 1.0
        self.n_components_ = pca.axes.shape[1] if pca else self.n_features_in_
        self._n_features_out = self.n_components_ + isinstance(ball, SphereScaler)

    def transform(self, X: Any) -> Floats:
        """Embed rows, with what `fit` learned. NaN takes the column's training median.

        For X, see `KernelEmbedding.fit`.

        Returns
        -------
        embedded : ndarray of shape (n_samples, n_features_out)
            `n_components_` columns, and one more with `scaling="sphere"`. With "box", a row
            beyond the training range can lie outside the unit ball.
        """
        return self._embed(new_rows(self, X, raw=True))

    def _embed(self, rows: Floats) -> Floats:
        embedded = np.empty((len(rows), self._n_features_out))
        with one_thread_if_small(len(rows) * self._n_features_out):
            for block in row_blocks(len(rows), max(rows.shape[1], self._n_features_out)):
                components = self._attributes.transform(rows[block])
                if self._pca is not None:
                    components = self._pca.project(components)
                embedded[block] = self._ball.transform(components)
        return embedded

    def _unnormalised_products(self, rows: Floats, weights: Floats) -> Floats:
        """`transform(rows) @ weights` on the sphere, but for a positive factor in each row.

        The weights fold into the kernel's axes, so no row is projected on all the components.
        """
        pca, ball = self._pca, self._ball
        assert pca
        assert isinstance(ball, SphereScaler)
        folded = replace(pca, axes=pca.axes @ (weights[:-1] / ball.constant).astype(pca.axes.dtype))
        return folded.project(self._attributes.transform(rows)) + weights[-1]

    def _stored_training_rows(self) -> Floats:
        """The training rows that it still holds, if scaled by range, or else their medians."""
        scaler, pca = self._attributes, self._pca
        if pca is None:
            return scaler.medians[None]
        return scaler.centres + pca.rows * pca.rows.shape[1] * scaler.half_ranges

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def numbers_stored(embedding: KernelEmbedding) -> int:
    """Count the numbers that the kernel keeps in order to embed a new row."""
    pca = embedding._pca
    return pca.rows.size + pca.axes.size + pca.column_means.size if pca else 0


def _sample_with_distinct_rows(
    rows: Floats, scaler: BoxScaler, size: int, random: np.random.RandomState
) -> Ints:
    """Draw the positions of a sample of rows, of which the first two differ.

    That keeps the mean distance, and so the kernel's width, above 0 on nearly constant rows.
    """
    column = rows[:, np.argmax(scaler.half_ranges > 0)]
    ends = [np.nanargmin(column), np.nanargmax(column)]
    order = random.permutation(len(rows))
    return np.concatenate([ends, order[~np.isin(order, ends)]])[:size]
