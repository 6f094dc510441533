"""A table with its labels."""

import hashlib
import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from goodsim import column_kinds as kinds
from goodsim.errors import DataError
from goodsim.rules import IMAGE_SHAPE, whole_number
from goodsim.solvers.arrays import Ints
from goodsim.solvers.sampling import stratified_order
from goodsim.tables import dense, named_table, plain_frame, table_with_text
from goodsim.text import cell, first_few, html_table

# A sample keeps this many rows of a rare class, but gives it no more than one row in RARE_ONE_IN.
RARE_CLASS_ROWS, RARE_ONE_IN = 50, 30
# What a column can be, other than an attribute or the label.
ROLES = ("groups", "order", "show")


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A table of attributes with a label for each row, for `run`, `compare` and `explore`.

    `load_dataset` and `read_dataset` give one, and `Dataset(X, y)` wraps your own data. Its
    attributes are named as its parameters are. `X` is then a DataFrame, and `y` a Series.

    Parameters
    ----------
    X : table or array-like of shape (n_samples, n_features)
        The attributes, of any kind in docs/columns.md, and with any gaps: a pandas, Polars or Arrow
        table, a list of dicts, an array or a sparse matrix. Columns without names are named "x1",
        "x2" and so on.
    y : array-like of shape (n_samples,)
        The labels, matched to the rows by position.
    notes : tuple of str, default=()
        What to know of the data, such as its source or the guesses made in reading it.
    name : str, default="Your data"
        The title under which it is shown.
    groups : str, array-like of shape (n_samples,) or None, default=None
        Each row's group, such as its subject, whose rows stay on one side of every split. A name
        takes that column out of `X`.
    order : str, array-like of shape (n_samples,) or None, default=None
        Each row's time, as numbers or dates. The test rows are then the latest, and folds go
        forward in time. A name takes that column out of `X`, but for dates' hours, weekdays and
        seasons.
    show : str, array-like of shape (n_samples,) or None, default=None
        What stands for each row in the views, such as the sentence beside its embedding. A name
        takes that column out of `X`. None shows the first column of text, if there is one.
    image_shape : tuple of int or None, default=None
        Says that the attributes are a picture's pixels, line by line, and has the views draw it:
        (height, width), or (height, width, 3) for colour.

    Examples
    --------
    >>> from goodsim import Dataset
    >>> data = Dataset([[4, 30], [5, 25], [3, 4]], ["dog", "dog", "cat"], name="Pets")
    >>> data
    <Dataset Pets, 3 rows × 2 (dog: 2, cat: 1)>
    >>> list(data.X.columns)
    ['x1', 'x2']
    """

    X: pd.DataFrame
    y: pd.Series
    notes: tuple[str, ...] = field(default=(), kw_only=True)
    name: str = field(default="Your data", kw_only=True)
    groups: Any = field(default=None, kw_only=True)
    order: Any = field(default=None, kw_only=True)
    show: Any = field(default=None, kw_only=True)
    image_shape: Any = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        X, y = _as_table(self.X), _as_labels(self.y)
        if len(X) != len(y):
            raise DataError(f"X has {len(X)} rows and y has {len(y)} labels. Give one for each.")
        named = {role: it for role in ROLES if isinstance(it := getattr(self, role), str)}
        for role in ROLES:
            object.__setattr__(self, role, _by_row(getattr(self, role), role, X))
        if "order" in named and kinds.kind_of(X, named["order"]) in (kinds.DATE, kinds.ORDER):
            X = kinds.with_stated(X, {named.pop("order"): kinds.ORDER})
        object.__setattr__(self, "X", X.drop(columns=list(named.values())) if named else X)
        if self.image_shape is not None:
            object.__setattr__(self, "image_shape", _checked_shape(self.image_shape, self.X))
        object.__setattr__(self, "y", y)

    def sample(self, size: int) -> "Dataset":
        """Take a stratified sample: fewer rows, with about the same share of each class.

        A rare class gets more than its share: 50 rows, or all that it has, but no more than half of
        what equal classes would get. The rows keep their order, and the same call always gives the
        same ones.

        Parameters
        ----------
        size : int
            The most rows to keep.

        Returns
        -------
        sample : Dataset
            The sample, with a note that says so. It is this dataset itself if that has no more
            than `size` rows.

        Examples
        --------
        >>> from goodsim import load_dataset
        >>> sample = load_dataset("iris").sample(30)
        >>> sample.y.value_counts().tolist()
        [10, 10, 10]
        >>> sample.notes[-1]
        'This is a stratified sample: 30 of 150 rows.'
        """
        whole_number(1).check("size", size)
        if len(self.X) <= size:
            return self
        codes, names = pd.factorize(self.y, sort=True, use_na_sentinel=False)
        rows, favoured = _sampled_rows(codes, size)
        note = f"This is a stratified sample: {size:,} of {len(self.X):,} rows."
        if len(favoured):
            note += f" It keeps more than their share of the rare {first_few(names[favoured])}."
        if len(absent := np.setdiff1d(codes, codes[rows])):
            note += f" It has no room for {first_few(names[absent])}."
        return Sample(
            **by_row_fields(self, rows),
            notes=(*self.notes, note),
            name=self.name,
            whole=whole_of(self),
            rows=row_numbers(self)[rows],
            favours_rare=len(favoured) > 0 or favours_rare(self),
        )

    def _repr_html_(self) -> str:
        corner = pd.concat([self.y[:5], self.X.iloc[:5, :12]], axis=1)
        rows = (map(cell, row) for row in corner.to_numpy(object))
        caption = f"{repr(self)[1:-1]}. These are its first rows and columns."
        return html_table(corner.columns, rows, [caption, *self.notes])

    def __repr__(self) -> str:
        counts = ", ".join(f"{label}: {size}" for label, size in self.y.value_counts().items())
        return f"<Dataset {self.name}, {len(self.X)} rows × {self.X.shape[1]} ({counts})>"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Sample(Dataset):
    """Some rows of a larger dataset."""

    whole: Dataset
    rows: np.ndarray  # their positions in it
    favours_rare: bool = False


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FileDataset(Dataset):
    """A dataset that was read from a file."""

    lines: pd.Index  # each row's
    set_aside: dict[str, str]  # by column, the reason
    apparent_order: pd.Series | None = None  # the ranks of dates by which the rows are sorted


def _as_table(X: Any) -> pd.DataFrame:
    if (named := named_table(X)) is not None:
        return _with_dates_settled(named)
    X = dense(X)
    with_text = None if isinstance(X, pd.Series) else table_with_text(X)
    table = pd.DataFrame(X) if with_text is None else with_text
    return table.rename(columns=lambda name: f"x{name + 1}" if isinstance(name, int) else name)


def _with_dates_settled(table: pd.DataFrame) -> pd.DataFrame:
    """Convert dates such as 01/02/2024 now, since a split may lack the cell that settles them."""
    names = table.select_dtypes(exclude=["number", "category"]) if table.columns.is_unique else ()
    for name in names:
        if kinds.kind_of(table, name) == kinds.DATE and kinds.day_is_first(table[name]) is not None:
            table = table.copy(deep=False)
            table[name] = kinds.dates(table[name])
    return table


def _as_labels(y: Any) -> pd.Series:
    labels = plain_frame(pd.DataFrame(y.to_pandas() if hasattr(type(y), "to_pandas") else y))
    if labels.shape[1] != 1:
        raise DataError(f"y has {labels.shape[1]} columns. Give one label for each row.")
    return labels.rename(columns={0: "class", "": "class"}).iloc[:, 0]


def _by_row(given: Any, role: str, X: pd.DataFrame) -> pd.Series | None:
    """One of the ROLES as a Series, from a column's name or a value for each row."""
    if isinstance(given, str) and given not in X:
        raise DataError(f"{role} is {given!r}, and X has only {first_few(X.columns, 12)}.")
    if given is None or isinstance(given, str):
        return given and X[given]
    if np.shape(given) != (len(X),):
        raise DataError(f"{role} must be a column's name, or a value for each of {len(X)} rows.")
    return given if isinstance(given, pd.Series) else pd.Series(np.asarray(given), name=role)


