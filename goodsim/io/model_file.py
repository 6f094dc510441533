"""The model file: a zip of JSON and NumPy arrays. docs/model-file.md describes it."""

import io
import json
import math
import os
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from goodsim import limits
from goodsim.errors import DataError
from goodsim.files import write_atomically
from goodsim.models.bilinear import BilinearSimilarity
from goodsim.models.columns import ColumnEncoder
from goodsim.models.embedding import KernelEmbedding
from goodsim.models.landmarks import LandmarkClassifier
from goodsim.models.scaling import BoxScaler, SphereScaler
from goodsim.models.sllc import SLLC, configured
from goodsim.models.sllc_cv import SLLCCV
from goodsim.rules import check_parameters
from goodsim.solvers.kernel_pca import KernelComponents

FORMAT, FORMAT_VERSION = "goodsim model", 1
HEADER = "model.json"

Arrays = dict[str, np.ndarray]


def save_model(model: SLLC | SLLCCV, path: str | os.PathLike[str]) -> None:
    """Write a fitted `SLLC`, or an `SLLCCV`'s best estimator. The write is atomic."""
    if not isinstance(model, SLLC | SLLCCV):
        raise TypeError(f"save_model takes a fitted SLLC or SLLCCV, not a {type(model).__name__}.")
    check_is_fitted(model)
    fitted = model.best_estimator_ if isinstance(model, SLLCCV) else model
    write_atomically(Path(path), model_bytes(fitted))


def model_bytes(model: SLLC) -> bytes:
    header, arrays = _describe(model)
    try:
        text = json.dumps(header, indent=1, default=np.generic.item, allow_nan=False)
    except TypeError:
        raise DataError(
            "Only labels that are text, numbers or booleans can be saved. Convert them."
        ) from None
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(zipfile.ZipInfo(HEADER), text, zipfile.ZIP_DEFLATED)
        for name, array in arrays.items():
            stored = io.BytesIO()
            np.save(stored, array, allow_pickle=False)
            archive.writestr(
                zipfile.ZipInfo(f"{name}.npy"), stored.getvalue(), zipfile.ZIP_DEFLATED
            )
    return content.getvalue()


def _describe(model: SLLC) -> tuple[dict[str, Any], Arrays]:
    embedding, parameters = model.embedding_, model.get_params()
    if isinstance(model.class_weight, dict):  # JSON's keys can only be text
        parameters["class_weight"] = list(model.class_weight.items())
    if isinstance(model.random_state, np.random.RandomState):
        parameters["random_state"] = None
    header = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "parameters": parameters,
        "classes": list(model.classes_),
        "classes_dtype": model.classes_.dtype.str,
        "columns": None if model._encoder is None else list(model._encoder.categories.items()),
    }
    parts = {"attributes": embedding._attributes, "kernel": embedding._pca, "ball": embedding._ball}
    arrays = {
        f"{part}/{name}": np.asarray(value)
        for part, fitted in parts.items()
        for name, value in (vars(fitted) if fitted else {}).items()
    }
    for position, classifier in enumerate(model.estimators_):
        learned = classifier.similarity_
        values = {
            "left": learned._left,
            "right": learned._right,
            "mu": learned._mu,
            "reasonable": learned.reasonable_indices_,
            "solve": [learned._largest, learned.rho_, learned.objective_, learned.dual_gap_],
            "alpha": classifier.alpha_,
            "landmarks": classifier._landmarks,
            "summary": [classifier._class_balance, classifier.objective_],
        }
        arrays |= {f"{position}/{name}": np.asarray(value) for name, value in values.items()}
    return header, arrays


