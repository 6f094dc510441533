"""The learned matrix."""

import numpy as np
import plotly.graph_objects as go

from goodsim import palette
from goodsim.experiment.run import Run
from goodsim.plot import theme
from goodsim.plot.theme import Spec
from goodsim.solvers.arrays import Floats
from goodsim.text import number
from goodsim.views import captions
from goodsim.views.matrix import SHOWN_SINGULAR_VALUES, MatrixView, SimilarityView

MOST_ROW_NAMES = 12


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


def similarity_heatmap(view: SimilarityView, panel: int) -> tuple[Spec, Spec]:
    """The similarities between points sorted by class, and their horizontal axis."""
    sizes = np.array(list(view.classes.values()))
    cells = theme.on_axes(panel) | {
        "type": "heatmap",
        "name": view.name,
        "z": view.values.astype(np.float32),
        "colorscale": [(0, palette.NEGATIVE), (0.5, palette.MIDPOINT), (1, palette.POSITIVE)],
        "showscale": False,
        "hovertemplate": "similarity %{z:.3g}<extra></extra>",
    }
    is_named = sizes >= sizes.sum() / 12
    room = np.maximum(3, 24 * sizes // sizes.sum())
    names = [theme.short_texts(view.classes, most)[at] for at, most in enumerate(room)]
    axis = {
        "range": (-0.5, sizes.sum() - 0.5),
        "tickvals": (sizes.cumsum() - (sizes + 1) / 2)[is_named],
        "ticktext": np.array(names)[is_named],
        "tickangle": 0,
        "showgrid": False,
    }
    return cells, axis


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
    """Draw the learned matrix as a heatmap, with its singular values; and A's factors v and μ.

    For a method without a matrix, draw the similarities between points sorted by class.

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
    >>> goodsim.plot.matrix(result).data[0].z.shape
    (41, 41)
    """
    theme.expect(result, Run, "run")
    view = result.matrix
    if isinstance(view, SimilarityView):
        return _sorted_similarities(view, captions.matrix_title(result))
    size, spectrum = len(view.values), view.singular_values[:SHOWN_SINGULAR_VALUES]
    cells = heatmap(view.values, view.name, 1)
    reach = cells["zmax"]
    ends = (number(-reach, 2), number(reach, 2))
    cells |= {"showscale": True, "colorbar": colour_bar(reach, ends, x=0.585, y=0.41, len=0.82)}
    singular = theme.on_axes(4) | {
        "type": "bar",
        "name": "singular values",
        "x": np.arange(1, len(spectrum) + 1),
        "y": spectrum / (spectrum[0] or 1.0),
        "customdata": spectrum,
        "marker": {"color": result.method.look.colour},
        "hovertemplate": "singular value %{x}: %{customdata:.3g}<extra></extra>",
    }
    across = matrix_axis(size) | {"domain": (0.11, 0.575)}
    down = matrix_axis(size, downward=True) | {"domain": (0, 0.82)}
    frame = {"showline": True, "mirror": True}
    bare = {"showticklabels": False, "showgrid": False}
    factor = bare | {"range": (-1.05, 1.05), "zeroline": True, "zerolinecolor": theme.FAINT}
    coordinate = "column" if view.names else view.coordinate
    named_down = down | (
        _row_names(view) if view.names else {"title": {"text": f"{coordinate} of x"}}
    )
    x, traces = across | frame | {"title": {"text": f"{coordinate} of x′"}}, [cells, singular]
    layout = theme.axes(1, x, named_down | frame)
    if view.factors is not None:
        v, mu = view.factors
        traces[1:1] = [_factor(v, "v", 2, "h"), _factor(mu, "μ", 3, "v")]
        layout = {
            **theme.axes(1, x, down | frame | bare),
            **theme.axes(2, factor | {"domain": (0, 0.1)}, named_down),
            **theme.axes(3, across | bare, factor | {"domain": (0.84, 1)}),
            "annotations": [
                theme.label("row factor μ", 0.585, 0.92, xanchor="left", yanchor="middle"),
                theme.label("column<br>factor v", 0.045, 0.83),
            ],
        }
    title = captions.matrix_title(result)
    if result.method.per_class:
        title += theme.against_the_rest(result, joint=", for ")
    return theme.figure(
        title,
        traces,
        height=280,
        margin={"l": 46, "r": 8, "t": 30, "b": 36},
        showlegend=False,
        bargap=0.15,
        **layout,
        **theme.axes(
            4,
            {"domain": (0.8, 1), "dtick": 1, "title": {"text": "singular values"}},
            {"domain": (0, 0.66), "range": (0, 1.02), "tickvals": (0, 1)}
            | {"ticktext": ("0", number(spectrum[0]) if spectrum[0] else "")},
        ),
    )


def _row_names(view: MatrixView) -> Spec:
    """As many of the table's column names as fit, those of the longest rows first."""
    shown: list[int] = []
    for row in dict.fromkeys([*view.used_rows.tolist(), *range(len(view.names))]):
        if all(abs(row - other) >= len(view.names) / MOST_ROW_NAMES for other in shown):
            shown.append(row)
    names = theme.short_texts(view.names, 18)
    return {"tickvals": [row + 1 for row in shown], "ticktext": [names[row] for row in shown]}


def _sorted_similarities(view: SimilarityView, title: str) -> go.Figure:
    cells, axis = similarity_heatmap(view, 1)
    cells |= {"showscale": True, "colorbar": {"thickness": 9, "outlinewidth": 0}}
    x = axis | {"title": {"text": "class of x′"}}
    y = axis | {"title": {"text": "class of x"}, "range": axis["range"][::-1]}
    return theme.figure(
        title,
        [cells],
        height=320,
        margin={"l": 46, "r": 8, "t": 34, "b": 36},
        **theme.axes(1, x, y),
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
