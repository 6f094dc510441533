"""One run as the browser draws it. Sizes of A are in units of γ, so one frame serves every γ."""

import base64
import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from goodsim.datasets.dataset import Dataset
from goodsim.experiment.run import Run, headline
from goodsim.methods.description import ScaledMatrix
from goodsim.solvers.arrays import Floats
from goodsim.text import cell
from goodsim.views import captions
from goodsim.views.decision import DecisionView, decision_view
from goodsim.views.landmarks import landmark_view
from goodsim.views.margins import MarginView, margin_view
from goodsim.views.matrix import SHOWN_SINGULAR_VALUES, SimilarityView, matrix_view

SHOWN_COLUMNS = 70
_SHORT_INTEGERS = {"int8": "b", "int16": "h"}
_LARGEST = float(np.finfo(np.float32).max)


def as_json(**parts: Any) -> str:
    """Write a message. Each distinct array is listed once, under `arrays`, and referred to."""
    positions: dict[str, int] = {}

    def encoded(value: np.ndarray | np.generic) -> Any:
        if isinstance(value, np.ndarray):
            return {"$array": positions.setdefault(_packed(value), len(positions))}
        return value.item()

    text = json.dumps(parts, separators=(",", ":"), allow_nan=False, default=encoded)
    return f'{text[:-1]},"arrays":{json.dumps(list(positions))}}}' if positions else text


def _packed(array: np.ndarray) -> str:
    """Write an array in base64, after a letter for its type."""
    letter = "f" if array.dtype.kind == "f" else _SHORT_INTEGERS.get(array.dtype.name, "i")
    values = np.clip(array, -_LARGEST, _LARGEST) if letter == "f" else array
    return letter + base64.b64encode(values.astype(f"<{letter}").tobytes()).decode()


def quantised(values: Floats) -> tuple[np.ndarray, float]:
    """Two bytes for each value, and their unit. Rounded away from zero, so that no sign is lost."""
    unit = float(np.abs(values).max() or 1.0) / 32000
    return (np.sign(values) * np.ceil(np.abs(values) / unit)).astype(np.int16), unit


def _histograms(view: MarginView) -> Floats:
    parts = (~view.is_test, view.is_test)
    return np.array(
        [[*view.class_histograms(part), view.baseline_histogram(part)] for part in parts]
    )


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
    is_positive = np.pad(surface > 0, 1, mode="edge")
    around = (
        is_positive[:-2, 1:-1],
        is_positive[2:, 1:-1],
        is_positive[1:-1, :-2],
        is_positive[1:-1, 2:],
    )
    return np.where((np.array(around) != (surface > 0)).any(axis=0), surface, np.sign(surface))


def decision(view: DecisionView) -> dict[str, Any]:
    """Give the classifier's scores, its mistakes and, in a plane of attributes, its surface."""
    return {
        "scores": view.scores,
        "mistakes": np.flatnonzero(view.is_mistake),
        "surface": None if view.surface is None else _near_boundary(quantised(view.surface)[0]),
    }


def roles(view: DecisionView) -> np.ndarray:
    """0 for a training point, 1 for one that is reasonable too, and 2 for a test point."""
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


def frame(result: Run) -> dict[str, Any]:
    """Describe one run: its numbers, its captions and the arrays of its charts."""
    view = decision_view(result)
    return {
        **decision(view),
        **_matrix(result),
        "histograms": _histograms(margin_view(result)),
        # Of two classes, the score's sign says which is predicted.
        "predicted": view.predicted.astype(np.int8) if result.has_many_classes else None,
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
        "landmarks": landmark_view(result).weights(result.method),
    }


def original_rows(dataset: Dataset, rows: Iterable[int]) -> dict[int, list[str]]:
    """Some rows' labels and cells, as text, by their positions."""
    listed = sorted(set(rows))
    cells = dataset.X.iloc[listed, :SHOWN_COLUMNS].to_numpy(object)
    return {
        row: [cell(value) for value in (label, *values)]
        for row, label, values in zip(listed, dataset.y.iloc[listed], cells, strict=True)
    }


def sequence_of_frames(dataset: Dataset, results: Iterable[Run]) -> dict[str, Any]:
    """Many frames, with the landmarks' rows that they share."""
    frames = [frame(result) for result in results]
    landmarks = (row for each in frames for row, _ in each["landmarks"])
    return {"frames": frames, "originals": original_rows(dataset, landmarks)}
