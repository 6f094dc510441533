"""Program (2) by stochastic subgradient steps, one row at a time and in constant memory.

This is Pegasos on the reduced form, with the average of Lacoste-Julien, Schmidt and Bach. Every row
that has been seen is a reasonable point, so μ, and with it ρ, moves too. There is no certificate.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import blas

from goodsim.jobs import checkpoint
from goodsim.solvers.arrays import Floats


@dataclass(frozen=True)
class OnlineState:
    n_seen: int
    mu: Floats
    iterate: Floats  # the v that the steps move
    average: Floats  # the v that is reported: the t-th iterate has weight t

    @classmethod
    def start(cls, width: int) -> Self:
        return cls(0, np.zeros(width), np.zeros(width), np.zeros(width))

    def after(self, Z: Floats, strength: float) -> "OnlineState":
        """Take a step for each row of Z, which is ℓx. `strength` is βγ²."""
        t, mu, v, average = self.n_seen, self.mu.copy(), self.iterate.copy(), self.average.copy()
        for z in Z:
            checkpoint()
            t += 1
            mu += (z - mu) / t
            inverse_rho, is_short = float(mu @ mu) / strength, z @ v < 1
            v *= 1 - 2 / (t + 1)
            if is_short:
                v += inverse_rho / (t + 1) * z
            # The optimum has ρ‖v‖² ≤ 1, since v = 0 scores 1.
            if (length := blas.dnrm2(v)) > (limit := math.sqrt(inverse_rho)):
                v *= limit / length
            average += 2 / (t + 1) * (v - average)
        return OnlineState(t, mu, v, average)
