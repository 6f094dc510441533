from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from goodsim.errors import DataError
from goodsim.experiment.leakage import leak_warnings
from goodsim.files import csv_download
from goodsim.methods.parameters import SLIDERS
from goodsim.models.folds import how_split
from goodsim.plot import performance_charts as draw
from goodsim.sharing.corrections import setting_in_words
from goodsim.sharing.sources import OwnTable, Source
from goodsim.text import count, listing, percent, short_names
from goodsim.ui import state, uploads, widgets
from goodsim.ui.page import explained_failures, open_page
from goodsim.ui.sidebar import class_picker, sidebar

LONGEST_NAME = 28


def data() -> None:
    open_page("Data", "Which data are in use, and how was the table read?")
    uploads.intake()
    with st.container():
        uploads.try_draft()
    sidebar(unused=(*SLIDERS, "penalty", "kernel"))
    if waiting := uploads.draft():
        _refused(waiting)
    source = state.current().source
    whole = source.whole
    classes = "1 class" if whole.y.nunique() == 1 else f"{whole.y.nunique()} classes"
    size = f"{count(len(whole.X), 'row')}, {count(whole.X.shape[1], 'attribute')}"
    widgets.heading(f"{source.title}: {size}, and the label {whole.y.name!r} with {classes}")
    notes, (left, right) = st.container(), st.columns([3, 2], gap="medium")
    with notes, explained_failures():
        widgets.warnings(leak_warnings(state.current_stages()))
        with left:
            splitting = how_split(state.current_stages().split.labels)
            widgets.bullets([*whole.notes, splitting, *_opening_note(source)])
            if isinstance(source, OwnTable) and not waiting:
                uploads.answers(source.upload)
            label, parts = "Download the table as it is used", [whole.X, whole.y]
            widgets.download(label, lambda: csv_download(pd.concat(parts, axis=1)), "table.csv")
        with right:
            _classes(source)
    _tables(source, left, right)


def _refused(waiting: uploads.Draft) -> None:
    upload = waiting.upload
    with st.container(border=True):
        kept = "The data below and your settings are unchanged."
        widgets.failure(DataError(f"{upload.name} could not be loaded. {waiting.error} {kept}"))
        uploads.answers(upload, str(waiting.error))
        if "table" in vars(upload):
            widgets.rows(upload.table.cells.head(5), "draft")
        st.button("Discard it", on_click=uploads.discard_draft)


def _opening_note(source: Source) -> list[str]:
    if not isinstance(source, OwnTable):
        return []
    names = ["sigma", "beta", "attribute_scaling"]
    if source.opening.n_components is not None:
        names.append("n_components")
    values = [setting_in_words(name, getattr(source.opening, name)) for name in names]
    return [f"A quick cross-validation on its training rows chose {listing(values)} to start with."]


def _classes(source: Source) -> None:
    labels = state.current_stages().split.labels
    sizes = source.whole.y.value_counts().reindex(labels.names)
    commonest, share = sizes.index.tolist()[sizes.argmax()], sizes.max() / sizes.sum()
    accuracy = percent(share, 1 if share < 0.999 else 3)  # which would round to 100 %
    orange = "the positive class (ℓ = +1)"
    if labels.has_many_classes:
        orange = "the class that the charts show against the rest"
    caption = f"Orange is {orange}. Always predicting {commonest!r} would get {accuracy} right."
    if sizes.max() > 2 * sizes.min():
        caption += " To make up for the imbalance, turn on “Weigh classes equally” in the sidebar."
    widgets.chart(draw.balance(sizes, labels), caption, "balance")
    if not labels.has_many_classes:
        class_picker("Positive class, ℓ = +1")


def _tables(source: Source, left: Any, right: Any) -> None:
    whole = source.whole
    table, first = pd.concat([whole.y, whole.X], axis=1), "row"
    found = {name: (values, "", "") for name, values in [*whole.X.items(), (whole.y.name, whole.y)]}
    if isinstance(source, OwnTable):
        table, first, typed = source.upload.table.cells, "line", source.upload.typed.columns
        set_aside = source.upload.dataset.set_aside
        reasons = {name: reason.split(". ")[0] for name, reason in set_aside.items()}
        found = {name: (it.values, reasons.get(name, ""), it.kind) for name, it in typed.items()}
    with right:
        widgets.heading("Columns")
        widgets.table(_columns(found, whole.y.name), kind="columns")
    with left:
        widgets.heading("The table")
        widgets.rows(table.reset_index(names=first, allow_duplicates=True), "rows")


def _columns(found: Mapping[Any, tuple[pd.Series, str, str]], label: object) -> pd.DataFrame:
    """Describe the columns, from each one's values, any reason to set it aside, and any kind."""
    short = dict(zip(found, short_names(found, LONGEST_NAME), strict=True))
    rows = []
    for name, (values, reason, kind) in found.items():
        role = {"": "attribute", "asked": "set aside"}.get(reason, f"set aside: {reason}")
        kind = kind or ("number" if values.dtype.kind in "iuf" else "category")
        missing = percent(values.isna().mean())
        rows.append((short[name], "label" if name == label else role, kind, missing))
    return pd.DataFrame(rows, columns=["column", "role", "type", "missing"])
