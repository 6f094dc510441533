"""Why some cells of the study differ from the paper's: one change at a time, on the same splits.

Fixed values are shown on test rows to explain, and choose nothing.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from benchmarks.common import print_header, print_row
from goodsim.experiment.scores import method_scores
from goodsim.experiment.search import CLASSIFIERS
from goodsim.methods.description import PAPER
from goodsim.study.options import Options
from goodsim.study.protocol import SplitJob, protocol_choices, stages_of

# A dataset, a method, what is changed before the protocol chooses, and what is fixed after it.
VARIANTS: list[tuple[str, str, dict[str, Any], dict[str, Any]]] = [
    ("breast", "K_A", {"scaling": "box"}, {}),
    ("breast", "K_A", {}, {"beta": 1e-2, "gamma": 1e-2, "tau": 1.0, "lam": 1.0}),
    ("breast", "K_A", {}, {"beta": 1.0, "gamma": 1e-2, "tau": 1.0, "lam": 1.0}),
    ("ionosphere", "K_I", {"scaling": "box"}, {}),
    ("ionosphere", "LMNN-KPCA", {"lmnn_ridge": 0.0}, {}),
    ("ionosphere", "LMNN-KPCA", {"scaling": "box"}, {}),
    ("pima", "LMNN", {"lmnn_ridge": 0.0}, {}),
    ("pima", "LMNN", {}, {"lam": 1e-3}),
    ("pima", "LMNN", {}, {"lam": 10.0}),
    ("pima", "K_I", {"scaling": "box"}, {}),
    ("pima", "LMNN-KPCA", {"scaling": "box"}, {}),
]


def _scores(job: SplitJob, name: str, fixed: dict[str, Any]) -> list[float]:
    stages = stages_of(job)
    (method,) = (each for each in stages.compared if each.name == name)
    choices = (
        dict.fromkeys(CLASSIFIERS, fixed) if fixed else protocol_choices(stages, method, PAPER)
    )
    linear, neighbors = method_scores(stages, method, choices)
    return [100 * linear.accuracy.value, linear.size or 0, 100 * neighbors.accuracy.value]


def departures() -> None:
    print_header("Departures", "set", "method", "change", "linear", "size", "3-NN")
    for name, method, changed, fixed in VARIANTS:
        jobs = [
            replace(job, settings=job.settings.replace(**changed))
            for job in Options((name,)).jobs()
        ]
        scores = Parallel(-1)(delayed(_scores)(job, method, fixed) for job in jobs)
        change = ", ".join(f"{key} = {value}" for key, value in (changed | fixed).items())
        print_row(name, method, change, *(f"{mean:.2f}" for mean in np.mean(scores, axis=0)))
