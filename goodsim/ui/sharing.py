"""Links, settings files and the web page: making them, and following them."""

from dataclasses import asdict
from typing import Any
from urllib.parse import urlencode, urlsplit, urlunsplit

import streamlit as st

from goodsim.errors import DataError
from goodsim.experiment.settings import Settings
from goodsim.experiment.stages import Stages
from goodsim.live.page import web_page
from goodsim.methods.catalog import Catalog
from goodsim.methods.spaces import EMBEDDING
from goodsim.ui import presenting, state, widgets
from goodsim.views import links
from goodsim.views.corrections import chosen_values, corrected
from goodsim.views.drawing import Drawing
from goodsim.views.sources import Bundled, OwnTable


def follow_link() -> None:
    """Once for each visit. The address is cleared when it no longer says what is on the screen."""
    if "followed" not in st.session_state:
        query = st.query_params.to_dict()
        link = links.decode(query, Bundled.named(state.FIRST_DATASET), _catalog_or_stop())
        state.restore(link.choice or state.current())
        st.session_state.update(
            {"followed": state.current(), "awaited": link.awaited, "link": query}
        )
        notify([f"In this link: {notice}" for notice in link.notices + presenting.follow(query)])
    elif (
        "lesson" not in st.query_params
        and st.query_params
        and st.session_state["followed"] != state.current()
    ):
        st.query_params.clear()


def _catalog_or_stop() -> Catalog:
    """`goodsim app` checks a user's files before it serves, but `streamlit run` does not."""
    try:
        return state.catalog()
    except DataError as error:
        widgets.failure(error)
        st.stop()


def awaited() -> links.AwaitedFile | None:
    return st.session_state.get("awaited")


def adopt(table: OwnTable) -> None:
    """A new table opens on its own settings, unless a link has been waiting for it.

    Another reading of the current file keeps every setting that the visitor chose.
    """
    file, earlier = awaited(), state.current()
    state.open_source(table)
    choice = state.current()
    notices: list[str] = []
    chosen: dict[str, Any] = {}
    if isinstance(earlier.source, OwnTable) and earlier.source.upload.digest == table.upload.digest:
        chosen = chosen_values(earlier, st.session_state.get("chosen", {}))
        choice, notices = corrected(earlier, table, chosen, state.catalog())
    st.session_state["chosen"] = chosen
    if file and file.digest in ("", table.upload.digest):
        choice, notices = links.settled(table, table.opening, file.values, state.catalog())
    elif file:
        notices = [f"This is not the link's file, {file.name!r}, so its settings were not used."]
    st.session_state["awaited"] = None
    state.restore(choice)
    notify(notices)


def notify(notices: list[str]) -> None:
    """They show until the visitor changes something."""
    st.session_state["notices"] = (state.current(), notices)


def notices() -> list[str]:
    about, shown = st.session_state.get("notices", (None, []))
    needed = []
    if file := awaited():
        needed = [
            f"This link needs the file {file.name!r}, which it cannot carry. Upload that on the "
            f"Data page, and the link's settings will be used. Until then this is "
            f"{state.current().source.title}."
        ]
    return needed + (shown if about == state.current() else [])


def _load_settings(name: str, content: bytes) -> None:
    choice = state.current()
    try:
        values = asdict(Settings.from_json(content))
    except DataError as error:
        notify([f"{name} was not loaded. {error}"])
        return
    choice, problems = links.settled(choice.source, choice.settings, values, state.catalog())
    state.restore(choice)
    notify([f"In {name}: {problem}" for problem in problems])


def _can_learn(stages: Stages) -> bool:
    """Only a drawing can be too few points. It is small, so this costs Explore nothing."""
    try:
        return not isinstance(state.current().source, Drawing) or bool(stages.mapped(EMBEDDING))
    except DataError:
        return False


def menu(view: dict[str, str] | None) -> None:
    """`view` is given by a page that shows its own data, in place of the visitor's choice."""
    choice, stages = state.current(), state.current_stages()
    query = (
        links.encode(choice, state.catalog())
        if view is None
        else {"v": str(links.FORMAT_VERSION), **view}
    )
    here = urlsplit(st.context.url or "")
    written = urlencode(query | presenting.query(), safe=",")
    address = urlunsplit((here.scheme, here.netloc, here.path or "/", written, ""))
    with (
        st.popover("Share", type="tertiary", key="share-menu"),
        st.container(key="share", gap="xsmall"),
    ):
        words = "This address restores the page, the data, the seed and every setting."
        if view is not None:
            words = "This address opens this step of the lesson."
        elif isinstance(choice.source, OwnTable):
            words += " It has your file's name, but not its rows: send the file too."
        elif not links.travels(choice.source):
            words = "So many points do not fit into an address: send the Data page's CSV with it."
        widgets.paragraph(words, "rivals")
        st.code(address, language=None, wrap_lines=True)
        if view is not None:
            return
        with st.container(horizontal=True, gap="xsmall"):
            st.download_button(
                "Download as a web page",
                lambda: web_page(stages, choice.source.title),
                "goodsim.html",
                on_click="ignore",
                disabled=not _can_learn(stages),
                help="One offline file, in which K_A's β and γ stay live. It holds the data.",
            )
            st.download_button(
                "Save settings", choice.settings.to_json(), "settings.json", on_click="ignore"
            )
        widgets.emptying_uploader("Load settings", "settings-file", _load_settings, 1)
