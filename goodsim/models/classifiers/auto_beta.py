"""The closed rule behind `beta="auto"`."""

from numbers import Integral
from typing import Any

import numpy as np

from goodsim.models.labels import Labels
from goodsim.solvers.arrays import Floats, row_blocks, squared_norms
from goodsim.solvers.bilinear import GoodnessProblem
from goodsim.solvers.penalties import PENALTIES


def auto_beta(model: Any, rows: Floats, labels: Labels) -> float:
    """The β that gives an SLLC's penalty its usual ρ on these embedded rows.

    Many classes share one β, the geometric mean of their own.
    """
    penalty, counts, logs = PENALTIES[model.penalty], labels.counts, []
    seed = int(model.random_state) if isinstance(model.random_state, Integral) else 0
    centre, n_rows = counts @ rows / counts.sum(), counts.sum()
    for each in labels.one_vs_rest:
        reasonable = each.reasonable_points(model.tau, seed)
        mu = GoodnessProblem(rows, each.signs, counts, reasonable, 1.0, 1.0, counts=counts).mu
        if not mu.any():  # then β changes nothing
            continue
        squares = sum(
            counts[block] @ squared_norms(penalty.change_variables(rows[block] - centre, mu))
            for block in row_blocks(*rows.shape)
        )
        # A factor common to all class weights multiplies the loss, so it multiplies ρ too.
        rho = penalty.usual_rho(squares / n_rows, n_rows) * labels.weights.sum() / n_rows
        if rho > 0:
            logs.append(np.log(rho) + penalty.power * np.log(np.linalg.norm(mu) / model.gamma))
    return float(np.clip(np.exp(np.mean(logs)), 1e-50, 1e50)) if logs else 1.0
