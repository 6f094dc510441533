"""The cross-entropy of scores, over classes × rows: that order makes the sums quick."""

import numpy as np

from goodsim.solvers.arrays import Floats


def cross_entropy(scores: Floats, targets: Floats, weights: Floats) -> tuple[float, Floats]:
    """The rows' weighted total against target probabilities, and its gradient in the scores."""
    shifted = np.maximum(scores - scores.max(axis=0), -60)  # smaller powers are slow, and no use
    powers = np.exp(shifted)
    totals = powers.sum(axis=0)
    losses = np.log(totals) + scores.max(axis=0) - (targets * scores).sum(axis=0)
    return float(losses.astype(float) @ weights), (powers / totals - targets) * weights
