"""What the browser is sent, as JSON: `controls` and `scene` first, and the slower parts after."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from goodsim.errors import DataError
from goodsim.experiment.run import Run, run_stages, run_without_idle_notes
from goodsim.experiment.scores import linear_score, neighbors_score
from goodsim.experiment.stages import Stages
from goodsim.limits import MAX_SHOWN_ROWS
from goodsim.live import card
from goodsim.live.frames import (
    SHOWN_COLUMNS,
    Blobs,
    as_json,
    frame,
    original_rows,
    plane_parts,
    quantised,
    roles,
    sequence_of_frames,
)
from goodsim.live.names import short_forms
from goodsim.methods.catalog import quoted_beside
from goodsim.methods.description import Description, ScaledMatrix
from goodsim.methods.identity import IDENTITY
from goodsim.methods.parameters import Parameter
from goodsim.methods.shapes import SHAPES
from goodsim.methods.spaces import Values
from goodsim.models.similarities.interface import factorise
from goodsim.sharing.drawing import GRID, Drawing, on_grid
from goodsim.text import listing
from goodsim.views import captions
from goodsim.views import replay as online
from goodsim.views.glossary import SYMBOLS, TERMS
from goodsim.views.introduction import PAPER, REFERENCE
from goodsim.views.margins import SHARE_TICKS
from goodsim.views.matrix import MatrixView
from goodsim.views.path import path_key, solve_path, why_not_live
from goodsim.views.plane import DrawnDataset, plane_of
from goodsim.views.point import MOST_BARS, example_row
from goodsim.views.replay import exact_stages

VIEWS = (
    "figures",
    "rivals",
    "decision",
    "similarities",
    "matrix",
    "margins",
    "landmarks",
    "details",
)


@dataclass(frozen=True)
class Layout:
    views: tuple[str, ...] = VIEWS
    title: str = ""
    overlay: bool | None = None  # None leaves it to the visitor
    row: int | None = None  # whose similarities are shown at first
    can_pick: bool = True
    can_draw: bool = False
    has_sliders: bool = True  # if not, those of an earlier scene must not drive it
    has_dock: bool = True  # whether a phone keeps two sliders at the foot of the views
    is_asking: bool = False  # whether a lesson's question is open, which a reading could answer
    can_ask: bool = False  # whether the views offer what needs Python: another shape, the replay
    has_shapes: bool = False  # whether they offer the shapes even so, from a lattice
    is_watching: bool = False
    has_card: bool = False  # whether a picked point gets its card, besides its similarities
    picked: int | None = None  # the row that Python was last asked to explain

    def sent(self) -> dict[str, Any]:
        shown = {name: getattr(self, name) for name in ("views", "title", "overlay", "row")}
        return shown | {
            "picked": self.picked,
            "canAsk": self.can_ask,
            "canPick": self.can_pick,
            "hasSliders": self.has_sliders,
            "hasDock": self.has_sliders and self.has_dock,
            "isAsking": self.is_asking,
            "isWatching": self.is_watching,
        }


def _digest(stages: Stages, key: object) -> str:
    """A key as text, for the browser. Also for the cache, where 1 and 1.0 would otherwise meet."""
    return hashlib.blake2b(repr((stages.split_key, key)).encode(), digest_size=12).hexdigest()


def _is_in_frames(stages: Stages) -> bool:
    """Whether a frame has its similarity's whole matrix, so that the rows are all that it needs."""
    return isinstance(stages.fit(stages.subject).matrix, ScaledMatrix)


def _methods_outside_frames(stages: Stages) -> list[Description]:
    """The methods whose similarities follow the first picture."""
    return quoted_beside(stages.subject) + ([] if _is_in_frames(stages) else [stages.subject])


def rivals_key(stages: Stages) -> str:
    settings, methods = stages.settings, map(stages.key, _methods_outside_frames(stages))
    key = (
        "rivals",
        stages.subject,
        stages.subject.space.key(stages.values),
        *methods,
        stages.split.labels.positive,
        settings.tie_lam,
        settings.lam,
    )
    return _digest(stages, key)


def _replay_key(stages: Stages) -> str:
    exact = exact_stages(stages)
    key = exact.key(exact.subject), exact.split.labels.positive, exact.settings.lam
    return _digest(stages, ("replay", *key))


