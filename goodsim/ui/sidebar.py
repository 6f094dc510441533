"""The controls that every page shares."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from goodsim import rules
from goodsim.datasets.catalog import CATALOG
from goodsim.errors import DataError
from goodsim.experiment.run import run_stages
from goodsim.experiment.split import labels_of
from goodsim.limits import MAX_SHOWN_ROWS
from goodsim.live import messages
from goodsim.methods.parameters import SLIDERS
from goodsim.methods.shapes import SHAPES
from goodsim.sharing.drawing import Drawing
from goodsim.sharing.records import drawing_title
from goodsim.sharing.sources import is_sampled
from goodsim.text import short_names
from goodsim.ui import live, presenting, state
from goodsim.ui.widgets import bound, bound_to_dataset, menu, paragraph, setting, warnings
from goodsim.views.glossary import TERMS

COMPONENTS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 40, 48, 64, 96, 128, 192, 256)
LONGEST_CLASS = 30  # what fits the sidebar


def sidebar(idle: Mapping[str, str], *, can_play: bool = False, has_shape: bool = True) -> None:
    """Draw the sidebar. `idle` says, for each slider that has stopped mattering, why."""
    shown, stages = presenting.controls(), state.current_stages()
    _tell_of_drawing_set_aside()
    if not shown:
        return
    with st.sidebar:
        if presenting.DATASET in shown:
            _dataset_and_seed()
            _method()
        _sample_and_class()
        if presenting.DATASET in shown and has_shape:
            _shape()
        sliders = [
            slider
            for name, slider in stages.subject.sliders.items()
            if (name if name in SLIDERS else presenting.OWN) in shown
        ]
        message = messages.controls(
            sliders,
            stages.values,
            idle=idle,
            sequence=live.sequence(),
            subject=f"{st.session_state['page']} {stages.subject.name}",
            can_play=can_play,
        )
        live.show("controls", message, state.on_change)
        if presenting.is_on():
            return
        with st.expander("The data"):
            _data_options()
        with st.expander("Kernel and solver"):
            _model_options()
        st.button("Reset to defaults", on_click=state.reset, width="stretch")


def sidebar_with_notes() -> None:
    """Draw the sidebar with Explore's notes, for a page that reports its own failures."""
    try:
        result = run_stages(state.current_stages().changed(solver="auto"))
    except DataError:
        sidebar({})
        return
    sidebar(result.idle_sliders)
    warnings(result.notes)


def _tell_of_drawing_set_aside() -> None:
    """In a toast, which moves nothing on the page, and shows while the sidebar is closed."""
    set_aside = state.take_drawing_set_aside()
    if set_aside and set_aside in state.earlier_drawings().values():
        title = drawing_title(set_aside)
        st.toast(f"Your drawing is kept under Dataset, as “{title}”.", duration="long")


def _dataset_and_seed() -> None:
    left, right = st.columns([4, 3], gap="xxsmall")
    titles = {key: source.title for key, source in state.own_sources().items()}
    titles |= {key: drawing_title(each) for key, each in state.earlier_drawings().items()}
    titles |= {key: entry.title for key, entry in CATALOG.items()} | {Drawing.key: "Draw your own"}
    with left:
        menu("Dataset", titles, bound("dataset", state.current().source.key, state.choose_dataset))
    right.number_input(
        "Split's seed",
        min_value=0,
        max_value=2**32 - 1,
        **setting("seed"),
    )


def _method() -> None:
    if state.follows_method():
        # K_A's other penalties are chosen by the shape of A.
        offered = [
            name
            for name, method in state.catalog().methods.items()
            if not method.fixed or name == state.current().settings.method
        ]
        with st.container(
            horizontal=True, vertical_alignment="center", gap="xsmall", key="method-row"
        ):
            st.html('<span class="gs-label" aria-hidden="true">Method</span>', width="content")
            menu("Method", offered, setting("method"), label_visibility="collapsed")


def _shape() -> None:
    stages = state.current_stages()
    if "penalty" not in stages.subject.arguments or stages.subject.fixed:
        return
    is_limited = stages.settings.max_norm is not None
    offered = {
        name: shape.label
        for name, shape in SHAPES.items()
        if shape.takes_max_norm or not is_limited
    }
    with st.container(
        horizontal=True,
        vertical_alignment="center",
        gap="xsmall",
    ):
        st.html('<span class="gs-label" aria-hidden="true">Shape of A</span>', width="content")
        menu("Shape of A", offered, setting("penalty"), label_visibility="collapsed")


