"""One look for every figure. Each colour reads on a light page and on a dark one."""

import html
import re
from collections.abc import Iterable
from typing import Any, Protocol

import numpy as np
import plotly.graph_objects as go

from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.description import Description
from goodsim.methods.looks import REFERENCE_LOOK
from goodsim.palette import GRID_OPACITY, INK, NEGATIVE, NEUTRAL, POSITIVE
from goodsim.text import number, short_names

Spec = dict[str, Any]

OURS = BILINEAR.look.colour
CLEAR = "rgba(0,0,0,0)"
LONGEST_NAME = 24
# In a legend. Beside “the rest”, a class is not seen with those that it must be told from.
LONGEST_CLASS = 44
TRAINING: Spec = {"color": INK, "dash": "dash", "width": 2}
HELD_OUT: Spec = {"color": OURS, "width": 2.5}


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

_AXIS = {
    "gridcolor": FAINT,
    "linecolor": FAINT,
    "zeroline": False,
    "ticks": "",
    "ticklabelstandoff": 3,
    "automargin": True,
    "title": {"standoff": 7, "font": {"size": 13}},
    "tickfont": {"size": 12},
}
LEGEND = {
    "orientation": "h",
    "x": 0,
    "y": 1,
    "yanchor": "bottom",
    "font": {"size": 12},
    "bgcolor": CLEAR,
    "itemclick": False,
    "itemdoubleclick": False,
}
TOP_RIGHT_LEGEND = LEGEND | {"x": 1, "xanchor": "right", "y": 1.08}
# A stock template would take longer to copy than the model takes to fit.
_TEMPLATE = {"layout": {"xaxis": _AXIS | {"ticklabelstandoff": 6}, "yaxis": _AXIS}}


def figure(title: str, traces: list[Spec], *, height: int, **layout: Any) -> go.Figure:
    frame = {
        "template": _TEMPLATE,
        "title": {
            "text": f"<b>{title}</b>",
            "font": {"size": 16},
            "x": 0,
            "xref": "container",
            "y": 1,
            "yref": "container",
            "yanchor": "top",
            "pad": {"t": 6, "l": 2},
        },
        "height": height,
        # A downloaded figure is laid out in this font, so it is one that every machine can match.
        "font": {"family": 'Arial, Helvetica, "Liberation Sans", sans-serif'},
        "margin": {"l": 46, "r": 14, "t": 50, "b": 36},
        "plot_bgcolor": CLEAR,
        "hovermode": "closest",
        "legend": LEGEND,
    }
    return go.Figure(traces, frame | layout)


def download_options(figure: go.Figure, file_name: str, width: int) -> Spec:
    """Plotly's configuration by which its camera saves an SVG, whatever the window's size."""
    options = {
        "format": "svg",
        "filename": f"goodsim-{file_name}",
        "width": width,
        "height": figure.layout.height,
    }
    return {
        "displaylogo": False,
        "modeBarButtons": [["toImage", "resetScale2d"]],
        "toImageButtonOptions": options,
    }


def text(value: object) -> str:
    """A user's text, which Plotly must not read as markup, TeX or a hover field."""
    return re.sub(r"[$%]", lambda sign: f"&#{ord(sign[0])};", html.escape(str(value), quote=False))


def short_texts(names: Iterable[object], most: int = LONGEST_NAME) -> list[str]:
    """A user's names as `text`, each short enough to fit and still unlike the others."""
    return [text(short) for short in short_names(names, most)]


class HasClasses(Protocol):
    @property
    def classes(self) -> tuple[object, object]: ...

    @property
    def has_many_classes(self) -> bool: ...


def against_the_rest(result: HasClasses, joint: str = ": ") -> str:
    """The end of a title, which names the class that a chart shows if there are many."""
    if not result.has_many_classes:
        return ""
    return f"{joint}{short_texts(result.classes)[1]} against the rest"


def typeset(name: str) -> str:
    return re.sub(r"\bK_([AI])\b", r"K<sub>\1</sub>", name)


def name(words: object) -> str:
    """A method's name, which may be a user's text."""
    return typeset(text(words))


