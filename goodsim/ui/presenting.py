"""Presentation mode: larger type, and only the controls and views that the lecturer chose."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from goodsim.live.messages import VIEWS
from goodsim.methods.parameters import SLIDERS
from goodsim.ui import widgets

DATASET, OWN = "dataset", "own"
SLIDER_LABELS = {name: slider.label for name, slider in SLIDERS.items()}
CONTROLS = {DATASET: "Dataset and method", **SLIDER_LABELS, OWN: "Other methods' sliders"}
SHOWN = {
    "figures": "Headline numbers",
    "decision": "Data and predictions",
    "similarities": "Similarities",
    "matrix": "Matrix A",
    "margins": "Margins",
    "landmarks": "Landmarks",
}
DEFAULTS = {"presenting": False, "present": ["beta"], "views": ["figures", "decision", "matrix"]}
# By its key in a link: each list's label, and what it offers.
LISTS = {"present": ("Controls to keep", CONTROLS), "views": ("Views to keep on Explore", SHOWN)}


def _options() -> dict[str, Any]:
    return st.session_state.setdefault("presentation", dict(DEFAULTS))


def is_on() -> bool:
    return _options()["presenting"]


def controls() -> list[str]:
    return _options()["present"] if is_on() else list(CONTROLS)


def views() -> tuple[str, ...]:
    return tuple(_options()["views"]) if is_on() else VIEWS


def query() -> dict[str, str]:
    return {name: ",".join(_options()[name]) for name in LISTS} if is_on() else {}


def follow(query: Mapping[str, str]) -> list[str]:
    """Present as a link says. Returns notices of what in it is unknown."""
    notices, options = [], _options()
    options["presenting"] = any(name in query for name in LISTS)
    for name, (_, known) in LISTS.items():
        if name in query:
            asked = set(query[name].split(",")) - {""}
            options[name] = [each for each in known if each in asked]
            if asked - set(known):
                notices.append(f"{name} may list only {', '.join(known)}. The rest was ignored.")
    return notices


def menu() -> None:
    def option(name: str) -> dict[str, Any]:
        return widgets.bound(name, _options()[name], lambda new: _options().update({name: new}))

    with st.popover("Present", type="tertiary", key="present-menu"):
        st.toggle("Larger type, fewer controls", **option("presenting"))
        for name, (label, known) in LISTS.items():
            widgets.pills(label, known, option(name), wrap=True)
