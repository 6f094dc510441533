"""One method's results on one split."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from goodsim.datasets.dataset import Dataset, in_apparent_order
from goodsim.errors import DataError
from goodsim.experiment import class_coverage
from goodsim.experiment.settings import Settings
from goodsim.experiment.stages import Stages, Trained
from goodsim.experiment.statistics import Accuracy
from goodsim.methods.catalog import baseline_for, with_subject
from goodsim.methods.description import Description, Fit
from goodsim.models.similarities.interface import goodness_loss
from goodsim.progress import long_call
from goodsim.solvers.arrays import Floats
from goodsim.solvers.threads import one_thread_if_small
from goodsim.text import count, html_table, number, percent


@dataclass(frozen=True, repr=False, eq=False)
class TrainedMethod:
    """A method that was trained on one split. It is private, and all that a chart needs."""

    stages: Stages
    method: Description
    trained: Trained

    @property
    def fit(self) -> Fit:
        return self.stages.for_shown_class(self.trained.fits)


@dataclass(frozen=True, repr=False, eq=False)
class Run(TrainedMethod):
    """One method's results on one split. The fields from `margins` on are private.

    With many classes, the accuracies and `n_landmarks` are those of all together. `classes`, ε̂, ρ
    and the figures are about one class against the rest: `settings.positive_class`.
    """

    settings: Settings
    classes: tuple[object, object]
    accuracy: Accuracy
    balanced_accuracy: float
    training_accuracy: float
    training_epsilon: float
    test_epsilon: float
    n_landmarks: int
    rho: float
    n_components: int
    variance_captured: float
    notes: tuple[str, ...]

    margins: Floats  # of every row, in units of γ
    has_many_classes: bool
    baseline: Description

    def __repr__(self) -> str:
        strength = "" if math.isnan(self.rho) else f", at ρ = {number(self.rho)}"
        which = f"For {self.classes[1]!r} against the rest, " if self.has_many_classes else ""
        summary = (
            f"Test accuracy {self.accuracy} with {count(self.n_landmarks, 'landmark')}. "
            f"{which}ε̂ is {number(self.training_epsilon)} on training rows and "
            f"{number(self.test_epsilon)} on test rows{strength}."
        )
        return "\n".join([summary, *self.notes])

    def _repr_html_(self) -> str:
        accuracy, *others = headline(self)
        balanced = ("Balanced accuracy", percent(self.balanced_accuracy), "")
        return html_table(("", self.method.name, ""), [accuracy, balanced, *others], self.notes)


def headline(result: Run) -> list[tuple[str, str, str]]:
    """Give each headline number's name, value and detail. The first three are the main ones."""
    loss = "Lower is better. 0 means that every point clears the margin."
    if not result.fit.margin_scale:
        loss = "Lower is better. The similarity is scaled into [−1, 1]."
    of_all, of_one = "", ""
    if result.has_many_classes:
        of_all, of_one = ", all classes", ", one class"
        loss = f"“{result.classes[1]}” against the other classes. Lower is better."
    components = f"by {count(result.n_components, 'component')}"
    if result.settings.kernel == "none":
        components = "Without a kernel, nothing is lost."
    n_candidates, interval = len(result.stages.split.train), result.accuracy.interval
    figures = [
        (f"Test accuracy{of_all}", percent(result.accuracy.value), f"95 % interval: {interval}"),
        (f"Test loss ε̂{of_one}", number(round(result.test_epsilon, 4)), loss),
        (f"Landmarks{of_all}", str(result.n_landmarks), f"of {n_candidates} training points"),
        (f"Training loss ε̂{of_one}", number(round(result.training_epsilon, 4)), loss),
    ]
    if info := result.fit.penalty_info:
        figures.append((f"Regularisation ρ{of_one}", number(result.rho, 2), info.rho_meaning))
    if "sigma" in result.method.tunable:
        figures.append(("Variance captured", percent(result.variance_captured), components))
    return figures


