"""The look that all figures share, and builders of Plotly's traces, axes and shapes."""

import html
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import plotly.graph_objects as go

from goodsim.experiment.comparison_result import Comparison
from goodsim.experiment.run import Run
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.description import Description
from goodsim.methods.looks import Look
from goodsim.palette import GRID_OPACITY, INK, NEGATIVE, NEUTRAL, POSITIVE
from goodsim.text import number, short_names

Spec = dict[str, Any]

OURS = BILINEAR.look.colour
CLEAR = "rgba(0,0,0,0)"
LONGEST_NAME = 24
# In a legend. It is long, since beside “the rest” a name is not shortened against the others.
LONGEST_CLASS = 44
TRAINING: Spec = {"color": INK, "dash": "dash", "width": 2}
HELD_OUT: Spec = {"color": OURS, "width": 2.5}
UNLABELLED: Spec = {"title": None, "showticklabels": False}


def tint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


FAINT = tint(NEUTRAL, GRID_OPACITY)
# Clear at zero, which is then the page's own colour in either theme. A few entries dwarf the rest,
# so the colour rises as a root.
_STRENGTHS = (0, 0.15, 0.3, 0.5, 0.75, 1)
MATRIX_SCALE = [
    *((0.5 - strength**3 / 2, tint(NEGATIVE, strength)) for strength in _STRENGTHS[::-1]),
    *((0.5 + strength**3 / 2, tint(POSITIVE, strength)) for strength in _STRENGTHS),
]

_LINES = {"gridcolor": FAINT, "linecolor": FAINT, "zeroline": False, "ticks": ""}
_TICK_LABELS = {"ticklabelstandoff": 3, "tickfont": {"size": 12}, "automargin": True}
_AXIS = _LINES | _TICK_LABELS | {"title": {"standoff": 7, "font": {"size": 13}}}
_TITLE = {"font": {"size": 16}, "x": 0, "y": 1, "yanchor": "top", "pad": {"t": 6, "l": 2}}
_KEYS = {"font": {"size": 12}, "bgcolor": CLEAR, "itemclick": False, "itemdoubleclick": False}
LEGEND = _KEYS | {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}
TOP_RIGHT_LEGEND = LEGEND | {"x": 1, "xanchor": "right", "y": 1.08}
# A stock template would take longer to copy than the model takes to fit.
_TEMPLATE = {"layout": {"xaxis": _AXIS | {"ticklabelstandoff": 6}, "yaxis": _AXIS}}


def figure(
    title: str, traces: list[Spec], *, height: int, margin: Spec | None = None, **layout: Any
) -> go.Figure:
    """Make a figure. `margin` has those sides that differ from the usual."""
    frame = {
        "template": _TEMPLATE,
        "title": _TITLE | {"text": f"<b>{title}</b>"},
        "height": height,
        # A downloaded figure is laid out in this font, so it is one that every machine can match.
        "font": {"family": 'Arial, Helvetica, "Liberation Sans", sans-serif'},
        "margin": {"l": 46, "r": 14, "t": 50, "b": 36} | (margin or {}),
        "plot_bgcolor": CLEAR,
        "hovermode": "closest",
        "legend": LEGEND,
    }
    return go.Figure(traces, frame | layout)


def download_options(figure: go.Figure, file_name: str, width: int) -> Spec:
    """Configure Plotly's download button to save an SVG of a fixed size."""
    size = {"width": width, "height": figure.layout.height}
    file = {"format": "svg", "filename": f"goodsim-{file_name}", **size}
    buttons = [["toImage", "resetScale2d"]]
    return {"displaylogo": False, "modeBarButtons": buttons, "toImageButtonOptions": file}


def text(value: object) -> str:
    """Escape a user's text, which Plotly must not read as markup, TeX or a hover field."""
    return re.sub(r"[$%]", lambda sign: f"&#{ord(sign[0])};", html.escape(str(value), quote=False))


def short_texts(names: Iterable[object], most: int = LONGEST_NAME) -> list[str]:
    """Shorten and escape a user's names, so that they fit and still differ."""
    return [text(short) for short in short_names(names, most)]


def against_the_rest(result: Run | Comparison, joint: str = ": ") -> str:
    """Give the end of a title, which names the class that is shown if there are many."""
    if not result.has_many_classes:
        return ""
    return f"{joint}{short_texts(result.classes)[1]} against the rest"


def typeset(name: str) -> str:
    """Give K_A and its like their subscripts."""
    return re.sub(r"\bK_([AIM])\b", r"K<sub>\1</sub>", name)


def name(words: object) -> str:
    """Escape and typeset a method's name, which may be a user's text."""
    return typeset(text(words))


def expect(result: object, kind: type, maker: str) -> None:
    if not isinstance(result, kind):
        given = type(result).__name__
        raise TypeError(f"This figure needs what goodsim.{maker}() returns, not a {given}.")


def trace(kind: str, hover: str = "", panel: int = 1, **options: Any) -> Spec:
    """Build a trace in a panel, counted from 1. With no `hover` template it has no tooltip."""
    tooltip = {"hovertemplate": hover} if hover else {"hoverinfo": "skip"}
    return {"type": kind, "xaxis": f"x{panel}", "yaxis": f"y{panel}"} | tooltip | options


def line(name: str, x: Any, y: Any, look: Spec, hover: str = "", **options: Any) -> Spec:
    return trace("scatter", hover, mode="lines", name=name, x=x, y=y, line=look, **options)


