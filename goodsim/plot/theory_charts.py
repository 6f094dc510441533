"""The Theory page's charts: each guarantee beside its measurement."""

import math

import numpy as np
import plotly.graph_objects as go

from goodsim import palette
from goodsim.methods.description import Description
from goodsim.models.labels import Labels
from goodsim.plot import theme
from goodsim.plot.matrix_chart import heatmap, matrix_axes
from goodsim.solvers.arrays import Floats
from goodsim.theory.generalisation import Generalisation, Replacements
from goodsim.theory.goodness import LandmarkCurve, LossCurve, Votes

SMALLEST_SHOWN = 1e-8
WITHIN_LIMIT = {"color": theme.OURS, "symbol": "circle-open", "size": 8}
OVER_LIMIT = {"color": palette.ALARM, "symbol": "x", "size": 8}


def loss_curve(curve: LossCurve, symbol: str) -> go.Figure:
    title, hover = f"Loss ε̂ against {symbol}, with A held fixed", "%{y:.3g}"
    if symbol == "γ":
        x = theme.log_axis("required margin γ", curve.values[0], curve.values[-1])
    else:
        x = theme.axis("reasonable share τ", (0, 1.02))
    y = theme.axis("ε̂", (0, max(1.5, 1.3 * max(curve.at_current()))))
    training = theme.line("training points", curve.values, curve.training, theme.TRAINING, hover)
    test = theme.line("test points", curve.values, curve.test, theme.HELD_OUT, hover)
    shapes = [theme.vertical_line(curve.current, dash="dot")]
    return theme.figure(title, [training, test], height=250, shapes=shapes, xaxis=x, yaxis=y)


def votes(view: Votes, labels: Labels) -> go.Figure:
    running = np.cumsum([0, *view.own, *view.other])
    steps, n_own, traces = np.arange(len(running)), len(view.own), []
    own, names = view.side, theme.short_texts(labels.sign_names, theme.LONGEST_CLASS)
    if labels.has_many_classes:
        names[0] = f"all classes except {names[1]}"
    hover = "%{y:.3g} γ after %{x} points"
    for side, part, verb, dash in (
        (own, slice(0, n_own + 1), "added", "solid"),
        (1 - own, slice(n_own, None), "subtracted", "dash"),
    ):
        name = f"similarity to {names[side]}, {verb}"
        look = {"color": palette.CLASS_COLOURS[side], "dash": dash, "width": 2.5}
        traces.append(theme.line(name, steps[part], running[part], look, hover))
    end = {"color": theme.OURS, "size": 11}
    traces.append(theme.markers("the margin", steps[-1:], running[-1:], end, hover))
    limits = (min(-0.5, 1.1 * running.min()), max(2.0, 1.1 * running.max()))
    title = f"How the margin of the point in row {view.row} adds up"
    x, y = theme.axis("reasonable points counted so far"), theme.axis("sum, in units of γ", limits)
    lines = [theme.horizontal_line(0), theme.horizontal_line(1, dash="dash")]
    levels: theme.Spec = {"shapes": lines, "annotations": [theme.label("γ", 0.01, 1, yref="y")]}
    return theme.figure(title, traces, height=260, xaxis=x, yaxis=y, **levels)


def landmark_errors(curves: dict[Description, LandmarkCurve], epsilon: float) -> go.Figure:
    traces, hover = [], "%{y:.1%} with %{x} landmarks"
    for method, curve in curves.items():
        counts, errors = curve.counts, curve.errors
        mean = theme.method_line(method, counts, errors.mean(axis=0), hover)
        traces.append(theme.ribbon(counts, errors, method.look.colour))
        traces.append(theme.with_markers(mean, theme.method_marker(method.look, 7)))
    top = max(0.6, *(curve.errors.max() for curve in curves.values()))
    ticks = [*counts[counts < 0.75 * counts[-1]], counts[-1]]
    x = theme.axis("number of landmarks, drawn at random", type="log", tickvals=ticks)
    y = theme.axis("test error", (-0.01, top), tickformat=".0%")
    level: theme.Spec = {"shapes": [theme.horizontal_line(epsilon, dash="dot")]}
    level["annotations"] = [_line_label("K_A's ε̂ on test points", epsilon)] if epsilon < top else []
    title, margin = "Test error on random landmarks", {"t": 34 + 21 * math.ceil(len(curves) / 4)}
    return theme.figure(title, traces, height=420, margin=margin, xaxis=x, yaxis=y, **level)


