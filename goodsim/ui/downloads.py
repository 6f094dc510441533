"""Offer a run's results for download: tables, figures and a script."""

from collections.abc import Callable
from functools import partial

import plotly.graph_objects as go
import streamlit as st

from goodsim import plot
from goodsim.experiment import performance
from goodsim.experiment.comparison import finished_comparison
from goodsim.experiment.reliability import reliability
from goodsim.experiment.run import run_stages
from goodsim.experiment.stages import Stages
from goodsim.files import csv_download
from goodsim.plot import performance_charts as draw
from goodsim.plot.theme import download_options
from goodsim.sharing.exports import TABLES
from goodsim.ui import state, widgets
from goodsim.views.matrix import matrix_view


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
    "Calibration": (
        "calibration",
        lambda stages: draw.reliability(reliability(stages), stages.split.labels),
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


def _table_file(stages: Stages, name: str) -> bytes:
    return csv_download(TABLES[name](stages))


def _figure_page(stages: Stages, name: str) -> str:
    file_name, make = FIGURES[name]
    figure = make(stages)
    return figure.to_html(config=download_options(figure, file_name, widgets.WIDE_FIGURE_WIDTH))


def offer_results(stages: Stages) -> None:
    choice, labels = state.current(), stages.split.labels
    widgets.heading("Save the results")
    widgets.paragraph(
        "These files describe the model on the screen, which was fitted on the training rows only."
        + (
            f" The matrix, margins and landmarks are for {labels.sign_names[1]!r} against the rest."
            if labels.has_many_classes
            else ""
        )
    )
    with st.container(horizontal=True, gap="xsmall"):
        for table in TABLES:
            name = table.format(matrix=matrix_view(run_stages(stages)).name.replace("ᵀ", "t"))
            widgets.download(f"{name}.csv", partial(_table_file, stages, table), f"{name}.csv")
        widgets.download("Python script", partial(choice.script, stages.catalog), "reproduce.py")
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom"):
        name = widgets.menu("Figure", list(FIGURES), widgets.one_of("figure", FIGURES))
        widgets.download(
            "Download the figure",
            partial(_figure_page, stages, name),
            f"goodsim-{FIGURES[name][0]}.html",
        )
    widgets.paragraph(
        "The script prints the numbers of the Explore and Compare pages. If you use your own "
        "files, keep them in the script's folder. A figure is downloaded here as a web page. For "
        "an SVG, use the button under the figure on the page that shows it."
    )
