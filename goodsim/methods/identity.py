"""K_I, the plain similarity."""

import numpy as np

from goodsim import palette
from goodsim.methods.description import Description, Fit, Matrix
from goodsim.methods.looks import Look
from goodsim.methods.spaces import EMBEDDING
from goodsim.models.labels import Labels
from goodsim.models.similarities.identity import IdentitySimilarity
from goodsim.solvers.arrays import Floats


def _learn(model: IdentitySimilarity, rows: Floats, _: Labels) -> Fit:
    return Fit(model.fit(rows), Matrix("I", np.eye(rows.shape[1])))


IDENTITY = Description(
    "K_I",
    "The plain similarity K_I(x, x′) = xᵀx′ learns nothing.",
    IdentitySimilarity,
    EMBEDDING,
    Look(palette.GREEN, "square", "dash"),
    learn=_learn,
)
