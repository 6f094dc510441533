"""Widgets bound to the visitor's state, and elements that show text without reading Markdown."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from goodsim import option_hints
from goodsim.limits import MAX_UPLOAD_MB
from goodsim.live.frames import SHOWN_COLUMNS
from goodsim.methods.bilinear import PENALTY_RIVALS
from goodsim.methods.catalog import RIVALS
from goodsim.methods.penalties import PENALTY_INFO
from goodsim.plot.theme import download_options
from goodsim.text import cell, html_table
from goodsim.ui import state, streamlit_internals
from goodsim.views.markup import marked, markup

METHOD_TITLES = {
    "K_A": "Learned similarity K_A",
    "K_I": "Plain similarity K_I",
    "K_M": "A few examples K_M",
}
LAST_USED = "last used widget"
# What the tab's scripts send unasked, by the start of their component's key.
_TRIGGERS = {"session": "report", "live-": "report", "message_relay-": "request"}
SHOWN_ROWS, LONGEST_TEXT = 100, 600
# Of a downloaded figure, in pixels.
FIGURE_WIDTH, WIDE_FIGURE_WIDTH = 700, 1100
DOWNLOAD = "Download this figure as SVG"


def bound(key: str, value: Any, store: Callable[[Any], None]) -> dict[str, Any]:
    """Make a widget's arguments, so that it shows `value` and passes a new one to `store`."""
    overruled = st.session_state.setdefault("overruled values", {}).setdefault(key, [])
    if (shown := st.session_state.get(key, value)) != value and shown not in overruled:
        overruled.append(shown)
    # A widget that appears anew starts at its minimum unless it is written to. The one just
    # used is left alone, or a late rerun would pull back a thumb that has moved on since.
    if st.session_state.get(LAST_USED) != key or st.session_state.get(key) != value:
        st.session_state[key] = value

    def changed() -> None:
        nonlocal value
        # Streamlit also calls this for a widget that it has dropped, and a tab has sent once more.
        if st.session_state[key] == value:
            return
        if st.session_state[key] in overruled and _is_rerun_sent_by_a_script():
            st.session_state[key] = value
            return
        overruled.clear()
        option_hints.front_end.set(option_hints.PAGE)  # a callback runs before the page
        st.session_state[LAST_USED] = key
        value = st.session_state[key]
        store(value)

    return {"key": key, "on_change": changed}


def _is_rerun_sent_by_a_script() -> bool:
    """Tell whether a component caused this rerun. Its widgets' values may then be out of date."""
    return any(
        st.session_state[key].get(trigger)
        for key in map(str, st.session_state)
        for prefix, trigger in _TRIGGERS.items()
        if key.startswith(prefix) and isinstance(st.session_state[key], Mapping)
    )


def setting(name: str) -> dict[str, Any]:
    return bound(name, state.value_of(name), lambda new: state.change_settings(**{name: new}))


def remembered(
    key: str, default: Any, within: Callable[[Any], Any] = lambda value: value
) -> dict[str, Any]:
    """Bind a widget to a part of the page's view. `within` corrects a value from a link."""
    view = state.view()
    return bound(key, within(view.get(key, default)), lambda value: view.update({key: value}))


def one_of(key: str, values: Collection[Any]) -> dict[str, Any]:
    """Bind a widget to a part of the page's view that is one of `values`, by default the first."""
    first = next(iter(values))
    return remembered(key, first, lambda value: value if value in values else first)


def menu(
    label: str, names: Mapping[Any, str] | Iterable[str], binding: Mapping[str, Any], **look: Any
) -> Any:
    """Draw a drop-down list and return its value. `names` has the words for each value."""
    words = names if isinstance(names, Mapping) else {name: name for name in names}
    key = binding["key"]
    shown = st.session_state[key]

    def changed() -> None:
        # A tab can send words from an earlier list, which Streamlit passes on as if a value.
        if st.session_state[key] in words:
            binding["on_change"]()
        else:
            st.session_state[key] = shown

    look |= {"key": key, "on_change": changed}
    return st.selectbox(label, list(words), format_func=words.__getitem__, **look)


def emptying_uploader(
    label: str, key: str, take: Callable[[str, bytes], None], most_megabytes: int = MAX_UPLOAD_MB
) -> None:
    """Draw an uploader that hands a file's name and content to `take`, and is then empty again."""
    # A new key empties it, so that the same file can be given again.
    counts = st.session_state.setdefault("files taken", {})
    own_key = f"{key}-{counts.setdefault(key, 0)}"

    def changed() -> None:
        if file := st.session_state[own_key]:
            counts[key] += 1
            take(file.name, file.getvalue())

    st.file_uploader(label, key=own_key, on_change=changed, max_upload_size=most_megabytes)


def settings_button(label: str, changes: dict[str, Any], **look: Any) -> None:
    st.button(label, on_click=state.change_settings, kwargs=changes, **look)


def download(label: str, make: Callable[[], str | bytes], name: str, **look: Any) -> None:
    """Draw a button for a file whose content is made only when it is asked for."""
    st.download_button(label, streamlit_internals.as_job(make), name, on_click="ignore", **look)


def row(gap: Any = "xsmall", align: Any = "center", **look: Any) -> Any:
    """Make a container whose elements stand side by side, by default centred on one line."""
    return st.container(horizontal=True, vertical_alignment=align, gap=gap, **look)


@contextmanager
def label_beside(label: str, **look: Any) -> Iterator[None]:
    """Write a label to the left of a widget that hides its own."""
    with row(**look):
        st.html(f'<span class="gs-label" aria-hidden="true">{label}</span>', width="content")
        yield


