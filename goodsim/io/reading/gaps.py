"""Which cells mean that a value is missing."""

from collections.abc import Collection, Iterable, Mapping

import numpy as np
import pandas as pd

from goodsim.text import first_few

SPREADSHEET_ERRORS = (
    *("#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"),
    *("#nv", "#wert!", "#zahl!", "#bezug!", "#valeur!", "#nombre!", "#¡div/0!", "#¡valor!"),
)
INFINITIES = tuple(
    sign + word for sign in ("", "+", "-", "−") for word in ("inf", "infinity", "∞", "1.#inf")
)
MISSING = frozenset(
    ("", "?", "na", "n/a", "nan", "null", "#n/a", "<na>", "<null>", *SPREADSHEET_ERRORS)
)
# These could be categories, so they are gaps only among numbers.
MISSING_NUMBER = MISSING | {*INFINITIES, "-", "--", "–", "—", ".", "none", "missing", "\\n"}


def among(cells: Iterable[str], words: Collection[str]) -> np.ndarray:
    """Which cells are one of these lower-case words, in any case."""
    return np.array([cell.lower() in words for cell in cells], bool)


def notes_on_gaps(columns: Mapping[str, pd.Series]) -> list[str]:
    """Count the missing cells, if there are any, and name the columns that have them."""
    counts = {name: np.count_nonzero(values.array.isna()) for name, values in columns.items()}
    names = [name for name, count in counts.items() if count]
    return [f"Missing cells: {sum(counts.values()):,}, in {first_few(names)}."] if names else []
