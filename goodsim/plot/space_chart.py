"""The chart of the training rows before and after a learned map."""

import plotly.graph_objects as go

from goodsim.experiment.run import Run
from goodsim.plot import theme
from goodsim.text import percent
from goodsim.views.class_map import class_looks
from goodsim.views.space import KERNEL, maps, space_view


def space(result: Run) -> go.Figure:
    """Draw the training rows as they are, and in the method's own space, with every class.

    That is the learned map of K_M, LMNN, ITML or NCA, and else the kernel embedding. Each picture
    shows two directions. Its accuracy, on the test rows, uses them all.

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
    >>> result = goodsim.run(goodsim.load_dataset("wine"), similarity="LMNN")
    >>> goodsim.plot.space(result).layout.title.text
    "<b>From the attributes to LMNN's map</b>"
    """
    theme.expect(result, Run, "run")
    stages, labels = result.stages, result.stages.training_labels
    view = space_view(
        stages, result.method.name if result.method.name in maps(stages.catalog) else KERNEL
    )
    names, traces = theme.short_texts(labels.names, theme.LONGEST_CLASS), []
    for panel, picture in enumerate((view.before, view.after), start=1):
        traces += [
            theme.line("grid", x, y, {"color": theme.FAINT}, panel=panel, showlegend=False)
            for x, y in picture.grid.transpose(0, 2, 1)
        ]
        for code, (colour, symbol) in enumerate(class_looks(labels)):
            x, y = picture.places[(is_own := labels.codes == code)].T
            look, hover = {"color": colour, "symbol": symbol, "size": 6}, "row %{text}"
            options = {"panel": panel, "showlegend": panel == 1, "text": stages.split.train[is_own]}
            traces.append(theme.markers(names[code], x, y, look, hover, **options))
    classifier = "a straight cut" if view.name == KERNEL else "3-NN"
    pictures = {"Before": view.before, "After": view.after}
    titles = [f"{when}: {classifier} gets {percent(it.accuracy)}" for when, it in pictures.items()]
    plain = {"limits": (-1.1, 1.1), "showgrid": False, "showticklabels": False}
    axes = [
        [theme.axis(theme.name(label), **plain) for label in it.labels] for it in pictures.values()
    ]
    layout = theme.panels(titles, [(x, y) for x, y in axes], theme.side_by_side(2, 0.08))
    legend = theme.LEGEND | {"y": -0.12, "yanchor": "top"}
    return theme.figure(
        theme.name(view.title), traces, height=440, margin={"t": 60}, legend=legend, **layout
    )
