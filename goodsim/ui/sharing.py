"""Links, settings files and the web page: making them, and following them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Any
from urllib.parse import urlsplit, urlunsplit
from weakref import WeakSet

import streamlit as st

from goodsim import work
from goodsim.errors import DataError
from goodsim.experiment.settings import Settings
from goodsim.experiment.stages import Stages
from goodsim.live.page import web_page
from goodsim.methods.catalog import Catalog
from goodsim.methods.spaces import EMBEDDING
from goodsim.sharing import links
from goodsim.sharing.corrections import chosen_values, corrected
from goodsim.sharing.drawing import Drawing
from goodsim.sharing.sources import Bundled, OwnTable, Source
from goodsim.ui import state, widgets


def open_query(query: Mapping[str, str]) -> list[str]:
    """Go to the choice that a query has, or wait for its file. Returns notices of what is amiss."""
    link = links.decode(query, Bundled.named(state.FIRST_DATASET), _catalog_or_stop())
    file = link.awaited
    if file and (source := _at_hand(file)):
        link.choice, notices = links.settled(source, source.opening, file.values, state.catalog())
        link.notices += notices
        file = None
    state.restore(link.choice or state.current())
    asked = links.without_views(query)
    st.session_state.update({"awaited": file, "awaiting": (state.current(), asked)})
    return link.notices


def open_pinned(query: Mapping[str, str]) -> None:
    """While this waits for its file, the address stays the screen's: the pin has the settings."""
    notify(open_query(query))
    st.session_state["awaiting"] = (state.current(), None)


def _tables() -> WeakSet[OwnTable]:
    """Uploads that are still held, by the dataset list or by a pin."""
    return st.session_state.setdefault("tables", WeakSet())


def _at_hand(file: links.AwaitedFile) -> Source | None:
    if file.drawing:
        return next((each for each in state.drawings() if each.digest == file.drawing), None)
    tables = [table for table in _tables() if table.upload.digest == file.digest]
    for table in tables:
        if links.reading_of(table.upload) == links.reading_of(file.answered(table.upload)):
            return table
    if tables:
        with suppress(DataError), work.computing():
            table = OwnTable.of(file.answered(tables[0].upload))
            _tables().add(table)
            return table
    return None


def has_file(digest: str) -> bool:
    return any(table.upload.digest == digest for table in _tables())


def _awaiting() -> dict[str, str] | None:
    """The query that waits for its file, unless the visitor has gone on to something else."""
    shown, query = st.session_state.get("awaiting", (None, None))
    return query if awaited() and shown == state.current() else None


def find_awaited_drawing() -> None:
    """The browser's drawings come a moment after the address that names one."""
    if (query := _awaiting()) and "drawing" in query:
        open_query(query)


def choice_query(*, whole: bool = False) -> dict[str, str]:
    """An address that waits for its file stays as it is, or a reload would lose its settings."""
    return _awaiting() or links.encode(state.current(), state.catalog(), whole=whole)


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
    _tables().add(table)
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
    waiting_on, _ = st.session_state.get("awaiting", (None, None))
    if (file := awaited()) and waiting_on.source == state.current().source:
        why = (
            "Its drawing is too large for an address, and this browser does not have it."
            if file.drawing
            else "Uploads are not saved."
        )
        where = "below" if st.session_state.get("page") == "Data" else "on the Data page"
        # After a change the address is the screen's again, and only this visit has the settings.
        when = "" if waiting_on == state.current() else " before you reload"
        needed = [
            f"This needs the file {file.name!r}. {why} Upload the file {where}{when}, and its "
            f"settings will return. {state.current().source.title} is shown meanwhile."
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


def menu(query: Mapping[str, str], *, is_lesson: bool) -> None:
    """A lesson shows data of its own, so there is nothing of the visitor's to download."""
    choice, stages = state.current(), state.current_stages()
    here = urlsplit(st.context.url or "")
    address = urlunsplit(
        (here.scheme, here.netloc, here.path or "/", links.query_string(query), "")
    )
    with (
        st.popover("Share", type="tertiary", key="share-menu"),
        st.container(key="share", gap="xsmall"),
    ):
        words = "This address restores the page, the data, the seed and every setting."
        if is_lesson:
            words = "This address opens this step of the lesson."
        elif isinstance(choice.source, OwnTable):
            words += " It has your file's name, but not its rows: send the file too."
        elif not links.fits_in_address(choice.source):
            words = "So many points do not fit into an address: send the Data page's CSV with it."
        widgets.paragraph(words, "rivals")
        st.code(address, language=None, wrap_lines=True)
        if is_lesson:
            return
        with st.container(horizontal=True, gap="xsmall"):
            widgets.download(
                "Download as a web page",
                lambda: web_page(stages, choice.source.title),
                "goodsim.html",
                disabled=not _can_learn(stages),
            )
            widgets.download("Save settings", choice.settings.to_json, "settings.json")
        widgets.paragraph(
            "The web page is one offline file that holds the data, and can take a minute to make. "
            "It has sliders for σ, β and γ, unless the problem is large or the method is not K_A. "
            "Then it has fewer or none, and says why."
        )
        widgets.emptying_uploader("Load settings", "settings-file", _load_settings, 1)
