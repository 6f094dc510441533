"""The four similarities and the references on one split: what the Compare page shows, as data."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from goodsim.datasets.dataset import Dataset
from goodsim.evaluation.contenders import contender, method_scores, reference
from goodsim.evaluation.references import REFERENCES
from goodsim.evaluation.scores import REFERENCE, Score
from goodsim.evaluation.statistics import goodness_loss
from goodsim.evaluation.verdict import paired_tests, verdict_text
from goodsim.experiment.settings import Settings
from goodsim.experiment.stages import Stages
from goodsim.methods.catalog import CLASSIFIERS, LEARNED, LINEAR, METHODS, PLAIN
from goodsim.methods.parameters import SLIDERS, TENTHS, logarithmic
from goodsim.solvers.arrays import Floats, Ints
from goodsim.solvers.threads import one_thread_if_small
from goodsim.text import html_table, number, percent
from goodsim.views import decision as views

STEPS = (*METHODS, "the reference classifiers")
GAMMAS = np.array(logarithmic(-3, 0, TENTHS))
PATH_LAMS = logarithmic(-3, 3)[::2]


@dataclass(frozen=True)
class MethodViews:
    decision: views.DecisionView
    matrix_name: str
    matrix: Floats
    margins: Floats  # rescaled, of every row
    epsilons: Floats  # rescaled, on test rows, for each of GAMMAS
    path_sizes: Ints  # for each of PATH_LAMS
    path_accuracies: Floats
    notes: tuple[str, ...]


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """Results on one split. `scores` and `methods` feed `goodsim.plot`, and are private."""

    settings: Settings
    classes: tuple[object, object]
    scores: tuple[Score, ...] = ()
    methods: dict[str, MethodViews] = field(default_factory=dict)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each method and classifier."""
        return pd.DataFrame(
            {
                "method": score.method,
                "classifier": score.classifier,
                "accuracy": score.accuracy.value,
                "low": score.accuracy.low,
                "high": score.accuracy.high,
                "balanced_accuracy": score.balanced_accuracy,
                "size": score.size,
                "lam": score.lam,
                **{name: score.chosen.get(name, np.nan) for name in ("sigma", "beta", "C")},
                "fit_seconds": score.seconds,
            }
            for score in self.scores
        ).astype({"size": "Int64", "lam": float})

    @property
    def tests(self) -> pd.DataFrame:
        """Exact McNemar tests of K_A against each rival, with Holm's correction.

        With class weights they are sign-flip tests of balanced accuracy.
        """
        return paired_tests(self.scores)

    @property
    def verdict(self) -> str:
        """The tests in plain words."""
        return "By balanced accuracy: " * bool(self.settings.class_weight) + verdict_text(
            self.tests
        )

    @property
    def notes(self) -> tuple[str, ...]:
        sources = [(score.method, score.notes) for score in self.scores]
        sources += [(method, shown.notes) for method, shown in self.methods.items()]
        return tuple(dict.fromkeys(f"{name}: {note}" for name, notes in sources for note in notes))

    @property
    def _written(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "method": score.name,
                "accuracy": percent(score.accuracy.value),
                "95 % interval": score.accuracy.interval.removesuffix(" %"),
                "balanced": percent(score.balanced_accuracy),
                "rows kept": "–" if score.size is None else score.size,
                "settings": _chosen(score),
                "fit time": f"{1000 * score.seconds:,.0f} ms",
            }
            for score in self.scores
        )

    def _repr_html_(self) -> str:
        table = self._written
        return html_table(table.columns, table.to_numpy(), [self.verdict, *self.notes])

    def __repr__(self) -> str:
        table = self._written.to_string(index=False)
        return "\n".join([table, self.verdict, *self.notes])


def _chosen(score: Score) -> str:
    values = score.chosen | ({} if score.lam is None else {"lam": score.lam})
    symbols = {name: knob.symbol for name, knob in SLIDERS.items()}
    written = [f"{symbols.get(name, name)} {number(value, 2)}" for name, value in values.items()]
    return ", ".join(written) or "–"


def compare(dataset: Dataset, settings: Settings | None = None) -> Comparison:
    """K_A, K_I, LMNN, LMNN-KPCA and four reference classifiers, on the split that `run` uses.

    Without `settings`, those on which the app opens the dataset are used.
    """
    *_, finished = growing_comparison(Stages(dataset, settings))
    return finished


def growing_comparison(stages: Stages) -> Iterator[Comparison]:
    """The comparison after each of STEPS."""
    result = Comparison(stages.settings, stages.split.classes)
    order = (*CLASSIFIERS, REFERENCE)
    for step in STEPS:
        shown = {}
        with one_thread_if_small(len(stages.split.train) ** 2):
            if step in METHODS:
                tuned = contender(stages, step)
                scores = method_scores(tuned, step)
                shown[step] = _method_views(tuned[LINEAR], scores[0])
            else:
                scores = [reference(stages, name) for name in REFERENCES]
        scores = sorted([*result.scores, *scores], key=lambda score: order.index(score.classifier))
        result = replace(result, scores=tuple(scores), methods=result.methods | shown)
        yield result


def _method_views(stages: Stages, linear: Score) -> MethodViews:
    method, split = linear.method, stages.split
    classifier = stages.classifier(method, linear.lam or stages.settings.lam).value
    margins = views.rescaled_margins(stages, method)
    path, truth = stages.predictions(method, PATH_LAMS), split.labels.codes
    return MethodViews(
        views.decision_view(stages, method, classifier),
        *_named_matrix(stages, method),
        margins,
        np.array([goodness_loss(margins[split.test], gamma) for gamma in GAMMAS]),
        np.array([point.size for point in path.value]),
        np.array([(point.codes == truth)[split.test].mean() for point in path.value]),
        tuple(note for note in path.notes if note not in linear.notes),
    )


def _named_matrix(stages: Stages, method: str) -> tuple[str, Floats]:
    similarity = stages.similarity(method).value
    if method == LEARNED:
        return "A", similarity.A_
    if method == PLAIN:
        return "I", np.eye(similarity.n_features_in_)
    return "LᵀL", similarity.components_.T @ similarity.components_
