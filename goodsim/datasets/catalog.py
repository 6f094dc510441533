"""The datasets that come with goodsim: the bundled tables, and the generated shapes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits, load_iris, load_wine, make_blobs, make_circles, make_moons

from goodsim import rules
from goodsim.datasets.dataset import Dataset, whole_of
from goodsim.errors import DataError
from goodsim.paths import DATA
from goodsim.solvers.arrays import Floats, Ints

Points = tuple[Floats, Ints]  # in the plane, with classes as 0 and 1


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
    sizes, centres = [size - second, second], [[-0.5, -0.3], [0.5, 0.3]]
    return make_blobs(sizes, centers=centres, cluster_std=noise, random_state=seed)


@dataclass(frozen=True)
class CatalogEntry:
    title: str
    about: str
    opening: Mapping[str, Any] = field(default_factory=dict)  # settings that are not the defaults
    generate: Callable[..., Points] | None = None  # None for a table
    options: Mapping[str, Any] = field(default_factory=dict)
    classes: tuple[str, str] = ("class 0", "class 1")
    load: Callable[..., Any] | None = None  # scikit-learn's, for a table that is not in data/
    image_shape: tuple[int, int] | None = None


CATALOG = {
    "moons": CatalogEntry(
        "Moons",
        "Two interlocking half circles that overlap.",
        {"sigma": 0.4, "n_components": 40},
        moons,
        {"size": 500, "noise": 0.25, "seed": 0},
        ("upper", "lower"),
    ),
    "rings": CatalogEntry(
        "Rings",
        "One ring inside another. The paper does not define its Rings, so these are ours.",
        {},
        rings,
        {"size": 1000, "noise": 0.05, "seed": 0},
        ("outer", "inner"),
    ),
    "xor": CatalogEntry(
        "XOR",
        "Four quadrants, with opposite ones in the same class.",
        {},
        xor,
        {"size": 500, "noise": 0.1, "seed": 0},
        ("same sign", "opposite sign"),
    ),
    "spirals": CatalogEntry(
        "Spirals",
        "Two arms wound into each other, which need a narrow kernel and many components.",
        {"sigma": 0.2, "n_components": 64, "beta": 0.1},
        spirals,
        {"size": 600, "noise": 0.03, "seed": 0},
        ("arm 1", "arm 2"),
    ),
    "blobs": CatalogEntry(
        "Blobs",
        "Two round clouds, of sizes that you can make unequal.",
        {},
        blobs,
        {"size": 500, "noise": 0.3, "seed": 0, "balance": 0.5},
        ("left", "right"),
    ),
    "stripes": CatalogEntry(
        "Stripes",
        "Two thin stripes, so close that a point's nearest neighbour is often in the other one.",
        {"sigma": 2.0, "beta": 0.1},
        stripes,
        {"size": 70, "noise": 0.015, "seed": 0},
        ("lower", "upper"),
    ),
    "breast": CatalogEntry(
        "Breast", "Wisconsin breast cytology, from William H. Wolberg. 16 cells are missing."
    ),
    "ionosphere": CatalogEntry(
        "Ionosphere",
        "Radar returns from the ionosphere, from Johns Hopkins University. V2 is constant.",
    ),
    "pima": CatalogEntry(
        "Pima",
        "Diabetes tests, from the US National Institute of Diabetes and Digestive and Kidney "
        "Diseases. Some zeros stand for unknown values, and are kept as published.",
    ),
    "sonar": CatalogEntry(
        "Sonar",
        "Sonar echoes from mines (M) and rocks (R), from Gorman and Sejnowski.",
        {"sigma": 0.5, "beta": 0.1},
    ),
    "iris": CatalogEntry(
        "Iris",
        "Three species of iris, measured by Edgar Anderson and published by R. A. Fisher.",
        {"positive_class": "versicolor"},
        load=load_iris,
    ),
    "wine": CatalogEntry(
        "Wine",
        "The chemistry of wines from three Italian cultivars, from Forina and colleagues.",
        load=load_wine,
    ),
    "digits": CatalogEntry(
        "Digits",
        "Handwritten digits of 8 × 8 pixels, from Alpaydin and Kaynak.",
        {"sigma": 0.5, "n_components": 64, "beta": 0.1},
        load=load_digits,
        image_shape=(8, 8),
    ),
}

PAPER_SETS = ("breast", "ionosphere", "rings", "pima")

_OPTION_RULES = {
    "size": rules.whole_number(4),
    "noise": rules.NOT_NEGATIVE,
    "seed": rules.SEED,
    "balance": rules.number("a number between 0 and 1", lambda value: 0 < value < 1),
}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BundledDataset(Dataset):
    """A dataset from the catalog, with its key there."""

    key: str


def bundled_settings(dataset: Dataset) -> Mapping[str, Any] | None:
    """The settings at which a bundled set is learned well. None for any other table."""
    whole = whole_of(dataset)
    return CATALOG[whole.key].opening if isinstance(whole, BundledDataset) else None


def load_dataset(
    name: str,
    *,
    size: int | None = None,
    noise: float | None = None,
    seed: int | None = None,
    balance: float | None = None,
) -> Dataset:
    """Load or generate a dataset that comes with goodsim. Nothing is downloaded.

    data/README.md gives the sources of the tables of two classes. The others are scikit-learn's.

    Parameters
    ----------
    name : str
        In upper or lower case, one of

        - the tables of two classes: "breast", "ionosphere", "pima" and "sonar";
        - the tables of more: "iris", "wine" and "digits";
        - the generated sets, of two classes in the plane: "moons", "rings", "xor", "spirals",
          "blobs" and "stripes". Only these take the other parameters.
    size : int or None, default=None
        How many rows to generate, at least 4. None is 1,000 for "rings", 600 for "spirals", 70
        for "stripes" and 500 for the others.
    noise : float or None, default=None
        The standard deviation of the Gaussian noise on each coordinate. None is 0.25 for "moons",
        0.05 for "rings", 0.1 for "xor", 0.03 for "spirals", 0.3 for "blobs" and 0.015 for
        "stripes".
    seed : int or None, default=None
        Draws the points. None acts as 0.
    balance : float or None, default=None
        For "blobs" alone, the share of rows in the second class. None is 0.5.

    Returns
    -------
    dataset : Dataset
        The attributes `X` and the labels `y`, with a description in `notes`.

    Raises
    ------
    DataError
        If there is no such dataset, or it does not take an option that is given.

    Examples
    --------
    >>> from goodsim import load_dataset
    >>> load_dataset("sonar")
    <Dataset Sonar, 208 rows × 60 (M: 111, R: 97)>
    >>> load_dataset("blobs", size=100, balance=0.2)
    <Dataset Blobs, 100 rows × 2 (left: 80, right: 20)>
    """
    key = str(name).lower()
    if key not in CATALOG:
        raise DataError(f"There is no dataset named {name!r}. Choose from {', '.join(CATALOG)}.")
    entry = CATALOG[key]
    options = dict(entry.options)
    for option, value in {"size": size, "noise": noise, "seed": seed, "balance": balance}.items():
        if value is not None:
            if option not in options:
                takes = ", ".join(options) or "none, being a fixed table"
                raise DataError(f"{entry.title} has no option {option}. It takes {takes}.")
            _OPTION_RULES[option].check(option, value)
            options[option] = value

    if entry.load is not None:
        table = entry.load(as_frame=True)
        X, y = table.data, pd.Series(table.target_names[table.target], name="class")
    elif entry.generate is None:
        table = pd.read_csv(DATA / f"{key}.csv")
        X, y = table.iloc[:, :-1], table.iloc[:, -1]
    else:
        points, codes = entry.generate(**options)
        X = pd.DataFrame(points, columns=["x1", "x2"])
        y = pd.Series(np.array(entry.classes)[codes], name="class")
    notes, shape = (entry.about,), entry.image_shape
    return BundledDataset(X, y, notes=notes, name=entry.title, key=key, image_shape=shape)
