"""The training points before and after a learned map or the kernel embedding."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from goodsim.experiment.scores import neighbors_score
from goodsim.experiment.stages import Stages
from goodsim.methods.catalog import BUILT_IN, Catalog
from goodsim.methods.description import Description
from goodsim.methods.spaces import ATTRIBUTES, EMBEDDING
from goodsim.models.classifiers.neighbors import N_VOTERS
from goodsim.solvers.arrays import Bools, Floats, Ints
from goodsim.solvers.kernel_pca import fix_signs
from goodsim.solvers.lmnn import target_neighbors
from goodsim.views.plane import plane_of

KERNEL = "kernel"
MARKED_IMPOSTORS = 20
GRID_LINES, GRID_SAMPLES = 11, 41
# An axis that a map all but erases would make the learned ellipse endless.
LEAST_STRETCH = 1e-3

Map = Callable[[Floats], Floats]


def maps(catalog: Catalog = BUILT_IN) -> dict[str, str]:
    """List the maps that can be shown, each with its label in a menu."""
    distances = [
        method.name
        for method in catalog.methods.values()
        if (method.is_for_neighbors and method.space is ATTRIBUTES) or method.own_classifier
    ]
    return {name: f"{name}'s map" for name in distances} | {KERNEL: "The kernel embedding"}


@dataclass(frozen=True)
class Picture:
    """The points before or after a map, on two axes. Impostors are found in the full space."""

    labels: tuple[str, str]
    places: Floats
    grid: Floats  # lines × samples × 2; none unless the table has two columns
    impostors: Ints  # each point's nearest ones, and then −1
    n_impostors: Ints
    # On the test points, of what the map is for: 3-NN, or for the kernel a linear classifier.
    accuracy: float


@dataclass(frozen=True)
class SpaceView:
    name: str
    before: Picture
    after: Picture
    targets: Ints  # each point's target neighbours, as positions among the training points
    # By name, the curves at one distance from a point: the matrices that make them of a circle,
    # before and after.
    outlines: dict[str, tuple[Floats, Floats]]
    is_flattened: bool

    @property
    def title(self) -> str:
        target = "the kernel embedding" if self.name == KERNEL else f"{self.name}'s map"
        return f"From the attributes to {target}"

    @property
    def example(self) -> int:
        """A point near the middle that loses many impostors under the map."""
        freed = np.minimum(self.before.n_impostors - self.after.n_impostors, 4)
        return int(np.lexsort((np.hypot(*self.before.places.T), -freed))[0])


def space_view(stages: Stages, name: str) -> SpaceView:
    method = None if name == KERNEL else stages.catalog.get(name)
    key = stages.key(method) if method else EMBEDDING.key(stages.values)
    others = stages.split.labels.positive, stages.settings.lmnn_n_neighbors
    return stages.cached(("space view", key, *others), lambda: _view(stages, method)).value


def plain_neighbors_accuracy(stages: Stages) -> float:
    """Score 3-NN on the scaled attributes, with nothing learned."""
    voters = KNeighborsClassifier(min(N_VOTERS, len(stages.split.train)), algorithm="brute")
    return _test_accuracy(voters, stages, stages.mapped(ATTRIBUTES).value.rows)


def _linear_accuracy(stages: Stages, rows: Floats) -> float:
    classifier = make_pipeline(StandardScaler(), LogisticRegression(max_iter=10_000))
    return _test_accuracy(classifier, stages, rows)


def _test_accuracy(classifier: Any, stages: Stages, rows: Floats) -> float:
    split, codes = stages.split, stages.split.labels.codes
    classifier.fit(rows[split.train], codes[split.train])
    return float(np.mean(classifier.predict(rows[split.test]) == codes[split.test]))


def _view(stages: Stages, method: Description | None) -> SpaceView:
    split, codes = stages.split, stages.training_labels.codes
    scaled, lines = stages.mapped(ATTRIBUTES).value, _grid_lines(stages)
    rows, is_flattened = scaled.rows[split.train], scaled.rows.shape[1] > 2
    targets = target_neighbors(rows, codes, stages.settings.lmnn_n_neighbors)

    def picture(labels: Any, points: Floats, project: Map, move: Map, accuracy: float) -> Picture:
        grid = (project(move(lines)) if len(lines) else np.empty(0)).reshape(-1, GRID_SAMPLES, 2)
        return Picture(labels, project(points), grid, *_impostors(points, codes, targets), accuracy)

    labels: Any = ("first principal component", "second principal component")
    if not is_flattened:
        labels = (*(f"{name}, scaled" for name in split.columns), "")[:2]
    axes = _principal_axes(rows) if is_flattened else np.eye(rows.shape[1], 2)
    accuracy = plain_neighbors_accuracy(stages) if method else _linear_accuracy(stages, scaled.rows)
    before = picture(labels, rows, _projection(rows, axes), scaled.mapping.transform, accuracy)
    if method is None:
        embedded = stages.mapped(EMBEDDING).value
        points = embedded.rows[split.train]
        separating = _separating_axes(points, stages.training_labels.signs > 0)
        agreement = np.sum((points @ separating) * before.places, axis=0)
        labels = ("from one class's mean to the other's", "widest other direction")
        project = _projection(points, separating * np.where(agreement < 0, -1, 1))
        accuracy = _linear_accuracy(stages, embedded.rows)
        after = picture(labels, points, project, embedded.mapping.transform, accuracy)
        return SpaceView(KERNEL, before, after, targets, {}, is_flattened)

    transform, own = stages.fit(method).similarity.transform, stages.mapped(method.space).value
    points, scale = transform(own.rows[split.train]), own.mapping.transform
    widest = _principal_axes(points)
    # Turning a picture changes no distance, so it is turned to where the points move least.
    turn, _ = orthogonal_procrustes((points - points.mean(axis=0)) @ widest, before.places)
    project = _projection(points, widest @ turn)
    labels = (f"{method.name}'s map, across", f"{method.name}'s map, up")
    accuracy = neighbors_score(stages, method).accuracy.value
    after = picture(labels, points, project, lambda X: transform(scale(X)), accuracy)
    if method.space is not ATTRIBUTES:  # its scaling bends the curves of equal distance
        return SpaceView(method.name, before, after, targets, {}, is_flattened)
    # What the map does to a step of one unit of the first picture, along each attribute.
    unit = _spread((rows - rows.mean(axis=0)) @ axes)
    corners = project(transform(np.vstack([np.zeros(len(axes)), unit * np.eye(len(axes))])))
    outlines = _outlines((corners[1:] - corners[0]).T)
    return SpaceView(method.name, before, after, targets, outlines, is_flattened)


def _grid_lines(stages: Stages) -> Floats:
    """Points along a square grid, in the table's own units."""
    plane = plane_of(stages)
    if plane.x is None:
        return np.empty((0, 2))
    steps = np.meshgrid(np.linspace(0, 1, GRID_SAMPLES), np.linspace(0, 1, GRID_LINES))
    across = np.stack(steps, axis=-1).reshape(-1, 2)
    low, high = np.transpose([plane.x.limits, plane.y.limits])
    return low + np.vstack([across, across[:, ::-1]]) * (high - low)