def tabs(label: str, names: Mapping[Any, str], binding: Mapping[str, Any]) -> None:
    """Draw a row of buttons, of which one is always chosen. `names` has the words for each."""
    look = {"required": True, "label_visibility": "collapsed", **binding}
    st.segmented_control(label, list(names), format_func=names.__getitem__, **look)


def pills(label: str, names: Mapping[str, str], binding: Mapping[str, Any], **look: Any) -> None:
    """Draw a choice of any number of values. `names` has the words for each."""
    words = names.__getitem__
    st.pills(label, list(names), format_func=words, selection_mode="multi", **binding, **look)


def rival_picker(penalty: str) -> None:
    """Offer the rivals beyond the paper's, and K_A under each penalty but its own, `penalty`."""
    others = [name for name in PENALTY_RIVALS if name != penalty]
    penalties = {PENALTY_RIVALS[name].name: PENALTY_INFO[name].named_label for name in others}
    with row():
        rivals = {method.name: METHOD_TITLES.get(method.name, method.name) for method in RIVALS}
        _rival_pills("More rivals", "rivals", rivals)
        _rival_pills("Other shapes of A", "shapes", penalties)


def _rival_pills(label: str, key: str, names: dict[str, str]) -> None:
    own = [method.name for method in state.catalog().own]  # which are always compared
    offered = {name: words for name, words in names.items() if name not in own}

    def choose(names: list[str]) -> None:
        others = set(state.current().settings.rivals) - set(offered)
        state.change_settings(rivals=sorted([*others, *names]))

    chosen = [name for name in offered if name in state.current().settings.rivals]
    with label_beside(f"{label}:", width="content"):
        pills(label, offered, bound(key, chosen, choose), label_visibility="collapsed")


def paragraph(words: str, kind: str = "reading", place: Any = st) -> None:
    """Write a paragraph, whose CSS class is `gs-` and `kind`."""
    place.html(f'<p class="gs-{kind}">{markup(words)}</p>')


def without_markdown(words: str) -> str:
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", words)


def warnings(notes: Iterable[str]) -> None:
    """Show warnings as one element, even if there are none, so that what follows is not redrawn."""
    lines = "".join(f'<p class="gs-warning" role="status">{markup(note)}</p>' for note in notes)
    if lines:
        st.html(lines)
    else:
        st.empty()


def warning(note: str) -> None:
    warnings([note])


@contextmanager
def progress(words: str) -> Iterator[Callable[[float], object]]:
    """Show a progress bar that goes when the work ends, however it ends."""
    place = st.empty()
    place.progress(0.0, words)
    try:
        yield lambda share: place.progress(share, words)
    finally:
        place.empty()


def chart(
    figure: go.Figure,
    caption: str,
    key: str,
    place: Any = st,
    *,
    wide: bool = False,
    name: str = "",
) -> None:
    """Show a chart that downloads under `name`, or else its key. A wide one scrolls on a phone."""
    config = download_options(figure, name or key, WIDE_FIGURE_WIDTH if wide else FIGURE_WIDTH)
    with place.container(key=f"view-{'wide-' if wide else ''}{key}", gap=None):
        st.plotly_chart(figure, theme=None, config=config, key=f"chart-{key}", alt=caption)
        st.html(
            f'<div class="gs-live gs-caption"><p class="gs-reading">{markup(caption)}</p>'
            '<button type="button" class="gs-button gs-download gs-plotly-download" '
            f'aria-label="{DOWNLOAD}" title="{DOWNLOAD}">SVG</button></div>'
        )


def table(frame: pd.DataFrame, place: Any = st, kind: str = "") -> None:
    """Show a small table of text cells."""
    written = marked(html_table(frame.columns, frame.to_numpy(object)))
    place.html(f'<div class="gs-table {kind}">{written}</div>')


def rows(frame: pd.DataFrame, kind: str) -> None:
    """Show the first rows and columns of a table of values."""
    corner = frame.iloc[:SHOWN_ROWS, :SHOWN_COLUMNS]
    cells = [[cell(value, LONGEST_TEXT) for value in values] for values in corner.to_numpy(object)]
    table(pd.DataFrame(cells, columns=corner.columns, dtype=object), kind=kind)
    if corner.shape != frame.shape:
        narrower = f", and {SHOWN_COLUMNS} columns" if frame.shape[1] > SHOWN_COLUMNS else ""
        paragraph(f"Shown: the first {len(corner):,} of {len(frame):,} rows{narrower}.")


def headline_numbers(figures: Mapping[str, tuple[str, str]]) -> None:
    """Show numbers in large type, each with its name above and a detail below."""
    shown = "".join(
        f"<div><dt>{markup(name)}</dt>"
        f"<dd><b>{markup(value)}</b><small>{markup(detail)}</small></dd></div>"
        for name, (value, detail) in figures.items()
    )
    st.html(f'<dl class="gs-figures">{shown}</dl>')


def bullets(lines: Iterable[str]) -> None:
    st.html(f'<ul class="gs-bullets">{"".join(f"<li>{markup(line)}</li>" for line in lines)}</ul>')


def heading(words: str) -> None:
    st.html(f'<h2 class="gs-heading">{markup(words)}</h2>')


def failure(error: Exception | str, place: Any = st) -> None:
    """Show an error. Streamlit's own alerts would make links and emoji of a user's text."""
    place.html(f'<p class="gs-failure" role="alert">{markup(str(error))}</p>')
