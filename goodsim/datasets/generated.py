"""Two-dimensional shapes. Each function gives points, and classes as 0 and 1."""

import numpy as np
from sklearn.datasets import make_blobs, make_circles, make_moons

from goodsim.solvers.arrays import Floats, Ints

Points = tuple[Floats, Ints]


def rings(size: int, noise: float, seed: int) -> Points:
    return make_circles(size, noise=noise, factor=0.5, random_state=seed)


def moons(size: int, noise: float, seed: int) -> Points:
    return make_moons(size, noise=noise, random_state=seed)


def xor(size: int, noise: float, seed: int) -> Points:
    random = np.random.RandomState(seed)
    quadrant = random.permutation(size) % 4
    corners = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])[quadrant]
    points = corners * random.uniform(0.1, 1.0, (size, 2))
    return points + noise * random.standard_normal((size, 2)), quadrant % 2


def spirals(size: int, noise: float, seed: int) -> Points:
    random = np.random.RandomState(seed)
    arm = random.permutation(size) % 2
    radius = np.sqrt(random.uniform(0.01, 1.0, size))  # evenly along the arm's length
    angle = 3.5 * np.pi * radius + np.pi * arm
    points = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return points + noise * random.standard_normal((size, 2)), arm


def stripes(size: int, noise: float, seed: int) -> Points:
    random = np.random.RandomState(seed)
    stripe = random.permutation(size) % 2
    along, across = random.uniform(-1, 1, size), 0.11 * (stripe - 0.5)
    points = np.column_stack([along - across, along + across]) / np.sqrt(2)
    return points + noise * random.standard_normal((size, 2)), stripe


def blobs(size: int, noise: float, seed: int, balance: float) -> Points:
    second = int(np.clip(round(balance * size), 1, size - 1))
    centres = [[-0.5, -0.3], [0.5, 0.3]]
    return make_blobs(
        [size - second, second], centers=centres, cluster_std=noise, random_state=seed
    )
