"""Choosing settings on folds: the highest accuracy, and of equals the most regularised."""

from collections.abc import Sequence
from typing import Any

from goodsim.errors import DataError, set_within, warn
from goodsim.experiment.search import CLASSIFIERS, LINEAR, NEIGHBORS, cross_validate
from goodsim.experiment.stages import FoldMaker, StageResult, Stages
from goodsim.methods.description import TUNED, Description
from goodsim.methods.parameters import logarithmic
from goodsim.models.folds import stratified_folds
from goodsim.models.tuning.grid_search import Grid, TieRule, last_of_equals
from goodsim.models.tuning.sllc_cv import SIGMAS
from goodsim.solvers.shortcuts import is_tolerance_loose

# Half decades, over the paper's range.
LAMS = logarithmic(-3, 2)[::2]
NO_FOLDS = "A class has one training row, too few to choose λ by folds, so the set λ is used."

Chosen = dict[str, Any]  # some settings, by name
Choices = dict[str, Chosen]  # for each classifier


def choose(
    stages: Stages,
    method: Description,
    folds: Sequence[FoldMaker],
    grid: Grid,
    tie_rule: TieRule = last_of_equals,
) -> Choices:
    """Find each classifier's best cell of a grid that has λ among its axes."""
    if method.own_classifier:  # it has no λ, and chooses its own size
        return {classifier: {} for classifier in CLASSIFIERS}
    classifiers = CLASSIFIERS if len(grid) > 1 else [LINEAR]  # λ is nothing to 3-NN
    with set_within(is_tolerance_loose, True):
        result = cross_validate(method, stages.values, folds, grid, [*classifiers, "rho"])
    choices: Choices = {NEIGHBORS: {}}
    for classifier in classifiers:
        best = result.best(classifier, tie_rule)
        cell = method.with_fixed_values({**stages.values, **best})
        rows = stages.mapped(method.space, cell).value.rows[stages.split.train]
        best |= method.settings_of_cell(cell, rows, stages.training_labels)
        choices[classifier] = {name: best[name] for name in method.tunable if name in best}
    choices[NEIGHBORS].pop("lam", None)
    linear = stages.changed(**choices[LINEAR])
    choices[LINEAR]["lam"] = lam_keeping_a_landmark(linear, method, grid["lam"])
    return choices


def lam_keeping_a_landmark(stages: Stages, method: Description, lams: Sequence[float]) -> float:
    """Give the settings' λ, or the next lower of `lams` at which the refit still has a landmark.

    The largest of equally good λ can sit so near to emptying α that a refit crosses over.
    """
    limit = max(path.lambda_max for path in stages.trained(method).value.classifier.paths)
    lam = stages.settings.lam
    return max((each for each in lams if each <= lam and each < limit), default=lam)


def comparison_choices(stages: Stages, method: Description) -> StageResult[Choices]:
    """Choose what a comparison leaves to each method: all of its settings, its λ, or nothing."""
    no_changes: Choices = {classifier: {} for classifier in CLASSIFIERS}
    if stages.settings.tune_all:
        return _tune_everything(stages, method)
    if stages.settings.tie_lam:
        return StageResult(no_changes, 0.0, ())

    def own_lam() -> Choices:
        try:
            positions = stratified_folds(stages.training_labels, stages.settings.seed)
        except DataError:
            warn(NO_FOLDS)
            return no_changes
        return choose(stages, method, stages.folds_on_one_embedding(positions), {"lam": LAMS})

    return stages.cached(("own λ", stages.key(method)), own_lam)


def _tune_everything(stages: Stages, method: Description) -> StageResult[Choices]:
    widths = {"sigma": sorted(SIGMAS)} if method.space.has_width(stages.values) else {}
    grid = {**widths, **method.grids.get(TUNED, {}), "lam": LAMS}
    # So that the key ignores the sliders that the search sets aside.
    first = {name: axis[0] for name, axis in grid.items() if name in stages.values}
    neutral = stages.changed(**first | {"beta": 1.0})
    key = ("tuned", neutral.key(method))
    return stages.cached(key, lambda: choose(neutral, method, stages.folds_embedded_apart(), grid))
