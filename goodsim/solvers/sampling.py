"""Seeded, stratified and nested samples of rows, and weights that balance them."""

import numpy as np
from numpy.random import RandomState

from goodsim.solvers.arrays import Floats, Ints


def stratified_order(labels: Floats | Ints, random: RandomState, power: float = 1.0) -> Ints:
    """Shuffle so that one row of each class leads, and every prefix keeps the classes' shares.

    With a `power` below 1, the shares are in that power of the sizes, which favours small classes.
    """
    position = np.empty(len(labels))
    by_class = np.argsort(labels, kind="stable")
    for rows in np.split(by_class, np.flatnonzero(np.diff(labels[by_class])) + 1):
        members = random.permutation(rows)
        position[members] = (np.arange(len(members)) + 0.5) / len(members) ** power
        position[members[0]] = -1.0
    return np.argsort(position, kind="stable")


def reasonable_points(signs: Floats, tau: float, random: RandomState) -> Ints:
    """⌈τN⌉ rows, and at least one of each class."""
    # Rounding first keeps 0.07 × 100 from becoming 8.
    count = max(2, int(np.ceil(round(tau * len(signs), 9))))
    return np.sort(stratified_order(signs, random)[:count])


def balanced_weights(codes: Ints, counts: Floats) -> Floats:
    """Rescale the rows' counts so that every code has the same total, and their sum is kept."""
    sizes = np.bincount(codes, counts)
    divisors = np.count_nonzero(sizes) * np.where(sizes > 0, sizes, 1.0)
    return counts * sizes.sum() / divisors[codes]


def signed_votes(signs: Floats, counts: Floats, is_balanced: bool) -> Floats:
    """Each reasonable point's ℓ times its weight. If balanced, each side has half the weight."""
    sides = (signs > 0).astype(np.intp)
    return signs * (balanced_weights(sides, counts) if is_balanced else counts)
