"""What a lesson's step shows: a dataset, settings, and views of the result."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from goodsim import rules
from goodsim.datasets.catalog import CATALOG
from goodsim.errors import DataError
from goodsim.experiment.cache import WorkCache
from goodsim.experiment.stages import Stages
from goodsim.lessons.worked_example import WorkedExample
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.lmnn import LMNN_RAW
from goodsim.sharing import control_ranges
from goodsim.sharing.sources import Bundled, Choice
from goodsim.text import listing
from goodsim.views.replay import PASSES
from goodsim.views.space import maps

CHART_VIEWS = ("decision", "matrix", "margins", "landmarks", "landmark_space")
LIVE_VIEWS = ("figures", *CHART_VIEWS, "similarities", "plain", "learning")
OTHER_VIEWS = ("space", "boundaries", "splits", "comparison", "bound", "sizes", "pictures")
EXAMPLE_VIEWS = ("points", "sums", "entries", "solver")
VIEW_KEYS = ("views", "title", "overlay", "row", "map", "simple", "passes")
KEYS = ("dataset", "data", "settings", *VIEW_KEYS, "same_rho", "points", "A")
_TABLE = rules.Rule("a table, such as { name = 1 }", lambda value: isinstance(value, dict))


class SettingError(ValueError):
    """An error in a step's settings. `key` is used to find its line."""

    def __init__(self, key: str, message: object) -> None:
        super().__init__(str(message))
        self.key = key


def check(rule: rules.Rule, key: str, value: Any) -> Any:
    try:
        rule.check(key, value)
    except ValueError as error:
        raise SettingError(key, error) from None
    return value


def list_of(wanted: str, accepts: Callable[[Any], bool]) -> rules.Rule:
    return rules.Rule(wanted, lambda values: isinstance(values, list) and all(map(accepts, values)))


def some_of(choices: tuple[str, ...]) -> rules.Rule:
    return list_of(f"a list with any of {listing(list(map(repr, choices)))}", choices.__contains__)


