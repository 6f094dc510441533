"""A setting that has a slider, and the five sliders of the paper's method."""

from dataclasses import dataclass, replace
from typing import Any

from goodsim.rules import Rule
from goodsim.text import number

# Four steps to a decade. β and γ share them, so that every βγ² lies on one lattice too.
QUARTERS = tuple(10 ** (step / 4) for step in range(4))
TENTHS = (1, 1.25, 1.6, 2, 2.5, 3.2, 4, 5, 6.3, 8)
PAPER_TAUS = (0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 1.0)


def logarithmic(low: int, high: int, steps: tuple[float, ...] = QUARTERS) -> tuple[float, ...]:
    """From 10**low to 10**high."""
    inner = (float(f"{step}e{power}") for power in range(low, high) for step in steps)
    return (*inner, float(f"1e{high}"))


def is_param_name(name: str) -> bool:
    """Whether a setting is named "method.parameter", as those in `Settings.params` are."""
    return "." in name


@dataclass(frozen=True)
class Parameter:
    name: str  # of the setting
    words: str
    symbol: str
    meaning: str
    stops: tuple[Any, ...]
    landscape: tuple[Any, ...] = ()  # the stops that the Tune page tries, if not all
    changes: str = "every view"
    paper: tuple[float, float] | None = None  # the range that the paper searched
    is_on_path: bool = False  # whether the method's fast path solves all its stops at once
    can_play: bool = False  # whether it has ‹ ▶ ›, and stays in view on a phone
    default: Any = None  # of one that is kept in `Settings.params`, under "method.parameter"
    rule: Rule | None = None  # and what it may be there, where any number will not do

    @property
    def label(self) -> str:
        return f"{self.words} {self.symbol}".strip()

    @property
    def short_name(self) -> str:
        return self.symbol or self.words

    def text(self, value: Any, digits: int = 3) -> str:
        """A value for people to read. One that a user listed is not rounded."""
        if isinstance(value, str | int):
            return str(value)
        return f"{value:.6g}" if self.is_in_params else number(value, digits)

    @property
    def is_in_params(self) -> bool:
        """Whether it lives in `Settings.params`. Then the controls offer its stops alone."""
        return is_param_name(self.name)


SIGMA = Parameter(
    "sigma",
    "Kernel width",
    "σ",
    "How far a point's influence reaches. Narrow follows fine shapes.",
    stops=logarithmic(-2, 2, TENTHS),
    landscape=logarithmic(-2, 2, TENTHS)[5:-4:3],
    paper=(1.0, 1.0),
    can_play=True,
)
BETA = Parameter(
    "beta",
    "Penalty",
    "β",
    "How strongly A is held back. Too low, and it fits the noise. Too high, and it learns little.",
    stops=logarithmic(-7, 5),
    landscape=logarithmic(-7, 5)[::4],
    paper=(1e-7, 1e-2),
    is_on_path=True,
    can_play=True,
)
GAMMA = Parameter(
    "gamma",
    "Margin",
    "γ",
    "How much more similar a point should be to its own class.",
    stops=logarithmic(-7, 1),
    landscape=logarithmic(-7, 1)[::2],
    paper=(1e-7, 1e-2),
    is_on_path=True,
    can_play=True,
)
TAU = Parameter(
    "tau",
    "Reasonable share",
    "τ",
    "The share of training points that every point is compared with.",
    stops=tuple(step / 100 for step in range(1, 101)),
    landscape=PAPER_TAUS,
    paper=(0.01, 1.0),
)
LAMBDA = Parameter(
    "lam",
    "Sparsity",
    "λ",
    "The price of weight on landmarks. High keeps fewer.",
    stops=logarithmic(-3, 4),
    landscape=logarithmic(-3, 4)[::2],
    changes="the classifier, not A",
    paper=(1e-3, 1e2),
)
SLIDERS = {parameter.name: parameter for parameter in (SIGMA, BETA, GAMMA, TAU, LAMBDA)}
# For a method that does not learn from γ and τ, they only measure it.
GOODNESS_PARAMETERS = tuple(
    replace(each, changes="the margins and ε̂ alone", paper=None, is_on_path=False, can_play=False)
    for each in (GAMMA, TAU)
)
