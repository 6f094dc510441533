"""One visitor's choice of dataset and settings, which outlives any page's widgets."""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from goodsim.analysis.cache import WorkCache
from goodsim.analysis.settings import Settings
from goodsim.analysis.stages import Stages
from goodsim.datasets.catalog import CATALOG, load_dataset
from goodsim.datasets.dataset import Dataset
from goodsim.solvers.threads import one_thread

FIRST_DATASET = "moons"


@dataclass(frozen=True)
class Choice:
    dataset: str
    settings: Settings
    options: dict[str, Any] = field(default_factory=dict)  # of a generated set


def opening_choice(dataset: str) -> Choice:
    entry = CATALOG[dataset]
    return Choice(dataset, Settings(**entry.start), dict(entry.options))


def current() -> Choice:
    if "choice" not in st.session_state:
        st.session_state["choice"] = opening_choice(FIRST_DATASET)
    return st.session_state["choice"]


def choose_dataset(name: str) -> None:
    seed = current().settings.seed
    st.session_state["choice"] = opening_choice(name)
    change_settings(seed=seed)


def change_settings(**changes: Any) -> None:
    st.session_state["choice"] = replace(current(), settings=current().settings.replace(**changes))


def change_options(**changes: Any) -> None:
    st.session_state["choice"] = replace(current(), options=current().options | changes)


def restore(choice: Choice) -> None:
    st.session_state["choice"] = choice


def reset() -> None:
    st.session_state["choice"] = opening_choice(current().dataset)


@st.cache_resource(show_spinner=False)
def shared_cache() -> WorkCache:
    one_thread()  # for good: each visitor has a thread already
    return WorkCache()


@st.cache_resource(show_spinner=False, max_entries=64)
def _dataset(name: str, options: dict[str, Any]) -> Dataset:
    return load_dataset(name, **options)


def current_stages() -> Stages:
    choice = current()
    return Stages(_dataset(choice.dataset, choice.options), choice.settings, shared_cache())
