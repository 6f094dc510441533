"""Charts of the classes' sizes, and of the classifier's results on the test points."""

import math
from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from goodsim import palette
from goodsim.experiment import performance
from goodsim.experiment.reliability import reliability
from goodsim.experiment.stages import Stages
from goodsim.methods.bilinear import BILINEAR
from goodsim.models.labels import Labels
from goodsim.plot import theme
from goodsim.plot.theme import Spec

MOST_BARS = 12
MOST_WRITTEN = 12
MOST_TICKS = 14
LONGEST_NAME = 22
# Beyond this, a name fits neither under a column nor in a title.
SHORT_NAME = 14


def _figure(title: str, traces: list[Spec], height: int = 300, **layout: Any) -> go.Figure:
    return theme.figure(title, traces, height=height, margin={"t": 32}, **layout)


def _share_axis(title: str) -> Spec:
    return theme.axis(title, (-0.03, 1.03), tickformat=".0%")


def _bars(lengths: Any, colour: Any, hover: str, **options: Any) -> Spec:
    bars = theme.trace("bar", f"{hover}<extra></extra>", x=lengths, y=np.arange(len(lengths)))
    return bars | {"orientation": "h", "marker": {"color": colour}} | options


def _bar_names(shown: Sequence[object], every: Sequence[object]) -> Spec:
    """Build the axis of `_bars`. A name is shortened so that it differs from all of `every`."""
    labels = theme.short_texts([*shown, *every], LONGEST_NAME)[: len(shown)]
    return theme.category_axis("", labels, downward=True)


def balance(sizes: pd.Series, labels: Labels) -> go.Figure:
    """Draw the number of rows in each class."""
    shown = sizes.nlargest(MOST_BARS) if len(sizes) > MOST_BARS else sizes
    colours = [palette.CLASS_COLOURS[name == labels.sign_names[1]] for name in shown.index.tolist()]
    bars = _bars(shown.to_numpy(), colours, "%{x:,} rows", text=[f"{size:,}" for size in shown])
    bars |= {"textposition": "outside", "cliponaxis": False, "textfont": {"color": palette.INK}}
    title = "Class balance" + (f": the {MOST_BARS} largest" if len(shown) < len(sizes) else "")
    x, y = theme.axis("rows", (0, 1.2 * shown.max())), _bar_names(list(shown.index), sizes.index)
    return _figure(title, [bars], height=max(170, 80 + 22 * len(shown)), xaxis=x, yaxis=y)


def confusion(stages: Stages) -> go.Figure:
    counts, names, method = performance.confusion(stages), stages.split.labels.names, stages.subject
    across = down = short = theme.short_texts(names, LONGEST_NAME)
    # The colour rises steeply at first, so that a few mistakes show.
    opacities = {0: 0.04, 0.02: 0.2, 1: 0.7}
    shades = [(at, theme.tint(method.look.colour, each)) for at, each in opacities.items()]
    shares = counts / np.maximum(1, counts.sum(axis=1, keepdims=True))
    tips = [[f"{true}, predicted {given}" for given in short] for true in short]
    hover = "%{text}: %{customdata} points, %{z:.0%} of the class<extra></extra>"
    cells = theme.trace("heatmap", hover, z=shares, customdata=counts, colorscale=shades, text=tips)
    cells |= {"zmin": 0, "zmax": 1, "showscale": False, "xgap": 2, "ygap": 2}
    written = [
        theme.label(str(amount), column, row, xref="x", yref="y", yanchor="middle")
        for (row, column), amount in np.ndenumerate(counts)
        if len(counts) <= MOST_WRITTEN and (amount or len(counts) < 5)
    ]
    # Plotly hides a name that does not fit under its column, so a number stands for it there.
    if max(len(str(name)) for name in names) > SHORT_NAME:
        across = [f"({place})" for place in range(1, len(names) + 1)]
        down = list(map("{} {}".format, short, across))
    step = math.ceil(len(names) / MOST_TICKS)
    x = theme.category_axis("predicted class", across, step=step)
    y = theme.category_axis("true class", down, downward=True, step=step)
    title = "Confusion matrix of the test points"
    return _figure(title, [cells], annotations=written, xaxis=x, yaxis=y)


