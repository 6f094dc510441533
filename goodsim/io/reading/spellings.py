"""The words that mean a gap, a truth or a label, and loose matching of names and values."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Hashable
from decimal import Decimal

_ERRORS = {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#nv", "#wert!"}
GAPS = _ERRORS | {"", "?", "na", "n/a", "nan", "null", "#n/a", "<na>", "<null>"}
# Among numbers, words that could be a category's are gaps too. Only some are worth a note.
HARMLESS_GAPS = GAPS - _ERRORS | {"-", "--", "–", "—", ".", "none", "missing", "\\n"}
GAPS_AMONG_NUMBERS = HARMLESS_GAPS | _ERRORS | {"inf", "+inf", "-inf", "infinity", "-infinity"}

LABEL_NAMES = ("class", "label", "target", "classes", "labels", "outcome", "diagnosis", "species")
# Spreadsheets write TRUE and FALSE in their user's language.
FALSE_AND_TRUE = (
    ("false", "no", "falsch", "faux", "falso", "onwaar", "ложь"),
    ("true", "yes", "wahr", "vrai", "verdadero", "vero", "waar", "истина"),
)


def folded(text: str) -> str:
    """Normalise case, spaces, full-width forms and a final full stop."""
    # Our own CSVs put an apostrophe before what a spreadsheet would run.
    words = unicodedata.normalize("NFKC", text).removeprefix("'").casefold().split()
    return " ".join(words).removesuffix(".")


def code_value(text: str) -> Decimal | None:
    """The number that a code becomes in a spreadsheet, where "02116" is 2116."""
    # Not "1,000", whose comma may mark thousands.
    is_code = re.fullmatch(r"[-+]?[0-9]+(\.[0-9]+|,(?![0-9]{3}$)[0-9]+)?(e[-+]?[0-9]{1,3})?", text)
    return Decimal(text.replace(",", ".")) if is_code else None


def numbers_among(markers: Collection[str]) -> set[Decimal]:
    return {value for value in map(code_value, markers) if value is not None}


def _truth(text: str) -> Decimal | int | None:
    false, true = FALSE_AND_TRUE
    word = folded(text)
    return 0 if word in (*false, "f", "n") else 1 if word in (*true, "t", "y") else code_value(text)


def matches(found: Collection[str], known: Collection[str], *, by_value: bool) -> dict[str, str]:
    """Map each found text to the known one that it is, or that it alone respells.

    With `by_value`, codes match despite lost zeros, and booleans in any form.
    """
    keys: list[Callable[[str], Hashable]] = [str, folded]
    if by_value:
        # In {"M", "F"}, "F" is not false.
        keys.append(_truth if all(_truth(text) in (0, 1) for text in known) else code_value)
    matched: dict[str, str] = {}
    for key in keys:
        counts = Counter(map(key, known))
        unique = {key(text): text for text in known if counts[key(text)] == 1}
        unique.pop(None, None)
        matched = {text: unique[key(text)] for text in found if key(text) in unique} | matched
    return matched