def _sample_and_class() -> None:
    source = state.current().source
    if is_sampled(source):
        paragraph(f"{source.dataset.notes[-1]} The Model page fits all rows.", "idle")
    if source.dataset.y.nunique() > 2:
        class_picker("Class shown, against the rest")


def class_picker(label: str) -> None:
    labels = labels_of(state.current().source.dataset)
    chosen = state.current().settings.positive_class or str(labels.sign_names[1])
    names = [str(name) for name in labels.names]
    menu(
        label,
        dict(zip(names, short_names(names, LONGEST_CLASS), strict=True)),
        bound_to_dataset(
            "positive_class", chosen, lambda name: state.change_settings(positive_class=name)
        ),
    )


def _option(name: str) -> dict[str, Any]:
    value = state.current().source.options[name]
    return bound_to_dataset(f"data-{name}", value, lambda new: state.change_options(**{name: new}))


def _data_options() -> None:
    choice = state.current().source
    paragraph(choice.about)
    st.toggle(
        "Weigh classes equally",
        help="Each class then counts the same in every loss, whatever its size, and settings are "
        "chosen by balanced accuracy.",
        **bound(
            "class_weight",
            state.current().settings.class_weight is not None,
            lambda on: state.change_settings(class_weight="balanced" if on else None),
        ),
    )
    if not choice.options:
        return
    st.slider("Rows", 20, MAX_SHOWN_ROWS, step=20, **_option("size"))
    st.slider("Noise", 0.0, 1.0, step=0.01, **_option("noise"))
    if "balance" in choice.options:
        st.slider("Share of the second class", 0.05, 0.95, step=0.05, **_option("balance"))
    st.number_input("Seed of the points", 0, 2**32 - 1, **_option("seed"))


def _model_options() -> None:
    settings = state.current().settings
    st.radio(
        "Scaling of the attributes",
        rules.ATTRIBUTE_SCALINGS,
        format_func=str.capitalize,
        horizontal=True,
        help=TERMS["Scaling of the attributes"],
        **setting("attribute_scaling"),
    )
    st.radio(
        "Kernel", rules.KERNELS, format_func=str.capitalize, horizontal=True, **setting("kernel")
    )
    counts = {each for each in (*COMPONENTS, settings.n_components) if isinstance(each, int)}
    st.select_slider(
        "Components",
        [0, *sorted(counts), "all"],
        format_func=lambda chosen: str(chosen or "auto"),
        help="How many kernel principal components describe each point. “auto” keeps three for "
        "each attribute, and at least 8. “all” keeps up to one for each training point, which "
        "solves the kernelised problem exactly.",
        disabled=settings.kernel == "none",
        **bound(
            "n_components",
            settings.n_components or 0,
            lambda chosen: state.change_settings(n_components=chosen or None),
        ),
    )
    st.radio(
        "Scaling of the embedded points",
        rules.SCALINGS,
        format_func=str.capitalize,
        horizontal=True,
        help="The theory needs every embedded point to have a length of at most 1. Sphere adds a "
        "constant component, which acts as an intercept, and scales each point to length 1. Box "
        "scales each component to the same range, and needs a much smaller β.",
        **setting("scaling"),
    )
    st.toggle(
        "Limit the norm: ‖A‖ ≤ 1",
        help="The paper's theory assumes this limit on the Frobenius norm, but its optimisation "
        "problem does not enforce it. It is not available when the shape of A is “Near the "
        "identity” or “Few rows”.",
        disabled=not SHAPES[settings.penalty].takes_max_norm,
        **bound(
            "max_norm",
            settings.max_norm is not None,
            lambda on: state.change_settings(max_norm=1.0 if on else None),
        ),
    )
    st.radio(
        "Solver",
        rules.SOLVERS,
        horizontal=True,
        help="Both find the same A. “auto” solves an equivalent, much smaller problem, and takes "
        "milliseconds. “cvxpy” solves for every entry of A, as in the paper, and takes seconds.",
        **setting("solver"),
    )
