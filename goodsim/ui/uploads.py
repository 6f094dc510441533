"""Taking in a visitor's file, and their answers on how to read it."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import streamlit as st

from goodsim import limits
from goodsim.column_kinds import KINDS
from goodsim.datasets.dataset import ROLES
from goodsim.errors import DataError
from goodsim.io.reading.formats import FORMATS
from goodsim.io.reading.labels import column_named
from goodsim.io.reading.options import IGNORE
from goodsim.option_hints import OPTIONS
from goodsim.sharing import links
from goodsim.sharing.column_answers import even_cut
from goodsim.sharing.sources import OwnTable, Upload
from goodsim.text import first_few, short_names
from goodsim.ui import sharing, widgets
from goodsim.ui.layout_controls import CONTROL_WIDTH, choice_box, layout_controls

TYPES = {kind: kind for kind in KINDS} | {IGNORE: "set aside"}
LONGEST_CHOICE, SMALLEST_SIDE = 22, 5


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
    """Only a table that can be learned from replaces the data and the settings."""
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

    left, right = st.columns([3, 2], gap="medium", vertical_alignment="bottom")
    with left:
        widgets.emptying_uploader(
            f"Your own table: {FORMATS}",
            "upload",
            lambda name, content: _receive(Upload(name, content)),
            limits.MAX_UPLOAD_MB,
        )
    with right.expander("Or paste a table"), st.form("paste", border=False):
        st.text_area("Cells copied from a spreadsheet, or any delimited text", key="pasted")
        st.form_submit_button("Read it", on_click=take_text)


def answers(upload: Upload, question: str = "") -> None:
    """Controls that overrule each guess, as far as the file can be read."""
    table = None
    with suppress(DataError):
        table = upload.table
    layout_controls(upload, table, lambda **changes: _propose(upload.reread(**changes)), question)
    if table is not None:
        _column_answers(upload, list(table.columns))


def _column_answers(upload: Upload, names: list[str]) -> None:
    types = upload.reading.types
    short = dict(zip(names, short_names(names, LONGEST_CHOICE), strict=True))

    def set_type(kind: str | None) -> None:
        others = {other: value for other, value in types.items() if other != column}
        _propose(upload.with_answers(types=others | ({column: kind} if kind else {})))

    def set_role(role: str, name: str | None) -> None:
        _propose(upload.reread(**{role: name}))

    with st.container(horizontal=True, gap="xsmall"):
        choice_box(
            OPTIONS["label"].control,
            "label",
            short,
            upload.label,
            lambda new: _propose(upload.labelled(new)),
            guess=short.get(str(upload.dataset.y.name)) if "dataset" in vars(upload) else None,
        )
        shown = widgets.one_of("column", names)
        column = widgets.menu(
            "Column", {name: short[name] for name in names}, shown, width=CONTROL_WIDTH
        )
        choice_box(OPTIONS["types"].control, "type", TYPES, types.get(column), set_type)
        merging = OPTIONS["merge_labels"]
        choice_box(
            merging.control,
            "merge_labels",
            merging.choices,
            upload.reading.merge_labels,
            lambda new: _propose(upload.reread(merge_labels=new)),
        )
        for role in ROLES:
            found = getattr(upload.dataset, role) if "dataset" in vars(upload) else None
            choice_box(
                OPTIONS[role].control,
                role,
                short,
                getattr(upload.reading, role),
                partial(set_role, role),
                guess="none" if found is None else short.get(str(found.name)),
            )
        _offer_shapes(upload)
    with suppress(DataError):
        _offer_cut(upload)
    if absent := upload.dormant.columns:
        widgets.warnings(
            [
                f"With these reading options, the file has no column {first_few(absent)}. Your "
                "choices for it are kept, and will apply if the column comes back."
            ]
        )


def _offer_shapes(upload: Upload) -> None:
    """Offer the shapes of picture that have as many pixels as the table has attributes."""
    given, X = upload.reading.image_shape, upload.dataset.X if "dataset" in vars(upload) else None
    n_pixels = 0 if X is None else X.shape[1]
    shapes = [
        (height, n_pixels // height // math.prod(colours), *colours)
        for colours in ((), (3,))
        for height in range(SMALLEST_SIDE, n_pixels)
        if n_pixels % (height * math.prod(colours)) == 0
    ]
    shapes = [
        shape for shape in shapes if 0.5 <= shape[0] / shape[1] <= 2 and shape[1] >= SMALLEST_SIDE
    ]
    if shapes or given:
        choice_box(
            OPTIONS["image_shape"].control,
            "image_shape",
            {shape: " × ".join(map(str, shape)) for shape in shapes},
            given and tuple(given),
            lambda new: _propose(upload.reread(image_shape=new)),
            guess="no picture" if X is None or not upload.dataset.image_shape else None,
        )


def _offer_cut(upload: Upload) -> None:
    name = column_named(list(upload.typed.columns), upload.label or str(upload.dataset.y.name))
    label = upload.typed.columns[name]
    values = label.values.dropna()
    if not label.is_numeric or values.nunique() <= 2:
        return
    middle = even_cut(values)
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom"):
        key = f"threshold-{list(upload.typed.columns).index(values.name)}-{middle}"
        st.number_input(
            f"The label holds numbers. {OPTIONS['threshold'].control}",
            value=float(middle if upload.threshold is None else upload.threshold),
            format="%g",
            key=key,
        )
        st.button(
            "Cut",
            on_click=lambda: _propose(upload.labelled(name, st.session_state[key])),
        )
        if upload.threshold is not None:
            st.button(
                "Undo the cut", on_click=_propose, args=(upload.with_answers(threshold=None),)
            )