def on_axes(panel: int) -> Spec:
    """Where a trace goes. Panels count from 1."""
    return {"xaxis": f"x{panel}", "yaxis": f"y{panel}"}


def axes(panel: int, x: Spec, y: Spec) -> Spec:
    return {
        f"xaxis{panel}": x | {"anchor": f"y{panel}"},
        f"yaxis{panel}": y | {"anchor": f"x{panel}"},
    }


def reference(axis: str, panel: int) -> str:
    return axis if panel == 1 else f"{axis}{panel}"


def upright(x: float, panel: int, **look: Any) -> Spec:
    """A vertical line across one panel."""
    return {
        "type": "line",
        "xref": reference("x", panel),
        "yref": f"{reference('y', panel)} domain",
        "x0": x,
        "x1": x,
        "y0": 0,
        "y1": 1,
        "line": {"color": INK, "width": 1.2} | look,
    }


def band(left: float, right: float, panel: int, colour: str) -> Spec:
    shape = {"type": "rect", "x1": right, "fillcolor": colour, "layer": "below"}
    return upright(left, panel, width=0) | shape


def label(words: str, x: float, y: float, **options: Any) -> Spec:
    """An annotation, by default at a place on the whole figure."""
    place = {"xref": "paper", "yref": "paper", "xanchor": "center", "yanchor": "bottom"}
    return (
        {"text": words, "x": x, "y": y, "showarrow": False, "font": {"size": 12}} | place | options
    )


def legend_key(words: str, **marker: Any) -> Spec:
    """An entry in the legend, for a mark that several traces share."""
    return {
        "type": "scatter",
        "mode": "markers",
        "x": [None],
        "y": [None],
        "name": words,
        "marker": {"size": 9} | marker,
    }


def expect(result: object, kind: type, maker: str) -> None:
    if not isinstance(result, kind):
        raise TypeError(
            f"This figure needs what goodsim.{maker}() returns, not a {type(result).__name__}."
        )


def method_marker(method: Description | None, size: float) -> Spec:
    """None stands for a reference classifier."""
    look = method.look if method else REFERENCE_LOOK
    return {"color": look.colour, "symbol": look.symbol, "size": size}


def method_curve(method: Description, others: Iterable[str] = ()) -> Spec:
    """`others` names the methods in the same legend, from which a long name must stand out."""
    line = {"color": method.look.colour, "dash": method.look.dash, "width": 2}
    short = short_texts([*others, method.name])[-1]
    return {"type": "scatter", "name": typeset(short), "line": line}


def line(name: str, x: Any, y: Any, look: Spec, hover: str) -> Spec:
    return {
        "type": "scatter",
        "mode": "lines",
        "name": name,
        "x": x,
        "y": y,
        "line": look,
        "hovertemplate": hover,
    }


def ribbon(x: Any, low: Any, high: Any, colour: str) -> Spec:
    outline = {"x": np.concatenate([x, x[::-1]]), "y": np.concatenate([low, high[::-1]])}
    filled = {"mode": "none", "fill": "toself", "fillcolor": tint(colour, 0.16)}
    return {"type": "scatter", "showlegend": False, "hoverinfo": "skip"} | outline | filled


def level(y: float, **look: Any) -> Spec:
    """A horizontal line across the figure."""
    across = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": y, "y1": y}
    return across | {"line": {"color": INK, "width": 1.2} | look}


def accuracy_axis(title: str, lowest: float, highest_floor: float = 0.4) -> Spec:
    floor = min(highest_floor, np.floor(10 * lowest) / 10)
    return {"title": {"text": title}, "tickformat": ".0%", "range": (floor, 1.015)}


def log_axis(title: str, low: float, high: float) -> Spec:
    ends = np.log10([low, high])
    ticks = 10.0 ** np.arange(np.ceil(ends[0]), ends[1] + 1e-9, np.ceil(np.ptp(ends) / 8))
    labels = {"tickvals": ticks, "ticktext": list(map(number, ticks))}
    return {"title": {"text": title}, "type": "log", "range": ends} | labels
