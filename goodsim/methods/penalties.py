"""The words for each penalty: its label, its formulas and the guarantees that hold for it.

The numbers are in `solvers.penalties`.
"""

from dataclasses import dataclass

from goodsim import palette
from goodsim.methods.looks import Look
from goodsim.solvers.penalties import PENALTIES, Penalty

_LOSS = r"\tfrac1N \textstyle\sum_i [1 - \ell_i x_i^\top v]_+"
_RANK_ONE = r"A = \frac{\gamma\, v \mu^\top}{\|\mu\|^2}"
_RHO = r"\rho = \frac{\beta\gamma^2}{\|\mu\|^2}"
_CARRIES_OVER = (
    "Definition 1 and Theorem 1 hold for any similarity. The paper states Lemmas 2 and 3 and "
    "Theorem 3 only for its own penalty. Their proof carries over to a {} A, because the penalty "
    "is still ‖A‖² and such matrices form a convex set."
)


@dataclass(frozen=True)
class PenaltyInfo:
    name: str
    label: str
    form: str  # what A is made of
    look: Look  # when it stands beside K_A
    penalty_latex: str
    matrix_latex: str
    cost_latex: str  # of v, beside its loss
    definitions_latex: str
    reading: str  # the formula in words
    guarantees: str = ""  # nothing needs saying of the paper's own penalty
    has_theorem_3: bool = True

    @property
    def penalty(self) -> Penalty:
        return PENALTIES[self.name]

    @property
    def named_label(self) -> str:
        """The label, with the penalty's name unless it says that already."""
        return self.label if self.name in self.label.lower() else f"{self.label}: {self.name}"

    @property
    def takes_max_norm(self) -> bool:
        return self.penalty.takes_max_norm

    @property
    def rho_meaning(self) -> str:
        return "combines β, γ and τ" if self.penalty.has_rank_one else "combines β and γ"

    @property
    def formula(self) -> str:
        return (
            rf"\begin{{gathered}} (2)\;\; \min_A\; \hat\varepsilon + {self.penalty_latex} "
            rf"\quad\Longrightarrow\quad {self.matrix_latex}, "
            rf"\\ v = \arg\min\; {_LOSS} + {self.cost_latex},"
            rf"\qquad {self.definitions_latex} \end{{gathered}}"
        )


_ALL = (
    PenaltyInfo(
        "frobenius",
        "Any (the paper's)",
        "column v times row μ",
        Look(palette.PINK, "hexagram", "1px,2px"),
        r"\beta\|A\|_F^2",
        _RANK_ONE,
        r"\rho \|v\|^2",
        _RHO,
        "The smallest A that gives a particular v is one column times one row. So learning A comes "
        "down to learning v, which is the problem that a linear SVM solves.",
    ),
    PenaltyInfo(
        "symmetric",
        "Symmetric",
        "mirrored across its diagonal",
        Look(palette.PLUM, "bowtie", "9px,2px,2px,2px"),
        r"\beta\|A\|_F^2,\; A = A^\top",
        r"A = \frac{\gamma}{\|\mu\|}\,(v u^\top + u v^\top - u^\top v\; u u^\top)",
        r"\rho\,(2\|v\|^2 - (u^\top v)^2)",
        _RHO + r",\quad u = \frac{\mu}{\|\mu\|}",
        "The smallest symmetric A that gives a particular v has rank two at most. So learning A "
        "comes down to a linear SVM for v, in which the direction of μ is penalised half as much "
        "as the others.",
        _CARRIES_OVER.format("symmetric"),
    ),
    PenaltyInfo(
        "diagonal",
        "Diagonal",
        "one weight for each coordinate",
        Look(palette.SAND, "diamond-tall", "4px,6px"),
        r"\beta\|A\|_F^2,\; A \text{ diagonal}",
        r"A_{jj} = \frac{\gamma\, v_j}{\mu_j}",
        r"\rho \textstyle\sum_j (v_j / u_j)^2",
        _RHO + r",\quad u = \frac{\mu}{\|\mu\|}",
        "Only one diagonal A gives a particular v. So learning A comes down to a linear SVM for v, "
        "in which a component is penalised less where μ is far from 0.",
        _CARRIES_OVER.format("diagonal"),
    ),
    PenaltyInfo(
        "identity",
        "Near the identity",
        "a multiple of the identity, plus a learned part that fades as β rises",
        Look(palette.CORAL, "octagon", "18px,4px"),
        r"\beta\|A - cI\|_F^2",
        r"A = c\,(I + (v - v_0)\,\mu^\top)",
        r"\rho \|v - v_0\|^2",
        _RHO + r",\quad c = \frac{\gamma}{\|\mu\|^2},\quad v_0 = \frac{\mu}{\|\mu\|^2}",
        "Of the matrices that give a particular v, the nearest to the scaled identity cI is cI "
        "plus one column times one row. So learning A comes down to a linear SVM for v, pulled "
        "towards the direction v₀ that K_I uses.",
        "Definition 1 and Theorem 1 hold for any similarity. The paper states its other results "
        "only for its own penalty. Lemma 2's proof carries over when the replaced point is not a "
        "reasonable point. Lemma 3 and Theorem 3 assume ‖A‖ ≤ 1, which is not enforced for this "
        "shape of A, so their limits are drawn only for comparison.",
        has_theorem_3=False,
    ),
    PenaltyInfo(
        "sparse",
        "Few rows",
        "column v times row μ. Raise β to set rows to zero",
        Look(palette.NAVY, "star-triangle-up", "2px,7px"),
        r"\beta \textstyle\sum_j \|\text{row } j \text{ of } A\|",
        _RANK_ONE,
        r"\rho \|v\|_1",
        r"\rho = \frac{\beta\gamma}{\|\mu\|}",
        "The least penalised A that gives a particular v is one column times one row. So learning "
        "A comes down to a linear SVM for v with an L1 penalty. Each zero in v makes a row of A "
        "zero.",
        "Definition 1 and Theorem 1 hold for any similarity. Lemmas 2 and 3 and Theorem 3 do not "
        "apply to this shape of A: they need a squared norm as the penalty, without which A can "
        "change a lot when one training point is replaced. Their limits are drawn only for "
        "comparison. Guo and Ying (2014) give bounds for such a penalty.",
        has_theorem_3=False,
    ),
)
PENALTY_INFO = {each.name: each for each in _ALL}
