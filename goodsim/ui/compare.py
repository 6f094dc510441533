"""The Compare page."""

from itertools import cycle

import streamlit as st

from goodsim import plot
from goodsim.errors import DataError
from goodsim.experiment.folds import FOLDS
from goodsim.experiment.settings import Settings
from goodsim.experiment.stages import Stages
from goodsim.methods.description import TUNED, Description
from goodsim.methods.parameters import SLIDERS, Parameter
from goodsim.text import listing, number
from goodsim.ui import state, widgets
from goodsim.ui.page import open_page
from goodsim.ui.sidebar import sidebar
from goodsim.ui.widgets import setting
from goodsim.views import captions
from goodsim.views.comparison import Comparison, growing_comparison, score_table

FLATTERY = (
    "Settings that you moved while watching test accuracy flatter K_A, and so do the opening ones, "
    "which were picked for this dataset."
)
ALL_TUNED = f"Each method and classifier takes the settings that do best in the same {FOLDS} folds."
WEIGHTED = " As classes weigh equally, so do the tosses here, and p is from random ones."
OWN_LAM = "Not used here: each method picks its own, unless tied under Options."


def compare() -> None:
    open_page("Compare", "Is the learned similarity better than the others here, and at what?")
    settings = state.current().settings
    idle = {} if settings.tie_lam else {"lam": OWN_LAM}
    if settings.tune_all:
        idle = dict.fromkeys(("sigma", "beta", "lam"), "Not used while every method is tuned.")
    sidebar(idle)
    verdict, notes = st.empty(), st.container(gap="xsmall")
    widgets.rival_picker(settings.penalty)
    widgets.warnings(_shape_notes(state.current_stages()))
    left, right = st.columns([2, 3], gap="small")
    chart, table = left.empty(), right.empty()
    st.toggle("Tune every method on the training rows", **setting("tune_all"))
    widgets.paragraph(ALL_TUNED if settings.tune_all else FLATTERY)
    _options()

    stages = state.current_stages()
    steps = [*(method.name for method in stages.compared), "the reference classifiers"]
    verdict.progress(0.0, f"Fitting {steps[0]}…")
    try:
        for done, result in enumerate(growing_comparison(stages), start=1):
            if done < len(steps):
                verdict.progress(
                    done / len(steps), f"Fitting {widgets.without_markdown(steps[done])}…"
                )
            with chart:
                key = "accuracy" if done == len(steps) else f"accuracy-{done}"
                widgets.chart(
                    plot.comparison(result), captions.accuracies(result), key, name="accuracy"
                )
            widgets.table(score_table(result), table, "scores")
    except DataError as error:
        widgets.failure(error, verdict)
        return
    widgets.paragraph(result.verdict, "verdict", verdict)
    for failure in result.failures:
        widgets.failure(failure, notes)
    widgets.warnings(result.caveats, notes)
    _tests(result)
    _side_by_side(result)


def _shape_notes(stages: Stages) -> list[str]:
    """Say if K_A is not the paper's, and what makes a match between the shapes of A uneven."""
    settings, notes = stages.settings, []
    if settings.penalty != Settings().penalty:
        notes.append(f"K_A has the penalty “{settings.penalty}” here, and not the paper's.")
    shapes = [method for method in stages.compared if method.fixed]
    if shapes and not settings.tune_all:
        notes.append(
            "All shapes of A use the sliders' β, which does not hold each back equally. For a fair "
            "match, tune every method."
        )
    if settings.max_norm and (free := [each.name for each in shapes if "max_norm" in each.fixed]):
        notes.append(f"The limit on ‖A‖ does not apply to {listing(free)}.")
    return notes


def _options() -> None:
    with st.expander("Options: the sparsity λ, and each rival's parameters"):
        st.toggle(
            "Tie every method's λ to the slider",
            help=f"Otherwise each takes the λ that is best in {FOLDS} folds of training rows.",
            disabled=state.current().settings.tune_all,
            **setting("tie_lam"),
        )
        shown = set(SLIDERS)
        for method in state.current_stages().compared:
            if own := [each for each in method.parameters if each.name not in shown]:
                _parameters(method, own)
                shown |= {each.name for each in own}


def _parameters(method: Description, parameters: list[Parameter]) -> None:
    is_tuning = state.current().settings.tune_all
    for column, parameter in zip(cycle(st.columns(3, gap="medium")), parameters):
        stops, value = list(parameter.stops), state.value_of(parameter.name)
        if len(stops) > 1:
            column.select_slider(
                widgets.without_markdown(f"{method.name}: {parameter.label}"),
                stops if value in stops else sorted([*stops, value]),
                format_func=parameter.text,
                help=widgets.without_markdown(parameter.meaning),
                disabled=is_tuning and parameter.name in method.grids.get(TUNED, {}),
                **setting(parameter.name),
            )


def _tests(result: Comparison) -> None:
    with st.expander("How the verdict was reached"):
        tests = result.tests
        widgets.paragraph(
            "Only test rows that exactly one of two classifiers gets right say which is better. "
            "An exact McNemar test asks whether they split more unevenly than coin tosses would, "
            f"and Holm's correction allows for making {len(tests)} tests, at 5 %. K_A meets each "
            "similarity with the same classifier, and the references with the linear one. "
            '"Cannot tell" does not mean "equal".'
            + (WEIGHTED if result.settings.class_weight else "")
        )
        tests[["p", "p_holm"]] = tests[["p", "p_holm"]].map(lambda p: number(p, 2))
        names = {
            "wins": "only K_A right",
            "losses": "only the rival right",
            "p_holm": "p, corrected",
        }
        widgets.table(tests.rename(columns=names), kind="tests")


def _side_by_side(result: Comparison) -> None:
    if result.scores[0].truth.has_many_classes:
        widgets.paragraph(
            f"The accuracies are over all classes. The next four charts are about the class "
            f"{result.classes[1]!r} against the rest; the sidebar picks another.",
            "rivals",
        )

    def draw(view: str, caption: str, wide: bool = False) -> None:
        widgets.chart(plot.comparison(result, view=view), caption, f"compared-{view}", wide=wide)

    draw("boundaries", captions.boundaries(result), wide=True)
    draw("matrices", captions.matrices(result), wide=True)
    draw("margins", captions.rescaled_margins(result), wide=True)
    left, right = st.columns(2, gap="medium")
    with left:
        draw("goodness", captions.goodness(result))
    with right:
        draw("sparsity", captions.sparsity(result))
