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
    side_sums: Floats  # of ℓx, for ℓ = −1 and +1
    side_sizes: Floats

    @classmethod
    def start(cls, width: int) -> Self:
        mu, iterate, average = np.zeros((3, width))
        return cls(0, mu, iterate, average, np.zeros((2, width)), np.zeros(2))

    def after(self, X: Floats, signs: Floats, strength: float, is_balanced: bool) -> "OnlineState":
        """Take a step for each row. `strength` is βγ². If balanced, each sign is half of μ."""
        t, mu, v, average = self.n_seen, self.mu.copy(), self.iterate.copy(), self.average.copy()
        sums, sizes = self.side_sums.copy(), self.side_sizes.copy()
        for z, side in zip(X * signs[:, None], (signs > 0).astype(int), strict=True):
            checkpoint()
            t += 1
            if is_balanced:
                sums[side] += z
                sizes[side] += 1
                mu = (0.5 / np.maximum(sizes, 1)) @ sums
            else:
                mu += (z - mu) / t
            inverse_rho, is_short = float(mu @ mu) / strength, z @ v < 1
            v *= 1 - 2 / (t + 1)
            if is_short:
                v += inverse_rho / (t + 1) * z
            # The optimum has ρ‖v‖² ≤ 1, since v = 0 scores 1.
            if (length := blas.dnrm2(v)) > (limit := math.sqrt(inverse_rho)):
                v *= limit / length
            average += 2 / (t + 1) * (v - average)
        return OnlineState(t, mu, v, average, sums, sizes)
