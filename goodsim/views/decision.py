"""The data and the decision, as plain numbers."""

from dataclasses import dataclass

import numpy as np

from goodsim.datasets.dataset import row_numbers
from goodsim.experiment.stages import Stages, Trained
from goodsim.methods.description import Description
from goodsim.solvers.arrays import Bools, Floats, Ints
from goodsim.views.plane import GRID_STEPS, Axis, plane_of


@dataclass(frozen=True)
class DecisionView:
    """Arrays over all rows, in the table's order."""

    x: Axis
    y: Axis
    surface: Floats | None  # decision values over y.grid × x.grid; None if x is the decision value
    scores: Floats
    signs: Floats
    is_test: Bools
    is_reasonable: Bools
    is_landmark: Bools
    is_mistake: Bools
    row_numbers: Ints  # in the whole table, of which these rows may be a sample
    predicted: Ints  # each row's class among all, as a position in the labels' names

    @property
    def test_accuracy(self) -> float:
        """The share of the test rows that are on their own side of this boundary."""
        return float(np.mean(~self.is_mistake[self.is_test]))


def decision_view(stages: Stages, method: Description, trained: Trained) -> DecisionView:
    split, plane, surface = stages.split, plane_of(stages), None
    path, (scores,) = (
        stages.for_shown_class(trained.classifier.paths),
        stages.for_shown_class(trained.scores),
    )
    x = plane.x
    if x is None:
        relative = scores / (np.abs(scores).max() or 1.0)
        x = Axis("decision value (largest = 1)", relative, (-1.08, 1.08))
    else:
        mapping = stages.mapped(method.space).value.mapping
        key = ("mesh", method.space.key(stages.values))
        mesh = stages.cached(key, lambda: np.asarray(mapping.transform(plane.mesh()))).value
        surface = path.scores(mesh).reshape(GRID_STEPS, GRID_STEPS)

    def among(positions: Ints) -> Bools:
        return np.bincount(positions, minlength=len(scores)) > 0

    return DecisionView(
        x,
        plane.y,
        surface,
        scores,
        split.signs,
        is_test=among(split.test),
        is_reasonable=among(stages.reasonable_rows),
        is_landmark=among(split.train[path.alphas[0] != 0]),
        is_mistake=(scores > 0) != (split.signs > 0),
        row_numbers=row_numbers(stages.dataset),
        predicted=trained.predicted[0],
    )
