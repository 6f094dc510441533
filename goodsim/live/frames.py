"""One run as the browser draws it. Sizes of A are in units of γ, so one frame serves every γ."""

import base64
import json
import re
from collections.abc import Iterable
from dataclasses import is_dataclass
from typing import Any

import numpy as np
from scipy.ndimage import binary_dilation

from goodsim.experiment.run import Run, headline
from goodsim.experiment.stages import Stages
from goodsim.methods.description import ScaledMatrix
from goodsim.solvers.arrays import Floats
from goodsim.text import cell, short_names, shortened
from goodsim.views import captions
from goodsim.views.class_map import class_map
from goodsim.views.decision import DecisionView, decision_view, reaches
from goodsim.views.landmark_space import landmark_space
from goodsim.views.landmarks import landmark_view
from goodsim.views.margins import margin_view
from goodsim.views.matrix import SHOWN_SINGULAR_VALUES, SimilarityView, matrix_view

SHOWN_COLUMNS = 70
NAME_LENGTHS = (64, 48, 36, 28, 24, 20, 17, 14, 12, 10, 8, 6)
_SHORT_INTEGERS = {"int8": "b", "int16": "h"}
_LARGEST = float(np.finfo(np.float32).max)


def as_json(**parts: Any) -> str:
    """Write a message. Each distinct array is listed once, under `arrays`, and referred to.

    A dataclass's fields get their names in JavaScript, such as `canAsk` for `can_ask`.
    """
    positions: dict[str, int] = {}

    def encoded(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return {"$array": positions.setdefault(_packed(value), len(positions))}
        if is_dataclass(value):
            return {_camel_case(name): field for name, field in vars(value).items()}
        return value.item()

    text = json.dumps(parts, separators=(",", ":"), allow_nan=False, default=encoded)
    return f'{text[:-1]},"arrays":{json.dumps(list(positions))}}}' if positions else text


def _camel_case(name: str) -> str:
    return re.sub("_(.)", lambda found: found[1].upper(), name)


def _packed(array: np.ndarray) -> str:
    """Write an array in base64, after a letter for its type."""
    letter = "f" if array.dtype.kind == "f" else _SHORT_INTEGERS.get(array.dtype.name, "i")
    values = np.clip(array, -_LARGEST, _LARGEST) if letter == "f" else array
    return letter + base64.b64encode(values.astype(f"<{letter}").tobytes()).decode()


def quantised(values: Floats) -> tuple[np.ndarray, float]:
    """Round to two bytes, away from zero so that no sign is lost. Also returns the unit."""
    unit = float(np.abs(values).max() or 1.0) / 32000
    return (np.sign(values) * np.ceil(np.abs(values) / unit)).astype(np.int16), unit


def short_forms(*groups: Iterable[object]) -> list[tuple[str, list[str]]]:
    """List shorter forms of the names that would look like another of their group if cut off.

    The browser measures them, and draws the longest that fits.
    """
    found = []
    for group in groups:
        names = [str(name) for name in group]
        by_length = [short_names(names, length) for length in NAME_LENGTHS]
        for name, *forms in zip(names, *by_length, strict=True):
            if forms != [shortened(name, length) for length in NAME_LENGTHS]:
                found.append((name, list(dict.fromkeys(forms))))
    return found


def _matrix(result: Run) -> dict[str, Any]:
    """Describe the matrix, and give the arrays that draw it."""
    view, gamma = matrix_view(result), result.settings.gamma
    if isinstance(view, SimilarityView):
        about = {"title": captions.matrix_title(result), "classes": list(view.classes.items())}
        return {"matrix": about, "entries": view.values}
    arrays: dict[str, Any] = {}
    if view.factors is not None:
        arrays["v"], arrays["mu"] = view.factors
    if isinstance(matrix := result.fit.matrix, ScaledMatrix):
        arrays |= {name: getattr(matrix.unit, name) for name in ("left", "right", "diagonal")}
    else:
        arrays["entries"] = view.values / gamma
    arrays["matrix"] = {
        "name": view.name,
        "coordinate": view.coordinate,
        "size": len(view.values),
        "norm": view.norm / gamma,
        "spectrum": (view.singular_values[:SHOWN_SINGULAR_VALUES] / gamma).tolist(),
        "largestSimilarity": result.fit.margin_scale,
    }
    return arrays


def _near_boundary(surface: np.ndarray) -> np.ndarray:
    """Keep the values that place the boundary. Elsewhere the sign is enough, and packs well."""
    is_positive = surface > 0
    is_near = binary_dilation(is_positive) & binary_dilation(~is_positive)
    return np.where(is_near, surface, np.sign(surface))


def decision(view: DecisionView) -> dict[str, Any]:
    """Give the classifier's scores, its mistakes and, in a plane of attributes, its surface."""
    surface = None if view.surface is None else _near_boundary(quantised(view.surface)[0])
    return {"scores": view.scores, "mistakes": np.flatnonzero(view.is_mistake), "surface": surface}


def roles(view: DecisionView) -> np.ndarray:
    """Code each point: 0 for training, 1 for reasonable too, and 2 for test."""
    return (view.is_reasonable + 2 * view.is_test).astype(np.int8)


def plane(view: DecisionView, classes: Iterable[object], is_to_scale: bool) -> dict[str, Any]:
    """Describe the axes and the points on them, which no slider moves."""
    return {
        "classes": [str(name) for name in classes],
        "x": {"label": view.x.label, "limits": view.x.limits},
        "y": {"label": view.y.label, "limits": view.y.limits},
        "isToScale": is_to_scale,
        "xs": None if view.surface is None else view.x.values,
        "ys": view.y.values,
        "sides": view.signs > 0,
        "numbers": view.row_numbers,
    }


def _landmark_space(result: Run) -> dict[str, Any]:
    space = landmark_space(result)
    if space.slopes[0] and not space.slopes[1]:
        # With one landmark these are arrays that the message has already, which keeps a site small.
        across, up = (decision_view(result).scores, 1 / space.slopes[0]), (space.y.values, 1.0)
    else:
        across, up = quantised(space.x.values), quantised(space.y.values)
    axes = {
        name: {"label": axis.label, "limits": np.array(axis.limits), "values": values, "unit": unit}
        for name, axis, (values, unit) in (("x", space.x, across), ("y", space.y, up))
    }
    corners = {"below": space.sides[0], "above": space.sides[1], "separator": space.separator}
    return axes | corners | {"reading": space.reading}


def _class_map(result: Run) -> dict[str, Any]:
    view = class_map(result)
    (xs, ys), unit = quantised(view.places.T)
    rows = {"mistakes": view.mistakes, "landmarks": view.landmarks}
    reading = captions.class_map(result, view.mistakes)
    return {"xs": xs, "ys": ys, "unit": unit, "reading": reading, **rows}


def frame(result: Run) -> dict[str, Any]:
    """Describe one run: its numbers, its captions and the arrays of its charts."""
    view, margins = decision_view(result), margin_view(result)
    parts = ~margins.is_test, margins.is_test
    histograms = [[*margins.class_histograms(it), margins.baseline_histogram(it)] for it in parts]
    return {
        **decision(view),
        **_matrix(result),
        "histograms": np.array(histograms),
        # Of two classes, the score's sign says which is predicted.
        "predicted": view.predicted.astype(np.int8) if result.has_many_classes else None,
        "classMap": _class_map(result) if result.has_many_classes else None,
        "figures": headline(result),
        "captions": {
            "decision": captions.decision(result),
            "matrix": captions.matrix(result),
            "margins": captions.margins(result, overlay=False),
            "overlaid": captions.margins(result, overlay=True),
            "landmarks": captions.landmarks(result),
        },
        "shares": captions.margin_shares(result),
        "notes": result.notes,
        "landmarks": (landmarks := landmark_view(result).weights(result.method)),
        "landmarkSpace": _landmark_space(result),
        "areExemplars": result.fit.landmarks is not None,
        "reaches": reaches(result, landmarks),
    }


def original_rows(stages: Stages, rows: Iterable[int]) -> dict[int, list[str]]:
    """Give some rows' labels and cells, as text, by their positions."""
    X, y = stages.dataset.X, stages.dataset.y.to_numpy(object)
    cells = stages.cached("cells", lambda: X.iloc[:, :SHOWN_COLUMNS].to_numpy(object)).value
    return {row: [cell(value) for value in (y[row], *cells[row])] for row in sorted(set(rows))}


def sequence_of_frames(stages: Stages, results: Iterable[Run]) -> dict[str, Any]:
    """Describe many runs, with the landmarks' rows that they share."""
    frames = [frame(result) for result in results]
    landmarks = (row for each in frames for row, _ in each["landmarks"])
    return {"frames": frames, "originals": original_rows(stages, landmarks)}
