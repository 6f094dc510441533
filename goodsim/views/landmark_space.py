"""The landmark space: each row placed by its similarities to the landmarks, and the separator."""

from dataclasses import dataclass

import numpy as np

from goodsim.datasets.dataset import row_numbers
from goodsim.errors import collect_notes
from goodsim.experiment.run import Run
from goodsim.lazy import cached_property
from goodsim.models.similarities.interface import weighted_similarity
from goodsim.solvers.arrays import Floats
from goodsim.text import shortened
from goodsim.views.plane import Axis, axis_of, plane_of

LONGEST_CLASS = 20


@dataclass(frozen=True)
class LandmarkSpace:
    """A row's score is `slopes` · (x, y) + `intercept`, so the classifier is a straight line."""

    x: Axis
    y: Axis
    slopes: tuple[float, float]
    intercept: float
    reading: str

    @cached_property
    def sides(self) -> list[Floats]:
        """The corners of the parts of the picture where the score is below 0, and above."""
        (left, right), (bottom, top) = self.x.limits, self.y.limits
        corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
        scores, sides = corners @ self.slopes + self.intercept, ([], [])  # type: ignore[var-annotated]
        for at, (corner, score) in enumerate(zip(corners, scores, strict=True)):
            before, last = corners[at - 1], scores[at - 1]
            if (last > 0) != (score > 0):
                for side in sides:
                    side.append(before + (corner - before) * last / (last - score))
            sides[int(score > 0)].append(corner)
        return [np.reshape(side, (-1, 2)) for side in sides]

    @property
    def separator(self) -> Floats:
        """The ends of the line between the sides. There are none if it misses the picture."""
        below, above = self.sides
        return below[(below[:, None] == above).all(axis=2).any(axis=1)]


def landmark_space(result: Run) -> LandmarkSpace:
    stages, trained = result.stages, result.trained
    path, rows = stages.for_shown_class(trained.classifier.paths), stages.rows(result.method)
    (scores,), chosen = stages.for_shown_class(trained.scores), np.flatnonzero(path.alphas[0])
    alphas, landmarks = path.alphas[0, chosen], stages.split.train[chosen]
    if not len(chosen):
        nothing = axis_of("no landmark", np.zeros(len(rows)))
        reading = "No landmark is left, so every point has the same score."
        return LandmarkSpace(nothing, plane_of(stages).y, (0, 0), float(scores[0]), reading)

    def measured(weights: Floats) -> Floats:
        with collect_notes():  # the result has the similarity's warnings already
            return weighted_similarity(path.similarity, rows, rows[landmarks], weights)

    straight = "The classifier is the straight line."
    if len(chosen) <= 2:
        names = [f"similarity to row {number}" for number in row_numbers(stages.dataset)[landmarks]]
        x, y, *_ = *map(axis_of, names, measured(np.eye(len(chosen)))), plane_of(stages).y
        slopes = (float(alphas[0]), float(alphas[1:].sum()))
        reading = f"Each point is placed by its similarity to each landmark. {straight}"
        if len(chosen) == 1:
            reading += " With one landmark, the height only spreads the points out."
    else:
        against, in_favour = measured(np.maximum([-alphas, alphas], 0))
        reading = f"Each axis adds up the landmarks' weighted similarities for one side. {straight}"
        if result.has_many_classes and result.method.own_classifier:
            against = in_favour - scores
            reading += (
                " The other classes' votes are joined by a soft maximum, with the intercepts."
            )
        names = [f"vote for {shortened(name, LONGEST_CLASS)}" for name in result.classes]
        x, y, slopes = axis_of(names[0], against), axis_of(names[1], in_favour), (-1.0, 1.0)
    intercept = float(np.median(scores - slopes[0] * x.values - slopes[1] * y.values))
    return LandmarkSpace(x, y, slopes, intercept, reading)
