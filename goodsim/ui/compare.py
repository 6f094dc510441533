"""The Compare page."""

from itertools import cycle
from typing import Any

import streamlit as st

from goodsim import plot
from goodsim.errors import DataError
from goodsim.experiment.comparison import Comparison, growing_comparison, score_table
from goodsim.experiment.settings import Settings
from goodsim.experiment.stages import Stages
from goodsim.live.space import space
from goodsim.methods.description import TUNED, Description
from goodsim.methods.parameters import SLIDERS, Parameter
from goodsim.models.folds import FOLDS
from goodsim.text import listing, number
from goodsim.ui import live, state, widgets
from goodsim.ui.page import open_page
from goodsim.ui.sidebar import sidebar
from goodsim.ui.widgets import setting
from goodsim.views import captions
from goodsim.views.space import maps

NOT_TUNED = (
    "This comparison may favour K_A. Its starting settings were picked for this dataset, and any "
    "slider that you moved while watching test accuracy has been fitted to the test points."
)
ALL_TUNED = (
    f"Each method and classifier uses the settings that do best in {FOLDS}-fold cross-validation "
    "on the training points. The folds are the same for all."
)
WEIGHTED = (
    " Because the classes are weighted equally, each test point counts by its class's weight, and "
    "p comes from a randomised sign-flip test instead of McNemar's."
)
OWN_LAM = "Not used here: each method chooses its own λ. You can change that under Options."


def compare() -> None:
    open_page("Compare", "Does the learned similarity beat other methods on this dataset?")
    settings = state.current().settings
    idle = {} if settings.tie_lam else {"lam": OWN_LAM}
    if settings.tune_all:
        idle = dict.fromkeys(("sigma", "beta", "lam"), "Not used while every method is tuned.")
    sidebar(idle)
    verdict, notes = st.empty(), st.container(gap="xsmall")
    widgets.rival_picker(settings.penalty)
    widgets.warnings(_penalty_notes(state.current_stages()))
    left, right = st.columns([2, 3], gap="small")
    chart, table = left.empty(), right.empty()
    st.toggle("Tune every method on the training points", **setting("tune_all"))
    widgets.paragraph(ALL_TUNED if settings.tune_all else NOT_TUNED)
    _options()

    stages = state.current_stages()
    steps = [*(method.name for method in stages.compared), "the reference classifiers"]
    verdict.progress(0.0, f"Fitting {steps[0]}…")
    try:
        for done, result in enumerate(growing_comparison(stages), start=1):
            if done < len(steps):
                name = widgets.without_markdown(steps[done])
                verdict.progress(done / len(steps), f"Fitting {name}…")
            key = "accuracy" if done == len(steps) else f"accuracy-{done}"
            with chart:
                caption = captions.accuracies(result)
                widgets.chart(plot.comparison(result), caption, key, name="accuracy")
            widgets.table(score_table(result), table, "scores")
    except DataError as error:
        widgets.failure(error, verdict)
        return
    widgets.paragraph(result.verdict, "verdict", verdict)
    for failure in result.failures:
        widgets.failure(failure, notes)
    widgets.warnings(result.caveats, notes)
    _tests(result)
    _side_by_side(result, stages)


def _penalty_notes(stages: Stages) -> list[str]:
    """Say if K_A is not the paper's, and what makes a comparison of penalties unfair."""
    settings, notes = stages.settings, []
    if settings.penalty != Settings().penalty:
        notes.append(f"K_A uses the penalty “{settings.penalty}” here, which is not the paper's.")
    others = [method for method in stages.compared if method.fixed]
    if others and not settings.tune_all:
        notes.append(
            "Every shape of A uses the slider's β, but the same β regularises some shapes more "
            "than others. For a fair match, tune every method."
        )
    if settings.max_norm and (free := [each.name for each in others if "max_norm" in each.fixed]):
        notes.append(f"The limit on ‖A‖ does not apply to {listing(free)}.")
    return notes


def _options() -> None:
    with st.expander("Options: the sparsity λ, and each rival's parameters"):
        st.toggle(
            "Use the slider's λ for every method",
            help=f"Otherwise each method chooses its λ by {FOLDS}-fold cross-validation on the "
            "training points.",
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
            "Two classifiers are compared on the test points that only one of them gets right. If "
            "they were equally good, each would win about half of those points. An exact McNemar "
            "test gives the probability p of a split at least this uneven arising by chance. "
            f"Holm's correction raises each p to allow for making {len(tests)} tests, and a "
            "difference counts if the corrected p is below 0.05. K_A is compared with each other "
            "similarity using the same classifier, and with the reference classifiers using its "
            'linear one. "Cannot tell" means too little evidence, not that the two are equal.'
            + (WEIGHTED if result.settings.class_weight else "")
        )
        tests[["p", "p_holm"]] = tests[["p", "p_holm"]].map(lambda p: number(p, 2))
        names = {
            "wins": "only K_A right",
            "losses": "only the rival right",
            "p_holm": "p, corrected",
        }
        widgets.table(tests.rename(columns=names), kind="tests")


def _map_of_space(stages: Stages) -> None:
    view, offered = state.view(), list(maps(stages.catalog))

    def choose(changes: dict[str, Any]) -> None:
        if changes.get("map") in offered:
            view["map"] = changes["map"]

    name = view["map"] if view.get("map") in offered else offered[0]
    live.show("view", space(stages, name, sequence=live.sequence("space")), choose, "space")
    if stages.settings.tune_all:
        widgets.paragraph("This map is learned at the sliders' settings, not at the tuned ones.")


def _side_by_side(result: Comparison, stages: Stages) -> None:
    if result.scores[0].truth.has_many_classes:
        widgets.paragraph(
            "The accuracies cover all classes. The boundaries, margins and losses below, and K_A's "
            f"matrix, are for the class {result.classes[1]!r} against the rest. You can choose "
            "another class in the sidebar.",
            "rivals",
        )

    def draw(view: str, caption: str, wide: bool = False) -> None:
        widgets.chart(plot.comparison(result, view=view), caption, f"compared-{view}", wide=wide)

    with st.container(key="boundaries"):
        draw("boundaries", captions.boundaries(result), wide=True)
    with st.container(gap="xsmall", key="space"):
        _map_of_space(stages)
    live.scroll_if_requested()
    draw("matrices", captions.matrices(result), wide=True)
    draw("margins", captions.rescaled_margins(result), wide=True)
    left, right = st.columns(2, gap="medium")
    with left:
        draw("goodness", captions.goodness(result))
    with right:
        draw("sparsity", captions.sparsity(result))
