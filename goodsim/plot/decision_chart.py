"""The data and the decision."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from goodsim.experiment.run import Run
from goodsim.palette import (
    ALARM,
    CLASS_COLOURS,
    CLASS_SYMBOLS,
    INK,
    LANDMARK_STAR,
    MARK_OUTLINE,
    REGION_OPACITY,
)
from goodsim.plot import theme
from goodsim.plot.theme import Spec
from goodsim.solvers.arrays import Bools
from goodsim.views.decision import DecisionView
from goodsim.views.plane import Plane

MISTAKE = {"symbol": "x-thin", "size": 7, "line": {"color": ALARM, "width": 1.4}}
LANDMARK = {"symbol": "star", "color": LANDMARK_STAR, "line": {"color": MARK_OUTLINE, "width": 1.2}}
FEW_POINTS = 40


def decision(result: Run) -> go.Figure:
    """Draw the points, the boundary, the reasonable points, the landmarks and the mistakes.

    Beyond two attributes the horizontal axis is the decision value, so the boundary is exact.

    Parameters
    ----------
    result : Run
        What `goodsim.run` returns.

    Returns
    -------
    figure : plotly.graph_objects.Figure

    References
    ----------
    docs/reference.md in goodsim's manual says how to read it.

    Examples
    --------
    >>> import goodsim
    >>> result = goodsim.run(goodsim.load_dataset("moons", size=100))
    >>> goodsim.plot.decision(result).layout.xaxis.title.text
    'x1'
    """
    theme.expect(result, Run, "run")
    view = result.decision
    traces, shapes = decision_panel(view, result.classes, 1, scale=1.0)
    x, y = decision_axes(view, 1)
    layout: Spec = {
        "height": 280,
        "margin": {"l": 46, "r": 110, "t": 32, "b": 36},
        "legend": theme.LEGEND | {"orientation": "v", "x": 1, "yanchor": "top"},
    }
    if _is_to_scale(view):
        # A square plot leaves the right of a wide figure empty, so its legend goes above it.
        layout = {"height": 440, "margin": {"l": 46, "r": 14, "t": 72, "b": 36}}
        x |= {"constraintoward": "left"}
    return theme.figure(
        "The data and the decision" + theme.against_the_rest(result),
        [*traces, *decision_keys([view], result.classes)],
        shapes=shapes,
        **layout,
        **theme.axes(1, x, y),
    )


def _is_to_scale(view: DecisionView) -> bool:
    return view.surface is not None and Plane(view.x, view.y).is_to_scale


def decision_axes(view: DecisionView, panel: int) -> tuple[Spec, Spec]:
    """Build a panel's axes. Two attributes with equal spans are drawn on equal scales."""
    titles = theme.short_texts([view.x.label, view.y.label], 32)
    x, y = (
        {"title": {"text": title}, "range": axis.limits, "showgrid": False}
        for axis, title in zip((view.x, view.y), titles, strict=True)
    )
    if _is_to_scale(view):
        # The plot shrinks to a square. Wider ranges would reach beyond the coloured regions.
        x |= {"constrain": "domain"}
        y |= {"constrain": "domain", "constraintoward": "top"}
        y |= {"scaleanchor": theme.reference("x", panel)}
    return x, y


def decision_keys(views: Sequence[DecisionView], classes: tuple[object, object]) -> list[Spec]:
    """Build the legend's entries, for the marks that at least one of the views draws."""
    names = theme.short_texts(classes, theme.LONGEST_CLASS)
    keys = [
        theme.legend_key(name, color=colour, symbol=symbol)
        for name, colour, symbol in zip(names, CLASS_COLOURS, CLASS_SYMBOLS, strict=True)
    ]
    if any(view.is_reasonable.any() for view in views):
        keys.append(theme.legend_key("reasonable", color=INK))
    if any((~view.is_test & ~view.is_reasonable).any() for view in views):
        keys.append(theme.legend_key("other training", color=theme.tint(INK, 0.5), size=5))
    if any(view.is_test.any() for view in views):
        keys.append(theme.legend_key("test", color=INK, symbol="circle-open"))
    if any(view.is_mistake.any() for view in views):
        keys.append(theme.legend_key("mistake", **MISTAKE))
    if any(view.is_landmark.any() for view in views):
        keys.append(theme.legend_key("landmark", **LANDMARK))
    return keys


