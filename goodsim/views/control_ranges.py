"""What the app's controls can reach. A link, a settings file or a lesson may ask for no more."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from goodsim import rules
from goodsim.experiment.settings import Settings
from goodsim.limits import MAX_SHOWN_ROWS
from goodsim.methods.parameters import SLIDERS
from goodsim.rules import Rule
from goodsim.text import number


def _between(low: float, high: float) -> Rule:
    wanted = f"a number from {number(low)} to {number(high)}"
    return rules.number(wanted, lambda value: low <= value <= high)


OPTIONS = {
    "size": rules.whole_number(20, MAX_SHOWN_ROWS),
    "noise": _between(0, 1),
    "balance": _between(0.05, 0.95),
    "seed": rules.SEED,
}
_RANGES = {
    **{name: _between(knob.stops[0], knob.stops[-1]) for name, knob in SLIDERS.items()},
    "n_components": rules.whole_number(1, 256).or_none(),
    "max_norm": rules.number("1", lambda value: value == 1).or_none(),
    "lmnn_n_neighbors": rules.whole_number(1, 10),
    "lmnn_push_weight": _between(0.05, 1),
    "lmnn_ridge": _between(0, 1),
}
SETTINGS = tuple(field.name for field in fields(Settings))
_FRACTIONAL = (*SLIDERS, "max_norm", "lmnn_push_weight", "lmnn_ridge", "noise", "balance")


def typed(name: str, value: Any) -> Any:
    """JSON writes 1.0 as 1, and a slider wants one type throughout."""
    return float(value) if name in _FRACTIONAL and value is not None else value


def with_setting(settings: Settings, name: str, value: Any) -> Settings:
    """Raises ValueError, saying what is allowed."""
    if name not in SETTINGS:
        raise ValueError(f"There is no setting {name!r}. Choose from {', '.join(SETTINGS)}.")
    if name in _RANGES:
        _RANGES[name].check(name, value)
    return settings.replace(**{name: typed(name, value)})


def with_settings(settings: Settings, values: Mapping[str, Any]) -> tuple[Settings, list[str]]:
    """A bad value leaves its setting as it was, with a notice."""
    notices = []
    for name, value in values.items():
        try:
            settings = with_setting(settings, name, value)
        except ValueError as error:
            kept = f" It is {getattr(settings, name)!r} instead." if name in SETTINGS else ""
            notices.append(f"{error}{kept}")
    return settings, notices
