"""The frame of every page. Each calls it, since a deep link does not run app.py."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from goodsim import option_hints
from goodsim.errors import DataError
from goodsim.live import assets, messages
from goodsim.ui import address, live, presenting, running, session, sharing, state
from goodsim.ui.pins import pin_controls
from goodsim.ui.widgets import LAST_USED, failure, warnings
from goodsim.views.introduction import INTRODUCTION_HTML, INVITATION
from goodsim.views.markup import markup, terms_html

GROUPS = {
    "Learn": ("Explore", "Lessons"),
    "Use on your data": ("Data", "Compare", "Tune", "Model"),
    "Check the paper": ("Theory", "Study"),
}
PAGES = {
    name: "app.py" if name == "Explore" else f"pages/{name}.py"
    for names in GROUPS.values()
    for name in names
}
STYLE = assets.style(assets.FOLDER / "session.css", Path(__file__).with_name("style.css"))
ICON = Path(__file__).with_name("icon.svg")


def open_page(name: str, question: str | None, *, points_to_lessons: bool = False) -> None:
    """Draw the page's frame. With no `question`, it opens on what the chosen method is."""
    option_hints.front_end.set(option_hints.PAGE)
    running.start_job()
    st.set_page_config(page_title=f"{name} · goodsim", page_icon=str(ICON), layout="wide")
    if st.session_state.get("page") != name:
        st.session_state.update({"page": name, LAST_USED: None})
    session.begin()
    is_lesson = name == "Lessons"  # which shows data of its own, and has no run to pin
    is_presenting = presenting.is_on()
    st.html(f"<style>{STYLE}</style>{presenting.LARGER if is_presenting else ''}")
    with st.container(
        horizontal=True, vertical_alignment="center", key="navigation", gap="xxsmall"
    ):
        st.html('<span class="gs-brand">goodsim</span>', width="content")
        _page_links()
        st.space("stretch")
        presenting.switch()
        sharing.menu(address.to_share(name), is_lesson=is_lesson)
        with st.popover("Terms", type="tertiary"):
            st.html(f'<dl class="gs-terms">{terms_html()}</dl>')
        if not is_lesson and not is_presenting:
            pin_controls()
    with st.container(horizontal=True, vertical_alignment="center", key="question", gap="xxsmall"):
        st.html(f'<h1 class="gs-question">{markup(question) if question else _introduction()}</h1>')
        if points_to_lessons and not is_presenting and not st.session_state["lesson view"]:
            st.page_link(PAGES["Lessons"], label="New here? →")
    with st.container(key="unseen-frame"):
        live.show("glossary", messages.glossary())
        session.publish(name, PAGES)
    warnings(sharing.notices())


def _page_links() -> None:
    for position, (group, pages) in enumerate(GROUPS.items()):
        with st.container(key=f"page-group-{position}", gap=None, width="content"):
            st.html(f'<span class="gs-group">{group}</span>', width="content")
            with st.container(horizontal=True, gap=None, width="content"):
                for page in pages:
                    st.page_link(PAGES[page], label=page)


def _introduction() -> str:
    method = state.catalog().get(state.current().settings.method)
    return f"{INTRODUCTION_HTML if method.is_sllc else markup(method.about)} {INVITATION}"


@contextmanager
def explained_failures() -> Iterator[None]:
    try:
        yield
    except DataError as error:
        failure(error)
