"""The reliability curve: predicted probabilities against the shares among the test rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from goodsim.datasets.dataset import Dataset, by_row_fields
from goodsim.experiment.fitting import calibrated_model, model_key
from goodsim.experiment.stages import Stages, once_for
from goodsim.experiment.statistics import Accuracy
from goodsim.models.classifiers.sllc import has_probabilities
from goodsim.solvers.arrays import Bools, Floats

# Test rows are grouped by probability, into equal intervals: fewer of them where rows are few.
FEWEST_GROUPS, MOST_GROUPS, ROWS_TO_A_GROUP = 3, 10, 40
# The share of a smaller group says next to nothing, so it joins the next.
SMALLEST_GROUP = 10


@dataclass(frozen=True)
class ProbabilityGroup:
    """Test rows with about the same probability of being of one class."""

    size: int
    probability: float  # their mean
    share: Accuracy  # of those that are of the class

    @property
    def gap(self) -> float:
        return abs(self.share.value - self.probability)


@dataclass(frozen=True)
class Reliability:
    groups: list[ProbabilityGroup]  # by rising probability

    @classmethod
    def of(cls, probabilities: Floats, is_of_class: Bools) -> Self:
        n_groups = np.clip(len(probabilities) // ROWS_TO_A_GROUP, FEWEST_GROUPS, MOST_GROUPS)
        places = np.minimum((probabilities * n_groups).astype(int), n_groups - 1)
        for place in range(n_groups - 1):
            if np.count_nonzero(places == place) < SMALLEST_GROUP:
                places[places == place] += 1
        is_last = places == n_groups - 1
        if np.count_nonzero(is_last) < SMALLEST_GROUP and not is_last.all():
            places[is_last] = places[~is_last].max()
        groups = []
        for rows in (places == place for place in np.unique(places)):
            share = Accuracy.of(is_of_class[rows])
            groups.append(ProbabilityGroup(int(rows.sum()), probabilities[rows].mean(), share))
        return cls(groups)

    @property
    def mean_gap(self) -> float:
        """The expected calibration error: the mean over rows of their group's gap."""
        gaps, sizes = zip(*((group.gap, group.size) for group in self.groups), strict=True)
        return float(np.average(gaps, weights=sizes))


@once_for(lambda stages: model_key(stages.settings))
def _test_probabilities(stages: Stages) -> Floats | None:
    data, split = stages.dataset, stages.split
    training = Dataset(**by_row_fields(data, split.train))
    # Both solvers find the same A.
    model = calibrated_model(training, stages.settings.replace(solver="auto"))
    return model.predict_proba(data.X.iloc[split.test]) if has_probabilities(model) else None


def reliability(stages: Stages) -> Reliability | None:
    """Measure the saved model's curve: for the positive class, or of many the predicted one.

    It is None if the training rows are too few to calibrate on.
    """
    if (by_class := _test_probabilities(stages)) is None:
        return None
    if stages.split.labels.has_many_classes:
        trained = np.unique(stages.training_labels.codes)
        is_right = trained[by_class.argmax(axis=1)] == stages.test_labels.codes
        return Reliability.of(by_class.max(axis=1), is_right)
    return Reliability.of(by_class[:, stages.split.labels.positive], stages.test_labels.signs > 0)