def markers(name: str, x: Any, y: Any, look: Spec, hover: str = "", **options: Any) -> Spec:
    return trace("scatter", hover, mode="markers", name=name, x=x, y=y, marker=look, **options)


def with_markers(curve: Spec, look: Spec) -> Spec:
    return curve | {"mode": "lines+markers", "marker": look}


def legend_key(words: str, **look: Any) -> Spec:
    """Build an entry in the legend, for a mark that several traces share."""
    return markers(words, [None], [None], {"size": 9} | look)


def method_marker(look: Look, size: float) -> Spec:
    return {"color": look.colour, "symbol": look.symbol, "size": size}


def method_line(method: Description, x: Any, y: Any, hover: str, among: Iterable[str] = ()) -> Spec:
    """Build a method's curve. `among` names the legend's methods, from which it must differ."""
    look = {"color": method.look.colour, "dash": method.look.dash, "width": 2}
    return line(typeset(short_texts([*among, method.name])[-1]), x, y, look, hover)


def error_bars(value: Any, low: Any, high: Any, colour: str) -> Spec:
    above, below = np.atleast_1d(high - value, value - low)
    return {"array": above.tolist(), "arrayminus": below.tolist(), "color": colour, "width": 0}


def ribbon(x: Any, curves: Any, colour: str) -> Spec:
    """Build the shaded range between the lowest and the highest of some curves."""
    low, high = np.min(curves, axis=0), np.max(curves, axis=0)
    outline: Spec = {"x": np.concatenate([x, x[::-1]]), "y": np.concatenate([low, high[::-1]])}
    fill: Spec = {"mode": "none", "fill": "toself", "fillcolor": tint(colour, 0.16)}
    return trace("scatter", showlegend=False, **outline, **fill)


def axis_id(letter: str, panel: int) -> str:
    return letter if panel == 1 else f"{letter}{panel}"


def vertical_line(x: float, panel: int = 1, **look: Any) -> Spec:
    place = {"xref": axis_id("x", panel), "yref": f"{axis_id('y', panel)} domain"}
    ends = {"x0": x, "x1": x, "y0": 0, "y1": 1}
    return {"type": "line", **place, **ends, "line": {"color": INK, "width": 1.2} | look}


def horizontal_line(y: float, **look: Any) -> Spec:
    ends = {"x0": 0, "x1": 1, "y0": y, "y1": y}
    return {"type": "line", "xref": "paper", **ends, "line": {"color": INK, "width": 1.2} | look}


def band(left: float, right: float, panel: int, colour: str, opacity: float) -> Spec:
    """Build a shaded rectangle over a panel's whole height."""
    shape = {"type": "rect", "x1": right, "fillcolor": tint(colour, opacity), "layer": "below"}
    return vertical_line(left, panel, width=0) | shape


def label(words: str, x: float, y: float, size: int = 12, **options: Any) -> Spec:
    """Build an annotation. By default, x and y are shares of the whole figure."""
    place = {"x": x, "y": y, "xref": "paper", "yref": "paper", "xanchor": "center"}
    look = {"yanchor": "bottom", "showarrow": False, "font": {"size": size}}
    return {"text": words} | place | look | options


def side_by_side(n_panels: int, gap: float) -> list[tuple[float, float]]:
    """Divide a figure's width into the domains of equal panels."""
    width = (1 + gap) / n_panels
    return [(at * width, min(1.0, (at + 1) * width - gap)) for at in range(n_panels)]


def axes(panel: int, x: Spec, y: Spec) -> Spec:
    """Give the layout's entries for one panel's axes."""
    across, up = x | {"anchor": f"y{panel}"}, y | {"anchor": f"x{panel}"}
    return {f"xaxis{panel}": across, f"yaxis{panel}": up}


def panels(titles: Iterable[str], xy_axes: Iterable[tuple[Spec, Spec]], domains: Any) -> Spec:
    """Lay panels out side by side, each under its title."""
    layout: Spec = {"annotations": []}
    for panel, (title, (x, y), domain) in enumerate(zip(titles, xy_axes, domains, strict=True), 1):
        layout["annotations"].append(label(title, sum(domain) / 2, 1))
        layout |= axes(panel, x | {"domain": domain}, y)
    return layout


def axis(title: str, limits: Any = None, **options: Any) -> Spec:
    return {"title": {"text": title}, "range": limits} | options


def ticks(values: Any, labels: Any) -> Spec:
    return {"tickvals": values, "ticktext": labels}


def category_axis(title: str, labels: list[str], *, downward: bool = False, step: int = 1) -> Spec:
    """Build an axis with a label at 0, 1, 2 and so on, or at every `step`-th of them."""
    ends = (-0.5, len(labels) - 0.5)
    shown = ticks(np.arange(len(labels))[::step], labels[::step])
    return axis(title, ends[::-1] if downward else ends, showgrid=False, **shown)


def accuracy_axis(title: str, lowest: float, highest_floor: float = 0.4) -> Spec:
    floor = min(highest_floor, np.floor(10 * lowest) / 10)
    return axis(title, (floor, 1.015), tickformat=".0%")


def log_axis(title: str, low: float, high: float) -> Spec:
    ends = np.log10([low, high])
    powers = 10.0 ** np.arange(np.ceil(ends[0]), ends[1] + 1e-9, np.ceil(np.ptp(ends) / 8))
    return axis(title, ends, type="log", **ticks(powers, list(map(number, powers))))
