"""K_A, the paper's learned similarity, with its online rule, and under each penalty as a rival."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from goodsim import palette, rules
from goodsim.errors import DataError
from goodsim.methods import bilinear_notes, bilinear_path
from goodsim.methods.bilinear_path import MatrixSimilarity, goodness_problem, matrix_of
from goodsim.methods.description import PAPER, TUNED, Description, Fit, OnlineRule
from goodsim.methods.looks import Look
from goodsim.methods.parameters import BETA, GAMMA, PAPER_TAUS, TAU, logarithmic
from goodsim.methods.penalties import PENALTY_INFO, PenaltyInfo
from goodsim.methods.spaces import EMBEDDING, Values
from goodsim.models.labels import Labels
from goodsim.models.similarities import online
from goodsim.models.similarities.bilinear import BilinearSimilarity, fit_beta_path, learned_parts
from goodsim.models.similarities.interface import goodness_loss
from goodsim.solvers.arrays import Floats, Ints

DECADES = logarithmic(-7, -2)[::4]
# Half decades, over the range in which ρ changes predictions.
RHOS = logarithmic(-7, -1)[::2]
# Rows times entries of A. Beyond it, cvxpy keeps a page waiting for minutes.
MAX_CVXPY_COEFFICIENTS = 4_000_000
FROBENIUS = PENALTY_INFO["frobenius"]


def _learn(model: BilinearSimilarity, rows: Floats, labels: Labels) -> Fit:
    info = PENALTY_INFO[model.penalty]
    (n_rows, width), n_matrices = rows.shape, len(labels.one_vs_rest)
    n_coefficients = n_matrices * n_rows * info.penalty.n_unknowns(width)
    if model.solver == "cvxpy" and n_coefficients > MAX_CVXPY_COEFFICIENTS:
        most = max(1, int(np.sqrt(MAX_CVXPY_COEFFICIENTS / n_rows / n_matrices)) - 1)
        raise DataError(
            f"cvxpy would take minutes for {n_rows:,} rows and a {width} × {width} matrix. "
            f'Keep at most {most} components, or use the solver "auto", which finds the same A.'
        )
    signs = labels.orientation * labels.signs  # A is the same either way round
    (fitted,) = fit_beta_path(
        model, rows, signs, labels.weights, [model.beta], is_balanced=labels.has_many_classes
    )
    unit, mu, scale = learned_parts(fitted)
    matrix = matrix_of(unit, model.gamma, mu, info.penalty)
    margin_scale = scale / model.gamma
    return Fit(fitted, matrix, margin_scale, fitted.rho_, fitted.objective_, penalty_info=info)


def _fit_batches(
    values: Values, rows: Floats, labels: Labels, batches: Sequence[Ints]
) -> list[Fit]:
    """Run the online rule, as Explore replays it."""
    whole = goodness_problem(values, rows, labels)
    beta, gamma, signs = whole.price, values["gamma"], labels.orientation * labels.signs
    has_many = labels.has_many_classes
    rule = online.OnlineAgainstTheRest if has_many else online.OnlineBilinearSimilarity
    model, whole_mu = rule(beta=beta, gamma=gamma), whole.mu

    def fit_after(batch: Ints) -> Fit:
        fitted = model.partial_fit(rows[batch], signs[batch], classes=[-1, 1])
        unit, mu = online.learned_so_far(fitted)
        similarity = MatrixSimilarity.scaled_on(rows, unit)
        matrix = matrix_of(unit, gamma, mu, FROBENIUS.penalty)
        loss = goodness_loss(signs * (rows @ unit.times(whole_mu)), 1.0)
        rho = beta * gamma**2 / (mu @ mu) if mu.any() else np.inf
        objective = loss + beta * matrix.norm**2
        return Fit(similarity, matrix, similarity.scale, rho, objective, penalty_info=FROBENIUS)

    return list(map(fit_after, batches))


ONLINE = OnlineRule(
    "It uses the paper's penalty and τ = 1, with no class weights and no limit on ‖A‖.",
    {"penalty": "frobenius", "tau": 1.0, "max_norm": None, "class_weight": None, "solver": "auto"},
    _fit_batches,
)
BILINEAR = Description(
    "K_A",
    "The similarity K_A(x, x′) = xᵀA x′ is learned so that each point resembles its own class.",
    BilinearSimilarity,
    EMBEDDING,
    Look(palette.ORCHID, "star", "solid"),
    arguments={name: name for name in rules.BILINEAR} | {"seed": "random_state"},
    parameters=(BETA, GAMMA, TAU),
    grids={PAPER: {"beta": DECADES, "gamma": DECADES, "tau": PAPER_TAUS}, TUNED: {"rho": RHOS}},
    per_class=True,
    is_sllc=True,
    learn=_learn,
    fast_path=bilinear_path.fit_path,
    settings_of_cell=bilinear_path.rho_to_beta,
    idle_notes=bilinear_notes.idle_notes,
    why_not_live=bilinear_notes.why_not_live,
    neighbor_notes=bilinear_notes.neighbor_notes,
    online=ONLINE,
)


def _with_penalty(info: PenaltyInfo) -> Description:
    fixed = {"penalty": info.name} | ({} if info.takes_max_norm else {"max_norm": None})
    name, about = f"K_A-{info.name}", f"This is K_A with the penalty “{info.name}”."
    rival = replace(BILINEAR, name=name, about=about, look=info.look, fixed=fixed)
    return replace(rival, is_sllc=False, online=None)


# By their penalty. They share K_A's sliders.
PENALTY_RIVALS = {name: _with_penalty(info) for name, info in PENALTY_INFO.items()}
