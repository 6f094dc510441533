"""A few points and a 2 × 2 matrix, whose margins can be checked with a pencil."""

from dataclasses import dataclass, replace
from string import ascii_lowercase

import numpy as np

from goodsim.models.similarities.interface import goodness_loss
from goodsim.sharing.drawing import GRID, Drawing
from goodsim.solvers.arrays import Floats
from goodsim.solvers.bilinear import GoodnessProblem, solve_reduced


@dataclass(frozen=True, eq=False)
class WorkedExample:
    """Points that are all reasonable, and are neither embedded nor scaled."""

    points: Floats
    signs: Floats
    A: Floats

    @property
    def names(self) -> str:
        return ascii_lowercase[: len(self.points)]

    @property
    def similarities(self) -> Floats:
        return self.points @ self.A @ self.points.T

    @property
    def margins(self) -> Floats:
        return self.signs * (self.similarities @ self.signs) / len(self.signs)

    @property
    def drawing(self) -> Drawing:
        places = np.round((self.points + 1) * GRID / 2)
        return Drawing.of(np.column_stack([places, self.signs > 0]).astype(int).tolist())

    def cost(self, beta: float, gamma: float) -> float:
        """Give the solver's objective: the mean loss, plus the penalty."""
        return goodness_loss(self.margins, gamma) + beta * float(np.sum(self.A**2))

    def solved(self, beta: float, gamma: float) -> "WorkedExample":
        """Return the same points with the A of least cost."""
        everyone = np.arange(len(self.signs))
        weights = np.ones(len(everyone))
        problem = GoodnessProblem(self.points, self.signs, weights, everyone, beta, gamma)
        return replace(self, A=gamma * solve_reduced(problem).unit.values)
