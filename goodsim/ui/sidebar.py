"""The controls that every page shares."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import streamlit as st

from goodsim import rules
from goodsim.datasets.catalog import CATALOG
from goodsim.errors import DataError
from goodsim.experiment.run import run_stages
from goodsim.experiment.split import labels_of
from goodsim.experiment.stages import Stages
from goodsim.limits import MAX_SHOWN_ROWS
from goodsim.live import messages
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.parameters import SLIDERS
from goodsim.methods.penalties import PENALTY_INFO
from goodsim.methods.spaces import EMBEDDING
from goodsim.models.folds import how_split
from goodsim.sharing.drawing import Drawing
from goodsim.sharing.records import drawing_title, source_title
from goodsim.sharing.sources import Bundled, Choice, is_sampled
from goodsim.text import short_names
from goodsim.ui import live, presenting, state, widgets
from goodsim.ui.widgets import bound, label_beside, menu, paragraph, setting
from goodsim.views.glossary import TERMS
from goodsim.views.idle_sliders import idle_sliders, sliders_in_use

COMPONENTS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 40, 48, 64, 96, 128, 192, 256)
LONGEST_CLASS = 30  # what fits the sidebar
LARGEST_SEED = 2**32 - 1
HELP = {
    "class_weight": "Each class then counts the same in every loss, whatever its size, and "
    "settings are chosen by balanced accuracy.",
    "n_components": "How many kernel principal components describe each point. “auto” keeps three "
    "for each attribute, and at least 8. “all” keeps up to one for each training point, which "
    "solves the kernelised problem exactly.",
    "scaling": "The theory needs every embedded point to have a length of at most 1. Sphere adds a "
    "constant component, which acts as an intercept, and scales each point to length 1. Box "
    "scales each component to the same range, and needs a much smaller β.",
    "max_norm": "The paper's theory assumes this limit on the Frobenius norm, but its optimisation "
    "problem does not enforce it. It is not available when the shape of A is “Near the "
    "identity” or “Few rows”.",
    "solver": "Both find the same A. “auto” solves an equivalent, much smaller problem, and takes "
    "milliseconds. “cvxpy” solves for every entry of A, as in the paper, and takes seconds.",
}


def sidebar(
    idle: Mapping[str, str] | None = None, *, unused: Collection[str] = (), can_play: bool = False
) -> None:
    """Draw the controls that act on this page and method, leaving out the `unused` settings.

    `idle` says, for each slider that has stopped mattering at these values, why.
    """
    shown, stages = presenting.controls(), state.current_stages()
    if st.session_state["page"] == "Compare":  # K_A is in every comparison, whatever the method
        stages = stages.changed(method=BILINEAR.name)
    _announce_replaced_drawing()
    if not shown:
        return
    with st.sidebar:
        if presenting.DATASET in shown:
            _dataset_and_seed(has_seed="seed" not in unused)
            if state.is_method_page():
                _method()
        _sample_and_class(has_class="positive_class" not in unused)
        if presenting.DATASET in shown and "penalty" not in unused:
            _penalty(stages)
        in_use = sliders_in_use(stages, is_watching=state.is_replaying())
        kept = [it for it in in_use if (it.name if it.name in SLIDERS else presenting.OWN) in shown]
        sliders = [it for it in kept if it.name not in unused]
        subject, at = f"{st.session_state['page']} {stages.subject.name}", live.sequence()
        message = messages.controls(
            sliders, stages.values, idle=idle, sequence=at, subject=subject, can_play=can_play
        )
        live.show("controls", message, state.apply_changes)
        if presenting.is_on():
            return
        with st.expander("The data"):
            _data_options()
        if "kernel" not in unused and not stages.subject.own_classifier:
            with st.expander("Kernel and solver"):
                _model_options(stages)
        st.button("Reset to defaults", on_click=state.reset, width="stretch")


def sidebar_with_notes(unused: Collection[str] = (), is_about_predictions: bool = False) -> None:
    """Draw the sidebar with Explore's notes, for a page that reports its own failures."""
    try:
        result = run_stages(state.current_stages().changed(solver="auto"))
    except DataError:
        sidebar(unused=unused)
        return
    method = result.method
    only_measuring = method.sliders.keys() - method.tunable.keys() if is_about_predictions else ()
    sidebar(idle_sliders(result.stages), unused=(*unused, *only_measuring))
    # Model says this itself.
    said = how_split(result.stages.split.labels) if st.session_state["page"] == "Model" else None
    widgets.warnings(note for note in result.notes if note != said)


def _announce_replaced_drawing() -> None:
    """Say where a replaced drawing is, in a toast, which shows even with the sidebar closed."""
    drawings = state.storage().drawings
    replaced, drawings.replaced = drawings.replaced, None
    if replaced and replaced in drawings.others().values():
        title = drawing_title(replaced)
        st.toast(f"Your drawing is kept under Dataset, as “{title}”.", duration="long")


