"""Runs that a visitor has set aside, to compare, restore and download."""

from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd
import streamlit as st

from goodsim.analysis.knobs import KNOBS
from goodsim.analysis.runs import run_stages
from goodsim.errors import DataError
from goodsim.text import number, percent
from goodsim.ui import state, widgets

MAX_PINS = 20


@dataclass(frozen=True)
class Pin:
    number: int
    choice: state.Choice
    results: dict[str, float]

    @property
    def inputs(self) -> dict[str, Any]:
        options = {f"data_{name}": value for name, value in self.choice.options.items()}
        return {"dataset": self.choice.dataset, **options, **asdict(self.choice.settings)}


def _pins() -> list[Pin]:
    return st.session_state.setdefault("pins", [])


def _pin_current() -> None:
    try:
        result = run_stages(state.current_stages())
    except DataError as error:
        st.toast(widgets.without_markdown(f"There is no run to pin. {error}"))
        return
    results = {
        "test_accuracy": result.accuracy.value,
        "test_epsilon": result.test_epsilon,
        "landmarks": result.n_landmarks,
        "rho": result.rho,
    }
    last = max((pin.number for pin in _pins()), default=0)
    _pins().append(Pin(last + 1, state.current(), results))


def _remove(pin: Pin) -> None:
    st.session_state["pins"] = [other for other in _pins() if other.number != pin.number]


def pin_controls() -> None:
    pins = _pins()
    is_pinned = any(pin.choice == state.current() for pin in pins)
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
            "Download all, as CSV", table.to_csv(index=False), "pinned-runs.csv", on_click="ignore"
        )


def _pin_buttons(pin: Pin) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        st.button(f"Restore {pin.number}", on_click=state.restore, args=(pin.choice,))
        st.download_button(
            f"Settings of {pin.number}",
            pin.choice.settings.to_json(),
            f"settings-{pin.number}.json",
            on_click="ignore",
        )
        st.button(f"Remove {pin.number}", on_click=_remove, args=(pin,))


def differences(pins: list[Pin]) -> pd.DataFrame:
    """The dataset, each input that is not the same in all, and the results."""
    inputs = [pin.inputs for pin in pins]
    names = dict.fromkeys(name for each in inputs for name in each)
    shown = [n for n in names if n == "dataset" or len({each.get(n, "–") for each in inputs}) > 1]
    return pd.DataFrame(
        {
            "pin": str(pin.number),
            **{_heading(name): _shown(pin.inputs.get(name, "–")) for name in shown},
            "test accuracy": percent(pin.results["test_accuracy"]),
            "test ε̂": number(pin.results["test_epsilon"]),
            "landmarks": str(pin.results["landmarks"]),
        }
        for pin in pins
    )


def _heading(name: str) -> str:
    return KNOBS[name].label if name in KNOBS else name.replace("_", " ")


def _shown(value: object) -> str:
    return number(value) if isinstance(value, float) else "default" if value is None else str(value)
