"""What the browser is sent, as JSON: `controls` and `scene` first, and the slower parts after."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from goodsim.errors import DataError
from goodsim.experiment.run import Run, run_stages
from goodsim.experiment.scores import linear_score, neighbors_score
from goodsim.experiment.stages import Stages
from goodsim.limits import MAX_SHOWN_ROWS
from goodsim.live import cache_keys, card, frames
from goodsim.live.frames import SHOWN_COLUMNS, as_json, quantised, sequence_of_frames, short_forms
from goodsim.methods.catalog import quoted_beside
from goodsim.methods.description import Description
from goodsim.methods.identity import IDENTITY
from goodsim.methods.parameters import Parameter
from goodsim.methods.penalties import PENALTY_INFO
from goodsim.methods.spaces import Values
from goodsim.models.classifiers.exemplar_path import Exemplars
from goodsim.models.similarities.interface import factorise
from goodsim.sharing.drawing import GRID, Drawing, on_grid
from goodsim.text import listing, shortened
from goodsim.views import captions
from goodsim.views import replay as online
from goodsim.views.class_map import class_looks, corners
from goodsim.views.decision import decision_view
from goodsim.views.glossary import SYMBOLS, TERMS
from goodsim.views.introduction import PAPER, REFERENCE
from goodsim.views.landmarks import landmark_view
from goodsim.views.margins import SHARE_TICKS, margin_view
from goodsim.views.matrix import MatrixView, matrix_view
from goodsim.views.path import solve_path, why_not_live
from goodsim.views.plane import DrawnDataset, plane_of
from goodsim.views.point import example_row
from goodsim.views.replay import exact_stages

_CHARTS = ("decision", "similarities", "matrix", "margins", "landmarks", "landmark_space")
VIEWS = ("figures", "rivals", *_CHARTS, "details")
_SLIDER_FIELDS = ("name", "label", "meaning", "changes", "stops", "paper")


@dataclass(frozen=True)
class Layout:
    """Which views a page shows, and what a visitor may do in them."""

    views: tuple[str, ...] = VIEWS
    title: str = ""
    overlay: bool | None = None  # None leaves it to the visitor
    row: int | None = None  # whose similarities are shown at first
    can_pick: bool = True
    can_draw: bool = False
    has_sliders: bool = True  # if not, those of an earlier scene must not drive it
    has_dock: bool = True  # whether a phone keeps two sliders at the foot of the views
    is_asking: bool = False  # whether a lesson's question is open, which a reading could answer
    can_ask: bool = False  # whether the views offer what needs Python: a penalty, the replay
    has_penalties: bool = False  # whether they offer the penalties even so, solved beforehand
    is_watching: bool = False
    has_card: bool = False  # whether a picked point gets its card, besides its similarities
    picked: int | None = None  # the row that Python was last asked to explain
    is_simple: bool = False  # whether it leaves out the landmarks, and all but two numbers
    is_side_by_side: bool = False  # whether it is one of a lesson's several scenes


def glossary() -> str:
    """Write the definition of each symbol that can be clicked."""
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
    described = [
        {
            **{part: getattr(each, part) for part in _SLIDER_FIELDS},
            "symbol": each.short_name,
            "canPlay": each.can_play,
            "takesStopsOnly": each.is_in_params or isinstance(each.stops[0], int),
        }
        for each in sliders
    ]
    shown = {name: values[name] for name in (*(it["name"] for it in described), "positive_class")}
    offered = {"sliders": described, "idle": dict(idle or {}), "classes": list(classes)}
    state = {"values": shown, "sequence": sequence, "subject": subject}
    return as_json(controls={**offered, **state, "canPlay": can_play, "isOffline": is_offline})


def _look(method: Description) -> dict[str, str]:
    return {"name": method.name, "colour": method.look.colour, "symbol": method.look.symbol}


def _editable_points(points: Any, *, is_drawn: bool) -> dict[str, Any]:
    listed = np.asarray(points).tolist()
    return {"points": listed, "grid": GRID, "most": MAX_SHOWN_ROWS, "isDrawn": is_drawn}


def _penalty_menu(stages: Stages) -> dict[str, Any] | None:
    """Describe the choice of penalty, if the method leaves it open."""
    chosen = stages.fit(stages.subject).penalty_info
    if chosen is None or stages.subject.fixed:
        return None
    is_free = stages.settings.max_norm is None
    options = [(it.name, it.label, it.takes_max_norm or is_free) for it in PENALTY_INFO.values()]
    return {"chosen": chosen.name, "options": options}


def _solved(stages: Stages, result: Run) -> dict[str, Any]:
    """Describe every part of a scene that a slider can change."""
    axis = margin_view(result).axis
    shown, beside = frames.frame(result), landmark_view(result).weights(result.baseline)
    landmarks = (row for row, _ in [*shown["landmarks"], *beside])
    return {
        "rivalsKey": cache_keys.rivals(stages),
        "values": {name: stages.values[name] for name in stages.subject.sliders},
        "marginAxis": {
            "title": axis.title,
            "edges": axis.edges.tolist(),
            "ticks": [(at, label, label in ("0", "γ")) for at, label in axis.ticks.items()],
            "gamma": axis.gamma,
            "shareTicks": SHARE_TICKS,
        },
        "baselineLandmarks": beside,
        "originals": frames.original_rows(stages, landmarks),
        "rowNames": matrix.names if isinstance(matrix := matrix_view(result), MatrixView) else (),
        "roles": frames.roles(decision_view(result)),
        "frame": shown,
    }


def _compared(result: Run, rivals: list[Description]) -> list[tuple[str, str]]:
    """List the methods whose similarities can be shown, K_I first, with their panels' titles."""
    learned = result.baseline if result.method is IDENTITY else result.method
    titles = {IDENTITY: "Before learning", learned: "After learning"}
    of_class = f" of “{shortened(result.classes[1], 12)}”" if result.has_many_classes else ""
    return [
        (each.name, f"{titles.get(each, 'A rival')}: {each.name}{of_class * each.per_class}")
        for each in dict.fromkeys([*titles, *rivals])
    ]


