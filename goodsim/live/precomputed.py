"""Views with sliders for a page that has no Python: each position is solved beforehand.

β and γ lie on the method's fast path. Any other slider is an axis of a grid, and each cell of
that grid has a path of its own.
"""

import base64
import hashlib
import json
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from goodsim.errors import DataError
from goodsim.experiment.stages import Stages
from goodsim.live import messages
from goodsim.methods.parameters import Parameter
from goodsim.views.path import path_stops
from goodsim.work import checkpoint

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


def _axes(
    stages: Stages, sliders: Sequence[Parameter], on_path: Iterable[str]
) -> dict[str, list[Any]]:
    others = [each for each in sliders if each.name not in on_path]
    most = STOPS_ALONE if len(sliders) == 1 else STOPS_BESIDE_PATH
    most = {1: most, 2: STOPS_OF_TWO_AXES}.get(len(others), STOPS_AMONG_AXES)
    return {
        each.name: _thinned(
            each.stops, -(-(len(each.stops) - 1) // (most - 1)), stages.values[each.name]
        )
        for each in others
    }


def precompute(
    stages: Stages,
    sliders: Sequence[Parameter],
    cell: Callable[[Stages], Iterable[str]],
    parts: PackedMessages,
    *,
    has_path: bool = True,
    menus: Mapping[str, Sequence[Any]] | None = None,
) -> Precomputed:
    """Solve every position of the sliders and menus, and describe it for js/hosts/precomputed.js.

    `cell` gives the messages at one position. Without `has_path`, β and γ are axes too.
    """
    names = [each.name for each in sliders]
    on_path = {
        name: stops for name, stops in path_stops(stages).items() if has_path and name in names
    }
    coarse = {
        each.name: _thinned(each.stops, PATH_STRIDE, stages.values[each.name])
        for each in sliders
        if each.name in on_path
    }
    axes = _axes(stages, sliders, on_path) | {
        name: list(stops) for name, stops in (menus or {}).items()
    }
    cells = []
    for position in product(*axes.values()):
        checkpoint()
        moved = stages.changed(**dict(zip(axes, position, strict=True)))
        try:
            written = list(cell(moved))
            if on_path:
                stops = on_path if moved.settings == stages.settings else coarse
                written.append(messages.path(moved, stops))
        except DataError as error:
            if moved.settings == stages.settings:
                raise
            written = [
                json.dumps({"failure": f"Nothing can be learned at these settings. {error}"})
            ]
        cells.append(list(map(parts.add, written)))
    offered = [replace(each, stops=tuple(axes.get(each.name, each.stops))) for each in sliders]
    controls = messages.controls(offered, stages.values, can_play=has_path, is_offline=True)
    return {
        "controls": json.loads(controls) if sliders else None,
        "grid": {
            "axes": {
                name: {"stops": stops, "opening": stages.values[name]}
                for name, stops in axes.items()
            },
            "cells": cells,
        },
    }
