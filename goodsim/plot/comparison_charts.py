"""The figures of a comparison: the methods on shared axes, or with a panel each."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import plotly.graph_objects as go

from goodsim import palette
from goodsim.experiment.comparison_result import PATH_LAMS, Comparison
from goodsim.experiment.scores import REFERENCE, Score
from goodsim.experiment.search import CLASSIFIERS, LINEAR, NEIGHBORS
from goodsim.experiment.verdict import UNCLEAR
from goodsim.methods.catalog import COMMONER, REFERENCES, plain_name
from goodsim.methods.looks import REFERENCE_LOOK, Look
from goodsim.plot import theme
from goodsim.plot.decision_chart import decision_axes, decision_keys, decision_panel
from goodsim.plot.margins_chart import class_bars, share_axis
from goodsim.plot.matrix_chart import FRAME, colour_bar, heatmap, matrix_axes, similarity_heatmap
from goodsim.plot.theme import Spec
from goodsim.rules import one_of
from goodsim.text import file_size, percent
from goodsim.views.decision import decision_view
from goodsim.views.margins import GAMMAS, MARGIN_EDGES, class_histograms, losses_against_gamma
from goodsim.views.matrix import SimilarityView, matrix_view

GAP = 0.03
MOST_ACROSS = 5
# In pixels.
PANEL_HEIGHT, ROW_GAP, TOP, BOTTOM = 200, 72, 76, 38
# A panel's two axes, and what follows the method's name above it.
Panel = tuple[Spec, Spec, str]


def comparison(result: Comparison, *, view: str = "accuracy") -> go.Figure:
    """Draw one view of a comparison.

    docs/reference.md in goodsim's manual says how to read it.

    Parameters
    ----------
    result : Comparison
        What `goodsim.compare` returns.
    view : str, default="accuracy"
        "accuracy", "boundaries", "matrices", "margins", "goodness" (ε̂ against γ), "sparsity"
        (accuracy against landmarks, along λ) or "size" (accuracy against bytes). Over several
        splits, "accuracy" shows each split and the paired differences, and the others
        show the first split.

    Returns
    -------
    figure : plotly.graph_objects.Figure

    Examples
    --------
    >>> import goodsim
    >>> result = goodsim.compare(goodsim.load_dataset("moons", size=60))
    >>> goodsim.plot.comparison(result, view="sparsity").layout.xaxis.title.text
    'landmarks'
    """
    theme.expect(result, Comparison, "compare")
    draw = {
        "accuracy": _over_splits if result.later else _accuracy,
        "boundaries": _boundaries,
        "matrices": _matrices,
        "margins": _margins,
        "goodness": _goodness,
        "sparsity": _sparsity,
        "size": _size,
    }
    one_of(*draw).check("view", view)
    return draw[view](result)


def _rows(result: Comparison) -> tuple[list[str], Spec, list[Spec]]:
    """Give each row's name, their axis, and the lines between the classifiers."""
    # Every row has its place from the start, so nothing moves as results arrive.
    names = [f"{method}, {classifier}" for classifier in CLASSIFIERS for method in result.compared]
    short = theme.short_texts(result.compared, 32)
    labels = [f"{method}, {classifier}" for classifier in CLASSIFIERS for method in short]
    labels = [theme.typeset(name) + " " for name in (*labels, *map(plain_name, REFERENCES))]
    n_methods, look = len(result.compared), {"color": theme.FAINT, "width": 2}
    dividers = [theme.horizontal_line(group * n_methods - 0.5, **look) for group in (1, 2)]
    return [*names, *REFERENCES], theme.category_axis("", labels, downward=True), dividers


def _rows_figure(title: str, traces: list[Spec], n_rows: int, **layout: Any) -> go.Figure:
    height, margin = round(70 + 27.5 * n_rows), {"l": 165, "r": 16, "t": 32, "b": 38}
    return theme.figure(title, traces, height=height, margin=margin, showlegend=False, **layout)


def _look(result: Comparison, score: Score) -> Look:
    method = result.compared.get(score.method)
    return method.look if method else REFERENCE_LOOK


