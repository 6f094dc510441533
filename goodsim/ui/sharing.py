"""Follow a link or a settings file, wait for an upload that it needs, and draw the Share menu."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any
from urllib.parse import urlsplit, urlunsplit
from weakref import WeakSet

import streamlit as st

from goodsim.errors import DataError
from goodsim.experiment.settings import Settings
from goodsim.experiment.stages import Stages
from goodsim.live.page import web_page
from goodsim.methods.spaces import EMBEDDING
from goodsim.sharing import links
from goodsim.sharing.corrections import chosen_values, find_source, retuning_notices
from goodsim.sharing.drawing import Drawing
from goodsim.sharing.sources import Bundled, Choice, OwnTable, Source
from goodsim.ui import state, widgets


@dataclass(frozen=True)
class Waiting:
    """A link or a pin that waits for its file."""

    file: links.AwaitedFile
    shown: Choice  # meanwhile
    query: Mapping[str, str]  # for the address bar, or empty to leave that to the screen


def open_query(query: Mapping[str, str], *, is_pin: bool = False) -> list[str]:
    """Go to the choice that a query has, or wait for its file. Returns notices of what is amiss."""
    try:
        catalog = state.catalog()
    except DataError as error:  # `goodsim app` checks a user's files, but `streamlit run` does not
        widgets.failure(error)
        st.stop()
    link = links.decode(query, Bundled.named(state.FIRST_DATASET), catalog)
    file = link.awaited
    if file and (source := find_source(file, state.storage().drawings.kept, _tables())):
        link.notices += _open_with(source, source.opening, file.values)
        file = None
    else:
        state.restore(link.choice or state.current())
    kept = {} if is_pin else links.without_views(query)  # a pin has its settings after a reload
    st.session_state["waiting for"] = file and Waiting(file, state.current(), kept)
    return link.notices


def _open_with(source: Source, start: Settings, values: Mapping[str, Any]) -> list[str]:
    """Show a source with those of the values that the controls allow. Returns the notices."""
    choice, notices = links.with_allowed_values(source, start, values, state.catalog())
    state.restore(choice)
    return notices


def _tables() -> WeakSet[OwnTable]:
    """Return the uploads that are still held, by the dataset list or by a pin."""
    return st.session_state.setdefault("tables", WeakSet())


def has_file(digest: str) -> bool:
    return any(table.upload.digest == digest for table in _tables())


def _waiting() -> Waiting | None:
    return st.session_state.get("waiting for")


def awaited() -> links.AwaitedFile | None:
    return waiting.file if (waiting := _waiting()) else None


def _waiting_query() -> dict[str, str]:
    """Return the query that waits for its file, unless the visitor has changed something since."""
    waiting = _waiting()
    return dict(waiting.query) if waiting and waiting.shown == state.current() else {}


def find_awaited_drawing() -> None:
    """Open the drawing that the address names. The browser's drawings arrive after the address."""
    if "drawing" in (query := _waiting_query()):
        open_query(query)


def choice_query(*, whole: bool = False) -> dict[str, str]:
    """Write the current choice as a query. One that waits for its file stays, for a reload."""
    return _waiting_query() or links.encode(state.current(), state.catalog(), whole=whole)


def open_table(table: OwnTable) -> None:
    """Make an upload the current data, at its opening settings or those of a link that waits.

    Another reading of the current file keeps every setting that the visitor chose.
    """
    file, earlier = awaited(), state.current()
    _tables().add(table)
    state.open_source(table)
    notices: list[str] = []
    chosen: dict[str, Any] = {}
    if isinstance(earlier.source, OwnTable) and earlier.source.upload.digest == table.upload.digest:
        chosen = chosen_values(earlier, st.session_state.get("chosen", {}))
        notices = _open_with(table, table.opening, chosen)
        notices += retuning_notices(earlier.settings, state.current().settings, chosen)
    if file and file.digest in ("", table.upload.digest):
        notices = _open_with(table, table.opening, file.values)
    elif file:
        notices = [f"This is not the link's file, {file.name!r}, so its settings were not used."]
    st.session_state.update({"chosen": chosen, "waiting for": None})
    notify(notices)


def notify(notices: list[str]) -> None:
    """Show these notices until the visitor changes something."""
    st.session_state["notices"] = (state.current(), notices)


def notices() -> list[str]:
    about, shown = st.session_state.get("notices", (None, []))
    needed, waiting = [], _waiting()
    if waiting and waiting.shown.source == state.current().source:
        why = "Uploads are not saved."
        if waiting.file.drawing:
            why = "Its drawing is too large for an address, and this browser does not have it."
        where = "below" if st.session_state.get("page") == "Data" else "on the Data page"
        # After a change the address is the screen's again, and only this visit has the settings.
        when = "" if waiting.shown == state.current() else " before you reload"
        needed = [
            f"This needs the file {waiting.file.name!r}. {why} Upload the file {where}{when}, and "
            f"its settings will return. {state.current().source.title} is shown meanwhile."
        ]
    return needed + (shown if about == state.current() else [])


def _load_settings(name: str, content: bytes) -> None:
    try:
        values = asdict(Settings.from_json(content))
    except DataError as error:
        notify([f"{name} was not loaded. {error}"])
    else:
        problems = _open_with(state.current().source, state.current().settings, values)
        notify([f"In {name}: {problem}" for problem in problems])


def _can_learn(stages: Stages) -> bool:
    """Tell whether there are enough points. Only a drawing can have too few, and it is small."""
    try:
        return not isinstance(state.current().source, Drawing) or bool(stages.mapped(EMBEDDING))
    except DataError:
        return False


def menu(query: Mapping[str, str], *, is_lesson: bool) -> None:
    """Draw the Share menu. A lesson's has only the address, since it shows its own data."""
    choice, stages = state.current(), state.current_stages()
    # Others are to be asked a lesson's question afresh.
    shared = {name: text for name, text in query.items() if name not in ("answer", "moved")}
    here, text = urlsplit(st.context.url or ""), links.query_string(shared)
    address = urlunsplit((here.scheme, here.netloc, here.path or "/", text, ""))
    popover = st.popover("Share", type="tertiary", key="share-menu")
    with popover, st.container(key="share", gap="xsmall"):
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
            page, is_off = partial(web_page, stages, choice.source.title), not _can_learn(stages)
            widgets.download("Download as a web page", page, "goodsim.html", disabled=is_off)
            widgets.download("Save settings", choice.settings.to_json, "settings.json")
        widgets.paragraph(
            "The web page is one offline file that holds the data, and can take a minute to make. "
            "It has sliders for σ, β and γ, unless the problem is large or the method is not K_A. "
            "Then it has fewer or none, and says why."
        )
        widgets.emptying_uploader("Load settings", "settings-file", _load_settings, 1)
