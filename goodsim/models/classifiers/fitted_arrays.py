"""A fitted model as named arrays, and back.

The names are those of the model file (docs/model-file.md), so they stay when the code changes.
"""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from goodsim.models.classifiers.calibration import Calibration
from goodsim.models.classifiers.exemplar_path import Exemplars
from goodsim.models.classifiers.exemplars import ExemplarClassifier
from goodsim.models.classifiers.sllc import SLLC
from goodsim.models.classifiers.sparse_classifier import LandmarkPath
from goodsim.models.columns.encoding import ColumnEncoder
from goodsim.models.columns.scaling import ATTRIBUTE_SCALERS, BoxScaler, RobustScaler, SphereScaler
from goodsim.picture import Picture
from goodsim.solvers.kernel_pca import KernelComponents
from goodsim.solvers.matrices import StructuredMatrix

Arrays = dict[str, np.ndarray]
Model = SLLC | ExemplarClassifier

# The fields to save for each step of the model, in the order of its constructor's arguments.
_STORED_FIELDS: dict[type, tuple[str, ...]] = {
    BoxScaler: ("medians", "centres", "half_ranges"),
    RobustScaler: ("medians", "centres", "half_ranges", "half_spreads", "is_indicator"),
    SphereScaler: ("constant",),
    Calibration: ("slope_below", "slope_above", "offset"),
    KernelComponents: ("rows", "width", "column_means", "axes", "variance_share"),
}


def _step_arrays(steps: dict[str, Any]) -> dict[str, Any]:
    return {
        f"{name}/{field}": getattr(step, field)
        for name, step in steps.items()
        if step is not None
        for field in _STORED_FIELDS[type(step)]
    }


def _restored_step(kind: type, name: str, arrays: Arrays) -> Any:
    stored = (arrays[f"{name}/{field}"] for field in _STORED_FIELDS[kind])
    return kind(*(array if array.ndim else float(array) for array in stored))


def fitted_arrays(model: Model) -> Arrays:
    """All that the model has learned, apart from its classes and its columns."""
    return _sllc_arrays(model) if isinstance(model, SLLC) else _exemplar_arrays(model)


def restore_fit(
    model: Model, classes: np.ndarray, encoder: ColumnEncoder | None, arrays: Arrays, written: Any
) -> None:
    """Set a new model's fitted attributes from what `fitted_arrays` and `landmark_texts` gave."""
    model.classes_, model._encoder = classes, None
    model.n_features_in_ = len(arrays["attributes/medians"])
    if encoder is not None:
        if len(encoder.names) != model.n_features_in_:
            raise ValueError("its columns do not fit its arrays")
        model._set_encoder(encoder)
    if isinstance(model, SLLC):
        _restore_sllc(model, arrays)
    else:
        _restore_exemplars(model, arrays, written)


def rows_held(model: Model) -> int:
    """How many training rows can be read back out of the model's file, scaled or not."""
    if not isinstance(model, SLLC):
        return model.n_landmarks_
    if (kernel := model.embedding_._pca) is not None:
        return len(kernel.rows)
    return model.n_landmarks_ + (0 if model._background is None else len(model._background))


def _has_pictures(model: ExemplarClassifier) -> bool:
    return model.landmark_previews_ is not None and isinstance(model.landmark_previews_[0], Picture)


def landmark_texts(model: Model) -> dict[str, Any]:
    """What the arrays lack of the landmarks: their texts and dates, and what stands for them."""
    if isinstance(model, SLLC):
        return {}
    shown = None if _has_pictures(model) else model.landmark_previews_
    written = None if shown is None else {"column": str(shown.name), "texts": list(shown)}
    return {"cells": model._written_cells, "shown": written}


def _exemplar_arrays(model: ExemplarClassifier) -> Arrays:
    found, raw = model._exemplars, model._raw_landmarks
    optional = {} if model.landmark_lines_ is None else {"landmarks/lines": model.landmark_lines_}
    if _has_pictures(model):
        pictures = [each.pixels for each in model.landmark_previews_]
        optional["landmarks/pictures"] = np.array(pictures, np.int16)
    return {
        **_step_arrays({"attributes": model._scaler}),
        **optional,
        "L": found.L.astype(np.float32),
        "intercepts": found.intercepts,
        "importances": model.feature_importances_,
        "landmarks/rows": np.nan_to_num(raw),
        "landmarks/gaps": np.isnan(raw).astype(np.int8),
        "landmarks/positions": found.indices,
        "landmarks/classes": found.codes,
        "landmarks/weights": found.weights,
    }


