from collections import ChainMap
from collections.abc import MutableMapping
from functools import partial

import numpy as np
import streamlit as st

from goodsim.experiment.search import LINEAR
from goodsim.experiment.stages import Stages
from goodsim.plot import tuning_charts as draw
from goodsim.text import percent
from goodsim.ui import live, state, widgets
from goodsim.ui.page import explained_failures, open_page
from goodsim.ui.sidebar import sidebar_with_notes
from goodsim.views.landscape import Landscape, landscape, values_of_cell

SHADING = {
    LINEAR: "Bluer cells are more accurate.",
    "epsilon": "Bluer cells have a lower loss.",
    "norm": "Bluer cells have a matrix of larger norm.",
    "size": "Bluer cells have more landmarks.",
}


def tune() -> None:
    open_page(
        "Tune",
        "Which settings are best, and how much does it matter? Everything here comes from "
        "cross-validation on the training points. No test point is used.",
    )
    # Clicks on the grid are taken first, so that they count during long work too.
    with st.container(key="unseen-cells"):
        live.component("goodsim_cells", "cells")(key="cells", on_cell_change=_go_to_cell)
    stages = state.current_stages()
    sidebar_with_notes(["positive_class"], is_about_predictions=bool(stages.subject.own_classifier))
    if stages.settings.class_weight:
        widgets.paragraph(
            "The classes are weighted equally, so every accuracy here is a balanced accuracy: the "
            "mean of the accuracies on each class."
        )
    labels = {name: parameter.label for name, parameter in stages.subject.tunable.items()}
    with explained_failures():
        if stages.subject.own_classifier:  # it has one setting
            _curves(stages, labels)
            return
        left, right = st.columns([3, 2], gap="medium")
        with left:
            _landscape(stages, labels)
        with right:
            _curves(stages, labels)


def _go_to_cell() -> None:
    report = st.session_state.get("cells", {}).get("cell")
    state.change_settings(**values_of_cell(state.current_stages().subject, report))


def _view() -> MutableMapping[str, str]:
    """Return the charts' axes and colouring. The method's own parameters are the default axes."""
    method = state.current_stages().subject
    own = [each.name for each in method.parameters]
    first, second, *_ = dict.fromkeys([*own, *({"lam"} & set(method.tunable)), *method.tunable, ""])
    defaults = {"across": first, "up": second, "colouring": LINEAR, "alone": first}
    # This holds only what was chosen, which may have come from a link.
    chosen = state.view("Tune")
    for part in ("across", "up", "alone"):
        if chosen.get(part) not in method.tunable:
            chosen.pop(part, None)
    view = ChainMap(chosen, defaults)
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
    widgets.menu(label, names, widgets.bound(part, _view()[part], partial(_choose, part)))
    return _view()[part]


def _cross_validate(stages: Stages, names: tuple[str, ...]) -> Landscape:
    with widgets.progress("Cross-validating…") as report:
        return landscape(stages, names, report)


def _landscape(stages: Stages, labels: dict[str, str]) -> None:
    if len(labels) < 2:
        widgets.paragraph(
            f"This chart needs two settings to vary, and {stages.subject.name} has only λ. If you "
            "give it parameters with goodsim.Method, you can tune them here.",
            "rivals",
        )
        return
    menus = st.container(horizontal=True, gap="xsmall")
    with menus:
        names = (_select("across", "Across", labels), _select("up", "Up", labels))
    result, own = _cross_validate(stages, names), landscape(stages, ())
    with menus:
        colouring = _select("colouring", "Colour", result.colourings)
    best, accuracy = result.peak, result.mean(LINEAR)
    caption = (
        f"{SHADING[colouring]} The best accuracy is {percent(accuracy[best])} ± "
        f"{100 * result.standard_error(LINEAR)[best]:.1f} (one standard error), at "
        f"{result.in_words(best)}. Your settings get {percent(float(own.mean(LINEAR)))}. "
        f"Cells within one standard error of the best: {result.near_peak.sum()} of "
        f"{accuracy.size}. Click a cell to use its settings."
    )
    if np.isfinite(result.mean("rho")).all():
        caption += f" The regularisation ρ is {result.rho_formula}."
    if stages.split.labels.has_many_classes:
        caption += " The loss, norm and ρ are means over the classes, each against the rest."
    if not np.ptp(accuracy):
        caption = (
            f"Every cell gets {percent(accuracy[best])}. With your other settings as they are, "
            "these two do not change the accuracy."
        )
    widgets.chart(draw.landscape(result, colouring), caption, "landscape")
    widgets.settings_button("Use the best", result.values_at(best), type="primary")


def _curves(stages: Stages, labels: dict[str, str]) -> None:
    name = _select("alone", "One setting at a time", labels)
    result = _cross_validate(stages, (name,))
    held, training, best = result.mean(LINEAR), result.mean("training"), result.peak
    caption = (
        f"Validation accuracy ranges from {percent(held.min())} to {percent(held.max())}. It is "
        f"best at {result.in_words(best)}, where training accuracy is {percent(training[best])}. "
        "Training accuracy well above validation accuracy is a sign of overfitting. The bands "
        "show one standard error."
    )
    if not np.ptp(held):
        caption = (
            f"Validation accuracy is {percent(held[best])} at every value of "
            f"{result.parameters[0].short_name}, with your other settings as they are."
        )
    widgets.chart(draw.curves(result), caption, "curves", name="validation-curve")
