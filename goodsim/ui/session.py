"""Keep the tab's address, history and storage in step with the screen.

The tab holds all that a visit needs, and tells it again to any server that has not heard it.
live/js/session/session.js is the other side.
"""

import json
from collections.abc import Iterable, Mapping
from urllib.parse import parse_qsl

import streamlit as st

from goodsim.sharing import links
from goodsim.sharing.drawing import Drawing
from goodsim.ui import live, presenting, sharing, state

LONGEST_QUERY = 100_000
_KEY = "session"
WHOLE_NUMBER_KEYS = ("row", "splits")


def _follow(query: Mapping[str, str]) -> None:
    """Show what a query says. A view that it does not mention returns to its default."""
    notices = sharing.open_query(query) + presenting.follow(query)
    for page, names in links.VIEW_KEYS.items():
        view = state.view(page)
        for name in names:
            view.pop(name, None)
            text = query.get(name, "")[: links.LONGEST_VALUE]
            if name in query and name not in WHOLE_NUMBER_KEYS:
                view[name] = text
            elif text.isdecimal():
                view[name] = int(text)
    st.session_state.pop("lesson", None)  # so that the Lessons page reads its view again
    sharing.notify([f"In this link: {notice}" for notice in notices])


def _view_query(*pages: str) -> dict[str, str]:
    views = [(state.view(page), links.VIEW_KEYS[page]) for page in pages if page in links.VIEW_KEYS]
    shown = {name: str(view[name]) for view, names in views for name in names if name in view}
    return shown | presenting.query()


def page_query(page: str) -> dict[str, str]:
    """Write the query for the address bar. A lesson's leaves out the visitor's own data."""
    choice = {"v": str(links.FORMAT_VERSION)} if page == "Lessons" else sharing.choice_query()
    return choice | _view_query(page)


def _history_query() -> dict[str, str]:
    """Write the query for the tab's history, which has room for any drawing and every view."""
    return sharing.choice_query(whole=True) | _view_query(*links.VIEW_KEYS)


def follow_tab() -> None:
    """Follow the address that the visit began on, and then each report of the tab.

    A run may be stopped at any line, so each is marked as done only at its end.
    """
    if "answered" not in st.session_state:
        _follow(st.query_params.to_dict())
        st.session_state["answered"] = 0
    report = st.session_state.get("tab's report")
    if report is None or report["sequence"] <= st.session_state["answered"]:
        return
    storage, is_drawing = state.storage(), isinstance(state.current().source, Drawing)
    storage.is_refused = report.get("isRefused") is True
    storage.receive(report.get("records"), is_drawing=is_drawing)
    if isinstance(text := report.get("query"), str):
        query = dict(parse_qsl(text[:LONGEST_QUERY], keep_blank_values=True))
        if query != _history_query():
            restore_history_entry(query)
    sharing.find_awaited_drawing()
    st.session_state["answered"] = report["sequence"]


def restore_history_entry(query: dict[str, str]) -> None:
    """Restore the state of a history entry.

    Each stroke of a drawing has an entry, so a drawing that only the history brought is forgotten
    on leaving it. Otherwise the strokes would crowd out the visitor's other drawings.
    """
    drawings = state.storage().drawings
    left, kept = state.current().source, drawings.kept
    _follow(query)
    reached = state.current().source
    if reached == left:
        return
    if left == drawings.from_history:
        drawings.forget(drawings.from_history)
        if not isinstance(reached, Drawing):
            drawings.opened = next(reversed(drawings.kept), Drawing())
    is_new = isinstance(reached, Drawing) and reached not in kept
    drawings.from_history = drawings.opened if is_new else None


def _keep_report() -> None:
    report = st.session_state.get(_KEY, {}).get("report")
    if isinstance(report, dict) and isinstance(report.get("sequence"), int):
        st.session_state["tab's report"] = report


def publish(page: str, pages: Iterable[str]) -> None:
    """Tell the tab what this run shows, and which of its reports that takes account of."""
    run = st.session_state["runs"] = st.session_state.get("runs", 0) + 1
    screen = {
        "run": run,  # or Streamlit would not pass on a message that says the same again
        "page": page,
        "pages": list(pages),
        "address": links.query_string(page_query(page)),
        "whole": links.query_string(_history_query()),
        "answered": st.session_state["answered"],
        "heard": max(live.sequences().values(), default=0),
    }
    message = json.dumps({"screen": screen, "records": state.storage().to_store()}).encode()
    send = live.component("goodsim_session", "session")
    send(key=_KEY, data=message, on_report_change=_keep_report)