def _restore_exemplars(model: ExemplarClassifier, arrays: Arrays, written: Any) -> None:
    scaler = _restored_step(RobustScaler, "attributes", arrays)
    raw = np.where(arrays["landmarks/gaps"], np.nan, arrays["landmarks/rows"])
    L, indices = arrays["L"].astype(float), arrays["landmarks/positions"]
    codes, weights = arrays["landmarks/classes"], arrays["landmarks/weights"]
    intercepts = arrays["intercepts"].reshape(len(model.classes_))
    found = Exemplars(L, indices, scaler.transform(raw), codes, weights, intercepts)
    model._set_fit(scaler, found, raw, arrays["importances"], written.get("cells", {}))
    model.landmark_lines_ = arrays.get("landmarks/lines")
    if "landmarks/pictures" in arrays:
        pictures = [Picture(each.astype(np.uint8)) for each in arrays["landmarks/pictures"]]
        model.landmark_previews_ = pd.Series(pictures, name="picture", dtype=object)
    elif shown := written.get("shown"):
        model.landmark_previews_ = pd.Series(map(str, shown["texts"]), name=shown["column"])
    if not np.isfinite(found.scores(found.landmarks)).all():
        raise ValueError("it does not predict")


def _sllc_arrays(model: SLLC) -> Arrays:
    embedding = model.embedding_
    steps = {"attributes": embedding._attributes, "kernel": embedding._pca, "ball": embedding._ball}
    arrays = _step_arrays(steps | {"calibration": model._calibration})
    if model._background is not None:
        arrays["background"] = model._background
    for position, classifier in enumerate(model.estimators_):
        learned = classifier.similarity_
        values = {
            "left": learned._left,
            "right": learned._right,
            "mu": learned._mu,
            "reasonable": learned.reasonable_indices_,
            "solve": [learned._largest, learned.rho_, learned.objective_, learned.dual_gap_],
            "alpha": classifier.alpha_,
            "landmarks": classifier._path.landmarks,
            "summary": [classifier._path.mean_label, classifier.objective_],
        }
        arrays |= {f"{position}/{name}": value for name, value in values.items()}
    return {name: np.asarray(value) for name, value in arrays.items()}


def _restore_sllc(model: SLLC, arrays: Arrays) -> None:
    arrays = {"calibration/offset": np.array(0.0)} | arrays  # older files have none
    step = partial(_restored_step, arrays=arrays)
    model.embedding_ = model._new_embedding(model._vector_columns)
    model.embedding_._set_steps(
        step(ATTRIBUTE_SCALERS[model.attribute_scaling], "attributes"),
        step(KernelComponents, "kernel") if model.kernel == "gaussian" else None,
        step(SphereScaler if model.scaling == "sphere" else BoxScaler, "ball"),
    )
    width, model._background = model.embedding_.n_features_in_, arrays.get("background")
    if model._background is not None and model._background.shape[1:] != (width,):
        raise ValueError("its background rows do not fit its arrays")
    is_calibrated = "calibration/slope_below" in arrays
    model._calibration = step(Calibration, "calibration") if is_calibrated else None
    positions = range(1 if len(model.classes_) == 2 else len(model.classes_))
    paths = (_landmark_path(model, arrays, f"{position}/") for position in positions)
    model._set_classifiers(list(map(model._landmark_classifier, paths)))
    typical = model.embedding_.transform(np.full((1, width), np.nan))
    if not np.isfinite(model._scores(typical)).all():
        raise ValueError("it does not predict")


def _landmark_path(model: SLLC, arrays: Arrays, prefix: str) -> LandmarkPath:
    stored = {key.removeprefix(prefix): arrays[key] for key in arrays if key.startswith(prefix)}
    learned = model._new_similarity()
    learned._left, learned._right, learned._mu = stored["left"], stored["right"], stored["mu"]
    learned._unit = StructuredMatrix(learned._left / model.gamma, learned._right)
    learned._largest, learned.rho_, learned.objective_, learned.dual_gap_ = stored["solve"].tolist()
    learned.reasonable_indices_ = stored["reasonable"]
    learned.classes_ = model.classes_ if len(model.classes_) == 2 else np.array([False, True])
    learned.n_features_in_ = len(learned._left)
    mean_label, objective = stored["summary"].tolist()
    alphas = stored["alpha"][None]
    return LandmarkPath(learned, alphas, stored["landmarks"], [objective], np.nan, mean_label)
