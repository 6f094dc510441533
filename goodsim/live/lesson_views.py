"""A lesson's scene as messages, which are the same for the app and for the site."""

from collections.abc import Iterator

import numpy as np

from goodsim.experiment.stages import Stages
from goodsim.lessons.scenes import LIVE_VIEWS, Scene
from goodsim.lessons.worked_example import WorkedExample
from goodsim.live import messages
from goodsim.live.figures import FIGURES, figures
from goodsim.live.frames import as_json
from goodsim.live.space import space
from goodsim.sharing.drawing import Drawing


def layout_of(
    scene: Scene, *, is_asking: bool, is_alone: bool, has_sliders: bool
) -> messages.Layout | None:
    """Give the layout of the views that sliders can move, if the scene has any."""
    views = tuple(view for view in scene.views if view in LIVE_VIEWS)
    if not views:
        return None
    return messages.Layout(
        views,
        scene.title,
        scene.overlay,
        scene.row,
        # A picked point's similarities could answer the question.
        can_pick=(is_alone and not is_asking and not scene.simple) or scene.row is not None,
        has_sliders=has_sliders,
        has_dock=False,
        is_asking=is_asking,
        is_watching="learning" in views,
        is_simple=scene.simple,
        is_side_by_side=not is_alone,
    )


def needs_similarities(layout: messages.Layout) -> bool:
    if layout.is_watching:
        return False
    has_point = "decision" in layout.views or layout.row is not None
    return (layout.can_pick and has_point) or bool({"similarities", "plain"} & set(layout.views))


def other_views(
    scene: Scene, stages: Stages, *, is_asking: bool, has_sliders: bool
) -> Iterator[tuple[str, str]]:
    """Give a name and a message for each part of the picture that is not in `layout_of`."""
    if scene.example:
        yield "example", _worked_example(scene, scene.example, has_sliders)
    if "space" in scene.views:
        yield "space", space(stages, scene.map, has_menu=False, is_asking=is_asking)
    if still_figures := [view for view in scene.views if view in FIGURES]:
        is_titled_elsewhere = bool(set(scene.views) & set(LIVE_VIEWS))
        yield "figures", figures(stages, still_figures, "" if is_titled_elsewhere else scene.title)


def _worked_example(scene: Scene, example: WorkedExample, has_sliders: bool) -> str:
    beta, gamma = scene.choice.settings.beta, scene.choice.settings.gamma
    solved = example.solved(beta, gamma)
    shown = {
        "title": scene.title,
        "views": scene.views,
        "hasSliders": has_sliders,
        "points": example.points.tolist(),
        "signs": example.signs.tolist(),
        "names": example.names,
        "classes": [f"{Drawing.classes[0]}, ℓ = −1", f"{Drawing.classes[1]}, ℓ = +1"],
        "A": example.A.ravel().tolist(),
        "solver": {"A": solved.A.ravel().tolist(), "cost": solved.cost(beta, gamma)},
        "entryLimit": float(np.ceil(np.abs([example.A, solved.A]).max())) or 1.0,
    }
    return as_json(workedExample=shown | {"beta": beta, "gamma": gamma})
