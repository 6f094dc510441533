"""Lemmas 2 and 3: how far A and the loss move when one training row is replaced."""

from dataclasses import dataclass, replace

import numpy as np

from goodsim.datasets.dataset import row_numbers
from goodsim.experiment.stages import Stages
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.bilinear_path import goodness_problem
from goodsim.solvers.arrays import Bools, Floats, Ints
from goodsim.solvers.bilinear import GoodnessProblem, solve_reduced
from goodsim.theory.bounds import Bounds
from goodsim.work import checkpoint

TRIALS = 25  # on each side of R
# Stands in for a τ that leaves no row outside R.
FALLBACK_TAU = 0.5


@dataclass(frozen=True)
class Replacements:
    tau: float
    replaced: Ints  # positions in the whole table
    newcomers: Ints
    is_reasonable: Bools
    matrix_shifts: Floats
    loss_shifts: Floats  # the largest over all rows of the table
    matrix_limit: float
    loss_limit: float


def replacements(stages: Stages) -> Replacements:
    """Refit with one training row replaced by a test row, many times, on a fixed embedding."""
    if np.ceil(stages.settings.tau * len(stages.split.train)) >= len(stages.split.train):
        stages = stages.changed(tau=FALLBACK_TAU)
    key = ("lemmas", stages.key(BILINEAR), stages.split.labels.positive)
    return stages.cached(key, lambda: _measure(stages)).value


def _measure(stages: Stages) -> Replacements:
    split, settings, rows = stages.split, stages.settings, stages.rows(BILINEAR)
    problem = goodness_problem(stages.values, rows[split.train], stages.training_labels)
    n_rows, signs = len(split.train), split.labels.orientation * split.signs

    def matrix_and_losses(program: GoodnessProblem) -> tuple[Floats, Floats]:
        A = settings.gamma * solve_reduced(program).unit.values
        return A, np.maximum(1 - signs * (rows @ (A @ program.mu)) / settings.gamma, 0)

    random = np.random.RandomState(settings.seed)
    inside = np.isin(np.arange(n_rows), problem.reasonable)
    # R may be a handful of rows, so one can be replaced more than once, by different newcomers.
    targets = np.concatenate(
        [
            np.resize(random.permutation(np.flatnonzero(side)), TRIALS)
            for side in (~inside, inside)
            if side.any()
        ]
    )
    newcomers = np.resize(random.permutation(split.test), len(targets))
    A, losses = matrix_and_losses(problem)
    shifts = []
    for target, newcomer in zip(targets, newcomers, strict=True):
        checkpoint()
        members = split.train.copy()
        members[target] = newcomer
        new_A, new_losses = matrix_and_losses(
            replace(problem, X=rows[members], signs=signs[members])
        )
        shifts.append((np.linalg.norm(new_A - A), np.abs(new_losses - losses).max()))
    bounds = Bounds(settings.beta, settings.gamma, len(problem.reasonable) / n_rows)
    matrix_shifts, loss_shifts = np.transpose(shifts)
    return Replacements(
        settings.tau,
        row_numbers(stages.dataset)[split.train[targets]],
        row_numbers(stages.dataset)[newcomers],
        inside[targets],
        matrix_shifts,
        loss_shifts,
        bounds.matrix_shift(n_rows),
        bounds.loss_shift(n_rows),
    )
