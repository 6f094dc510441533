"""The ways in which programs respell a name or a category's value, and undoing them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Sequence
from decimal import Decimal

# What two spellings of one value have in common. None means that it does not apply.
Key = Callable[[str], Hashable]

# Spreadsheets write TRUE and FALSE in their user's language.
_TRUE = "1 true t yes y wahr vrai verdadero verdadeiro vero waar prawda sant истина"
_FALSE = "0 false f no n falsch faux falso onwaar fałsz falskt ложь"
_TRUTH = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)
# Not "1,000", whose comma may mark thousands.
_CODE = re.compile(r"[-+]?[0-9]+(?:\.[0-9]+|,(?![0-9]{3}$)[0-9]+)?(?:[eE][-+]?[0-9]{1,3})?")


def folded(text: str) -> str:
    """Normalise case and spaces, for a loose comparison."""
    # Our own CSVs put an apostrophe before what a spreadsheet would run.
    return " ".join(text.removeprefix("'").casefold().split())


def as_typed(text: str) -> str:
    """Normalise what differs between typists: case, spaces, full-width forms, a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def truth(text: str) -> bool | None:
    """The boolean that a text such as "TRUE", "no" or "1.0" stands for, if any."""
    return _TRUTH.get(re.sub(r"(?<=[01])[.,]0+$", "", folded(text)))


def code_value(text: str) -> Decimal | None:
    """The number that a code turns into in a spreadsheet, where "02116" becomes 2116."""
    code = folded(text)
    return Decimal(code.replace(",", ".")) if _CODE.fullmatch(code) else None


def respellings(
    found: Collection[str], known: Collection[str], keys: Sequence[Key] = (folded,)
) -> dict[str, str]:
    """Map each found text to the known one that it equals, or else shares a key with.

    A text with no match, or with several, is left out.
    """
    exact = set(known)
    matches = {text: text for text in found if text in exact}
    for key in keys:
        unmatched = [text for text in found if text not in matches]
        counts = Counter(map(key, known) if unmatched else ())
        counts.pop(None, None)
        loose = {key(text): text for text in known if counts and counts[key(text)] == 1}
        matches |= {text: loose[key(text)] for text in unmatched if key(text) in loose}
    return matches


def keys_of_values(known: Collection[str]) -> list[Key]:
    """What may have changed in a category's values: case, a code's zeros, a boolean's form."""
    # In {"M", "F"}, "F" is not false.
    are_booleans = all(truth(value) is not None for value in known)
    keys: list[Key] = [folded, as_typed, code_value]
    return [*keys, truth] if are_booleans else keys
