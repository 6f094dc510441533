"""The message for js/charts/space_view.js, which shows the points before and after a map."""

from typing import Any

import numpy as np

from goodsim.datasets.dataset import row_numbers
from goodsim.errors import DataError
from goodsim.experiment.stages import Stages
from goodsim.live.frames import as_json, short_forms
from goodsim.text import percent
from goodsim.views.space import KERNEL, SpaceView, maps, space_view


def space(
    stages: Stages,
    name: str | None,
    *,
    has_menu: bool = True,
    is_asking: bool = False,
    sequence: int = 0,
) -> str:
    """Write the message for a map. With no `name` it has only the menu, and nothing is learned."""
    shown: dict[str, Any] = {}
    if name is not None:
        try:
            shown = _transition(stages, space_view(stages, name), is_asking)
        except DataError as error:
            shown = {"failure": str(error)}
    options = list(maps(stages.catalog).items()) if has_menu else []
    return as_json(space={"chosen": name, "options": options, "sequence": sequence, **shown})


def _transition(stages: Stages, view: SpaceView, is_asking: bool) -> dict[str, Any]:
    split, outlines = stages.split, view.outlines
    if is_asking:  # the learned ellipse would answer the question
        outlines = dict(list(outlines.items())[:1])
    return {
        "title": "The attributes" if is_asking else view.title,
        "reading": "" if is_asking else _reading(stages, view),
        "isAsking": is_asking,
        "table": [stages.split_key, view.name],
        "classes": [str(name) for name in split.classes],
        "shortForms": short_forms(split.labels.names),
        "example": view.example,
        "ends": [view.before, view.after],
        "gridLines": len(view.before.grid),
        "outlines": [(name, np.array(ends).tolist()) for name, ends in outlines.items()],
        "sides": split.signs[split.train] > 0,
        "numbers": row_numbers(stages.dataset)[split.train],
        "targets": view.targets,
    }


def _reading(stages: Stages, view: SpaceView) -> str:
    before, after = view.before, view.after
    cut, neighbours = "A straight cut, by logistic regression, gets", "The 3 nearest neighbours get"
    reading = f"{cut if view.name == KERNEL else neighbours} {percent(before.accuracy)} of the "
    reading += f"test points right before, and {percent(after.accuracy)} after."
    impostors = [np.count_nonzero(end.n_impostors) for end in (before, after)]
    if any(impostors):
        reading += f" Of {len(before.places)} training points, {impostors[0]} have an impostor"
        reading += f" before, and {impostors[1]} after."
    if view.is_flattened or view.name == KERNEL:
        reading += " The picture shows two directions of many. The numbers use them all."
    if stages.split.labels.has_many_classes:
        reading += f" The colours show “{stages.split.classes[1]}” against the other classes."
        reading += " The counts keep every class apart."
    return reading
