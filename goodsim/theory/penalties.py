"""For each of A's shapes: its reduced form, and which of the paper's guarantees reach it."""

from dataclasses import dataclass

_LOSS = r"\tfrac1N \textstyle\sum_i [1 - \ell_i x_i^\top v]_+"
_RANK_ONE = r"A = \frac{\gamma\, v \mu^\top}{\|\mu\|^2}"
_RHO = r"\rho = \frac{\beta\gamma^2}{\|\mu\|^2}"
_CARRIES_OVER = (
    "Definition 1 and Theorem 1 hold for any similarity. The paper states Lemmas 2 and 3 and "
    "Theorem 3 for its own penalty alone. Their argument carries over to a {} A, since the penalty "
    "is still ‖A‖² and such matrices form a convex set."
)


@dataclass(frozen=True)
class ShapeTheory:
    penalty: str  # this and the next three are LaTeX
    matrix: str
    cost: str  # of v, beside its loss
    definitions: str
    reading: str
    guarantees: str = ""  # nothing needs saying of the paper's own penalty
    has_theorem_3: bool = True

    @property
    def formula(self) -> str:
        return (
            rf"\begin{{gathered}} (2)\;\; \min_A\; \hat\varepsilon + {self.penalty} "
            rf"\quad\Longrightarrow\quad {self.matrix}, \\ v = \arg\min\; {_LOSS} + {self.cost},"
            rf"\qquad {self.definitions} \end{{gathered}}"
        )


THEORY = {
    "frobenius": ShapeTheory(
        r"\beta\|A\|_F^2",
        _RANK_ONE,
        r"\rho \|v\|^2",
        _RHO,
        "The smallest A that does the job is one column times one row, so (2) is a linear SVM.",
    ),
    "symmetric": ShapeTheory(
        r"\beta\|A\|_F^2,\; A = A^\top",
        r"A = \frac{\gamma}{\|\mu\|}\,(v u^\top + u v^\top - u^\top v\; u u^\top)",
        r"\rho\,(2\|v\|^2 - (u^\top v)^2)",
        _RHO + r",\quad u = \frac{\mu}{\|\mu\|}",
        "The smallest symmetric A that does the job has rank two, so (2) is a linear SVM in which "
        "μ's direction is half as dear as the others.",
        _CARRIES_OVER.format("symmetric"),
    ),
    "diagonal": ShapeTheory(
        r"\beta\|A\|_F^2,\; A \text{ diagonal}",
        r"A_{jj} = \frac{\gamma\, v_j}{\mu_j}",
        r"\rho \textstyle\sum_j (v_j / u_j)^2",
        _RHO + r",\quad u = \frac{\mu}{\|\mu\|}",
        "Only one diagonal A does the job, so (2) is a linear SVM in which a component is cheap "
        "where μ is large.",
        _CARRIES_OVER.format("diagonal"),
    ),
    "identity": ShapeTheory(
        r"\beta\|A - cI\|_F^2",
        r"A = c\,(I + (v - v_0)\,\mu^\top)",
        r"\rho \|v - v_0\|^2",
        _RHO + r",\quad c = \frac{\gamma}{\|\mu\|^2},\quad v_0 = \frac{\mu}{\|\mu\|^2}",
        "The A nearest to cI that does the job adds one column times one row, so (2) is a linear "
        "SVM that is pulled towards K_I's vote.",
        "Definition 1 and Theorem 1 hold for any similarity. The paper states the rest for its own "
        "penalty alone. Lemma 2's argument carries over for a row outside R. Lemma 3 and Theorem 3 "
        "assume ‖A‖ ≤ 1, which nothing ensures here, so their limits are drawn only to compare.",
        has_theorem_3=False,
    ),
    "sparse": ShapeTheory(
        r"\beta \textstyle\sum_j \|\text{row } j \text{ of } A\|",
        _RANK_ONE,
        r"\rho \|v\|_1",
        r"\rho = \frac{\beta\gamma}{\|\mu\|}",
        "The cheapest A is one column times one row, so (2) is a linear SVM with an L1 penalty. "
        "Each zero in v blanks a row of A.",
        "Definition 1 and Theorem 1 hold for any similarity. Lemmas 2 and 3 and Theorem 3 do not "
        "apply: they need a squared norm, without which A can jump when one row changes. Their "
        "limits are drawn only to compare. Guo and Ying (2014) give bounds for such a penalty.",
        has_theorem_3=False,
    ),
}