def load_model(path: str | os.PathLike[str]) -> SLLC:
    """Read what `save_model` wrote. Nothing in the file is run."""
    try:
        with zipfile.ZipFile(path) as archive:
            limits.check_bytes(sum(member.file_size for member in archive.infolist()))
            header = json.loads(archive.read(HEADER))
            if header["format"] == FORMAT and header["version"] > FORMAT_VERSION:
                raise DataError(
                    f"{path} is a model of version {header['version']}, and this goodsim reads up "
                    f"to version {FORMAT_VERSION}. Upgrade goodsim."
                )
            names = [name for name in archive.namelist() if name.endswith(".npy")]
            arrays = {name.removesuffix(".npy"): _array(archive.read(name)) for name in names}
        return _rebuild(header, arrays)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise DataError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except DataError:
        raise
    except Exception as error:  # zip, JSON and NumPy each fail in ways of their own
        raise DataError(
            f"{path} is damaged, or is not a goodsim model ({error}). Check the path, copy it "
            "again, or fit the model anew."
        ) from None


def _array(content: bytes) -> np.ndarray:
    stream = io.BytesIO(content)
    np.lib.format.read_magic(stream)
    shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
    if dtype.kind not in "fi" or math.prod(shape) * dtype.itemsize > len(content):
        raise ValueError("an array is not of plain numbers, or is cut short")
    array = np.load(io.BytesIO(content), allow_pickle=False)
    if np.isnan(array).any():
        raise ValueError("an array holds NaN")
    return array


def _part(kind: type, name: str, arrays: Arrays) -> Any:
    fields = {
        key.partition("/")[2]: array for key, array in arrays.items() if key.startswith(f"{name}/")
    }
    return kind(**{field: array if array.ndim else float(array) for field, array in fields.items()})


def _rebuild(header: dict[str, Any], arrays: Arrays) -> SLLC:
    if (header["format"], header["version"]) != (FORMAT, FORMAT_VERSION):
        raise ValueError("its header is of another kind")
    model = SLLC(**header["parameters"])
    if isinstance(model.class_weight, list):
        model.class_weight = dict(model.class_weight)
    check_parameters(model)
    model.classes_ = np.array(header["classes"], dtype=header["classes_dtype"])

    model.embedding_ = embedding = configured(KernelEmbedding, model).set_output(
        transform="default"
    )
    embedding._adopt(
        _part(BoxScaler, "attributes", arrays),
        _part(KernelComponents, "kernel", arrays) if model.kernel == "gaussian" else None,
        _part(SphereScaler if model.scaling == "sphere" else BoxScaler, "ball", arrays),
    )
    model._encoder, model.n_features_in_ = None, embedding.n_features_in_
    if header["columns"] is not None:
        encoder = ColumnEncoder(
            {name: values and tuple(values) for name, values in header["columns"]}
        )
        if len(encoder.names) != embedding.n_features_in_:
            raise ValueError("its columns do not fit its arrays")
        model._adopt_columns(encoder)

    is_binary = len(model.classes_) == 2
    classes = model.classes_ if is_binary else np.array([False, True])
    positions = range(1 if is_binary else len(model.classes_))
    model._adopt_classifiers([_classifier(model, classes, arrays, f"{at}/") for at in positions])
    row = embedding.transform(np.full((1, embedding.n_features_in_), np.nan))
    if not all(np.isfinite(each.decision_function(row)).all() for each in model.estimators_):
        raise ValueError("it does not predict")
    return model


def _classifier(
    model: SLLC, classes: np.ndarray, arrays: Arrays, prefix: str
) -> LandmarkClassifier:
    stored = {
        key.removeprefix(prefix): value for key, value in arrays.items() if key.startswith(prefix)
    }
    learned = configured(BilinearSimilarity, model)
    learned._left, learned._right, learned._mu = stored["left"], stored["right"], stored["mu"]
    learned._largest, learned.rho_, learned.objective_, learned.dual_gap_ = stored["solve"].tolist()
    learned.A_, learned.reasonable_indices_ = learned._left @ learned._right.T, stored["reasonable"]

    classifier = LandmarkClassifier(configured(BilinearSimilarity, model), lam=model.lam)
    classifier.similarity_, classifier._landmarks = learned, stored["landmarks"]
    classifier.alpha_, classifier.landmark_indices_ = (
        stored["alpha"],
        np.flatnonzero(stored["alpha"]),
    )
    classifier._class_balance, classifier.objective_ = stored["summary"].tolist()
    for fitted in (learned, classifier):
        fitted.classes_, fitted.n_features_in_ = classes, len(learned.A_)
    return classifier
