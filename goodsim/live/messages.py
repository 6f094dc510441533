"""What the browser is sent, as JSON: `controls` and `scene`, and later `path` and `rivals`."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from goodsim.evaluation.scores import linear_score
from goodsim.experiment.settings import Settings
from goodsim.experiment.stages import Stages
from goodsim.limits import MAX_SHOWN_ROWS
from goodsim.live.frames import Blobs, frame
from goodsim.methods.catalog import rivals_for
from goodsim.methods.parameters import SLIDERS
from goodsim.text import cell
from goodsim.views import captions
from goodsim.views.drawing import GRID, Drawing, on_grid
from goodsim.views.glossary import SYMBOLS, TERMS
from goodsim.views.path import path_key, solve_path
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
    """Also a message's key in the cache, where 1 and 1.0 would otherwise meet."""
    return hashlib.blake2b(repr((stages.split_key, key)).encode(), digest_size=12).hexdigest()


def _rivals_key(stages: Stages) -> object:
    settings, methods = stages.settings, map(stages.key, rivals_for(stages.subject))
    return ("rivals", *methods, settings.tie_lam, settings.lam)


def glossary() -> str:
    return _json(glossary={symbol: (term, TERMS[term]) for symbol, term in SYMBOLS.items()})


def controls(
    settings: Settings,
    names: Iterable[str] = SLIDERS,
    *,
    idle: Mapping[str, str] | None = None,
    sequence: int = 0,
    subject: str = "",
    classes: Iterable[str] = (),
    can_play: bool = False,
    is_offline: bool = False,
) -> str:
    """`sequence` is that of the last report which these settings include.

    When the `subject` changes, the browser forgets the values that it was holding.
    """
    return _json(
        controls={
            "knobs": [
                vars(SLIDERS[name])
                | {"name": name, "label": SLIDERS[name].label, "isLive": SLIDERS[name].is_live}
                for name in names
            ],
            "values": {name: getattr(settings, name) for name in (*SLIDERS, "positive_class")},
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


def _sketch(points: Any, *, is_drawn: bool) -> dict[str, Any]:
    listed = np.asarray(points).tolist()
    return {"points": listed, "grid": GRID, "most": MAX_SHOWN_ROWS, "isDrawn": is_drawn}


def scene(
    stages: Stages, layout: Layout | None = None, sequence: int = 0, notes: Iterable[str] = ()
) -> str:
    """What β and γ leave alone, and the frame for their present values."""
    layout, result, blobs = layout or Layout(), run_stages(stages), Blobs()
    view, dataset, train = result.decision, stages.dataset, stages.split.train
    assert result.matrix.factors
    _, mu = result.matrix.factors
    w = stages.rows(result.method) @ mu
    w /= np.abs(w[train]).max() or 1.0
    arrays = {
        "ys": view.y.values,
        "sides": view.signs > 0,
        "roles": view.is_reasonable + 2 * view.is_test,
        "numbers": view.row_numbers,
        "mu": mu,
        "w": w,
    } | ({} if view.surface is None else {"xs": view.x.values})
    shown, plain = frame(result, blobs), result.landmarks.weights(result.baseline)
    # At any β and γ, K_A's landmark is among the rows furthest along μ.
    furthest = train[np.abs(w[train]) >= 1 - 1e-9][:SHOWN_COLUMNS]
    listed = sorted({*furthest.tolist(), *(row for row, _ in [*shown["landmarks"], *plain])})
    cells = dataset.X.iloc[listed, :SHOWN_COLUMNS].to_numpy(object)
    return _json(
        scene={
            "sequence": sequence,
            "layout": layout.sent(),
            "table": stages.table_key,
            "pathKey": _digest(stages, path_key(stages)),
            "rivalsKey": _digest(stages, _rivals_key(stages)),
            "beta": result.settings.beta,
            "gamma": result.settings.gamma,
            "notes": list(notes),
            "classes": [str(name) for name in result.classes],
            "x": _axis(view.x.label, view.x.limits),
            "y": _axis(view.y.label, view.y.limits),
            "sketch": _sketch(on_grid(view), is_drawn=isinstance(dataset, DrawnDataset))
            if layout.can_draw
            else None,
            "plainLandmarks": plain,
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
                "betas": solved.stops["beta"],
                "gammas": solved.stops["gamma"],
                "index": solved.index.tolist(),
                "frames": [frame(result, blobs) for result in solved.runs],
                "blobs": blobs.packed,
            }
        )

    return stages.cached(_digest(stages, path_key(stages)), write).value


def rivals(stages: Stages) -> str:
    """The line on K_I and LMNN, and their similarities as factors."""

    def write() -> str:
        arrays: dict[str, np.ndarray] = {}
        blobs = Blobs()
        for method in rivals_for(stages.subject):
            rows = stages.rows(method)
            U, W = stages.fit(method).similarity.factors(rows, rows)
            arrays |= {f"{method.name} U": U, f"{method.name} W": W}
        scores = [linear_score(stages, method) for method in rivals_for(stages.subject)]
        return _json(
            rivals={
                "key": _digest(stages, _rivals_key(stages)),
                "line": captions.rivals(scores, stages.settings.tie_lam),
                "arrays": blobs.places(arrays),
                "blobs": blobs.packed,
            }
        )

    return stages.cached(_digest(stages, _rivals_key(stages)), write).value
