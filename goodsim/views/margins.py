"""The goodness margins and their histograms, as plain numbers."""

from dataclasses import dataclass

import numpy as np

from goodsim.experiment.stages import Stages
from goodsim.methods.description import Description, Fit
from goodsim.solvers.arrays import Bools, Floats
from goodsim.solvers.hinge import ON_THE_MARGIN

MARGIN_EDGES = np.linspace(-3, 5, 33)


@dataclass(frozen=True)
class MarginView:
    """Every row's margin, in units of γ."""

    learned: Floats
    baseline: Floats  # stretched to the same largest similarity on the training rows
    signs: Floats
    is_test: Bools

    def shares(self, rows: Bools) -> tuple[float, float, float]:
        """Of these rows, the shares below γ, below 0, and below 0 under the baseline."""
        learned, baseline = self.learned[rows], self.baseline[rows]
        short, wrong, baseline_wrong = np.mean(
            [learned < 1 - ON_THE_MARGIN, learned < 0, baseline < 0], axis=1
        )
        return short, wrong, baseline_wrong

    def baseline_histogram(self, rows: Bools) -> Floats:
        """The baseline's shares of these rows in each bin, averaged over their classes."""
        margins, signs = self.baseline[rows], self.signs[rows]
        by_class = [histogram(margins[signs == sign], MARGIN_EDGES) for sign in np.unique(signs)]
        return np.mean(by_class, axis=0)


def margin_view(stages: Stages, method: Description, fit: Fit, baseline: Description) -> MarginView:
    scale, signs = fit.margin_scale or 1 / stages.settings.gamma, stages.split.signs
    key = ("margins", stages.key(baseline), stages.settings.tau, stages.split.labels.positive)
    return MarginView(
        stages.margins(method, fit) * scale,
        stages.cached(key, lambda: stages.margins(baseline)).value * scale,
        signs,
        np.isin(np.arange(len(signs)), stages.split.test),
    )


def histogram(values: Floats, edges: Floats) -> Floats:
    """The share of values in each bin. The two end bins take all that lies beyond them."""
    step = edges[1] - edges[0]
    nudged = values + ON_THE_MARGIN * step * (values > step)
    bins = edges[1:-1].searchsorted(nudged, side="right")
    return np.bincount(bins, minlength=len(edges) - 1) / max(1, len(values))
