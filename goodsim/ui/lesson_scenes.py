"""Draw a lesson's scenes. Its sliders leave the visitor's own settings alone."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from goodsim.lessons.scenes import LIVE_VIEWS, Scene
from goodsim.live import messages
from goodsim.live.lesson_views import layout_of, needs_similarities, other_views
from goodsim.methods.parameters import SLIDERS
from goodsim.sharing.control_ranges import with_settings
from goodsim.ui import live, state

CHANNEL = "lesson"


def slider_values() -> dict[str, Any]:
    """Return the values of the sliders that the visitor has moved in this step."""
    return st.session_state.setdefault("lesson sliders", {})


def reset_sliders() -> None:
    slider_values().clear()
    st.session_state["scenes seen"] = st.session_state.get("scenes seen", 0) + 1


def _on_change(changes: dict[str, Any]) -> None:
    slider_values().update({name: value for name, value in changes.items() if name in SLIDERS})


def with_slider_values(scene: Scene) -> Scene:
    settings, _ = with_settings(scene.choice.settings, slider_values())
    return replace(scene, choice=replace(scene.choice, settings=settings))


def show_sliders(scenes: Sequence[Scene], controls: tuple[str, ...]) -> None:
    """Draw a step's sliders. Scenes that stand side by side have none."""
    if len(scenes) > 1 or not controls:
        return
    subject = str(st.session_state.get("scenes seen"))
    sliders, sequence = [SLIDERS[name] for name in controls], live.sequence(CHANNEL)
    values = with_slider_values(scenes[0]).stages(state.shared_cache()).values
    can_play = bool(set(scenes[0].views) & set(LIVE_VIEWS))
    sent = messages.controls(sliders, values, sequence=sequence, subject=subject, can_play=can_play)
    live.show("controls", sent, _on_change, CHANNEL, subject)


def show(scenes: Sequence[Scene], *, has_sliders: bool, is_asking: bool) -> None:
    if len(scenes) == 1:
        _scene(with_slider_values(scenes[0]), CHANNEL, has_sliders, is_asking, is_alone=True)
        return
    with st.container(horizontal=True, key="side-by-side", gap="small"):
        for position, scene in enumerate(scenes):
            with st.container(key=f"scene-{position}", gap="xsmall"):
                _scene(scene, f"{CHANNEL}{position}", False, is_asking, is_alone=False)


def _scene(scene: Scene, channel: str, has_sliders: bool, is_asking: bool, is_alone: bool) -> None:
    stages = scene.stages(state.shared_cache())
    layout = layout_of(scene, is_asking=is_asking, is_alone=is_alone, has_sliders=has_sliders)
    with st.container(key=f"waiting-{channel}"), st.spinner("Computing…", show_time=True):
        shown = [("view", messages.scene(stages, layout))] if layout else []
        shown += other_views(scene, stages, is_asking=is_asking, has_sliders=has_sliders)
    for part, message in shown:
        live.show(part, message, channel=channel)
    if layout:
        wanted, passes = needs_similarities(layout), scene.passes if layout.is_watching else 0
        live.send_background_messages(stages, with_rivals=wanted, passes=passes, channel=channel)
