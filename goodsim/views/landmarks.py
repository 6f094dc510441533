"""The data of the landmark chart: the weights of a run's method and of its baseline."""

from dataclasses import dataclass

import numpy as np

from goodsim.datasets.dataset import row_numbers
from goodsim.experiment.run import Run
from goodsim.methods.description import Description
from goodsim.solvers.arrays import Floats, Ints


@dataclass(frozen=True)
class LandmarkView:
    candidates: Ints  # positions among the rows that are shown
    row_numbers: Ints  # and in the whole table
    alphas: dict[Description, Floats]
    lambda_max: float  # of the first method

    def weights(self, method: Description) -> list[tuple[int, float]]:
        """Each landmark's position and α, the heaviest first."""
        alpha = self.alphas[method]
        order = np.argsort(-np.abs(alpha), kind="stable")[: np.count_nonzero(alpha)]
        return list(zip(self.candidates[order].tolist(), alpha[order].tolist(), strict=True))


def landmark_view(result: Run) -> LandmarkView:
    stages, baseline = result.stages, result.baseline
    own = stages.for_shown_class(result.trained.classifier.paths)
    alphas = {result.method: own.alphas[0], baseline: stages.shown_path(baseline).value.alphas[0]}
    train = stages.split.train
    return LandmarkView(train, row_numbers(stages.dataset)[train], alphas, own.lambda_max)
