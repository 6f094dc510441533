"""Widgets that show a value kept elsewhere, and text that stays text."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from goodsim.plot.theme import typeset
from goodsim.text import cell, html_table
from goodsim.ui import state
from goodsim.views.glossary import SYMBOLS

LAST_USED = "last used widget"
_SYMBOL = re.compile("|".join(rf"\b{name}\b" if name.isascii() else name for name in SYMBOLS))
SHOWN_ROWS, SHOWN_COLUMNS = 100, 70
CHART_CONFIG = {
    "displaylogo": False,
    "modeBarButtons": [["toImage", "resetScale2d"]],
    "toImageButtonOptions": {"scale": 2},
}


def bound(key: str, value: Any, store: Callable[[Any], None]) -> dict[str, Any]:
    """A widget's arguments, so that it shows `value` and hands a new one to `store`."""
    # A widget that appears anew starts at its minimum unless it is written to. The one just
    # used is left alone, or a late rerun would pull back a thumb that has moved on since.
    if st.session_state.get(LAST_USED) != key or st.session_state.get(key) != value:
        st.session_state[key] = value

    def changed() -> None:
        st.session_state[LAST_USED] = key
        store(st.session_state[key])

    return {"key": key, "on_change": changed}


def setting(name: str) -> dict[str, Any]:
    value = getattr(state.current().settings, name)
    return bound(name, value, lambda new: state.change_settings(**{name: new}))


def remembered(
    key: str, opening: Any, within: Callable[[Any], Any] = lambda value: value
) -> dict[str, Any]:
    """Like `setting`, for a choice of what to look at."""
    kept = st.session_state.setdefault("remembered", {})
    return bound(key, within(kept.get(key, opening)), lambda value: kept.update({key: value}))


def markup(words: str) -> str:
    return marked(html.escape(words))


def marked(text: str) -> str:
    """With subscripts, and each symbol made to open the glossary."""
    return _SYMBOL.sub(
        lambda found: f'<span class="gs-term" data-term="{found[0]}">{typeset(found[0])}</span>',
        text,
    )


def paragraph(words: str, kind: str = "reading", place: Any = st) -> None:
    """`kind` is a class in style.css."""
    place.html(f'<p class="gs-{kind}">{markup(words)}</p>')


def without_markdown(words: str) -> str:
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", words)


def warnings(notes: Iterable[str], place: Any = st) -> None:
    """Always one element, so that what follows keeps its place and is not drawn anew."""
    lines = "".join(f'<p class="gs-warning" role="status">{markup(note)}</p>' for note in notes)
    if lines:
        place.html(lines)
    else:
        place.empty()


@contextmanager
def progress(words: str) -> Iterator[Callable[[float], object]]:
    """A bar that leaves when the work ends, however it ends."""
    place = st.empty()
    place.progress(0.0, words)
    try:
        yield lambda share: place.progress(share, words)
    finally:
        place.empty()


def chart(figure: go.Figure, caption: str, key: str, *, wide: bool = False, **events: Any) -> None:
    """A wide chart scrolls sideways on a phone."""
    with st.container(key=f"view-{'wide-' if wide else ''}{key}", gap=None):
        st.plotly_chart(
            figure, theme=None, config=CHART_CONFIG, key=f"chart-{key}", alt=caption, **events
        )
        paragraph(caption)


def table(frame: pd.DataFrame, place: Any = st, kind: str = "") -> None:
    """A small table of text cells."""
    written = marked(html_table(frame.columns, frame.to_numpy(object)))
    place.html(f'<div class="gs-table {kind}">{written}</div>')


def rows(frame: pd.DataFrame, kind: str) -> None:
    """The top left corner of a table of values."""
    corner = frame.iloc[:SHOWN_ROWS, :SHOWN_COLUMNS]
    cells = [list(map(cell, row)) for row in corner.to_numpy(object)]
    table(pd.DataFrame(cells, columns=corner.columns, dtype=object), kind=kind)
    if corner.shape != frame.shape:
        narrower = f", and {SHOWN_COLUMNS} columns" * (frame.shape[1] > SHOWN_COLUMNS)
        paragraph(f"Shown: the first {len(corner):,} of {len(frame):,} rows{narrower}.")


def figures(cards: Iterable[tuple[str, str, str]]) -> None:
    """Headline numbers, each with its name above and a detail below."""
    cells = (map(markup, card) for card in cards)
    shown = "".join(
        "<div><dt>{}</dt><dd><b>{}</b><small>{}</small></dd></div>".format(*card) for card in cells
    )
    st.html(f'<dl class="gs-figures">{shown}</dl>')


def bullets(lines: Iterable[str]) -> None:
    st.html(f'<ul class="gs-bullets">{"".join(f"<li>{markup(line)}</li>" for line in lines)}</ul>')


def heading(words: str) -> None:
    st.html(f'<h2 class="gs-heading">{markup(words)}</h2>')


def failure(error: Exception, place: Any = st) -> None:
    """Streamlit's own alerts would turn an address or an emoji's code in a user's text into one."""
    place.html(f'<p class="gs-failure" role="alert">{markup(str(error))}</p>')
