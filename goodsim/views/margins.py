"""The data of the margin charts: histograms, and the loss against γ."""

from dataclasses import dataclass

import numpy as np

from goodsim.experiment.comparison_result import ComparedMethod
from goodsim.experiment.run import Run, cached_margins
from goodsim.methods.parameters import TENTHS, logarithmic
from goodsim.models.similarities.interface import goodness_loss
from goodsim.solvers.arrays import Bools, Floats
from goodsim.solvers.hinge import ON_THE_MARGIN

# Points pile up at γ, or at 0. On a root scale the pile and the tails both fit a fixed axis.
SHARE_TICKS = (0.05, 0.25, 1.0)
# The axes on which methods are compared.
GAMMAS = np.array(logarithmic(-3, 0, TENTHS))
MARGIN_EDGES = np.linspace(-1, 1, 41)


@dataclass(frozen=True)
class MarginAxis:
    title: str
    edges: Floats
    ticks: dict[float, str]
    gamma: float  # where γ lies on it
    unit: str = ""


IN_UNITS_OF_GAMMA = MarginAxis(
    "margin: how much more similar a point is to its own class",
    np.linspace(-3, 5, 33),
    dict(enumerate(("≤ −3γ", "−2γ", "−γ", "0", "γ", "2γ", "3γ", "4γ", "≥ 5γ"), start=-3)),
    gamma=1.0,
    unit=" γ",
)


def rescaled_axis(gamma: float) -> MarginAxis:
    """Make the axis for a method that does not aim at γ, so that its margins may be far from it."""
    ticks = {-0.5: "≤ −0.5", -0.25: "−0.25", 0: "0", 0.25: "0.25", 0.5: "≥ 0.5"}
    title = "margin of the scaled similarity"
    return MarginAxis(title, np.linspace(-0.5, 0.5, 41), ticks, gamma)


@dataclass(frozen=True)
class MarginView:
    """Every row's margin, in units of γ."""

    learned: Floats
    baseline: Floats  # stretched to the same largest similarity on the training rows
    signs: Floats
    is_test: Bools
    axis: MarginAxis

    def shares(self, rows: Bools) -> tuple[float, float, float]:
        """Of these rows, the shares below γ, below 0, and below 0 under the baseline."""
        learned, baseline = self.learned[rows], self.baseline[rows]
        is_below = [learned < 1 - ON_THE_MARGIN, learned < 0, baseline < 0]
        short, wrong, baseline_wrong = np.mean(is_below, axis=1)
        return short, wrong, baseline_wrong

    def class_histograms(self, rows: Bools) -> list[Floats]:
        """For ℓ = −1 and ℓ = +1, the shares of these rows in each bin."""
        margins = self.learned[rows] * self.axis.gamma
        return class_histograms(margins, self.signs[rows], self.axis.edges)

    def baseline_histogram(self, rows: Bools) -> Floats:
        """The baseline's shares of these rows in each bin, averaged over their classes."""
        margins, signs = self.baseline[rows] * self.axis.gamma, self.signs[rows]
        by_class = [histogram(margins[signs == sign], self.axis.edges) for sign in np.unique(signs)]
        return np.mean(by_class, axis=0)


def margin_view(result: Run) -> MarginView:
    split, gamma, scale = result.stages.split, result.settings.gamma, result.fit.margin_scale
    baseline = cached_margins(result.stages, result.baseline) * (scale or 1 / gamma)
    is_test = np.bincount(split.test, minlength=len(split.signs)) > 0
    axis = IN_UNITS_OF_GAMMA if scale else rescaled_axis(gamma)
    return MarginView(result.margins, baseline, split.signs, is_test, axis)


def losses_against_gamma(result: ComparedMethod) -> Floats:
    """Give the loss ε̂ on the test rows at each of GAMMAS."""
    margins = result.margins[result.stages.split.test]
    return np.array([goodness_loss(margins, gamma) for gamma in GAMMAS])


def class_histograms(margins: Floats, signs: Floats, edges: Floats) -> list[Floats]:
    return [histogram(margins[signs == sign], edges) for sign in (-1, 1)]


def histogram(values: Floats, edges: Floats) -> Floats:
    """Give the share of values in each bin. The end bins take all that lies beyond them."""
    step = edges[1] - edges[0]
    nudged = values + ON_THE_MARGIN * step * (values > step)
    bins = edges[1:-1].searchsorted(nudged, side="right")
    return np.bincount(bins, minlength=len(edges) - 1) / max(1, len(values))
