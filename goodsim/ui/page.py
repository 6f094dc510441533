"""The frame of every page. Each calls it, since a deep link does not run app.py."""

from pathlib import Path

import streamlit as st

PAGES = {"Explore": "app.py", "Compare": "pages/Compare.py"}
STYLE = Path(__file__).with_name("style.css")
ICON = Path(__file__).with_name("icon.svg")


def open_page(name: str, question: str) -> None:
    st.set_page_config(page_title=f"{name} · goodsim", page_icon=str(ICON), layout="wide")
    st.html(STYLE)
    with st.container(horizontal=True, vertical_alignment="center", key="navigation", gap="xsmall"):
        st.html('<span class="gs-brand">goodsim</span>', width="content")
        for page, script in PAGES.items():
            st.page_link(script, label=page)
        st.html(f'<h1 class="gs-question">{question}</h1>')
