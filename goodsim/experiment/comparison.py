"""Comparing the similarities and the reference classifiers on one split."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from goodsim.datasets.dataset import Dataset
from goodsim.errors import SimilarityError, collect_notes
from goodsim.experiment import class_coverage
from goodsim.experiment.parallel import in_threads
from goodsim.experiment.references import compared_reference
from goodsim.experiment.run import TrainedMethod
from goodsim.experiment.scores import Score, method_scores
from goodsim.experiment.search import CLASSIFIERS
from goodsim.experiment.settings import Settings
from goodsim.experiment.stages import Stages
from goodsim.experiment.verdict import paired_tests, verdict_text
from goodsim.jobs import computing
from goodsim.methods.catalog import BUILT_IN, REFERENCES, Catalog
from goodsim.methods.description import Description
from goodsim.methods.parameters import SLIDERS, is_param_name, logarithmic
from goodsim.progress import long_call
from goodsim.solvers.arrays import Floats, Ints
from goodsim.solvers.shortcuts import is_large
from goodsim.solvers.threads import one_thread, one_thread_if_small
from goodsim.text import html_table, number, percent

PATH_LAMS = logarithmic(-3, 3)[::2]

Task = Callable[[], Any]


@dataclass(frozen=True, repr=False, eq=False)
class ComparedMethod(TrainedMethod):
    """A method at the settings that were chosen for its linear classifier."""

    margins: Floats  # rescaled, of every row
    path_sizes: Ints  # for each of PATH_LAMS
    path_accuracies: Floats
    notes: tuple[str, ...]


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """Results on one split. The fields from `compared` on are private."""

    settings: Settings
    classes: tuple[object, object]
    compared: dict[str, Description]
    has_many_classes: bool
    about_test_rows: tuple[str, ...]
    scores: tuple[Score, ...] = ()
    methods: dict[str, ComparedMethod] = field(default_factory=dict)
    failures: tuple[str, ...] = ()

    @property
    def table(self) -> pd.DataFrame:
        """A row for each method and classifier."""
        params = [name for score in self.scores for name in score.chosen if is_param_name(name)]
        tuned = ("sigma", "beta", "C", *params)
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
                **{name: score.chosen.get(name, np.nan) for name in tuned},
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
        verdict = verdict_text(self.tests)
        return f"By balanced accuracy: {verdict}" if self.settings.class_weight else verdict

    @property
    def notes(self) -> tuple[str, ...]:
        """Why any method is left out, and the caveats of the others."""
        return (*self.failures, *self.caveats)

    @property
    def caveats(self) -> tuple[str, ...]:
        sources = [(score.method, score.notes) for score in self.scores]
        sources += [(method, shown.notes) for method, shown in self.methods.items()]
        by_method = (note_about(name, note) for name, notes in sources for note in notes)
        return (*self.about_test_rows, *dict.fromkeys(by_method))

    def _repr_html_(self) -> str:
        table = score_table(self)
        return html_table(table.columns, table.to_numpy(), [self.verdict, *self.notes])

    def __repr__(self) -> str:
        table = score_table(self).to_string(index=False)
        return "\n".join([table, self.verdict, *self.notes])


def score_table(result: Comparison) -> pd.DataFrame:
    """Format the scores as a table of text."""
    return pd.DataFrame(
        {
            "method": score.name,
            "accuracy": percent(score.accuracy.value),
            "95 % interval": score.accuracy.interval.removesuffix(" %"),
            "balanced": percent(score.balanced_accuracy),
            "points kept": "–" if score.size is None else score.size,
            "settings": _chosen(score, result.compared.get(score.method)),
            "fit time": f"{1000 * score.seconds:,.0f} ms",
        }
        for score in result.scores
    )


def note_about(name: str, note: str) -> str:
    """Make a note say which method it is about, naming that method once.

    An estimator's warning starts with the estimator's name, which need not be the method's:
    LMNN also warns for LMNN-KPCA, and for a user's method that is built on it.
    """
    if note.startswith((f"{name} ", f"{name}:", f"{name},", f"{name}'s ", f"In {name}, ")):
        return note
    subject, _, predicate = note.partition(" ")
    if subject not in BUILT_IN.methods:
        return f"{name}: {note}"
    return f"{name} {predicate}" if name.startswith(f"{subject}-") else f"In {name}, {note}"


def _chosen(score: Score, method: Description | None) -> str:
    values = score.chosen | ({} if score.lam is None else {"lam": score.lam})
    parameters = method.tunable if method else SLIDERS
    written = [
        f"{parameters[name].short_name} {parameters[name].text(value, 2)}"
        if name in parameters
        else f"{name} {number(value, 2)}"
        for name, value in values.items()
    ]
    return ", ".join(written) or "–"


def compare(
    dataset: Dataset,
    settings: Settings | None = None,
    *,
    similarities: Mapping[str, Any] | None = None,
) -> Comparison:
    """Score K_A, K_I, LMNN, LMNN-KPCA and four reference classifiers on the split that `run` uses.

    Each similarity gets the linear classifier, at a λ chosen on training folds, and 3-NN.

    Parameters
    ----------
    dataset : Dataset
        From `load_dataset`, `read_dataset` or `Dataset(X, y)`.
    settings : Settings, default=None
        None is `Settings.for_dataset(dataset)`. Its `rivals` adds ITML, NCA or OASIS.
    similarities : dict, default=None
        Your own, by name: each an object with `fit` and `similarity`, a scikit-learn transformer,
        a function of two sets of rows, or a `Method`. One that fails is left out, with a note.

    Returns
    -------
    result : Comparison
        It has `table` and `tests` (DataFrames), `verdict`, `classes`, `settings` and `notes`.
        `goodsim.plot.comparison` draws it.

    Examples
    --------
    >>> from sklearn.metrics.pairwise import laplacian_kernel
    >>> from goodsim import compare, load_dataset
    >>> data = load_dataset("moons", size=100)
    >>> result = compare(data, similarities={"Laplacian": laplacian_kernel})
    >>> result.table.query("classifier == 'linear'")["method"].tolist()
    ['K_A', 'K_I', 'LMNN', 'LMNN-KPCA', 'Laplacian']
    """
    with long_call("Comparing") as report:
        stages = Stages(dataset, settings, catalog=Catalog.of(similarities))
        for done, result in enumerate(growing_comparison(stages), start=1):  # noqa: B007
            report(done / (len(stages.compared) + 1))
    return result


def finished_comparison(stages: Stages) -> Comparison:
    *_, finished = growing_comparison(stages)
    return finished


def growing_comparison(stages: Stages) -> Iterator[Comparison]:
    """Give the comparison after each method, and at last with the references."""
    compared = {method.name: method for method in stages.compared}
    split, notes = stages.split, tuple(class_coverage.notes(stages))
    result = Comparison(
        stages.settings, split.classes, compared, split.labels.has_many_classes, notes
    )
    tasks: list[Task] = [partial(_method_results, stages, method) for method in compared.values()]
    tasks += [partial(compared_reference, stages, name) for name in REFERENCES]
    with closing(_outcomes(stages, tasks)) as outcomes:
        for name, outcome in zip(compared, outcomes, strict=False):
            if isinstance(outcome, SimilarityError):
                others = {each: kept for each, kept in result.compared.items() if each != name}
                failures = (*result.failures, f"{outcome} It is left out.")
                result = replace(result, compared=others, failures=failures)
            else:
                *new, shown = outcome
                scores = [*result.scores, *new]
                scores.sort(key=lambda score: CLASSIFIERS.index(score.classifier))
                methods = result.methods | {name: shown}
                result = replace(result, scores=tuple(scores), methods=methods)
            yield result
        references = list(outcomes)
    yield replace(result, scores=(*result.scores, *references))


def _outcomes(stages: Stages, tasks: Sequence[Task]) -> Generator[Any, None, None]:
    """Run the tasks, in threads if the table is large and no user's code is among them."""
    n_rows, width = len(stages.split.train), stages.split.X.shape[1]
    is_built_in = all(method.as_given is None for method in stages.compared)
    may_use_threads = is_built_in and is_large(n_rows, width)

    def outcome(task: Task) -> Any:
        # BLAS rounds differently on more threads, so it has one however many cores there are.
        with computing(), one_thread() if may_use_threads else one_thread_if_small(n_rows**2):
            return task()

    yield from (in_threads if may_use_threads else map)(outcome, tasks)


def _method_results(
    stages: Stages, method: Description
) -> tuple[Score, Score, ComparedMethod] | SimilarityError:
    try:
        linear, neighbors = method_scores(stages, method)
        stages = stages.changed(**linear.chosen)
        path, trained = stages.trained(method, PATH_LAMS), stages.trained(method).value
        with collect_notes() as notes:
            margins = stages.margins(method)
    except SimilarityError as error:
        return error
    is_right = (path.value.predicted == stages.split.labels.codes)[:, stages.split.test]
    sizes, accuracies = path.value.classifier.sizes, is_right.mean(axis=1)
    new_notes = tuple(note for note in (*path.notes, *notes) if note not in linear.notes)
    result = ComparedMethod(stages, method, trained, margins, sizes, accuracies, new_notes)
    return linear, neighbors, result
