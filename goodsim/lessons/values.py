"""The numbers that a lesson may quote, or make claims about. Each is computed when it is used."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter, eq, ge, gt, le, lt

import numpy as np

from goodsim.experiment.cache import WorkCache
from goodsim.experiment.run import run_stages as run
from goodsim.experiment.scores import Score, linear_score, neighbors_score
from goodsim.experiment.sizes import linear_bytes
from goodsim.experiment.stages import Stages
from goodsim.lessons.scenes import Scene
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.description import Description
from goodsim.methods.identity import IDENTITY
from goodsim.methods.lmnn import LMNN_RAW
from goodsim.methods.parameters import SLIDERS
from goodsim.models.similarities.interface import goodness_loss
from goodsim.text import number, percent
from goodsim.theory.generalisation import generalisation
from goodsim.views.decision import decision_view
from goodsim.views.margins import margin_view
from goodsim.views.matrix import MatrixView, matrix_view
from goodsim.views.replay import PASSES, after_passes
from goodsim.views.space import plain_neighbors_accuracy

SPLITS = 10
REFERENCE = re.compile(r"(before|after([1-9]?))\.(\w+)")
_COMPARISONS = {"<=": le, ">=": ge, "==": eq, "<": lt, ">": gt}

Measure = Callable[[Stages], float]


def over_splits(stages: Stages, method: Description, score: Callable[..., Score]) -> list[float]:
    """Give the test accuracy on the split of each of the first seeds."""
    splits = (stages.changed(seed=seed, tie_lam=True) for seed in range(SPLITS))
    return [score(each, method).accuracy.value for each in splits]


def _test_shares(stages: Stages) -> Sequence[float]:
    view = margin_view(run(stages))
    return view.shares(view.is_test)


def _matrix(stages: Stages) -> MatrixView:
    view = matrix_view(run(stages))
    assert isinstance(view, MatrixView)  # a lesson is about K_A or K_M
    return view


def _rows_needed(stages: Stages) -> float:
    result = generalisation(stages)
    return result.bounds.rows_needed(result.training_loss)


SHARES: dict[str, Measure] = {
    "accuracy": lambda stages: run(stages).accuracy.value,
    "training_accuracy": lambda stages: run(stages).training_accuracy,
    "error": lambda stages: 1 - run(stages).accuracy.value,
    "highest_error": lambda stages: 1 - run(stages).accuracy.low,
    "below_gamma": lambda stages: _test_shares(stages)[0],
    "below_zero": lambda stages: _test_shares(stages)[1],
    "plain_below_zero": lambda stages: _test_shares(stages)[2],
    "lmnn_accuracy": lambda stages: linear_score(stages, LMNN_RAW).accuracy.value,
    "lmnn_neighbors_accuracy": lambda stages: neighbors_score(stages, LMNN_RAW).accuracy.value,
    "plain_neighbors_accuracy": plain_neighbors_accuracy,
    "first_pass_accuracy": lambda stages: after_passes(stages, 1).accuracy,
    "mean_accuracy": lambda stages: float(np.mean(over_splits(stages, BILINEAR, linear_score))),
    "mean_lmnn_neighbors_accuracy": lambda stages: float(
        np.mean(over_splits(stages, LMNN_RAW, neighbors_score))
    ),
}
AMOUNTS: dict[str, Measure] = {
    "training_loss": lambda stages: run(stages).training_epsilon,
    "test_loss": lambda stages: run(stages).test_epsilon,
    "training_rows": lambda stages: len(stages.split.train),
    "test_rows": lambda stages: len(stages.split.test),
    "landmarks": lambda stages: run(stages).n_landmarks,
    "plain_landmarks": lambda stages: int(stages.trained(IDENTITY).value.classifier.sizes[0]),
    "kilobytes": lambda stages: (linear_bytes(stages, stages.subject) or 0) / 1000,
    "rho": lambda stages: run(stages).rho,
    "norm": lambda stages: _matrix(stages).norm,
    "width": lambda stages: len(_matrix(stages).values),
    "rank": lambda stages: _matrix(stages).rank,
    "first_pass_cost": lambda stages: after_passes(stages, 1).relative_cost,
    "last_pass_cost": lambda stages: after_passes(stages, PASSES).relative_cost,
    "bound": lambda stages: generalisation(stages).bound,
    "trivial_bound": lambda stages: generalisation(stages).bounds.trivial,
    "rows_needed": _rows_needed,
    **{name: attrgetter(f"settings.{name}") for name in SLIDERS},
}


def _worked_example_values(scene: Scene) -> dict[str, float]:
    if (example := scene.example) is None:
        return {}
    beta, gamma = scene.choice.settings.beta, scene.choice.settings.gamma
    margins = zip(example.names, example.margins, strict=True)
    return {f"margin_{name}": margin for name, margin in margins} | {
        "loss": goodness_loss(example.margins, gamma),
        "cost": example.cost(beta, gamma),
        "solver_cost": example.solved(beta, gamma).cost(beta, gamma),
        "beta": beta,
        "gamma": gamma,
    }


@dataclass(frozen=True)
class Values:
    """A step's numbers, by names such as before.accuracy, after.rho and after2.accuracy."""

    before: Scene
    after: Sequence[Scene]
    cache: WorkCache | None = None

    def find(self, reference: str) -> tuple[Scene, str]:
        """Give the scene and the value that a name refers to, or raise ValueError."""
        if not (found := REFERENCE.fullmatch(reference)):
            raise ValueError(f"{reference!r} is no value. Write it like after.accuracy.")
        if int(found[2] or 1) > len(self.after):
            raise ValueError(f"There is no {found[1]}: the step has {len(self.after)} [[after]].")
        scene = self.before if found[1] == "before" else self.after[int(found[2] or 1) - 1]
        names = list(_worked_example_values(scene)) or [*SHARES, *AMOUNTS, "changed"]
        if found[3] not in names:
            raise ValueError(f"There is no value {found[3]!r}. Choose from {', '.join(names)}.")
        if found[3] == "changed" and scene.choice.source != self.before.choice.source:
            raise ValueError("changed compares predictions, so the data must stay the same.")
        return scene, found[3]

    def __getitem__(self, reference: str) -> float:
        scene, name = self.find(reference)
        if scene.example:
            return _worked_example_values(scene)[name]
        if name != "changed":
            return (SHARES | AMOUNTS)[name](scene.stages(self.cache))
        results = (run(each.stages(self.cache)) for each in (self.before, scene))
        first, second = (decision_view(result).scores > 0 for result in results)
        return int((first != second).sum())

    def written(self, reference: str) -> str:
        value = self[reference]
        if self.find(reference)[1] in SHARES:
            return percent(value).replace(" ", "\N{NO-BREAK SPACE}")
        return f"{value:,}" if isinstance(value, int) else number(value)

    def parse_claim(self, claim: str) -> tuple[list[str], Callable[[float, float], bool]]:
        """Give a claim's two terms and its comparison, or raise ValueError."""
        parts = [part.strip() for part in re.split(f"({'|'.join(_COMPARISONS)})", claim)]
        if len(parts) != 3:
            raise ValueError(f"The claim {claim!r} must be like 'after.accuracy > 0.9'.")
        for term in parts[::2]:
            if not _is_number(term):
                self.find(term)
        return parts[::2], _COMPARISONS[parts[1]]

    def holds(self, claim: str) -> bool:
        """Test a claim. Values are rounded to nine digits, so that ties are exact."""
        terms, compare = self.parse_claim(claim)
        values = [float(term) if _is_number(term) else self[term] for term in terms]
        return compare(*(float(f"{value:.9g}") for value in values))


def _is_number(term: str) -> bool:
    return re.fullmatch(r"-?\d+(\.\d*)?(e-?\d+)?", term) is not None
