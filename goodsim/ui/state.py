"""One visitor's choice of dataset and settings, which outlives any page's widgets."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from goodsim.datasets.catalog import CATALOG
from goodsim.errors import DataError
from goodsim.experiment.cache import WorkCache
from goodsim.experiment.stages import Stages
from goodsim.methods.parameters import SLIDERS
from goodsim.solvers.threads import one_thread
from goodsim.views.control_ranges import with_settings
from goodsim.views.drawing import Drawing
from goodsim.views.sources import Bundled, Choice, Source

FIRST_DATASET = "moons"


def current() -> Choice:
    if "choice" not in st.session_state:
        restore(Choice.opening(Bundled.named(FIRST_DATASET)))
    return st.session_state["choice"]


def restore(choice: Choice) -> None:
    st.session_state["choice"] = choice
    if not isinstance(choice.source, Bundled):
        own_sources()[choice.source.key] = choice.source


def own_sources() -> dict[str, Source]:
    """The visitor's latest table of each kind, which stays on offer beside the bundled ones."""
    return st.session_state.setdefault("own sources", {Drawing.key: Drawing()})


def choose_dataset(key: str) -> None:
    if key in CATALOG:
        source = Bundled.named(key)
        restore(Choice(source, source.opening.replace(seed=current().settings.seed)))
    else:  # with the seed on whose training rows its opening settings were tuned
        restore(Choice.opening(own_sources()[key]))


def change_settings(**changes: Any) -> None:
    restore(replace(current(), settings=current().settings.replace(**changes)))


def on_change(changes: dict[str, Any]) -> None:
    """Take in what the live view reports: sliders' values, and drawn points."""
    sliders = {name: value for name, value in changes.items() if name in SLIDERS}
    choice = replace(current(), settings=with_settings(current().settings, sliders)[0])
    if "points" in changes:
        with suppress(DataError):
            choice = Choice(
                Drawing.of(changes["points"]), choice.settings.replace(positive_class=None)
            )
    restore(choice)


def change_options(**changes: Any) -> None:
    source = current().source
    restore(replace(current(), source=Bundled(source.key, {**source.options, **changes})))


def reset() -> None:
    source = current().source
    restore(Choice.opening(Bundled.named(source.key) if source.key in CATALOG else source))


@st.cache_resource(show_spinner=False)
def shared_cache() -> WorkCache:
    one_thread().__enter__()  # for good: each visitor has a thread already
    return WorkCache()


def current_stages() -> Stages:
    choice = current()
    return Stages(choice.source.dataset, choice.settings, shared_cache())
