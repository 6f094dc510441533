"""Taking in a visitor's file, and their answers on how to read it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import streamlit as st

from goodsim import limits
from goodsim.errors import DataError
from goodsim.io.reading.labels import even_cut, named_label
from goodsim.io.reading.table import CATEGORY, IGNORE, NUMBER
from goodsim.ui import sharing, widgets
from goodsim.views.sources import OwnTable, Upload

GUESS = "as guessed"
HEADERS = {None: GUESS, True: "there is one", False: "none"}
SEPARATORS = {None: GUESS, ",": "comma", ";": "semicolon", "\t": "tab", " ": "spaces", "|": "bar"}
DECIMALS = {None: GUESS, ".": "point", ",": "comma"}
TYPES = {None: GUESS, NUMBER: "number", CATEGORY: "category", IGNORE: "set aside"}


@dataclass
class Draft:
    """A reading that has not taken the place of the current data."""

    upload: Upload
    error: DataError | None = None


def draft() -> Draft | None:
    return st.session_state.get("draft")


def _propose(upload: Upload) -> None:
    st.session_state["draft"] = Draft(upload)


def _receive(upload: Upload) -> None:
    file = sharing.awaited()
    _propose(file.answered(upload) if file and file.digest == upload.digest else upload)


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
        sharing.adopt(table)
        discard_draft()
        st.rerun()  # the page's frame was drawn for the earlier table


def intake() -> None:
    # A new key empties the uploader, so that the same file can be given again.
    key = f"upload-{st.session_state.get('uploads', 0)}"

    def take_file() -> None:
        if file := st.session_state[key]:
            st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
            _receive(Upload(file.name, file.getvalue()))

    def take_text() -> None:
        text = st.session_state["pasted"].encode(errors="replace")
        _receive(Upload("pasted table", text, is_pasted=True))

    left, right = st.columns([3, 2], gap="medium", vertical_alignment="bottom")
    left.file_uploader(
        "Your own table: delimited text, .xlsx, Parquet, ARFF or LIBSVM, plain or gzipped",
        key=key,
        on_change=take_file,
        max_upload_size=limits.MAX_UPLOAD_MB,
    )
    with right.expander("Or paste a table"), st.form("paste", border=False):
        st.text_area("Cells copied from a spreadsheet, or any delimited text", key="pasted")
        st.form_submit_button("Read it", on_click=take_text)


def _answer(
    label: str, key: str, choices: Mapping[Any, str], value: Any, then: Callable[[Any], Upload]
) -> None:
    # By position, since Streamlit takes None for no choice at all.
    if value not in list(choices):  # a link can bring any
        choices = {**choices, value: repr(value)}
    values, names = list(choices), list(choices.values())
    st.selectbox(
        label,
        range(len(values)),
        format_func=names.__getitem__,
        **widgets.bound(key, values.index(value), lambda at: _propose(then(values[at]))),
    )


def _guessing(choices: Mapping[Any, str], answer: Any, guess: object) -> dict[Any, str]:
    return {**choices, None: f"guessed: {guess}" if guess and answer is None else GUESS}


def answers(upload: Upload) -> None:
    """Controls that overrule each guess, as far as the file can be read."""
    table, given = None, upload.overrides
    with suppress(DataError):
        table = upload.table
        upload = upload.answered(sheets=table.sheets)
    is_text = table.separator is not None if table else upload.could_be_delimited
    with st.container(horizontal=True, gap="xsmall"):
        if len(upload.sheets) > 1:
            choices = {None: GUESS} | {name: name for name in upload.sheets}
            _answer("Sheet", "sheet", choices, given.sheet, lambda new: upload.laid_out(sheet=new))
        if is_text or upload.sheets:
            guess = table and HEADERS[table.has_header]
            _answer(
                "Header",
                "header",
                _guessing(HEADERS, given.header, guess),
                given.header,
                lambda new: upload.laid_out(header=new),
            )
            _answer(
                "Decimal mark",
                "decimal",
                DECIMALS,
                given.decimal,
                lambda new: upload.laid_out(decimal=new),
            )
        if is_text:
            _answer(
                "Separator",
                "separator",
                _guessing(SEPARATORS, given.separator, table and SEPARATORS.get(table.separator)),
                given.separator,
                lambda new: upload.laid_out(separator=new),
            )
    if table is not None:
        _column_answers(upload, list(table.cells))


def _column_answers(upload: Upload, names: list[str]) -> None:
    types = upload.overrides.types

    def typed(name: str, kind: str | None) -> Upload:
        others = {other: value for other, value in types.items() if other != name}
        return upload.answered(types=others | ({name: kind} if kind else {}))

    with st.container(horizontal=True, gap="xsmall"):
        guess = upload.dataset.y.name if "dataset" in vars(upload) else None
        choices = _guessing({None: GUESS} | {name: name for name in names}, upload.label, guess)
        _answer(
            "Label",
            "label",
            choices,
            upload.label,
            lambda new: upload.answered(label=new, threshold=None),
        )
        shown = widgets.remembered(
            "column", names[0], lambda name: name if name in names else names[0]
        )
        column = st.selectbox("Column", names, **shown)
        _answer(
            "Read that column as", "type", TYPES, types.get(column), lambda new: typed(column, new)
        )
    with suppress(DataError):
        _offer_cut(upload)


def _offer_cut(upload: Upload) -> None:
    name = named_label(list(upload.columns), upload.label or str(upload.dataset.y.name))
    label = upload.columns[name]
    values = label.values.dropna()
    if not label.is_numeric or values.nunique() <= 2:
        return
    middle = even_cut(values)
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom"):
        key = f"threshold-{list(upload.columns).index(values.name)}-{middle}"
        st.number_input(
            "The label holds numbers. Cut it into two classes at",
            value=float(middle if upload.threshold is None else upload.threshold),
            format="%g",
            key=key,
        )
        st.button(
            "Cut",
            on_click=lambda: _propose(
                upload.answered(label=values.name, threshold=st.session_state[key])
            ),
        )
        if upload.threshold is not None:
            st.button("Undo the cut", on_click=_propose, args=(upload.answered(threshold=None),))
