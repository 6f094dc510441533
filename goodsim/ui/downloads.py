"""Offer a run's results for download: tables, figures and a script."""

from collections.abc import Callable
from functools import partial

import plotly.graph_objects as go
import streamlit as st

from goodsim import plot
from goodsim.experiment.comparison import finished_comparison
from goodsim.experiment.run import run_stages
from goodsim.experiment.stages import Stages
from goodsim.files import csv_download
from goodsim.plot import performance_charts as draw
from goodsim.plot.theme import download_options
from goodsim.sharing.exports import TABLES
from goodsim.ui import state, widgets
from goodsim.views.matrix import matrix_view


def _comparison_figure(view: str, stages: Stages) -> go.Figure:
    return plot.comparison(finished_comparison(stages), view=view)


# By name on the page: the file's name, and what draws it.
FIGURES: dict[str, tuple[str, Callable[[Stages], go.Figure]]] = {
    "The data and the decision": ("decision", lambda stages: plot.decision(run_stages(stages))),
    "The matrix": ("matrix", lambda stages: plot.matrix(run_stages(stages))),
    "Margins": ("margins", lambda stages: plot.margins(run_stages(stages))),
    "Landmark weights": ("landmarks", lambda stages: plot.landmarks(run_stages(stages))),
    "The landmark space": ("space", lambda stages: plot.landmark_space(run_stages(stages))),
    "Confusion matrix": ("confusion", draw.confusion),
    "ROC curve": ("roc", draw.roc),
    "Calibration": ("calibration", draw.calibration),
    "Which columns matter": ("importance", draw.importance),
    **{
        f"Compare: {view}": (f"compared-{view}", partial(_comparison_figure, view))
        for view in (
            "accuracy",
            "boundaries",
            "matrices",
            "margins",
            "goodness",
            "sparsity",
            "size",
        )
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
    about = (
        "These files describe the model on the screen, which was fitted on the training rows only."
    )
    if labels.has_many_classes:
        shown = labels.sign_names[1]
        about += f" The matrix, margins and landmarks are for {shown!r} against the rest."
    widgets.paragraph(about)
    with st.container(horizontal=True, gap="xsmall"):
        for table in TABLES:
            name = table.format(matrix=matrix_view(run_stages(stages)).name.replace("ᵀ", "t"))
            widgets.download(f"{name}.csv", partial(_table_file, stages, table), f"{name}.csv")
        widgets.download("Python script", partial(choice.script, stages.catalog), "reproduce.py")
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom"):
        name = widgets.menu("Figure", list(FIGURES), widgets.one_of("figure", FIGURES))
        file_name = f"goodsim-{FIGURES[name][0]}.html"
        widgets.download("Download the figure", partial(_figure_page, stages, name), file_name)
    widgets.paragraph(
        "The script prints the numbers of Explore, and of Compare's first split. If you use your "
        "own files, keep them in the script's folder. A figure is downloaded here as a web page. "
        "For an SVG, use the button under the figure on the page that shows it."
    )
