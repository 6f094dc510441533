"""Comparing the similarities and the reference classifiers, on one split or several."""

from collections.abc import Callable, Generator, Hashable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any

from goodsim import rules
from goodsim.datasets.dataset import Dataset
from goodsim.errors import SimilarityError, collect_notes
from goodsim.experiment import class_coverage
from goodsim.experiment.comparison_result import PATH_LAMS, ComparedMethod, Comparison, LaterSplit
from goodsim.experiment.references import compared_reference
from goodsim.experiment.retrieval import cosine_retrieval, retrieval
from goodsim.experiment.scores import Score, method_scores
from goodsim.experiment.search import CLASSIFIERS
from goodsim.experiment.settings import Settings
from goodsim.experiment.stages import Stages, once_for
from goodsim.jobs import computing
from goodsim.methods.catalog import REFERENCES, Catalog
from goodsim.methods.description import Description
from goodsim.parallel import in_threads
from goodsim.progress import long_call
from goodsim.solvers.shortcuts import is_large
from goodsim.solvers.threads import one_thread, one_thread_if_small

MOST_SPLITS = 10
ONLY_ONE_SPLIT = "There is only one split: the rows have an order, so only the latest are tested."


def compare(
    dataset: Dataset,
    settings: Settings | None = None,
    *,
    similarities: Mapping[str, Any] | None = None,
    splits: int = 1,
) -> Comparison:
    """Score K_A, K_I, LMNN, LMNN-KPCA and four reference classifiers on the split that `run` uses.

    Each similarity gets the linear classifier, at a λ chosen on training folds, and 3-NN.

    Parameters
    ----------
    dataset : Dataset
        From `load_dataset`, `read_dataset` or `Dataset(X, y)`.
    settings : Settings, default=None
        None is `Settings.for_dataset(dataset)`. Its `rivals` adds K_M, ITML, NCA or OASIS, and
        the verdict is about its `method`.
    similarities : dict, default=None
        Your own, by name: each an object with `fit` and `similarity`, a scikit-learn transformer,
        a function of two sets of rows, or a `Method`. One that fails is left out, with a note.
    splits : int, default=1
        How many splits to compare on, up to 10: those of `settings.seed` and the seeds after it.
        One can seldom tell methods apart. A dataset with an `order` has only one.

    Returns
    -------
    result : Comparison
        It has `table` and `tests` (DataFrames), `verdict`, `classes`, `settings` and `notes`.
        `goodsim.plot.comparison` draws it. Over several splits, `table` has each mean and the
        accuracy's `std`, and `tests` each paired `difference`. Both have 95 % intervals.
        `table`'s `size` is the training rows kept, and `bytes` all that a prediction needs.
        Its `p_at_1` and `mean_average_precision` say how well the similarity finds training rows of
        a test row's class. `retrieval` lists those beside the plain cosine's.

    Examples
    --------
    >>> from sklearn.metrics.pairwise import laplacian_kernel
    >>> from goodsim import compare, load_dataset
    >>> data = load_dataset("moons", size=100)
    >>> result = compare(data, similarities={"Laplacian": laplacian_kernel})
    >>> result.table.query("classifier == 'linear'")["method"].tolist()
    ['K_A', 'K_I', 'LMNN', 'LMNN-KPCA', 'Laplacian']
    """
    rules.whole_number(1, MOST_SPLITS).check("splits", splits)
    with long_call("Comparing") as report:
        stages = Stages(dataset, settings, catalog=Catalog.of(similarities))
        n_splits = min(splits, most_splits(stages))
        for done, result in enumerate(growing_comparison(stages), start=1):  # noqa: B007
            report(done / (len(stages.compared) + 1) / n_splits)
        for index in range(1, n_splits):
            result = with_split(result, later_split(stages, index))
            report(result.n_splits / n_splits)
    if n_splits < splits:
        return replace(result, about_test_rows=(*result.about_test_rows, ONLY_ONE_SPLIT))
    return result


def most_splits(stages: Stages) -> int:
    return MOST_SPLITS if stages.split.labels.order is None else 1


