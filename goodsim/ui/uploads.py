"""Taking in a visitor's file, and their answers on how to read it."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from goodsim.column_kinds import KINDS
from goodsim.datasets.dataset import ROLES
from goodsim.errors import DataError
from goodsim.io.reading.formats import FORMATS
from goodsim.io.reading.labels import column_named
from goodsim.io.reading.options import IGNORE
from goodsim.io.reading.table import RawTable
from goodsim.option_hints import OPTIONS
from goodsim.sharing import links
from goodsim.sharing.column_answers import even_cut
from goodsim.sharing.sources import OwnTable, Upload
from goodsim.text import first_few, short_names
from goodsim.ui import sharing, widgets

TYPES = {kind: kind for kind in KINDS} | {IGNORE: "set aside"}
LONGEST_CHOICE, SMALLEST_SIDE = 22, 5
GUESS = "as guessed"
ONLY_BLANKS = OPTIONS["missing"].choices[()]
SUGGESTED_MARKERS = ("NA", "N/A", "NaN", "null", "?", "-", "-1", "-99", "-999")
# In pixels. Controls wrap onto further lines, where they would otherwise shrink past reading.
CONTROL_WIDTH = 190
Choices = Mapping[Any, str]  # the words for each answer
Store = Callable[[Any], None]
Change = Callable[..., None]  # takes a new answer as a keyword of `ReadingOptions`


@dataclass
class Draft:
    """A reading that has not taken the place of the current data."""

    upload: Upload
    error: DataError | None = None


def draft() -> Draft | None:
    return st.session_state.get("draft")


def _propose(upload: Upload) -> None:
    st.session_state["draft"] = Draft(upload)
    st.session_state.setdefault("corrections", {})[upload.digest] = links.reading_of(upload)
    sharing.notify([])  # they were about the reading before


def _receive(upload: Upload) -> None:
    """Read a file as the link that waits for it says, or else with its earlier corrections."""
    file, earlier = sharing.awaited(), st.session_state.get("corrections", {})
    reading = file.reading if file and file.digest == upload.digest else earlier.get(upload.digest)
    _propose(links.with_reading(upload, reading or "{}"))


def discard_draft() -> None:
    st.session_state.pop("draft", None)


def try_draft() -> None:
    """Read the draft. Only a table that can be learned from replaces the data and the settings."""
    waiting = draft()
    if waiting is None or waiting.error:
        return
    try:
        with widgets.progress("Reading the table, and tuning on its training rows…") as report:
            table = OwnTable.of(waiting.upload, report)
    except DataError as error:
        waiting.error = DataError(str(error))  # without the frames, which hold the file
    else:
        sharing.open_table(table)
        discard_draft()
        st.rerun()  # the page's frame was drawn for the earlier table


def intake() -> None:
    def take_text() -> None:
        text = st.session_state["pasted"].encode(errors="replace")
        _receive(Upload("pasted table", text, is_pasted=True))

    left, right = st.columns([2, 1], gap="medium", vertical_alignment="bottom")
    with left:
        label = f"Your own table: {FORMATS}"
        widgets.emptying_uploader(label, "upload", lambda name, data: _receive(Upload(name, data)))
    with right.expander("Or paste a table"), st.form("paste", border=False):
        st.text_area("Cells copied from a spreadsheet, or any delimited text", key="pasted")
        st.form_submit_button("Read it", on_click=take_text)


def answers(upload: Upload, question: str = "") -> None:
    """Draw controls that overrule each guess, as far as the file can be read."""

    def change(**changes: Any) -> None:
        _propose(upload.reread(**changes))

    table = None
    with suppress(DataError):
        table = upload.table
    layout_controls(upload, table, change, question)
    if table is not None:
        _column_answers(upload, list(table.columns), partial(_option_box, upload, change, ""))


def _choice_box(
    name: str, key: str, choices: Choices, value: Any, then: Store, guess: object = None
) -> None:
    """List an option's answers after None, which leaves it to the reader and its `guess`."""
    choices = {None: f"guessed: {guess}" if guess and value is None else GUESS, **choices}
    if value not in list(choices):  # a link can bring any
        choices[value] = repr(value)
    # By position, since Streamlit takes None for no choice at all.
    values = list(choices)
    binding = widgets.bound(key, values.index(value), lambda at: then(values[at]))
    words = dict(enumerate(choices.values()))
    widgets.menu(OPTIONS[name].control, words, binding, width=CONTROL_WIDTH)


