"""The live view as a Streamlit component. Its instances on one channel share their data."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from goodsim.analysis.path import why_not_live
from goodsim.analysis.stages import Stages
from goodsim.live import assets, messages

MAIN = "main"


@st.cache_resource(show_spinner=False)
def _component() -> Callable[..., Any]:
    return st.components.v2.component("goodsim", js=assets.module(), isolate_styles=False)


def sequence(channel: str = MAIN) -> int:
    """That of the browser's last report, which tells it that a reply is up to date."""
    return st.session_state.get(f"sequence {channel}", 0)


def show(
    part: str,
    message: str,
    hear: Callable[[dict[str, Any]], None] = lambda changes: None,
    channel: str = MAIN,
) -> None:
    """`hear` gets what the visitor changed, by name. It comes from a browser, so check it."""
    key = f"live-{channel}-{part}"

    def reported() -> None:
        report = st.session_state.get(key, {}).get("report")
        if isinstance(report, dict) and isinstance(report.get("changes"), dict):
            st.session_state[f"sequence {channel}"] = report.get("sequence", 0)
            hear(report["changes"])

    _component()(key=key, data=f'["{channel}",{message}]'.encode(), on_report_change=reported)


def follow_up(
    stages: Stages, *, with_path: bool = True, with_rivals: bool = True, channel: str = MAIN
) -> None:
    """What the first picture does not wait for."""
    with st.container(key=f"unseen-{channel}"):
        if with_path and not why_not_live(stages):
            show("path", messages.path(stages), channel=channel)
        if with_rivals:
            show("rivals", messages.rivals(stages), channel=channel)
