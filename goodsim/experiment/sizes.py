"""How much a trained method must keep in order to predict."""

from collections.abc import Sequence

import numpy as np

from goodsim.experiment.stages import Stages
from goodsim.methods.description import Description, Fit
from goodsim.methods.spaces import Space
from goodsim.models.columns.embedding import KernelEmbedding, numbers_stored

BYTES_PER_NUMBER = 8


def bytes_of(stages: Stages, space: Space, n_numbers: int) -> int:
    """The size of so many numbers, and of what maps a raw row into the space."""
    mapping = stages.mapped(space).value.mapping
    of_kernel = numbers_stored(mapping) if isinstance(mapping, KernelEmbedding) else 0
    of_scaling = 2 * stages.split.X.shape[1]
    return BYTES_PER_NUMBER * (of_scaling + of_kernel + n_numbers)


def method_bytes(
    stages: Stages, method: Description, fits: Sequence[Fit], n_rows: int, n_weights: int
) -> int | None:
    """The size of a method that keeps so many rows. None if its similarity's is not known."""
    matrices = [fit.matrix for fit in fits if fit.matrix]
    if len(matrices) < len(fits):
        return None
    of_rows = n_rows * stages.rows(method).shape[1] + n_weights
    return bytes_of(stages, method.space, of_rows + sum(each.n_numbers for each in matrices))


def linear_bytes(stages: Stages, method: Description) -> int | None:
    trained = stages.trained(method).value
    paths, n_rows = trained.classifier.paths, int(trained.classifier.sizes[0])
    n_weights = sum(int(np.count_nonzero(path.alphas[0])) for path in paths)
    if method.own_classifier:  # a weight for each landmark, and an intercept for each class
        n_weights = n_rows + len(stages.split.labels.names)
    return method_bytes(stages, method, trained.fits, n_rows, n_weights)
