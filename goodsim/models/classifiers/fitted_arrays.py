"""A fitted SLLC as named arrays, and back.

The names are those of the model file (docs/model-file.md), so they stay when the code changes.
"""

from typing import Any

import numpy as np

from goodsim.models.classifiers.calibration import Calibration
from goodsim.models.classifiers.sllc import SLLC
from goodsim.models.classifiers.sparse_classifier import LandmarkPath
from goodsim.models.columns.encoding import ColumnEncoder
from goodsim.models.columns.scaling import ATTRIBUTE_SCALERS, BoxScaler, RobustScaler, SphereScaler
from goodsim.solvers.kernel_pca import KernelComponents
from goodsim.solvers.matrices import StructuredMatrix

Arrays = dict[str, np.ndarray]

# The fields to save for each step of the model, in the order of its constructor's arguments.
_STORED_FIELDS: dict[type, tuple[str, ...]] = {
    BoxScaler: ("medians", "centres", "half_ranges"),
    RobustScaler: ("medians", "centres", "half_ranges", "half_spreads", "is_indicator"),
    SphereScaler: ("constant",),
    Calibration: ("slope_below", "slope_above", "offset"),
    KernelComponents: ("rows", "width", "column_means", "axes", "variance_share"),
}


def fitted_arrays(model: SLLC) -> Arrays:
    """All that the model has learned, apart from its classes and its columns."""
    embedding = model.embedding_
    steps = {
        "attributes": embedding._attributes,
        "kernel": embedding._pca,
        "ball": embedding._ball,
        "calibration": model._calibration,
    }
    arrays = {
        f"{name}/{field}": getattr(step, field)
        for name, step in steps.items()
        if step is not None
        for field in _STORED_FIELDS[type(step)]
    }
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


def restore_fit(
    model: SLLC, classes: np.ndarray, encoder: ColumnEncoder | None, arrays: Arrays
) -> None:
    """Set a new model's fitted attributes from what `fitted_arrays` gave."""

    arrays = {"calibration/offset": np.array(0.0)} | arrays  # older files have none

    def step(kind: type, name: str) -> Any:
        stored = (arrays[f"{name}/{field}"] for field in _STORED_FIELDS[kind])
        return kind(*(array if array.ndim else float(array) for array in stored))

    model.classes_, model.embedding_ = classes, model._new_embedding()
    model.embedding_._set_steps(
        step(ATTRIBUTE_SCALERS[model.attribute_scaling], "attributes"),
        step(KernelComponents, "kernel") if model.kernel == "gaussian" else None,
        step(SphereScaler if model.scaling == "sphere" else BoxScaler, "ball"),
    )
    model._encoder, model.n_features_in_ = None, model.embedding_.n_features_in_
    model._background = arrays.get("background")
    if model._background is not None and model._background.shape[1:] != (model.n_features_in_,):
        raise ValueError("its background rows do not fit its arrays")
    is_calibrated = "calibration/slope_below" in arrays
    model._calibration = step(Calibration, "calibration") if is_calibrated else None
    if encoder is not None:
        if len(encoder.names) != model.n_features_in_:
            raise ValueError("its columns do not fit its arrays")
        model._set_encoder(encoder)
    positions = range(1 if len(classes) == 2 else len(classes))
    paths = (_landmark_path(model, arrays, f"{position}/") for position in positions)
    model._set_classifiers(list(map(model._landmark_classifier, paths)))


def _landmark_path(model: SLLC, arrays: Arrays, prefix: str) -> LandmarkPath:
    stored = {
        key.removeprefix(prefix): value for key, value in arrays.items() if key.startswith(prefix)
    }
    learned = model._new_similarity()
    learned._left, learned._right, learned._mu = stored["left"], stored["right"], stored["mu"]
    learned._unit = StructuredMatrix(learned._left / model.gamma, learned._right)
    learned._largest, learned.rho_, learned.objective_, learned.dual_gap_ = stored["solve"].tolist()
    learned.A_, learned.reasonable_indices_ = learned._left @ learned._right.T, stored["reasonable"]
    learned.classes_ = model.classes_ if len(model.classes_) == 2 else np.array([False, True])
    learned.n_features_in_ = len(learned.A_)
    mean_label, objective = stored["summary"].tolist()
    alphas = stored["alpha"][None]
    return LandmarkPath(learned, alphas, stored["landmarks"], [objective], np.nan, mean_label)
