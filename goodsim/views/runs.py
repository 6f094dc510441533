"""One run: what the Explore page shows, as data."""

from dataclasses import dataclass

from goodsim.datasets.dataset import Dataset
from goodsim.evaluation.statistics import Accuracy, goodness_loss
from goodsim.experiment.settings import Settings
from goodsim.experiment.stages import Prediction, Stages
from goodsim.methods.catalog import LEARNED, PLAIN
from goodsim.models.landmarks import why_no_landmark
from goodsim.solvers.threads import one_thread_if_small
from goodsim.text import count, html_table, listing, number, percent
from goodsim.views import decision as views
from goodsim.views.idle import idle_sliders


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

    decision: views.DecisionView
    matrix: views.MatrixView
    margins: views.MarginView
    landmarks: views.LandmarkView
    has_many_classes: bool
    lambda_max: float
    idle_sliders: dict[str, str]

    def __repr__(self) -> str:
        summary = (
            f"Test accuracy {self.accuracy} with {count(self.n_landmarks, 'landmark')}. "
            f"ε̂ is {number(self.training_epsilon)} on training rows and "
            f"{number(self.test_epsilon)} on test rows, at ρ = {number(self.rho)}."
        )
        return "\n".join([summary, *self.notes])

    @property
    def _headline(self) -> list[tuple[str, str, str]]:
        """Each figure's name, value and detail."""
        subject = f"{self.classes[1]} against the rest" if self.has_many_classes else ""
        shortfall = subject or "mean shortfall, in units of γ"
        components = f"by {count(self.n_components, 'component')}"
        return [
            (
                "Test accuracy",
                percent(self.accuracy.value),
                f"95 % interval: {self.accuracy.interval}",
            ),
            ("Training loss ε̂", number(round(self.training_epsilon, 4)), shortfall),
            ("Test loss ε̂", number(round(self.test_epsilon, 4)), shortfall),
            ("Landmarks", str(self.n_landmarks), f"of {len(self.landmarks.rows)} training rows"),
            ("Regularisation ρ", number(self.rho, 2), "β, γ and τ in one"),
            (
                "Variance captured",
                percent(self.variance_captured),
                "no kernel: all of it" if self.settings.kernel == "none" else components,
            ),
        ]

    def _repr_html_(self) -> str:
        balanced = ("Balanced accuracy", percent(self.balanced_accuracy), "")
        return html_table(
            ("", "K_A", ""), [self._headline[0], balanced, *self._headline[1:]], self.notes
        )


def run(dataset: Dataset, settings: Settings | None = None) -> Run:
    """Learn K_A on 70 % of the rows, and test it on the rest.

    Without `settings`, those on which the app opens the dataset are used.
    """
    return run_stages(Stages(dataset, settings))


def run_stages(stages: Stages) -> Run:
    return stages.cached(("run", stages.settings), lambda: _run(stages)).value


def _run(stages: Stages) -> Run:
    split, settings = stages.split, stages.settings
    with one_thread_if_small(len(split.train) ** 2):
        embedding, learned = stages.space(LEARNED).value.mapping, stages.similarity(LEARNED)
        solved = {method: stages.classifier(method, settings.lam) for method in (LEARNED, PLAIN)}
        classifiers = {method: done.value for method, done in solved.items()}
        classifier, margins = classifiers[LEARNED], views.margin_view(stages)
        together = stages.prediction(LEARNED, settings.lam)
        right = together.value.codes == split.labels.codes
        notes = [*together.notes, *empty_notes(stages, together.value)]
        return Run(
            settings=settings,
            classes=split.classes,
            accuracy=Accuracy.of(right[split.test]),
            balanced_accuracy=stages.test_labels.balanced_accuracy(
                together.value.codes[split.test]
            ),
            training_accuracy=float(right[split.train].mean()),
            training_epsilon=goodness_loss(margins.learned[split.train], 1.0),
            test_epsilon=goodness_loss(margins.learned[split.test], 1.0),
            n_landmarks=together.value.size,
            rho=learned.value.rho_,
            n_components=embedding.n_components_,
            variance_captured=embedding.variance_captured_,
            notes=(*notes, *(f"{PLAIN}: {note}" for note in solved[PLAIN].notes)),
            decision=views.decision_view(stages, LEARNED, classifier),
            matrix=views.matrix_view(stages),
            margins=margins,
            landmarks=views.landmark_view(stages, classifiers),
            has_many_classes=split.labels.are_many,
            lambda_max=classifier.lambda_max,
            idle_sliders=idle_sliders(stages, margins, classifiers),
        )


def empty_notes(stages: Stages, prediction: Prediction) -> list[str]:
    labels, first = stages.training_labels, prediction.sides[0]
    empty = [
        repr(side.pair[1])
        for side, classifier in zip(labels.sides, prediction.sides, strict=True)
        if not classifier.size
    ]
    if not empty:
        return []
    if not labels.are_many:
        commoner = labels.pair[stages.split.commoner_sign > 0]
        return [why_no_landmark(first.lam, first.lambda_max, commoner)]
    return [
        f"α = 0 for the class {listing(empty)}, whose score is then the same for every row: "
        f"at λ = {number(first.lam)} no landmark is worth its price."
    ]
