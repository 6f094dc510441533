"""Write what is on the screen as the query of an address, and follow such a query."""

from collections.abc import Mapping

import streamlit as st

from goodsim.sharing import links
from goodsim.ui import presenting, sharing, state

WHOLE_NUMBER_KEYS = ("row", "splits")


def follow(query: Mapping[str, str]) -> None:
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
    return {
        name: str(state.view(page)[name])
        for page in pages
        for name in links.VIEW_KEYS.get(page, ())
        if name in state.view(page)
    } | presenting.query()


def of_page(page: str) -> dict[str, str]:
    """Write the query for the address bar. A lesson's leaves out the visitor's own data."""
    choice = {"v": str(links.FORMAT_VERSION)} if page == "Lessons" else sharing.choice_query()
    return choice | _view_query(page)


def to_share(page: str) -> dict[str, str]:
    """Write the query for others, who are to be asked a lesson's question afresh."""
    return {name: text for name, text in of_page(page).items() if name not in ("answer", "moved")}


def whole() -> dict[str, str]:
    """Write the query for the tab's history, which has room for any drawing and every view."""
    return sharing.choice_query(whole=True) | _view_query(*links.VIEW_KEYS)
