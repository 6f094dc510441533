"""A two-class dataset drawn with the mouse."""

import base64
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from goodsim.datasets.dataset import Dataset
from goodsim.errors import DataError
from goodsim.experiment.settings import Settings
from goodsim.lazy import cached_property
from goodsim.limits import MAX_SHOWN_ROWS
from goodsim.solvers.arrays import Ints
from goodsim.views.decision import DecisionView
from goodsim.views.plane import DrawnDataset

# Points lie on a grid of this many steps each way, so that one fits into three bytes of a link.
GRID = 2000


@dataclass(frozen=True)
class Drawing:
    points: tuple[tuple[int, int, int], ...] = ()  # across, up, and the class
    key: ClassVar[str] = "drawn"
    title: ClassVar[str] = "Drawn points"
    about: ClassVar[str] = "Points that you drew on Explore."
    options: ClassVar[Mapping[str, Any]] = {}
    opening: ClassVar[Settings] = Settings(sigma=0.4, n_components=40)
    classes: ClassVar[tuple[str, str]] = ("blue", "orange")

    @classmethod
    def of(cls, points: Any) -> Self:
        """Make a drawing from the points of a browser's report or a link, after checking them."""
        ends = (GRID, GRID, 1)
        if not isinstance(points, list) or len(points) > MAX_SHOWN_ROWS:
            raise DataError(f"A drawing is a list of at most {MAX_SHOWN_ROWS:,} points.")
        for point in points:
            if not (isinstance(point, list) and len(point) == 3) or not all(
                type(it) is int and 0 <= it <= end for it, end in zip(point, ends, strict=True)
            ):
                raise DataError("A drawn point lies outside the picture.")
        return cls(tuple(map(tuple, points)))

    def packed(self) -> str:
        codes = (across << 12 | up << 1 | side for across, up, side in self.points)
        content = base64.urlsafe_b64encode(b"".join(code.to_bytes(3) for code in codes))
        return f"{len(self.points)}.{content.decode()}"

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.packed().encode()).hexdigest()[:16]

    @classmethod
    def unpacked(cls, text: str) -> Self:
        stated, _, text = text.partition(".")
        try:
            content = base64.b64decode(text[: 8 * MAX_SHOWN_ROWS], b"-_", validate=True)
        except ValueError:
            raise DataError("The drawn points are damaged.") from None
        codes = [int.from_bytes(content[at : at + 3]) for at in range(0, len(content) - 2, 3)]
        drawing = cls.of([[code >> 12, code >> 1 & 2047, code & 1] for code in codes])
        if (stated or "0") != str(len(codes)):
            raise DataError("The drawn points are cut short. Ask for the whole address.")
        return drawing

    @cached_property
    def dataset(self) -> Dataset:
        points = np.array(self.points, dtype=int).reshape(-1, 3)
        X = pd.DataFrame((2 * points[:, :2] - GRID) / GRID, columns=["x1", "x2"])
        y = pd.Series(np.array(self.classes)[points[:, 2]], name="class")
        return DrawnDataset(X, y, notes=(self.about,), name=self.title)

    @property
    def whole(self) -> Dataset:
        return self.dataset

    def code(self) -> list[str]:
        X, y = self.dataset.X.to_numpy().tolist(), self.dataset.y.tolist()
        return [f"X = {X}", f"y = {y}", "data = goodsim.Dataset(X, y)"]


def on_grid(view: DecisionView) -> Ints:
    """Turn a picture's rows into a drawing's points, each at the place where it is shown."""
    places = [(axis.values - axis.limits[0]) / np.ptp(axis.limits) for axis in (view.x, view.y)]
    return np.column_stack([*np.round(GRID * np.array(places)), view.signs > 0]).astype(np.intp)
