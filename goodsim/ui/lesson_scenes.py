"""Drawing a lesson's scenes. Its sliders leave the visitor's own settings alone."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from goodsim import plot
from goodsim.evaluation.scores import linear_score, neighbors_score
from goodsim.experiment.search import LINEAR, NEIGHBORS
from goodsim.experiment.stages import Stages
from goodsim.lessons.by_hand import HandExample
from goodsim.lessons.scenes import LIVE_VIEWS, Scene
from goodsim.lessons.values import over_splits
from goodsim.live import messages
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.lmnn import LMNN_RAW
from goodsim.methods.parameters import SLIDERS
from goodsim.plot import lesson_charts, theory_charts
from goodsim.text import number
from goodsim.theory import captions as theory_captions
from goodsim.theory.generalisation import generalisation
from goodsim.ui import live, state, widgets
from goodsim.views import captions
from goodsim.views.comparison import finished_comparison, score_table
from goodsim.views.control_ranges import with_settings

CHANNEL = "lesson"


def forget_moves() -> None:
    st.session_state["lesson moves"] = {}
    st.session_state["scenes seen"] = st.session_state.get("scenes seen", 0) + 1


def _on_change(changes: dict[str, Any]) -> None:
    sliders = {name: value for name, value in changes.items() if name in SLIDERS}
    st.session_state.setdefault("lesson moves", {}).update(sliders)


def moved(scene: Scene) -> Scene:
    settings, _ = with_settings(scene.choice.settings, st.session_state.get("lesson moves", {}))
    return replace(scene, choice=replace(scene.choice, settings=settings))


def show(scenes: Sequence[Scene], controls: tuple[str, ...]) -> None:
    """Scenes side by side have no sliders."""
    if len(scenes) > 1:
        with st.container(horizontal=True, key="side-by-side", gap="small"):
            for position, scene in enumerate(scenes):
                with st.container(key=f"scene-{position}"):
                    _scene(scene, f"{CHANNEL}{position}", (), is_alone=False)
    else:
        _scene(moved(scenes[0]), CHANNEL, controls, is_alone=True)


def _scene(scene: Scene, channel: str, controls: tuple[str, ...], *, is_alone: bool) -> None:
    stages = scene.stages(state.shared_cache())
    views = tuple(view for view in scene.views if view in LIVE_VIEWS)
    if controls:
        sequence, subject = live.sequence(channel), str(st.session_state.get("scenes seen"))
        sliders = messages.controls(
            [SLIDERS[name] for name in controls],
            stages.values,
            sequence=sequence,
            subject=subject,
            can_play=bool(views),
        )
        live.show("controls", sliders, _on_change, channel, subject)
    if views:
        row = (scene.row or 0) if "similarities" in views else scene.row
        layout = messages.Layout(
            views,
            scene.title,
            scene.overlay,
            row,
            can_pick=is_alone or row is not None,
            has_sliders=bool(controls),
        )
        live.show("view", messages.scene(stages, layout), channel=channel)
    elif scene.title:
        widgets.heading(scene.title)
    if scene.hand:
        _hand(scene, scene.hand, channel)
    if {"comparison", "boundaries"} & set(scene.views):
        _comparison(stages, scene.views, channel)
    if "splits" in scene.views:
        with st.spinner("Fitting on each split…", show_time=True):
            accuracies = {
                (BILINEAR, LINEAR): over_splits(stages, BILINEAR, linear_score),
                (LMNN_RAW, NEIGHBORS): over_splits(stages, LMNN_RAW, neighbors_score),
            }
        caption = "Dashed lines are the means. The axis is stretched to show the differences."
        widgets.chart(lesson_charts.splits(accuracies), caption, f"{channel}-splits")
    if "bound" in scene.views:
        _bound(stages, channel)
    if views:
        with_rivals = (is_alone and "decision" in views) or row is not None
        live.follow_up(stages, with_rivals=with_rivals, channel=channel)


def _hand(scene: Scene, example: HandExample, key: str) -> None:
    left, right = st.columns([2, 3], gap="medium")
    gamma = scene.choice.settings.gamma
    if "points" in scene.views:
        (a, b), (c, d) = ([number(entry) for entry in row] for row in example.A)
        caption = f"K(x, x′) = xᵀA x′, where A has the rows ({a}, {b}) and ({c}, {d})."
        with left:
            widgets.chart(lesson_charts.points(example), caption, f"{key}-points")
    if "sums" in scene.views:
        with right:
            widgets.heading("The sums")
            widgets.table(example.sums(gamma), kind="sums")
            widgets.paragraph(
                f"Margin = (own class − other class) ÷ {len(example.points)}. Loss = 1 − margin ÷ "
                f"γ, or 0 if that is negative, at γ = {number(gamma)}. Explore would scale these "
                "points and hold some out, so its numbers differ."
            )


def _comparison(stages: Stages, views: tuple[str, ...], key: str) -> None:
    with st.spinner("Fitting every method…", show_time=True):
        result = finished_comparison(stages)
    if "boundaries" in views:
        figure = plot.comparison(result, view="boundaries")
        widgets.chart(figure, captions.boundaries(result), f"{key}-boundaries", wide=True)
    if "comparison" not in views:
        return
    left, right = st.columns([2, 3], gap="small")
    with left:
        widgets.chart(plot.comparison(result), captions.accuracies(result), f"{key}-accuracy")
    widgets.table(score_table(result), right, "scores")


def _bound(stages: Stages, key: str) -> None:
    result = generalisation(stages)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        widgets.chart(
            theory_charts.bound_terms(result), theory_captions.gap(result), f"{key}-bound"
        )
    widgets.table(theory_captions.bound_table(result), right, "bound")
    widgets.warnings(result.broken_assumptions, right)
