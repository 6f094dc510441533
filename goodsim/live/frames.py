"""One run as the browser draws it. Sizes of A are in units of γ, so one frame serves every γ."""

import base64
from typing import Any

import numpy as np

from goodsim.solvers.arrays import Floats
from goodsim.views import captions
from goodsim.views.margins import MARGIN_EDGES, histogram
from goodsim.views.matrix import SHOWN_SINGULAR_VALUES
from goodsim.views.runs import Run, headline

_LARGEST = float(np.finfo(np.float32).max)


class Blobs:
    """Arrays in base64, each after a letter for its type. Equal ones are kept once."""

    def __init__(self) -> None:
        self._places: dict[str, int] = {}

    def places(self, arrays: dict[str, np.ndarray]) -> dict[str, int]:
        return {
            name: self._places.setdefault(_packed(array), len(self._places))
            for name, array in arrays.items()
        }

    @property
    def packed(self) -> list[str]:
        return list(self._places)


def _packed(array: np.ndarray) -> str:
    letter = "f" if array.dtype.kind == "f" else "h" if array.dtype == np.int16 else "i"
    values = np.clip(array, -_LARGEST, _LARGEST) if letter == "f" else array
    return letter + base64.b64encode(values.astype(f"<{letter}").tobytes()).decode()


def _histograms(result: Run) -> Floats:
    view, series = result.margins, []
    for part in (~view.is_test, view.is_test):
        classes = [part & (view.signs == sign) for sign in (-1, 1)]
        series += [histogram(view.learned[rows], MARGIN_EDGES) for rows in classes]
        series.append(view.baseline_histogram(part))
    return np.array(series)


def frame(result: Run, blobs: Blobs) -> dict[str, Any]:
    view, matrix, gamma = result.decision, result.matrix, result.settings.gamma
    assert matrix.factors
    u = result.margins.learned * view.signs
    arrays = {
        "scores": view.scores,
        "u": u / (np.abs(u[~view.is_test]).max() or 1.0),
        "mistakes": np.flatnonzero(view.is_mistake),
        "v": matrix.factors[0],
        "histograms": _histograms(result),
    }
    if view.surface is not None:  # rounded away from zero, so that no sign is lost
        scaled = 32000 * view.surface / (np.abs(view.surface).max() or 1.0)
        arrays["surface"] = (np.sign(scaled) * np.ceil(np.abs(scaled))).astype(np.int16)
    if result.settings.solver == "cvxpy":
        arrays["A"] = matrix.values
    return {
        "figures": headline(result),
        "readings": {
            "decision": captions.decision(result),
            "matrix": captions.matrix(result),
            "margins": captions.margins(result, overlay=False),
            "overlaid": captions.margins(result, overlay=True),
            "landmarks": captions.landmarks(result),
        },
        "shares": captions.margin_shares(result),
        "notes": result.notes,
        "norm": matrix.norm / gamma,
        "spectrum": (matrix.singular_values[:SHOWN_SINGULAR_VALUES] / gamma).tolist(),
        "landmarks": result.landmarks.weights(result.method),
        "arrays": blobs.places(arrays),
    }
