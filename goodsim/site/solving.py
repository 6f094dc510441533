"""Solving all that the site can show. Each public function runs in a worker process."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from goodsim.datasets.catalog import CATALOG
from goodsim.errors import DataError
from goodsim.experiment.cache import WorkCache
from goodsim.experiment.stages import Stages
from goodsim.lessons.files import read_lesson
from goodsim.lessons.prose import Prose
from goodsim.lessons.scenes import LIVE_VIEWS, Scene
from goodsim.live import messages
from goodsim.live.answers import answer
from goodsim.live.lesson_views import layout_of, needs_similarities, other_views
from goodsim.live.precomputed import PackedMessages, Precomputed, precompute
from goodsim.methods.parameters import BETA, SIGMA, SLIDERS
from goodsim.methods.penalties import PENALTY_INFO
from goodsim.sharing.sources import Bundled, Choice
from goodsim.site.pages import step_html
from goodsim.solvers.threads import one_thread

PLAYGROUND_SETS = tuple(key for key, entry in CATALOG.items() if entry.generate)


@dataclass(frozen=True)
class SolvedPart:
    data: dict[str, Any]  # for the page's script
    parts: PackedMessages
    html: str = ""
    warnings: tuple[str, ...] = ()


def solve_step(path: Path, at: int, following: tuple[str, str]) -> SolvedPart:
    """Solve a lesson's step. `following` is the text and address of its onward link."""
    cache, parts = WorkCache(), PackedMessages()
    prose = Prose(read_lesson(path), at, cache)
    step = prose.step
    is_alone = len(step.after) == 1
    controls = step.controls if is_alone else ()
    shown = partial(_precompute_scene, cache=cache, parts=parts)
    try:
        with one_thread():
            data = {
                "before": shown(step.before, (), is_asking=True),
                "after": [shown(each, controls, is_alone=is_alone) for each in step.after],
                "answers": [answer(prose, said) for said in range(len(step.choices))],
            }
            written = step_html(prose, following)
    except DataError as error:
        raise DataError(f"{path.name}, step {at + 1}: {error}") from None
    return SolvedPart(data, parts, written, (*prose.problems, *prose.false_claims()))


def _precompute_scene(
    scene: Scene,
    controls: Sequence[str],
    cache: WorkCache,
    parts: PackedMessages,
    is_asking: bool = False,
    is_alone: bool = True,
) -> Precomputed:
    has_sliders = bool(controls)
    layout = layout_of(scene, is_asking=is_asking, is_alone=is_alone, has_sliders=has_sliders)

    def cell(stages: Stages) -> Iterator[str]:
        if layout:
            yield messages.scene(stages, layout)
            if layout.is_watching:
                yield messages.replay(stages, scene.passes)
            if needs_similarities(layout):
                yield messages.rivals(stages)
        for _, message in other_views(scene, stages, is_asking=is_asking, has_sliders=has_sliders):
            yield message

    sliders = [SLIDERS[name] for name in dict.fromkeys(controls)]
    has_path = layout is not None and set(scene.views) <= set(LIVE_VIEWS)
    return precompute(scene.stages(cache), sliders, cell, parts, has_path=has_path)


def solve_cover() -> SolvedPart:
    """Solve the index's picture, which has one slider."""
    scene, parts = replace(Scene.opening(), views=("decision",)), PackedMessages()
    with one_thread():
        shown = _precompute_scene(scene, [BETA.name], WorkCache(), parts, is_asking=True)
    return SolvedPart(shown, parts)


def solve_playground_set(key: str) -> SolvedPart:
    """Solve a bundled set at each σ, β and penalty."""
    stages, parts = Scene(Choice.opening(Bundled.named(key))).stages(), PackedMessages()
    layout = messages.Layout(has_penalties=True)

    def cell(moved: Stages) -> list[str]:
        return [messages.scene(moved, layout), messages.rivals(moved)]

    with one_thread():
        shown = precompute(stages, [SIGMA, BETA], cell, parts, menus={"penalty": PENALTY_INFO})
    return SolvedPart({"about": CATALOG[key].about, "precomputed": shown}, parts)
