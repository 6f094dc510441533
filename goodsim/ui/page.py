"""The frame of every page. Each calls it, since a deep link does not run app.py."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from goodsim import option_hints
from goodsim.errors import DataError
from goodsim.live import assets, messages
from goodsim.ui import live, presenting, session, sharing, state, widgets
from goodsim.ui.pins import pin_controls
from goodsim.ui.streamlit_internals import start_job
from goodsim.views.introduction import INTRODUCTION_HTML, INVITATION
from goodsim.views.markup import markup, terms_html

GROUPS = {
    "Learn": ("Explore", "Lessons"),
    "Use on your data": ("Data", "Compare", "Tune", "Model"),
    "Check the paper": ("Theory", "Study"),
}
PAGES = {name: f"pages/{name}.py" for names in GROUPS.values() for name in names}
PAGES["Explore"] = "app.py"
FOLDER = Path(__file__).parent
ICON = str(FOLDER / "icon.svg")
STYLE = assets.style(assets.FOLDER / "session.css", FOLDER / "style.css", FOLDER / "streamlit.css")


def open_page(name: str, question: str | None, *, points_to_lessons: bool = False) -> None:
    """Draw the page's frame. With no `question`, it opens on what the chosen method is."""
    option_hints.front_end.set(option_hints.PAGE)
    start_job()
    st.set_page_config(page_title=f"{name} · goodsim", page_icon=ICON, layout="wide")
    if st.session_state.get("page") != name:
        st.session_state.update({"page": name, widgets.LAST_USED: None})
    session.follow_tab()
    is_lesson = name == "Lessons"  # which shows data of its own, and has no run to pin
    is_presenting = presenting.is_on()
    style = STYLE.replace("(--presenting)", "all" if is_presenting else "not all")
    st.html(f"<style>{style}</style>")
    with widgets.row(key="navigation", gap="xxsmall"):
        st.html('<span class="gs-brand">goodsim</span>', width="content")
        _page_links()
        st.space("stretch")
        presenting.menu()
        sharing.menu(session.page_query(name), is_lesson=is_lesson)
        with st.popover("Terms", type="tertiary"):
            st.html(f'<dl class="gs-terms">{terms_html()}</dl>')
        if not is_lesson and not is_presenting:
            pin_controls()
    with widgets.row(key="question", gap="xxsmall"):
        st.html(f'<h1 class="gs-question">{markup(question) if question else _introduction()}</h1>')
        if points_to_lessons and not is_presenting and not state.view("Lessons"):
            st.page_link(PAGES["Lessons"], label="New here? →")
    with st.container(key="unseen-frame"):
        # The code that draws every part of the live view, and the glossary.
        live.component("goodsim", "streamlit")(key="script", data=messages.glossary().encode())
        session.publish(name, PAGES)
    widgets.warnings(sharing.notices())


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
    """Show a `DataError` on the page, in place of the rest of the block."""
    try:
        yield
    except DataError as error:
        widgets.failure(error)
