"""Which settings outlive a correction to the way that a file is read."""

from collections.abc import Mapping
from typing import Any

from goodsim.methods.catalog import BUILT_IN, Catalog
from goodsim.methods.parameters import SLIDERS
from goodsim.sharing.links import settled
from goodsim.sharing.sources import Choice, OwnTable
from goodsim.text import listing, number


def chosen_values(choice: Choice, known: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that the visitor chose, by name.

    `known` has those of the correction before, since a new opening value may happen to equal one.
    """
    opening = vars(choice.source.opening)
    return {
        name: value
        for name, value in vars(choice.settings).items()
        if value != opening[name] or (name, value) in known.items()
    }


def corrected(
    earlier: Choice, table: OwnTable, chosen: Mapping[str, Any], catalog: Catalog = BUILT_IN
) -> tuple[Choice, list[str]]:
    """The new reading at its opening settings but for the `chosen`, and notices of any change."""
    choice, notices = settled(table, table.opening, chosen, catalog)
    retuned = [
        setting_in_words(name, value)
        for name, value in vars(choice.settings).items()
        if name not in chosen and value != getattr(earlier.settings, name)
    ]
    if retuned:
        kept = " The settings that you chose are kept." if chosen else ""
        notices.append(
            f"The table is now read differently, so it was tuned again: {listing(retuned)}.{kept}"
        )
    return choice, notices


def setting_in_words(name: str, value: Any) -> str:
    """A tuned setting as the sidebar names it, such as "σ = 0.5" or "48 components"."""
    if name in SLIDERS:
        return f"{SLIDERS[name].symbol} = {number(value)}"
    if name == "n_components":
        return f"{value or 'the usual number of'} component{'' if value == 1 else 's'}"
    return f"{value} {name.replace('_', ' ')}"
