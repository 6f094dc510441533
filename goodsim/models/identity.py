"""The plain similarity, K_I."""

from typing import Any, Self

from goodsim.models.similarity import FactoredSimilarity
from goodsim.models.validation import training_rows
from goodsim.solvers.arrays import Floats, largest_norm


class IdentitySimilarity(FactoredSimilarity):
    """K_I(x, x′) = xᵀx′, over its largest value on the training rows. It learns nothing else."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the scale. The labels are not used."""
        self._length = largest_norm(training_rows(self, X)) or 1.0
        return self

    def _factors(self, X: Floats, Y: Floats) -> tuple[Floats, Floats]:
        return X / self._length, Y / self._length
