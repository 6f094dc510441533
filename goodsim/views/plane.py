"""The two axes on which rows are drawn. No slider moves them."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from goodsim.datasets.dataset import Dataset, whole_of
from goodsim.experiment.stages import Stages, once_for
from goodsim.models.columns.scaling import BoxScaler
from goodsim.solvers.arrays import Floats
from goodsim.solvers.kernel_pca import fix_signs

GRID_STEPS = 70
# Beyond this, equal scales would flatten the points into a line, as with age against income.
MOST_SPAN_RATIO = 4


@dataclass(frozen=True, eq=False, repr=False)
class DrawnDataset(Dataset):
    """Points that a user drew. Their axes keep fixed limits as more are added."""

    limits: ClassVar[tuple[float, float]] = (-1.0, 1.0)


@dataclass(frozen=True)
class Axis:
    label: str
    values: Floats
    limits: tuple[float, float]

    @property
    def grid(self) -> Floats:
        return np.linspace(*self.limits, GRID_STEPS)


@dataclass(frozen=True)
class Plane:
    """The axes of the decision chart. Unless there are two attributes, `x` is None."""

    x: Axis | None
    y: Axis

    @property
    def is_to_scale(self) -> bool:
        """Whether both axes have the same span."""
        if self.x is None:
            return False
        return bool(np.isclose(np.ptp(self.x.limits), np.ptp(self.y.limits), atol=0))


@once_for()
def plane_of(stages: Stages) -> Plane:
    split, whole = stages.split, whole_of(stages.dataset)
    limits = whole.limits if isinstance(whole, DrawnDataset) else None
    scaler = BoxScaler.fit(split.X[split.train], split.encoder.vector_columns)
    if len(split.columns) <= 2:
        filled = np.where(np.isnan(split.X), scaler.medians, split.X)
        axes = [axis_of(name, values) for name, values in zip(split.columns, filled.T, strict=True)]
        axes = [replace(axis, limits=limits or axis.limits) for axis in axes]
        return Plane(*_on_one_scale(axes)) if len(axes) == 2 else Plane(None, axes[0])
    scaled = scaler.transform(split.X)
    scaled -= scaled[split.train].mean(axis=0)
    widest = np.linalg.svd(scaled[split.train], full_matrices=False)[2][:1].T
    return Plane(None, axis_of("first principal component", (scaled @ fix_signs(widest))[:, 0]))


def _on_one_scale(axes: list[Axis]) -> list[Axis]:
    """Give both axes the longer one's span, unless they are too unlike to share a unit."""
    spans = [axis.limits[1] - axis.limits[0] for axis in axes]
    if max(spans) > MOST_SPAN_RATIO * min(spans):
        return axes
    extras = [(max(spans) - span) / 2 for span in spans]
    return [
        replace(axis, limits=(axis.limits[0] - extra, axis.limits[1] + extra))
        for axis, extra in zip(axes, extras, strict=True)
    ]


def axis_of(label: str, values: Floats) -> Axis:
    room = 0.04 * float(np.ptp(values)) or 1.0
    return Axis(label, values, (float(values.min()) - room, float(values.max()) + room))
