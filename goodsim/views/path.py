"""Which sliders update while dragged, and the runs along a method's fast path."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from goodsim.errors import collect_notes
from goodsim.experiment.run import Run, describe_run
from goodsim.experiment.stages import Stages
from goodsim.methods.description import TOO_LARGE
from goodsim.methods.parameters import LAMBDA, SIGMA
from goodsim.solvers.arrays import Ints

# Training rows × components × linear programs. Beyond it, a frame takes about a second.
MAX_LIVE_LANDMARK_WORK = 150_000


@dataclass(frozen=True)
class Path:
    """The runs at every combination of some sliders' stops."""

    stops: dict[str, list[float]]
    index: Ints  # over the stops of each slider: the position in `runs`
    # One for each distinct similarity, at the first stops that have it.
    runs: Iterator[Run]


def why_not_live(stages: Stages) -> dict[str, str]:
    """Give the reason for each slider that is too slow to update while it is dragged."""
    method, labels = stages.subject, stages.training_labels
    if method.as_given:  # its cost is unknown, and it need not be safe in threads
        return dict.fromkeys(method.sliders, "")
    rows, explain = stages.training_rows(method), method.why_not_live
    if reason := explain and explain(method.with_fixed_values(stages.values), rows, labels):
        return dict.fromkeys(method.sliders, reason)
    reasons = {}
    if method.parameters and not (method.fast_path or method.start):
        refitting = (each for each in method.tunable if each != LAMBDA.name)
        reasons = dict.fromkeys(refitting, f"{method.name} is fitted when you release a slider.")
    n_programs = 1 if stages.fit(method).has_rank_one else len(labels.one_vs_rest)
    if rows.size * n_programs > MAX_LIVE_LANDMARK_WORK:
        reasons |= dict.fromkeys((SIGMA.name, LAMBDA.name), TOO_LARGE)
    return reasons


def path_stops(stages: Stages) -> dict[str, list[float]]:
    """List the stops of each slider on the fast path, including its current value."""
    on_path = [each for each in stages.subject.parameters if each.is_on_path]
    return {each.name: sorted({*each.stops, stages.values[each.name]}) for each in on_path}


def has_path(stages: Stages) -> bool:
    stops = path_stops(stages)
    return bool(stops) and not set(stops) & set(why_not_live(stages))


def path_key(stages: Stages) -> Hashable:
    """Make a cache key that ignores the positions of the path's own sliders."""
    stops = path_stops(stages)
    others = stages.changed(**dict.fromkeys(stops, 1.0)).key(stages.subject)
    return others, stages.split.labels.positive, stages.settings.lam, *map(tuple, stops.values())


def solve_path(stages: Stages, stops: dict[str, list[float]] | None = None) -> Path:
    """Solve at every combination of these stops; by default, of all."""
    method, stops = stages.subject, stops or path_stops(stages)
    cells = [dict(zip(stops, at, strict=True)) for at in product(*stops.values())]
    rows, labels = stages.training_rows(method), stages.training_labels
    fitted = method.fit_many([{**stages.values, **cell} for cell in cells], rows, labels)
    similarities = [[id(fit.similarity) for fit in fits] for fits in fitted]
    _, firsts, index = np.unique(similarities, axis=0, return_index=True, return_inverse=True)
    order = np.argsort(firsts)

    def run_at(position: int) -> Run:
        moved, fits = stages.changed(**cells[position]), fitted[position]
        with collect_notes() as notes:
            trained = moved.train(method, fits, [stages.settings.lam])
        own = dict.fromkeys(note for fit in fits for note in fit.notes)
        return describe_run(moved, trained, [*stages.mapped(method.space).notes, *own, *notes])

    index = np.argsort(order)[index].reshape([len(each) for each in stops.values()])
    return Path(stops, index, map(run_at, firsts[order]))
