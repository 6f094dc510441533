"""The learned matrix, as plain numbers."""

from dataclasses import dataclass

import numpy as np

from goodsim.experiment.stages import Stages
from goodsim.methods.description import Description, Fit
from goodsim.solvers.arrays import Floats

SHOWN_SINGULAR_VALUES = 5


@dataclass(frozen=True)
class MatrixView:
    name: str
    values: Floats
    coordinate: str  # what a row or a column of it stands for
    singular_values: Floats
    norm: float
    factors: tuple[Floats, Floats] | None  # v and μ, if it should be their product up to scale

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self.singular_values > 1e-6 * self.singular_values[0]))


def matrix_view(stages: Stages, method: Description, fit: Fit) -> MatrixView:
    matrix, sign = fit.matrix, stages.split.labels.orientation
    assert matrix is not None
    factors = matrix.factors and (sign * matrix.factors[0], sign * matrix.factors[1])
    return MatrixView(
        matrix.name,
        matrix.values,
        method.space.coordinate,
        matrix.singular_values,
        matrix.norm,
        factors,
    )
