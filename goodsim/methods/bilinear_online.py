"""K_A's online rule, as Explore replays it."""

from collections.abc import Sequence

import numpy as np

from goodsim.methods.bilinear_path import MatrixSimilarity, goodness_problem, matrix_of
from goodsim.methods.description import Fit, OnlineRule
from goodsim.methods.penalties import PENALTY_INFO
from goodsim.methods.spaces import Values
from goodsim.models.labels import Labels
from goodsim.models.similarities.interface import goodness_loss
from goodsim.models.similarities.online import (
    OnlineAgainstTheRest,
    OnlineBilinearSimilarity,
    learned_so_far,
)
from goodsim.solvers.arrays import Floats, Ints

FROBENIUS = PENALTY_INFO["frobenius"]


def _fit_batches(
    values: Values, rows: Floats, labels: Labels, batches: Sequence[Ints]
) -> list[Fit]:
    whole = goodness_problem(values, rows, labels)
    beta, gamma, signs = whole.price, values["gamma"], labels.orientation * labels.signs
    rule = OnlineAgainstTheRest if labels.has_many_classes else OnlineBilinearSimilarity
    model, whole_mu = rule(beta=beta, gamma=gamma), whole.mu

    def fit_after(batch: Ints) -> Fit:
        unit, mu = learned_so_far(model.partial_fit(rows[batch], signs[batch], classes=[-1, 1]))
        similarity = MatrixSimilarity.scaled_on(rows, unit)
        matrix = matrix_of(unit, gamma, mu, FROBENIUS.penalty)
        loss = goodness_loss(signs * (rows @ unit.times(whole_mu)), 1.0)
        rho = beta * gamma**2 / (mu @ mu) if mu.any() else np.inf
        objective = loss + beta * matrix.norm**2
        return Fit(similarity, matrix, similarity.scale, rho, objective, penalty_info=FROBENIUS)

    return list(map(fit_after, batches))


ONLINE = OnlineRule(
    "It uses the paper's penalty and τ = 1, with no class weights and no limit on ‖A‖.",
    {
        "penalty": FROBENIUS.name,
        "tau": 1.0,
        "max_norm": None,
        "class_weight": None,
        "solver": "auto",
    },
    _fit_batches,
)
