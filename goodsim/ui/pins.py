"""Runs that a visitor has set aside, to compare, restore and download."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import pandas as pd
import streamlit as st

from goodsim.errors import DataError
from goodsim.experiment.search import LINEAR
from goodsim.experiment.selection import comparison_choices
from goodsim.files import csv_download
from goodsim.methods.parameters import SLIDERS
from goodsim.text import number, percent
from goodsim.ui import state, widgets
from goodsim.views.runs import run_stages
from goodsim.views.sources import Choice

MAX_PINS = 20
HEADINGS = {
    "data_size": "rows",
    "data_noise": "noise",
    "data_seed": "seed of the points",
    "data_balance": "share of the second class",
    "seed": "seed of the split",
    "attribute_scaling": "scaling of the attributes",
    "n_components": "components",
    "penalty": "penalty on A",
    "max_norm": "limit on ‖A‖",
    "class_weight": "class weights",
    "positive_class": "positive class",
    "tie_lam": "λ tied on Compare",
    "tune_all": "tuned on Compare",
    "lmnn_n_neighbors": "LMNN's neighbours",
    "lmnn_push_weight": "LMNN's push weight",
    "lmnn_ridge": "LMNN's ridge",
}


@dataclass(frozen=True)
class Pin:
    number: int
    choice: Choice
    results: dict[str, float]

    @property
    def inputs(self) -> dict[str, Any]:
        options = {f"data_{name}": value for name, value in self.choice.source.options.items()}
        settings = asdict(self.choice.settings)
        params = settings.pop("params")
        settings["rivals"] = ", ".join(settings["rivals"]) or None
        return {"dataset": self.choice.source.title, **options, **settings, **params}


def _pins() -> list[Pin]:
    return st.session_state.setdefault("pins", [])


def _pin_current() -> None:
    try:
        stages = state.current_stages()
        if st.session_state["page"] == "Compare" and stages.settings.tune_all:
            tuned = comparison_choices(stages, stages.subject).value[LINEAR]
            stages = stages.changed(tie_lam=True, **tuned)
        result = run_stages(stages)
    except DataError as error:
        st.toast(widgets.without_markdown(f"There is no run to pin. {error}"))
        return
    results = {
        "test_accuracy": result.accuracy.value,
        "test_epsilon": result.test_epsilon,
        "landmarks": result.n_landmarks,
        "rho": result.rho,
    }
    st.session_state["last pinned"] = (state.current(), len(_pins()) + 1)
    last = max((pin.number for pin in _pins()), default=0)
    _pins().append(Pin(last + 1, replace(state.current(), settings=stages.settings), results))


def _remove(pin: Pin) -> None:
    st.session_state["pins"] = [other for other in _pins() if other.number != pin.number]


def pin_controls() -> None:
    pins = _pins()
    is_pinned = any(pin.choice == state.current() for pin in pins)
    is_pinned |= st.session_state.get("last pinned") == (state.current(), len(pins))
    is_full = len(pins) >= MAX_PINS
    st.button(
        "Pinned" if is_pinned else "Remove a pin first" if is_full else "Pin this run",
        key="pin",
        type="tertiary",
        disabled=is_pinned or is_full,
        on_click=_pin_current,
    )
    with st.popover(f"Pins ({len(pins)})", type="tertiary", key="pin-list"):
        if not pins:
            widgets.paragraph("Pin two runs, and they are listed here with what differs.")
            return
        widgets.table(differences(pins), kind="pins")
        for pin in pins:
            _pin_buttons(pin)
        table = pd.DataFrame(
            [{"pin": pin.number, **pin.inputs, **pin.results} for pin in pins], dtype=object
        )
        st.download_button(
            "Download all, as CSV", csv_download(table), "pinned-runs.csv", on_click="ignore"
        )


def _pin_buttons(pin: Pin) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        st.button(f"Restore {pin.number}", on_click=state.restore, args=(pin.choice,))
        st.download_button(
            f"Download settings {pin.number}",
            pin.choice.settings.to_json(),
            f"settings-{pin.number}.json",
            on_click="ignore",
        )
        st.button(f"Remove {pin.number}", on_click=_remove, args=(pin,))


def differences(pins: list[Pin]) -> pd.DataFrame:
    """A column for each pin: its results, then each input that is not the same in all."""
    inputs = [pin.inputs for pin in pins]
    names = dict.fromkeys(name for each in inputs for name in each if name != "dataset")
    defaults = state.catalog().defaults
    inputs = [defaults | each for each in inputs]
    differing = [name for name in names if len({each[name] for each in inputs if name in each}) > 1]
    columns = {
        f"pin {pin.number}": {
            "dataset": pin.choice.source.title,
            "test accuracy": percent(pin.results["test_accuracy"]),
            "test loss ε̂": number(pin.results["test_epsilon"]),
            "landmarks": str(pin.results["landmarks"]),
            **{_heading(name): _shown(given.get(name, "–")) for name in differing},
        }
        for pin, given in zip(pins, inputs, strict=True)
    }
    return pd.DataFrame(columns).reset_index(names="")


def _heading(name: str) -> str:
    if name in SLIDERS:
        return f"{SLIDERS[name].words.lower()} {SLIDERS[name].symbol}"
    return HEADINGS.get(name, name)


def _shown(value: object) -> str:
    if value is None or isinstance(value, bool):
        return {None: "not set", True: "on", False: "off"}[value]
    return number(value) if isinstance(value, float) else str(value)