def _all_classes(stages: Stages) -> dict[str, Any]:
    labels = stages.split.labels
    names, places = list(map(str, labels.names)), corners(len(labels.names)).tolist()
    return {"classes": names, "looks": class_looks(labels), "corners": places}


def _scene(stages: Stages, layout: Layout) -> dict[str, Any]:
    result = run_stages(stages)
    view, dataset = decision_view(result), stages.dataset
    has_replay = (layout.can_ask or layout.is_watching) and result.method.online
    solved, rivals = _solved(stages, result), quoted_beside(result.method)
    axis_labels, is_drawn = (view.x.label, view.y.label), isinstance(dataset, DrawnDataset)
    return solved | {
        "layout": layout,
        "table": stages.table_key,
        "pathKey": cache_keys.path(stages),
        "sliderKeys": cache_keys.sliders(stages),
        "whyNotLive": why_not_live(stages),
        **frames.plane(view, result.classes, plane_of(stages).is_to_scale),
        "codes": stages.split.labels.codes,
        "against": captions.against_the_rest(result),
        "example": example_row(stages),
        "editable": _editable_points(on_grid(view), is_drawn=is_drawn) if layout.can_draw else None,
        "method": _look(result.method),
        "baseline": _look(result.baseline),
        "compared": _compared(result, rivals),
        "waiting": f"Fitting {listing([each.name for each in rivals])} on the same split…",
        "columns": [str(name) for name in (dataset.y.name, *dataset.X.columns[:SHOWN_COLUMNS])],
        "shortForms": short_forms(stages.split.labels.names, solved["rowNames"] or axis_labels),
        "card": card.about(stages) if layout.has_card else None,
        "previews": card.previews(stages) if layout.has_card else None,
        "allClasses": _all_classes(stages) if layout.has_card and result.has_many_classes else None,
        "shapes": _penalty_menu(stages) if layout.can_ask or layout.has_penalties else None,
        "replayKey": cache_keys.replay(stages) if has_replay else None,
    }


def scene(
    stages: Stages, layout: Layout | None = None, sequence: int = 0, notes: Iterable[str] = ()
) -> str:
    """Write the first picture: what no slider changes, and the frame at their present values."""
    shown = _scene(stages, layout or Layout())
    return as_json(scene={"sequence": sequence, "notes": list(notes), **shown})


