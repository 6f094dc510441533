"""The Explore page."""

from typing import Any

import pandas as pd
import streamlit as st

from goodsim import plot
from goodsim.analysis import readings
from goodsim.analysis.methods import LMNN_RAW, PLAIN
from goodsim.analysis.runs import Run, run_stages
from goodsim.analysis.scores import linear_score
from goodsim.analysis.stages import Stages
from goodsim.errors import DataError
from goodsim.text import count, number, percent
from goodsim.ui import state, widgets
from goodsim.ui.page import open_page
from goodsim.ui.sidebar import sidebar


def explore() -> None:
    if drawn := draw_run():
        _rivals(*drawn)  # last, so that nothing waits for it


def draw_run() -> tuple[Stages, Any] | None:
    """Everything but the line on the rivals, whose place is returned."""
    open_page(
        "Explore",
        "The similarity K_A(x, x′) = xᵀA x′ is learned so that each row resembles its own class. "
        "Drag β, and watch A and the boundary.",
    )
    stages = state.current_stages()
    try:
        with st.spinner("Learning A…", show_time=True):
            result = run_stages(stages)
    except DataError as error:
        sidebar({})
        widgets.failure(error)
        return None
    sidebar(result.idle_sliders)
    _headline(result)
    rivals = st.empty()
    widgets.paragraph("Fitting K_I and LMNN on the same split…", "rivals", rivals)
    widgets.warnings(result.notes)
    _views(result)
    return stages, rivals


def _headline(result: Run) -> None:
    shortfall = "mean shortfall, in units of γ"
    figures = [
        (
            "Test accuracy",
            percent(result.accuracy.value),
            f"95 % interval: {result.accuracy.interval}",
        ),
        ("Training loss ε̂", number(round(result.training_epsilon, 4)), shortfall),
        ("Test loss ε̂", number(round(result.test_epsilon, 4)), shortfall),
        ("Landmarks", str(result.n_landmarks), f"of {len(result.landmarks.rows)} training rows"),
        ("Regularisation ρ", number(result.rho, 2), "β, γ and τ in one"),
        (
            "Variance captured",
            percent(result.variance_captured),
            "no kernel: all of it"
            if result.settings.kernel == "none"
            else f"by {count(result.n_components, 'component')}",
        ),
    ]
    widgets.figures(figures)


def _views(result: Run) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        widgets.chart(plot.decision(result), readings.decision(result), "decision")
    with right:
        widgets.chart(plot.matrix(result), readings.matrix(result), "matrix")

    left, right = st.columns(2, gap="medium")
    with left, st.container(key="margins"):
        overlay = st.toggle("Overlay the plain similarity", key="overlay", persist_state="session")
        figure = plot.margins(result, overlay=overlay)
        widgets.chart(figure, readings.margins(result, overlay=overlay), "margins")
        widgets.table(_margin_shares(result), kind="shares")
        widgets.paragraph(
            "A margin is a vote of all the reasonable points, which the larger class can win "
            "outright. So K_I can have poor margins and still classify well on chosen landmarks."
        )
    with right:
        widgets.chart(plot.landmarks(result), readings.landmarks(result), "landmarks")
        widgets.paragraph(
            f"The {count(len(result.landmarks.table), 'landmark')}, as rows of the table, "
            "counted from 0. Scroll for more."
        )
        widgets.rows(result.landmarks.table, kind="landmarks")


def _margin_shares(result: Run) -> pd.DataFrame:
    view = result.margins
    return pd.DataFrame(
        [
            (f"{name}, {part}", *map(percent, view.shares(rows)))
            for part, in_part in (("training", ~view.is_test), ("test", view.is_test))
            for name, sign in zip(result.classes, (-1, 1), strict=True)
            if (rows := in_part & (view.signs == sign)).any()
        ],
        columns=["class and rows", "below γ", "below 0", "below 0 under K_I"],
    )


def _rivals(stages: Stages, place: Any) -> None:
    scores = [linear_score(stages, method) for method in (PLAIN, LMNN_RAW)]
    parts = [
        f"{score.method} {percent(score.accuracy.value)} with "
        f"{count(score.size or 0, 'landmark')} at λ = {number(score.lam or 0)}"
        for score in scores
    ]
    notes = [f"{score.method}: {note}" for score in scores for note in score.notes]
    how = "" if stages.settings.tie_lam or notes else " Each λ is chosen on training rows."
    widgets.paragraph(f"On the same split: {'; '.join(parts)}.{how}", "rivals", place)
    widgets.warnings(notes)