def run(dataset: Dataset, settings: Settings | None = None, *, similarity: Any = None) -> Run:
    """Learn a similarity and its sparse classifier on 70 % of the rows, and test on the rest.

    Parameters
    ----------
    dataset : Dataset
        From `load_dataset`, `read_dataset` or `Dataset(X, y)`.
    settings : Settings, default=None
        None is `Settings.for_dataset(dataset)`, on which the app opens.
    similarity : object, transformer, callable, Method, str or dict, default=None
        What to learn in place of `settings.method`, which is K_A by default: your own, as
        `Method` describes; `{name: yours}` to name it; or the name of one of goodsim's.

    Returns
    -------
    result : Run
        It has `accuracy` (with `value`, `low` and `high`), `balanced_accuracy`,
        `training_accuracy`, `training_epsilon`, `test_epsilon`, `n_landmarks`, `rho` (NaN but for
        K_A), `n_components`, `variance_captured`, `classes`, `settings` and `notes`. The functions
        of `goodsim.plot` draw it. A class with no test row is named in `notes`, and if that leaves
        only one, `balanced_accuracy` is NaN.

    Raises
    ------
    DataError
        If nothing can be learned from the table, or your similarity fails.

    Examples
    --------
    >>> from goodsim import load_dataset, run
    >>> rings = load_dataset("rings")
    >>> result = run(rings)
    >>> result.accuracy.value, result.n_landmarks
    (1.0, 1)
    >>> run(rings, similarity=lambda X, Y: (X @ Y.T) ** 3).accuracy.value
    1.0
    """
    with long_call("Running"):
        result = run_stages(stages := subject_stages(dataset, settings, similarity))
        return replace(result, notes=(*result.notes, *forward_notes(stages)))


def forward_notes(stages: Stages) -> list[str]:
    """Give the accuracy on the latest rows, if the table only seems to be in time order."""
    with suppress(DataError):  # as when the earlier rows are all of one class
        if dated := in_apparent_order(stages.dataset):
            later = Stages(dated, stages.settings, stages.cache, catalog=stages.catalog)
            return [class_coverage.forward_note(run_stages(later).accuracy, later.split.labels)]
    return []


def subject_stages(dataset: Dataset, settings: Settings | None, similarity: Any) -> Stages:
    catalog, name = with_subject(similarity)
    stages = Stages(dataset, settings, catalog=catalog)
    return stages if name is None else stages.changed(method=name)


def run_stages(stages: Stages) -> Run:
    """Train the method that the settings name, or take it from the cache."""
    with one_thread_if_small(len(stages.split.train) ** 2):
        trained = stages.trained(stages.subject)
        margins = cached_margins(stages, stages.subject)
        return describe_run(stages, trained.value, trained.notes, margins)


def cached_margins(stages: Stages, method: Description) -> Floats:
    key = ("margins", stages.key(method), stages.settings.tau, stages.split.labels.positive)
    return stages.cached(key, lambda: stages.margins(method)).value


def describe_run(
    stages: Stages, trained: Trained, notes: Sequence[str], margins: Floats | None = None
) -> Run:
    """Score a trained method. Its margins are computed unless they are given."""
    split, method, fit = stages.split, stages.subject, stages.for_shown_class(trained.fits)
    baseline, mapping = baseline_for(method), stages.mapped(method.space).value.mapping
    margins = stages.margins(method, fit) if margins is None else margins
    margins = margins * (fit.margin_scale or 1 / stages.settings.gamma)
    predicted, tested = trained.predicted[0], trained.predicted[0, split.test]
    is_right, of_baseline = predicted == split.labels.codes, stages.shown_path(baseline).notes
    return Run(
        stages,
        method,
        trained,
        settings=stages.settings,
        classes=split.classes,
        accuracy=Accuracy.of(is_right[split.test], stages.test_labels.groups),
        balanced_accuracy=class_coverage.balanced_accuracy(stages.test_labels, tested),
        training_accuracy=float(is_right[split.train].mean()),
        training_epsilon=goodness_loss(margins[split.train], 1.0),
        test_epsilon=goodness_loss(margins[split.test], 1.0),
        n_landmarks=int(trained.classifier.sizes[0]),
        rho=fit.rho,
        n_components=getattr(mapping, "n_components_", len(split.columns)),
        variance_captured=getattr(mapping, "variance_captured_", 1.0),
        notes=(
            *notes,
            *trained.classifier.notes_if_empty(),
            *(f"{baseline.name}: {note}" for note in of_baseline if note not in notes),
            *class_coverage.notes(stages, tested),
        ),
        margins=margins,
        has_many_classes=split.labels.has_many_classes,
        baseline=baseline,
    )