def decision_panel(
    view: DecisionView, classes: tuple[object, object], panel: int, scale: float
) -> tuple[list[Spec], list[Spec]]:
    """Traces and shapes."""

    def points(name: str, rows: Bools, marker: Spec, hover: str = "") -> Spec:
        trace = {"type": "scatter", "mode": "markers", "name": name, "showlegend": False}
        trace |= {"x": view.x.values[rows], "y": view.y.values[rows], "marker": marker}
        if not hover:
            return trace | {"hoverinfo": "skip"}
        details = "row %{customdata[0]:d}<br>decision value %{customdata[1]:.3g}<extra></extra>"
        return trace | {
            "customdata": np.column_stack([view.row_numbers[rows], view.scores[rows]]),
            "hovertemplate": f"{hover}<br>{details}",
        }

    traces = [] if view.surface is None else _surface(view, view.surface)
    other = ~view.is_test & ~view.is_reasonable
    reasonable_look: Spec = {"opacity": 0.9}
    if view.is_reasonable.sum() <= FEW_POINTS:
        reasonable_look = {"size": 11 * scale, "line": {"color": MARK_OUTLINE, "width": 1.2}}
    for side, sign in enumerate((-1, 1)):
        marker = {"color": CLASS_COLOURS[side], "symbol": CLASS_SYMBOLS[side], "size": 5.5 * scale}
        for role, rows, look in (
            ("training point", other, {"opacity": 0.3, "size": 4.5 * scale}),
            ("reasonable point", view.is_reasonable, reasonable_look),
            ("test point", view.is_test, {"symbol": f"{CLASS_SYMBOLS[side]}-open"}),
        ):
            hover = f"{theme.text(classes[side])}, {role}"
            traces.append(points(role, rows & (view.signs == sign), marker | look, hover))
    star = (17 if view.is_landmark.sum() <= 3 else 12) * scale
    traces += [
        points("mistakes", view.is_mistake, MISTAKE | {"size": 7 * scale}),
        points("landmarks", view.is_landmark, LANDMARK | {"size": star}, "landmark"),
    ]
    shapes = _sides(view, panel) if view.surface is None else []
    return [trace | theme.on_axes(panel) for trace in traces], shapes


def _surface(view: DecisionView, surface: np.ndarray) -> list[Spec]:
    low, high = (theme.tint(colour, REGION_OPACITY) for colour in CLASS_COLOURS)
    grid = {"x": view.x.grid, "y": view.y.grid, "hoverinfo": "skip", "showlegend": False}
    z = (surface / (np.abs(surface).max() or 1.0)).astype(np.float32)
    if (surface > 0).all() or (surface <= 0).all():
        flat = high if surface.max() > 0 else low
        return [
            grid
            | {"type": "heatmap", "z": z, "colorscale": [(0, flat), (1, flat)], "showscale": False}
        ]
    # Filled contours paint over each other, so each side is a region of its own.
    return [
        grid
        | {
            "type": "contour",
            "name": "boundary",
            "z": z,
            "contours": {"type": "constraint", "operation": operation, "value": 0},
            "fillcolor": colour,
            "line": {"color": INK, "width": 1.8},
        }
        for operation, colour in ((">", low), ("<", high))
    ]


def _sides(view: DecisionView, panel: int) -> list[Spec]:
    regions = [
        theme.band(0, edge, panel, theme.tint(colour, REGION_OPACITY))
        for edge, colour in zip(view.x.limits, CLASS_COLOURS, strict=True)
    ]
    return [*regions, theme.upright(0, panel, width=1.8)]
