"""What the browser is sent, as JSON: `controls` and `scene`, and later `path` and `rivals`."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from goodsim.evaluation.scores import linear_score
from goodsim.experiment.stages import Stages
from goodsim.limits import MAX_SHOWN_ROWS
from goodsim.live.frames import Blobs, frame, quantised
from goodsim.methods.catalog import quoted_beside
from goodsim.methods.description import Description
from goodsim.methods.parameters import Parameter
from goodsim.methods.spaces import Values
from goodsim.models.similarity import factorise
from goodsim.text import cell, listing
from goodsim.views import captions
from goodsim.views.drawing import GRID, Drawing, on_grid
from goodsim.views.glossary import SYMBOLS, TERMS
from goodsim.views.margins import SHARE_TICKS
from goodsim.views.matrix import MatrixView
from goodsim.views.path import live_stops, path_key, solve_path
from goodsim.views.plane import DrawnDataset
from goodsim.views.runs import run_stages

VIEWS = ("figures", "rivals", "decision", "matrix", "margins", "landmarks", "details")
SHOWN_COLUMNS = 70


@dataclass(frozen=True)
class Layout:
    views: tuple[str, ...] = VIEWS
    title: str = ""
    overlay: bool | None = None  # None leaves it to the visitor
    row: int | None = None  # whose similarities are shown at first
    can_pick: bool = True
    can_draw: bool = False
    has_sliders: bool = True  # if not, those of an earlier scene must not drive it

    def sent(self) -> dict[str, Any]:
        shown = {name: getattr(self, name) for name in ("views", "title", "overlay", "row")}
        return shown | {"canPick": self.can_pick, "hasSliders": self.has_sliders}


def _json(**parts: Any) -> str:
    return json.dumps(parts, separators=(",", ":"), allow_nan=False, default=np.generic.item)


def _digest(stages: Stages, key: object) -> str:
    """A key as text, for the browser. Also for the cache, where 1 and 1.0 would otherwise meet."""
    return hashlib.blake2b(repr((stages.split_key, key)).encode(), digest_size=12).hexdigest()


def _methods_outside_frames(stages: Stages) -> list[Description]:
    """The methods whose similarities follow the first picture. At rank one, a frame has its own."""
    subject = stages.subject
    return quoted_beside(subject) + ([] if stages.fit(subject).has_rank_one else [subject])


def _rivals_key(stages: Stages) -> object:
    settings, methods = stages.settings, map(stages.key, _methods_outside_frames(stages))
    return (
        "rivals",
        stages.subject,
        *methods,
        stages.split.labels.positive,
        settings.tie_lam,
        settings.lam,
    )


def glossary() -> str:
    return _json(glossary={symbol: (term, TERMS[term]) for symbol, term in SYMBOLS.items()})


def controls(
    sliders: Iterable[Parameter],
    values: Values,
    *,
    idle: Mapping[str, str] | None = None,
    sequence: int = 0,
    subject: str = "",
    classes: Iterable[str] = (),
    can_play: bool = False,
    is_offline: bool = False,
) -> str:
    """Describe the sliders. `sequence` is that of the last report which these values include.

    When the `subject` changes, the browser forgets the values that it was holding.
    """
    knobs = {
        each.name: {
            **{
                part: getattr(each, part)
                for part in ("name", "label", "meaning", "changes", "stops", "paper")
            },
            "symbol": each.short_name,
            "isLive": each.is_live,
            "takesStopsOnly": each.is_in_params or isinstance(each.stops[0], int),
        }
        for each in sliders
    }
    return _json(
        controls={
            "knobs": list(knobs.values()),
            "values": {name: values[name] for name in (*knobs, "positive_class")},
            "idle": dict(idle or {}),
            "sequence": sequence,
            "subject": subject,
            "classes": list(classes),
            "canPlay": can_play,
            "isOffline": is_offline,
        }
    )


def _axis(label: str, limits: tuple[float, float]) -> dict[str, Any]:
    return {"label": label, "limits": limits}


def _look(method: Description) -> dict[str, str]:
    return {"name": method.name, "colour": method.look.colour, "symbol": method.look.symbol}


def _sketch(points: Any, *, is_drawn: bool) -> dict[str, Any]:
    listed = np.asarray(points).tolist()
    return {"points": listed, "grid": GRID, "most": MAX_SHOWN_ROWS, "isDrawn": is_drawn}


def scene(
    stages: Stages, layout: Layout | None = None, sequence: int = 0, notes: Iterable[str] = ()
) -> str:
    """What β and γ leave alone, and the frame for their present values."""
    layout, result, blobs = layout or Layout(), run_stages(stages), Blobs()
    view, dataset, train = result.decision, stages.dataset, stages.split.train
    arrays: dict[str, np.ndarray] = {
        "ys": view.y.values,
        "sides": view.signs > 0,
        "roles": view.is_reasonable + 2 * view.is_test,
        "numbers": view.row_numbers,
    } | ({} if view.surface is None else {"xs": view.x.values})
    shown, beside = frame(result, blobs), result.landmarks.weights(result.baseline)
    landmarks = {row for row, _ in [*shown["landmarks"], *beside]}
    if isinstance(result.matrix, MatrixView) and result.matrix.factors is not None:
        mu = result.matrix.factors[1]
        w = stages.rows(result.method) @ mu
        w /= np.abs(w[train]).max() or 1.0
        arrays |= {"mu": mu, "w": w}
        # At any β and γ, the landmark is among the rows furthest along μ.
        landmarks.update(train[np.abs(w[train]) >= 1 - 1e-9][:SHOWN_COLUMNS].tolist())
    listed, axis, rivals = sorted(landmarks), result.margins.axis, quoted_beside(result.method)
    cells = dataset.X.iloc[listed, :SHOWN_COLUMNS].to_numpy(object)
    return _json(
        scene={
            "sequence": sequence,
            "layout": layout.sent(),
            "table": stages.table_key,
            "pathKey": _digest(stages, path_key(stages)),
            "rivalsKey": _digest(stages, _rivals_key(stages)),
            "values": {name: stages.values[name] for name in ("gamma", *live_stops(stages))},
            "notes": list(notes),
            "classes": [str(name) for name in result.classes],
            "x": _axis(view.x.label, view.x.limits),
            "y": _axis(view.y.label, view.y.limits),
            "sketch": _sketch(on_grid(view), is_drawn=isinstance(dataset, DrawnDataset))
            if layout.can_draw
            else None,
            "method": _look(result.method),
            "baseline": _look(result.baseline),
            "compared": [
                each.name for each in dict.fromkeys([result.baseline, result.method, *rivals])
            ],
            "waiting": f"Fitting {listing([each.name for each in rivals])} on the same split…",
            "marginAxis": {
                "title": axis.title,
                "edges": axis.edges.tolist(),
                "ticks": [(at, label, label in ("0", "γ")) for at, label in axis.ticks.items()],
                "gamma": axis.gamma,
                "shareTicks": SHARE_TICKS,
            },
            "baselineLandmarks": beside,
            "columns": [str(name) for name in (dataset.y.name, *dataset.X.columns[:SHOWN_COLUMNS])],
            "originals": {
                row: [cell(value) for value in (label, *values)]
                for row, label, values in zip(listed, dataset.y.iloc[listed], cells, strict=True)
            },
            "arrays": blobs.places(arrays),
            "frame": shown,
            "blobs": blobs.packed,
        }
    )


def bare_scene(drawing: Drawing, sequence: int, note: str) -> str:
    """For points from which nothing can be learned yet."""
    blobs = Blobs()
    return _json(
        scene={
            "sequence": sequence,
            "layout": Layout().sent(),
            "notes": [note],
            "classes": drawing.classes,
            "x": _axis("x1", DrawnDataset.limits),
            "y": _axis("x2", DrawnDataset.limits),
            "sketch": _sketch(drawing.points, is_drawn=True),
            "arrays": blobs.places({"xs": np.empty(0), "ys": np.empty(0)}),
            "blobs": blobs.packed,
        }
    )


def has_path(stages: Stages) -> bool:
    return (stages.split_key, _digest(stages, path_key(stages))) in stages.cache


def path(stages: Stages) -> str:
    """A frame for every position of β and γ."""

    def write() -> str:
        solved, blobs = solve_path(stages), Blobs()
        return _json(
            path={
                "key": _digest(stages, path_key(stages)),
                "stops": solved.stops,
                "index": solved.index.tolist(),
                "frames": [frame(result, blobs) for result in solved.runs],
                "blobs": blobs.packed,
            }
        )

    return stages.cached(_digest(stages, path_key(stages)), write).value


def rivals(stages: Stages) -> str:
    """The line on the rivals, and each similarity of all rows: as its factors, or else whole."""

    def write() -> str:
        blobs, similarities = Blobs(), []
        for method in _methods_outside_frames(stages):
            rows = stages.rows(method)
            (U, W), unit = factorise(stages.fit(method).similarity, rows, rows), 1.0
            if W is None:
                U, unit = quantised(U)
            arrays = {"K": U} if W is None else {"U": U, "W": W}
            similarities.append({"name": method.name, "unit": unit, "arrays": blobs.places(arrays)})
        scores = [linear_score(stages, method) for method in quoted_beside(stages.subject)]
        return _json(
            rivals={
                "key": _digest(stages, _rivals_key(stages)),
                "line": captions.rivals(scores, stages.settings.tie_lam),
                "similarities": similarities,
                "blobs": blobs.packed,
            }
        )

    return stages.cached(_digest(stages, _rivals_key(stages)), write).value
