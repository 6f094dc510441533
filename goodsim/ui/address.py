"""What is on the screen as the query of an address, and back."""

from collections.abc import Mapping

import streamlit as st

from goodsim.sharing import links
from goodsim.ui import presenting, sharing, state

PAGES_WITH_REMEMBERED_LOOKS = ("Compare", "Theory", "Study")  # kept by `widgets.remembered`
WHOLE_NUMBER_LOOKS = ("row", "splits")


def follow(query: Mapping[str, str]) -> None:
    """Show what a query says. A view that it does not mention is as it opens."""
    notices = sharing.open_query(query) + presenting.follow(query)
    asked = {
        page: {name: query[name][: links.LONGEST_VALUE] for name in names if name in query}
        for page, names in links.VIEW_KEYS.items()
    }
    st.session_state["is watching"] = asked["Explore"].get("watch") == "true"
    # The pages themselves check the rest, since they know what there is to look at.
    st.session_state["lesson view"] = asked["Lessons"]
    st.session_state.pop("lesson", None)
    st.session_state.setdefault("tune views", {})[_method()] = asked["Tune"]
    for page in PAGES_WITH_REMEMBERED_LOOKS:
        _remember(links.VIEW_KEYS[page], asked[page])
    sharing.notify([f"In this link: {notice}" for notice in notices])


def _remember(names: tuple[str, ...], asked: Mapping[str, str]) -> None:
    kept = st.session_state.setdefault("remembered", {})
    for name in names:
        kept.pop(name, None)
    for name, text in asked.items():
        if name not in WHOLE_NUMBER_LOOKS:
            kept[name] = text
        elif text.isdecimal():
            kept[name] = int(text)


def _method() -> str:
    return state.current().settings.method


def _looks() -> dict[str, dict[str, str]]:
    kept = st.session_state.get("remembered", {})
    return {
        "Explore": {"watch": "true"} if state.is_watching() else {},
        "Lessons": st.session_state.get("lesson view", {}),
        "Tune": dict(st.session_state.get("tune views", {}).get(_method(), {})),
        **{
            page: {name: str(kept[name]) for name in links.VIEW_KEYS[page] if name in kept}
            for page in PAGES_WITH_REMEMBERED_LOOKS
        },
    }


def of_page(page: str) -> dict[str, str]:
    """For the address bar. A lesson shows data of its own, so there the visitor's are left out."""
    choice = {"v": str(links.FORMAT_VERSION)} if page == "Lessons" else sharing.choice_query()
    return choice | _looks().get(page, {}) | presenting.query()


def to_share(page: str) -> dict[str, str]:
    """Whoever gets a lesson's link is asked its question afresh."""
    return {name: text for name, text in of_page(page).items() if name not in ("answer", "moved")}


def whole() -> dict[str, str]:
    """For the tab's history, which has room for any drawing and for the other pages' views."""
    looks = {name: text for look in _looks().values() for name, text in look.items()}
    return sharing.choice_query(whole=True) | looks | presenting.query()
