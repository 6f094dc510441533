"""The live view as a Streamlit component. Its instances on one channel share their data."""

import threading
from collections.abc import Callable
from typing import Any

import streamlit as st

from goodsim.experiment.stages import Stages
from goodsim.live import assets, messages
from goodsim.views.path import is_live

MAIN = "main"
# Paths are solved one at a time, so that they do not slow other visitors' first pictures.
_TURN = threading.Lock()


@st.cache_resource(show_spinner=False)
def _component() -> Callable[..., Any]:
    return st.components.v2.component("goodsim", js=assets.module(), isolate_styles=False)


def sequence(channel: str = MAIN) -> int:
    """That of the browser's last report, which tells it that a reply is up to date."""
    return st.session_state.get(f"sequence {channel}", 0)


def show(
    part: str,
    message: str,
    on_change: Callable[[dict[str, Any]], None] = lambda changes: None,
    channel: str = MAIN,
    subject: str | None = None,
) -> None:
    """`on_change` gets what the visitor changed, by name. It comes from a browser, so check it.

    With a `subject`, a late report about another one is ignored.
    """
    key = f"live-{channel}-{part}"

    def reported() -> None:
        report = st.session_state.get(key, {}).get("report")
        if isinstance(report, dict) and isinstance(report.get("changes"), dict):
            if isinstance(number := report.get("sequence"), int):
                st.session_state[f"sequence {channel}"] = max(number, sequence(channel))
            if subject in (None, report.get("subject")):
                on_change(report["changes"])

    _component()(key=key, data=f'["{channel}",{message}]'.encode(), on_report_change=reported)


def _path(stages: Stages) -> str:
    while not messages.has_path(stages):
        sequence()  # reading the state ends this run, if the visitor has moved on
        if _TURN.acquire(timeout=0.1):
            try:
                return messages.path(stages)
            finally:
                _TURN.release()
    return messages.path(stages)


def follow_up(
    stages: Stages,
    *,
    with_path: bool = True,
    with_rivals: bool = True,
    with_replay: bool = False,
    channel: str = MAIN,
) -> None:
    """What the first picture does not wait for."""
    with st.container(key=f"unseen-{channel}"):
        if with_replay and stages.subject.online:
            show("replay", messages.replay(stages), channel=channel)
        if with_path and is_live(stages):
            show("path", _path(stages), channel=channel)
        if with_rivals:
            show("rivals", messages.rivals(stages), channel=channel)
