"""The data of the decision chart: the points, their roles and the boundary."""

from dataclasses import dataclass
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import cached

from goodsim.datasets.dataset import row_numbers
from goodsim.errors import SimilarityError, collect_notes
from goodsim.experiment.run import TrainedMethod
from goodsim.jobs import computing
from goodsim.solvers.arrays import Bools, Floats, Ints
from goodsim.views.plane import GRID_STEPS, Axis, Plane, plane_of

REACH_STEPS = 65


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


# Several captions and charts ask for one result's view, and its surface takes time.
@cached(WeakKeyDictionary(), key=lambda result: result, lock=Lock())
def decision_view(result: TrainedMethod) -> DecisionView:
    stages, trained = result.stages, result.trained
    split, plane = stages.split, plane_of(stages)
    path = stages.for_shown_class(trained.classifier.paths)
    (scores,) = stages.for_shown_class(trained.scores)
    x, surface = plane.x, _surface(result, plane)
    if x is None or surface is None:
        relative = scores / (np.abs(scores).max() or 1.0)
        x = Axis("decision value (largest = 1)", relative, (-1.08, 1.08))

    def among(positions: Ints) -> Bools:
        return np.bincount(positions, minlength=len(scores)) > 0

    return DecisionView(
        x,
        plane.y,
        surface,
        scores,
        split.signs,
        is_test=among(split.test),
        is_reasonable=among(stages.reasonable_rows_of(result.fit)),
        is_landmark=among(split.train[path.alphas[0] != 0]),
        is_mistake=(scores > 0) != (split.signs > 0),
        row_numbers=row_numbers(stages.dataset),
        predicted=trained.predicted[0],
    )


def _surface(result: TrainedMethod, plane: Plane) -> Floats | None:
    """Score a mesh over two attributes. A user's similarity may fail there, away from its data."""
    if plane.x is None:
        return None
    stages, space = result.stages, result.method.space
    mapping, key = stages.mapped(space).value.mapping, ("mesh", space.key(stages.values))
    points = np.stack(np.meshgrid(plane.x.grid, plane.y.grid), axis=-1).reshape(-1, 2)
    mesh = stages.cached(key, lambda: np.asarray(mapping.transform(points))).value
    path = stages.for_shown_class(result.trained.classifier.paths)
    try:
        with computing(), collect_notes():  # a warning about the mesh is none about the data
            return path.scores(mesh).reshape(GRID_STEPS, GRID_STEPS)
    except SimilarityError:
        return None


def reaches(result: TrainedMethod, landmarks: list[tuple[int, float]]) -> Floats | None:
    """On two attributes, outline where a method's own landmarks have a similarity of 1/2.

    The array is over these landmarks × REACH_STEPS × 2.
    """
    stages, fit = result.stages, result.fit
    if fit.landmarks is None or fit.matrix is None or plane_of(stages).x is None:
        return None
    values, axes = np.linalg.eigh(fit.matrix.values)
    angles = np.linspace(0, 2 * np.pi, REACH_STEPS)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    ellipse = circle * np.sqrt(np.log(2) / np.maximum(values, 1e-3)) @ axes.T
    centres = stages.rows(result.method)[[row for row, _ in landmarks], None]
    return stages.mapped(result.method.space).value.mapping.inverse_transform(centres + ellipse)
