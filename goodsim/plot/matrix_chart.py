"""The learned matrix."""

import numpy as np
import plotly.graph_objects as go

from goodsim import palette
from goodsim.plot import theme
from goodsim.plot.theme import Spec
from goodsim.solvers.arrays import Floats
from goodsim.text import number
from goodsim.views.matrix import SHOWN_SINGULAR_VALUES
from goodsim.views.runs import Run


def heatmap(values: Floats, name: str, panel: int) -> Spec:
    """Centred on zero, with rows and columns counted from 1."""
    reach = float(np.abs(values).max()) or 1.0
    return theme.on_axes(panel) | {
        "type": "heatmap",
        "name": name,
        "z": values.astype(np.float32),
        "x0": 1,
        "y0": 1,
        "zmin": -reach,
        "zmax": reach,
        "colorscale": theme.MATRIX_SCALE,
        "showscale": False,
        "hovertemplate": f"{name}[%{{y}}, %{{x}}] = %{{z:.3g}}<extra></extra>",
    }


def matrix_axis(size: int, *, downward: bool = False) -> Spec:
    limits = (size + 0.5, 0.5) if downward else (0.5, size + 0.5)
    return {"range": limits, "showgrid": False, "tickvals": sorted({1, size})}


def colour_bar(reach: float, ends: tuple[str, str], **place: float) -> Spec:
    ticks = {"tickvals": [-reach, 0, reach], "ticktext": [ends[0], "0", ends[1]]}
    return (
        {"thickness": 9, "outlinewidth": 0, "tickfont": {"size": 11}, "xpad": 0, "ypad": 0}
        | ticks
        | place
    )


def matrix(result: Run) -> go.Figure:
    """A as a heatmap centred on zero, with its factors v and μ, singular values and norm."""
    theme.expect(result, Run, "run")
    view = result.matrix
    size, spectrum = len(view.values), view.singular_values[:SHOWN_SINGULAR_VALUES]
    assert view.factors
    v, mu = view.factors
    cells = heatmap(view.values, "A", 1)
    reach = cells["zmax"]
    ends = (number(-reach, 2), number(reach, 2))
    cells |= {"showscale": True, "colorbar": colour_bar(reach, ends, x=0.585, y=0.41, len=0.82)}
    singular = theme.on_axes(4) | {
        "type": "bar",
        "name": "singular values",
        "x": np.arange(1, len(spectrum) + 1),
        "y": spectrum / (spectrum[0] or 1.0),
        "customdata": spectrum,
        "marker": {"color": theme.OURS},
        "hovertemplate": "singular value %{x}: %{customdata:.3g}<extra></extra>",
    }
    across = matrix_axis(size) | {"domain": (0.11, 0.575)}
    down = matrix_axis(size, downward=True) | {"domain": (0, 0.82)}
    frame = {"showline": True, "mirror": True}
    bare = {"showticklabels": False, "showgrid": False}
    factor = bare | {"range": (-1.05, 1.05), "zeroline": True, "zerolinecolor": theme.FAINT}
    return theme.figure(
        f"The learned matrix A, with ‖A‖ = {number(view.norm)}",
        [cells, _factor(v, "v", 2, "h"), _factor(mu, "μ", 3, "v"), singular],
        height=280,
        margin={"l": 46, "r": 8, "t": 30, "b": 36},
        showlegend=False,
        bargap=0.15,
        annotations=[
            theme.label("row factor μ", 0.585, 0.92, xanchor="left", yanchor="middle"),
            theme.label("column<br>factor v", 0.045, 0.83),
        ],
        **theme.axes(
            1, across | frame | {"title": {"text": "component of x′"}}, down | frame | bare
        ),
        **theme.axes(
            2, factor | {"domain": (0, 0.1)}, down | {"title": {"text": "component of x"}}
        ),
        **theme.axes(3, across | bare, factor | {"domain": (0.84, 1)}),
        **theme.axes(
            4,
            {"domain": (0.8, 1), "dtick": 1, "title": {"text": "singular values"}},
            {"domain": (0, 0.66), "range": (0, 1.02), "tickvals": (0, 1)}
            | {"ticktext": ("0", number(spectrum[0]) if spectrum[0] else "")},
        ),
    )


def _factor(values: Floats, name: str, panel: int, orientation: str) -> Spec:
    position, length = ("y", "x") if orientation == "h" else ("x", "y")
    return theme.on_axes(panel) | {
        "type": "bar",
        "name": name,
        "orientation": orientation,
        position: np.arange(1, len(values) + 1),
        length: values / (np.abs(values).max() or 1.0),
        "customdata": values,
        "marker": {
            "color": (values > 0).astype(np.int8),
            "colorscale": [(0, palette.NEGATIVE), (1, palette.POSITIVE)],
            "cmin": 0,
            "cmax": 1,
            "line": {"width": 0},
        },
        "hovertemplate": f"{name}[%{{{position}}}] = %{{customdata:.3g}}<extra></extra>",
    }
