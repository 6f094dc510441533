"""An exemplar model in words: its landmarks, its main columns, and each row's votes."""

import numpy as np
import pandas as pd

from goodsim.column_kinds import has_lists
from goodsim.io.reading.table import unique_names
from goodsim.models.classifiers.exemplars import ExemplarClassifier
from goodsim.models.columns.encoding import positional_names
from goodsim.picture import Picture
from goodsim.text import listing, number, one_line, percent

MOST_VOTERS, LEAST_SHARE, LEAST_SIMILARITY = 3, 0.005, 0.01
MOST_COLUMNS, LEAST_IMPORTANCE = 8, 0.03
OUTWEIGHED = "but the predicted class's intercept outweighs these votes"


def landmark_places(model: ExemplarClassifier) -> tuple[str, list[int]]:
    """Where the landmarks stand: by "line" in the training file, or else by "row" from 0."""
    if model.landmark_lines_ is None:
        return "row", model.landmark_indices_.tolist()
    return "line", model.landmark_lines_.tolist()


def _column_names(model: ExemplarClassifier) -> list[str]:
    return list(getattr(model, "feature_names_in_", positional_names(model.n_features_in_)))


def landmark_table(model: ExemplarClassifier) -> pd.DataFrame:
    """List the landmarks by class, the heaviest first, in the columns that M relies on most."""
    noun, places = landmark_places(model)
    about = {noun: places, "class": model.landmark_labels_, "weight": model.landmark_weights_}
    names, rows = _column_names(model), pd.DataFrame(model.landmarks_)
    rows = rows[names] if set(names) <= set(rows) else rows.set_axis(names, axis=1)
    shown = np.sort(np.argsort(-model.feature_importances_, kind="stable")[:MOST_COLUMNS])
    rows, previews = rows.iloc[:, shown].reset_index(drop=True), model.landmark_previews_
    if previews is not None:  # they say more than the pixels, text or vector that they show
        is_picture = isinstance(previews[0], Picture)
        kept = [name for name in rows if name != previews.name and not has_lists(rows[name])]
        rows = pd.concat([previews, rows[[] if is_picture else kept]], axis=1)
    table = pd.concat([pd.DataFrame(about), rows], axis=1)
    table = table.set_axis(unique_names(list(map(str, table.columns))), axis=1)
    return table.iloc[np.lexsort([-model.landmark_weights_, model.landmark_labels_])]


def columns_relied_on(model: ExemplarClassifier) -> str:
    shares = pd.Series(model.feature_importances_, _column_names(model)).nlargest(MOST_COLUMNS)
    shares = shares[shares >= min(LEAST_IMPORTANCE, shares.max())]
    listed = [f"{name!r} ({percent(share, 0)})" for name, share in shares.items()]
    return f"The similarity relies most on {listing(listed)}."


def intercepts(model: ExemplarClassifier) -> str:
    pairs = zip(model.classes_.tolist(), model.intercept_ - model.intercept_.min(), strict=True)
    listed = [f"{number(value, 2)} for {label!r}" for label, value in pairs]
    return f"A vote is weight times similarity. The intercepts add {listing(listed)}."


def reasons(model: ExemplarClassifier, X: object) -> list[str]:
    """For each row, name the landmarks that voted most, with their shares of all its votes."""
    votes, (noun, places) = model.votes(X), landmark_places(model)
    labels = map(one_line, model.landmark_labels_)
    names = [f"{noun} {place} ({label})" for place, label in zip(places, labels, strict=True)]
    previews = [] if model.landmark_previews_ is None else model.landmark_previews_.tolist()
    has_pictures = bool(previews) and isinstance(previews[0], Picture)
    if previews and not has_pictures:
        names = [f"{name} “{text}”" for name, text in zip(names, previews, strict=True)]
    by_class = votes @ (model.landmark_labels_[:, None] == model.classes_)
    is_outweighed = by_class.argmax(axis=1) != (by_class + model.intercept_).argmax(axis=1)
    shares = votes / votes.sum(axis=1, keepdims=True).clip(1e-300)
    shares[(votes / model.landmark_weights_).max(axis=1) < LEAST_SIMILARITY] = 0
    voters = np.argsort(-votes, axis=1, kind="stable")[:, :MOST_VOTERS]
    written = []
    for own, first, outweighed in zip(shares, voters, is_outweighed, strict=True):
        listed = first[own[first] >= LEAST_SHARE]
        parts = [f"{names[at]} {percent(own[at], 0)}" for at in listed]
        parts += [OUTWEIGHED] if parts and outweighed else []
        written.append("; ".join(parts) or "it resembles no landmark, so the intercepts decide")
        if has_pictures and parts:
            written[-1] = Picture.side_by_side([previews[at] for at in listed], written[-1])
    return written
