"""The frame of every page. Each calls it, since a deep link does not run app.py."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from goodsim.analysis.glossary import TERMS
from goodsim.errors import DataError
from goodsim.ui.pins import pin_controls
from goodsim.ui.widgets import LAST_USED, failure, markup

PAGES = {
    "Explore": "app.py",
    **{
        name: f"pages/{name}.py" for name in ("Data", "Compare", "Tune", "Theory", "Study", "Model")
    },
}
STYLE = Path(__file__).with_name("style.css")
ICON = Path(__file__).with_name("icon.svg")


def open_page(name: str, question: str) -> None:
    st.set_page_config(page_title=f"{name} · goodsim", page_icon=str(ICON), layout="wide")
    if st.session_state.get("page") != name:
        st.session_state.update({"page": name, LAST_USED: None})
    st.html(STYLE)
    with st.container(horizontal=True, vertical_alignment="center", key="navigation", gap="xsmall"):
        st.html('<span class="gs-brand">goodsim</span>', width="content")
        for page, script in PAGES.items():
            st.page_link(script, label=page)
        st.space("stretch")
        pin_controls()
        with st.popover("Terms", type="tertiary"):
            terms = (
                f"<dt>{markup(term)}</dt><dd>{markup(text)}</dd>" for term, text in TERMS.items()
            )
            st.html(f'<dl class="gs-terms">{"".join(terms)}</dl>')
    st.html(f'<h1 class="gs-question">{markup(question)}</h1>')


@contextmanager
def explained_failures() -> Iterator[None]:
    try:
        yield
    except DataError as error:
        failure(error)
