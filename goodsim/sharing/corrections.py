"""Read a file again, as a link or a correction asks, and keep the settings that were chosen."""

from collections.abc import Iterable, Mapping, MutableSet
from contextlib import suppress
from typing import Any

from goodsim import jobs
from goodsim.errors import DataError
from goodsim.experiment.settings import Settings
from goodsim.methods.parameters import SLIDERS
from goodsim.sharing.drawing import Drawing
from goodsim.sharing.links import AwaitedFile, reading_of, with_reading
from goodsim.sharing.sources import Choice, OwnTable
from goodsim.text import listing, number


def find_source(
    file: AwaitedFile, drawings: Iterable[Drawing], tables: MutableSet[OwnTable]
) -> Drawing | OwnTable | None:
    """Find a link's file among the visitor's own. A table that is read anew joins `tables`."""
    if file.drawing:
        return next((each for each in drawings if each.digest == file.drawing), None)
    same = [table for table in tables if table.upload.digest == file.digest]
    for table in same:
        if reading_of(table.upload) == reading_of(with_reading(table.upload, file.reading)):
            return table
    if same:
        with suppress(DataError), jobs.computing():
            tables.add(table := OwnTable.of(with_reading(same[0].upload, file.reading)))
            return table
    return None


def chosen_values(choice: Choice, known: Mapping[str, Any]) -> dict[str, Any]:
    """Find the settings that the visitor chose, by name.

    `known` has those of the correction before, since a new opening value may happen to equal one.
    """
    opening, values = vars(choice.source.opening), vars(choice.settings).items()
    return {name: it for name, it in values if it != opening[name] or (name, it) in known.items()}


def retuning_notices(earlier: Settings, now: Settings, chosen: Mapping[str, Any]) -> list[str]:
    """Say which settings a new reading has changed, apart from the `chosen` ones."""
    changed = {name: value for name, value in vars(now).items() if value != getattr(earlier, name)}
    retuned = [setting_in_words(name, changed[name]) for name in changed if name not in chosen]
    kept = " The settings that you chose are kept." if chosen else ""
    notice = f"The table is now read differently, so it was tuned again: {listing(retuned)}.{kept}"
    return [notice] if retuned else []


def setting_in_words(name: str, value: Any) -> str:
    """Name a setting as the sidebar does, such as "σ = 0.5" or "48 components"."""
    if name in SLIDERS:
        return f"{SLIDERS[name].symbol} = {number(value)}"
    if name == "n_components":
        return f"{value or 'the usual number of'} component{'' if value == 1 else 's'}"
    return f"{value} {name.replace('_', ' ')}"
