"""A method's online rule, point by point: what "Watch it learn" plays."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from goodsim.errors import collect_notes
from goodsim.experiment.run import Run, describe_run
from goodsim.experiment.stages import Stages, once_for
from goodsim.methods.description import Fit
from goodsim.solvers.arrays import Ints

PASSES = 20
# After this many points, one more changes too little to see, so each step takes a share more.
SINGLE_STEPS, GROWTH = 150, 1.04


@dataclass(frozen=True)
class Replay:
    order: Ints  # of the points as they are seen, over all passes, as positions in the table
    n_seen: list[int]  # after each step
    objectives: list[float]  # of program (2) on all training points
    runs: Iterator[Run]


def exact_stages(stages: Stages) -> Stages:
    """Change to the settings whose exact solution the online rule approaches."""
    assert stages.subject.online
    return stages.changed(**stages.subject.online.settings)


def step_ends(n_points: int) -> list[int]:
    """How many points have been seen after each step."""
    ends = list(range(1, min(SINGLE_STEPS, n_points) + 1))
    while ends[-1] < n_points:
        ends.append(min(n_points, int(ends[-1] * GROWTH)))
    return ends


def replay(stages: Stages, ends: list[int]) -> Replay:
    """Run the online rule in steps. `ends` has the points seen after each: see `step_ends`."""
    stages = exact_stages(stages)
    method, labels = stages.subject, stages.training_labels
    rows = stages.training_rows(method)
    assert method.online
    random = np.random.RandomState(stages.settings.seed)
    order = np.concatenate([random.permutation(len(rows)) for _ in range(PASSES)])
    batches = np.split(order, ends)[:-1]
    fit_batches, problems = method.online.fit_batches, method.problems(labels)
    by_class = [fit_batches(stages.values, rows, problem, batches) for problem in problems]

    def run_of(*fits: Fit) -> Run:
        steps = [replace(fit, is_partial=True) for fit in fits]
        with collect_notes():  # early steps would have caveats, which come and go as it plays
            trained = stages.train(method, steps, [stages.settings.lam])
        return describe_run(stages, trained, [])

    objectives = [fit.objective for fit in stages.for_shown_class(by_class)]
    return Replay(stages.split.train[order], ends, objectives, map(run_of, *by_class))


@dataclass(frozen=True)
class OnlineResult:
    accuracy: float  # on the test points
    relative_cost: float  # the loss plus the penalty, as a multiple of the exact solve's


@once_for(lambda stages, n_passes: (exact_stages(stages).settings, n_passes))
def after_passes(stages: Stages, n_passes: int) -> OnlineResult:
    exact, played = exact_stages(stages), replay(stages, [n_passes * len(stages.split.train)])
    cost = played.objectives[0] / exact.fit(exact.subject).objective
    return OnlineResult(next(played.runs).accuracy.value, cost)
