"""Finding the columns that are no attributes: subjects, times, and leaks of the label."""

import re
import warnings
from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from goodsim import limits
from goodsim.errors import DataError, warn
from goodsim.option_hints import set_option
from goodsim.solvers.arrays import Floats, Ints

ID_NAME = re.compile(r"(?i:(^|[^a-z])(id|uuid)$|^id[^a-z])|[a-z](Id|ID)$")
# "NO" and "uv index" are measurements too, so these count only where the numbers keep rising.
_COUNTER_NAME = re.compile(r"(?i)(^|[^a-z])(index|idx|key|no\.?|row|#)$")
_SUBJECT_NAME = re.compile("(?i)subject|patient|participant|person|user|customer|speaker|animal")
# In a shorter table, a measurement can look like any of these by chance.
FEWEST_ROWS = 50
IDENTIFIER = "an identifier"
# Sorted numbers whose mean step is larger, such as prices, may be a measurement.
LARGEST_COUNTER_STEP = 15
# A measurement would have repeated this many values by chance, where a counter has none.
CHANCE_REPEATS = 10


def assign_roles(
    columns: Mapping[str, Any], y: pd.Series, named: dict[str, str], typed: Collection[str]
) -> tuple[dict[str, pd.Series], dict[str, str]]:
    """Give a file's groups and order, and the reason for setting aside each column that is.

    `columns` are the reader's, without the label. `named` has the user's column for each role. A
    column that the user has `typed` is left as it is.
    """
    if y.name in named.values():
        raise DataError(f"The label, {y.name!r}, cannot also be the groups or the order.")
    reasons = {name: each.set_aside_as for name, each in columns.items() if each.set_aside_as}
    reasons |= {name: f"it gives the rows' {role}" for role, name in named.items()}
    roles = {role: columns[name].values.loc[y.index] for role, name in named.items()}

    @cache
    def distinct_rows() -> pd.Index:
        """The rows without their copies, which make any value look like a subject's."""
        usable = {name: each.values for name, each in columns.items() if not each.set_aside_as}
        return y.index[~pd.DataFrame(usable, y.index).assign(**{str(y.name): y}).duplicated()]

    # A column with a subject's name has the first claim to be the groups.
    for name in sorted(columns, key=lambda name: not _is_subject_name(name)):
        column = columns[name]
        if name in typed or name in named.values() or y.dtype.kind == "f":
            continue
        values = column.values if len(column.values) == len(y) else column.values.loc[y.index]
        if reasons.get(name) == "dates":
            is_wanted = not roles.keys() & {"order", "apparent_order"}
            if is_wanted and (ranks := time_order_of_rows(values)) is not None:
                roles["apparent_order"] = ranks
                way = set_option("order", name)
                warn(f"The rows are in the order of {name!r}. If new rows will come later, {way}.")
        elif (
            "groups" not in roles
            and _names_subjects(values, y)
            and (name in reasons or _names_subjects(values[distinct_rows()], y[distinct_rows()]))
        ):
            roles["groups"] = values
            reasons[name] = (
                "it seems to name subjects, whose rows are now kept together in every split. If "
                f"new rows will have these same values, {_way_to_keep(values)}"
            )
        else:
            reason = reasons.get(name) or _why_it_leaks(values, y, distinct_rows)
            if reason and (name not in reasons or reason.startswith(IDENTIFIER)):
                reasons[name] = f"{reason}. To keep it, {_way_to_keep(values)}"
    return {role: values.reset_index(drop=True) for role, values in roles.items()}, reasons


def _is_subject_name(name: str) -> bool:
    return bool(ID_NAME.search(name) or _SUBJECT_NAME.search(name))


def _way_to_keep(values: pd.Series) -> str:
    return set_option("types", {values.name: "number" if values.dtype.kind == "f" else "category"})


def numbers_the_rows(present: Floats, name: str, *, is_first: bool, has_header: bool) -> bool:
    """Whether a column's name, or its place at the front, shows its numbers to be identifiers."""
    if (present != np.round(present)).any():
        return False
    distinct_share, steps = len(pd.unique(present)) / len(present), np.diff(present)
    counts_rows = present[0] in (0, 1) and (steps == 1).all()
    is_code = not has_header and np.median(present) >= 1e5 and distinct_share > 0.8
    is_rising = _COUNTER_NAME.search(name) and (steps > 0).all()
    is_counter = is_rising or (is_first and (counts_rows or is_code))
    is_named = ID_NAME.search(name) and distinct_share > 0.5 and len(present) > 2
    return bool(is_named or (is_counter and len(present) >= 10))


def _could_be_codes(values: pd.Series) -> bool:
    """Whether a column is long enough to judge, and holds categories or whole numbers."""
    is_measured = values.dtype.kind == "f" and (values.to_numpy()[:1000] % 1 > 0).any()
    return not is_measured and values.count() >= FEWEST_ROWS


def _why_it_leaks(values: pd.Series, y: pd.Series, distinct_rows: Callable[[], pd.Index]) -> str:
    """The reason to set aside a column that would give the label away, or ""."""
    if _repeats_the_label(values, y):
        return "it is the label under other names"
    if values.dtype.kind == "f" and _could_be_codes(values) and values.nunique() >= FEWEST_ROWS:
        rows = distinct_rows()
        if _is_running_number(values[rows].dropna(), y[rows]):
            return "it is a running number"
    return ""


