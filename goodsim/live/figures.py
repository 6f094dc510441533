"""A lesson's still figures, as js/charts/lesson_figures.js draws them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from goodsim import palette
from goodsim.experiment.comparison import finished_comparison
from goodsim.experiment.comparison_result import score_table
from goodsim.experiment.references import compared_reference
from goodsim.experiment.scores import linear_score, neighbors_score
from goodsim.experiment.search import LINEAR, NEIGHBORS
from goodsim.experiment.stages import Stages
from goodsim.lessons.values import SPLITS, over_splits
from goodsim.live.frames import as_json, decision, plane, roles
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.catalog import RBF_SVM, plain_name
from goodsim.methods.lmnn import LMNN_RAW
from goodsim.text import file_size, number, percent
from goodsim.theory import captions as theory_captions
from goodsim.theory.generalisation import generalisation
from goodsim.views.decision import decision_view
from goodsim.views.plane import plane_of

Figure = dict[str, Any]


def _axis(label: str, ticks: Sequence[tuple[float, str]], room: float = 0.0) -> Figure:
    return {"label": label, "limits": (ticks[0][0] - room, ticks[-1][0] + room), "ticks": ticks}


def _percent_axis(label: str, shares: Iterable[float]) -> Figure:
    values = 100 * np.array(list(shares))
    step = next(each for each in (1, 2, 5, 10, 20) if np.ptp(values) <= 5 * each)
    steps = range(int(values.min() // step), int(-(-values.max() // step)) + 1)
    return _axis(label, [(at * step / 100, f"{at * step} %") for at in steps], step / 400)


def _line(xs: Iterable[float], ys: Iterable[float], colour: str, name: str = "") -> Figure:
    places = list(zip(xs, ys, strict=True))
    return {"name": name, "places": places, "line": {"stroke": colour, "width": 2}}


def _marks(colour: str, tips: Iterable[str], shape: str = "circle") -> Figure:
    return {"marks": {"shape": shape, "radius": 4.5, "fill": colour}, "tips": list(tips)}


def _chart(name: str, title: str, reading: str, **content: Any) -> Figure:
    return {"name": name, "title": title, "reading": reading, **content}


def _table(name: str, title: str, table: pd.DataFrame) -> Figure:
    rows = table.astype(str).to_numpy().tolist()
    return {"name": name, "title": title, "head": list(table.columns), "rows": rows}


def _boundaries(stages: Stages) -> Iterator[Figure]:
    result, is_to_scale = finished_comparison(stages), plane_of(stages).is_to_scale
    for name, shown in result.methods.items():
        view = decision_view(shown)
        reading = f"Right on {percent(view.test_accuracy)} of {view.is_test.sum()} test points."
        scene = plane(view, result.classes, is_to_scale) | {"roles": roles(view)}
        frame: Figure = decision(view) | {"landmarks": []}
        title = f"{name}, linear classifier"
        yield _chart(f"boundary-{name}", title, reading, scene=scene, frame=frame)


def _splits(stages: Stages) -> Iterator[Figure]:
    series, everything, means = [], [], []
    for method, classifier, score, shape in (
        (BILINEAR, LINEAR, linear_score, "circle"),
        (LMNN_RAW, NEIGHBORS, neighbors_score, "square"),
    ):
        accuracies, colour = over_splits(stages, method, score), method.look.colour
        mean = float(np.mean(accuracies))
        splits = {"name": f"{method.name}, {classifier}", "places": list(enumerate(accuracies))}
        splits |= _marks(colour, map(percent, accuracies), shape)
        series += [_line((-0.5, SPLITS - 0.5), (mean, mean), colour), splits]
        everything += accuracies
        means.append(f"{percent(mean)} for {method.name}")
    reading = f"The lines are the means: {' and '.join(means)}. "
    reading += "The axis does not start at 0, so it magnifies the differences."
    x = _axis("seed of the split", [(seed, str(seed)) for seed in range(SPLITS)], 0.5)
    y = _percent_axis("test accuracy", everything)
    yield _chart("splits", "Test accuracy, split by split", reading, x=x, y=y, series=series)


def _comparison(stages: Stages) -> Iterator[Figure]:
    result = finished_comparison(stages)
    scores, series = result.scores[::-1], []
    for height, score in enumerate(scores):
        method, accuracy = result.compared.get(score.method), score.accuracy
        colour = method.look.colour if method else palette.INK
        mark = {"places": [(accuracy.value, height)]} | _marks(colour, [str(accuracy)])
        series += [_line((accuracy.low, accuracy.high), (height, height), colour), mark]
    ends = (end for score in scores for end in (score.accuracy.low, score.accuracy.high))
    x, reading = _percent_axis("test accuracy", ends), "Each bar is an exact 95 % interval."
    y = _axis("", [(height, plain_name(score.name)) for height, score in enumerate(scores)], 0.5)
    yield _chart("comparison", "Test accuracy", reading, x=x, y=y, series=series)
    yield _table("scores", "The scores", score_table(result))


def _bound(stages: Stages) -> Iterator[Figure]:
    result = generalisation(stages)
    bounds, sizes = result.bounds, np.log10(result.sizes)
    floor, room = bounds.trivial * 1e-4, bounds.trivial - bounds.bounded(result.training_loss)
    allowed = np.log10([bounds.loss_shift(size) + bounds.deviation(size) for size in result.sizes])
    gaps = np.maximum(result.gaps.mean(axis=0), floor)
    measured = _line(sizes, np.log10(gaps), palette.GREEN, "measured")
    measured |= _marks(palette.GREEN, map(number, gaps))
    series = [_line(sizes, allowed, palette.ALARM, "allowed by the bound"), measured]
    if room > floor:
        series.append(_line(sizes[[0, -1]], np.log10([room] * 2), palette.INK, "useful below this"))
    heights = [height for each in series for _, height in each["places"]]
    low, high = int(np.floor(min(heights))), int(np.ceil(max(heights)))
    step = (high - low) // 7 + 1
    powers = [(power, number(10.0**power)) for power in range(low, high + step, step)]
    reading = "Both axes are logarithmic. "
    reading += "For fewer points than we have, the measured gap is a mean over random subsamples."
    x = _axis("training points N", [(np.log10(n), str(n)) for n in result.sizes], 0.05)
    title, y = "The gap between test and training loss", _axis("gap", powers, 0.1)
    yield _chart("bound", title, reading, x=x, y=y, series=series)
    yield _table("bound", "The bound's terms", theory_captions.bound_table(result))
    yield from ({"warning": note} for note in result.broken_assumptions)


def _sizes(stages: Stages) -> Iterator[Figure]:
    scores = [linear_score(stages, stages.catalog.get(name), {}) for name in ("K_A", "K_M")]
    columns = ["model", "test accuracy", "landmarks or support vectors", "size"]
    rows = [
        (score.method, percent(score.accuracy.value), score.size, file_size(score.n_bytes or 0))
        for score in (*scores, compared_reference(stages, RBF_SVM))
    ]
    yield _table("sizes", "All that a prediction needs", pd.DataFrame(rows, columns=columns))


def _pictures(stages: Stages) -> Iterator[Figure]:
    """The landmarks of a table whose columns are the pixels of a square picture."""
    split = stages.split
    paths = stages.trained(stages.subject).value.classifier.paths
    rows = split.train[np.any([path.alphas[0] for path in paths], axis=0)]
    rows = rows[np.argsort(split.labels.codes[rows], kind="stable")]
    shades = (split.X[rows] / split.X.max()).round(2).tolist()
    pictures = list(zip((str(split.labels.y[row]) for row in rows), shades, strict=True))
    title = f"The {len(rows)} landmarks of {stages.subject.name}"
    reading = "Each is a training picture, with its class below it."
    yield _chart("pictures", title, reading, pictures=pictures)


FIGURES: dict[str, Callable[[Stages], Iterator[Figure]]] = {
    "boundaries": _boundaries,
    "splits": _splits,
    "comparison": _comparison,
    "bound": _bound,
    "sizes": _sizes,
    "pictures": _pictures,
}


def figures(stages: Stages, views: Iterable[str], title: str = "") -> str:
    """Write the message with these figures. A `title` goes before the first one's own."""
    items = [item for view in views for item in FIGURES[view](stages)]
    if title:
        items[0]["title"] = f"{title}: {items[0]['title']}"
    return as_json(figures=items)