def glossary() -> str:
    entries = {symbol: (term, TERMS[term]) for symbol, term in SYMBOLS.items()}
    return as_json(glossary=entries | {PAPER: (PAPER, REFERENCE)})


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
            "canPlay": each.can_play,
            "takesStopsOnly": each.is_in_params or isinstance(each.stops[0], int),
        }
        for each in sliders
    }
    return as_json(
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


def _look(method: Description) -> dict[str, str]:
    return {"name": method.name, "colour": method.look.colour, "symbol": method.look.symbol}


def _sketch(points: Any, *, is_drawn: bool) -> dict[str, Any]:
    listed = np.asarray(points).tolist()
    return {"points": listed, "grid": GRID, "most": MAX_SHOWN_ROWS, "isDrawn": is_drawn}


def scene(
    stages: Stages, layout: Layout | None = None, sequence: int = 0, notes: Iterable[str] = ()
) -> str:
    """What the sliders leave alone, and the frame for their present values."""
    shown = _scene(stages, layout or Layout())
    return as_json(scene={"sequence": sequence, "notes": list(notes), **shown})


def _shapes(stages: Stages) -> dict[str, Any] | None:
    """The choice of the matrix's shape, if the method leaves it open."""
    chosen = stages.fit(stages.subject).shape
    if chosen is None or stages.subject.fixed:
        return None
    is_limited = stages.settings.max_norm is not None
    options = [
        (each.name, each.label, each.takes_max_norm or not is_limited) for each in SHAPES.values()
    ]
    return {"chosen": chosen.name, "options": options}


def _card(stages: Stages) -> dict[str, Any]:
    """The classes, and the keys by which the browser knows a `point` for one of this scene."""
    labels = stages.split.labels
    return {
        "classes": card.with_short_forms(labels.names),
        "positive": labels.positive,
        # Everywhere else, a score above 0 means the second of two classes.
        "noun": "score" if labels.orientation > 0 else "decision value",
        "barCount": min(MOST_BARS, stages.dataset.X.shape[1]),
        "rowsKey": _digest(stages, card.rows_key(stages)),
        "effectsKey": _digest(stages, card.effects_key(stages)),
    }


def slider_keys(stages: Stages) -> dict[str, str]:
    """For each live slider, a key that is the same wherever that slider alone stands."""
    not_live = why_not_live(stages)

    def key(name: str) -> str:
        others = sorted(item for item in stages.values.items() if item[0] != name)
        return _digest(stages, (stages.subject, others))

    return {name: key(name) for name in stages.subject.sliders if name not in not_live}


def _solved(stages: Stages, result: Run, blobs: Blobs) -> dict[str, Any]:
    """All of a scene that a slider can change, so that a drag shows no part of another solve."""
    view, axis = result.decision, result.margins.axis
    shown, beside = frame(result, blobs), result.landmarks.weights(result.baseline)
    landmarks = (row for row, _ in [*shown["landmarks"], *beside])
    return {
        "rivalsKey": rivals_key(stages),
        "values": {name: stages.values[name] for name in stages.subject.sliders},
        "marginAxis": {
            "title": axis.title,
            "edges": axis.edges.tolist(),
            "ticks": [(at, label, label in ("0", "γ")) for at, label in axis.ticks.items()],
            "gamma": axis.gamma,
            "shareTicks": SHARE_TICKS,
        },
        "baselineLandmarks": beside,
        "originals": original_rows(stages.dataset, landmarks),
        "rowNames": result.matrix.names if isinstance(result.matrix, MatrixView) else (),
        "arrays": blobs.places({"roles": roles(view)}),
        "frame": shown,
    }


def _compared(result: Run, rivals: list[Description]) -> list[tuple[str, str]]:
    """Each method whose similarities can be shown, with its panel's title. K_I comes first."""
    learned = result.baseline if result.method is IDENTITY else result.method
    titles = {IDENTITY: "Before learning", learned: "After learning"}
    return [
        (each.name, f"{titles.get(each, 'A rival')}: {each.name}")
        for each in dict.fromkeys([*titles, *rivals])
    ]


def _scene(stages: Stages, layout: Layout) -> dict[str, Any]:
    result, blobs = run_stages(stages), Blobs()
    view, dataset = result.decision, stages.dataset
    plane, arrays = plane_parts(view, result.classes, plane_of(stages).is_to_scale)
    arrays["codes"] = stages.split.labels.codes
    has_replay = (layout.can_ask or layout.is_watching) and result.method.online
    solved, rivals = _solved(stages, result, blobs), quoted_beside(result.method)
    axis_labels = view.x.label, view.y.label
    return solved | {
        "layout": layout.sent(),
        "table": stages.table_key,
        "pathKey": _digest(stages, path_key(stages)),
        "sliderKeys": slider_keys(stages),
        "whyNotLive": why_not_live(stages),
        **plane,
        "against": captions.against_the_rest(result),
        "example": example_row(stages),
        "sketch": _sketch(on_grid(view), is_drawn=isinstance(dataset, DrawnDataset))
        if layout.can_draw
        else None,
        "method": _look(result.method),
        "baseline": _look(result.baseline),
        "compared": _compared(result, rivals),
        "waiting": f"Fitting {listing([each.name for each in rivals])} on the same split…",
        "columns": [str(name) for name in (dataset.y.name, *dataset.X.columns[:SHOWN_COLUMNS])],
        "shortForms": short_forms(stages.split.labels.names, solved["rowNames"] or axis_labels),
        "card": _card(stages) if layout.has_card else None,
        "shapes": _shapes(stages) if layout.can_ask or layout.has_shapes else None,
        "replayKey": _replay_key(stages) if has_replay else None,
        "arrays": solved["arrays"] | blobs.places(arrays),
        "blobs": blobs.packed,
    }


def stop(stages: Stages, key: str, name: str, value: Any) -> str:
    """The solve with one slider at this value, or null if it fails. `key` is that slider's."""

    def write() -> str:
        moved, blobs = stages.changed(**{name: value}), Blobs()
        try:
            solved = _solved(moved, run_without_idle_notes(moved), blobs) | {"blobs": blobs.packed}
        except DataError:  # which the page explains, if the slider is let go there
            solved = None
        return as_json(stop={"key": key, "value": value, "solved": solved})

    return stages.cached(("stop", key, value), write).value


def bare_scene(drawing: Drawing, sequence: int, note: str) -> str:
    """For points from which nothing can be learned yet."""
    blobs = Blobs()
    return as_json(
        scene={
            "sequence": sequence,
            "layout": Layout().sent(),
            "notes": [note],
            "classes": drawing.classes,
            "x": {"label": "x1", "limits": DrawnDataset.limits},
            "y": {"label": "x2", "limits": DrawnDataset.limits},
            "isToScale": True,
            "sketch": _sketch(drawing.points, is_drawn=True),
            "arrays": blobs.places({"xs": np.empty(0), "ys": np.empty(0)}),
            "blobs": blobs.packed,
        }
    )


def path(stages: Stages, stops: dict[str, list[float]] | None = None) -> str:
    """A frame for each position of β and γ, for a page that has no Python to ask."""
    solved = solve_path(stages, stops)
    return as_json(
        path={
            "key": _digest(stages, path_key(stages)),
            "stops": solved.stops,
            "index": solved.index.tolist(),
            **sequence_of_frames(stages.dataset, solved.runs),
        }
    )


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
        if _is_in_frames(stages):
            arrays = {"rows": stages.rows(stages.subject)}
            similarities.append({"name": stages.subject.name, "arrays": blobs.places(arrays)})
        linear = {each: linear_score(stages, each) for each in quoted_beside(stages.subject)}
        usual = [
            neighbors_score(stages, method) if method.is_for_neighbors else score
            for method, score in linear.items()
        ]
        return as_json(
            rivals={
                "key": rivals_key(stages),
                "line": captions.rivals(usual),
                "details": captions.rivals_in_detail([*linear.values()], stages.settings.tie_lam),
                "similarities": similarities,
                "blobs": blobs.packed,
            }
        )

    return stages.cached(rivals_key(stages), write).value


def failed_rivals(stages: Stages, error: DataError) -> str:
    key = rivals_key(stages)
    return as_json(rivals={"key": key, "line": str(error), "similarities": []})


def point(stages: Stages, row: int | None) -> str:
    """What a row's card shows. With no row, it is what every row's can show without Python."""

    def part(key: object, write: Callable[[Stages, Any], dict[str, Any]]) -> dict[str, Any]:
        digest = _digest(stages, key)
        return {"key": digest, **stages.cached((digest, row), lambda: write(stages, row)).value}

    effects = None if row is None else part(card.effects_key(stages), card.effects)
    return as_json(point={"rows": part(card.rows_key(stages), card.rows), "effects": effects})


def replay(stages: Stages) -> str:
    """A frame for each step of the online rule, and the scene of the exact solve that it nears."""

    def write() -> str:
        assert stages.subject.online
        exact, played = exact_stages(stages), online.replay(stages)
        runs = (replace(result, notes=()) for result in played.runs)
        return as_json(
            replay={
                "key": _replay_key(stages),
                "about": stages.subject.online.about,
                "scene": {"notes": [], **_scene(exact, Layout(can_pick=False))},
                "seen": played.n_seen,
                "lastRows": [played.order[count - 1] for count in played.n_seen],
                "perPass": len(stages.split.train),
                "objectives": played.objectives,
                "optimum": exact.fit(exact.subject).objective,
                **sequence_of_frames(stages.dataset, runs),
            }
        )

    return stages.cached(_replay_key(stages), write).value
