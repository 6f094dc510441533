"""The run's results as tables to download."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from goodsim.evaluation import performance
from goodsim.experiment.stages import Stages
from goodsim.methods.catalog import LEARNED, PLAIN
from goodsim.views import decision as views


def _predictions(stages: Stages) -> pd.DataFrame:
    return performance.predictions(stages, np.arange(len(stages.split.X)))


def _matrix(stages: Stages) -> pd.DataFrame:
    A = stages.similarity(LEARNED).value.A_
    return pd.DataFrame(A, columns=[f"component {at + 1}" for at in range(len(A))])


def _margins(stages: Stages) -> pd.DataFrame:
    view, rows = views.margin_view(stages), np.arange(len(stages.split.X))
    results = {
        "part": np.where(view.is_test, "test", "training"),
        "margin": view.learned * stages.settings.gamma,
        "margin / gamma": view.learned,
        "is reasonable": np.isin(rows, views.reasonable_rows(stages)),
    }
    return views.with_originals(stages, pd.DataFrame(results), rows)


def _landmarks(stages: Stages) -> pd.DataFrame:
    lam = stages.settings.lam
    solved = {method: stages.classifier(method, lam).value for method in (LEARNED, PLAIN)}
    return views.landmark_view(stages, solved).table


TABLES: dict[str, Callable[[Stages], pd.DataFrame]] = {
    "predictions": _predictions,
    "A": _matrix,
    "margins": _margins,
    "landmarks": _landmarks,
}
