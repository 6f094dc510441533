"""A square matrix that is stored as low-rank factors and a diagonal."""

from dataclasses import dataclass

import numpy as np

from goodsim.lazy import cached_property
from goodsim.solvers.arrays import Floats


@dataclass(frozen=True)
class StructuredMatrix:
    """left @ right.T + diag(diagonal). The optimal A has this form under every penalty."""

    left: Floats
    right: Floats
    diagonal: Floats | None = None

    @classmethod
    def from_diagonal(cls, diagonal: Floats) -> "StructuredMatrix":
        no_columns = np.empty((len(diagonal), 0))
        return cls(no_columns, no_columns, diagonal)

    def scaled(self, factor: float) -> "StructuredMatrix":
        diagonal = None if self.diagonal is None else factor * self.diagonal
        return StructuredMatrix(factor * self.left, self.right, diagonal)

    @property
    def values(self) -> Floats:
        product = self.left @ self.right.T
        return product if self.diagonal is None else product + np.diag(self.diagonal)

    @property
    def factors(self) -> tuple[Floats, Floats]:
        """L and R, with few columns if that is possible, such that the matrix is L @ R.T."""
        if self.diagonal is None:
            return self.left, self.right
        return self.values, np.eye(len(self.diagonal))

    @property
    def n_numbers(self) -> int:
        return self.left.size + self.right.size + (0 if self.diagonal is None else len(self.left))

    def times(self, vector: Floats) -> Floats:
        product = self.left @ (vector @ self.right)
        return product if self.diagonal is None else product + self.diagonal * vector

    @cached_property
    def singular_values(self) -> Floats:
        """All the singular values, the largest first."""
        if self.diagonal is None:
            core = np.linalg.qr(self.left).R @ np.linalg.qr(self.right).R.T
        else:
            core = self.values
        return np.pad(np.linalg.svd(core, compute_uv=False), (0, len(self.left) - len(core)))

    @cached_property
    def norm(self) -> float:
        return float(np.linalg.norm(self.values))
