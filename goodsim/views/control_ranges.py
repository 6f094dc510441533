"""What the app's controls can reach. A link, a settings file or a lesson may ask for no more."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from goodsim import rules
from goodsim.experiment.settings import Settings
from goodsim.limits import MAX_SHOWN_ROWS
from goodsim.methods.catalog import PAPER_METHODS
from goodsim.methods.parameters import Parameter
from goodsim.rules import Rule
from goodsim.text import number


def _between(low: float, high: float) -> Rule:
    wanted = f"a number from {number(low)} to {number(high)}"
    return rules.number(wanted, lambda value: low <= value <= high)


def _range_of(parameter: Parameter) -> Rule:
    low, high = parameter.stops[0], parameter.stops[-1]
    return rules.whole_number(low, high) if isinstance(low, int) else _between(low, high)


OPTIONS = {
    "size": rules.whole_number(20, MAX_SHOWN_ROWS),
    "noise": _between(0, 1),
    "balance": _between(0.05, 0.95),
    "seed": rules.SEED,
}
_RANGES = {
    **{
        name: _range_of(parameter)
        for method in PAPER_METHODS
        for name, parameter in method.tunable.items()
    },
    "n_components": rules.whole_number(1, 256).or_none(),
    "max_norm": rules.number("1", lambda value: value == 1).or_none(),
}
SETTINGS = tuple(field.name for field in fields(Settings))
_WHOLE_NUMBERS = ("seed", "n_components", "lmnn_n_neighbors", "size")


def typed(name: str, value: Any) -> Any:
    """Give a number its control's type. JSON writes 1.0 as 1, and a slider wants one type."""
    return float(value) if type(value) is int and name not in _WHOLE_NUMBERS else value


def with_setting(settings: Settings, name: str, value: Any) -> Settings:
    """Change one setting, or raise a ValueError that says what is allowed."""
    if name not in SETTINGS:
        raise ValueError(f"There is no setting {name!r}. Choose from {', '.join(SETTINGS)}.")
    if name in _RANGES:
        _RANGES[name].check(name, value)
    return settings.replace(**{name: typed(name, value)})


def with_settings(settings: Settings, values: Mapping[str, Any]) -> tuple[Settings, list[str]]:
    """Change some settings. A bad value leaves its setting as it was, with a notice."""
    notices = []
    for name, value in values.items():
        try:
            settings = with_setting(settings, name, value)
        except ValueError as error:
            kept = f" It is {getattr(settings, name)!r} instead." if name in SETTINGS else ""
            notices.append(f"{error}{kept}")
    return settings, notices
