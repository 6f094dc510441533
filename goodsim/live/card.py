"""What the browser needs for the card of a picked point, and its report of which point that is."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from goodsim.datasets.previews import as_previews, pixels, shown_column
from goodsim.errors import DataError
from goodsim.experiment.stages import Stages
from goodsim.live import cache_keys
from goodsim.live.frames import SHOWN_COLUMNS
from goodsim.text import number, percent, short_names
from goodsim.views import point

LONGEST_NAME = 24
LISTED_ROWS, LISTED_PICTURES = 3, 4
ABOUT_VOTES = "A vote is weight times similarity. "
ABOUT_NEAREST = "Before is a distance: lower is nearer."
ABOUT_RANK_ONE = " At rank one, a class's points all get the same rows, or their opposites."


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
        # One column's effect is the whole score.
        "hasEffects": stages.dataset.X.shape[1] > 1,
        "imageShape": stages.dataset.image_shape,
        "rowsKey": cache_keys.nearest_rows(stages),
        "effectsKey": cache_keys.effects(stages),
    }


def previews(stages: Stages) -> dict[str, Any] | None:
    """Give every row's picture or text, if the rows have any."""
    dataset = stages.dataset
    if dataset.image_shape:
        pictures = pixels(dataset, slice(None))
        return {"pixels": pictures.view(np.int8), "shape": pictures.shape[1:], "isEnough": True}
    if (column := shown_column(dataset)) is None:
        return None
    # Beside a text or a vector, a table of values would say little.
    return {"texts": as_previews(column), "isEnough": bool(stages.split.encoder.vector_columns)}


def _has_a_picture_for_each_class(stages: Stages) -> bool:
    paths, dataset = stages.trained(stages.subject).value.classifier.paths, stages.dataset
    has_previews = dataset.image_shape or shown_column(dataset) is not None
    return bool(has_previews) and len(paths) > 1 and all(path.alphas.any() for path in paths)


def rows(stages: Stages, picked: int | None) -> dict[str, Any]:
    """Give a row's values, and groups of other rows with theirs: any voters, and its nearest rows.

    With none picked, give every row's, but for those after learning, which any slider would change.
    """
    dataset, method = stages.dataset, stages.subject
    subjects = np.arange(len(dataset.X)) if picked is None else np.array([picked])
    count = LISTED_PICTURES if dataset.image_shape else LISTED_ROWS
    groups, about = {}, ABOUT_NEAREST
    if method.own_classifier:
        voters, similarities, shares = point.votes(stages, subjects, count)
        groups["Landmarks' votes"] = voters, np.vectorize(percent)(shares, 0), similarities
        about = ABOUT_VOTES + about
    elif picked is not None and _has_a_picture_for_each_class(stages):
        landmarks, scores = point.leading_classes(stages, subjects, count)
        groups["Landmarks of the classes that score most"] = landmarks, None, scores
    nearest, distances = point.nearest_rows(stages, subjects, count)
    groups["Nearest before"] = nearest, None, distances
    if picked is not None:
        nearest, similarities = point.most_similar_rows(stages, subjects, count)
        groups["After learning"] = nearest, None, similarities
        about += f" After is {method.name}: higher is nearer."
        about += ABOUT_RANK_ONE if stages.fit(method).has_rank_one else ""

    def entries(at: int, others: Any, shares: Any, measures: Any) -> list[tuple[int, str, str]]:
        voted = [""] * others.shape[1] if shares is None else shares[at].tolist()
        written = [number(measure, 2) for measure in measures[at]]
        return list(zip(others[at].tolist(), written, voted, strict=True))

    neighbours = (each[0].ravel() for each in groups.values())
    listed = np.unique(np.concatenate([subjects, *neighbours])).tolist()
    cells = point.cells_of(dataset, listed, SHOWN_COLUMNS if picked is None else dataset.X.shape[1])
    return {
        "table": stages.table_key,
        "columns": _with_short_forms(list(dataset.X.columns)),
        "cells": {
            row: values if row == picked else values[:SHOWN_COLUMNS]
            for row, values in zip(listed, cells, strict=True)
        },
        "titles": list(groups),
        "groups": {
            row: [entries(at, *group) for group in groups.values()]
            for at, row in enumerate(subjects.tolist())
        },
        "about": about,
    }


def effects(stages: Stages, row: int) -> dict[str, Any]:
    try:
        explained = point.score_effects(stages, row)
    except DataError as error:  # a user's similarity may refuse rows that mix two of the table's
        return {"row": row, "charts": [], "failure": str(error)}
    return {"row": row, "charts": list(map(point.effect_chart, explained))}