@dataclass(frozen=True)
class Scene:
    choice: Choice
    views: tuple[str, ...] = ("figures", "decision", "matrix")
    title: str = ""
    overlay: bool = False
    row: int | None = None
    example: WorkedExample | None = None
    map: str = LMNN_RAW.name
    simple: bool = False
    passes: int = PASSES

    @classmethod
    def opening(cls) -> "Scene":
        return cls(Choice.opening(Bundled.named("moons")))

    def stages(self, cache: WorkCache | None = None) -> Stages:
        return Stages(self.choice.source.dataset, self.choice.settings, cache)

    def changed(self, given: Mapping[str, Any]) -> "Scene":
        """Apply a step's TOML settings. A new dataset brings its own initial settings."""
        if unknown := [key for key in given if key not in KEYS]:
            known = ", ".join([*KEYS, "controls", "claims"])
            raise SettingError(unknown[0], f"There is no key {unknown[0]!r}. Choose from {known}.")
        if "dataset" in given and "points" in given:
            raise SettingError("points", "Give a dataset or points, not both.")
        example = self._worked_example(given)
        choice = self._with_data(given)
        if example:
            choice = Choice(example.drawing, self.choice.settings.replace(kernel="none"))
        changes = check(_TABLE, "settings", given.get("settings", {}))
        # What is unset goes first, since a limit on ‖A‖ would refuse some penalties.
        for name, value in sorted(changes.items(), key=lambda change: change[1] != "none"):
            if name == "method":
                check(rules.one_of("K_A", "K_M"), name, value)
            value = None if value == "none" and name != "kernel" else value  # TOML has no None
            choice = _with_setting(choice, name, value)
        if check(rules.SWITCH, "same_rho", given.get("same_rho", False)):
            choice = self._with_same_rho(choice)
        _check_against_data(choice)
        offered = EXAMPLE_VIEWS if example else (*LIVE_VIEWS, *OTHER_VIEWS)
        views = given.get("views", [view for view in self.views if view in offered] or [offered[0]])
        check(some_of(offered), "views", views)
        if "pictures" in views and choice.source.key != "digits":
            raise SettingError("views", 'The view "pictures" needs dataset = "digits".')
        last_row = len(choice.source.dataset.X) - 1
        return Scene(
            choice,
            tuple(views),
            check(rules.text("text in quotes"), "title", given.get("title", "")),
            check(rules.SWITCH, "overlay", given.get("overlay", self.overlay)),
            check(rules.whole_number(0, last_row).or_none(), "row", given.get("row", self.row)),
            example,
            check(rules.one_of(*maps()), "map", given.get("map", self.map)),
            check(rules.SWITCH, "simple", given.get("simple", self.simple)),
            check(rules.whole_number(1, PASSES), "passes", given.get("passes", self.passes)),
        )

    def _with_same_rho(self, choice: Choice) -> Choice:
        mine, theirs = (Scene(each).stages().fit(BILINEAR).rho for each in (self.choice, choice))
        try:
            return _with_setting(choice, "beta", choice.settings.beta * mine / theirs)
        except SettingError as error:
            raise SettingError("same_rho", f"That ρ is out of reach: {error}") from None

    def _with_data(self, given: Mapping[str, Any]) -> Choice:
        choice = self.choice
        if "dataset" in given:
            name = check(rules.one_of(*CATALOG), "dataset", given["dataset"])
            choice = Choice.opening(Bundled.named(name))
        options = dict(choice.source.options)
        for name, value in check(_TABLE, "data", given.get("data", {})).items():
            if name not in options:
                title, takes = choice.source.title, ", ".join(options) or "none"
                raise SettingError(name, f"{title} has no option {name!r}. It takes {takes}.")
            check(control_ranges.OPTIONS[name], name, value)
            options[name] = control_ranges.as_control_type(name, value)
        if options == choice.source.options:
            return choice
        return replace(choice, source=Bundled(choice.source.key, options))

    def _worked_example(self, given: Mapping[str, Any]) -> WorkedExample | None:
        example = None if "dataset" in given else self.example
        if "points" in given:
            points = _numbers(given, "points", 3, "3 to 12 of [x1, x2, ℓ], with x from −1 to 1")
            has_both_signs = set(points[:, 2]) == {-1, 1}
            if not (3 <= len(points) <= 12 and np.abs(points).max() <= 1 and has_both_signs):
                wanted = "3 to 12, within −1 to 1, with ℓ of both −1 and 1"
                raise SettingError("points", f"points must be {wanted}.")
            example = WorkedExample(points[:, :2], points[:, 2], np.eye(2))
        if "A" in given:
            wanted = "two rows of two numbers"
            A = _numbers(given, "A", 2, wanted)
            if example is None or len(A) != 2:
                raise SettingError("A", f"A must be {wanted}, in a step that has points.")
            example = replace(example, A=A)
        return example


def _with_setting(choice: Choice, name: str, value: Any) -> Choice:
    try:
        return replace(choice, settings=control_ranges.with_setting(choice.settings, name, value))
    except ValueError as error:
        raise SettingError(name, error) from None


def _check_against_data(choice: Choice) -> None:
    """Fit once, if there is a setting that only the data can show to be wrong."""
    settings, stages = choice.settings, Scene(choice).stages()
    try:
        if settings.positive_class is not None or settings.solver == "cvxpy":
            stages.fit(BILINEAR)
    except DataError as error:
        raise SettingError("settings", error) from None


def _numbers(given: Mapping[str, Any], key: str, width: int, wanted: str) -> np.ndarray:
    try:
        values = np.array(given[key], dtype=float)
    except (TypeError, ValueError):
        values = np.empty(0)
    if values.shape[1:] != (width,) or not np.isfinite(values).all():
        raise SettingError(key, f"{key} must be {wanted}.")
    return values
