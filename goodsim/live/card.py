"""What the browser needs for the card of a picked point, and its report of which point that is."""

from collections.abc import Sequence
from typing import Any

from goodsim.errors import DataError
from goodsim.experiment.stages import Stages
from goodsim.live import cache_keys
from goodsim.live.frames import SHOWN_COLUMNS
from goodsim.text import number, percent, short_names
from goodsim.views import point

LONGEST_NAME = 24
ABOUT_VOTES = "A vote is weight times similarity. Each class adds its intercept to its votes."


def picked_row(stages: Stages, report: object) -> int | None:
    """Find the row that a browser's report names, unless it is about another table."""
    if not isinstance(report, dict) or report.get("table") != stages.table_key:
        return None
    row = report.get("row")
    return row if type(row) is int and 0 <= row < len(stages.dataset.X) else None


def _with_short_forms(names: Sequence[object]) -> list[tuple[str, str]]:
    return list(zip(map(str, names), short_names(names, LONGEST_NAME), strict=True))


def about(stages: Stages) -> dict[str, Any]:
    """Describe the classes, and give the keys that a `point` message must have to be shown."""
    labels = stages.split.labels
    return {
        "classes": _with_short_forms(labels.names),
        "positive": labels.positive,
        # Everywhere else, a score above 0 means the second of two classes.
        "noun": "score" if labels.orientation > 0 else "decision value",
        "barCount": min(point.MOST_BARS, stages.dataset.X.shape[1]),
        "rowsKey": cache_keys.nearest_rows(stages),
        "effectsKey": cache_keys.effects(stages),
    }


def rows(stages: Stages, picked: int | None) -> dict[str, Any]:
    """Give a row's values and its nearest rows or landmarks, with theirs.

    With none picked, give every row's.
    """
    dataset = stages.dataset
    subjects = range(len(dataset.X)) if picked is None else [picked]
    nearest: list[list[tuple[Any, ...]]]
    if stages.subject.own_classifier:
        measures, measure = ["similarity", "share of the vote"], ABOUT_VOTES
        nearest = [
            [(row, f"{similarity:.2f}", percent(share, 0)) for row, similarity, share in found]
            for found in point.votes(stages, subjects)
        ]
    else:
        measures, measure = ["distance"], point.MEASURES[stages.settings.attribute_scaling]
        nearest = [
            [(row, number(distance)) for row, distance in found]
            for found in point.nearest_rows(stages, subjects)
        ]
    listed = sorted({*subjects, *(row for found in nearest for row, *_ in found)})
    n_columns = SHOWN_COLUMNS if picked is None else dataset.X.shape[1]
    cells = point.cells_of(dataset, listed, n_columns)
    return {
        "columns": _with_short_forms(list(dataset.X.columns)),
        "cells": {
            row: values if row == picked else values[:SHOWN_COLUMNS]
            for row, values in zip(listed, cells, strict=True)
        },
        "nearest": dict(zip(subjects, nearest, strict=True)),
        "measures": measures,
        "measure": measure,
    }


def effects(stages: Stages, row: int) -> dict[str, Any]:
    try:
        explained = point.score_effects(stages, row)
    except DataError as error:  # a user's similarity may refuse rows that mix two of the table's
        return {"row": row, "charts": [], "failure": str(error)}
    return {"row": row, "charts": list(map(point.effect_chart, explained))}
