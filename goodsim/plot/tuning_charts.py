"""The Tune page's charts: the landscape of two settings, and the curves of one."""

import math
from typing import Any

import numpy as np
import plotly.graph_objects as go

from goodsim import palette
from goodsim.experiment.search import LINEAR
from goodsim.methods.parameters import Parameter
from goodsim.plot import theme
from goodsim.plot.theme import Spec
from goodsim.solvers.arrays import Floats
from goodsim.text import number, percent
from goodsim.views.landscape import Landscape, position_on_grid


def _grid_axis(parameter: Parameter, most_ticks: int = 13) -> Spec:
    grid = parameter.landscape or parameter.stops
    title = parameter.label
    if not parameter.is_in_params:
        title = title.replace(parameter.words, parameter.words.lower())
    labels = [theme.text(parameter.text(value)) for value in grid]
    step = math.ceil(len(grid) / most_ticks)
    return theme.category_axis(theme.text(title), labels, step=step) | {"fixedrange": True}


def _figure(title: str, traces: list[Spec], x: Parameter, left: int, **layout: Any) -> go.Figure:
    """Make a chart with a setting's grid across it, and a margin of `left` pixels."""
    margin, across = {"l": left, "t": 92, "b": 40}, _grid_axis(x, most_ticks=8)
    return theme.figure(title, traces, height=470, margin=margin, xaxis=across, **layout)


def _shading(values: Floats, colouring: str) -> Spec:
    """Build the heatmap. Failed settings lie far from the rest, so its scale leaves them out."""
    if colouring in ("norm", "epsilon"):
        z = np.log10(np.maximum(values, 1e-3 if colouring == "epsilon" else 1e-12))
        low, high = z.min() - 1e-6, z.max()
        if colouring == "epsilon":
            high = min(high, max(1.0, z.min() + 1))
        ticks = np.linspace(low, high, 4)
        labels = [number(10**tick, 2) for tick in ticks]
    elif colouring == LINEAR:
        z, high = values, values.max()
        low = min(max(values.min(), high - 0.15), high - 0.05)
        ticks = np.linspace(low, high, 4)
        labels = [percent(tick) for tick in ticks]
    else:
        z, low, high = values, 0, np.ceil(max(1, values.max()))
        ticks, labels = np.array([low, high]), ["0", number(high)]
    labels[0] = ("≤ " if z.min() < low else "") + labels[0]
    labels[-1] = ("≥ " if z.max() > high else "") + labels[-1]
    bar = theme.ticks(ticks, labels) | {"thickness": 10, "outlinewidth": 0}
    scale = {"colorscale": palette.LANDSCAPE_SHADES, "reversescale": colouring == "epsilon"}
    return theme.trace("heatmap", z=z.T, zmin=low, zmax=high, colorbar=bar) | scale


def _rho_lines(result: Landscape) -> list[Spec]:
    with np.errstate(divide="ignore"):
        powers = np.log10(result.mean("rho"))
    if not np.isfinite(powers).all() or (span := np.ptp(powers)) < 0.05:
        return []
    step = 3 if span > 14 else 2 if span > 6 else 1 if span > 2 else 0.25
    levels = np.arange(np.ceil(powers.min() / step), powers.max() / step) * step
    if not len(levels):
        return []
    contours = {"start": levels[0], "end": levels[-1] + step / 2, "size": step, "coloring": "none"}
    contours |= {"showlabels": True, "labelfont": {"color": palette.RHO_LABEL, "size": 13}}
    look = {"color": palette.RHO_LINE, "width": 1, "smoothing": 0}
    name = "equal ρ, as a power of 10"
    return [theme.trace("contour", name=name, z=powers.T, contours=contours, line=look)]


def _papers_grid(parameters: list[Parameter]) -> list[Spec]:
    if not all(parameter.paper for parameter in parameters):
        return []
    ends = [[position_on_grid(each, end) for end in each.paper or ()] for each in parameters]
    (left, right), (bottom, top) = np.add(ends, (-0.45, 0.45))
    x, y = (left, right, right, left, left), (bottom, bottom, top, top, bottom)
    look = {"color": palette.PAPER_GRID, "dash": "dash", "width": 2}
    return [theme.line("range that the paper searched", x, y, look)]


def landscape(result: Landscape, colouring: str) -> go.Figure:
    parameters, near = result.parameters, np.argwhere(result.near_peak)
    cells = list(np.ndindex(result.near_peak.shape))
    means = {measure: result.mean(measure) for measure in result.measures}
    errors = result.standard_error(LINEAR)

    def details(cell: tuple[int, ...]) -> str:
        where = theme.text(result.in_words(cell))
        others = [
            f"{name} = {number(means[measure][cell])}"
            for measure, name in {"epsilon": "ε̂", "norm": "norm", "rho": "ρ"}.items()
            if not np.isnan(means[measure][cell])
        ]
        accuracy = f"accuracy {percent(means[LINEAR][cell])} ± {100 * errors[cell]:.1f}"
        size = f"landmarks: {means['size'][cell]:g}"
        return "<br>".join([f"<b>{where}</b>", accuracy, ", ".join(others), size])

    def marks(name: str, places: Any, **look: object) -> Spec:
        x, y = np.transpose(places)
        return theme.markers(name, x, y, look)

    dark, light = palette.LANDSCAPE_MARK, palette.FIGURE_BACKGROUND
    light_edge, dark_edge = {"color": light, "width": 0.5}, {"color": dark, "width": 2}
    ring = {"symbol": "circle-open", "color": result.method.look.colour, "line": {"width": 3}}
    tooltips = {"hoverinfo": "text", "text": list(map(details, cells)), "showlegend": False}
    traces = [
        _shading(means[colouring], colouring),
        *_rho_lines(result),
        *_papers_grid(parameters),
        marks("within one standard error", near, size=5, color=dark, line=light_edge),
        marks("best", [result.peak], symbol="triangle-up", size=15, color=light, line=dark_edge),
        marks("your setting", [result.here], size=22, **ring),
        # Unseen markers carry each cell's details.
        marks("cells", cells, symbol="square", size=22, opacity=0) | tooltips,
    ]
    title, y = f"Landscape of {result.colourings[colouring]}", _grid_axis(parameters[1])
    meta = {"cells": {"names": list(result.grid), "shape": result.near_peak.shape}}
    return _figure(title, traces, parameters[0], left=60, yaxis=y, dragmode=False, meta=meta)


def curves(result: Landscape) -> go.Figure:
    (parameter,) = result.parameters
    x, traces = np.arange(len(result.grid[parameter.name])), []
    for measure, label, look in (
        ("training", "training folds", theme.TRAINING),
        (LINEAR, "validation folds", theme.HELD_OUT | {"color": result.method.look.colour}),
    ):
        mean, error = result.mean(measure), result.standard_error(measure)
        traces.append(theme.ribbon(x, [mean - error, mean + error], look["color"]))
        traces.append(theme.with_markers(theme.line(label, x, mean, look, "%{y:.1%}"), {"size": 4}))
    (here,) = result.here
    title = f"Accuracy against {theme.text(parameter.short_name)} alone"
    y = theme.accuracy_axis("accuracy", (mean - error).min(), highest_floor=0.8)
    yours: Spec = {"shapes": [theme.vertical_line(here, dash="dot")]}
    yours["annotations"] = [theme.label("your setting", here, 1, xref="x")]
    legend = theme.LEGEND | {"y": 1.06}
    return _figure(title, traces, parameter, left=50, yaxis=y, legend=legend, **yours)
