"""The paper's bounds on stability and generalisation, as formulas."""

import math
from dataclasses import dataclass

DELTA = 0.05


@dataclass(frozen=True)
class Bounds:
    beta: float
    gamma: float
    tau: float
    delta: float = DELTA

    @property
    def kappa(self) -> float:
        return (self.tau + 2 * self.beta * self.gamma) / (self.tau * self.beta * self.gamma**2)

    def matrix_shift(self, n_rows: float) -> float:
        """Lemma 2's bound on the change in A when one row is replaced."""
        return 1 / (self.beta * n_rows * self.gamma)

    def loss_shift(self, n_rows: float) -> float:
        """Lemma 3's bound on the change in the loss, which is also Theorem 3's first term."""
        return self.kappa / n_rows

    def deviation(self, n_rows: float) -> float:
        """Theorem 3's second term."""
        return (2 * self.kappa + 1) * math.sqrt(math.log(1 / self.delta) / (2 * n_rows))

    def bounded(self, loss: float) -> float:
        """Convert a hinge loss to Theorem 3's units."""
        return loss / (1 + 1 / self.gamma)

    @property
    def trivial(self) -> float:
        """The loss of A = 0. A bound at or above it is vacuous."""
        return self.bounded(1.0)

    def generalisation(self, training_loss: float, n_rows: float) -> float:
        """Theorem 3's bound on the loss on new points."""
        return self.bounded(training_loss) + self.loss_shift(n_rows) + self.deviation(n_rows)

    def rows_needed(self, training_loss: float) -> float:
        """The fewest rows at which the bound is not vacuous, at this training loss."""
        room = self.trivial - self.bounded(training_loss)
        if room <= 0:
            return math.inf
        # κ/N + c/√N = room is a quadratic in √N.
        c = self.deviation(1)
        root = (c + math.sqrt(c**2 + 4 * room * self.kappa)) / (2 * room)
        return float(math.floor(root**2) + 1)