def _positive_class(labels: Labels, most: int = LONGEST_NAME) -> str:
    return theme.short_texts(labels.names, most)[labels.positive]


def roc(stages: Stages) -> go.Figure:
    curve, labels, method = performance.roc(stages), stages.split.labels, stages.subject
    if curve is None:
        return _figure("An ROC curve needs test points of two classes", [])
    title = f"ROC: {_positive_class(labels)}"
    if labels.has_many_classes:
        title = f"ROC: {_positive_class(labels, SHORT_NAME)} against the rest"
    elif len(str(labels.sign_names[1])) <= SHORT_NAME:
        title = f"ROC curve for the class {_positive_class(labels)}"
    hover = "true positive rate %{y:.1%}<br>false positive rate %{x:.1%}<extra></extra>"
    look, (x, y) = theme.HELD_OUT | {"color": method.look.colour}, curve.at_zero
    chance = theme.line("chance", (0, 1), (0, 1), theme.TRAINING, hover)
    every = theme.line("every threshold", curve.false_rates, curve.true_rates, look, hover)
    mark = theme.method_marker(method.look, 14)
    traces = [chance, every, theme.markers("the classifier as it is", [x], [y], mark, hover)]
    legend = theme.LEGEND | {"orientation": "v", "x": 1, "xanchor": "right", "y": 0.04}
    across, up = _share_axis("false positive rate"), _share_axis("true positive rate")
    return _figure(title, traces, legend=legend, xaxis=across, yaxis=up)


def calibration(stages: Stages) -> go.Figure:
    """Draw how often each group of test rows is of a class, against its probability."""
    result, labels = reliability(stages), stages.split.labels
    if result is None:
        return _figure("There are too few points to calibrate on", [])
    sizes = np.array([group.size for group in result.groups])
    shares, low, high = np.array([astuple(group.share) for group in result.groups]).T
    saved = stages.subject if stages.subject.own_classifier else BILINEAR
    means = [group.probability for group in result.groups]
    line = theme.HELD_OUT | {"width": 1.5, "color": saved.look.colour}
    hover = "%{customdata} points with a mean probability of %{x:.0%}<br>"
    hover += "%{y:.0%} of them are of that class<extra></extra>"
    groups = theme.line("groups of test points", means, shares, line, hover, customdata=sizes)
    groups["error_y"] = theme.error_bars(shares, low, high, theme.tint(saved.look.colour, 0.45))
    look = {"size": 6 + 8 * np.sqrt(sizes / sizes.max()), "opacity": 1, "line": {"width": 0}}
    which = "the predicted class" if labels.has_many_classes else _positive_class(labels)
    title = theme.typeset(f"Calibration of {saved.name}'s probabilities")
    traces = [theme.line("ideal", (0, 1), (0, 1), theme.TRAINING), theme.with_markers(groups, look)]
    x, y = _share_axis(f"probability of {which}"), _share_axis("share that are of that class")
    return _figure(title, traces, showlegend=False, xaxis=x, yaxis=y)


def importance(stages: Stages) -> go.Figure:
    result, colour = performance.importance(stages), stages.subject.look.colour
    drops = 100 * result.drops[:MOST_BARS]
    spread = {"array": drops.std(axis=1), "color": palette.INK, "width": 0}
    bars = _bars(drops.mean(axis=1), colour, "%{x:.1f} percentage points", error_x=spread)
    names = _bar_names(result.columns[:MOST_BARS], result.columns)
    lost = theme.axis("accuracy lost, in points")
    return _figure("Which columns matter", [bars], xaxis=lost, yaxis=names)
