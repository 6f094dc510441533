"""Presentation mode: larger type, and only the controls and views that the lecturer chose."""

from collections.abc import Mapping

import streamlit as st

from goodsim.live.messages import VIEWS
from goodsim.methods.parameters import SLIDERS
from goodsim.sharing.links import PRESENTATION_KEYS
from goodsim.ui import widgets

DATASET, OWN = "dataset", "own"
CONTROLS = {
    DATASET: "Dataset and method",
    **{name: knob.label for name, knob in SLIDERS.items()},
    OWN: "Other methods' sliders",
}
SHOWN = {
    "figures": "Headline numbers",
    "decision": "Data and predictions",
    "similarities": "Similarities",
    "matrix": "Matrix A",
    "margins": "Margins",
    "landmarks": "Landmarks",
}
OPENING = {"presenting": False, "present": ["beta"], "views": ["figures", "decision", "matrix"]}
LARGER = """<style>
html { font-size: 19px !important; }
.gs-live .gs-knob header { flex-wrap: wrap; }
.st-key-question { display: none !important; }
[data-testid="stMainBlockContainer"] { max-width: none; padding-bottom: 0; }
.st-key-live-main-view { --gs-stage: calc(100vh - 5.2rem); --gs-least-picture: 12em; }
.st-key-lesson .st-key-lesson-picture { --gs-stage: calc(100vh - 7.4rem); font-size: 16px; }
.gs-knob input[type="text"] { margin-left: auto; }
/* The numbers stand beside the data, which then have the screen's whole height. */
@container (width >= 42em) {
  .st-key-live-main-view .gs-board[data-has-data="true"]:not([data-beside="0"], [data-beside="4"]) {
    .gs-views { grid-template: auto 1fr / minmax(0, 4fr) minmax(0, 3fr); }
    .gs-main { display: contents; }
    .gs-main > .gs-chart { grid-area: 1 / 1 / 3; }
    .gs-main > :first-child { grid-area: 1 / 2; }
    .gs-side { grid-area: 2 / 2; }
    &:has(.gs-headline:not([hidden])) .gs-side { --gs-stage: calc(100vh - 9rem); }
    .gs-main > .gs-chart > .gs-reading { min-height: 0; }
  }
}
</style>"""


def _kept() -> dict:
    return OPENING | st.session_state.setdefault("remembered", {})


def is_on() -> bool:
    return _kept()["presenting"]


def controls() -> list[str]:
    return _kept()["present"] if is_on() else list(CONTROLS)


def views() -> tuple[str, ...]:
    return tuple(_kept()["views"]) if is_on() else VIEWS


def query() -> dict[str, str]:
    return {name: ",".join(_kept()[name]) for name in PRESENTATION_KEYS} if is_on() else {}


def follow(query: Mapping[str, str]) -> list[str]:
    """Take up a link's presentation, and give notices of what in it is unknown."""
    notices, kept = [], st.session_state.setdefault("remembered", {})
    kept["presenting"] = False
    for name, known in (("present", CONTROLS), ("views", SHOWN)):
        if name in query:
            asked = set(query[name].split(",")) - {""}
            kept |= {"presenting": True, name: [each for each in known if each in asked]}
            if asked - set(known):
                notices.append(f"{name} may list only {', '.join(known)}. The rest was ignored.")
    return notices


def switch() -> None:
    with st.popover("Present", type="tertiary", key="present-menu"):
        st.toggle("Larger type, fewer controls", **widgets.remembered("presenting", False))
        for name, label, known in (
            ("present", "Controls to keep", CONTROLS),
            ("views", "Views to keep on Explore", SHOWN),
        ):
            st.pills(
                label,
                list(known),
                format_func=known.__getitem__,
                selection_mode="multi",
                wrap=True,
                **widgets.remembered(name, OPENING[name]),
            )
