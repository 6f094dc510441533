"""K_A, the paper's learned similarity, and K_A under each penalty as a rival."""

from dataclasses import replace

import numpy as np

from goodsim import palette, rules
from goodsim.errors import DataError
from goodsim.methods import bilinear_notes, bilinear_path
from goodsim.methods.bilinear_online import ONLINE
from goodsim.methods.description import PAPER, TUNED, Description, Fit
from goodsim.methods.looks import Look
from goodsim.methods.parameters import BETA, GAMMA, PAPER_TAUS, TAU, logarithmic
from goodsim.methods.penalties import PENALTY_INFO, PenaltyInfo
from goodsim.methods.spaces import EMBEDDING
from goodsim.models.labels import Labels
from goodsim.models.similarities.bilinear import BilinearSimilarity, fit_beta_path, learned_parts
from goodsim.solvers.arrays import Floats

DECADES = logarithmic(-7, -2)[::4]
# Half decades, over the range in which ρ changes predictions.
RHOS = logarithmic(-7, -1)[::2]
# Rows times entries of A. Beyond it, cvxpy keeps a page waiting for minutes.
MAX_CVXPY_COEFFICIENTS = 4_000_000


def _learn(model: BilinearSimilarity, rows: Floats, labels: Labels) -> Fit:
    info = PENALTY_INFO[model.penalty]
    if model.solver == "cvxpy":
        _refuse_slow_cvxpy(info, len(rows), rows.shape[1], len(labels.one_vs_rest))
    signs = labels.orientation * labels.signs  # A is the same either way round
    (fitted,) = fit_beta_path(
        model, rows, signs, labels.weights, [model.beta], is_balanced=labels.has_many_classes
    )
    unit, mu, scale = learned_parts(fitted)
    matrix = bilinear_path.matrix_of(unit, model.gamma, mu, info.penalty)
    return Fit(
        fitted, matrix, scale / model.gamma, fitted.rho_, fitted.objective_, penalty_info=info
    )


def _refuse_slow_cvxpy(info: PenaltyInfo, n_rows: int, width: int, n_matrices: int) -> None:
    if n_matrices * n_rows * info.penalty.n_unknowns(width) > MAX_CVXPY_COEFFICIENTS:
        most = max(1, int(np.sqrt(MAX_CVXPY_COEFFICIENTS / n_rows / n_matrices)) - 1)
        raise DataError(
            f"cvxpy would take minutes for {n_rows:,} rows and a {width} × {width} matrix. "
            f'Keep at most {most} components, or use the solver "auto", which finds the same A.'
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
    return replace(
        BILINEAR,
        name=f"K_A-{info.name}",
        about=f"This is K_A with the penalty “{info.name}”.",
        look=info.look,
        fixed=fixed,
        is_sllc=False,
        online=None,
    )


# By their penalty. They share K_A's sliders.
PENALTY_RIVALS = {name: _with_penalty(info) for name, info in PENALTY_INFO.items()}
