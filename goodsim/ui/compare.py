"""The Compare page."""

import streamlit as st

from goodsim import plot
from goodsim.errors import DataError
from goodsim.experiment.folds import FOLDS
from goodsim.text import number
from goodsim.ui import state, widgets
from goodsim.ui.page import open_page
from goodsim.ui.sidebar import sidebar
from goodsim.ui.widgets import setting
from goodsim.views import captions
from goodsim.views.comparison import STEPS, Comparison, growing_comparison

FLATTERY = (
    "Settings that you moved while watching test accuracy flatter K_A, and so do the opening ones, "
    "which were picked for this dataset."
)
TUNED = (
    f"Each method and classifier takes the σ, β, λ or C that does best in the same {FOLDS} folds."
)
WEIGHTED = " As classes weigh equally, so do the tosses here, and p is from random ones."
OWN_LAM = "Not used here: each method picks its own, unless tied under Options."


def compare() -> None:
    open_page("Compare", "Is the learned similarity better than the others here, and at what?")
    settings = state.current().settings
    idle = {} if settings.tie_lam else {"lam": OWN_LAM}
    if settings.tune_all:
        idle = dict.fromkeys(("sigma", "beta", "lam"), "Not used while every method is tuned.")
    sidebar(idle)
    verdict, notes = st.empty(), st.empty()
    left, right = st.columns([2, 3], gap="small")
    chart, table = left.empty(), right.empty()
    st.toggle("Tune every method on the training rows", **setting("tune_all"))
    widgets.paragraph(TUNED if settings.tune_all else FLATTERY)
    _options()

    verdict.progress(0.0, f"Fitting {STEPS[0]}…")
    try:
        for done, result in enumerate(growing_comparison(state.current_stages()), start=1):
            if done < len(STEPS):
                verdict.progress(done / len(STEPS), f"Fitting {STEPS[done]}…")
            with chart:
                key = "accuracy" if done == len(STEPS) else f"accuracy-{done}"
                widgets.chart(plot.comparison(result), captions.accuracies(result), key)
            widgets.table(result._written, table, "scores")
    except DataError as error:
        widgets.failure(error, verdict)
        return
    widgets.paragraph(result.verdict, "verdict", verdict)
    widgets.warnings(result.notes, notes)
    _tests(result)
    _side_by_side(result)


def _options() -> None:
    with st.expander("Options: the sparsity λ, and LMNN"):
        st.toggle(
            "Tie every method's λ to the slider",
            help=f"Otherwise each takes the λ that is best in {FOLDS} folds of training rows.",
            disabled=state.current().settings.tune_all,
            **setting("tie_lam"),
        )
        neighbors, push, ridge = st.columns(3, gap="medium")
        neighbors.slider(
            "Target neighbours k",
            1,
            10,
            help="How many rows of its own class LMNN pulls each row towards.",
            **setting("lmnn_n_neighbors"),
        )
        push.slider(
            "Push weight",
            0.05,
            1.0,
            step=0.05,
            help="The weight of pushing other classes away. Pulling has the rest.",
            **setting("lmnn_push_weight"),
        )
        ridge.select_slider(
            "Ridge",
            sorted({0.0, 0.005, 0.01, 0.05, 0.1, 0.5, 1.0, state.current().settings.lmnn_ridge}),
            format_func=number,
            help="Our addition, against overfitting. At 0, LMNN is as its authors define it.",
            **setting("lmnn_ridge"),
        )


def _tests(result: Comparison) -> None:
    with st.expander("How the verdict was reached"):
        tests = result.tests
        widgets.paragraph(
            "Only test rows that exactly one of two classifiers gets right say which is better. "
            "An exact McNemar test asks whether they split more unevenly than coin tosses would, "
            f"and Holm's correction allows for making {len(tests)} tests, at 5 %. K_A meets each "
            "similarity with the same classifier, and the references with the linear one. "
            '"Cannot tell" does not mean "equal".' + WEIGHTED * bool(result.settings.class_weight)
        )
        tests[["p", "p_holm"]] = tests[["p", "p_holm"]].map(lambda p: number(p, 2))
        names = {
            "wins": "only K_A right",
            "losses": "only the rival right",
            "p_holm": "p, corrected",
        }
        widgets.table(tests.rename(columns=names), kind="tests")


def _side_by_side(result: Comparison) -> None:
    if result.scores[0].truth.are_many:
        widgets.paragraph(
            f"The accuracies are over all classes. The next four charts are about the class "
            f"{result.classes[1]!r} against the rest; the sidebar picks another.",
            "rivals",
        )

    def draw(view: str, reading: str, wide: bool = False) -> None:
        widgets.chart(plot.comparison(result, view=view), reading, f"compared-{view}", wide=wide)

    draw("boundaries", captions.boundaries(result), wide=True)
    draw("matrices", captions.matrices(result), wide=True)
    draw("margins", captions.rescaled_margins(result), wide=True)
    left, right = st.columns(2, gap="medium")
    with left:
        draw("goodness", captions.goodness(result))
    with right:
        draw("sparsity", captions.sparsity(result))