def _line_label(words: str, y: float) -> theme.Spec:
    return theme.label(theme.typeset(words), 0.99, y, yref="y", xanchor="right")


def shifts(result: Replacements, moved: Floats, limit: float, title: str) -> go.Figure:
    ratios = np.maximum(moved / limit, SMALLEST_SHOWN)
    heights = result.is_reasonable + 0.6 * (np.arange(len(ratios)) * 0.618 % 1 - 0.5)  # jittered
    details = np.column_stack([result.replaced, result.newcomers, moved])
    hover = "row %{customdata[0]:d} replaced by row %{customdata[1]:d}<br>"
    hover += "changed by %{customdata[2]:.3g}<extra></extra>"
    within, over = ("within", ratios <= 1, WITHIN_LIMIT), ("over", ratios > 1, OVER_LIMIT)
    traces = [
        theme.markers(f"{side} the limit", ratios[rows], heights[rows], look, hover)
        | {"customdata": details[rows]}
        for side, rows, look in (within, over)
        if rows.any()
    ]
    reach = max(1e3, 3 * ratios.max())
    x = theme.log_axis("change ÷ the lemma's limit", SMALLEST_SHOWN / 2, reach)
    x["ticktext"][0] = f"≤ {x['ticktext'][0]}"
    y = theme.category_axis("the replaced point is", ["outside R", "inside R"])
    y["range"] = (-0.6, 1.6)
    shapes = [theme.band(1, reach, 1, palette.ALARM, 0.1), theme.vertical_line(1)]
    return theme.figure(title, traces, height=320, showlegend=True, shapes=shapes, xaxis=x, yaxis=y)


def bound_terms(result: Generalisation) -> go.Figure:
    bounds, sizes = result.bounds, result.sizes
    first = np.array([bounds.loss_shift(size) for size in sizes])
    second = np.array([bounds.deviation(size) for size in sizes])
    floor, room = bounds.trivial * 1e-4, bounds.trivial - bounds.bounded(result.training_loss)
    gaps, hover = np.maximum(result.gaps, floor), "%{y:.3g} at N = %{x}"
    allowed, term = {"color": palette.ALARM, "width": 2.5}, {"color": palette.INK}
    measured = theme.line("measured gap", sizes, gaps.mean(axis=0), theme.HELD_OUT, hover)
    traces = [
        theme.line("gap that the bound allows (both terms)", sizes, first + second, allowed, hover),
        theme.line("(2κ + 1) √(ln(1/δ) / 2N)", sizes, second, term | {"dash": "dash"}, hover),
        theme.line("κ / N", sizes, first, term | {"dash": "dot"}, hover),
        theme.ribbon(sizes, gaps, theme.OURS),
        theme.with_markers(measured, {}),
    ]
    top = 5 * max(first[0] + second[0], gaps.max(), bounds.trivial)
    note = "the bound is informative only if it allows less than this"
    level: theme.Spec = {}
    if room > floor:
        level["shapes"] = [theme.horizontal_line(room)]
        level["annotations"] = [_line_label(note, np.log10(room))]
    x = theme.axis("training points N", type="log", tickvals=sizes)
    y = theme.log_axis("gap between test and training loss", floor / 2, top)
    title, margin = "The bound and the measured gap, as N grows", {"l": 60, "t": 72, "b": 38}
    return theme.figure(title, traces, height=420, margin=margin, xaxis=x, yaxis=y, **level)


def both_solvers(ours: Floats, literal: Floats | None) -> go.Figure:
    shown = {"from the reduced form": ours}
    if literal is not None:
        shown["from cvxpy, solving directly"] = literal
        shown["their difference, on its own scale"] = literal - ours
    domains = [(0.35 * at, 0.35 * at + 0.24) for at in range(len(shown))]
    matrices = enumerate(shown.values())
    traces = [heatmap(matrix, "A", at + 1, x=domains[at][1] + 0.005) for at, matrix in matrices]
    x, y = matrix_axes(len(ours))
    axes = [(x, y), *[(x, y | theme.UNLABELLED)] * (len(shown) - 1)]
    return theme.figure("The matrix A", traces, height=330, **theme.panels(shown, axes, domains))
