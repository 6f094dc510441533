"""Set pinned runs side by side."""

import pandas as pd

from goodsim.methods.catalog import Catalog
from goodsim.methods.parameters import SLIDERS
from goodsim.sharing.records import Pin
from goodsim.text import number, percent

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
}


def all_values(pins: list[Pin]) -> pd.DataFrame:
    """Make a table with a row for each pin, of all its inputs and results."""
    rows = [{"pin": pin.number, **pin.inputs, **pin.results} for pin in pins]
    return pd.DataFrame(rows, dtype=object)


def differences(pins: list[Pin], catalog: Catalog) -> pd.DataFrame:
    """Make a table with a column for each pin: its results, then the inputs that differ."""
    inputs = [pin.inputs for pin in pins]
    names = dict.fromkeys(name for each in inputs for name in each if name != "dataset")
    inputs = [catalog.defaults | each for each in inputs]
    differing = [name for name in names if len({each[name] for each in inputs if name in each}) > 1]
    columns = {
        f"pin {pin.number}": {
            "dataset": pin.title,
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
