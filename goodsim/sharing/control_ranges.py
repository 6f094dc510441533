"""Check settings against the ranges of the app's controls, for links, files and lessons."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from goodsim import rules
from goodsim.errors import AbsentMethodError
from goodsim.experiment.settings import Settings, with_values
from goodsim.limits import MAX_SHOWN_ROWS
from goodsim.methods.catalog import BUILT_IN, PAPER_METHODS, Catalog
from goodsim.methods.parameters import Parameter, is_param_name
from goodsim.rules import Rule
from goodsim.text import first_few, number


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
    **{name: _range_of(it) for method in PAPER_METHODS for name, it in method.tunable.items()},
    "n_components": rules.whole_number(1, 256).or_word("all").or_none(),
    "max_norm": rules.number("1", lambda value: value == 1).or_none(),
}
SETTINGS = tuple(field.name for field in fields(Settings))
_WHOLE_NUMBERS = ("seed", "n_components", "lmnn_n_neighbors", "size")


def as_control_type(name: str, value: Any) -> Any:
    """Give a number its control's type. JSON writes 1.0 as 1, and a slider wants one type."""
    return float(value) if type(value) is int and name not in _WHOLE_NUMBERS else value


def clipped_to_sliders(values: Mapping[str, Any], catalog: Catalog = BUILT_IN) -> dict[str, Any]:
    """Bring tuned values back to the ends of their sliders, where they lie beyond."""
    clipped = dict(values)
    for name in clipped.keys() & catalog.parameters.keys() & _RANGES.keys():
        stops = catalog.parameters[name].stops
        clipped[name] = min(max(values[name], stops[0]), stops[-1])
    return clipped


def with_setting(
    settings: Settings, name: str, value: Any, catalog: Catalog = BUILT_IN
) -> Settings:
    """Change one setting, or raise a ValueError that says what is allowed."""
    if is_param_name(name):
        return with_values(settings, {name: _stop(name, value, catalog)})
    if name not in SETTINGS:
        raise ValueError(f"There is no setting {name!r}. Choose from {', '.join(SETTINGS)}.")
    if name in _RANGES:
        _RANGES[name].check(name, value)
    changed = settings.replace(**{name: as_control_type(name, value)})
    catalog.compared([changed.method, *changed.rivals])  # refuses a method that is absent
    for param, each in changed.params.items():
        _stop(param, each, catalog)
    return changed


def _stop(name: str, value: Any, catalog: Catalog) -> Any:
    """Find the slider stop of a method's own parameter that this value or text stands for."""
    stops = catalog.parameter(name).stops
    for stop in stops:
        if value in (stop, str(stop)):
            return stop
    raise ValueError(f"{name} must be one of {first_few(stops, 20)}, not {value!r}.")


def with_settings(
    settings: Settings, values: Mapping[str, Any], catalog: Catalog = BUILT_IN
) -> tuple[Settings, list[str]]:
    """Change some settings. A bad value leaves its setting as it was, with a notice."""
    notices: list[str] = []
    absent: dict[str, None] = {}

    def attempt(name: str, value: Any) -> None:
        nonlocal settings
        try:
            settings = with_setting(settings, name, value, catalog)
        except AbsentMethodError as error:
            absent[error.args[1]] = None
        except ValueError as error:
            has_fallback = name in SETTINGS and name != "rivals"
            kept = f" It is {getattr(settings, name)!r} instead." if has_fallback else ""
            notices.append(f"{error}{kept}")

    # Rivals and parameters are taken one by one, so that one bad entry costs no other. What is
    # unset goes first, since a limit on ‖A‖ would refuse some penalties.
    for name, value in sorted(values.items(), key=lambda change: change[1] is not None):
        if name == "rivals":
            attempt(name, ())
            for rival in value:
                if rival not in (method.name for method in catalog.own):  # always compared
                    attempt(name, (*settings.rivals, rival))
        elif name == "params":
            attempt(name, {})
            for pair in value.items():
                attempt(*pair)
        else:
            attempt(name, value)
    if absent:
        notices.append(
            f"There is no method {first_few(absent)} here, so this shows {settings.method} and "
            "leaves out what is missing. To add a method, start the app with "
            "--similarity FILE.py:NAME."
        )
    return settings, notices
