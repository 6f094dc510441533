"""Theorem 3, beside the gap between test and training loss that is measured."""

from dataclasses import dataclass

import numpy as np

from goodsim.experiment.stages import Stages
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.bilinear_path import goodness_problem
from goodsim.models.similarities.interface import goodness_loss
from goodsim.solvers.arrays import Floats, Ints, largest_norm
from goodsim.solvers.bilinear import solve_reduced
from goodsim.solvers.sampling import stratified_order
from goodsim.text import number
from goodsim.theory.bounds import Bounds
from goodsim.work import checkpoint

DRAWS = 5
SIZES = 8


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

    @property
    def is_vacuous(self) -> bool:
        return self.bound >= self.bounds.trivial


def generalisation(stages: Stages) -> Generalisation:
    """Compute the bound, and measure the gap on subsamples of the training rows."""
    key = ("theorem 3", stages.key(BILINEAR), stages.split.labels.positive)
    return stages.cached(key, lambda: _measure(stages)).value


def _measure(stages: Stages) -> Generalisation:
    split, settings, rows = stages.split, stages.settings, stages.rows(BILINEAR)
    n_rows, signs = len(split.train), split.labels.orientation * split.signs

    def fit(members: Ints) -> tuple[float, float, float]:
        """Training loss, test loss and ‖A‖, with the embedding held fixed."""
        problem = goodness_problem(stages.values, rows[members], split.labels.take(members))
        A = settings.gamma * solve_reduced(problem).unit.values
        margins = signs * (rows @ (A @ problem.mu))
        training, test = (
            goodness_loss(margins[part], settings.gamma) for part in (members, split.test)
        )
        return training, test, float(np.linalg.norm(A))

    whole = goodness_problem(stages.values, rows[split.train], stages.training_labels)
    bounds = Bounds(settings.beta, settings.gamma, len(whole.reasonable) / n_rows)
    fewest = max(2, min(10, n_rows // 4))
    sizes = np.unique(np.geomspace(fewest, n_rows, SIZES).round().astype(np.intp))
    random = np.random.RandomState(settings.seed)
    gaps = np.empty((DRAWS, len(sizes)))
    for draw in range(DRAWS):
        order = split.train[stratified_order(stages.training_labels.signs, random)]
        for position, size in enumerate(sizes):
            checkpoint()
            training, test, _ = fit(np.sort(order[:size]))
            gaps[draw, position] = bounds.bounded(abs(test - training))
    training, test, norm = fit(split.train)

    broken = []
    if norm > 1 + 1e-9:
        broken.append(
            f"The theorem assumes ‖A‖ ≤ 1, but here ‖A‖ = {number(norm)}, so it does not apply. "
            "Turn on the limit on the norm under “Kernel and solver”, or raise β."
        )
    if (longest := largest_norm(rows)) > 1 + 1e-9:
        broken.append(
            "The theorem assumes that every embedded point has a length of at most 1, but here one "
            f"has a length of {number(longest)}."
        )
    return Generalisation(bounds, n_rows, training, test, sizes, gaps, tuple(broken))
