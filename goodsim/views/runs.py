"""One run: what the Explore page shows, as data."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from goodsim.datasets.dataset import Dataset
from goodsim.evaluation.statistics import Accuracy
from goodsim.experiment.settings import Settings
from goodsim.experiment.stages import Stages, Trained
from goodsim.methods.catalog import baseline_for
from goodsim.methods.description import Description, Fit
from goodsim.models.similarity import goodness_loss
from goodsim.solvers.threads import one_thread_if_small
from goodsim.text import count, html_table, number, percent
from goodsim.views.decision import DecisionView, decision_view
from goodsim.views.idle import idle_sliders
from goodsim.views.landmarks import LandmarkView, landmark_view
from goodsim.views.margins import MarginView, margin_view
from goodsim.views.matrix import MatrixView, matrix_view


@dataclass(frozen=True, repr=False, eq=False)
class Run:
    """K_A's results on one split. The fields from `decision` on are private.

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

    decision: DecisionView
    matrix: MatrixView
    margins: MarginView
    landmarks: LandmarkView
    has_many_classes: bool
    fit: Fit
    method: Description
    baseline: Description
    idle_sliders: dict[str, str]

    def __repr__(self) -> str:
        summary = (
            f"Test accuracy {self.accuracy} with {count(self.n_landmarks, 'landmark')}. "
            f"ε̂ is {number(self.training_epsilon)} on training rows and "
            f"{number(self.test_epsilon)} on test rows, at ρ = {number(self.rho)}."
        )
        return "\n".join([summary, *self.notes])

    def _repr_html_(self) -> str:
        accuracy, *others = headline(self)
        balanced = ("Balanced accuracy", percent(self.balanced_accuracy), "")
        return html_table(("", self.method.name, ""), [accuracy, balanced, *others], self.notes)


def headline(result: Run) -> list[tuple[str, str, str]]:
    """Each headline number's name, value and detail."""
    loss = "0 if every point clears γ"
    if result.has_many_classes:
        loss = f"{result.classes[1]} against the rest"
    components = f"by {count(result.n_components, 'component')}"
    if result.settings.kernel == "none":
        components = "no kernel: all of it"
    n_candidates = len(result.landmarks.candidates)
    return [
        (
            "Test accuracy",
            percent(result.accuracy.value),
            f"95 % interval: {result.accuracy.interval}",
        ),
        ("Training loss ε̂", number(round(result.training_epsilon, 4)), loss),
        ("Test loss ε̂", number(round(result.test_epsilon, 4)), loss),
        ("Landmarks", str(result.n_landmarks), f"of {n_candidates} training rows"),
        ("Regularisation ρ", number(result.rho, 2), "β, γ and τ in one"),
        ("Variance captured", percent(result.variance_captured), components),
    ]


def run(dataset: Dataset, settings: Settings | None = None) -> Run:
    """Learn K_A on 70 % of the rows, and test it on the rest.

    Without `settings`, those on which the app opens the dataset are used.
    """
    return run_stages(Stages(dataset, settings))


def run_stages(stages: Stages) -> Run:
    def compute() -> Run:
        with one_thread_if_small(len(stages.split.train) ** 2):
            trained = stages.trained(stages.subject)
            result = describe_run(stages, trained.value, trained.notes)
            return replace(result, idle_sliders=idle_sliders(stages, result.baseline))

    return stages.cached(("run", stages.subject, stages.settings), compute).value


def describe_run(stages: Stages, trained: Trained, notes: Iterable[str]) -> Run:
    """Work out the numbers and views of a trained method, whichever way it was fitted."""
    split, method, fit = stages.split, stages.subject, stages.shown(trained.fits)
    baseline, mapping = baseline_for(method), stages.mapped(method.space).value.mapping
    beside, margins = stages.trained(baseline), margin_view(stages, method, fit, baseline)
    (predicted,) = trained.predicted
    is_right = predicted == split.labels.codes
    return Run(
        settings=stages.settings,
        classes=split.classes,
        accuracy=Accuracy.of(is_right[split.test]),
        balanced_accuracy=stages.test_labels.balanced_accuracy(predicted[split.test]),
        training_accuracy=float(is_right[split.train].mean()),
        training_epsilon=goodness_loss(margins.learned[split.train], 1.0),
        test_epsilon=goodness_loss(margins.learned[split.test], 1.0),
        n_landmarks=int(trained.classifier.sizes[0]),
        rho=fit.rho,
        n_components=getattr(mapping, "n_components_", len(split.columns)),
        variance_captured=getattr(mapping, "variance_captured_", 1.0),
        notes=(
            *notes,
            *trained.classifier.notes_if_empty(),
            *(f"{baseline.name}: {note}" for note in beside.notes),
        ),
        decision=decision_view(stages, method, trained),
        matrix=matrix_view(stages, method, fit),
        margins=margins,
        landmarks=landmark_view(stages, {method: trained, baseline: beside.value}),
        has_many_classes=split.labels.has_many_classes,
        fit=fit,
        method=method,
        baseline=baseline,
        idle_sliders={},
    )