def _principal_axes(points: Floats) -> Floats:
    """The two directions of most variance. Where there is only one, the second is zero."""
    widest = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2][:2].T
    return np.pad(fix_signs(widest), ((0, 0), (0, 2 - widest.shape[1])))


def _separating_axes(points: Floats, is_positive: Bools) -> Floats:
    """The direction between the two classes' means, and the widest at right angles to it."""
    between = points[is_positive].mean(axis=0) - points[~is_positive].mean(axis=0)
    between /= np.linalg.norm(between) or 1.0
    rest = points - np.outer(points @ between, between)
    return np.column_stack([between, _principal_axes(rest)[:, 0]])


def _spread(places: Floats) -> float:
    return float(np.abs(places).max()) or 1.0


def _projection(points: Floats, axes: Floats) -> Map:
    """Project on two axes, so that these points are centred and just fit between −1 and 1."""
    centre = points.mean(axis=0)
    spread = _spread((points - centre) @ axes)
    return lambda others: (others - centre) @ axes / spread


def _impostors(points: Floats, codes: Ints, targets: Ints) -> tuple[Ints, Ints]:
    """Find the points of other classes that are nearer than a point's farthest target neighbour."""
    distances = cdist(points, points)
    reach = np.take_along_axis(distances, targets, axis=1).max(axis=1, keepdims=True)
    distances[(distances >= reach) | (codes[:, None] == codes)] = np.inf
    nearest = np.argsort(distances, axis=1)[:, :MARKED_IMPOSTORS]
    is_impostor = np.isfinite(np.take_along_axis(distances, nearest, axis=1))
    return np.where(is_impostor, nearest, -1), np.isfinite(distances).sum(axis=1)


def _outlines(linear_map: Floats) -> dict[str, tuple[Floats, Floats]]:
    """Give the curves of equal distance under a map with a column for each attribute."""
    left, stretches, right = np.linalg.svd(linear_map, full_matrices=False)
    if linear_map.shape[1] != 2:  # the projections of a ball and of its image
        return {"equal plain distance": (np.eye(2), left * stretches @ left.T)}
    longest = stretches[0] or 1.0
    # Of the same area as the circle, before the map.
    floored = np.maximum(stretches, LEAST_STRETCH * longest)
    ellipse = right.T * (np.sqrt(floored.prod()) / floored) @ right
    return {
        "equal plain distance": (np.eye(2), linear_map),
        "equal learned distance": (ellipse, linear_map @ ellipse),
    }
