"""The first settings for a user's table, from a quick search on its training rows."""

from typing import Any

import numpy as np

from goodsim.datasets.dataset import Dataset
from goodsim.errors import collect_notes
from goodsim.experiment.split import labels_to_split
from goodsim.jobs import computing
from goodsim.methods.parameters import BETA
from goodsim.models.classifiers.sllc import SLLC
from goodsim.models.folds import stratified_split
from goodsim.models.tuning.grid_search import Report
from goodsim.models.tuning.search import tune_sllc


def initial_values(dataset: Dataset, report: Report = lambda share: None) -> dict[str, Any]:
    """Search quickly, on the training rows of seed 0, for a model that is small enough to draw."""
    labels = labels_to_split(dataset)
    train, _ = stratified_split(labels, seed=0)
    table, training = dataset.X.iloc[train], labels.take(train)
    with computing(), collect_notes():
        tuning = tune_sllc(SLLC(random_state=0), table, training, is_quick=True, report=report)
    if not (best := tuning.parameters):
        return {}
    return best | {"beta": float(np.clip(best["beta"], BETA.stops[0], BETA.stops[-1]))}
