"""The run at every position of the live sliders, from the method's fast path."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from goodsim.errors import collect_notes
from goodsim.experiment.stages import Stages
from goodsim.solvers.arrays import Ints
from goodsim.views.runs import Run, describe_run


@dataclass(frozen=True)
class Path:
    stops: dict[str, list[float]]
    index: Ints  # over the stops of each slider: the position in `runs`
    # One for each distinct similarity, at the first stops that have it.
    runs: Iterator[Run]


def live_stops(stages: Stages) -> dict[str, list[float]]:
    """The stops of each live slider, with its present value among them."""
    live = [each for each in stages.subject.parameters if each.is_live]
    return {each.name: sorted({*each.stops, stages.values[each.name]}) for each in live}


def why_not_live(stages: Stages) -> str:
    """Say so if sliders that are usually live are not."""
    method, labels = stages.subject, stages.training_labels
    explain, values = method.why_not_live, method.settled(stages.values)
    return explain(values, stages.training_rows(method), labels) if explain else ""


def is_live(stages: Stages) -> bool:
    return bool(live_stops(stages)) and not why_not_live(stages)


def path_key(stages: Stages) -> Hashable:
    """The same wherever the live sliders stand among their stops."""
    stops = live_stops(stages)
    others = stages.changed(**dict.fromkeys(stops, 1.0)).key(stages.subject)
    return others, stages.split.labels.positive, stages.settings.lam, *map(tuple, stops.values())


def solve_path(stages: Stages) -> Path:
    method, stops = stages.subject, live_stops(stages)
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
