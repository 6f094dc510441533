"""The charts of the points and the decision boundary: as they are, and in the landmark space."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from goodsim import palette
from goodsim.experiment.run import Run
from goodsim.palette import CLASS_COLOURS, CLASS_SYMBOLS, INK, REGION_OPACITY
from goodsim.plot import theme
from goodsim.plot.theme import Spec
from goodsim.solvers.arrays import Bools
from goodsim.views import landmark_space as space_view
from goodsim.views.decision import DecisionView, decision_view
from goodsim.views.plane import Plane

OUTLINE = {"color": palette.MARK_OUTLINE, "width": 1.2}
MISTAKE = {"symbol": "x-thin", "size": 7, "line": {"color": palette.ALARM, "width": 1.4}}
LANDMARK = {"symbol": "star", "color": palette.LANDMARK_STAR, "line": OUTLINE}
FEW_POINTS = 40


def decision(result: Run) -> go.Figure:
    """Draw the points, the boundary, the reasonable points, the landmarks and the mistakes.

    Beyond two attributes the horizontal axis is the decision value, so the boundary is exact.
    docs/reference.md in goodsim's manual says how to read it.

    Parameters
    ----------
    result : Run
        What `goodsim.run` returns.

    Returns
    -------
    figure : plotly.graph_objects.Figure

    Examples
    --------
    >>> import goodsim
    >>> result = goodsim.run(goodsim.load_dataset("moons", size=100))
    >>> goodsim.plot.decision(result).layout.xaxis.title.text
    'x1'
    """
    theme.expect(result, Run, "run")
    view = decision_view(result)
    traces, shapes = decision_panel(view, result.classes, 1, scale=1.0)
    x, y = decision_axes(view, 1)
    legend = theme.LEGEND | {"orientation": "v", "x": 1, "yanchor": "top"}
    layout: Spec = {"height": 280, "margin": {"r": 110, "t": 32}, "legend": legend}
    if _is_to_scale(view):
        # A square plot leaves the right of a wide figure empty, so its legend goes above it.
        layout = {"height": 440, "margin": {"t": 72}}
        x |= {"constraintoward": "left"}
    title = "The data and the decision" + theme.against_the_rest(result)
    traces += decision_keys([view], result.classes)
    return theme.figure(title, traces, shapes=shapes, **layout, **theme.axes(1, x, y))


def landmark_space(result: Run) -> go.Figure:
    """Draw each row by its similarities to the landmarks, where the classifier is a straight line.

    With more than two landmarks, the axes are their votes for one class and for the other.
    For result, see `plot.decision`.

    Returns
    -------
    figure : plotly.graph_objects.Figure

    Examples
    --------
    >>> import goodsim
    >>> result = goodsim.run(goodsim.load_dataset("xor", size=100), similarity="K_M")
    >>> goodsim.plot.landmark_space(result).layout.xaxis.title.text.startswith("vote for")
    True
    """
    theme.expect(result, Run, "run")
    space = space_view.landmark_space(result)
    view = replace(decision_view(result), x=space.x, y=space.y)
    traces = [
        theme.trace("scatter", x=side[:, 0], y=side[:, 1], mode="none", showlegend=False)
        | {"fill": "toself", "fillcolor": theme.tint(colour, REGION_OPACITY)}
        for side, colour in zip(space.sides, CLASS_COLOURS, strict=True)
    ]
    ends, look = space.separator, {"color": INK, "width": 1.8}
    traces.append(theme.line("separator", ends[:, 0], ends[:, 1], look, showlegend=False))
    traces += point_traces(view, result.classes, 1, 1.0) + decision_keys([view], result.classes)
    x, y = (theme.axis(theme.text(it.label), it.limits, showgrid=False) for it in (view.x, view.y))
    title = "The landmark space" + theme.against_the_rest(result)
    return theme.figure(title, traces, height=400, margin={"t": 72}, xaxis=x, yaxis=y)


def _is_to_scale(view: DecisionView) -> bool:
    return view.surface is not None and Plane(view.x, view.y).is_to_scale


def decision_axes(view: DecisionView, panel: int) -> tuple[Spec, Spec]:
    """Build a panel's axes. Two attributes with equal spans are drawn on equal scales."""
    across, up = theme.short_texts([view.x.label, view.y.label], 32)
    x = theme.axis(across, view.x.limits, showgrid=False)
    y = theme.axis(up, view.y.limits, showgrid=False)
    if _is_to_scale(view):
        # The plot shrinks to a square. Wider ranges would reach beyond the coloured regions.
        x |= {"constrain": "domain"}
        y |= {"constrain": "domain", "constraintoward": "top"}
        y |= {"scaleanchor": theme.axis_id("x", panel)}
    return x, y


