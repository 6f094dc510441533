"""One visitor's dataset, settings and views, which outlive any page's widgets."""

import sys
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from goodsim.datasets.catalog import CATALOG
from goodsim.errors import DataError
from goodsim.experiment.cache import WorkCache
from goodsim.experiment.settings import Settings, flat_values, with_values
from goodsim.experiment.stages import Stages
from goodsim.live import card
from goodsim.methods.catalog import Catalog
from goodsim.methods.loading import flagged_references, load_catalog
from goodsim.sharing.control_ranges import with_settings
from goodsim.sharing.drawing import Drawing
from goodsim.sharing.sources import Bundled, Choice, OwnTable, Source
from goodsim.sharing.storage import Storage
from goodsim.solvers.threads import one_thread

FIRST_DATASET = "moons"
METHOD_SETTINGS = ("method", "rivals", "params")
# Compare's options say how to compare, whatever the dataset.
COMPARE_OPTIONS = ("tie_lam", "tune_all", "lmnn_n_neighbors", "lmnn_push_weight", "lmnn_ridge")
# These pages are about the chosen method. The others are about K_A, or about all methods.
METHOD_PAGES = ("Explore", "Compare", "Tune", "Model")


def current() -> Choice:
    if "choice" not in st.session_state:
        restore(Choice.opening(Bundled.named(FIRST_DATASET)))
    return st.session_state["choice"]


def restore(choice: Choice) -> None:
    """Make a choice the current one. A drawing or an upload then stays in the list of datasets."""
    st.session_state["choice"] = choice
    if isinstance(choice.source, Drawing):
        storage().drawings.open(choice.source)
    elif isinstance(choice.source, OwnTable):
        st.session_state["own table"] = {OwnTable.key: choice.source}


def storage() -> Storage:
    return st.session_state.setdefault("storage", Storage(catalog()))


def own_sources() -> dict[str, Source]:
    """List the visitor's drawings and their latest upload, by keys for `choose_dataset`."""
    drawings, table = storage().drawings, st.session_state.get("own table", {})
    return {Drawing.key: drawings.opened, **table, **drawings.others()}


def view(page: str | None = None) -> dict[str, Any]:
    """Return what a page, or else the open one, is looking at. Tune has a view for each method."""
    page = page or st.session_state["page"]
    method = current().settings.method if page == "Tune" else None
    return st.session_state.setdefault("page views", {}).setdefault((page, method), {})


@st.cache_resource(show_spinner=False)
def _catalog(references: tuple[str, ...]) -> Catalog:
    return load_catalog(references)


def catalog() -> Catalog:
    """Return the methods on offer. A user's own come from the command line, and nowhere else."""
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
        open_source(own_sources()[key])


def change_settings(**changes: Any) -> None:
    restore(replace(current(), settings=with_values(current().settings, changes)))


def apply_changes(changes: dict[str, Any]) -> None:
    """Apply what the live view reports: settings, drawn points, a picked row or watching."""
    offered = (*catalog().parameters, "penalty")
    sliders = {name: value for name, value in changes.items() if name in offered}
    if "watch" in changes:
        set_watching(changes["watch"] is True)
    if "picked" in changes:
        st.session_state["picked"] = changes["picked"]
    choice = replace(current(), settings=with_settings(current().settings, sliders, catalog())[0])
    if "points" in changes:
        with suppress(DataError):
            drawing, before = Drawing.of(changes["points"]), choice.source
            # An edit takes the place of what was edited. After Clear, that is worth keeping.
            if isinstance(before, Drawing) and set(before.points) & set(drawing.points):
                storage().drawings.forget(before)
            choice = Choice(drawing, choice.settings.replace(positive_class=None))
    restore(choice)


def is_replaying() -> bool:
    """Tell whether the page in view plays the online rule, which only some methods have."""
    is_asked = st.session_state["page"] == "Explore" and view("Explore").get("watch") == "true"
    return is_asked and current_stages().subject.online is not None


def set_watching(is_on: bool) -> None:
    view("Explore").clear()
    if is_on:
        view("Explore")["watch"] = "true"


def picked_row(stages: Stages) -> int | None:
    """Return the row whose card is open on Explore."""
    return card.picked_row(stages, st.session_state.get("picked"))


def reset() -> None:
    source = current().source
    open_source(Bundled.named(source.key) if source.key in CATALOG else source)
    change_settings(params={}, **{name: getattr(source.opening, name) for name in COMPARE_OPTIONS})


@st.cache_resource(show_spinner=False)
def shared_cache() -> WorkCache:
    one_thread().__enter__()  # for good: each visitor has a thread already
    return WorkCache()


def is_method_page() -> bool:
    return st.session_state.get("page") in METHOD_PAGES


def current_stages() -> Stages:
    """Return the stages of what this page shows."""
    choice = current()
    stages = Stages(choice.source.dataset, choice.settings, shared_cache(), catalog=catalog())
    return stages if is_method_page() else stages.changed(method=Settings().method)


def value_of(name: str) -> Any:
    return flat_values(current().settings, catalog())[name]