def _option_box(
    upload: Upload, change: Change, prefix: str, name: str, choices: Any = None, guess: Any = None
) -> None:
    """Draw a field of `ReadingOptions`, by default with the answers that it has for any file."""
    choices, value = choices or OPTIONS[name].choices, getattr(upload.reading, name)
    value = tuple(value) if isinstance(value, list) else value  # a link has a shape as a list
    guess = choices.get(guess, guess)
    _choice_box(name, prefix + name, choices, value, lambda new: change(**{name: new}), guess)


def layout_controls(
    upload: Upload, table: RawTable | None, change: Change, question: str, prefix: str = ""
) -> None:
    """Draw the controls that bear on this kind of file, whether or not it gave a `table`.

    `question` is the reader's refusal, if any, which may ask for a control that is seldom needed.
    """
    box = partial(_option_box, upload, change, prefix)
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
            _markers_box(f"{prefix}missing", given, lambda new: change(missing=new))
        for name in ("percent", "day_first"):
            if getattr(upload.reading, name) is not None or OPTIONS[name].control in question:
                box(name)


def _markers_box(key: str, given: Sequence[str] | None, then: Store) -> None:
    def store(listed: list[str]) -> None:
        # “Only blanks” contradicts any marker, so the one that was picked last wins.
        markers = [each for each in listed if each != ONLY_BLANKS]
        then(() if listed[-1:] == [ONLY_BLANKS] else markers or None)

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


def _column_answers(upload: Upload, names: list[str], box: Callable[..., None]) -> None:
    types = upload.reading.types
    short = dict(zip(names, short_names(names, LONGEST_CHOICE), strict=True))

    def set_type(kind: str | None) -> None:
        others = {other: value for other, value in types.items() if other != column}
        _propose(upload.with_answers(types=others | ({column: kind} if kind else {})))

    def set_label(name: str | None) -> None:
        _propose(upload.labelled(name))

    dataset = vars(upload).get("dataset")  # None if the file did not give one
    with st.container(horizontal=True, gap="xsmall"):
        guess = None if dataset is None else short.get(str(dataset.y.name))
        _choice_box("label", "label", short, upload.label, set_label, guess)
        column = widgets.menu("Column", short, widgets.one_of("column", names), width=CONTROL_WIDTH)
        _choice_box("types", "type", TYPES, types.get(column), set_type)
        box("merge_labels")
        for role in ROLES:
            found = getattr(dataset, role, None)
            box(role, short, "none" if found is None else str(found.name))
        shapes = _picture_shapes(0 if dataset is None else dataset.X.shape[1])
        if shapes or upload.reading.image_shape:
            is_picture = dataset is not None and dataset.image_shape
            box("image_shape", shapes, None if is_picture else "no picture")
    with suppress(DataError):
        _offer_cut(upload)
    if absent := upload.dormant.columns:
        widgets.warning(
            f"With these reading options, the file has no column {first_few(absent)}. Your "
            "choices for it are kept, and will apply if the column comes back."
        )


def _picture_shapes(n_pixels: int) -> Choices:
    """List the shapes of picture, grey or in colour, that have this many values."""
    shapes = [
        (height, n_pixels // height // math.prod(colours), *colours)
        for colours in ((), (3,))
        for height in range(SMALLEST_SIDE, n_pixels)
        if n_pixels % (height * math.prod(colours)) == 0
    ]
    usual = [it for it in shapes if 0.5 <= it[0] / it[1] <= 2 and it[1] >= SMALLEST_SIDE]
    return {shape: " × ".join(map(str, shape)) for shape in usual}


def _offer_cut(upload: Upload) -> None:
    name = column_named(list(upload.typed.columns), upload.label or str(upload.dataset.y.name))
    label = upload.typed.columns[name]
    values = label.values.dropna()
    if not label.is_numeric or values.nunique() <= 2:
        return
    middle = even_cut(values)
    with widgets.row(align="bottom"):
        key = f"threshold-{list(upload.typed.columns).index(values.name)}-{middle}"
        words = f"The label holds numbers. {OPTIONS['threshold'].control}"
        value = float(middle if upload.threshold is None else upload.threshold)
        st.number_input(words, value=value, format="%g", key=key)
        st.button("Cut", on_click=lambda: _propose(upload.labelled(name, st.session_state[key])))
        if upload.threshold is not None:
            uncut = upload.with_answers(threshold=None)
            st.button("Undo the cut", on_click=_propose, args=(uncut,))
