"""Lemmas 2 and 3 on stability, and Theorem 3, beside what refits on a fixed embedding measure."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from goodsim.datasets.dataset import row_numbers
from goodsim.experiment.stages import Stages, once_for
from goodsim.jobs import checkpoint
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.bilinear_path import goodness_problem
from goodsim.models.similarities.interface import goodness_loss
from goodsim.solvers.arrays import Bools, Floats, Ints, largest_norm
from goodsim.solvers.bilinear import GoodnessProblem, solve_reduced
from goodsim.solvers.sampling import stratified_order
from goodsim.text import number

DELTA = 0.05
REPLACEMENTS = 25  # on each side of R
# Stands in for a τ that leaves no row outside R.
FALLBACK_TAU = 0.5
SUBSAMPLES, SUBSAMPLE_SIZES = 5, 8


@dataclass(frozen=True)
class Bounds:
    """The paper's bounds on stability and generalisation, as formulas."""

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


def _key(stages: Stages) -> Hashable:
    return stages.key(BILINEAR), stages.split.labels.positive


def _problem(stages: Stages, members: Ints) -> GoodnessProblem:
    rows, labels = stages.rows(BILINEAR)[members], stages.split.labels.take(members)
    return goodness_problem(stages.values, rows, labels)


def _refit(stages: Stages, problem: GoodnessProblem) -> tuple[Floats, Floats]:
    """Solve for A, and give it with the margin of every row of the table."""
    checkpoint()
    A = stages.settings.gamma * solve_reduced(problem).unit.values
    signs = stages.split.labels.orientation * stages.split.signs
    return A, signs * (stages.rows(BILINEAR) @ (A @ problem.mu))


def _bounds(stages: Stages) -> Bounds:
    tau = len(stages.reasonable_rows) / len(stages.split.train)
    return Bounds(_problem(stages, stages.split.train).price, stages.settings.gamma, tau)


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
    """Measure how far A and the loss move when a test row replaces one training row."""
    if np.ceil(stages.settings.tau * len(stages.split.train)) >= len(stages.split.train):
        stages = stages.changed(tau=FALLBACK_TAU)
    return _replacements(stages)


@once_for(_key)
def _replacements(stages: Stages) -> Replacements:
    split, settings, rows = stages.split, stages.settings, stages.rows(BILINEAR)
    n_rows, signs = len(split.train), split.labels.orientation * split.signs
    problem, random = _problem(stages, split.train), np.random.RandomState(settings.seed)
    inside = np.isin(np.arange(n_rows), problem.reasonable)
    sides = [np.flatnonzero(side) for side in (~inside, inside) if side.any()]
    # R may be a handful of rows, so one can be replaced more than once, by different newcomers.
    targets = np.concatenate([np.resize(random.permutation(side), REPLACEMENTS) for side in sides])
    newcomers = np.resize(random.permutation(split.test), len(targets))

    def matrix_and_losses(members: Ints) -> tuple[Floats, Floats]:
        A, margins = _refit(stages, replace(problem, X=rows[members], signs=signs[members]))
        return A, np.maximum(1 - margins / settings.gamma, 0)

    (A, losses), shifts = matrix_and_losses(split.train), []
    for replaced, newcomer in zip(split.train[targets], newcomers, strict=True):
        members = np.where(split.train == replaced, newcomer, split.train)
        new_A, new_losses = matrix_and_losses(members)
        shifts.append((np.linalg.norm(new_A - A), np.abs(new_losses - losses).max()))

    numbers, bounds = row_numbers(stages.dataset), _bounds(stages)
    matrix_shifts, loss_shifts = np.transpose(shifts)
    swaps = numbers[split.train[targets]], numbers[newcomers], inside[targets]
    limits = bounds.matrix_shift(n_rows), bounds.loss_shift(n_rows)
    return Replacements(settings.tau, *swaps, matrix_shifts, loss_shifts, *limits)


@dataclass(frozen=True)
class Generalisation:
    bounds: Bounds
    n_rows: int
    training_loss: float  # ε̂ as Explore has it, not yet divided
    test_loss: float
    sizes: Ints
    gaps: Floats  # |test − training| in the theorem's units, over draws × sizes
    broken_assumptions: tuple[str, ...]

    @property
    def bound(self) -> float:
        return self.bounds.generalisation(self.training_loss, self.n_rows)


@once_for(_key)
def generalisation(stages: Stages) -> Generalisation:
    """Compute the bound, and measure the gap on subsamples of the training rows."""
    split, settings, bounds = stages.split, stages.settings, _bounds(stages)

    def fit(members: Ints) -> tuple[float, float, float]:
        """Give the training loss, the test loss and ‖A‖."""
        A, margins = _refit(stages, _problem(stages, members))
        training = goodness_loss(margins[members], settings.gamma)
        test = goodness_loss(margins[split.test], settings.gamma)
        return training, test, float(np.linalg.norm(A))

    n_rows = len(split.train)
    fewest = max(2, min(10, n_rows // 4))
    sizes = np.unique(np.geomspace(fewest, n_rows, SUBSAMPLE_SIZES).round().astype(np.intp))
    random = np.random.RandomState(settings.seed)
    gaps = np.empty((SUBSAMPLES, len(sizes)))
    for draw in range(SUBSAMPLES):
        order = split.train[stratified_order(stages.training_labels.signs, random)]
        for position, size in enumerate(sizes):
            training, test, _ = fit(np.sort(order[:size]))
            gaps[draw, position] = bounds.bounded(abs(test - training))
    training, test, norm = fit(split.train)

    broken = []
    if norm > 1 + 1e-9:
        broken.append(
            f"The theorem assumes ‖A‖ ≤ 1, but here ‖A‖ = {number(norm)}, so it does not apply. "
            "Turn on the limit on the norm under “Kernel and solver”, or raise β."
        )
    if (longest := largest_norm(stages.rows(BILINEAR))) > 1 + 1e-9:
        broken.append(
            "The theorem assumes that every embedded point has a length of at most 1, but here one "
            f"has a length of {number(longest)}."
        )
    return Generalisation(bounds, n_rows, training, test, sizes, gaps, tuple(broken))
