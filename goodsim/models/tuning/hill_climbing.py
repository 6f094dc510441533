"""Hill climbing, the search that needs no grid, over the scaling, the components, σ and β.

It starts where most tables do well, tries the neighbours of the best candidate so far, and stops
when none is better. That takes about a dozen candidates.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from math import isqrt, log, sqrt
from typing import Any

import numpy as np

from goodsim.models.columns.embedding import EXACT_ROWS, default_components
from goodsim.models.tuning.gram import GramTrials, is_plain_svm
from goodsim.models.tuning.grid_search import Report
from goodsim.models.tuning.refitting import refitted_trials
from goodsim.models.tuning.trials import Trial, TuningTask
from goodsim.solvers.penalties import PENALTIES
from goodsim.solvers.threads import one_thread_if_small

SEARCHED = ("attribute_scaling", "n_components", "sigma", "beta")
SEARCH_ROWS = 1500
USUAL_TRIALS = 12

FIRST_SIGMAS, NARROWEST, WIDEST = (1.0, 0.5, 2.0, 0.25), 1 / 16, 8.0
# The penalty's strength is searched as an SVM's C, which unlike β does not depend on ‖μ‖. The best
# C grows with σ², so it is USUAL_C σ², times C_STEP for each level. Beyond LARGEST_C it is slow.
USUAL_C, C_STEP, LEVELS, LARGEST_C = 16.0, 4.0, range(-3, 4), 5000.0
# One class against so many others is a small one, which takes a larger C: the start is a level up.
MANY_CLASSES = 6
# A rare class's few rows choose noisily. So its search favours a smooth model, and each step away
# from that must gain RARE_GAIN / √(the class's rows) in AUC.
RARE_SIGMA, RARE_C, RARE_LEVELS, RARE_GAIN = 4.0, 0.25, range(-5, 4), 0.05
# With large groups, accuracy is too noisy to choose by, and each error counts several times
# in the loss. The search then goes by log loss, and starts a level down. Each step away from
# a smooth model must gain GROUPED_GAIN, over the root of the number of groups.
GROUPED_SIGMA, GROUPED_C, GROUPED_GAIN = 2.0, 4.0, 0.25
# Where there is no such C, all of these are tried, at the default γ. The strongest come first.
BETAS, BETAS_GAMMA = (100.0, 10.0, 1.0, 0.1, 0.01, 0.001), 0.01

# Three for each attribute are too few for fine shapes in few attributes.
MORE_COMPONENTS = 48
# What a fit may take: the cells of its matrices A and of its embedded rows, and its products.
MATRIX_CELLS, EMBEDDED_CELLS, PRODUCTS = 50_000_000, 7_500_000, 10_000_000_000


def affordable_components(n_rows: int, n_attributes: int, n_matrices: int) -> int | str:
    """All components, or as many as time and memory allow."""
    most = min(SEARCH_ROWS, isqrt(MATRIX_CELLS // n_matrices))
    if n_rows <= EXACT_ROWS:
        return "all" if n_rows <= most else most
    # A sample's components take four rows each.
    most = min(EXACT_ROWS // 4, EMBEDDED_CELLS // n_rows, isqrt(PRODUCTS // n_rows // n_matrices))
    return max(most, min(default_components(n_attributes), MORE_COMPONENTS))


@dataclass(frozen=True)
class _Candidate:
    attribute_scaling: str
    n_components: int | str | None
    sigma: float
    level: int = 0  # of C; or where there is none, the place among BETAS

    @property
    def embedding(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in SEARCHED if name != "beta"}

    @property
    def c(self) -> float:
        return USUAL_C * max(self.sigma, 0.5) ** 2 * C_STEP**self.level


def hill_climb(
    task: TuningTask, free: Collection[str], report: Report, *, few_components_only: bool = False
) -> list[Trial]:
    """Choose the `free` parameters. Give every trial that was made, the best first.

    `report` gets a guess at the share done.
    """
    with one_thread_if_small(len(task.rows) ** 2):
        search = _HillClimber(task, free, few_components_only, report)
        search.run()
    ranked = (search.trials[at] for at in sorted(search.trials, key=search.rank_key, reverse=True))
    return [
        replace(trial, parameters={name: trial.parameters[name] for name in search.free})
        for trial in ranked
    ]


class _HillClimber:
    def __init__(
        self, task: TuningTask, free: Collection[str], few_components_only: bool, report: Report
    ) -> None:
        model, n_attributes = task.template, task.rows.shape[1]
        unused = ("sigma", "n_components") if model.kernel == "none" else ()
        self.free = [name for name in SEARCHED if name in free and name not in unused]
        self.task, self.report = task, report
        self.uses_c = is_plain_svm(model) and "beta" in free
        self.levels = RARE_LEVELS if task.is_rare else LEVELS
        is_grouped = task.labels.has_large_groups
        self.has_few_groups = is_grouped and task.scoring is None and not task.is_rare
        self.trials: dict[_Candidate, Trial] = {}
        self._gram_trials = lru_cache(maxsize=4)(lambda at: GramTrials(task, at.embedding))

        # These leave A small enough to draw, and every solver quick.
        usual = default_components(n_attributes)
        components: Sequence[Any]
        components = [MORE_COMPONENTS, usual] if 2 * usual <= MORE_COMPONENTS else [usual]
        if self.uses_c and not few_components_only:
            n_matrices = len(task.labels.one_vs_rest)
            components = [affordable_components(task.n_final_rows, n_attributes, n_matrices)]
        self.components = self._choices("n_components", components)
        self.scalings = self._choices("attribute_scaling", ["robust", "range"])

    def _choices(self, name: str, usual: Sequence[Any]) -> Sequence[Any]:
        return usual if name in self.free else [getattr(self.task.template, name)]

    def rank_key(self, candidate: _Candidate) -> tuple[float, ...]:
        """Of equal scores, fewer components win, and then the wider margins on held-out rows."""
        trial, fewer = self.trials[candidate], self.components.index(candidate.n_components)
        score = trial.mean_score if trial.auc is None else trial.auc
        if self.has_few_groups:
            steps = abs(log(candidate.sigma / GROUPED_SIGMA, 2))
            steps += abs(log(candidate.c / GROUPED_C, C_STEP)) if self.uses_c else 0
            cost = steps * GROUPED_GAIN / sqrt(self.task.labels.n_groups)
            score = -trial.held_out.log_loss - cost
        if self.task.is_rare:
            steps = abs(log(candidate.sigma**2 / RARE_SIGMA**2, 2))
            steps += abs(log(candidate.c / RARE_C, C_STEP)) if self.uses_c else candidate.level
            score -= steps * RARE_GAIN / sqrt(np.bincount(self.task.labels.codes).min())
        return round(score, 12), fewer, -round(trial.held_out.hinge_loss, 9)

    @property
    def best(self) -> _Candidate:
        return max(self.trials, key=self.rank_key)

    def run(self) -> None:
        level = int(self.uses_c and len(self.task.labels.names) >= MANY_CLASSES)
        level -= self.uses_c and self.has_few_groups
        levels = (-4, -2) if self.uses_c and self.task.is_rare else (level,)
        for level, sigma in product(levels, self._choices("sigma", FIRST_SIGMAS)):
            self._try(_Candidate(self.scalings[0], self.components[0], sigma, level))
        self._climb()
        others = {"attribute_scaling": self.scalings, "n_components": self.components}
        for name, choices in others.items():
            for choice in choices[1:]:
                self._try(replace(self.best, **{name: choice}))
                self._climb()

    def _climb(self) -> None:
        start = None
        while start != self.best:
            start = centre = self.best
            for level in (centre.level - 1, centre.level + 1) if self.uses_c else ():
                self._try(replace(centre, level=level))
            if self.best == centre and "sigma" in self.free:
                for sigma in (centre.sigma / 2, centre.sigma * 2):
                    if NARROWEST <= sigma <= WIDEST:
                        self._try(replace(centre, sigma=sigma))

    def _try(self, candidate: _Candidate) -> None:
        at_level_0 = replace(candidate, level=0)
        if (candidate if self.uses_c else at_level_0) in self.trials:
            return
        has_limits = self.uses_c and self.trials
        if has_limits and (candidate.level not in self.levels or candidate.c > LARGEST_C):
            return
        if not self.uses_c:
            path = refitted_trials(self.task, [candidate.embedding], self._betas())
            self.trials |= {replace(candidate, level=at): trial for at, trial in enumerate(path)}
        else:
            quick = self._gram_trials(at_level_0)
            beta = quick.beta_for(min(candidate.c, LARGEST_C))
            if callable(self.task.scoring):  # it may ask anything of the model
                (self.trials[candidate],) = refitted_trials(self.task, [quick.embedding], [beta])
            else:
                self.trials[candidate] = quick.trial(beta)
        n_steps = len(self.trials) if self.uses_c else 1.5 * len(self.trials) / len(self._betas())
        self.report(float(np.tanh(1.5 * n_steps / USUAL_TRIALS)))

    def _betas(self) -> Sequence[float]:
        """β acts through ρ, so its values follow the penalty and γ."""
        model = self.task.template
        stretch = PENALTIES[model.penalty].beta_for(BETAS_GAMMA**2, model.gamma)
        return self._choices("beta", [beta * stretch for beta in BETAS])
