"""The learned distance that the paper compares with."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags

from goodsim import rules
from goodsim.errors import DataError, warn
from goodsim.models.similarity import FactoredSimilarity
from goodsim.models.validation import encode_classes, new_rows, training_rows
from goodsim.solvers.arrays import Floats
from goodsim.solvers.lmnn import solve_lmnn
from goodsim.solvers.neighbors import distance_factors, squared_diameter


class LMNN(ClassNamePrefixFeaturesOutMixin, TransformerMixin, FactoredSimilarity):
    """Large-margin nearest neighbours (Weinberger and Saul, 2009).

    Learns a map L that pulls each row's nearest rows of its class in, and pushes rows of other
    classes a margin further out. As a similarity it is 1 − 2‖L(x − x′)‖²/D², where D is the
    largest distance between training rows.

    Parameters
    ----------
    n_neighbors : int, default=3
        Target neighbours for each row. A class too small for them gets fewer, and a warning.
    push_weight : float, default=0.5
        The weight of pushing; pulling has the rest.
    ridge : float, default=0.05
        A penalty on ‖L‖²_F, against overfitting in many dimensions. 0 is the original objective.

    Attributes
    ----------
    components_ : ndarray of shape (n_features, n_features)
        L.
    classes_ : ndarray
    objective_ : float
        The objective reached, ridge term included.
    n_iter_ : int
    """

    _rules: ClassVar[dict[str, rules.Rule]] = rules.LMNN

    def __init__(
        self, *, n_neighbors: int = 3, push_weight: float = 0.5, ridge: float = 0.05
    ) -> None:
        self.n_neighbors = n_neighbors
        self.push_weight = push_weight
        self.ridge = ridge

    def fit(self, X: Any, y: Any) -> Self:
        """Learn L."""
        rows = training_rows(self, X)
        self.classes_, codes = encode_classes(rows, y)
        if not np.ptp(rows, axis=0).any():
            raise DataError(
                "All training rows are the same, so there are no distances to learn. "
                "Add a column that varies."
            )
        sizes = np.bincount(codes)
        for label, size in zip(self.classes_.tolist(), sizes, strict=True):
            if size <= self.n_neighbors:
                warn(
                    f"LMNN gives the rows of class {label!r} {size - 1} target neighbours in "
                    f"place of {self.n_neighbors}, as the class has only {size} in training."
                )
        count = max(1, min(self.n_neighbors, int(sizes.max()) - 1))
        solved = solve_lmnn(rows, codes, count, self.push_weight, self.ridge)
        if not solved.converged:
            warn(
                f"LMNN was still improving after {solved.n_iterations} iterations. "
                "Raise its ridge.",
                ConvergenceWarning,
            )
        self.components_, self.objective_ = solved.L, solved.objective
        self.n_iter_ = solved.n_iterations
        self._n_features_out = rows.shape[1]
        self._centre = rows.mean(axis=0)
        self._squared_diameter = squared_diameter(self._centred_map(rows)) or 1.0
        return self

    def transform(self, X: Any) -> Floats:
        """L x for each row."""
        return new_rows(self, X) @ self.components_.T

    def _centred_map(self, X: Floats) -> Floats:
        return (X - self._centre) @ self.components_.T

    def _factors(self, X: Floats, Y: Floats) -> tuple[Floats, Floats]:
        shrink = np.sqrt(2 / self._squared_diameter)
        U, W = distance_factors(shrink * self._centred_map(X), shrink * self._centred_map(Y))
        W[:, -1] -= 1.0  # U's last column is all ones, so U Wᵀ becomes the distance less 1
        return U, -W

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
