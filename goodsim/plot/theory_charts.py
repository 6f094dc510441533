"""The guarantees, each beside its measurement."""

import math

import numpy as np
import plotly.graph_objects as go

from goodsim import palette
from goodsim.methods.description import Description
from goodsim.models.labels import Labels
from goodsim.plot import theme
from goodsim.plot.matrix_chart import colour_bar, heatmap, matrix_axis
from goodsim.solvers.arrays import Floats
from goodsim.text import number
from goodsim.theory.generalisation import Generalisation
from goodsim.theory.goodness import LossCurve, Votes
from goodsim.theory.landmarks import LandmarkCurve
from goodsim.theory.stability import Replacements

SMALLEST_SHOWN = 1e-8


def loss_curve(curve: LossCurve, symbol: str) -> go.Figure:
    if symbol == "γ":
        x = theme.log_axis("required margin γ", curve.values[0], curve.values[-1])
    else:
        x = {"title": {"text": "reasonable share τ"}, "range": (0, 1.02)}
    return theme.figure(
        f"Loss ε̂ against {symbol}, with A held fixed",
        [
            theme.line("training points", curve.values, curve.training, theme.TRAINING, "%{y:.3g}"),
            theme.line("test points", curve.values, curve.test, theme.HELD_OUT, "%{y:.3g}"),
        ],
        height=250,
        shapes=[theme.upright(curve.current, 1, dash="dot")],
        xaxis=x,
        yaxis={"title": {"text": "ε̂"}, "range": (0, max(1.5, 1.3 * max(curve.at_current())))},
    )


def votes(view: Votes, labels: Labels) -> go.Figure:
    running = np.concatenate([[0], np.cumsum(view.contributions)]) / view.gamma
    steps, n_own, traces = np.arange(len(running)), int(view.is_own_class.sum()), []
    own, names = int(view.sign > 0), theme.short_texts(labels.sign_names, theme.LONGEST_CLASS)
    if labels.has_many_classes:
        names[0] = f"all classes except {names[1]}"
    for side, part, verb, dash in (
        (own, slice(0, n_own + 1), "added", "solid"),
        (1 - own, slice(n_own, None), "subtracted", "dash"),
    ):
        name = f"similarity to {names[side]}, {verb}"
        look = {"color": palette.CLASS_COLOURS[side], "dash": dash, "width": 2.5}
        traces.append(
            theme.line(name, steps[part], running[part], look, "%{y:.3g} γ after %{x} points")
        )
    end = {
        "type": "scatter",
        "mode": "markers",
        "name": "the margin",
        "x": steps[-1:],
        "y": running[-1:],
    }
    traces.append(end | {"marker": {"color": theme.OURS, "size": 11}})
    return theme.figure(
        f"How the margin of the point in row {view.row} adds up",
        traces,
        height=260,
        shapes=[theme.level(0), theme.level(1, dash="dash")],
        annotations=[theme.label("γ", 0.01, 1, yref="y")],
        xaxis={"title": {"text": "reasonable points counted so far"}},
        yaxis={
            "title": {"text": "sum, in units of γ"},
            "range": (min(-0.5, 1.1 * running.min()), max(2.0, 1.1 * running.max())),
        },
    )


def landmark_errors(curves: dict[Description, LandmarkCurve], epsilon: float) -> go.Figure:
    traces = []
    for method, curve in curves.items():
        counts, errors = curve.counts, curve.errors
        traces += [
            theme.ribbon(counts, errors.min(axis=0), errors.max(axis=0), method.look.colour),
            theme.method_curve(method)
            | {"mode": "lines+markers", "x": counts, "y": errors.mean(axis=0)}
            | {
                "marker": theme.method_marker(method, 7),
                "hovertemplate": "%{y:.1%} with %{x} landmarks",
            },
        ]
    top = max(0.6, *(curve.errors.max() for curve in curves.values()))
    note = theme.label(
        theme.typeset("K_A's ε̂ on test points"), 0.99, epsilon, yref="y", xanchor="right"
    )
    return theme.figure(
        "Test error on random landmarks",
        traces,
        height=420,
        margin={"l": 46, "r": 14, "t": 34 + 21 * math.ceil(len(curves) / 4), "b": 36},
        shapes=[theme.level(epsilon, dash="dot")],
        annotations=[note] if epsilon < top else [],
        xaxis={
            "title": {"text": "number of landmarks, drawn at random"},
            "type": "log",
            "tickvals": [*counts[counts < 0.75 * counts[-1]], counts[-1]],
        },
        yaxis={"title": {"text": "test error"}, "tickformat": ".0%", "range": (-0.01, top)},
    )