def _checked_shape(given: Any, X: pd.DataFrame) -> tuple[int, ...]:
    IMAGE_SHAPE.check("image_shape", given)
    shape = tuple(map(int, given if given[-1] > 1 else given[:2]))
    if others := [name for name, kind in X.dtypes.items() if kind.kind not in "fiub"]:
        raise DataError(f"Pixels must be numbers, unlike {first_few(others)}. Set those aside.")
    if math.prod(shape) != X.shape[1]:
        raise DataError(
            f"A picture of {' × '.join(map(str, shape))} has {math.prod(shape):,} pixels, and "
            f"there are {X.shape[1]:,} attributes. Correct the shape, or set other columns aside."
        )
    return shape


def by_row_fields(dataset: Dataset, rows: Ints) -> dict[str, Any]:
    """Some of the rows, as arguments for a new dataset."""
    fields = {name: getattr(dataset, name) for name in ("X", "y", *ROLES)}
    taken = {name: values.iloc[rows] for name, values in fields.items() if values is not None}
    return taken | {"image_shape": dataset.image_shape}


def _sampled_rows(codes: Ints, size: int) -> tuple[Ints, Ints]:
    """The positions of a sample's rows, and the classes that get more rows than their share."""
    order = stratified_order(codes, np.random.RandomState(0))
    sizes = np.bincount(codes)
    least = min(RARE_CLASS_ROWS, max(1, size // RARE_ONE_IN), size // (2 * len(sizes)))
    is_assured = pd.Series(order).groupby(codes[order]).cumcount().to_numpy() < least
    rows = np.sort(np.concatenate([order[is_assured], order[~is_assured]])[:size])
    kept = np.bincount(codes[rows], minlength=len(sizes))
    by_share = np.bincount(codes[order[:size]], minlength=len(sizes))
    return rows, np.flatnonzero(kept > by_share)


def favours_rare(dataset: Dataset) -> bool:
    """Whether this is a sample in which rare classes have more than their share of the rows."""
    return isinstance(dataset, Sample) and dataset.favours_rare


def whole_of(dataset: Dataset) -> Dataset:
    """The dataset that a sample was taken from. Any other dataset is its own whole."""
    return dataset.whole if isinstance(dataset, Sample) else dataset


def in_apparent_order(dataset: Dataset) -> Dataset | None:
    """The dataset with its dates as the order, if its file is sorted by them and names no order."""
    ranks = getattr(whole_of(dataset), "apparent_order", None)
    return None if ranks is None else replace(dataset, order=ranks.iloc[row_numbers(dataset)])


def row_numbers(dataset: Dataset) -> np.ndarray:
    """Each row's position in the whole table."""
    return dataset.rows if isinstance(dataset, Sample) else np.arange(len(dataset.X))


def content_digest(dataset: Dataset, label_type: str = "") -> str:
    """A digest that is equal for equal tables. Study folders store it, so it must not change.

    `label_type` stands in for the name of the labels' dtype, which depends on pandas' version.
    """
    about = (list(dataset.X.columns), dataset.y.name, label_type or str(dataset.y.dtype), None)
    digest = hashlib.blake2b(repr(about).encode() + row_numbers(dataset).tobytes())
    for role in ("X", "y", *ROLES):
        if (part := getattr(dataset, role)) is None:
            continue
        digest.update(role.encode() if role in ROLES[1:] else b"")  # or it could pass for groups
        part = kinds.hashable(part)
        try:
            digest.update(pd.util.hash_pandas_object(part, index=False).to_numpy().tobytes())
        except (TypeError, ValueError):
            raise DataError("A cell holds a dict or the like. Give each cell one value.") from None
    return digest.hexdigest()