def stop(stages: Stages, key: str, name: str, value: Any) -> str:
    """Write the solve at a value of one slider, or null if it fails. `key` is that slider's."""

    def write() -> str:
        moved = stages.changed(**{name: value})
        try:
            solved = _solved(moved, run_stages(moved))
        except DataError:  # which the page explains, if the slider is let go there
            solved = None
        return as_json(stop={"key": key, "value": value, "solved": solved})

    return stages.cached(("stop", key, value), write).value


def bare_scene(drawing: Drawing, sequence: int, note: str) -> str:
    """Write a scene with no model, for drawn points from which nothing can be learned yet."""
    x, y = ({"label": label, "limits": DrawnDataset.limits} for label in ("x1", "x2"))
    plane = {"classes": drawing.classes, "x": x, "y": y, "isToScale": True, "xs": [], "ys": []}
    shown = {"layout": Layout(), "editable": _editable_points(drawing.points, is_drawn=True)}
    return as_json(scene={"sequence": sequence, "notes": [note], **shown, **plane})


def path(stages: Stages, stops: dict[str, list[float]] | None = None) -> str:
    """Write a frame for each position of β and γ, for a page that has no Python to ask."""
    solved = solve_path(stages, stops)
    about = {"key": cache_keys.path(stages), "stops": solved.stops, "index": solved.index.tolist()}
    return as_json(path=about | sequence_of_frames(stages, solved.runs))


def _similarities(stages: Stages, method: Description) -> dict[str, Any]:
    """Give a method's similarities between all rows: as factors, K = U Wᵀ, or else whole.

    K_M's are given as the mapped rows, which are far fewer numbers.
    """
    rows = stages.rows(method)
    if isinstance(similarity := stages.fit(method).similarity, Exemplars):
        return {"mapped": similarity.transform(rows)}
    U, W = factorise(similarity, rows, rows)
    return dict(zip(("K", "unit"), quantised(U), strict=True)) if W is None else {"U": U, "W": W}


def rivals(stages: Stages) -> str:
    """Write the line on the rivals' accuracies, and each method's similarities."""
    key = cache_keys.rivals(stages)

    def write() -> str:
        # A frame has the matrix of the method on show, if it has one, and needs only the rows.
        similarities = {stages.subject.name: {"rows": stages.rows(stages.subject)}}
        for method in cache_keys.methods_outside_frames(stages):
            similarities[method.name] = _similarities(stages, method)
        linear = {each: linear_score(stages, each) for each in quoted_beside(stages.subject)}
        usual = [
            neighbors_score(stages, method) if method.is_for_neighbors else score
            for method, score in linear.items()
        ]
        details = captions.rivals_in_detail([*linear.values()], stages.settings.tie_lam)
        words = {"line": captions.rivals(usual), "details": details}
        return as_json(rivals={"key": key, **words, "similarities": similarities})

    return stages.cached(key, write).value


def point(stages: Stages, row: int | None) -> str:
    """Write a row's card. With no row, write what every row's card can show without Python."""

    def part(key: str, write: Callable[[Stages, Any], dict[str, Any]]) -> dict[str, Any]:
        return {"key": key, **stages.cached((key, row), lambda: write(stages, row)).value}

    effects = None if row is None else part(cache_keys.effects(stages), card.effects)
    rows = part(cache_keys.nearest_rows(stages, is_learned=row is not None), card.rows)
    return as_json(point={"rows": rows, "effects": effects})


def replay(stages: Stages, passes: int = online.PASSES) -> str:
    """Write a frame for each step of the online rule, and the scene of the exact solve."""

    def write() -> str:
        assert stages.subject.online
        ends = online.step_ends(passes * len(stages.split.train))
        exact, played = exact_stages(stages), online.replay(stages, ends)
        runs = (replace(result, notes=()) for result in played.runs)
        about = {
            "key": cache_keys.replay(stages),
            "about": stages.subject.online.about,
            "scene": {"notes": [], **_scene(exact, Layout(can_pick=False))},
            "seen": played.n_seen,
            "lastRows": [played.order[count - 1] for count in played.n_seen],
            "perPass": len(stages.split.train),
            "objectives": played.objectives,
            "optimum": exact.fit(exact.subject).objective,
        }
        return as_json(replay=about | sequence_of_frames(stages, runs))

    return stages.cached((cache_keys.replay(stages), passes), write).value
