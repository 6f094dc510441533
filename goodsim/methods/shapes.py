"""The shapes that A can be given: each of `solvers.penalties`, as the pages speak of it."""

from dataclasses import dataclass

from goodsim import palette, rules
from goodsim.methods.looks import Look
from goodsim.solvers.penalties import PENALTIES, Penalty


@dataclass(frozen=True)
class Shape:
    name: str  # of its penalty
    label: str
    form: str  # what A is made of
    look: Look  # when it stands beside K_A

    @property
    def penalty(self) -> Penalty:
        return PENALTIES[self.name]

    @property
    def named_label(self) -> str:
        """The label, with the penalty's name unless it says that already."""
        return self.label if self.name in self.label.lower() else f"{self.label}: {self.name}"

    @property
    def takes_max_norm(self) -> bool:
        return self.name in rules.PENALTIES_WITH_MAX_NORM

    @property
    def rho_meaning(self) -> str:
        return "combines β, γ and τ" if self.penalty.has_rank_one else "combines β and γ"


_SHAPES = (
    Shape(
        "frobenius",
        "Any (the paper's)",
        "column v times row μ",
        Look(palette.PINK, "hexagram", "1px,2px"),
    ),
    Shape(
        "symmetric",
        "Symmetric",
        "mirrored across its diagonal",
        Look(palette.PLUM, "bowtie", "9px,2px,2px,2px"),
    ),
    Shape(
        "diagonal",
        "Diagonal",
        "one weight for each coordinate",
        Look(palette.SAND, "diamond-tall", "4px,6px"),
    ),
    Shape(
        "identity",
        "Near the identity",
        "a multiple of the identity, plus a learned part that fades as β rises",
        Look(palette.CORAL, "octagon", "18px,4px"),
    ),
    Shape(
        "sparse",
        "Few rows",
        "column v times row μ. Raise β to set rows to zero",
        Look(palette.NAVY, "star-triangle-up", "2px,7px"),
    ),
)
SHAPES = {shape.name: shape for shape in _SHAPES}
