"""Controls that overrule the guesses on how a file is laid out, for the Data and Model pages."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from goodsim.io.reading.table import RawTable
from goodsim.option_hints import OPTIONS
from goodsim.sharing.sources import Upload
from goodsim.ui import widgets

GUESS = "as guessed"
ONLY_BLANKS = OPTIONS["missing"].choices[()]
SUGGESTED_MARKERS = ("NA", "N/A", "NaN", "null", "?", "-", "-1", "-99", "-999")
# In pixels. Controls wrap onto further lines, where they would otherwise shrink past reading.
CONTROL_WIDTH = 190


def choice_box(
    label: str,
    key: str,
    choices: Mapping[Any, str],
    value: Any,
    then: Callable[[Any], None],
    guess: object = None,
) -> None:
    """A list of answers after None, which leaves the question to the reader and its `guess`."""
    choices = {None: f"guessed: {guess}" if guess and value is None else GUESS, **choices}
    if value not in list(choices):  # a link can bring any
        choices[value] = repr(value)
    # By position, since Streamlit takes None for no choice at all.
    values = list(choices)
    widgets.menu(
        label,
        dict(enumerate(choices.values())),
        widgets.bound(key, values.index(value), lambda at: then(values[at])),
        width=CONTROL_WIDTH,
    )


def layout_controls(
    upload: Upload,
    table: RawTable | None,
    change: Callable[..., None],
    question: str,
    key_prefix: str = "",
) -> None:
    """Draw the controls that bear on this kind of file, whether or not it gave a `table`.

    `change` takes a new answer as a keyword of `ReadingOptions`. `question` is the reader's
    refusal, if any, which may ask for a control that is seldom needed.
    """

    def box(name: str, choices: Mapping[Any, str] | None = None, guess: Any = None) -> None:
        option = OPTIONS[name]
        choices = choices or option.choices
        choice_box(
            option.control,
            key_prefix + name,
            choices,
            getattr(upload.reading, name),
            lambda new: change(**{name: new}),
            choices.get(guess, guess),
        )

    is_text, sheets = (bool(table.encoding), table.sheets) if table else upload.text_or_sheets()
    is_delimited = table.separator is not None if table else is_text
    with st.container(horizontal=True, gap="xsmall"):
        if len(sheets) > 1:
            box("sheet", {name: name for name in sheets})
        if is_delimited or sheets:
            box("header", guess=table and table.has_header)
            box("decimal")
        if is_delimited:
            box("separator", guess=table and table.separator)
        if is_text and not upload.is_pasted:
            box("encoding", guess=table and table.encoding)
        if table or is_text or sheets:
            given = upload.reading.missing
            _markers_box(f"{key_prefix}missing", given, lambda new: change(missing=new))
        for name in ("percent", "day_first"):
            if getattr(upload.reading, name) is not None or OPTIONS[name].control in question:
                box(name)


def _markers_box(
    key: str, given: Sequence[str] | None, then: Callable[[Sequence[str] | None], None]
) -> None:
    def store(listed: list[str]) -> None:
        # “Only blanks” contradicts any marker, so the one that was picked last wins.
        if listed[-1:] == [ONLY_BLANKS]:
            then(())
        else:
            then([each for each in listed if each != ONLY_BLANKS] or None)

    shown = [] if given is None else list(dict.fromkeys(filter(None, given))) or [ONLY_BLANKS]
    st.multiselect(
        OPTIONS["missing"].control,
        list(dict.fromkeys([ONLY_BLANKS, *SUGGESTED_MARKERS, *shown])),
        placeholder=GUESS,
        accept_new_options=True,
        help="Pick or type each one. They take the place of the usual markers, such as NA and a "
        "question mark. A blank cell is always a gap.",
        width=CONTROL_WIDTH,
        **widgets.bound(key, shown, store),
    )