def _repeats_the_label(values: pd.Series, y: pd.Series) -> bool:
    """Whether the values match the classes one to one, in nearly all rows of each."""
    n_first = len(pd.unique(values.array[: 2 * limits.MAX_CLASSES]))  # a quick way out
    if n_first > limits.MAX_CLASSES + 1 or not 1 < values.nunique() == y.nunique():
        return False
    counts = pd.crosstab(values, y).to_numpy()
    is_one_to_one = len(set(counts.argmax(axis=0))) == len(counts)
    is_pure = (counts.max(axis=0) >= 0.98 * counts.sum(axis=0)).all()
    return bool(is_one_to_one and is_pure and counts.sum() >= FEWEST_ROWS)


def _is_running_number(values: pd.Series, y: pd.Series) -> bool:
    """Whether whole numbers differ more often than a measurement's would, or rise evenly."""
    n_values = values.nunique()
    if (n_repeats := len(values) - n_values) > 0.02 * len(values):  # a few may be typing errors
        return False
    low, lower, upper, high = np.quantile(values, [0, 0.25, 0.75, 1])
    if n_values**2 / (2 * (high - low)) > CHANCE_REPEATS + 3 * n_repeats:
        return True
    is_sorted = values.is_monotonic_increasing or values.is_monotonic_decreasing
    # A measurement that the table is sorted by thins out at its ends. A counter does not.
    if not is_sorted or upper - lower <= 0.4 * (high - low):
        return False
    is_in_blocks = np.count_nonzero(np.diff(pd.factorize(y)[0])) < 2 * y.nunique()
    return bool(high - low < LARGEST_COUNTER_STEP * n_values or is_in_blocks)


def _names_subjects(values: pd.Series, y: pd.Series) -> bool:
    """Whether a column has many values, with a few rows and nearly one class in each."""
    if not _could_be_codes(values):
        return False
    name, n_values = str(values.name), values.nunique()
    fewest_values, most_rows = (10, np.inf) if _is_subject_name(name) else (20, 30)
    if n_values < fewest_values or not 1.5 <= values.count() / n_values <= most_rows:
        return False
    counts = pd.crosstab(values, y).to_numpy()
    sizes, shares = counts.sum(axis=1), counts.sum(axis=0) / counts.sum()
    # How often two rows differ in class: within one value, and at random.
    within = 1 - (counts * (counts - 1)).sum() / (sizes * (sizes - 1)).sum()
    at_random = 1 - shares @ shares
    if not within < 0.2 * at_random:
        return False
    if values.dtype.kind != "f" or ID_NAME.search(name):
        return True
    # Along a measurement the class seldom changes, and its values are not equally common.
    n_changes = np.count_nonzero(np.diff(counts.argmax(axis=1)))
    return bool(n_changes > 0.5 * at_random * n_values or sizes.std() < 0.1 * sizes.mean())


def subjects_in(table: pd.DataFrame, y: Ints) -> pd.Series | None:
    """The column that plainly names subjects, if any, in a table that was given no groups."""
    table, labels = table.reset_index(drop=True), pd.Series(y)
    for _, values in table.items():
        kind = pd.api.types.infer_dtype(values)
        if kind == "integer":
            values = values.astype(float)
        if kind in ("integer", "string", "categorical") and _names_subjects(values, labels):
            warn(
                f"Column {values.name!r} seems to name subjects, whose rows are kept together in "
                "every split. Leave it out of X and give it as groups. Or, if new rows will have "
                "these same values, give groups=range(len(X))."
            )
            return values
    return None


def time_ranks(order: pd.Series) -> Ints:
    """Rank numbers or dates from the earliest. Text must have one order, however it is read."""
    if order.isna().any():
        cause = f"The order, {order.name!r}, is missing in {order.isna().sum():,} of the rows."
        raise DataError(f"{cause} Fill it in, or remove them.")
    readings = _ranks_by_reading(order)
    if not readings or any((ranks != readings[0]).any() for ranks in readings):
        cause = (
            "may have the day or the month first" if readings else "is neither numbers nor dates"
        )
        raise DataError(f"The order, {order.name!r}, {cause}. Write dates as 2024-01-31.")
    return readings[0]


def time_order_of_rows(dates: pd.Series) -> pd.Series | None:
    """The ranks of these dates, if they show that the table runs forward or back in time."""
    for ranks in [] if dates.isna().any() else _ranks_by_reading(dates):
        series = pd.Series(ranks, name=dates.name)
        if series.max() >= 4 and (series.is_monotonic_increasing or series.is_monotonic_decreasing):
            return series
    return None


def _ranks_by_reading(order: pd.Series) -> list[Ints]:
    """The rows' ranks under each way of reading all of the values."""
    codes, values = pd.factorize(order)
    readings = [values]
    if pd.api.types.infer_dtype(np.asarray(values)) == "string":
        texts = np.asarray(values, object)
        ways: list[dict[str, Any]] = [{"dayfirst": True}, {"dayfirst": False}]
        ways = [{"format": "ISO8601"}] if re.match(r"\d{4}-", texts[0]) else ways
        with warnings.catch_warnings(action="ignore"):  # of a day that can only come first
            parsed = [pd.to_datetime(texts, errors="coerce", utc=True, **way) for way in ways]
        readings = [dates for dates in parsed if not dates.isna().any()]
    return [pd.factorize(each, sort=True)[0][codes] for each in readings]
