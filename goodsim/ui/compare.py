import os
from dataclasses import replace
from functools import reduce
from itertools import cycle
from typing import Any

import streamlit as st

from goodsim import plot
from goodsim.errors import DataError
from goodsim.experiment import comparison, comparison_result
from goodsim.experiment.comparison_result import Comparison, score_table
from goodsim.experiment.settings import Settings
from goodsim.experiment.stages import Stages
from goodsim.jobs import in_background
from goodsim.live.space import space
from goodsim.methods.catalog import plain_name
from goodsim.methods.description import TUNED, Description
from goodsim.methods.parameters import SLIDERS, Parameter
from goodsim.models.folds import FOLDS, how_split
from goodsim.text import count, listing, number
from goodsim.ui import live, state, widgets
from goodsim.ui.page import open_page
from goodsim.ui.sidebar import sidebar
from goodsim.ui.widgets import setting
from goodsim.views import captions
from goodsim.views.space import maps

NOT_TUNED = (
    "This comparison may favour K_A. Its starting settings were picked for this dataset, on points "
    "that later splits test on, and any slider that you moved while watching test accuracy has "
    "been fitted to the test points."
)
ALL_TUNED = (
    f"Each method and classifier uses the settings that do best in {FOLDS}-fold cross-validation "
    "on the training points. The folds are the same for all."
)
WEIGHTED = (
    " Here the test points count by their class's weight, or stay in their groups, so p comes from "
    "a randomised sign-flip test instead of McNemar's."
)
BALANCED = " Because the classes are weighted equally, the leads are in balanced accuracy."
ONE_SPLIT = (
    "Two classifiers are compared on the test points that only one of them gets right. If they "
    "were equally good, each would win about half of those points. An exact McNemar test gives the "
    "probability p of a split at least this uneven arising by chance."
)
SEVERAL_SPLITS = (
    "On each split, the rival's accuracy is taken from the chosen method's. If they were equally "
    "good, these leads would average about 0. A t-test gives the probability p of a mean lead at "
    "least this large arising by chance. The splits share points, so it uses Nadeau and Bengio's "
    "correction, without which it would find differences that are not there. Decide when to stop "
    "without looking at the verdict: stopping at one that you like makes it less reliable."
)
RETRIEVAL = (
    "Each test point ranks the training points by similarity. Precision at 1 is how often the "
    "first is of its class. Mean average precision is 100 % if all of its class come first."
)
# A server that is short of cores can lower the number of splits that the page runs unasked.
SPLITS_VARIABLE = "GOODSIM_COMPARE_SPLITS"


def compare() -> None:
    open_page("Compare", "Does the chosen similarity beat other methods on this dataset?")
    settings = state.current().settings
    tuned = ("sigma", "beta", "lam") if settings.tune_all else () if settings.tie_lam else ("lam",)
    sidebar(unused=tuned)
    verdict = st.empty()
    with widgets.row("small", key="splits"):
        status, button = st.empty(), st.container(width="content").empty()
    notes = st.empty()
    widgets.rival_picker(settings.penalty)
    widgets.warnings(_penalty_notes(state.current_stages()))
    scores = st.empty()
    st.toggle("Tune every method on the training points", **setting("tune_all"))
    widgets.paragraph(ALL_TUNED if settings.tune_all else NOT_TUNED)
    _options()

    details, stages = st.empty(), state.current_stages()
    later = _later_splits(stages)

    def show(result: Comparison) -> None:
        widgets.paragraph(result.verdict, "verdict", verdict)
        _scores(result, scores, "accuracy" + (f"-of-{result.n_splits}" if result.later else ""))
        with notes.container(gap="xsmall"):
            for failure in result.failures:
                widgets.failure(failure)
            said = how_split(stages.split.labels)
            widgets.warnings(note for note in result.caveats if note != said)
        with details.container():
            _tests(result)
            if result.later:
                with st.expander("The first split, with each method's settings and fit time"):
                    widgets.table(score_table(replace(result, later=())), kind="first-split")
            _retrieval(result)

    try:
        first = _first_split(stages, verdict, None if later else scores)
        result = reduce(comparison.with_split, later, first)
    except DataError as error:
        widgets.failure(error, verdict)
        return
    show(result)
    wanted = min(_wanted_splits(), comparison.most_splits(stages))
    if result.n_splits < wanted:
        button.button("Stop adding splits", on_click=_want_splits, args=(1,))
    _splits_status(result, stages, wanted, status)
    _side_by_side(result, stages)
    # These come last, so that nothing else on the page waits for them.
    while result.n_splits < wanted:
        try:
            with in_background():
                split = comparison.later_split(stages, result.n_splits)
        except DataError as error:
            button.empty()
            widgets.failure(f"Split {result.n_splits + 1} cannot be used. {error}", status)
            return
        later[result.n_splits - 1 :] = [split]  # an interrupted run may have added it too
        result = comparison.with_split(result, split)
        show(result)
        _splits_status(result, stages, wanted, status)
    if result.n_splits < comparison.most_splits(stages):
        button.button("Add more splits", on_click=_want_splits, args=(comparison.MOST_SPLITS,))
    else:
        button.empty()


