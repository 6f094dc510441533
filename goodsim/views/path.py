"""The run at every position of the sliders β and γ, from one path over ρ."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from goodsim.evaluation.statistics import Accuracy, goodness_loss
from goodsim.experiment.search import goodness_problem, rank_one, solve_cells
from goodsim.experiment.stages import Classifier, Prediction, Stages
from goodsim.methods.catalog import LEARNED, PLAIN
from goodsim.methods.parameters import SLIDERS
from goodsim.solvers.arrays import Floats, Ints
from goodsim.solvers.bilinear import TOLERANCE
from goodsim.solvers.hinge import HingeSolution
from goodsim.views.decision import MatrixView, decision_view, rescaled_margins
from goodsim.views.runs import Run, empty_notes, run_stages

LIVE_SLIDERS = ("beta", "gamma")
# Training rows × components² × matrices. Beyond it, the path would take many seconds.
MAX_WORK = 50_000_000
# Under a limit on ‖A‖, each γ needs a search of its own.
LIMITED_NORM_WORK = 4


@dataclass(frozen=True)
class Path:
    betas: list[float]
    gammas: list[float]
    index: Ints  # of the run, over betas × gammas
    runs: Iterator[Run]  # one for each ρ, with A scaled for the present γ


def why_not_live(stages: Stages) -> str:
    if stages.settings.solver == "cvxpy":
        return "With cvxpy, the views follow β and γ on release."
    n_rows, width = stages.training_rows(LEARNED).shape
    n_paths = len(stages.training_labels.sides) * (
        LIMITED_NORM_WORK if stages.settings.max_norm else 1
    )
    if n_rows * width**2 * n_paths > MAX_WORK:
        return "With so many components, the views follow β and γ on release."
    return ""


def _stops(stages: Stages, name: str) -> list[float]:
    return sorted({*SLIDERS[name].stops, getattr(stages.settings, name)})


def path_key(stages: Stages) -> Hashable:
    """The same wherever β and γ stand on their lattice."""
    others = stages.changed(**dict.fromkeys(LIVE_SLIDERS, 1.0)).similarity_key(LEARNED)
    return (others, stages.settings.lam, *(tuple(_stops(stages, name)) for name in LIVE_SLIDERS))


def solve_path(stages: Stages) -> Path:
    betas, gammas = (_stops(stages, name) for name in LIVE_SLIDERS)
    rows, settings, sides = (
        stages.training_rows(LEARNED),
        stages.settings,
        stages.training_labels.sides,
    )
    mus = [goodness_problem(rows, side, settings).mu for side in sides]
    paths = [
        solve_cells(rows, side, settings.max_norm, [(b, g, length) for b in betas for g in gammas])
        for side, length in zip(sides, np.linalg.norm(mus, axis=1).tolist(), strict=True)
    ]
    cells = list(zip(*paths, strict=True))
    rhos = [[solved.rho for solved in cell] for cell in cells]
    _, first, index = np.unique(rhos, axis=0, return_index=True, return_inverse=True)
    base, plain = run_stages(stages), rescaled_margins(stages, PLAIN)
    runs = (_run_at(stages, base, plain, mus, cells[at]) for at in first)
    return Path(betas, gammas, index.reshape(len(betas), len(gammas)), runs)


def _run_at(
    stages: Stages, base: Run, plain: Floats, mus: list[Floats], cell: tuple[HingeSolution, ...]
) -> Run:
    split, labels, lam = stages.split, stages.training_labels, stages.settings.lam
    everything, rows = stages.space(LEARNED).value.rows, stages.training_rows(LEARNED)
    models = [
        rank_one(rows, side, solved.v, mu, [lam])
        for side, solved, mu in zip(labels.sides, cell, mus, strict=True)
    ]
    classifiers = [
        Classifier(lam, model.alphas[0], model.scores(everything @ solved.v)[0], model.lambda_max)
        for model, solved in zip(models, cell, strict=True)
    ]
    together = Prediction(classifiers, labels.decide([each.scores for each in classifiers]))
    right = together.codes == split.labels.codes

    shown = [side.positive for side in labels.sides].index(labels.positive)
    v, mu, classifier = cell[shown].v, mus[shown], classifiers[shown]
    margins, squared = split.signs * (everything @ v), float(mu @ mu) or 1.0
    surface = None if stages.plane.x is None else models[shown].scores(stages.mesh(LEARNED) @ v)[0]
    A = np.outer(stages.settings.gamma * v / squared, mu)
    norm = float(np.linalg.norm(A))
    # K_I is stretched to K_A's largest value on the training rows, in units of γ.
    stretch = np.abs(margins[split.train]).max() * np.abs(rows @ mu).max() / squared
    notes = empty_notes(stages, together)
    if any(solved.gap > TOLERANCE * solved.objective for solved in cell):
        notes.append(f"A may not be the optimum: the duality gap is above {TOLERANCE:g} of it.")
    return replace(
        base,
        accuracy=Accuracy.of(right[split.test]),
        balanced_accuracy=stages.test_labels.balanced_accuracy(together.codes[split.test]),
        training_accuracy=float(right[split.train].mean()),
        training_epsilon=goodness_loss(margins[split.train], 1.0),
        test_epsilon=goodness_loss(margins[split.test], 1.0),
        n_landmarks=together.size,
        rho=cell[shown].rho,
        notes=tuple(notes),
        decision=decision_view(stages, LEARNED, classifier, surface),
        matrix=MatrixView(A, v, mu, np.pad([norm], (0, len(v) - 1)), norm),
        margins=replace(base.margins, learned=margins, plain=plain * stretch),
        landmarks=replace(
            base.landmarks, alphas=base.landmarks.alphas | {LEARNED: classifier.alpha}
        ),
        lambda_max=classifier.lambda_max,
        idle_sliders={},
    )
