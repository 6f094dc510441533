"""One visitor's choice of dataset and settings, which outlives any page's widgets."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from goodsim.datasets.catalog import CATALOG
from goodsim.errors import DataError
from goodsim.experiment.cache import WorkCache
from goodsim.experiment.settings import Settings, flat_values, with_values
from goodsim.experiment.stages import Stages
from goodsim.limits import MAX_KEPT_DRAWINGS
from goodsim.live import card
from goodsim.methods.catalog import Catalog
from goodsim.methods.loading import flagged_references, load_catalog
from goodsim.sharing.control_ranges import with_settings
from goodsim.sharing.drawing import Drawing
from goodsim.sharing.records import drawing_key
from goodsim.sharing.sources import Bundled, Choice, Source
from goodsim.solvers.threads import one_thread

FIRST_DATASET = "moons"
METHOD_SETTINGS = ("method", "rivals", "params")
# Compare's options say how to compare, whatever the dataset.
COMPARE_OPTIONS = ("tie_lam", "tune_all", "lmnn_n_neighbors", "lmnn_push_weight", "lmnn_ridge")
# These pages are about the chosen method. The others are about K_A, or about all methods.
METHOD_PAGES = ("Explore", "Tune", "Model")


def current() -> Choice:
    if "choice" not in st.session_state:
        restore(Choice.opening(Bundled.named(FIRST_DATASET)))
    return st.session_state["choice"]


def restore(choice: Choice) -> None:
    st.session_state["choice"] = choice
    if isinstance(choice.source, Drawing):
        _keep(choice.source)
    if not isinstance(choice.source, Bundled):
        own_sources()[choice.source.key] = choice.source


def own_sources() -> dict[str, Source]:
    """The visitor's latest table of each kind, which stays on offer beside the bundled ones."""
    return st.session_state.setdefault("own sources", {Drawing.key: Drawing()})


def drawings() -> list[Drawing]:
    """The visitor's drawings that have points, the latest last."""
    return list(st.session_state.get("drawings", ()))


def _set_drawings(given: Iterable[Drawing]) -> None:
    latest_first = dict.fromkeys(each for each in reversed(list(given)) if each.points)
    st.session_state["drawings"] = list(latest_first)[:MAX_KEPT_DRAWINGS][::-1]


def forget_drawing(drawing: Drawing) -> None:
    """For one that was only a stage on the way to another."""
    _set_drawings(each for each in drawings() if each != drawing)


def _keep(drawing: Drawing) -> None:
    before = own_sources()[Drawing.key]
    if before != drawing and before in drawings():
        st.session_state["drawing set aside"] = before
    _set_drawings([*drawings(), drawing])


def adopt_drawings(earlier: Iterable[Drawing], *, has_latest: bool = True) -> None:
    """Take in the drawings of an earlier visit, as older than any of this one.

    `has_latest` says that the last of them is the one that visit was working on.
    """
    earlier, own = [each for each in earlier if each.points], drawings()
    _set_drawings([*earlier, *own])
    if earlier and own and has_latest and earlier[-1] not in own:
        st.session_state["drawing set aside"] = earlier[-1]
    elif earlier and not own and not isinstance(current().source, Drawing):
        own_sources()[Drawing.key] = earlier[-1]


def earlier_drawings() -> dict[str, Drawing]:
    """Those that "Draw your own" does not open, the latest first, by keys for `choose_dataset`."""
    others = [each for each in reversed(drawings()) if each != own_sources()[Drawing.key]]
    return {drawing_key(each): each for each in others}


def take_drawing_set_aside() -> Drawing | None:
    """The drawing whose place another has taken, once, so that the visitor can be told."""
    return st.session_state.pop("drawing set aside", None)


@st.cache_resource(show_spinner=False)
def _catalog(references: tuple[str, ...]) -> Catalog:
    return load_catalog(references)


def catalog() -> Catalog:
    """The methods on offer. A user's own come from the command line, and from nowhere else."""
    return _catalog(flagged_references(sys.argv[1:]))


def open_source(source: Source, seed: int | None = None) -> None:
    """Go to a dataset's opening settings, and keep the choice of methods and their options."""
    names = (*METHOD_SETTINGS, *COMPARE_OPTIONS)
    kept = {name: getattr(current().settings, name) for name in names}
    restore(Choice(source, source.opening.replace(**kept, seed=seed or source.opening.seed)))


def choose_dataset(key: str) -> None:
    if key in CATALOG:
        open_source(Bundled.named(key), current().settings.seed)
    else:  # with the seed on whose training rows its opening settings were tuned
        open_source((own_sources() | earlier_drawings())[key])


def change_settings(**changes: Any) -> None:
    restore(replace(current(), settings=with_values(current().settings, changes)))


def on_change(changes: dict[str, Any]) -> None:
    """Take in what the live view reports: settings, drawn points, a pick, the wish to watch."""
    offered = (*catalog().parameters, "penalty")
    sliders = {name: value for name, value in changes.items() if name in offered}
    if "watch" in changes:
        st.session_state["is watching"] = changes["watch"] is True
    if "picked" in changes:
        st.session_state["picked"] = changes["picked"]
    choice = replace(current(), settings=with_settings(current().settings, sliders, catalog())[0])
    if "points" in changes:
        with suppress(DataError):
            drawing, before = Drawing.of(changes["points"]), choice.source
            # An edit takes the place of what was edited. After Clear, that is worth keeping.
            if isinstance(before, Drawing) and set(before.points) & set(drawing.points):
                forget_drawing(before)
            choice = Choice(drawing, choice.settings.replace(positive_class=None))
    restore(choice)


def is_watching() -> bool:
    """Whether Explore plays the online rule, in place of the exact solve."""
    return st.session_state.get("is watching", False)


def picked_row(stages: Stages) -> int | None:
    """The row whose card is open on Explore."""
    return card.picked_row(stages, st.session_state.get("picked"))


def change_options(**changes: Any) -> None:
    source = current().source
    restore(replace(current(), source=Bundled(source.key, {**source.options, **changes})))


def reset() -> None:
    source = current().source
    open_source(Bundled.named(source.key) if source.key in CATALOG else source)
    change_settings(params={}, **{name: getattr(source.opening, name) for name in COMPARE_OPTIONS})


@st.cache_resource(show_spinner=False)
def shared_cache() -> WorkCache:
    one_thread().__enter__()  # for good: each visitor has a thread already
    return WorkCache()


def follows_method() -> bool:
    return st.session_state.get("page") in METHOD_PAGES


def current_stages() -> Stages:
    """The stages of what this page shows."""
    choice = current()
    stages = Stages(choice.source.dataset, choice.settings, shared_cache(), catalog=catalog())
    return stages if follows_method() else stages.changed(method=Settings().method)


def value_of(name: str) -> Any:
    return flat_values(current().settings, catalog())[name]
