"""The landmarks' weights, as plain numbers."""

from dataclasses import dataclass

import numpy as np

from goodsim.datasets.dataset import row_numbers
from goodsim.experiment.stages import Stages, Trained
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


def landmark_view(stages: Stages, trained: dict[Description, Trained]) -> LandmarkView:
    paths = {
        method: stages.for_shown_class(each.classifier.paths) for method, each in trained.items()
    }
    return LandmarkView(
        stages.split.train,
        row_numbers(stages.dataset)[stages.split.train],
        {method: path.alphas[0] for method, path in paths.items()},
        next(iter(paths.values())).lambda_max,
    )
