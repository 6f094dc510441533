"""Taking a result away: the model, a scored file, tables, figures and a script."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from goodsim import limits, plot
from goodsim.errors import collect_notes
from goodsim.evaluation import performance
from goodsim.evaluation.fitting import fitted_model
from goodsim.experiment.stages import Stages
from goodsim.files import csv_download
from goodsim.io.model_file import model_bytes
from goodsim.io.predicting import predict_file
from goodsim.io.reading.table import Overrides
from goodsim.models.sllc import SLLC
from goodsim.plot import performance_charts as draw
from goodsim.plot.theme import download_options
from goodsim.text import count
from goodsim.ui import state, widgets
from goodsim.ui.page import explained_failures
from goodsim.views.comparison import finished_comparison
from goodsim.views.exports import TABLES
from goodsim.views.runs import run_stages
from goodsim.views.sources import Choice, OwnTable, is_sampled


def _compared(view: str, stages: Stages) -> go.Figure:
    return plot.comparison(finished_comparison(stages), view=view)


# By name on the page: the file's name, and what draws it.
FIGURES: dict[str, tuple[str, Callable[[Stages], go.Figure]]] = {
    "The data and the decision": ("decision", lambda stages: plot.decision(run_stages(stages))),
    "The matrix": ("matrix", lambda stages: plot.matrix(run_stages(stages))),
    "Margins": ("margins", lambda stages: plot.margins(run_stages(stages))),
    "Landmark weights": ("landmarks", lambda stages: plot.landmarks(run_stages(stages))),
    "Confusion matrix": (
        "confusion",
        lambda stages: draw.confusion(
            performance.confusion(stages), stages.split.labels.names, stages.subject
        ),
    ),
    "ROC curve": (
        "roc",
        lambda stages: draw.roc(performance.roc(stages), stages.split.labels, stages.subject),
    ),
    "Which columns matter": (
        "importance",
        lambda stages: draw.importance(performance.importance(stages), stages.subject),
    ),
    **{
        f"Compare: {view}": (f"compared-{view}", partial(_compared, view))
        for view in ("accuracy", "boundaries", "matrices", "margins", "goodness", "sparsity")
    },
}


@dataclass(frozen=True)
class Refit:
    choice: Choice
    model: SLLC
    notes: list[str]


def _offer(label: str, make: Callable[[], str | bytes], name: str, **look: str) -> None:
    """The content is made only when it is asked for."""
    st.download_button(label, make, name, on_click="ignore", **look)  # type: ignore[arg-type]


def take_away(stages: Stages) -> None:
    left, right = st.columns(2, gap="medium")
    with left, explained_failures():
        _model()
    with right:
        _results(stages)


def _refit(choice: Choice) -> Refit:
    kept: Refit | None = st.session_state.get("refit")
    if kept is None or kept.choice != choice:
        with st.spinner("Fitting all rows…", show_time=True), collect_notes() as notes:
            # Both solvers find the same A.
            model = fitted_model(choice.source.whole, choice.settings.replace(solver="auto"))
        kept = st.session_state["refit"] = Refit(choice, model, notes)
    return kept


def _model() -> None:
    choice, kept = state.current(), st.session_state.get("refit")
    n_rows = len(choice.source.whole.X)
    widgets.heading("Take the model away")
    if not (shown := state.current_stages().subject).is_sllc:
        widgets.warnings([f"A model file always holds K_A, so this one is not of {shown.name}."])
    widgets.paragraph(
        f"It is refitted at these settings on all {n_rows:,} rows, test rows too. "
        "Use it with “goodsim predict”, or with goodsim.load_model in Python."
    )
    is_large = is_sampled(choice.source)
    is_ready = kept is not None and kept.choice == choice
    if is_large and not is_ready and not st.button(f"Fit all {n_rows:,} rows", type="primary"):
        return
    refit = _refit(choice)
    widgets.warnings(refit.notes)
    _offer("Download the model", partial(model_bytes, refit.model), "model.goodsim", type="primary")
    file = st.file_uploader(
        "Score a second file with it. The file needs no label.",
        key="second-file",
        max_upload_size=limits.MAX_UPLOAD_MB,
    )
    if file is not None:
        _scored(refit, file.file_id, file.getvalue())


def _scored(refit: Refit, file_id: str, content: bytes) -> None:
    source, kept = refit.choice.source, st.session_state.get("scored")
    if kept is None or kept[0] is not refit or kept[1] != file_id:
        # A decimal mark that had to be set for the first file would be as unclear in the second.
        decimal = source.upload.overrides.decimal if isinstance(source, OwnTable) else None
        with st.spinner("Scoring…", show_time=True), collect_notes() as notes:
            table = predict_file(refit.model, io.BytesIO(content), Overrides(decimal=decimal))
        kept = st.session_state["scored"] = (refit, file_id, table, notes)
    table, notes = kept[2:]
    classes = refit.model.classes_.tolist()
    score = (
        f"A positive score means {classes[1]!r}."
        if len(classes) == 2
        else "The score is the winner's."
    )
    widgets.bullets([*notes, score])
    widgets.rows(pd.concat([table.iloc[:, -2:], table.iloc[:, :-2]], axis=1), "scored")
    _offer(
        f"Download {count(len(table), 'scored row')}", partial(csv_download, table), "scored.csv"
    )


def _figure_page(stages: Stages, name: str) -> str:
    file_name, make = FIGURES[name]
    figure = make(stages)
    return figure.to_html(config=download_options(figure, file_name, widgets.WIDE_FIGURE_WIDTH))


def _results(stages: Stages) -> None:
    choice, labels = state.current(), stages.split.labels
    widgets.heading("Take the results away")
    widgets.paragraph(
        "These are of the run on the screen, learned on the training rows alone."
        + (
            f" The last three tables are about {labels.sign_names[1]!r}."
            if labels.has_many_classes
            else ""
        )
    )
    with st.container(horizontal=True, gap="xsmall"):
        for table, make in TABLES.items():
            name = table.format(matrix=run_stages(stages).matrix.name.replace("ᵀ", "t"))
            _offer(f"{name}.csv", lambda make=make: csv_download(make(stages)), f"{name}.csv")  # type: ignore[misc]
        _offer("Python script", partial(choice.script, stages.catalog), "reproduce.py")
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom"):
        names = list(FIGURES)
        name = st.selectbox("Figure", names, **widgets.remembered("figure", names[0]))
        _offer(
            "Download the figure",
            partial(_figure_page, stages, name),
            f"goodsim-{FIGURES[name][0]}.html",
        )
    widgets.paragraph(
        "The script prints Explore's and Compare's numbers; keep your files beside it. A figure "
        "comes from here as a web page, and as SVG from the button under it on its own page."
    )