def _accuracy(result: Comparison) -> go.Figure:
    (names, rows, dividers), traces = _rows(result), []
    for score in result.scores:
        accuracy, look = score.accuracy, _look(result, score)
        x, y, marker = [accuracy.value], [names.index(score.name)], theme.method_marker(look, 10)
        bar = theme.error_bars(accuracy.value, accuracy.low, accuracy.high, look.colour)
        hover = f"{theme.text(accuracy)}<extra></extra>"
        traces.append(theme.markers(theme.text(score.name), x, y, marker, hover, error_x=bar))
    lowest = min(score.accuracy.low for score in result.scores)
    ours = next(score for score in result.scores if score.method == result.subject)
    shapes = [*dividers, theme.vertical_line(ours.accuracy.value, dash="dot", width=1)]
    title, across = "Test accuracy on the same split", theme.accuracy_axis("test accuracy", lowest)
    across |= {"dtick": 0.25, "tickangle": 0}  # the names leave it little room
    return _rows_figure(title, traces, len(names), shapes=shapes, xaxis=across, yaxis=rows)


def _over_splits(result: Comparison) -> go.Figure:
    """Draw each split's accuracy and their mean, and beside them the paired differences."""
    (names, rows, dividers), tests, traces = _rows(result), result.tests.set_index("rival"), []
    # Each split has its own height within a row, so that equal accuracies stay apart.
    offsets = np.linspace(-0.25, 0.25, result.n_splits)
    for row, repeated in enumerate(result.repeated):
        name, shares = theme.text(names[row]), repeated.tested_accuracies
        look = _look(result, repeated.first)
        dots = {"color": look.colour, "size": 5, "opacity": 0.5}
        mean = theme.method_marker(look, 10)
        traces.append(theme.markers(name, shares, row + offsets, dots, "%{x:.1%} on one split"))
        traces.append(theme.markers(name, [shares.mean()], [row], mean, "mean %{x:.1%}"))
        if names[row] in tests.index:
            traces.append(_difference(tests.loc[names[row]], row, look))
    # Always guessing would squeeze all the others together, so it may lie off the axes.
    accuracies = {each.first.name: each.tested_accuracies for each in result.repeated}
    guessed, lead = accuracies.pop(COMMONER).mean(), 100 * tests.loc[COMMONER, "difference"]
    ends = 100 * tests.drop(COMMONER)[["low", "high"]].to_numpy()
    span, leads = _padded(list(accuracies.values()), 0.04), _padded([0, *ends.flat], 1)
    row = names.index(COMMONER)
    off_axes = _off_axis(guessed, percent(guessed), span, row, 1)
    off_axes += _off_axis(lead, f"{lead:+.1f}".replace("-", "−"), leads, row, 2)
    measure = "balanced accuracy" if result.settings.class_weight else "test accuracy"
    subject = theme.typeset(theme.short_texts([result.subject], 16)[0])
    title = f"Accuracy on {result.n_splits} splits, and the lead of {subject} over each rival"
    left = theme.axis(measure, span, tickformat=".0%", domain=(0, 0.5))
    right = theme.axis("lead, in points", leads, domain=(0.58, 1))
    axes = theme.axes(1, left, rows) | theme.axes(2, right, rows | theme.UNLABELLED)
    shapes = [*dividers, theme.vertical_line(0, 2, width=1)]
    return _rows_figure(title, traces, len(names), shapes=shapes, annotations=off_axes, **axes)


def _padded(values: Any, below: float) -> tuple[float, float]:
    """Give an axis's ends, with room for the markers, and too little for a tick above 100 %."""
    room = 0.05 * (np.ptp(values) + below)
    return np.min(values) - below - room, np.max(values) + room


def _off_axis(
    value: float, words: str, ends: tuple[float, float], row: int, panel: int
) -> list[Spec]:
    """Write a value that lies beyond an axis at that end of it."""
    if ends[0] <= value <= ends[1]:
        return []
    x, side, words = (0, "left", f"← {words}") if value < ends[0] else (1, "right", f"{words} →")
    place = {"xref": f"{theme.axis_id('x', panel)} domain", "yref": theme.axis_id("y", panel)}
    return [theme.label(words, x, row, xanchor=side, yanchor="middle") | place]


