"""Finding the columns that are no attributes: subjects, times, and leaks of the label."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from goodsim import column_kinds as kinds
from goodsim import limits
from goodsim.column_kinds import ID_NAME
from goodsim.errors import DataError, warn
from goodsim.option_hints import set_option
from goodsim.solvers.arrays import Floats, Ints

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
    """Give the columns that have a role, and the reason for each column that is set aside.

    `columns` are the reader's, without the label. `named` has the user's column for each role. A
    column that the user has `typed` is left as it is.
    """
    if y.name in named.values():
        raise DataError(
            f"The label, {y.name!r}, cannot also be the groups, the order or what is shown."
        )
    reasons = {name: each.set_aside_as for name, each in columns.items() if each.set_aside_as}
    for role, name in named.items():
        if role != "order" or columns[name].kind != kinds.DATE:  # whose cycles still count
            is_shown = role == "show"
            reasons[name] = "it stands for its row" if is_shown else f"it gives the rows' {role}"
    roles = {role: columns[name].values.loc[y.index] for role, name in named.items()}

    @cache
    def distinct_rows() -> pd.Index:
        """The rows without their copies, which make any value look like a subject's."""
        usable = {name: each.values for name, each in columns.items() if not each.set_aside_as}
        table = kinds.hashable(pd.DataFrame(usable, y.index))
        return y.index[~table.assign(**{str(y.name): y}).duplicated()]

    # A column with a subject's name has the first claim to be the groups.
    for name in sorted(columns, key=lambda name: not _is_subject_name(name)):
        column = columns[name]
        is_date = column.kind == kinds.DATE and name not in reasons
        is_settled = (name in typed or column.kind) and not is_date
        if is_settled or name in named.values() or y.dtype.kind == "f":
            continue
        values = column.values if len(column.values) == len(y) else column.values.loc[y.index]
        if is_date:
            if not roles.keys() & {"order", "apparent_order"} and kinds.is_in_order(values):
                roles["apparent_order"] = values.rank(method="dense")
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
    if values.dtype.kind == "f":
        return set_option("types", {values.name: kinds.NUMBER})
    has_words = " " in str(values.dropna().iloc[0]) and values.nunique() > len(values) / 2
    return set_option("types", {values.name: kinds.TEXT if has_words else kinds.CATEGORY})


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
    n_first = len(values.iloc[: 2 * limits.MAX_CLASSES].unique())  # a quick way out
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
        if pd.api.types.infer_dtype(values) == "integer":
            values = values.astype(float)
        elif kinds.kind_of(values.to_frame(), values.name) != kinds.CATEGORY:
            continue
        if _names_subjects(values, labels):
            warn(
                f"Column {values.name!r} seems to name subjects, whose rows are kept together in "
                "every split. Leave it out of X and give it as groups. Or, if new rows will have "
                "these same values, give groups=range(len(X))."
            )
            return values
    return None


def time_ranks(order: pd.Series) -> Ints:
    """Rank numbers or dates from the earliest."""
    if pd.api.types.infer_dtype(np.asarray(order.dropna().unique())) == "string":
        order = kinds.dates(order, in_utc=True)
    if order.isna().any():
        cause = f"The order, {order.name!r}, is missing in {order.isna().sum():,} of the rows."
        raise DataError(f"{cause} Fill it in, or remove them.")
    return pd.factorize(order, sort=True)[0]