@once_for(lambda stages, index: (scores_key(stages), index))
def later_split(stages: Stages, index: int) -> LaterSplit:
    """Score every method on the split whose seed is `index` after the settings'."""
    seed = (stages.settings.seed + index) % 2**32
    # Its fits get a cache of their own: ten splits' would push other work out of a shared one.
    own = Stages(stages.dataset, stages.settings.replace(seed=seed), catalog=stages.catalog)
    outcomes, failures = list(_outcomes(own, _scores_with_retrieval)), {}
    scores = outcomes[len(own.compared) :]
    for method, outcome in zip(own.compared, outcomes, strict=False):
        if isinstance(outcome, SimilarityError):
            failures[method.name] = f"On the split of seed {seed}, {outcome}"
        else:
            scores += outcome
    return LaterSplit({score.name: score for score in scores}, failures, cosine_retrieval(own))


def scores_key(stages: Stages) -> Hashable:
    """All that the scores depend on, which the choice of the verdict's method is not."""
    names = tuple(method.name for method in stages.compared)
    return stages.table_key, stages.settings.replace(method="K_A", rivals=()), names


def with_split(result: Comparison, split: LaterSplit) -> Comparison:
    for name, reason in split.failures.items():
        if name in result.compared:
            result = _without(result, name, reason)
    return replace(result, later=(*result.later, split))


def _without(result: Comparison, name: str, reason: str) -> Comparison:
    compared = {each: kept for each, kept in result.compared.items() if each != name}
    methods = {each: kept for each, kept in result.methods.items() if each != name}
    scores = tuple(score for score in result.scores if score.method != name)
    failures = (*result.failures, f"{reason} It is left out.")
    return replace(result, compared=compared, scores=scores, methods=methods, failures=failures)


def finished_comparison(stages: Stages) -> Comparison:
    *_, finished = growing_comparison(stages)
    return finished


def growing_comparison(stages: Stages) -> Iterator[Comparison]:
    """Give the comparison after each method, and at last with the references."""
    compared = {method.name: method for method in stages.compared}
    split, notes = stages.split, tuple(class_coverage.notes(stages))
    has_many, cosine = split.labels.has_many_classes, cosine_retrieval(stages)
    n_rows = len(split.X)
    result = Comparison(stages.settings, split.classes, compared, has_many, notes, n_rows, cosine)
    with closing(_outcomes(stages, _method_results)) as outcomes:
        for name, outcome in zip(compared, outcomes, strict=False):
            if isinstance(outcome, SimilarityError):
                result = _without(result, name, str(outcome))
            else:
                *new, shown = outcome
                scores = [*result.scores, *new]
                scores.sort(key=lambda score: CLASSIFIERS.index(score.classifier))
                methods = result.methods | {name: shown}
                result = replace(result, scores=tuple(scores), methods=methods)
            yield result
        references = list(outcomes)
    yield replace(result, scores=(*result.scores, *references))


def _outcomes(stages: Stages, work: Callable[..., Any]) -> Generator[Any, None, None]:
    """Give what `work` makes of each method, or why that failed; then each reference's score.

    They run in threads if the table is large and no user's code is among them.
    """
    n_rows, width = len(stages.split.train), stages.split.X.shape[1]
    is_built_in = all(method.as_given is None for method in stages.compared)
    may_use_threads = is_built_in and is_large(n_rows, width)

    def outcome(task: Description | str) -> Any:
        # BLAS rounds differently on more threads, so it has one however many cores there are.
        with computing(), one_thread() if may_use_threads else one_thread_if_small(n_rows**2):
            if isinstance(task, str):
                return compared_reference(stages, task)
            try:
                return work(stages, task)
            except SimilarityError as error:
                return error

    tasks: list[Description | str] = [*stages.compared, *REFERENCES]
    yield from (in_threads if may_use_threads else map)(outcome, tasks)


def _scores_with_retrieval(stages: Stages, method: Description) -> list[Score]:
    """Score both classifiers, and the retrieval at the linear one's settings."""
    scores = method_scores(stages, method)
    found = retrieval(stages.changed(**scores[0].chosen), method)
    return [replace(score, retrieval=found) for score in scores]


def _method_results(stages: Stages, method: Description) -> tuple[Score, Score, ComparedMethod]:
    linear, neighbors = _scores_with_retrieval(stages, method)
    stages = stages.changed(**linear.chosen)
    path, trained = stages.trained(method, PATH_LAMS), stages.trained(method).value
    with collect_notes() as notes:
        margins = stages.margins(method)
    is_right = (path.value.predicted == stages.split.labels.codes)[:, stages.split.test]
    sizes, accuracies = path.value.classifier.sizes, is_right.mean(axis=1)
    new_notes = tuple(note for note in (*path.notes, *notes) if note not in linear.notes)
    result = ComparedMethod(stages, method, trained, margins, sizes, accuracies, new_notes)
    return linear, neighbors, result
