"""The Tune page."""

import numpy as np
import streamlit as st

from goodsim.experiment.search import LINEAR
from goodsim.experiment.stages import Stages
from goodsim.plot import tuning_charts as draw
from goodsim.text import percent
from goodsim.ui import state, widgets
from goodsim.ui.page import explained_failures, open_page
from goodsim.ui.sidebar import sidebar_with_notes
from goodsim.views.landscape import Landscape, landscape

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


def _view() -> dict[str, str]:
    """What is looked at, kept for each method. It opens on the method's own parameters."""
    method = state.current_stages().subject
    first, second, *_ = dict.fromkeys(
        [*(each.name for each in method.parameters), "lam", *method.tunable, ""]
    )
    opening = {"across": first, "up": second, "colouring": LINEAR, "alone": first}
    return st.session_state.setdefault("tune views", {}).setdefault(method.name, opening)


def _choose(part: str, value: str) -> None:
    view = _view()
    other = {"across": "up", "up": "across"}.get(part)
    if other and view[other] == value:  # the two axes trade places
        view[other] = view[part]
    view[part] = value


def _select(part: str, label: str, names: dict[str, str]) -> str:
    if _view()[part] not in names:  # such as the matrix's norm, at settings that give no matrix
        _choose(part, next(iter(names)))
    arguments = widgets.bound(part, _view()[part], lambda value: _choose(part, value))
    st.selectbox(label, list(names), format_func=names.__getitem__, **arguments)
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
    # A new key after each click clears the selection, so that the same cell can be clicked again.
    key = f"landscape-{st.session_state.get('landscape clicks', 0)}"

    def go_to_clicked() -> None:
        for point in st.session_state[f"chart-{key}"]["selection"]["points"][:1]:
            state.change_settings(**result.values_at((round(point["x"]), round(point["y"]))))
            st.session_state["landscape clicks"] = st.session_state.get("landscape clicks", 0) + 1

    figure = draw.landscape(result, colouring)
    widgets.chart(
        figure, caption, key, name="landscape", on_select=go_to_clicked, selection_mode="points"
    )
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