def _difference(test: Any, row: int, look: Look) -> Spec:
    """Mark a paired difference and its interval, in a marker that is hollow if we cannot tell."""
    value, low, high = (100 * test[name] for name in ("difference", "low", "high"))
    marker = theme.method_marker(look, 10)
    if test["verdict"] == UNCLEAR:
        marker["symbol"] = f"{look.symbol}-open"
    hover = f"{value:+.1f} ({low:+.1f} to {high:+.1f}): {theme.name(test['verdict'])}"
    bar = theme.error_bars(value, low, high, look.colour) | {"thickness": 1.2}
    return theme.markers(theme.text(test.name), [value], [row], marker, hover, panel=2, error_x=bar)


def _legend_figure(
    result: Comparison, title: str, traces: list[Spec], x: Spec, y: Spec
) -> go.Figure:
    """Make a chart with room above it for a legend of all methods, at three to a line."""
    top = 50 if len(result.methods) <= 4 else 32 + 21 * math.ceil(len(result.methods) / 3)
    layout: Spec = {"height": 280 + top, "showlegend": True, "margin": {"t": top}}
    return theme.figure(title, traces, xaxis=x, yaxis=y, **layout)


def _goodness(result: Comparison) -> go.Figure:
    hover = "ε̂ = %{y:.3g} at γ = %{x:.2g}"
    traces = [
        theme.method_line(shown.method, GAMMAS, losses_against_gamma(shown), hover, result.compared)
        for shown in result.methods.values()
    ]
    which = theme.against_the_rest(result)
    title = f"Test loss ε̂{which}" if which else "Loss ε̂ on test points, against the margin γ"
    x = theme.log_axis("margin γ", GAMMAS[0], GAMMAS[-1])
    return _legend_figure(result, title, traces, x, theme.axis("ε̂, rescaled", (0, 2)))


def _sparsity(result: Comparison) -> go.Figure:
    # log(1 + size) has room for a classifier with no landmark.
    hover = "%{y:.1%} with %{customdata[0]:d} landmarks, at λ = %{customdata[1]:.3g}"

    def curve(name: str, sizes: Any, accuracies: Any, lams: Any, marker_size: int) -> Spec:
        method = result.compared[name]
        line = theme.method_line(method, np.log1p(sizes), accuracies, hover, result.compared)
        line["customdata"] = np.column_stack([sizes, lams])
        return theme.with_markers(line, theme.method_marker(method.look, marker_size))

    traces = [
        curve(name, shown.path_sizes, shown.path_accuracies, PATH_LAMS, 6)
        for name, shown in result.methods.items()
    ]
    traces += [
        curve(score.method, [score.size], [score.accuracy.value], [score.lam or np.nan], 15)
        | {"mode": "markers", "showlegend": False}
        for score in result.scores
        if score.classifier == LINEAR
    ]
    sizes = [0, 1, 2, 5, 10, 20, 50, 100, 200]
    lowest = min(shown.path_accuracies.min() for shown in result.methods.values())
    x = theme.axis("landmarks") | theme.ticks(np.log1p(sizes), sizes)
    y = theme.accuracy_axis("test accuracy", lowest)
    return _legend_figure(result, "Accuracy against landmarks, as λ varies", traces, x, y)


def _size(result: Comparison) -> go.Figure:
    table, traces = replace(result, later=()).table, []
    for score, n_bytes, accuracy in zip(result.scores, table["bytes"], table.accuracy, strict=True):
        if score.n_bytes is None:
            continue
        look, name = _look(result, score), theme.name(score.method)
        marker = theme.method_marker(look, 13)
        marker["line"] = {"width": 1.5, "color": look.colour}
        marker["symbol"] += "-open" * (score.classifier == NEIGHBORS)
        hover = f"{theme.name(score.name)}: %{{y:.1%}} in {file_size(n_bytes)}<extra></extra>"
        mark = theme.markers(name, [n_bytes], [accuracy], marker, hover)
        if score.classifier == REFERENCE:
            mark |= {"mode": "markers+text", "text": name, "textposition": "top center"}
        traces.append(mark | {"showlegend": score.classifier == LINEAR, "cliponaxis": False})
    known = table.dropna(subset="bytes")
    x = theme.log_axis("size of the model", known["bytes"].min() / 3, known["bytes"].max() * 3)
    x["ticktext"] = list(map(file_size, x["tickvals"]))
    y = theme.accuracy_axis("test accuracy", known.accuracy.min() - 0.03, 0.9)
    return _legend_figure(result, "Accuracy against size", traces, x, y)


