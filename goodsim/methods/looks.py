"""How charts tell one method from another."""

from dataclasses import dataclass

from goodsim import palette


@dataclass(frozen=True)
class Look:
    """A colour, a marker and a line. `symbol` and `dash` are Plotly's names."""

    colour: str
    symbol: str
    dash: str


REFERENCE_LOOK = Look(palette.INK, "circle", "solid")