def decision_keys(views: Sequence[DecisionView], classes: tuple[object, object]) -> list[Spec]:
    """Build the legend's entries, for the marks that at least one of the views draws."""
    names = theme.short_texts(classes, theme.LONGEST_CLASS)
    looks = zip(names, CLASS_COLOURS, CLASS_SYMBOLS, strict=True)
    keys = [theme.legend_key(name, color=colour, symbol=symbol) for name, colour, symbol in looks]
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


def point_traces(
    view: DecisionView, classes: tuple[object, object], panel: int, scale: float
) -> list[Spec]:
    """Build the points, with their mistakes and landmarks. `scale` multiplies the marks' sizes."""
    details = "row %{customdata[0]:d}<br>decision value %{customdata[1]:.3g}<extra></extra>"

    def points(name: str, rows: Bools, look: Spec, role: str = "") -> Spec:
        x, y, hover = view.x.values[rows], view.y.values[rows], role and f"{role}<br>{details}"
        data = np.column_stack([view.row_numbers[rows], view.scores[rows]]) if role else None
        marks = theme.markers(name, x, y, look, hover, panel=panel, customdata=data)
        return marks | {"showlegend": False}

    traces = []
    other = ~view.is_test & ~view.is_reasonable
    reasonable_look: Spec = {"opacity": 0.9}
    if view.is_reasonable.sum() <= FEW_POINTS:
        reasonable_look = {"size": 11 * scale, "line": OUTLINE}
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
    mistakes = points("mistakes", view.is_mistake, MISTAKE | {"size": 7 * scale})
    landmarks = points("landmarks", view.is_landmark, LANDMARK | {"size": star}, "landmark")
    return [*traces, mistakes, landmarks]


def decision_panel(
    view: DecisionView, classes: tuple[object, object], panel: int, scale: float
) -> tuple[list[Spec], list[Spec]]:
    """Build one panel's traces and shapes."""
    traces = point_traces(view, classes, panel, scale)
    if view.surface is not None:
        return [*_regions(view, view.surface, panel), *traces], []
    edges = zip(view.x.limits, CLASS_COLOURS, strict=True)
    sides = [theme.band(0, edge, panel, colour, REGION_OPACITY) for edge, colour in edges]
    return traces, [*sides, theme.vertical_line(0, panel, width=1.8)]


def _regions(view: DecisionView, surface: np.ndarray, panel: int) -> list[Spec]:
    """Colour the plane by the class that is predicted, and draw the boundary."""
    low, high = (theme.tint(colour, REGION_OPACITY) for colour in CLASS_COLOURS)
    z = (surface / (np.abs(surface).max() or 1.0)).astype(np.float32)
    grid: Spec = {"x": view.x.grid, "y": view.y.grid, "z": z, "panel": panel, "showlegend": False}
    if (surface > 0).all() or (surface <= 0).all():
        flat = high if surface.max() > 0 else low
        return [theme.trace("heatmap", colorscale=[(0, flat), (1, flat)], showscale=False, **grid)]
    # Filled contours paint over each other, so each side is a region of its own.
    return [
        theme.trace("contour", name="boundary", line={"color": INK, "width": 1.8}, **grid)
        | {"contours": {"type": "constraint", "operation": side, "value": 0}, "fillcolor": colour}
        for side, colour in ((">", low), ("<", high))
    ]
