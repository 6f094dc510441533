"""Python's side of live/js/session.js, which keeps the tab's address, history and storage.

The tab holds all that a visit needs, and tells it again to any server that has not heard it.
"""

import json
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st

from goodsim.live import assets
from goodsim.sharing import links
from goodsim.sharing.drawing import Drawing
from goodsim.ui import address, sharing, state, storage

LONGEST_QUERY = 100_000
_KEY = "session"


@st.cache_resource(show_spinner=False)
def _component() -> Callable[..., Any]:
    return st.components.v2.component(
        "goodsim_session", js=assets.module("session"), isolate_styles=False
    )


def begin() -> None:
    """Follow the address that the visit began on, and then each report of the tab.

    A run may be stopped at any line, so each is marked as done only at its end.
    """
    if "answered" not in st.session_state:
        address.follow(st.query_params.to_dict())
        st.session_state["answered"] = 0
    report = st.session_state.get("tab's report")
    if report is None or report["sequence"] <= st.session_state["answered"]:
        return
    storage.receive(report.get("records"), is_refused=report.get("isRefused") is True)
    if isinstance(text := report.get("query"), str):
        query = dict(parse_qsl(text[:LONGEST_QUERY], keep_blank_values=True))
        if query != address.whole():
            _travel(query)
    sharing.find_awaited_drawing()
    st.session_state["answered"] = report["sequence"]


def _travel(query: dict[str, str]) -> None:
    """Back passes each stroke of a drawing, and those stages must not crowd out other drawings."""
    left, kept = state.current().source, state.drawings()
    is_stage = left == st.session_state.get("stage of a drawing")
    address.follow(query)
    reached = state.current().source
    is_new = isinstance(reached, Drawing) and reached not in kept
    if reached == left:
        return
    if is_stage and isinstance(left, Drawing):
        state.forget_drawing(left)
        if not isinstance(reached, Drawing):
            state.own_sources()[Drawing.key] = next(reversed(state.drawings()), Drawing())
    st.session_state["stage of a drawing"] = reached if is_new else None


def _reported() -> None:
    report = st.session_state.get(_KEY, {}).get("report")
    if isinstance(report, dict) and isinstance(report.get("sequence"), int):
        st.session_state["tab's report"] = report


def publish(page: str, pages: Iterable[str]) -> None:
    """Tell the tab what this run shows, and which of its reports that takes account of."""
    run = st.session_state["runs"] = st.session_state.get("runs", 0) + 1
    sequences = [key for key in st.session_state if str(key).startswith("sequence ")]
    screen = {
        "run": run,  # or Streamlit would not pass on a message that says the same again
        "page": page,
        "pages": list(pages),
        "address": links.query_string(address.of_page(page)),
        "whole": links.query_string(address.whole()),
        "answered": st.session_state["answered"],
        "heard": max((st.session_state[key] for key in sequences), default=0),
    }
    # Apart, since the records seldom change, and Streamlit sends a large message only once.
    _component()(key="session-records", data=json.dumps({"records": storage.to_keep()}).encode())
    _component()(key=_KEY, data=json.dumps({"screen": screen}).encode(), on_report_change=_reported)
