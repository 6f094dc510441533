"""Cross-validated results over one or two sliders: what the Tune page shows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from goodsim.experiment.search import LINEAR, cross_validate
from goodsim.experiment.stages import Stages
from goodsim.methods.description import Description
from goodsim.methods.parameters import Parameter
from goodsim.models.tuning.grid_search import Cell, Report, SearchResult, best_cell
from goodsim.solvers.arrays import Bools
from goodsim.solvers.penalties import PENALTIES
from goodsim.solvers.threads import one_thread_if_small

MEASURES = (LINEAR, "training", "size", "epsilon", "rho", "norm")


@dataclass(frozen=True)
class Landscape(SearchResult):
    """A search over some sliders. The other settings are the user's."""

    method: Description
    here: tuple[float, ...]  # where the user's settings lie, counted in cells
    rho_formula: str  # if the method has a ρ

    @property
    def parameters(self) -> list[Parameter]:
        return [self.method.tunable[name] for name in self.grid]

    def in_words(self, cell: Cell) -> str:
        """Write a cell's settings, such as "β = 1, γ = 0.01"."""
        values = zip(self.parameters, self.values_at(cell).values(), strict=True)
        return ", ".join(f"{each.short_name} = {each.text(value)}" for each, value in values)

    @property
    def colourings(self) -> dict[str, str]:
        """The measures that can colour it, with their names."""
        names = {
            LINEAR: "cross-validated accuracy",
            "epsilon": "cross-validated loss ε̂",
            "norm": "norm of the matrix",
            "size": "number of landmarks",
        }
        return {each: names[each] for each in names if not np.isnan(self.measures[each]).any()}

    @property
    def peak(self) -> Cell:
        """The best cell. Ties go to the largest ρ, then to the nearest to the user's settings."""
        # Rounding keeps equal the values that are equal on paper.
        rho = np.nan_to_num(np.log(self.mean("rho")).round(9))
        offsets = np.moveaxis(np.indices(rho.shape), 0, -1) - self.here
        return best_cell(self.mean(LINEAR), rho, -np.linalg.norm(offsets, axis=-1))

    @property
    def near_peak(self) -> Bools:
        """Which cells are within one standard error of the best."""
        accuracy = self.mean(LINEAR)
        return accuracy >= accuracy[self.peak] - self.standard_error(LINEAR)[self.peak] - 1e-12


def position_on_grid(parameter: Parameter, value: Any) -> float:
    """Give a value's position, counted in cells. One beyond the grid is put on its edge."""
    grid = parameter.landscape or parameter.stops
    if value in grid:
        return grid.index(value)
    if isinstance(value, str):
        return -0.45
    scale = np.log if min(*grid, value) > 0 else np.asarray
    return float(np.interp(scale(value), scale(grid), range(len(grid)), -0.45, len(grid) - 0.55))


def values_of_cell(method: Description, report: Any) -> dict[str, Any]:
    """Give the settings of a cell that a browser reports. Empty if there is no such cell."""
    match report:
        case {"names": [str(), str()] as names, "cell": [int(), int()] as cell}:
            grids = {name: each.landscape or each.stops for name, each in method.tunable.items()}
            places = dict(zip(names, cell, strict=True))
            if all(0 <= at < len(grids.get(name, ())) for name, at in places.items()):
                return {name: grids[name][at] for name, at in places.items()}
    return {}


def landscape(
    stages: Stages, names: tuple[str, ...], report: Report = lambda share: None
) -> Landscape:
    """Cross-validate over these sliders; with none, at the user's own settings."""
    method = stages.subject
    parameters = [method.tunable[name] for name in names]
    grid = {each.name: each.landscape or each.stops for each in parameters}
    here = tuple(position_on_grid(each, stages.values[each.name]) for each in parameters)
    if method.own_classifier and (kept := stages.fit(method).landmarks) is not None:
        here = tuple(position_on_grid(each, len(kept)) for each in parameters)  # "auto" too
    # So that the key ignores the sliders that are searched.
    stages = stages.changed(solver="auto", **{name: axis[0] for name, axis in grid.items()})

    others = [stages.values[name] for name in ("gamma", "tau", "lam")]
    key = ("landscape", stages.key(method), names, *others)

    def remember_each(work: Callable[..., Any], tasks: list[Any]) -> Iterator[Any]:
        """Cache each task, so that an interrupted search resumes where it stopped."""
        for position, task in enumerate(tasks):
            yield stages.cached((key, position), partial(work, *task)).value

    with one_thread_if_small(len(stages.split.train) ** 2):
        folds = stages.folds_embedded_apart()
        result = cross_validate(method, stages.values, folds, grid, MEASURES, report, remember_each)
    penalty = PENALTIES[method.with_fixed_values(stages.values)["penalty"]]
    return Landscape(result.grid, result.measures, method, here, penalty.rho_formula)