def shifts(result: Replacements, moved: Floats, limit: float, title: str) -> go.Figure:
    ratios = np.maximum(moved / limit, SMALLEST_SHOWN)
    spread = 0.6 * (np.arange(len(ratios)) * 0.618 % 1 - 0.5)
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": ratios[rows],
            "y": (result.is_reasonable + spread)[rows],
            "customdata": np.column_stack([result.replaced, result.newcomers, moved])[rows],
            "marker": {"color": colour, "symbol": symbol, "size": 8},
            "hovertemplate": "row %{customdata[0]:d} replaced by row %{customdata[1]:d}<br>"
            "changed by %{customdata[2]:.3g}<extra></extra>",
        }
        for name, rows, colour, symbol in (
            ("within the limit", ratios <= 1, theme.OURS, "circle-open"),
            ("over the limit", ratios > 1, palette.ALARM, "x"),
        )
        if rows.any()
    ]
    reach = max(1e3, 3 * ratios.max())
    x = theme.log_axis("change ÷ the lemma's limit", SMALLEST_SHOWN / 2, reach)
    x["ticktext"][0] = f"≤ {x['ticktext'][0]}"
    return theme.figure(
        title,
        traces,
        height=320,
        showlegend=True,
        shapes=[theme.band(1, reach, 1, theme.tint(palette.ALARM, 0.1)), theme.upright(1, 1)],
        xaxis=x,
        yaxis={"title": {"text": "the replaced point is"}, "range": (-0.6, 1.6), "showgrid": False}
        | {"tickvals": (0, 1), "ticktext": ("outside R", "inside R")},
    )


def bound_terms(result: Generalisation) -> go.Figure:
    bounds, sizes = result.bounds, result.sizes
    first, second = (
        np.array([term(size) for size in sizes]) for term in (bounds.loss_shift, bounds.deviation)
    )
    floor, room = bounds.trivial * 1e-4, bounds.trivial - bounds.bounded(result.training_loss)
    gaps, hover = np.maximum(result.gaps, floor), "%{y:.3g} at N = %{x}"
    traces = [
        theme.line(
            "gap that the bound allows (both terms)",
            sizes,
            first + second,
            {"color": palette.ALARM, "width": 2.5},
            hover,
        ),
        theme.line(
            "(2κ + 1) √(ln(1/δ) / 2N)", sizes, second, {"color": palette.INK, "dash": "dash"}, hover
        ),
        theme.line("κ / N", sizes, first, {"color": palette.INK, "dash": "dot"}, hover),
        theme.ribbon(sizes, gaps.min(axis=0), gaps.max(axis=0), theme.HELD_OUT["color"]),
        theme.line("measured gap", sizes, gaps.mean(axis=0), theme.HELD_OUT, hover)
        | {"mode": "lines+markers"},
    ]
    top = 5 * max(first[0] + second[0], gaps.max(), bounds.trivial)
    note = theme.label(
        "the bound is informative only if it allows less than this",
        0.99,
        np.log10(max(room, floor)),
        yref="y",
        xanchor="right",
    )
    return theme.figure(
        "The bound and the measured gap, as N grows",
        traces,
        height=420,
        margin={"l": 60, "r": 14, "t": 72, "b": 38},
        shapes=[theme.level(room)] if room > floor else [],
        annotations=[note] if room > floor else [],
        xaxis={"title": {"text": "training points N"}, "type": "log", "tickvals": sizes},
        yaxis=theme.log_axis("gap between test and training loss", floor / 2, top),
    )


def both_solvers(ours: Floats, literal: Floats | None) -> go.Figure:
    shown = {"from the reduced form": ours}
    if literal is not None:
        shown |= {
            "from cvxpy, solving directly": literal,
            "their difference, on its own scale": literal - ours,
        }
    traces, headings = [], []
    layout: theme.Spec = {}
    for panel, (name, matrix) in enumerate(shown.items(), start=1):
        left, cells = (panel - 1) * 0.35, heatmap(matrix, "A", panel)
        reach = cells["zmax"]
        bar = colour_bar(reach, (number(-reach, 2), number(reach, 2)), x=left + 0.245)
        traces.append(cells | {"showscale": True, "colorbar": bar})
        headings.append(theme.label(name, left + 0.12, 1))
        frame = {"showline": True, "mirror": True}
        x = (
            matrix_axis(len(matrix))
            | frame
            | {"domain": (left, left + 0.24), "title": {"text": "column"}}
        )
        y = matrix_axis(len(matrix), downward=True) | frame
        layout |= theme.axes(
            panel, x, y | ({"title": {"text": "row"}} if panel == 1 else {"showticklabels": False})
        )
    return theme.figure("The matrix A", traces, height=330, annotations=headings, **layout)
