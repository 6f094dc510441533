"""The Tune page."""

from collections import ChainMap
from collections.abc import Callable, MutableMapping
from typing import Any

import numpy as np
import streamlit as st

from goodsim.experiment.search import LINEAR
from goodsim.experiment.stages import Stages
from goodsim.live import assets
from goodsim.plot import tuning_charts as draw
from goodsim.text import percent
from goodsim.ui import state, widgets
from goodsim.ui.page import explained_failures, open_page
from goodsim.ui.sidebar import sidebar_with_notes
from goodsim.views.landscape import Landscape, landscape, values_of_cell

SHADING = {
    LINEAR: "Blue is more accurate.",
    "epsilon": "Blue is a lower loss.",
    "norm": "Blue is a larger matrix.",
    "size": "Blue is more landmarks.",
}


def tune() -> None:
    open_page(
        "Tune",
        "Which settings are best, and how much does it matter? All here comes from folds "
        "of the training rows; no test row is used.",
    )
    _listen_for_cells()
    sidebar_with_notes()
    stages = state.current_stages()
    if stages.settings.class_weight:
        widgets.paragraph("Classes weigh equally, so every accuracy here is the balanced one.")
    left, right = st.columns([3, 2], gap="medium")
    with explained_failures():
        with left:
            _landscape(stages)
        with right:
            _curves(stages)


@st.cache_resource(show_spinner=False)
def _cells_component() -> Callable[..., Any]:
    script = (assets.FOLDER / "js" / "cells.js").read_text("utf-8")
    return st.components.v2.component("goodsim_cells", js=script)


def _listen_for_cells() -> None:
    """Ahead of any long work, during which the last landscape can still be clicked."""

    def go_to_cell() -> None:
        report = st.session_state.get("cells", {}).get("cell")
        state.change_settings(**values_of_cell(state.current_stages().subject, report))

    with st.container(key="unseen-cells"):
        _cells_component()(key="cells", on_cell_change=go_to_cell)


def _view() -> MutableMapping[str, str]:
    """What is looked at, kept for each method. It opens on the method's own parameters."""
    method = state.current_stages().subject
    first, second, *_ = dict.fromkeys(
        [*(each.name for each in method.parameters), "lam", *method.tunable, ""]
    )
    opening = {"across": first, "up": second, "colouring": LINEAR, "alone": first}
    # This holds only what was chosen, which may have come from a link.
    chosen = st.session_state.setdefault("tune views", {}).setdefault(method.name, {})
    for part in ("across", "up", "alone"):
        if chosen.get(part) not in method.tunable:
            chosen.pop(part, None)
    view = ChainMap(chosen, opening)
    if view["across"] == view["up"]:
        for part in ("across", "up"):
            chosen.pop(part, None)
    return view


def _choose(part: str, value: str) -> None:
    view = _view()
    other = {"across": "up", "up": "across"}.get(part)
    if other and view[other] == value:  # the two axes trade places
        view[other] = view[part]
    view[part] = value


def _select(part: str, label: str, names: dict[str, str]) -> str:
    if _view()[part] not in names:  # such as the matrix's norm, at settings that give no matrix
        _choose(part, next(iter(names)))
    binding = widgets.bound(part, _view()[part], lambda value: _choose(part, value))
    widgets.menu(label, names, binding)
    return _view()[part]


def _computed(stages: Stages, names: tuple[str, ...]) -> Landscape:
    with widgets.progress("Cross-validating…") as report:
        return landscape(stages, names, report)


def _best_values(result: Landscape) -> str:
    values = zip(result.parameters, result.values_at(result.peak).values(), strict=True)
    return ", ".join(f"{each.short_name} = {each.text(value)}" for each, value in values)


def _labels(stages: Stages) -> dict[str, str]:
    return {name: parameter.label for name, parameter in stages.subject.tunable.items()}


def _landscape(stages: Stages) -> None:
    labels = _labels(stages)
    if len(labels) < 2:
        widgets.paragraph(
            f"A landscape needs two settings, and {stages.subject.name} has only λ. Give it "
            "parameters with goodsim.Method, and they can be tuned here.",
            "rivals",
        )
        return
    menus = st.container(horizontal=True, gap="xsmall")
    with menus:
        names = (_select("across", "Across", labels), _select("up", "Up", labels))
    result, own = _computed(stages, names), landscape(stages, ())
    with menus:
        colouring = _select("colouring", "Colour", result.colourings)
    best, accuracy = result.peak, result.mean(LINEAR)
    caption = (
        f"{SHADING[colouring]} The best accuracy is {percent(accuracy[best])} ± "
        f"{100 * result.standard_error(LINEAR)[best]:.1f}, at "
        f"{_best_values(result)}, "
        f"and yours is {percent(float(own.mean(LINEAR)))}. {result.near_peak.sum()} of "
        f"{accuracy.size} cells are within one standard error of it. Click a cell to go there."
    )
    if np.isfinite(result.mean("rho")).all():
        caption += f" Here ρ = {result.rho_formula}."
    if not np.ptp(accuracy):
        caption = (
            f"Every cell gets {percent(accuracy[best])}: at your other settings, these two "
            "change nothing."
        )
    widgets.chart(draw.landscape(result, colouring), caption, "landscape")
    st.button(
        "Use the best",
        type="primary",
        on_click=state.change_settings,
        kwargs=result.values_at(best),
    )


def _curves(stages: Stages) -> None:
    name = _select("alone", "One setting at a time", _labels(stages))
    result = _computed(stages, (name,))
    held, training, best = result.mean(LINEAR), result.mean("training"), result.peak
    caption = (
        f"Validation accuracy runs from {percent(held.min())} to {percent(held.max())}, and is "
        "best "
        f"at {_best_values(result)}, where training accuracy is "
        f"{percent(training[best])}. "
        "A gap between the curves is overfitting. Bands are one standard error."
    )
    if not np.ptp(held):
        caption = (
            f"Validation accuracy is {percent(held[best])} throughout: here "
            f"{result.parameters[0].short_name} "
            "changes nothing."
        )
    widgets.chart(draw.curves(result), caption, "curves", name="validation-curve")
