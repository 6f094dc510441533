"""The controls that pin a run, and that compare, restore and download the pinned ones."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd
import streamlit as st

from goodsim.errors import DataError
from goodsim.experiment.run import run_stages
from goodsim.experiment.search import LINEAR
from goodsim.experiment.selection import comparison_choices
from goodsim.files import csv_download
from goodsim.methods.parameters import SLIDERS
from goodsim.sharing.control_ranges import clipped_to_sliders
from goodsim.sharing.records import Pin, pin_query
from goodsim.sharing.sources import Choice
from goodsim.sharing.storage import Storage
from goodsim.text import number, percent
from goodsim.ui import sharing, state, streamlit_internals, widgets
from goodsim.views.replay import exact_stages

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
    "tie_lam": "slider's λ for all, on Compare",
    "tune_all": "all methods tuned, on Compare",
    "lmnn_n_neighbors": "LMNN's neighbours",
    "lmnn_push_weight": "LMNN's push weight",
    "lmnn_ridge": "LMNN's ridge",
    **{name: f"{slider.words.lower()} {slider.symbol}" for name, slider in SLIDERS.items()},
}


def _shown_choice() -> Choice:
    if state.is_replaying():
        return replace(state.current(), settings=exact_stages(state.current_stages()).settings)
    return state.current()


def _is_pinned() -> bool:
    # Compare may pin tuned settings, and not the sidebar's.
    shown, last = _shown_choice(), st.session_state.get("last pinned")
    query = pin_query(shown, state.catalog())
    return any(pin.query == query or last == (shown, pin.key) for pin in state.storage().pins)


def _pin_current() -> None:
    if _is_pinned():
        return
    streamlit_internals.start_job()  # a callback comes before its page's job
    try:
        stages = state.current_stages()
        stages = exact_stages(stages) if state.is_replaying() else stages
        if st.session_state["page"] == "Compare" and stages.settings.tune_all:
            tuned = comparison_choices(stages, stages.subject).value[LINEAR]
            stages = stages.changed(tie_lam=True, **clipped_to_sliders(tuned, stages.catalog))
        result = run_stages(stages)
    except DataError as error:
        st.toast(widgets.without_markdown(f"There is no run to pin. {error}"))
        return
    scores = {"test_accuracy": result.accuracy.value, "test_epsilon": result.test_epsilon}
    results = {**scores, "landmarks": result.n_landmarks, "rho": result.rho}
    storage, choice = state.storage(), replace(state.current(), settings=stages.settings)
    pin = Pin.of(storage.next_pin_number(), choice, results, stages.catalog)
    st.session_state["last pinned"] = (_shown_choice(), pin.key)
    storage.add_pin(pin)


def _restore(pin: Pin) -> None:
    if pin.choice:
        state.restore(pin.choice)
    else:
        sharing.notify(sharing.open_query(pin.query, is_pin=True))


def pin_controls() -> None:
    storage = state.storage()
    pins, is_full = storage.pins, len(storage.pins) >= MAX_PINS
    # "Pinned" can be clicked, since a tour or a typed value may have moved on from that run.
    is_replay = state.is_replaying()
    label = "Pin the exact solve" if is_replay else "Pin this run"
    label = "Remove a pin first" if is_full else label
    label = ("Exact solve pinned" if is_replay else "Pinned") if _is_pinned() else label
    st.button(label, key="pin", type="tertiary", disabled=is_full, on_click=_pin_current)
    with st.popover(f"Pins ({len(pins)})", type="tertiary", key="pin-list"):
        widgets.warnings(_notes(storage))
        if keys := tuple(storage.unread_pins):
            label = "Remove the pins that cannot be shown"
            st.button(label, on_click=storage.remove_pins, args=keys)
        if not pins:
            words = "Pin a run to save its settings and results. Pin two or more to compare them."
            widgets.paragraph(words)
            return
        widgets.table(_differences(pins), kind="pins")
        widgets.paragraph("With many classes, the loss is the shown class's against the rest.")
        for pin in pins:
            with st.container(horizontal=True, gap="xsmall"):
                st.button(f"Restore {pin.number}", on_click=_restore, args=(pin,))
                name = f"settings-{pin.number}.json"
                widgets.download(f"Download settings {pin.number}", pin.settings.to_json, name)
                st.button(f"Remove {pin.number}", on_click=storage.remove_pins, args=(pin.key,))
        rows = [{"pin": pin.number, **pin.inputs, **pin.results} for pin in pins]
        table = pd.DataFrame(rows, dtype=object)
        widgets.download("Download all, as CSV", lambda: csv_download(table), "pinned-runs.csv")


def _notes(storage: Storage) -> Iterator[str]:
    if storage.is_refused:
        yield "This browser does not let goodsim store anything, so pins last until you reload."
    for reason in dict.fromkeys(storage.unread_pins.values()):
        yield f"A pin in this browser cannot be shown here. {reason}"
    for pin in storage.pins:
        if pin.choice is None and not sharing.has_file(pin.query.get("digest", "")):
            yield f"To restore pin {pin.number}, upload {pin.title!r} again."


def _differences(pins: list[Pin]) -> pd.DataFrame:
    """Make a table with a column for each pin: its results, then the inputs that differ."""
    inputs = [pin.inputs for pin in pins]
    names = dict.fromkeys(name for each in inputs for name in each if name != "dataset")
    inputs = [state.catalog().defaults | each for each in inputs]
    differing = [name for name in names if len({each[name] for each in inputs if name in each}) > 1]
    columns = {
        f"pin {pin.number}": {
            "dataset": pin.title,
            "test accuracy": percent(pin.results["test_accuracy"]),
            "test loss ε̂": number(pin.results["test_epsilon"]),
            "landmarks": str(pin.results["landmarks"]),
            **{HEADINGS.get(name, name): _shown(given.get(name, "–")) for name in differing},
        }
        for pin, given in zip(pins, inputs, strict=True)
    }
    return pd.DataFrame(columns).reset_index(names="")


def _shown(value: object) -> str:
    if value is None or isinstance(value, bool):
        return {None: "not set", True: "on", False: "off"}[value]
    return number(value) if isinstance(value, float) else str(value)
