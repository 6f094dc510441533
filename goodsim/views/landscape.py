"""Cross-validated results over one or two sliders: what the Tune page shows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from goodsim.experiment.folds import embedded_folds
from goodsim.experiment.search import MEASURES, sweep
from goodsim.experiment.selection import best_cell
from goodsim.experiment.stages import Stages
from goodsim.methods.catalog import LEARNED
from goodsim.methods.parameters import PAPER_TAUS, SLIDERS
from goodsim.solvers.arrays import Bools, Floats
from goodsim.solvers.threads import one_thread_if_small

# Every value is a stop of its slider, so a click can put the slider there.
GRIDS = {
    "sigma": SLIDERS["sigma"].stops[5:-4:3],
    "beta": SLIDERS["beta"].stops[::4],
    "gamma": SLIDERS["gamma"].stops[::2],
    "tau": PAPER_TAUS,
    "lam": SLIDERS["lam"].stops[::2],
}
COLOURINGS = {
    "accuracy": "cross-validated accuracy",
    "epsilon": "held-out loss ε̂",
    "norm": "norm ‖A‖",
    "size": "landmarks",
}
_ORDER = ("sigma", "beta", "gamma", "tau", "lam")


@dataclass(frozen=True)
class Landscape:
    """Each measure over folds × the grid of each of `names`. Other settings are the user's."""

    names: tuple[str, ...]
    measures: dict[str, Floats]
    here: tuple[float, ...]  # where the user's settings lie, counted in cells

    def mean(self, measure: str) -> Floats:
        return self.measures[measure].mean(axis=0)

    def standard_error(self, measure: str) -> Floats:
        by_fold = self.measures[measure]
        return by_fold.std(axis=0, ddof=1) / np.sqrt(len(by_fold))

    @property
    def best(self) -> tuple[int, ...]:
        rho = np.log(self.mean("rho")).round(9)  # values that are equal on paper stay equal
        offsets = np.moveaxis(np.indices(rho.shape), 0, -1) - self.here
        # Along a line of equal ρ every cell is the same model, so the nearest is offered.
        return best_cell(self.mean("accuracy"), rho, -np.linalg.norm(offsets, axis=-1))

    @property
    def near_best(self) -> Bools:
        """Within one standard error of the best."""
        accuracy = self.mean("accuracy")
        return accuracy >= accuracy[self.best] - self.standard_error("accuracy")[self.best] - 1e-12

    def values_at(self, cell: tuple[int, ...]) -> dict[str, float]:
        return {name: GRIDS[name][index] for name, index in zip(self.names, cell, strict=True)}


def position_on_grid(name: str, value: float) -> float:
    """Where a value lies, counted in cells. One beyond the grid is put on its edge."""
    grid = GRIDS[name]
    return float(
        np.interp(np.log(value), np.log(grid), np.arange(len(grid)), -0.45, len(grid) - 0.55)
    )


def landscape(
    stages: Stages, names: tuple[str, ...], report: Callable[[float], object] = lambda share: None
) -> Landscape:
    """With no names, the user's own settings. `report` hears the share of the work that is done."""
    here = tuple(position_on_grid(name, getattr(stages.settings, name)) for name in names)
    stages = stages.overall().changed(solver="auto", **dict.fromkeys(names, 1.0))
    grids = {name: GRIDS[name] for name in names}
    sigmas = grids.pop("sigma", (stages.settings.sigma,))
    tables = []
    for done, sigma in enumerate(sigmas):
        tables.append(_fold_tables(stages.changed(sigma=sigma), grids))
        report((done + 1) / len(sigmas))
    varied = [1 + _ORDER.index(name) for name in names]
    measures = {}
    for position, measure in enumerate(MEASURES):
        whole = np.stack([table[:, position] for table in tables], axis=1)
        whole = np.moveaxis(whole, varied, range(1, 1 + len(names)))
        measures[measure] = whole.reshape(whole.shape[: 1 + len(names)])
    return Landscape(names, measures, here)


def _fold_tables(stages: Stages, grids: dict[str, tuple[float, ...]]) -> Floats:
    """Over folds × MEASURES × β × γ × τ × λ."""

    def measure() -> Floats:
        with one_thread_if_small(len(stages.split.train) ** 2):
            folds = embedded_folds(stages, LEARNED)
            return np.array(
                [list(sweep(fold, stages.settings, **grids).values()) for fold in folds]
            )

    key = ("landscape", stages.similarity_key(LEARNED), stages.settings.lam, frozenset(grids))
    return stages.cached(key, measure).value
