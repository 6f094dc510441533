"""Definition 1: the loss against γ and τ, and one point's margin, with A held fixed."""

from dataclasses import dataclass

import numpy as np

from goodsim.datasets.dataset import row_numbers
from goodsim.experiment.stages import Stages
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.parameters import TAU
from goodsim.models.similarities.interface import goodness_loss
from goodsim.solvers.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class LossCurve:
    values: Floats
    training: Floats
    test: Floats
    current: float

    def at_current(self) -> tuple[float, float]:
        position = int(np.argmin(np.abs(self.values - self.current)))
        return self.training[position], self.test[position]


def _margins(stages: Stages, reasonable: Ints) -> Floats:
    rows, signs = stages.rows(BILINEAR), stages.split.signs
    mu = signs[reasonable] @ rows[reasonable] / len(reasonable)
    return signs * (rows @ (stages.fit(BILINEAR).similarity.A_ @ mu))


def _curve(
    stages: Stages, values: Floats, cases: list[tuple[Floats, float]], current: float
) -> LossCurve:
    training, test = (
        np.array([goodness_loss(margins[part], gamma) for margins, gamma in cases])
        for part in (stages.split.train, stages.split.test)
    )
    return LossCurve(values, training, test, current)


def against_gamma(stages: Stages) -> LossCurve:
    gamma, margins = stages.settings.gamma, _margins(stages, stages.reasonable_rows)
    gammas = gamma * np.logspace(-2, 2, 41)
    return _curve(stages, gammas, [(margins, each) for each in gammas], gamma)


def against_tau(stages: Stages) -> LossCurve:
    settings = stages.settings
    taus = np.union1d(TAU.stops, [settings.tau])
    cases = [
        (_margins(stages, stages.changed(tau=tau).reasonable_rows), settings.gamma) for tau in taus
    ]
    return _curve(stages, taus, cases, settings.tau)


@dataclass(frozen=True)
class Votes:
    """One row's margin, as a sum over the reasonable points: those of its own class first."""

    row: int
    is_test: bool
    class_code: int  # its class among all, as a position in the labels' names
    sign: float
    voters: Ints
    is_own_class: Bools
    similarities: Floats
    gamma: float

    @property
    def contributions(self) -> Floats:
        return np.where(self.is_own_class, 1, -1) * self.similarities / len(self.voters)

    @property
    def margin(self) -> float:
        return float(self.contributions.sum())


def votes_for(stages: Stages, row: int) -> Votes:
    rows, signs = stages.rows(BILINEAR), stages.split.signs
    voters = stages.reasonable_rows
    voters = voters[np.argsort(signs[voters] != signs[row], kind="stable")]
    similarities = rows[voters] @ (rows[row] @ stages.fit(BILINEAR).similarity.A_)
    is_test, own = row in stages.split.test, signs[voters] == signs[row]
    number = int(row_numbers(stages.dataset)[row])
    code, gamma = int(stages.split.labels.codes[row]), stages.settings.gamma
    return Votes(number, is_test, code, signs[row], voters, own, similarities, gamma)
