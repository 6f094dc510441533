"""The Model page's refitted model, and the second file that it scores."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from goodsim.files import csv_download
from goodsim.io.explaining import landmark_table
from goodsim.io.model_file import model_bytes
from goodsim.models.classifiers.exemplars import ExemplarClassifier
from goodsim.models.classifiers.fitted_arrays import rows_held
from goodsim.models.classifiers.sllc_warnings import IN_DOUBT
from goodsim.sharing.scoring import Refit, Scored, meaning_of_score, model_inputs
from goodsim.sharing.sources import OwnTable, Upload, is_sampled
from goodsim.text import count
from goodsim.ui import state, widgets
from goodsim.ui.uploads import layout_controls

# In the session, since a widget forgets its file when its page is left.
SECOND_FILE = "second file"


def offer_model() -> Refit | None:
    """Offer the model for download. None until a large table's fit has been asked for."""
    choice, refit = state.current(), st.session_state.get("refit")
    n_rows = len(choice.source.whole.X)
    widgets.heading("Save the model")
    shown = state.current_stages().subject
    if not (shown.is_sllc or shown.own_classifier):
        widgets.warning(f"A model file holds K_A or K_M, so you get K_A here, not {shown.name}.")
    widgets.paragraph(
        f"The model is refitted with these settings on all {n_rows:,} rows, including the test "
        "rows. Use it with “goodsim predict”, or with goodsim.load_model in Python."
    )
    if refit is None or refit.inputs != model_inputs(choice):
        ask = st.empty()
        if is_sampled(choice.source) and not ask.button(f"Fit all {n_rows:,} rows", type="primary"):
            if upload := _second_file():
                widgets.paragraph(f"{upload.name} will then be scored again.")
            return None
        ask.empty()
        with st.spinner("Fitting all rows…", show_time=True):
            refit = st.session_state["refit"] = Refit.of(choice)
    widgets.warnings(refit.notes)
    held = rows_held(refit.model)
    widgets.paragraph(f"The file holds {'all' if held == n_rows else f'{held:,}'} of those rows.")
    if isinstance(refit.model, ExemplarClassifier):
        with st.expander("The saved model's landmarks"):
            widgets.rows(landmark_table(refit.model), "saved-landmarks")
    content = partial(model_bytes, refit.model)
    widgets.download("Download the model", content, "model.goodsim", type="primary")
    label = "Score a second file with this model. The file needs no label column."
    widgets.emptying_uploader(label, "second-file", lambda name, data: _keep(Upload(name, data)))
    return refit


def _table_identity() -> str:
    """Identify the table, whatever the settings and however its file is read."""
    source = state.current().source
    return source.upload.digest if isinstance(source, OwnTable) else source.key


def _second_file() -> Upload | None:
    """Return the file to score, unless it was given for the model of another table."""
    identity, upload = st.session_state.get(SECOND_FILE, (None, None))
    return upload if identity == _table_identity() else None


def _keep(upload: Upload | None) -> None:
    st.session_state[SECOND_FILE] = (_table_identity(), upload)
    st.session_state.pop("scored", None)


def second_file(refit: Refit) -> None:
    """Show the second file's scores, with a control for each guess about it."""
    if (upload := _second_file()) is None:
        return

    def change(**answers: Any) -> None:
        _keep(replace(upload, reading=replace(upload.reading, **answers)))

    with st.container(border=True, gap="xsmall", key="second-file-scores"):
        widgets.heading(f"{upload.name}, scored")
        # The controls stand above the results, but show what scoring guessed.
        controls, results = st.container(), st.container(gap="xsmall")
        with widgets.row("small"):
            download = st.empty()
            label = "Add each class's probability"
            binding = widgets.remembered("probability", False)
            why_not = None if refit.has_probabilities else "Too few rows to estimate probabilities."
            wants_probabilities = st.toggle(label, disabled=bool(why_not), help=why_not, **binding)
            st.button("Remove the file", on_click=_keep, args=(None,))
        with results:
            scored = _scored(refit, upload, wants_probabilities and refit.has_probabilities)
            _show(scored, refit)
        with controls:
            layout_controls(upload, scored.reading, change, scored.error, prefix="second-")
        if scored.rows is not None:
            with download:
                label = f"Download {count(len(scored.rows), 'scored row')}"
                content = partial(csv_download, scored.rows)
                widgets.download(label, content, "scored.csv", type="primary")


def _scored(*inputs: Any) -> Scored:
    kept: Scored | None = st.session_state.get("scored")
    if kept is None or kept.inputs != inputs:
        with st.spinner("Scoring…", show_time=True):
            kept = st.session_state["scored"] = Scored.of(*inputs)
    return kept


def _show(scored: Scored, refit: Refit) -> None:
    if scored.rows is None:
        widgets.failure(f"The file could not be scored. {scored.error}")
        if scored.reading:
            widgets.rows(scored.reading.cells, "draft")
        return
    widgets.warnings(note for note in scored.notes if IN_DOUBT in note)
    routine = [note for note in scored.notes if IN_DOUBT not in note]
    widgets.bullets([*routine, meaning_of_score(refit.model.classes_.tolist())])
    widgets.rows(scored.results_first(), "scored")
