"""The five sliders: what each is called, what it means, and where it can stand."""

from dataclasses import dataclass

# Four steps to a decade. β and γ share them, so that every βγ² lies on one lattice too.
QUARTERS = tuple(10 ** (step / 4) for step in range(4))
PAPER_TAUS = (0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 1.0)
TENTHS = (1, 1.25, 1.6, 2, 2.5, 3.2, 4, 5, 6.3, 8)


def logarithmic(low: int, high: int, steps: tuple[float, ...] = QUARTERS) -> tuple[float, ...]:
    """From 10**low to 10**high."""
    inner = (float(f"{step}e{power}") for power in range(low, high) for step in steps)
    return (*inner, float(f"1e{high}"))


@dataclass(frozen=True)
class Parameter:
    words: str
    symbol: str
    meaning: str
    changes: str
    stops: tuple[float, ...]
    paper: tuple[float, float]

    @property
    def label(self) -> str:
        return f"{self.words} {self.symbol}"


SLIDERS = {
    "sigma": Parameter(
        "Kernel width",
        "σ",
        "How far each row sees, in mean distances. Narrow follows fine shapes.",
        "every view",
        logarithmic(-2, 2, TENTHS),
        paper=(1.0, 1.0),
    ),
    "beta": Parameter(
        "Penalty",
        "β",
        "The price of a large A. Low fits the noise, high smooths.",
        "the boundary, A and margins",
        logarithmic(-7, 5),
        paper=(1e-7, 1e-2),
    ),
    "gamma": Parameter(
        "Margin",
        "γ",
        "How much more similar a row should be to its own class.",
        "the boundary, A and margins",
        logarithmic(-7, 1),
        paper=(1e-7, 1e-2),
    ),
    "tau": Parameter(
        "Reasonable share",
        "τ",
        "The share of training rows that every row is compared with.",
        "the data view and A",
        tuple(step / 100 for step in range(1, 101)),
        paper=(0.01, 1.0),
    ),
    "lam": Parameter(
        "Sparsity",
        "λ",
        "The price of weight on landmarks. High keeps fewer.",
        "the landmarks",
        logarithmic(-3, 4),
        paper=(1e-3, 1e2),
    ),
}
