"""Shorter forms of long names. The browser measures them, and draws the longest that fits."""

from collections.abc import Iterable

from goodsim.text import short_names, shortened

LENGTHS = (64, 48, 36, 28, 24, 20, 17, 14, 12, 10, 8, 6)


def short_forms(*groups: Iterable[object]) -> list[tuple[str, list[str]]]:
    """List the names that would look like another of their group if their ends were cut off."""
    found = []
    for group in groups:
        names = [str(name) for name in group]
        by_length = [short_names(names, length) for length in LENGTHS]
        for name, *forms in zip(names, *by_length, strict=True):
            if forms != [shortened(name, length) for length in LENGTHS]:
                found.append((name, list(dict.fromkeys(forms))))
    return found
