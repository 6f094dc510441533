"""K_A, the paper's learned similarity."""

import numpy as np

from goodsim import palette, rules
from goodsim.errors import DataError
from goodsim.methods import rank_one
from goodsim.methods.description import PAPER, TUNED, Description, Fit, Look, Matrix
from goodsim.methods.parameters import BETA, GAMMA, PAPER_TAUS, TAU, logarithmic
from goodsim.methods.spaces import EMBEDDING
from goodsim.models.bilinear import BilinearSimilarity, fit_beta_path, mu_and_scale
from goodsim.models.labels import Labels
from goodsim.solvers.arrays import Floats

DECADES = logarithmic(-7, -2)[::4]
# Half decades, over the range in which ρ changes predictions.
RHOS = logarithmic(-7, -1)[::2]
# Rows times entries of A. Beyond it, cvxpy keeps a page waiting for minutes.
MAX_CVXPY_COEFFICIENTS = 4_000_000


def _learn(model: BilinearSimilarity, rows: Floats, labels: Labels) -> Fit:
    if model.solver == "cvxpy":
        _refuse_slow_cvxpy(len(rows), rows.shape[1], len(labels.one_vs_rest))
    signs = labels.orientation * labels.signs  # A is the same either way round
    (fitted,) = fit_beta_path(model, rows, signs, labels.weights, [model.beta])
    mu, scale = mu_and_scale(fitted)
    matrix = Matrix("A", fitted.A_, factors=(fitted.A_ @ mu / model.gamma, mu))
    return Fit(fitted, matrix, scale / model.gamma, fitted.rho_, fitted.objective_)


def _refuse_slow_cvxpy(n_rows: int, width: int, n_matrices: int) -> None:
    if n_matrices * n_rows * width**2 > MAX_CVXPY_COEFFICIENTS:
        most = max(1, int(np.sqrt(MAX_CVXPY_COEFFICIENTS / n_rows / n_matrices)) - 1)
        raise DataError(
            f"cvxpy would take minutes for {n_rows:,} rows and a {width} × {width} matrix. "
            f'Keep at most {most} components, or use the solver "auto", which finds the same A.'
        )


BILINEAR = Description(
    "K_A",
    "The similarity K_A(x, x′) = xᵀA x′ is learned so that each point resembles its own class. "
    "Drag β, and watch.",
    BilinearSimilarity,
    EMBEDDING,
    Look(palette.ORCHID, "star", "solid"),
    arguments={name: name for name in rules.BILINEAR} | {"seed": "random_state"},
    parameters=(BETA, GAMMA, TAU),
    grids={PAPER: {"beta": DECADES, "gamma": DECADES, "tau": PAPER_TAUS}, TUNED: {"rho": RHOS}},
    per_class=True,
    is_sllc=True,
    learn=_learn,
    fast_path=rank_one.fit_path,
    settings_of_cell=rank_one.rho_to_beta,
    idle_notes=rank_one.idle_notes,
    why_not_live=rank_one.why_not_live,
    neighbor_notes=rank_one.neighbor_notes,
)
