"""Views with sliders for a page that has no Python: each position is solved beforehand.

β and γ lie on the method's fast path. Any other slider is an axis of a grid, and each cell of
that grid has a path of its own.
"""

import base64
import hashlib
import json
import math
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from goodsim.errors import DataError
from goodsim.experiment.stages import Stages
from goodsim.jobs import checkpoint
from goodsim.live import messages
from goodsim.live.frames import as_json
from goodsim.methods.parameters import Parameter
from goodsim.views.path import path_stops

# The most stops of an axis: of the only slider, of one beside the path, of one of two axes, and
# of one among more.
STOPS_ALONE, STOPS_BESIDE_PATH, STOPS_OF_TWO_AXES, STOPS_AMONG_AXES = 41, 11, 5, 3
# Away from the opening cell, a path keeps one stop in four: the powers of ten.
PATH_STRIDE = 4

Precomputed = dict[str, Any]


class PackedMessages(dict[str, str]):
    """Messages, compressed, by a name that follows from their content. The browser loads them."""

    def add(self, message: str) -> str:
        name = hashlib.blake2b(message.encode(), digest_size=8).hexdigest()
        if name not in self:
            self[name] = base64.b64encode(zlib.compress(message.encode())).decode()
        return name


def _thinned(stops: Sequence[Any], stride: int, kept: Any) -> list[Any]:
    return sorted({*stops[::stride], stops[-1], kept})


def _axis(slider: Parameter, kept: Any, n_axes: int, n_sliders: int) -> list[Any]:
    """Choose the stops of a slider that is not on the path: the more axes, the fewer stops."""
    most = STOPS_ALONE if n_sliders == 1 else STOPS_BESIDE_PATH
    most = {1: most, 2: STOPS_OF_TWO_AXES}.get(n_axes, STOPS_AMONG_AXES)
    return _thinned(slider.stops, math.ceil((len(slider.stops) - 1) / (most - 1)), kept)


def precompute(
    stages: Stages,
    sliders: Sequence[Parameter],
    cell: Callable[[Stages], Iterable[str]],
    parts: PackedMessages,
    *,
    has_path: bool = True,
    menus: Mapping[str, Iterable[Any]] | None = None,
) -> Precomputed:
    """Solve every position of the sliders and menus, and describe it for js/hosts/precomputed.js.

    `cell` gives the messages at one position. Without `has_path`, β and γ are axes too.
    """
    values, usual = stages.values, path_stops(stages) if has_path else {}
    along = [each for each in sliders if each.name in usual]
    others = [each for each in sliders if each.name not in usual]
    fine = {each.name: usual[each.name] for each in along}
    coarse = {each.name: _thinned(each.stops, PATH_STRIDE, values[each.name]) for each in along}
    axes = {each.name: _axis(each, values[each.name], len(others), len(sliders)) for each in others}
    axes |= {name: list(stops) for name, stops in (menus or {}).items()}
    cells = []
    for position in product(*axes.values()):
        checkpoint()
        moved = stages.changed(**dict(zip(axes, position, strict=True)))
        is_opening = moved.settings == stages.settings
        try:
            written = list(cell(moved))
            if along:
                written.append(messages.path(moved, fine if is_opening else coarse))
        except DataError as error:
            if is_opening:
                raise
            written = [as_json(failure=f"Nothing can be learned at these settings. {error}")]
        cells.append(list(map(parts.add, written)))
    offered = [replace(each, stops=tuple(axes.get(each.name, each.stops))) for each in sliders]
    controls = messages.controls(offered, values, can_play=has_path, is_offline=True)
    described = {name: {"stops": stops, "opening": values[name]} for name, stops in axes.items()}
    grid = {"axes": described, "cells": cells}
    return {"controls": json.loads(controls) if sliders else None, "grid": grid}
