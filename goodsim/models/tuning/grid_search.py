"""Grid search: measure every candidate on every fold, and pick the best by a rule for ties."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product, starmap
from typing import Any, TypeVar

import numpy as np

from goodsim.jobs import checkpoint
from goodsim.solvers.arrays import Floats

AnyFold = TypeVar("AnyFold")
Grid = Mapping[str, Sequence[Any]]
Cell = tuple[int, ...]
Report = Callable[[float], object]


@dataclass(frozen=True)
class SearchResult:
    """Every measure of a search, for each candidate of the grid on each fold."""

    grid: Grid
    measures: dict[str, Floats]  # each over the grid's axes, then the folds

    def mean(self, measure: str) -> Floats:
        return self.measures[measure].mean(axis=-1)

    def standard_error(self, measure: str) -> Floats:
        by_fold = self.measures[measure]
        return by_fold.std(axis=-1, ddof=1) / np.sqrt(by_fold.shape[-1])

    def values_at(self, cell: Cell) -> dict[str, Any]:
        return {name: self.grid[name][at] for name, at in zip(self.grid, cell, strict=True)}

    def best(self, measure: str, tie_rule: "TieRule") -> dict[str, Any]:
        """The values at which the measure's mean is highest."""
        return self.values_at(tie_rule(self.mean(measure), self))


TieRule = Callable[[Floats, SearchResult], Cell]


def best_cell(scores: Floats, *preferences: Floats) -> Cell:
    """Where the score is highest. Ties go to the largest of each preference, then to the last."""
    ranked = (*preferences[::-1], scores.round(12))
    keys = [np.broadcast_to(key, scores.shape).ravel() for key in ranked]
    return tuple(map(int, np.unravel_index(np.lexsort(keys)[-1], scores.shape)))


def last_of_equals(scores: Floats, _: SearchResult) -> Cell:
    """Pick the last of the best cells. It suits grids that list the most regularised value last."""
    return best_cell(scores)


def grid_search(
    folds: Sequence[AnyFold],
    grid: Grid,
    evaluate: Callable[[AnyFold, Grid], Mapping[str, Any]],
    *,
    one_at_a_time: Collection[str] = (),
    map_tasks: Callable[..., Iterable[Any]] = starmap,
    report: Report = lambda share: None,
) -> SearchResult:
    """Measure the grid on each fold.

    `evaluate` gets a fold and a part of the grid, and gives each measure over that part. A part
    has one value of each axis in `one_at_a_time`, and all values of the others, so that they can
    share work. `report` gets the share of the work that is done.
    """
    axes = [
        [slice(at, at + 1) for at in range(len(values))] if name in one_at_a_time else [slice(None)]
        for name, values in grid.items()
    ]
    places = list(product(product(*axes), range(len(folds))))
    tasks = [
        (folds[fold], {name: grid[name][cut] for name, cut in zip(grid, part, strict=True)})
        for part, fold in places
    ]
    shape, measures = (*map(len, grid.values()), len(folds)), dict[str, Floats]()
    for done, measured in enumerate(map_tasks(evaluate, tasks)):
        part, fold = places[done]
        for name, values in measured.items():
            whole = measures.setdefault(name, np.empty(shape))
            whole[*part, fold] = np.reshape(values, whole[*part, fold].shape)
        report((done + 1) / len(tasks))
        checkpoint()
    return SearchResult(grid, measures)