def _dataset_and_seed(has_seed: bool) -> None:
    left, right = st.columns([4, 3], gap="xxsmall")
    titles = {key: source_title(source) for key, source in state.own_sources().items()}
    titles |= {key: entry.title for key, entry in CATALOG.items()} | {Drawing.key: "Draw your own"}
    with left:
        menu("Dataset", titles, bound("dataset", state.current().source.key, state.choose_dataset))
    if has_seed:
        right.number_input("Split's seed", 0, LARGEST_SEED, **setting("seed"))


def _method() -> None:
    # K_A's other penalties are chosen under "Shape of A".
    methods, chosen = state.catalog().methods, state.current().settings.method
    names = [name for name, it in methods.items() if not it.fixed or name == chosen]
    offered = {name: widgets.METHOD_TITLES.get(name, name) for name in names}
    with label_beside("Method", key="method-row"):
        menu("Method", offered, setting("method"), label_visibility="collapsed")


def _penalty(stages: Stages) -> None:
    if "penalty" not in stages.subject.arguments or stages.subject.fixed:
        return
    is_free = stages.settings.max_norm is None
    offered = {name: it.label for name, it in PENALTY_INFO.items() if it.takes_max_norm or is_free}
    with label_beside("Shape of A"):
        menu("Shape of A", offered, setting("penalty"), label_visibility="collapsed")


def _sample_and_class(has_class: bool) -> None:
    source = state.current().source
    if is_sampled(source):
        paragraph(f"{source.dataset.notes[-1]} Model saves a fit of all rows.", "idle")
    if has_class and source.dataset.y.nunique() > 2:
        class_picker("Class shown, against the rest")


def class_picker(label: str) -> None:
    labels = labels_of(state.current().source.dataset)
    chosen = state.current().settings.positive_class or str(labels.sign_names[1])
    names = [str(name) for name in labels.names]
    binding = _bound_to_dataset(
        "positive_class", chosen, lambda name: state.change_settings(positive_class=name)
    )
    menu(label, dict(zip(names, short_names(names, LONGEST_CLASS), strict=True)), binding)


def _option(name: str) -> dict[str, Any]:
    """Bind a widget to an option of the generated dataset."""

    def store(value: Any) -> None:
        choice = state.current()
        source = Bundled(choice.source.key, {**choice.source.options, name: value})
        state.restore(Choice(source, choice.settings))

    return _bound_to_dataset(f"data-{name}", state.current().source.options[name], store)


def _bound_to_dataset(key: str, value: Any, store: Callable[[Any], None]) -> dict[str, Any]:
    """Like `bound`, for a value that means nothing once another dataset has been chosen."""
    dataset = state.current().source.key

    def store_if_still_shown(new: Any) -> None:
        if state.current().source.key == dataset:
            store(new)

    return bound(key, value, store_if_still_shown)


def _toggle(label: str, name: str, value_if_on: Any, **look: Any) -> None:
    """Draw a switch for a setting that is either None or one other value."""

    def store(is_on: bool) -> None:
        state.change_settings(**{name: value_if_on if is_on else None})

    st.toggle(label, **bound(name, state.value_of(name) is not None, store), **look)


def _radio(label: str, name: str, values: Sequence[str], help: str | None = None) -> None:
    st.radio(label, values, format_func=str.capitalize, horizontal=True, help=help, **setting(name))


def _data_options() -> None:
    source = state.current().source
    paragraph(source.about)
    if not state.is_replaying():
        _toggle("Weigh classes equally", "class_weight", "balanced", help=HELP["class_weight"])
    if not source.options:
        return
    st.slider("Rows", 20, MAX_SHOWN_ROWS, step=20, **_option("size"))
    st.slider("Noise", 0.0, 1.0, step=0.01, **_option("noise"))
    if "balance" in source.options:
        st.slider("Share of the second class", 0.05, 0.95, step=0.05, **_option("balance"))
    st.number_input("Seed of the points", 0, LARGEST_SEED, **_option("seed"))


def _model_options(stages: Stages) -> None:
    def store(chosen: int | str) -> None:
        state.change_settings(n_components=chosen or None)

    settings, label = stages.settings, "Scaling of the attributes"
    _radio(label, "attribute_scaling", rules.ATTRIBUTE_SCALINGS, TERMS[label])
    page = st.session_state["page"]
    if stages.subject.space is not EMBEDDING and page != "Model":  # which saves K_A's model
        return
    _radio("Kernel", "kernel", rules.KERNELS)
    counts = {each for each in (*COMPONENTS, settings.n_components) if isinstance(each, int)}
    st.select_slider(
        "Components",
        [0, *sorted(counts), "all"],
        format_func=lambda chosen: str(chosen or "auto"),
        help=HELP["n_components"],
        disabled=settings.kernel == "none",
        **bound("n_components", settings.n_components or 0, store),
    )
    _radio("Scaling of the embedded points", "scaling", rules.SCALINGS, HELP["scaling"])
    if "solver" not in stages.subject.arguments or page == "Study" or state.is_replaying():
        return
    is_refused = not PENALTY_INFO[settings.penalty].takes_max_norm
    _toggle("Limit the norm: ‖A‖ ≤ 1", "max_norm", 1.0, help=HELP["max_norm"], disabled=is_refused)
    st.radio("Solver", rules.SOLVERS, horizontal=True, help=HELP["solver"], **setting("solver"))