def _panel_figure(
    result: Comparison, title: str, traces: list[Spec], panels: list[Panel], **layout: Any
) -> go.Figure:
    """Lay the methods' panels out in rows, each under its name."""
    n_rows = math.ceil(len(panels) / MOST_ACROSS)
    columns = theme.side_by_side(math.ceil(len(panels) / n_rows), GAP)
    height = n_rows * (PANEL_HEIGHT + ROW_GAP) - ROW_GAP
    short = dict(zip(result.compared, theme.short_texts(result.compared, 20), strict=True))
    headings = []
    for position, (name, (x, y, suffix)) in enumerate(zip(result.methods, panels, strict=True)):
        row, column = divmod(position, len(columns))
        top = height - row * (PANEL_HEIGHT + ROW_GAP)
        across, up = columns[column], ((top - PANEL_HEIGHT) / height, top / height)
        bare = theme.UNLABELLED if column else {}
        layout |= theme.axes(position + 1, x | {"domain": across}, y | bare | {"domain": up})
        words = f"<b>{theme.typeset(short[name])}{suffix}</b>"
        font = {"size": 13, "color": result.compared[name].look.colour}
        headings.append(theme.label(words, sum(across) / 2, up[1], font=font))
    layout["margin"] = {"r": 8, "t": TOP, "b": BOTTOM}
    layout["legend"] = theme.TOP_RIGHT_LEGEND | {"y": 1 + 22 / height}
    return theme.figure(title, traces, height=TOP + height + BOTTOM, annotations=headings, **layout)


def _boundaries(result: Comparison) -> go.Figure:
    views = [decision_view(shown) for shown in result.methods.values()]
    traces, shapes, panels = decision_keys(views, result.classes), [], []
    for panel, view in enumerate(views, start=1):
        marks, regions = decision_panel(view, result.classes, panel, scale=0.75)
        traces += marks
        shapes += regions
        panels.append((*decision_axes(view, panel), ""))
    title = "The linear classifiers' boundaries" + theme.against_the_rest(result)
    return _panel_figure(result, title, traces, panels, shapes=shapes)


def _matrices(result: Comparison) -> go.Figure:
    traces, panels = [], []
    for panel, view in enumerate(map(matrix_view, result.methods.values()), start=1):
        if isinstance(view, SimilarityView):
            cells, x, y = similarity_heatmap(view, panel, "points, by class", "points, by class")
            y["showticklabels"] = False
        else:
            cells = heatmap(view.values, view.name, panel)
            x, y = matrix_axes(len(view.values))
        traces.append(cells)
        panels.append((x | FRAME, y | FRAME, f": {view.name}"))
    # One colour bar for the matrices, which are centred on zero, and one for any similarities.
    matrix, similarities = traces[0], [cells for cells in traces if "zmax" not in cells]
    upper = {"y": 0.78, "len": 0.44} if similarities else {}
    bar = colour_bar(matrix["zmax"], ("−max", "max"), x=1.01, **upper)
    matrix |= {"showscale": True, "colorbar": bar}
    for cells in similarities[:1]:
        ends = theme.ticks([cells["z"].min(), cells["z"].max()], ["lowest K", "highest K"])
        cells |= {"showscale": True, "colorbar": bar | ends | {"y": 0.22}}
    return _panel_figure(result, "The matrices, each on its own colour scale", traces, panels)


def _margins(result: Comparison) -> go.Figure:
    traces, shapes = [], []
    low, high = MARGIN_EDGES[[0, -1]]
    for panel, shown in enumerate(result.methods.values(), start=1):
        rows, signs = shown.stages.split.test, shown.stages.split.signs
        shares = class_histograms(shown.margins[rows], signs[rows], MARGIN_EDGES)
        traces += class_bars(shares, MARGIN_EDGES, result.classes, panel)
        shapes.append(theme.band(low, 0, panel, palette.ALARM, palette.WRONG_SIDE_OPACITY))
        shapes.append(theme.vertical_line(0, panel))
    x = theme.axis("margin, rescaled", (low, high), showgrid=False)
    x |= theme.ticks((-0.5, 0, 0.5), ("−0.5", "0", "0.5"))
    panels = [(x, share_axis("share of the class"), "")] * len(result.methods)
    title = "Goodness margins of the test points" + theme.against_the_rest(result)
    bars: Spec = {"barmode": "overlay", "bargap": 0.05}
    return _panel_figure(result, title, traces, panels, shapes=shapes, **bars)