def _later_splits(stages: Stages) -> list[comparison.LaterSplit]:
    """Return the splits that this visitor has finished at these settings, to be added to."""
    key = comparison.scores_key(stages)
    if key not in st.session_state.get("later splits", {}):
        st.session_state["later splits"] = {key: []}
        st.session_state.pop("wanted splits", None)  # a stop was about other settings
    return st.session_state["later splits"][key]


def _wanted_splits() -> int:
    unasked = os.environ.get(SPLITS_VARIABLE, "")
    default = int(unasked) if unasked.isdecimal() else comparison.MOST_SPLITS
    return st.session_state.get("wanted splits", default)


def _want_splits(n_splits: int) -> None:
    st.session_state["wanted splits"] = n_splits


def _splits_status(result: Comparison, stages: Stages, wanted: int, place: Any) -> None:
    done, how = result.n_splits, how_split(stages.split.labels)
    if done < wanted:
        place.progress(done / wanted, f"{done} of {wanted} splits so far. {how}")
    elif comparison.most_splits(stages) == 1:
        widgets.paragraph(f"{how} {comparison.ONLY_ONE_SPLIT}", place=place)
    else:
        widgets.paragraph(f"Compared on {count(done, 'split')}. {how}", place=place)


def _first_split(stages: Stages, progress: Any, scores: Any) -> Comparison:
    """Compare on the first split. Given a place for `scores`, show each as it comes."""
    steps = [*(method.name for method in stages.compared), "the reference classifiers"]
    progress.progress(0.0, f"Fitting {steps[0]}…")
    for done, result in enumerate(comparison.growing_comparison(stages), start=1):
        if done < len(steps):
            name = widgets.without_markdown(steps[done])
            progress.progress(done / len(steps), f"Fitting {name}…")
            if scores:
                _scores(result, scores, f"accuracy-{done}")
    return result


def _scores(result: Comparison, place: Any, key: str) -> None:
    left, right = place.columns([1, 1] if result.later else [1, 2], gap="small")
    figure, caption = plot.comparison(result), captions.accuracies(result)
    widgets.chart(figure, caption, key, left, wide=bool(result.later), name="accuracy")
    widgets.table(score_table(result), right, "scores")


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
            "Use one λ for every method, set in the sidebar",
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
        tests, subject = result.tests, result.subject
        is_grouped = result.scores[0].truth.groups is not None and not result.later
        weighted = BALANCED if result.later else WEIGHTED
        widgets.paragraph(
            f"{SEVERAL_SPLITS if result.later else ONE_SPLIT} Holm's correction raises each p to "
            f"allow for making {len(tests)} tests, and a difference counts if the corrected p is "
            f"below 0.05. {subject} is compared with each other similarity using the same "
            'classifier, and with the reference classifiers using its linear one. "Cannot tell" '
            "means too little evidence, not that the two are equal."
            + (weighted if result.settings.class_weight or is_grouped else "")
        )
        tests[["p", "p_holm"]] = tests[["p", "p_holm"]].map(lambda p: number(p, 2))
        tests["rival"] = tests["rival"].map(plain_name)
        names = {"wins": f"only {subject} right", "losses": "only the rival right"}
        if result.later:
            leads = ["difference", "low", "high"]
            tests[leads] = tests[leads].map(lambda lead: f"{100 * lead:+.1f}".replace("-", "−"))
            names = {"difference": "lead, in points", "low": "95 % interval, from", "high": "to"}
            names |= {"wins": "splits won", "losses": "splits lost"}
        widgets.table(tests.rename(columns=names | {"p_holm": "p, corrected"}), kind="tests")


def _retrieval(result: Comparison) -> None:
    widgets.heading("Finding what is alike")
    left, right = st.columns(2, gap="medium")
    widgets.table(comparison_result.retrieval_table(result), left, "retrieval")
    of_many = " K_A ranks under the A of the predicted class." if result.has_many_classes else ""
    for words in (RETRIEVAL + of_many, *comparison_result.retrieval_notes(result)):
        widgets.paragraph(words, place=right)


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
    widgets.heading("The methods on the first split")

    def draw(view: str, caption: str, place: Any = st, wide: bool = False) -> None:
        figure = plot.comparison(result, view=view)
        widgets.chart(figure, caption, f"compared-{view}", place, wide=wide)

    draw("boundaries", captions.boundaries(result), st.container(key="boundaries"), wide=True)
    with st.container(gap="xsmall", key="space"):
        _map_of_space(stages)
    live.scroll_if_requested()
    draw("matrices", captions.matrices(result), wide=True)
    draw("margins", captions.rescaled_margins(result), wide=True)
    left, right = st.columns(2, gap="medium")
    draw("goodness", captions.goodness(result), left)
    draw("sparsity", captions.sparsity(result), right)
    draw("size", captions.sizes(result))
