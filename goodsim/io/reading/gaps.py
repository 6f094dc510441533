"""Which cells mean that a value is missing."""

from collections.abc import Collection, Iterable

import numpy as np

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
